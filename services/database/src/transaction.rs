//! Statements in an open transaction.

use oblivio::Connection;
use sqlx::postgres::PgRow;
use sqlx::sqlite::SqliteRow;
use sqlx::{
    AssertSqlSafe, Executor, FromRow, PgConnection, Postgres, Result, Sqlite, SqliteConnection,
};
use tokio::sync::MutexGuard;

use crate::value::{Value, placeholders};

/// A tuple of `String`, `i64` and `Option` of them.
pub trait Row: for<'r> FromRow<'r, SqliteRow> + for<'r> FromRow<'r, PgRow> + Send + Unpin {}

impl<T: for<'r> FromRow<'r, SqliteRow> + for<'r> FromRow<'r, PgRow> + Send + Unpin> Row for T {}

/// An open transaction: the library's own, or the caller's.
pub enum DbTransaction<'c> {
    /// The library's own on SQLite, with this process's write lock if it writes.
    Sqlite(sqlx::Transaction<'static, Sqlite>, Option<MutexGuard<'c, ()>>),
    /// The library's own on Postgres.
    Postgres(sqlx::Transaction<'static, Postgres>),
    /// The caller's on SQLite.
    JoinedSqlite(&'c mut SqliteConnection),
    /// The caller's on Postgres.
    JoinedPostgres(&'c mut PgConnection),
}

/// The drivers share their methods, but no trait that has them all.
macro_rules! on_either {
    ($transaction:expr, |$connection:ident| $work:expr) => {{
        macro_rules! on {
            ($borrowed:expr) => {{
                let $connection = $borrowed;
                $work
            }};
        }
        match $transaction {
            DbTransaction::Sqlite(transaction, _) => on!(&mut **transaction),
            DbTransaction::Postgres(transaction) => on!(&mut **transaction),
            DbTransaction::JoinedSqlite(connection) => on!(&mut **connection),
            DbTransaction::JoinedPostgres(connection) => on!(&mut **connection),
        }
    }};
}

macro_rules! bound {
    ($query:expr, $values:expr) => {
        $values.iter().fold($query, |query, value| match *value {
            Value::Text(text) => query.bind(text),
            Value::Integer(number) => query.bind(number),
        })
    };
}

impl<'c> DbTransaction<'c> {
    /// Works in the caller's transaction. `None` on another kind of database.
    pub fn joined(connection: Connection<'c>) -> Option<Self> {
        match connection {
            Connection::Sqlite(connection) => Some(Self::JoinedSqlite(connection)),
            Connection::Postgres(connection) => Some(Self::JoinedPostgres(connection)),
            _ => None,
        }
    }

    /// The connection that it is open on.
    pub fn connection(&mut self) -> Connection<'_> {
        match self {
            Self::Sqlite(transaction, _) => transaction.into(),
            Self::Postgres(transaction) => transaction.into(),
            Self::JoinedSqlite(connection) => Connection::Sqlite(connection),
            Self::JoinedPostgres(connection) => Connection::Postgres(connection),
        }
    }

    /// Whether it is on Postgres.
    pub fn is_postgres(&self) -> bool {
        matches!(self, Self::Postgres(_) | Self::JoinedPostgres(_))
    }

    /// A locking clause. On SQLite a transaction that writes has the file to itself.
    pub fn locking(&self, clause: &'static str) -> &'static str {
        if self.is_postgres() { clause } else { "" }
    }

    /// The statement as the database wants it, and whether to keep it prepared. A transaction
    /// pooler would lose it.
    fn translate(&self, sql: &str) -> (AssertSqlSafe<String>, bool) {
        if !self.is_postgres() {
            return (AssertSqlSafe(sql.to_owned()), true);
        }
        let mut pieces = sql.split('?');
        let first = pieces.next().unwrap_or_default().to_owned();
        let numbered =
            pieces.zip(1..).fold(first, |sql, (piece, at)| sql + "$" + &at.to_string() + piece);
        (AssertSqlSafe(numbered), false)
    }

    /// Every row of a statement.
    pub async fn all<T: Row>(&mut self, sql: &str, values: &[Value<'_>]) -> Result<Vec<T>> {
        let (sql, is_persistent) = self.translate(sql);
        on_either!(self, |connection| {
            let query = bound!(sqlx::query_as(sql).persistent(is_persistent), values);
            query.fetch_all(connection).await
        })
    }

    /// The row of a statement that always has one.
    pub async fn one<T: Row>(&mut self, sql: &str, values: &[Value<'_>]) -> Result<T> {
        self.all(sql, values).await?.pop().ok_or(sqlx::Error::RowNotFound)
    }

    /// Whether a statement has any row.
    pub async fn any(&mut self, sql: &str, values: &[Value<'_>]) -> Result<bool> {
        Ok(!self.all::<()>(sql, values).await?.is_empty())
    }

    /// Returns how many rows it changed.
    pub async fn run(&mut self, sql: &str, values: &[Value<'_>]) -> Result<u64> {
        let (sql, is_persistent) = self.translate(sql);
        on_either!(self, |connection| {
            let query = bound!(sqlx::query(sql).persistent(is_persistent), values);
            Ok(query.execute(connection).await?.rows_affected())
        })
    }

    /// Runs `before (?, …), (?, …) after`, unless there are no tuples.
    pub async fn run_for<const N: usize>(
        &mut self,
        before: &str,
        tuples: &[[Value<'_>; N]],
        after: &str,
    ) -> Result<u64> {
        if self.is_postgres() && tuples.len() > 1 {
            return self.run_for_arrays(before.trim_end_matches("VALUES"), tuples, after).await;
        }
        let mut changed = 0;
        // SQLite takes 32,766 values.
        for tuples in tuples.chunks(30_000 / N) {
            let list = vec![format!("({})", placeholders(N)); tuples.len()].join(", ");
            changed += self.run(&format!("{before} {list} {after}"), tuples.as_flattened()).await?;
        }
        Ok(changed)
    }

    /// Postgres plans a list of values slowly, and an array for each column at once.
    async fn run_for_arrays<const N: usize>(
        &mut self,
        before: &str,
        tuples: &[[Value<'_>; N]],
        after: &str,
    ) -> Result<u64> {
        let (sql, _) =
            self.translate(&format!("{before} SELECT * FROM unnest({}) {after}", placeholders(N)));
        let query = (0..N).fold(sqlx::query(sql).persistent(false), |query, at| {
            let cells = tuples.iter().map(|tuple| tuple[at]);
            match tuples[0][at] {
                Value::Text(_) => query.bind(Vec::from_iter(cells.map(Value::text))),
                Value::Integer(_) => query.bind(Vec::from_iter(cells.map(Value::integer))),
            }
        });
        match self.connection() {
            Connection::Postgres(connection) => {
                Ok(query.execute(connection).await?.rows_affected())
            }
            _ => Err(sqlx::Error::Configuration("only Postgres takes arrays".into())),
        }
    }

    /// Runs statements that take no values.
    pub async fn script(&mut self, sql: &str) -> Result<()> {
        let script = sqlx::raw_sql(AssertSqlSafe(sql));
        on_either!(self, |connection| connection.execute(script).await.map(drop))
    }

    /// Commits, unless it is the caller's transaction, which stays open.
    pub async fn commit(self) -> Result<()> {
        match self {
            Self::Sqlite(transaction, _turn) => transaction.commit().await?,
            Self::Postgres(transaction) => transaction.commit().await?,
            Self::JoinedSqlite(_) | Self::JoinedPostgres(_) => {}
        }
        Ok(())
    }
}
