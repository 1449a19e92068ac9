//! The SQL that builds a [`Database`] on a real server.

use super::database::{Database, ForeignKey, Kind, Table, Value};

/// The flavour of SQL to write.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    Sqlite,
    Postgres,
}

/// A quoted identifier.
pub fn name(name: &str) -> String {
    format!("\"{}\"", name.replace('"', "\"\""))
}

/// A value as an SQL literal.
pub fn literal(value: &Value) -> String {
    match value {
        Value::Null => "NULL".to_owned(),
        Value::Integer(number) => number.to_string(),
        Value::Text(text) => format!("'{}'", text.replace('\'', "''")),
    }
}

/// A script that makes and fills every table, and fails if a row breaks a constraint.
pub fn setup(db: &Database, dialect: Dialect) -> String {
    let mut statements = Vec::new();
    if dialect == Dialect::Sqlite {
        statements.push("PRAGMA foreign_keys = ON".to_owned());
    }
    statements.push("BEGIN".to_owned());
    statements.extend(db.tables.iter().map(|table| create(db, table, dialect)));
    // Rows point at each other in circles, so foreign keys are checked only once all are in.
    // SQLite cannot add one to a table, and Postgres cannot defer one that is not declared so.
    if dialect == Dialect::Sqlite {
        statements.push("PRAGMA defer_foreign_keys = ON".to_owned());
    }
    let filled = db.tables.iter().filter(|table| !table.rows.is_empty());
    statements.extend(filled.map(insert));
    for (position, table) in db.tables.iter().enumerate() {
        let on = name(&table.name);
        for (number, index) in table.indexes.iter().enumerate() {
            let columns = names(table, index);
            statements.push(format!("CREATE INDEX index_{position}_{number} ON {on} ({columns})"));
        }
        if dialect == Dialect::Postgres {
            for key in &table.foreign_keys {
                let key = foreign_key(db, table, key);
                statements.push(format!("ALTER TABLE {on} ADD {key}"));
            }
        }
    }
    statements.push("COMMIT".to_owned());
    statements.join(";\n") + ";\n"
}

fn create(db: &Database, table: &Table, dialect: Dialect) -> String {
    let mut parts = Vec::new();
    for column in &table.columns {
        let kind = match (column.kind, dialect) {
            (Kind::Integer, _) => "integer",
            (Kind::Date, _) => "date",
            (Kind::Json, Dialect::Postgres) => "jsonb",
            (Kind::Text | Kind::Json | Kind::JsonText, _) => "text",
        };
        let null = if column.nullable { "" } else { " NOT NULL" };
        parts.push(format!("{} {kind}{null}", name(&column.name)));
    }
    if !table.key.is_empty() {
        parts.push(format!("PRIMARY KEY ({})", names(table, &table.key)));
    }
    for columns in &table.unique {
        parts.push(format!("UNIQUE ({})", names(table, columns)));
    }
    let mut options = "";
    if dialect == Dialect::Sqlite {
        let keys = table.foreign_keys.iter();
        parts.extend(keys.map(|key| foreign_key(db, table, key)));
        if table.without_rowid {
            options = " WITHOUT ROWID";
        }
    }
    let (table, parts) = (name(&table.name), parts.join(", "));
    format!("CREATE TABLE {table} ({parts}){options}")
}

fn foreign_key(db: &Database, table: &Table, key: &ForeignKey) -> String {
    let target = &db.tables[key.target];
    format!(
        "FOREIGN KEY ({}) REFERENCES {} ({}) ON DELETE {}",
        names(table, &key.columns),
        name(&target.name),
        names(target, &key.target_columns),
        key.on_delete,
    )
}

fn insert(table: &Table) -> String {
    let row = |row: &Vec<Value>| {
        let cells: Vec<_> = row.iter().map(literal).collect();
        format!("\n  ({})", cells.join(", "))
    };
    let rows: Vec<_> = table.rows.values().map(row).collect();
    format!("INSERT INTO {} VALUES{}", name(&table.name), rows.join(","))
}

fn names(table: &Table, columns: &[usize]) -> String {
    let quote = |&column: &usize| name(&table.columns[column].name);
    columns.iter().map(quote).collect::<Vec<_>>().join(", ")
}
