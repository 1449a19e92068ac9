//! Opens an SQLite file, and turns its values and errors into ours.

use std::path::Path;

use oblivio_core::value::Value;
use sqlx::query::Query;
use sqlx::sqlite::{SqliteArguments, SqliteConnectOptions, SqliteRow};
use sqlx::{ConnectOptions, Executor, Row, Sqlite, SqliteConnection, TypeInfo, ValueRef};

use crate::error::{Error, ErrorKind, LOCKED, READ_ONLY, Result, TRIGGER_REFUSED};
use crate::statement::Param;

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
    let options = options(path, read_only).foreign_keys(false).row_buffer_size(256);
    options.connect().await.map_err(|error| explain(&error))
}

/// Empties the write-ahead log, which holds earlier versions of the pages.
pub(crate) async fn truncate_log(
    connection: &mut SqliteConnection,
) -> Result<Option<&'static str>> {
    // While it waits for a reader, a checkpoint keeps writers out.
    let script = sqlx::raw_sql("PRAGMA busy_timeout = 1000; PRAGMA wal_checkpoint(TRUNCATE)");
    let rows = connection.fetch_all(script).await.map_err(|error| explain(&error))?;
    let blocked = rows.last().is_some_and(|row| row.try_get(0).is_ok_and(|busy: i64| busy != 0));
    Ok(blocked.then_some(
        "a reader kept SQLite's write-ahead log from being emptied, so erased bytes may still be \
         in it; run the command again when that reader has finished",
    ))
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

pub(super) fn explain(error: &sqlx::Error) -> Error {
    const CONSTRAINT_TRIGGER: u32 = 1811;
    let Some(database) = error.as_database_error() else { return Error::of_driver(error) };
    let code = database.code().and_then(|code| code.parse::<u32>().ok()).unwrap_or_default();
    // Apart from a trigger's and a JSON function's, SQLite's messages hold only names.
    let words = database.message();
    match code & 0xff {
        _ if code == CONSTRAINT_TRIGGER => Error::new(ErrorKind::Trigger, TRIGGER_REFUSED),
        1 if words.contains("JSON") => {
            Error::new(ErrorKind::BadValue, "a condition met malformed JSON")
        }
        1 => Error::new(ErrorKind::Statement, words),
        5 | 6 => Error::new(ErrorKind::Busy, LOCKED),
        8 => Error::failed(READ_ONLY),
        14 => Error::failed("the file or its folder may not be opened; check their permissions"),
        26 => Error::input("the file is not an SQLite database, or is encrypted"),
        _ => Error::failed(words),
    }
}
