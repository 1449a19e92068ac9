//! The schema's names and the sample together.

use std::ops::Deref;

use oblivio_core::naming::Names;
use oblivio_core::policy::Fragment;
use oblivio_core::schema::{Check, ColumnId, Kind, Schema, Table, TableId};
use oblivio_core::value::Value;

use super::accounts::Accounts;
use super::sample::{Row, Sample};
use super::words::Words;

use crate::questions::Answers;

/// An account id of this length or more does not match another value by chance.
pub(crate) const DISTINCTIVE_KEY_LENGTH: usize = 16;

/// The libraries that keep tables in the database, and bring their own part of the policy.
pub(crate) fn parts(schema: &Schema) -> impl Iterator<Item = &str> {
    schema
        .tables
        .iter()
        .filter_map(|table| table.name.strip_prefix("oblivio_")?.strip_suffix("_meta"))
}

pub(crate) struct Facts<'a> {
    names: Names<'a>,
    pub sample: &'a Sample,
    pub answers: Answers,
    ruled: Vec<TableId>,
    has_distinctive_keys: bool,
}

impl<'a> Deref for Facts<'a> {
    type Target = Names<'a>;

    fn deref(&self) -> &Names<'a> {
        &self.names
    }
}

impl<'a> Facts<'a> {
    pub fn new(schema: &'a Schema, sample: &'a Sample, Accounts { table, key }: Accounts) -> Self {
        let libraries = Vec::from_iter(parts(schema).map(|part| format!("oblivio_{part}")));
        let is_ruled = |table: &Table| {
            table.is_writable() && !libraries.iter().any(|prefix| table.name.starts_with(prefix))
        };
        let shortest = sample.cells(table, key).map(|key| key.to_text().len()).min();
        Self {
            names: Names::new(schema, table, key),
            sample,
            answers: Answers::default(),
            ruled: (0..schema.tables.len())
                .filter(|table| is_ruled(&schema.tables[*table]))
                .collect(),
            has_distinctive_keys: match schema.tables[table].columns[key].kind {
                Kind::Uuid => true,
                Kind::Text => shortest >= Some(DISTINCTIVE_KEY_LENGTH),
                _ => false,
            },
        }
    }

    /// The tables to draft rules for: those that can be written and do not belong to a library.
    pub fn tables(&self) -> impl Iterator<Item = TableId> + Clone {
        self.ruled.iter().copied()
    }

    pub fn is(&self, table: TableId, words: Words) -> bool {
        // A `tasklock` is a lock where there are tasks, but a `block` is none.
        let mut heads = words.iter().filter_map(|word| self.last_word(table).strip_suffix(word));
        words.name_table(&self.table(table).name) || heads.any(|head| self.is_a_thing(head))
    }

    /// The tables that could not be sampled.
    pub fn unreadable(&self) -> impl Iterator<Item = TableId> {
        self.tables().filter(|table| !self.sample.has(*table))
    }

    /// Whether its type takes NULL, and no `CHECK` asks whether it is NULL.
    pub fn can_be_null(&self, table: TableId, column: ColumnId) -> bool {
        let name = &self.column(table, column).name;
        let forbids = |check: &Check| {
            let sql = check.sql.to_lowercase().replace(['"', '`', '(', ')'], "");
            let is_about_it = Fragment::parse(&check.sql).is_ok_and(|it| it.mentions(name));
            let is_allowed = sql.contains(&format!("{} is null or ", name.to_lowercase()))
                || sql.ends_with(&format!(" or {} is null", name.to_lowercase()));
            is_about_it && (sql.contains("null") || sql.contains("coalesce")) && !is_allowed
        };
        self.column(table, column).nullable && !self.table(table).checks.iter().any(forbids)
    }

    /// The values that a column is known to take: those sampled, and those that a `CHECK` lists.
    pub fn known_texts(&self, table: TableId, column: ColumnId) -> impl Iterator<Item = &'a str> {
        self.sample.texts(table, column).chain(self.listed_texts(table, column))
    }

    /// The values that a `CHECK` lists for a column.
    pub fn listed_texts(&self, table: TableId, column: ColumnId) -> impl Iterator<Item = &'a str> {
        let name = &self.column(table, column).name;
        let lists_them = |check: &&Check| {
            let words = check.sql.to_lowercase().replace('(', " ");
            [" in ", " any "].iter().any(|word| words.contains(word))
                && !words.contains(" not in ")
                && Fragment::parse(&check.sql).is_ok_and(|it| it.mentions(name))
        };
        let checks = self.table(table).checks.iter().filter(lists_them);
        checks.flat_map(|it| it.sql.split('\'').skip(1).step_by(2))
    }

    /// Whether it holds yes or no, by its type or by its values.
    pub fn is_flag(&self, table: TableId, column: ColumnId) -> bool {
        match self.column(table, column).kind {
            Kind::Boolean => true,
            Kind::Integer | Kind::Number => self
                .sample
                .cells(table, column)
                .all(|cell| matches!(cell.to_text().as_str(), "0" | "1")),
            _ => false,
        }
    }

    /// Whether account ids are so long that a match cannot be chance.
    pub fn has_distinctive_keys(&self) -> bool {
        self.has_distinctive_keys
    }

    pub fn rows_with(
        &self,
        table: TableId,
        column: ColumnId,
        values: &[&Value],
    ) -> Option<Vec<&'a Row>> {
        self.sample.rows_with(self.schema, table, column, values)
    }

    /// How a rule names a table's key as its target.
    pub fn target(&self, table: TableId, key: &[ColumnId]) -> String {
        let found = self.table(table);
        match found.key == key && (table != self.accounts || key == [self.key]) {
            true => found.label.clone(),
            false => format!("{}.{}", found.label, found.names(key)),
        }
    }
}
