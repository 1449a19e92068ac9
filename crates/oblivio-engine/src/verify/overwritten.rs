//! Cells that an erasure should have overwritten, or did and that have their old value again.

use std::collections::{BTreeMap, HashMap};

use oblivio_core::value::Key;
use oblivio_db::{Result, Sessions};

use super::{Cell, Verifier};
use crate::rewrite::{Rewrite, unchanged_cells};

use crate::stored::{SubjectIndex, Topic};
use crate::traverse::RuleId;

const OVERWRITTEN: &str = "value that a rule overwrites";

impl Verifier<'_> {
    /// A cell that a `keep` rule overwrites is residue for as long as it has anything else.
    pub(super) async fn overwritten_columns(
        &mut self,
        session: &mut Sessions<'_>,
        kept: BTreeMap<RuleId, HashMap<Key, SubjectIndex>>,
    ) -> Result<()> {
        let plan = self.group.plan;
        for (rule, rows) in kept {
            let table = plan.references[rule.reference()].table;
            let rewrite = Rewrite::new(plan.table(table), &rule.lasting_writes(plan));
            if rewrite.is_empty() {
                continue;
            }
            for cell in rewrite
                .outstanding(session, self.group.host, &Vec::from_iter(rows.keys().cloned()), false)
                .await?
            {
                if let Some(owner) = rows.get(&cell.row).filter(|_| !cell.value.is_null()) {
                    let cell = Cell { table, column: cell.column, row: cell.row };
                    self.report(*owner, &cell, OVERWRITTEN, None);
                }
            }
        }
        Ok(())
    }

    pub(super) async fn refilled_cells(&mut self, session: &mut Sessions<'_>) -> Result<()> {
        let group = self.group;
        for table in 0..group.plan.tables.len() {
            for (column, noted) in group.noted_cells(table, Topic::Overwritten(table)) {
                let found = group.plan.table(table);
                for (row, owner) in
                    unchanged_cells(session, group.host, found, column, &noted, false).await?
                {
                    self.report(owner, &Cell { table, column, row }, OVERWRITTEN, None);
                }
            }
        }
        Ok(())
    }
}
