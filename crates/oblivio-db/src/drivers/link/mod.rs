//! Sends one request through whichever driver, and hands on its rows.

use futures_util::TryStreamExt;
use futures_util::future::BoxFuture;
use sqlx::{AssertSqlSafe, Executor, MySqlConnection, PgConnection, SqliteConnection};

use crate::dialect::{Dialect, mysql, postgres, sqlite};
use crate::error::Error;
use crate::read::Visit;
use crate::statement::Param;

/// A connection that is lent.
pub enum Driver<'c> {
    /// To SQLite.
    Sqlite(&'c mut SqliteConnection),
    /// To Postgres.
    Postgres(&'c mut PgConnection),
    /// To MySQL or MariaDB.
    MySql(&'c mut MySqlConnection),
}

pub(crate) enum Request {
    Statement(String, Vec<Param>),
    /// Any number of statements, which take no parameters.
    Script(String),
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum Failure {
    #[error(transparent)]
    Driver(#[from] sqlx::Error),
    /// One that is in Oblivio's words already.
    #[error(transparent)]
    Own(#[from] Error),
}

impl Failure {
    pub fn explain(self, dialect: &dyn Dialect) -> Error {
        match self {
            Self::Driver(error) => dialect.explain(&error),
            Self::Own(error) => error,
        }
    }
}

impl Driver<'_> {
    /// Sends `request` after the comment `mark`. Returns how many rows it changed.
    pub(crate) fn exchange<'a>(
        &'a mut self,
        request: Request,
        mark: &'a str,
        visit: Visit<'a>,
    ) -> BoxFuture<'a, Result<u64, Failure>> {
        Box::pin(async move {
            let (text, params) = match request {
                Request::Statement(text, params) => {
                    (format!("/* oblivio */ {mark}{text}"), Some(params))
                }
                Request::Script(text) => (format!("{mark}{text}"), None),
            };
            let (text, mut changed) = (AssertSqlSafe(text), 0);
            // The drivers share these methods but no trait that has them all.
            macro_rules! drive {
                ($connection:expr, $module:ident, bound $params:expr) => {{
                    // Named statements would outlive the transaction, which a pooler does not allow.
                    let query = sqlx::query(text).persistent(false);
                    drive!($connection, $module, $params.into_iter().fold(query, $module::bind))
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
            match (self, params) {
                (Self::Sqlite(to), Some(params)) => drive!(to, sqlite, bound params),
                (Self::Sqlite(to), None) => drive!(to, sqlite, sqlx::raw_sql(text)),
                (Self::Postgres(to), Some(params)) => drive!(to, postgres, bound params),
                (Self::Postgres(to), None) => drive!(to, postgres, sqlx::raw_sql(text)),
                (Self::MySql(to), _) => drive!(to, mysql, sqlx::raw_sql(text)),
            }
            Ok(changed)
        })
    }
}
