//! What an application can watch.

use std::sync::Arc;

use tokio::sync::broadcast::{self, error::RecvError};

use super::{Error, TransportError};

/// How syncing goes.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Status {
    /// What the client is doing, or why it cannot.
    pub state: State,
    /// How many changes the server has not acknowledged.
    pub unsent: u64,
    /// How many reports [`Client::rejected`](super::Client::rejected) has.
    pub rejected: u64,
    /// Why the last attempt failed. `None` after one that worked.
    pub last_error: Option<String>,
}

/// The state in a [`Status`]. That of a failure stays during the retries, until one works.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum State {
    /// No sync has finished since the client was opened or reset.
    #[default]
    Unsynced,
    /// Pushing or pulling.
    Syncing,
    /// The last sync caught up with the server.
    Idle,
    /// The server is out of reach, or failing.
    Offline,
    /// The server answers 401.
    Unauthenticated,
    /// The server refuses the requests, or the file cannot be used.
    Failed,
    /// [`Client::close`](super::Client::close) was called.
    Closed,
}

impl Status {
    pub(super) fn record(&mut self, error: Option<&Error>) {
        self.state = match error {
            _ if self.state == State::Closed => return,
            Some(Error::Interrupted | Error::Closed) => return,
            None => State::Idle,
            Some(Error::Transport(TransportError::Unauthorized)) => State::Unauthenticated,
            Some(Error::Transport(TransportError::Unavailable { .. })) => State::Offline,
            Some(_) => State::Failed,
        };
        self.last_error = error.map(Error::to_string);
    }
}

/// What to read again.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Changed {
    /// These rows, by table and id, may have changed or gone.
    Rows(Arc<[(String, String)]>),
    /// Any row may have: the client was reset, or the listener fell behind.
    Everything,
}

/// Tells of changes to what reads return, whether made here, pulled or undone.
#[derive(Debug)]
pub struct Changes(pub(super) broadcast::Receiver<Changed>);

impl Changes {
    /// Waits for the next. `None` once every clone of the client is dropped.
    pub async fn next(&mut self) -> Option<Changed> {
        match self.0.recv().await {
            Ok(changed) => Some(changed),
            Err(RecvError::Lagged(_)) => Some(Changed::Everything),
            Err(RecvError::Closed) => None,
        }
    }
}
