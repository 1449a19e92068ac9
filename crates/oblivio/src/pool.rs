//! Connections to the policy's database, for a library that keeps tables there.

use oblivio_sql::Options;
use sqlx::postgres::PgPoolOptions;
use sqlx::sqlite::SqlitePoolOptions;

use crate::service::Oblivio;

/// A `sqlx` pool on the policy's database.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Pool {
    /// Its connections have `secure_delete` on.
    Sqlite(sqlx::SqlitePool),
    /// It may lead through a transaction pooler.
    Postgres {
        /// The connections.
        pool: sqlx::PgPool,
        /// The statement that begins a transaction in the schema that the URL names, for `begin_with`.
        begin: String,
    },
}

impl Oblivio {
    /// A new pool of up to ten connections, which are made when they are needed.
    ///
    /// # Panics
    ///
    /// Outside a Tokio runtime, as `sqlx` does.
    pub fn pool(&self) -> Pool {
        match self.address.options() {
            Options::Sqlite(options) => {
                Pool::Sqlite(SqlitePoolOptions::new().connect_lazy_with(*options))
            }
            Options::Postgres { options, begin } => {
                Pool::Postgres { pool: PgPoolOptions::new().connect_lazy_with(*options), begin }
            }
        }
    }
}
