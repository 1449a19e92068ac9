//! Deletions at providers that a case waits for: those that finish later, and those done by hand.

use std::collections::BTreeSet;

use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

use super::attention::{AttentionKind, after};
use super::history::What;
use super::origin::Origin;
use super::{Case, CaseState, Outsides};

/// How often a case that waits for staff is erased again. That also withdraws a task whose id has
/// become another account's.
pub(crate) const STAFF_INTERVAL: SignedDuration = SignedDuration::from_hours(1);

const UNWATCHED: &str = "The policy no longer has this provider, so nobody can ask it whether the \
    deletion has finished. Make sure of that there.";

/// The deletion of one user. It names them, and is dropped when it ends.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Task {
    /// Random. It is also the idempotency key.
    pub id: String,
    /// As in `providers.crm`.
    pub outlet: String,
    pub user: String,
    /// Stands for the user in [`Case::deleted_users`].
    pub digest: String,
    /// What the look-up gave, which it may not give again once the deletion has been asked for.
    pub parts: Vec<String>,
    /// The provider's jobs, once it has been asked.
    pub jobs: Option<Vec<String>>,
    /// What staff are to do, if it is up to them.
    pub instructions: Option<String>,
    pub every: SignedDuration,
    pub since: Timestamp,
}

impl Task {
    /// Whether the provider has yet to be asked.
    pub fn is_unsent(&self) -> bool {
        self.jobs.is_none() && !self.is_for_staff()
    }

    /// Whether the provider is at work on it, so that it cannot be withdrawn.
    pub fn is_running(&self) -> bool {
        self.jobs.is_some() && !self.is_for_staff()
    }

    pub fn is_for_staff(&self) -> bool {
        self.instructions.is_some()
    }
}

/// A user whom staff are to delete by hand. It names the person, so show it only to those staff.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct ManualStep {
    /// The case that waits for it.
    pub case: String,
    /// The provider, as in `crm` for `[providers.crm]`.
    pub provider: String,
    /// Whom to delete there: the policy's `id`, filled in.
    pub id: String,
    /// What to do.
    pub instructions: String,
    /// Since when the case has waited for this deletion.
    pub since: Timestamp,
    /// The case's [`revision`](crate::Summary::revision), with which only the steps that were seen
    /// are confirmed.
    pub revision: String,
}

/// Sets how many deletions are outstanding at each provider.
pub(crate) fn count_tasks(all: &mut Outsides, tasks: &[Task]) {
    for (name, outside) in all {
        let own = || tasks.iter().filter(|task| task.outlet == *name);
        outside.manual = own().filter(|task| task.is_for_staff()).count() as u64;
        outside.pending = own().count() as u64 - outside.manual;
    }
}

/// As in "`providers.crm`, `providers.mail`".
pub(crate) fn outlets_of<'a>(tasks: impl Iterator<Item = &'a Task>) -> String {
    let names = BTreeSet::from_iter(tasks.map(|task| format!("`{}`", task.outlet)));
    Vec::from_iter(names).join(", ")
}

impl Case {
    pub fn staff_tasks(&self) -> impl Iterator<Item = &Task> {
        self.tasks.iter().filter(|task| task.is_for_staff())
    }

    /// Takes over what a pass knows. A task that has ended stays so: staff may have confirmed it
    /// while the pass ran.
    pub fn merge_tasks(&mut self, now: Timestamp, tasks: &[Task], ended: &BTreeSet<String>) {
        if !matches!(self.state, CaseState::Erasing | CaseState::Settling) {
            return;
        }
        let has_waited = !self.tasks.is_empty();
        self.ended_tasks.extend(ended.iter().cloned());
        self.tasks.retain(|known| tasks.iter().all(|task| task.id != known.id));
        self.tasks.extend_from_slice(tasks);
        self.tasks.retain(|task| !self.ended_tasks.contains(&task.id));
        count_tasks(&mut self.outside, &self.tasks);
        if has_waited && self.tasks.is_empty() && self.erased_at.is_some() && self.returns == 0 {
            self.cleared_at = Some(now);
        }
    }

    /// Leaves to staff what was asked of providers that the policy no longer has.
    pub fn hand_over_tasks(&mut self, is_in_policy: impl Fn(&str) -> bool) {
        for task in self.tasks.iter_mut().filter(|task| !is_in_policy(&task.outlet)) {
            task.instructions.get_or_insert_with(|| UNWATCHED.to_owned());
        }
        count_tasks(&mut self.outside, &self.tasks);
    }

    /// Sets when its tasks are next looked at, and asks for staff unless it needs attention anyway.
    pub fn await_tasks(&mut self, now: Timestamp) {
        self.tasks_due_at = self.tasks.iter().map(|task| after(now, task.every)).min();
        let places = outlets_of(self.staff_tasks());
        if places.is_empty() {
            self.attention.take_if(|attention| attention.kind == AttentionKind::Manual);
        } else if self.attention.is_none() || self.waits_for(AttentionKind::Manual) {
            let detail = format!("staff have to delete the person by hand at {places}");
            self.flag(now, AttentionKind::Manual, &detail);
        }
    }

    /// Ends the tasks for staff at this outlet, on their word.
    pub fn confirm_tasks(&mut self, now: Timestamp, outlet: &str, origin: &Origin) {
        let own = Vec::from_iter(self.staff_tasks().filter(|it| it.outlet == outlet).cloned());
        self.outside.entry(outlet.to_owned()).or_default().confirmed += own.len() as u64;
        self.deleted_users.extend(own.iter().map(|task| task.digest.clone()));
        let detail = format!("staff confirmed the deletion at `{outlet}`, which was not verified");
        self.note_from(now, What::Confirmed, &detail, origin);
        self.merge_tasks(now, &[], &own.into_iter().map(|task| task.id).collect());
        if self.waits_for(AttentionKind::Manual) {
            self.await_tasks(now);
            self.schedule();
        }
    }
}
