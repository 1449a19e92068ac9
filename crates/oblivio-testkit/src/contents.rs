//! Every row of a database, in a form that can be compared.

use std::collections::BTreeMap;

use anyhow::{Result, bail};
use serde_json::Value;

use crate::connection::Cell;
use crate::{Backend, Connection};

/// Each gives a table's bare name, and the name to select from.
const SQLITE_TABLES: &str = r#"
    SELECT name, '"' || replace(name, '"', '""') || '"' FROM pragma_table_list
    WHERE schema = 'main' AND type IN ('table', 'virtual') AND name NOT LIKE 'sqlite\_%' ESCAPE '\'"#;
const POSTGRES_TABLES: &str = "
    SELECT tablename, format('%I.%I', schemaname, tablename) FROM pg_tables
    WHERE schemaname NOT IN ('pg_catalog', 'information_schema')";
const MYSQL_TABLES: &str = "
    SELECT table_name, concat('`', replace(table_name, '`', '``'), '`') FROM information_schema.tables
    WHERE table_schema = database() AND table_type IN ('BASE TABLE', 'SYSTEM VERSIONED')";

/// Enough rows to recognise a fault, and few enough to read.
const ROWS_SHOWN: usize = 5;

/// Every row of every table. The order of rows does not count, and nor do the spacing and the order
/// of keys in JSON. Repeated rows do.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Contents {
    /// Each table's rows are sorted.
    tables: BTreeMap<String, Vec<String>>,
}

/// Each table's bare name, and the name to select from.
pub(crate) fn tables(db: &mut Connection, backend: Backend) -> Result<Vec<(String, String)>> {
    let listing = match backend {
        Backend::Sqlite => SQLITE_TABLES,
        Backend::Postgres | Backend::PgBouncer => POSTGRES_TABLES,
        Backend::MySql | Backend::MariaDb => MYSQL_TABLES,
    };
    let names = |table: Vec<_>| match <[Option<String>; 2]>::try_from(table) {
        Ok([Some(name), Some(quoted)]) => Ok((name, quoted)),
        _ => bail!("a table has no name"),
    };
    db.query(listing)?.into_iter().map(names).collect()
}

impl Contents {
    pub(crate) fn read(db: &mut Connection, backend: Backend, except: &[&str]) -> Result<Self> {
        let (names, mut tables) = (tables(db, backend)?, BTreeMap::new());
        for (name, quoted) in names {
            let mut rows = Vec::new();
            for record in db.records(&format!("SELECT * FROM {quoted}"))? {
                let cells: Vec<_> = record
                    .iter()
                    .filter(|(column, _)| !except.contains(&format!("{name}.{column}").as_str()))
                    .map(|(_, cell)| comparable(cell))
                    .collect();
                rows.push(cells.join(", "));
            }
            rows.sort();
            tables.insert(quoted, rows);
        }
        Ok(Self { tables })
    }

    /// Fails unless these contents equal `wanted`, naming each table that differs and some of its
    /// missing and unexpected rows.
    pub fn ensure_same_as(&self, wanted: &Self) -> Result<()> {
        let added = self.tables.keys();
        let mut faults: Vec<_> = added
            .filter(|table| !wanted.tables.contains_key(*table))
            .map(|table| format!("{table}: unexpected table"))
            .collect();
        for (table, wanted) in &wanted.tables {
            let Some(actual) = self.tables.get(table) else {
                faults.push(format!("{table}: missing table"));
                continue;
            };
            for (kind, rows) in
                [("missing", surplus(wanted, actual)), ("unexpected", surplus(actual, wanted))]
            {
                let shown = rows.iter().take(ROWS_SHOWN);
                faults.extend(shown.map(|row| format!("{table}: {kind} row ({row})")));
                if let Some(more @ 1..) = rows.len().checked_sub(ROWS_SHOWN) {
                    faults.push(format!("{table}: {more} more {kind}"));
                }
            }
        }
        if !faults.is_empty() {
            bail!("the rows differ:\n  {}", faults.join("\n  "));
        }
        Ok(())
    }

    /// The tables in which some value holds `text`, in any letter case.
    pub fn tables_holding(&self, text: &str) -> Vec<&str> {
        // Rows are spelt as JSON, so the text needs the same escapes.
        let quoted = Value::from(text.to_lowercase()).to_string();
        let spellings = [&quoted[1..quoted.len() - 1], &hex::encode(text)];
        // The digits of a short text turn up by chance in times and secrets.
        let spellings = &spellings[..if text.len() < 5 { 1 } else { 2 }];
        let holds = |row: &String| spellings.iter().any(|text| row.to_lowercase().contains(text));
        let tables = self.tables.iter();
        tables.filter(|(_, rows)| rows.iter().any(holds)).map(|(table, _)| table.as_str()).collect()
    }
}

/// The rows of `these` that have no partner in `those`. Both are sorted.
fn surplus<'a>(these: &'a [String], those: &[String]) -> Vec<&'a String> {
    let mut those = those.iter().peekable();
    let unmatched = these.iter().filter(|row| {
        while those.next_if(|other| other < row).is_some() {}
        those.next_if_eq(row).is_none()
    });
    unmatched.collect()
}

fn comparable(cell: &Cell) -> String {
    match cell {
        Cell::Null => "NULL".to_owned(),
        Cell::Number(number) => number.clone(),
        Cell::Bytes(bytes) => format!("b\"{}\"", bytes.escape_ascii()),
        Cell::Text(text) => {
            let document = text.starts_with(['[', '{']).then(|| serde_json::from_str(text).ok());
            let mut value = document.flatten().unwrap_or(Value::from(text.as_str()));
            value.sort_all_objects();
            value.to_string()
        }
    }
}
