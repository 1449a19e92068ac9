//! Deletes locked rows by their keys.

use std::collections::BTreeSet;

use oblivio_core::schema::TableId;
use oblivio_core::value::{Key, Value};
use oblivio_db::dialect::Among;
use oblivio_db::{Error, Result, Session, Sessions, Sql};

use super::Writer;
use crate::select::Read;
use crate::stored::{Record, Topic};
use crate::traverse::{Cause, MarkId, Outcome, RowPlan};

impl Writer<'_> {
    /// Deletes `rows`, which are sorted by table and belong to one group of the plan's order.
    pub(super) async fn delete(
        &mut self,
        session: &mut Sessions<'_>,
        found: &RowPlan,
        rows: &[MarkId],
    ) -> Result<()> {
        // Tables that point at each other are in one database.
        let (plan, first) = (self.plan, self.plan.table(found.marks[rows[0]].table()));
        let dialect = session.dialect(first);
        let undeleted: Vec<_> = rows.iter().copied().filter(|id| !found.marks[*id].done).collect();
        let tables = undeleted.chunk_by(|a, b| found.marks[*a].table() == found.marks[*b].table());
        let tables: Vec<_> =
            tables.map(|rows| (found.marks[rows[0]].table(), found.marks.keys(rows))).collect();
        let (mut statements, mut labels) = (Vec::new(), Vec::new());
        let goes = |id: MarkId| found.marks[id].outcome == Outcome::Deleted;
        let inner_edges =
            found.edges.iter().filter(|(child, parent)| goes(*child) && goes(*parent));
        let parents =
            BTreeSet::from_iter(inner_edges.map(|(_, parent)| found.marks[*parent].table()));
        for (id, keys) in &tables {
            let table = plan.table(*id);
            self.record(session, found, *id, keys).await?;
            self.note_large_objects(session, table, keys).await?;
            self.note_triggers(*id);
            for keys in keys.chunks(dialect.most_tuples(table.identity.len())) {
                let tuples: Vec<_> = keys.iter().map(Key::values).collect();
                let wanted = Among::rows(table, &tuples);
                statements.push(dialect.delete(&wanted, parents.contains(id)));
                labels.push(table.label.as_str());
            }
        }
        if self.run_deletes(session.of(first), statements, &labels).await? < undeleted.len() as u64
        {
            self.ensure_gone(session, &tables).await?;
        }
        for (table, keys) in tables {
            let begun = Topic::Begun(table);
            let has_begun = self.group.notes.has(begun) || self.work.notes.has(begun);
            for key in keys.iter().filter(|_| has_begun) {
                if let Some((owner, _)) =
                    self.work.notes.get(begun, key).or(self.group.notes.get(begun, key))
                {
                    self.work.notes.set(begun, key.clone(), (owner, Some(0)));
                }
            }
            let is_used =
                |topic: &Topic| self.work.notes.has(*topic) || self.group.notes.has(*topic);
            for topic in Vec::from_iter(Topic::about_rows_of(plan, table).filter(is_used)) {
                keys.iter().for_each(|key| self.work.notes.remove(topic, key));
                let known = keys.iter().filter(|key| self.group.notes.get(topic, key).is_some());
                self.work.obsolete.extend(known.map(|key| (topic, key.clone())));
            }
        }
        for id in rows {
            let mark = found.marks[*id];
            self.note_gone(found, *id);
            if plan.recounts.iter().any(|recount| recount.children == mark.table()) {
                self.note_parents(mark.table(), &found.marks.cells(*id), mark.owner);
            }
            self.work.events.push(found.deletion(*id));
            self.work.changed.insert(mark.owner);
            self.work.deleted_accounts.extend((mark.cause == Cause::Subject).then_some(mark.owner));
        }
        Ok(())
    }

    /// Returns how many rows they deleted.
    async fn run_deletes(
        &self,
        session: &mut Session<'_>,
        statements: Vec<Sql>,
        labels: &[&str],
    ) -> Result<u64> {
        let together = (statements.len() > 1).then(|| session.dialect.delete_together(&statements));
        if let Some(statement) = together.flatten() {
            let counts = session
                .rows(statement)
                .await
                .map_err(|e| e.during("delete from", &labels.join("`, `")))?;
            return Ok(counts.iter().flatten().filter_map(Value::as_int).sum::<i64>() as u64);
        }
        let mut deleted = 0;
        for (statement, label) in statements.into_iter().zip(labels) {
            deleted += session
                .each(statement, &mut |_| Ok(()))
                .await
                .map_err(|e| e.during("delete from", label))?;
        }
        Ok(deleted)
    }

    /// A trigger can delete a row before its turn, which is as good, or silently keep it.
    async fn ensure_gone(
        &self,
        session: &mut Sessions<'_>,
        tables: &[(TableId, Vec<Key>)],
    ) -> Result<()> {
        for (id, keys) in tables {
            let table = self.plan.table(*id);
            let read = Read::identified(session, table, &[]);
            if !read.collect(session, keys).await?.is_empty() {
                let kept = Error::failed(
                    "a trigger or a rule kept the rows; change it to let Oblivio through",
                );
                return Err(kept.during("delete from", &table.label));
            }
        }
        Ok(())
    }

    async fn record(
        &mut self,
        session: &mut Sessions<'_>,
        found: &RowPlan,
        id: TableId,
        keys: &[Key],
    ) -> Result<()> {
        let table = self.plan.table(id);
        if !self.group.host.wants_records(&table.label) {
            return Ok(());
        }
        let read = Read::columns(session, table, &[&table.key[..], &table.identity].concat());
        read.rows(session, keys, &mut |row| {
            let key = table
                .key
                .iter()
                .zip(&row)
                .map(|(c, value)| (table.columns[*c].name.clone(), value.to_json()));
            let record = Record { table: table.label.clone(), key: key.collect() };
            let mark = found.marks.find(id, &Key::of(&row[table.key.len()..]));
            self.work
                .entry
                .records
                .extend(mark.map(|mark| (usize::from(found.marks[mark].owner), record)));
            Ok(())
        })
        .await
    }
}
