//! Reads a table for the scan, with as little work for each row as the database allows.
//!
//! Nearly all rows have nothing of anyone who is sought. So the server joins the short rows of a
//! range into one text, and the range is read row by row only if that text has something.
//! Another thread searches the text while the server joins the next.

use std::collections::HashSet;

use oblivio_core::matching::Sighting;
use oblivio_core::naming::Detail;
use oblivio_core::plan::Plan;
use oblivio_core::schema::{Column, ColumnId, Kind, Table, TableId};
use oblivio_core::value::Value;
use oblivio_db::dialect::Dialect;
use oblivio_db::{Result, Sessions, Sql, Visit, sql};

use super::joined::{BREAK, Joined, LONG_ROW, Searching};
use super::wanted::Search;
use crate::host::Host;
use crate::select::{Read, TableRanges};

/// Numbers up to this are not searched.
pub(super) const SMALL_NUMBERS: u128 = 999_999;
/// The most bytes of text in a row that is joined with others. It bounds the memory for a range.
pub(super) const SHORT_ROW: usize = 1_024;
/// One statement joins several ranges, so that the server does not wait while their texts are sent.
const RANGES_AT_ONCE: usize = 5;
const BYTES_AT_ONCE: usize = 8 << 20;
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
    session: &mut Sessions<'_>,
    host: &dyn Host,
    table: &Table,
    columns: Vec<(ColumnId, Sql)>,
    search: &Search<'_>,
    visit: Visit<'_>,
) -> Result<()> {
    let has_bytes = columns.iter().any(|(id, _)| table.columns[*id].kind == Kind::Binary);
    let mut joins = session.dialect(table).can_join_text() && !has_bytes;
    let is_plain = matches!(columns[..], [(only, _)] if table.columns[only].kind == Kind::Text);
    let select = Vec::from_iter(columns.into_iter().map(|(_, select)| select));
    let row_text = if is_plain { select[0].clone() } else { concatenated(&select) };
    let read = Read::identified(session, table, &[]).and(select).for_ranges(session);
    let (mut ranges, mut waiting) = (TableRanges::new(table), Vec::new());
    let (mut is_last, mut at_once) = (false, 1);
    while !is_last || !waiting.is_empty() {
        let (mut next, most) = (Vec::new(), if joins { at_once } else { 1 });
        while !is_last && next.len() < most {
            let range = ranges.next_unless_stopped(session, Some(host)).await?;
            is_last = range.is_none();
            next.extend(range);
        }
        let mut searches = Vec::from_iter(next.iter().map(|_| None));
        if joins && !next.is_empty() {
            let mut longest = 1;
            let start = &mut |mut row: Vec<Value>| {
                let text = row.pop().unwrap_or(Value::Null);
                longest = longest.max(text.as_bytes().map_or(0, <[u8]>::len));
                if let Some(at) = row[0].as_int().and_then(|at| searches.get_mut(at as usize)) {
                    *at = Searching::start(&search.finder, text);
                }
                Ok(())
            };
            let query = joining(session.dialect(table), table, &row_text, is_plain, &next);
            session
                .of(table)
                .each(query, start)
                .await
                .map_err(|it| it.during("read", &table.label))?;
            at_once = (BYTES_AT_ONCE / longest).clamp(1, RANGES_AT_ONCE);
        }
        let next = Vec::from_iter(next.into_iter().zip(searches));
        for (range, searching) in std::mem::replace(&mut waiting, next) {
            let joined = match searching {
                Some(searching) => searching.finish().await,
                None => None,
            };
            joins &= joined.as_ref().is_none_or(|it| it.long_rows <= it.cells / 4);
            match joined {
                Some(joined) => {
                    read_again(session, &read, range, &row_text, joined, search, visit).await?
                }
                None => read.matching(session, range, visit).await?,
            }
        }
    }
    Ok(())
}

/// Visits the rows of a range that have something in their joined text, or were too long for it.
async fn read_again(
    session: &mut Sessions<'_>,
    read: &Read<'_>,
    mut range: Sql,
    row_text: &Sql,
    Joined { found, long_rows, .. }: Joined,
    search: &Search<'_>,
    visit: Visit<'_>,
) -> Result<()> {
    let counts = |it: &Sighting| search.wanted[it.value].class(it, None).is_some();
    let found = found.into_iter().filter(|(_, sightings)| sightings.iter().any(counts));
    let cells = HashSet::<String>::from_iter(found.map(|(cell, _)| cell));
    let may_be_one = |cell: &Value| match cell {
        Value::Null => false,
        Value::Text(text) => cells.contains(text) || text.contains(BREAK),
        Value::Int(number) => cells.contains(&number.to_string()),
        Value::Real(_) | Value::Blob(_) => true,
    };
    match (cells.is_empty(), long_rows) {
        (true, 0) => Ok(()),
        (false, 0) => {
            let visit =
                &mut |row: Vec<Value>| if row.iter().any(may_be_one) { visit(row) } else { Ok(()) };
            read.matching(session, range, visit).await
        }
        (true, _) => {
            range.push(sql![" AND octet_length(", row_text.clone(), format!(") > {SHORT_ROW}")]);
            read.matching(session, range, visit).await
        }
        (false, _) => read.matching(session, range, visit).await,
    }
}

pub(super) fn concatenated(texts: &[Sql]) -> Sql {
    let join = |texts: &[Sql]| {
        sql![format!("concat_ws('{BREAK}', "), Sql::list(texts.iter().cloned()), ")"]
    };
    match texts.len() > MOST_ARGUMENTS {
        true => concatenated(&Vec::from_iter(texts.chunks(MOST_ARGUMENTS).map(join))),
        false => join(texts),
    }
}

/// Selects each range's position and the cells of its short rows. `is_plain` if a row's text costs
/// nothing to work out.
fn joining(
    dialect: &dyn Dialect,
    table: &Table,
    row_text: &Sql,
    is_plain: bool,
    ranges: &[Sql],
) -> Sql {
    // The limit keeps the server from working out a row's text once for each use.
    let limit = if is_plain { String::new() } else { format!(" LIMIT {} OFFSET 0", i64::MAX) };
    let short =
        format!("CASE WHEN octet_length(cells) > {SHORT_ROW} THEN '{LONG_ROW}' ELSE cells END");
    let mut query = Sql::default();
    for (at, range) in ranges.iter().enumerate() {
        let rows =
            Sql::select(sql![row_text.clone(), " AS cells"], dialect.table(table), range.clone());
        let select = format!("SELECT {at}, string_agg({short}, '{BREAK}') FROM (");
        query.push(sql![
            if at == 0 { "" } else { " UNION ALL " },
            select,
            rows,
            limit.clone(),
            ") AS oblivio_rows"
        ]);
    }
    query
}
