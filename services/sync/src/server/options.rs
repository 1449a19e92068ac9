//! What an application chooses: its hooks, its log and the size of a page.

use std::time::Duration;

use futures_util::future::BoxFuture;
use oblivio::Connection;

use super::storage::{Scope, Write};
use crate::BoxError;

type Hook<F> = Option<Box<F>>;
type Validate = dyn Fn(&Write) -> Result<(), String> + Send + Sync;
type OnWrite =
    dyn for<'a> Fn(&'a Write, Connection<'a>) -> BoxFuture<'a, Result<(), Objection>> + Send + Sync;
type AfterCommit = dyn Fn(Vec<Touched>) -> BoxFuture<'static, ()> + Send + Sync;
type ClaimSpace = dyn Fn(Claim) -> BoxFuture<'static, Result<bool, BoxError>> + Send + Sync;
type Log = dyn Fn(&str) + Send + Sync;

/// How a [`Server`](super::Server) works.
///
/// All hooks but `after_commit` run while rows are locked, and can run again for the same change.
pub struct Options {
    pub(super) validate: Hook<Validate>,
    pub(super) on_write: Hook<OnWrite>,
    pub(super) after_commit: Hook<AfterCommit>,
    pub(super) claim_space: Hook<ClaimSpace>,
    pub(super) log: Hook<Log>,
    pub(super) page_size: usize,
    pub(super) poll_every: Duration,
}

impl Default for Options {
    fn default() -> Self {
        let (validate, on_write, after_commit, claim_space, log) = Default::default();
        let (page_size, poll_every) = (1_000, Duration::from_millis(250));
        Self { validate, on_write, after_commit, claim_space, log, page_size, poll_every }
    }
}

impl std::fmt::Debug for Options {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter
            .debug_struct("Options")
            .field("page_size", &self.page_size)
            .finish_non_exhaustive()
    }
}

impl Options {
    /// Judges each write of a user. An `Err` rejects it, and is shown to them as the reason.
    #[must_use]
    pub fn validate(
        self,
        hook: impl Fn(&Write) -> Result<(), String> + Send + Sync + 'static,
    ) -> Self {
        Self { validate: Some(Box::new(hook)), ..self }
    }

    /// Runs after each write, the system's too, in its transaction. Write it as
    /// `|write, connection| Box::pin(async move { … })`.
    #[must_use]
    pub fn on_write<H>(self, hook: H) -> Self
    where
        H: for<'a> Fn(&'a Write, Connection<'a>) -> BoxFuture<'a, Result<(), Objection>>,
        H: Send + Sync + 'static,
    {
        Self { on_write: Some(Box::new(hook)), ..self }
    }

    /// Runs once a push or a [`write`](super::Server::write) has committed, with its rows. A crash can
    /// lose the call. It does not run for the caller's own transaction.
    #[must_use]
    pub fn after_commit<F>(self, hook: impl Fn(Vec<Touched>) -> F + Send + Sync + 'static) -> Self
    where
        F: Future<Output = ()> + Send + 'static,
    {
        Self { after_commit: Some(Box::new(move |rows| Box::pin(hook(rows)))), ..self }
    }

    /// Says whether a user becomes the first member of an unused space by writing in it. Without
    /// it, they do if the row is one of a [`Table::spaces`](crate::Table::spaces).
    #[must_use]
    pub fn claim_space<F>(self, hook: impl Fn(Claim) -> F + Send + Sync + 'static) -> Self
    where
        F: Future<Output = Result<bool, BoxError>> + Send + 'static,
    {
        Self { claim_space: Some(Box::new(move |claim| Box::pin(hook(claim)))), ..self }
    }

    /// Gets the cause of each failure that is not a device's fault.
    #[must_use]
    pub fn log(self, log: impl Fn(&str) + Send + Sync + 'static) -> Self {
        Self { log: Some(Box::new(log)), ..self }
    }

    /// The most rows in one answer to a pull: from 1 to 10,000, and by default 1,000.
    #[must_use]
    pub fn page_size(self, rows: usize) -> Self {
        Self { page_size: rows.clamp(1, 10_000), ..self }
    }

    /// How often, while a pull waits, the server looks for what other processes and the caller's
    /// transactions have written: by default every 250 ms, and at most every 10 ms.
    #[must_use]
    pub fn poll_every(self, period: Duration) -> Self {
        Self { poll_every: period.max(Duration::from_millis(10)), ..self }
    }
}

/// A user's first write in a space that has no member and no row.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Claim {
    /// The user.
    pub user: String,
    /// The space, such as `project:p1`.
    pub space: String,
    /// The table that they write to.
    pub table: String,
}

/// A row that was written. [`Server::row`](super::Server::row) has its present fields.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Touched {
    /// Its table.
    pub table: String,
    /// Its id.
    pub id: String,
    /// Whose it is.
    pub scope: Scope,
    /// Who wrote it, or `None` for the system.
    pub author: Option<String>,
    /// Whether the write deleted it.
    pub is_deleted: bool,
}

/// Why `on_write` does not let a write stand. `?` makes a failure of any error.
#[derive(Debug)]
#[non_exhaustive]
pub enum Objection {
    /// This change is rejected, with a reason for its author. The others go on.
    Reject(String),
    /// The whole push fails, and the device sends it again.
    Fail(BoxError),
}

impl<E: std::error::Error + Send + Sync + 'static> From<E> for Objection {
    fn from(error: E) -> Self {
        Self::Fail(error.into())
    }
}
