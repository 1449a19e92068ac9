//! Tries a large account's overwrites in transactions that are rolled back, so that a constraint
//! which the plan could not predict stops the erasure before its first batch.

use oblivio_core::plan::Plan;
use oblivio_db::{ErrorKind, Result, Sessions};

use super::apply::Unit;
use super::schedule::Subtrees;
use super::throttle::BatchSizer;
use super::transact::{Attempt, Runner};
use crate::stored::SubjectIndex;
use crate::tables::{has_transactions, may_reject_edits};
use crate::traverse::{BatchInput, RowPlan};

impl Runner<'_, '_> {
    pub(super) async fn try_writes(
        &mut self,
        session: &mut Sessions<'_>,
        planned: &RowPlan,
        tree: &Subtrees,
        owner: SubjectIndex,
    ) -> Result<()> {
        let plan = self.group.plan;
        if !has_transactions(plan) {
            return Ok(());
        }
        let edits = tree.edits(planned);
        let tables = edits.chunk_by(|a, b| a.table(planned) == b.table(planned));
        for edits in
            Vec::from_iter(tables.filter(|edits| may_reject_edits(plan, edits[0].table(planned))))
        {
            let rows = Vec::from_iter(edits.chunk_by(|a, b| a.row(planned) == b.row(planned)));
            let (mut rows, mut sizer) = (&rows[..], BatchSizer::new(&plan.throttle));
            while !rows.is_empty() {
                let (batch, mut input);
                ((batch, rows), input) =
                    (rows.split_at(sizer.rows.min(rows.len())), BatchInput::default());
                batch.concat().into_iter().for_each(|item| item.add_to(&mut input));
                if let Attempt::Committed(cost) =
                    self.transact(session, planned, &Unit::TryEdits(input)).await?
                {
                    sizer.took(cost.time);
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

/// Whether the tombstone changes a column that foreign keys point at. That can work only once the
/// rows that point have gone.
fn overwrites_a_parent_key(plan: &Plan) -> bool {
    let keys = plan.schema.tables.iter().flat_map(|table| &table.foreign_keys);
    let mut columns =
        keys.filter(|key| key.parent == plan.subject.table).flat_map(|key| &key.parent_columns);
    columns.any(|column| plan.subject.tombstone.iter().any(|write| write.column == *column))
}
