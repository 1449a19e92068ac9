//! Why a call failed.

use super::TransportError;

/// A failure. Its message names no person and holds no value of a row.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// An argument does not fit the schema or a limit. Nothing changed.
    #[error("{0}")]
    Invalid(String),
    /// An option is wrong, or the file is not one that this release can use.
    #[error("{0}")]
    Setup(String),
    /// Another client has the file open, in this process or another.
    #[error("another client has this file open; close that one, or share it by cloning")]
    InUse,
    /// The file belongs to someone else.
    #[error(
        "this file holds another user's data; give each user a file, or open it with no \
         `user` and call `reset`"
    )]
    OtherUser,
    /// The server was not reached, or said no. The outbox is kept.
    #[error(transparent)]
    Transport(#[from] TransportError),
    /// A [`reset`](super::Client::reset) came in between, and the call left no trace here.
    #[error("the client was reset during this call, which therefore stored nothing")]
    Interrupted,
    /// [`close`](super::Client::close) was called.
    #[error("the client is closed; open it again")]
    Closed,
    /// The file cannot be read or written.
    #[error("the client's file failed: {0}")]
    Database(#[from] sqlx::Error),
    /// Something else has written to the file.
    #[error("the client's file holds a value that it did not write; call `reset` to start over")]
    Damaged,
}

pub(super) type Result<T> = std::result::Result<T, Error>;

/// The cause is left out because it can quote a row.
impl From<serde_json::Error> for Error {
    fn from(_: serde_json::Error) -> Self {
        Self::Damaged
    }
}
