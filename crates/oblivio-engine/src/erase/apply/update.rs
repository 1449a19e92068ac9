//! Changes the rows that stay: edits, heirs and tombstones.

use std::collections::{BTreeMap, HashMap};

use oblivio_core::matching::Matcher;
use oblivio_core::plan::{ReferenceId, Space, Write};
use oblivio_core::policy::{Action, Expr, Fragment};
use oblivio_core::schema::TableId;
use oblivio_core::value::{Key, Value};
use oblivio_db::{Error, Result, Sessions};

use super::Writer;
use crate::count::{Event, fingerprint};
use crate::rewrite::{Outstanding, Rewrite, TRIGGER_UNDID, cell_note, overwritten_note};
use crate::select::Read;
use crate::stored::{SubjectIndex, Topic};
use crate::traverse::{Handover, MarkId, Outcome, RowPlan};

impl Writer<'_> {
    /// Rewrites rows, and keeps track of the counters that this affects and of the rows that it moves.
    async fn change(
        &mut self,
        session: &mut Sessions<'_>,
        id: TableId,
        owner: SubjectIndex,
        rewrite: &Rewrite<'_>,
        keys: &[Key],
    ) -> Result<()> {
        self.change_and_check(session, id, owner, rewrite, keys, false).await.map(drop)
    }

    /// Returns what the changed cells held, if a trigger could put that back. It reads them back
    /// unless the change `is_trusted`.
    async fn change_and_check(
        &mut self,
        session: &mut Sessions<'_>,
        id: TableId,
        owner: SubjectIndex,
        rewrite: &Rewrite<'_>,
        keys: &[Key],
        is_trusted: bool,
    ) -> Result<Vec<Outstanding>> {
        if rewrite.is_empty() || keys.is_empty() {
            return Ok(Vec::new());
        }
        let (plan, table, carried) =
            (self.plan, self.plan.table(id), &self.plan.tables[id].carried);
        let keys: Vec<_> = keys.iter().map(|key| self.current(id, key.clone())).collect();
        let is_counted = plan.recounts.iter().any(|recount| recount.children == id);
        if is_counted {
            Read::columns(session, table, carried)
                .rows(session, &keys, &mut |row| {
                    self.note_parents(id, &row, owner);
                    Ok(())
                })
                .await?;
        }
        let returning =
            if is_counted || rewrite.moves(session.dialect(table)) { &carried[..] } else { &[] };
        let topics: Vec<_> = Topic::about_rows_of(plan, id).collect();
        self.note_large_objects(session, table, &keys).await?;
        let may_be_undone =
            (plan.schema.has_triggers() || session.may_hide_triggers()) && !is_trusted;
        let outstanding = match may_be_undone {
            true => rewrite.outstanding(session, self.group.host, &keys, true).await?,
            false => Vec::new(),
        };
        for (before, row) in rewrite.update(session, self.group.host, &keys, returning).await? {
            self.note_parents(id, &row, owner);
            let Some(before) = before else { continue };
            let after = Key::of(&row[..table.identity.len()]);
            for topic in &topics {
                if let Some(noted) =
                    self.work.notes.get(*topic, &before).or(self.group.notes.get(*topic, &before))
                {
                    self.work.notes.set(*topic, after.clone(), noted);
                }
            }
            let [from, to] = [&before, &after].map(|key| fingerprint(id, key.as_bytes()));
            self.work.events.push(Event::Moved { from, to });
            self.moved.insert((id, before), after);
        }
        self.ensure_changed(session, id, &outstanding).await?;
        self.note_triggers(id);
        for (at, reference) in plan.references.iter().enumerate() {
            if reference.table == id && rewrite.computes_any(&reference.columns) {
                self.computed.push((at, keys.clone()));
            }
        }
        Ok(outstanding)
    }

    /// Looks whether a computed value has made a row point at one that is about to go.
    pub(super) async fn read_computed(
        &mut self,
        session: &mut Sessions<'_>,
        found: &RowPlan,
    ) -> Result<()> {
        let plan = self.plan;
        for (id, keys) in std::mem::take(&mut self.computed) {
            let reference = &plan.references[id];
            let (table, target) = (plan.table(reference.table), &plan.targets[reference.target]);
            let keys = Vec::from_iter(keys.into_iter().map(|it| self.current(reference.table, it)));
            let going = found.marks.iter().filter(|(_, mark)| {
                Some(mark.table()) == target.table && (mark.is_erased() || mark.is_kept_tombstone)
            });
            let going = going.map(|(id, _)| (found.marks.value(plan, id, reference.target), ()));
            let going = Matcher::new(&reference.inside, &target.equality, going);
            let read = Read::columns(session, table, &reference.columns);
            // Without a foreign key, it may as well point at an identifier or at a row that has gone.
            if !reference.foreign_key
                || read.collect(session, &keys).await?.iter().any(|it| !going.find(it).is_empty())
            {
                self.triggered = Some(reference.table);
            }
        }
        Ok(())
    }

    /// Reads back the cells that were to change. A trigger may give one a value of its own, but not
    /// the old one.
    async fn ensure_changed(
        &self,
        session: &mut Sessions<'_>,
        id: TableId,
        cells: &[Outstanding],
    ) -> Result<()> {
        let (table, mut by_column) = (self.plan.table(id), BTreeMap::<_, HashMap<_, _>>::new());
        for Outstanding { row, column, value } in cells {
            by_column.entry(*column).or_default().insert(self.current(id, row.clone()), value);
        }
        for (column, before) in by_column {
            let (keys, mut is_undone) = (Vec::from_iter(before.keys().cloned()), false);
            Read::identified(session, table, &[column])
                .rows(session, &keys, &mut |mut row| {
                    let value = row.pop();
                    is_undone |= before.get(&Key::of(&row)).copied() == value.as_ref();
                    Ok(())
                })
                .await?;
            if is_undone {
                return Err(
                    Error::failed(TRIGGER_UNDID).during("overwrite", &table.place(&[column]))
                );
            }
        }
        Ok(())
    }

    pub(super) async fn edit(&mut self, session: &mut Sessions<'_>, found: &RowPlan) -> Result<()> {
        let plan = self.plan;
        // The traversal has just read every identity afresh.
        self.moved.clear();
        self.work.events.extend(found.surviving_rows(plan, true));
        for (at, edit) in found.edits.iter().enumerate().filter(|(_, edit)| edit.pending) {
            if found.marks[edit.row].outcome == Outcome::Deleted {
                continue;
            }
            self.work.changed.insert(edit.owner);
            if let Some(clock) = found.clocks.get(&at) {
                self.work.entry.clocks.push((usize::from(edit.owner), clock.clone()));
            }
            if edit.rule.of(plan).action == Action::Keep {
                self.work.notes.add(
                    Topic::Kept(edit.rule.reference()),
                    found.marks.key(edit.row),
                    edit.owner,
                );
            }
        }
        for batch in found.batches(plan) {
            for (rule, _) in
                batch.rules.iter().filter(|(rule, _)| rule.of(plan).action == Action::Keep)
            {
                if Rewrite::new(plan.table(batch.table), &rule.of(plan).writes).needs_note() {
                    self.note_written(found, Topic::Written(Some(rule.reference())), &batch.rows);
                }
            }
            let first_owner = found.marks[batch.rows[0]].owner;
            // A row that still points is found again by the next traversal, whatever kept it so.
            let only_detaches = batch.rules.iter().all(|(rule, _)| rule.of(plan).writes.is_empty());
            let watched =
                batch.rows.iter().filter(|_| !only_detaches && plan.schema.has_triggers());
            let owners: HashMap<_, _> =
                watched.map(|row| (self.key_now(found, *row), found.marks[*row].owner)).collect();
            let (id, keys) = (batch.table, found.marks.keys(&batch.rows));
            let cells = self
                .change_and_check(session, id, first_owner, &batch.rewrite, &keys, only_detaches)
                .await?;
            let detaching =
                batch.rules.iter().filter(|(rule, _)| rule.of(plan).action == Action::Detach);
            for (rule, _) in detaching {
                let rule = (rule.reference(), usize::from(rule.number));
                self.note_left_cells(session, found, Some(rule), &batch.rows).await?;
            }
            // Nothing will point from these rows, and a trigger may yet act in a later statement.
            for Outstanding { row, column, value } in cells {
                let Some(owner) = owners.get(&row) else { continue };
                let (row, column) = (self.current(id, row), &plan.table(id).columns[column]);
                if let Some(note) = overwritten_note(self.group.host, &row, column, &value) {
                    self.work.notes.add(Topic::Overwritten(id), note, *owner);
                }
            }
        }
        Ok(())
    }

    fn note_written(&mut self, found: &RowPlan, topic: Topic, rows: &[MarkId]) {
        for id in rows {
            self.work.notes.add(topic, self.key_now(found, *id), found.marks[*id].owner);
        }
    }

    pub(super) async fn write_tombstones(
        &mut self,
        session: &mut Sessions<'_>,
        found: &RowPlan,
        rows: &[MarkId],
    ) -> Result<()> {
        let (subject, Some(first)) = (&self.plan.subject, rows.first()) else {
            return Ok(());
        };
        for id in rows {
            self.note_gone(found, *id);
            self.work.changed.insert(found.marks[*id].owner);
        }
        self.note_written(found, Topic::Written(None), rows);
        let rewrite = Rewrite::new(
            self.plan.table(subject.table),
            &[&subject.tombstone[..], &subject.suspend].concat(),
        );
        let owner = found.marks[*first].owner;
        // A trigger that altered a value will give the same one again, which is no undoing.
        let (again, new): (Vec<MarkId>, Vec<_>) = rows.iter().partition(|row| {
            self.group.members[usize::from(found.marks[**row].owner)].has_tried_tombstone
        });
        for (rows, is_trusted) in [(again, true), (new, false)] {
            let keys = found.marks.keys(&rows);
            self.change_and_check(session, subject.table, owner, &rewrite, &keys, is_trusted)
                .await?;
        }
        self.note_left_cells(session, found, None, rows).await
    }

    /// Notes the personal cells that a rule, or else the tombstone, has left in these rows. Nothing
    /// else would lead to them again.
    async fn note_left_cells(
        &mut self,
        session: &mut Sessions<'_>,
        found: &RowPlan,
        rule: Option<(ReferenceId, usize)>,
        rows: &[MarkId],
    ) -> Result<()> {
        for open in self.plan.undecided.iter().filter(|open| open.rule == rule) {
            let table = self.plan.table(open.table);
            let owners: HashMap<_, _> = rows
                .iter()
                .map(|row| (self.key_now(found, *row), found.marks[*row].owner))
                .collect();
            let read = Read::identified(session, table, &[open.column]);
            for mut row in read.collect(session, &Vec::from_iter(owners.keys().cloned())).await? {
                let (value, row) = (row.pop().unwrap_or(Value::Null), Key::of(&row));
                if let Some(owner) = owners.get(&row).filter(|_| !value.is_blank()) {
                    let note =
                        cell_note(self.group.host, &row, &table.columns[open.column], &value);
                    self.work.notes.add(Topic::LeftCell(open.table), note, *owner);
                }
            }
        }
        Ok(())
    }

    pub(super) async fn hand_over(
        &mut self,
        session: &mut Sessions<'_>,
        found: &RowPlan,
    ) -> Result<()> {
        let plan = self.plan;
        let mut heirs = BTreeMap::<_, Vec<Key>>::new();
        for handover in &found.handovers {
            let (space, owner) = (&plan.spaces[handover.space], handover.owner);
            if let (Some(heir), Some(promote)) = (&handover.promoted, &space.promote) {
                self.step_down(session, space, handover, promote).await?;
                heirs.entry((handover.space, owner)).or_default().push(heir.clone());
            }
            if let (Some((row, heir)), Some(reference)) = (&handover.repointed, space.owner_column)
            {
                let writes = assign(plan.references[reference].columns.iter().copied(), heir);
                let rewrite = Rewrite::new(plan.table(space.table), &writes);
                self.change(session, space.table, owner, &rewrite, std::slice::from_ref(row))
                    .await?;
            }
            self.work.notes.add(Topic::HandedOver(handover.space), handover.value.clone(), owner);
            self.work.changed.insert(owner);
        }
        for ((space, owner), heirs) in heirs {
            let Space { members, promote, .. } = &plan.spaces[space];
            let rewrite =
                Rewrite::new(plan.table(*members), promote.as_deref().unwrap_or_default());
            self.change(session, *members, owner, &rewrite, &heirs).await?;
        }
        Ok(())
    }

    /// Where a unique index allows a space one owner, the one who leaves first takes the heir's role.
    async fn step_down(
        &mut self,
        session: &mut Sessions<'_>,
        space: &Space,
        handover: &Handover,
        promote: &[Write],
    ) -> Result<()> {
        let table = self.plan.table(space.members);
        let columns: Vec<_> = promote.iter().map(|write| write.column).collect();
        let is_exclusive = table.has_computed_key
            || table.indexes.iter().filter(|index| index.unique).any(|index| {
                let predicate = index
                    .predicate
                    .as_deref()
                    .and_then(|predicate| Fragment::parse(predicate).ok());
                let is_named = |c: &usize| {
                    predicate.as_ref().is_some_and(|p| p.mentions(&table.columns[*c].name))
                };
                !space.user.columns.iter().all(|column| index.columns.contains(column))
                    && columns
                        .iter()
                        .any(|column| index.columns.contains(column) || is_named(column))
            });
        let mut role = Vec::new();
        if is_exclusive {
            Read::columns(session, table, &columns)
                .rows(session, handover.promoted.as_slice(), &mut |row| {
                    role = assign(columns.iter().copied(), &row);
                    Ok(())
                })
                .await?;
        }
        let rewrite = Rewrite::new(table, &role);
        self.change(session, space.members, handover.owner, &rewrite, &handover.stepping_down).await
    }
}

fn assign(columns: impl Iterator<Item = usize>, values: &[Value]) -> Vec<Write> {
    let write = |(column, value): (usize, &Value)| Write {
        column,
        member: None,
        value: Expr::Literal(value.clone()),
    };
    columns.zip(values).map(write).collect()
}
