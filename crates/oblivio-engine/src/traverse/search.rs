//! Finds the rows that point at erased ones, and applies each one's rule to the marks.

use std::collections::{HashMap, VecDeque};

use oblivio_core::matching::Matcher;
use oblivio_core::plan::ReferenceId;
use oblivio_core::policy::{Action, Stage};
use oblivio_core::refusal::Refusal;
use oblivio_core::value::{Key, Value};
use oblivio_db::dialect::Among;
use oblivio_db::{Error, Result, Sessions, sql};

use super::marks::{Cause, MarkId, Outcome, RuleId};
use super::mode::Mode;
use super::row_plan::{Change, RefusalKind, RowLink, literal};
use super::{Origin, Traversal};
use crate::host::{Checkpoint, Progress};
use crate::select::{LOOKUP, Read, chosen, rule_choice, rule_is, walk_latest_for};
use crate::stored::{Direction, SubjectIndex, Topic};

/// A filter compares each row with each of its values in turn.
const MOST_PARENTS_IN_A_FILTER: usize = 64;

impl<'a> Traversal<'a> {
    /// Searches until no reference has a parent that it has not been searched for.
    pub(super) async fn search_all(&mut self, session: &mut Sessions<'_>) -> Result<()> {
        let mut walks_too = false;
        loop {
            let mut searched_any = false;
            for id in 0..self.plan.references.len() {
                // A walk reads the whole table, so it waits until it can serve many parents at once.
                if self.found.is_too_large {
                    return Ok(());
                }
                if self.relevant[id] && (walks_too || !self.is_walked(id)) {
                    self.probe(session, id).await?;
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
    pub(super) fn is_walked(&self, id: ReferenceId) -> bool {
        let reference = &self.plan.references[id];
        !(reference.indexed || reference.foreign_key && self.locking())
    }

    /// Whether a row that is kept could not go on pointing at `parent` by this reference.
    fn would_strand(&self, id: ReferenceId, parent: MarkId) -> bool {
        self.plan.references[id].foreign_key && self.found.marks[parent].outcome == Outcome::Deleted
    }

    async fn search_new(&mut self, session: &mut Sessions<'_>, id: ReferenceId) -> Result<bool> {
        let reference = &self.plan.references[id];

        let (all, searched) = (&self.parents[reference.target], &mut self.searched[id]);
        let mut parents =
            all.erased[std::mem::replace(&mut searched.erased, all.erased.len())..].to_vec();
        if reference.runs_at(Stage::Retain) {
            let from = std::mem::replace(&mut searched.retained, all.retained.len());
            parents.extend(&all.retained[from..]);
        }
        if self.follows_plan() && reference.rules.iter().all(|rule| rule.is_inert()) {
            // There is nothing to do to such rows, so they are not locked. The plan counted them.
            parents.retain(|parent| self.would_strand(id, *parent));
        }
        self.leave_to_paths(id, &mut parents);
        let most = if self.is_walked(id) { usize::MAX } else { LOOKUP };
        // A table that has had rows below its own may have a long chain of them.
        let is_chain = self.found.fruitful.contains(&id) && self.is_recursive(id);
        for parents in parents.chunks(most) {
            match is_chain {
                true => self.search_chain(session, id, parents).await?,
                false => self.search(session, id, parents, None).await?,
            }
        }
        Ok(!parents.is_empty())
    }

    /// Selects what [`Self::apply_rule`] needs, and then the pointing columns.
    fn pointing_reader(&self, session: &Sessions, id: ReferenceId) -> Read<'a> {
        let reference = &self.plan.references[id];
        let table = self.plan.table(reference.table);
        let pointing = session.dialect(table).select(table, &reference.columns);
        self.reader(session, reference.table)
            .and([rule_choice(reference, Direction::Incoming)])
            .and(pointing)
    }

    /// Marks many levels of rows below `parents` at once. They are searched again like any new rows,
    /// which finds what was added before they were locked.
    async fn search_chain(
        &mut self,
        session: &mut Sessions<'_>,
        id: ReferenceId,
        parents: &[MarkId],
    ) -> Result<()> {
        let (plan, reference) = (self.plan, &self.plan.references[id]);
        let (target, width) = (&plan.targets[reference.target], self.width(reference.table));
        let below = self.descendants(session, id, parents).await?;
        let canonical = |value: &[Value]| Key::of([&target.equality[0].canonical(&value[0])]);
        let mut children = HashMap::<_, Vec<_>>::new();
        let read = self.pointing_reader(session, id);
        for row in read.collect_having(session, &target.columns, &below).await? {
            children.entry(canonical(&row[width + 1..])).or_default().push(row);
        }
        let mut next = VecDeque::from_iter(parents.iter().copied());
        while let Some(parent) = next.pop_front() {
            let value = self.found.marks.value(plan, parent, reference.target);
            for row in children.remove(&canonical(&value)).into_iter().flatten() {
                let marked = self.apply_rule(id, &row, &row[width], parent)?;
                marked.into_iter().for_each(|marked| self.note_link(id, marked, parent));
                next.extend(marked);
            }
        }
        self.search(session, id, parents, None).await
    }

    /// Applies a reference's rules to the rows that point at `parents`; with `among`, only to those.
    pub(super) async fn search(
        &mut self,
        session: &mut Sessions<'_>,
        id: ReferenceId,
        parents: &[MarkId],
        among: Option<Vec<Key>>,
    ) -> Result<()> {
        let (plan, reference) = (self.plan, &self.plan.references[id]);
        let (table, target) = (plan.table(reference.table), &plan.targets[reference.target]);
        let done = self.found.marks.len() as u64;
        if !self.follows_plan() {
            self.group.host.checkpoint(Checkpoint::BetweenBatches)?;
        }
        if !self.follows_plan() && !matches!(self.mode, Mode::Blocks(_)) {
            self.group.host.report_progress(Progress::new("finding", &table.label, done, None));
        }
        let values = self.values(id, parents);
        let tagged = values.iter().cloned().zip(parents.iter().copied());
        let matcher = Matcher::new(&reference.inside, &target.equality, tagged);
        let keys = match (among, self.mode.planned()) {
            (Some(keys), _) => Some(keys),
            _ if !self.is_walked(id) => None,
            (None, None) => {
                // A later pass finds any other row that is missed, but a block would come too late.
                let blocks = reference.has(Action::Block);
                Some(walk_latest_for(session, table, &reference.columns, &matcher, blocks).await?)
            }
            (None, Some(planned)) => {
                let rows =
                    values.iter().filter_map(|value| planned.walked.get(&(id, Key::of(value))));
                Some(rows.flatten().map(|row| planned.marks.key(*row)).collect())
            }
        };
        let guest_rows =
            match keys.as_ref().filter(|_| target.table.is_none() && self.group.has_guests()) {
                Some(keys) => Some(self.guest_rows(session, reference, keys).await?),
                None => None,
            };
        let limit = self.row_limit(id, parents).filter(|_| keys.is_none());
        let only_blocks = matches!(self.mode, Mode::Blocks(it) if it == id)
            && !plan.tables[reference.table].cyclic;
        let is_only_counted = !self.follows_plan()
            && reference.rules.iter().all(|rule| rule.is_inert())
            && !parents.iter().any(|parent| self.would_strand(id, *parent));
        let read = self
            .pointing_reader(session, id)
            .locking(self.locking() && !is_only_counted)
            .at_most(limit)
            .only(rule_is(reference, Action::Block).filter(|_| only_blocks));
        let deletes_leaves = self.mode.deletes_leaves()
            && self.found.handovers.is_empty()
            && reference.sweepable
            && !self.group.host.wants_records(&table.label)
            && (keys.is_none() || values.len() <= MOST_PARENTS_IN_A_FILTER);
        if let Some(owner) = deletes_leaves.then(|| self.sweeps_for(id, parents)).flatten() {
            return self.sweep(session, (id, owner), parents, keys.as_deref(), limit).await;
        }
        // A `DELETE` takes no limit.
        let deletes_leaves =
            deletes_leaves && limit.is_none() && session.dialect(table).delete_can_return_rows();
        let wanted = Among::values(table, &reference.columns, &values);
        // `IS TRUE` keeps the planner to the keys, instead of reading all the parents' children.
        let still_points = || sql!["(", session.dialect(table).among(&wanted), ") IS TRUE"];
        let read = if deletes_leaves {
            read.deleting().only(keys.is_some().then(still_points))
        } else {
            read
        };
        let width = self.width(reference.table);
        let must_match = deletes_leaves || (keys.is_none() && reference.is_enforced);
        let mut rows = 0;
        let visit = &mut |row: Vec<Value>| {
            rows += 1;
            let cells = &row[width + 1..];
            let rule = chosen(&row[width]).map(|number| &reference.rules[usize::from(number)]);
            let parents = match rule.filter(|_| !reference.inside.is_whole()) {
                Some(rule) if rule.action == Action::Block => matcher.find_possible(cells),
                // A cell that cannot be edited, such as a signed one, is left for the scan to report.
                Some(rule)
                    if rule.action == Action::Detach
                        && rule
                            .writes
                            .iter()
                            .all(|it| it.column != reference.columns[0] || it.member.is_some())
                        && matcher
                            .detach(&cells[0], literal(rule.replace_with.as_ref()))
                            .is_none() =>
                {
                    Vec::new()
                }
                _ => matcher.find(cells),
            };
            if parents.is_empty() && must_match && self.locking() {
                // Left alone, this row would be decided by the foreign key's `ON DELETE`.
                return Err(Error::failed(
                    "its foreign key compares values in a way that Oblivio does not know",
                ));
            }
            for parent in parents {
                let owner = self.found.marks[parent].owner;
                if let Some(rows) = &guest_rows
                    && !self.claim_row(rows, &Key::of(self.identity(reference.table, &row)), owner)
                {
                    continue;
                }
                if limit.is_some() && !self.follows_plan() {
                    self.sizes.add_rows(owner, 1);
                    if self.sizes.has_outgrown(owner) {
                        continue;
                    }
                }
                if let Some(marked) = self.apply_rule(id, &row, &row[width], parent)? {
                    self.note_link(id, marked, parent);
                    self.found.marks[marked].done |= deletes_leaves;
                }
            }
            Ok(())
        };
        match keys {
            Some(keys) => read.rows(session, &keys, visit).await?,
            None => {
                read.pointing(session, plan, target, &reference.columns, &values, visit).await?
            }
        }
        self.found.fruitful.extend((rows > 0).then_some(id));
        let taken = if self.follows_plan() { self.found.rows_taken() } else { 0 };
        if limit.is_some_and(|limit| rows.max(taken) >= limit && rows > 0) {
            self.reached_limit(parents);
        }
        Ok(())
    }

    pub(super) fn refuse_blocked(&mut self, id: RuleId, owner: SubjectIndex) {
        let (plan, rule) = (self.plan, id.of(self.plan));
        let kind =
            if rule.at == Some(Stage::Request) { RefusalKind::Request } else { RefusalKind::Rule };
        self.refuse(kind, owner, || Refusal::Blocked {
            place: plan.place(id.reference()),
            reason: rule.reason.clone().unwrap_or_default(),
        });
    }

    /// Returns the row's mark, if a rule erases or edits it.
    fn apply_rule(
        &mut self,
        id: ReferenceId,
        row: &[Value],
        rule_choice: &Value,
        parent: MarkId,
    ) -> Result<Option<MarkId>> {
        let (plan, reference, above) =
            (self.plan, &self.plan.references[id], self.found.marks[parent]);
        let (table, owner, identity) =
            (reference.table, above.owner, self.identity(reference.table, row));
        if !self.repointed.is_empty() && self.repointed.contains(&(id, Key::of(identity))) {
            return Ok(None);
        }
        let Some(rule_id) = self.choose_rule(id, Direction::Incoming, identity, rule_choice, owner)
        else {
            return Ok(None);
        };
        let rule = rule_id.of(plan);
        if !above.is_followed() && rule.at != Some(Stage::Retain) {
            return Ok(None);
        }
        // What a trigger has written about a revoked row follows it.
        let revokes = self.mode.stage() == Some(Stage::Revoke)
            && (rule.at == self.mode.stage()
                || (matches!(above.cause, Cause::Gone(_))
                    && self.revoked_tables[above.table()]
                    && above.table() != plan.subject.table
                    && rule.action != Action::Block));
        if self.mode.stage() == Some(Stage::Revoke)
            && self.follows_plan()
            && above.outcome == Outcome::ValueOnly
            && !revokes
        {
            return Ok(None);
        }
        let until = match &rule.retention {
            Some(retention) => self.retention_end(table, row, retention, rule_id, parent),
            None => None,
        };
        let has_collided = rule.delete_on_conflict
            && self.noted(Topic::Collided(id), &Key::of(identity)).is_some();
        let is_due = has_collided || until.is_some_and(|until| until <= self.now());
        let parent_stays = above.outcome == Outcome::Tombstone
            || (above.is_kept_tombstone && !above.is_erased())
            || self.is_tombstone(parent);
        let marked = match rule.action {
            Action::Block => {
                self.intern(table, row, owner)?;
                self.refuse_blocked(rule_id, owner);
                return Ok(None);
            }
            // It already points at nothing, and nothing says what to do about that.
            Action::DeleteTarget if matches!(above.cause, Cause::Gone(_)) => return Ok(None),
            Action::Delete => {
                self.erase(table, row, Cause::Rule(rule_id), Origin::below(parent, owner))?
            }
            _ if is_due => {
                self.erase(table, row, Cause::Rule(rule_id), Origin::below(parent, owner))?
            }
            action => {
                let marked = self.intern(table, row, owner)?;
                // Only the rule that an `owner_column` gets by default keeps without a reason.
                let may_dangle = !reference.foreign_key && rule.reason.is_some();
                let dangles =
                    !may_dangle && !parent_stays && !matches!(above.cause, Cause::Gone(_));
                let is_stuck =
                    action == Action::DeleteTarget || (action == Action::Keep && dangles);
                let change = if is_stuck { Change::Stuck } else { Change::AsRuled };
                self.edit(marked, parent, rule_id, change);
                // In a batch of its own, it leaves what points at it to other batches.
                if rule.is_tombstone
                    && !(self.follows_plan() && above.outcome == Outcome::ValueOnly)
                {
                    self.keep_as_tombstone(marked, rule_id, Origin::below(parent, owner));
                }
                if let Some(until) = until {
                    self.start_retention(marked, row, rule_id, until);
                }
                marked
            }
        };
        self.found.revoked.extend(revokes.then_some(RowLink {
            reference: id,
            row: marked,
            parent,
        }));
        Ok(Some(marked))
    }

    fn keep_as_tombstone(&mut self, id: MarkId, rule: RuleId, Origin { parent, owner }: Origin) {
        let mark = &mut self.found.marks[id];
        if mark.is_followed() {
            return;
        }
        (mark.is_kept_tombstone, mark.cause) = (true, Cause::Rule(rule));
        (mark.parent, mark.owner) = (parent.unwrap_or(id), owner);
        for target in &self.plan.tables[mark.table()].targets {
            self.parents[*target].erased.push(id);
        }
    }

    /// Whether a value-only mark stands for an account whose row stays.
    fn is_tombstone(&self, value_mark: MarkId) -> bool {
        let (subject, mark) = (&self.plan.subject, self.found.marks[value_mark]);
        let key = || self.found.marks.value(self.plan, value_mark, subject.target);
        self.plan.leaves_tombstone()
            && (mark.outcome, mark.cause, mark.table())
                == (Outcome::ValueOnly, Cause::None, subject.table)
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
            self.shared_value_parents.entry(reference.target).or_default().insert(parent);
        }
        if plan.tables[above].cyclic
            && plan.tables[above].group == plan.tables[reference.table].group
        {
            self.found.edges.push((row, parent));
        }
        if !self.follows_plan() && !reference.indexed && !reference.foreign_key {
            let value = Key::of(&self.found.marks.value(plan, parent, reference.target));
            self.found.walked.entry((id, value)).or_default().push(row);
        }
    }
}
