//! Ends the access of accounts that are to go: suspends them, then revokes their sessions.

use std::collections::BTreeSet;

use jiff::Timestamp;
use oblivio_core::plan::Plan;
use oblivio_core::policy::{Outlet, Stage};
use oblivio_engine::{Changes, Identifier};

use super::identify::ResolvedAccount;
use super::{StepContext, Wait};
use crate::case::{AttentionKind, CaseState, Milestone, OnBehalfOf, OwedStep, describe, rows};
use crate::config::gives_access;
use crate::error::{Error, Result};
use crate::external::{ExternalContext, ExternalProgress, read_holders, read_template_inputs};
use crate::source::{AccountGroup, AccountSource};

fn places(progress: Option<&ExternalProgress>) -> Option<String> {
    // A user who is someone else's too was left alone.
    let reached =
        progress?.outside.iter().filter(|(_, outside)| outside.shared == 0 || outside.erased > 0);
    let names = Vec::from_iter(reached.map(|(name, _)| name.as_str()));
    (!names.is_empty()).then(|| format!("at {}", names.join(", ")))
}

fn describe_suspension(plan: &Plan, leaver: &Leaver) -> String {
    let (has_row, progress) = (leaver.has_row(), leaver.suspension.external.as_ref());
    match (plan.subject.suspend.is_empty() || !has_row, places(progress)) {
        (true, None) if leaver.member.key.is_guest() => {
            "suspended nothing, since a guest has no account".to_owned()
        }
        (true, None) if !has_row => "suspended nothing, since the account's row is gone".to_owned(),
        (true, None) => "suspended nothing, since the policy has no `suspend`".to_owned(),
        (true, Some(places)) => format!("suspended the account {places}"),
        (false, None) => "suspended the account".to_owned(),
        (false, Some(places)) => format!("suspended the account, also {places}"),
    }
}

pub(crate) fn describe_revocation(
    plan: &Plan,
    changes: &Changes,
    progress: Option<&ExternalProgress>,
) -> String {
    match (plan.has_stage(Stage::Revoke), places(progress)) {
        (false, None) => "revoked nothing, since no rule has `at = \"revoke\"`".to_owned(),
        (false, Some(places)) => format!("revoked its sessions {places}"),
        (true, None) => format!("revoked its sessions: {}", describe(changes)),
        (true, Some(places)) => {
            format!("revoked its sessions: {}; also {places}", describe(changes))
        }
    }
}

/// What follows once the access has ended.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Then {
    /// The rows that revoking deleted count for the case at once.
    Wait,
    /// The erasure counts all that the group did.
    Erase,
}

/// An account whose access is being ended.
struct Leaver<'a> {
    /// Its position in the group.
    position: usize,
    member: &'a mut ResolvedAccount,
    /// Whether the policy's `suspend` is to be written to its row.
    needs_write: bool,
    /// The identifiers that suspending gave it. Its case must know the row by those too.
    new_identifiers: BTreeSet<Identifier>,
    suspension: Attempt,
    revocation: Attempt,
}

/// How suspending or revoking went for one account.
#[derive(Default)]
struct Attempt {
    /// The part in the stores and at the providers, if the case owed the step.
    external: Option<ExternalProgress>,
    /// The first failure.
    failure: Option<Error>,
}

impl Attempt {
    fn add_external(&mut self, progress: ExternalProgress) {
        self.failure = self.failure.take().or(progress.failure());
        self.external = Some(progress);
    }
}

impl<'a> Leaver<'a> {
    fn new(plan: &Plan, position: usize, member: &'a mut ResolvedAccount) -> Self {
        // An interrupted pass may have written the tombstone, which must stay as it is.
        let is_tombstone = plan.leaves_tombstone()
            && member.subject.row.as_ref().is_some_and(|row| row.looks_erased);
        let needs_write =
            !plan.subject.suspend.is_empty() && (!is_tombstone || member.owes(OwedStep::Suspend));
        let (new_identifiers, suspension, revocation) = Default::default();
        Self { position, member, needs_write, new_identifiers, suspension, revocation }
    }

    fn has_row(&self) -> bool {
        self.member.subject.row.is_some()
    }
}

fn owing(leavers: &[Leaver], step: OwedStep) -> Vec<ExternalProgress> {
    let owing = leavers.iter().filter(|leaver| leaver.member.owes(step));
    owing.map(|leaver| leaver.member.external(leaver.position)).collect()
}

impl StepContext<'_> {
    /// Ends the access of accounts with a case, and leaves what fails to the worker.
    pub async fn end_access(
        self,
        source: &mut dyn AccountSource,
        members: &mut [ResolvedAccount],
    ) -> Result<Vec<Option<Error>>> {
        if members.is_empty() {
            return Ok(Vec::new());
        }
        let journal = self.journal();
        journal.set_cases(members.iter().map(ResolvedAccount::case_id));
        let subjects = members.iter().map(|member| member.subject.clone()).collect();
        let mut group = source.start_access_group(&journal, subjects, self.now()).await?;
        // Ending the access is more urgent, and the erasure reads again whatever is still there.
        if source.collect_traces(&mut group, None).await.is_err() {
            source.recover().await;
        }
        let all = members.iter_mut().enumerate().collect();
        let failed = Box::pin(self.end_access_in(source, &mut group, all, Then::Wait)).await?;
        let mut failures = vec![None; members.len()];
        failed.into_iter().for_each(|(at, error)| failures[at] = Some(error));
        if !self.plan.template_inputs.is_empty() {
            let mut notes = self
                .state
                .notes_of(&Vec::from_iter(members.iter().filter_map(ResolvedAccount::case_id)))
                .await?;
            for member in members.iter_mut() {
                member.subject.notes =
                    member.case_id().and_then(|id| notes.remove(&id)).unwrap_or_default();
            }
        }
        let failed = members
            .iter()
            .zip(&failures)
            .filter_map(|(member, error)| Wait::of_error(member.case.as_ref()?, error.as_ref()?));
        self.record_waits(&Vec::from_iter(failed)).await.map(|()| failures)
    }

    /// The same for those members of `group` that are leaving, each given with its position there.
    /// Returns the failures.
    pub(super) async fn end_access_in(
        self,
        source: &mut dyn AccountSource,
        group: &mut AccountGroup<'_>,
        members: Vec<(usize, &mut ResolvedAccount)>,
        then: Then,
    ) -> Result<Vec<(usize, Error)>> {
        let cases = Vec::from_iter(members.iter().map(|(_, it)| it.case_id().unwrap_or_default()));
        let mut leavers = Vec::new();
        for (at, member) in members {
            if member.state().is_some_and(CaseState::is_leaving) {
                leavers.push(Leaver::new(self.plan, at, member));
            }
        }
        if leavers.is_empty() {
            return Ok(Vec::new());
        }

        let to_write =
            Vec::from_iter(leavers.iter().filter(|it| it.needs_write).map(|it| &*it.member));
        let results = self.suspend(source, &to_write, OnBehalfOf::Case).await;
        for (leaver, result) in leavers.iter_mut().filter(|it| it.needs_write).zip(results) {
            leaver.suspension.failure = result.err();
        }
        let (mut to_suspend, mut to_revoke) =
            (owing(&leavers, OwedStep::Suspend), owing(&leavers, OwedStep::Revoke));
        let wanted: fn(&Outlet) -> bool =
            if to_suspend.is_empty() && to_revoke.is_empty() { |_| false } else { gives_access };
        let journal = &self.journal();
        read_holders(source, journal, group, wanted).await?;
        let planned_cells = &read_template_inputs(source, journal, group, None, wanted).await?;
        let external = ExternalContext { journal, group, planned_cells };
        external.suspend(source, self.state, &mut to_suspend, OnBehalfOf::Case).await;
        for (leaver, progress) in
            leavers.iter_mut().filter(|it| it.member.owes(OwedStep::Suspend)).zip(to_suspend)
        {
            leaver.suspension.add_external(progress);
        }
        let suspended_at = self.now();
        self.read_new_identifiers(source, &mut leavers).await?;

        // An account that could not be suspended has all the more need of this.
        let stops = source.revoke(group).await;
        for leaver in &mut leavers {
            leaver.revocation.failure = match &stops {
                Ok(stops) => stops[leaver.position].clone(),
                Err(error) => Some(error.clone()),
            };
        }
        ExternalContext { journal, group, planned_cells }.revoke(source, &mut to_revoke).await;
        for (leaver, progress) in
            leavers.iter_mut().filter(|it| it.member.owes(OwedStep::Revoke)).zip(to_revoke)
        {
            leaver.revocation.add_external(progress);
        }

        if then == Then::Wait
            && self.plan.has_pauses()
            && let Err(error) = self.pause(source, group, &cases).await
        {
            source.recover().await;
            for leaver in &mut leavers {
                leaver.suspension.failure.get_or_insert(error.clone());
            }
        }
        self.record_access(group, &mut leavers, suspended_at, then).await?;
        let failure =
            |it: Leaver| Some((it.position, it.suspension.failure.or(it.revocation.failure)?));
        Ok(leavers.into_iter().filter_map(failure).collect())
    }

    async fn read_new_identifiers(
        self,
        source: &mut dyn AccountSource,
        leavers: &mut [Leaver<'_>],
    ) -> Result<()> {
        let subject = &self.plan.subject;
        let overwrites_one = subject.identifiers.iter().flat_map(|it| &it.sources).any(|origin| {
            origin.via.is_none()
                && subject.suspend.iter().any(|write| origin.columns.contains(&write.column))
        });
        if !overwrites_one {
            return Ok(());
        }
        let written =
            Vec::from_iter(leavers.iter_mut().filter(|it| it.needs_write && it.has_row()));
        let rows = Vec::from_iter(
            written.iter().map(|it| (&it.member.key.value, it.member.subject.row.as_ref())),
        );
        let identifiers = source.identifiers(&self.journal(), &rows).await?;
        for (leaver, identifiers) in written.into_iter().zip(identifiers) {
            leaver.new_identifiers = identifiers;
        }
        Ok(())
    }

    async fn record_access(
        self,
        group: &AccountGroup<'_>,
        leavers: &mut [Leaver<'_>],
        suspended_at: Timestamp,
        then: Then,
    ) -> Result<()> {
        let now = self.now();
        let ids = Vec::from_iter(leavers.iter().filter_map(|it| it.member.case_id()));
        let mut transaction = self.state.begin().await?;
        let mut cases = transaction.lock(&ids).await?;
        for (leaver, case) in leavers.iter().zip(&mut cases) {
            let Some(case) = case.as_mut().filter(|case| case.state.is_leaving()) else { continue };
            let (Leaver { suspension, revocation, .. }, changes) =
                (leaver, group.changes(leaver.position));
            case.is_key_taken = leaver.member.is_key_taken();
            case.fingerprint.learn_names(&leaver.new_identifiers);
            case.traces.extend(group.traces(leaver.position));
            if suspension.failure.is_none() {
                let mut detail = describe_suspension(self.plan, leaver);
                if !case.paused.is_empty() {
                    detail += &format!("; paused {}", rows(case.paused.len() as u64));
                }
                case.complete(suspended_at, OwedStep::Suspend, &detail);
            }
            revocation.external.iter().for_each(|progress| progress.record_in(case));
            // Until it is suspended, it can sign in again.
            if suspension.failure.is_none() && revocation.failure.is_none() {
                let detail = describe_revocation(self.plan, &changes, revocation.external.as_ref());
                case.complete(now, OwedStep::Revoke, &detail);
            }
            if then == Then::Wait {
                case.changes.add(&changes);
            }
            if then == Then::Wait && !case.owes_access() {
                case.release_from(AttentionKind::Failed);
                case.schedule();
                // The keys of revoked rows may be other rows' by the time of the erasure.
                if case.state == CaseState::Pending {
                    case.effects.milestones.push(Milestone::PassEnded);
                }
            }
        }
        transaction.update(Vec::from_iter(cases.iter_mut().flatten())).await?;
        let revoked = Vec::from_iter(
            leavers
                .iter()
                .filter(|it| it.has_row() && it.revocation.failure.is_none())
                .map(|it| &it.member.key.canonical),
        );
        transaction.note_revocations(&revoked, now).await?;
        transaction.commit().await?;
        leavers.iter_mut().zip(cases).for_each(|(leaver, case)| leaver.member.case = case);
        Ok(())
    }
}
