//! Looks for accounts that are back: erased ones, and suspended ones that are on again.

use std::collections::HashSet;

use oblivio_core::policy::Outlet;

use oblivio_engine::templates::PlannedCells;

use super::StepContext;
use super::advance::{DOUBT, REACTIVATED};
use super::identify::{AccountChoice, Obstacle, ResolvedAccount, identify, identify_cases};
use crate::case::{AttentionKind, Case, CaseFilter, CaseState};
use crate::error::{Error, Result};
use crate::external::{ExternalAction, ExternalContext, ExternalProgress};
use crate::source::AccountSource;

/// The bookmark with the last pending case that was looked at. No store has such a name.
const WATCHED: &str = "watched case";
const MOST_WATCHED: usize = 500;

/// How much of an erased account is looked for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Depth {
    /// Its own row.
    Accounts,
    /// Also the rows that point at it, if its case is closed.
    References,
    /// Those whatever its state, and its objects in stores.
    Everything,
}

/// What a slice of the ledger showed.
#[derive(Default)]
pub(crate) struct RestoredAccounts {
    /// Its cases.
    pub ids: Vec<String>,
    /// Those of which something is there.
    pub back: Vec<ResolvedAccount>,
    /// Those whose id a row has that cannot be told from theirs.
    pub doubtful: Vec<ResolvedAccount>,
    /// How many ids belong to later accounts.
    pub reused: u64,
    /// Why a store could not be looked at, if one could not.
    pub unseen: Option<Error>,
    /// Where the next slice begins.
    pub last: String,
}

impl StepContext<'_> {
    /// Looks at the next slice of the ledger, if there is one. Changes nothing.
    pub async fn find_restored(
        self,
        source: &mut dyn AccountSource,
        after: &str,
        depth: Depth,
    ) -> Result<Option<RestoredAccounts>> {
        let journal = self.journal();
        journal.ensure_running()?;
        let mut entries = self.state.erased_keys(after).await?;
        let Some((last, _)) = entries.last().cloned() else { return Ok(None) };
        let mut restored = RestoredAccounts {
            ids: entries.iter().map(|(id, _)| id.clone()).collect(),
            last,
            ..RestoredAccounts::default()
        };
        let is_thorough = depth == Depth::Everything;
        if depth == Depth::Accounts {
            let keys: Vec<_> = entries.iter().map(|(_, key)| key.clone()).collect();
            let mut rows = source.find(&journal, &keys).await?.into_iter();
            entries.retain(|_| rows.next().flatten().is_some_and(|row| !row.looks_erased));
        }
        let (ids, keys): (Vec<_>, Vec<_>) = entries.into_iter().unzip();
        let members = identify(source, &journal, &keys, AccountChoice::OfCase(&ids)).await?;
        // A row that one case knows as its own raises no doubt for another with the same id.
        let has_row = |member: &&ResolvedAccount| member.subject.row.is_some();
        let known: HashSet<_> =
            members.iter().filter(has_row).map(|member| member.key.canonical.clone()).collect();
        let is_leaving = self
            .state
            .have_case(
                &Vec::from_iter(members.iter().map(|member| member.key.canonical.clone())),
                &[CaseState::Pending],
            )
            .await?;
        let (mut absent, mut seen) = (Vec::new(), HashSet::new());
        for (member, is_leaving) in members.into_iter().zip(is_leaving) {
            match member.obstacle {
                Some(Obstacle::Doubt) if !is_leaving && !known.contains(&member.key.canonical) => {
                    restored.doubtful.push(member)
                }
                Some(_) => restored.reused += 1,
                None if member.is_back()
                    || (is_thorough && member.state() == Some(CaseState::Erasing)) =>
                {
                    restored.back.push(member)
                }
                // What points at the id is the next case's to decide, after its window.
                // A guest may have come back by themselves, so only `replay` looks for one.
                None if (is_thorough
                    || (depth == Depth::References
                        && member.state() == Some(CaseState::Closed)
                        && !member.key.is_guest()))
                    && !is_leaving
                    && seen.insert(member.key.canonical.clone()) =>
                {
                    absent.push(member)
                }
                None => {}
            }
        }
        // With neither `created` nor a way to tell them apart, one row can fit several cases.
        let mut seen = HashSet::new();
        restored.back.retain(|member| seen.insert(member.key.canonical.clone()));
        absent.retain(|member| !seen.contains(&member.key.canonical));
        if !absent.is_empty() {
            let subjects = absent.iter_mut().map(ResolvedAccount::take_subject).collect();
            let mut group = source.start_group(&journal, subjects, self.now()).await?;
            let decision = source.assess(&mut group).await?;
            // A provider is not in the application's backups, and a store can be.
            let mut all_progress: Vec<_> =
                absent.iter().enumerate().map(|(at, member)| member.external(at)).collect();
            if is_thorough {
                ExternalContext {
                    journal: &journal,
                    group: &group,
                    planned_cells: &PlannedCells::default(),
                }
                .visit(source, &mut all_progress, ExternalAction::Plan, Outlet::is_store)
                .await;
            }
            restored.unseen = all_progress.iter().find_map(ExternalProgress::failure);
            let found = absent.into_iter().enumerate().filter(|(at, member)| {
                let is_new = member.key.is_guest()
                    && member.subject.has_closed_before
                    && !decision.is_guest_restored(*at);
                (decision.has_work(*at) && !is_new)
                    || decision.refusal(*at).is_some()
                    || all_progress[*at].has_erased()
            });
            restored.back.extend(found.map(|(_, member)| member));
        }
        Ok(Some(restored))
    }

    /// At most `most` pending cases after the case `after`, which it moves on.
    pub async fn next_pending(
        self,
        after: &mut Option<String>,
        most: usize,
    ) -> Result<Option<Vec<Case>>> {
        self.journal().ensure_running()?;
        let filter = CaseFilter {
            states: vec![CaseState::Pending],
            after: after.take(),
            ..CaseFilter::default()
        };
        let cases = self.state.list(&filter, most).await?;
        *after = cases.last().map(|case| case.id.clone());
        Ok(after.is_some().then_some(cases))
    }

    /// Flags those of the next few pending cases whose account is reactivated, and returns them. A case
    /// is also checked when it is due.
    pub async fn watch_pending(self, source: &mut dyn AccountSource) -> Result<Vec<Case>> {
        let mut found = Vec::new();
        if self.plan.subject.suspend.is_empty() {
            return Ok(found);
        }
        let mut after = self.state.bookmark(WATCHED).await?;
        let has_bookmark = after.is_some();
        let cases = self.next_pending(&mut after, MOST_WATCHED).await?.unwrap_or_default();
        match after.filter(|_| cases.len() == MOST_WATCHED) {
            Some(last) => self.state.set_bookmark(WATCHED, &last).await?,
            None if has_bookmark => self.state.drop_bookmark(WATCHED).await?,
            None => {}
        }
        if !cases.is_empty() {
            let members = identify_cases(source, &self.journal(), &cases).await?;
            let mut news = Vec::new();
            for (case, is_reactivated) in
                cases.into_iter().zip(self.reactivated(source, &members).await?)
            {
                if is_reactivated != case.waits_for(AttentionKind::SwitchedOn)
                    && (!is_reactivated || case.attention.is_none())
                {
                    news.push((case.id.clone(), (is_reactivated, case.history.len())));
                }
                found.extend(is_reactivated.then_some(case));
            }
            let (ids, news): (Vec<_>, Vec<_>) = news.into_iter().unzip();
            let flag = |at: usize, case: &mut Case| match news[at] {
                // A cancel or a new request came between.
                (_, lines) if case.history.len() != lines => {}
                (true, _) => case.flag(self.now(), AttentionKind::SwitchedOn, REACTIVATED),
                (false, _) => case.release_from(AttentionKind::SwitchedOn),
            };
            self.state.change(&ids, flag).await?;
        }
        Ok(found)
    }

    /// Reopens the cases that are back, and asks for an operator where it is not clear.
    pub async fn reopen_restored(self, restored: &mut RestoredAccounts) -> Result<()> {
        self.reopen(&mut restored.back).await?;
        let cases = restored.doubtful.iter().filter_map(|member| member.case.as_ref());
        let news =
            cases.filter(|case| case.state.is_erased() && !case.waits_for(AttentionKind::Doubt));
        let ids: Vec<_> = news.map(|case| case.id.clone()).collect();
        self.state
            .change(&ids, |_, case| case.flag(self.now(), AttentionKind::Doubt, DOUBT))
            .await
            .map(drop)
    }
}
