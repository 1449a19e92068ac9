//! Why a call to a service failed.

/// Why a store or a provider failed. Its message goes into logs and histories, so they must hold no
/// id, no key, no secret, and nothing that the service said but a status or a code.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    message: String,
    is_outage: bool,
}

/// A result with this crate's [`Error`].
pub type Result<T> = std::result::Result<T, Error>;

impl Error {
    /// A failure that may concern only the key or the user that was asked about.
    pub fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), is_outage: false }
    }

    /// A failure that any other call would meet too, so that none is made until the next run.
    pub fn outage(message: impl Into<String>) -> Self {
        Self { message: message.into(), is_outage: true }
    }

    /// Whether any other call would have failed too.
    pub fn is_outage(&self) -> bool {
        self.is_outage
    }
}
