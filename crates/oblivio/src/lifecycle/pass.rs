//! One pass over a group: decide, begin, end access, let the application clean up, erase, scan.

use futures_util::future::join_all;
use jiff::Timestamp;
use oblivio_core::plan::Plan;
use oblivio_sql::erase::{Changes, Stop};
use oblivio_sql::{Group, Session, has_transactions};

use super::{HELD, Job, Stall};
use crate::admit::Admitted;
use crate::case::{AttentionKind, Case, CaseState, Duty};
use crate::erase::EraseOptions;
use crate::error::{Cause, Error, ErrorKind, OrDatabase, Result};
use crate::events::{Event, EventKind};
use crate::journal::{Journal, Purpose};
use crate::report::Report;

const CLEAN_UPS_AT_ONCE: usize = 8;

/// Who asks for a pass.
#[derive(Clone, Copy)]
pub(crate) enum Driver {
    /// Someone who waits for it. No window and no brake applies, and no case is closed.
    Command,
    Worker {
        /// The later passes that were due by then count as done.
        started: Timestamp,
        /// Cases that owe a scan wait until then. `None` if they may have it now.
        scan_at: Option<Timestamp>,
    },
}

impl Driver {
    pub fn is_worker(self) -> bool {
        self.started().is_some()
    }

    fn started(self) -> Option<Timestamp> {
        match self {
            Self::Command => None,
            Self::Worker { started, .. } => Some(started),
        }
    }
}

pub(super) struct Pass<'a> {
    pub job: Job<'a>,
    pub driver: Driver,
    pub options: &'a EraseOptions,
    pub members: Vec<Admitted>,
    pub reports: Vec<Report>,
    /// Why each member dropped out, if it did.
    pub stops: Vec<Option<Error>>,
    /// The members whose case this pass opened.
    pub opened: Vec<usize>,
    /// For each member, whether nothing but the executor can have destroyed any of its data.
    pub intact: Vec<bool>,
}

impl Job<'_> {
    /// Reports on each member. Their cases must be under the lease.
    pub async fn pass(
        self,
        session: &mut Session<'_>,
        members: Vec<Admitted>,
        driver: Driver,
        options: &EraseOptions,
    ) -> Result<Vec<Report>> {
        if members.is_empty() {
            return Ok(Vec::new());
        }
        let (reports, stops) = (vec![Report::default(); members.len()], vec![None; members.len()]);
        let (opened, intact) = (Vec::new(), vec![false; members.len()]);
        let mut pass = Pass { job: self, driver, options, members, reports, stops, opened, intact };
        let journal = Journal {
            purpose: Purpose::Erase(self.lease),
            recorder: options.recorder.as_ref(),
            ..self.journal()
        };
        let subjects = pass.members.iter_mut().map(Admitted::take_subject).collect();
        let mut group = Group::new(session, self.plan, &journal, subjects, self.oblivio.now())
            .await
            .or_database()?;
        group.protect().await.or_database()?;
        // A hold may have come since the members were admitted.
        let held = Vec::from_iter(pass.live().into_iter().filter(|at| group.is_held(*at)));
        pass.drop_out(&mut group, held.into_iter().map(|at| (at, Error::refused(HELD))));
        let erased = pass.erase(session, &mut group, &journal).await;
        let noted = pass.note_intact(&group).await;
        erased.and(noted)?;
        if let Err(error) = pass.scan(session, &mut group).await {
            let stalls = pass
                .live()
                .into_iter()
                .filter_map(|at| Stall::of_error(pass.members[at].case.as_ref()?, &error));
            self.stall(&Vec::from_iter(stalls)).await?;
            pass.live().into_iter().for_each(|at| pass.stops[at] = Some(error.clone()));
        }
        for ((member, report), stop) in pass.members.iter().zip(&mut pass.reports).zip(pass.stops) {
            member.describe(report);
            stop.into_iter().for_each(|error| report.stop(&error));
        }
        Ok(pass.reports)
    }
}

impl Pass<'_> {
    pub fn live(&self) -> Vec<usize> {
        (0..self.members.len()).filter(|at| self.stops[*at].is_none()).collect()
    }

    /// Takes members out. Returns whether there were any.
    fn drop_out(
        &mut self,
        group: &mut Group<'_>,
        stops: impl IntoIterator<Item = (usize, Error)>,
    ) -> bool {
        let mut any = false;
        for (at, error) in stops {
            group.withdraw(at);
            self.stops[at].get_or_insert(error);
            any = true;
        }
        any
    }

    async fn decide(
        &mut self,
        session: &mut Session<'_>,
        group: &mut Group<'_>,
    ) -> Result<oblivio_sql::erase::Decision> {
        let decision = group.decide(session).await.or_database()?;
        let refused = (0..self.members.len())
            .filter_map(|at| Some((at, Error::refused(decision.refusal(at)?))));
        self.drop_out(group, Vec::from_iter(refused));
        Ok(decision)
    }

    async fn erase(
        &mut self,
        session: &mut Session<'_>,
        group: &mut Group<'_>,
        journal: &Journal<'_>,
    ) -> Result<()> {
        let job = self.job;
        let mut decision = self.decide(session, group).await?;
        let refused = self.unsafe_members(session, group, &decision).await?;
        if self.drop_out(group, refused) {
            decision = self.decide(session, group).await?;
        }
        group.remember(&decision);
        let traced = self.traced_members(session, group, &decision).await;
        let late = self.begin(session, (&decision, group.counted_on()), &traced).await?;
        // Whoever drops out stays, and so may inherit a space or keep it from being empty.
        let mut is_stale = self.drop_out(group, late);
        journal.set_cases(self.members.iter().zip(&self.stops).map(|(member, stop)| {
            member.case_id().filter(|_| stop.is_none() && member.state() != Some(CaseState::Closed))
        }));

        let live = self.live();
        let failures = job.end_access_in(session, group, (&mut self.members, &live), false).await?;
        is_stale |= self.drop_out(
            group,
            failures.into_iter().enumerate().filter_map(|(at, error)| Some((at, error?))),
        );
        let owing = self.owing_a_clean_up();
        // A clean-up may delete the rows that hold the keys, and so may a crash where nothing rolls back.
        let at_risk = if has_transactions(job.plan) { owing.clone() } else { self.live() };
        self.save_keys(session, (group, (!is_stale).then_some(&decision)), &at_risk).await?;
        owing.iter().for_each(|at| self.intact[*at] = false);
        let failures = self.clean_up(owing).await?;
        is_stale |= self.drop_out(group, failures);
        if is_stale {
            drop(decision);
            decision = self.decide(session, group).await?;
        }

        let (live, mut withdrawn) = (self.live(), Vec::new());
        let stops = group.erase(session, decision, self.options.atomic).await;
        for at in live {
            self.reports[at].changes = group.changes(at);
            self.reports[at].shared_identifiers = group.shared_identifiers(at);
            self.stops[at] = stops[at].clone().map(|stop| match stop {
                Stop::Refused(why) if self.has_left_no_trace(at) => {
                    withdrawn.extend(self.members[at].case.take().map(|case| case.id));
                    self.reports[at].changes = Default::default();
                    Error::refused(why)
                }
                _ if self.driver.is_worker() && group.is_held(at) => Error::refused(HELD),
                // It has been suspended, so it cannot be said that nothing changed.
                Stop::Refused(why) if !self.driver.is_worker() => {
                    Error::failed(format!("the data changed, and the erasure cannot go on: {why}"))
                }
                stop => super::access::error_of(stop),
            });
        }
        group.save_shared_identifiers().await.or_database()?;
        self.erase_outside(session, group).await?;
        self.record(session, &withdrawn).await
    }

    /// Lets the cases be cancelled whose erasure has stopped with nothing deleted or overwritten.
    async fn note_intact(&self, group: &Group<'_>) -> Result<()> {
        let intact = self.members.iter().enumerate().filter(|(at, member)| {
            self.intact[*at]
                && !group.may_have_destroyed(*at)
                && member.state() == Some(CaseState::Erasing)
        });
        let ids = Vec::from_iter(intact.filter_map(|(_, member)| member.case_id()));
        let note = |_, case: &mut Case| {
            case.is_intact = case.state == CaseState::Erasing
                && case.unsealed.holder.as_ref() == Some(&self.job.lease.id);
        };
        self.job.state.change(&ids, note).await.map(drop)
    }

    fn has_left_no_trace(&self, at: usize) -> bool {
        let oblivio = self.job.oblivio;
        self.opened.contains(&at)
            && !self.reports[at].changes.found
            && self.job.plan.subject.suspend.is_empty()
            && oblivio.channels().is_empty()
            && !oblivio.has_clean_up()
            && self.job.plan.outlets.is_empty()
    }

    fn owing_a_clean_up(&self) -> Vec<usize> {
        let owes = |case: &Case| case.owes.contains(&Duty::BeforeErase) && !case.is_key_taken;
        let mut owing = self.live();
        owing.retain(|at| {
            self.job.oblivio.has_clean_up() && self.members[*at].case.as_ref().is_some_and(owes)
        });
        owing
    }

    /// Runs `before_erase`. Returns the members for which it failed.
    async fn clean_up(&mut self, owing: Vec<usize>) -> Result<Vec<(usize, Error)>> {
        let (job, mut failures) = (self.job, Vec::new());
        let owing: Vec<_> = owing
            .into_iter()
            .filter_map(|at| Some((at, self.members[at].case.as_ref()?)))
            .collect();
        // What happened earlier is told first, if the application is listening.
        job.tell(&Vec::from_iter(owing.iter().map(|(_, case)| case.key.canonical.clone()))).await;
        for owing in owing.chunks(CLEAN_UPS_AT_ONCE) {
            let events: Vec<_> =
                owing.iter().map(|(_, case)| clean_up_event(case, job.oblivio.now())).collect();
            let results = match job.stop.load(std::sync::atomic::Ordering::Relaxed) {
                true => vec![Err(Error::stopped()); events.len()],
                false => join_all(events.iter().map(|event| job.oblivio.clean_up(event))).await,
            };
            let mut done = Vec::new();
            for ((at, case), result) in owing.iter().zip(results) {
                match result {
                    Ok(()) => done.push(case.id.clone()),
                    Err(error) if error.cause == Cause::Interrupted => failures.push((*at, error)),
                    Err(error) => failures.push((
                        *at,
                        Error::failed(format!("`before_erase` did not succeed: {error}")),
                    )),
                }
            }
            job.state
                .change(&done, |_, case| {
                    case.fulfil(job.oblivio.now(), Duty::BeforeErase, "the application cleaned up")
                })
                .await?;
        }
        Ok(failures)
    }

    /// Records how the pass ended for each case.
    async fn record(&mut self, session: &mut Session<'_>, withdrawn: &[String]) -> Result<()> {
        let (job, now) = (self.job, self.job.oblivio.now());
        if !withdrawn.is_empty() {
            let mut transaction = job.state.begin().await?;
            transaction.withdraw(withdrawn).await?;
            transaction.commit().await?;
        }
        let is_open = |at: &usize| {
            matches!(self.members[*at].state(), Some(CaseState::Erasing | CaseState::Settling))
        };
        let ended: Vec<_> = self.live().into_iter().filter(is_open).collect();
        let warning = match ended.iter().any(|at| {
            self.reports[*at].changes.found
                || !self.driver.is_worker()
                || self.members[*at].state() == Some(CaseState::Erasing)
        }) {
            true => session.scrub().await.or_database()?,
            false => None,
        };
        let ids: Vec<_> = ended.iter().filter_map(|at| self.members[*at].case_id()).collect();
        let mut lost = Vec::new();
        let cases = job.state.change(&ids, |position, case| {
            let (at, lifetime) =
                (ended[position], job.oblivio.config.policy.lifecycle.token_lifetime);
            let is_ours = case.unsealed.holder.as_ref() == Some(&job.lease.id)
                && self.members[at].case.as_ref().is_some_and(|seen| seen.returns == case.returns);
            let changes = &self.reports[at].changes;
            match case.state {
                _ if !is_ours => lost.push(at),
                CaseState::Erasing => case.settle(now, changes, lifetime),
                _ => {
                    let is_news = is_news_to_a_part(job.plan, &case.changes, changes);
                    case.settle_again(now, changes, self.driver.started());
                    if is_news {
                        case.announce(now, EventKind::ProfileDeleted);
                    }
                }
            }
        });
        for (&at, case) in ended.iter().zip(cases.await?) {
            self.reports[at].warnings.extend(warning.map(str::to_owned));
            self.members[at].case = case;
        }
        lost.into_iter().for_each(|at| self.stops[at] = Some(Error::lost()));

        let stall = |(member, stop): (&Admitted, &Option<Error>)| {
            let (case, error) = (member.case.as_ref()?, stop.as_ref()?);
            // A command that is refused has changed nothing, and the window goes on.
            let has_begun = self.driver.is_worker() || case.state != CaseState::Pending;
            let is_told = error.kind() == ErrorKind::Refused
                && (case.state == CaseState::Cancelled
                    || case.waits_for(AttentionKind::Approval) && case.wake_at.is_none());
            Stall::of_error(case, error).filter(|_| has_begun && !is_told)
        };
        job.stall(&Vec::from_iter(self.members.iter().zip(&self.stops).filter_map(stall))).await
    }
}

/// Whether a later pass has records or emptied spaces to hand to a part that asked for records.
fn is_news_to_a_part(plan: &Plan, known: &Changes, later: &Changes) -> bool {
    let has_emptied = later.empty_spaces.iter().any(|space| !known.empty_spaces.contains(space));
    plan.recorded_for_parts.iter().any(|table| {
        let counts = later.tables.get(&plan.table(*table).label);
        has_emptied || counts.is_some_and(|counts| counts.deleted > 0)
    })
}

fn clean_up_event(case: &Case, now: Timestamp) -> Event {
    let id = format!("{}-before-erase-{}", case.id, case.returns);
    Event { id, ..Event::new(EventKind::BeforeErase, now, &case.key, Some(&case.id)) }
}
