//! What the user may do. Rights come by roles and by patterns of names, so the server is asked by
//! statements that touch no row.

use oblivio_core::schema::{Access, Column, Hidden, Table, TableKind};

use crate::dialect::Names;
use crate::dialect::mysql::{MySql, UNLISTED_TABLES};
use crate::error::Result;
use crate::session::Session;

const PROBES: [(&str, &str, &str); 2] =
    [("SELECT", "SELECT * FROM", "LIMIT 0"), ("DELETE", "EXPLAIN DELETE FROM", "")];

async fn is_denied(session: &mut Session<'_>, statement: String) -> Result<bool> {
    let failure = session.failure(statement.into()).await?;
    Ok(failure.is_some_and(|error| matches!(error.number, 1142 | 1143)))
}

/// Fills in which of `SELECT` and `DELETE` each table lacks.
pub(super) async fn find(
    session: &mut Session<'_>,
    database: &str,
    tables: &mut Vec<Table>,
) -> Result<()> {
    let mut may_miss_some = false;
    for (right, before, after) in PROBES {
        // Only a right on the whole database gets as far as hearing that there is no such table.
        let on_all = !is_denied(session, format!("{before} oblivio_no_such_table {after}")).await?;
        may_miss_some |= right == "SELECT" && !on_all;
        for table in tables.iter_mut().filter(|table| table.kind == TableKind::Table) {
            let statement = format!("{before} {} {after}", MySql.name(table));
            if !(on_all && table.namespace.is_none()) && is_denied(session, statement).await? {
                table.access.lacks.push(right);
            }
        }
    }
    tables.extend(may_miss_some.then(|| Table {
        label: format!("{database}.{UNLISTED_TABLES}"),
        namespace: Some(database.to_owned()),
        name: UNLISTED_TABLES.to_owned(),
        columns: vec![Column::default()],
        access: Access {
            lacks: vec!["SELECT"],
            hidden: Some(Hidden::Unlisted),
            ..Access::default()
        },
        ..Table::default()
    }));
    Ok(())
}
