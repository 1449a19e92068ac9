//! The public handle. This is the only module with `impl Oblivio`.
//!
//! An async call here only converts its arguments and awaits a boxed future of a lower layer. Its
//! body is compiled again in every crate that awaits it, so it must stay that small.

mod accounts;
mod cases;
mod eraser;
mod erasing;
mod exports;
mod open;
mod part;
mod policy;
mod pool;
mod server;
mod transaction;
mod upkeep;

use std::path::Path;
use std::sync::Arc;

use jiff::Timestamp;
use oblivio_connect::providers::Provider;
use oblivio_connect::stores::Store;
use oblivio_engine::Progress;

pub use self::eraser::{Erased, Eraser};
pub use self::open::OpenOptions;
pub use self::part::Part;
pub use self::policy::{check, check_with, draft, update_draft};
pub use self::pool::Pool;
pub use self::server::{ServerPolicy, ServerState};
pub use self::transaction::Transaction;
use crate::case::Event;
use crate::commands::{Named, Whom};

use crate::context::Context;
use crate::environment::Notice;
use crate::error::{BoxError, Result};

/// A policy and the database that it is for. Clones are cheap.
///
/// Each call connects, and looks at the catalogue again, so a migration is never overlooked.
/// Calls need a Tokio runtime.
#[derive(Clone)]
pub struct Oblivio {
    pub(crate) context: Context,
}

impl std::fmt::Debug for Oblivio {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter
            .debug_struct("Oblivio")
            .field("database", &self.context.address)
            .finish_non_exhaustive()
    }
}

impl Oblivio {
    /// Reads the policy at `path`. Unless that says otherwise, the state is in `.oblivio/` beside
    /// it.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Self::open_with(path, &OpenOptions::default())
    }

    /// Has long work report to `watcher`, often.
    #[must_use]
    pub fn on_progress(mut self, watcher: impl Fn(Progress) + Send + Sync + 'static) -> Self {
        self.context.env.progress = Arc::new(watcher);
        self
    }

    /// Gives `logger` each line that is added to a history, and the worker's warnings.
    #[must_use]
    pub fn on_notice(mut self, logger: impl Fn(&Notice) + Send + Sync + 'static) -> Self {
        self.context.env.logger = Arc::new(logger);
        self
    }

    /// Takes the time from `clock`, so that a test need not wait for a window to end.
    #[must_use]
    pub fn with_clock(self, clock: impl Fn() -> Timestamp + Send + Sync + 'static) -> Self {
        Self { context: self.context.with_clock(clock) }
    }

    /// Gives `subscriber` every event at least once, and those about one account in order. After an
    /// `Err` the event comes again, to every subscriber. The error is not logged: it might name the
    /// person.
    #[must_use]
    pub fn on_event<F>(mut self, subscriber: impl Fn(Event) -> F + Send + Sync + 'static) -> Self
    where
        F: Future<Output = std::result::Result<(), BoxError>> + Send + 'static,
    {
        self.context.hooks.subscribers.push(Arc::new(move |event| Box::pin(subscriber(event))));
        self
    }

    /// Runs `cleaner` when an erasure has begun and the rows still exist. None goes until it has
    /// succeeded. It may run twice, and runs again when a restore has brought the account back.
    #[must_use]
    pub fn before_erase<F>(mut self, cleaner: impl Fn(Event) -> F + Send + Sync + 'static) -> Self
    where
        F: Future<Output = std::result::Result<(), BoxError>> + Send + 'static,
    {
        self.context.hooks.cleaners.push(Arc::new(move |event| Box::pin(cleaner(event))));
        self
    }

    /// Uses `store` for `[stores.NAME]`, whose `kind` is usually `"custom"`.
    #[must_use]
    pub fn with_store(mut self, name: &str, store: impl Store + 'static) -> Self {
        self.context.connectors.add_store(name, Arc::new(store));
        self
    }

    /// Uses `provider` for `[providers.NAME]`, whose `kind` is usually `"custom"`.
    #[must_use]
    pub fn with_provider(mut self, name: &str, provider: impl Provider + 'static) -> Self {
        self.context.connectors.add_provider(name, Arc::new(provider));
        self
    }

    /// The time by this handle's clock, to the microsecond, as the state keeps it.
    pub fn now(&self) -> Timestamp {
        self.context.now()
    }

    /// Gives a warning to [`Oblivio::on_notice`]. It must not name anyone.
    pub fn warn(&self, detail: impl Into<String>) {
        self.context.warn(detail);
    }
}

fn people(named: &[impl Named]) -> Vec<Whom> {
    named.iter().map(Named::whom).collect()
}

fn texts(ids: &[impl AsRef<str>]) -> Vec<&str> {
    ids.iter().map(AsRef::as_ref).collect()
}
