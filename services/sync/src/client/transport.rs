//! How a client reaches its server.

use std::time::Duration;

use futures_util::future::BoxFuture;

use crate::protocol::{Pull, Pulled, Push, Pushed};

/// Carries requests to the server as one user. [`Http`](super::Http) is the usual one.
///
/// A call may be dropped at any point, and must end by itself if the server never answers.
pub trait Transport: Send + Sync + 'static {
    /// `POST /sync/push`.
    fn push(&self, push: &Push) -> impl Future<Output = Result<Pushed, TransportError>> + Send;

    /// `GET /sync/pull`.
    fn pull(&self, pull: &Pull) -> impl Future<Output = Result<Pulled, TransportError>> + Send;
}

/// Why a request has no answer.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum TransportError {
    /// 401.
    #[error("the server does not know who this is; sign in again")]
    Unauthorized,
    /// No answer, 408, 429 or 5xx. The request may or may not have had its effect.
    #[error("the server is out of reach: {cause}")]
    Unavailable {
        /// What happened.
        cause: String,
        /// How long the server asks to be left alone.
        retry_after: Option<Duration>,
    },
    /// 413 for a push. The client sends less.
    #[error("the server or a proxy finds the push too large; raise its limit on bodies")]
    TooLarge,
    /// 400 for a pull with a cursor. The client starts over without one.
    #[error("the server does not take the cursor that it gave; check the server and its proxies")]
    BadCursor,
    /// Any other answer, which the same request is likely to get again.
    #[error("the server refused the request: {0}")]
    Refused(String),
}

impl TransportError {
    /// [`Self::Unavailable`] with no time to wait.
    pub fn unavailable(cause: impl Into<String>) -> Self {
        Self::Unavailable { cause: cause.into(), retry_after: None }
    }
}

/// Keeps the transport's type out of the client's.
pub(super) trait AnyTransport: Send + Sync {
    fn send_push<'a>(&'a self, push: &'a Push) -> BoxFuture<'a, Result<Pushed, TransportError>>;
    fn send_pull<'a>(&'a self, pull: &'a Pull) -> BoxFuture<'a, Result<Pulled, TransportError>>;
}

impl<T: Transport> AnyTransport for T {
    fn send_push<'a>(&'a self, push: &'a Push) -> BoxFuture<'a, Result<Pushed, TransportError>> {
        Box::pin(self.push(push))
    }

    fn send_pull<'a>(&'a self, pull: &'a Pull) -> BoxFuture<'a, Result<Pulled, TransportError>> {
        Box::pin(self.pull(pull))
    }
}
