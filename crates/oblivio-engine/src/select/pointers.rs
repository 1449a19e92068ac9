//! Finds the rows that point at values, and the rule that applies to each.

use std::collections::HashSet;

use oblivio_core::matching::Matcher;
use oblivio_core::plan::{Plan, Reference, TargetId};
use oblivio_core::policy::Action;
use oblivio_core::schema::{ColumnId, Table};
use oblivio_core::value::{Key, Value};
use oblivio_db::dialect::Dialect;
use oblivio_db::{Result, Sessions, Sql, sql};

use super::{LOOKUP, Read, WHOLE};
use crate::stored::Direction;

/// The values of `target` among a row's carried cells.
pub(crate) fn pick(plan: &Plan, table: usize, columns: &[usize], cells: &[Value]) -> Vec<Value> {
    let carried = &plan.tables[table].carried;
    let cell = |column: &usize| cells.get(carried.iter().position(|c| c == column)?).cloned();
    columns.iter().map(|column| cell(column).unwrap_or(Value::Null)).collect()
}

/// Holds at least where a column points at a value of `matcher`.
pub(crate) fn narrow_to<T: Copy>(
    dialect: &dyn Dialect,
    table: &Table,
    id: ColumnId,
    matcher: &Matcher<'_, T>,
) -> Sql {
    let (cell, column) = (dialect.column(table, id), &table.columns[id]);
    let narrow = match (matcher.identifiers(), matcher.texts(column.kind, LOOKUP)) {
        (Some(folded), _) => Some(dialect.may_equal(cell.clone(), folded)),
        (_, Some(texts)) => dialect.may_read_as(dialect.readable(cell.clone(), column), texts),
        _ => None,
    };
    narrow.unwrap_or_else(|| sql![cell, " IS NOT NULL"])
}

/// Walks `table` for the identities of the rows whose `columns` may point at a value of `matcher`.
pub(crate) async fn walk_for<T: Copy + Send + Sync>(
    session: &mut Sessions<'_>,
    table: &Table,
    columns: &[ColumnId],
    matcher: &Matcher<'_, T>,
) -> Result<Vec<Key>> {
    walk_latest_for(session, table, columns, matcher, false).await
}

/// The same. With `sees_latest` it finds rows past the snapshot of a caller's transaction too.
pub(crate) async fn walk_latest_for<T: Copy + Send + Sync>(
    session: &mut Sessions<'_>,
    table: &Table,
    columns: &[ColumnId],
    matcher: &Matcher<'_, T>,
    sees_latest: bool,
) -> Result<Vec<Key>> {
    let (narrow, width) =
        (narrow_to(session.dialect(table), table, columns[0], matcher), table.identity.len());
    let read =
        Read::identified(session, table, columns).only(Some(narrow)).seeing_latest(sees_latest);
    let mut keys = Vec::new();
    read.all(session, None, &mut |row| {
        if !matcher.find_possible(&row[width..]).is_empty() {
            keys.push(Key::of(&row[..width]));
        }
        Ok(())
    })
    .await?;
    Ok(keys)
}

/// Which of these former values of a target a live row has again.
pub(crate) async fn taken(
    session: &mut Sessions<'_>,
    plan: &Plan,
    id: TargetId,
    values: &[Vec<Value>],
) -> Result<HashSet<usize>> {
    let target = &plan.targets[id];
    let Some(table) = target.table else { return Ok(HashSet::new()) };
    let mut live = Vec::new();
    let read = Read::columns(session, plan.table(table), &target.columns);
    read.pointing(session, plan, target, &target.columns, values, &mut |row| {
        live.push((row, ()));
        Ok(())
    })
    .await?;
    let live = Matcher::new(WHOLE, &target.equality, live);
    Ok((0..values.len()).filter(|at| live.get(&values[*at]).is_some()).collect())
}

/// The number of the rule that decides for a row, or NULL if none does.
pub(crate) fn rule_choice(reference: &Reference, direction: Direction) -> Sql {
    let mut rules: Vec<_> = reference.rules.iter().enumerate().collect();
    if direction == Direction::Incoming {
        // `delete_target` says nothing about this direction, so any other rule comes before it.
        rules.sort_by_key(|(_, rule)| rule.action == Action::DeleteTarget);
    }
    let mut cases = sql!["CASE"];
    for (position, (number, rule)) in rules.into_iter().enumerate() {
        match &rule.when {
            Some(when) => cases.push(sql![" WHEN ", when, format!(" THEN {number}")]),
            None if position == 0 => return number.to_string().into(),
            None => return sql![cases, format!(" ELSE {number} END")],
        }
    }
    sql![cases, " END"]
}

/// Holds for a row that points, if its rule has this action. `None` if no rule has.
pub(crate) fn rule_is(reference: &Reference, action: Action) -> Option<Sql> {
    let rules = reference.rules.iter().enumerate().filter(|(_, rule)| rule.action == action);
    let numbers = Sql::list(rules.map(|(number, _)| number.to_string()));
    reference
        .has(action)
        .then(|| sql![rule_choice(reference, Direction::Incoming), " IN (", numbers, ")"])
}

/// Reads what [`rule_choice`] gave.
pub(crate) fn chosen(cell: &Value) -> Option<u8> {
    cell.as_int().map(|number| number as u8)
}
