//! The traits for everything but rows: transactions, the server, and errors.

use std::time::Duration;

use oblivio_core::policy::Fragment;
use oblivio_core::schema::{ColumnId, Table};

use crate::error::Error;
use crate::link::DatabaseError;
use crate::sql;
use crate::statement::{Param, Sql};

/// A server ends a transaction whose client has neither spoken nor listened for so long.
pub(crate) const LONGEST_IDLE: Duration = Duration::from_secs(20);

/// How statements are sent, and how transactions begin, lock and end.
pub trait Transactions: Sync {
    /// The text of a statement, and the parameters to bind to it.
    fn render(&self, sql: Sql) -> (String, Vec<Param>);

    /// The text of a statement with its values in it, each spelt so that it cannot be read as SQL.
    fn with_literals(&self, sql: Sql) -> String;

    /// A statement as a script, if that saves a round trip and its values are only keys.
    fn as_script(&self, _sql: &Sql) -> Option<String> {
        None
    }

    /// A query that must hold for `statement` to mean what it should, and what to say if it does not.
    fn precondition(&self, _statement: &str) -> Option<(&'static str, &'static str)> {
        None
    }

    /// Opens a transaction, with settings that end when it does.
    fn begin(&self, write: bool, lock_timeout: Duration, schema: Option<&str>) -> String;

    /// Opens a read-only transaction whose statements all see the same data, and may take long.
    fn begin_snapshot(&self, lock_timeout: Duration, schema: Option<&str>) -> String {
        self.begin(false, lock_timeout, schema)
    }

    /// Ends the transaction that [`Self::begin`] opened.
    fn end(&self, commit: bool) -> &'static str {
        if commit { "COMMIT" } else { "ROLLBACK" }
    }

    /// Prepares a transaction that someone else began, and sets the savepoint `oblivio`.
    fn join(&self) -> &'static str {
        "SAVEPOINT oblivio"
    }

    /// For a transaction that is rolled back: fails, or gives 1, if the database takes no writes.
    fn is_read_only(&self) -> &'static str;

    /// The statement that checks deferred constraints now, if the database has any.
    fn check_deferred(&self) -> Option<&'static str> {
        None
    }

    /// Locks the rows of a `SELECT` from one table until the transaction ends.
    fn lock(&self) -> &'static str {
        " FOR UPDATE"
    }

    /// Ends a `SELECT` that must see the latest rows, where someone else's transaction would show
    /// it a snapshot and then let it write over what came later.
    fn past_snapshot(&self) -> &'static str {
        ""
    }

    /// Whether one writer keeps all others out, so that they need a turn between batches.
    fn has_one_writer(&self) -> bool {
        false
    }

    /// Lifts the role's limit on the time of a statement, until the transaction ends.
    fn lift_time_limit(&self) -> Option<&'static str> {
        None
    }
}

/// Queries about the server itself: which one it is, how far it has come and how busy it is.
pub trait ServerQueries: Sync {
    /// A query for the role that signed in, the database's name, and a text that names this database
    /// of this very server.
    fn identity(&self) -> &'static str;

    /// A query for the ids, separated by commas, that the server shares with its replicas.
    fn lineage(&self) -> Option<&'static str> {
        None
    }

    /// A query for the server's number for this connection, if [`Self::is_working_on`] needs it.
    fn connection_number(&self) -> Option<&'static str> {
        None
    }

    /// A query for whether the server is working on a statement that has these letters and digits
    /// in it, and is not waiting for its client. NULL if it cannot tell.
    fn is_working_on(&self, _name: &str, _connection: Option<i64>) -> Option<String> {
        None
    }

    /// A query for [`Database::stamp`](oblivio_core::schema::Database::stamp).
    fn schema_stamp(&self) -> &'static str;

    /// A query for [`Session::catalogue_stamp`](crate::Session::catalogue_stamp).
    fn catalogue_stamp(&self) -> Option<&'static str> {
        None
    }

    /// Where there is one writer at a time: a query for a number that changes when another connection
    /// commits. It has no row if a writer keeps readers out too.
    fn others_commits(&self) -> Option<&'static str> {
        None
    }

    /// A query that gives 1 if not even a locking read would see what others have committed since
    /// the open transaction began. `None` if it always would.
    fn is_bound_to_snapshot(&self) -> Option<&'static str> {
        None
    }

    /// A query for what the open transaction is known by. `None` if its locks must tell.
    fn transaction_id(&self) -> Option<&'static str> {
        None
    }

    /// A query for whether that transaction is `in progress`, `aborted`, `committed` or anything else.
    fn transaction_status(&self, _transaction: &str) -> Option<Sql> {
        None
    }

    /// A query for how far the database has written, if replicas can be asked about that.
    fn position(&self) -> Option<&'static str> {
        None
    }

    /// A query for whether this replica has come so far. NULL if it follows in some other way.
    fn has_reached(&self, _position: &str) -> Sql {
        sql!["SELECT NULL"]
    }

    /// A query for the server's time, in microseconds since 1970. `None` if there is no server.
    fn now(&self) -> Option<&'static str> {
        None
    }

    /// A query for how many milliseconds the slowest replica is behind. No row if the role may not
    /// know.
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
}

/// What errors mean, and what `oblivio check` must know about the database.
pub trait Diagnostics: Sync {
    /// Words for an error that quote no data.
    fn explain(&self, error: &DatabaseError) -> Error;

    /// `fragment` such that a mistyped name in it is an error.
    fn strictly(&self, fragment: &Fragment) -> String {
        fragment.sql().to_owned()
    }

    /// The statement that would index `columns` without stopping the application.
    fn create_index(&self, table: &Table, columns: &[ColumnId]) -> String;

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
}
