//! One turn of the worker: all that was due when it began, a group at a time.

use std::collections::HashSet;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use jiff::Timestamp;
use oblivio_sql::Connection;

use super::Worked;
use crate::case::{Case, CaseState, after, backoff};
use crate::config::{Need, Planned};
use crate::erase::EraseOptions;
use crate::error::{Cause, Error, ErrorKind, OrDatabase, Result};
use crate::events::Courier;
use crate::outside::Orphans;
use crate::report::Report;
use crate::service::Oblivio;
use crate::state::{Lease, Queue, State};
use crate::steps::{Depth, Driver, Job, Stall};
use crate::time_check::{Skew, TimeWatch};
use oblivio_core::policy::Role;

#[derive(Clone, Copy)]
pub(super) struct Worker<'a> {
    pub oblivio: &'a Oblivio,
    pub state: &'a State,
    pub lease: &'a Lease,
    pub stop: &'a AtomicBool,
    pub worked: &'a Mutex<Worked>,
    pub time: &'a TimeWatch,
}

impl<'a> Worker<'a> {
    pub fn worked(self) -> MutexGuard<'a, Worked> {
        self.worked.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn fail(self, error: &Error) {
        self.oblivio.warn(error.to_string());
        self.worked().failed += 1;
    }

    pub fn job(self, planned: &'a Planned) -> Job<'a> {
        let Self { oblivio, state, lease, stop, .. } = self;
        Job { oblivio, state, plan: &planned.plan, misfit: planned.misfit.as_ref(), lease, stop }
    }

    /// Reads the catalogue again.
    pub async fn connect(self, need: Need) -> Result<(Connection, Planned)> {
        let mut connection = Connection::open(&self.oblivio.address).await.or_database()?;
        // The database may have been out of reach when the time was checked. No case is at fault.
        if let Some(skew) = Skew::find(&mut connection.session(), self.state).await? {
            return Err(Error::interrupted(skew.explain()));
        }
        let planned = self.oblivio.config.partial_plan(&mut connection.session(), need).await?;
        self.oblivio.identify(&mut connection.session(), &planned.plan).await?;
        Ok((connection, planned))
    }

    /// Whether all the clocks that answer agree.
    pub async fn is_time_right(self) -> Result<bool> {
        let mut offset = None;
        // Whatever keeps the database from answering is reported by the work that needs it.
        if let Ok(mut connection) = Connection::open(&self.oblivio.address).await {
            offset = connection.session().clock_offset().await.ok().flatten();
            connection.close().await;
        }
        self.time.check(self.oblivio, self.state, offset).await
    }

    /// Counts a failure that stops no other work. A stop is passed on.
    fn survive(self, error: Error) -> Result<()> {
        match error.kind() {
            _ if error.cause == Cause::Interrupted => return Err(error),
            ErrorKind::Policy => {
                self.oblivio.warn(error.to_string());
                self.worked().misfit = Some(error);
            }
            _ => self.fail(&error),
        }
        Ok(())
    }

    /// Reopens the cases of accounts that are back.
    pub async fn sweep(self) -> Result<()> {
        let swept = async {
            let (mut connection, planned) = self.connect(Need::Access).await?;
            let (job, mut session, mut after) =
                (self.job(&planned), connection.session(), String::new());
            while let Some(mut sighting) = job.sight(&mut session, &after, Depth::Accounts).await? {
                job.heed(&mut sighting).await?;
                self.worked().waiting += sighting
                    .doubtful
                    .iter()
                    .filter(|member| member.state() == Some(CaseState::Closed))
                    .count() as u64;
                after = sighting.last;
            }
            if planned.misfit.is_none() {
                job.recheck_closed(&mut session).await?;
            }
            let now = self.oblivio.now();
            let switched_on = job.watch_pending(&mut session).await?;
            self.worked().waiting +=
                switched_on.iter().filter(|case| !case.is_due(now)).count() as u64;
            connection.close().await;
            Ok(())
        };
        swept.await.or_else(|error| self.survive(error))
    }

    /// Removes orphans where the policy asks.
    pub async fn sweep_stores(self) -> Result<()> {
        if !self
            .oblivio
            .config
            .policy
            .outlets
            .iter()
            .any(|outlet| matches!(outlet.role, Role::Store { orphans: Some(_), .. }))
        {
            return Ok(());
        }
        let swept = async {
            let (mut connection, planned) = self.oblivio.connect(Need::Read).await?;
            for run in
                Orphans::sweep(&mut connection.session(), &self.job(&planned).journal(), self.state)
                    .await?
            {
                self.worked().orphans += run.removed;
                run.refused.into_iter().for_each(|why| {
                    self.oblivio.warn(format!("`{}` was not swept: {why}", run.store))
                });
                run.error
                    .into_iter()
                    .for_each(|error| self.fail(&Error::failed(error).within(&run.store)));
            }
            connection.close().await;
            Ok(())
        };
        swept.await.or_else(|error| self.survive(error))
    }

    pub async fn turn(self) -> Result<()> {
        let (started, mut seen) = (self.oblivio.now(), HashSet::new());
        let driver = Driver::Worker { started, scan_at: self.next_scan(started).await? };
        let mut is_heard = self.deliver().await?;
        let mut queues = Vec::from(Queue::ALL);
        // Each group is chosen afresh, so a single request never waits for more than one bulk group.
        'groups: while !self.stop.load(Ordering::Relaxed) {
            for queue in queues.clone() {
                let due = if queue == Queue::Single { self.oblivio.now() } else { started };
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
                    self.work_on(queue, &cases, driver).await?;
                    // A receiver that is down gets no second try in this turn.
                    is_heard = is_heard && self.deliver().await?;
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
        let Some(every) = self.oblivio.config.policy.scan_every else { return Ok(None) };
        let last = self.state.scanned_at().await?.filter(|last| *last <= now);
        Ok(last.map(|last| every.end(last)).filter(|next| *next > now))
    }

    /// Returns false if the receiver seems to be down.
    async fn deliver(self) -> Result<bool> {
        let Self { oblivio, state, lease, stop, .. } = self;
        let delivered = Courier { oblivio, state, lease, stop }.deliver(None).await?;
        if let Some(failure) = delivered.failures.first() {
            oblivio.warn(format!(
                "{} of the events were not delivered: {failure}",
                delivered.failures.len()
            ));
        }
        let mut worked = self.worked();
        worked.delivered += delivered.count;
        worked.failed += delivered.failures.len() as u64;
        Ok(delivered.count > 0 || delivered.failures.len() < 2)
    }

    async fn work_on(self, queue: Queue, cases: &[Case], driver: Driver) -> Result<()> {
        let reports: Result<Vec<Report>> = async {
            let (mut connection, planned) = self.connect(Need::Write).await?;
            let (job, session) = (self.job(&planned), &mut connection.session());
            // Erased cases are scanned when they come again, together.
            let options =
                EraseOptions { no_scan: queue != Queue::Settling, ..EraseOptions::default() };
            let reports = match (queue, driver) {
                (Queue::Clocks, Driver::Worker { started, .. }) => {
                    job.expire(session, cases, started).await
                }
                _ => job.advance(session, cases, driver, &options).await,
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
                let stalls = cases
                    .iter()
                    .filter(|_| queue != Queue::Clocks)
                    .filter_map(|case| Stall::of_error(case, &error));
                Stall::record(&Vec::from_iter(stalls), self.oblivio, self.state).await?;
                if queue == Queue::Clocks && error.cause != Cause::Interrupted {
                    let ids: Vec<_> = cases.iter().map(|case| case.id.clone()).collect();
                    self.state.postpone_clocks(&ids, after(self.oblivio.now(), backoff(4))).await?;
                }
                self.survive(error)?;
            }
        }
        Ok(())
    }

    fn tally(self, report: &Report) {
        if let Some(error) = &report.error {
            self.oblivio
                .warn(format!("case {}: {error}", report.case.as_deref().unwrap_or_default()));
        }
        let mut worked = self.worked();
        worked.failed += u64::from(report.error.is_some());
        worked.waiting += u64::from(report.refused.is_some() || report.needs_review);
    }
}
