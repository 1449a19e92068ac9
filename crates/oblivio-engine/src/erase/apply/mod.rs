//! The statements of one write transaction.

mod delete;
mod recount;
mod update;

use std::collections::{BTreeMap, BTreeSet, HashMap};

use oblivio_core::plan::{Plan, ReferenceId};
use oblivio_core::policy::{Expr, Stage};
use oblivio_core::schema::{DatabaseId, Table, TableId};
use oblivio_core::value::{Key, Value};
use oblivio_db::{Error, Result, Sessions};

pub(crate) use self::recount::recount_statement;
use crate::count::Event;
use crate::group::{Group, Holders};
use crate::host::JournalEntry;
use crate::large_objects;
use crate::select::pick;
use crate::stored::{Notes, SubjectIndex, Topic};
use crate::templates::read_cells;
use crate::traverse::{
    BatchInput, Cause, Handover, KnownRow, MarkId, Mode, Outcome, Refusals, RowPlan, Targets,
    Traversal, WriteMode,
};

/// Beyond one for each table, how often a transaction looks again for what triggers wrote.
const SPARE_TRAVERSALS: usize = 20;

/// What one transaction does.
pub(super) enum Unit {
    /// Before a large account's batches: passes on some of its spaces.
    HandOver(BatchInput),
    /// Erases its input with all that points at them.
    Batch(BatchInput),
    /// The same, and also erases `delete_target` rows and redoes counters, leaving nothing for later.
    Whole(BatchInput),
    /// The same, for all of a [locked](RowPlan::is_locked) plan, with what its conditions said.
    Locked(BatchInput, Notes),
    /// Redoes a counter on these parents.
    Recount(usize, Vec<(Key, SubjectIndex)>),
    /// Makes these edits, and is rolled back.
    TryEdits(BatchInput),
    /// Writes this tombstone, and is rolled back.
    TryTombstone(MarkId),
}

/// What a transaction did. It counts only once that has committed.
#[derive(Default)]
pub(super) struct Work {
    pub notes: Notes,
    pub entry: JournalEntry,
    pub events: Vec<Event>,
    pub spaces: BTreeMap<(SubjectIndex, usize, Key), bool>,
    pub changed: BTreeSet<SubjectIndex>,
    /// Subjects whose own row was deleted.
    pub deleted_accounts: Vec<SubjectIndex>,
    /// Notes about rows that are gone, whose identity another row may get.
    pub obsolete: Vec<(Topic, Key)>,
    /// The deleted rows that a crash between two databases' commits would leave without their children.
    /// Each has its table, its identity, its primary key and its subject.
    pub straddling: BTreeSet<(TableId, Key, Key, SubjectIndex)>,
    /// Who had the identifiers that it acted on.
    pub holders: Holders,
    /// If there are any, the transaction must be rolled back.
    pub refusals: Refusals,
    /// Whether it found more rows than it may take, and so must be rolled back too.
    pub is_too_large: bool,
    /// Whether it carried out a locked plan, and nothing can have made a row point at an erased one.
    pub is_exhaustive: bool,
}

impl Work {
    pub fn can_commit(&self) -> bool {
        self.refusals.is_empty() && !self.is_too_large
    }
}

/// What is left to do in a transaction.
enum Next {
    /// To follow the rules from its input.
    Traverse,
    /// To follow them from these rows, which are locked and still to be erased.
    TraverseFrom(BTreeMap<TableId, Vec<KnownRow>>),
    Nothing,
}

struct Writer<'a> {
    group: &'a Group<'a>,
    plan: &'a Plan,
    work: Work,
    /// The new identities of rows that an update moved.
    moved: HashMap<(TableId, Key), Key>,
    /// The last table whose triggers or computed values may have made a row point since the last
    /// traversal.
    triggered: Option<TableId>,
    /// The references that a computed value was written to since then, each with those rows.
    computed: Vec<(ReferenceId, Vec<Key>)>,
    /// The large objects that deleted or changed rows pointed at.
    large_objects: BTreeMap<DatabaseId, Vec<Value>>,
    is_alone: bool,
}

/// Does a unit's work in the transaction that `session` has open. `is_alone` says that this holds
/// no other unit, so that a refusal rolls it back.
pub(super) async fn perform(
    group: &Group<'_>,
    session: &mut Sessions<'_>,
    planned: &RowPlan,
    unit: &Unit,
    is_alone: bool,
) -> Result<Work> {
    let (work, moved) = (Work::default(), HashMap::new());
    let mut writer = Writer {
        group,
        plan: group.plan,
        work,
        moved,
        triggered: None,
        computed: Vec::new(),
        large_objects: BTreeMap::new(),
        is_alone,
    };
    match unit {
        Unit::HandOver(input) => writer.prepare(session, planned, input).await?,
        Unit::TryTombstone(row) => writer.write_tombstones(session, planned, &[*row]).await?,
        Unit::Batch(input) | Unit::TryEdits(input) => {
            writer.erase(session, planned, input, Targets::Note, Next::Traverse).await?
        }
        Unit::Whole(input) => {
            writer.erase(session, planned, input, Targets::Erase, Next::Traverse).await?
        }
        Unit::Locked(input, chosen) => {
            writer.work.notes = chosen.clone();
            let next = writer.carry_out(session, planned).await?;
            writer.work.is_exhaustive = matches!(next, Next::Nothing)
                && writer.triggered.is_none()
                && writer.computed.is_empty()
                && (group.host.has_later_pass() || session.has_one_writer())
                && !group.plan.schema.has_triggers()
                && !session.may_hide_triggers();
            writer.erase(session, planned, input, Targets::Erase, next).await?
        }
        Unit::Recount(recount, parents) => {
            for (parent, owner) in parents {
                writer.work.notes.add(Topic::Recount(*recount), parent.clone(), *owner);
            }
        }
    }
    if matches!(unit, Unit::Whole(_) | Unit::Locked(..) | Unit::Recount(..))
        && writer.work.can_commit()
    {
        writer.recount(session).await?;
    }
    for (database, numbers) in writer.large_objects.iter().filter(|_| writer.work.can_commit()) {
        large_objects::unlink_unused(session, group.plan, *database, numbers).await?;
    }
    Ok(writer.work)
}

impl Writer<'_> {
    /// Takes in what a traversal found besides rows. Returns false if it refused.
    fn accept(&mut self, found: &RowPlan) -> bool {
        for ((owner, space, value), is_empty) in found.spaces.clone() {
            self.work.notes.add(Topic::Left(space), value.clone(), owner);
            self.work.spaces.insert((owner, space, value), is_empty);
        }
        self.work.holders.extend(found.holders.clone());
        self.work.refusals.clone_from(&found.refusals);
        self.work.is_too_large = found.is_too_large;
        self.work.can_commit()
    }

    async fn prepare(
        &mut self,
        session: &mut Sessions<'_>,
        planned: &RowPlan,
        input: &BatchInput,
    ) -> Result<()> {
        let mode = WriteMode {
            planned,
            targets: Targets::Note,
            deletes_leaves: false,
            most_rows: None,
            stage: None,
        };
        let mut traversal = Traversal::new(self.group, &mut self.work.notes, Mode::Write(mode));
        traversal.start_from_plan(session, planned, input).await?;
        let found = traversal.stop();
        if self.accept(&found) {
            self.hand_over(session, &found).await?;
        }
        Ok(())
    }

    async fn erase(
        &mut self,
        session: &mut Sessions<'_>,
        planned: &RowPlan,
        input: &BatchInput,
        targets: Targets,
        mut next: Next,
    ) -> Result<()> {
        for _ in 0..self.plan.order.len() + SPARE_TRAVERSALS {
            // A row that has gone could no longer be found from the account whose hold protects it.
            let deletes_leaves = self.is_alone
                && self.group.held().is_empty()
                && !self.group.has_guests()
                && (input.owners.is_empty() || !reads_other_rows(self.plan));
            let most_rows = input.most_rows.filter(|_| self.work.changed.is_empty());
            let revokes = matches!(next, Next::Traverse) && !input.revoked.is_empty();
            let stage = revokes.then_some(Stage::Revoke);
            let mode = WriteMode { planned, targets, deletes_leaves, most_rows, stage };
            let mut traversal = Traversal::new(self.group, &mut self.work.notes, Mode::Write(mode));
            match next {
                Next::Nothing => return Ok(()),
                Next::Traverse => traversal.start_from_plan(session, planned, input).await?,
                Next::TraverseFrom(tables) => {
                    for (table, rows) in tables {
                        traversal.start_from_rows(session, table, rows).await?;
                    }
                }
            }
            let found = traversal.finish(session).await?;
            next = self.carry_out(session, &found).await?;
        }
        let table = &self.plan.table(self.triggered.unwrap_or(self.plan.subject.table)).label;
        Err(Error::failed(format!(
            "a trigger or a computed value keeps rows of `{table}` pointing at erased ones; \
             change it"
        )))
    }

    /// Writes what a traversal has found and locked.
    async fn carry_out(&mut self, session: &mut Sessions<'_>, found: &RowPlan) -> Result<Next> {
        if !self.accept(found) {
            return Ok(Next::Nothing);
        }
        self.triggered = None;
        if !found.handovers.is_empty() {
            self.hand_over(session, found).await?;
            self.read_computed(session, found).await?;
            if !self.outlasts_handovers(session, found) {
                return Ok(Next::Traverse);
            }
        }
        for (target, value, owner) in &found.wanted {
            self.work.notes.add(Topic::Wanted(*target), value.clone(), *owner);
        }
        for (table, key, owner) in found.begun.iter().filter(|_| self.is_alone) {
            if self.group.notes.get(Topic::Begun(*table), key) != Some((*owner, None)) {
                self.work.notes.add(Topic::Begun(*table), key.clone(), *owner);
            }
        }
        for ((owner, table), counts) in found.counted.clone() {
            self.work.changed.extend((counts.deleted > 0).then_some(owner));
            self.work.events.push(Event::Swept { table, owner, counts });
        }
        self.note_parents_elsewhere(found);
        self.edit(session, found).await?;
        self.read_computed(session, found).await?;
        let Some(rest) = self.erase_rows(session, found).await? else { return Ok(Next::Nothing) };
        let mut tables = BTreeMap::<_, Vec<_>>::new();
        for id in rest {
            let (mark, key) = (found.marks[id], self.key_now(found, id));
            let row = KnownRow { key, cause: mark.cause, owner: mark.owner };
            tables.entry(mark.table()).or_default().push(row);
        }
        Ok(Next::TraverseFrom(tables))
    }

    /// Notes the deleted rows that lose children in another database, which commits before theirs.
    fn note_parents_elsewhere(&mut self, found: &RowPlan) {
        let marks = &found.marks;
        let erased = found.erased.iter().map(|id| (*id, marks[*id].parent));
        let all = erased.chain(found.live_edits().map(|edit| (edit.row, edit.parent)));
        for (row, id) in all.filter(|_| self.plan.schema.databases.len() > 1) {
            let parent = marks[id];
            let [own, theirs] = [marks[row], parent].map(|it| self.plan.table(it.table()).database);
            if own != theirs && parent.outcome == Outcome::Deleted && parent.cause != Cause::Subject
            {
                let table = parent.table();
                let key = pick(self.plan, table, &self.plan.table(table).key, &marks.cells(id));
                self.work.straddling.insert((table, marks.key(id), Key::of(&key), parent.owner));
            }
        }
    }

    /// Whether a traversal that came before its hand-overs would find the same after them. A computed
    /// value may collide only once the heirs are in place.
    fn outlasts_handovers(&self, session: &Sessions, found: &RowPlan) -> bool {
        let plan = self.plan;
        let keeps_references = |handover: &Handover| {
            let space = &plan.spaces[handover.space];
            let promoted = Vec::from_iter(space.promote.iter().flatten().map(|it| it.column));
            let mut own = plan.references.iter().filter(|it| it.table == space.members);
            let mut targets = plan.targets.iter().filter(|it| it.table == Some(space.members));
            let is_promoted = |columns: &[usize]| columns.iter().any(|it| promoted.contains(it));
            handover.repointed.is_none()
                && !own.any(|it| it.volatile || is_promoted(&it.columns))
                && !targets.any(|it| is_promoted(&it.columns))
        };
        self.triggered.is_none()
            && self.moved.is_empty()
            && !session.may_hide_triggers()
            && found.handovers.iter().all(keeps_references)
            && !found.live_edits().any(|edit| edit.rule.of(plan).delete_on_conflict)
    }

    /// Deletes children before parents, then writes tombstones. If a trigger may have given one of
    /// those a new child, it stops there and returns the rows that are left.
    async fn erase_rows(
        &mut self,
        session: &mut Sessions<'_>,
        found: &RowPlan,
    ) -> Result<Option<Vec<MarkId>>> {
        let plan = self.plan;
        let group_of = |id: &MarkId| match found.marks[*id].outcome {
            Outcome::Deleted => plan.tables[found.marks[*id].table()].group,
            _ => Some(usize::MAX),
        };
        let mut rows = found.erased.clone();
        rows.sort_by_key(|id| (group_of(id), found.marks[*id].table()));
        let mut done = 0;
        for group in Vec::from_iter(rows.chunk_by(|a, b| group_of(a) == group_of(b))) {
            let mut pointing = plan.references_into(found.marks[group[0]].table());
            if self.triggered.is_some() && pointing.next().is_some() {
                return Ok(Some(rows[done..].to_vec()));
            }
            self.note_cells(session, found, group).await?;
            match found.marks[group[0]].outcome {
                Outcome::Deleted => self.delete(session, found, group).await?,
                _ => self.write_tombstones(session, found, &found.tombstones).await?,
            }
            done += group.len();
        }
        Ok(None)
    }

    /// Notes what stores and providers need of rows that are about to go.
    async fn note_cells(
        &mut self,
        session: &mut Sessions<'_>,
        found: &RowPlan,
        rows: &[MarkId],
    ) -> Result<()> {
        for (id, input) in self.plan.template_inputs.iter().enumerate() {
            let is_wanted = |row: &&MarkId| {
                let mark = &found.marks[**row];
                mark.table() == input.table
                    && (mark.outcome == Outcome::Deleted || found.tombstones.contains(row))
            };
            let rows = rows
                .iter()
                .filter(is_wanted)
                .map(|row| (self.key_now(found, *row), found.marks[*row].owner))
                .collect();
            for (owner, cells) in read_cells(session, self.plan, input, rows).await? {
                self.work.notes.add(Topic::ErasedCells(id), cells, owner);
            }
        }
        Ok(())
    }

    fn key_now(&self, found: &RowPlan, id: MarkId) -> Key {
        self.current(found.marks[id].table(), found.marks.key(id))
    }

    fn current(&self, table: TableId, key: Key) -> Key {
        if self.moved.is_empty() {
            return key;
        }
        self.moved.get(&(table, key.clone())).cloned().unwrap_or(key)
    }

    /// Notes what rows written later could still point at.
    fn note_gone(&mut self, found: &RowPlan, id: MarkId) {
        let (plan, mark) = (self.plan, found.marks[id]);
        for target in
            plan.tables[mark.table()].targets.iter().filter(|t| plan.targets[**t].unguarded)
        {
            let value = found.marks.value(plan, id, *target);
            if !value.iter().any(Value::is_null) {
                self.work.notes.add(Topic::Gone(*target), Key::of(&value), mark.owner);
            }
        }
    }

    async fn note_large_objects(
        &mut self,
        session: &mut Sessions<'_>,
        table: &Table,
        keys: &[Key],
    ) -> Result<()> {
        let numbers = large_objects::in_rows(session, table, keys).await?;
        self.large_objects.entry(table.database).or_default().extend(numbers);
        Ok(())
    }

    fn note_triggers(&mut self, table: TableId) {
        if self.plan.table(table).triggers.is_some() {
            self.triggered = Some(table);
        }
    }
}

/// Whether a condition, a computed value or a trigger could miss a row that is deleted ahead of its turn.
pub(super) fn reads_other_rows(plan: &Plan) -> bool {
    let is_computed = |value: &Expr| matches!(value, Expr::Sql(it) if it.reads_other_rows());
    let rules = || plan.references.iter().flat_map(|reference| &reference.rules);
    let writes = rules().flat_map(|rule| &rule.writes).chain(&plan.subject.tombstone);
    plan.schema.has_triggers()
        || plan.references.iter().any(|reference| reference.volatile)
        || writes
            .map(|write| &write.value)
            .chain(rules().flat_map(|rule| &rule.replace_with))
            .any(is_computed)
}
