//! Reads a table for the scan, with as little work for each row as the database allows.
//!
//! Nearly all rows have nothing of anyone who is sought. So the server joins the short rows of a
//! range into one text, and the range is read row by row only if that text has something.
//! Another thread searches the text while the server joins the next.

use std::sync::Arc;

use oblivio_core::matching::{Finder, Sighting};
use oblivio_core::naming::Detail;
use oblivio_core::plan::Plan;
use oblivio_core::schema::{Column, ColumnId, Kind, Table, TableId};
use oblivio_core::value::Value;
use oblivio_db::dialect::Dialect;
use oblivio_db::{Result, Session, Sql, Visit, sql};
use tokio::task::{JoinHandle, spawn_blocking};

use super::wanted::Search;
use crate::host::Host;
use crate::select::{Read, TableRanges};

/// Numbers up to this are not searched.
pub(super) const SMALL_NUMBERS: u128 = 999_999;
/// The most bytes of text in a row that is joined with others. It bounds the memory for a range.
const SHORT_ROW: usize = 1_024;
/// Parts the cells in the joined text.
const BREAK: char = '\u{1f}';
/// Stands in the joined text for a row that is too long. It is no harm if a row has it too.
const LONG_ROW: &str = "\u{1e}";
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
    let is_plain = matches!(columns[..], [(only, _)] if table.columns[only].kind == Kind::Text);
    let select = Vec::from_iter(columns.into_iter().map(|(_, select)| select));
    let row_text = if is_plain { select[0].clone() } else { concatenated(&select) };
    let read = Read::identified(session, table, &[]).and(select).for_ranges(session);
    let (mut ranges, mut waiting) = (TableRanges::new(table), None::<(Sql, JoinHandle<Joined>)>);
    loop {
        let (range, mut next) = (ranges.next_unless_stopped(session, Some(host)).await?, None);
        let is_last = range.is_none();
        match range {
            Some(range) if joins => {
                let text = join(session, table, &row_text, is_plain, &range).await?;
                let finder = Arc::clone(&search.finder);
                next = Some((range, spawn_blocking(move || Joined::search(&finder, &text))));
            }
            Some(range) => read.matching(session, range, visit).await?,
            None => {}
        }
        if let Some((mut range, searching)) = std::mem::replace(&mut waiting, next) {
            let Joined { found, rows, long_rows } = searching.await.unwrap_or(Joined::UNKNOWN);
            joins &= long_rows <= rows / 4;
            let counts = |it: &Sighting| search.wanted[it.value].class(it, None).is_some();
            if found.is_none_or(|found| found.iter().any(counts)) {
                read.matching(session, range, visit).await?;
            } else if long_rows > 0 {
                range.push(sql![
                    " AND octet_length(",
                    row_text.clone(),
                    format!(") > {SHORT_ROW}")
                ]);
                read.matching(session, range, visit).await?;
            }
        }
        if is_last {
            return Ok(());
        }
    }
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

/// The cells of a range's short rows. `is_plain` if a row's text costs nothing to work out.
async fn join(
    session: &mut Session<'_>,
    table: &Table,
    row_text: &Sql,
    is_plain: bool,
    range: &Sql,
) -> Result<Value> {
    let rows = Sql::select(
        sql![row_text.clone(), " AS cells"],
        session.dialect.table(table),
        range.clone(),
    );
    // The limit keeps the server from working out a row's text once for each use.
    let limit = if is_plain { String::new() } else { format!(" LIMIT {} OFFSET 0", i64::MAX) };
    let short =
        format!("CASE WHEN octet_length(cells) > {SHORT_ROW} THEN '{LONG_ROW}' ELSE cells END");
    let query = sql![
        format!("SELECT string_agg({short}, '{BREAK}') FROM ("),
        rows,
        limit,
        ") AS oblivio_rows"
    ];
    session.value(query).await.map_err(|error| error.during("read", &table.label))
}

/// What the joined text of a range has.
struct Joined {
    /// `None` if only the rows themselves can tell.
    found: Option<Vec<Sighting>>,
    /// How many cells it has, which is no fewer than its rows.
    rows: usize,
    long_rows: usize,
}

impl Joined {
    const UNKNOWN: Self = Self { found: None, rows: 0, long_rows: 0 };

    fn search(finder: &Finder, joined: &Value) -> Self {
        let (mut found, mut rows, mut long_rows) = (Vec::new(), 0, 0);
        let text = match joined {
            Value::Null => "",
            Value::Text(text) => text,
            // SQLite lets any column hold bytes, which have a meaning only cell by cell.
            _ => return Self::UNKNOWN,
        };
        for cell in text.split(BREAK) {
            (rows, long_rows) = (rows + 1, long_rows + usize::from(cell == LONG_ROW));
            if finder.search_text(cell, &mut found).is_err() {
                return Self::UNKNOWN;
            }
        }
        Self { found: Some(found), rows, long_rows }
    }
}
