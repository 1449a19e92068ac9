//! Tables, their keys, and the columns that are not references.

use super::Draft;
use crate::model::database::{ACCOUNTS, Kind, Table, Value};

/// Every table takes its keys from these, so a key in the wrong table, or a part of one, matches.
const INTEGER_KEYS: [i64; 12] = [1, 10, 2, 11, 21, 3, 100, 12, 4, 5, 6, 7];

/// Keys that a sloppy comparison, `LIKE` or quoting would confuse.
const TEXT_KEYS: [&str; 12] =
    ["k1", "k10", "K1", "o'k", "1", "k_", "10", "k%", "a b", "q\"t", "b\\s", "\u{e9}1"];

/// Addresses that hold one another, or match one another under `LIKE`.
pub const ADDRESSES: [&str; 6] =
    ["ann@x.test", "joann@x.test", "A_n@X.test", "jo.ann@x.test", "bob@x.test", "o'dea@x.test"];

const NAMES: [&str; 7] = ["notes", "posts", "files", "tasks", "boards", "labels", "items"];
const ODD_NAMES: [&str; 7] =
    ["Order", "line items", "we\"ird", "it's", "100%", "select", "MixedCase"];

impl Draft<'_> {
    pub(super) fn add_accounts(&mut self) {
        let name = self.pick(&["users", "users", "users", "user", "App Users"]);
        let rows = self.rng.usize(4..=ADDRESSES.len());
        self.add_table(name, rows);
        let kind = self.pick(&[Kind::Integer, Kind::Integer, Kind::Integer, Kind::Text]);
        self.add_key(ACCOUNTS, kind);
        let address = |_: &mut Self, row: usize| ADDRESSES[row].into();
        let email = self.add_column(ACCOUNTS, "email", Kind::Text, true, address);
        self.db.tables[ACCOUNTS].unique.push(vec![email]);
        self.add_column(ACCOUNTS, "created_at", Kind::Text, false, |_, row| {
            Value::Text(format!("2024-01-1{row}"))
        });
        self.add_contents(ACCOUNTS);
    }

    pub(super) fn add_ordinary_table(&mut self, needs_simple_key: bool) {
        let names = if self.chance(20) { ODD_NAMES } else { NAMES };
        let rows = self.rng.usize(5..=INTEGER_KEYS.len());
        let table = self.add_table(names[self.ordinary.len()], rows);
        match self.rng.u8(..if needs_simple_key { 6 } else { 10 }) {
            0..4 => self.add_key(table, Kind::Integer),
            4..6 => self.add_key(table, Kind::Text),
            6..8 => self.add_composite_key(table),
            _ => {}
        }
        self.add_contents(table);
        self.ordinary.push(table);
    }

    /// Adds a table whose rows have no columns yet.
    pub(super) fn add_table(&mut self, name: &str, rows: usize) -> usize {
        self.db.tables.push(Table {
            name: name.to_owned(),
            rows: (0..rows).map(|row| (row, Vec::new())).collect(),
            ..Table::default()
        });
        self.db.tables.len() - 1
    }

    fn add_key(&mut self, table: usize, kind: Kind) {
        let name = self.pick(&["id", "id", "id", "Key No"]);
        let key = self.add_distinct(table, name, kind);
        self.set_key(table, vec![key]);
        if self.chance(15) {
            let kind = self.pick(&[Kind::Integer, Kind::Text]);
            let code = self.add_distinct(table, "code", kind);
            self.db.tables[table].unique.push(vec![code]);
        }
    }

    /// Both halves repeat, so neither alone tells rows apart.
    fn add_composite_key(&mut self, table: usize) {
        let part = self.add_column(table, "part", Kind::Integer, false, |_, row| {
            Value::Integer(INTEGER_KEYS[row % 3])
        });
        let kind = self.pick(&[Kind::Integer, Kind::Text]);
        let number = self.add_column(table, "num", kind, false, |_, row| key(kind, row / 3));
        self.set_key(table, vec![part, number]);
    }

    pub(super) fn set_key(&mut self, table: usize, key: Vec<usize>) {
        self.db.tables[table].key = key;
        self.db.tables[table].without_rowid = self.chance(15);
        self.keyed.push(table);
    }

    /// Shuffled, so that the order of the keys is not the order of the rows on disk.
    fn add_distinct(&mut self, table: usize, name: &str, kind: Kind) -> usize {
        let mut order: Vec<_> = (0..self.db.tables[table].rows.len()).collect();
        self.rng.shuffle(&mut order);
        self.add_column(table, name, kind, false, |_, row| key(kind, order[row]))
    }

    /// The columns that conditions read and that `set` and `clear` write.
    pub(super) fn add_contents(&mut self, table: usize) {
        self.add_column(table, "state", Kind::Text, true, |draft, _| {
            draft.pick(&["open".into(), "open".into(), "done".into(), Value::Null])
        });
        self.add_column(table, "note", Kind::Text, true, |draft, _| {
            draft.pick(&["some".into(), "more".into(), Value::Null])
        });
        self.add_column(table, "score", Kind::Integer, true, |draft, _| {
            match draft.rng.i64(0..5) {
                0 => Value::Null,
                score => Value::Integer(score),
            }
        });
    }
}

fn key(kind: Kind, position: usize) -> Value {
    match kind {
        Kind::Integer => Value::Integer(INTEGER_KEYS[position]),
        _ => TEXT_KEYS[position].into(),
    }
}
