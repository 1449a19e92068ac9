//! Takes each of some cases as far as it can go now.

use super::groups::Groups;
use super::identify::{Obstacle, ResolvedAccount, identify_cases};
use super::options::{EraseOptions, RunBy};
use super::{StepContext, Wait};
use crate::case::{AttentionKind, Case, CaseState, Reappeared};
use crate::error::{Cause, Error, ErrorKind, Result};
use crate::report::Report;
use crate::source::AccountSource;

pub(crate) const REACTIVATED: &str = "the account was reactivated after it was suspended, by \
    someone or by a restore, so it may be in use again";
pub(crate) const DOUBT: &str = "a row has the account's id, and `created` and the identifiers do \
    not settle whether it is the same account";

impl StepContext<'_> {
    /// The cases must be under the lease, and have different ids. One that fails stops no other.
    pub async fn advance(
        self,
        source: &mut dyn AccountSource,
        cases: &[Case],
        run_by: RunBy,
        options: &EraseOptions,
    ) -> Result<Vec<Report>> {
        let mut groups = Groups::new(cases);
        while let Some(cases) = groups.next() {
            let result = match Box::pin(self.advance_together(source, cases, run_by, options)).await
            {
                Err(error) if error.cause == Cause::Interrupted => return Err(error),
                result => result,
            };
            if let Some(error) = groups.record_or_split(source, cases, result).await {
                groups.results.extend(self.fail(cases, &error).await?);
            }
        }
        Ok(groups.results)
    }

    async fn fail(self, cases: &[Case], error: &Error) -> Result<Vec<Report>> {
        // They may have moved on before it failed.
        let ids: Vec<_> = cases.iter().map(|case| case.id.clone()).collect();
        let cases: Vec<_> =
            self.state.change(&ids, |_, _| {}).await?.into_iter().flatten().collect();
        let open = cases.iter().filter(|case| case.wake_at.is_some());
        self.record_waits(&Vec::from_iter(open.filter_map(|case| Wait::of_error(case, error))))
            .await?;
        Ok(cases.iter().map(|case| Report::stopped(case, error)).collect())
    }

    async fn advance_together(
        self,
        source: &mut dyn AccountSource,
        cases: &[Case],
        run_by: RunBy,
        options: &EraseOptions,
    ) -> Result<Vec<Report>> {
        let (mut reports, mut open) = (Vec::new(), Vec::new());
        self.confirm(source, cases).await?;
        for case in cases.iter().filter(|case| case.within.is_none()) {
            match case.state {
                CaseState::Cancelled => reports.extend(
                    self.finish_cancel(source, case)
                        .await
                        .err()
                        .map(|error| Report::stopped(case, &error)),
                ),
                _ => open.push(case.clone()),
            }
        }
        let mut members = identify_cases(source, &self.journal(), &open).await?;
        self.reopen(&mut members).await?;

        let owes_access = |member: &mut ResolvedAccount| {
            member.obstacle != Some(Obstacle::Doubt) && member.owes_access()
        };
        let mut owing_access: Vec<_> = members.extract_if(.., owes_access).collect();
        let failures = self.end_access(source, &mut owing_access).await?;
        let mut reactivated = self.reactivated(source, &members).await?;
        for (member, failure) in owing_access.into_iter().zip(failures) {
            match (&member.case, failure) {
                (Some(case), Some(error)) => reports.push(Report::stopped(case, &error)),
                _ => members.push(member),
            }
        }
        reactivated.resize(members.len(), false);

        let (mut ready, mut early, mut waits) = (Vec::new(), Vec::new(), Vec::new());
        for (member, is_reactivated) in members.into_iter().zip(reactivated) {
            let Some(case) = member.case.as_ref().filter(|case| case.state != CaseState::Cancelled)
            else {
                continue;
            };
            if !case.is_due(self.now()) && !case.owes_access() {
                early.push(case.id.clone());
            } else if let Some((kind, why)) = self.reason_to_wait(&member, is_reactivated) {
                waits.push(Wait::new(case, kind, &why));
                reports.push(Report::stopped(case, &Error::refused(why)));
            } else {
                ready.push(member);
            }
        }
        self.state
            .change(&early, |_, case| {
                case.start_window(self.now());
                case.schedule();
            })
            .await?;
        self.record_waits(&waits).await?;
        reports.extend(self.pass(source, ready, run_by, options).await?);
        Ok(reports)
    }

    /// Why a case that is due must wait, before any rule is asked.
    pub fn reason_to_wait(
        self,
        member: &ResolvedAccount,
        is_reactivated: bool,
    ) -> Option<(AttentionKind, String)> {
        let (kind, why) = match member.obstacle {
            // The hold's reason is for operators, and this goes into logs.
            _ if member.restrictions.hold.is_some() => {
                (AttentionKind::Hold, Error::legal_hold().to_string())
            }
            Some(Obstacle::Doubt) => (AttentionKind::Doubt, DOUBT.to_owned()),
            Some(obstacle @ Obstacle::Ambiguous) => {
                (AttentionKind::Blocked, obstacle.explain(self.plan))
            }
            _ if is_reactivated => (AttentionKind::SwitchedOn, REACTIVATED.to_owned()),
            // If the policy fits too, there is no reason to wait.
            _ if self.misfit?.kind() == ErrorKind::Failed => {
                (AttentionKind::Failed, self.misfit?.to_string())
            }
            _ => (AttentionKind::Policy, self.misfit?.to_string()),
        };
        Some((kind, why))
    }

    /// Reopens the cases of the members that are back.
    pub async fn reopen(self, members: &mut [ResolvedAccount]) -> Result<()> {
        let mut back: Vec<_> = members.iter_mut().filter(|member| member.is_back()).collect();
        let ids: Vec<_> = back.iter().filter_map(|member| member.case_id()).collect();
        let cases = self.state.change(&ids, |at, case| {
            if case.state.is_erased()
                && back[at].case.as_ref().is_some_and(|seen| seen.returns == case.returns)
            {
                case.reopen(self.now(), Reappeared::Account);
                case.learn(&back[at].subject);
            }
        });
        let cases = cases.await?;
        back.iter_mut().zip(cases).for_each(|(member, case)| member.case = case);
        Ok(())
    }
}
