//! Saves notes on rows by their primary keys, where the erasure knows the rows by other numbers.
//!
//! SQLite numbers a table's rows afresh when a migration rebuilds it. A note that was saved with a
//! rowid would then be about another row.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use oblivio_core::plan::Plan;
use oblivio_core::schema::{ColumnId, Table, TableId};
use oblivio_core::value::{Key, Value};
use oblivio_db::{Result, Sessions};

use crate::select::Read;
use crate::stored::{Note, Notes, Topic};

/// The primary keys of the rows that are noted as begun, whose last note is made when they are gone.
#[derive(Default)]
pub(crate) struct SavedRows(HashMap<(TableId, Key), Key>);

/// The table whose rows a topic is about, if their identity is not their primary key.
fn numbered_table(plan: &Plan, topic: Topic) -> Option<(TableId, &Table)> {
    let (id, table) = topic.table(plan).map(|id| (id, plan.table(id)))?;
    (!table.key.is_empty() && table.key != table.identity).then_some((id, table))
}

/// Splits a note's key into the row and what follows it.
fn split(key: &Key, width: usize) -> (Key, Vec<Value>) {
    let mut row = key.values();
    let rest = row.split_off(width.min(row.len()));
    (Key::of(&row), rest)
}

fn joined(row: &Key, rest: &[Value]) -> Key {
    Key::of(row.values().iter().chain(rest))
}

/// For each of `rows`, which are values of the columns `from`, its values of the columns `to`.
async fn translate(
    session: &mut Sessions<'_>,
    table: &Table,
    (from, to): (&[ColumnId], &[ColumnId]),
    rows: BTreeSet<Key>,
) -> Result<HashMap<Key, Key>> {
    let mut tuples = Vec::from_iter(rows.iter().map(Key::values));
    tuples.retain(|tuple| tuple.len() == from.len());
    let read = Read::columns(session, table, &[from, to].concat());
    let found = read.collect_having(session, from, &tuples).await?;
    let pair = |row: &Vec<Value>| (Key::of(&row[..from.len()]), Key::of(&row[from.len()..]));
    Ok(found.iter().map(pair).collect())
}

impl SavedRows {
    /// Learns the primary key of a row that has gone, and is to be noted as begun.
    pub fn remember(&mut self, table: TableId, row: Key, key: Key) {
        self.0.insert((table, row), key);
    }

    /// `notes` as the state stores them. A note on a row that has gone is left out.
    pub async fn store(
        &mut self,
        session: &mut Sessions<'_>,
        plan: &Plan,
        notes: &Notes,
    ) -> Result<Vec<(usize, Note)>> {
        let mut stored = Vec::new();
        for (topic, owner, mut note) in notes.by_topic(plan) {
            if let Some((id, table)) = numbered_table(plan, topic) {
                let rows =
                    Vec::from_iter(note.keys.drain(..).map(|it| split(&it, table.identity.len())));
                let wanted = rows.iter().map(|(row, _)| row.clone()).collect();
                let keys = translate(session, table, (&table.identity, &table.key), wanted).await?;
                let mut by_key = note.clone();
                by_key.by_primary_key = true;
                for (row, rest) in rows {
                    let key = match (keys.get(&row), topic) {
                        (Some(key), Topic::Begun(_)) => {
                            self.0.insert((id, row.clone()), key.clone());
                            Some(key)
                        }
                        (None, Topic::Begun(_)) => self.0.get(&(id, row.clone())),
                        (key, _) => key,
                    };
                    match key {
                        Some(key) if key.values().iter().any(Value::is_null) => {
                            note.keys.push(joined(&row, &rest))
                        }
                        key => by_key.keys.extend(key.map(|key| joined(key, &rest))),
                    }
                }
                stored.push((owner, by_key));
            }
            stored.push((owner, note));
        }
        stored.retain(|(_, note)| !note.keys.is_empty());
        Ok(stored)
    }

    /// Puts the rows' present identities into stored notes, and leaves out the rows that have gone.
    pub async fn find(
        &mut self,
        session: &mut Sessions<'_>,
        plan: &Plan,
        notes: Vec<&mut Note>,
    ) -> Result<()> {
        let (mut by_table, mut topics) = (BTreeMap::<_, Vec<_>>::new(), None);
        for note in notes.into_iter().filter(|note| note.by_primary_key) {
            let topic = note.topic_among(topics.get_or_insert_with(|| Topic::by_label(plan)));
            if let Some(topic) = topic
                && let Some((id, _)) = numbered_table(plan, topic)
            {
                by_table.entry(id).or_default().push((topic, note));
            }
        }
        for (id, notes) in by_table {
            let (table, width) = (plan.table(id), plan.table(id).key.len());
            let all = notes.iter().flat_map(|(_, note)| &note.keys);
            let wanted = all.map(|key| split(key, width).0).collect();
            let rows = translate(session, table, (&table.key, &table.identity), wanted).await?;
            for (topic, note) in notes {
                for (key, rest) in std::mem::take(&mut note.keys).iter().map(|it| split(it, width))
                {
                    let Some(row) = rows.get(&key) else { continue };
                    note.keys.push(joined(row, &rest));
                    if matches!(topic, Topic::Begun(_)) {
                        self.0.insert((id, row.clone()), key);
                    }
                }
            }
        }
        Ok(())
    }
}
