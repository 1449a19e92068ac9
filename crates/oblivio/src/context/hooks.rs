//! The ways to reach the application: its own functions, and the policy's webhook.

use std::sync::Arc;

use futures_util::future::BoxFuture;
use oblivio_connect::Webhook;

use super::Context;
use crate::case::{Channel, Event};
use crate::config::secret;
use crate::error::{BoxError, Error, Result};

pub(crate) type Handler =
    Arc<dyn Fn(Event) -> BoxFuture<'static, std::result::Result<(), BoxError>> + Send + Sync>;

/// The functions that the application has given the handle.
#[derive(Clone, Default)]
pub(crate) struct Hooks {
    pub subscribers: Vec<Handler>,
    /// The application's own `before_erase` functions.
    pub cleaners: Vec<Handler>,
    /// Kept apart, since they cannot stand in for the application's own.
    pub cleaners_of_parts: Vec<Handler>,
}

impl Context {
    /// The channels for which events are kept.
    pub fn channels(&self) -> Vec<Channel> {
        let events = self.config.policy.events.as_ref();
        let webhook = events.is_some_and(|events| events.webhook.is_some());
        let subscriber =
            !self.hooks.subscribers.is_empty() || events.is_some_and(|events| events.subscriber);
        [webhook.then_some(Channel::Webhook), subscriber.then_some(Channel::Subscriber)]
            .into_iter()
            .flatten()
            .collect()
    }

    /// Those of them through which this process can deliver.
    pub fn own_channels(&self) -> Vec<Channel> {
        let mut channels = self.channels();
        channels
            .retain(|channel| *channel == Channel::Webhook || !self.hooks.subscribers.is_empty());
        channels
    }

    /// Whether the application has a turn before an erasure.
    pub fn has_clean_up(&self) -> bool {
        !self.hooks.cleaners.is_empty()
            || !self.hooks.cleaners_of_parts.is_empty()
            || self.config.policy.events.as_ref().is_some_and(|events| events.before_erase)
    }

    pub fn webhook(&self) -> Result<Option<&Webhook>> {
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
