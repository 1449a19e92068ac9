//! Spells a target's values as a pointing column may hold them.

use oblivio_core::matching::Equality;
use oblivio_core::plan::{Plan, Target};
use oblivio_core::schema::{ColumnId, Kind, Table};
use oblivio_core::value::Value;
use oblivio_db::dialect::{Among, Compare, Dialect};
use oblivio_db::{Sql, sql};

/// Every spelling of `values`, and how `columns` must be compared with them.
pub(super) fn spelt(
    plan: &Plan,
    table: &Table,
    target: &Target,
    columns: &[ColumnId],
    values: &[Vec<Value>],
) -> (Vec<Vec<Value>>, Compare) {
    let mut compare = Compare::Native;
    for (at, column) in columns.iter().map(|column| &table.columns[*column]).enumerate() {
        let parent = target.table.map(|parent| &plan.table(parent).columns[target.columns[at]]);
        let plain = matches!(column.kind, Kind::Integer | Kind::Number | Kind::Text | Kind::Uuid);
        if matches!(target.equality[at], Equality::Caseless | Equality::AsciiCaseless)
            && !column.ignores_case
        {
            compare = Compare::Caseless;
        } else if !plain && parent.is_none_or(|parent| parent.sql_type != column.sql_type) {
            compare = Compare::AsText;
        }
    }
    let spell = |tuple: &Vec<Value>| {
        let parts = tuple.iter().zip(columns).zip(&target.equality);
        let mut parts =
            parts.map(|((value, column), by)| by.spellings(value, &table.columns[*column]));
        let firsts = parts.next().into_iter().flatten().map(|first| vec![first]).collect();
        parts.fold(firsts, |heads: Vec<Vec<Value>>, spellings| {
            let pairs =
                heads.iter().flat_map(|head| spellings.iter().map(move |last| (head, last)));
            pairs.map(|(head, last)| [&head[..], std::slice::from_ref(last)].concat()).collect()
        })
    };
    (values.iter().flat_map(spell).collect(), compare)
}

/// Holds at least where `columns` equal one of `values` of `target`.
pub(crate) fn pointing_condition(
    dialect: &dyn Dialect,
    plan: &Plan,
    table: &Table,
    target: &Target,
    columns: &[ColumnId],
    values: &[Vec<Value>],
) -> Sql {
    let (tuples, compare) = spelt(plan, table, target, columns, values);
    let parts = tuples.chunks(dialect.most_tuples(columns.len()));
    let parts = parts.map(|tuples| dialect.among(&Among { table, columns, tuples, compare }));
    if tuples.is_empty() { sql!["false"] } else { sql!["(", Sql::join(parts, " OR "), ")"] }
}
