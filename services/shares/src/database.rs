//! Runs the same statements on SQLite and Postgres.

use std::sync::Arc;

use oblivio::Pool;
use sqlx::postgres::PgRow;
use sqlx::sqlite::SqliteRow;
use sqlx::{AssertSqlSafe, FromRow, PgPool, Postgres, Sqlite, SqlitePool};
use tokio::sync::{Mutex, OwnedMutexGuard};

use crate::error::{Error, Result};
use crate::slug::Slug;

pub(crate) enum Database {
    /// The lock queues this process's writers, which SQLite would have sleep and try again.
    Sqlite {
        pool: SqlitePool,
        writing: Arc<Mutex<()>>,
    },
    Postgres {
        pool: PgPool,
        begin: String,
    },
}

pub(crate) enum Transaction {
    Sqlite(sqlx::Transaction<'static, Sqlite>, OwnedMutexGuard<()>),
    Postgres(sqlx::Transaction<'static, Postgres>),
}

/// What stands for `$1`, `$2` and so on.
#[derive(Clone, Copy)]
pub(crate) enum Value<'a> {
    Text(&'a str),
    Integer(i64),
}

/// A tuple of `String`, `i64` and `Option` of them.
pub(crate) trait Row:
    for<'r> FromRow<'r, SqliteRow> + for<'r> FromRow<'r, PgRow> + Send + Unpin
{
}

impl<T: for<'r> FromRow<'r, SqliteRow> + for<'r> FromRow<'r, PgRow> + Send + Unpin> Row for T {}

/// `first` and then the slugs, with the placeholders of the slugs for an `IN (…)`. There must be one.
pub(crate) fn with_slugs<'a>(first: &[Value<'a>], slugs: &'a [Slug]) -> (String, Vec<Value<'a>>) {
    let marks: Vec<_> = (1..=slugs.len()).map(|at| format!("${}", first.len() + at)).collect();
    let slugs = slugs.iter().map(|slug| Value::Text(slug.as_str()));
    (marks.join(", "), first.iter().copied().chain(slugs).collect())
}

/// No statement is kept prepared: a transaction pooler would lose it.
macro_rules! fetch {
    ($executor:expr, $sql:expr, $values:expr) => {{
        let mut query = sqlx::query_as(AssertSqlSafe($sql)).persistent(false);
        for value in $values {
            query = match *value {
                Value::Text(text) => query.bind(text),
                Value::Integer(number) => query.bind(number),
            };
        }
        Ok(query.fetch_all($executor).await?)
    }};
}

impl Database {
    pub fn new(pool: Pool) -> Result<Self> {
        match pool {
            Pool::Sqlite(pool) => Ok(Self::Sqlite { pool, writing: Arc::default() }),
            Pool::Postgres { pool, begin, .. } => Ok(Self::Postgres { pool, begin }),
            _ => Err(Error::Setup("shares need a policy on SQLite or Postgres".into())),
        }
    }

    pub async fn begin(&self) -> Result<Transaction> {
        Ok(match self {
            Self::Sqlite { pool, writing } => {
                let turn = Arc::clone(writing).lock_owned().await;
                Transaction::Sqlite(pool.begin_with("BEGIN IMMEDIATE").await?, turn)
            }
            Self::Postgres { pool, begin } => {
                Transaction::Postgres(pool.begin_with(AssertSqlSafe(begin.clone())).await?)
            }
        })
    }

    /// Runs a statement that changes nothing.
    pub async fn read<T: Row>(&self, sql: &str, values: &[Value<'_>]) -> Result<Vec<T>> {
        match self {
            Self::Sqlite { pool, .. } => fetch!(pool, sql, values),
            // Only a transaction has the URL's schema.
            Self::Postgres { .. } => self.write(sql, values).await,
        }
    }

    /// Runs a statement, and commits it.
    pub async fn write<T: Row>(&self, sql: &str, values: &[Value<'_>]) -> Result<Vec<T>> {
        let mut transaction = self.begin().await?;
        let rows = transaction.rows(sql, values).await?;
        transaction.commit().await?;
        Ok(rows)
    }

    pub async fn close(&self) {
        match self {
            Self::Sqlite { pool, .. } => pool.close().await,
            Self::Postgres { pool, .. } => pool.close().await,
        }
    }
}

impl Transaction {
    pub async fn rows<T: Row>(&mut self, sql: &str, values: &[Value<'_>]) -> Result<Vec<T>> {
        match self {
            Self::Sqlite(transaction, _) => fetch!(&mut **transaction, sql, values),
            Self::Postgres(transaction) => fetch!(&mut **transaction, sql, values),
        }
    }

    pub async fn run(&mut self, sql: &str, values: &[Value<'_>]) -> Result<()> {
        self.rows::<()>(sql, values).await.map(drop)
    }

    pub async fn commit(self) -> Result<()> {
        Ok(match self {
            Self::Sqlite(transaction, _turn) => transaction.commit().await,
            Self::Postgres(transaction) => transaction.commit().await,
        }?)
    }
}
