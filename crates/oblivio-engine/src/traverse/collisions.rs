//! `on_conflict`: finds the rows that `replace_with` would make collide on a unique key.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use oblivio_core::matching::Equality;
use oblivio_core::schema::{Index, TableId};
use oblivio_core::value::{Key, Value};
use oblivio_db::{Result, Sessions, Sql, sql};

use super::marks::{Cause, MarkId, RuleId};
use super::row_plan::{Change, Edit, writes};
use super::{Origin, Traversal};
use crate::select::Read;
use crate::stored::Topic;

/// Rows that move: the rules that apply to each, and the edit that may erase it.
type Moving = BTreeMap<MarkId, (BTreeSet<(RuleId, Change)>, Option<Edit>)>;

impl Traversal<'_> {
    /// Marks such rows as erased. Of rows that collide with each other, the first stays.
    pub(super) async fn find_collisions(&mut self, session: &mut Sessions<'_>) -> Result<()> {
        let plan = self.plan;
        let deletes_on_conflict =
            |edit: &&Edit| edit.change == Change::AsRuled && edit.rule.of(plan).delete_on_conflict;
        let rules: BTreeSet<_> =
            self.found.live_edits().filter(deletes_on_conflict).map(|edit| edit.rule).collect();
        let mut tables: BTreeMap<TableId, Vec<&Index>> = BTreeMap::new();
        for rule in rules {
            let table = plan.references[rule.reference()].table;
            let indexes = tables.entry(table).or_default();
            for index in rule.of(plan).collisions(plan.table(table)) {
                if !indexes.iter().any(|known| std::ptr::eq(*known, index)) {
                    indexes.push(index);
                }
            }
        }
        for (table, index) in tables
            .into_iter()
            .flat_map(|(t, all)| all.into_iter().map(move |i| (t, i)))
            .collect::<Vec<_>>()
        {
            let mut moving = Moving::new();
            for edit in
                self.found.live_edits().filter(|edit| self.found.marks[edit.row].table() == table)
            {
                let (rules, deleting_edit) = moving.entry(edit.row).or_default();
                rules.extend((edit.change != Change::Stuck).then_some((edit.rule, edit.change)));
                let moves_in_index =
                    edit.rule.of(plan).detached.iter().any(|c| index.columns.contains(c));
                *deleting_edit = deleting_edit
                    .or(Some(edit).filter(deletes_on_conflict).filter(|_| moves_in_index).copied());
            }
            let colliding_rows = self.colliding_rows(session, table, index, &moving).await?;
            let keys: Vec<_> = colliding_rows.keys().cloned().collect();
            self.reader(session, table)
                .rows(session, &keys, &mut |row| {
                    let key = Key::of(self.identity(table, &row));
                    let Some(edit) = colliding_rows.get(&key) else { return Ok(()) };
                    // The row that it collides with may be gone by the time its own batch comes.
                    self.staged.add(Topic::Collided(edit.rule.reference()), key, edit.owner);
                    self.erase(
                        table,
                        &row,
                        Cause::Rule(edit.rule),
                        Origin::below(edit.parent, edit.owner),
                    )
                    .map(drop)
                })
                .await?;
        }
        Ok(())
    }

    async fn colliding_rows(
        &self,
        session: &mut Sessions<'_>,
        id: TableId,
        index: &Index,
        moving: &Moving,
    ) -> Result<HashMap<Key, Edit>> {
        let (plan, table) = (self.plan, self.plan.table(id));
        let dialect = session.dialect(table);
        let predicate =
            || index.predicate.as_ref().map(|predicate| sql![format!("({predicate}\n)")]);
        let canonical = |tuple: &[Value]| {
            let parts = index
                .columns
                .iter()
                .zip(tuple)
                .map(|(c, part)| Equality::of(&table.columns[*c]).canonical(part));
            Key::of(&parts.collect::<Vec<_>>())
        };
        let mut alike: BTreeMap<_, Vec<MarkId>> = BTreeMap::new();
        for (row, (rules, _)) in
            moving.iter().filter(|(_, (_, deleting_edit))| deleting_edit.is_some())
        {
            alike.entry(Vec::from_iter(rules.iter().copied())).or_default().push(*row);
        }
        let mut moved = Vec::new();
        for (rules, rows) in alike {
            let writes = writes(plan, &rules);
            let after = |column: &usize| {
                let found = &table.columns[*column];
                let write =
                    writes.iter().find(|write| write.column == *column && write.member.is_none());
                // A token collides with nothing, and neither does NULL.
                let value = write
                    .map(|write| dialect.expr(&write.value, found).unwrap_or_else(|| sql!["NULL"]));
                dialect.readable(value.unwrap_or_else(|| dialect.column(table, *column)), found)
            };
            let after: Vec<Sql> = index.columns.iter().map(after).collect();
            let read = Read::identified(session, table, &[]).and(after).only(predicate());
            read.rows(session, &self.found.marks.keys(&rows), &mut |mut row| {
                let (tuple, key) = (row.split_off(table.identity.len()), Key::of(&row));
                let edit = self.found.marks.find(id, &key).and_then(|row| moving.get(&row)?.1);
                moved.extend(
                    edit.filter(|_| !tuple.iter().any(Value::is_null))
                        .map(|edit| (edit, key, tuple)),
                );
                Ok(())
            })
            .await?;
        }
        let tuples: Vec<_> = moved.iter().map(|(_, _, tuple)| tuple.clone()).collect();
        let mut taken = HashSet::new();
        let read = Read::columns(session, table, &index.columns).only(predicate());
        read.having(session, &index.columns, &tuples, &mut |row| {
            taken.insert(canonical(&row));
            Ok(())
        })
        .await?;
        moved.sort_by(|a, b| (a.0.owner, &a.1).cmp(&(b.0.owner, &b.1)));
        moved.retain(|(_, _, tuple)| !taken.insert(canonical(tuple)));
        Ok(moved.into_iter().map(|(edit, key, _)| (key, edit)).collect())
    }
}
