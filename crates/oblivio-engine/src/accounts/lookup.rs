//! Finds accounts by something other than their id. Changes nothing.

use std::collections::{HashMap, HashSet};

use futures_util::future::BoxFuture;
use oblivio_core::matching::{Equality, Matcher};
use oblivio_core::plan;
use oblivio_core::plan::{Plan, Target};
use oblivio_core::schema::ColumnId;
use oblivio_core::value::{Key, Value};
use oblivio_db::{Result, Session};

use super::{Account, by_target, read_source};
use crate::select::{Read, WHOLE, walk_for};

/// The rows of the accounts' table that have `text` as an identifier, each once and with the
/// identifier as it is stored. With a `kind`, as in `@email`, only identifiers of that kind count.
pub fn find_by_identifier<'f>(
    session: &'f mut Session<'_>,
    plan: &'f Plan,
    text: &'f str,
    kind: Option<&'f str>,
) -> BoxFuture<'f, Result<Vec<(Account, String)>>> {
    Box::pin(async move {
        let equality = [Equality::Identifier];
        let matcher = Matcher::new(WHOLE, &equality, [(vec![Value::from(text)], ())]);
        let (mut found, mut seen) = (Vec::new(), HashSet::new());
        let is_meant =
            |it: &&plan::Identifier| kind.is_none_or(|kind| plan.targets[it.target].label == kind);
        let kinds = plan.subject.identifiers.iter().filter(is_meant);
        for source in Vec::from_iter(kinds.flat_map(|kind| &kind.sources)) {
            let keys =
                walk_for(session, plan.table(source.table), &[source.column], &matcher).await?;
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
    })
}

/// For each value, the keys of the rows that have it in `column` of the accounts' table.
pub fn keys_by_column<'f>(
    session: &'f mut Session<'_>,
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
