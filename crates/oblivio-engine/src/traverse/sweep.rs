//! Deletes a large account's leaves in a write transaction, without reading them.

use oblivio_core::plan::ReferenceId;
use oblivio_core::policy::Action;
use oblivio_core::value::{Key, Value};
use oblivio_db::dialect::Among;
use oblivio_db::{Result, Sessions, Sql, sql};

use super::Traversal;
use super::marks::{MarkId, Outcome};
use crate::count::Counts;
use crate::paths::points_at_another_account;
use crate::select::pointing_condition;
use crate::stored::{SubjectIndex, Topic};

impl Traversal<'_> {
    /// The one subject for whom a reference's rows can be deleted unread, if there is one.
    pub(super) fn sweeps_for(&self, id: ReferenceId, parents: &[MarkId]) -> Option<SubjectIndex> {
        let (plan, marks, table) = (self.plan, &self.found.marks, self.plan.references[id].table);
        let owner = marks[*parents.first()?].owner;
        let mut rules =
            plan.references.iter().filter(|it| it.table == table).flat_map(|it| &it.rules);
        (self.group.is_path(id)
            && self.mode.stage().is_none()
            // For a few rows, counting them would only cost a round trip.
            && self.mode.planned().is_some_and(|planned| planned.is_page || planned.has_paths(owner))
            && parents.iter().all(|it| marks[*it].owner == owner && marks[*it].is_followed())
            // A row that was detached, noted or marked earlier would have to be known again.
            && rules.all(|rule| rule.action == Action::Delete)
            && plan.recounts.iter().all(|recount| recount.children != table)
            && Topic::about_rows_of(plan, table).all(|topic| !self.group.notes.has(topic))
            && marks.iter().all(|(_, it)| it.table() != table || it.done || it.outcome == Outcome::ValueOnly))
        .then_some(owner)
    }

    /// Deletes the rows that point at `parents`; with `keys`, only those. With a `limit`, it deletes
    /// nothing if the transaction would then have that many rows.
    pub(super) async fn sweep(
        &mut self,
        session: &mut Sessions<'_>,
        (id, owner): (ReferenceId, SubjectIndex),
        parents: &[MarkId],
        keys: Option<&[Key]>,
        limit: Option<usize>,
    ) -> Result<()> {
        let (plan, reference) = (self.plan, &self.plan.references[id]);
        let (table, target) = (plan.table(reference.table), &plan.targets[reference.target]);
        let dialect = session.dialect(table);
        let values = self.values(id, parents);
        let points = |values: &[Vec<Value>]| {
            pointing_condition(dialect, plan, table, target, &reference.columns, values)
        };
        let parts = match keys {
            None => Vec::from_iter(
                values.chunks(dialect.most_tuples(1)).map(|it| (&reference.columns, points(it))),
            ),
            Some(keys) => {
                Vec::from_iter(keys.chunks(dialect.most_tuples(table.identity.len())).map(|keys| {
                    let tuples = Vec::from_iter(keys.iter().map(Key::values));
                    // `IS TRUE` keeps the planner to the keys.
                    let rows = dialect.among(&Among::rows(table, &tuples));
                    (&table.identity, sql![rows, " AND ", points(&values), " IS TRUE"])
                }))
            }
        };
        let can_be_shared = plan.tables[reference.table].outgoing.iter().any(|it| *it != id);
        let is_shared =
            points_at_another_account(plan, dialect, reference.table, &self.own_values(owner));
        let (mut counts, mut rows) = (Counts::default(), self.found.rows_taken());
        for (by, condition) in parts.iter().filter(|_| can_be_shared || limit.is_some()) {
            let from = dialect.table(table) + &dialect.index_hint(table, by);
            let flag = sql!["CASE WHEN ", is_shared.clone(), " THEN 1 END AS oblivio_shared"];
            let most = limit.map(|limit| format!(" LIMIT {limit}")).unwrap_or_default();
            let found = sql![Sql::select(flag, from, condition.clone()), most];
            let query =
                sql!["SELECT count(*), count(oblivio_shared) FROM (", found, ") AS oblivio_rows"];
            for row in session.of(table).rows(query).await? {
                rows += row[0].as_int().unwrap_or_default() as usize;
                counts.others += row[1].as_int().unwrap_or_default() as u64;
            }
            if limit.is_some_and(|limit| rows >= limit) {
                self.reached_limit(parents);
                return Ok(());
            }
        }
        for (by, condition) in parts {
            let statement = dialect.delete_where(table, by, condition);
            let deleted = session.of(table).each(statement, &mut |_| Ok(())).await;
            counts.deleted += deleted.map_err(|error| error.during("delete from", &table.label))?;
        }
        let all = self.found.counted.entry((owner, reference.table)).or_default();
        all.deleted += counts.deleted;
        all.others += counts.others.min(counts.deleted);
        Ok(())
    }
}
