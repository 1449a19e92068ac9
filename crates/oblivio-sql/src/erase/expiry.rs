//! Erases the rows whose clock has ended, with all that hangs from them.

use std::collections::{BTreeMap, HashMap};

use oblivio_core::matching::Equality;
use oblivio_core::plan::Plan;
use oblivio_core::policy::{Action, Expr};
use oblivio_core::schema::{Column, TableId};
use oblivio_core::time::read_time;
use oblivio_core::value::{Key, Value};
use sha2::{Digest, Sha256};

use super::Stop;
use super::marks::{Cause, RuleId};
use super::survey::{Seeds, Survey};
use super::transact::Runner;
use crate::accounts::pick;
use crate::error::{Error, Result};
use crate::group::{Group, Owner};
use crate::host::Clock;
use crate::notes::Notes;
use crate::read::Read;
use crate::session::Session;

/// What became of the row of a clock that has ended.
#[derive(Clone, Debug)]
pub enum Expired {
    /// It is gone.
    Gone,
    /// The row with its key is another one now, or the application has taken it back into use.
    Changed,
    /// It is still there.
    Left(Stop),
}

/// What a row that `rule` keeps will hold until its clock ends. A later row with its key would not.
/// `row` has the carried cells, and ends in the pointing ones.
pub(super) fn witness(plan: &Plan, id: RuleId, row: &[Value]) -> Vec<(String, u32)> {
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
        .map(|(column, value)| (columns[column].name.clone(), digest(&columns[column], &value)))
        .collect()
}

/// Short, since the value can name the person and the clock outlasts the case.
fn digest(column: &Column, value: &Value) -> u32 {
    let is_spelt = value.as_str().is_some_and(|text| text.parse::<f64>().is_err());
    let instant = read_time(value).filter(|_| is_spelt).map(|time| Value::Text(time.to_string()));
    let canonical = instant.unwrap_or_else(|| Equality::of(column).canonical(value));
    let digest = Sha256::digest(Key::of([&canonical]).as_bytes());
    u32::from_be_bytes([0, digest[0], digest[1], digest[2]])
}

enum Sought {
    Found(TableId, Key),
    Ended(Expired),
}

impl Group<'_> {
    /// Ends these clocks, each of which is the subject's at the position beside it.
    pub async fn expire(
        &mut self,
        session: &mut Session<'_>,
        clocks: &[(usize, Clock)],
    ) -> Result<Vec<Expired>> {
        self.is_expiring = true;
        let mut due: BTreeMap<TableId, Vec<_>> = BTreeMap::new();
        for (sought, (subject, _)) in self.seek(session, clocks).await?.into_iter().zip(clocks) {
            if let Sought::Found(table, key) = sought {
                due.entry(table).or_default().push((key, Cause::Due, *subject as Owner));
            }
        }
        let mut chosen = Notes::default();
        let mut survey = Survey::new(self, &mut chosen, None, true);
        for (table, rows) in due {
            survey.seed_rows(session, table, rows).await?;
        }
        let planned = survey.finish(session).await?;
        session.rest().await?;

        let rows = planned.marks.iter().filter(|(_, mark)| mark.cause == Cause::Due);
        let rows = rows.map(|(id, mark)| (mark.owner, id)).collect();
        let mut runner = Runner::new(self, false);
        runner
            .in_pieces(session, &planned, rows, (|rows| Seeds { rows, ..Seeds::default() }, true))
            .await;
        let stops = runner.stops();

        let changed = || Stop::Failed(Error::failed("a row changed just as its period ended"));
        let outcome = |(sought, (subject, _)): (Sought, &(usize, Clock))| match sought {
            Sought::Found(..) => Expired::Left(stops[*subject].clone().unwrap_or_else(changed)),
            Sought::Ended(expired) => expired,
        };
        Ok(self.seek(session, clocks).await?.into_iter().zip(clocks).map(outcome).collect())
    }

    /// Looks for the row of each clock.
    async fn seek(
        &self,
        session: &mut Session<'_>,
        clocks: &[(usize, Clock)],
    ) -> Result<Vec<Sought>> {
        let plan = self.plan;
        let mut alike: BTreeMap<_, Vec<usize>> = BTreeMap::new();
        for (at, (_, clock)) in clocks.iter().enumerate() {
            let names: Vec<_> = clock.witness.iter().map(|(name, _)| name).collect();
            alike.entry((&clock.table, clock.key.values().len(), names)).or_default().push(at);
        }
        let mut sought: Vec<_> = clocks.iter().map(|_| Sought::Ended(Expired::Gone)).collect();
        for ((label, width, names), positions) in alike {
            // Without its rule, nothing has checked that all that points at the table has one.
            let id = plan.schema.table_named(label).filter(|id| {
                plan.tables[*id].group.is_some() && plan.table(*id).key.len() == width
            });
            let columns = id.and_then(|id| {
                names
                    .iter()
                    .map(|name| plan.schema.column_named(id, name))
                    .collect::<Option<Vec<_>>>()
            });
            let (Some(id), Some(columns)) = (id, columns) else {
                let why = format!(
                    "`{label}` has lost its `retain_for` rule, its key or a column since the clock started; put that back"
                );
                positions.into_iter().for_each(|at| {
                    sought[at] = Sought::Ended(Expired::Left(Stop::Refused(why.clone())))
                });
                continue;
            };
            let table = plan.table(id);
            let keys: Vec<_> = positions.iter().map(|at| clocks[*at].1.key.values()).collect();
            let mut rows = HashMap::new();
            Read::columns(session, table, &[&table.key[..], &table.identity, &columns].concat())
                .having(session, &table.key, &keys, &mut |mut row| {
                    let rest = row.split_off(width);
                    rows.insert(Key::of(&row), rest);
                    Ok(())
                })
                .await?;
            for at in positions {
                let clock = &clocks[at].1;
                let Some(row) = rows.get(&clock.key) else { continue };
                let (identity, cells) = row.split_at(table.identity.len());
                let is_same = columns.iter().zip(cells).zip(&clock.witness).all(
                    |((column, now), (_, then))| digest(&table.columns[*column], now) == *then,
                );
                sought[at] = if is_same {
                    Sought::Found(id, Key::of(identity))
                } else {
                    Sought::Ended(Expired::Changed)
                };
            }
        }
        session.rest().await.map(|()| sought)
    }
}
