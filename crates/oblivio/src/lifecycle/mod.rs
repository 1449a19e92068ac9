//! The steps of a case, for a group of them. Commands and the worker are both made of these.
//!
//! Every step can run twice. What is promised is committed to the state before the step, and is
//! struck off after it.

mod access;
mod advance;
mod begin;
mod confirm;
mod expire;
mod outside;
mod parts;
mod pass;
mod recheck;
mod replay;
mod restore;
mod scan;
mod switch;

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

pub(crate) use access::{describe_revocation, error_of};
pub(crate) use advance::DOUBT;
pub(crate) use begin::brake;
pub(crate) use confirm::STILL_OPEN;
use oblivio_core::plan::Plan;
use oblivio_core::value::Key;
pub(crate) use oblivio_sql::HELD;
use oblivio_sql::{Connection, Host, Moment, Progress, Session};
pub(crate) use parts::Parts;
pub(crate) use pass::Driver;
pub(crate) use restore::Depth;
pub(crate) use switch::Reinstated;

use crate::case::{AttentionKind, Case, CaseState};
use crate::config::Planned;
use crate::error::{Cause, Error, ErrorKind, OrDatabase, Result};
use crate::events::Courier;
use crate::journal::Journal;
use crate::service::Oblivio;
use crate::state::{Lease, State};

/// All that a step needs, but for the session.
#[derive(Clone, Copy)]
pub(crate) struct Job<'a> {
    pub oblivio: &'a Oblivio,
    pub state: &'a State,
    pub plan: &'a Plan,
    /// What keeps the plan from being used to erase, if anything does.
    pub misfit: Option<&'a Error>,
    pub lease: &'a Lease,
    pub stop: &'a AtomicBool,
}

/// What a command holds while it runs.
pub(crate) struct Site {
    oblivio: Oblivio,
    connection: Connection,
    planned: Planned,
    state: Arc<State>,
    lease: Lease,
    stop: AtomicBool,
}

impl Site {
    pub fn new(
        oblivio: &Oblivio,
        (connection, planned): (Connection, Planned),
        state: Arc<State>,
    ) -> Self {
        Self {
            oblivio: oblivio.clone(),
            connection,
            planned,
            lease: state.lease(),
            state,
            stop: AtomicBool::new(false),
        }
    }

    pub fn job(&mut self) -> (Job<'_>, Session<'_>) {
        let Self { oblivio, connection, planned: Planned { plan, misfit }, state, lease, stop } =
            self;
        (Job { oblivio, state, plan, misfit: misfit.as_ref(), lease, stop }, connection.session())
    }

    pub async fn close(self) {
        // If this fails the lease runs out by itself.
        let _ = self.state.release(&self.lease).await;
        drop(self.lease);
        self.connection.close().await;
        self.state.close().await;
    }
}

/// A case that cannot go on from the state that it was seen in.
pub(crate) struct Stall {
    case: String,
    state: CaseState,
    kind: AttentionKind,
    detail: String,
    outlet: Option<String>,
}

impl Stall {
    pub fn new(case: &Case, kind: AttentionKind, detail: &str) -> Self {
        Self {
            case: case.id.clone(),
            state: case.state,
            kind,
            detail: detail.to_owned(),
            outlet: None,
        }
    }

    /// `None` if the case itself is not at fault.
    pub fn of_error(case: &Case, error: &Error) -> Option<Self> {
        let kind = match error.kind() {
            ErrorKind::Policy => AttentionKind::Policy,
            ErrorKind::Refused if error.to_string() == HELD => AttentionKind::Hold,
            ErrorKind::Refused => AttentionKind::Blocked,
            _ => AttentionKind::Failed,
        };
        let outlet = error.outlet.as_deref().map(str::to_owned);
        (error.cause != Cause::Interrupted)
            .then(|| Self { outlet, ..Self::new(case, kind, &error.to_string()) })
    }

    pub async fn record(stalls: &[Self], oblivio: &Oblivio, state: &State) -> Result<()> {
        let (ids, now) =
            (Vec::from_iter(stalls.iter().map(|stall| stall.case.clone())), oblivio.now());
        let wait = |at: usize, case: &mut Case| {
            if case.state == stalls[at].state && case.state != CaseState::Closed {
                case.wait(now, stalls[at].kind, &stalls[at].detail);
                case.attention.iter_mut().for_each(|it| it.outlet.clone_from(&stalls[at].outlet));
            }
        };
        state.change(&ids, wait).await.map(drop)
    }
}

impl<'a> Job<'a> {
    pub fn journal(self) -> Journal<'a> {
        Journal { stop: Some(self.stop), ..Journal::new(self.oblivio, self.plan, Some(self.state)) }
    }

    pub fn courier(self) -> Courier<'a> {
        Courier { oblivio: self.oblivio, state: self.state, lease: self.lease, stop: self.stop }
    }

    pub async fn stall(self, stalls: &[Stall]) -> Result<()> {
        Stall::record(stalls, self.oblivio, self.state).await
    }

    /// Puts the cases of these keys under the lease, waiting for any live process that has one.
    pub async fn take(self, keys: &[Key]) -> Result<()> {
        let start = Instant::now();
        while !self.state.take(self.lease, keys).await? {
            self.journal().reached(Moment::BetweenBatches).or_database()?;
            (self.oblivio.watcher)(Progress::waiting(
                "another process that has the case",
                start.elapsed(),
            ));
            tokio::time::sleep(Duration::from_millis(100)).await;
        }
        Ok(())
    }

    /// As [`Job::take`], if providers are to be called. No lock keeps those calls in order.
    pub async fn take_for_providers(self, keys: &[Key]) -> Result<()> {
        if self.oblivio.config.policy.outlets.iter().all(|outlet| outlet.is_store()) {
            return Ok(());
        }
        // Whoever waits holds nothing, so two processes cannot wait for each other.
        self.state.release(self.lease).await?;
        self.take(keys).await
    }

    /// Delivers the events about these accounts. Returns a warning if the worker will have to.
    pub async fn tell(self, keys: &[Key]) -> Option<String> {
        let failure = match self.courier().deliver(Some(keys)).await {
            Ok(delivered) => delivered.failures.into_iter().next()?,
            Err(error) => error,
        };
        Some(format!("an event was not delivered, and the worker will try again: {failure}"))
    }
}
