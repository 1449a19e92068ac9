//! Why a command could not run at all.

use crate::config::Checked;

/// The sorts of [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// An argument or a setting is wrong. Nothing changed.
    Input,
    /// The policy is wrong, or does not fit the database. Nothing changed.
    Policy,
    /// Something failed. Running it again is safe.
    Failed,
}

/// A failure. Its message names no person and holds no secret.
#[derive(Debug, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    kind: ErrorKind,
    message: String,
    checked: Option<Box<Checked>>,
}

pub(crate) type Result<T> = std::result::Result<T, Error>;

impl Error {
    /// What sort it is.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// For [`ErrorKind::Policy`], all that is wrong.
    pub fn findings(&self) -> Option<&Checked> {
        self.checked.as_deref()
    }

    pub(crate) fn input(message: impl Into<String>) -> Self {
        Self { kind: ErrorKind::Input, message: message.into(), checked: None }
    }

    pub(crate) fn failed(message: impl Into<String>) -> Self {
        Self { kind: ErrorKind::Failed, message: message.into(), checked: None }
    }

    pub(crate) fn policy(checked: Checked) -> Self {
        let mut errors = checked.findings.iter().filter(|f| f.severity == crate::Severity::Error);
        let first =
            errors.next().map(|f| format!("line {}: {}", f.line, f.message)).unwrap_or_default();
        let more = match errors.count() {
            0 => String::new(),
            more => format!(" (and {more} more)"),
        };
        let message = format!("the policy cannot be used: {first}{more}");
        Self { kind: ErrorKind::Policy, message, checked: Some(Box::new(checked)) }
    }

    pub(crate) fn of_database(error: oblivio_sql::Error) -> Self {
        match error.kind {
            oblivio_sql::ErrorKind::Input => Self::input(error.to_string()),
            _ => Self::failed(error.to_string()),
        }
    }
}

/// `?` cannot convert by itself: a public `From` would make the internal crate part of the interface.
pub(crate) trait OrDatabase<T> {
    fn or_database(self) -> Result<T>;
}

impl<T> OrDatabase<T> for oblivio_sql::Result<T> {
    fn or_database(self) -> Result<T> {
        self.map_err(Error::of_database)
    }
}
