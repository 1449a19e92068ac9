//! The last steps of a survey: leaving out what is done already, and counting other people's part.

use std::collections::{BTreeMap, HashSet};

use oblivio_core::plan::TargetId;
use oblivio_core::policy::Action;
use oblivio_core::value::Key;

use super::Survey;
use crate::accounts;
use crate::erase::marked::{Change, Ground};
use crate::erase::marks::{Fate, MarkId, RuleId};
use crate::error::Result;
use crate::notes::Topic;
use crate::read::LOOKUP;
use crate::rewrite::Rewrite;
use crate::session::Session;

impl Survey<'_> {
    /// Kept rows and tombstones go on pointing, so every pass finds them. They are written once.
    pub(super) async fn drop_what_is_done(&mut self, session: &mut Session<'_>) -> Result<()> {
        let (plan, host) = (self.plan, self.group.host);
        let mut kept: BTreeMap<RuleId, Vec<usize>> = BTreeMap::new();
        for (at, edit) in self.found.edits.iter().enumerate() {
            if edit.pending
                && edit.change == Change::AsRuled
                && edit.rule.of(plan).action == Action::Keep
            {
                kept.entry(edit.rule).or_default().push(at);
            }
        }
        for (id, edits) in kept {
            let (rule, table) = (id.of(plan), plan.table(plan.references[id.reference()].table));
            let keys: Vec<_> =
                edits.iter().map(|at| self.found.marks.key(self.found.edits[*at].row)).collect();
            let closed = edits
                .iter()
                .zip(&keys)
                .filter(|(at, _)| self.group.subject(self.found.edits[**at].owner).is_closed);
            let closed: HashSet<_> = closed.map(|(_, key)| key).collect();
            let noted = |key: &Key| {
                closed.contains(key)
                    || self.noted(Topic::Written(Some(id.reference())), key).is_some()
            };
            let unwritten =
                Rewrite::new(table, &rule.writes).unwritten(session, host, &keys, &noted).await?;
            let clocks = edits.iter().filter_map(|at| self.found.clocks.get(at));
            let clocks: Vec<_> = clocks.map(|clock| clock.key.clone()).collect();
            let running = host.clocks(&table.label, &clocks).await?;
            for (position, at) in edits.into_iter().enumerate() {
                let is_new = self.noted(Topic::Kept(id.reference()), &keys[position]).is_none();
                let needs_clock = running.get(position).is_some_and(Option::is_none);
                self.found.edits[at].pending =
                    is_new && (needs_clock || unwritten.contains(&keys[position]));
            }
        }

        let marks = &self.found.marks;
        let is_unwritten = |id: &MarkId| {
            marks[*id].fate == Fate::Tombstone
                && self.noted(Topic::Written(None), &marks.key(*id)).is_none()
        };
        self.found.tombstones = self.found.erased.iter().copied().filter(is_unwritten).collect();
        Ok(())
    }

    /// Marks the deleted rows that also point at an account which exists, and refuses
    /// those that point at one under a hold.
    pub(super) async fn count_others(&mut self, session: &mut Session<'_>) -> Result<()> {
        let mut by_target: BTreeMap<TargetId, Vec<_>> = BTreeMap::new();
        for ((target, value), rows) in std::mem::take(&mut self.strangers) {
            by_target.entry(target).or_default().push((value, rows));
        }
        for (target, strangers) in &by_target {
            for strangers in strangers.chunks(LOOKUP) {
                let values: Vec<_> = strangers.iter().map(|(value, _)| value.values()).collect();
                let found = accounts::by_target(session, self.plan, *target, &values).await?;
                for ((value, rows), account) in strangers.iter().zip(found) {
                    let by_key =
                        (*target == self.plan.subject.target).then(|| value.values().remove(0));
                    let key = account.as_ref().map(|account| account.key.clone()).or(by_key);
                    if key.is_some_and(|key| {
                        self.group.held.contains(&accounts::canonical_key(self.plan, &key))
                    }) {
                        rows.iter().for_each(|row| self.refuse_held(*row));
                    }
                    if account.is_some_and(|account| account.is_account) {
                        rows.iter().for_each(|row| self.found.marks[*row].shared = true);
                    }
                }
            }
        }
        Ok(())
    }

    fn refuse_held(&mut self, row: MarkId) {
        let mark = self.found.marks[row];
        let table = &self.plan.table(mark.table()).label;
        self.refuse(Ground::Rule, mark.owner, || {
            format!("it would delete a row of `{table}` that points at another account, which is under a hold")
        });
    }
}
