//! [`Link`] for sqlx's connections.

mod lent;
pub(super) mod mysql;
mod postgres;
pub(super) mod sqlite;

use futures_util::TryStreamExt;
use futures_util::future::BoxFuture;
use sqlx::mysql::MySqlDatabaseError;
use sqlx::postgres::PgDatabaseError;
use sqlx::{
    AssertSqlSafe, Connection as _, Executor, MySqlConnection, PgConnection, SqliteConnection,
};

pub use self::lent::LentConnection;
pub use self::mysql::JOIN_TEXT_BY_PIPES;
use crate::error::{Error, ErrorKind, Result};
use crate::link::{DatabaseError, DatabaseKind, Link, LinkError, Request, RequestKind, Visit};

/// Runs a query and evaluates to the number of rows that it changed. It is a macro since sqlx's
/// drivers share these methods, but no trait that has them all.
macro_rules! fetch {
    ($connection:expr, $query:expr, $decode:path, $visit:expr) => {{
        let (mut results, mut changed) = ($connection.fetch_many($query), 0);
        while let Some(result) = results.try_next().await.map_err(link_error)? {
            match result {
                sqlx::Either::Left(done) => changed += done.rows_affected(),
                sqlx::Either::Right(row) => $visit($decode(&row).map_err(link_error)?)?,
            }
        }
        Ok(changed)
    }};
}

impl Link for SqliteConnection {
    fn kind(&self) -> DatabaseKind {
        DatabaseKind::Sqlite
    }

    fn run<'a>(
        &'a mut self,
        request: Request,
        visit: Visit<'a>,
    ) -> BoxFuture<'a, Result<u64, LinkError>> {
        Box::pin(async move {
            let text = AssertSqlSafe(request.text);
            let query = match request.kind {
                RequestKind::Script => {
                    return fetch!(self, sqlx::raw_sql(text), sqlite::decode, visit);
                }
                RequestKind::Statement => sqlx::query(text).persistent(false),
                RequestKind::Cached { setup } => {
                    if self.cached_statements_size() == 0 {
                        self.execute(setup).await.map_err(link_error)?;
                    }
                    sqlx::query(text)
                }
            };
            let query = request.params.into_iter().fold(query, sqlite::bind);
            sqlite::fetch(self, query, visit).await
        })
    }
}

impl Link for PgConnection {
    fn kind(&self) -> DatabaseKind {
        DatabaseKind::Postgres
    }

    fn run<'a>(
        &'a mut self,
        request: Request,
        visit: Visit<'a>,
    ) -> BoxFuture<'a, Result<u64, LinkError>> {
        Box::pin(async move {
            let text = AssertSqlSafe(request.text);
            if request.kind == RequestKind::Script {
                return fetch!(self, sqlx::raw_sql(text), postgres::decode, visit);
            }
            let query = sqlx::query(text).persistent(false);
            let query = request.params.into_iter().fold(query, postgres::bind);
            fetch!(self, query, postgres::decode, visit)
        })
    }
}

impl Link for MySqlConnection {
    fn kind(&self) -> DatabaseKind {
        DatabaseKind::MySql
    }

    fn run<'a>(
        &'a mut self,
        request: Request,
        visit: Visit<'a>,
    ) -> BoxFuture<'a, Result<u64, LinkError>> {
        let script = sqlx::raw_sql(AssertSqlSafe(request.text));
        Box::pin(async move { fetch!(self, script, mysql::decode, visit) })
    }
}

pub(super) fn link_error(error: sqlx::Error) -> LinkError {
    let Some(reported) = error.as_database_error() else { return driver_error(&error).into() };
    let postgres = reported.try_downcast_ref::<PgDatabaseError>();
    LinkError::Database(DatabaseError {
        code: reported.code().unwrap_or_default().into_owned(),
        number: reported.try_downcast_ref().map_or(0, MySqlDatabaseError::number),
        routine: postgres.and_then(PgDatabaseError::routine).map(str::to_owned),
        message: reported.message().to_owned(),
    })
}

/// For a failure that is not the database's own answer.
pub(super) fn driver_error(error: &sqlx::Error) -> Error {
    match error {
        sqlx::Error::Io(cause) => {
            Error::new(ErrorKind::Disconnected, format!("the connection failed: {cause}"))
        }
        sqlx::Error::ColumnDecode { .. } | sqlx::Error::Decode(_) => {
            Error::failed("the database sent a value that cannot be read")
        }
        other => Error::failed(other.to_string()),
    }
}
