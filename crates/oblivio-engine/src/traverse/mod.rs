//! Follows the rules from some rows to all that they reach. It changes nothing, except that a write
//! transaction may have it delete leaves.
//!
//! The same traversal serves without locks for a plan, with locks at the start of each transaction,
//! and for the rows that will go when a retention period ends. Its [`Mode`] says which.

mod collisions;
mod finish;
mod guests;
mod holds;
mod marks;
mod members;
mod mode;
mod page;
mod paths;
mod probe;
mod recheck;
mod refusals;
mod retention;
mod row_plan;
mod search;
mod spaces;
mod start;
mod sweep;
mod targets;

use std::collections::{HashMap, HashSet};

use futures_util::future::BoxFuture;
use jiff::Timestamp;
use oblivio_core::plan::{Plan, ReferenceId, TargetId};
use oblivio_core::policy::Action;
use oblivio_core::refusal::Refusal;
use oblivio_core::schema::TableId;
use oblivio_core::value::{Key, Value};
use oblivio_db::{Result, Sessions, Sql};

pub(crate) use self::marks::{Cause, MarkId, Outcome, RuleId};
use self::members::Standing;
pub(crate) use self::mode::{Mode, Targets, WriteMode};
pub(crate) use self::paths::Sizes;
pub(crate) use self::retention::cell_digest;
pub(crate) use self::row_plan::{
    Batch, Change, Edit, Handover, RefusalKind, Refusals, RowLink, RowPlan, literal, writes,
};
pub(crate) use self::start::{BatchInput, KnownRow};
use crate::group::Group;
use crate::select::{Read, chosen, pick, rule_choice};
use crate::stored::{Direction, Noted, Notes, SubjectIndex, Topic};

/// Why a row is reached: the row that led to it, if any, and the subject for whom.
#[derive(Clone, Copy)]
struct Origin {
    parent: Option<MarkId>,
    owner: SubjectIndex,
}

impl Origin {
    fn root(owner: SubjectIndex) -> Self {
        Self { parent: None, owner }
    }

    fn below(parent: MarkId, owner: SubjectIndex) -> Self {
        Self { parent: Some(parent), owner }
    }
}

/// A value that `delete_target` may erase the row of.
struct Candidate {
    target: TargetId,
    value: Vec<Value>,
    origin: Origin,
}

/// Something for the erased rows, and the same for the retained ones.
#[derive(Clone, Default)]
struct Parents<T> {
    erased: T,
    retained: T,
}

pub(crate) struct Traversal<'a> {
    group: &'a Group<'a>,
    plan: &'a Plan,
    /// What the present transaction has noted. The traversal adds the choices that it makes.
    staged: &'a mut Notes,
    mode: Mode<'a>,
    /// While revoking: for each table, whether that can take its rows.
    revoked_tables: Vec<bool>,
    /// For each reference, whether it is searched.
    relevant: Vec<bool>,
    found: RowPlan,
    /// For each target, the rows whose children are wanted.
    parents: Vec<Parents<Vec<MarkId>>>,
    /// For each reference, how many of those have been searched.
    searched: Vec<Parents<usize>>,
    /// And for how many of them a probe has said that a search is needed.
    probed: Vec<usize>,
    sizes: Sizes,
    /// `delete_target` rows still to be judged.
    candidates: Vec<Candidate>,
    /// The `delete_target` columns that stop pointing.
    released: HashSet<(MarkId, ReferenceId)>,
    /// What has been read of the accounts of spaces' members, by their target and value.
    standings: HashMap<(TargetId, Key), Standing>,
    /// The spaces whose `owner_column` goes to the heir, and so is not for the rules.
    repointed: HashSet<(ReferenceId, Key)>,
    /// Values that deleted rows hold of what may be another account, and those rows.
    other_account_refs: HashMap<(TargetId, Key), Vec<MarkId>>,
    /// For each target that is not unique, the erased rows that had children through it.
    shared_value_parents: HashMap<TargetId, HashSet<MarkId>>,
}

impl<'a> Traversal<'a> {
    pub fn new(group: &'a Group<'a>, staged: &'a mut Notes, mode: Mode<'a>) -> Self {
        let plan = group.plan;
        Self {
            group,
            plan,
            staged,
            mode,
            revoked_tables: mode.stage().map(|_| plan.revoked_tables()).unwrap_or_default(),
            relevant: mode.references(plan),
            found: RowPlan { is_locked: matches!(mode, Mode::LockedPlan), ..RowPlan::default() },
            parents: vec![Parents::default(); plan.targets.len()],
            searched: vec![Parents::default(); plan.references.len()],
            probed: vec![0; plan.references.len()],
            sizes: Sizes::default(),
            candidates: Vec::new(),
            released: HashSet::new(),
            standings: HashMap::new(),
            repointed: HashSet::new(),
            other_account_refs: HashMap::new(),
            shared_value_parents: HashMap::new(),
        }
    }

    /// What the rules reach from all that is known of these subjects, and what their conditions said.
    pub fn of_subjects<'f>(
        session: &'f mut Sessions<'_>,
        group: &'f Group<'_>,
        mode: Mode<'f>,
        owners: &'f [SubjectIndex],
    ) -> BoxFuture<'f, Result<(RowPlan, Notes)>> {
        Self::with_sizes(session, group, mode, owners, Sizes::default())
    }

    /// The same, but it lists no row on a path of an account that `sizes` knows to be large.
    pub fn with_sizes<'f>(
        session: &'f mut Sessions<'_>,
        group: &'f Group<'_>,
        mode: Mode<'f>,
        owners: &'f [SubjectIndex],
        sizes: Sizes,
    ) -> BoxFuture<'f, Result<(RowPlan, Notes)>> {
        Box::pin(async move {
            let mut chosen = Notes::default();
            let mut traversal = Traversal { sizes, ..Traversal::new(group, &mut chosen, mode) };
            traversal.start_from_subjects(session, owners).await?;
            let found = traversal.finish(session).await?;
            Ok((found, chosen))
        })
    }

    /// Follows the rules from the starting rows until they reach nothing new.
    pub fn finish<'f>(mut self, session: &'f mut Sessions<'_>) -> BoxFuture<'f, Result<RowPlan>>
    where
        'a: 'f,
    {
        Box::pin(async move {
            loop {
                self.search_all(session).await?;
                self.found.outgrown = self.sizes.outgrown().collect();
                if self.found.is_too_large || !self.found.outgrown.is_empty() {
                    return Ok(self.found);
                }
                let before = self.found.erased.len();
                if self.mode.erases_targets(self.plan) {
                    self.resolve_targets(session).await?;
                }
                if self.found.erased.len() == before {
                    self.find_collisions(session).await?;
                }
                if self.found.erased.len() == before {
                    break;
                }
            }
            self.count_paths(session).await?;
            if self.mode.is_complete() && !self.found.needs_every_row {
                self.find_refusals(session).await?;
                self.drop_what_is_done(session).await?;
                self.refuse_held_rows(session).await?;
                if self.group.has_guests() {
                    self.refuse_guests_with_accounts();
                    self.refuse_rows_of_accounts(session).await?;
                    self.note_undistinctive_guests();
                }
                self.count_others(session).await?;
            }
            Ok(self.found)
        })
    }

    /// What the starting rows alone gave.
    pub fn stop(self) -> RowPlan {
        self.found
    }

    fn locking(&self) -> bool {
        matches!(self.mode, Mode::LockedPlan | Mode::Write(_))
    }

    /// Whether it follows a part of an earlier plan, instead of making one.
    fn follows_plan(&self) -> bool {
        self.mode.planned().is_some()
    }

    /// The time by which retention periods are judged.
    fn now(&self) -> Timestamp {
        match self.mode {
            Mode::MarkOnly { at, .. } => at,
            _ => self.group.now,
        }
    }

    fn noted(&self, topic: Topic, key: &Key) -> Option<Noted> {
        self.staged.get(topic, key).or_else(|| self.group.notes.get(topic, key))
    }

    /// The rule for a row: what its conditions said before the erasure changed anything.
    fn choose_rule(
        &mut self,
        id: ReferenceId,
        way: Direction,
        key: &[Value],
        cell: &Value,
        owner: SubjectIndex,
    ) -> Option<RuleId> {
        let mut number = chosen(cell);
        if self.plan.references[id].volatile {
            let (topic, key) = (Topic::Chosen(id, way), Key::of(key));
            let blocks =
                number.is_some_and(|n| RuleId::new(id, n).of(self.plan).action == Action::Block);
            let noted = self.noted(topic, &key);
            number = match way {
                // What an earlier run saw does not outweigh a dispute that was opened since.
                _ if noted.is_some() && blocks && !self.group.has_begun => number,
                Direction::Incoming => self.group.incoming_rule(id, owner, noted, number),
                Direction::Outgoing => noted.map_or(number, |(_, earlier)| earlier),
            };
            if noted.is_none() {
                self.staged.set(topic, key, (owner, number));
            }
        }
        number.map(|number| RuleId::new(id, number))
    }

    /// Selects what [`Self::erase`] needs of a row: its carried columns, the choice of each outgoing
    /// reference, and in the accounts' table whether it is an account.
    fn reader(&self, session: &Sessions, table: TableId) -> Read<'a> {
        let (plan, needs) = (self.plan, &self.plan.tables[table]);
        let choices =
            needs.outgoing.iter().map(|id| rule_choice(&plan.references[*id], Direction::Outgoing));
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

    fn intern(&mut self, table: TableId, row: &[Value], owner: SubjectIndex) -> Result<MarkId> {
        let (plan, needs) = (self.plan, &self.plan.tables[table]);
        let identity = &plan.table(table).identity;
        let mut wanted = needs.targets.iter().flat_map(|target| &plan.targets[*target].columns);
        let may_outlive = needs.has_retention || table == plan.subject.table;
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
        origin: Origin,
    ) -> Result<MarkId> {
        let Origin { parent, owner } = origin;
        let id = self.intern(table, row, owner)?;
        if table == self.plan.subject.table
            && cause != Cause::Subject
            && self.guard_account(id, row, cause, origin)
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
        mark.outcome = if is_tombstone { Outcome::Tombstone } else { Outcome::Deleted };
        (mark.cause, mark.parent, mark.owner, mark.deferred) =
            (cause, parent.unwrap_or(id), owner, deferred);
        self.found.erased.push(id);
        for target in &self.plan.tables[table].targets {
            // What a tombstone wrote over a value is not what other rows knew the account by.
            let value = || pick(self.plan, table, &self.plan.targets[*target].columns, row);
            if !is_tombstone || self.group.owner_of(*target, &value()).is_some() {
                self.parents[*target].erased.push(id);
            }
        }
        self.follow_outgoing(id, row, false);
        Ok(id)
    }

    /// Acts on what a row points at, now that it is erased or, with `clocked`, retained.
    fn follow_outgoing(&mut self, id: MarkId, row: &[Value], has_retention: bool) {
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

            let decided = (!values.is_empty()).then(|| {
                self.choose_rule(
                    *reference_id,
                    Direction::Outgoing,
                    self.identity(table, row),
                    cell,
                    mark.owner,
                )
            });
            let Some(rule) = decided.flatten() else { continue };
            let (ruled, target) = (rule.of(plan), &plan.targets[reference.target]);
            if target.table == Some(plan.subject.table) && mark.outcome == Outcome::Deleted {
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
                        self.other_account_refs
                            .entry((reference.target, Key::of(value)))
                            .or_default()
                            .push(id);
                    }
                }
            }
            if ruled.action != Action::DeleteTarget || (has_retention && ruled.at.is_none()) {
                continue;
            }
            if !self.released.insert((id, *reference_id)) {
                continue;
            }
            if mark.outcome != Outcome::Deleted {
                self.edit(id, id, rule, Change::Unlink);
            }
            for value in values {
                self.found.wanted.push((reference.target, Key::of(&value), mark.owner));
                let origin = Origin::below(id, mark.owner);
                self.candidates.push(Candidate { target: reference.target, value, origin });
            }
        }
    }

    fn edit(&mut self, row: MarkId, parent: MarkId, rule: RuleId, change: Change) {
        let owner = self.found.marks[parent].owner;
        let pending =
            change != Change::Stuck && (change == Change::Unlink || !rule.of(self.plan).is_inert());
        self.found.edits.push(Edit { row, parent, owner, rule, change, pending });
    }

    fn refuse(&mut self, kind: RefusalKind, owner: SubjectIndex, why: impl FnOnce() -> Refusal) {
        self.found.refusals.entry((kind, owner)).or_insert_with(why);
    }
}
