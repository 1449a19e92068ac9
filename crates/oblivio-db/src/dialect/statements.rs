//! The seam behind which databases differ. Nothing outside this module knows which one it has.

pub(crate) mod mysql;
pub(crate) mod postgres;
pub(crate) mod sqlite;

use std::time::Duration;

use oblivio_core::policy::{Expr, Fragment};
use oblivio_core::schema::{Column, ColumnId, Kind, Table};
use oblivio_core::value::Value;

use crate::error::Error;
use crate::statement::Param;
use crate::{Sql, sql};

/// The alias of the rows of values that [`Joining::values`] makes. Its columns are `oblivio_0`, ...
pub(crate) const VALUES: &str = "oblivio_values";

/// How a column is compared with values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Compare {
    /// By its own type, so that an index can serve.
    Native,
    /// By its text, since the values are of an unrelated type.
    AsText,
    /// Without letter case, although its own equality minds it.
    Caseless,
}

/// Rows that are wanted by their values in some columns.
pub(crate) struct Among<'a> {
    pub table: &'a Table,
    pub columns: &'a [ColumnId],
    pub tuples: &'a [Vec<Value>],
    pub compare: Compare,
}

/// A server ends a transaction whose client has neither spoken nor listened for so long.
pub(crate) const LONGEST_IDLE: Duration = Duration::from_secs(20);

/// A database whose `UPDATE` takes a `FROM`, and whose writes take `RETURNING`.
pub(crate) trait Joining: Sync {
    /// Rows for a `FROM`, called [`VALUES`], whose values are for `columns`.
    fn values(&self, columns: &[&Column], rows: Vec<Vec<Value>>) -> Sql;

    /// Whether `RETURNING` can name the rows of an `UPDATE`'s `FROM`.
    fn returns_joined(&self) -> bool;
}

pub(crate) trait Dialect: Sync {
    /// The text of a statement, and the parameters to bind to it.
    fn render(&self, sql: Sql) -> (String, Vec<Param>);

    /// Opens a transaction, with settings that end when it does.
    fn begin(&self, write: bool, patience: Duration, schema: Option<&str>) -> String;

    /// Ends the transaction that [`Dialect::begin`] opened.
    fn end(&self, commit: bool) -> &'static str {
        if commit { "COMMIT" } else { "ROLLBACK" }
    }

    /// A query for the role that signed in, the database's name, and a text that names this database
    /// of this very server.
    fn whereabouts(&self) -> &'static str;

    /// A query for the ids, separated by commas, that the server shares with its replicas.
    fn lineage(&self) -> Option<&'static str> {
        None
    }

    /// A query for the server's number for this connection, if [`Dialect::is_working_on`] needs it.
    fn connection_number(&self) -> Option<&'static str> {
        None
    }

    /// A query for whether the server is working on a statement that has these letters and digits
    /// in it, and is not waiting for its client. NULL if it cannot tell.
    fn is_working_on(&self, _name: &str, _connection: Option<i64>) -> Option<String> {
        None
    }

    /// A query that must hold for `statement` to mean what it should, and what to say if it does not.
    fn precondition(&self, _statement: &str) -> Option<(&'static str, &'static str)> {
        None
    }

    /// For a transaction that is rolled back: fails, or gives 1, if the database takes no writes.
    fn is_read_only(&self) -> &'static str;

    fn check_deferred(&self) -> Option<&'static str>;

    /// Prepares a transaction that someone else began, and sets the savepoint `oblivio`.
    fn join(&self) -> &'static str;

    /// A query for [`Schema::stamp`](oblivio_core::schema::Schema::stamp).
    fn stamp(&self) -> &'static str;

    /// A query for what the open transaction is known by. `None` if its locks must tell.
    fn transaction_id(&self) -> Option<&'static str>;

    /// A query for whether that transaction is `in progress`, `aborted` or anything else.
    fn transaction_status(&self, transaction: &str) -> Option<Sql>;

    /// A query for how far the database has written, if replicas can be asked about that.
    fn position(&self) -> Option<&'static str>;

    /// A query for whether this replica has come so far. NULL if it follows in some other way.
    fn has_reached(&self, position: &str) -> Sql;

    /// Words for an error that quote no data.
    fn explain(&self, error: &sqlx::Error) -> Error;

    /// Locks the rows of a `SELECT` from one table until the transaction ends.
    fn lock(&self) -> &'static str;

    /// Whether one writer keeps all others out, so that they need a turn between batches.
    fn has_one_writer(&self) -> bool;

    /// The most tuples of this width in one statement.
    fn most_tuples(&self, width: usize) -> usize;

    /// `expression`, of the column's type, in a form that arrives as a [`Value`].
    fn readable(&self, expression: Sql, column: &Column) -> Sql;

    /// The text that a scan should search in a column, if it can have any.
    fn scannable(&self, table: &Table, column: ColumnId) -> Option<Sql>;

    /// A value as the column's type. It is what [`Dialect::readable`] gave, or a literal.
    fn typed(&self, value: &Value, column: &Column) -> Sql;

    fn boolean(&self, truth: bool, column: &Column) -> Sql;

    /// The JSON text of an expression.
    fn json_of(&self, expression: Sql) -> Sql;

    /// Whether two expressions of one type are the same, NULLs too.
    fn same(&self, a: Sql, b: Sql, column: &Column) -> Sql;

    /// Holds for the wanted rows. Values that the column's type cannot hold match nothing.
    fn among(&self, wanted: &Among) -> Sql;

    /// Holds at least where `column`, trimmed and in lower case, is one of `folded`.
    fn may_equal(&self, column: Sql, folded: Vec<String>) -> Sql;

    /// What [`Dialect::readable`] gave, in a cell of [`Joining::values`] or alone, as the column's type.
    fn value_as(&self, cell: Sql, column: &Column) -> Sql;

    fn joining(&self) -> Option<&dyn Joining>;

    /// Whether an update of any column gives a row of `table` another identity.
    fn moves_rows(&self, table: &Table) -> bool;

    /// Makes one statement of `DELETE`s from tables that point at each other, which gives a row
    /// with each one's count. `None` if they can simply run in turn.
    fn delete_together(&self, deletes: &[Sql]) -> Option<Sql>;

    /// For a table that is walked by storage block, not by key: a query for how many blocks it has.
    fn block_count(&self, table: &Table) -> Option<Sql>;

    /// Holds for the rows in these blocks.
    fn in_blocks(&self, table: &Table, from: i64, to: Option<i64>) -> Sql;

    /// `fragment` such that a mistyped name in it is an error.
    fn strictly(&self, fragment: &Fragment) -> String;

    /// The statement that would index `columns` without stopping the application.
    fn create_index(&self, table: &Table, columns: &[ColumnId]) -> String;

    /// Ends a `SELECT` that must see the latest rows, where someone else's transaction would show
    /// it a snapshot and then let it write over what came later.
    fn past_snapshot(&self) -> &'static str {
        ""
    }

    /// A query for how many milliseconds the slowest replica is behind. No row if the role may not know.
    fn replica_lag(&self) -> Option<&'static str> {
        None
    }

    /// A query for how many sessions wait for locks.
    fn lock_waiters(&self) -> Option<&'static str> {
        None
    }

    /// The statement that lets `role` run those two.
    fn grant_statistics(&self, _role: &str) -> String {
        String::new()
    }

    /// Holds at least where the text of `cell`, which is [`Dialect::readable`], is one of `texts`.
    /// `None` leaves it to the process.
    fn may_read_as(&self, _cell: Sql, _texts: Vec<String>) -> Option<Sql> {
        None
    }

    /// Holds at least where `text`, which is [`Dialect::scannable`], has this ASCII punctuation.
    fn may_contain(&self, _text: Sql, _sign: char) -> Option<Sql> {
        None
    }

    /// A query for the server's time, in microseconds since 1970. `None` if there is no server.
    fn now(&self) -> Option<&'static str> {
        None
    }

    /// Lifts the role's limit on the time of a statement, until the transaction ends.
    fn lift_time_limit(&self) -> Option<&'static str> {
        None
    }

    /// Whether a table may have triggers that the catalogue does not show.
    fn may_hide_triggers(&self) -> bool {
        false
    }

    /// Whether explaining a statement also shows that its triggers can run.
    fn explains_triggers(&self) -> bool {
        false
    }

    /// Whether `||` may be meant as `OR`.
    fn pipes_may_be_or(&self) -> bool {
        false
    }

    /// A query for whether the application's clock may be in another zone than Oblivio's.
    fn has_local_time(&self) -> Option<&'static str> {
        None
    }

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

    /// Deletes rows by their identities. If they are tangled, others that go now may point at them.
    fn delete(&self, rows: &Among, _is_tangled: bool) -> Sql {
        sql!["DELETE FROM ", self.table(rows.table), " WHERE ", self.among(rows)]
    }

    /// Follows a table's name, to have its rows found by the index on `columns`.
    fn by(&self, _: &Table, _columns: &[ColumnId]) -> String {
        String::new()
    }

    /// Compares columns with a bound in the order of an index, by `>` or `<=`.
    fn beside(&self, columns: Vec<Sql>, operator: &str, bound: Vec<Sql>) -> Sql {
        sql!["(", Sql::list(columns), ") ", operator, " (", Sql::list(bound), ")"]
    }

    /// Holds where a child's column points at a parent's.
    fn link(&self, child: (&Table, ColumnId), parent: (&Table, ColumnId)) -> Sql {
        let side = |(table, column): (&Table, ColumnId), (other, its): (&Table, ColumnId)| {
            let as_text =
                table.columns[column].kind != Kind::Text && other.columns[its].kind == Kind::Text;
            let name = self.column(table, column);
            if as_text { sql!["CAST(", name, " AS text)"] } else { name }
        };
        sql![side(child, parent), " = ", side(parent, child)]
    }

    fn quote(&self, name: &str) -> String {
        format!("\"{}\"", name.replace('"', "\"\""))
    }

    /// How an `UPDATE` of `table` begins.
    fn update(&self, table: &Table) -> String {
        // `ON CONFLICT REPLACE` would delete the row that is in the way, which is someone else's.
        format!(
            "UPDATE {}{}",
            if table.resolves_conflicts { "OR ABORT " } else { "" },
            self.table(table)
        )
    }

    /// A table's own rows, as a statement names them.
    fn table(&self, table: &Table) -> String {
        format!("{}{}", if table.has_heirs { "ONLY " } else { "" }, self.name(table))
    }

    fn name(&self, table: &Table) -> String {
        let namespace = table.namespace.as_ref().map(|name| self.quote(name) + ".");
        namespace.unwrap_or_default() + &self.quote(&table.name)
    }

    /// A column, named through its table as a policy's conditions name it.
    fn column(&self, table: &Table, column: ColumnId) -> Sql {
        format!("{}.{}", self.quote(&table.name), self.quote(&table.columns[column].name)).into()
    }

    fn columns(&self, table: &Table, columns: &[ColumnId]) -> Sql {
        Sql::list(columns.iter().map(|column| self.column(table, *column)))
    }

    /// What to select, to read these columns.
    fn select(&self, table: &Table, columns: &[ColumnId]) -> Vec<Sql> {
        let read = |id: &ColumnId| self.readable(self.column(table, *id), &table.columns[*id]);
        columns.iter().map(read).collect()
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
