//! The schema and the sample, as every signal sees them.

use std::collections::HashSet;

use heck::ToSnakeCase;

use super::prefixes;
use super::sample::{Row, Sample};
use super::spelling::endings;
use super::words::Words;
use crate::naming::{Names, singular};
use crate::schema::{Column, ColumnId, Kind, Schema, Table, TableId};
use crate::value::Value;

/// Names that some database takes for something else unless they are quoted.
const RESERVED: &str = "user group groups order primary default from to index key table references release \
    rank read like check column constraint desc end grant limit offset only values when window";

/// The libraries that keep tables in the database, and bring their own part of the policy.
pub(super) fn parts(schema: &Schema) -> impl Iterator<Item = &str> {
    schema
        .tables
        .iter()
        .filter_map(|table| table.name.strip_prefix("oblivio_")?.strip_suffix("_meta"))
}

pub(super) struct Facts<'a> {
    pub schema: &'a Schema,
    pub sample: &'a Sample,
    pub names: Names<'a>,
    pub accounts: TableId,
    pub key: ColumnId,
    ruled: Vec<TableId>,
    singulars: Vec<String>,
    prefixes: Vec<Option<String>>,
    snakes: Vec<Vec<String>>,
}

impl<'a> Facts<'a> {
    pub fn new(
        schema: &'a Schema,
        sample: &'a Sample,
        (accounts, key): (TableId, ColumnId),
    ) -> Self {
        let singulars = Vec::from_iter(schema.tables.iter().map(|table| singular(&table.name)));
        let things = HashSet::<_>::from_iter(singulars.iter().flat_map(|noun| endings(noun)));
        let snake = |column: &Column| {
            // Some mappers spell `UserIDs` as `user_i_ds`, and some schemas run `courseid` together.
            let name = column.name.to_snake_case().replace("_i_ds", "_ids");
            let is_a_thing =
                |stem: &&str| endings(stem).any(|it| it.len() > 2 && things.contains(it));
            name.strip_suffix("id")
                .filter(is_a_thing)
                .map(|stem| format!("{stem}_id"))
                .unwrap_or(name)
        };
        let libraries = Vec::from_iter(parts(schema).map(|part| format!("oblivio_{part}")));
        let is_ruled = |table: &Table| {
            table.is_writable() && !libraries.iter().any(|prefix| table.name.starts_with(prefix))
        };
        let (mut prefixes, mut snakes) = (Vec::new(), Vec::new());
        for (table, noun) in schema.tables.iter().zip(&singulars) {
            let mut names = Vec::from_iter(table.columns.iter().map(snake));
            let visible = Vec::from_iter(table.visible_columns().map(|(id, _)| names[id].as_str()));
            let prefix = prefixes::find(noun, &visible, &singulars);
            for (id, _) in table.visible_columns() {
                names[id].drain(..prefix.as_ref().map_or(0, |prefix| prefix.len() + 1));
            }
            prefixes.push(prefix);
            snakes.push(names);
        }
        Self {
            schema,
            sample,
            ruled: (0..schema.tables.len())
                .filter(|table| is_ruled(&schema.tables[*table]))
                .collect(),
            names: Names::new(schema, (accounts, key)),
            accounts,
            key,
            singulars,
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

    /// Those that rules can change, and that no library has rules for.
    pub fn tables(&self) -> impl Iterator<Item = TableId> {
        self.ruled.iter().copied()
    }

    /// What one row of a table is called, in snake case.
    pub fn noun(&self, table: TableId) -> &str {
        &self.singulars[table]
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

    pub fn is_declared(&self, table: TableId, column: ColumnId) -> bool {
        self.table(table).foreign_keys.iter().any(|key| key.columns.contains(&column))
    }

    pub fn is_in_unique_index(&self, table: TableId, column: ColumnId) -> bool {
        let table = self.table(table);
        table.key.contains(&column)
            || table.indexes.iter().any(|index| index.unique && index.columns.contains(&column))
    }

    /// Whether a rule may overwrite the column: it is not computed, and no foreign key points at it.
    pub fn is_free(&self, table: TableId, column: ColumnId) -> bool {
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

    /// Whether an account's key is so long that it cannot be anything else.
    pub fn has_distinctive_keys(&self) -> bool {
        let mut keys = self.sample.cells(self.accounts, self.key).peekable();
        match self.column(self.accounts, self.key).kind {
            Kind::Uuid => true,
            Kind::Text => keys.peek().is_some() && keys.all(|key| key.to_text().len() >= 16),
            _ => false,
        }
    }

    pub fn having(
        &self,
        table: TableId,
        column: ColumnId,
        values: &[&Value],
    ) -> Option<Vec<&'a Row>> {
        self.sample.having(self.schema, (table, column), values)
    }

    /// How a rule names a table's key as its target.
    pub fn target(&self, table: TableId, key: &[ColumnId]) -> String {
        let found = self.table(table);
        match found.key == key && (table != self.accounts || key == [self.key]) {
            true => found.label.clone(),
            false => format!("{}.{}", found.label, found.names(key)),
        }
    }

    /// A name as the policy's SQL must spell it.
    pub fn sql_name(&self, name: &str) -> String {
        let is_plain = name.starts_with(|c: char| c.is_ascii_lowercase())
            && name.chars().all(|c| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '_');
        let quote = self.sample.quote;
        // The database that quotes with backticks reserves hundreds of common words, and more with each release.
        let may_be_reserved = quote == '`' && !name.contains('_') && name != "id";
        match is_plain && !may_be_reserved && !RESERVED.split(' ').any(|word| word == name) {
            true => name.to_owned(),
            false => format!("{quote}{}{quote}", name.replace(quote, &format!("{quote}{quote}"))),
        }
    }

    pub fn sql_column(&self, table: TableId, column: ColumnId) -> String {
        self.sql_name(&self.column(table, column).name)
    }

    /// A column of the row that a condition is about, as a subquery names it.
    pub fn sql_own(&self, table: TableId, column: ColumnId) -> String {
        format!("{}.{}", self.sql_name(&self.table(table).name), self.sql_column(table, column))
    }

    /// A table, for a subquery.
    pub fn sql_table(&self, table: TableId) -> String {
        let Table { label, namespace, name, .. } = self.table(table);
        let namespace =
            namespace.as_ref().filter(|_| label != name).map(|schema| self.sql_name(schema) + ".");
        namespace.unwrap_or_default() + &self.sql_name(name)
    }

    /// A literal that is one of our own words, or the name of a class.
    pub fn sql_text(&self, text: &str) -> String {
        // The database that quotes with backticks also takes a backslash for an escape.
        let text =
            if self.sample.quote == '`' { text.replace('\\', "\\\\") } else { text.to_owned() };
        format!("'{}'", text.replace('\'', "''"))
    }

    /// A condition that holds where a flag is set, or a time is filled in.
    pub fn sql_is_set(&self, table: TableId, column: ColumnId) -> String {
        let name = self.sql_column(table, column);
        match self.column(table, column).kind {
            Kind::Boolean => name,
            Kind::Integer | Kind::Number => format!("{name} <> 0"),
            _ => format!("{name} IS NOT NULL"),
        }
    }
}
