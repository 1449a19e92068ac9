//! Cells that an erasure should have overwritten, or did and that have their old value again.

use std::collections::{BTreeMap, HashMap};

use oblivio_core::value::{Key, Value};
use oblivio_db::{Result, Session};

use super::{Cell, Class, Verifier};
use crate::rewrite::{Rewrite, overwritten_digest};
use crate::select::Read;
use crate::stored::{SubjectIndex, Topic};
use crate::traverse::RuleId;

impl Verifier<'_> {
    /// A cell that a `keep` rule overwrites is residue for as long as it has anything else.
    pub(super) async fn overwritten_columns(
        &mut self,
        session: &mut Session<'_>,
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
                    self.report(
                        *owner,
                        Class::Residue,
                        &Cell { table, column: cell.column, row: cell.row },
                    );
                }
            }
        }
        Ok(())
    }

    pub(super) async fn refilled_cells(&mut self, session: &mut Session<'_>) -> Result<()> {
        let (plan, group) = (self.group.plan, self.group);
        for (id, table) in plan.schema.tables.iter().enumerate() {
            let mut by_column = BTreeMap::<_, HashMap<_, _>>::new();
            for (key, owner) in group.notes.list(Topic::Overwritten(id)) {
                let [row @ .., name, old] = &key.values()[..] else { continue };
                if let Some(column) = plan.schema.column_named(id, &name.to_text())
                    && row.len() == table.identity.len()
                    && group.is_leaving(owner)
                {
                    by_column.entry(column).or_default().insert(Key::of(row), (old.clone(), owner));
                }
            }
            for (column, cells) in by_column {
                Read::identified(session, table, &[column])
                    .rows(session, &Vec::from_iter(cells.keys().cloned()), &mut |mut row| {
                        let now = overwritten_digest(group.host, &row.pop().unwrap_or(Value::Null));
                        let row = Key::of(&row);
                        if let Some((_, owner)) = cells.get(&row).filter(|(old, _)| *old == now) {
                            self.report(*owner, Class::Residue, &Cell { table: id, column, row });
                        }
                        Ok(())
                    })
                    .await?;
            }
        }
        Ok(())
    }
}
