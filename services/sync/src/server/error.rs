//! Why a call failed.

use crate::BoxError;
use crate::protocol::{Code, Rejection};

/// A failure, after which nothing has changed. The library's own words name no person and repeat no
/// value of a row.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// An argument is wrong.
    #[error("{0}")]
    Invalid(String),
    /// A push is over a limit.
    #[error("{0}")]
    TooLarge(String),
    /// A write of the system's cannot be made. A storage says so of a write that it can never take.
    #[error("{}", .0.reason)]
    Rejected(Rejection),
    /// Another transaction got in the way. The server has tried again, several times.
    #[error("other writes kept getting in the way; try again")]
    Conflict,
    /// The storage does not implement this.
    #[error("this storage does not implement {0}")]
    Unsupported(&'static str),
    /// The schema, a mirror and the database do not belong together.
    #[error("{0}")]
    Setup(String),
    /// The database failed.
    #[error("the sync database failed: {0}")]
    Database(#[source] sqlx::Error),
    /// The storage failed in another way.
    #[error("the sync storage failed: {0}")]
    Storage(#[source] BoxError),
    /// The application's function of this name failed. Its words could name the person, so they
    /// are only in the source.
    #[error("the application's `{0}` gave an error")]
    Hook(&'static str, #[source] BoxError),
    /// Oblivio's engine refused or failed.
    #[error(transparent)]
    Oblivio(#[from] oblivio::Error),
}

/// A result with an [`Error`].
pub type Result<T> = std::result::Result<T, Error>;

impl Error {
    /// The `seq` is filled in where the change is known.
    pub(crate) fn rejected(code: Code, reason: impl Into<String>) -> Self {
        Self::Rejected(Rejection::new(0, code, reason))
    }
}

impl From<sqlx::Error> for Error {
    fn from(error: sqlx::Error) -> Self {
        // Postgres's deadlock.
        match error.as_database_error().and_then(|error| error.code()).as_deref() {
            Some("40P01") => Self::Conflict,
            _ => Self::Database(error),
        }
    }
}

impl From<serde_json::Error> for Error {
    fn from(error: serde_json::Error) -> Self {
        let cause = format!("stored JSON is damaged ({:?}); restore a backup", error.classify());
        Self::Storage(cause.into())
    }
}
