//! One pass over a group: decide, begin, end access, let the application clean up, erase, scan.

use oblivio_core::plan::Plan;
use oblivio_engine::{Changes, Decision, has_transactions};

use super::end_access::Then;
use super::identify::ResolvedAccount;
use super::options::{EraseOptions, RunBy};
use super::{StepContext, Wait};
use crate::case::{AttentionKind, Case, CaseState, EventKind};
use crate::error::{Answer, Error, Result};
use crate::external::read_holders;
use crate::journal::{Journal, Purpose};
use crate::report::Report;
use crate::source::{AccountGroup, AccountSource, Commits};

pub(super) struct Pass<'a> {
    pub step: StepContext<'a>,
    pub run_by: RunBy,
    pub options: &'a EraseOptions,
    /// In the order of their positions in the group.
    pub members: Vec<Member>,
}

/// One account during a pass.
pub(super) struct Member {
    pub account: ResolvedAccount,
    pub report: Report,
    /// Why it dropped out, if it did.
    pub stop: Option<Error>,
    /// Whether this pass opened its case.
    pub is_new: bool,
    /// Whether nothing but the source's `erase` can have destroyed any of its data.
    pub is_intact: bool,
}

impl Member {
    fn new(account: ResolvedAccount) -> Self {
        Self { account, report: Report::default(), stop: None, is_new: false, is_intact: false }
    }

    fn into_report(mut self) -> Report {
        self.account.describe(&mut self.report);
        self.stop.iter().for_each(|error| self.report.stop(error));
        self.report
    }
}

impl StepContext<'_> {
    /// Reports on each account. Their cases must be under the lease.
    pub fn pass<'b>(
        self,
        source: &'b mut dyn AccountSource,
        accounts: Vec<ResolvedAccount>,
        run_by: RunBy,
        options: &'b EraseOptions,
    ) -> Answer<'b, Vec<Report>>
    where
        Self: 'b,
    {
        let members = accounts.into_iter().map(Member::new).collect();
        Box::pin(Pass { step: self, run_by, options, members }.run(source))
    }
}

impl Pass<'_> {
    async fn run(mut self, source: &mut dyn AccountSource) -> Result<Vec<Report>> {
        if self.members.is_empty() {
            return Ok(Vec::new());
        }
        let (step, recorder) = (self.step, self.options.recorder.as_ref());
        let journal = Journal { purpose: Purpose::Erase(step.lease), recorder, ..step.journal() };
        let subjects = self.members.iter_mut().map(|it| it.account.take_subject()).collect();
        let mut group = source.start_group(&journal, subjects, step.now()).await?;
        source.count_large_accounts(&mut group);
        group.load_holds().await?;
        // A hold may have come since the accounts were identified.
        let held = Vec::from_iter(self.live().into_iter().filter(|at| group.is_held(*at)));
        self.drop_out(&mut group, held.into_iter().map(|at| (at, Error::legal_hold())));
        let erased = self.erase(source, &mut group, &journal).await;
        let noted = self.note_intact(&group).await;
        erased.and(noted)?;
        if let Err(error) = self.scan(source, &mut group).await {
            let mut waits = Vec::new();
            for member in self.members.iter_mut().filter(|member| member.stop.is_none()) {
                waits.extend(
                    member.account.case.as_ref().and_then(|case| Wait::of_error(case, &error)),
                );
                member.stop = Some(error.clone());
            }
            step.record_waits(&waits).await?;
        }
        Ok(self.members.into_iter().map(Member::into_report).collect())
    }

    /// The positions of the members that have not dropped out.
    pub fn live(&self) -> Vec<usize> {
        (0..self.members.len()).filter(|at| self.members[*at].stop.is_none()).collect()
    }

    /// Takes members out. Returns whether there were any.
    fn drop_out(
        &mut self,
        group: &mut AccountGroup<'_>,
        stops: impl IntoIterator<Item = (usize, Error)>,
    ) -> bool {
        let mut any = false;
        for (at, error) in stops {
            group.withdraw(at);
            self.members[at].stop.get_or_insert(error);
            any = true;
        }
        any
    }

    async fn decide(
        &mut self,
        source: &mut dyn AccountSource,
        group: &mut AccountGroup<'_>,
    ) -> Result<Decision> {
        let decision = source.assess(group).await?;
        let refused = (0..self.members.len())
            .filter_map(|at| Some((at, Error::of_refusal(decision.refusal(at)?))));
        self.drop_out(group, Vec::from_iter(refused));
        Ok(decision)
    }

    async fn erase(
        &mut self,
        source: &mut dyn AccountSource,
        group: &mut AccountGroup<'_>,
        journal: &Journal<'_>,
    ) -> Result<()> {
        let step = self.step;
        let mut decision = self.decide(source, group).await?;
        let refused = self.unsafe_members(source, group, &decision).await?;
        if self.drop_out(group, refused) {
            decision = self.decide(source, group).await?;
        }
        group.keep_condition_results(&decision);
        source.collect_traces(group, Some(&decision)).await?;
        for (at, member) in self.members.iter_mut().enumerate() {
            member.account.subject.traces.clone_from(group.traces(at));
        }
        let found_externally = self.members_found_externally(source, group, &decision).await;
        let late =
            self.begin(source, &decision, group.required_accounts(), &found_externally).await?;
        // Whoever drops out stays, and so may inherit a space or keep it from being empty.
        let mut is_stale = self.drop_out(group, late);
        journal.set_cases(self.members.iter().map(|Member { account, stop, .. }| {
            account
                .case_id()
                .filter(|_| stop.is_none() && account.state() != Some(CaseState::Closed))
        }));
        let live = Vec::from_iter(
            self.members
                .iter_mut()
                .enumerate()
                .filter(|(_, it)| it.stop.is_none())
                .map(|(at, it)| (at, &mut it.account)),
        );
        let failures = Box::pin(step.end_access_in(source, group, live, Then::Erase)).await?;
        is_stale |= self.drop_out(group, failures);
        let owing = self.owing_a_clean_up();
        // A clean-up may delete the rows that hold the keys, and so may a crash where nothing rolls
        // back.
        let at_risk = if has_transactions(step.plan) { owing.clone() } else { self.live() };
        self.save_keys(source, group, (!is_stale).then_some(&decision), &at_risk).await?;
        owing.iter().for_each(|at| self.members[*at].is_intact = false);
        let failures = self.clean_up(owing).await?;
        is_stale |= self.drop_out(group, failures);
        if is_stale {
            drop(decision);
            decision = self.decide(source, group).await?;
        }

        let commits = if self.options.atomic { Commits::One } else { Commits::AsNeeded };
        let stops = source.erase(group, decision, commits).await;
        let withdrawn = self.take_results(group, stops);
        group.save_shared_identifiers().await?;
        // Someone may have signed up with an identifier as soon as its row had gone.
        read_holders(source, journal, group, |_| true).await?;
        group.save_shared_identifiers().await?;
        self.erase_externally(source, group).await?;
        self.record(source, &withdrawn).await
    }

    /// Lets the cases be cancelled whose erasure has stopped with nothing deleted or overwritten.
    async fn note_intact(&self, group: &AccountGroup<'_>) -> Result<()> {
        let intact = self.members.iter().enumerate().filter(|(at, member)| {
            member.is_intact
                && !group.may_have_destroyed(*at)
                && member.account.state() == Some(CaseState::Erasing)
        });
        let ids = Vec::from_iter(intact.filter_map(|(_, member)| member.account.case_id()));
        let note = |_, case: &mut Case| {
            case.is_intact = case.state == CaseState::Erasing && self.step.has_lease_on(case);
        };
        self.step.state.change(&ids, note).await.map(drop)
    }

    /// Gives each live member its counts, and its reason if its erasure stopped short. Returns the
    /// cases to forget, because they were refused before anything was done.
    fn take_results(&mut self, group: &AccountGroup<'_>, stops: Vec<Option<Error>>) -> Vec<String> {
        let (StepContext { context, plan, .. }, is_worker) = (self.step, self.run_by.is_worker());
        let has_no_other_effect = plan.subject.suspend.is_empty()
            && context.channels().is_empty()
            && !context.has_clean_up()
            && plan.outlets.is_empty();
        let mut withdrawn = Vec::new();
        for (at, (member, stop)) in self.members.iter_mut().zip(stops).enumerate() {
            if member.stop.is_some() {
                continue;
            }
            member.report.changes = group.changes(at);
            member.report.shared_identifiers = group.shared_identifiers(at);
            let Some(error) = stop else { continue };
            let is_untouched = member.is_new && !member.report.changes.found && has_no_other_effect;
            member.stop = Some(if error.is_refusal() && is_untouched {
                withdrawn.extend(member.account.case.take().map(|case| case.id));
                member.report.changes = Changes::default();
                error
            } else if is_worker && group.is_held(at) {
                Error::legal_hold()
            } else if error.is_refusal() && !is_worker {
                // It has been suspended, so it cannot be said that nothing changed.
                Error::failed(format!("the data changed, and the erasure cannot go on: {error}"))
            } else {
                error
            });
        }
        withdrawn
    }

    /// Records how the pass ended for each case.
    async fn record(&mut self, source: &mut dyn AccountSource, withdrawn: &[String]) -> Result<()> {
        let (step, now) = (self.step, self.step.now());
        if !withdrawn.is_empty() {
            let mut transaction = step.state.begin().await?;
            transaction.withdraw(withdrawn).await?;
            transaction.commit().await?;
        }
        let is_open = |at: &usize| {
            matches!(
                self.members[*at].account.state(),
                Some(CaseState::Erasing | CaseState::Settling)
            )
        };
        let ended: Vec<_> = self.live().into_iter().filter(is_open).collect();
        let warning = match ended.iter().any(|at| {
            self.members[*at].report.changes.found
                || !self.run_by.is_worker()
                || self.members[*at].account.state() == Some(CaseState::Erasing)
        }) {
            true => source.purge_deleted_data().await?,
            false => None,
        };
        let ids: Vec<_> =
            ended.iter().filter_map(|at| self.members[*at].account.case_id()).collect();
        let mut lost = Vec::new();
        let cases = step.state.change(&ids, |position, case| {
            let (at, lifetime) = (ended[position], step.context.policy().lifecycle.token_lifetime);
            let is_ours = step.has_lease_on(case)
                && self.members[at]
                    .account
                    .case
                    .as_ref()
                    .is_some_and(|seen| seen.returns == case.returns);
            let (changes, outlets) =
                (&self.members[at].report.changes, &step.context.policy().outlets);
            case.hand_over_tasks(|name| outlets.iter().any(|outlet| *outlet.name == name));
            match case.state {
                _ if !is_ours => lost.push(at),
                CaseState::Erasing => case.settle(now, changes, lifetime),
                _ => {
                    let is_news = is_news_to_a_part(step.plan, &case.changes, changes);
                    case.settle_again(now, changes, self.run_by.started());
                    if is_news {
                        case.announce(now, EventKind::ProfileDeleted);
                    }
                }
            }
        });
        for (&at, case) in ended.iter().zip(cases.await?) {
            self.members[at].report.warnings.extend(warning.map(str::to_owned));
            self.members[at].account.case = case;
        }
        lost.into_iter().for_each(|at| self.members[at].stop = Some(Error::lost()));

        let wait = |member: &Member| {
            let (case, error) = (member.account.case.as_ref()?, member.stop.as_ref()?);
            // A command that is refused has changed nothing, and the window goes on.
            let has_begun = self.run_by.is_worker() || case.state != CaseState::Pending;
            let is_told = error.is_refusal()
                && (case.state == CaseState::Cancelled
                    || case.waits_for(AttentionKind::Approval) && case.wake_at.is_none());
            Wait::of_error(case, error).filter(|_| has_begun && !is_told)
        };
        step.record_waits(&Vec::from_iter(self.members.iter().filter_map(wait))).await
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
