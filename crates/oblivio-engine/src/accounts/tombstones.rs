//! Tells tombstones from live accounts.

use std::collections::HashSet;

use futures_util::future::BoxFuture;
use oblivio_core::plan::Plan;
use oblivio_core::policy::Expr;
use oblivio_core::value::Key;
use oblivio_db::{Result, Sessions};

use super::{Account, identifiers};
use crate::host::Host;
use crate::rewrite::Rewrite;
use crate::select::Read;

/// What an account's row has in a column that the tombstone writes.
pub struct TombstoneCell {
    /// The column's name.
    pub column: String,
    /// A keyed digest of the value.
    pub digest: String,
    /// Whether the tombstone writes a `{unique}` token there, which nothing else does.
    pub is_token: bool,
}

/// The cells that the tombstone writes, but for those that suspending writes in the same way.
pub fn tombstone_cells<'f>(
    session: &'f mut Sessions<'_>,
    plan: &'f Plan,
    host: &'f dyn Host,
    account: &'f Account,
) -> BoxFuture<'f, Result<Vec<TombstoneCell>>> {
    Box::pin(async move {
        let (subject, table) = (&plan.subject, plan.table(plan.subject.table));
        let writes =
            Vec::from_iter(subject.tombstone.iter().filter(|it| !subject.suspend.contains(it)));
        if writes.is_empty() {
            return Ok(Vec::new());
        }
        let read =
            Read::columns(session, table, &Vec::from_iter(writes.iter().map(|it| it.column)));
        let rows =
            read.collect_having(session, &[subject.key], &[vec![account.key.clone()]]).await?;
        let cells = writes.into_iter().zip(rows.into_iter().flatten());
        Ok(Vec::from_iter(cells.map(|(write, value)| TombstoneCell {
            column: table.columns[write.column].name.clone(),
            digest: hex::encode(&host.keyed_digest(Key::of([&value]).as_bytes())[..8]),
            is_token: matches!(write.value, Expr::Unique(_)) && !value.is_null(),
        })))
    })
}

pub(super) async fn mark_tombstones(
    session: &mut Sessions<'_>,
    plan: &Plan,
    host: &dyn Host,
    accounts: &mut [Option<Account>],
) -> Result<()> {
    let keys: Vec<_> = accounts.iter().flatten().map(|account| account.identity(plan)).collect();
    for (position, write) in plan.subject.tombstone.iter().enumerate() {
        let rewrite = Rewrite::new(plan.table(plan.subject.table), std::slice::from_ref(write));
        let unwritten = rewrite.unwritten(session, host, &keys, &|_| true).await?;
        for account in accounts.iter_mut().flatten() {
            let has_it = !unwritten.contains(&account.identity(plan));
            account.looks_erased = has_it && (position == 0 || account.looks_erased);
            account.looks_untouched &= !has_it;
        }
    }
    Ok(())
}

/// Which of `accounts` are tombstones. A live account can look like one, so the ledger must agree.
pub(crate) async fn tombstones(
    session: &mut Sessions<'_>,
    plan: &Plan,
    host: &dyn Host,
    accounts: &mut [Option<Account>],
) -> Result<HashSet<usize>> {
    if !plan.leaves_tombstone() {
        return Ok(HashSet::new());
    }
    mark_tombstones(session, plan, host, accounts).await?;
    let rows =
        Vec::from_iter(accounts.iter().enumerate().filter_map(|(at, it)| Some((at, it.as_ref()?))));
    let erased =
        host.were_erased(&Vec::from_iter(rows.iter().map(|(_, it)| it.key.clone()))).await?;
    let in_ledger = rows.into_iter().zip(erased).filter(|(_, is)| *is).map(|(row, _)| row);
    let (mut dead, altered): (Vec<_>, Vec<_>) = in_ledger.partition(|(_, row)| row.looks_erased);
    // The application or a trigger may have altered a tombstone, or a later account have its key.
    if !altered.is_empty() {
        let pairs = Vec::from_iter(altered.iter().map(|(_, row)| (&row.key, Some(*row))));
        let names = identifiers(session, plan, host, &pairs).await?;
        let rows = Vec::from_iter(altered.iter().map(|(_, row)| *row).zip(names));
        let answers = host.are_tombstones(&rows).await?;
        dead.extend(altered.into_iter().zip(answers).filter(|(_, is)| *is).map(|(row, _)| row));
    }
    Ok(dead.into_iter().map(|(at, _)| at).collect())
}
