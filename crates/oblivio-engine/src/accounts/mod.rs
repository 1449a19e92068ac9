//! Finds accounts with their identifiers, tells tombstones from them, and suspends and reinstates
//! them.

mod guests;
mod ids;
mod lookup;
mod pointing;
mod spaces;
mod suspension;
mod tombstones;

use std::collections::{BTreeSet, HashSet};

use futures_util::future::BoxFuture;
use oblivio_core::matching::Matcher;
use oblivio_core::plan::{Plan, Source, TargetId};
use oblivio_core::value::{Key, Value};
use oblivio_db::{Error, ErrorKind, Result, Sessions, Sql, sql};

pub use self::guests::{canonical_guest, guest_identifiers, guest_key, guest_of};
pub use self::ids::{canonical_key, canonical_login, key_spellings, parse_cell, parse_key};
pub(crate) use self::lookup::{Holder, holders_in};
pub use self::lookup::{find_by_identifier, keys_by_column};
pub(crate) use self::pointing::AccountPointers;
pub use self::spaces::lock_spaces;
pub use self::suspension::{
    SuspendedCell, are_reactivated, begin_locked, lock, reinstate, suspend, suspend_cells,
};
pub(crate) use self::suspension::{matched_before_suspension, put_back};
use self::tombstones::mark_tombstones;
pub(crate) use self::tombstones::tombstones;
pub use self::tombstones::{TombstoneCell, tombstone_cells};
pub use crate::account_row::Account;
use crate::host::Host;
use crate::rewrite::Rewrite;
use crate::select::{Read, WHOLE, pick, rule_choice};
use crate::stored::{Direction, Identifier};

/// The account's row for each key.
pub fn find<'f>(
    session: &'f mut Sessions<'_>,
    plan: &'f Plan,
    host: &'f dyn Host,
    keys: &'f [Value],
) -> BoxFuture<'f, Result<Vec<Option<Account>>>> {
    Box::pin(async move {
        let values: Vec<_> = keys
            .iter()
            .filter(|key| guest_of(key).is_none())
            .map(|key| vec![key.clone()])
            .collect();
        let found = by_target(session, plan, plan.subject.target, &values).await;
        let mut accounts = found.map_err(|error| match error.kind {
            ErrorKind::BadValue => Error::input("an id is not of the type of the accounts' key"),
            _ => error,
        })?;
        mark_tombstones(session, plan, host, &mut accounts).await?;
        let mut accounts = accounts.into_iter();
        Ok(keys
            .iter()
            .map(|key| guest_of(key).map_or_else(|| accounts.next()?, |_| None))
            .collect())
    })
}

/// The row of the accounts' table that has each value of `target`.
pub(crate) fn by_target<'f>(
    session: &'f mut Sessions<'_>,
    plan: &'f Plan,
    target: TargetId,
    values: &'f [Vec<Value>],
) -> BoxFuture<'f, Result<Vec<Option<Account>>>> {
    Box::pin(async move {
        let (subject, target) = (&plan.subject, &plan.targets[target]);
        let (table, carried) = (plan.table(subject.table), &plan.tables[subject.table].carried);
        let more = Vec::from_iter(subject.created.into_iter().chain(subject.login));
        let read = Read::columns(session, table, carried)
            .and([Sql::flag_or_true(subject.when.as_ref())])
            .and(session.dialect(table).select(table, &more));
        let matcher = Matcher::new(WHOLE, &target.equality, values.iter().cloned().zip(0..));
        let mut accounts: Vec<Option<Account>> = vec![None; values.len()];
        read.pointing(session, plan, target, &target.columns, values, &mut |mut cells| {
            if let Some(at) = matcher.get(&pick(plan, subject.table, &target.columns, &cells)) {
                let mut rest = cells.split_off(carried.len()).into_iter();
                let account: &mut Option<Account> = &mut accounts[at];
                *account = Some(Account {
                    key: pick(plan, subject.table, &[subject.key], &cells).remove(0),
                    is_account: rest.next().is_some_and(|flag| flag.is_true()),
                    created: subject.created.and_then(|_| rest.next()).unwrap_or(Value::Null),
                    login: canonical_login(plan, &rest.next().unwrap_or(Value::Null)),
                    looks_erased: false,
                    looks_untouched: true,
                    is_ambiguous: account
                        .as_ref()
                        .is_some_and(|a| a.is_ambiguous || a.cells != cells),
                    cells,
                });
            }
            Ok(())
        })
        .await?;
        // Equal values share the first one's row.
        Ok(values.iter().map(|value| accounts[matcher.get(value)?].clone()).collect())
    })
}

impl Account {
    pub(crate) fn identity(&self, plan: &Plan) -> Key {
        Key::of(&self.cells[..plan.table(plan.subject.table).identity.len()])
    }
}

/// Which of `accounts` are to be erased, or are being.
pub(crate) async fn leaving(host: &dyn Host, accounts: &[Option<Account>]) -> Result<Vec<usize>> {
    let present = accounts
        .iter()
        .enumerate()
        .filter_map(|(at, account)| Some((at, account.as_ref()?.key.clone())));
    let (positions, keys): (Vec<_>, Vec<_>) = present.unzip();
    let leaving = host.are_being_erased(&keys).await?;
    Ok(positions.into_iter().zip(leaving).filter(|(_, is)| *is).map(|(at, _)| at).collect())
}

/// Whether each of these accounts is still there, and has not asked to leave.
pub fn all_stay<'f>(
    session: &'f mut Sessions<'_>,
    plan: &'f Plan,
    host: &'f dyn Host,
    keys: &'f [Value],
) -> BoxFuture<'f, Result<bool>> {
    Box::pin(async move {
        // In this order: an account has a case before its row goes.
        if host.are_being_erased(keys).await?.contains(&true) {
            return Ok(false);
        }
        let values: Vec<_> = keys.iter().map(|key| vec![key.clone()]).collect();
        let mut found = by_target(session, plan, plan.subject.target, &values).await?;
        let dead = tombstones(session, plan, host, &mut found).await?;
        session.end_read().await?;
        Ok(dead.is_empty() && found.iter().all(Option::is_some))
    })
}

/// Reads a source's columns, then what links it to an account, of the rows that count.
/// Also gives the target that the link points at.
pub(crate) fn read_source<'a>(
    session: &Sessions,
    plan: &'a Plan,
    source: &Source,
) -> (Read<'a>, TargetId, Vec<usize>) {
    let via = source.via.map(|via| &plan.references[via]);
    let link = via.map_or_else(|| vec![plan.subject.key], |via| via.columns.clone());
    let read = Read::columns(
        session,
        plan.table(source.table),
        &[&source.columns[..], &link[..]].concat(),
    )
    .only(source.when.as_ref())
    .only(via.map(|via| sql![rule_choice(via, Direction::Incoming), " IS NOT NULL"]));
    (read, via.map_or(plan.subject.target, |via| via.target), link)
}

/// The identifiers that the database has now for each key and its row.
pub fn identifiers<'f>(
    session: &'f mut Sessions<'_>,
    plan: &'f Plan,
    host: &'f dyn Host,
    accounts: &'f [(&'f Value, Option<&'f Account>)],
) -> BoxFuture<'f, Result<Vec<BTreeSet<Identifier>>>> {
    Box::pin(async move {
        let subject = &plan.subject;
        let as_guest = |key| guest_of(key).into_iter().flat_map(|it| guest_identifiers(plan, it));
        let mut found =
            Vec::from_iter(accounts.iter().map(|(key, _)| BTreeSet::from_iter(as_guest(key))));
        let sources: Vec<_> = subject
            .identifiers
            .iter()
            .flat_map(|i| i.sources.iter().map(|s| (i.target, s)))
            .collect();
        for (kind, source) in sources {
            let (read, target_id, link) = read_source(session, plan, source);
            let target = &plan.targets[target_id];
            let mut own: Vec<_> = (0..accounts.len()).collect();
            let overwrite =
                subject.tombstone.iter().filter(|write| source.columns.contains(&write.column));
            let overwrite: Vec<_> = overwrite.filter(|_| source.via.is_none()).cloned().collect();
            if !overwrite.is_empty() {
                // What a tombstone wrote names nobody.
                let keys: Vec<_> =
                    accounts.iter().filter_map(|(_, row)| Some((*row)?.identity(plan))).collect();
                let erased: Vec<_> = accounts
                    .iter()
                    .filter_map(|(_, row)| row.filter(|row| row.looks_erased))
                    .collect();
                let erased_keys: Vec<_> = erased.iter().map(|row| row.key.clone()).collect();
                let in_ledger = host.were_erased(&erased_keys).await?;
                let written: HashSet<_> = erased
                    .into_iter()
                    .zip(in_ledger)
                    .filter(|(_, is)| *is)
                    .map(|(row, _)| row.identity(plan))
                    .collect();
                let rewrite = Rewrite::new(plan.table(subject.table), &overwrite);
                let unwritten =
                    rewrite.unwritten(session, host, &keys, &|key| written.contains(key)).await?;
                own.retain(|at| {
                    accounts[*at].1.is_some_and(|row| unwritten.contains(&row.identity(plan)))
                });
            }
            let value = |at: usize| match accounts[at] {
                (_, Some(row)) => {
                    Some((pick(plan, subject.table, &target.columns, &row.cells), at))
                }
                (key, None) => (target_id == subject.target && guest_of(key).is_none())
                    .then(|| (vec![key.clone()], at)),
            };
            let tagged: Vec<_> = own.into_iter().filter_map(value).collect();
            let values: Vec<_> = tagged.iter().map(|(value, _)| value.clone()).collect();
            let matcher = Matcher::new(WHOLE, &target.equality, tagged);
            read.pointing(session, plan, target, &link, &values, &mut |row| {
                let (cells, link) = row.split_at(source.columns.len());
                if let Some(at) = matcher.get(link) {
                    let values = source.values(cells);
                    found[at].extend(
                        values
                            .iter()
                            .filter_map(|it| Identifier::new(&plan.targets[kind].label, it)),
                    );
                }
                Ok(())
            })
            .await?;
        }
        Ok(found)
    })
}
