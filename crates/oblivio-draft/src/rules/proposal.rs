//! The draft as it is put together: what each signal has found, with its reason.

use std::collections::{BTreeMap, BTreeSet};

use super::doubts::Doubt;
use crate::policy::Action;
use crate::schema::{ColumnId, TableId};

pub(super) type Place = (TableId, Vec<ColumnId>);

/// A column's name and the TOML of its value.
pub(super) type Assignment = (String, String);

#[derive(Clone, Debug)]
pub(super) struct Rule {
    pub action: Action,
    pub to: Option<String>,
    /// Other keys, each with its TOML.
    pub options: Vec<(&'static str, String)>,
    pub set: Vec<Assignment>,
    pub clear: Vec<String>,
    pub why: String,
}

impl Rule {
    pub fn new(action: Action, to: Option<String>, why: impl Into<String>) -> Self {
        Self {
            action,
            to,
            options: Vec::new(),
            set: Vec::new(),
            clear: Vec::new(),
            why: why.into(),
        }
    }

    /// The same with an option whose value is text.
    pub fn with(mut self, key: &'static str, text: &str) -> Self {
        self.options.push((key, super::quoted(text)));
        self
    }

    pub fn has(&self, key: &str) -> bool {
        self.options.iter().any(|(known, _)| *known == key)
    }
}

/// A line of a section, and the comment beside it.
#[derive(Clone, Debug)]
pub(super) struct Line {
    pub text: String,
    pub why: String,
}

impl Line {
    pub fn new(text: impl Into<String>, why: impl Into<String>) -> Self {
        Self { text: text.into(), why: why.into() }
    }
}

#[derive(Debug)]
pub(super) struct SpaceLines {
    pub table: TableId,
    pub members: TableId,
    pub lines: Vec<Line>,
}

#[derive(Debug, Default)]
pub(super) struct Sheet {
    pub subject: Vec<Line>,
    /// The tombstone's `set`.
    pub tombstone: Vec<Assignment>,
    pub rules: BTreeMap<Place, Vec<Rule>>,
    pub spaces: Vec<SpaceLines>,
    /// With the table of the children.
    pub recounts: Vec<(TableId, Line)>,
    pub ignored: BTreeMap<(TableId, ColumnId), String>,
    /// The columns that identifiers are read from.
    pub sources: BTreeSet<(TableId, ColumnId)>,
    /// Templates for a store.
    pub files: Vec<String>,
    pub doubts: BTreeSet<(Doubt, Place)>,
    /// The tables that can lose rows.
    pub erasable: BTreeSet<TableId>,
}

impl Sheet {
    pub fn add(&mut self, place: Place, rule: Rule) {
        self.rules.entry(place).or_default().push(rule);
    }

    pub fn ask(&mut self, doubt: Doubt, table: TableId, columns: &[ColumnId]) {
        self.doubts.insert((doubt, (table, columns.to_vec())));
    }

    pub fn ignore(&mut self, table: TableId, column: ColumnId, why: &str) {
        self.ignored.entry((table, column)).or_insert_with(|| why.to_owned());
    }

    pub fn rules_of(&self, table: TableId) -> impl Iterator<Item = (&Vec<ColumnId>, &Vec<Rule>)> {
        let rules = self.rules.range((table, Vec::new())..(table + 1, Vec::new()));
        rules.map(|((_, columns), rules)| (columns, rules))
    }

    pub fn has_rule(&self, table: TableId, column: ColumnId) -> bool {
        self.rules_of(table).any(|(columns, _)| columns.contains(&column))
    }
}
