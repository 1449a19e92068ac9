//! One turn of the worker: all that was due when it began, a group at a time.

use std::collections::HashSet;
use std::sync::{Mutex, MutexGuard, PoisonError};

use jiff::Timestamp;
use oblivio_core::policy::Role;
use tokio_util::sync::CancellationToken;

use super::Worked;
use crate::case::{Case, CaseState, after, backoff};
use crate::context::Context;
use crate::delivery::EventSender;
use crate::error::{Cause, Error, ErrorKind, Result};
use crate::external::Orphans;
use crate::lifecycle::{Depth, EraseOptions, RunBy, Skew, StepContext, TimeWatch, Wait};
use crate::report::Report;
use crate::source::{Database, Need, Planned, Source, SourceConnection, check_binding};
use crate::state::{Lease, Queue, State};

#[derive(Clone, Copy)]
pub(super) struct Worker<'a> {
    pub context: &'a Context,
    pub state: &'a State,
    pub lease: &'a Lease,
    pub stop: &'a CancellationToken,
    pub worked: &'a Mutex<Worked>,
    pub time: &'a TimeWatch,
}

impl<'a> Worker<'a> {
    pub fn worked(self) -> MutexGuard<'a, Worked> {
        self.worked.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn fail(self, error: &Error) {
        self.context.warn(error.to_string());
        self.worked().failed += 1;
    }

    pub fn step(self, planned: &'a Planned) -> StepContext<'a> {
        StepContext {
            stop: Some(self.stop),
            ..StepContext::new(self.context, self.state, planned, self.lease)
        }
    }

    /// Reads the catalogue again.
    pub async fn connect(self, need: Need) -> Result<Database> {
        let mut connection = SourceConnection::open(self.context).await?;
        // The database may have been out of reach when the time was checked. No case is at fault.
        if let Some(skew) = Skew::find(&mut connection.source(), self.state).await? {
            return Err(Error::interrupted(skew.explain()));
        }
        let planned =
            Planned::partial(&self.context.config, &mut connection.source(), need).await?;
        check_binding(self.context, &mut connection.source(), &planned.plan).await?;
        Ok(Database { connection, planned })
    }

    /// Whether all the clocks that answer agree.
    pub async fn is_time_right(self) -> Result<bool> {
        let mut offset = None;
        // Whatever keeps the database from answering is reported by the work that needs it.
        if let Ok(mut connection) = SourceConnection::open(self.context).await {
            offset = connection.source().clock_offset().await.ok().flatten();
            connection.close().await;
        }
        self.time.check(self.context, self.state, offset).await
    }

    /// Counts a failure that stops no other work. A stop is passed on.
    fn survive(self, error: Error) -> Result<()> {
        match error.kind() {
            _ if error.cause == Cause::Interrupted => return Err(error),
            ErrorKind::Policy => {
                self.context.warn(error.to_string());
                self.worked().misfit = Some(error);
            }
            _ => self.fail(&error),
        }
        Ok(())
    }

    /// Reopens the cases of accounts that are back.
    pub async fn look_for_restores(self) -> Result<()> {
        let result = async {
            let Database { mut connection, planned } = self.connect(Need::Outline).await?;
            let (step, mut source, mut after) =
                (self.step(&planned), connection.source(), String::new());
            while let Some(mut restored) =
                step.find_restored(&mut source, &after, Depth::Accounts).await?
            {
                step.reopen_restored(&mut restored).await?;
                self.worked().waiting += restored
                    .doubtful
                    .iter()
                    .filter(|member| member.state() == Some(CaseState::Closed))
                    .count() as u64;
                after = restored.last;
            }
            if planned.misfit.is_none() {
                step.recheck_closed(&mut source).await?;
            }
            let now = self.context.now();
            let reactivated = step.watch_pending(&mut source).await?;
            self.worked().waiting +=
                reactivated.iter().filter(|case| !case.is_due(now)).count() as u64;
            connection.close().await;
            Ok(())
        };
        result.await.or_else(|error| self.survive(error))
    }

    /// Removes orphans where the policy asks.
    pub async fn remove_orphans(self) -> Result<()> {
        if !self
            .context
            .policy()
            .outlets
            .iter()
            .any(|outlet| matches!(outlet.role, Role::Store { orphans: Some(_), .. }))
        {
            return Ok(());
        }
        let result = async {
            let Database { mut connection, planned } =
                Database::open(self.context, Need::Read).await?;
            for run in Orphans::remove_due(
                &mut connection.source(),
                &self.step(&planned).journal(),
                self.state,
            )
            .await?
            {
                self.worked().orphans += run.removed;
                run.refused.into_iter().for_each(|why| {
                    self.context.warn(format!("`{}` was not cleared of orphans: {why}", run.store))
                });
                run.error
                    .into_iter()
                    .for_each(|error| self.fail(&Error::failed(error).within(&run.store)));
            }
            connection.close().await;
            Ok(())
        };
        result.await.or_else(|error| self.survive(error))
    }

    pub async fn turn(self) -> Result<()> {
        let (started, mut seen) = (self.context.now(), HashSet::new());
        let run_by = RunBy::Worker { started, scan_at: self.next_scan(started).await? };
        let mut is_receiver_up = self.deliver().await?;
        let (mut queues, mut exports) = (Vec::from(Queue::ALL), HashSet::new());
        self.tidy().await?;
        // Each group is chosen afresh, so a single request never waits for more than one bulk
        // group.
        'groups: while !self.stop.is_cancelled() {
            // First, since the same person's erasure may be due.
            self.make_exports(&mut exports).await?;
            for queue in queues.clone() {
                let due = if queue == Queue::Single { self.context.now() } else { started };
                let mut cases = self.state.claim_cases(self.lease, queue, due).await?;
                let mut keys = HashSet::new();
                cases.retain(|case| keys.insert(case.key.canonical.clone()));
                // A case that comes again unchanged would come for ever.
                let news = cases
                    .iter()
                    .filter(|case| {
                        seen.insert((queue, case.id.clone(), case.state, case.history.len()))
                    })
                    .count();
                if news > 0 {
                    self.work_on(queue, &cases, run_by).await?;
                    // A receiver that is down gets no second try in this turn.
                    is_receiver_up = is_receiver_up && self.deliver().await?;
                } else if !cases.is_empty() {
                    queues.retain(|other| *other != queue);
                }
                if !cases.is_empty() {
                    self.state.release(self.lease).await?;
                    continue 'groups;
                }
            }
            break;
        }
        Ok(())
    }

    /// When the next scan is due, if `[scan] every` says that it is not yet.
    async fn next_scan(self, now: Timestamp) -> Result<Option<Timestamp>> {
        let Some(every) = self.context.policy().scan_every else { return Ok(None) };
        let last = self.state.scanned_at().await?.filter(|last| *last <= now);
        Ok(last.map(|last| every.end(last)).filter(|next| *next > now))
    }

    /// Returns false if the receiver seems to be down.
    async fn deliver(self) -> Result<bool> {
        let Self { context, state, lease, stop, .. } = self;
        let delivered =
            EventSender { context, state, lease, stop: Some(stop) }.deliver(None).await?;
        if let Some(failure) = delivered.failures.first() {
            context.warn(format!(
                "{} of the events were not delivered: {failure}",
                delivered.failures.len()
            ));
        }
        let mut worked = self.worked();
        worked.delivered += delivered.count;
        worked.failed += delivered.failures.len() as u64;
        Ok(delivered.count > 0 || delivered.failures.len() < 2)
    }

    async fn work_on(self, queue: Queue, cases: &[Case], run_by: RunBy) -> Result<()> {
        let reports: Result<Vec<Report>> = async {
            let Database { mut connection, planned } = self.connect(Need::Write).await?;
            let (step, source) = (self.step(&planned), &mut connection.source());
            // Erased cases are scanned when they come again, together.
            let options =
                EraseOptions { no_scan: queue != Queue::Settling, ..EraseOptions::default() };
            let reports = match (queue, run_by) {
                (Queue::Retention, RunBy::Worker { started, .. }) => {
                    step.expire(source, cases, started).await
                }
                _ => step.advance(source, cases, run_by, &options).await,
            };
            connection.close().await;
            let waits = reports
                .as_ref()
                .is_ok_and(|reports| reports.iter().any(|report| report.refused.is_some()));
            planned.misfit.filter(|_| waits).map_or(Ok(()), |misfit| self.survive(misfit))?;
            reports
        }
        .await;
        match reports {
            Ok(reports) => reports
                .iter()
                .filter(|report| !report.was_interrupted)
                .for_each(|report| self.tally(report)),
            Err(error) => {
                let waits = cases
                    .iter()
                    .filter(|_| queue != Queue::Retention)
                    .filter_map(|case| Wait::of_error(case, &error));
                Wait::record(&Vec::from_iter(waits), self.context, self.state).await?;
                if queue == Queue::Retention && error.cause != Cause::Interrupted {
                    let ids: Vec<_> = cases.iter().map(|case| case.id.clone()).collect();
                    self.state
                        .postpone_retention(&ids, after(self.context.now(), backoff(4)))
                        .await?;
                }
                self.survive(error)?;
            }
        }
        Ok(())
    }

    fn tally(self, report: &Report) {
        if let Some(error) = &report.error {
            self.context
                .warn(format!("case {}: {error}", report.case.as_deref().unwrap_or_default()));
        }
        let mut worked = self.worked();
        worked.failed += u64::from(report.error.is_some());
        worked.waiting += u64::from(report.refused.is_some() || report.needs_review);
    }
}
