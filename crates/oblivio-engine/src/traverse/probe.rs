//! Saves round trips: asks many tables at once whether they have any row to find, and follows a
//! table's references to itself with one recursive query.

use std::collections::HashSet;

use oblivio_core::plan::ReferenceId;
use oblivio_core::policy::Action;
use oblivio_core::schema::Kind;
use oblivio_core::value::{Key, Value};
use oblivio_db::{Result, Sessions, Sql, sql};

use super::Traversal;
use super::marks::MarkId;
use crate::select::{LOOKUP, pointing_condition};

/// Fewer references than this are searched one by one.
const FEWEST_PROBED: usize = 4;
const MOST_PROBED: usize = 400;
/// The most values that a probe has for one reference, and in all.
const MOST_VALUES: usize = 200;
const MOST_VALUES_IN_ALL: usize = 5_000;
/// A table with no index for the column is probed only if it has no more rows than this.
const MOST_UNINDEXED_ROWS: usize = 5_000;
/// On an application's own connection, MySQL fails a recursive query after 1,000 steps.
const MOST_STEPS: usize = 900;

impl Traversal<'_> {
    /// The erased rows whose children by this reference are not known yet.
    fn unsearched(&self, id: ReferenceId) -> &[MarkId] {
        &self.parents[self.plan.references[id].target].erased[self.searched[id].erased..]
    }

    pub(super) fn values(&self, id: ReferenceId, parents: &[MarkId]) -> Vec<Vec<Value>> {
        let target = self.plan.references[id].target;
        parents.iter().map(|parent| self.found.marks.value(self.plan, *parent, target)).collect()
    }

    fn is_worth_probing(&self, id: ReferenceId) -> bool {
        let (reference, parents) = (&self.plan.references[id], self.unsearched(id).len());
        let has_rows = self.mode.planned().is_some_and(|planned| planned.fruitful.contains(&id));
        self.relevant[id]
            && (1..=MOST_VALUES).contains(&parents)
            && self.probed[id] < self.searched[id].erased + parents
            && reference.inside.is_whole()
            && self.plan.targets[reference.target].table.is_some()
            && !has_rows
    }

    /// If `first` is to be searched, finds out for it and for others whether any row points at their
    /// parents. Those with none count as searched.
    pub(super) async fn probe(
        &mut self,
        session: &mut Sessions<'_>,
        first: ReferenceId,
    ) -> Result<()> {
        // In the caller's transaction, only a locking read is sure to see the latest rows.
        let table = self.plan.table(self.plan.references[first].table);
        if !self.is_worth_probing(first) || !session.latest_rows_clause(table).is_empty() {
            return Ok(());
        }
        let (plan, dialect, mut values) = (self.plan, session.dialect(table), 0);
        let all = (first..plan.references.len()).chain(0..first);
        let all =
            all.filter(|id| plan.table(plan.references[*id].table).database == table.database);
        let ids = all.filter(|id| self.is_worth_probing(*id)).take(MOST_PROBED).take_while(|id| {
            values += self.unsearched(*id).len();
            values <= MOST_VALUES_IN_ALL
        });
        let ids = Vec::from_iter(ids);
        if ids.len() < FEWEST_PROBED {
            return Ok(());
        }
        let may_have_rows = |id: &ReferenceId| {
            let reference = &plan.references[*id];
            let (table, target) = (plan.table(reference.table), &plan.targets[reference.target]);
            let values = self.values(*id, self.unsearched(*id));
            let points =
                pointing_condition(dialect, plan, table, target, &reference.columns, &values);
            let points = sql!["EXISTS (", Sql::select("1", dialect.table(table), points), ")"];
            let from = dialect.table(table);
            let is_large =
                format!("(SELECT 1 FROM {from} LIMIT 1 OFFSET {MOST_UNINDEXED_ROWS}) = 1");
            match reference.indexed {
                true => Sql::flag(points),
                false => sql!["CASE WHEN ", is_large, " THEN 1 ELSE ", Sql::flag(points), " END"],
            }
        };
        let row = session
            .of(table)
            .rows(sql!["SELECT ", Sql::list(ids.iter().map(may_have_rows))])
            .await?;
        for (id, has_rows) in ids.into_iter().zip(row.into_iter().flatten()) {
            self.probed[id] = self.searched[id].erased + self.unsearched(id).len();
            if !has_rows.is_true() {
                self.searched[id].erased = self.probed[id];
            }
        }
        Ok(())
    }

    /// Whether every row that points by this reference is deleted, and can have such rows itself.
    pub(super) fn is_recursive(&self, id: ReferenceId) -> bool {
        let (reference, target) =
            (&self.plan.references[id], &self.plan.targets[self.plan.references[id].target]);
        let kind = |column: usize| self.plan.table(reference.table).columns[column].kind;
        target.table == Some(reference.table)
            && reference.table != self.plan.subject.table
            && reference.indexed
            && matches!(reference.columns[..], [own] if kind(own) == kind(target.columns[0]))
            && (reference.foreign_key || kind(target.columns[0]) == Kind::Integer)
            && matches!(&reference.rules[..], [it] if it.action == Action::Delete && it.when.is_none())
    }

    /// The values of some rows below `parents` by a recursive reference, the nearest first.
    pub(super) async fn descendants(
        &self,
        session: &mut Sessions<'_>,
        id: ReferenceId,
        parents: &[MarkId],
    ) -> Result<Vec<Vec<Value>>> {
        let (plan, reference) = (self.plan, &self.plan.references[id]);
        let (table, target) = (plan.table(reference.table), &plan.targets[reference.target]);
        let dialect = session.dialect(table);
        let (key, from) = (dialect.column(table, target.columns[0]), dialect.table(table));
        let values = self.values(id, parents);
        let points = pointing_condition(dialect, plan, table, target, &reference.columns, &values);
        let is_below = sql![
            dialect.column(table, reference.columns[0]),
            format!(" = oblivio_below.oblivio_key AND oblivio_step < {MOST_STEPS}")
        ];
        let query = sql![
            "WITH RECURSIVE oblivio_below(oblivio_key, oblivio_step) AS (",
            Sql::select(sql![key.clone(), ", 1"], from.clone(), points),
            " UNION ALL ",
            Sql::select(
                sql![key, ", oblivio_step + 1"],
                format!("oblivio_below, {from}"),
                is_below
            ),
            ") SELECT ",
            dialect.readable(sql!["oblivio_key"], &table.columns[target.columns[0]]),
            format!(" FROM oblivio_below LIMIT {LOOKUP}")
        ];
        let mut seen = HashSet::<_>::from_iter(values.iter().map(Key::of));
        let mut found = session.of(table).rows(query).await?;
        found.retain(|value| seen.insert(Key::of(value)));
        Ok(found)
    }
}
