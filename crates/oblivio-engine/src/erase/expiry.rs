//! Erases the rows whose clock has ended, with all that hangs from them.

use std::collections::{BTreeMap, HashMap};

use oblivio_core::matching::Equality;
use oblivio_core::plan::Plan;
use oblivio_core::policy::{Action, Expr};
use oblivio_core::schema::{Column, Kind, TableId};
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
    let canonical = instant.unwrap_or_else(|| Equality::of(column).stored(value));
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
        clocks: &mut [(usize, Clock)],
    ) -> Result<Vec<Expired>> {
        self.is_expiring = true;
        let plan = self.plan;
        let sought =
            seek(session, plan, &Vec::from_iter(clocks.iter().map(|(_, clock)| clock))).await?;
        let vague = sought.iter().zip(clocks.iter()).enumerate().filter_map(
            |(at, (sought, (_, clock)))| match sought {
                Sought::Found(table, key) if !is_distinctive(plan, *table, clock) => {
                    Some((*table, key.clone(), at))
                }
                _ => None,
            },
        );
        let mut contents = read_contents(session, plan, Vec::from_iter(vague)).await?;
        let mut due: BTreeMap<TableId, Vec<_>> = BTreeMap::new();
        for (sought, (subject, _)) in sought.into_iter().zip(clocks.iter()) {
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
        runner.in_pieces(session, &planned, rows, |rows| Seeds { rows, ..Seeds::default() }).await;
        let stops = runner.stops();

        let changed = || Stop::Failed(Error::failed("a row changed just as its period ended"));
        let outcome = |(sought, (subject, _)): (Sought, &(usize, Clock))| match sought {
            Sought::Found(..) => Expired::Left(stops[*subject].clone().unwrap_or_else(changed)),
            Sought::Ended(expired) => expired,
        };
        let sought =
            seek(session, plan, &Vec::from_iter(clocks.iter().map(|(_, clock)| clock))).await?;
        let outcomes = Vec::from_iter(sought.into_iter().zip(clocks.iter()).map(outcome));
        for (at, (_, clock)) in
            clocks.iter_mut().enumerate().filter(|(at, _)| matches!(outcomes[*at], Expired::Gone))
        {
            // Its key is free now, so a row that comes back is known by all that it held.
            clock.witness = contents.remove(&at).unwrap_or(std::mem::take(&mut clock.witness));
        }
        Ok(outcomes)
    }
}

/// What must show that a row is the one whose clock has ended, and not a later one with its key.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Proof {
    /// Its time of creation, the start of its period or a unique value.
    Distinctive,
    /// Whatever the clock knows of it, since an operator says that there was a restore.
    Any,
}

/// For each of these clocks, which have ended, whether its row is there again.
pub async fn rows_are_back(
    session: &mut Session<'_>,
    plan: &Plan,
    clocks: &[&Clock],
    proof: Proof,
) -> Result<Vec<bool>> {
    let is_back = |(sought, clock): (Sought, &&Clock)| matches!(sought, Sought::Found(table, _) if proof == Proof::Any || is_distinctive(plan, table, clock));
    Ok(seek(session, plan, clocks).await?.into_iter().zip(clocks).map(is_back).collect())
}

fn is_distinctive(plan: &Plan, table: TableId, clock: &Clock) -> bool {
    let own = || plan.references.iter().filter(|reference| reference.table == table);
    let retentions =
        own().flat_map(|reference| &reference.rules).filter_map(|rule| rule.retention.as_ref());
    let mut steady = retentions
        .flat_map(|retention| &retention.steady)
        .filter(|id| own().all(|it| !it.columns.contains(id)));
    steady.any(|id| {
        let column = &plan.table(table).columns[*id];
        clock
            .witness
            .iter()
            .any(|(name, cell)| *name == column.name && *cell != digest(column, &Value::Null))
    })
}

/// A digest of every cell of these rows, by the number that comes with each row.
async fn read_contents(
    session: &mut Session<'_>,
    plan: &Plan,
    rows: Vec<(TableId, Key, usize)>,
) -> Result<HashMap<usize, Vec<(String, u32)>>> {
    let (mut by_table, mut contents) =
        (BTreeMap::<_, HashMap<Key, Vec<usize>>>::new(), HashMap::new());
    rows.into_iter().for_each(|(table, key, at)| {
        by_table.entry(table).or_default().entry(key).or_default().push(at)
    });
    for (id, rows) in by_table {
        let table = plan.table(id);
        let columns = Vec::from_iter(
            table.visible_columns().filter(|(_, column)| column.kind != Kind::Binary),
        );
        let wanted =
            Vec::from_iter(table.identity.iter().copied().chain(columns.iter().map(|(id, _)| *id)));
        Read::columns(session, table, &wanted)
            .rows(session, &Vec::from_iter(rows.keys().cloned()), &mut |row| {
                let (identity, cells) = row.split_at(table.identity.len());
                let digests = Vec::from_iter(
                    columns
                        .iter()
                        .zip(cells)
                        .map(|((_, column), cell)| (column.name.clone(), digest(column, cell))),
                );
                contents.extend(
                    rows.get(&Key::of(identity))
                        .into_iter()
                        .flatten()
                        .map(|at| (*at, digests.clone())),
                );
                Ok(())
            })
            .await?;
    }
    Ok(contents)
}

/// Looks for the row of each clock.
async fn seek(session: &mut Session<'_>, plan: &Plan, clocks: &[&Clock]) -> Result<Vec<Sought>> {
    let mut alike: BTreeMap<_, Vec<usize>> = BTreeMap::new();
    for (at, clock) in clocks.iter().enumerate() {
        let names: Vec<_> = clock.witness.iter().map(|(name, _)| name).collect();
        alike.entry((&clock.table, clock.key.values().len(), names)).or_default().push(at);
    }
    let mut sought: Vec<_> = clocks.iter().map(|_| Sought::Ended(Expired::Gone)).collect();
    for ((label, width, names), positions) in alike {
        // Without its rule, nothing has checked that all that points at the table has one.
        let id = plan
            .schema
            .table_named(label)
            .filter(|id| plan.tables[*id].group.is_some() && plan.table(*id).key.len() == width);
        let columns = id.and_then(|id| {
            names.iter().map(|name| plan.schema.column_named(id, name)).collect::<Option<Vec<_>>>()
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
        let keys: Vec<_> = positions.iter().map(|at| clocks[*at].key.values()).collect();
        let mut rows = HashMap::new();
        Read::columns(session, table, &[&table.key[..], &table.identity, &columns].concat())
            .having(session, &table.key, &keys, &mut |mut row| {
                let rest = row.split_off(width);
                rows.insert(Key::of(&row), rest);
                Ok(())
            })
            .await?;
        for at in positions {
            let clock = clocks[at];
            let Some(row) = rows.get(&clock.key) else { continue };
            let (identity, cells) = row.split_at(table.identity.len());
            let is_same =
                columns.iter().zip(cells).zip(&clock.witness).all(|((column, now), (_, then))| {
                    digest(&table.columns[*column], now) == *then
                });
            sought[at] = if is_same {
                Sought::Found(id, Key::of(identity))
            } else {
                Sought::Ended(Expired::Changed)
            };
        }
    }
    session.rest().await.map(|()| sought)
}
