//! The SQL in which databases differ. The engine asks for a capability by name, and never which
//! database it has.

mod control;
pub(crate) mod mysql;
pub(crate) mod postgres;
mod sqlite;
mod statements;

pub(crate) use self::control::LONGEST_IDLE;
pub use self::control::{Diagnostics, ServerQueries, Transactions};
use self::mysql::MySql;
use self::postgres::Postgres;
use self::sqlite::Sqlite;
pub use self::statements::{
    Among, Compare, Expressions, Filters, Names, TableColumn, UpdateFrom, VALUES, Writes,
};
use crate::error::Error;
use crate::link::{DatabaseKind, LinkError};

/// All that Oblivio needs to know about one kind of database.
pub trait Dialect: Writes + Transactions + ServerQueries + Diagnostics {}

impl<T: Writes + Transactions + ServerQueries + Diagnostics> Dialect for T {}

pub(crate) fn dialect_of(kind: DatabaseKind) -> &'static dyn Dialect {
    match kind {
        DatabaseKind::Sqlite => &Sqlite,
        DatabaseKind::Postgres => &Postgres,
        DatabaseKind::MySql => &MySql,
    }
}

/// An error of a link, in words that quote no data.
pub(crate) fn explain_failure(dialect: &dyn Dialect, failure: LinkError) -> Error {
    match failure {
        LinkError::Database(error) => dialect.explain(&error),
        LinkError::Other(error) => error,
    }
}
