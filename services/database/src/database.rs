//! Begins transactions on a pool.

use oblivio::Pool;
use sqlx::{AssertSqlSafe, Result};
use tokio::sync::Mutex;

use crate::transaction::{DbTransaction, Row};
use crate::value::Value;

/// A pool of connections to SQLite or Postgres.
#[derive(Debug)]
pub struct Database {
    /// The connections.
    pub pool: Pool,
    /// Queues this process's writers on SQLite, where they would otherwise sleep and retry.
    pub write_lock: Mutex<()>,
}

impl Database {
    /// Does not connect. Check [`Self::is_supported`] before the first statement.
    pub fn new(pool: Pool) -> Self {
        Self { pool, write_lock: Mutex::default() }
    }

    /// Whether the pool is on SQLite or Postgres.
    pub fn is_supported(&self) -> bool {
        matches!(self.pool, Pool::Sqlite(_) | Pool::Postgres { .. })
    }

    /// Begins a transaction that takes no lock at first. `on_postgres` is appended to its `BEGIN`.
    pub async fn begin(&self, on_postgres: &str) -> Result<DbTransaction<'_>> {
        match &self.pool {
            Pool::Sqlite(pool) => Ok(DbTransaction::Sqlite(pool.begin().await?, None)),
            Pool::Postgres { pool, begin, .. } => {
                let begin = AssertSqlSafe(format!("{begin}{on_postgres}"));
                Ok(DbTransaction::Postgres(pool.begin_with(begin).await?))
            }
            _ => Err(sqlx::Error::Configuration("this needs SQLite or Postgres".into())),
        }
    }

    /// Begins a transaction that writes. `on_sqlite` is put in front of its `BEGIN`.
    pub async fn begin_write(&self, on_sqlite: &str) -> Result<DbTransaction<'_>> {
        let Pool::Sqlite(pool) = &self.pool else { return self.begin("").await };
        let lock = self.write_lock.lock().await;
        let begin = AssertSqlSafe(format!("{on_sqlite}BEGIN IMMEDIATE"));
        Ok(DbTransaction::Sqlite(pool.begin_with(begin).await?, Some(lock)))
    }

    /// Runs one statement that changes nothing.
    pub async fn read<T: Row>(&self, sql: &str, values: &[Value<'_>]) -> Result<Vec<T>> {
        // On Postgres only a transaction has the URL's schema.
        let Pool::Sqlite(pool) = &self.pool else { return self.write(sql, values).await };
        let mut connection = pool.acquire().await?;
        DbTransaction::JoinedSqlite(&mut connection).all(sql, values).await
    }

    /// Runs one statement, and commits it.
    pub async fn write<T: Row>(&self, sql: &str, values: &[Value<'_>]) -> Result<Vec<T>> {
        let mut transaction = self.begin_write("").await?;
        let rows = transaction.all(sql, values).await?;
        transaction.commit().await.map(|()| rows)
    }

    /// Closes the pool.
    pub async fn close(&self) {
        match &self.pool {
            Pool::Sqlite(pool) => pool.close().await,
            Pool::Postgres { pool, .. } => pool.close().await,
            _ => {}
        }
    }
}
