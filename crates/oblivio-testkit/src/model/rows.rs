//! Compares the rows of a real database with the model's.

use anyhow::{Result, ensure};

use super::database::{Database, Kind, Table, Value};
use super::policy::UNIQUE_ADDRESS;
use super::sql;
use crate::Scratch;

/// Fails, listing every row that differs, unless `real` holds exactly the rows of `model`.
pub fn ensure_same(real: &Scratch, model: &Database) -> Result<()> {
    let mut connection = real.connect()?;
    let mut faults = Vec::new();
    for table in &model.tables {
        let found = connection.query(&format!("SELECT * FROM {}", sql::name(&table.name)))?;
        let mut unexpected: Vec<_> = found.into_iter().map(|row| spell(table, row)).collect();
        for row in table.rows.values() {
            let row = spell(table, row.iter().map(Value::text).collect());
            match unexpected.iter().position(|other| *other == row) {
                Some(position) => drop(unexpected.remove(position)),
                None => faults.push(format!("{}: only in the model:    {row}", table.name)),
            }
        }
        let only_real = |row| format!("{}: only in the database: {row}", table.name);
        faults.extend(unexpected.iter().map(only_real));
    }
    let faults = faults.join("\n  ");
    ensure!(faults.is_empty(), "the rows differ:\n  {faults}");
    Ok(())
}

/// A row as text, without what the product is free to choose: the layout of JSON, and the token
/// in a tombstone's address. The column's unique constraint sees to it that tokens differ.
fn spell(table: &Table, row: Vec<Option<String>>) -> String {
    let suffix = UNIQUE_ADDRESS.trim_start_matches("{unique}");
    let cells = table.columns.iter().zip(row).map(|(column, cell)| {
        let value = match cell {
            None => "NULL".to_owned(),
            Some(text) if text.ends_with(suffix) && text != suffix => UNIQUE_ADDRESS.to_owned(),
            Some(text) if column.kind == Kind::Integer => text,
            Some(text) => match (column.kind, text.parse::<serde_json::Value>()) {
                (Kind::Json | Kind::JsonText, Ok(mut document)) => {
                    document.sort_all_objects();
                    document.to_string()
                }
                _ => sql::literal(&Value::Text(text)),
            },
        };
        format!("{}={value}", column.name)
    });
    cells.collect::<Vec<_>>().join(", ")
}
