//! A database held in memory: tables, constraints and rows.

use std::collections::BTreeMap;
use std::ops::Index;

/// The position of the subject's table in [`Database::tables`].
pub const ACCOUNTS: usize = 0;

/// The content of a cell. Dates and JSON are held as their text.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Value {
    Null,
    Integer(i64),
    Text(String),
}

impl Value {
    /// What `CAST(value AS text)` gives.
    pub fn text(&self) -> Option<String> {
        match self {
            Self::Null => None,
            Self::Integer(number) => Some(number.to_string()),
            Self::Text(text) => Some(text.clone()),
        }
    }

    /// Equality as a reference sees it: NULL matches nothing, and text meets a number as text.
    pub fn matches(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Integer(left), Self::Integer(right)) => left == right,
            (Self::Text(left), Self::Text(right)) => left == right,
            (Self::Integer(number), Self::Text(text))
            | (Self::Text(text), Self::Integer(number)) => number.to_string() == *text,
            (Self::Null, _) | (_, Self::Null) => false,
        }
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::Text(text.to_owned())
    }
}

/// The type of a column.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Integer,
    Text,
    Date,
    /// `jsonb` or `json` where the database has one.
    Json,
    /// Text that mostly holds JSON.
    JsonText,
}

/// A column. Everything else names it by its position in the table.
#[derive(Clone, Debug)]
pub struct Column {
    pub name: String,
    pub kind: Kind,
    pub nullable: bool,
}

/// A declared foreign key. The model never reads these, since they must not decide anything.
#[derive(Clone, Debug)]
pub struct ForeignKey {
    pub columns: Vec<usize>,
    pub target: usize,
    pub target_columns: Vec<usize>,
    pub on_delete: &'static str,
}

/// A table and its rows.
#[derive(Clone, Debug, Default)]
pub struct Table {
    pub name: String,
    pub columns: Vec<Column>,
    /// The primary key; empty when there is none.
    pub key: Vec<usize>,
    pub unique: Vec<Vec<usize>>,
    pub indexes: Vec<Vec<usize>>,
    pub foreign_keys: Vec<ForeignKey>,
    pub without_rowid: bool,
    /// Numbered, so that a row is known by the same [`RowId`] after others have gone.
    pub rows: BTreeMap<usize, Vec<Value>>,
}

impl Table {
    /// The position of the column with this name.
    pub fn find(&self, name: &str) -> Option<usize> {
        self.columns.iter().position(|column| column.name == name)
    }

    /// The position of a column that the generator is known to have made.
    pub fn column(&self, name: &str) -> usize {
        self.find(name).unwrap_or_else(|| panic!("{} has no column {name}", self.name))
    }
}

/// Names a row whether or not its table has a key.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct RowId {
    pub table: usize,
    pub row: usize,
}

/// Every table, the subject's first.
#[derive(Clone, Debug, Default)]
pub struct Database {
    pub tables: Vec<Table>,
}

impl Database {
    /// The rows of one table.
    pub fn rows(&self, table: usize) -> impl Iterator<Item = RowId> {
        let numbers = self.tables[table].rows.keys();
        numbers.map(move |&row| RowId { table, row })
    }

    /// Whether the row is still there.
    pub fn contains(&self, id: RowId) -> bool {
        self.tables[id.table].rows.contains_key(&id.row)
    }

    /// Some of a row's cells.
    pub fn tuple(&self, id: RowId, columns: &[usize]) -> Vec<Value> {
        columns.iter().map(|&c| self[id][c].clone()).collect()
    }

    /// A row's primary key.
    pub fn key(&self, id: RowId) -> Vec<Value> {
        self.tuple(id, &self.tables[id.table].key)
    }

    /// The row whose one-column key is `value`.
    pub fn by_key(&self, table: usize, value: &Value) -> Option<RowId> {
        let key = self.tables[table].key[0];
        self.rows(table).find(|&id| value.matches(&self[id][key]))
    }

    /// Overwrites a cell.
    pub fn set(&mut self, id: RowId, column: usize, value: Value) {
        let row = self.tables[id.table].rows.get_mut(&id.row);
        row.expect("only a row that is there is written")[column] = value;
    }
}

impl Index<RowId> for Database {
    type Output = Vec<Value>;

    fn index(&self, id: RowId) -> &Vec<Value> {
        &self.tables[id.table].rows[&id.row]
    }
}
