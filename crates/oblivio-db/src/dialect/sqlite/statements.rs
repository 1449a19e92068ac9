//! SQLite. Values travel as they are stored, and a write transaction has the file to itself.

mod catalogue;
mod definition;
mod driver;
pub(crate) mod full_text;

use std::time::Duration;

pub(crate) use catalogue::catalogue;
pub(crate) use driver::{bind, connect, decode, options, truncate_log};
use oblivio_core::policy::Fragment;
use oblivio_core::schema::{Column, ColumnId, Kind, Table};
use oblivio_core::value::Value;

use super::{Among, Compare, Dialect, Joining, VALUES};
use crate::error::Error;
use crate::statement::Param;
use crate::{Sql, sql};

pub(crate) struct Sqlite;

/// SQLite takes 32,766 parameters. The rest are for a statement's own values.
const MOST_PARAMETERS: usize = 30_000;

fn rows(tuples: &[Vec<Value>]) -> Sql {
    let row = |tuple: &Vec<Value>| sql!["(", Sql::list(tuple.iter().cloned()), ")"];
    sql!["(VALUES ", Sql::list(tuples.iter().map(row)), ")"]
}

fn is_binary_json(cell: Sql) -> Sql {
    sql!["typeof(", cell.clone(), ") = 'blob' AND json_valid(", cell, ", 8)"]
}

/// A cell, with SQLite's binary JSON spelt out.
fn as_text(cell: Sql) -> Sql {
    sql!["iif(", is_binary_json(cell.clone()), ", json(", cell.clone(), "), ", cell, ")"]
}

impl Dialect for Sqlite {
    fn render(&self, sql: Sql) -> (String, Vec<Param>) {
        // Numbered placeholders are looked up in a list, which is quadratic in a batch.
        sql.render(|_, _| "?".to_owned())
    }

    fn begin(&self, write: bool, patience: Duration, _: Option<&str>) -> String {
        let how = if write { " IMMEDIATE" } else { "" };
        format!("PRAGMA busy_timeout = {}; BEGIN{how}", patience.as_millis())
    }

    fn whereabouts(&self) -> &'static str {
        "SELECT '', '', file FROM pragma_database_list WHERE name = 'main'"
    }

    fn is_read_only(&self) -> &'static str {
        "PRAGMA user_version = 0"
    }

    fn check_deferred(&self) -> Option<&'static str> {
        None
    }

    fn join(&self) -> &'static str {
        // The caller may enforce foreign keys, and rows in a circle satisfy them only together.
        "PRAGMA secure_delete = ON; SAVEPOINT oblivio; PRAGMA defer_foreign_keys = ON"
    }

    fn stamp(&self) -> &'static str {
        "PRAGMA schema_version"
    }

    fn transaction_id(&self) -> Option<&'static str> {
        None
    }

    fn transaction_status(&self, _: &str) -> Option<Sql> {
        None
    }

    fn position(&self) -> Option<&'static str> {
        None
    }

    fn has_reached(&self, _: &str) -> Sql {
        sql!["SELECT NULL"]
    }

    fn explain(&self, error: &sqlx::Error) -> Error {
        driver::explain(error)
    }

    fn lock(&self) -> &'static str {
        ""
    }

    fn explains_triggers(&self) -> bool {
        true
    }

    fn has_one_writer(&self) -> bool {
        true
    }

    fn most_tuples(&self, width: usize) -> usize {
        (MOST_PARAMETERS / width.max(1)).max(1)
    }

    fn readable(&self, expression: Sql, column: &Column) -> Sql {
        if column.kind == Kind::Json { as_text(expression) } else { expression }
    }

    fn scannable(&self, table: &Table, column: ColumnId) -> Option<Sql> {
        let name = self.column(table, column);
        match table.columns[column].kind {
            kind if kind.holds_text() || kind == Kind::Uuid => Some(as_text(name)),
            // Any column can be given text, but only in this one is that common. Its bytes are not read.
            Kind::Binary => {
                Some(sql!["iif(typeof(", name.clone(), ") = 'text', ", name, ", NULL)"])
            }
            _ => None,
        }
    }

    fn typed(&self, value: &Value, _: &Column) -> Sql {
        value.clone().into()
    }

    fn boolean(&self, truth: bool, _: &Column) -> Sql {
        Value::Int(truth.into()).into()
    }

    fn json_of(&self, expression: Sql) -> Sql {
        sql!["json_quote(", expression, ")"]
    }

    fn same(&self, a: Sql, b: Sql, _: &Column) -> Sql {
        sql![a, " IS ", b]
    }

    fn among(&self, wanted: &Among) -> Sql {
        let collation = if wanted.compare == Compare::Caseless { " COLLATE NOCASE" } else { "" };
        let cells = wanted.columns.iter().map(|c| sql![self.column(wanted.table, *c), collation]);
        match (wanted.columns, wanted.tuples) {
            (_, []) => sql!["false"],
            ([_], tuples) => {
                sql![Sql::list(cells), " IN (", Sql::list(tuples.iter().flatten().cloned()), ")"]
            }
            // Straight from `VALUES`, no index would be used.
            (_, tuples) => sql!["(", Sql::list(cells), ") IN (SELECT * FROM ", rows(tuples), ")"],
        }
    }

    fn may_equal(&self, column: Sql, folded: Vec<String>) -> Sql {
        if folded.len() > MOST_PARAMETERS {
            return sql![column, " IS NOT NULL"];
        }
        let folded = Sql::list(folded.into_iter().map(Value::Text));
        let text = sql!["CAST(", column, " AS TEXT)"];
        sql!["(lower(trim(", text.clone(), ")) IN (", folded, ") OR ", text, " GLOB '*[^ -~]*')"]
    }

    fn value_as(&self, cell: Sql, column: &Column) -> Sql {
        match column.kind {
            Kind::Json => sql![
                "iif(",
                is_binary_json(self.quote(&column.name).into()),
                ", jsonb(",
                cell.clone(),
                "), ",
                cell,
                ")"
            ],
            _ => cell,
        }
    }

    fn joining(&self) -> Option<&dyn Joining> {
        Some(self)
    }

    fn moves_rows(&self, _: &Table) -> bool {
        false
    }

    fn delete_together(&self, _: &[Sql]) -> Option<Sql> {
        None
    }

    fn block_count(&self, _: &Table) -> Option<Sql> {
        None
    }

    fn in_blocks(&self, _: &Table, _: i64, _: Option<i64>) -> Sql {
        sql!["true"]
    }

    fn strictly(&self, fragment: &Fragment) -> String {
        // A name in double quotes that means nothing is silently taken for a string.
        match fragment.sql().contains("\"\"") || fragment.sql().contains('`') {
            true => fragment.sql().to_owned(),
            false => fragment.sql_quoted_with("`"),
        }
    }

    fn create_index(&self, table: &Table, columns: &[ColumnId]) -> String {
        let names: Vec<_> = columns.iter().map(|c| table.columns[*c].name.as_str()).collect();
        let index = self.quote(&format!("{}_by_{}", table.name, names.join("_")));
        let quoted: Vec<_> = names.iter().map(|name| self.quote(name)).collect();
        format!("CREATE INDEX {index} ON {} ({});", self.table(table), quoted.join(", "))
    }
}

impl Joining for Sqlite {
    fn values(&self, columns: &[&Column], tuples: Vec<Vec<Value>>) -> Sql {
        let names = (0..columns.len()).map(|at| format!("column{} AS oblivio_{at}", at + 1));
        sql!["(SELECT ", Sql::list(names), " FROM ", rows(&tuples), ") AS ", VALUES]
    }

    fn returns_joined(&self) -> bool {
        false
    }
}
