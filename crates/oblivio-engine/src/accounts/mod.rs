//! Reads accounts: their rows, their identifiers, and whether they are tombstones.

use std::collections::{BTreeSet, HashSet};

use oblivio_core::matching::{Equality, Matcher};
use oblivio_core::plan::{Plan, Source, TargetId};
use oblivio_core::schema::{ColumnId, Kind};
use oblivio_core::value::{Key, Value};
use serde::{Deserialize, Serialize};

use crate::error::{Error, ErrorKind, Result};
use crate::host::Host;
use crate::read::{Direction, Read, WHOLE, choice};
use crate::rewrite::Rewrite;
use crate::session::Session;
use crate::{Sql, sql};

/// No application's key is longer, and a line of a wrong file often is.
const LONGEST_KEY: usize = 1_000;

/// An account's row.
#[derive(Clone, Debug)]
pub struct Account {
    /// Its key, as stored.
    pub key: Value,
    /// Its `created`, or NULL if the policy names none.
    pub created: Value,
    /// Its `auth.column` in the one spelling that equal values share, or NULL if the policy names none.
    pub login: Value,
    /// Whether `subject.when` holds.
    pub is_account: bool,
    /// Whether it has everything that a tombstone's `set` and `clear` write.
    pub looks_erased: bool,
    /// Whether it has none of it.
    pub looks_untouched: bool,
    /// Whether another row has the same key.
    pub is_ambiguous: bool,
    /// The plan's carried columns.
    pub(crate) cells: Vec<Value>,
}

/// One value that names a person.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Identifier {
    /// Its kind, as in `@email`.
    pub kind: String,
    /// The value, trimmed and in lower case.
    pub value: String,
}

impl Identifier {
    /// `None` if the value is empty.
    pub fn new(kind: &str, value: &Value) -> Option<Self> {
        let value = Equality::Identifier.canonical(value).as_str()?.to_owned();
        Some(Self { kind: kind.to_owned(), value })
    }
}

/// Reads a typed key as its column's type. The error says what it should be, without repeating it.
pub fn parse_key(plan: &Plan, text: &str) -> std::result::Result<Value, String> {
    parse_cell(plan, plan.subject.key, text)
}

/// As [`parse_key`], for any column of the accounts' table.
pub fn parse_cell(plan: &Plan, id: ColumnId, text: &str) -> std::result::Result<Value, String> {
    let table = plan.table(plan.subject.table);
    let (column, text) = (&table.columns[id], text.trim());
    let must_be = |what: &str| format!("is not {what}, as `{}` is", table.place(&[id]));
    match column.kind {
        _ if text.is_empty() => Err("is empty".to_owned()),
        _ if text.len() > LONGEST_KEY => Err(format!("is longer than {LONGEST_KEY} bytes")),
        _ if text.chars().any(|c| c.is_control() || c == char::REPLACEMENT_CHARACTER) => {
            Err("has a control character, or bytes that are not text".to_owned())
        }
        Kind::Integer => match (text.parse(), text.parse::<u64>()) {
            (Ok(number), _) => Ok(Value::Int(number)),
            (_, Ok(large)) if column.sql_type == "bigint unsigned" => {
                Ok(Value::Text(large.to_string()))
            }
            _ => Err(must_be("a whole number")),
        },
        Kind::Number if !text.parse::<f64>().is_ok_and(f64::is_finite) => Err(must_be("a number")),
        Kind::Uuid => {
            let uuid = uuid::Uuid::try_parse(text.trim_start_matches("0x"))
                .map_err(|_| must_be("a UUID"))?;
            Ok(Value::Text(uuid.to_string()))
        }
        Kind::Binary => {
            let digits = text.trim_start_matches("\\x").trim_start_matches("0x").replace('-', "");
            hex::decode(digits).map(Value::Blob).map_err(|_| must_be("hexadecimal bytes"))
        }
        _ => Ok(text.into()),
    }
}

/// The one spelling of an account's key, by which the ledger knows it.
pub fn canonical_key(plan: &Plan, key: &Value) -> Key {
    Key::of([&plan.targets[plan.subject.target].equality[0].stored(key)])
}

/// The one spelling of a value of `auth.column`.
pub fn canonical_login(plan: &Plan, login: &Value) -> Value {
    let column = plan.subject.login.map(|id| &plan.table(plan.subject.table).columns[id]);
    column.map_or(Value::Null, |column| Equality::of(column).stored(login))
}

/// The values of `target` among a row's carried cells.
pub(crate) fn pick(plan: &Plan, table: usize, columns: &[usize], cells: &[Value]) -> Vec<Value> {
    let carried = &plan.tables[table].carried;
    let cell = |column: &usize| cells.get(carried.iter().position(|c| c == column)?).cloned();
    columns.iter().map(|column| cell(column).unwrap_or(Value::Null)).collect()
}

/// The account's row for each key.
pub async fn find(
    session: &mut Session<'_>,
    plan: &Plan,
    host: &dyn Host,
    keys: &[Value],
) -> Result<Vec<Option<Account>>> {
    let values: Vec<_> = keys.iter().map(|key| vec![key.clone()]).collect();
    let found = by_target(session, plan, plan.subject.target, &values).await;
    let mut accounts = found.map_err(|error| match error.kind {
        ErrorKind::BadValue => Error::input("an id is not of the type of the accounts' key"),
        _ => error,
    })?;
    mark_tombstones(session, plan, host, &mut accounts).await?;
    Ok(accounts)
}

/// The row of the accounts' table that has each value of `target`.
pub(crate) async fn by_target(
    session: &mut Session<'_>,
    plan: &Plan,
    target: TargetId,
    values: &[Vec<Value>],
) -> Result<Vec<Option<Account>>> {
    let (subject, target) = (&plan.subject, &plan.targets[target]);
    let (table, carried) = (plan.table(subject.table), &plan.tables[subject.table].carried);
    let more = Vec::from_iter(subject.created.into_iter().chain(subject.login));
    let read = Read::columns(session, table, carried)
        .and([Sql::flag_or_true(subject.when.as_ref())])
        .and(session.dialect.select(table, &more));
    let matcher = Matcher::new(WHOLE, &target.equality, values.iter().cloned().zip(0..));
    let mut accounts: Vec<Option<Account>> = vec![None; values.len()];
    read.pointing(session, (plan, target), &target.columns, values, &mut |mut cells| {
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
                is_ambiguous: account.as_ref().is_some_and(|a| a.is_ambiguous || a.cells != cells),
                cells,
            });
        }
        Ok(())
    })
    .await?;
    // Equal values share the first one's row.
    Ok(values.iter().map(|value| accounts[matcher.get(value)?].clone()).collect())
}

impl Account {
    pub(crate) fn identity(&self, plan: &Plan) -> Key {
        Key::of(&self.cells[..plan.table(plan.subject.table).identity.len()])
    }
}

async fn mark_tombstones(
    session: &mut Session<'_>,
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

/// Which of `accounts` are to be erased, or are being.
pub(crate) async fn leaving(host: &dyn Host, accounts: &[Option<Account>]) -> Result<Vec<usize>> {
    let present = accounts
        .iter()
        .enumerate()
        .filter_map(|(at, account)| Some((at, account.as_ref()?.key.clone())));
    let (positions, keys): (Vec<_>, Vec<_>) = present.unzip();
    let leaving = host.are_leaving(&keys).await?;
    Ok(positions.into_iter().zip(leaving).filter(|(_, is)| *is).map(|(at, _)| at).collect())
}

/// Whether each of these accounts is still there, and has not asked to leave.
pub async fn all_stay(
    session: &mut Session<'_>,
    plan: &Plan,
    host: &dyn Host,
    keys: &[Value],
) -> Result<bool> {
    // In this order: an account has a case before its row goes.
    if host.are_leaving(keys).await?.contains(&true) {
        return Ok(false);
    }
    let values: Vec<_> = keys.iter().map(|key| vec![key.clone()]).collect();
    let mut found = by_target(session, plan, plan.subject.target, &values).await?;
    let dead = tombstones(session, plan, host, &mut found).await?;
    session.rest().await?;
    Ok(dead.is_empty() && found.iter().all(Option::is_some))
}

/// Which of `accounts` are tombstones. A live account can look like one, so the ledger must agree.
pub(crate) async fn tombstones(
    session: &mut Session<'_>,
    plan: &Plan,
    host: &dyn Host,
    accounts: &mut [Option<Account>],
) -> Result<HashSet<usize>> {
    mark_tombstones(session, plan, host, accounts).await?;
    let alike = accounts.iter().enumerate().filter_map(|(at, account)| {
        Some((at, account.as_ref().filter(|account| !account.looks_untouched)?.key.clone()))
    });
    let (positions, keys): (Vec<_>, Vec<_>) = alike.unzip();
    let erased = host.were_erased(&keys).await?;
    Ok(positions.into_iter().zip(erased).filter(|(_, erased)| *erased).map(|(at, _)| at).collect())
}

/// Reads a source's value, then what ties it to an account, of the rows that count.
/// Also gives the target that the tie points at.
pub(crate) fn read_source<'a>(
    session: &Session,
    plan: &'a Plan,
    source: &Source,
) -> (Read<'a>, TargetId, Vec<usize>) {
    let via = source.via.map(|via| &plan.references[via]);
    let tie = via.map_or_else(|| vec![plan.subject.key], |via| via.columns.clone());
    let read =
        Read::columns(session, plan.table(source.table), &[&[source.column], &tie[..]].concat())
            .only(source.when.as_ref())
            .only(via.map(|via| sql![choice(via, Direction::Incoming), " IS NOT NULL"]));
    (read, via.map_or(plan.subject.target, |via| via.target), tie)
}

/// The identifiers that the database has now for each key and its row.
pub async fn identifiers(
    session: &mut Session<'_>,
    plan: &Plan,
    host: &dyn Host,
    accounts: &[(&Value, Option<&Account>)],
) -> Result<Vec<BTreeSet<Identifier>>> {
    let subject = &plan.subject;
    let mut found = vec![BTreeSet::new(); accounts.len()];
    let sources: Vec<_> =
        subject.identifiers.iter().flat_map(|i| i.sources.iter().map(|s| (i.target, s))).collect();
    for (kind, source) in sources {
        let (read, target_id, tie) = read_source(session, plan, source);
        let target = &plan.targets[target_id];
        let mut own: Vec<_> = (0..accounts.len()).collect();
        let overwrite = subject.tombstone.iter().filter(|write| write.column == source.column);
        let overwrite: Vec<_> = overwrite.filter(|_| source.via.is_none()).cloned().collect();
        if !overwrite.is_empty() {
            // What a tombstone wrote names nobody.
            let keys: Vec<_> =
                accounts.iter().filter_map(|(_, row)| Some((*row)?.identity(plan))).collect();
            let erased: Vec<_> =
                accounts.iter().filter_map(|(_, row)| row.filter(|row| row.looks_erased)).collect();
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
            (_, Some(row)) => Some((pick(plan, subject.table, &target.columns, &row.cells), at)),
            (key, None) => (target_id == subject.target).then(|| (vec![key.clone()], at)),
        };
        let tagged: Vec<_> = own.into_iter().filter_map(value).collect();
        let values: Vec<_> = tagged.iter().map(|(value, _)| value.clone()).collect();
        let matcher = Matcher::new(WHOLE, &target.equality, tagged);
        read.pointing(session, (plan, target), &tie, &values, &mut |row| {
            if let Some(at) = matcher.get(&row[1..]) {
                found[at].extend(Identifier::new(&plan.targets[kind].label, &row[0]));
            }
            Ok(())
        })
        .await?;
    }
    Ok(found)
}
