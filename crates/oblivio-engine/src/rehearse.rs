//! Tries a drafted policy on one account: plans its erasure, and scans for what would be left.
//! It changes nothing, and needs no state.

use futures_util::future::BoxFuture;
use jiff::Timestamp;
use oblivio_core::plan::Plan;
use oblivio_core::schema::{Table, TableId};
use oblivio_core::value::{Key, Value};
use oblivio_db::{Result, Sessions, sql};
use oblivio_draft::Rehearsal;

use crate::accounts;
use crate::group::{Group, Subject};
use crate::host::{Checkpoint, HeldAccount, Host, JournalEntry, Progress};
use crate::select::Read;
use crate::stored::RetainedRow;

/// An account with more rows than this in one table takes too long to plan.
const MOST_ROWS_OF_AN_ACCOUNT: usize = 10_000;

/// Whether the table has more than this many rows. It reads no more than that.
pub async fn has_more_rows(session: &mut Sessions<'_>, table: &Table, rows: i64) -> Result<bool> {
    let query = sql![
        "SELECT 1 FROM ",
        session.dialect(table).table(table),
        format!(" LIMIT 1 OFFSET {rows}")
    ];
    Ok(!session.of(table).rows(query).await?.is_empty())
}

/// Whether too many rows of any of these tables point at the account.
pub fn is_too_large<'f>(
    session: &'f mut Sessions<'_>,
    plan: &'f Plan,
    key: &'f Value,
    tables: &'f [TableId],
) -> BoxFuture<'f, Result<bool>> {
    Box::pin(async move {
        let (target, values, mut is_large) =
            (&plan.targets[plan.subject.target], [vec![key.clone()]], false);
        let references = Vec::from_iter(
            target
                .references
                .iter()
                .map(|id| &plan.references[*id])
                .filter(|it| it.indexed && tables.contains(&it.table)),
        );
        for reference in references {
            let read = Read::columns(session, plan.table(reference.table), &reference.columns)
                .then(sql![format!("LIMIT 1 OFFSET {MOST_ROWS_OF_AN_ACCOUNT}")]);
            read.pointing(session, plan, target, &reference.columns, &values, &mut |_| {
                is_large = true;
                Ok(())
            })
            .await?;
        }
        Ok(is_large)
    })
}

/// Adds to `found` what erasing this account would do wrong. Returns whether it is an account.
pub fn rehearse<'f>(
    session: &'f mut Sessions<'_>,
    plan: &'f Plan,
    key: &'f Value,
    found: &'f mut Rehearsal,
) -> BoxFuture<'f, Result<bool>> {
    Box::pin(async move {
        let row = accounts::find(session, plan, &NoState, std::slice::from_ref(key)).await?.pop();
        let Some(row) = row.flatten().filter(|row| row.is_account) else { return Ok(false) };
        let identifiers =
            accounts::identifiers(session, plan, &NoState, &[(key, Some(&row))]).await?;
        let identifiers = identifiers.into_iter().flatten().collect();
        let subject = Subject { identifiers, ..Subject::new(row.key.clone(), Some(row)) };
        let mut group =
            Group::new(session, plan, &NoState, vec![subject], Timestamp::now()).await?;
        let decision = group.decide(session).await?;
        if decision.refusal(0).is_some() {
            found.refused += 1;
            return Ok(true);
        }
        group.collect_traces(session, Some(&decision)).await?;
        for preview in decision.previews(plan, 1) {
            let shared = preview.changes.tables.iter().filter(|(_, counts)| counts.others > 0);
            found
                .shared_losses
                .extend(shared.filter_map(|(label, _)| plan.schema.table_named(label)));
            found.leftovers.extend(group.leftovers(session, &preview.clocks, &decision).await?);
        }
        Ok(true)
    })
}

/// The host of a database from which nobody was ever erased.
struct NoState;

fn ready<'a, T: Send + 'a>(value: T) -> BoxFuture<'a, Result<T>> {
    Box::pin(async { Ok(value) })
}

impl Host for NoState {
    fn save(&self, _: JournalEntry) -> BoxFuture<'_, Result<()>> {
        ready(())
    }

    fn retention_periods<'a>(
        &'a self,
        _: &'a str,
        keys: &'a [Key],
    ) -> BoxFuture<'a, Result<Vec<Option<RetainedRow>>>> {
        ready(vec![None; keys.len()])
    }

    fn were_erased<'a>(&'a self, keys: &'a [Value]) -> BoxFuture<'a, Result<Vec<bool>>> {
        ready(vec![false; keys.len()])
    }

    fn are_being_erased<'a>(&'a self, keys: &'a [Value]) -> BoxFuture<'a, Result<Vec<bool>>> {
        ready(vec![false; keys.len()])
    }

    fn legal_holds(&self) -> BoxFuture<'_, Result<Vec<HeldAccount>>> {
        ready(Vec::new())
    }

    fn has_other_holds<'a>(&'a self, _: &'a [HeldAccount]) -> BoxFuture<'a, Result<bool>> {
        ready(false)
    }

    fn checkpoint(&self, _: Checkpoint) -> Result<()> {
        Ok(())
    }

    /// Nothing is written, so a `{unique}` token need only differ from row to row.
    fn keyed_digest(&self, seed: &[u8]) -> [u8; 32] {
        <sha2::Sha256 as sha2::Digest>::digest(seed).into()
    }

    fn wants_records(&self, _: &str) -> bool {
        false
    }

    fn report_progress(&self, _: Progress) {}
}
