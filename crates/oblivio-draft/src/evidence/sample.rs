//! A bounded look at the data. No value of it goes into a draft.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::sync::{Mutex, PoisonError};

use oblivio_core::plan::Plan;
use oblivio_core::schema::{ColumnId, Schema, TableId};
use oblivio_core::value::Value;

use super::rehearsal::{Leftover, Rehearsal};

/// A cell for each of a table's columns. One that was not read is NULL, and a long one is cut short.
pub type Row = Vec<Value>;

/// The rows of a table that have any of some values in a column, which has an index.
#[derive(Debug)]
pub struct Lookup {
    /// The table.
    pub table: TableId,
    /// The column.
    pub column: ColumnId,
    /// The values.
    pub values: Vec<Value>,
}

#[derive(Debug, Default)]
struct Rows {
    rows: Vec<Row>,
    is_whole: bool,
}

/// The rows that have each value, by its text. `None` if there are too many.
type Answers = HashMap<String, Option<Vec<Row>>>;

/// Some rows of each table, and the answers to the lookups that drafting has asked for.
#[derive(Debug, Default)]
pub struct Sample {
    /// What each database puts around a name.
    pub(crate) quotes: Vec<char>,
    pub(crate) rehearsals: Vec<Rehearsal>,
    tables: HashMap<TableId, Rows>,
    answers: HashMap<(TableId, ColumnId), Answers>,
    wanted: Mutex<BTreeMap<(TableId, ColumnId), BTreeMap<String, Value>>>,
}

impl Sample {
    /// An empty one, of databases that quote names with `quotes`.
    pub fn new(quotes: Vec<char>) -> Self {
        Self { quotes, ..Self::default() }
    }

    /// Adds rows of a table. With `is_whole` it has no others.
    pub fn add(&mut self, table: TableId, rows: Vec<Row>, is_whole: bool) {
        self.tables.insert(table, Rows { rows, is_whole });
    }

    /// The lookups that the last draft needed and had no answer to.
    pub fn take_lookups(&mut self) -> Vec<Lookup> {
        let wanted = std::mem::take(self.wanted.get_mut().unwrap_or_else(PoisonError::into_inner));
        let lookup = |((table, column), values): (_, BTreeMap<_, _>)| Lookup {
            table,
            column,
            values: values.into_values().collect(),
        };
        wanted.into_iter().map(lookup).collect()
    }

    /// Gives the rows that have `values`, or `None` if there were too many to read.
    pub fn answer(&mut self, at: (TableId, ColumnId), values: &[Value], rows: Option<Vec<Row>>) {
        let answers = self.answers.entry(at).or_default();
        answers.extend(
            values.iter().map(|value| (value.to_text(), rows.as_ref().map(|_| Vec::new()))),
        );
        for row in rows.into_iter().flatten() {
            if let Some(Some(known)) = answers.get_mut(&row[at.1].to_text()) {
                known.push(row);
            }
        }
    }

    /// Whether the table could be read.
    pub fn has(&self, table: TableId) -> bool {
        self.tables.contains_key(&table)
    }

    pub(crate) fn rows(&self, table: TableId) -> &[Row] {
        self.tables.get(&table).map_or(&[], |sampled| &sampled.rows)
    }

    /// Whether the table has no other rows.
    pub fn is_whole(&self, table: TableId) -> bool {
        self.tables.get(&table).is_some_and(|sampled| sampled.is_whole)
    }

    /// A column's cells that are not NULL.
    pub(crate) fn cells(&self, table: TableId, column: ColumnId) -> impl Iterator<Item = &Value> {
        self.rows(table).iter().map(move |row| &row[column]).filter(|cell| !cell.is_null())
    }

    /// Those of them that are text, and not empty.
    pub(crate) fn texts(&self, table: TableId, column: ColumnId) -> impl Iterator<Item = &str> {
        self.cells(table, column).filter_map(Value::as_str).filter(|text| !text.is_empty())
    }

    /// A few different values of a column that could be keys.
    pub(crate) fn keys(&self, table: TableId, column: ColumnId) -> Vec<&Value> {
        let mut seen = HashSet::new();
        let cells = self.cells(table, column).filter(|cell| !is_nobody(cell));
        cells.filter(|cell| seen.insert(cell.to_text())).take(MAX_LOOKUP_VALUES).collect()
    }

    /// The rows that have one of these values. `None` if that is not known, and it is then asked for.
    pub(crate) fn rows_with(
        &self,
        schema: &Schema,
        table: TableId,
        column: ColumnId,
        values: &[&Value],
    ) -> Option<Vec<&Row>> {
        let texts = BTreeSet::from_iter(values.iter().map(|value| value.to_text()));
        if self.is_whole(table) || values.is_empty() {
            let has_one =
                |row: &&Row| !row[column].is_null() && texts.contains(&row[column].to_text());
            return Some(self.rows(table).iter().filter(has_one).collect());
        }
        let answer = |text: &String| self.answers.get(&(table, column))?.get(text);
        if self.has(table) && schema.tables[table].is_indexed(&[column]) {
            let mut wanted = self.wanted.lock().unwrap_or_else(PoisonError::into_inner);
            for value in values.iter().filter(|value| answer(&value.to_text()).is_none()) {
                wanted
                    .entry((table, column))
                    .or_default()
                    .insert(value.to_text(), (*value).clone());
            }
        }
        let rows: Option<Vec<_>> = texts.iter().map(|text| answer(text)?.as_ref()).collect();
        Some(rows?.into_iter().flatten().collect())
    }
}

impl Sample {
    /// The keys of the accounts that the most sampled columns and rows point at.
    pub fn most_connected(&self, plan: &Plan) -> Vec<Value> {
        let (subject, mut counts) =
            (&plan.subject, HashMap::<String, (usize, usize, &Value)>::new());
        for key in self.cells(subject.table, subject.key) {
            counts.insert(key.to_text(), (0, 0, key));
        }
        let pointers = plan.references.iter().filter(|it| it.target == subject.target);
        for reference in pointers.filter(|it| it.inside.is_whole()) {
            let mut seen = BTreeSet::new();
            for key in self.cells(reference.table, reference.columns[0]).filter(|it| !is_nobody(it))
            {
                let text = key.to_text();
                if counts.contains_key(&text)
                    || !self.is_whole(subject.table) && reference.foreign_key
                {
                    let (columns, rows, _) = counts.entry(text.clone()).or_insert((0, 0, key));
                    (*columns, *rows) = (*columns + usize::from(seen.insert(text)), *rows + 1);
                }
            }
        }
        let mut ranked = Vec::from_iter(counts);
        ranked.sort_by(|(a, x), (b, y)| (y.0, y.1, a).cmp(&(x.0, x.1, b)));
        let mut keys = Vec::from_iter(
            ranked.into_iter().take(MOST_ACCOUNTS).map(|(_, (.., key))| key.clone()),
        );
        // The latest rows of a log or an outbox are likeliest to name the newest account.
        if let Some(newest) =
            self.cells(subject.table, subject.key).next().filter(|_| !self.is_whole(subject.table))
        {
            keys.retain(|key| key != newest);
            keys.insert(keys.len().min(1), newest.clone());
        }
        keys
    }

    /// Adds what trying the last draft has shown.
    pub fn add_rehearsal(&mut self, rehearsal: Rehearsal) {
        self.rehearsals.push(rehearsal);
    }

    /// Each leftover, with the number of rehearsals that have shown it.
    pub(crate) fn leftovers(&self) -> BTreeMap<&Leftover, usize> {
        let mut counts = BTreeMap::new();
        for leftover in self.rehearsals.iter().flat_map(|it| &it.leftovers) {
            *counts.entry(leftover).or_default() += 1;
        }
        counts
    }
}

/// Among how many accounts a rehearsal chooses.
const MOST_ACCOUNTS: usize = 25;

/// The most values in one lookup.
pub(crate) const MAX_LOOKUP_VALUES: usize = 12;

/// NULL, or what applications write in its place.
pub(crate) fn is_nobody(cell: &Value) -> bool {
    cell.is_null() || matches!(cell.to_text().as_str(), "" | "0" | "-1" | "-2")
}

pub(crate) fn is_yes(cell: &Value) -> bool {
    matches!(cell.to_text().as_str(), "1" | "t" | "true")
}

/// Whether `text` is an email address and no more.
pub(crate) fn is_an_address(text: &str) -> bool {
    let is_plain = |part: &str| part.chars().all(|c| c.is_alphanumeric() || "._+-'".contains(c));
    text.trim().split_once('@').is_some_and(|(name, host)| {
        let ending = host.rsplit_once('.').map(|(_, ending)| ending).unwrap_or_default();
        let has_ending = ending.len() > 1 && ending.chars().all(char::is_alphabetic);
        !name.is_empty() && is_plain(name) && is_plain(host) && has_ending
    })
}

/// The email addresses in `text`, each with what is joined to it by punctuation.
pub(crate) fn addresses_in(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split(|c: char| !c.is_alphanumeric() && !"._+-@".contains(c));
    words.map(|word| word.trim_end_matches('.')).filter(|word| is_an_address(word))
}
