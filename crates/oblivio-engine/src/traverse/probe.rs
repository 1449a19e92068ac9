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
use crate::select::{LOOKUP, MOST_PROBED_VALUES, Probe, may_find, pointing_condition};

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
        let parents = self.unsearched(id).len();
        let has_rows = self.mode.planned().is_some_and(|planned| planned.fruitful.contains(&id));
        self.relevant[id]
            && (1..=MOST_PROBED_VALUES).contains(&parents)
            && self.probed[id] < self.searched[id].erased + parents
            // A transaction takes the rows of a walk from its plan.
            && (self.is_exact(id) || self.is_walked(id) && self.mode.planned().is_none())
            && !has_rows
    }

    fn is_exact(&self, id: ReferenceId) -> bool {
        let reference = &self.plan.references[id];
        reference.inside.is_whole() && self.plan.targets[reference.target].table.is_some()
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
        let plan = self.plan;
        let all = (first..plan.references.len()).chain(0..first);
        let all =
            all.filter(|id| plan.table(plan.references[*id].table).database == table.database);
        // Keys can be spelt out in a script, which is quicker, and addresses cannot.
        let all = all.filter(|id| self.is_exact(*id) == self.is_exact(first));
        let ids = Vec::from_iter(all.filter(|id| self.is_worth_probing(*id)));
        let probes = ids.iter().map(|id| {
            let reference = &plan.references[*id];
            Probe {
                table: plan.table(reference.table),
                columns: &reference.columns,
                inside: &reference.inside,
                target: &plan.targets[reference.target],
                values: self.values(*id, self.unsearched(*id)),
                is_indexed: reference.indexed,
                is_exact: self.is_exact(*id),
            }
        });
        let answers = may_find(session.of(table), plan, probes).await?;
        for (id, has_rows) in ids.into_iter().zip(answers) {
            self.probed[id] = self.searched[id].erased + self.unsearched(id).len();
            if !has_rows {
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
