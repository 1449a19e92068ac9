//! Reads the sample that drafting looks at. Its size does not depend on how many rows there are.

use futures_util::future::BoxFuture;
use oblivio_core::finding::Findings;
use oblivio_core::naming::{is_address, is_ciphertext, is_encrypted_address, looks_encrypted};
use oblivio_core::plan::Plan;
use oblivio_core::schema::{ColumnId, Kind, Schema, Table, TableKind};
use oblivio_core::value::Value;
use oblivio_db::dialect::Among;
use oblivio_db::{ErrorKind, Result, Sessions, Sql, sql};
use oblivio_draft::{Lookup, Row, Sample};

const ROWS_OF_A_TABLE: usize = 200;
const VALUES_AT_ONCE: usize = 100;
const ROWS_OF_A_LOOKUP: usize = 1_000;
const LONGEST_CELL: usize = 4_000;
/// Once a table's long cells come to this many bytes, its others are cut to [`SHORT_CELL`].
const BYTES_OF_A_TABLE: usize = 100_000;
const SHORT_CELL: usize = 100;

/// The latest rows of each table. One that cannot be read in full is left out.
pub fn take<'f>(
    session: &'f mut Sessions<'_>,
    schema: &'f Schema,
) -> BoxFuture<'f, Result<Sample>> {
    Box::pin(async move {
        let mut sample =
            Sample::new(session.iter_mut().filter_map(|it| it.dialect.quote("").pop()).collect());
        for (id, table) in schema.tables.iter().enumerate() {
            if !table.is_writable() || table.access.why_unreadable().is_some() {
                continue;
            }
            let latest_first =
                table.key.iter().map(|id| sql![session.dialect(table).column(table, *id), " DESC"]);
            let order = match table.kind == TableKind::Table && !table.key.is_empty() {
                true => sql![" ORDER BY ", Sql::list(latest_first)],
                false => Sql::default(),
            };
            if let Some(rows) = read(session, table, order, ROWS_OF_A_TABLE).await? {
                let is_whole = rows.len() < ROWS_OF_A_TABLE;
                sample.add(id, rows, is_whole);
            }
        }
        session.end_read().await.map(|()| sample)
    })
}

/// Looks up, by index, what the last drafting asked for. Returns whether it asked for anything.
pub fn answer<'f>(
    session: &'f mut Sessions<'_>,
    schema: &'f Schema,
    sample: &'f mut Sample,
) -> BoxFuture<'f, Result<bool>> {
    Box::pin(async move {
        let lookups = sample.take_lookups();
        for Lookup { table: id, column, values } in &lookups {
            let table = &schema.tables[*id];
            for values in values.chunks(VALUES_AT_ONCE) {
                let tuples = Vec::from_iter(values.iter().map(|value| vec![value.clone()]));
                let among = Among::values(table, std::slice::from_ref(column), &tuples);
                let filter = sql![" WHERE ", session.dialect(table).among(&among)];
                let rows = read(session, table, filter, ROWS_OF_A_LOOKUP).await?;
                sample.answer(
                    (*id, *column),
                    values,
                    rows.filter(|rows| rows.len() < ROWS_OF_A_LOOKUP),
                );
            }
        }
        session.end_read().await.map(|()| !lookups.is_empty())
    })
}

/// `None` if the database will not give this table's rows.
async fn read(
    session: &mut Sessions<'_>,
    table: &Table,
    clause: Sql,
    most: usize,
) -> Result<Option<Vec<Row>>> {
    let dialect = session.dialect(table);
    let cell = |id: ColumnId| match (dialect.scannable(table, id), table.columns[id].kind) {
        _ if table.columns[id].hidden && table.kind != TableKind::Virtual => sql!["NULL"],
        _ if table.columns[id].hidden && table.identity != [id] => sql!["NULL"],
        (_, Kind::Binary) if !table.is_indexed(&[id]) => sql!["NULL"],
        (Some(text), Kind::Text | Kind::Json | Kind::Array | Kind::Markup) => {
            sql!["substr(", text, format!(", 1, {LONGEST_CELL})")]
        }
        _ => Sql::list(dialect.select(table, &[id])),
    };
    let cells = Sql::list((0..table.columns.len()).map(cell));
    let select =
        sql!["SELECT ", cells, " FROM ", dialect.table(table), clause, format!(" LIMIT {most}")];
    let (mut rows, mut bytes) = (Vec::new(), 0);
    let keep = &mut |mut row: Row| {
        for cell in &mut row {
            if let Value::Text(text) = cell
                && text.len() > SHORT_CELL
            {
                bytes += text.len();
                let longest = if bytes > BYTES_OF_A_TABLE { SHORT_CELL } else { 4 * LONGEST_CELL };
                *text = text[..text.floor_char_boundary(longest)].to_owned();
            }
        }
        rows.push(row);
        Ok(())
    };
    match session.of(table).each(select, keep).await {
        Ok(_) => Ok(Some(rows)),
        Err(error) if matches!(error.kind, ErrorKind::Statement | ErrorKind::BadValue) => Ok(None),
        Err(error) => Err(error),
    }
}

/// Warns of identifiers that the scan would search for in vain. It reads a few values of each.
pub fn check_identifiers<'f>(
    session: &'f mut Sessions<'_>,
    plan: &'f Plan,
    findings: &'f mut Findings,
) -> BoxFuture<'f, Result<()>> {
    Box::pin(async move {
        let (subject, mut places) = (&plan.subject, Vec::new());
        for source in subject
            .identifiers
            .iter()
            .flat_map(|identifier| &identifier.sources)
            .filter(|source| source.is_whole())
        {
            let (table, column) =
                (plan.table(source.table), &plan.table(source.table).columns[source.columns[0]]);
            if table.access.why_unreadable().is_some() {
                continue;
            }
            let cell = Sql::list(session.dialect(table).select(table, &source.columns));
            let query =
                sql!["SELECT ", cell, " FROM ", session.dialect(table).table(table), " LIMIT 20"];
            let rows = session.of(table).rows(query).await?;
            // An identifier of another sort, such as an id at a provider, can look like Base64 by
            // rights.
            let is_encrypted = |cell: &Value| match cell.as_str() {
                Some(text) => is_ciphertext(text) || (is_address(column) && looks_encrypted(text)),
                None => is_address(column) && matches!(cell, Value::Blob(_)),
            };
            places.extend(
                rows.iter()
                    .flatten()
                    .any(is_encrypted)
                    .then_some((source.table, source.columns[0])),
            );
        }
        let named = plan
            .table(subject.table)
            .visible_columns()
            .filter(|(_, column)| is_encrypted_address(column));
        places.extend(named.map(|(id, _)| (subject.table, id)));
        for (table, column) in std::collections::BTreeSet::from_iter(places) {
            let message = format!(
                "`{}` looks encrypted, so no rule and no scan can find the person's \
             address where it stands in the clear",
                plan.table(table).place(&[column])
            );
            let help = "erase such copies in the application's `before_erase`, and give the \
                    address to `verify --identifier`";
            findings.warn("encrypted-identifier", &subject.span, message, help);
        }
        session.end_read().await
    })
}
