//! What an application chooses.

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use futures_util::future::BoxFuture;

use super::Client;
use super::error::{Error, Result};
use crate::protocol::LONGEST_WAIT;
use crate::{Schema, Table};

/// How a [`Client`] works.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// Whose data this is. The file remembers it, and does not open for anyone else.
    pub user: Option<String>,
    /// Tables that are read and written like the others, but never leave the device.
    pub local_tables: Vec<Table>,
    /// How long the server may hold a pull: 1 to 60 seconds, and by default 25.
    pub wait: Duration,
    /// The longest pause after one failure. It doubles with each further one. By default a second.
    pub first_retry: Duration,
    /// Where the doubling stops. By default a minute.
    pub longest_retry: Duration,
    pub(super) on_unauthorized: Option<Handler>,
}

#[derive(Clone)]
pub(super) struct Handler(pub Arc<dyn Fn(Client) -> BoxFuture<'static, ()> + Send + Sync>);

impl fmt::Debug for Handler {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("Handler")
    }
}

impl Default for Options {
    fn default() -> Self {
        Self {
            user: None,
            local_tables: Vec::new(),
            wait: Duration::from_secs(25),
            first_retry: Duration::from_secs(1),
            longest_retry: Duration::from_mins(1),
            on_unauthorized: None,
        }
    }
}

impl Options {
    /// Called when a sync gets 401, with no lock held. It can renew the token, and the sync is then
    /// tried once more, or call [`Client::reset`].
    #[must_use]
    pub fn on_unauthorized<F>(self, handler: impl Fn(Client) -> F + Send + Sync + 'static) -> Self
    where
        F: Future<Output = ()> + Send + 'static,
    {
        let handler = Handler(Arc::new(move |client| Box::pin(handler(client))));
        Self { on_unauthorized: Some(handler), ..self }
    }

    /// Returns the schema of the local tables.
    pub(super) fn check(&self, synced: &Schema) -> Result<Schema> {
        if !(1..=LONGEST_WAIT).contains(&self.wait.as_secs()) {
            return Err(Error::Setup(format!("`wait` must be 1 to {LONGEST_WAIT} seconds")));
        }
        if self.first_retry < Duration::from_millis(1)
            || !(self.first_retry..=Duration::from_hours(24)).contains(&self.longest_retry)
        {
            return Err(Error::Setup(
                "`first_retry` must be a millisecond or more, and `longest_retry` between \
                 that and a day"
                    .into(),
            ));
        }
        for Table { name, .. } in &self.local_tables {
            if synced.table(name).is_ok() {
                return Err(Error::Setup(format!("`{name}` is both synced and local; rename one")));
            }
        }
        Schema::new(self.local_tables.clone()).map_err(|error| Error::Setup(error.to_string()))
    }
}
