//! A pass's part outside the database.

use oblivio_core::policy::Role;
use oblivio_sql::erase::Decision;
use oblivio_sql::feeds::Foreseen;
use oblivio_sql::{Group, Session};

use super::HELD;
use super::pass::Pass;
use crate::case::CaseState;
use crate::error::{Error, OrDatabase, Result};
use crate::outside::{self, Errand, Party, Reach};

/// Whether looking found something that erasing would take.
pub(super) fn has_traces(party: &Party) -> bool {
    party.outside.values().any(|outside| outside.erased > 0)
}

impl Pass<'_> {
    fn parties(&self, positions: Vec<usize>) -> Vec<Party> {
        positions.into_iter().map(|at| self.members[at].party(at)).collect()
    }

    /// The members that have a value which would lead out of its folder.
    pub(super) async fn unsafe_members(
        &self,
        session: &mut Session<'_>,
        group: &Group<'_>,
        decision: &Decision,
    ) -> Result<Vec<(usize, Error)>> {
        let journal = self.job.journal();
        let foreseen = group
            .foresee(session, &outside::feeds(&journal, |outlet| outlet.is_store()), Some(decision))
            .await
            .or_database()?;
        Reach { journal: &journal, group, foreseen: &foreseen }.refusals(&self.parties(self.live()))
    }

    /// Saves these members' object keys and provider ids, whose rows a clean-up may be about to delete.
    pub(super) async fn save_keys(
        &self,
        session: &mut Session<'_>,
        (group, decision): (&mut Group<'_>, Option<&Decision>),
        members: &[usize],
    ) -> Result<()> {
        let feeds = outside::feeds(&self.job.journal(), |_| true);
        if feeds.is_empty() || members.is_empty() {
            return Ok(());
        }
        let foreseen = group.foresee(session, &feeds, decision).await.or_database()?;
        group.save_cells(foreseen, members).await.or_database()
    }

    /// The members of which there is nothing in the database and no open case, but something outside.
    /// Where that cannot be seen, the member's report says so.
    pub(super) async fn traced_members(
        &mut self,
        session: &mut Session<'_>,
        group: &Group<'_>,
        decision: &Decision,
    ) -> Vec<usize> {
        let mut idle = self.live();
        idle.retain(|at| {
            !decision.has_work(*at)
                && self.members[*at].state().is_none_or(|state| state == CaseState::Closed)
        });
        let (journal, mut parties) = (self.job.journal(), self.parties(idle));
        Reach { journal: &journal, group, foreseen: &Foreseen::default() }
            .visit(session, &mut parties, Errand::Plan, |outlet| {
                !matches!(outlet.role, Role::Provider { read_only: true, .. })
            })
            .await;
        let (traced, untraced): (Vec<_>, Vec<_>) = parties.into_iter().partition(has_traces);
        for party in untraced {
            party.failure().iter().for_each(|error| self.reports[party.subject].stop(error));
        }
        traced.into_iter().map(|party| party.subject).collect()
    }

    /// Erases in the stores and at the providers for the members whose rows are gone.
    pub(super) async fn erase_outside(
        &mut self,
        session: &mut Session<'_>,
        group: &Group<'_>,
    ) -> Result<()> {
        let (job, mut open) = (self.job, self.live());
        open.retain(|at| {
            !job.plan.outlets.is_empty()
                && matches!(
                    self.members[*at].state(),
                    Some(CaseState::Erasing | CaseState::Settling)
                )
        });
        let keys = Vec::from_iter(open.iter().map(|at| self.members[*at].key.canonical.clone()));
        for (at, standing) in open.iter().zip(job.state.standings(&keys).await?) {
            self.intact[*at] = false;
            self.stops[*at] = standing.hold.map(|_| match self.driver.is_worker() {
                true => Error::refused(HELD),
                false => Error::failed(format!(
                    "its rows are erased, and stores and providers must wait: {HELD}"
                )),
            });
        }
        open.retain(|at| self.stops[*at].is_none());
        let (journal, mut parties) = (job.journal(), self.parties(open));
        for party in &mut parties {
            let case = self.members[party.subject].case.as_ref();
            party.has_news = self.reports[party.subject].changes.found
                || case.is_some_and(|case| case.state == CaseState::Erasing || case.has_news);
        }
        let reach = Reach { journal: &journal, group, foreseen: &Foreseen::default() };
        reach.visit(session, &mut parties, Errand::Erase, |_| true).await;
        for party in &mut parties {
            let member = &self.members[party.subject];
            // Its blocks are forgotten as it settles.
            if member.state() == Some(CaseState::Erasing) && !member.is_key_taken() {
                reach.settle_blocks(session, job.state, (party, &member.key.canonical)).await?;
            }
        }
        for party in &parties {
            let report = &mut self.reports[party.subject];
            report.changes.found |=
                party.outside.values().any(|outside| outside.erased + outside.accepted > 0);
            (report.outside, self.stops[party.subject]) = (party.outside.clone(), party.failure());
        }
        let ids: Vec<_> =
            parties.iter().filter_map(|party| self.members[party.subject].case_id()).collect();
        let cases = job.state.change(&ids, |at, case| {
            case.reached(&parties[at]);
            case.has_news = parties[at].has_news && !parties[at].failures.is_empty();
            if !parties[at].failures.is_empty()
                && case.unsealed.holder.as_ref() == Some(&job.lease.id)
            {
                // The rows are done, and their counts are exact.
                case.end_pass(&self.reports[parties[at].subject].changes);
            }
        });
        cases.await.map(drop)
    }

    /// Adds to the live members' verdicts what the stores and the providers still have.
    pub(super) async fn verify_outside(&mut self, session: &mut Session<'_>, group: &Group<'_>) {
        let (journal, mut parties) = (self.job.journal(), self.parties(self.live()));
        Reach { journal: &journal, group, foreseen: &Foreseen::default() }
            .visit(session, &mut parties, Errand::Verify, |_| true)
            .await;
        for party in parties {
            let report = &mut self.reports[party.subject];
            report.verdict.iter_mut().for_each(|verdict| party.judge(verdict));
            outside::add(&mut report.outside, &party.outside);
        }
    }
}
