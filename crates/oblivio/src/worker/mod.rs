//! The worker: finishes what was promised, whenever it is due.

mod dry_run;
mod exports;
mod turn;

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use serde::Serialize;
use tokio::time::timeout;
use tokio_util::sync::CancellationToken;
use tokio_util::task::AbortOnDropHandle;

pub use self::dry_run::Rehearsal;
pub(crate) use self::dry_run::rehearse;
use self::turn::Worker;
use crate::case::Milestone;
use crate::context::Context;
use crate::error::{Answer, Cause, ErrorKind, Result};
use crate::lifecycle::{Process, TimeWatch, state_or_new, watched_by};
use crate::source::{Need, Planned};
use crate::state::{State, WorkerSeen};

/// How often the state is asked whether anything is due.
const POLL: Duration = Duration::from_secs(1);
/// The ledger is gone through at most this often, and in no more than a fiftieth of the time.
const BETWEEN_LOOKS: Duration = Duration::from_secs(60);
const LONGEST_PAUSE: Duration = Duration::from_secs(60);
/// Once it is told to stop, how long the step in hand may take, and then giving up the lease.
const GRACE: Duration = Duration::from_secs(5);
const LONGEST_RELEASE: Duration = Duration::from_secs(2);

/// How [`Oblivio::work`](crate::Oblivio::work) works.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct WorkOptions {
    /// Does what is due, tries again whatever has failed or waits, and returns.
    pub once: bool,
}

/// What the worker did.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Worked {
    /// Accounts that it erased.
    pub erased: u64,
    /// Those that it found back.
    pub restored: u64,
    /// Later passes.
    pub erased_again: u64,
    /// Cases that it closed.
    pub closed: u64,
    /// Cases for which a retention period ended.
    pub expired: u64,
    /// Downloads that it made.
    pub exported: u64,
    /// Orphans that it removed from stores.
    pub orphans: u64,
    /// Events that it delivered.
    pub delivered: u64,
    /// Cases that could not go on, and need attention.
    pub waiting: u64,
    /// Steps and deliveries that failed, and will be tried again.
    pub failed: u64,
    /// Why cases wait, if that is because the policy does not fit the schema.
    #[serde(skip)]
    pub misfit: Option<crate::Error>,
}

pub(crate) fn work<'a>(
    context: &'a Context,
    options: WorkOptions,
    stop: &'a CancellationToken,
) -> Answer<'a, Worked> {
    Box::pin(async move {
        let time = Arc::new(TimeWatch::new());
        let context = &watched_by(context, Arc::clone(&time));
        context.webhook()?;
        context.ensure_connectors(|_| true)?;
        context.config.replica_address()?;
        let Some(state) = until_grace_ends(stop, open_state(context)).await else {
            return Ok(Worked::default());
        };
        let (state, worked) = (state?, Mutex::default());
        let lease = state.lease();
        let worker =
            Worker { context, state: &state, lease: &lease, stop, worked: &worked, time: &time };
        let result = if stop.is_cancelled() {
            Ok(())
        } else {
            worker.run(options, give_signs_of_life(Arc::clone(&state))).await
        };
        let worked = worker.totals();
        let leave = async {
            // If this fails the lease runs out by itself.
            let _ = state.release(&lease).await;
            let _ = state.note_worker(false).await;
            drop(lease);
            state.close().await;
        };
        match stop.is_cancelled() {
            true => drop(timeout(LONGEST_RELEASE, leave).await),
            false => leave.await,
        }
        match result {
            Err(error) if error.cause != Cause::Interrupted => Err(error),
            _ => Ok(worked),
        }
    })
}

/// The result of `work`, or `None` if it has not ended within [`GRACE`] of the stop.
async fn until_grace_ends<T>(stop: &CancellationToken, work: impl Future<Output = T>) -> Option<T> {
    let overdue = async {
        stop.cancelled().await;
        tokio::time::sleep(GRACE).await;
    };
    tokio::select! {
        biased;
        () = overdue => None,
        result = work => Some(result),
    }
}

async fn give_signs_of_life(state: Arc<State>) {
    loop {
        // One that is missed is made up for by the next.
        let _ = state.note_worker(true).await;
        tokio::time::sleep(WorkerSeen::EVERY.unsigned_abs()).await;
    }
}

async fn open_state(context: &Context) -> Result<Arc<State>> {
    // So that the wrong database ends the worker. One that is down is waited for later.
    let _ = Planned::fetch(context, Need::Access).await;
    let state = state_or_new(context, Process::LongRunning).await?;
    if state.may_outlive_key() {
        context.warn(
            "the state is in Postgres and its key only in `.oblivio/key`, which a deploy may \
             lose; give that file's contents as `[state] key`",
        );
    }
    if state.shares_server() {
        context.warn(
            "the state is on the application's server, so a restore of that would rewind the \
             ledger too; export it regularly",
        );
    }
    Ok(state)
}

impl Worker<'_> {
    async fn run(
        self,
        options: WorkOptions,
        signs_of_life: impl Future<Output = ()> + Send + 'static,
    ) -> Result<()> {
        let run = async {
            if options.once {
                return self.once().await;
            }
            // A task of its own, since a write to the state must not wait for a step that waits for it.
            let _signs = AbortOnDropHandle::new(tokio::spawn(signs_of_life));
            self.for_ever().await
        };
        until_grace_ends(self.stop, run).await.unwrap_or_else(|| {
            // As after a crash, the open transactions roll back and the next worker does them.
            self.context.warn("stopping in the middle of a step that has not answered");
            Ok(())
        })
    }

    fn totals(self) -> Worked {
        Worked {
            erased: self.state.reached(Milestone::Erased),
            restored: self.state.reached(Milestone::Reopened),
            erased_again: self.state.reached(Milestone::ErasedAgain),
            closed: self.state.reached(Milestone::Closed),
            expired: self.state.reached(Milestone::RetentionEnded),
            ..self.worked().clone()
        }
    }

    async fn once(self) -> Result<()> {
        self.state.release_dead(&[]).await?;
        if !self.is_time_right().await? {
            self.worked().failed += 1;
            return Ok(());
        }
        self.state.skip_pauses(self.context.now()).await?;
        self.look_for_restores().await?;
        self.turn().await?;
        self.remove_orphans().await
    }

    async fn for_ever(self) -> Result<()> {
        let (mut look_at, mut pause, mut is_first) = (Instant::now(), POLL, true);
        while !self.stop.is_cancelled() {
            match self.poll(&mut look_at, std::mem::take(&mut is_first)).await {
                Ok(()) => pause = POLL,
                Err(error)
                    if error.kind() == ErrorKind::Input
                        || error.cause == Cause::Interrupted && self.stop.is_cancelled() =>
                {
                    return Err(error);
                }
                Err(error) => {
                    self.fail(&error);
                    pause = (pause * 2).min(LONGEST_PAUSE);
                }
            }
            let _ = timeout(pause, self.stop.cancelled()).await;
        }
        Ok(())
    }

    async fn poll(self, look_at: &mut Instant, is_first: bool) -> Result<()> {
        self.state.release(self.lease).await?;
        self.state.release_dead(&[]).await?;
        if is_first {
            // Whoever started it may just have fixed the policy.
            self.state.skip_pauses(self.context.now()).await?;
        }
        let channels = self.context.own_channels();
        let has_work = || self.state.has_work(&channels, self.context.now());
        let is_look_due = Instant::now() >= *look_at;
        if !(is_look_due || self.time.is_in_doubt() || has_work().await?)
            || !self.is_time_right().await?
        {
            return Ok(());
        }
        if is_look_due {
            let start = Instant::now();
            self.state.ensure_bound().await?;
            self.tidy().await?;
            self.look_for_restores().await?;
            self.remove_orphans().await?;
            *look_at = Instant::now() + BETWEEN_LOOKS.max(start.elapsed() * 50);
        }
        match has_work().await? {
            true => self.turn().await,
            false => Ok(()),
        }
    }
}
