//! The last steps of a traversal: leaving out what is done already, and counting other people's part.

use std::collections::BTreeMap;

use oblivio_core::plan::TargetId;
use oblivio_core::policy::Action;
use oblivio_core::value::Key;
use oblivio_db::{Result, Sessions};

use super::Traversal;
use super::marks::{MarkId, Outcome, RuleId};
use super::row_plan::Change;
use crate::accounts;
use crate::rewrite::Rewrite;
use crate::select::LOOKUP;
use crate::stored::Topic;

impl Traversal<'_> {
    /// Kept rows and tombstones go on pointing, so every pass finds them. They are written once.
    pub(super) async fn drop_what_is_done(&mut self, session: &mut Sessions<'_>) -> Result<()> {
        let (plan, host) = (self.plan, self.group.host);
        let mut kept: BTreeMap<(RuleId, bool), Vec<usize>> = BTreeMap::new();
        for (at, edit) in self.found.edits.iter().enumerate() {
            if edit.pending
                && edit.change == Change::AsRuled
                && edit.rule.of(plan).action == Action::Keep
            {
                kept.entry((edit.rule, self.group.subject(edit.owner).is_closed))
                    .or_default()
                    .push(at);
            }
        }
        for ((id, is_closed), edits) in kept {
            let (rule, table) = (id.of(plan), plan.table(plan.references[id.reference()].table));
            let keys: Vec<_> =
                edits.iter().map(|at| self.found.marks.key(self.found.edits[*at].row)).collect();
            let noted = |key: &Key| {
                is_closed || self.noted(Topic::Written(Some(id.reference())), key).is_some()
            };
            let writes = if is_closed { id.lasting_writes(plan) } else { rule.writes.clone() };
            let unwritten =
                Rewrite::new(table, &writes).unwritten(session, host, &keys, &noted).await?;
            let clocks = edits.iter().filter_map(|at| self.found.clocks.get(at));
            let clocks: Vec<_> = clocks.map(|clock| clock.key.clone()).collect();
            let running = host.retention_periods(&table.label, &clocks).await?;
            for (position, at) in edits.into_iter().enumerate() {
                let is_new = self.noted(Topic::Kept(id.reference()), &keys[position]).is_none();
                let needs_retention = running.get(position).is_some_and(Option::is_none);
                self.found.edits[at].pending =
                    is_new && (needs_retention || unwritten.contains(&keys[position]));
            }
        }

        let marks = &self.found.marks;
        let is_unwritten = |id: &MarkId| {
            marks[*id].outcome == Outcome::Tombstone
                && self.noted(Topic::Written(None), &marks.key(*id)).is_none()
        };
        self.found.tombstones = self.found.erased.iter().copied().filter(is_unwritten).collect();
        Ok(())
    }

    /// Marks the deleted rows that also point at an account which exists. It refuses those that point
    /// at one under a hold, as a row may have come to do since the plan cleared it.
    pub(super) async fn count_others(&mut self, session: &mut Sessions<'_>) -> Result<()> {
        let mut by_target: BTreeMap<TargetId, Vec<_>> = BTreeMap::new();
        for ((target, value), rows) in std::mem::take(&mut self.other_account_refs) {
            by_target.entry(target).or_default().push((value, rows));
        }
        for (target, other_account_refs) in &by_target {
            for other_account_refs in other_account_refs.chunks(LOOKUP) {
                let values: Vec<_> =
                    other_account_refs.iter().map(|(value, _)| value.values()).collect();
                let found = accounts::by_target(session, self.plan, *target, &values).await?;
                for ((value, rows), account) in other_account_refs.iter().zip(found) {
                    let by_key =
                        (*target == self.plan.subject.target).then(|| value.values().remove(0));
                    let key = account.as_ref().map(|account| account.key.clone()).or(by_key);
                    let key = key.map(|key| accounts::canonical_key(self.plan, &key));
                    if self.group.held().iter().any(|held| Some(&held.canonical) == key.as_ref()) {
                        for mark in Vec::from_iter(rows.iter().map(|row| self.found.marks[*row])) {
                            self.refuse_held(mark.table(), mark.owner);
                        }
                    }
                    if account.is_some_and(|account| account.is_account) {
                        rows.iter().for_each(|row| self.found.marks[*row].shared = true);
                    }
                }
            }
        }
        Ok(())
    }
}
