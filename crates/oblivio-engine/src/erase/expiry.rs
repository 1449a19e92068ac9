//! Erases the rows whose retention period has ended, with all that hangs from them.

use std::collections::{BTreeMap, HashMap};

use futures_util::future::BoxFuture;
use oblivio_core::plan::Plan;
use oblivio_core::refusal::Refusal;
use oblivio_core::schema::{Column, Kind, TableId};
use oblivio_core::value::{Key, Value};
use oblivio_db::{Error, Result, Sessions};

use super::Stop;
use super::transact::Runner;
use crate::group::Group;
use crate::select::Read;
use crate::stored::{Notes, RetainedRow, SubjectIndex};
use crate::traverse::{BatchInput, Cause, KnownRow, Mode, Traversal, cell_digest};

/// What became of the row of a retention period that has ended.
#[derive(Clone, Debug)]
pub enum Expired {
    /// It is gone.
    Gone,
    /// The row with its key is another one now, or the application has taken it back into use.
    Changed,
    /// It is still there.
    Left(Stop),
}

enum Located {
    Found(TableId, Key),
    Ended(Expired),
}

impl Group<'_> {
    /// Ends these retention periods, each of which is the subject's at the position beside it.
    pub fn expire<'f>(
        &'f mut self,
        session: &'f mut Sessions<'_>,
        clocks: &'f mut [(usize, RetainedRow)],
    ) -> BoxFuture<'f, Result<Vec<Expired>>> {
        Box::pin(async move {
            self.is_expiring = true;
            let plan = self.plan;
            let located =
                locate(session, plan, &Vec::from_iter(clocks.iter().map(|(_, clock)| clock)))
                    .await?;
            let vague = located.iter().zip(clocks.iter()).enumerate().filter_map(
                |(at, (located, (_, clock)))| match located {
                    Located::Found(table, key) if !is_distinctive(plan, *table, clock) => {
                        Some((*table, key.clone(), at))
                    }
                    _ => None,
                },
            );
            let mut contents = read_contents(session, plan, Vec::from_iter(vague)).await?;
            let mut due: BTreeMap<TableId, Vec<_>> = BTreeMap::new();
            for (located, (subject, _)) in located.into_iter().zip(clocks.iter()) {
                if let Located::Found(table, key) = located {
                    due.entry(table).or_default().push(KnownRow {
                        key,
                        cause: Cause::Due,
                        owner: *subject as SubjectIndex,
                    });
                }
            }
            let mut chosen = Notes::default();
            let mut traversal = Traversal::new(self, &mut chosen, Mode::Plan);
            for (table, rows) in due {
                traversal.start_from_rows(session, table, rows).await?;
            }
            let planned = traversal.finish(session).await?;
            session.end_read().await?;

            let rows = planned.marks.iter().filter(|(_, mark)| mark.cause == Cause::Due);
            let rows = rows.map(|(id, mark)| (mark.owner, id)).collect();
            let mut runner = Runner::new(self, false);
            runner
                .in_batches(session, &planned, rows, |rows| BatchInput {
                    rows,
                    ..BatchInput::default()
                })
                .await;
            let stops = runner.stops();

            let changed = || Stop::Failed(Error::failed("a row changed just as its period ended"));
            let outcome = |(located, (subject, _)): (Located, &(usize, RetainedRow))| match located
            {
                Located::Found(..) => {
                    Expired::Left(stops[*subject].clone().unwrap_or_else(changed))
                }
                Located::Ended(expired) => expired,
            };
            let located =
                locate(session, plan, &Vec::from_iter(clocks.iter().map(|(_, clock)| clock)))
                    .await?;
            let outcomes = Vec::from_iter(located.into_iter().zip(clocks.iter()).map(outcome));
            for (at, (_, clock)) in clocks
                .iter_mut()
                .enumerate()
                .filter(|(at, _)| matches!(outcomes[*at], Expired::Gone))
            {
                // Its key is free now, so a row that comes back is known by all that it held.
                clock.witness = contents.remove(&at).unwrap_or(std::mem::take(&mut clock.witness));
            }
            Ok(outcomes)
        })
    }
}

/// What must show that a row is the one whose retention period has ended, and not a later one with
/// its key.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Proof {
    /// Its time of creation, the start of its period or a unique value.
    Distinctive,
    /// Whatever the retention period knows of it, since an operator says that there was a restore.
    Any,
}

/// For each of these retention periods, which have ended, whether its row is there again.
pub fn rows_are_back<'f>(
    session: &'f mut Sessions<'_>,
    plan: &'f Plan,
    clocks: &'f [&'f RetainedRow],
    proof: Proof,
) -> BoxFuture<'f, Result<Vec<bool>>> {
    Box::pin(async move {
        let is_back = |(located, clock): (Located, &&RetainedRow)| match located {
            Located::Found(table, _) => proof == Proof::Any || is_distinctive(plan, table, clock),
            Located::Ended(_) => false,
        };
        Ok(locate(session, plan, clocks).await?.into_iter().zip(clocks).map(is_back).collect())
    })
}

fn is_distinctive(plan: &Plan, table: TableId, clock: &RetainedRow) -> bool {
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
            .any(|(name, cell)| *name == column.name && *cell != cell_digest(column, &Value::Null))
    })
}

/// A digest of every cell of these rows, by the number that comes with each row.
async fn read_contents(
    session: &mut Sessions<'_>,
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
        let keys = Vec::from_iter(rows.keys().cloned());
        Read::columns(session, table, &wanted)
            .rows(session, &keys, &mut |row| {
                let (identity, cells) = row.split_at(table.identity.len());
                let digest = |((_, column), cell): (&(_, &Column), _)| {
                    (column.name.clone(), cell_digest(column, cell))
                };
                let digests = Vec::from_iter(columns.iter().zip(cells).map(digest));
                let positions = rows.get(&Key::of(identity)).into_iter().flatten();
                contents.extend(positions.map(|at| (*at, digests.clone())));
                Ok(())
            })
            .await?;
    }
    Ok(contents)
}

/// Looks for the row of each retention period.
async fn locate(
    session: &mut Sessions<'_>,
    plan: &Plan,
    clocks: &[&RetainedRow],
) -> Result<Vec<Located>> {
    let mut alike: BTreeMap<_, Vec<usize>> = BTreeMap::new();
    for (at, clock) in clocks.iter().enumerate() {
        let names: Vec<_> = clock.witness.iter().map(|(name, _)| name).collect();
        alike.entry((&clock.table, clock.key.values().len(), names)).or_default().push(at);
    }
    let mut located: Vec<_> = clocks.iter().map(|_| Located::Ended(Expired::Gone)).collect();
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
            let why = Refusal::RetentionRuleLost { table: label.clone() };
            positions.into_iter().for_each(|at| {
                located[at] = Located::Ended(Expired::Left(Stop::Refused(why.clone())))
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
                    cell_digest(&table.columns[*column], now) == *then
                });
            located[at] = if is_same {
                Located::Found(id, Key::of(identity))
            } else {
                Located::Ended(Expired::Changed)
            };
        }
    }
    session.end_read().await.map(|()| located)
}
