//! Connects to MySQL or MariaDB, and turns their values and errors into ours.

use oblivio_core::value::Value;
use sqlx::mysql::{MySqlConnectOptions, MySqlDatabaseError, MySqlRow};
use sqlx::{AssertSqlSafe, Column, ConnectOptions, Executor, MySqlConnection, Row, TypeInfo};

use crate::dialect::LONGEST_IDLE;
use crate::error::{Error, ErrorKind, LOCKED, READ_ONLY, TRIGGER_REFUSED};

/// Put before a value that is bytes even where they spell text. UTF-8 never has it.
pub(super) const BYTES: u8 = 0xff;

/// Has `||` join text. Vitess refuses it, which matters only to a statement that has `||`.
pub const JOIN_TEXT_BY_PIPES: &str =
    "SET sql_mode = CONCAT_WS(',', NULLIF(@@sql_mode, ''), 'PIPES_AS_CONCAT')";

/// `READ COMMITTED` takes no gap locks, which would hold up other people's inserts. Strict mode
/// refuses a value that would be cut, and the modes left out refuse values that old rows hold.
fn settings(more_modes: &str, most_rows: u64) -> AssertSqlSafe<String> {
    let idle = LONGEST_IDLE.as_secs();
    AssertSqlSafe(format!(
        "SET SESSION TRANSACTION ISOLATION LEVEL READ COMMITTED; \
         SET sql_mode = 'STRICT_ALL_TABLES,NO_AUTO_VALUE_ON_ZERO{more_modes}', sql_safe_updates = 0, \
         sql_select_limit = {most_rows}, foreign_key_checks = 1, completion_type = 'NO_CHAIN', \
         net_read_timeout = {idle}, net_write_timeout = {idle}"
    ))
}

pub(crate) async fn connect(options: &MySqlConnectOptions) -> sqlx::Result<MySqlConnection> {
    let mut connection = options.connect().await?;
    match connection.execute(settings(",PIPES_AS_CONCAT", u64::MAX)).await {
        // Vitess refuses that mode, and has no room for that number.
        Err(sqlx::Error::Database(_)) => connection.execute(settings("", u64::MAX / 2)).await,
        set => set,
    }?;
    Ok(connection)
}

/// Every value arrives as its text.
pub(crate) fn decode(row: &MySqlRow) -> sqlx::Result<Vec<Value>> {
    let mut cells = Vec::with_capacity(row.len());
    for (at, column) in row.columns().iter().enumerate() {
        let name = column.type_info().name();
        let is_integer = name.contains("INT") || name == "BOOLEAN";
        cells.push(match row.try_get_unchecked::<Option<&[u8]>, _>(at)? {
            None => Value::Null,
            Some([BYTES, bytes @ ..]) => Value::Blob(bytes.to_vec()),
            Some(bytes) => match std::str::from_utf8(bytes) {
                // An unsigned number beyond `i64` stays text.
                Ok(text) if is_integer => text.parse().map_or_else(|_| text.into(), Value::Int),
                Ok(text) => text.into(),
                Err(_) => Value::Blob(bytes.to_vec()),
            },
        });
    }
    Ok(cells)
}

pub(super) fn server_error(error: &sqlx::Error) -> Option<&MySqlDatabaseError> {
    error.as_database_error()?.try_downcast_ref()
}

/// The server's own words are passed on only for the errors in which they hold nothing but names.
pub(super) fn explain(error: &sqlx::Error) -> Error {
    let Some(server) = server_error(error) else {
        return match error {
            sqlx::Error::Configuration(cause) if cause.to_string().contains("RSA") => {
                Error::failed(
                    "this user's password can be sent only over TLS or a socket; \
                 add `ssl-mode=required` or `socket=PATH` to the URL",
                )
            }
            _ => Error::of_driver(error),
        };
    };
    let (number, words) = (server.number(), server.message());
    let class = server.code().and_then(|code| code.get(..2)).unwrap_or_default();
    let (kind, message) = match (class, number) {
        ("45", _) | (_, 1643 | 1644) => (ErrorKind::Trigger, TRIGGER_REFUSED.to_owned()),
        (_, 1205 | 3572) => (ErrorKind::Busy, LOCKED.to_owned()),
        (_, 1020 | 1213) => (
            ErrorKind::Busy,
            "the server rolled the whole transaction back, since it conflicted with another; run it again"
                .to_owned(),
        ),
        (_, 1290 | 1792 | 1836) => (ErrorKind::Failed, READ_ONLY.to_owned()),
        (_, 1142 | 1143 | 1227 | 1370) => {
            (ErrorKind::Statement, format!("{words}; `oblivio check` prints the grants needed"))
        }
        ("28", _) | (_, 1044 | 1049) => (
            ErrorKind::Failed,
            format!("{words}; check the user, the password and the database's name in the URL"),
        ),
        (_, 1665) => (
            ErrorKind::Statement,
            "the server logs statements, not rows; set `binlog_format` to ROW or MIXED".to_owned(),
        ),
        (_, 1062 | 1586) => {
            let key = words.rsplit_once(" for key ").map_or("key", |(_, key)| key);
            (ErrorKind::Failed, format!("a new value is a duplicate in the unique index {key}"))
        }
        ("22", _) | (_, 1265 | 1366 | 1525 | 3854) => {
            (ErrorKind::BadValue, format!("a value does not fit its type (error {number})"))
        }
        (_, 1217 | 1451) => (
            ErrorKind::Failed,
            "a row still points at it, from a table that this user cannot see or in another spelling; \
             grant SELECT on that table and give it a rule, or mend the row"
                .to_owned(),
        ),
        (_, 1064) => (ErrorKind::Statement, "the server cannot parse a statement".to_owned()),
        ("42" | "0A", _) | (_, 1052 | 1111 | 1241 | 1267 | 1270 | 1271 | 1356 | 3143 | 3593 | 4015) => {
            (ErrorKind::Statement, words.to_owned())
        }
        ("08", _) | (_, 1927 | 4031) => (ErrorKind::Disconnected, words.to_owned()),
        (_, 1048 | 1114 | 1242 | 1317 | 1364 | 1442 | 1452 | 1969 | 3024 | 3819 | 4025) => {
            (ErrorKind::Failed, words.to_owned())
        }
        _ => (ErrorKind::Failed, format!("the server gave error {number}; `perror {number}` explains it")),
    };
    Error::new(kind, message)
}
