//! Changes rows for the length of the cancel window, and puts them back.
//!
//! Both run in a write transaction that the caller ends.

use std::collections::{BTreeMap, HashMap};

use futures_util::future::BoxFuture;
use oblivio_core::matching::Matcher;
use oblivio_core::plan::{Plan, Reference, Rule};
use oblivio_core::schema::{ColumnId, Table};
use oblivio_core::value::{Key, Value};
use oblivio_db::{Error, Result, Sessions, sql};
use serde::{Deserialize, Serialize};

use crate::accounts::{AccountPointers, SuspendedCell, put_back};
use crate::group::Group;
use crate::lock_retry::LOCK_WAIT;
use crate::rewrite::{Rewrite, TRIGGER_UNDID};
use crate::select::{Read, WHOLE, rule_choice, walk_for};
use crate::stored::{Direction, SubjectIndex};

/// What is overwritten is kept in the case's record, and all is changed in one transaction.
const MOST_ROWS: usize = 10_000;

/// A row that `pause` has changed.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PausedRow {
    table: String,
    /// Its primary key.
    key: Key,
    /// Its cells that point at the person. A later row with the same key has others.
    pointing: Vec<(String, Value)>,
    cells: Vec<SuspendedCell>,
}

/// The rows that one rule pauses, by their primary keys.
pub struct PauseTargets<'a> {
    reference: &'a Reference,
    number: usize,
    rows: HashMap<Key, Vec<Value>>,
    owners: HashMap<Key, SubjectIndex>,
}

impl<'a> Group<'a> {
    /// Finds the rows that are to be paused. It changes nothing.
    pub fn pause_targets<'f>(
        &'f mut self,
        session: &'f mut Sessions<'_>,
    ) -> BoxFuture<'f, Result<Vec<PauseTargets<'a>>>> {
        Box::pin(async move {
            let (plan, mut all) = (self.plan, Vec::new());
            for reference in &plan.references {
                for number in
                    (0..reference.rules.len()).filter(|at| !reference.rules[*at].pause.is_empty())
                {
                    if plan.targets[reference.target].table.is_none() && !self.knows_holders {
                        self.find_holders(session).await?;
                    }
                    all.push(self.rows_to_pause(session, reference, number).await?);
                }
            }
            session.end_read().await.map(|()| all)
        })
    }

    async fn rows_to_pause(
        &self,
        session: &mut Sessions<'_>,
        reference: &'a Reference,
        number: usize,
    ) -> Result<PauseTargets<'a>> {
        let (plan, target) = (self.plan, &self.plan.targets[reference.target]);
        let tagged = match target.table {
            Some(_) => self.values(reference.target).to_vec(),
            None => self.usable_identifiers(reference.target, &self.leaving()),
        };
        let values = Vec::from_iter(tagged.iter().map(|(value, _)| value.clone()));
        let (table, matcher) =
            (plan.table(reference.table), Matcher::new(WHOLE, &target.equality, tagged));
        let read = ruled_rows(session, table, reference, number);
        let mut rows = Vec::new();
        let visit = &mut |row: Vec<Value>| {
            rows.push(row);
            Ok(())
        };
        if reference.indexed {
            read.pointing(session, plan, target, &reference.columns, &values, visit).await?;
        } else {
            let keys = walk_for(session, table, &reference.columns, &matcher).await?;
            read.rows(session, &keys, visit).await?;
        }

        let (width, key_width) = (table.identity.len(), table.key.len());
        let identities = Vec::from_iter(rows.iter().map(|row| Key::of(&row[..width])));
        let pointers = AccountPointers { plan, host: self.host, lock: false };
        let of_guests = if self.has_guests() { &identities[..] } else { &[] };
        let taken = pointers.among(session, reference.table, of_guests).await?;
        let (mut targets, mut counts) = (
            PauseTargets { reference, number, rows: HashMap::new(), owners: HashMap::new() },
            BTreeMap::new(),
        );
        for (row, identity) in rows.iter().zip(&identities) {
            let (key, pointing) = row[width..].split_at(key_width);
            let Some(owner) = matcher.get(pointing).filter(|it| self.is_leaving(*it)) else {
                continue;
            };
            if self.is_guest(owner) && taken.contains(identity) {
                continue;
            }
            targets.rows.insert(Key::of(key), pointing.to_vec());
            targets.owners.insert(Key::of(key), owner);
            *counts.entry(owner).or_insert(0) += 1;
        }
        match counts.values().all(|count| *count <= MOST_ROWS) {
            true => Ok(targets),
            false => Err(Error::failed(format!(
                "`pause` would change more than 10,000 rows of `{}`; narrow its rule with `when`",
                table.label
            ))),
        }
    }

    /// Begins a write transaction and pauses the rows. Returns what it overwrote, with each row's subject.
    pub fn pause<'f>(
        &'f self,
        session: &'f mut Sessions<'_>,
        targets: &'f [PauseTargets<'a>],
    ) -> BoxFuture<'f, Result<Vec<(usize, PausedRow)>>> {
        Box::pin(async move {
            session.begin(LOCK_WAIT).await?;
            let mut paused = Vec::new();
            for targets in targets.iter().filter(|it| !it.rows.is_empty()) {
                paused.extend(self.pause_rows(session, targets).await?);
            }
            session.check_deferred().await.map(|()| paused)
        })
    }

    async fn pause_rows(
        &self,
        session: &mut Sessions<'_>,
        targets: &PauseTargets<'_>,
    ) -> Result<Vec<(usize, PausedRow)>> {
        let PauseTargets { reference, number, .. } = *targets;
        let (table, Rule { pause, .. }) =
            (self.plan.table(reference.table), &reference.rules[number]);
        let (width, key_width) = (table.identity.len(), table.key.len());
        let mut keys = Vec::from_iter(targets.rows.keys().map(Key::values));

        // A row may have changed hands since it was found.
        let read = ruled_rows(session, table, reference, number).locking(true);
        let mut rows = read.collect_having(session, &table.key, &keys).await?;
        rows.retain(|row| {
            let (key, pointing) = row[width..].split_at(key_width);
            targets.rows.get(&Key::of(key)).is_some_and(|seen| seen == pointing)
        });
        keys = rows.iter().map(|row| row[width..][..key_width].to_vec()).collect();
        let identities = Vec::from_iter(rows.iter().map(|row| Key::of(&row[..width])));

        let (columns, rewrite) =
            (Vec::from_iter(pause.iter().map(|it| it.column)), Rewrite::new(table, pause));
        let before = cells_by_key(session, table, &columns, &keys).await?;
        rewrite.update(session, self.host, &identities, &[]).await?;
        if !rewrite.unwritten(session, self.host, &identities, &|_| true).await?.is_empty() {
            return Err(Error::failed(TRIGGER_UNDID).during("pause in", &table.label));
        }
        let mut paused = Vec::new();
        for (key, (_, after)) in cells_by_key(session, table, &columns, &keys).await? {
            let (Some((_, before)), Some(owner)) = (before.get(&key), targets.owners.get(&key))
            else {
                continue;
            };
            let changed =
                columns.iter().zip(before).zip(after).filter(|((_, old), new)| *old != new);
            let cell = |((id, old), new): ((&ColumnId, &Value), Value)| {
                SuspendedCell::new(&table.columns[*id].name, old.clone(), new)
            };
            let names = reference.columns.iter().map(|id| table.columns[*id].name.clone());
            let pointing =
                names.zip(targets.rows.get(&key).into_iter().flatten().cloned()).collect();
            let row = PausedRow {
                table: table.label.clone(),
                key,
                pointing,
                cells: changed.map(cell).collect(),
            };
            paused.extend((!row.cells.is_empty()).then_some((usize::from(*owner), row)));
        }
        Ok(paused)
    }
}

/// Reads the identity, the primary key and the pointing columns of the rows that a rule applies to.
fn ruled_rows<'a>(
    session: &Sessions,
    table: &'a Table,
    reference: &Reference,
    number: usize,
) -> Read<'a> {
    Read::identified(session, table, &[&table.key[..], &reference.columns].concat())
        .only(Some(sql![rule_choice(reference, Direction::Incoming), format!(" = {number}")]))
}

/// Locks rows, and gives each one's identity and its cells in `columns`, by its primary key.
async fn cells_by_key(
    session: &mut Sessions<'_>,
    table: &Table,
    columns: &[ColumnId],
    keys: &[Vec<Value>],
) -> Result<BTreeMap<Key, (Key, Vec<Value>)>> {
    let read = Read::identified(session, table, &[&table.key[..], columns].concat()).locking(true);
    let split = |mut row: Vec<Value>| {
        let cells = row.split_off(row.len() - columns.len());
        let (identity, key) = row.split_at(table.identity.len());
        (Key::of(key), (Key::of(identity), cells))
    };
    Ok(read.collect_having(session, &table.key, keys).await?.into_iter().map(split).collect())
}

/// Begins a write transaction, and puts back each cell that still has what `pause` wrote. Returns how
/// many rows someone has changed since, which stay as they are.
pub fn resume<'f>(
    session: &'f mut Sessions<'_>,
    plan: &'f Plan,
    rows: &'f [PausedRow],
) -> BoxFuture<'f, Result<usize>> {
    Box::pin(async move {
        session.begin(LOCK_WAIT).await?;
        let mut changed = 0;
        // A row that was paused twice gets back what it had the second time.
        for row in rows.iter().rev() {
            let Some(id) = plan.schema.table_named(&row.table) else { continue };
            let (table, key) = (plan.table(id), row.key.values());
            if key.len() != table.key.len() {
                continue;
            }
            let named = row.pointing.iter().filter_map(|(name, cell)| {
                Some((plan.schema.column_named(id, name)?, cell.clone()))
            });
            let (columns, pointing): (Vec<_>, Vec<_>) = named.unzip();
            let mut found = cells_by_key(session, table, &columns, &[key]).await?.into_values();
            if let Some((identity, _)) = found.find(|(_, cells)| *cells == pointing) {
                changed += usize::from(
                    !put_back(session, plan, id, &identity, &row.cells).await?.is_empty(),
                );
            }
        }
        Ok(changed)
    })
}
