//! The worker: finishes what was promised, whenever it is due.

mod rehearsal;
mod turn;

use std::pin::pin;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

pub use rehearsal::Rehearsal;
use serde::Serialize;
use tokio::time::timeout;
use turn::Worker;

use crate::case::What;
use crate::error::{Cause, ErrorKind, Result};
use crate::service::Oblivio;
use crate::state::State;
use crate::time_check::TimeWatch;

/// How often the state is asked whether anything is due.
const POLL: Duration = Duration::from_secs(1);
/// The ledger is gone through at most this often, and in no more than a fiftieth of the time.
const BETWEEN_SWEEPS: Duration = Duration::from_secs(60);
const LONGEST_PAUSE: Duration = Duration::from_secs(60);
/// Once it is told to stop, how long the step in hand may take, and then giving up the lease.
const GRACE: Duration = Duration::from_secs(5);
const FAREWELL: Duration = Duration::from_secs(2);

/// How [`Oblivio::work`] works.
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

impl Oblivio {
    /// One turn of the worker, as [`WorkOptions::once`] describes it.
    pub async fn work_once(&self) -> Result<Worked> {
        self.work(&WorkOptions { once: true }, std::future::pending()).await
    }

    /// Erases accounts whose window has ended, runs the later passes, closes cases, ends retention
    /// periods, delivers events, and erases again whoever a restore brought back.
    ///
    /// When `stop` completes it returns between two batches, or after five seconds if a batch
    /// takes longer, and the next worker goes on from there.
    /// Any number can run at once. An `Err` is for what waiting cannot mend, such as a wrong key.
    pub async fn work(
        &self,
        options: &WorkOptions,
        stop: impl Future<Output = ()>,
    ) -> Result<Worked> {
        let (worked, logger) = (Arc::new(Mutex::new(Worked::default())), self.logger.clone());
        let (tally, time) = (Arc::clone(&worked), Arc::new(TimeWatch::new()));
        let oblivio = self.watched_by(Arc::clone(&time)).on_notice(move |notice| {
            tally.lock().unwrap_or_else(PoisonError::into_inner).count(notice.what);
            logger(notice);
        });
        self.webhook()?;
        self.ensure_connectors(|_| true)?;
        self.config.replica_address()?;
        let mut stop = pin!(stop);
        let mut opening = Box::pin(oblivio.state_for_worker());
        let (state, is_stopping) = tokio::select! {
            biased;
            state = &mut opening => (state?, false),
            () = &mut stop => match timeout(GRACE, opening).await {
                Ok(state) => (state?, true),
                Err(_) => return Ok(Worked::default()),
            },
        };
        let (lease, is_stopping) = (state.lease(), AtomicBool::new(is_stopping));
        let worker = Worker {
            oblivio: &oblivio,
            state: &state,
            lease: &lease,
            stop: &is_stopping,
            worked: &worked,
            time: &time,
        };
        let run =
            async { if options.once { worker.once().await } else { worker.for_ever().await } };
        let watch = async {
            if !is_stopping.load(Ordering::Relaxed) {
                stop.await;
                is_stopping.store(true, Ordering::Relaxed);
                tokio::time::sleep(GRACE).await;
                // As after a crash, the open transactions roll back and the next worker does them.
                oblivio.warn("stopping in the middle of a step that has not answered");
            }
            Ok(())
        };
        let result = tokio::select! {
            biased;
            stopped = watch => stopped,
            result = run => result,
        };
        let leave = async {
            // If this fails the lease runs out by itself.
            let _ = state.release(&lease).await;
            drop(lease);
            state.close().await;
        };
        match is_stopping.load(Ordering::Relaxed) {
            true => drop(timeout(FAREWELL, leave).await),
            false => leave.await,
        }
        match result {
            Err(error) if error.cause != Cause::Interrupted => Err(error),
            _ => Ok(worked.lock().unwrap_or_else(PoisonError::into_inner).clone()),
        }
    }

    /// The state, which is made if there is none. A process that runs for long `warns` of that.
    pub(crate) async fn state_or_new(&self, warns: bool) -> Result<Arc<State>> {
        if let Some(state) = State::open(self).await? {
            return Ok(state);
        }
        // A state is bound to its database, so that must be the right one.
        self.key_format().await?;
        if warns {
            let place = self.config.state_address()?;
            self.warn(format!("making a new state at {place}; if there was one before, its requests and its ledger are not in this one"));
        }
        State::open_or_create(self).await
    }

    async fn state_for_worker(&self) -> Result<Arc<State>> {
        // So that the wrong database ends the worker. One that is down is waited for later.
        let _ = self.key_format().await;
        let state = self.state_or_new(true).await?;
        if state.may_outlive_key() {
            self.warn("the state is in Postgres and its key only in `.oblivio/key`, which a deploy may lose; give that file's contents as `[state] key`");
        }
        if state.shares_server() {
            self.warn("the state is on the application's server, so a restore of that would rewind the ledger too; export it regularly");
        }
        Ok(state)
    }
}

impl Worked {
    fn count(&mut self, what: Option<What>) {
        match what {
            Some(What::Erased) => self.erased += 1,
            Some(What::Restored) => self.restored += 1,
            Some(What::ErasedAgain) => self.erased_again += 1,
            Some(What::Closed) => self.closed += 1,
            Some(What::Expired) => self.expired += 1,
            _ => {}
        }
    }
}

impl Worker<'_> {
    async fn once(self) -> Result<()> {
        self.state.reap(&[]).await?;
        if !self.is_time_right().await? {
            self.worked().failed += 1;
            return Ok(());
        }
        self.state.skip_pauses(self.oblivio.now()).await?;
        self.sweep().await?;
        self.turn().await?;
        self.sweep_stores().await
    }

    async fn for_ever(self) -> Result<()> {
        let (mut sweep_at, mut pause, mut is_first) = (Instant::now(), POLL, true);
        while !self.stop.load(Ordering::Relaxed) {
            match self.poll(&mut sweep_at, std::mem::take(&mut is_first)).await {
                Ok(()) => pause = POLL,
                Err(error)
                    if error.kind() == ErrorKind::Input
                        || error.cause == Cause::Interrupted
                            && self.stop.load(Ordering::Relaxed) =>
                {
                    return Err(error);
                }
                Err(error) => {
                    self.fail(&error);
                    pause = (pause * 2).min(LONGEST_PAUSE);
                }
            }
            let until = Instant::now() + pause;
            while Instant::now() < until && !self.stop.load(Ordering::Relaxed) {
                tokio::time::sleep(POLL / 20).await;
            }
        }
        Ok(())
    }

    async fn poll(self, sweep_at: &mut Instant, is_first: bool) -> Result<()> {
        self.state.release(self.lease).await?;
        self.state.reap(&[]).await?;
        if is_first {
            // Whoever started it may just have mended the policy.
            self.state.skip_pauses(self.oblivio.now()).await?;
        }
        let channels = self.oblivio.own_channels();
        let has_work = || self.state.has_work(&channels, self.oblivio.now());
        let is_sweep_due = Instant::now() >= *sweep_at;
        if !(is_sweep_due || self.time.is_in_doubt() || has_work().await?)
            || !self.is_time_right().await?
        {
            return Ok(());
        }
        if is_sweep_due {
            let start = Instant::now();
            self.state.ensure_bound().await?;
            self.sweep().await?;
            self.sweep_stores().await?;
            *sweep_at = Instant::now() + BETWEEN_SWEEPS.max(start.elapsed() * 50);
        }
        match has_work().await? {
            true => self.turn().await,
            false => Ok(()),
        }
    }
}
