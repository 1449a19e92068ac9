//! One connection and its transactions. Every statement for the application passes through here.

use std::time::{Duration, Instant};

use futures_util::TryStreamExt;
use oblivio_core::schema::Schema;
use oblivio_core::value::Value;
use sqlx::{
    AssertSqlSafe, Connection as _, Executor, MySqlConnection, PgConnection, SqliteConnection,
};

use crate::Sql;
use crate::address::{Address, Location};
use crate::dialect::{Dialect, mysql, postgres, sqlite};
use crate::error::{Error, ErrorKind, Result};

/// A read transaction older than this is ended before the next statement, so that it holds back
/// neither a vacuum nor, on SQLite, a writer.
const LONGEST_READ: Duration = Duration::from_millis(100);

/// An open connection to the application's database.
pub struct Connection {
    driver: Owned,
    schema: Option<String>,
}

enum Owned {
    Sqlite(SqliteConnection),
    Postgres(PgConnection),
    MySql(MySqlConnection),
}

impl Connection {
    /// Connects. A missing SQLite file is an error and is not created.
    pub async fn open(address: &Address) -> Result<Self> {
        let opened = match &address.0 {
            Location::Sqlite { path, read_only } => {
                sqlite::connect(path, *read_only).await.map(|c| (Owned::Sqlite(c), None))
            }
            Location::Postgres { options, schema } => {
                postgres::connect(options).await.map(|c| (Owned::Postgres(c), schema.clone()))
            }
            Location::MySql(options) => {
                mysql::connect(options).await.map(|c| (Owned::MySql(c), None))
            }
        };
        let (driver, schema) = opened.map_err(|error| error.during("open", &address.identity()))?;
        Ok(Self { driver, schema })
    }

    /// Lends the connection out for some work.
    pub fn session(&mut self) -> Session<'_> {
        let (driver, dialect): (_, &dyn Dialect) = match &mut self.driver {
            Owned::Sqlite(connection) => (Driver::Sqlite(connection), &sqlite::Sqlite),
            Owned::Postgres(connection) => (Driver::Postgres(connection), &postgres::Postgres),
            Owned::MySql(connection) => (Driver::MySql(connection), &mysql::MySql),
        };
        Session { driver, dialect, schema: self.schema.as_deref(), open: Open::Nothing }
    }

    /// Lends it out again, inside the write transaction that an earlier session began.
    pub fn resume(&mut self) -> Session<'_> {
        Session { open: Open::Writing, ..self.session() }
    }

    /// Says goodbye. Whatever was not committed is rolled back.
    pub async fn close(self) {
        // The work is done or has failed by now, so a failure here changes nothing.
        let _ = match self.driver {
            Owned::Sqlite(connection) => connection.close().await,
            Owned::Postgres(connection) => connection.close().await,
            Owned::MySql(connection) => connection.close().await,
        };
    }
}

/// A connection that is lent.
pub enum Driver<'c> {
    /// To SQLite.
    Sqlite(&'c mut SqliteConnection),
    /// To Postgres.
    Postgres(&'c mut PgConnection),
    /// To MySQL or MariaDB.
    MySql(&'c mut MySqlConnection),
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
    pub(crate) driver: Driver<'c>,
    pub(crate) dialect: &'static dyn Dialect,
    /// The schemas that the URL names. In MySQL a database is one.
    pub(crate) schema: Option<&'c str>,
    open: Open,
}

impl<'c> Session<'c> {
    /// Works inside the transaction that `driver` has open, from a savepoint.
    pub async fn join(driver: Driver<'c>, address: &'c Address) -> Result<Self> {
        let schema = match (&driver, &address.0) {
            (Driver::Sqlite(_), Location::Sqlite { .. }) => None,
            (Driver::Postgres(_), Location::Postgres { schema, .. }) => schema.as_deref(),
            (Driver::MySql(_), Location::MySql(options)) => options.get_database(),
            _ => {
                return Err(Error::input(format!(
                    "the transaction is not one on {address}, the policy's database"
                )));
            }
        };
        Ok(Self { schema, ..Self::join_any(driver).await? })
    }

    /// As [`Self::join`], on whichever database the transaction is.
    pub async fn join_any(driver: Driver<'c>) -> Result<Self> {
        let dialect: &dyn Dialect = match driver {
            Driver::Sqlite(_) => &sqlite::Sqlite,
            Driver::Postgres(_) => &postgres::Postgres,
            Driver::MySql(_) => &mysql::MySql,
        };
        let mut session = Self { driver, dialect, schema: None, open: Open::Joined };
        session.script(dialect.join()).await.map(|()| session)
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
        let schema = match self.driver {
            Driver::Sqlite(_) => sqlite::catalogue(self).await,
            Driver::Postgres(_) => postgres::catalogue(self).await,
            Driver::MySql(_) => mysql::catalogue(self).await,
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
        match &mut self.driver {
            Driver::Sqlite(connection) => sqlite::truncate_log(connection).await,
            Driver::Postgres(_) | Driver::MySql(_) => Ok(None),
        }
    }

    /// Ends a read transaction, before a wait or when the work is done.
    pub async fn rest(&mut self) -> Result<()> {
        if let Open::Reading(_) = self.open {
            self.open = Open::Nothing;
            self.script("COMMIT").await?;
        }
        Ok(())
    }

    /// Begins a write transaction that waits at most `patience` for any one lock.
    pub async fn begin(&mut self, patience: Duration) -> Result<()> {
        if self.open == Open::Joined {
            return Ok(());
        }
        self.rest().await?;
        self.open = Open::Writing;
        self.script(&self.dialect.begin(true, patience, self.schema)).await
    }

    /// Fails now if a deferred constraint would fail the commit.
    pub(crate) async fn check_deferred(&mut self) -> Result<()> {
        match self.dialect.check_deferred().filter(|_| self.open != Open::Joined) {
            Some(statement) => self.script(statement).await,
            None => Ok(()),
        }
    }

    /// Commits the write transaction.
    pub async fn commit(&mut self) -> Result<()> {
        if self.open != Open::Joined {
            self.script("COMMIT").await?;
            self.open = Open::Nothing;
        }
        Ok(())
    }

    /// Rolls back whatever is open.
    pub async fn rollback(&mut self) {
        let statement = if self.open == Open::Joined { "ROLLBACK TO oblivio" } else { "ROLLBACK" };
        if self.open != Open::Joined {
            self.open = Open::Nothing;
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
        result.map_err(|failure| match failure {
            Failure::Driver(error) => self.dialect.explain(&error),
            Failure::Visitor(error) => error,
        })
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
        let Err(Failure::Driver(error)) = self.run(sql, &mut |_| Ok(())).await else {
            return Ok(None);
        };
        self.rollback().await;
        Ok(Some(error))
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
            self.open = Open::Reading(Instant::now());
        }
        Ok(())
    }

    /// Runs statements that take no parameters, in whatever transaction is open.
    pub async fn script(&mut self, text: &str) -> Result<()> {
        let script = sqlx::raw_sql(AssertSqlSafe(text));
        let result = match &mut self.driver {
            Driver::Sqlite(connection) => connection.execute(script).await.map(drop),
            Driver::Postgres(connection) => connection.execute(script).await.map(drop),
            Driver::MySql(connection) => connection.execute(script).await.map(drop),
        };
        result.map_err(|error| self.dialect.explain(&error))
    }

    async fn run(
        &mut self,
        sql: Sql,
        visit: &mut (dyn FnMut(Vec<Value>) -> Result<()> + Send),
    ) -> std::result::Result<u64, Failure> {
        let (text, params) = self.dialect.render(sql);
        let text = AssertSqlSafe(format!("/* oblivio */ {text}"));
        let mut changed = 0;
        // The drivers share these methods but no trait that has them all.
        macro_rules! drive {
            ($connection:expr, $module:ident) => {{
                // Named statements would outlive the transaction, which a pooler does not allow.
                let query = sqlx::query(text).persistent(false);
                drive!($connection, $module, params.into_iter().fold(query, $module::bind))
            }};
            ($connection:expr, $module:ident, $query:expr) => {{
                let mut results = $connection.fetch_many($query);
                while let Some(result) = results.try_next().await? {
                    match result {
                        sqlx::Either::Left(done) => changed += done.rows_affected(),
                        sqlx::Either::Right(row) => visit($module::decode(&row)?)?,
                    }
                }
            }};
        }
        match &mut self.driver {
            Driver::Sqlite(connection) => drive!(connection, sqlite),
            Driver::Postgres(connection) => drive!(connection, postgres),
            Driver::MySql(connection) => drive!(connection, mysql, sqlx::raw_sql(text)),
        }
        Ok(changed)
    }
}

#[derive(Debug, thiserror::Error)]
enum Failure {
    #[error(transparent)]
    Driver(#[from] sqlx::Error),
    #[error(transparent)]
    Visitor(#[from] Error),
}
