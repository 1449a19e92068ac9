//! The schema and the sample, with each name normalised once.

use std::collections::HashSet;

use oblivio_core::naming::{Guesser, endings};
use oblivio_core::policy::Fragment;
use oblivio_core::schema::{Check, Column, ColumnId, Kind, Schema, Table, TableId};
use oblivio_core::value::Value;

use super::accounts::Accounts;
use super::sample::{Row, Sample};
use super::words::Words;
use super::{prefixes, spelling};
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
    pub schema: &'a Schema,
    pub sample: &'a Sample,
    pub answers: Answers,
    pub names: Guesser<'a>,
    pub accounts: TableId,
    pub key: ColumnId,
    ruled: Vec<TableId>,

    prefixes: Vec<Option<String>>,
    snakes: Vec<Vec<String>>,
}

impl<'a> Facts<'a> {
    pub fn new(
        schema: &'a Schema,
        sample: &'a Sample,
        Accounts { table: accounts, key }: Accounts,
    ) -> Self {
        let guesser = Guesser::new(schema, accounts, key);
        let singulars = guesser.singulars();
        let things = HashSet::<_>::from_iter(singulars.iter().flat_map(|noun| endings(noun)));

        let libraries = Vec::from_iter(parts(schema).map(|part| format!("oblivio_{part}")));
        let is_ruled = |table: &Table| {
            table.is_writable() && !libraries.iter().any(|prefix| table.name.starts_with(prefix))
        };
        let (mut prefixes, mut snakes) = (Vec::new(), Vec::new());
        for (table, noun) in schema.tables.iter().zip(singulars) {
            let mut names = spelling::column_names(table, &things);
            let visible = Vec::from_iter(table.visible_columns().map(|(id, _)| names[id].as_str()));
            let prefix = prefixes::find(noun, &visible, singulars);
            for (id, _) in table.visible_columns() {
                names[id].drain(..prefix.as_ref().map_or(0, |prefix| prefix.len() + 1));
            }
            prefixes.push(prefix);
            snakes.push(names);
        }
        Self {
            schema,
            sample,
            answers: Answers::default(),
            ruled: (0..schema.tables.len())
                .filter(|table| is_ruled(&schema.tables[*table]))
                .collect(),
            names: guesser,
            accounts,
            key,
            prefixes,
            snakes,
        }
    }

    pub fn table(&self, table: TableId) -> &'a Table {
        &self.schema.tables[table]
    }

    pub fn column(&self, table: TableId, column: ColumnId) -> &'a Column {
        &self.schema.tables[table].columns[column]
    }

    /// The tables to draft rules for: those that can be written and do not belong to a library.
    pub fn tables(&self) -> impl Iterator<Item = TableId> + Clone {
        self.ruled.iter().copied()
    }

    /// What one row of a table is called, in snake case.
    pub fn noun(&self, table: TableId) -> &str {
        &self.names.singulars()[table]
    }

    pub fn last_word(&self, table: TableId) -> &str {
        self.noun(table).rsplit('_').next().unwrap_or_default()
    }

    pub fn is(&self, table: TableId, words: Words) -> bool {
        words.name_table(&self.table(table).name)
    }

    /// What the name of every column of the table begins with, if anything.
    pub fn prefix(&self, table: TableId) -> Option<&str> {
        self.prefixes[table].as_deref()
    }

    /// A column's name in snake case, without the table's prefix.
    pub fn name(&self, table: TableId, column: ColumnId) -> &str {
        &self.snakes[table][column]
    }

    /// A table's columns, each with its name in snake case.
    pub fn columns(
        &self,
        table: TableId,
    ) -> impl Iterator<Item = (ColumnId, &str, &'a Column)> + Clone {
        self.table(table)
            .visible_columns()
            .map(move |(id, column)| (id, self.name(table, id), column))
    }

    pub fn named(&self, table: TableId, name: &str) -> Option<ColumnId> {
        self.columns(table).find(|(_, known, _)| *known == name).map(|(id, ..)| id)
    }

    /// The column that a reference with no foreign key would point at. For the accounts that is the
    /// account id, even if the table has another primary key.
    pub fn key_of(&self, table: TableId) -> Option<ColumnId> {
        if table == self.accounts { Some(self.key) } else { self.names.key_of(table) }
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
        let name = &self.column(table, column).name;
        let checks = self.table(table).checks.iter();
        let checks = checks.filter(|it| Fragment::parse(&it.sql).is_ok_and(|it| it.mentions(name)));
        self.sample
            .texts(table, column)
            .chain(checks.flat_map(|it| it.sql.split('\'').skip(1).step_by(2)))
    }

    pub fn is_in_unique_index(&self, table: TableId, column: ColumnId) -> bool {
        let table = self.table(table);
        table.key.contains(&column)
            || table.indexes.iter().any(|index| index.unique && index.columns.contains(&column))
    }

    /// Whether a rule may overwrite the column: it is not computed, and no foreign key points at it.
    pub fn is_overwritable(&self, table: TableId, column: ColumnId) -> bool {
        let mut keys = self.schema.tables.iter().flat_map(|table| &table.foreign_keys);
        let is_pointed_at = self.is_in_unique_index(table, column)
            && keys.any(|key| key.parent == table && key.parent_columns.contains(&column));
        !self.column(table, column).generated && !is_pointed_at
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
        let mut keys = self.sample.cells(self.accounts, self.key).peekable();
        match self.column(self.accounts, self.key).kind {
            Kind::Uuid => true,
            Kind::Text => {
                keys.peek().is_some()
                    && keys.all(|key| key.to_text().len() >= DISTINCTIVE_KEY_LENGTH)
            }
            _ => false,
        }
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
