//! Runs the same statements on SQLite and Postgres.

use oblivio::Connection;
use sqlx::postgres::PgRow;
use sqlx::sqlite::SqliteRow;
use sqlx::{AssertSqlSafe, Executor, FromRow, PgConnection, Postgres, Sqlite, SqliteConnection};
use tokio::sync::MutexGuard;

use crate::server::error::{Error, Result};

/// What stands for a `?`.
#[derive(Clone, Copy)]
pub(super) enum Value<'a> {
    Text(Option<&'a str>),
    Integer(i64),
}

impl<'a> Value<'a> {
    fn text(self) -> Option<&'a str> {
        if let Self::Text(text) = self { text } else { None }
    }

    fn integer(self) -> Option<i64> {
        if let Self::Integer(number) = self { Some(number) } else { None }
    }
}

impl<'a> From<&'a str> for Value<'a> {
    fn from(text: &'a str) -> Self {
        Self::Text(Some(text))
    }
}

impl<'a> From<&'a String> for Value<'a> {
    fn from(text: &'a String) -> Self {
        Self::Text(Some(text))
    }
}

impl<'a> From<Option<&'a str>> for Value<'a> {
    fn from(text: Option<&'a str>) -> Self {
        Self::Text(text)
    }
}

impl From<i64> for Value<'_> {
    fn from(number: i64) -> Self {
        Self::Integer(number)
    }
}

macro_rules! values {
    ($($value:expr),*) => { [$($crate::server::sql::link::Value::from($value)),*] };
}
pub(super) use values;

/// `?, ?, ?`.
pub(super) fn marks(count: usize) -> String {
    vec!["?"; count].join(", ")
}

/// A tuple of `String`, `i64` and `Option` of them.
pub(super) trait Tuple:
    for<'r> FromRow<'r, SqliteRow> + for<'r> FromRow<'r, PgRow> + Send + Unpin
{
}

impl<T: for<'r> FromRow<'r, SqliteRow> + for<'r> FromRow<'r, PgRow> + Send + Unpin> Tuple for T {}

/// An open transaction: the library's own, or the caller's.
pub(super) enum Link<'c> {
    /// With this process's turn to write, if it writes.
    Sqlite(sqlx::Transaction<'static, Sqlite>, Option<MutexGuard<'c, ()>>),
    Postgres(sqlx::Transaction<'static, Postgres>),
    JoinedSqlite(&'c mut SqliteConnection),
    JoinedPostgres(&'c mut PgConnection),
}

/// The drivers share their methods, but no trait that has them all.
macro_rules! on_either {
    ($link:expr, |$connection:ident| $work:expr) => {{
        macro_rules! on {
            ($lent:expr) => {{
                let $connection = $lent;
                $work
            }};
        }
        match $link {
            Link::Sqlite(transaction, _) => on!(&mut **transaction),
            Link::Postgres(transaction) => on!(&mut **transaction),
            Link::JoinedSqlite(connection) => on!(&mut **connection),
            Link::JoinedPostgres(connection) => on!(&mut **connection),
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

impl<'c> Link<'c> {
    pub fn joined(connection: Connection<'c>) -> Result<Self> {
        match connection {
            Connection::Sqlite(connection) => Ok(Self::JoinedSqlite(connection)),
            Connection::Postgres(connection) => Ok(Self::JoinedPostgres(connection)),
            _ => Err(Error::Unsupported("this kind of database")),
        }
    }

    pub fn connection(&mut self) -> Connection<'_> {
        match self {
            Self::Sqlite(transaction, _) => transaction.into(),
            Self::Postgres(transaction) => transaction.into(),
            Self::JoinedSqlite(connection) => Connection::Sqlite(connection),
            Self::JoinedPostgres(connection) => Connection::Postgres(connection),
        }
    }

    pub fn is_postgres(&self) -> bool {
        matches!(self, Self::Postgres(_) | Self::JoinedPostgres(_))
    }

    /// A locking clause. On SQLite a transaction that writes has the file to itself.
    pub fn locking(&self, clause: &'static str) -> &'static str {
        if self.is_postgres() { clause } else { "" }
    }

    /// The statement as the database wants it, and whether to keep it prepared. A transaction
    /// pooler would lose it.
    fn spell(&self, sql: &str) -> (AssertSqlSafe<String>, bool) {
        if !self.is_postgres() {
            return (AssertSqlSafe(sql.to_owned()), true);
        }
        let mut pieces = sql.split('?');
        let first = pieces.next().unwrap_or_default().to_owned();
        let numbered =
            pieces.zip(1..).fold(first, |sql, (piece, at)| sql + "$" + &at.to_string() + piece);
        (AssertSqlSafe(numbered), false)
    }

    pub async fn all<T: Tuple>(&mut self, sql: &str, values: &[Value<'_>]) -> Result<Vec<T>> {
        let (sql, is_kept) = self.spell(sql);
        on_either!(self, |connection| {
            Ok(bound!(sqlx::query_as(sql).persistent(is_kept), values)
                .fetch_all(connection)
                .await?)
        })
    }

    /// The row of a statement that always has one.
    pub async fn one<T: Tuple>(&mut self, sql: &str, values: &[Value<'_>]) -> Result<T> {
        Ok(self.all(sql, values).await?.pop().ok_or(sqlx::Error::RowNotFound)?)
    }

    pub async fn any(&mut self, sql: &str, values: &[Value<'_>]) -> Result<bool> {
        Ok(!self.all::<()>(sql, values).await?.is_empty())
    }

    /// Returns how many rows it changed.
    pub async fn run(&mut self, sql: &str, values: &[Value<'_>]) -> Result<u64> {
        let (sql, is_kept) = self.spell(sql);
        on_either!(self, |connection| {
            let query = bound!(sqlx::query(sql).persistent(is_kept), values);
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
            let list = vec![format!("({})", marks(N)); tuples.len()].join(", ");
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
        let (sql, _) = self.spell(&format!("{before} SELECT * FROM unnest({}) {after}", marks(N)));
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
            _ => Err(Error::Unsupported("arrays")),
        }
    }

    /// Runs statements that take no values.
    pub async fn script(&mut self, sql: &str) -> Result<()> {
        let script = sqlx::raw_sql(AssertSqlSafe(sql));
        on_either!(self, |connection| connection.execute(script).await.map(drop))?;
        Ok(())
    }

    /// The caller's transaction stays open.
    pub async fn commit(self) -> Result<()> {
        match self {
            Self::Sqlite(transaction, _turn) => transaction.commit().await?,
            Self::Postgres(transaction) => transaction.commit().await?,
            Self::JoinedSqlite(_) | Self::JoinedPostgres(_) => {}
        }
        Ok(())
    }
}
