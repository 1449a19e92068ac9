//! `replay`: after a restore, does again what the restore has undone.

use oblivio_engine::{MOST_SUBJECTS, Proof};
use serde::Serialize;

use super::access::{revoke, suspend};
use super::erase::ensure_settings;
use crate::case::{AttentionKind, Case, CaseState, Origin, OwedStep, What, id_as_text};
use crate::context::Context;
use crate::error::{Answer, Error, Result};
use crate::lifecycle::{
    AccountChoice, CommandSession, DOUBT, Depth, EraseOptions, ResolvedAccount, RunBy, StepContext,
    identify, identify_cases,
};
use crate::report::Report;
use crate::source::{AccountSource, Database, Need};

const FOUND_REACTIVATED: &str = "found the account reactivated, as after a restore";

/// What [`Oblivio::replay`](crate::Oblivio::replay) found.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Replayed {
    /// How many cases the ledger has.
    pub checked: u64,
    /// How many of their ids now belong to other accounts, which were left alone.
    pub reused: u64,
    /// How many accounts were reactivated, and have been suspended again.
    pub suspended: u64,
    /// One for each case of which something was back, or may be.
    #[serde(skip)]
    pub reports: Vec<Report>,
}

pub(crate) fn replay<'a>(context: &'a Context, options: &'a EraseOptions) -> Answer<'a, Replayed> {
    Box::pin(async move {
        let state = context.existing_state().await?;
        ensure_settings(context, options)?;
        let database = Database::open(context, Need::Write).await?;
        let mut command = CommandSession::for_erasing(context, database, state).await?;
        let (step, source) = &mut command.parts();
        let replayed = step.replay(source, options).await;
        command.close().await;
        replayed
    })
}

impl StepContext<'_> {
    async fn replay(
        self,
        source: &mut dyn AccountSource,
        options: &EraseOptions,
    ) -> Result<Replayed> {
        let (mut replayed, mut after, mut back) = (Replayed::default(), String::new(), Vec::new());
        let mut retained = Vec::new();
        // All are reopened before any is erased, so the worker finishes them if this is cut short.
        while let Some(mut restored) = self.find_restored(source, &after, Depth::Everything).await?
        {
            self.reopen_restored(&mut restored).await?;
            retained.extend(self.revive_retention(source, &restored.ids, Proof::Any).await?);
            replayed.reports.extend(restored.unseen.take().map(|error| Report::failed(&error)));
            let doubtful = restored.doubtful.iter().filter_map(|member| member.case.as_ref());
            replayed
                .reports
                .extend(doubtful.map(|case| Report::stopped(case, &Error::refused(DOUBT))));
            back.push(Vec::from_iter(restored.back.into_iter().filter_map(|member| member.case)));
            (replayed.checked, replayed.reused, after) = (
                replayed.checked + restored.ids.len() as u64,
                replayed.reused + restored.reused,
                restored.last,
            );
        }
        for cases in back.iter().filter(|cases| !cases.is_empty()) {
            let keys: Vec<_> = cases.iter().map(|case| case.key.canonical.clone()).collect();
            self.lease_cases(&keys).await?;
            let mut reports = self.advance(source, cases, RunBy::Command, options).await?;
            let warning = self.send_events(&keys).await;
            reports.iter_mut().for_each(|report| report.warnings.extend(warning.clone()));
            replayed.reports.extend(reports);
            self.state.release(self.lease).await?;
        }
        replayed.reports.extend(self.expire_again(source, &retained).await?);
        let (suspended, failures) = self.end_access_again(source).await?;
        replayed.suspended = suspended;
        replayed.reports.extend(failures);
        replayed
            .reports
            .iter_mut()
            .zip(1..)
            .for_each(|(report, position)| report.position = position);
        Ok(replayed)
    }

    /// Deletes the retained rows of these cases that are past their period.
    async fn expire_again(
        self,
        source: &mut dyn AccountSource,
        ids: &[String],
    ) -> Result<Vec<Report>> {
        let mut reports = Vec::new();
        for id in ids {
            let Some(case) = self.state.case(id).await? else { continue };
            self.lease_cases(std::slice::from_ref(&case.key.canonical)).await?;
            let expired = self.expire(source, &[case], self.now()).await?;
            self.state.release(self.lease).await?;
            // The worker may have been quicker.
            reports.extend(
                expired
                    .into_iter()
                    .filter(|it| it.changes.found || it.error.is_some() || it.refused.is_some()),
            );
        }
        Ok(reports)
    }

    /// Revokes the sessions of every pending account, and suspends each suspended account that is
    /// reactivated. Returns how many were, and a report on each failure.
    async fn end_access_again(self, source: &mut dyn AccountSource) -> Result<(u64, Vec<Report>)> {
        let (mut suspended, mut reports, mut after) = (0, Vec::new(), None);
        while let Some(cases) = self.next_pending(&mut after, oblivio_engine::MOST_SUBJECTS).await?
        {
            self.lease_cases(&Vec::from_iter(cases.iter().map(|case| case.key.canonical.clone())))
                .await?;
            let mut members = identify_cases(source, &self.journal(), &cases).await?;
            members.retain(|member| {
                member.obstacle.is_none()
                    && member.case.as_ref().is_some_and(|case| {
                        case.state == CaseState::Pending && case.within.is_none()
                    })
            });
            let is_reactivated = self.reactivated(source, &members).await?;
            let mut on = Vec::from_iter(
                members
                    .iter_mut()
                    .zip(is_reactivated)
                    .filter(|(_, is)| *is)
                    .map(|(member, _)| member),
            );
            let owe = |_, case: &mut Case| {
                if case.state == CaseState::Pending {
                    case.note(self.now(), What::Restored, FOUND_REACTIVATED);
                    case.owes.extend([OwedStep::Suspend, OwedStep::Revoke]);
                    case.release_from(AttentionKind::SwitchedOn);
                    case.schedule();
                }
            };
            let owing = self
                .state
                .change(&Vec::from_iter(on.iter().filter_map(|it| it.case_id())), owe)
                .await?;
            suspended += on.len() as u64;
            on.iter_mut().zip(owing).for_each(|(member, case)| member.case = case);
            let failures = self.end_access(source, &mut members).await?;
            let failed = |(member, error): (&ResolvedAccount, Option<_>)| {
                Some(Report::stopped(member.case.as_ref()?, &error?))
            };
            reports.extend(members.iter().zip(failures).filter_map(failed));
            self.send_events(&Vec::from_iter(members.iter().map(|it| it.key.canonical.clone())))
                .await;
            self.state.release(self.lease).await?;
        }
        for id in self.lifted_suspensions(source).await? {
            let origin = Origin::default().because(FOUND_REACTIVATED);
            suspended += 1;
            let both = async {
                suspend(self.context, &id, &origin).await?;
                revoke(self.context, &id, &origin).await
            };
            reports.extend(both.await.err().map(|error| Report::failed(&error)));
        }
        Ok((suspended, reports))
    }

    /// The accounts that an operator has suspended, and whose rows no longer show it.
    async fn lifted_suspensions(self, source: &mut dyn AccountSource) -> Result<Vec<String>> {
        let mut ids = Vec::new();
        for keys in self.state.suspended_by_operators().await?.chunks(MOST_SUBJECTS) {
            let members = identify(source, &self.journal(), keys, AccountChoice::Present).await?;
            let without_case = members.iter().filter(|member| member.case.is_none());
            let rows = Vec::from_iter(without_case.filter_map(ResolvedAccount::suspended_row));
            for ((row, _), is_reactivated) in
                rows.iter().zip(source.are_reactivated(self.plan, &rows).await?)
            {
                if is_reactivated {
                    ids.push(id_as_text(self.plan, &row.key)?);
                }
            }
        }
        Ok(ids)
    }
}
