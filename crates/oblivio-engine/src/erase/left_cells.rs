//! Overwrites the personal cells that an earlier pass had to leave, once the policy says how.

use oblivio_core::plan::{Plan, Write};
use oblivio_core::policy::Action;
use oblivio_core::schema::{ColumnId, TableId};
use oblivio_db::{CommitOrder, LOCK_TIMEOUT, Result, Sessions};

use super::transact::Runner;
use crate::rewrite::{NotedCells, Rewrite, unchanged_cells};
use crate::stored::Topic;

impl Runner<'_, '_> {
    pub(super) async fn overwrite_left_cells(&mut self, session: &mut Sessions<'_>) -> Result<()> {
        let (plan, host) = (self.group.plan, self.group.host);
        // Nothing says any more whose these rows are, so any hold may be on them.
        for id in
            (0..plan.tables.len()).filter(|_| self.group.held().is_empty()).collect::<Vec<_>>()
        {
            for (column, noted) in self.group.noted_cells(id, Topic::LeftCell(id)) {
                let Some(write) = write_for(plan, id, column) else { continue };
                let (table, noted) = (plan.table(id), Vec::from_iter(noted));
                let rewrite = Rewrite::new(table, std::slice::from_ref(write));
                for batch in noted.chunks(plan.throttle.batch_rows) {
                    if self.atomic.is_none() {
                        session.begin(LOCK_TIMEOUT).await?;
                    }
                    let batch = NotedCells::from_iter(batch.iter().cloned());
                    let rows = unchanged_cells(session, host, table, column, &batch, true).await?;
                    let (keys, owners): (Vec<_>, Vec<_>) = rows.into_iter().unzip();
                    rewrite.update(session, host, &keys, &[]).await?;
                    if self.atomic.is_none() {
                        session.commit(CommitOrder::MainLast).await?;
                    }
                    self.group.tally.changed.extend(owners);
                }
            }
        }
        Ok(())
    }
}

/// What the policy writes over this column, if it no longer leaves it anywhere.
fn write_for(plan: &Plan, table: TableId, column: ColumnId) -> Option<&Write> {
    let is_it = |it: (TableId, ColumnId)| it == (table, column);
    let is_left = plan.undecided.iter().any(|it| is_it((it.table, it.column)))
        || plan.kept.iter().any(|it| is_it((it.table, it.column)));
    let rules = plan.references.iter().filter(|it| it.table == table).flat_map(|it| &it.rules);
    let detaching =
        rules.filter(|rule| rule.action == Action::Detach).flat_map(|rule| &rule.writes);
    let tombstone = plan.subject.tombstone.iter().filter(|_| table == plan.subject.table);
    tombstone.chain(detaching).find(|write| write.column == column && !is_left)
}
