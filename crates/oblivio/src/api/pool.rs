//! Connections to the policy's database, for a library that keeps tables there.

use oblivio_sql::{Driver, JOIN_TEXT_BY_PIPES, Options, Tunnel};
use sqlx::Executor;
use sqlx::pool::PoolOptions;

use crate::service::Oblivio;

/// A `sqlx` pool on the policy's database.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Pool {
    /// From [`Oblivio::pool`], its connections have `secure_delete` on.
    Sqlite(sqlx::SqlitePool),
    /// It may lead through a transaction pooler.
    Postgres {
        /// The connections.
        pool: sqlx::PgPool,
        /// The statement that begins a transaction in the schema that the URL names, for `begin_with`.
        begin: String,
    },
    /// MySQL or MariaDB.
    MySql(sqlx::MySqlPool),
}

impl From<sqlx::SqlitePool> for Pool {
    fn from(pool: sqlx::SqlitePool) -> Self {
        Self::Sqlite(pool)
    }
}

impl From<sqlx::PgPool> for Pool {
    fn from(pool: sqlx::PgPool) -> Self {
        Self::Postgres { pool, begin: "BEGIN ISOLATION LEVEL READ COMMITTED".to_owned() }
    }
}

impl From<sqlx::MySqlPool> for Pool {
    fn from(pool: sqlx::MySqlPool) -> Self {
        Self::MySql(pool)
    }
}

/// A connection that has a transaction open. It is made from `&mut` a `sqlx` transaction.
#[derive(Debug)]
#[non_exhaustive]
pub enum Connection<'c> {
    /// To SQLite.
    Sqlite(&'c mut sqlx::SqliteConnection),
    /// To Postgres.
    Postgres(&'c mut sqlx::PgConnection),
    /// To MySQL or MariaDB.
    MySql(&'c mut sqlx::MySqlConnection),
}

impl<'c> From<&'c mut sqlx::Transaction<'_, sqlx::Sqlite>> for Connection<'c> {
    fn from(transaction: &'c mut sqlx::Transaction<'_, sqlx::Sqlite>) -> Self {
        Self::Sqlite(transaction)
    }
}

impl<'c> From<&'c mut sqlx::Transaction<'_, sqlx::Postgres>> for Connection<'c> {
    fn from(transaction: &'c mut sqlx::Transaction<'_, sqlx::Postgres>) -> Self {
        Self::Postgres(transaction)
    }
}

impl<'c> From<&'c mut sqlx::Transaction<'_, sqlx::MySql>> for Connection<'c> {
    fn from(transaction: &'c mut sqlx::Transaction<'_, sqlx::MySql>) -> Self {
        Self::MySql(transaction)
    }
}

impl<'c> Connection<'c> {
    pub(crate) fn into_driver(self) -> Driver<'c> {
        match self {
            Self::Sqlite(connection) => Driver::Sqlite(connection),
            Self::Postgres(connection) => Driver::Postgres(connection),
            Self::MySql(connection) => Driver::MySql(connection),
        }
    }

    /// Lends it out for a while.
    pub fn reborrow(&mut self) -> Connection<'_> {
        match self {
            Self::Sqlite(connection) => Connection::Sqlite(connection),
            Self::Postgres(connection) => Connection::Postgres(connection),
            Self::MySql(connection) => Connection::MySql(connection),
        }
    }
}

impl Oblivio {
    /// A new pool of up to ten connections, which are made when they are needed.
    ///
    /// # Panics
    ///
    /// Outside a Tokio runtime, as `sqlx` does.
    pub fn pool(&self) -> Pool {
        match self.address.options() {
            (Options::Sqlite(options), _) => {
                Pool::Sqlite(PoolOptions::new().connect_lazy_with(*options))
            }
            (Options::Postgres { options, begin }, tunnel) => {
                Pool::Postgres { pool: keeping(tunnel).connect_lazy_with(*options), begin }
            }
            (Options::MySql(options), tunnel) => {
                let pool = keeping::<sqlx::MySql>(tunnel).after_connect(|connection, _| {
                    Box::pin(async move {
                        match connection.execute(JOIN_TEXT_BY_PIPES).await {
                            Ok(_) | Err(sqlx::Error::Database(_)) => Ok(()),
                            Err(error) => Err(error),
                        }
                    })
                });
                Pool::MySql(pool.connect_lazy_with(*options))
            }
        }
    }
}

/// The options of a pool that keeps `tunnel` open for as long as it lives.
fn keeping<D: sqlx::Database>(tunnel: Option<Tunnel>) -> PoolOptions<D> {
    PoolOptions::new().after_release(move |_, _| {
        let _kept = &tunnel;
        Box::pin(async { Ok(true) })
    })
}
