//! The seam between Oblivio and a driver: one request goes in, and rows or a plain error come out.

use futures_util::future::BoxFuture;
use oblivio_core::value::Value;

use crate::error::{Error, Result};
use crate::statement::Param;

/// Begins each statement, so that a database's operator can tell Oblivio's from the application's.
const TAG: &str = "/* oblivio */ ";

/// The databases that Oblivio supports.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DatabaseKind {
    /// SQLite.
    Sqlite,
    /// PostgreSQL.
    Postgres,
    /// MySQL or MariaDB.
    MySql,
}

/// Receives each row as it arrives. An error ends the request.
pub type Visit<'a> = &'a mut (dyn FnMut(Vec<Value>) -> Result<()> + Send);

/// A connection to a database, through any driver.
///
/// A [`Session`](crate::Session) sends its own `BEGIN` and `COMMIT`, so a link must add none.
pub trait Link: Send + Sync {
    /// The kind of database at the other end, which chooses the dialect.
    fn kind(&self) -> DatabaseKind;

    /// Runs `request` and passes each row to `visit`. Returns how many rows it changed.
    fn run<'a>(
        &'a mut self,
        request: Request,
        visit: Visit<'a>,
    ) -> BoxFuture<'a, Result<u64, LinkError>>;

    /// Whether it can bind parameters. If not, it gets values as literals.
    fn takes_parameters(&self) -> bool {
        true
    }

    /// Tells a link that keeps idle transactions alive whether one is open.
    fn set_in_transaction(&mut self, _is_open: bool) {}

    /// Tells a link that can [reconnect](Self::reconnect) which
    /// [instance](crate::Session::instance) the new connection must reach.
    fn expect_instance(&mut self, _instance: &str) {}

    /// Connects again, if the last request failed only because this process had kept the server
    /// waiting. Returns whether it did.
    fn reconnect(&mut self) -> BoxFuture<'_, bool> {
        Box::pin(async { false })
    }
}

/// SQL for a [`Link`] to run.
#[derive(Debug)]
pub struct Request {
    /// The placeholders are `?` for SQLite and `$1`, `$2`, ... for Postgres. MySQL gets none.
    pub text: String,
    /// The value of each placeholder.
    pub params: Vec<Param>,
    /// How to send it.
    pub kind: RequestKind,
}

/// How a [`Request`] is sent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RequestKind {
    /// One statement. It must not stay prepared, which a transaction pooler does not allow.
    Statement,
    /// Any number of statements, with no parameters.
    Script,
    /// One statement for SQLite that is sent often, and so is worth keeping prepared.
    Cached {
        /// Tunes the connection before its first such statement. A link may skip it.
        setup: &'static str,
    },
}

impl Request {
    pub(crate) fn statement(text: &str, params: Vec<Param>) -> Self {
        Self { text: format!("{TAG}{text}"), params, kind: RequestKind::Statement }
    }

    pub(crate) fn script(text: impl Into<String>) -> Self {
        Self { text: text.into(), params: Vec::new(), kind: RequestKind::Script }
    }

    /// Adds a comment by which it can be found among the server's running statements.
    pub(crate) fn label(&mut self, label: &str) {
        let at = if self.kind == RequestKind::Statement { TAG.len() } else { 0 };
        self.text.insert_str(at, &format!("/* {label} */ "));
    }
}

/// Why a [`Request`] failed.
#[derive(Debug)]
pub enum LinkError {
    /// The database answered with an error.
    Database(DatabaseError),
    /// The connection failed, or the [`Visit`] did.
    Other(Error),
}

impl LinkError {
    /// A failure that is not the database's answer. The message must quote no data.
    pub fn failed(message: &str) -> Self {
        Error::failed(message).into()
    }
}

impl From<Error> for LinkError {
    fn from(error: Error) -> Self {
        Self::Other(error)
    }
}

/// An error as the database reported it. The dialect turns it into an [`Error`] that quotes no data.
#[derive(Debug, Default)]
pub struct DatabaseError {
    /// The SQLSTATE, or SQLite's extended result code in decimal.
    pub code: String,
    /// MySQL's error number, and 0 for the other databases.
    pub number: u16,
    /// The Postgres routine that reported it, which tells a trigger's `RAISE` from other errors.
    pub routine: Option<String>,
    /// The primary message. It can quote the application's data.
    pub message: String,
}
