//! Finds accounts by something other than their id. Changes nothing.

use std::collections::{BTreeMap, HashMap, HashSet};

use futures_util::future::BoxFuture;
use oblivio_core::matching::{Equality, Matcher};
use oblivio_core::plan;
use oblivio_core::plan::{Plan, Source, Target, TargetId};
use oblivio_core::policy::Fragment;
use oblivio_core::schema::ColumnId;
use oblivio_core::value::{Key, Value};
use oblivio_db::{Result, Sessions};

use super::{Account, by_target, read_source};
use crate::select::{Read, WHOLE, narrow_to, walk_for};

/// A row of the accounts' table that has an identifier.
pub(crate) struct Holder {
    pub account: Account,
    /// The identifier, as it is stored.
    pub value: Value,
    /// The target by which the identifier's row points at the account, and the value that it has for it.
    pub target: TargetId,
    pub link: Vec<Value>,
}

/// Reads all of each source for the accounts that have one of the matcher's values there.
/// In a caller's transaction, `wanted` are looked up past its snapshot too, where an index has them.
pub(crate) async fn holders_in(
    session: &mut Sessions<'_>,
    plan: &Plan,
    sources: &[&Source],
    matcher: &Matcher<'_, ()>,
    wanted: &[Vec<Value>],
) -> Result<Vec<Holder>> {
    let mut found = BTreeMap::<_, (Vec<_>, Vec<_>)>::new();
    for source in sources {
        let (read, target, _) = read_source(session, plan, source);
        let (values, links) = found.entry(target).or_default();
        let visit = &mut |row: Vec<Value>| {
            let (cells, link) = row.split_at(source.columns.len());
            for value in source.values(cells) {
                if matcher.get(std::slice::from_ref(&value)).is_some() {
                    values.push(value);
                    links.push(link.to_vec());
                }
            }
            Ok(())
        };
        let table = plan.table(source.table);
        let via = source.via.iter().flat_map(|via| &plan.references[*via].rules);
        let mut conditions = via.filter_map(|rule| rule.when.as_ref()).chain(&source.when);
        let has_snapshot = !session.latest_rows_clause(table).is_empty();
        if has_snapshot && source.is_whole() && table.is_indexed(&source.columns) {
            read.having(session, &source.columns, wanted, visit).await?;
        }
        if !source.is_whole() {
            read.all(session, None, visit).await?;
        } else if conditions.any(Fragment::reads_other_rows) {
            // Such a condition is too slow to ask of every row.
            let keys = walk_for(session, table, &source.columns, matcher).await?;
            read.rows(session, &keys, visit).await?;
        } else {
            let narrow = narrow_to(session.dialect(table), table, source.columns[0], matcher);
            read.only(Some(narrow)).all(session, None, visit).await?;
        }
    }
    let mut holders = Vec::new();
    for (target, (values, links)) in found {
        let accounts = by_target(session, plan, target, &links).await?;
        let rows = accounts.into_iter().zip(values).zip(links);
        holders.extend(rows.filter_map(|((account, value), link)| {
            Some(Holder { account: account?, value, target, link })
        }));
    }
    Ok(holders)
}

/// Rows of the accounts' table, each with an identifier as it is stored there.
type Spellings = Vec<(Account, String)>;

/// For each of `texts`, the rows of the accounts' table that have it as an identifier, each once and
/// with the identifier as it is stored. With a `kind`, as in `@email`, only that kind counts.
pub fn find_by_identifier<'f>(
    session: &'f mut Sessions<'_>,
    plan: &'f Plan,
    texts: &'f [&'f str],
    kind: Option<&'f str>,
) -> BoxFuture<'f, Result<Vec<Spellings>>> {
    Box::pin(async move {
        let (mut found, mut seen) = (vec![Vec::new(); texts.len()], HashSet::new());
        let is_meant =
            |it: &&plan::Identifier| kind.is_none_or(|kind| plan.targets[it.target].label == kind);
        let kinds = plan.subject.identifiers.iter().filter(is_meant);
        let sources =
            kinds.flat_map(|kind| kind.sources.iter().map(|source| (kind.target, source)));
        for (target, source) in Vec::from_iter(sources) {
            let equality = &plan.targets[target].equality;
            let (canonical, mut positions) = (
                |value: &Value| Key::of([&equality[0].canonical(value)]),
                HashMap::<_, Vec<_>>::new(),
            );
            for (at, text) in texts.iter().enumerate() {
                positions.entry(canonical(&Value::from(*text))).or_default().push(at);
            }
            let matcher = Matcher::new(
                WHOLE,
                equality,
                texts.iter().map(|text| (vec![Value::from(*text)], ())),
            );
            for Holder { account, value, .. } in
                holders_in(session, plan, &[source], &matcher, &[]).await?
            {
                for at in positions.get(&canonical(&value)).into_iter().flatten() {
                    if seen.insert((*at, account.identity(plan))) {
                        found[*at].push((account.clone(), value.to_text()));
                    }
                }
            }
        }
        Ok(found)
    })
}

/// For each value, the keys of the rows that have it in `column` of the accounts' table.
pub fn keys_by_column<'f>(
    session: &'f mut Sessions<'_>,
    plan: &'f Plan,
    column: ColumnId,
    values: &'f [Value],
) -> BoxFuture<'f, Result<Vec<Vec<Value>>>> {
    Box::pin(async move {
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
            .pointing(session, plan, &target, &[column], &tuples, &mut |mut row| {
                keys.entry(canonical(&row[0])).or_insert_with(Vec::new).push(row.swap_remove(1));
                Ok(())
            })
            .await?;
        Ok(values
            .iter()
            .map(|value| keys.get(&canonical(value)).cloned().unwrap_or_default())
            .collect())
    })
}
