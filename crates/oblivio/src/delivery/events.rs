//! Takes events to the application.

use std::time::Duration;

use futures_util::future::join_all;
use oblivio_core::value::Key;
use tokio_util::sync::CancellationToken;

use crate::case::{Channel, Event};
use crate::context::{Context, Handler};
use crate::error::{Error, Result};
use crate::state::{Lease, State};

/// A function that hangs must not stop the worker for good.
const LONGEST_HANDLER: Duration = Duration::from_secs(300);
/// How many accounts' events one query asks for.
const KEYS_AT_ONCE: usize = 500;

#[derive(Clone, Copy)]
pub(crate) struct EventSender<'a> {
    pub context: &'a Context,
    pub state: &'a State,
    pub lease: &'a Lease,
    pub stop: Option<&'a CancellationToken>,
}

#[derive(Default)]
pub(crate) struct Delivered {
    pub count: u64,
    pub failures: Vec<Error>,
}

impl EventSender<'_> {
    /// Delivers what is due; with `keys`, only what is about these accounts.
    pub async fn deliver(self, keys: Option<&[Key]>) -> Result<Delivered> {
        let mut delivered = Delivered::default();
        let slices = keys.map_or(vec![None], |keys| keys.chunks(KEYS_AT_ONCE).map(Some).collect());
        let now = self.context.now();
        'channels: for channel in self.context.own_channels() {
            for keys in &slices {
                while !self.stop.is_some_and(CancellationToken::is_cancelled) {
                    let mut deliveries =
                        self.state.claim_events(self.lease, channel, now, *keys).await?;
                    if deliveries.is_empty() {
                        break;
                    }
                    let results = join_all(
                        deliveries
                            .iter()
                            .map(|delivery| send(self.context, channel, &delivery.event)),
                    )
                    .await;
                    for (delivery, result) in deliveries.iter_mut().zip(&results) {
                        delivery.has_arrived = result.is_ok();
                    }
                    self.state.settle_deliveries(&deliveries, self.context.now().max(now)).await?;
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

async fn send(context: &Context, channel: Channel, event: &Event) -> Result<()> {
    context.env.fault_point("before a delivery")?;
    match (channel, context.webhook()) {
        (Channel::Subscriber, _) => call(&context.hooks.subscribers, event, "a subscriber").await?,
        (Channel::Webhook, webhook) => {
            if let Some(webhook) = webhook? {
                let sent = webhook.send(&event.id, context.now(), event.payload()).await;
                sent.map_err(|error| Error::failed(format!("the webhook failed: {error}")))?;
            }
        }
    }
    context.env.fault_point("after a delivery")
}

/// Gives the application its turn before the rows go.
pub(crate) async fn run_before_erase(context: &Context, event: &Event) -> Result<()> {
    call(&context.hooks.cleaners, event, "the function").await?;
    match context.policy().events.as_ref().filter(|events| events.before_erase) {
        Some(events) if events.webhook.is_some() => send(context, Channel::Webhook, event).await,
        Some(_) if context.hooks.cleaners.is_empty() => Err(Error::failed(
            "this process has no function for it, and [events] has no `url`; leave the case to \
             the application's worker",
        )),
        _ => context.env.fault_point("after the clean-up"),
    }?;
    // Last, so that the application still sees the libraries' rows.
    call(&context.hooks.cleaners_of_parts, event, "the function of an included part").await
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
