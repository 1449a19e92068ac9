//! Connects to MySQL or MariaDB, and converts their values.

use oblivio_core::value::Value;
use sqlx::mysql::{MySqlConnectOptions, MySqlRow};
use sqlx::{AssertSqlSafe, Column, ConnectOptions, Executor, MySqlConnection, Row, TypeInfo};

use crate::dialect::LONGEST_IDLE;
use crate::dialect::mysql::cell_of_bytes;

/// Has `||` join text. Vitess refuses it, which matters only to a statement that has `||`.
pub const JOIN_TEXT_BY_PIPES: &str =
    "SET sql_mode = CONCAT_WS(',', NULLIF(@@sql_mode, ''), 'PIPES_AS_CONCAT')";

/// A chain of replies can be longer than the 1,000 steps that a recursive query may take by default.
const DEEP_RECURSION: &str = " /*!80003 , cte_max_recursion_depth = 4294967295 */ \
    /*M!100202 , max_recursive_iterations = 4294967295 */";

/// `READ COMMITTED` takes no gap locks, which would hold up other people's inserts. Strict mode
/// refuses a value that would be cut, and the modes left out refuse values that old rows hold.
fn settings(more_modes: &str, most_rows: u64, more: &str) -> AssertSqlSafe<String> {
    let idle = LONGEST_IDLE.as_secs();
    AssertSqlSafe(format!(
        "SET SESSION TRANSACTION ISOLATION LEVEL READ COMMITTED; \
         SET sql_mode = 'STRICT_ALL_TABLES,NO_AUTO_VALUE_ON_ZERO{more_modes}', sql_safe_updates = 0, \
         sql_select_limit = {most_rows}, foreign_key_checks = 1, completion_type = 'NO_CHAIN', \
         net_read_timeout = {idle}, net_write_timeout = {idle}{more}"
    ))
}

pub(crate) async fn connect(options: &MySqlConnectOptions) -> sqlx::Result<MySqlConnection> {
    let mut connection = options.connect().await?;
    match connection.execute(settings(",PIPES_AS_CONCAT", u64::MAX, DEEP_RECURSION)).await {
        // Vitess refuses that mode, and has no room for that number.
        Err(sqlx::Error::Database(_)) => connection.execute(settings("", u64::MAX / 2, "")).await,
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
        let bytes = row.try_get_unchecked::<Option<&[u8]>, _>(at)?;
        // An unsigned number beyond `i64` stays text.
        let number =
            bytes.filter(|_| is_integer).and_then(|it| str::from_utf8(it).ok()?.parse().ok());
        cells.push(number.map_or_else(|| bytes.map_or(Value::Null, cell_of_bytes), Value::Int));
    }
    Ok(cells)
}
