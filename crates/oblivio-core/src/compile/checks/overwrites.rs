//! Rejects overwriting a column that a foreign key points at: the key's `ON UPDATE` would decide
//! what happens to the other rows.

use crate::finding::{Findings, Span};
use crate::plan::Plan;
use crate::policy::Action;
use crate::schema::{ColumnId, TableId};

pub(super) fn check(plan: &Plan, findings: &mut Findings) {
    let mut check = |table: TableId, column: ColumnId, span: &Span, is_tombstone: bool| {
        for (child_id, child) in plan.schema.tables.iter().enumerate() {
            let keys = child.foreign_keys.iter();
            for key in
                keys.filter(|key| key.parent == table && key.parent_columns.contains(&column))
            {
                // A tombstone is written last, when only kept rows still point at it.
                let mut kept =
                    plan.references.iter().filter(|reference| reference.has(Action::Keep));
                if !is_tombstone || kept.any(|r| r.table == child_id && r.columns == key.columns) {
                    let (place, pointer) =
                        (plan.table(table).place(&[column]), child.place(&key.columns));
                    let message = format!("`{place}` cannot change while `{pointer}` points at it");
                    findings.reject(
                        "bad-write",
                        span,
                        message,
                        "leave the column, or delete the row",
                    );
                }
            }
        }
    };
    for write in &plan.subject.tombstone {
        check(plan.subject.table, write.column, &plan.subject.span, true);
    }
    for reference in &plan.references {
        for column in reference.rules.iter().flat_map(|rule| rule.written()) {
            check(reference.table, column, &reference.span, false);
        }
    }
}
