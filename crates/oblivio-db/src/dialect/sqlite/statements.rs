//! Statements about rows, for SQLite.

use oblivio_core::schema::{Column, ColumnId, Kind, Table};
use oblivio_core::value::Value;

use super::Sqlite;
use crate::dialect::statements::{
    Among, Compare, Expressions, Filters, Names, UpdateFrom, VALUES, Writes,
};
use crate::sql;
use crate::statement::Sql;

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

impl Names for Sqlite {}

impl Expressions for Sqlite {
    fn readable(&self, expression: Sql, column: &Column) -> Sql {
        if column.kind == Kind::Json { as_text(expression) } else { expression }
    }

    fn scannable(&self, table: &Table, column: ColumnId) -> Option<Sql> {
        let name = self.column(table, column);
        match table.columns[column].kind {
            kind if kind.holds_text() || matches!(kind, Kind::Uuid | Kind::Binary) => {
                Some(as_text(name))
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

    fn value_as(&self, cell: Sql, column: &Column) -> Sql {
        if column.kind != Kind::Json {
            return cell;
        }
        let is_binary = is_binary_json(self.quote(&column.name).into());
        sql!["iif(", is_binary, ", jsonb(", cell.clone(), "), ", cell, ")"]
    }
}

impl Filters for Sqlite {
    fn can_join_text(&self) -> bool {
        true
    }

    fn most_tuples(&self, width: usize) -> usize {
        (MOST_PARAMETERS / width.max(1)).max(1)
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
}

impl Writes for Sqlite {
    fn update_from(&self) -> Option<&dyn UpdateFrom> {
        Some(self)
    }

    fn moves_rows(&self, _: &Table) -> bool {
        false
    }
}

impl UpdateFrom for Sqlite {
    fn values(&self, columns: &[&Column], tuples: Vec<Vec<Value>>) -> Sql {
        let names = (0..columns.len()).map(|at| format!("column{} AS oblivio_{at}", at + 1));
        sql!["(SELECT ", Sql::list(names), " FROM ", rows(&tuples), ") AS ", VALUES]
    }

    fn returns_joined(&self) -> bool {
        false
    }
}
