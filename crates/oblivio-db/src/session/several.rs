//! The sessions on all of a policy's databases. A statement goes to the one that has its table.
//!
//! There is no two-phase commit. A write transaction begins in another database only with its first
//! statement there, and the databases commit one after another.

use std::collections::HashSet;
use std::time::Duration;

use oblivio_core::schema::{DatabaseId, MAIN, Schema, Table};

use super::{Open, Session};
use crate::dialect::Dialect;
use crate::error::Result;

/// Which database commits first.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum CommitOrder {
    /// The others do, so that an account's row goes last.
    MainLast,
    /// The main one does, so that nothing has changed if it fails.
    MainFirst,
}

/// A session on each database, in the order of [`Schema::databases`].
pub struct Sessions<'c> {
    all: Vec<Session<'c>>,
    /// If set, whatever would read all of a table reads only about this many of its latest rows.
    /// Only a rehearsal sets it.
    pub latest_rows_only: Option<i64>,
    /// If set, the tables that were seen to be small enough for one statement to read, by their labels.
    pub small_tables: Option<HashSet<String>>,
}

impl<'c> Sessions<'c> {
    /// The sessions on the main database and on the others.
    pub fn new(main: Session<'c>, others: impl IntoIterator<Item = Session<'c>>) -> Self {
        let all = [main].into_iter().chain(others).collect();
        Self { all, latest_rows_only: None, small_tables: None }
    }

    /// Gives up the others.
    pub fn into_main(mut self) -> Session<'c> {
        self.all.swap_remove(MAIN)
    }

    /// The same others, beside another session in the main one's place. None may have a transaction open.
    pub fn with_main<'s>(&'s mut self, main: Session<'s>) -> Sessions<'s> {
        Sessions::new(main, self.all[1..].iter_mut().map(Session::reborrow))
    }

    /// The session on the database that has the accounts.
    pub fn main(&mut self) -> &mut Session<'c> {
        self.at(MAIN)
    }

    /// The session on a database.
    pub fn at(&mut self, database: DatabaseId) -> &mut Session<'c> {
        &mut self.all[database]
    }

    /// The session on the database that has a table.
    pub fn of(&mut self, table: &Table) -> &mut Session<'c> {
        self.at(table.database)
    }

    /// Each session.
    pub fn iter_mut(&mut self) -> std::slice::IterMut<'_, Session<'c>> {
        self.all.iter_mut()
    }

    /// The SQL of the database that has a table.
    pub fn dialect(&self, table: &Table) -> &'static dyn Dialect {
        self.all[table.database].dialect
    }

    /// See [`Session::latest_rows_clause`].
    pub fn latest_rows_clause(&self, table: &Table) -> &'static str {
        self.all[table.database].latest_rows_clause()
    }

    /// Whether, in any database, one writer keeps all others out.
    pub fn has_one_writer(&self) -> bool {
        self.all.iter().any(|it| it.dialect.has_one_writer())
    }

    /// Whether any database may have triggers that its catalogue does not show.
    pub fn may_hide_triggers(&self) -> bool {
        self.all.iter().any(|it| it.dialect.may_hide_triggers())
    }

    /// Whether the transaction in the main database is the caller's.
    pub fn is_joined(&self) -> bool {
        self.all[MAIN].is_joined()
    }

    /// The least time in which the most distant database has answered.
    pub fn round_trip(&self) -> Duration {
        self.all.iter().map(Session::round_trip).max().unwrap_or_default()
    }

    fn writing(&mut self) -> impl Iterator<Item = (DatabaseId, &mut Session<'c>)> {
        let all = self.all.iter_mut().enumerate();
        all.filter(|(_, it)| matches!(it.open, Open::Writing | Open::Joined))
    }

    /// Ends each read transaction.
    pub async fn end_read(&mut self) -> Result<()> {
        for session in &mut self.all {
            session.end_read().await?;
        }
        Ok(())
    }

    /// Begins a write transaction that waits at most `lock_timeout` for any one lock.
    pub async fn begin(&mut self, lock_timeout: Duration) -> Result<()> {
        for other in &mut self.all[1..] {
            other.end_read().await?;
            other.open = Open::WillWrite(lock_timeout);
        }
        self.main().begin(lock_timeout).await
    }

    /// Has each database's statements see its data as it is now, until [`Self::rollback`].
    pub async fn begin_snapshot(&mut self) -> Result<()> {
        for session in &mut self.all {
            session.begin_snapshot().await?;
        }
        Ok(())
    }

    /// Fails now if a deferred constraint would fail a commit.
    pub async fn check_deferred(&mut self) -> Result<()> {
        for (_, session) in Vec::from_iter(self.writing()) {
            session.check_deferred().await?;
        }
        Ok(())
    }

    /// Whether a database that is being written has other foreign keys than `schema` has.
    pub async fn has_other_schema(&mut self, schema: &Schema) -> Result<bool> {
        for (id, session) in Vec::from_iter(self.writing()) {
            if session.schema_stamp().await? != schema.databases[id].stamp {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Commits each write transaction. After a failure, the earlier ones stay committed.
    pub async fn commit(&mut self, order: CommitOrder) -> Result<()> {
        let mut writing = Vec::from_iter(self.writing());
        writing.sort_by_key(|(id, _)| (*id == MAIN) == (order == CommitOrder::MainLast));
        for (_, session) in writing {
            session.commit().await?;
        }
        self.forget_unbegun();
        Ok(())
    }

    /// Rolls back whatever is open.
    pub async fn rollback(&mut self) {
        self.rollback_others().await;
        self.main().rollback().await;
    }

    /// Rolls back whatever is open in the other databases.
    pub async fn rollback_others(&mut self) {
        self.forget_unbegun();
        for other in self.all[1..].iter_mut().filter(|it| it.open != Open::Nothing) {
            other.rollback().await;
        }
    }

    fn forget_unbegun(&mut self) {
        for session in self.all.iter_mut().filter(|it| matches!(it.open, Open::WillWrite(_))) {
            session.open = Open::Nothing;
        }
    }
}
