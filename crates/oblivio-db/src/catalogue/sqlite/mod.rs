//! Reads SQLite's catalogue.

pub(crate) mod definition;

use oblivio_core::schema::{
    Column, ColumnId, Database, ForeignKey, Hidden, Index, Kind, OnDelete, Schema, Storage, Table,
    TableId, TableKind,
};
use oblivio_core::value::Value;

use crate::error::Result;
use crate::session::Session;
use crate::sql;

/// Shadow tables belong to a virtual table, which is read in their place.
const TABLES: &str = "
    SELECT name, type, wr, (SELECT group_concat(sql, ' ') FROM sqlite_schema
                            WHERE type = 'trigger' AND tbl_name = t.name COLLATE NOCASE),
           (SELECT sql LIKE '%on%conflict%' FROM sqlite_schema WHERE type = 'table' AND name = t.name),
        (SELECT sql FROM sqlite_schema WHERE type = 'table' AND name = t.name)
    FROM pragma_table_list t
    WHERE schema = 'main' AND type <> 'shadow' AND name NOT LIKE 'sqlite\\_%' ESCAPE '\\'
    ORDER BY name";

pub(crate) async fn catalogue(session: &mut Session<'_>) -> Result<Schema> {
    let mut schema =
        Schema::of(Vec::new(), Database { names_ignore_case: true, ..Database::default() });
    let rows = session.rows(TABLES.into()).await?;
    for row in &rows {
        let kind = match row[1].as_str() {
            Some("view") => TableKind::View,
            Some("virtual") => TableKind::Virtual,
            _ => TableKind::Table,
        };
        let (name, triggers) = (row[0].to_text(), row[3].as_str().map(str::to_owned));
        let statement = row[5].to_text();
        let is_contentless = kind == TableKind::Virtual && definition::is_contentless(&statement);
        let mut table = Table {
            label: name.clone(),
            storage: if is_contentless { Storage::Contentless } else { Storage::Ordinary },
            checks: definition::checks(&statement),
            name,
            kind,
            triggers,
            resolves_conflicts: row[4].is_true(),
            ..Table::default()
        };
        let trial = format!("SELECT * FROM {} LIMIT 0", session.dialect.table(&table));
        if kind == TableKind::Table || session.rejection(trial.into()).await?.is_none() {
            columns(session, &mut table).await?;
            indexes(session, &mut table).await?;
            choose_identity(&mut table, !row[2].is_true());
        } else {
            table.access.hidden = Some(Hidden::MissingModule);
        }
        schema.tables.push(table);
    }
    for (id, row) in rows.iter().enumerate() {
        if schema.tables[id].kind == TableKind::Virtual {
            schema.tables[id].stale_index_of = stale_index_of(&schema, id, &row[5].to_text());
        }
        if schema.tables[id].kind == TableKind::Table {
            schema.tables[id].foreign_keys = foreign_keys(session, &schema, id).await?;
        }
    }
    Ok(schema)
}

/// The table named by a full-text index's `content=`, unless a trigger passes its deletes on.
fn stale_index_of(schema: &Schema, id: TableId, statement: &str) -> Option<TableId> {
    let content = schema.table_named(definition::option(statement, "content")?)?;
    let mut triggers = schema.tables.iter().filter_map(|table| table.triggers.as_ref());
    let is_told = triggers.any(|code| definition::tells_of_deletes(code, &schema.tables[id].name));
    (!is_told).then_some(content)
}

async fn columns(session: &mut Session<'_>, table: &mut Table) -> Result<()> {
    let name = Value::Text(table.name.clone());
    let query = sql![
        "SELECT name, type, \"notnull\", pk, hidden FROM pragma_table_xinfo(",
        name,
        ") WHERE hidden <> 1"
    ];
    let mut key = Vec::new();
    for row in session.rows(query).await? {
        let declared = row[1].to_text().to_lowercase();
        let position = row[3].as_int().filter(|position| *position > 0);
        key.extend(position.map(|position| (position, table.columns.len())));
        let kind = kind_of(&declared);
        // SQLite does not enforce a length, but the application that declared it may.
        let length =
            declared.split(['(', ')']).nth(1).and_then(|length| length.trim().parse().ok());
        table.columns.push(Column {
            name: row[0].to_text(),
            kind,
            max_length: length.filter(|_| kind == Kind::Text),
            sql_type: declared,
            folds_only_ascii: true,
            nullable: !row[2].is_true() && position.is_none(),
            generated: row[4] != Value::Int(0),
            ..Column::default()
        });
    }
    key.sort_unstable();
    table.key = key.into_iter().map(|(_, column)| column).collect();
    Ok(())
}

fn kind_of(declared: &str) -> Kind {
    let families: [(&[&str], Kind); 8] = [
        (&["uuid", "guid"], Kind::Uuid),
        (&["json"], Kind::Json),
        (&["char", "clob", "text"], Kind::Text),
        (&["int"], Kind::Integer),
        (&["blob", "binary"], Kind::Binary),
        (&["bool"], Kind::Boolean),
        (&["date", "time"], Kind::Time),
        (&["real", "floa", "doub", "dec", "num"], Kind::Number),
    ];
    let family =
        families.iter().find(|(words, _)| words.iter().any(|word| declared.contains(word)));
    family.map_or(Kind::Untyped, |(_, kind)| *kind)
}

async fn indexes(session: &mut Session<'_>, table: &mut Table) -> Result<()> {
    let query = sql![
        "SELECT i.name, i.\"unique\", iif(i.partial, (SELECT sql FROM sqlite_schema WHERE name = i.name), NULL), \
         c.name, c.coll, i.origin FROM pragma_index_list(",
        Value::Text(table.name.clone()),
        ") i, pragma_index_xinfo(i.name) c WHERE c.key ORDER BY i.name, c.seqno"
    ];
    for parts in session.rows(query).await?.chunk_by(|a, b| a[0] == b[0]) {
        let named = |part: &Vec<Value>| {
            table.columns.iter().position(|c| Some(&*c.name) == part[3].as_str())
        };
        let columns: Vec<_> = parts.iter().map_while(named).collect();
        let unique = parts[0][1].is_true() && columns.len() == parts.len();
        table.has_computed_key |= parts[0][1].is_true() && !unique;
        // Only an index tells a column's collation, and only that of a key which rows point at counts.
        let is_target = unique
            && parts[0][2].is_null()
            && (parts.len() == 1 || parts[0][5].as_str() == Some("pk"));
        for (column, part) in columns.iter().zip(parts).filter(|_| is_target) {
            table.columns[*column].ignores_case |= part[4].to_text().eq_ignore_ascii_case("nocase");
        }
        let predicate = parts[0][2].as_str().map(predicate_of);
        let is_key =
            unique && predicate.is_none() && columns.iter().all(|c| !table.columns[*c].nullable);
        if table.key.is_empty() && is_key {
            table.key.clone_from(&columns);
        }
        if !columns.is_empty() {
            table.indexes.push(Index { name: None, columns, unique, predicate });
        }
    }
    Ok(())
}

/// What follows the word `WHERE` in a `CREATE INDEX`.
fn predicate_of(statement: &str) -> String {
    let lower = statement.to_ascii_lowercase();
    let mut words = lower.match_indices("where").map(|(at, _)| at);
    let start = words.find(|at| lower[..*at].trim_end().ends_with(')')).map_or(0, |at| at + 5);
    statement[start..].trim().to_owned()
}

fn choose_identity(table: &mut Table, has_rowid: bool) {
    let is_rowid = matches!(table.key[..], [key] if table.columns[key].sql_type == "integer")
        && !table.indexes.iter().any(|index| index.unique && index.columns == table.key);
    let is_free = |name: &&str| !table.columns.iter().any(|c| c.name.eq_ignore_ascii_case(name));
    // Any other key may hold NULLs, so the rowid is preferred to it.
    match ["rowid", "_rowid_", "oid"].into_iter().find(is_free) {
        Some(name) if has_rowid && !is_rowid && table.kind != TableKind::View => {
            table.identity = vec![table.columns.len()];
            let name = name.to_owned();
            table.columns.push(Column {
                name,
                kind: Kind::Integer,
                hidden: true,
                ..Column::default()
            });
        }
        _ => table.identity.clone_from(&table.key),
    }
}

async fn foreign_keys(
    session: &mut Session<'_>,
    schema: &Schema,
    id: TableId,
) -> Result<Vec<ForeignKey>> {
    let name = Value::Text(schema.tables[id].name.clone());
    let query = sql![
        "SELECT id, \"table\", \"from\", \"to\", on_delete FROM pragma_foreign_key_list(",
        name,
        ") ORDER BY id DESC, seq"
    ];
    let key = |parts: &[Vec<Value>]| {
        let parent = schema.table_named(parts[0][1].as_str()?)?;
        let named = |table, at: usize| -> Option<Vec<ColumnId>> {
            parts.iter().map(|part| schema.column_named(table, part[at].as_str()?)).collect()
        };
        let parent_columns = match parts[0][3] {
            Value::Null => schema.tables[parent].key.clone(),
            _ => named(parent, 3)?,
        };
        // Each connection chooses whether to enforce it, and many do not.
        let key = ForeignKey {
            columns: named(id, 2)?,
            parent,
            parent_columns,
            enforced: false,
            on_delete: OnDelete::named(&parts[0][4].to_text()),
        };
        (key.columns.len() == key.parent_columns.len()).then_some(key)
    };
    Ok(session.rows(query).await?.chunk_by(|a, b| a[0] == b[0]).filter_map(key).collect())
}
