//! One round with the server: push what is unsent, and pull until caught up.

use futures_util::future::BoxFuture;

use super::error::{Error, Result};
use super::store::{Position, Sequence};
use super::{Client, State, TransportError};
use crate::protocol::{Code, LARGEST_PUSH, Pull, Pulled, Rejection};

/// What the client has learnt about pushing since it was opened.
pub(super) struct Pushing {
    /// The most bytes to send at a time.
    budget: usize,
    /// Whether the server's count for this device was seen to agree with the file's.
    is_verified: bool,
}

impl Default for Pushing {
    fn default() -> Self {
        Self { budget: LARGEST_PUSH, is_verified: false }
    }
}

/// Takes the state out of `Syncing` if the round is dropped.
struct Syncing<'a>(&'a Client, State);

impl<'a> Syncing<'a> {
    fn begin(client: &'a Client) -> Self {
        let mut before = State::Unsynced;
        client.update_status(|status| {
            if matches!(status.state, State::Unsynced | State::Idle) {
                before = std::mem::replace(&mut status.state, State::Syncing);
            }
        });
        Self(client, before)
    }
}

impl Drop for Syncing<'_> {
    fn drop(&mut self) {
        self.0.update_status(|status| {
            if status.state == State::Syncing {
                status.state = self.1;
            }
        });
    }
}

impl Client {
    /// Pushes every unsent change, and pulls until there is no more. A rejected change is no error:
    /// see [`rejected`](Self::rejected). It can be called beside [`run`](Self::run), and dropped.
    pub async fn sync(&self) -> Result<()> {
        let epoch = self.epoch();
        let outcome = self.round(epoch).await;
        if matches!(outcome, Err(Error::Transport(TransportError::Unauthorized)))
            && self.epoch() == epoch
            && let Some(handler) = &self.0.options.on_unauthorized
            // The handler may itself sync.
            && let Ok(_handling) = self.0.handling.try_lock()
        {
            handler.0(self.clone()).await;
            if self.epoch() == epoch {
                return self.round(epoch).await;
            }
        }
        outcome
    }

    fn round(&self, epoch: u64) -> BoxFuture<'_, Result<()>> {
        Box::pin(async move {
            let mut pushing = self.0.round.lock().await;
            let _syncing = Syncing::begin(self);
            let outcome = self.exchange(epoch, &mut pushing).await;
            self.record(epoch, outcome.as_ref().err());
            outcome
        })
    }

    pub(super) fn record(&self, epoch: u64, error: Option<&Error>) {
        if self.epoch() == epoch {
            self.update_status(|status| status.record(error));
        }
    }

    async fn exchange(&self, epoch: u64, pushing: &mut Pushing) -> Result<()> {
        let (mut pushed, mut has_started_over) = (Ok(()), false);
        loop {
            // Before each page, so that a long download holds up no write.
            if pushed.is_ok() {
                pushed = match self.push(epoch, pushing).await {
                    // A device that may not write can still read.
                    refused @ Err(Error::Transport(TransportError::Refused(_))) => refused,
                    other => Ok(other?),
                };
            }
            let position = self.store_in(epoch).await?.position().await?;
            match self.pull(epoch, &position, 0).await {
                Err(Error::Transport(TransportError::BadCursor)) if !has_started_over => {
                    has_started_over = true;
                    self.store_in(epoch).await?.forget_cursor().await?;
                }
                page => {
                    if self.apply(epoch, position, page?).await? {
                        return pushed;
                    }
                }
            }
        }
    }

    async fn push(&self, epoch: u64, pushing: &mut Pushing) -> Result<()> {
        // Later writes wait for the next turn, or a busy writer would never let a pull through.
        let Sequence { acked, sent, made: last } = self.store_in(epoch).await?.sequence().await?;
        let (mut done, mut is_renewed) = (acked, false);
        while done < last {
            // The first push has nothing new, and so may be empty. If this file is an old copy, the
            // server would take new changes for those that the original sent under the same numbers.
            let through = if pushing.is_verified { last } else { sent };
            let batch = self.store_in(epoch).await?.batch(through, pushing.budget).await?;
            let changes = &batch.push.changes;
            let seqs = changes.first().zip(changes.last()).map(|(low, high)| (low.seq, high.seq));
            let answer = self.ask(epoch, self.0.transport.send_push(&batch.push)).await;
            let (acked, rejected) = match (answer, seqs) {
                (Ok(answer), _) if answer.acked > batch.sent => {
                    if std::mem::replace(&mut is_renewed, true) {
                        return Err(refused("it acknowledged changes that were never sent"));
                    }
                    self.store_in(epoch).await?.renew_device().await?;
                    pushing.is_verified = true;
                    continue;
                }
                (Ok(_), None) if pushing.is_verified => {
                    // A round that was dropped can still have stored its last answer.
                    let Sequence { acked, .. } = self.store_in(epoch).await?.sequence().await?;
                    return if acked >= last { Ok(()) } else { Err(Error::Damaged) };
                }
                (Ok(_), None) => {
                    pushing.is_verified = true;
                    continue;
                }
                (Ok(answer), Some((low, _))) if answer.acked < low => {
                    return Err(refused("it acknowledged no change of a push"));
                }
                (Ok(answer), Some((_, high))) => {
                    pushing.is_verified = true;
                    // The answer has the rejections of this push alone, not those of a longer one.
                    (answer.acked.min(high), answer.rejected)
                }
                (Err(Error::Transport(TransportError::TooLarge)), Some((low, high))) => {
                    if low < high {
                        pushing.budget = batch.bytes / 2;
                        continue;
                    }
                    (low, vec![Rejection::new(low, Code::Invalid, TOO_LARGE)])
                }
                (Err(error), _) => return Err(error),
            };
            self.detached(|client| async move {
                let mut store = client.store_in(epoch).await?;
                let keys = store.acknowledge(acked, rejected).await?;
                client.announce(&mut store, keys).await
            })
            .await?;
            done = acked;
        }
        Ok(())
    }

    pub(super) async fn pull(&self, epoch: u64, from: &Position, wait: u64) -> Result<Pulled> {
        let pull = Pull::new(&from.device, from.cursor.clone()).waiting(wait);
        let page = self.ask(epoch, self.0.transport.send_pull(&pull)).await?;
        match page.more && !page.reset && pull.cursor.as_ref() == Some(&page.cursor) {
            true => Err(refused("it has more rows, but gave the same cursor again")),
            false => Ok(page),
        }
    }

    /// Returns whether the device has caught up.
    pub(super) async fn apply(&self, epoch: u64, from: Position, page: Pulled) -> Result<bool> {
        self.detached(|client| async move {
            let mut store = client.store_in(epoch).await?;
            let Some(keys) = store.apply(&from, &page).await? else { return Ok(false) };
            client.announce(&mut store, keys).await?;
            Ok(!page.more)
        })
        .await
    }

    /// A reset drops the request: neither it nor its 401 concerns whoever signs in next.
    async fn ask<T>(
        &self,
        epoch: u64,
        request: impl Future<Output = std::result::Result<T, TransportError>>,
    ) -> Result<T> {
        let mut epochs = self.0.epoch.subscribe();
        tokio::select! {
            biased;
            _ = epochs.wait_for(|now| *now != epoch) => Err(match self.0.status.borrow().state {
                State::Closed => Error::Closed,
                _ => Error::Interrupted,
            }),
            answer = request => Ok(answer?),
        }
    }
}

const TOO_LARGE: &str = "the change is larger than the server or a proxy takes";

fn refused(cause: &str) -> Error {
    TransportError::Refused(format!("{cause}; check that it is a sync server")).into()
}
