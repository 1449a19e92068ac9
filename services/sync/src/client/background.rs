//! The loop that keeps a device in step.

use std::convert::Infallible;
use std::time::Duration;

use futures_util::future::BoxFuture;
use tokio::time::{Instant, sleep, sleep_until};

use super::error::{Error, Result};
use super::{Client, Options, State, Status, TransportError};

/// The least time from one long poll to the next, if it brought changes and if it did not. A server
/// that is stopping, or one that does not wait, answers at once.
const AFTER_CHANGES: Duration = Duration::from_millis(50);
const AFTER_NOTHING: Duration = Duration::from_secs(1);
/// A poll that fails after this long was probably cut by a proxy, and is no reason to slow down.
const HELD: Duration = Duration::from_secs(5);
const LONGEST_RETRY_AFTER: Duration = Duration::from_hours(1);

impl Client {
    /// Syncs until `stop` resolves or the client is closed: a write is pushed at once, and changes
    /// come by long polling. Failures show in the [`status`](Self::status), and are retried with
    /// backoff. A [`sync`](Self::sync) that works ends the pause.
    pub async fn run(&self, stop: impl Future<Output = ()>) {
        tokio::select! {
            biased;
            () = stop => {}
            () = self.until(|status| status.state == State::Closed) => {}
            _ = self.retry() => {}
        }
    }

    fn retry(&self) -> BoxFuture<'_, Infallible> {
        Box::pin(async move {
            let mut failures = 0;
            loop {
                let Err(error) = self.follow(&mut failures).await;
                let asked = match error {
                    Error::Interrupted => continue,
                    Error::Transport(TransportError::Unavailable { retry_after, .. }) => {
                        retry_after
                    }
                    _ => None,
                };
                let mut status = self.status();
                let recovery = async {
                    while status.changed().await.is_ok() && status.borrow().state != State::Idle {}
                };
                tokio::select! {
                    () = sleep(pause(&self.0.options, failures, asked)) => {}
                    () = recovery => {}
                }
                failures = failures.saturating_add(1);
            }
        })
    }

    async fn follow(&self, failures: &mut u32) -> Result<Infallible> {
        self.sync().await?;
        let mut next_poll = Instant::now();
        loop {
            let is_caught_up = tokio::select! {
                biased;
                () = self.until(|status| status.unsent > 0) => false,
                polled = self.poll(&mut next_poll, failures) => polled?,
            };
            if !is_caught_up {
                self.sync().await?;
            }
            *failures = 0;
        }
    }

    /// Returns whether the device has caught up. If not, a round has to follow.
    async fn poll(&self, not_before: &mut Instant, failures: &mut u32) -> Result<bool> {
        sleep_until(*not_before).await;
        let (epoch, began) = (self.epoch(), Instant::now());
        let outcome = async {
            let position = self.store_in(epoch).await?.position().await?;
            let wait = if position.is_settled { self.0.options.wait.as_secs() } else { 0 };
            let page = self.pull(epoch, &position, wait).await;
            let has_changes = page.as_ref().is_ok_and(|page| !page.changes.is_empty());
            *not_before = began + if has_changes { AFTER_CHANGES } else { AFTER_NOTHING };
            let page = page?;
            let _round = self.0.round.lock().await;
            let is_caught_up = self.apply(epoch, position, page).await?;
            if is_caught_up {
                self.record(epoch, None);
            }
            Ok(is_caught_up)
        };
        match outcome.await {
            Err(Error::Transport(TransportError::Unauthorized | TransportError::BadCursor)) => {
                Ok(false)
            }
            Err(error) => {
                self.record(epoch, Some(&error));
                if began.elapsed() > HELD {
                    *failures = 0;
                }
                Err(error)
            }
            polled => polled,
        }
    }

    async fn until(&self, holds: impl FnMut(&Status) -> bool) {
        self.status().wait_for(holds).await.ok();
    }
}

/// The jitter keeps the devices that lost a server together from coming back together.
fn pause(options: &Options, earlier_failures: u32, asked: Option<Duration>) -> Duration {
    let doubled = options.first_retry.saturating_mul(2u32.saturating_pow(earlier_failures));
    let backoff = doubled.min(options.longest_retry).mul_f64(0.5 + fastrand::f64() / 2.0);
    backoff + asked.unwrap_or_default().min(LONGEST_RETRY_AFTER)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pauses_double_up_to_the_limit_and_vary() {
        for (failures, most) in [(0, 1.0), (1, 2.0), (5, 32.0), (6, 60.0), (u32::MAX, 60.0)] {
            let draw = |_| pause(&Options::default(), failures, None).as_secs_f64();
            let pauses: Vec<_> = (0..50).map(draw).collect();
            assert!(pauses.iter().all(|pause| (most / 2.0..=most).contains(pause)), "{pauses:?}");
            assert!(pauses.iter().any(|pause| *pause != pauses[0]));
        }
    }

    #[test]
    fn retry_after_is_kept_to_for_up_to_an_hour() {
        let seconds = |asked| pause(&Options::default(), 0, Some(asked)).as_secs();
        assert!((90..=91).contains(&seconds(Duration::from_secs(90))));
        assert!((3600..=3601).contains(&seconds(Duration::MAX)));
    }
}
