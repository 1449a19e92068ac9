//! Reads a table for the scan, with as little work for each row as the database allows.
//!
//! Nearly all rows have nothing of anyone who is sought. So the server joins the short rows of a
//! range into one text, and the range is read row by row only if that text has something.

use oblivio_core::naming::Detail;
use oblivio_core::plan::Plan;
use oblivio_core::schema::{Column, ColumnId, Kind, Table, TableId};
use oblivio_core::value::Value;
use oblivio_db::dialect::Dialect;
use oblivio_db::{Result, Session, Sql, Visit, sql};

use super::wanted::Search;
use crate::host::Host;
use crate::select::{Read, TableRanges};

/// Numbers up to this are not searched.
pub(super) const SMALL_NUMBERS: u128 = 999_999;
/// The most bytes of text in a row that is joined with others. It bounds the memory for a range.
const SHORT_ROW: usize = 1_024;
/// Parts the cells in the joined text.
const BREAK: char = '\u{1f}';
/// Postgres takes 100 arguments.
const MOST_ARGUMENTS: usize = 64;

/// The columns of numbers that are no keys, with what the scan selects.
pub(super) fn numeric_columns(
    plan: &Plan,
    dialect: &dyn Dialect,
    id: TableId,
) -> Vec<(ColumnId, Sql)> {
    let table = plan.table(id);
    let is_searched = |(at, column): &(ColumnId, &Column)| {
        let is_key = table.key.contains(at) || table.is_in_foreign_key(*at);
        matches!(column.kind, Kind::Integer | Kind::Number)
            && (!is_key || Detail::of_name(&column.name).is_some())
            && !plan.is_skipped(id, *at)
    };
    let select = |(at, column): (ColumnId, &Column)| {
        let cell = dialect.column(table, at);
        let (large, value) =
            (format!(" > {SMALL_NUMBERS}"), dialect.readable(cell.clone(), column));
        (at, sql!["CASE WHEN ", cell, large, " THEN ", value, " END"])
    };
    table.visible_columns().filter(is_searched).map(select).collect()
}

/// Visits at least the rows that have a wanted value: each one's identity, then its `columns`.
pub(super) async fn candidate_rows(
    session: &mut Session<'_>,
    host: &dyn Host,
    table: &Table,
    columns: Vec<(ColumnId, Sql)>,
    search: &Search<'_>,
    visit: Visit<'_>,
) -> Result<()> {
    let has_bytes = columns.iter().any(|(id, _)| table.columns[*id].kind == Kind::Binary);
    let mut joins = session.dialect.can_join_text() && !has_bytes;
    let select = Vec::from_iter(columns.into_iter().map(|(_, select)| select));
    let row_text = concatenated(&select);
    let read = Read::identified(session, table, &[]).and(select).for_ranges(session);
    let mut ranges = TableRanges::new(table);
    while let Some(mut range) = ranges.next_unless_stopped(session, Some(host)).await? {
        if joins {
            let Joined { text, rows, long_rows } = join(session, table, &row_text, &range).await?;
            joins = long_rows <= rows / 4;
            if !may_have_any(search, &text) {
                if long_rows == 0 {
                    continue;
                }
                range.push(sql![
                    " AND octet_length(",
                    row_text.clone(),
                    format!(") > {SHORT_ROW}")
                ]);
            }
        }
        read.matching(session, range, visit).await?;
    }
    Ok(())
}

fn concatenated(texts: &[Sql]) -> Sql {
    let join = |texts: &[Sql]| {
        sql![format!("concat_ws('{BREAK}', "), Sql::list(texts.iter().cloned()), ")"]
    };
    match texts.len() > MOST_ARGUMENTS {
        true => concatenated(&Vec::from_iter(texts.chunks(MOST_ARGUMENTS).map(join))),
        false => join(texts),
    }
}

struct Joined {
    /// The cells of the short rows.
    text: Value,
    rows: i64,
    long_rows: i64,
}

async fn join(
    session: &mut Session<'_>,
    table: &Table,
    row_text: &Sql,
    range: &Sql,
) -> Result<Joined> {
    let rows = Sql::select(
        sql![row_text.clone(), " AS cells"],
        session.dialect.table(table),
        range.clone(),
    );
    // The limit keeps the server from working out a row's text once for each use.
    let query = sql![
        format!(
            "SELECT string_agg(CASE WHEN octet_length(cells) <= {SHORT_ROW} THEN cells END, '{BREAK}'), "
        ),
        format!("count(*), count(CASE WHEN octet_length(cells) > {SHORT_ROW} THEN 1 END) FROM ("),
        rows,
        format!(" LIMIT {} OFFSET 0) AS oblivio_rows", i64::MAX)
    ];
    let found = session.rows(query).await.map_err(|error| error.during("read", &table.label))?;
    let mut cells = found.into_iter().flatten();
    let text = cells.next().unwrap_or(Value::Null);
    let mut count = || cells.next().and_then(|count| count.as_int()).unwrap_or_default();
    Ok(Joined { text, rows: count(), long_rows: count() })
}

fn may_have_any(search: &Search, joined: &Value) -> bool {
    // SQLite lets any column hold bytes, which have a meaning only cell by cell.
    let Value::Text(text) = joined else { return !joined.is_null() };
    let mut found = Vec::new();
    text.split(BREAK).any(|cell| {
        found.clear();
        search.finder.search_text(cell, &mut found).is_err()
            || found.iter().any(|it| search.wanted[it.value].class(it, None).is_some())
    })
}
