//! The handle that every call goes through, and what an application can plug into it.

use std::path::Path;
use std::sync::{Arc, OnceLock};

use jiff::Timestamp;
use oblivio_connect::Webhook;
use oblivio_sql::{Address, Connection, Progress};
use serde::Serialize;

use crate::case::{Happening, What};
use crate::config::{Config, Need, Planned};
use crate::error::{Error, OrDatabase, Result};
use crate::events::Handler;
use crate::outside::Connectors;
use crate::state::{Ends, State};

/// A policy and the database that it is for. Clones are cheap.
///
/// Each call connects, and reads the catalogue again, so a migration is never overlooked.
/// Calls need a Tokio runtime.
#[derive(Clone)]
pub struct Oblivio {
    pub(crate) config: Arc<Config>,
    pub(crate) address: Address,
    pub(crate) ends: Arc<Ends>,
    pub(crate) watcher: Arc<dyn Fn(Progress) + Send + Sync>,
    pub(crate) logger: Arc<dyn Fn(&Notice) + Send + Sync>,
    clock: Arc<dyn Fn() -> Timestamp + Send + Sync>,
    /// Lets the tests fail any step, just before or just after its effect.
    pub(crate) fault: Option<Arc<dyn Fn(&'static str) -> bool + Send + Sync>>,
    pub(crate) subscribers: Vec<Handler>,
    pub(crate) cleaners: Vec<Handler>,
    /// Kept apart, since they cannot stand in for the application's own.
    pub(crate) cleaners_of_parts: Vec<Handler>,
    pub(crate) connectors: Connectors,
    pub(crate) webhook: Arc<OnceLock<Result<Option<Webhook>>>>,
}

/// A line for the log. It never names the person.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Notice {
    /// When.
    pub at: Timestamp,
    /// The case, if it is about one.
    pub case: Option<String>,
    /// What happened to the case. `None` for a warning.
    pub what: Option<What>,
    /// The words.
    pub detail: String,
}

impl Notice {
    pub(crate) fn of_case(case: &str, Happening { at, what, detail, .. }: Happening) -> Self {
        Self { at, case: Some(case.to_owned()), what: Some(what), detail }
    }
}

impl std::fmt::Debug for Oblivio {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.debug_struct("Oblivio").field("database", &self.address).finish_non_exhaustive()
    }
}

impl Oblivio {
    /// Reads the policy at `path`. Unless that says otherwise, the state is in `.oblivio/` beside it.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Self::of(Config::read(path.as_ref())?)
    }

    pub(crate) fn of(config: Config) -> Result<Self> {
        config.ensure_readable()?;
        Ok(Self {
            address: config.address()?,
            ends: Arc::default(),
            config: Arc::new(config),
            watcher: Arc::new(|_| {}),
            logger: Arc::new(|_| {}),
            clock: Arc::new(Timestamp::now),
            fault: None,
            subscribers: Vec::new(),
            cleaners: Vec::new(),
            cleaners_of_parts: Vec::new(),
            connectors: Connectors::default(),
            webhook: Arc::default(),
        })
    }

    /// Has long work report to `watcher`, often.
    #[must_use]
    pub fn on_progress(self, watcher: impl Fn(Progress) + Send + Sync + 'static) -> Self {
        Self { watcher: Arc::new(watcher), ..self }
    }

    /// Gives `logger` each line that is added to a history, and the worker's warnings.
    #[must_use]
    pub fn on_notice(self, logger: impl Fn(&Notice) + Send + Sync + 'static) -> Self {
        Self { logger: Arc::new(logger), ..self }
    }

    /// Takes the time from `clock`, so that a test need not wait for a window to end.
    #[must_use]
    pub fn with_clock(self, clock: impl Fn() -> Timestamp + Send + Sync + 'static) -> Self {
        Self { clock: Arc::new(clock), ..self }
    }

    /// The time by this handle's clock, to the microsecond, as the state keeps it.
    pub fn now(&self) -> Timestamp {
        let now = (self.clock)();
        Timestamp::from_microsecond(now.as_microsecond()).unwrap_or(now)
    }

    pub(crate) fn log(&self, notice: &Notice) {
        (self.logger)(notice);
    }

    /// Gives a warning to [`Oblivio::on_notice`]. It must not name anyone.
    pub fn warn(&self, detail: impl Into<String>) {
        self.log(&Notice { at: self.now(), case: None, what: None, detail: detail.into() });
    }

    /// Marks a point just before or after an effect.
    pub(crate) fn pass(&self, point: &'static str) -> Result<()> {
        match self.fault.as_ref().is_some_and(|fails| fails(point)) {
            true => Err(Error::general(format!("a fault was injected {point}"))),
            false => Ok(()),
        }
    }

    pub(crate) async fn connect(&self, need: Need) -> Result<(Connection, Planned)> {
        let mut connection = Connection::open(&self.address).await.or_database()?;
        let planned = self.config.plan(&mut connection.session(), need).await?;
        self.identify(&mut connection.session(), &planned.plan).await?;
        Ok((connection, planned))
    }

    /// Tries the settings whose values are at hand. A build server has none of the secrets.
    pub(crate) async fn check_settings(&self) -> Result<()> {
        let policy = &self.config.policy;
        let is_set = |setting: &String| crate::config::secret(setting, "").is_ok();
        let webhook = policy.events.as_ref().and_then(|events| events.webhook.as_ref());
        if webhook.is_some_and(|(url, secret)| is_set(url) && is_set(secret)) {
            self.webhook()?;
        }
        if policy.scan_url.as_ref().is_some_and(is_set) {
            self.config.replica_address()?;
        }
        if policy.state_url.as_ref().is_none_or(is_set) {
            State::check(self).await?;
        }
        Ok(())
    }
}
