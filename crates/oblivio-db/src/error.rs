//! Failures, in words that never quote the application's data.

/// What a failure calls for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorKind {
    /// An argument or a setting is wrong.
    Input,
    /// A value did not fit a type.
    BadValue,
    /// The database could not make sense of a statement.
    Statement,
    /// A trigger raised an error.
    Trigger,
    /// Someone else holds a lock. Trying again may do.
    Busy,
    /// The caller asked the work to stop.
    Interrupted,
    /// The database, or the state, is out of reach.
    Disconnected,
    /// Anything else.
    Failed,
}

/// A failure.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    /// What it calls for.
    pub kind: ErrorKind,
    message: String,
}

/// A result with this crate's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

impl ErrorKind {
    /// Whether the same would have happened with any other rows.
    pub fn is_general(self) -> bool {
        !matches!(self, Self::BadValue | Self::Trigger | Self::Failed)
    }
}

impl Error {
    /// A failure with this message, which must hold no value from the data.
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into() }
    }

    /// A failure of no more specific kind.
    pub fn failed(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Failed, message)
    }

    /// An argument or a setting is wrong.
    pub fn input(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Input, message)
    }

    /// Says in which of a policy's other databases it happened.
    #[must_use]
    pub fn in_database(self, name: &str) -> Self {
        Self::new(self.kind, format!("in the database `{name}`, {}", self.message))
    }

    /// Says what was being done, as in "cannot read `notes`: ...".
    #[must_use]
    pub fn during(self, verb: &str, place: &str) -> Self {
        Self::new(self.kind, format!("cannot {verb} `{place}`: {}", self.message))
    }
}

/// What is said instead of a trigger's own message, which can quote any value of the row.
pub(crate) const TRIGGER_REFUSED: &str =
    "a trigger refused; change it to let Oblivio through, or keep those rows in the policy";

pub(crate) const READ_ONLY: &str =
    "the database is read-only; use the primary, or a file and a folder that may be written";

/// The message for a lock that was not granted in time.
pub const LOCKED: &str =
    "the database is locked by another transaction; run this again when that has ended";

pub(crate) const CONFLICT: &str =
    "the transaction conflicted with another; roll it back, and run all of it again";

pub(crate) const NO_STATE_IN_MYSQL: &str = "the state cannot be kept in MySQL; give \
    `[state] url` a Postgres URL or the path of an SQLite file";
