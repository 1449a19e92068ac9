//! Takes events to the application.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use futures_util::future::join_all;
use oblivio_core::value::Key;

use super::{Channel, Event, Handler};
use crate::error::{Error, Result};
use crate::service::Oblivio;
use crate::state::{Lease, State};

/// A function that hangs must not stop the worker for good.
const LONGEST_HANDLER: Duration = Duration::from_secs(300);
/// How many accounts' events one query asks for.
const KEYS_AT_ONCE: usize = 500;

#[derive(Clone, Copy)]
pub(crate) struct Courier<'a> {
    pub oblivio: &'a Oblivio,
    pub state: &'a State,
    pub lease: &'a Lease,
    pub stop: &'a AtomicBool,
}

#[derive(Default)]
pub(crate) struct Delivered {
    pub count: u64,
    pub failures: Vec<Error>,
}

impl Courier<'_> {
    /// Delivers what is due; with `keys`, only what is about these accounts.
    pub async fn deliver(self, keys: Option<&[Key]>) -> Result<Delivered> {
        let mut delivered = Delivered::default();
        let slices = keys.map_or(vec![None], |keys| keys.chunks(KEYS_AT_ONCE).map(Some).collect());
        let now = self.oblivio.now();
        'channels: for channel in self.oblivio.own_channels() {
            for keys in &slices {
                while !self.stop.load(Ordering::Relaxed) {
                    let parcels =
                        self.state.claim_events(self.lease, (channel, now), *keys).await?;
                    if parcels.is_empty() {
                        break;
                    }
                    let results = join_all(
                        parcels.iter().map(|parcel| self.oblivio.send(channel, &parcel.event)),
                    )
                    .await;
                    let parcels: Vec<_> =
                        parcels.into_iter().zip(results.iter().map(Result::is_ok)).collect();
                    self.state.settle_parcels(&parcels, self.oblivio.now().max(now)).await?;
                    let arrived = results.iter().filter(|result| result.is_ok()).count();
                    delivered.count += arrived as u64;
                    delivered.failures.extend(results.into_iter().filter_map(Result::err));
                    // The receiver is down, and each further try could take until its time limit.
                    if arrived == 0 {
                        continue 'channels;
                    }
                }
            }
        }
        Ok(delivered)
    }
}

impl Oblivio {
    async fn send(&self, channel: Channel, event: &Event) -> Result<()> {
        self.pass("before a delivery")?;
        match (channel, self.webhook()) {
            (Channel::Subscriber, _) => call(&self.subscribers, event, "a subscriber").await?,
            (Channel::Webhook, webhook) => {
                if let Some(webhook) = webhook? {
                    let sent = webhook.send(&event.id, self.now(), event.payload()).await;
                    sent.map_err(|error| Error::failed(format!("the webhook failed: {error}")))?;
                }
            }
        }
        self.pass("after a delivery")
    }

    /// Gives the application its turn before the rows go.
    pub(crate) async fn clean_up(&self, event: &Event) -> Result<()> {
        call(&self.cleaners, event, "the function").await?;
        match self.config.policy.events.as_ref().filter(|events| events.before_erase) {
            Some(events) if events.webhook.is_some() => self.send(Channel::Webhook, event).await,
            Some(_) if self.cleaners.is_empty() => Err(Error::failed(
                "this process has no function for it, and [events] has no `url`; leave the case to the application's worker",
            )),
            _ => self.pass("after the clean-up"),
        }?;
        // Last, so that the application still sees the libraries' rows.
        call(&self.cleaners_of_parts, event, "the function of an included part").await
    }
}

async fn call(handlers: &[Handler], event: &Event, name: &str) -> Result<()> {
    for handler in handlers {
        match tokio::time::timeout(LONGEST_HANDLER, handler(event.clone())).await {
            Ok(Ok(())) => {}
            Ok(Err(_)) => return Err(Error::failed(format!("{name} returned an error"))),
            Err(_) => {
                return Err(Error::failed(format!("{name} did not return within five minutes")));
            }
        }
    }
    Ok(())
}
