//! Turns PostgreSQL's values and errors into ours.

use oblivio_core::value::Value;
use sqlx::postgres::{PgArguments, PgDatabaseError, PgRow};
use sqlx::query::Query;
use sqlx::{Column, Postgres, Row};

use crate::error::{Error, ErrorKind, LOCKED, READ_ONLY, TRIGGER_REFUSED};
use crate::statement::Param;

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
    // The numbers of these types in `pg_type` never change.
    const BOOL: u32 = 16;
    const BYTEA: u32 = 17;
    const INT8: u32 = 20;
    const INT4: u32 = 23;
    let mut cells = Vec::with_capacity(row.len());
    for (at, column) in row.columns().iter().enumerate() {
        let cell = match column.type_info().oid().map(|oid| oid.0) {
            Some(INT8) => row.try_get_unchecked::<Option<_>, _>(at)?.map(Value::Int),
            Some(INT4) => {
                row.try_get_unchecked::<Option<i32>, _>(at)?.map(|n| Value::Int(n.into()))
            }
            Some(BOOL) => {
                row.try_get_unchecked::<Option<bool>, _>(at)?.map(|b| Value::Int(b.into()))
            }
            Some(BYTEA) => row.try_get_unchecked::<Option<_>, _>(at)?.map(Value::Blob),
            _ => row.try_get_unchecked::<Option<_>, _>(at)?.map(Value::Text),
        };
        cells.push(cell.unwrap_or(Value::Null));
    }
    Ok(cells)
}

/// The server's own words are passed on only for the classes of error in which they hold nothing
/// but names. Its `DETAIL` quotes rows, and never is.
pub(super) fn explain(error: &sqlx::Error) -> Error {
    let server = error.as_database_error().and_then(|e| e.try_downcast_ref::<PgDatabaseError>());
    let Some(server) = server else { return Error::of_driver(error) };
    let (code, words) = (server.code(), server.message());
    let raised = matches!(server.routine(), Some("exec_stmt_raise" | "exec_stmt_assert"));
    let (kind, message) = match (code.get(..2).unwrap_or_default(), code) {
        _ if raised => (ErrorKind::Trigger, TRIGGER_REFUSED.to_owned()),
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
        ("08", _) | (_, "25P03" | "57P01" | "57P02" | "57P03") => {
            (ErrorKind::Disconnected, words.to_owned())
        }
        ("21" | "23" | "25" | "27" | "3D" | "53" | "54" | "55" | "57" | "58", _) => {
            (ErrorKind::Failed, words.to_owned())
        }
        _ => {
            (ErrorKind::Failed, format!("the server gave SQLSTATE {code}; its log has the details"))
        }
    };
    Error::new(kind, message)
}
