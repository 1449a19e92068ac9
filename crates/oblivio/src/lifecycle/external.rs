//! A pass's part outside the database.

use oblivio_core::policy::Outlet;
use oblivio_engine::Decision;
use oblivio_engine::templates::PlannedCells;

use super::pass::{Member, Pass};
use crate::case::{CaseState, add_outside};
use crate::config::is_read_only;
use crate::error::{Error, Result};
use crate::external::{ExternalAction, ExternalContext, ExternalProgress, read_template_inputs};
use crate::source::{AccountGroup, AccountSource};

impl Pass<'_> {
    fn all_progress(&self, positions: Vec<usize>) -> Vec<ExternalProgress> {
        positions.into_iter().map(|at| self.members[at].account.external(at)).collect()
    }

    /// The members that have a value which would lead out of its folder.
    pub(super) async fn unsafe_members(
        &self,
        source: &mut dyn AccountSource,
        group: &AccountGroup<'_>,
        decision: &Decision,
    ) -> Result<Vec<(usize, Error)>> {
        let journal = self.step.journal();
        let planned_cells =
            read_template_inputs(source, &journal, group, Some(decision), Outlet::is_store).await?;
        ExternalContext { journal: &journal, group, planned_cells: &planned_cells }
            .refusals(&self.all_progress(self.live()))
    }

    /// Saves these members' object keys and provider ids, whose rows a clean-up may be about to
    /// delete.
    pub(super) async fn save_keys(
        &self,
        source: &mut dyn AccountSource,
        group: &mut AccountGroup<'_>,
        decision: Option<&Decision>,
        members: &[usize],
    ) -> Result<()> {
        let has_templates = self
            .step
            .plan
            .outlets
            .iter()
            .flatten()
            .any(|template_inputs| !template_inputs.is_empty());
        if !has_templates || members.is_empty() {
            return Ok(());
        }
        let inputs =
            read_template_inputs(source, &self.step.journal(), group, decision, |_| true).await?;
        source.save_template_inputs(group, inputs, members).await
    }

    /// The members of which there is nothing in the database and no open case, but something
    /// outside. Where that cannot be seen, the member's report says so.
    pub(super) async fn members_found_externally(
        &mut self,
        source: &mut dyn AccountSource,
        group: &AccountGroup<'_>,
        decision: &Decision,
    ) -> Vec<usize> {
        let mut idle = self.live();
        idle.retain(|at| {
            !decision.has_work(*at)
                && self.members[*at].account.state().is_none_or(|state| state == CaseState::Closed)
        });
        let (journal, mut all_progress) = (self.step.journal(), self.all_progress(idle));
        ExternalContext { journal: &journal, group, planned_cells: &PlannedCells::default() }
            .visit(source, &mut all_progress, ExternalAction::Plan, |outlet| !is_read_only(outlet))
            .await;
        let (found_externally, untraced): (Vec<_>, Vec<_>) =
            all_progress.into_iter().partition(ExternalProgress::has_erased);
        for progress in untraced {
            progress
                .failure()
                .iter()
                .for_each(|error| self.members[progress.position].report.stop(error));
        }
        found_externally.into_iter().map(|progress| progress.position).collect()
    }

    /// Erases in the stores and at the providers for the members whose rows are gone.
    pub(super) async fn erase_externally(
        &mut self,
        source: &mut dyn AccountSource,
        group: &AccountGroup<'_>,
    ) -> Result<()> {
        let (step, mut open) = (self.step, self.live());
        open.retain(|at| {
            !step.plan.outlets.is_empty()
                && matches!(
                    self.members[*at].account.state(),
                    Some(CaseState::Erasing | CaseState::Settling)
                )
        });
        let keys =
            Vec::from_iter(open.iter().map(|at| self.members[*at].account.key.canonical.clone()));
        for (at, restrictions) in open.iter().zip(step.state.restrictions(&keys).await?) {
            self.members[*at].is_intact = false;
            self.members[*at].stop = restrictions.hold.map(|_| match self.run_by.is_worker() {
                true => Error::legal_hold(),
                false => Error::failed(format!(
                    "its rows are erased, and stores and providers must wait: {}",
                    Error::legal_hold()
                )),
            });
        }
        open.retain(|at| self.members[*at].stop.is_none());
        let (journal, mut all_progress) = (step.journal(), self.all_progress(open));
        for progress in &mut all_progress {
            let case = self.members[progress.position].account.case.as_ref();
            progress.has_news = self.members[progress.position].report.changes.found
                || case.is_some_and(|case| case.state == CaseState::Erasing || case.has_news);
        }
        let external =
            ExternalContext { journal: &journal, group, planned_cells: &PlannedCells::default() };
        external.visit(source, &mut all_progress, ExternalAction::Erase, |_| true).await;
        for progress in &mut all_progress {
            let member = &self.members[progress.position].account;
            // Its suspensions at providers are forgotten as it settles.
            if member.state() == Some(CaseState::Erasing) && !member.is_key_taken() {
                external.settle_suspensions(source, step.state, progress).await?;
            }
        }
        for progress in &all_progress {
            let Member { report, stop, .. } = &mut self.members[progress.position];
            report.changes.found |=
                progress.outside.values().any(|outside| outside.erased + outside.accepted > 0);
            (report.outside, *stop) = (progress.outside.clone(), progress.failure());
        }
        let ids: Vec<_> = all_progress
            .iter()
            .filter_map(|progress| self.members[progress.position].account.case_id())
            .collect();
        let cases = step.state.change(&ids, |at, case| {
            let (progress, has_failed) = (&all_progress[at], all_progress[at].failure().is_some());
            progress.record_in(case);
            case.merge_tasks(step.now(), &progress.tasks, &progress.ended_tasks);
            case.has_news = progress.has_news && has_failed;
            if has_failed && step.has_lease_on(case) {
                // The rows are done, and their counts are exact.
                case.end_pass(&self.members[progress.position].report.changes);
            }
        });
        cases.await.map(drop)
    }

    /// Adds to the live members' verdicts what the stores and the providers still have.
    pub(super) async fn verify_externally(
        &mut self,
        source: &mut dyn AccountSource,
        group: &AccountGroup<'_>,
    ) {
        let (journal, mut all_progress) = (self.step.journal(), self.all_progress(self.live()));
        ExternalContext { journal: &journal, group, planned_cells: &PlannedCells::default() }
            .visit(source, &mut all_progress, ExternalAction::Verify, |_| true)
            .await;
        for progress in all_progress {
            let report = &mut self.members[progress.position].report;
            report.verdict.iter_mut().for_each(|verdict| progress.judge(verdict));
            add_outside(&mut report.outside, &progress.outside);
        }
    }
}
