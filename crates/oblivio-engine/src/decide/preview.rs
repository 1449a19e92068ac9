//! A decision in terms that a person can follow.

use std::collections::HashMap;

use oblivio_core::plan::Plan;
use oblivio_core::policy::Action;
use serde::Serialize;

use super::Decision;
use crate::count::{Changes, Tally};
use crate::stored::{RetainedRow, SubjectIndex};
use crate::traverse::{Cause, Change, Outcome, RuleId};

/// Rows of one table to which one rule does one thing.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Step {
    /// The table.
    pub table: String,
    /// How many rows.
    pub rows: u64,
    /// `delete`, `tombstone`, `detach`, `keep` or `promote`.
    pub action: &'static str,
    /// The part of the policy that leads here.
    pub rule: String,
    /// What else there is to know: the condition, the reason, the columns that are overwritten.
    pub detail: String,
    /// The position of the step whose rows these hang from.
    pub parent: Option<usize>,
}

/// What erasing one subject would do.
#[derive(Clone, Debug)]
pub struct Preview {
    /// The counts.
    pub changes: Changes,
    /// The steps, each after its parent.
    pub steps: Vec<Step>,
    /// The retention periods that would start.
    pub clocks: Vec<RetainedRow>,
    /// The counters that would be redone.
    pub recounts: Vec<String>,
}

impl Decision {
    /// What would change for each of the group's `subjects`.
    pub fn changes(&self, plan: &Plan, subjects: usize) -> Vec<Changes> {
        let (planned, mut tally) = (&self.planned, Tally::default());
        tally.spaces.clone_from(&planned.spaces);
        let deleted = planned.listed_deletions();
        planned
            .counted
            .iter()
            .for_each(|((owner, table), it)| tally.add_counts(*owner, *table, *it));
        deleted
            .map(|id| planned.deletion(id))
            .chain(planned.surviving_rows(plan, true))
            .for_each(|event| tally.add(event));
        (0..subjects).map(|at| tally.changes(plan, at as SubjectIndex, self.has_work(at))).collect()
    }

    /// What would happen to each of the group's `subjects`.
    pub fn previews(&self, plan: &Plan, subjects: usize) -> Vec<Preview> {
        let planned = &self.planned;
        let mut clocks = vec![Vec::new(); subjects];
        for (at, clock) in &planned.clocks {
            clocks[usize::from(planned.edits[*at].owner)].push(clock.clone());
        }
        let preview = |((changes, steps), mut clocks): ((Changes, Vec<Step>), Vec<RetainedRow>)| {
            clocks.sort_by(|a, b| (&a.table, &a.key, b.until).cmp(&(&b.table, &b.key, a.until)));
            clocks.dedup_by(|a, b| (&a.table, &a.key) == (&b.table, &b.key));
            let recounts = plan
                .recounts
                .iter()
                .filter(|r| changes.tables.contains_key(&plan.table(r.children).label));
            let recounts = recounts.map(|recount| recount.label.clone()).collect();
            Preview { steps, changes, clocks, recounts }
        };
        self.changes(plan, subjects)
            .into_iter()
            .zip(self.steps(plan, subjects))
            .zip(clocks)
            .map(preview)
            .collect()
    }

    fn steps(&self, plan: &Plan, subjects: usize) -> Vec<Vec<Step>> {
        let (planned, marks) = (&self.planned, &self.planned.marks);
        let mut all: Vec<Vec<Step>> = vec![Vec::new(); subjects];
        // A step is known by its subject, its cause, and whether its rows are erased.
        let mut positions = HashMap::<(SubjectIndex, Cause, bool), usize>::new();
        let mut count =
            |kind: (SubjectIndex, Cause, bool), above: Cause, describe: &dyn Fn() -> Step| {
                let steps = &mut all[usize::from(kind.0)];
                let parent = [above, Cause::Subject]
                    .iter()
                    .find_map(|cause| positions.get(&(kind.0, *cause, true)))
                    .copied();
                let at = *positions.entry(kind).or_insert_with(|| {
                    steps.push(Step { parent, ..describe() });
                    steps.len() - 1
                });
                steps[at].rows += 1;
            };
        for mark in planned.erased.iter().map(|id| &marks[*id]) {
            let table = &plan.table(mark.table()).label;
            count((mark.owner, mark.cause, true), marks[mark.parent].cause, &|| match mark.cause {
                Cause::Rule(rule) => ruled(plan, rule, "delete"),
                Cause::Unneeded(_) => {
                    step(table, "delete", "delete_target", "nothing else points at it")
                }
                Cause::Emptied(_) => {
                    step(table, "delete", &format!("spaces.{table}"), "no member is left")
                }
                _ if mark.outcome == Outcome::Tombstone => step(table, "tombstone", "subject", ""),
                _ => step(table, "delete", "subject", ""),
            });
        }
        let edits = planned.live_edits().filter(|edit| edit.change == Change::AsRuled);
        let mut edits: Vec<_> = edits.collect();
        edits.dedup_by_key(|edit| (edit.row, edit.rule));
        for edit in edits {
            let action = edit.rule.of(plan).action.name();
            count((edit.owner, Cause::Rule(edit.rule), false), marks[edit.parent].cause, &|| {
                ruled(plan, edit.rule, action)
            });
        }
        for handover in &planned.handovers {
            let space = &plan.spaces[handover.space];
            let (members, rule) = (
                &plan.table(space.members).label,
                format!("spaces.{}", plan.table(space.table).label),
            );
            let describe = || step(members, "promote", &rule, "the last owner leaves");
            count(
                (handover.owner, Cause::Emptied(handover.space as u32), false),
                Cause::Subject,
                &describe,
            );
        }
        all
    }
}

fn step(table: &str, action: &'static str, rule: &str, detail: &str) -> Step {
    Step {
        table: table.to_owned(),
        rows: 0,
        action,
        rule: rule.to_owned(),
        detail: detail.to_owned(),
        parent: None,
    }
}

fn ruled(plan: &Plan, id: RuleId, action: &'static str) -> Step {
    let (reference, rule) = (&plan.references[id.reference()], id.of(plan));
    let (table, target) = (plan.table(reference.table), &plan.targets[reference.target]);
    let mut written: Vec<_> = rule.writes.iter().map(|write| write.column).collect();
    written.dedup();
    let is_overruled = rule.action != Action::Delete && action == "delete";
    let details = [
        target.table.is_none().then(|| format!("by {}", target.label)),
        rule.when.as_ref().map(|when| {
            format!("when {}", Vec::from_iter(when.sql().split_whitespace()).join(" "))
        }),
        (is_overruled && rule.retention.is_some()).then(|| "past its period".to_owned()),
        (is_overruled && rule.delete_on_conflict).then(|| "would collide".to_owned()),
        (!is_overruled && !written.is_empty())
            .then(|| format!("overwrites {}", table.names(&written))),
        rule.reason.clone().filter(|_| !is_overruled),
    ];
    let detail = Vec::from_iter(details.into_iter().flatten()).join("; ");
    step(&table.label, action, &plan.place(id.reference()), &detail)
}
