//! Looks things up as the application's staff would: an account by its address, and the records
//! that outlast it by its key. Changes nothing.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use oblivio_core::matching::{Equality, Matcher};
use oblivio_core::plan::{Identifier, Plan, ReferenceId, Target};
use oblivio_core::policy::Action;
use oblivio_core::schema::ColumnId;
use oblivio_core::value::{Key, Value};

use crate::accounts::{Account, by_target, read_source};
use crate::erase::Decision;
use crate::erase::marked::Change;
use crate::erase::marks::Fate;
use crate::error::Result;
use crate::host::Clock;
use crate::read::{Read, WHOLE, walk_for};
use crate::session::Session;

/// The rows of the accounts' table that have `text` as an identifier, each once and with the
/// identifier as it is stored. With a `kind`, as in `@email`, only identifiers of that kind count.
pub async fn holders(
    session: &mut Session<'_>,
    plan: &Plan,
    text: &str,
    kind: Option<&str>,
) -> Result<Vec<(Account, String)>> {
    let equality = [Equality::Identifier];
    let matcher = Matcher::new(WHOLE, &equality, [(vec![Value::from(text)], ())]);
    let (mut found, mut seen) = (Vec::new(), HashSet::new());
    let is_meant = |it: &&Identifier| kind.is_none_or(|kind| plan.targets[it.target].label == kind);
    let kinds = plan.subject.identifiers.iter().filter(is_meant);
    for source in Vec::from_iter(kinds.flat_map(|kind| &kind.sources)) {
        let keys =
            walk_for(session, (plan.table(source.table), &[source.column]), &matcher).await?;
        let ((read, target, _), mut ties, mut stored) =
            (read_source(session, plan, source), Vec::new(), Vec::new());
        read.rows(session, &keys, &mut |mut row| {
            ties.push(row.split_off(1));
            stored.push(row[0].to_text());
            Ok(())
        })
        .await?;
        let rows = by_target(session, plan, target, &ties).await?.into_iter().zip(stored);
        let rows = rows.filter_map(|(row, stored)| Some((row?, stored)));
        found.extend(rows.filter(|(row, _)| seen.insert(row.identity(plan))));
    }
    Ok(found)
}

/// For each value, the keys of the rows that have it in `column` of the accounts' table.
pub async fn keys_by(
    session: &mut Session<'_>,
    plan: &Plan,
    column: ColumnId,
    values: &[Value],
) -> Result<Vec<Vec<Value>>> {
    let table = plan.table(plan.subject.table);
    let equality = Equality::of(&table.columns[column]);
    let target = Target {
        columns: vec![column],
        equality: vec![equality],
        ..plan.targets[plan.subject.target].clone()
    };
    let (canonical, mut keys) =
        (|value: &Value| Key::of([&equality.canonical(value)]), HashMap::new());
    let distinct: HashMap<_, _> =
        values.iter().map(|value| (canonical(value), vec![value.clone()])).collect();
    let tuples = Vec::from_iter(distinct.into_values());
    Read::columns(session, table, &[column, plan.subject.key])
        .pointing(session, (plan, &target), &[column], &tuples, &mut |mut row| {
            keys.entry(canonical(&row[0])).or_insert_with(Vec::new).push(row.swap_remove(1));
            Ok(())
        })
        .await?;
    Ok(values
        .iter()
        .map(|value| keys.get(&canonical(value)).cloned().unwrap_or_default())
        .collect())
}

/// For a group of one: the identities of the rows that would go on holding its key, under each `keep` rule's column.
pub fn kept(decision: &Decision, plan: &Plan) -> Vec<(ReferenceId, Vec<Key>)> {
    let planned = &decision.planned;
    let mut rows: BTreeMap<_, BTreeSet<_>> = BTreeMap::new();
    for edit in &planned.edits {
        let reference = &plan.references[edit.rule.reference()];
        if edit.change == Change::AsRuled
            && edit.rule.of(plan).action == Action::Keep
            && reference.target == plan.subject.target
            && reference.inside.is_whole()
            && planned.marks[edit.row].fate != Fate::Deleted
        {
            rows.entry(edit.rule.reference()).or_default().insert(edit.row);
        }
    }
    let identities =
        |rows: BTreeSet<_>| rows.into_iter().map(|row| planned.marks.key(row)).collect();
    rows.into_iter().map(|(reference, rows)| (reference, identities(rows))).collect()
}

/// How many of the rows with these identities hold the account's `key` in the column of `reference`.
pub async fn joined(
    session: &mut Session<'_>,
    plan: &Plan,
    (reference, identities): (ReferenceId, &[Key]),
    key: &Value,
) -> Result<usize> {
    let reference = &plan.references[reference];
    let target = &plan.targets[reference.target];
    let matcher = Matcher::new(WHOLE, &target.equality, [(vec![key.clone()], ())]);
    let (read, mut rows) =
        (Read::columns(session, plan.table(reference.table), &reference.columns), 0);
    read.rows(session, identities, &mut |row| {
        rows += usize::from(matcher.get(&row).is_some());
        Ok(())
    })
    .await?;
    Ok(rows)
}

/// How many of the rows that these clocks are on are there.
pub async fn present(session: &mut Session<'_>, plan: &Plan, clocks: &[Clock]) -> Result<usize> {
    let mut found = HashSet::new();
    for table in &plan.schema.tables {
        let own = clocks.iter().filter(|clock| clock.table == table.label);
        let keys: Vec<_> = own.map(|clock| clock.key.values()).collect();
        if keys.is_empty() {
            continue;
        }
        Read::columns(session, table, &table.key)
            .having(session, &table.key, &keys, &mut |row| {
                found.insert((&table.label, Key::of(&row)));
                Ok(())
            })
            .await?;
    }
    Ok(found.len())
}
