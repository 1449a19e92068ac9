//! One account's progress in the stores and at the providers.

use std::collections::BTreeSet;

use oblivio_core::policy::Outlet;
use oblivio_core::template::Template;
use oblivio_core::value::Key;
use oblivio_engine::{Omission, Place, Verdict};

use crate::case::{
    AccountId, Case, OutletRecord, OutletRecords, Outside, Outsides, Task, add_outside,
};
use crate::config::is_read_only;
use crate::error::Error;

const LOST: &str = "a template's columns or `when` changed after the rows were erased; put the template back, \
                    or `accept` the case";

/// What has been done for one account in the stores and at the providers, during one step.
#[derive(Clone)]
pub(crate) struct ExternalProgress {
    /// The account's position in its group.
    pub position: usize,
    pub(super) id: Key,
    /// The same for every try of this round of its case, and for no other.
    pub(super) operation: String,
    /// Whether stores that can only be notified should be.
    pub has_news: bool,
    /// Digests of the users that its case has deleted.
    pub(super) deleted: BTreeSet<String>,
    /// The deletions that its case waits for or, in a plan, would.
    pub tasks: Vec<Task>,
    /// The ids of those that have ended during this step.
    pub ended_tasks: BTreeSet<String>,
    pub(super) case: Option<String>,
    pub(super) visits: OutletRecords,
    pub outside: Outsides,
    /// What is still there.
    pub(super) residue: Vec<Place>,
    /// The first failure of each store or provider that failed.
    failures: Vec<Failure>,
    /// The labels of the template inputs that were read before its rows went, if that is known.
    pub(super) read_inputs: BTreeSet<String>,
    /// The template inputs that no longer fit what was saved for it.
    pub(super) lost_inputs: Vec<String>,
}

#[derive(Clone)]
struct Failure {
    outlet: String,
    error: Error,
}

impl ExternalProgress {
    /// It goes on from what the case has recorded, if there is one.
    pub fn new(position: usize, id: &AccountId, case: Option<&Case>) -> Self {
        Self {
            position,
            id: id.canonical.clone(),
            operation: case.map_or_else(|| uuid::Uuid::new_v4().to_string(), Case::round),
            has_news: true,
            deleted: case.map(|case| case.deleted_users.clone()).unwrap_or_default(),
            tasks: case.map(|case| case.tasks.clone()).unwrap_or_default(),
            ended_tasks: BTreeSet::new(),
            case: case.map(|case| case.id.clone()),
            visits: case.map(Case::known_visits).unwrap_or_default(),
            outside: Outsides::new(),
            residue: Vec::new(),
            failures: Vec::new(),
            read_inputs: case.map(|case| case.template_inputs.clone()).unwrap_or_default(),
            lost_inputs: Vec::new(),
        }
    }

    /// Adds what was done to the case's record.
    pub fn record_in(&self, case: &mut Case) {
        add_outside(&mut case.outside, &self.outside);
        case.visits.clone_from(&self.visits);
        case.deleted_users.extend(self.deleted.iter().cloned());
    }

    /// Whether anything was erased, or in a plan would be.
    pub fn has_erased(&self) -> bool {
        self.outside.values().any(|outside| outside.erased > 0)
    }

    pub(super) fn at(&mut self, outlet: &Outlet) -> &mut Outside {
        let read_only = is_read_only(outlet);
        let new = || Outside { kind: outlet.kind.value.clone(), read_only, ..Outside::default() };
        self.outside.entry(outlet.name.value.clone()).or_insert_with(new)
    }

    pub(super) fn visit(&mut self, outlet: &Outlet) -> &mut OutletRecord {
        self.visits.entry(outlet.name.value.clone()).or_default()
    }

    pub(super) fn has_task_for(&self, digest: &str) -> bool {
        self.tasks.iter().any(|task| task.digest == digest)
    }

    pub(super) fn finish_task(&mut self, at: usize) {
        let task = self.tasks.remove(at);
        self.ended_tasks.insert(task.id);
        self.deleted.insert(task.digest);
    }

    /// Leaves a user to another account, and withdraws their deletion unless it is under way.
    pub(super) fn spare(&mut self, outlet: &Outlet, user: &str) {
        self.at(outlet).shared += 1;
        let is_withdrawn = |task: &mut Task| {
            task.outlet == *outlet.name && task.user == user && !task.is_running()
        };
        self.ended_tasks.extend(self.tasks.extract_if(.., is_withdrawn).map(|task| task.id));
    }

    /// The providers at which a deletion has not finished.
    pub fn unfinished(&self) -> impl Iterator<Item = Omission> {
        let outlets = BTreeSet::from_iter(self.tasks.iter().map(|task| task.outlet.clone()));
        let why = "the deletion there has not finished";
        outlets.into_iter().map(move |outlet| Omission::new(outlet, why.to_owned()))
    }

    pub(super) fn has_failed(&self, outlet: &Outlet) -> bool {
        self.failures.iter().any(|failure| failure.outlet == outlet.name.value)
    }

    pub(super) fn fail(&mut self, outlet: &Outlet, error: Error) {
        if !self.has_failed(outlet) {
            self.failures.push(Failure { outlet: outlet.name.value.clone(), error });
        }
    }

    pub(super) fn leave(&mut self, outlet: &Outlet, template: &Template, count: u64) {
        let outside = self.at(outlet);
        outside.left += count;
        if outside.read_only {
            return;
        }
        match self
            .residue
            .iter_mut()
            .find(|place| (&place.table, &place.column) == (&outlet.name.value, &template.text))
        {
            Some(place) => place.rows += count,
            None => self.residue.push(Place::new(
                outlet.name.value.clone(),
                template.text.clone(),
                count,
            )),
        }
    }

    /// Its first failure, with the name of what failed.
    pub fn failure(&self) -> Option<Error> {
        self.failures.first().map(|it| it.error.clone().within(&it.outlet))
    }

    /// Why its saved keys must not be dropped yet, if there is a reason.
    pub fn reason_to_wait(&self) -> Option<Error> {
        let lost = self.lost_inputs.first().map(|label| format!("keys from {label}: {LOST}"));
        let left = self.residue.first().map(|place| {
            format!("in `{}`, an object is locked, or its key would leave the folder", place.table)
        });
        self.failure().or(lost.or(left).map(Error::refused))
    }

    /// Adds what a look found. What does not answer is not clean.
    pub fn judge(&self, verdict: &mut Verdict) {
        verdict.residue.extend(self.residue.iter().cloned());
        verdict.unseen.extend(
            self.failures.iter().map(|it| Omission::new(it.outlet.clone(), it.error.to_string())),
        );
        let lost = |label: &String| Omission::new(format!("keys from {label}"), LOST.to_owned());
        verdict.unseen.extend(self.lost_inputs.iter().map(lost));
    }
}
