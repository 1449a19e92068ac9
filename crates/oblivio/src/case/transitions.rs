//! The changes of state, each with its line in the history and its event.

use std::collections::BTreeSet;

use jiff::{SignedDuration, Timestamp};
use oblivio_core::plan::Plan;
use oblivio_core::time::Period;
use oblivio_engine::{Changes, Counts, Subject};

use super::account_id::AccountId;
use super::attention::{AttentionKind, after};
use super::event::{Event, EventKind};
use super::fingerprint::Fingerprint;
use super::history::What;
use super::origin::Origin;
use super::{AT_ONCE, Case, CaseState, Effects, Milestone, OwedStep};

/// When the first of the later passes runs, for requests that were under way during the erasure.
const FIRST_PASS: SignedDuration = SignedDuration::from_secs(60);

#[derive(Clone, Copy)]
pub(crate) struct CancelWindow {
    pub length: Period,
    /// Whether the length is the policy's default, and not one that the request gave.
    pub is_from_policy: bool,
}

/// What of an erased account is in the database again.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Reappeared {
    /// Its own row.
    Account,
    /// Only rows that point at it.
    Data,
}

impl Case {
    /// A pending case that is due at once, with no history yet.
    pub fn new(key: AccountId, generation: i64, now: Timestamp) -> Self {
        Self {
            id: uuid::Uuid::new_v4().to_string(),
            key,
            state: CaseState::Pending,
            is_bulk: false,
            opened_at: now,
            received_at: None,
            deadline_at: None,
            cleared_at: None,
            due_at: now,
            allowed_by: String::new(),
            began_at: None,
            erased_at: None,
            closed_at: None,
            counted_at: None,
            wake_at: Some(AT_ONCE),
            owes: BTreeSet::from([OwedStep::Suspend, OwedStep::Revoke]),
            passes: Vec::new(),
            returns: 0,
            attention: None,
            failures: 0,
            is_approved: false,
            others: None,
            has_residue_grown: false,
            is_key_taken: false,
            lacks_identifiers: false,
            accepted: Default::default(),
            fingerprint: Fingerprint::new(),
            identifiers: BTreeSet::new(),
            traces: Default::default(),
            logins: BTreeSet::new(),
            changes: Changes::default(),
            outside: Default::default(),
            visits: Default::default(),
            has_news: false,
            deleted_users: BTreeSet::new(),
            tasks: Vec::new(),
            ended_tasks: BTreeSet::new(),
            tasks_due_at: None,
            planned: None,
            is_estimated: false,
            scan: None,
            policies: Vec::new(),
            within: None,
            unstarted_window: None,
            is_intact: false,
            keeps_choices: true,
            untold: None,
            earlier_residue: Vec::new(),
            template_inputs: BTreeSet::new(),
            paused: Vec::new(),
            history: Vec::new(),
            generation,
            holder: None,
            receipt: None,
            effects: Effects::default(),
        }
    }

    /// Keeps what names the account, before the rows that hold it change.
    pub fn learn(&mut self, subject: &Subject) {
        self.fingerprint.learn(subject.row.as_ref(), &subject.identifiers);
        self.identifiers.extend(subject.identifiers.iter().cloned());
        self.traces.extend(&subject.traces);
        self.lacks_identifiers &= self.identifiers.is_empty();
        let login = subject.row.as_ref().map(|row| row.login.clone());
        self.effects.logins.extend(login.filter(|login| !login.is_null()));
    }

    /// When the request arrived.
    pub fn received(&self) -> Timestamp {
        self.received_at.unwrap_or(self.opened_at)
    }

    /// Notes that the request arrived earlier than was known, if it did.
    pub fn receive(&mut self, at: Option<Timestamp>) {
        if at.is_some_and(|at| at < self.received()) {
            (self.received_at, self.deadline_at) = (at, None);
        }
    }

    /// Starts the cancel window.
    pub fn request(&mut self, now: Timestamp, window: CancelWindow, origin: &Origin) {
        let whose = if window.is_from_policy { "the policy's" } else { "its own" };
        let window = window.length;
        (self.due_at, self.attention, self.unstarted_window) = (window.end(now), None, None);
        self.allowed_by = format!("{whose} cancel window of {window} ended");
        self.owes.extend([OwedStep::Suspend, OwedStep::Revoke]);
        let detail = format!("requested, with {whose} cancel window of {window}");
        self.note_from(now, What::Requested, &detail, origin);
        self.schedule();
    }

    /// Keeps the window that was just asked for from running, since `now` may be wrong.
    pub fn defer_window(&mut self, now: Timestamp, why: &str) {
        if self.due_at > now {
            self.unstarted_window = Some(self.due_at.duration_since(now));
            self.flag(now, AttentionKind::Clock, why);
            self.schedule();
        }
    }

    /// Starts a window that was deferred, if there is one.
    pub fn start_window(&mut self, now: Timestamp) {
        if let Some(window) = self.unstarted_window.take() {
            self.due_at = after(now, window);
            self.note(
                now,
                What::Waiting,
                "the clocks agree again, and the cancel window starts now",
            );
            self.release_from(AttentionKind::Clock);
        }
    }

    /// Whether it is closed, or has been reopened since its erasure.
    pub fn has_closed_before(&self) -> bool {
        self.state == CaseState::Closed || self.returns > 0
    }

    /// Whether a cancel is still taken.
    pub fn can_be_cancelled(&self) -> bool {
        self.state == CaseState::Pending || (self.state == CaseState::Erasing && self.is_intact)
    }

    pub fn is_due(&self, now: Timestamp) -> bool {
        self.state != CaseState::Pending
            || (self.unstarted_window.is_none()
                && (self.due_at <= now || self.due_at == self.opened_at))
    }

    /// A token from no later than this is the erased account's. `None` until its erasure begins.
    pub fn ended_at(&self) -> Option<Timestamp> {
        let erasures = self.history.iter().filter(|happening| happening.what == What::Erased);
        erasures.map(|happening| happening.at).chain(self.began_at).max()
    }

    pub fn owes_access(&self) -> bool {
        self.owes.contains(&OwedStep::Suspend) || self.owes.contains(&OwedStep::Revoke)
    }

    /// Sets the time at which the worker next has something to do, if nothing is in the way.
    pub fn schedule(&mut self) {
        self.failures = 0;
        self.wake_at = match self.state {
            _ if self.within.is_some() || !self.owes.is_empty() => Some(AT_ONCE),
            CaseState::Pending
                if self.unstarted_window.is_none() && self.due_at > self.opened_at =>
            {
                Some(self.due_at)
            }
            CaseState::Settling => {
                let next = self.passes.first().copied().into_iter().chain(self.tasks_due_at);
                Some(next.min().unwrap_or(AT_ONCE))
            }
            CaseState::Closed | CaseState::Cancelled => None,
            _ => Some(AT_ONCE),
        };
    }

    /// Records a step as done, once. `detail` goes into the history.
    pub fn complete(&mut self, now: Timestamp, step: OwedStep, detail: &str) {
        if !self.owes.remove(&step) {
            return;
        }
        let (what, event) = match step {
            OwedStep::Suspend => (What::Suspended, Some(EventKind::ProfileSuspended)),
            OwedStep::Revoke => (What::Revoked, Some(EventKind::SessionsRevoked)),
            OwedStep::BeforeErase => (What::CleanedUp, None),
            OwedStep::Scan => (What::Scanned, None),
            OwedStep::Reinstate => (What::Reinstated, None),
        };
        self.note(now, what, detail);
        event.into_iter().for_each(|kind| self.announce(now, kind));
    }

    pub fn announce(&mut self, now: Timestamp, kind: EventKind) {
        // An event names an account.
        if self.is_key_taken || self.key.is_guest() {
            return;
        }
        let mut event = Event::new(kind, now, &self.key, Some(&self.id));
        if kind == EventKind::ProfileDeleted {
            event.empty_spaces.clone_from(&self.changes.empty_spaces);
        }
        self.effects.events.push(event);
    }

    pub fn cancel(&mut self, now: Timestamp, origin: &Origin) {
        self.note_from(now, What::Cancelled, "cancelled", origin);
        self.effects.milestones.push(Milestone::Cancelled);
        (self.state, self.closed_at, self.attention) = (CaseState::Cancelled, Some(now), None);
        self.owes = BTreeSet::from([OwedStep::Reinstate]);
        (self.began_at, self.unstarted_window, self.is_intact) = (None, None, false);
        self.announce(now, EventKind::DeletionCancelled);
        self.logins.clear();
        self.forget_person();
        self.schedule();
    }

    /// From here on it only moves forward. `rule` is what allows that, if not the window's end.
    pub fn begin(&mut self, now: Timestamp, rule: Option<&str>, origin: &Origin) {
        if let Some(rule) = rule {
            rule.clone_into(&mut self.allowed_by);
        }
        (self.state, self.began_at, self.attention) = (CaseState::Erasing, Some(now), None);
        (self.unstarted_window, self.keeps_choices) = (None, true);
        self.owes.insert(OwedStep::BeforeErase);
        self.effects.milestones.push(Milestone::Began);
        self.note_from(
            now,
            What::Began,
            &format!("began to erase, since {}", self.allowed_by),
            origin,
        );
        self.schedule();
    }

    /// Something of the erased account is there again, so every step is owed again.
    pub fn reopen(&mut self, now: Timestamp, found: Reappeared) {
        (self.state, self.closed_at, self.attention) = (CaseState::Erasing, None, None);
        (self.returns, self.is_bulk) = (self.returns + 1, true);
        self.owes = BTreeSet::from([OwedStep::Suspend, OwedStep::Revoke, OwedStep::BeforeErase]);
        self.visits.clear();
        (self.passes, self.is_key_taken, self.deleted_users) = Default::default();
        if found == Reappeared::Account {
            (self.accepted, self.keeps_choices) = (Default::default(), true);
            self.template_inputs.clear();
        }
        let detail = match found {
            Reappeared::Account => "found the account back, as after a restore",
            Reappeared::Data => {
                "found more of the account's data, which was written late or restored"
            }
        };
        self.note(now, What::Restored, detail);
        self.effects.milestones.push(Milestone::Reopened);
        self.schedule();
    }

    /// Notes which template inputs the plan reads, unless an earlier pass may have erased rows.
    pub fn note_template_inputs(&mut self, plan: &Plan) {
        if self.template_inputs.is_empty() || self.is_intact {
            self.template_inputs = plan.template_inputs.iter().map(|it| it.label.clone()).collect();
        }
    }

    /// Notes what a pass is about to do. If the last one was cut short, what it must have done is
    /// the difference between their plans.
    pub fn plan_pass(&mut self, planned: Changes, policy: &str) {
        if let Some(done) = self.planned.take().map(|earlier| earlier.done_before(&planned)) {
            self.is_estimated |= done.found;
            self.count(&done);
        }
        self.has_news |= planned.found;
        self.planned = Some(planned);
        self.policies.retain(|known| known != policy);
        self.policies.push(policy.to_owned());
    }

    /// Ends the erasure itself.
    pub fn settle(&mut self, now: Timestamp, changes: &Changes, token_lifetime: Period) {
        self.end_pass(changes);
        // With a clock that has jumped back, the later passes would come too early.
        let latest = self.history.iter().map(|happening| happening.at).fold(now, Timestamp::max);
        self.passes =
            Vec::from_iter(BTreeSet::from([after(latest, FIRST_PASS), token_lifetime.end(latest)]));
        self.earlier_residue = self.known_residue();
        (self.state, self.attention, self.scan, self.is_intact) =
            (CaseState::Settling, None, None, false);
        let done = describe(&self.untold.take().unwrap_or_default());
        self.erased_at.get_or_insert(now);
        self.paused.clear();
        self.scrub_history();
        self.owes = BTreeSet::from([OwedStep::Scan]);
        let untold = if self.is_key_taken {
            "; another account has its id, so no event is sent"
        } else {
            ""
        };
        self.note(now, What::Erased, &format!("erased: {done}{untold}"));
        self.effects.milestones.push(Milestone::Erased);
        self.announce(now, EventKind::ProfileDeleted);
        self.await_tasks(now);
        self.schedule();
    }

    /// Ends a later pass. The worker's counts for those that were due when it `started`.
    pub fn settle_again(&mut self, now: Timestamp, changes: &Changes, started: Option<Timestamp>) {
        self.end_pass(changes);
        let passes = self.passes.len();
        self.passes.retain(|pass| started.is_none_or(|started| *pass > started));
        let changes = &self.untold.take().unwrap_or_default();
        if changes.found || self.passes.len() < passes {
            self.note(now, What::ErasedAgain, &format!("erased again: {}", describe(changes)));
            self.effects.milestones.push(Milestone::ErasedAgain);
        }
        // The last scan comes after the last task, so that waiting does not read everything each time.
        let has_residue = self.waits_for(AttentionKind::Residue);
        let is_last = self.passes.is_empty() && (self.tasks.is_empty() || has_residue);
        if is_last || (changes.found && has_residue) {
            self.owes.insert(OwedStep::Scan);
        }
        match self.attention.as_ref().map(|attention| attention.kind) {
            Some(
                AttentionKind::Residue
                | AttentionKind::Retention
                | AttentionKind::Undelivered
                | AttentionKind::Manual,
            ) => {}
            _ => self.attention = None,
        }
        self.await_tasks(now);
        self.schedule();
    }

    fn count(&mut self, changes: &Changes) {
        self.changes.add(changes);
        // Spaces are left out, since their keys can name the person.
        let untold = self.untold.get_or_insert_default();
        untold.add(changes);
        (untold.spaces, untold.empty_spaces) = Default::default();
    }

    pub fn end_pass(&mut self, changes: &Changes) {
        self.count(changes);
        self.planned = None;
        self.effects.milestones.push(Milestone::PassEnded);
    }

    pub fn end_retention(&mut self, now: Timestamp, detail: &str) {
        self.note(now, What::Expired, &format!("a retention period ended: {detail}"));
        self.effects.milestones.push(Milestone::RetentionEnded);
    }

    pub fn close(&mut self, now: Timestamp) {
        self.note(now, What::Closed, "closed, and signed the receipt");
        self.effects.milestones.push(Milestone::Closed);
        (self.state, self.closed_at) = (CaseState::Closed, Some(now));
        self.attention.take_if(|attention| attention.kind != AttentionKind::Retention);
        self.forget_person();
        self.schedule();
    }
}

pub(crate) fn rows(count: u64) -> String {
    format!("{count} row{}", if count == 1 { "" } else { "s" })
}

/// As in "12 rows deleted, 1 detached".
pub(crate) fn describe(changes: &Changes) -> String {
    let sum = |count: fn(&Counts) -> u64| changes.tables.values().map(count).sum::<u64>();
    let (deleted, detached) = (sum(|counts| counts.deleted), sum(|counts| counts.detached));

    match (deleted, detached) {
        _ if !changes.found => "nothing was there".to_owned(),
        _ if changes.tables.is_empty() => "only what was outside the database".to_owned(),
        (0, 0) => "overwrote what stays".to_owned(),
        (_, 0) => rows(deleted) + " deleted",
        (0, _) => rows(detached) + " detached",
        _ => format!("{} deleted, {detached} detached", rows(deleted)),
    }
}
