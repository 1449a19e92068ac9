//! Rows of a table with no key. InnoDB does not show their addresses, so each is known by a digest
//! of what it holds, and by its number among the rows that hold the very same.

use oblivio_core::schema::{Column, ColumnId, Kind, Table};
use oblivio_core::value::Value;

use super::statements::any_of;
use super::{MySql, types};
use crate::dialect::statements::Names;
use crate::sql;
use crate::statement::Sql;

pub(super) const DIGEST: &str = "oblivio_digest";
const COPY: &str = "oblivio_copy";

/// The identity begins with the ids that lead an index, so that a row is found without a scan.
pub(crate) fn give_identity(table: &mut Table) {
    let is_id = |id: &&ColumnId| {
        let column = &table.columns[**id];
        let points = table.foreign_keys.iter().any(|key| key.columns.contains(id));
        !column.generated && (points || matches!(column.kind, Kind::Integer | Kind::Uuid))
    };
    let leads = table.indexes.iter().map(|index| index.columns.iter().take_while(is_id).copied());
    table.identity = leads.map(Vec::from_iter).max_by_key(Vec::len).unwrap_or_default();
    for (name, kind) in [(DIGEST, Kind::Other), (COPY, Kind::Integer)] {
        table.identity.push(table.columns.len());
        table.columns.push(Column {
            name: name.to_owned(),
            kind,
            hidden: true,
            ..Column::default()
        });
    }
}

/// The digest of a row whose cells `cell` gives.
pub(super) fn digest(table: &Table, cell: &dyn Fn(ColumnId) -> Sql) -> Sql {
    let part = |(id, column): (ColumnId, &Column)| {
        let needs_cast = ["bit(", "float"].iter().any(|name| column.sql_type.starts_with(name));
        let value = if needs_cast { types::readable(cell(id), column) } else { cell(id) };
        sql!["IFNULL(SHA2(", types::bytes_of(value, column), ", 256), '')"]
    };
    let stored = table.visible_columns().filter(|(_, column)| !column.generated);
    let parts = Sql::list(stored.map(part).chain([sql!["''"]]));
    // In a caller's own collation for its connection, it could not be compared with a literal.
    sql!["CONVERT(LEFT(SHA2(CONCAT_WS(' ', ", parts, "), 256), 32) USING utf8mb4)"]
}

/// The expression behind a hidden column.
pub(super) fn column(table: &Table, column: &Column) -> Sql {
    let digest = digest(table, &|id| MySql.column(table, id));
    match column.name == COPY {
        true => sql!["ROW_NUMBER() OVER (PARTITION BY ", digest, ")"],
        false => digest,
    }
}

/// Holds for the rows with these identities and for their copies, which no rule can tell from them.
pub(super) fn among(table: &Table, identities: &[Vec<Value>]) -> Sql {
    let leads = &table.identity[..table.identity.len() - 2];
    let digests = identities.iter().filter_map(|identity| identity.get(leads.len()).cloned());
    let digest = MySql.column(table, table.identity[leads.len()]);
    let has_digest = sql![digest, " IN (", Sql::list(digests), ")"];
    let lead = |(id, value): (&ColumnId, &Value)| {
        sql![MySql.column(table, *id), " <=> ", types::typed(value, &table.columns[*id])]
    };
    let has_leads = identities.iter().map(|row| leads.iter().zip(row).map(lead).collect());
    match leads {
        _ if identities.is_empty() => sql!["false"],
        [] => has_digest,
        _ => sql![any_of(has_leads), " AND ", has_digest],
    }
}
