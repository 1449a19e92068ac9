//! Suspends and reinstates accounts.
//!
//! Whatever writes here runs in a write transaction that the caller ends.

use futures_util::future::BoxFuture;
use oblivio_core::matching::Matcher;
use oblivio_core::plan::Plan;
use oblivio_core::policy::{Expr, Fragment};
use oblivio_core::schema::{ColumnId, TableId};
use oblivio_core::value::{Key, Value};
use oblivio_db::dialect::Among;
use oblivio_db::{Error, ErrorKind, Result, Sessions, Sql, sql};
use serde::{Deserialize, Serialize};

use super::Account;
use crate::host::Host;
use crate::lock_retry::{LOCK_WAIT, LockRetry};
use crate::rewrite::{Rewrite, TRIGGER_UNDID, set_only};
use crate::select::{Read, WHOLE};

/// A cell that suspending or pausing wrote.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SuspendedCell {
    column: String,
    before: Value,
    ours: Value,
}

impl SuspendedCell {
    pub(crate) fn new(column: &str, before: Value, ours: Value) -> Self {
        Self { column: column.to_owned(), before, ours }
    }

    /// Whether it held something else before.
    pub fn was_changed(&self) -> bool {
        self.before != self.ours
    }

    /// What it had before, if it is in this column and has not been changed since.
    pub(crate) fn before(&self, column: &str, now: &Value) -> Option<&Value> {
        (self.column == column && self.ours == *now).then_some(&self.before)
    }
}

/// An account's row: its identity, and the cells that were asked for.
type Row = (Key, Vec<Value>);

async fn read(
    session: &mut Sessions<'_>,
    plan: &Plan,
    accounts: &[&Account],
    columns: &[ColumnId],
    lock: bool,
) -> Result<Vec<Option<Row>>> {
    let (subject, table) = (&plan.subject, plan.table(plan.subject.table));
    let keys: Vec<_> = accounts.iter().map(|account| vec![account.key.clone()]).collect();
    let matcher =
        Matcher::new(WHOLE, &plan.targets[subject.target].equality, keys.iter().cloned().zip(0..));
    let selected = [&[subject.key], subject.created.as_slice(), &table.identity, columns].concat();
    let order = sql!["ORDER BY ", session.dialect(table).column(table, subject.key)];
    let mut rows = vec![None; accounts.len()];
    Read::columns(session, table, &selected)
        .then(order)
        .locking(lock)
        .having(session, &[subject.key], &keys, &mut |mut row| {
            let cells = row.split_off(row.len() - columns.len());
            let identity = Key::of(&row.split_off(row.len() - table.identity.len()));
            let is_same =
                |at: &usize| row.get(1).is_none_or(|created| *created == accounts[*at].created);
            if let Some(at) = matcher.get(&row[..1]).filter(is_same) {
                rows[at] = Some((identity, cells));
            }
            Ok(())
        })
        .await?;
    Ok(rows)
}

fn suspended_columns(plan: &Plan) -> Vec<ColumnId> {
    plan.subject.suspend.iter().map(|write| write.column).collect()
}

/// Whether `condition` would hold of an account's row if its suspension were undone.
pub(crate) async fn matched_before_suspension(
    session: &mut Sessions<'_>,
    plan: &Plan,
    condition: &Fragment,
    row: &Key,
    cells: &[SuspendedCell],
) -> Result<bool> {
    if !cells.iter().any(|cell| condition.mentions(&cell.column)) {
        return Ok(false);
    }
    let table = plan.table(plan.subject.table);
    let dialect = session.dialect(table);
    let before = table
        .visible_columns()
        .filter(|(_, column)| condition.mentions(&column.name))
        .map(|(id, column)| {
            let cell = cells.iter().find(|cell| cell.column == column.name);
            let value = cell.map_or_else(
                || dialect.column(table, id),
                |cell| dialect.typed(&cell.before, column),
            );
            sql![value, " AS ", dialect.quote(&column.name)]
        });
    let own = dialect.among(&Among::rows(table, &[row.values()]));
    let before = Sql::select(Sql::list(before), dialect.table(table), own);
    let query = Sql::select("1", sql!["(", before, ") AS ", dialect.quote(&table.name)], condition);
    Ok(!session.of(table).rows(query).await?.is_empty())
}

/// Locks the accounts' rows, so that whoever else would suspend or reinstate them waits. Says which
/// are still there.
pub fn lock<'f>(
    session: &'f mut Sessions<'_>,
    plan: &'f Plan,
    accounts: &'f [&'f Account],
) -> BoxFuture<'f, Result<Vec<bool>>> {
    Box::pin(async move {
        let table = plan.table(plan.subject.table);
        if session.dialect(table).has_one_writer() {
            // Someone else's transaction may not have written yet, and so not have the lock.
            let statement =
                sql!["DELETE FROM ", session.dialect(table).table(table), " WHERE false"];
            session.of(table).rows(statement).await?;
        }
        Ok(read(session, plan, accounts, &[], true).await?.iter().map(Option::is_some).collect())
    })
}

/// Begins a write transaction and [locks](lock) the rows, trying again while someone else has them.
pub fn begin_locked<'f>(
    session: &'f mut Sessions<'_>,
    plan: &'f Plan,
    host: &'f dyn Host,
    accounts: &'f [&'f Account],
) -> BoxFuture<'f, Result<Vec<bool>>> {
    Box::pin(async move {
        let mut retry = LockRetry::new(LOCK_WAIT / 10..=LOCK_WAIT / 10);
        loop {
            let locked = match session.begin(LOCK_WAIT).await {
                Ok(()) => lock(session, plan, accounts).await,
                Err(error) => Err(error),
            };
            match locked {
                Err(error) if error.kind == ErrorKind::Busy && !retry.is_exhausted() => {
                    session.rollback().await;
                    retry.pause(host).await;
                }
                locked => return locked,
            }
        }
    })
}

/// Writes `subject.suspend` to locked rows. Each comes with what an earlier suspension overwrote,
/// and the result is what to put back now.
pub fn suspend<'f>(
    session: &'f mut Sessions<'_>,
    plan: &'f Plan,
    host: &'f dyn Host,
    accounts: &'f [(&'f Account, &'f [SuspendedCell])],
) -> BoxFuture<'f, Result<Vec<Vec<SuspendedCell>>>> {
    Box::pin(async move {
        let (table, columns) = (plan.table(plan.subject.table), suspended_columns(plan));
        let (accounts, earlier): (Vec<_>, Vec<_>) = accounts.iter().copied().unzip();
        let standing = |at: usize, column: ColumnId, cell: &Value| {
            earlier[at]
                .iter()
                .find(|old| old.column == table.columns[column].name && old.ours == *cell)
        };
        let before = read(session, plan, &accounts, &columns, false).await?;
        let is_off = |at: usize, cells: &[Value]| {
            columns.iter().zip(cells).all(|(column, cell)| standing(at, *column, cell).is_some())
        };
        let on: Vec<_> = (0..accounts.len())
            .filter(|at| before[*at].as_ref().is_some_and(|(_, cells)| !is_off(*at, cells)))
            .collect();
        let identities = |rows: &[Option<Row>]| {
            Vec::from_iter(on.iter().filter_map(|at| Some(rows[*at].as_ref()?.0.clone())))
        };

        let rewrite = Rewrite::new(table, &plan.subject.suspend);
        rewrite.update(session, host, &identities(&before), &[]).await?;
        let after = read(session, plan, &accounts, &columns, false).await?;
        if !rewrite.unwritten(session, host, &identities(&after), &|_| true).await?.is_empty() {
            return Err(Error::failed(TRIGGER_UNDID).during("suspend in", &table.label));
        }
        let overwritten = |(at, (before, after)): (usize, (Option<Row>, Option<Row>))| {
            let cells = before
                .into_iter()
                .zip(after)
                .flat_map(|(before, after)| before.1.into_iter().zip(after.1));
            let cell = |(column, (before, ours)): (&ColumnId, (Value, Value))| SuspendedCell {
                column: table.columns[*column].name.clone(),
                before: standing(at, *column, &before)
                    .map_or(before.clone(), |old| old.before.clone()),
                ours,
            };
            let mut cells: Vec<_> = columns.iter().zip(cells).map(cell).collect();
            // The policy may have been changed to suspend by other columns.
            let former =
                earlier[at].iter().filter(|old| cells.iter().all(|new| new.column != old.column));
            cells.extend(Vec::from_iter(former.cloned()));
            cells
        };
        Ok(before.into_iter().zip(after).enumerate().map(overwritten).collect())
    })
}

/// Puts back what suspending overwrote in a locked row, wherever its value still stands.
/// Returns the columns that someone has changed since, which are left as they are.
pub fn reinstate<'f>(
    session: &'f mut Sessions<'_>,
    plan: &'f Plan,
    account: &'f Account,
    saved: &'f [SuspendedCell],
) -> BoxFuture<'f, Result<Vec<String>>> {
    Box::pin(async move {
        match read(session, plan, &[account], &[], false).await?.remove(0) {
            Some((identity, _)) => {
                put_back(session, plan, plan.subject.table, &identity, saved).await
            }
            None => Ok(Vec::new()),
        }
    })
}

/// The same for a locked row of any table.
pub(crate) async fn put_back(
    session: &mut Sessions<'_>,
    plan: &Plan,
    id: TableId,
    identity: &Key,
    saved: &[SuspendedCell],
) -> Result<Vec<String>> {
    let (table, identity) = (plan.table(id), std::slice::from_ref(identity));
    let dialect = session.dialect(table);
    let named =
        saved.iter().filter_map(|cell| Some((plan.schema.column_named(id, &cell.column)?, cell)));
    let (columns, saved): (Vec<_>, Vec<_>) = named.unzip();
    let cells = Read::identified(session, table, &columns).collect(session, identity).await?;
    let (mut writes, mut changed, mut ours) = (Vec::new(), Vec::new(), Vec::new());
    for ((id, saved), cell) in
        columns.into_iter().zip(saved).zip(cells.into_iter().flatten().skip(table.identity.len()))
    {
        let column = &table.columns[id];
        if cell == saved.before {
            continue;
        }
        match cell == saved.ours {
            true => {
                writes.push((id, dialect.value_as(saved.before.clone().into(), column)));
                ours.push(cell);
            }
            false => changed.push(column.name.clone()),
        }
    }
    if !writes.is_empty() {
        let written = Vec::from_iter(writes.iter().map(|(id, _)| *id));
        let set = set_only(dialect, table, writes);
        let own = dialect.among(&Among::rows(table, &[identity[0].values()]));
        let updated =
            session.of(table).rows(sql![dialect.update(table), " SET ", set, " WHERE ", own]).await;
        updated.map_err(|error| error.during("reinstate in", &table.label))?;
        if Read::columns(session, table, &written).collect(session, identity).await? == [ours] {
            return Err(Error::failed(TRIGGER_UNDID).during("reinstate in", &table.label));
        }
    }
    Ok(changed)
}

/// What an account's row has now in the columns of `subject.suspend`.
pub fn suspend_cells<'f>(
    session: &'f mut Sessions<'_>,
    plan: &'f Plan,
    account: &'f Account,
) -> BoxFuture<'f, Result<Vec<Value>>> {
    Box::pin(async move {
        let row = read(session, plan, &[account], &suspended_columns(plan), false).await?.remove(0);
        session.end_read().await.map(|()| row.map(|(_, cells)| cells).unwrap_or_default())
    })
}

/// For each suspended account, whether someone may have reactivated it.
pub fn are_reactivated<'f>(
    session: &'f mut Sessions<'_>,
    plan: &'f Plan,
    accounts: &'f [(&'f Account, &'f [SuspendedCell])],
) -> BoxFuture<'f, Result<Vec<bool>>> {
    Box::pin(async move {
        let (table, writes) = (plan.table(plan.subject.table), &plan.subject.suspend);
        let (accounts, saved): (Vec<_>, Vec<_>) = accounts.iter().copied().unzip();
        let rows = read(session, plan, &accounts, &suspended_columns(plan), false).await?;
        let judge = |(row, saved): (Option<Row>, &[SuspendedCell])| {
            writes.iter().zip(row.into_iter().flat_map(|row| row.1)).any(|(write, cell)| {
                let saved =
                    saved.iter().find(|saved| saved.column == table.columns[write.column].name);
                saved.filter(|saved| cell != saved.ours).is_some_and(|saved| match write.value {
                    // Such as `updated_at`, which the application moves on by itself.
                    Expr::Sql(_) => cell.is_null() || cell == saved.before,
                    _ => true,
                })
            })
        };
        session.end_read().await.map(|()| rows.into_iter().zip(saved).map(judge).collect())
    })
}
