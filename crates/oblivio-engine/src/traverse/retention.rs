//! Starts retention periods on the rows that rules keep for a time.

use jiff::Timestamp;
use oblivio_core::matching::Equality;
use oblivio_core::plan::{Plan, Retention};
use oblivio_core::policy::{Action, Expr};
use oblivio_core::refusal::Refusal;
use oblivio_core::schema::{Column, TableId};
use oblivio_core::time::read_time;
use oblivio_core::value::{Key, Value};
use sha2::{Digest, Sha256};

use super::Traversal;
use super::marks::{MarkId, Outcome, RuleId};
use super::row_plan::RefusalKind;
use crate::select::pick;
use crate::stored::RetainedRow;

impl Traversal<'_> {
    pub(super) fn retention_end(
        &mut self,
        table: TableId,
        row: &[Value],
        retention: &Retention,
        rule: RuleId,
        parent: MarkId,
    ) -> Option<Timestamp> {
        let plan = self.plan;
        let from = retention.from.map(|from| (from, pick(plan, table, &[from], row).remove(0)));
        // MySQL's older way to say that there is no date.
        let is_zero = |cell: &Value| cell.as_str().is_some_and(|it| it.starts_with("0000-00-00"));
        let Some((column, cell)) = from.filter(|(_, cell)| !cell.is_null() && !is_zero(cell))
        else {
            let erased_at = self.group.subject(self.found.marks[parent].owner).erased_at;
            return Some(retention.period.end(erased_at.unwrap_or(self.group.now)));
        };
        let start = read_time(&cell);
        if start.is_none() {
            self.refuse(RefusalKind::Rule, self.found.marks[parent].owner, || {
                Refusal::UnreadableTime {
                    column: plan.table(table).place(&[column]),
                    place: plan.place(rule.reference()),
                }
            });
        }
        start.map(|start| retention.period.end(start))
    }

    pub(super) fn start_retention(
        &mut self,
        id: MarkId,
        row: &[Value],
        rule: RuleId,
        until: Timestamp,
    ) {
        let (plan, table) = (self.plan, self.found.marks[id].table());
        let clock = RetainedRow {
            table: plan.table(table).label.clone(),
            key: Key::of(&pick(plan, table, &plan.table(table).key, row)),
            witness: witness(plan, rule, row),
            until,
            rule: plan.place(rule.reference()),
            reason: rule.of(plan).reason.clone().unwrap_or_default(),
            has_ended: false,
        };
        self.found.clocks.insert(self.found.edits.len() - 1, clock);
        if table == plan.subject.table && row[self.width(table) - 1].is_true() {
            let owner = self.found.edits[self.found.edits.len() - 1].owner;
            self.refuse(RefusalKind::Rule, owner, || Refusal::RetainsAccount {
                place: plan.place(rule.reference()),
            });
        }
        if self.found.marks[id].outcome == Outcome::Stays {
            for target in &plan.tables[table].targets {
                self.parents[*target].retained.push(id);
            }
            self.follow_outgoing(id, row, true);
        }
    }
}

/// What a row that `rule` keeps will hold until its retention period ends. A later row with its key
/// would not.
/// `row` has the carried cells, and ends in the pointing ones.
fn witness(plan: &Plan, id: RuleId, row: &[Value]) -> Vec<(String, u32)> {
    let (reference, rule) = (&plan.references[id.reference()], id.of(plan));
    let mut cells = Vec::new();
    match (rule.action, &rule.replace_with) {
        _ if !reference.inside.is_whole() => {}
        (Action::Keep, _) => {
            let pointing = &row[row.len() - reference.columns.len()..];
            cells.extend(reference.columns.iter().copied().zip(pointing.iter().cloned()));
        }
        (_, None) => cells.extend(rule.detached.iter().map(|column| (*column, Value::Null))),
        (_, Some(Expr::Literal(value))) => {
            cells.extend(rule.detached.iter().map(|column| (*column, value.clone())))
        }
        _ => {}
    }
    let steady = rule.retention.iter().flat_map(|retention| &retention.steady);
    let steady =
        steady.map(|column| (*column, pick(plan, reference.table, &[*column], row).remove(0)));
    // A number may be given later, and a pointing column is about to change.
    let pointing: Vec<_> = plan
        .references
        .iter()
        .filter(|other| other.table == reference.table)
        .flat_map(|other| &other.columns)
        .collect();
    cells.extend(steady.filter(|(column, value)| !value.is_null() && !pointing.contains(&column)));
    let others = plan.references.iter().filter(|other| other.table == reference.table);
    let written: Vec<_> = others
        .flat_map(|other| &other.rules)
        .flat_map(|rule| &rule.writes)
        .map(|write| write.column)
        .collect();
    cells.retain(|(column, _)| !written.contains(column));
    let columns = &plan.table(reference.table).columns;
    cells
        .into_iter()
        .map(|(column, value)| {
            (columns[column].name.clone(), cell_digest(&columns[column], &value))
        })
        .collect()
}

/// Short, since the value can name the person and the retention period outlasts the case.
pub(crate) fn cell_digest(column: &Column, value: &Value) -> u32 {
    let is_spelt = value.as_str().is_some_and(|text| text.parse::<f64>().is_err());
    let instant = read_time(value).filter(|_| is_spelt).map(|time| Value::Text(time.to_string()));
    let canonical = instant.unwrap_or_else(|| Equality::of(column).stored(value));
    let digest = Sha256::digest(Key::of([&canonical]).as_bytes());
    u32::from_be_bytes([0, digest[0], digest[1], digest[2]])
}
