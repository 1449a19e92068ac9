//! Takes each of some cases as far as it can go now.

use oblivio_sql::Session;

use super::{Driver, HELD, Job, Parts, Stall};
use crate::admit::{Admitted, Obstacle, admit_cases};
use crate::case::{AttentionKind, Case, CaseState};
use crate::erase::EraseOptions;
use crate::error::{Cause, Error, Result};
use crate::report::Report;

pub(crate) const SWITCHED_ON: &str = "what suspending wrote was changed, by someone or by a restore, so the account may be in use again";
pub(crate) const DOUBT: &str = "a row has the account's key, and `created` and the identifiers do not settle whether it is the same account";

impl Job<'_> {
    /// The cases must be under the lease, and have different keys. One that fails stops no other.
    pub async fn advance(
        self,
        session: &mut Session<'_>,
        cases: &[Case],
        driver: Driver,
        options: &EraseOptions,
    ) -> Result<Vec<Report>> {
        let (mut parts, mut reports) = (Parts::new(cases.len()), Vec::new());
        while let Some(part) = parts.next() {
            match self.advance_together(session, &cases[part.clone()], driver, options).await {
                Ok(more) => reports.extend(more),
                Err(error) if error.cause == Cause::Interrupted => return Err(error),
                Err(error) => {
                    session.rollback().await;
                    if !parts.retry(&part, &error) {
                        reports.extend(self.fail(&cases[part], &error).await?);
                    }
                }
            }
        }
        Ok(reports)
    }

    async fn fail(self, cases: &[Case], error: &Error) -> Result<Vec<Report>> {
        // They may have moved on before it failed.
        let ids: Vec<_> = cases.iter().map(|case| case.id.clone()).collect();
        let cases: Vec<_> =
            self.state.change(&ids, |_, _| {}).await?.into_iter().flatten().collect();
        let open = cases.iter().filter(|case| case.wake_at.is_some());
        self.stall(&Vec::from_iter(open.filter_map(|case| Stall::of_error(case, error)))).await?;
        Ok(cases.iter().map(|case| Report::stopped(case, error)).collect())
    }

    async fn advance_together(
        self,
        session: &mut Session<'_>,
        cases: &[Case],
        driver: Driver,
        options: &EraseOptions,
    ) -> Result<Vec<Report>> {
        let (mut reports, mut open) = (Vec::new(), Vec::new());
        self.confirm(session, cases).await?;
        for case in cases.iter().filter(|case| case.within.is_none()) {
            match case.state {
                CaseState::Cancelled => reports.extend(
                    self.finish_cancel(session, case)
                        .await
                        .err()
                        .map(|error| Report::stopped(case, &error)),
                ),
                _ => open.push(case.clone()),
            }
        }
        let mut members = admit_cases(session, &self.journal(), &open).await?;
        self.reopen(&mut members).await?;

        let owes_access = |member: &mut Admitted| {
            member.obstacle != Some(Obstacle::Doubt)
                && member.case.as_ref().is_some_and(Case::owes_access)
        };
        let mut cut_off: Vec<_> = members.extract_if(.., owes_access).collect();
        let failures = self.end_access(session, &mut cut_off).await?;
        let mut switched_on = self.switched_on(session, &members).await?;
        for (member, failure) in cut_off.into_iter().zip(failures) {
            match (&member.case, failure) {
                (Some(case), Some(error)) => reports.push(Report::stopped(case, &error)),
                _ => members.push(member),
            }
        }
        switched_on.resize(members.len(), false);

        let (mut ready, mut early, mut stalls) = (Vec::new(), Vec::new(), Vec::new());
        for (member, is_on) in members.into_iter().zip(switched_on) {
            let Some(case) = member.case.as_ref().filter(|case| case.state != CaseState::Cancelled)
            else {
                continue;
            };
            if !case.is_due(self.oblivio.now()) && !case.owes_access() {
                early.push(case.id.clone());
            } else if let Some((kind, why)) = self.hindrance(&member, is_on) {
                stalls.push(Stall::new(case, kind, &why));
                reports.push(Report::stopped(case, &Error::refused(why)));
            } else {
                ready.push(member);
            }
        }
        self.state
            .change(&early, |_, case| {
                case.start_window(self.oblivio.now());
                case.schedule();
            })
            .await?;
        self.stall(&stalls).await?;
        reports.extend(self.pass(session, ready, driver, options).await?);
        Ok(reports)
    }

    /// Why a case that is due must wait, before any rule is asked.
    pub fn hindrance(
        self,
        member: &Admitted,
        is_switched_on: bool,
    ) -> Option<(AttentionKind, String)> {
        let (kind, why) = match member.obstacle {
            // The hold's reason is for operators, and this goes into logs.
            _ if member.standing.hold.is_some() => (AttentionKind::Hold, HELD.to_owned()),
            Some(Obstacle::Doubt) => (AttentionKind::Doubt, DOUBT.to_owned()),
            Some(obstacle @ Obstacle::Ambiguous) => {
                (AttentionKind::Blocked, obstacle.explain(self.plan))
            }
            _ if is_switched_on => (AttentionKind::SwitchedOn, SWITCHED_ON.to_owned()),
            _ => (AttentionKind::Policy, self.misfit?.to_string()),
        };
        Some((kind, why))
    }

    /// Reopens the cases of the members that are back.
    pub async fn reopen(self, members: &mut [Admitted]) -> Result<()> {
        let mut back: Vec<_> = members.iter_mut().filter(|member| member.is_back()).collect();
        let ids: Vec<_> = back.iter().filter_map(|member| member.case_id()).collect();
        let cases = self.state.change(&ids, |at, case| {
            if case.state.is_erased()
                && back[at].case.as_ref().is_some_and(|seen| seen.returns == case.returns)
            {
                case.reopen(self.oblivio.now(), true);
                case.learn(&back[at].subject);
            }
        });
        let cases = cases.await?;
        back.iter_mut().zip(cases).for_each(|(member, case)| member.case = case);
        Ok(())
    }
}
