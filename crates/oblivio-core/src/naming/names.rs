//! A schema's names, each normalised once.

use std::collections::HashSet;

use super::roles::{ASSIGNEES, AUTHORS, HOLDERS, OTHER_ROLES, RECEIVERS};
use super::tables::TableIndex;
use super::{endings, ends_in, is_login, is_role, prefixes, singular, spelling};
use crate::schema::{Column, ColumnId, Kind, Schema, Table, TableId};

/// The names of one schema's tables and columns, and what they suggest.
pub struct Names<'a> {
    /// The schema.
    pub schema: &'a Schema,
    /// The table of accounts.
    pub accounts: TableId,
    /// Its column for the account id.
    pub key: ColumnId,
    nouns: Vec<String>,
    prefixes: Vec<Option<String>>,
    snakes: Vec<Vec<String>>,
    pub(super) index: TableIndex,
}

impl<'a> Names<'a> {
    /// `key` is the column of `accounts` that an account is known by.
    pub fn new(schema: &'a Schema, accounts: TableId, key: ColumnId) -> Self {
        let nouns = Vec::from_iter(schema.tables.iter().map(|table| singular(&table.name)));
        let things = HashSet::<_>::from_iter(nouns.iter().flat_map(|noun| endings(noun)));
        let (mut prefixes, mut snakes) = (Vec::new(), Vec::new());
        for (table, noun) in schema.tables.iter().zip(&nouns) {
            let mut names = spelling::column_names(table, &things);
            let visible = Vec::from_iter(table.visible_columns().map(|(id, _)| names[id].as_str()));
            let prefix = prefixes::find(noun, &visible, &nouns);
            for (id, _) in table.visible_columns() {
                names[id].drain(..prefix.as_ref().map_or(0, |prefix| prefix.len() + 1));
            }
            prefixes.push(prefix);
            snakes.push(names);
        }
        let index = TableIndex::default();
        let mut names = Self { schema, accounts, key, nouns, prefixes, snakes, index };
        names.index = TableIndex::of(&names);
        names
    }

    /// A table of the schema.
    pub fn table(&self, table: TableId) -> &'a Table {
        &self.schema.tables[table]
    }

    /// A column of the schema.
    pub fn column(&self, table: TableId, column: ColumnId) -> &'a Column {
        &self.schema.tables[table].columns[column]
    }

    /// What one row of a table is called, in snake case.
    pub fn noun(&self, table: TableId) -> &str {
        &self.nouns[table]
    }

    /// The last word of that.
    pub fn last_word(&self, table: TableId) -> &str {
        self.noun(table).rsplit('_').next().unwrap_or_default()
    }

    /// What the name of every column of the table begins with, if anything.
    pub fn prefix(&self, table: TableId) -> Option<&str> {
        self.prefixes[table].as_deref()
    }

    /// A column's name in snake case, without the table's prefix.
    pub fn name(&self, table: TableId, column: ColumnId) -> &str {
        &self.snakes[table][column]
    }

    /// A table's columns, each with that name.
    pub fn columns(
        &self,
        table: TableId,
    ) -> impl Iterator<Item = (ColumnId, &str, &'a Column)> + Clone {
        self.table(table)
            .visible_columns()
            .map(move |(id, column)| (id, self.name(table, id), column))
    }

    /// The column with that name.
    pub fn named(&self, table: TableId, name: &str) -> Option<ColumnId> {
        self.columns(table).find(|(_, known, _)| *known == name).map(|(id, ..)| id)
    }

    /// The column that a reference with no foreign key would point at. For the accounts that is the
    /// account id, even if the table has another primary key.
    pub fn key_of(&self, table: TableId) -> Option<ColumnId> {
        match self.table(table).key[..] {
            _ if table == self.accounts => Some(self.key),
            [key] => Some(key),
            _ => None,
        }
    }

    /// Whether the account id is what people sign in with.
    pub fn is_keyed_by_name(&self) -> bool {
        let key = self.name(self.accounts, self.key);
        let has_other = self.columns(self.accounts).any(|(_, name, _)| is_login(name));
        self.column(self.accounts, self.key).kind == Kind::Text
            && (is_login(key) || key == "name" || (key == "uid" && !has_other))
    }

    /// Whether the column is in the primary key or in another unique index.
    pub fn is_in_unique_index(&self, table: TableId, column: ColumnId) -> bool {
        let table = self.table(table);
        table.key.contains(&column)
            || table.indexes.iter().any(|index| index.unique && index.columns.contains(&column))
    }

    /// Whether a rule may overwrite the column: it is not computed, and no foreign key points at it.
    pub fn is_overwritable(&self, table: TableId, column: ColumnId) -> bool {
        !self.column(table, column).generated && !self.index.pointed_at.contains(&(table, column))
    }

    /// Whether a name is a word for a person.
    pub fn is_person(&self, name: &str) -> bool {
        let lists = [AUTHORS, ASSIGNEES, RECEIVERS, OTHER_ROLES];
        is_role(name)
            || ends_in(name, self.last_word(self.accounts))
            || (HOLDERS.has(name) && name.starts_with('u'))
            || (lists.iter().any(|words| words.end(name)) && !ends_in(name, "agent"))
    }
}
