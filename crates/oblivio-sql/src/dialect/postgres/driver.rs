//! Connects to PostgreSQL, and turns its values and errors into ours.

use std::time::Duration;

use oblivio_core::value::Value;
use sqlx::postgres::{PgArguments, PgConnectOptions, PgDatabaseError, PgRow};
use sqlx::query::Query;
use sqlx::{ConnectOptions, PgConnection, Postgres, Row, TypeInfo, ValueRef};

use crate::error::{Error, ErrorKind, LOCKED, READ_ONLY, Result, TRIGGER_REFUSED};
use crate::statement::Param;

const CONNECT_TIMEOUT: Duration = Duration::from_secs(15);

pub(crate) async fn connect(options: &PgConnectOptions) -> Result<PgConnection> {
    // The driver's log would hold the policy's SQL.
    let options = options.clone().disable_statement_logging();
    match tokio::time::timeout(CONNECT_TIMEOUT, options.connect()).await {
        Ok(connected) => connected.map_err(|error| explain(&error)),
        Err(_) => Err(Error::failed("the server did not answer; check the host and the port")),
    }
}

type PgQuery<'q> = Query<'q, Postgres, PgArguments>;

pub(crate) fn bind(query: PgQuery<'_>, param: Param) -> PgQuery<'_> {
    match param {
        Param::One(Value::Int(number)) => query.bind(number),
        Param::One(Value::Blob(bytes)) => query.bind(bytes),
        Param::One(value) => query.bind(value.to_text()),
        Param::Integers(numbers) => query.bind(numbers),
        Param::Texts(texts) => query.bind(texts),
    }
}

pub(crate) fn decode(row: &PgRow) -> sqlx::Result<Vec<Value>> {
    let cell = |at: usize| {
        let raw = row.try_get_raw(at)?;
        Ok(match raw.type_info().name() {
            _ if raw.is_null() => Value::Null,
            "INT8" => Value::Int(row.try_get_unchecked(at)?),
            "INT4" => Value::Int(row.try_get_unchecked::<i32, _>(at)?.into()),
            "BYTEA" => Value::Blob(row.try_get_unchecked(at)?),
            "BOOL" => Value::Int(row.try_get_unchecked::<bool, _>(at)?.into()),
            _ => Value::Text(row.try_get_unchecked(at)?),
        })
    };
    (0..row.len()).map(cell).collect()
}

/// The server's own words are passed on only for the classes of error in which they hold nothing
/// but names. Its `DETAIL` quotes rows, and never is.
pub(super) fn explain(error: &sqlx::Error) -> Error {
    let server = error.as_database_error().and_then(|e| e.try_downcast_ref::<PgDatabaseError>());
    let Some(server) = server else { return Error::of_driver(error) };
    let (code, words) = (server.code(), server.message());
    let raised = matches!(server.routine(), Some("exec_stmt_raise" | "exec_stmt_assert"));
    let (kind, message) = match (code.get(..2).unwrap_or_default(), code) {
        _ if raised => (ErrorKind::Failed, TRIGGER_REFUSED.to_owned()),
        (_, "55P03" | "40P01" | "40001") => (ErrorKind::Busy, LOCKED.to_owned()),
        (_, "25006") => (ErrorKind::Failed, READ_ONLY.to_owned()),
        (_, "42501") => {
            (ErrorKind::Statement, format!("{words}; `oblivio check` prints the grants needed"))
        }
        ("28", _) => {
            (ErrorKind::Failed, format!("{words}; check the user and the password in the URL"))
        }
        ("22", _) => {
            (ErrorKind::BadValue, format!("a value does not fit its type (SQLSTATE {code})"))
        }
        ("42" | "0A" | "3F", _) => (ErrorKind::Statement, words.to_owned()),
        ("08" | "21" | "23" | "25" | "27" | "3D" | "53" | "54" | "55" | "57" | "58", _) => {
            (ErrorKind::Failed, words.to_owned())
        }
        _ => {
            (ErrorKind::Failed, format!("the server gave SQLSTATE {code}; its log has the details"))
        }
    };
    Error::new(kind, message)
}
