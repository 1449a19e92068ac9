//! Finds the rows that point at erased ones, and applies each one's rule to the marks.

use jiff::Timestamp;
use oblivio_core::matching::Matcher;
use oblivio_core::plan::{ReferenceId, Retention};
use oblivio_core::policy::{Action, Stage};
use oblivio_core::schema::TableId;
use oblivio_core::time::read_time;
use oblivio_core::value::{Key, Value};

use super::Survey;
use crate::accounts::pick;
use crate::dialect::{Among, Compare};
use crate::erase::early::BLOCKS;
use crate::erase::expiry::witness;
use crate::erase::marked::{Change, Ground};
use crate::erase::marks::{Cause, Fate, MarkId, RuleId};
use crate::error::{Error, Result};
use crate::host::{Clock, Moment, Progress};
use crate::notes::Topic;
use crate::read::{Direction, LOOKUP, choice, too_deep, walk_for};
use crate::session::Session;
use crate::sql;

/// A filter compares each row with each of its values in turn.
const MOST_PARENTS_IN_A_FILTER: usize = 64;

impl Survey<'_> {
    /// Searches until no reference has a parent that it has not been searched for.
    pub(super) async fn search_all(&mut self, session: &mut Session<'_>) -> Result<()> {
        let mut walks_too = false;
        loop {
            let mut searched_any = false;
            for id in 0..self.plan.references.len() {
                // A walk reads the whole table, so it waits until it can serve many parents at once.
                if self.relevant[id] && (walks_too || !self.is_walked(id)) {
                    searched_any |= self.search_new(session, id).await?;
                }
            }
            if walks_too && !searched_any {
                return Ok(());
            }
            walks_too = !searched_any;
        }
    }

    /// A write transaction must see every row under a foreign key, with an index or without.
    fn is_walked(&self, id: ReferenceId) -> bool {
        let reference = &self.plan.references[id];
        !(reference.indexed || reference.foreign_key && self.locking())
    }

    async fn search_new(&mut self, session: &mut Session<'_>, id: ReferenceId) -> Result<bool> {
        let reference = &self.plan.references[id];
        let mut parents = Vec::new();
        for (list, on_clocks) in [(0, false), (1, true)] {
            let all = &self.parents[reference.target][list];
            if !on_clocks || reference.runs_at(Stage::Retain) {
                parents.extend(&all[std::mem::replace(&mut self.searched[id][list], all.len())..]);
            }
        }
        if self.locking() && reference.rules.iter().all(|rule| rule.is_inert()) {
            // There is nothing to do to such rows, so they are not locked. The plan counted them.
            parents.retain(|parent| {
                reference.foreign_key && self.found.marks[*parent].fate == Fate::Deleted
            });
        }
        let most = if self.is_walked(id) { usize::MAX } else { LOOKUP };
        for parents in parents.chunks(most) {
            self.search(session, id, parents, None).await?;
        }
        Ok(!parents.is_empty())
    }

    /// Applies a reference's rules to the rows that point at `parents`; with `among`, only to those.
    pub(super) async fn search(
        &mut self,
        session: &mut Session<'_>,
        id: ReferenceId,
        parents: &[MarkId],
        among: Option<Vec<Key>>,
    ) -> Result<()> {
        let (plan, reference) = (self.plan, &self.plan.references[id]);
        let (table, target) = (plan.table(reference.table), &plan.targets[reference.target]);
        let done = self.found.marks.len() as u64;
        if !self.locking() {
            self.group.host.reached(Moment::BetweenBatches)?;
            self.group.host.progress(Progress::new("finding", &table.label, done, None));
        }
        let values: Vec<_> =
            parents.iter().map(|p| self.found.marks.value(plan, *p, reference.target)).collect();
        let tagged = values.iter().cloned().zip(parents.iter().copied());
        let matcher = Matcher::new(&reference.inside, &target.equality, tagged);
        let keys = match (among, self.planned) {
            (Some(keys), _) => Some(keys),
            _ if !self.is_walked(id) => None,
            (None, None) => Some(walk_for(session, (table, &reference.columns), &matcher).await?),
            (None, Some(planned)) => {
                let rows =
                    values.iter().filter_map(|value| planned.walked.get(&(id, Key::of(value))));
                let rows = rows.flatten().filter(|row| !planned.marks[**row].done);
                Some(rows.map(|row| planned.marks.key(*row)).collect())
            }
        };
        let read =
            self.reader(session, reference.table).and([choice(reference, Direction::Incoming)]);
        let read = read.and(session.dialect.select(table, &reference.columns));
        let sweeps = self.sweeps
            && reference.sweepable
            && session.dialect.joining().is_some()
            && !self.group.host.wants_records(&table.label)
            && (keys.is_none() || values.len() <= MOST_PARENTS_IN_A_FILTER);
        let wanted =
            Among { table, columns: &reference.columns, tuples: &values, compare: Compare::Native };
        // `IS TRUE` keeps the planner to the keys, instead of reading all the parents' children.
        let still_points = || sql!["(", session.dialect.among(&wanted), ") IS TRUE"];
        let read =
            if sweeps { read.deleting().only(keys.is_some().then(still_points)) } else { read };
        let width = self.width(reference.table);
        let must_match = sweeps || (keys.is_none() && reference.is_enforced);
        let visit = &mut |row: Vec<Value>| {
            let parents = matcher.find(&row[width + 1..]).map_err(too_deep)?;
            if parents.is_empty() && must_match && self.locking() {
                // Left alone, this row would be decided by the foreign key's `ON DELETE`.
                return Err(Error::failed(
                    "its foreign key compares values in a way that Oblivio does not know",
                ));
            }
            for parent in parents {
                if let Some(marked) = self.apply_rule(id, &row, &row[width], parent)? {
                    self.note_link(id, marked, parent);
                    self.found.marks[marked].done |= sweeps;
                }
            }
            Ok(())
        };
        match keys {
            Some(keys) => read.rows(session, &keys, visit).await,
            None => {
                read.pointing(session, (plan, target), &reference.columns, &values, visit).await
            }
        }
    }

    /// Returns the row's mark, if a rule erases or edits it.
    fn apply_rule(
        &mut self,
        id: ReferenceId,
        row: &[Value],
        choice: &Value,
        parent: MarkId,
    ) -> Result<Option<MarkId>> {
        let (plan, reference, above) =
            (self.plan, &self.plan.references[id], self.found.marks[parent]);
        let (table, owner, identity) =
            (reference.table, above.owner, self.identity(reference.table, row));
        if !self.repointed.is_empty() && self.repointed.contains(&(id, Key::of(identity))) {
            return Ok(None);
        }
        let Some(rule_id) = self.decide((id, Direction::Incoming), identity, choice, owner) else {
            return Ok(None);
        };
        let rule = rule_id.of(plan);
        if above.fate == Fate::Stays && rule.at != Some(Stage::Retain) {
            return Ok(None);
        }
        // What a trigger has written about a revoked row follows it.
        let revokes = self.stage == Some(Stage::Revoke)
            && (rule.at == self.stage
                || (matches!(above.cause, Cause::Gone(_))
                    && self.revoked_tables[above.table()]
                    && above.table() != plan.subject.table
                    && rule.action != Action::Block));
        if self.stage == Some(Stage::Revoke)
            && self.locking()
            && above.fate == Fate::Anchor
            && !revokes
        {
            return Ok(None);
        }
        let until = match &rule.retention {
            Some(retention) => self.end_of(table, row, retention, (rule_id, parent)),
            None => None,
        };
        let has_collided = rule.delete_on_conflict
            && self.noted(Topic::Collided(id), &Key::of(identity)).is_some();
        let is_due = has_collided || until.is_some_and(|until| until <= self.now);
        let parent_stays = above.fate == Fate::Tombstone || self.is_tombstone(parent);
        let marked = match rule.action {
            Action::Block => {
                self.intern(table, row, owner)?;
                let reason = rule.reason.as_deref().unwrap_or_default();
                let ground =
                    if rule.at == Some(Stage::Request) { Ground::Request } else { Ground::Rule };
                self.refuse(ground, owner, || format!("`{}`{BLOCKS}{reason}", plan.place(id)));
                return Ok(None);
            }
            // It already points at nothing, and nothing says what to do about that.
            Action::DeleteTarget if matches!(above.cause, Cause::Gone(_)) => return Ok(None),
            Action::Delete => {
                self.erase(table, row, Cause::Rule(rule_id), (Some(parent), owner))?
            }
            _ if is_due => self.erase(table, row, Cause::Rule(rule_id), (Some(parent), owner))?,
            action => {
                let marked = self.intern(table, row, owner)?;
                // Only the rule that an `owner_column` gets by default keeps without a reason.
                let may_dangle = !reference.foreign_key && rule.reason.is_some();
                let dangles =
                    !may_dangle && !parent_stays && !matches!(above.cause, Cause::Gone(_));
                let is_stuck =
                    action == Action::DeleteTarget || (action == Action::Keep && dangles);
                self.edit(
                    marked,
                    parent,
                    rule_id,
                    if is_stuck { Change::Stuck } else { Change::AsRuled },
                );
                if let Some(until) = until {
                    self.start_clock(marked, row, rule_id, until);
                }
                marked
            }
        };
        self.found.revoked.extend(revokes.then_some((id, marked, parent)));
        Ok(Some(marked))
    }

    /// Whether an anchor stands for an account whose row stays.
    fn is_tombstone(&self, anchor: MarkId) -> bool {
        let (subject, mark) = (&self.plan.subject, self.found.marks[anchor]);
        let key = || self.found.marks.value(self.plan, anchor, subject.target);
        self.plan.leaves_tombstone()
            && (mark.fate, mark.cause, mark.table()) == (Fate::Anchor, Cause::None, subject.table)
            && self.group.owner_of(subject.target, &key()).is_some()
    }

    /// Keeps what later steps need to know of the link from a row to its parent.
    fn note_link(&mut self, id: ReferenceId, row: MarkId, parent: MarkId) {
        let (plan, reference) = (self.plan, &self.plan.references[id]);
        let target = &plan.targets[reference.target];
        let Some(above) =
            target.table.filter(|_| !matches!(self.found.marks[parent].cause, Cause::Gone(_)))
        else {
            return;
        };
        if !target.unique && self.found.marks[parent].is_erased() {
            self.doubtful.entry(reference.target).or_default().insert(parent);
        }
        if plan.tables[above].cyclic
            && plan.tables[above].group == plan.tables[reference.table].group
        {
            self.found.edges.push((row, parent));
        }
        if !self.locking() && !reference.indexed && !reference.foreign_key {
            let value = Key::of(&self.found.marks.value(plan, parent, reference.target));
            self.found.walked.entry((id, value)).or_default().push(row);
        }
    }

    fn end_of(
        &mut self,
        table: TableId,
        row: &[Value],
        retention: &Retention,
        (rule, parent): (RuleId, MarkId),
    ) -> Option<Timestamp> {
        let plan = self.plan;
        let from = retention.from.map(|from| (from, pick(plan, table, &[from], row).remove(0)));
        // MySQL's older way to say that there is no date.
        let is_zero = |cell: &Value| cell.as_str().is_some_and(|it| it.starts_with("0000-00-00"));
        let Some((column, cell)) = from.filter(|(_, cell)| !cell.is_null() && !is_zero(cell))
        else {
            let erased_at = self.group.subject(self.found.marks[parent].owner).erased_at;
            return Some(retention.period.end(erased_at.unwrap_or(self.group.now)));
        };
        let start = read_time(&cell);
        if start.is_none() {
            self.refuse(Ground::Rule, self.found.marks[parent].owner, || {
                let (place, rule) =
                    (plan.table(table).place(&[column]), plan.place(rule.reference()));
                format!(
                    "a value of `{place}` is not a timestamp, ISO text or a Unix time, \
                     so it is not known how long `{rule}` must keep its row; mend the value"
                )
            });
        }
        start.map(|start| retention.period.end(start))
    }

    fn start_clock(&mut self, id: MarkId, row: &[Value], rule: RuleId, until: Timestamp) {
        let (plan, table) = (self.plan, self.found.marks[id].table());
        let clock = Clock {
            table: plan.table(table).label.clone(),
            key: Key::of(&pick(plan, table, &plan.table(table).key, row)),
            witness: witness(plan, rule, row),
            until,
            rule: plan.place(rule.reference()),
            reason: rule.of(plan).reason.clone().unwrap_or_default(),
            has_ended: false,
        };
        self.found.clocks.insert(self.found.edits.len() - 1, clock);
        if table == plan.subject.table && row[self.width(table) - 1].is_true() {
            let place = plan.place(rule.reference());
            self.refuse(Ground::Rule, self.found.edits[self.found.edits.len() - 1].owner, || {
                format!("the rule for `{place}` would put an account on a clock; give it a `when` that leaves accounts out")
            });
        }
        if self.found.marks[id].fate == Fate::Stays {
            for target in &plan.tables[table].targets {
                self.parents[*target][1].push(id);
            }
            self.follow_outgoing(id, row, true);
        }
    }
}
