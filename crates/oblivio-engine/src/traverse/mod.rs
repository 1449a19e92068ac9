//! Finds what an erasure does. Unless it is told to sweep, it changes nothing.
//!
//! The same survey serves without locks for a plan, with locks at the start of each transaction,
//! and for the rows that will go when a clock ends.

mod collisions;
mod held;
mod recheck;
mod refusals;
mod search;
mod seeds;
mod settled;
mod spaces;
mod targets;

use std::collections::{HashMap, HashSet};

use jiff::Timestamp;
use oblivio_core::plan::{Plan, ReferenceId, TargetId};
use oblivio_core::policy::{Action, Stage};
use oblivio_core::schema::TableId;
use oblivio_core::value::{Key, Value};
pub(crate) use seeds::Seeds;

use super::marked::{Change, Edit, Ground, Marked, literal};
use super::marks::{Cause, Fate, MarkId, RuleId};
use crate::Sql;
use crate::accounts::pick;
use crate::error::Result;
use crate::group::{Group, Owner};
use crate::notes::{Noted, Notes, Topic};
use crate::read::{Direction, Read, choice, chosen};
use crate::session::Session;

pub(crate) struct Survey<'a> {
    group: &'a Group<'a>,
    plan: &'a Plan,
    /// What the present transaction has noted. The survey adds the choices that it makes.
    staged: &'a mut Notes,
    /// In a write transaction: the survey that planned it. Every row that is read is then locked.
    planned: Option<&'a Marked>,
    /// Whether `delete_target` rows are erased here, or only noted.
    follow: bool,
    /// Whether [sweepable](oblivio_core::plan::Reference::sweepable) rows are deleted as they are found.
    sweeps: bool,
    /// The stage before the erasure that it serves, if any.
    stage: Option<Stage>,
    /// While revoking: for each table, whether that can take its rows.
    revoked_tables: Vec<bool>,
    /// For each reference, whether it is searched.
    relevant: Vec<bool>,
    /// Whether only the marks are wanted, so that nobody is refused and nothing is counted.
    is_partial: bool,
    /// The time by which retention periods are judged.
    now: Timestamp,
    found: Marked,
    /// For each target, the rows whose children are wanted: erased ones, then those on a clock.
    parents: Vec<[Vec<MarkId>; 2]>,
    /// For each reference, how many of those have been searched.
    searched: Vec<[usize; 2]>,
    /// `delete_target` rows still to be judged, each with the row that pointed at it.
    candidates: Vec<(TargetId, Vec<Value>, Option<MarkId>, Owner)>,
    /// The `delete_target` columns that stop pointing.
    released: HashSet<(MarkId, ReferenceId)>,
    /// The spaces whose `owner_column` goes to the heir, and so is not for the rules.
    repointed: HashSet<(ReferenceId, Key)>,
    /// Values that deleted rows hold of what may be another account, and those rows.
    strangers: HashMap<(TargetId, Key), Vec<MarkId>>,
    /// For each target that is not unique, the erased rows that had children through it.
    doubtful: HashMap<TargetId, HashSet<MarkId>>,
}

impl<'a> Survey<'a> {
    pub fn new(
        group: &'a Group<'a>,
        staged: &'a mut Notes,
        planned: Option<&'a Marked>,
        follow: bool,
    ) -> Self {
        let plan = group.plan;
        Self {
            group,
            plan,
            staged,
            planned,
            follow,
            sweeps: false,
            stage: None,
            revoked_tables: Vec::new(),
            is_partial: false,
            now: group.now,
            relevant: vec![true; plan.references.len()],
            found: Marked::default(),
            parents: vec![Default::default(); plan.targets.len()],
            searched: vec![[0; 2]; plan.references.len()],
            candidates: Vec::new(),
            released: HashSet::new(),
            repointed: HashSet::new(),
            strangers: HashMap::new(),
            doubtful: HashMap::new(),
        }
    }

    /// Saves a statement for each leaf. The caller must be able to roll the survey back.
    pub fn sweeping(self, sweeps: bool) -> Self {
        // A row that has gone could no longer be found from the account whose hold protects it.
        Self { sweeps: sweeps && self.group.held().is_empty(), ..self }
    }

    /// Only marks the rows that would be erased or changed by the time `then`.
    pub fn only_marking(self, then: Timestamp) -> Self {
        Self { is_partial: true, now: then, ..self }
    }

    /// Follows only the rules that lead to those of `stage`, or from them.
    pub fn at(mut self, stage: Stage) -> Self {
        self.enter(stage);
        Self { is_partial: true, relevant: self.plan.references_at(stage), ..self }
    }

    fn enter(&mut self, stage: Stage) {
        (self.stage, self.revoked_tables) = (Some(stage), self.plan.revoked_tables());
    }

    /// Follows only the rules that lead to rows of these tables.
    pub fn towards(self, tables: &[TableId]) -> Self {
        Self { is_partial: true, relevant: self.plan.references_to(tables), ..self }
    }

    /// Follows the rules from the seeds until they reach nothing new.
    pub async fn finish(mut self, session: &mut Session<'_>) -> Result<Marked> {
        loop {
            self.search_all(session).await?;
            let before = self.found.erased.len();
            if self.follow {
                self.judge_targets(session).await?;
            }
            if self.found.erased.len() == before {
                self.find_collisions(session).await?;
            }
            if self.found.erased.len() == before {
                break;
            }
        }
        // Of a part of the rules, it cannot be said who would lose by them.
        if !self.is_partial {
            self.find_refusals(session).await?;
            self.drop_what_is_done(session).await?;
            self.refuse_held_rows(session).await?;
            self.count_others(session).await?;
        }
        Ok(self.found)
    }

    /// What the seeds alone gave.
    pub fn stop(self) -> Marked {
        self.found
    }

    fn locking(&self) -> bool {
        self.planned.is_some()
    }

    fn noted(&self, topic: Topic, key: &Key) -> Option<Noted> {
        self.staged.get(topic, key).or_else(|| self.group.notes.get(topic, key))
    }

    /// The rule for a row: what its conditions said before the erasure changed anything.
    fn decide(
        &mut self,
        (id, way): (ReferenceId, Direction),
        key: &[Value],
        cell: &Value,
        owner: Owner,
    ) -> Option<RuleId> {
        let mut number = chosen(cell);
        if self.plan.references[id].volatile {
            let (topic, key) = (Topic::Chosen(id, way), Key::of(key));
            let blocks =
                number.is_some_and(|n| RuleId::new(id, n).of(self.plan).action == Action::Block);
            match self.noted(topic, &key) {
                // What an earlier run saw does not outweigh a dispute that was opened since.
                Some(_) if blocks && !self.group.has_begun => {}
                Some((_, earlier)) => number = earlier,
                None => {
                    if way == Direction::Incoming {
                        number = self.group.unnoted_choice(id, owner, number);
                    }
                    self.staged.set(topic, key, (owner, number));
                }
            }
        }
        number.map(|number| RuleId::new(id, number))
    }

    /// Selects what [`Self::erase`] needs of a row: its carried columns, the choice of each outgoing
    /// reference, and in the accounts' table whether it is an account.
    fn reader(&self, session: &Session, table: TableId) -> Read<'a> {
        let (plan, needs) = (self.plan, &self.plan.tables[table]);
        let choices =
            needs.outgoing.iter().map(|id| choice(&plan.references[*id], Direction::Outgoing));
        let is_account =
            (table == plan.subject.table).then(|| Sql::flag_or_true(plan.subject.when.as_ref()));
        Read::columns(session, plan.table(table), &needs.carried)
            .and(choices)
            .and(is_account)
            .locking(self.locking())
    }

    /// How many cells [`Self::reader`] selects.
    fn width(&self, table: TableId) -> usize {
        let needs = &self.plan.tables[table];
        needs.carried.len() + needs.outgoing.len() + usize::from(table == self.plan.subject.table)
    }

    fn identity<'r>(&self, table: TableId, row: &'r [Value]) -> &'r [Value] {
        &row[..self.plan.table(table).identity.len()]
    }

    fn intern(&mut self, table: TableId, row: &[Value], owner: Owner) -> Result<MarkId> {
        let (plan, needs) = (self.plan, &self.plan.tables[table]);
        let identity = &plan.table(table).identity;
        let mut wanted = needs.targets.iter().flat_map(|target| &plan.targets[*target].columns);
        let may_outlive = needs.clocked || table == plan.subject.table;
        // A plan can hold millions of rows, and of most only the identity is ever asked for.
        let whole =
            self.locking() || may_outlive || wanted.any(|column| !identity.contains(column));
        let kept = if whole { needs.carried.len() } else { identity.len() };
        self.found.marks.intern(table, &row[..kept], identity.len(), owner)
    }

    /// Marks a row as erased, unless it is already, and queues what follows from that.
    fn erase(
        &mut self,
        table: TableId,
        row: &[Value],
        cause: Cause,
        (parent, owner): (Option<MarkId>, Owner),
    ) -> Result<MarkId> {
        let id = self.intern(table, row, owner)?;
        if table == self.plan.subject.table
            && cause != Cause::Subject
            && self.guard_account(id, row, cause, (parent, owner))
        {
            return Ok(id);
        }
        if self.found.marks[id].is_erased() {
            return Ok(id);
        }
        let deferred = parent
            .is_some_and(|p| self.found.marks[p].deferred || matches!(cause, Cause::Unneeded(_)));
        let is_tombstone = cause == Cause::Subject && self.plan.leaves_tombstone();
        let mark = &mut self.found.marks[id];
        mark.fate = if is_tombstone { Fate::Tombstone } else { Fate::Deleted };
        (mark.cause, mark.parent, mark.owner, mark.deferred) =
            (cause, parent.unwrap_or(id), owner, deferred);
        self.found.erased.push(id);
        for target in &self.plan.tables[table].targets {
            // What a tombstone wrote over a value is not what other rows knew the account by.
            let value = || pick(self.plan, table, &self.plan.targets[*target].columns, row);
            if !is_tombstone || self.group.owner_of(*target, &value()).is_some() {
                self.parents[*target][0].push(id);
            }
        }
        self.follow_outgoing(id, row, false);
        Ok(id)
    }

    /// Acts on what a row points at, now that it is erased or, with `clocked`, put on a clock.
    fn follow_outgoing(&mut self, id: MarkId, row: &[Value], clocked: bool) {
        let (plan, mark) = (self.plan, self.found.marks[id]);
        let (table, needs) = (mark.table(), &plan.tables[mark.table()]);
        for (reference_id, cell) in needs.outgoing.iter().zip(&row[needs.carried.len()..]) {
            let reference = &plan.references[*reference_id];
            let cells = pick(plan, table, &reference.columns, row);
            let mut values = match reference.inside.is_whole() {
                true => vec![cells],
                false => reference
                    .inside
                    .values_in(&cells[0])
                    .into_iter()
                    .map(|value| vec![value])
                    .collect(),
            };
            values.retain(|value| !value.iter().any(Value::is_null));
            let way = (*reference_id, Direction::Outgoing);
            let decided = (!values.is_empty())
                .then(|| self.decide(way, self.identity(table, row), cell, mark.owner));
            let Some(rule) = decided.flatten() else { continue };
            let (ruled, target) = (rule.of(plan), &plan.targets[reference.target]);
            if target.table == Some(plan.subject.table) && mark.fate == Fate::Deleted {
                let placeholders = || {
                    reference.rules.iter().filter_map(|rule| literal(rule.replace_with.as_ref()))
                };
                let canonical = |value: &Value| target.equality[0].canonical(value);
                for value in &values {
                    let is_own = self.group.owner_of(reference.target, value) == Some(mark.owner);
                    if is_own
                        || placeholders()
                            .any(|placeholder| canonical(placeholder) == canonical(&value[0]))
                    {
                        continue;
                    }
                    if reference.is_enforced
                        && plan.subject.when.is_none()
                        && self.group.held().is_empty()
                    {
                        self.found.marks[id].shared = true;
                    } else {
                        self.strangers
                            .entry((reference.target, Key::of(value)))
                            .or_default()
                            .push(id);
                    }
                }
            }
            if ruled.action != Action::DeleteTarget || (clocked && ruled.at.is_none()) {
                continue;
            }
            if !self.released.insert((id, *reference_id)) {
                continue;
            }
            if mark.fate != Fate::Deleted {
                self.edit(id, id, rule, Change::Unlink);
            }
            for value in values {
                self.found.wanted.push((reference.target, Key::of(&value), mark.owner));
                self.candidates.push((reference.target, value, Some(id), mark.owner));
            }
        }
    }

    fn edit(&mut self, row: MarkId, parent: MarkId, rule: RuleId, change: Change) {
        let owner = self.found.marks[parent].owner;
        let pending =
            change != Change::Stuck && (change == Change::Unlink || !rule.of(self.plan).is_inert());
        self.found.edits.push(Edit { row, parent, owner, rule, change, pending });
    }

    fn refuse(&mut self, ground: Ground, owner: Owner, why: impl FnOnce() -> String) {
        self.found.refusals.entry((ground, owner)).or_insert_with(why);
    }
}
