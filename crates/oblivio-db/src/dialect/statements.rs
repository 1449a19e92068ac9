//! The traits that build statements about rows.

use oblivio_core::policy::Expr;
use oblivio_core::schema::{Column, ColumnId, Kind, Table};
use oblivio_core::value::Value;

use crate::sql;
use crate::statement::Sql;

/// The alias of the rows of values that [`UpdateFrom::values`] makes. Its columns are `oblivio_0`, ...
pub const VALUES: &str = "oblivio_values";

/// How a column is compared with values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Compare {
    /// By its own type, so that an index can serve.
    Native,
    /// By its text, since the values are of an unrelated type.
    AsText,
    /// Without letter case, although its own equality minds it.
    Caseless,
}

/// Rows that are wanted by their values in some columns.
pub struct Among<'a> {
    /// The table that has the rows.
    pub table: &'a Table,
    /// The columns that are compared.
    pub columns: &'a [ColumnId],
    /// The wanted values, one for each column.
    pub tuples: &'a [Vec<Value>],
    /// How they are compared.
    pub compare: Compare,
}

impl<'a> Among<'a> {
    /// The rows with these values, which are of the columns' own types.
    pub fn values(table: &'a Table, columns: &'a [ColumnId], tuples: &'a [Vec<Value>]) -> Self {
        Self { table, columns, tuples, compare: Compare::Native }
    }

    /// The rows with these identities.
    pub fn rows(table: &'a Table, identities: &'a [Vec<Value>]) -> Self {
        Self::values(table, &table.identity, identities)
    }
}

/// A column, with the table that has it.
#[derive(Clone, Copy)]
pub struct TableColumn<'a> {
    /// The table.
    pub table: &'a Table,
    /// The column.
    pub id: ColumnId,
}

/// A database whose `UPDATE` takes a `FROM`, and whose writes take `RETURNING`.
pub trait UpdateFrom: Sync {
    /// Rows for a `FROM`, called [`VALUES`], whose values are for `columns`.
    fn values(&self, columns: &[&Column], rows: Vec<Vec<Value>>) -> Sql;

    /// Whether `RETURNING` can name the rows of an `UPDATE`'s `FROM`.
    fn returns_joined(&self) -> bool;
}

/// How statements name tables and columns.
pub trait Names: Sync {
    /// A name in quotes.
    fn quote(&self, name: &str) -> String {
        format!("\"{}\"", name.replace('"', "\"\""))
    }

    /// A table's name, with its schema.
    fn name(&self, table: &Table) -> String {
        let namespace = table.namespace.as_ref().map(|name| self.quote(name) + ".");
        namespace.unwrap_or_default() + &self.quote(&table.name)
    }

    /// A table's own rows, as a statement names them.
    fn table(&self, table: &Table) -> String {
        format!("{}{}", if table.has_heirs { "ONLY " } else { "" }, self.name(table))
    }

    /// A column, named through its table as a policy's conditions name it.
    fn column(&self, table: &Table, column: ColumnId) -> Sql {
        format!("{}.{}", self.quote(&table.name), self.quote(&table.columns[column].name)).into()
    }

    /// A list of columns, as [`Self::column`] names them.
    fn columns(&self, table: &Table, columns: &[ColumnId]) -> Sql {
        Sql::list(columns.iter().map(|column| self.column(table, *column)))
    }

    /// Follows a table's name, to have its rows found by the index on `columns`.
    fn index_hint(&self, _: &Table, _columns: &[ColumnId]) -> String {
        String::new()
    }
}

/// How values of each type are read and written.
pub trait Expressions: Names {
    /// `expression`, of the column's type, in a form that arrives as a [`Value`].
    fn readable(&self, expression: Sql, column: &Column) -> Sql;

    /// The text or the bytes that a scan should search in a column, if it can have any.
    fn scannable(&self, table: &Table, id: ColumnId) -> Option<Sql> {
        let column = &table.columns[id];
        let has_text = column.kind.holds_text()
            || matches!(column.kind, Kind::Markup | Kind::Uuid | Kind::Binary);
        has_text.then(|| self.readable(self.column(table, id), column))
    }

    /// A value as the column's type. It is what [`Expressions::readable`] gave, or a literal.
    fn typed(&self, value: &Value, column: &Column) -> Sql;

    /// A truth value as the column's type.
    fn boolean(&self, truth: bool, column: &Column) -> Sql;

    /// The JSON text of an expression.
    fn json_of(&self, expression: Sql) -> Sql;

    /// Whether two expressions of one type are the same, NULLs too.
    fn same(&self, a: Sql, b: Sql, column: &Column) -> Sql;

    /// What [`Expressions::readable`] gave, in a cell of [`UpdateFrom::values`] or alone, as the
    /// column's type.
    fn value_as(&self, cell: Sql, column: &Column) -> Sql;

    /// What to select, to read these columns.
    fn select(&self, table: &Table, columns: &[ColumnId]) -> Vec<Sql> {
        let read = |id: &ColumnId| self.readable(self.column(table, *id), &table.columns[*id]);
        columns.iter().map(read).collect()
    }

    /// What to select, to copy a column for its owner to read.
    fn exported(&self, table: &Table, id: ColumnId) -> Sql {
        self.readable(self.column(table, id), &table.columns[id])
    }

    /// A policy's value for a column, unless it differs from row to row.
    fn expr(&self, value: &Expr, column: &Column) -> Option<Sql> {
        match value {
            Expr::Literal(value) => Some(self.typed(value, column)),
            Expr::Boolean(truth) => Some(self.boolean(*truth, column)),
            Expr::Sql(fragment) => Some(sql![fragment]),
            Expr::Unique(_) => None,
        }
    }
}

/// The conditions by which rows are found.
pub trait Filters: Expressions {
    /// The most tuples of this width in one statement.
    fn most_tuples(&self, width: usize) -> usize;

    /// Holds for the wanted rows. Values that the column's type cannot hold match nothing.
    fn among(&self, wanted: &Among) -> Sql;

    /// Holds at least where `column`, trimmed and in lower case, is one of `folded`.
    fn may_equal(&self, column: Sql, folded: Vec<String>) -> Sql;

    /// Holds at least where the text of `cell`, which is [`Expressions::readable`], is one of `texts`.
    /// `None` leaves it to the process.
    fn may_read_as(&self, _cell: Sql, _texts: Vec<String>) -> Option<Sql> {
        None
    }

    /// Whether `string_agg` and `concat_ws` join text of any length, and never cut it short.
    fn can_join_text(&self) -> bool {
        false
    }

    /// How many subqueries [`Self::select_each`] takes, and how many values in all of them.
    fn most_subqueries(&self) -> (usize, usize) {
        (400, 5_000)
    }

    /// A query whose cells, row after row, are these values of one type.
    fn select_each(&self, values: Vec<Sql>) -> Sql {
        sql!["SELECT ", Sql::list(values)]
    }

    /// Compares columns with a bound in the order of an index, by `>` or `<=`.
    fn compare_to_bound(&self, columns: Vec<Sql>, operator: &str, bound: Vec<Sql>) -> Sql {
        sql!["(", Sql::list(columns), ") ", operator, " (", Sql::list(bound), ")"]
    }

    /// Holds where a child's column points at a parent's.
    fn join_condition(&self, child: TableColumn, parent: TableColumn) -> Sql {
        let is_text = |column: TableColumn| column.table.columns[column.id].kind == Kind::Text;
        let side = |own: TableColumn, other: TableColumn| {
            let name = self.column(own.table, own.id);
            if !is_text(own) && is_text(other) { sql!["CAST(", name, " AS text)"] } else { name }
        };
        sql![side(child, parent), " = ", side(parent, child)]
    }

    /// For a table that is walked by storage block, not by key: a query for how many blocks it has.
    fn block_count(&self, _table: &Table) -> Option<Sql> {
        None
    }

    /// Holds for the rows in these blocks.
    fn in_blocks(&self, _table: &Table, _from: i64, _to: Option<i64>) -> Sql {
        sql!["true"]
    }
}

/// What `UPDATE` and `DELETE` can do.
pub trait Writes: Filters {
    /// How an `UPDATE` of `table` begins.
    fn update(&self, table: &Table) -> String {
        // `ON CONFLICT REPLACE` would delete the row that is in the way, which is someone else's.
        format!(
            "UPDATE {}{}",
            if table.resolves_conflicts { "OR ABORT " } else { "" },
            self.table(table)
        )
    }

    /// How to write different values to many rows in one statement. `None` if `UPDATE` takes no `FROM`.
    fn update_from(&self) -> Option<&dyn UpdateFrom> {
        None
    }

    /// Whether an update of any column gives a row of `table` another identity.
    fn moves_rows(&self, table: &Table) -> bool;

    /// The part of a table's identity that only numbers rows which are alike in all else.
    fn copy_number(&self, _: &Table) -> Option<ColumnId> {
        None
    }

    /// What to select for the identity that a row will have after these writes.
    fn identity_after(&self, table: &Table, writes: &[(ColumnId, Sql)]) -> Vec<Sql> {
        let after = |id: &ColumnId| {
            let written = writes.iter().find(|(written, _)| written == id);
            let cell = written.map_or_else(|| self.column(table, *id), |(_, value)| value.clone());
            self.readable(cell, &table.columns[*id])
        };
        table.identity.iter().map(after).collect()
    }

    /// Deletes rows by their identities. `is_pointed_at` says that other rows which are deleted now may
    /// point at them.
    fn delete(&self, rows: &Among, _is_pointed_at: bool) -> Sql {
        sql!["DELETE FROM ", self.table(rows.table), " WHERE ", self.among(rows)]
    }

    /// Deletes the rows for which `condition` holds. It is on the values of the columns `by`.
    fn delete_where(&self, table: &Table, _by: &[ColumnId], condition: Sql) -> Sql {
        sql!["DELETE FROM ", self.table(table), " WHERE ", condition]
    }

    /// Makes one statement of `DELETE`s from tables that point at each other, which gives a row
    /// with each one's count. `None` if they can simply run in turn.
    fn delete_together(&self, _deletes: &[Sql]) -> Option<Sql> {
        None
    }

    /// Whether an `UPDATE` may hold a query of the table that it changes.
    fn update_can_read_own_table(&self) -> bool {
        true
    }

    /// Whether `DELETE` takes `RETURNING`.
    fn delete_can_return_rows(&self) -> bool {
        true
    }
}
