//! Connections to the policy's database, for a library that keeps tables there.

use oblivio_db::{JOIN_TEXT_BY_PIPES, Options, Tunnel};
use sqlx::Executor;
use sqlx::pool::PoolOptions;

use super::Oblivio;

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
        /// The statement that begins a transaction in the schema that the URL names, for
        /// `begin_with`.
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

impl Oblivio {
    /// A new pool of up to ten connections, which are made when they are needed.
    ///
    /// # Panics
    ///
    /// Outside a Tokio runtime, as `sqlx` does.
    pub fn pool(&self) -> Pool {
        match self.context.address.options() {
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
