//! The SQL that builds a [`Database`] on a real server.

use super::database::{Database, ForeignKey, Kind, Table, Value};

/// The flavour of SQL to write.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    Sqlite,
    Postgres,
    /// MariaDB's too.
    MySql,
}

impl Dialect {
    /// A quoted identifier in a policy, which the server reads with its default settings.
    pub fn name(self, text: &str) -> String {
        match self {
            Self::Sqlite | Self::Postgres => name(text),
            Self::MySql => format!("`{}`", text.replace('`', "``")),
        }
    }
}

/// A quoted identifier, as the kit's own connections read it on every backend.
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

/// A script that makes and fills every table, and fails if a row breaks a constraint. On MySQL,
/// foreign keys are not checked.
pub fn setup(db: &Database, dialect: Dialect) -> String {
    if dialect == Dialect::MySql {
        return mysql_setup(db);
    }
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
                let key = foreign_key(db, table, key, dialect);
                statements.push(format!("ALTER TABLE {on} ADD {key}"));
            }
        }
    }
    statements.push("COMMIT".to_owned());
    statements.join(";\n") + ";\n"
}

/// InnoDB defers nothing, and copies a table to add a checked foreign key, which takes too long.
fn mysql_setup(db: &Database) -> String {
    let mut statements = vec!["SET foreign_key_checks = 0".to_owned()];
    statements.extend(db.tables.iter().map(|table| create(db, table, Dialect::MySql)));
    statements.extend(db.tables.iter().filter(|table| !table.rows.is_empty()).map(insert));
    statements.join(";\n") + ";\n"
}

fn create(db: &Database, table: &Table, dialect: Dialect) -> String {
    let mut parts = Vec::new();
    for (position, column) in table.columns.iter().enumerate() {
        let kind = match (column.kind, dialect) {
            (Kind::Integer, _) => "integer",
            (Kind::Date, _) => "date",
            (Kind::Json, Dialect::Postgres) => "jsonb",
            (Kind::Json, Dialect::MySql) => "json",
            (Kind::Text, Dialect::MySql) => mysql_text(table, position),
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
    if dialect == Dialect::MySql {
        parts.extend(table.indexes.iter().map(|index| format!("INDEX ({})", names(table, index))));
    }
    if dialect != Dialect::Postgres {
        let keys = table.foreign_keys.iter();
        parts.extend(keys.map(|key| foreign_key(db, table, key, dialect)));
    }
    if dialect == Dialect::Sqlite && table.without_rowid {
        options = " WITHOUT ROWID";
    }
    let (table, parts) = (name(&table.name), parts.join(", "));
    format!("CREATE TABLE {table} ({parts}){options}")
}

/// Keys tell `k1` from `K1`, so they and their foreign keys need a binary collation. All other text,
/// addresses and undeclared references included, has the default one, which takes the two for equal.
fn mysql_text(table: &Table, column: usize) -> &'static str {
    let foreign = table.foreign_keys.iter().map(|key| &key.columns);
    let mut keys = table.unique.iter().chain([&table.key]).chain(foreign);
    if table.find("email") == Some(column) {
        "varchar(190)"
    } else if keys.any(|key| key.contains(&column)) {
        "varchar(190) COLLATE utf8mb4_bin"
    } else if table.indexes.iter().any(|index| index.contains(&column)) {
        // An index cannot hold all of a `text`.
        "varchar(190)"
    } else {
        "text"
    }
}

fn foreign_key(db: &Database, table: &Table, key: &ForeignKey, dialect: Dialect) -> String {
    let is_required = key.columns.iter().any(|&column| !table.columns[column].nullable);
    let on_delete = match key.on_delete {
        // MySQL refuses to declare what the others refuse only to do.
        "SET NULL" if dialect == Dialect::MySql && is_required => "NO ACTION",
        action => action,
    };
    let target = &db.tables[key.target];
    format!(
        "FOREIGN KEY ({}) REFERENCES {} ({}) ON DELETE {on_delete}",
        names(table, &key.columns),
        name(&target.name),
        names(target, &key.target_columns),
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
