//! The steps of a case, for a group of them. Commands and the worker are both made of these.
//!
//! Every step can run twice. What is promised is committed to the state before the step, and is
//! struck off after it.

mod advance;
mod begin;
mod clean_up;
mod clock_check;
mod confirm;
mod end_access;
mod expire;
mod external;
mod groups;
mod identify;
mod options;
mod pass;
mod pause;
mod preview;
mod recheck;
mod restore;
mod scan;
mod session;
mod suspend;

use std::time::{Duration, Instant};

use jiff::Timestamp;
use oblivio_core::plan::Plan;
use oblivio_core::value::Key;
use oblivio_engine::Progress;
use tokio_util::sync::CancellationToken;

pub(crate) use self::advance::DOUBT;
pub(crate) use self::begin::approval_needed;
pub(crate) use self::clock_check::{
    Skew, TimeWatch, watched_by, with_checked_clock, with_clock_for_request,
};
pub(crate) use self::confirm::AttemptOutcome;
pub(crate) use self::end_access::describe_revocation;
pub(crate) use self::groups::Groups;
pub(crate) use self::identify::{
    AccountChoice, Obstacle, ResolvedAccount, identify, identify_cases, identify_one,
};
pub use self::options::EraseOptions;
pub(crate) use self::options::RunBy;
pub(crate) use self::preview::{preview, retained_rows};
pub(crate) use self::restore::Depth;
pub(crate) use self::scan::{search_residue, unsearched};
pub(crate) use self::session::{CommandSession, Process, ReadSession, state_or_new};
pub(crate) use self::suspend::Reinstated;
use crate::case::{AttentionKind, Case, CaseState};
use crate::context::Context;
use crate::delivery::EventSender;
use crate::error::{Cause, Error, ErrorKind, Result};
use crate::journal::Journal;
use crate::report::{NamedAccount, Summary};
use crate::source::{AccountSource, Planned};
use crate::state::{Lease, State};

/// All that a step needs, but for the source.
#[derive(Clone, Copy)]
pub(crate) struct StepContext<'a> {
    pub context: &'a Context,
    pub state: &'a State,
    pub plan: &'a Plan,
    /// What keeps the plan from being used to erase, if anything does.
    pub misfit: Option<&'a Error>,
    pub lease: &'a Lease,
    /// Only the worker can be told to stop.
    pub stop: Option<&'a CancellationToken>,
}

/// A case that cannot go on from the state that it was seen in.
pub(crate) struct Wait {
    case: String,
    state: CaseState,
    kind: AttentionKind,
    detail: String,
    outlet: Option<String>,
}

impl Wait {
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
            _ if error.is_legal_hold() => AttentionKind::Hold,
            ErrorKind::Refused => AttentionKind::Blocked,
            _ => AttentionKind::Failed,
        };
        let outlet = error.outlet.as_deref().map(str::to_owned);
        (error.cause != Cause::Interrupted)
            .then(|| Self { outlet, ..Self::new(case, kind, &error.to_string()) })
    }

    pub async fn record(waits: &[Self], context: &Context, state: &State) -> Result<()> {
        let (ids, now) =
            (Vec::from_iter(waits.iter().map(|wait| wait.case.clone())), context.now());
        let wait = |at: usize, case: &mut Case| {
            if case.state == waits[at].state && case.state != CaseState::Closed {
                case.wait(now, waits[at].kind, &waits[at].detail);
                case.attention.iter_mut().for_each(|it| it.outlet.clone_from(&waits[at].outlet));
            }
        };
        state.change(&ids, wait).await.map(drop)
    }
}

impl<'a> StepContext<'a> {
    pub fn new(
        context: &'a Context,
        state: &'a State,
        planned: &'a Planned,
        lease: &'a Lease,
    ) -> Self {
        Self {
            context,
            state,
            plan: &planned.plan,
            misfit: planned.misfit.as_ref(),
            lease,
            stop: None,
        }
    }

    pub fn now(self) -> Timestamp {
        self.context.now()
    }

    /// Whether the case is under this step's lease.
    pub fn has_lease_on(self, case: &Case) -> bool {
        case.holder.as_ref() == Some(&self.lease.id)
    }

    /// Has the database drop what it keeps of deleted rows, and logs what it cannot.
    pub async fn purge_deleted_data(self, source: &mut dyn AccountSource) -> Result<()> {
        if let Some(warning) = source.purge_deleted_data().await? {
            self.context.warn(warning);
        }
        Ok(())
    }

    pub fn journal(self) -> Journal<'a> {
        Journal { stop: self.stop, ..Journal::new(self.context, self.plan, Some(self.state)) }
    }

    pub async fn record_waits(self, waits: &[Wait]) -> Result<()> {
        Wait::record(waits, self.context, self.state).await
    }

    /// Puts the cases of these ids under the lease, waiting for any live process that has one.
    pub async fn lease_cases(self, keys: &[Key]) -> Result<()> {
        let start = Instant::now();
        while !self.state.take(self.lease, keys).await? {
            self.journal().ensure_running()?;
            self.context
                .progress(Progress::waiting("another process that has the case", start.elapsed()));
            tokio::time::sleep(Duration::from_millis(100)).await;
        }
        Ok(())
    }

    /// As [`StepContext::lease_cases`], if providers are to be called. No lock keeps those calls in
    /// order.
    pub async fn lease_for_providers(self, keys: &[Key]) -> Result<()> {
        if self.context.policy().outlets.iter().all(|outlet| outlet.is_store()) {
            return Ok(());
        }
        // Whoever waits holds nothing, so two processes cannot wait for each other.
        self.state.release(self.lease).await?;
        self.lease_cases(keys).await
    }

    /// The result of a command, with `warnings` for each account for which it did not stop.
    pub async fn summarise(
        self,
        named: Vec<NamedAccount>,
        warnings: &[String],
    ) -> Result<Vec<Summary>> {
        let mut summaries = Summary::of_all(Some(self.state), named).await?;
        summaries.iter_mut().for_each(|summary| summary.warn(warnings));
        Ok(summaries)
    }

    /// Delivers the events about these accounts. Returns a warning if the worker will have to.
    pub async fn send_events(self, keys: &[Key]) -> Option<String> {
        let Self { context, state, lease, stop, .. } = self;
        let sender = EventSender { context, state, lease, stop };
        let failure = match sender.deliver(Some(keys)).await {
            Ok(delivered) => delivered.failures.into_iter().next()?,
            Err(error) => error,
        };
        Some(format!("an event was not delivered, and the worker will try again: {failure}"))
    }
}
