//! Tries a large account's overwrites in transactions that are rolled back, so that a constraint
//! which the plan could not predict stops the erasure before its first batch.

use oblivio_core::plan::{Plan, Reference};
use oblivio_core::schema::{Index, TableId};
use oblivio_db::{ErrorKind, Result, Session};

use super::apply::Unit;
use super::schedule::queues;
use super::throttle::BatchSizer;
use super::transact::{Attempt, Runner};
use crate::stored::SubjectIndex;
use crate::tables::has_transactions;
use crate::traverse::RowPlan;

impl Runner<'_, '_> {
    pub(super) async fn try_writes(
        &mut self,
        session: &mut Session<'_>,
        planned: &RowPlan,
        owner: SubjectIndex,
    ) -> Result<()> {
        let plan = self.group.plan;
        if !has_transactions(plan) {
            return Ok(());
        }
        let mut edits = planned.live_edits().filter(|edit| edit.owner == owner);
        if edits.any(|edit| may_reject_edits(plan, planned.marks[edit.row].table())) {
            let mut queues = queues(plan, planned, owner);
            queues.retain(|queue| queue.are_edits && may_reject_edits(plan, queue.table));
            for mut queue in queues {
                let mut sizer = BatchSizer::new(&plan.throttle);
                while let Some((input, _)) = queue.take(planned, sizer.rows) {
                    let ended = self.transact(session, planned, &Unit::TryEdits(input)).await?;
                    if let Attempt::Committed(elapsed) = ended {
                        sizer.took(elapsed);
                    }
                }
            }
        }
        let tombstone = planned.tombstones.iter().find(|row| planned.marks[**row].owner == owner);
        let Some(row) = tombstone.filter(|_| !overwrites_a_parent_key(plan)) else { return Ok(()) };
        match self.transact(session, planned, &Unit::TryTombstone(*row)).await {
            // A trigger may object only because of rows that will be gone by then.
            Err(error) if error.kind != ErrorKind::Trigger => Err(error),
            _ => Ok(()),
        }
    }
}

/// False if the rules only set columns to NULL, and nothing in the table could object to that.
fn may_reject_edits(plan: &Plan, id: TableId) -> bool {
    let table = plan.table(id);
    let is_at_risk = |reference: &Reference| {
        let constrains = |index: &Index| {
            let has_column = index.columns.iter().any(|it| reference.columns.contains(it));
            index.unique && (has_column || index.predicate.is_some())
        };
        let mut rules = reference.rules.iter();
        rules.any(|rule| rule.replace_with.is_some() || !rule.writes.is_empty())
            || !reference.inside.is_whole()
            || table.indexes.iter().any(constrains)
    };
    table.has_computed_key
        || table.partitioned
        || table.triggers.is_some()
        || !table.checks.is_empty()
        || table.columns.iter().any(|column| column.generated)
        || plan.references.iter().filter(|it| it.table == id).any(is_at_risk)
}

/// Whether the tombstone changes a column that foreign keys point at. That can work only once the
/// rows that point have gone.
fn overwrites_a_parent_key(plan: &Plan) -> bool {
    let keys = plan.schema.tables.iter().flat_map(|table| &table.foreign_keys);
    let mut columns =
        keys.filter(|key| key.parent == plan.subject.table).flat_map(|key| &key.parent_columns);
    columns.any(|column| plan.subject.tombstone.iter().any(|write| write.column == *column))
}
