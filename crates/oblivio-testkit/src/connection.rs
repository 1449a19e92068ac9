//! One blocking connection to SQLite, Postgres or MySQL.

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result};
use sqlx::mysql::{MySqlConnectOptions, MySqlRow};
use sqlx::postgres::{PgConnectOptions, PgRow};
use sqlx::sqlite::{SqliteConnectOptions, SqliteRow};
use sqlx::{AssertSqlSafe, Connection as _, MySqlConnection, PgConnection, SqliteConnection};
use sqlx::{Column, MySql, Row, Type, TypeInfo, ValueRef};
use tokio::runtime::Runtime;

/// An open connection, for playing the application: a transaction that `execute("BEGIN")` starts
/// keeps its locks until `COMMIT`, or until the connection is dropped.
///
/// On SQLite, foreign keys are off, as they are in an application that does not ask for them.
/// Every method blocks, so none may be called from async code.
pub struct Connection {
    /// Only `drop` takes it, because closing needs ownership.
    driver: Option<Driver>,
    runtime: Runtime,
}

enum Driver {
    Sqlite(SqliteConnection),
    Postgres(PgConnection),
    MySql(MySqlConnection),
}

/// A value, with as much of its type as a comparison needs.
pub(crate) enum Cell {
    Null,
    /// From SQLite only, where one column can hold both `1` and `'1'`.
    Number(String),
    Text(String),
    Bytes(Vec<u8>),
}

/// The named cells of one row.
pub(crate) type Record = Vec<(String, Cell)>;

impl Connection {
    /// Connects the way that the binary would, to a URL from [`Scratch`](crate::Scratch).
    pub fn open(url: &str) -> Result<Self> {
        match url.strip_prefix("sqlite://") {
            Some(path) => Self::sqlite(Path::new(path)),
            None if url.starts_with("mysql://") => Self::mysql(&url.parse()?),
            // PgBouncer refuses start-up parameters that it cannot track.
            None => Self::postgres(&url.parse::<PgConnectOptions>()?.extra_float_digits(None)),
        }
    }

    pub(crate) fn sqlite(path: &Path) -> Result<Self> {
        let options = SqliteConnectOptions::new()
            .filename(path)
            .foreign_keys(false)
            .busy_timeout(Duration::from_secs(30));
        Self::new(async {
            let connection = SqliteConnection::connect_with(&options).await?;
            Ok(Driver::Sqlite(connection))
        })
    }

    pub(crate) fn postgres(options: &PgConnectOptions) -> Result<Self> {
        Self::new(async { Ok(Driver::Postgres(PgConnection::connect_with(options).await?)) })
    }

    pub(crate) fn mysql(options: &MySqlConnectOptions) -> Result<Self> {
        // The driver would otherwise add to the server's `sql_mode`.
        let options = options.clone().pipes_as_concat(false).no_engine_substitution(false);
        Self::new(async { Ok(Driver::MySql(MySqlConnection::connect_with(&options).await?)) })
    }

    fn new(connect: impl Future<Output = sqlx::Result<Driver>>) -> Result<Self> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let driver = Some(runtime.block_on(connect).context("cannot connect")?);
        Ok(Self { driver, runtime })
    }

    /// Runs any number of statements. Postgres runs them in one transaction unless they say otherwise.
    pub fn execute(&mut self, script: &str) -> Result<()> {
        self.records(script).map(drop)
    }

    /// The rows of a query, each value as the database spells it: true is `t` on Postgres and `1`
    /// elsewhere. Bytes are hexadecimal after `\x` on all.
    pub fn query(&mut self, sql: &str) -> Result<Vec<Vec<Option<String>>>> {
        let spell = |row: Record| row.into_iter().map(|(_, cell)| cell.into_text()).collect();
        Ok(self.records(sql)?.into_iter().map(spell).collect())
    }

    /// Whether the first value of a query is true. NULL is false, and no row is an error.
    pub fn holds(&mut self, sql: &str) -> Result<bool> {
        let value = self.query(sql)?.into_iter().flatten().next();
        let value = value.with_context(|| format!("no row from `{}`", sql.trim()))?;
        Ok(!matches!(value.as_deref(), None | Some("" | "f" | "0" | "0.0")))
    }

    pub(crate) fn records(&mut self, sql: &str) -> Result<Vec<Record>> {
        // Unprepared, so that a server sends values of every type as text.
        let statements = sqlx::raw_sql(AssertSqlSafe(sql));
        let driver = self.driver.as_mut().context("the connection is closed")?;
        let records: sqlx::Result<_> = self.runtime.block_on(async {
            match driver {
                Driver::Sqlite(connection) => {
                    let rows = statements.fetch_all(connection).await?;
                    rows.iter().map(|row| record(row, sqlite_cell)).collect()
                }
                Driver::Postgres(connection) => {
                    let rows = statements.fetch_all(connection).await?;
                    rows.iter().map(|row| record(row, postgres_cell)).collect()
                }
                // MySQL alone takes an empty script for an error.
                Driver::MySql(_) if sql.trim().is_empty() => Ok(Vec::new()),
                Driver::MySql(connection) => {
                    let rows = statements.fetch_all(connection).await?;
                    rows.iter().map(|row| record(row, mysql_cell)).collect()
                }
            }
        });
        records.with_context(|| format!("cannot run `{:.200}`", sql.trim()))
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        // SQLite would otherwise close on another thread, and hold its locks into the test's next step.
        let _ = match self.driver.take() {
            Some(Driver::Sqlite(connection)) => self.runtime.block_on(connection.close()),
            Some(Driver::Postgres(connection)) => self.runtime.block_on(connection.close()),
            Some(Driver::MySql(connection)) => self.runtime.block_on(connection.close()),
            None => Ok(()),
        };
    }
}

impl Cell {
    fn into_text(self) -> Option<String> {
        match self {
            Self::Null => None,
            Self::Number(text) | Self::Text(text) => Some(text),
            Self::Bytes(bytes) => Some(format!("\\x{}", hex::encode(bytes))),
        }
    }
}

fn record<R: Row>(row: &R, cell: fn(&R, usize) -> sqlx::Result<Cell>) -> sqlx::Result<Record> {
    let columns = row.columns().iter();
    columns.map(|column| Ok((column.name().to_owned(), cell(row, column.ordinal())?))).collect()
}

fn sqlite_cell(row: &SqliteRow, index: usize) -> sqlx::Result<Cell> {
    let value = row.try_get_raw(index)?;
    if value.is_null() {
        return Ok(Cell::Null);
    }
    Ok(match value.type_info().name() {
        "INTEGER" => Cell::Number(row.try_get_unchecked::<i64, _>(index)?.to_string()),
        "REAL" => Cell::Number(format!("{:?}", row.try_get_unchecked::<f64, _>(index)?)),
        "BLOB" => Cell::Bytes(row.try_get_unchecked(index)?),
        // SQLite does not check that text is UTF-8.
        _ => match String::from_utf8(row.try_get_unchecked(index)?) {
            Ok(text) => Cell::Text(text),
            Err(error) => Cell::Bytes(error.into_bytes()),
        },
    })
}

fn postgres_cell(row: &PgRow, index: usize) -> sqlx::Result<Cell> {
    let value = row.try_get_raw(index)?;
    Ok(if value.is_null() {
        Cell::Null
    } else if value.type_info().name() == "BYTEA" {
        Cell::Bytes(row.try_get_unchecked(index)?)
    } else {
        Cell::Text(row.try_get_unchecked(index)?)
    })
}

fn mysql_cell(row: &MySqlRow, index: usize) -> sqlx::Result<Cell> {
    let value = row.try_get_raw(index)?;
    if value.is_null() {
        return Ok(Cell::Null);
    }
    let kind = value.type_info();
    let is_binary =
        ["BINARY", "BLOB", "BIT", "GEOMETRY"].iter().any(|end| kind.name().ends_with(end));
    // The driver gives text in a `_bin` collation a binary type's name, but does take it as text.
    Ok(if is_binary && !<str as Type<MySql>>::compatible(&kind) {
        Cell::Bytes(row.try_get_unchecked(index)?)
    } else {
        Cell::Text(row.try_get_unchecked(index)?)
    })
}
