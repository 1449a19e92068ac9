//! A connection's transactions. Every statement for the application passes through here.

use std::time::{Duration, Instant};

use oblivio_core::schema::Schema;
use oblivio_core::value::Value;

use crate::Sql;
use crate::address::{Address, Protocol};
use crate::dialect::{Dialect, mysql, postgres, sqlite};
use crate::error::{Error, ErrorKind, Result};
use crate::exchange::{Driver, Failure, Request};
use crate::read::Visit;
use crate::watched::Watched;

/// A read transaction older than this is ended before the next statement, so that it holds back
/// neither a vacuum nor, on SQLite, a writer.
const LONGEST_READ: Duration = Duration::from_millis(100);

pub(crate) enum Wire<'c> {
    /// A file's, or the caller's own.
    Plain(Driver<'c>),
    Watched(&'c mut Watched),
}

impl Wire<'_> {
    /// `None` for SQLite.
    pub fn protocol(&self) -> Option<Protocol> {
        match self {
            Self::Plain(Driver::Sqlite(_)) => None,
            Self::Plain(Driver::Postgres(_)) => Some(Protocol::Postgres),
            Self::Plain(Driver::MySql(_)) => Some(Protocol::MySql),
            Self::Watched(watched) => Some(watched.protocol()),
        }
    }

    pub async fn exchange(
        &mut self,
        request: Request,
        visit: Visit<'_>,
    ) -> std::result::Result<u64, Failure> {
        match self {
            Self::Plain(driver) => driver.exchange(request, "", visit).await,
            Self::Watched(watched) => Box::pin(watched.exchange(request, visit)).await,
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Open {
    Nothing,
    Reading(Instant),
    Writing,
    /// The caller's transaction, which only the caller ends.
    Joined,
}

/// A connection at work.
///
/// A statement outside a write transaction gets a read-only one, since behind a transaction pooler
/// nothing else keeps a statement and its settings on one server connection.
pub struct Session<'c> {
    pub(crate) wire: Wire<'c>,
    pub(crate) dialect: &'static dyn Dialect,
    /// The schemas that the URL names. In MySQL a database is one.
    pub(crate) schema: Option<&'c str>,
    open: Open,
}

impl<'c> Session<'c> {
    pub(crate) fn new(wire: Wire<'c>, schema: Option<&'c str>) -> Self {
        let dialect = wire.protocol().map_or(&sqlite::Sqlite as &dyn Dialect, Protocol::dialect);
        Self { wire, dialect, schema, open: Open::Nothing }
    }

    pub(crate) fn still_writing(self) -> Self {
        Self { open: Open::Writing, ..self }
    }

    /// Works inside the transaction that `driver` has open, from a savepoint. Whether that is on
    /// the very database at `address` is for the caller to ask, by [`Self::instance`].
    pub async fn join(driver: Driver<'c>, address: &'c Address) -> Result<Self> {
        let (mut session, server) = (Self::new(Wire::Plain(driver), None), address.on_server());
        if session.wire.protocol() != server.map(|server| server.protocol) {
            return Err(Error::input(format!(
                "the transaction is not one on {address}, the policy's database"
            )));
        }
        session.schema = server.and_then(|server| match server.protocol {
            Protocol::Postgres => server.schemas.as_deref(),
            Protocol::MySql => Some(&server.database),
        });
        session.into_joined().await
    }

    /// As [`Self::join`], on whichever database the transaction is.
    pub async fn join_any(driver: Driver<'c>) -> Result<Self> {
        Self::new(Wire::Plain(driver), None).into_joined().await
    }

    async fn into_joined(mut self) -> Result<Self> {
        self.open = Open::Joined;
        self.script(self.dialect.join()).await.map(|()| self)
    }

    fn set_open(&mut self, open: Open) {
        self.open = open;
        if let Wire::Watched(watched) = &self.wire {
            watched.set_in_transaction(open != Open::Nothing);
        }
    }

    /// Has a connection that takes this one's place be refused unless it reaches `instance` too.
    pub(crate) fn expect_instance(&mut self, instance: &str) {
        if let Wire::Watched(watched) = &mut self.wire {
            watched.instance = Some(instance.to_owned());
        }
    }

    /// Gives a joined transaction back: with the work, or else as it was.
    pub async fn leave(mut self, keep: bool) -> Result<()> {
        if !keep {
            self.rollback().await;
        }
        self.script("RELEASE SAVEPOINT oblivio").await
    }

    /// Reads the catalogue.
    pub async fn catalogue(&mut self) -> Result<Schema> {
        let stamp = self.stamp().await;
        let schema = match self.wire.protocol() {
            None => sqlite::catalogue(self).await,
            Some(Protocol::Postgres) => postgres::catalogue(self).await,
            Some(Protocol::MySql) => mysql::catalogue(self).await,
        };
        self.rest().await?;
        let schema = stamp.and_then(|stamp| Ok(Schema { stamp, ..schema? }));
        schema.map_err(|error| Error::new(error.kind, format!("cannot read the schema: {error}")))
    }

    /// Fails unless the database takes writes. Changes nothing.
    pub async fn ensure_writable(&mut self) -> Result<()> {
        if self.open == Open::Joined {
            return Ok(());
        }
        let tried = match self.begin(Duration::from_secs(10)).await {
            Ok(()) => self.rows(self.dialect.is_read_only().into()).await,
            Err(error) => Err(error),
        };
        self.rollback().await;
        match tried?.iter().flatten().any(Value::is_true) {
            true => Err(Error::failed(crate::error::READ_ONLY)),
            false => Ok(()),
        }
    }

    /// Removes what the database keeps of deleted rows, as far as a client can.
    /// Returns a warning if something is left.
    pub async fn scrub(&mut self) -> Result<Option<&'static str>> {
        self.rest().await?;
        let Wire::Plain(Driver::Sqlite(_)) = self.wire else { return Ok(None) };
        let unmerged = sqlite::full_text::merge_indexes(self).await?;
        match &mut self.wire {
            Wire::Plain(Driver::Sqlite(connection)) => {
                Ok(sqlite::truncate_log(connection).await?.or(unmerged))
            }
            _ => Ok(None),
        }
    }

    /// Ends a read transaction, before a wait or when the work is done.
    pub async fn rest(&mut self) -> Result<()> {
        let Open::Reading(_) = self.open else { return Ok(()) };
        self.set_open(Open::Nothing);
        let Err(error) = self.script(self.dialect.end(true)).await else { return Ok(()) };
        // Nothing is lost with a transaction that only read.
        match &mut self.wire {
            Wire::Watched(watched) => watched.reopen_if_late().await.then_some(()).ok_or(error),
            Wire::Plain(_) => Err(error),
        }
    }

    /// Begins a write transaction that waits at most `patience` for any one lock.
    pub async fn begin(&mut self, patience: Duration) -> Result<()> {
        if self.open == Open::Joined {
            return Ok(());
        }
        self.rest().await?;
        self.set_open(Open::Writing);
        self.script(&self.dialect.begin(true, patience, self.schema)).await
    }

    /// Fails now if a deferred constraint would fail the commit.
    pub async fn check_deferred(&mut self) -> Result<()> {
        match self.dialect.check_deferred().filter(|_| self.open != Open::Joined) {
            Some(statement) => self.script(statement).await,
            None => Ok(()),
        }
    }

    /// Commits the write transaction.
    pub async fn commit(&mut self) -> Result<()> {
        if self.open != Open::Joined {
            self.script(self.dialect.end(true)).await?;
            self.set_open(Open::Nothing);
        }
        Ok(())
    }

    /// Rolls back whatever is open.
    pub async fn rollback(&mut self) {
        let mut statement = "ROLLBACK TO oblivio";
        if self.open != Open::Joined {
            statement = self.dialect.end(false);
            self.set_open(Open::Nothing);
        }
        // It fails if the database has rolled back by itself, or is gone and so will.
        let _ = self.script(statement).await;
    }

    /// Hands each row of a statement to `visit` as it arrives. Returns how many rows it changed.
    pub(crate) async fn each(
        &mut self,
        sql: Sql,
        visit: &mut (dyn FnMut(Vec<Value>) -> Result<()> + Send),
    ) -> Result<u64> {
        self.prepare_to_read().await?;
        let result = self.run(sql, visit).await;
        if result.is_err() && !matches!(self.open, Open::Writing | Open::Joined) {
            self.rollback().await;
        }
        result.map_err(|failure| failure.explain(self.dialect))
    }

    /// All the rows of a statement.
    pub async fn rows(&mut self, sql: Sql) -> Result<Vec<Vec<Value>>> {
        let mut rows = Vec::new();
        self.each(sql, &mut |row| {
            rows.push(row);
            Ok(())
        })
        .await?;
        Ok(rows)
    }

    /// Runs a statement that reads no row, and gives the driver's error, if there is one.
    pub(crate) async fn failure(&mut self, sql: Sql) -> Result<Option<sqlx::Error>> {
        self.prepare_to_read().await?;
        let Err(failure) = self.run(sql, &mut |_| Ok(())).await else { return Ok(None) };
        self.rollback().await;
        match failure {
            Failure::Driver(error) => Ok(Some(error)),
            Failure::Own(error) => Err(error),
        }
    }

    /// Whether the transaction is the caller's.
    pub(crate) fn is_joined(&self) -> bool {
        self.open == Open::Joined
    }

    /// Lets the next statement, and in a write transaction all that follow, take as long as reading
    /// a whole table does. A foreign key with no index makes a `DELETE` do that, however it is written.
    pub(crate) async fn lift_time_limit(&mut self) -> Result<()> {
        let Some(statement) = self.dialect.lift_time_limit().filter(|_| !self.is_joined()) else {
            return Ok(());
        };
        self.prepare_to_read().await?;
        self.script(statement).await?;
        if let Open::Reading(since) = &mut self.open {
            *since = Instant::now();
        }
        Ok(())
    }

    /// Ends a `SELECT` of rows that may be written next, so that it sees them as they are now.
    pub(crate) fn latest(&self) -> &'static str {
        if self.open == Open::Joined { self.dialect.past_snapshot() } else { "" }
    }

    /// Runs a statement that reads no row, and gives the database's own objection to it, if any.
    pub(crate) async fn objection(&mut self, sql: Sql) -> Result<Option<String>> {
        let Some(error) = self.failure(sql).await? else { return Ok(None) };
        let explained = self.dialect.explain(&error);
        match (explained.kind, error.as_database_error()) {
            (ErrorKind::Statement | ErrorKind::BadValue, Some(error)) => {
                Ok(Some(error.message().to_owned()))
            }
            _ => Err(explained),
        }
    }

    async fn prepare_to_read(&mut self) -> Result<()> {
        if matches!(self.open, Open::Reading(since) if since.elapsed() > LONGEST_READ) {
            self.rest().await?;
        }
        if self.open == Open::Nothing {
            self.script(&self.dialect.begin(false, Duration::from_secs(10), self.schema)).await?;
            self.set_open(Open::Reading(Instant::now()));
        }
        Ok(())
    }

    /// Runs statements that take no parameters, in whatever transaction is open.
    pub async fn script(&mut self, text: &str) -> Result<()> {
        let result = self.wire.exchange(Request::Script(text.to_owned()), &mut |_| Ok(())).await;
        result.map(drop).map_err(|failure| failure.explain(self.dialect))
    }

    async fn run(&mut self, sql: Sql, visit: Visit<'_>) -> std::result::Result<u64, Failure> {
        let (text, params) = self.dialect.render(sql);
        if let Some((query, otherwise)) = self.dialect.precondition(&text) {
            let mut ensure = |row: Vec<Value>| match row.iter().any(Value::is_true) {
                true => Ok(()),
                false => Err(Error::input(otherwise)),
            };
            self.wire.exchange(Request::Script(query.to_owned()), &mut ensure).await?;
        }
        self.wire.exchange(Request::Statement(text, params), visit).await
    }
}
