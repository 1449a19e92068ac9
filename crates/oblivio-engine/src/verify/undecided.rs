//! Personal cells in rows that stay, which the policy neither overwrites nor keeps with a reason.

use std::collections::{BTreeMap, HashMap};

use oblivio_core::plan::Undecided;
use oblivio_core::value::{Key, Value};
use oblivio_db::{Result, Sessions};

use super::{Cell, Verifier};
use crate::rewrite::unchanged_cells;
use crate::select::Read;
use crate::stored::{SubjectIndex, Topic};
use crate::traverse::RuleId;

type Rows = HashMap<Key, SubjectIndex>;

/// What a cell is called that the policy has come to overwrite, and the next erasure will.
const DETAIL: &str = "personal detail";

impl Verifier<'_> {
    /// Checks the tombstones, and the rows that no longer point or that a plan would detach.
    pub(super) async fn undecided_cells(&mut self, session: &mut Sessions<'_>) -> Result<()> {
        let (plan, group) = (self.group.plan, self.group);
        for open in &plan.undecided {
            let rows = match (open.rule, &self.prediction) {
                (None, _) => Rows::from_iter(group.subjects().filter_map(|(subject, owner)| {
                    let row = subject.row.as_ref()?.identity(plan);
                    let is_written = group.notes.get(Topic::Written(None), &row).is_some();
                    (is_written || self.prediction.is_some()).then_some((row, owner))
                })),
                (Some((reference, at)), Some(prediction)) => {
                    let (planned, rule) = (prediction.planned, RuleId::new(reference, at as u8));
                    let edits = planned.live_edits().filter(|edit| edit.rule == rule);
                    edits.map(|edit| (planned.marks.key(edit.row), edit.owner)).collect()
                }
                (Some(_), None) => continue,
            };
            self.report_filled(session, open, &rows).await?;
        }
        for table in 0..plan.tables.len() {
            for (column, noted) in group.noted_cells(table, Topic::LeftCell(table)) {
                let open =
                    plan.undecided.iter().find(|it| (it.table, it.column) == (table, column));
                // The next erasure overwrites a cell that is no longer undecided, unless it is kept.
                if self.why_kept(table, column).is_some()
                    || (open.is_none() && self.prediction.is_some())
                {
                    continue;
                }
                let kind = open.map_or(DETAIL, |open| open.detail.name());
                for (row, owner) in
                    unchanged_cells(session, group.host, plan.table(table), column, &noted, false)
                        .await?
                {
                    self.report(
                        owner,
                        &Cell { table, column, row },
                        kind,
                        open.map(|open| &open.fix),
                    );
                }
            }
        }
        Ok(())
    }

    /// Checks the rows that `keep` rules leave pointing.
    pub(super) async fn undecided_in_kept_rows(
        &mut self,
        session: &mut Sessions<'_>,
        kept: &BTreeMap<RuleId, Rows>,
    ) -> Result<()> {
        for open in &self.group.plan.undecided {
            let rule = open.rule.map(|(reference, at)| RuleId::new(reference, at as u8));
            if let Some(rows) = rule.and_then(|rule| kept.get(&rule)) {
                self.report_filled(session, open, rows).await?;
            }
        }
        Ok(())
    }

    async fn report_filled(
        &mut self,
        session: &mut Sessions<'_>,
        open: &Undecided,
        rows: &Rows,
    ) -> Result<()> {
        let Undecided { table, column, detail, ref fix, .. } = *open;
        let read = Read::identified(session, self.group.plan.table(table), &[column]);
        for mut row in read.collect(session, &Vec::from_iter(rows.keys().cloned())).await? {
            let value = row.pop().unwrap_or(Value::Null);
            let cell = Cell { table, column, row: Key::of(&row) };
            if let Some(owner) = rows.get(&cell.row)
                && !self.after(&cell, value)?.is_blank()
            {
                self.report(*owner, &cell, detail.name(), Some(fix));
            }
        }
        Ok(())
    }
}
