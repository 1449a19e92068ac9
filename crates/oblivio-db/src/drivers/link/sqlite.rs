//! Opens an SQLite file, and converts its values.

use std::path::Path;
use std::time::Duration;

use futures_util::{FutureExt, TryStreamExt};
use oblivio_core::value::Value;
use sqlx::query::Query;
use sqlx::sqlite::{SqliteArguments, SqliteConnectOptions, SqliteRow};
use sqlx::{ConnectOptions, Either, Executor, Row, Sqlite, SqliteConnection, TypeInfo, ValueRef};

use super::link_error;
use crate::dialect::{dialect_of, explain_failure};
use crate::error::{Error, Result};
use crate::link::{DatabaseKind, LinkError, Visit};
use crate::statement::Param;

/// How many rows the connection's thread may read ahead.
const BUFFERED_ROWS: usize = 1_024;
/// In about this time, that thread fills the buffer.
const FILLING_TIME: Duration = Duration::from_micros(500);

/// 16 MiB, which holds the index pages that one batch changes. With less, SQLite writes them twice.
const CACHE_SIZE: &str = "-16384";

pub(crate) fn options(path: &Path, read_only: bool) -> SqliteConnectOptions {
    let options = SqliteConnectOptions::new().filename(path).read_only(read_only);
    options.pragma("secure_delete", "ON").disable_statement_logging()
}

pub(crate) async fn connect(path: &Path, read_only: bool) -> Result<SqliteConnection> {
    if path.is_dir() {
        return Err(Error::input("it is a folder; give the database's file"));
    }
    if !path.is_file() {
        return Err(Error::input("there is no such file; check the database's URL"));
    }
    // Foreign keys are off so that no `ON DELETE` decides anything. The rules keep them whole.
    let options = options(path, read_only).foreign_keys(false).row_buffer_size(BUFFERED_ROWS);
    options
        .pragma("cache_size", CACHE_SIZE)
        .connect()
        .await
        .map_err(|error| explain_failure(dialect_of(DatabaseKind::Sqlite), link_error(error)))
}

type SqliteQuery<'q> = Query<'q, Sqlite, SqliteArguments>;

pub(crate) fn bind(query: SqliteQuery<'_>, param: Param) -> SqliteQuery<'_> {
    match param {
        Param::One(Value::Int(number)) => query.bind(number),
        Param::One(Value::Real(number)) => query.bind(number),
        Param::One(Value::Text(text)) => query.bind(text),
        Param::One(Value::Blob(bytes)) => query.bind(bytes),
        Param::One(Value::Null) => query.bind(None::<i64>),
        Param::Integers(_) | Param::Texts(_) => unreachable!("this dialect makes no arrays"),
    }
}

/// Runs a query, and returns the number of rows that it changed.
pub(super) async fn fetch(
    connection: &mut SqliteConnection,
    query: SqliteQuery<'_>,
    visit: Visit<'_>,
) -> Result<u64, LinkError> {
    let (mut results, mut changed, mut rows) = (connection.fetch_many(query), 0, 0);
    loop {
        let result = match results.try_next().now_or_never() {
            Some(result) => result,
            None => {
                // To be woken for every row of a long result takes longer than to read it.
                if rows > BUFFERED_ROWS / 4 {
                    tokio::time::sleep(FILLING_TIME).await;
                }
                results.try_next().await
            }
        };
        match result.map_err(link_error)? {
            None => return Ok(changed),
            Some(Either::Left(done)) => changed += done.rows_affected(),
            Some(Either::Right(row)) => {
                rows += 1;
                visit(decode(&row).map_err(link_error)?)?;
            }
        }
    }
}

pub(crate) fn decode(row: &SqliteRow) -> sqlx::Result<Vec<Value>> {
    let cell = |at: usize| {
        let raw = row.try_get_raw(at)?;
        Ok(match raw.type_info().name() {
            _ if raw.is_null() => Value::Null,
            "INTEGER" => Value::Int(row.try_get_unchecked(at)?),
            "REAL" => Value::Real(row.try_get_unchecked(at)?),
            "BLOB" => Value::Blob(row.try_get_unchecked(at)?),
            _ => match row.try_get_unchecked(at) {
                Ok(text) => Value::Text(text),
                Err(_) => Value::Blob(row.try_get_unchecked(at)?),
            },
        })
    };
    (0..row.len()).map(cell).collect()
}
