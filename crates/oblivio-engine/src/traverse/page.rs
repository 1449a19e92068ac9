//! Lists some of the rows on a path, for the executor.

use oblivio_core::plan::{Plan, ReferenceId};
use oblivio_db::{Result, Sessions, sql};

use super::marks::{Cause, MarkId, Outcome, RuleId};
use super::row_plan::RowPlan;
use crate::select::{Read, chosen, rule_choice};
use crate::stored::Direction;

impl RowPlan {
    /// A plan of at most `most` rows that point at `parent`, and those rows in the order of their
    /// keys. They are candidates: a transaction finds out what the rule does to each.
    pub async fn page(
        &self,
        session: &mut Sessions<'_>,
        plan: &Plan,
        id: ReferenceId,
        parent: MarkId,
        most: usize,
    ) -> Result<(Self, Vec<MarkId>)> {
        let mut page = Self { holds_reading: self.holds_reading, is_page: true, ..Self::default() };
        let (reference, above) =
            (&plan.references[id], page.marks.copy_chain(&self.marks, parent)?);
        let (table, needs) = (plan.table(reference.table), &plan.tables[reference.table]);
        let (owner, value) =
            (self.marks[parent].owner, self.marks.value(plan, parent, reference.target));
        let mut pointed_at = needs.targets.iter().flat_map(|target| &plan.targets[*target].columns);
        let columns = match pointed_at.all(|column| table.identity.contains(column)) {
            true => &table.identity,
            false => &needs.carried,
        };
        let choice = rule_choice(reference, Direction::Incoming);
        let read = Read::columns(session, table, columns)
            .and([choice.clone()])
            .only(Some(sql![choice, " IS NOT NULL"]))
            .at_most(Some(most));
        let (target, mut rows) = (&plan.targets[reference.target], Vec::new());
        read.pointing(session, plan, target, &reference.columns, &[value], &mut |mut row| {
            let number = row.pop().as_ref().and_then(chosen).unwrap_or_default();
            let known = page.marks.len();
            let row = page.marks.intern(reference.table, &row, table.identity.len(), owner)?;
            // A row of the chain can point at one below it.
            if row as usize >= known {
                let mark = &mut page.marks[row];
                (mark.cause, mark.parent) = (Cause::Rule(RuleId::new(id, number)), above);
                mark.outcome = Outcome::Deleted;
                rows.push(row);
            }
            Ok(())
        })
        .await?;
        session.end_read().await?;
        rows.sort_unstable_by(|a, b| page.marks.key_bytes(*a).cmp(page.marks.key_bytes(*b)));
        Ok((page, rows))
    }
}
