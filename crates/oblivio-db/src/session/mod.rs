//! A connection's transactions. Every statement for the application passes through here.

mod digests;
mod server;
mod several;

use std::time::{Duration, Instant};

use futures_util::future::BoxFuture;
use oblivio_core::value::Value;

pub use self::server::{ServerIdentity, TransactionState};
pub use self::several::{CommitOrder, Sessions};
use crate::address::{Address, Protocol};
use crate::dialect::{Dialect, dialect_of, explain_failure};
use crate::error::{Error, ErrorKind, READ_ONLY, Result};
use crate::link::{DatabaseError, DatabaseKind, Link, LinkError, Request, Visit};
use crate::statement::Sql;

/// How long to wait for locks in all, before the database counts as locked.
pub const LOCK_TIMEOUT: Duration = Duration::from_secs(10);
/// The pause between transactions that lets SQLite's other writers in. Its busy handler sleeps this
/// long between tries, once it has waited for a batch.
pub const WRITER_PAUSE: Duration = Duration::from_millis(30);

/// Sets and releases the savepoint from which a caller's transaction is worked in.
pub(crate) const SAVEPOINT: &str = "SAVEPOINT oblivio";
pub(crate) const RELEASE: &str = "RELEASE SAVEPOINT oblivio";

/// A read transaction older than this is ended before the next statement, so that it holds back
/// neither a vacuum nor, on SQLite, a writer.
const LONGEST_READ: Duration = Duration::from_millis(100);

/// The time that Postgres takes to plan a statement grows with the square of its subqueries.
const SUBQUERIES_IN_A_STATEMENT: usize = 20;

#[derive(Clone, Copy, PartialEq)]
enum Open {
    Nothing,
    Reading(Instant),
    /// A read transaction that lasts until it is rolled back.
    Snapshot,
    /// A write transaction with this lock timeout, which begins with its first statement.
    WillWrite(Duration),
    Writing,
    /// The caller's transaction, which only the caller ends.
    Joined,
}

/// Runs statements and transactions over a [`Link`].
///
/// A statement outside a write transaction gets a read-only one, since behind a transaction pooler
/// nothing else keeps a statement and its settings on one server connection.
pub struct Session<'c> {
    link: &'c mut dyn Link,
    /// The SQL of the link's database.
    pub dialect: &'static dyn Dialect,
    /// The schemas that the URL names. In MySQL a database is one.
    pub(crate) schema: Option<&'c str>,
    open: Open,
    /// What errors call its database, unless that is the main one.
    name: Option<&'c str>,
    round_trip: Option<Duration>,
}

impl<'c> Session<'c> {
    /// A session on a link that has no transaction open. `schema` lists the Postgres schemas to
    /// search first, separated by commas.
    pub fn new(link: &'c mut dyn Link, schema: Option<&'c str>) -> Self {
        Self {
            dialect: dialect_of(link.kind()),
            link,
            schema,
            open: Open::Nothing,
            name: None,
            round_trip: None,
        }
    }

    /// The same, for a database beside the main one.
    #[must_use]
    pub fn named(self, name: &'c str) -> Self {
        Self { name: Some(name), ..self }
    }

    /// A session on the same link, for a while. Whatever that leaves open is unknown to this one.
    fn reborrow(&mut self) -> Session<'_> {
        Session { link: self.link, ..*self }
    }

    fn explain(&self, failure: LinkError) -> Error {
        self.blame(explain_failure(self.dialect, failure))
    }

    fn blame(&self, error: Error) -> Error {
        match self.name {
            Some(name) => error.in_database(name),
            None => error,
        }
    }

    pub(crate) fn kind(&self) -> DatabaseKind {
        self.link.kind()
    }

    pub(crate) fn still_writing(self) -> Self {
        Self { open: Open::Writing, ..self }
    }

    /// Works inside the transaction that `link` has open, from a savepoint. Whether that is on
    /// the very database at `address` is for the caller to ask, by [`Self::instance`].
    pub fn join(link: &'c mut dyn Link, address: &'c Address) -> BoxFuture<'c, Result<Self>> {
        Box::pin(async move {
            if link.kind() != address.kind() {
                return Err(Error::input(format!(
                    "the transaction is not one on {address}, the policy's database"
                )));
            }
            let schema = address.on_server().and_then(|server| match server.protocol {
                Protocol::Postgres => server.schemas.as_deref(),
                Protocol::MySql => Some(&server.database),
            });
            Ok(Self { schema, ..Self::join_any(link).await? })
        })
    }

    /// As [`Self::join`], on whichever database the transaction is.
    pub fn join_any(link: &'c mut dyn Link) -> BoxFuture<'c, Result<Self>> {
        Box::pin(async move {
            let mut session = Self { open: Open::Joined, ..Self::new(link, None) };
            session.script(session.dialect.join()).await.map(|()| session)
        })
    }

    fn set_open(&mut self, open: Open) {
        self.open = open;
        self.link.set_in_transaction(open != Open::Nothing);
    }

    /// Gives a joined transaction back: with the work, or else as it was.
    pub fn leave(mut self, keep: bool) -> BoxFuture<'c, Result<()>> {
        Box::pin(async move {
            if !keep {
                self.rollback().await;
            }
            self.script(RELEASE).await
        })
    }

    /// Fails unless the database takes writes. Changes nothing.
    pub fn ensure_writable(&mut self) -> BoxFuture<'_, Result<()>> {
        Box::pin(async move {
            if self.open == Open::Joined {
                return Ok(());
            }
            let tried = match self.begin(LOCK_TIMEOUT).await {
                Ok(()) => self.rows(self.dialect.is_read_only().into()).await,
                Err(error) => Err(error),
            };
            self.rollback().await;
            match tried?.iter().flatten().any(Value::is_true) {
                true => Err(self.blame(Error::failed(READ_ONLY))),
                false => Ok(()),
            }
        })
    }

    /// Ends a read transaction, before a wait or when the work is done.
    pub fn end_read(&mut self) -> BoxFuture<'_, Result<()>> {
        Box::pin(async move {
            let Open::Reading(_) = self.open else { return Ok(()) };
            self.set_open(Open::Nothing);
            let Err(error) = self.script(self.dialect.end(true)).await else { return Ok(()) };
            // Nothing is lost with a transaction that only read.
            self.link.reconnect().await.then_some(()).ok_or(error)
        })
    }

    /// Begins a write transaction that waits at most `lock_timeout` for any one lock.
    pub fn begin(&mut self, lock_timeout: Duration) -> BoxFuture<'_, Result<()>> {
        Box::pin(async move {
            if self.open == Open::Joined {
                return Ok(());
            }
            self.end_read().await?;
            self.set_open(Open::Writing);
            self.script(&self.dialect.begin(true, lock_timeout, self.schema)).await
        })
    }

    /// Until [`Self::rollback`] or a failure, all statements see the data as it is now.
    pub fn begin_snapshot(&mut self) -> BoxFuture<'_, Result<()>> {
        Box::pin(async move {
            self.end_read().await?;
            self.set_open(Open::Snapshot);
            self.script(&self.dialect.begin_snapshot(LOCK_TIMEOUT, self.schema)).await
        })
    }

    /// Fails now if a deferred constraint would fail the commit.
    pub fn check_deferred(&mut self) -> BoxFuture<'_, Result<()>> {
        Box::pin(async move {
            match self.dialect.check_deferred().filter(|_| self.open != Open::Joined) {
                Some(statement) => self.script(statement).await,
                None => Ok(()),
            }
        })
    }

    /// Commits the write transaction.
    pub fn commit(&mut self) -> BoxFuture<'_, Result<()>> {
        Box::pin(async move {
            if self.open != Open::Joined {
                self.script(self.dialect.end(true)).await?;
                self.set_open(Open::Nothing);
            }
            Ok(())
        })
    }

    /// Rolls back whatever is open.
    pub fn rollback(&mut self) -> BoxFuture<'_, ()> {
        Box::pin(async move {
            let mut statement = "ROLLBACK TO oblivio";
            if self.open != Open::Joined {
                statement = self.dialect.end(false);
                self.set_open(Open::Nothing);
            }
            // It fails if the database has rolled back by itself, or is gone and so will.
            let _ = self.script(statement).await;
        })
    }

    /// Hands each row of a statement to `visit` as it arrives. Returns how many rows it changed.
    pub fn each<'f>(&'f mut self, sql: Sql, visit: Visit<'f>) -> BoxFuture<'f, Result<u64>> {
        Box::pin(async move {
            self.prepare_to_read().await?;
            let result = self.run(sql, visit).await;
            self.conclude(result).await
        })
    }

    /// Computes many subqueries of one type in one round trip. The cells that `visit` gets, row
    /// after row, are their values.
    pub fn each_of<'f>(
        &'f mut self,
        values: Vec<Sql>,
        visit: Visit<'f>,
    ) -> BoxFuture<'f, Result<u64>> {
        Box::pin(async move {
            let statement =
                |some: &[Sql]| self.dialect.as_script(&self.dialect.select_each(some.to_vec()));
            let script: Option<Vec<_>> =
                values.chunks(SUBQUERIES_IN_A_STATEMENT).map(statement).collect();
            // A caller's driver may give the rows of one statement only.
            let Some(script) = script.filter(|_| !self.is_joined()) else {
                return self.each(self.dialect.select_each(values), visit).await;
            };
            self.prepare_to_read().await?;
            let result = self.link.run(Request::script(script.join("; ")), visit).await;
            self.conclude(result).await
        })
    }

    async fn conclude(&mut self, result: Result<u64, LinkError>) -> Result<u64> {
        if result.is_err() && !matches!(self.open, Open::Writing | Open::Joined) {
            self.rollback().await;
        }
        result.map_err(|failure| self.explain(failure))
    }

    /// All the rows of a statement.
    pub fn rows(&mut self, sql: Sql) -> BoxFuture<'_, Result<Vec<Vec<Value>>>> {
        Box::pin(async move {
            let mut rows = Vec::new();
            self.each(sql, &mut |row| {
                rows.push(row);
                Ok(())
            })
            .await?;
            Ok(rows)
        })
    }

    /// The first cell of a query, or NULL if it has no row.
    pub fn value(&mut self, query: Sql) -> BoxFuture<'_, Result<Value>> {
        Box::pin(async move {
            Ok(self.rows(query).await?.into_iter().flatten().next().unwrap_or(Value::Null))
        })
    }

    /// Runs a statement that reads no row, and gives the database's error, if there is one.
    pub(crate) async fn failure(&mut self, sql: Sql) -> Result<Option<DatabaseError>> {
        self.prepare_to_read().await?;
        let Err(failure) = self.run(sql, &mut |_| Ok(())).await else { return Ok(None) };
        self.rollback().await;
        match failure {
            LinkError::Database(error) => Ok(Some(error)),
            LinkError::Other(error) => Err(self.blame(error)),
        }
    }

    /// Whether the transaction is the caller's.
    pub fn is_joined(&self) -> bool {
        self.open == Open::Joined
    }

    /// Lets the next statement, and in a write transaction all that follow, take as long as reading
    /// a whole table does. A foreign key with no index makes a `DELETE` do that, however it is written.
    pub fn lift_time_limit(&mut self) -> BoxFuture<'_, Result<()>> {
        Box::pin(async move {
            let Some(statement) = self.dialect.lift_time_limit().filter(|_| !self.is_joined())
            else {
                return Ok(());
            };
            self.prepare_to_read().await?;
            self.script(statement).await?;
            if let Open::Reading(since) = &mut self.open {
                *since = Instant::now();
            }
            Ok(())
        })
    }

    /// Ends a `SELECT` of rows that may be written next, so that it sees them as they are now.
    pub fn latest_rows_clause(&self) -> &'static str {
        if self.open == Open::Joined { self.dialect.past_snapshot() } else { "" }
    }

    /// Runs a statement that reads no row, and gives the database's message if it rejects the SQL.
    pub fn rejection(&mut self, sql: Sql) -> BoxFuture<'_, Result<Option<String>>> {
        Box::pin(async move {
            let Some(error) = self.failure(sql).await? else { return Ok(None) };
            let explained = self.dialect.explain(&error);
            match explained.kind {
                ErrorKind::Statement | ErrorKind::BadValue => Ok(Some(error.message)),
                _ => Err(explained),
            }
        })
    }

    async fn prepare_to_read(&mut self) -> Result<()> {
        if let Open::WillWrite(lock_timeout) = self.open {
            self.begin(lock_timeout).await?;
        }
        if matches!(self.open, Open::Reading(since) if since.elapsed() > LONGEST_READ) {
            self.end_read().await?;
        }
        if self.open == Open::Nothing {
            self.script(&self.dialect.begin(false, LOCK_TIMEOUT, self.schema)).await?;
            self.set_open(Open::Reading(Instant::now()));
        }
        Ok(())
    }

    /// Runs statements that take no parameters, in whatever transaction is open.
    pub fn script<'f>(&'f mut self, text: &'f str) -> BoxFuture<'f, Result<()>> {
        Box::pin(async move {
            let start = Instant::now();
            self.send(Request::script(text)).await?;
            self.round_trip = Some(start.elapsed().min(self.round_trip.unwrap_or(Duration::MAX)));
            Ok(())
        })
    }

    /// The least time in which the database has answered.
    pub fn round_trip(&self) -> Duration {
        self.round_trip.unwrap_or_default()
    }

    /// Sends a request as it is, in whatever transaction is open, and returns its rows.
    pub(crate) async fn send(&mut self, request: Request) -> Result<Vec<Vec<Value>>> {
        let mut rows = Vec::new();
        let mut keep = |row| {
            rows.push(row);
            Ok(())
        };
        let sent = self.link.run(request, &mut keep).await;
        sent.map(|_| rows).map_err(|failure| self.explain(failure))
    }

    async fn run(&mut self, sql: Sql, visit: Visit<'_>) -> Result<u64, LinkError> {
        if let Some(script) = self.dialect.as_script(&sql) {
            return self.link.run(Request::script(&script), visit).await;
        }
        let (text, params) = match self.link.takes_parameters() {
            true => self.dialect.render(sql),
            false => (self.dialect.with_literals(sql), Vec::new()),
        };
        if let Some((query, otherwise)) = self.dialect.precondition(&text) {
            let mut ensure = |row: Vec<Value>| match row.iter().any(Value::is_true) {
                true => Ok(()),
                false => Err(Error::input(otherwise)),
            };
            self.link.run(Request::script(query), &mut ensure).await?;
        }
        self.link.run(Request::statement(&text, params), visit).await
    }
}
