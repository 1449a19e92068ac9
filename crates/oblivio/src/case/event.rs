//! What the application is told, and the functions by which a Rust application listens.

mod deliver;

use std::sync::Arc;

pub(crate) use deliver::Courier;
use futures_util::future::BoxFuture;
use jiff::Timestamp;
use oblivio_connect::Webhook;
use serde::{Deserialize, Serialize};

use crate::BoxError;
use crate::case::AccountKey;
use crate::config::secret;
use crate::error::{Error, Result};
use crate::service::Oblivio;

/// The sorts of [`Event`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum EventKind {
    /// The account was switched off.
    ProfileSuspended,
    /// Its sessions were ended.
    SessionsRevoked,
    /// An operator switched it on again.
    ProfileReinstated,
    /// Its request was withdrawn.
    DeletionCancelled,
    /// Its rows are about to go, and wait for the answer.
    BeforeErase,
    /// Its rows are gone.
    ProfileDeleted,
}

/// Something that happened to an account. It may arrive more than once.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Event {
    /// The same each time that it is delivered.
    pub id: String,
    /// What happened.
    pub kind: EventKind,
    /// When.
    pub at: Timestamp,
    /// The case, unless the step was taken by itself.
    pub case: Option<String>,
    /// The account's key.
    pub subject: String,
    /// With [`EventKind::ProfileDeleted`]: the spaces that have no member left, as `table:key`.
    pub empty_spaces: Vec<String>,
}

impl Event {
    pub(crate) fn new(
        kind: EventKind,
        at: Timestamp,
        key: &AccountKey,
        case: Option<&str>,
    ) -> Self {
        let (id, case) = (uuid::Uuid::new_v4().to_string(), case.map(str::to_owned));
        Self { id, kind, at, case, subject: key.value.to_text(), empty_spaces: Vec::new() }
    }

    /// The body of its webhook.
    fn payload(&self) -> String {
        let mut data = serde_json::json!({ "case": self.case, "subject": self.subject });
        if self.kind == EventKind::ProfileDeleted {
            data["empty_spaces"] = self.empty_spaces.clone().into();
        }
        serde_json::json!({ "type": self.kind, "timestamp": self.at, "data": data }).to_string()
    }
}

/// A way to the application. Each has a queue of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Channel {
    Webhook,
    Subscriber,
}

impl Channel {
    pub fn name(self) -> &'static str {
        match self {
            Self::Webhook => "webhook",
            Self::Subscriber => "subscriber",
        }
    }
}

pub(crate) type Handler =
    Arc<dyn Fn(Event) -> BoxFuture<'static, std::result::Result<(), BoxError>> + Send + Sync>;

impl Oblivio {
    /// Gives `subscriber` every event at least once, and those about one account in order. After an
    /// `Err` the event comes again, to every subscriber. The error is not logged: it might name the person.
    #[must_use]
    pub fn on_event<F>(mut self, subscriber: impl Fn(Event) -> F + Send + Sync + 'static) -> Self
    where
        F: Future<Output = std::result::Result<(), BoxError>> + Send + 'static,
    {
        self.subscribers.push(Arc::new(move |event| Box::pin(subscriber(event))));
        self
    }

    /// Runs `cleaner` when an erasure has begun and the rows still exist. None goes until it has
    /// succeeded. It may run twice, and runs again when a restore has brought the account back.
    #[must_use]
    pub fn before_erase<F>(mut self, cleaner: impl Fn(Event) -> F + Send + Sync + 'static) -> Self
    where
        F: Future<Output = std::result::Result<(), BoxError>> + Send + 'static,
    {
        self.cleaners.push(Arc::new(move |event| Box::pin(cleaner(event))));
        self
    }

    /// The channels for which events are kept.
    pub(crate) fn channels(&self) -> Vec<Channel> {
        let events = self.config.policy.events.as_ref();
        let webhook = events.is_some_and(|events| events.webhook.is_some());
        let subscriber =
            !self.subscribers.is_empty() || events.is_some_and(|events| events.subscriber);
        [webhook.then_some(Channel::Webhook), subscriber.then_some(Channel::Subscriber)]
            .into_iter()
            .flatten()
            .collect()
    }

    /// Those of them through which this process can deliver.
    pub(crate) fn own_channels(&self) -> Vec<Channel> {
        let mut channels = self.channels();
        channels.retain(|channel| *channel == Channel::Webhook || !self.subscribers.is_empty());
        channels
    }

    /// Whether the application has a turn before an erasure.
    pub(crate) fn has_clean_up(&self) -> bool {
        !self.cleaners.is_empty()
            || !self.cleaners_of_parts.is_empty()
            || self.config.policy.events.as_ref().is_some_and(|events| events.before_erase)
    }

    pub(crate) fn webhook(&self) -> Result<Option<&Webhook>> {
        let webhook = self.webhook.get_or_init(|| {
            let settings =
                self.config.policy.events.as_ref().and_then(|events| events.webhook.as_ref());
            let Some((url, key)) = settings else { return Ok(None) };
            let webhook = Webhook::new(
                &secret(url, "the URL for events")?,
                &secret(key, "the secret that signs events")?,
            );
            webhook.map(Some).map_err(|error| Error::input(format!("in [events], {error}")))
        });
        webhook.as_ref().map(Option::as_ref).map_err(Clone::clone)
    }
}
