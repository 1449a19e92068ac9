//! Searches many small tables in one round trip, so that a schema for each tenant costs no round trips.

use std::collections::HashSet;

use oblivio_core::plan::Plan;
use oblivio_core::schema::{ColumnId, Kind, Table, TableId};
use oblivio_core::value::Value;
use oblivio_db::dialect::Dialect;
use oblivio_db::{Result, Sessions, Sql, sql};

use super::joined::{self, BREAK, LONG_ROW};
use super::read::{SHORT_ROW, concatenated};
use super::wanted::Search;
use crate::select::FEWEST_PROBED;

/// A table with more rows than this is read by itself.
const MOST_ROWS: usize = 1_000;

/// A table, with the columns that the scan selects.
pub(super) type Scanned = (TableId, Vec<(ColumnId, Sql)>);

/// Those of `tables` that are small, and have no wanted value.
pub(super) async fn clean_tables(
    session: &mut Sessions<'_>,
    plan: &Plan,
    tables: &[Scanned],
    search: &Search<'_>,
) -> Result<HashSet<TableId>> {
    let mut clean = HashSet::new();
    let database = |(id, _): &Scanned| plan.table(*id).database;
    for tables in tables.chunk_by(|a, b| database(a) == database(b)) {
        let session = session.at(database(&tables[0]));
        let dialect = session.dialect;
        // A database in the process has no round trips to save.
        if !dialect.can_join_text() || dialect.has_one_writer() || tables.len() < FEWEST_PROBED {
            continue;
        }
        for tables in tables.chunks(dialect.most_subqueries().0) {
            let text = |(id, columns): &Scanned| text_of(dialect, plan.table(*id), columns);
            let (texts, mut ids) =
                (tables.iter().map(text).collect(), tables.iter().map(|it| it.0));
            let visit = &mut |row: Vec<Value>| {
                for (text, id) in row.iter().zip(&mut ids) {
                    let joined =
                        text.as_str().and_then(|text| joined::search(&search.finder, text));
                    let is_clean = joined.is_some_and(|joined| {
                        let mut sightings = joined.found.iter().flat_map(|(_, found)| found);
                        joined.long_rows == 0
                            && sightings.all(|it| search.wanted[it.value].class(it, None).is_none())
                    });
                    clean.extend(is_clean.then_some(id));
                }
                Ok(())
            };
            // After a failure the rest are read one by one, which names the table at fault.
            let _ = session.each_of(texts, visit).await;
        }
    }
    Ok(clean)
}

/// The cells of all its rows in one text, or NULL if there are too many.
fn text_of(dialect: &dyn Dialect, table: &Table, columns: &[(ColumnId, Sql)]) -> Sql {
    let cell = |(id, select): &(ColumnId, Sql)| match table.columns[*id].kind {
        // Bytes have a meaning only cell by cell.
        Kind::Binary => {
            let long = format!(" IS NOT NULL THEN repeat(' ', {}) END", SHORT_ROW + 1);
            sql!["CASE WHEN ", dialect.column(table, *id), long]
        }
        _ => select.clone(),
    };
    let cells = concatenated(&Vec::from_iter(columns.iter().map(cell)));
    let short =
        format!("CASE WHEN octet_length(cells) > {SHORT_ROW} THEN '{LONG_ROW}' ELSE cells END");
    sql![
        format!(
            "(SELECT CASE WHEN count(*) <= {MOST_ROWS} \
             THEN coalesce(string_agg({short}, '{BREAK}'), '') END FROM (SELECT "
        ),
        cells,
        format!(
            " AS cells FROM {} LIMIT {}) AS oblivio_rows)",
            dialect.table(table),
            MOST_ROWS + 1
        )
    ]
}
