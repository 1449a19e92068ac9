//! Locks an account's spaces before the account.

use futures_util::future::BoxFuture;
use oblivio_core::plan::Plan;
use oblivio_db::{Result, Sessions, sql};

use super::Account;
use crate::select::{Read, pick};

/// Locks the spaces that the account is in, in key order.
///
/// A hand-over needs the heir's row. If two members each locked their own row first and then waited
/// for the space, one transaction would fail, and Oblivio cannot begin a caller's again.
pub fn lock_spaces<'f>(
    session: &'f mut Sessions<'_>,
    plan: &'f Plan,
    account: &'f Account,
) -> BoxFuture<'f, Result<()>> {
    Box::pin(async move {
        for space in &plan.spaces {
            let (table, own) = (plan.table(space.table), &plan.targets[space.space.target]);
            if session.dialect(table).has_one_writer() {
                continue;
            }
            let member =
                (space.members, &space.space.columns, &space.user.columns, space.user.target);
            let owner = space.owner_column.map(|id| &plan.references[id]);
            let owner = owner.map(|it| (it.table, &own.columns, &it.columns, it.target));
            let mut spaces = Vec::new();
            for (table, naming, user, target) in Vec::from_iter([member].into_iter().chain(owner)) {
                let target = &plan.targets[target];
                let values = [pick(plan, plan.subject.table, &target.columns, &account.cells)];
                // A shared lock on a membership would be waited for in the same way.
                let read = Read::columns(session, plan.table(table), naming).seeing_latest(false);
                read.pointing(session, plan, target, user, &values, &mut |row| {
                    spaces.push(row);
                    Ok(())
                })
                .await?;
            }
            let order = sql!["ORDER BY ", session.dialect(table).columns(table, &table.identity)];
            let read = Read::identified(session, table, &[]).then(order).locking(true);
            read.pointing(session, plan, own, &own.columns, &spaces, &mut |_| Ok(())).await?;
        }
        Ok(())
    })
}
