//! Postgres's large objects. Their bytes lie outside the rows that point at them, and nothing in
//! the database removes them with those rows. No other database has columns that hold them.

use std::collections::BTreeSet;

use oblivio_core::plan::Plan;
use oblivio_core::schema::{DatabaseId, Table, TableKind};
use oblivio_core::value::{Key, Value};
use oblivio_db::{Param, Result, Session, Sessions, Sql, sql};

use crate::select::Read;

/// The numbers in these rows that may be those of large objects.
pub(crate) async fn in_rows(
    session: &mut Sessions<'_>,
    table: &Table,
    keys: &[Key],
) -> Result<Vec<Value>> {
    let (columns, mut numbers) = (table.large_object_columns(), Vec::new());
    if !columns.is_empty() {
        let mut keep = |row: Vec<Value>| {
            numbers.extend(row.into_iter().filter(|number| !number.is_null()));
            Ok(())
        };
        Read::columns(session, table, &columns).rows(session, keys, &mut keep).await?;
    }
    Ok(numbers)
}

/// `select` of each large object that has one of these numbers.
fn of_objects(select: &str, numbers: impl IntoIterator<Item = String>) -> Sql {
    let numbers = Param::Texts(numbers.into_iter().map(Some).collect());
    Sql::select(select, "pg_largeobject_metadata", sql!["oid = ANY(CAST(", numbers, " AS oid[]))"])
}

/// A role that owns one of these objects, and whose rights the session's role lacks.
pub(crate) async fn foreign_owner(
    session: &mut Session<'_>,
    numbers: &[Value],
) -> Result<Option<String>> {
    if numbers.is_empty() {
        return Ok(None);
    }
    let query = sql![
        of_objects("CAST(CAST(lomowner AS regrole) AS text)", numbers.iter().map(Value::to_text)),
        " AND NOT pg_has_role(lomowner, 'USAGE') \
         AND current_setting('lo_compat_privileges') = 'off' LIMIT 1"
    ];
    Ok(session.rows(query).await?.iter().flatten().next().map(Value::to_text))
}

/// Removes those of these objects that no row points at any more.
pub(crate) async fn unlink_unused(
    session: &mut Sessions<'_>,
    plan: &Plan,
    database: DatabaseId,
    numbers: &[Value],
) -> Result<()> {
    if numbers.is_empty() {
        return Ok(());
    }
    // A trigger may have removed some already.
    let existing = session
        .at(database)
        .rows(of_objects("CAST(oid AS text)", numbers.iter().map(Value::to_text)))
        .await?;
    let mut unused = BTreeSet::from_iter(existing.iter().flatten().map(Value::to_text));
    for table in Vec::from_iter(
        plan.schema
            .tables
            .iter()
            .filter(|it| it.database == database && it.kind == TableKind::Table),
    ) {
        for column in table.large_object_columns() {
            Read::columns(session, table, &[column])
                .having(session, &[column], &existing, &mut |row| {
                    unused.remove(&row[0].to_text());
                    Ok(())
                })
                .await?;
        }
    }
    let unlinked = session.at(database).rows(of_objects("lo_unlink(oid)", unused)).await;
    unlinked.map(drop).map_err(|error| error.during("delete from", "pg_largeobject"))
}
