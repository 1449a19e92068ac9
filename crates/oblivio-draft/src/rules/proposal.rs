//! The lines of a draft before they are written out, each with its reason.

use std::collections::{BTreeMap, BTreeSet};

use oblivio_core::policy::{Action, bare_key, quoted};
use oblivio_core::schema::{ColumnId, TableId};

use crate::evidence::facts::Facts;
use crate::questions::{Place, Question, Questions};

/// A column's name and the TOML of its value.
pub(crate) type Assignment = (String, String);

#[derive(Clone, Debug)]
pub(crate) struct DraftRule {
    pub action: Action,
    pub to: Option<String>,
    /// Other keys, each with its TOML.
    pub options: Vec<(&'static str, String)>,
    pub set: Vec<Assignment>,
    pub clear: Vec<String>,
    pub why: String,
}

impl DraftRule {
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
        self.options.push((key, quoted(text)));
        self
    }

    pub fn overwrites(&self, column: &str) -> bool {
        self.clear.iter().chain(self.set.iter().map(|(name, _)| name)).any(|name| name == column)
    }

    pub fn has(&self, key: &str) -> bool {
        self.options.iter().any(|(known, _)| *known == key)
    }
}

/// A line of a section, and the comment beside it.
#[derive(Clone, Debug)]
pub(crate) struct Line {
    pub text: String,
    pub why: String,
}

impl Line {
    pub fn new(text: impl Into<String>, why: impl Into<String>) -> Self {
        Self { text: text.into(), why: why.into() }
    }
}

#[derive(Debug)]
pub(crate) struct SpaceLines {
    pub table: TableId,
    pub members: TableId,
    pub lines: Vec<Line>,
    pub has_owner: bool,
}

#[derive(Debug)]
pub(crate) struct RecountLine {
    /// `table.column` of the counter.
    pub label: String,
    pub children: TableId,
    pub line: Line,
}

#[derive(Debug, Default)]
pub(crate) struct Proposal {
    pub subject: Vec<Line>,
    /// The tombstone's `set`.
    pub tombstone: Vec<Assignment>,
    pub has_tombstone: bool,
    pub rules: BTreeMap<Place, Vec<DraftRule>>,
    pub spaces: Vec<SpaceLines>,
    pub recounts: Vec<RecountLine>,
    pub ignored: BTreeMap<(TableId, ColumnId), String>,
    /// The columns that identifiers are read from.
    pub sources: BTreeSet<(TableId, ColumnId)>,
    /// Templates for a store.
    pub files: Vec<String>,
    pub questions: Questions,
    /// The tables that can lose rows.
    pub erasable: BTreeSet<TableId>,
}

impl Proposal {
    pub fn add(&mut self, place: Place, rule: DraftRule) {
        self.rules.entry(place).or_default().push(rule);
    }

    /// Returns whether the column had no rule for the same target, path and pattern.
    pub fn add_unless_there(&mut self, place: Place, rule: DraftRule) -> bool {
        let inside = |it: &DraftRule| {
            it.options.iter().find(|(key, _)| ["path", "pattern"].contains(key)).cloned()
        };
        let mut known = self.rules.get(&place).into_iter().flatten();
        let is_new = !known.any(|it| it.to == rule.to && inside(it) == inside(&rule));
        if is_new {
            self.erasable.extend((rule.action == Action::Delete).then_some(place.0));
            self.add(place, rule);
        }
        is_new
    }

    /// Asks, unless a question is about this table's deleted rows already.
    pub fn ask_unless_asked(
        &mut self,
        question: Question,
        table: TableId,
        columns: &[ColumnId],
        evidence: &str,
    ) {
        if !self.questions.keys().any(|(asked, place)| place.0 == table && asked.is_about_a_loss())
        {
            self.ask(question, table, columns, evidence);
        }
    }

    /// Whether a rule for another column of the row overwrites this one.
    pub fn overwrites(&self, facts: &Facts, table: TableId, column: ColumnId) -> bool {
        let mut rules = self.rules_of(table).flat_map(|(_, rules)| rules);
        rules.any(|rule| rule.overwrites(&facts.column(table, column).name))
    }

    /// Whether the table has rules, and all of them delete.
    pub fn only_deletes(&self, table: TableId) -> bool {
        let mut rules = self.rules_of(table).flat_map(|(_, rules)| rules).peekable();
        rules.peek().is_some() && rules.all(|rule| rule.action == Action::Delete)
    }

    /// `evidence` may be empty where the question itself gives it.
    pub fn ask(
        &mut self,
        question: Question,
        table: TableId,
        columns: &[ColumnId],
        evidence: &str,
    ) {
        self.questions
            .entry((question, (table, columns.to_vec())))
            .or_insert_with(|| evidence.to_owned());
    }

    pub fn ignore(&mut self, table: TableId, column: ColumnId, why: &str) {
        self.ignored.entry((table, column)).or_insert_with(|| why.to_owned());
    }

    pub fn rules_of(
        &self,
        table: TableId,
    ) -> impl Iterator<Item = (&Vec<ColumnId>, &Vec<DraftRule>)> {
        let rules = self.rules.range((table, Vec::new())..(table + 1, Vec::new()));
        rules.map(|((_, columns), rules)| (columns, rules))
    }

    pub fn has_rule(&self, table: TableId, column: ColumnId) -> bool {
        self.rules_of(table).any(|(columns, _)| columns.contains(&column))
    }
}

/// An inline TOML table.
pub(crate) fn inline(values: &[Assignment]) -> String {
    let pairs =
        Vec::from_iter(values.iter().map(|(key, value)| format!("{} = {value}", bare_key(key))));
    if pairs.is_empty() { "{}".to_owned() } else { format!("{{ {} }}", pairs.join(", ")) }
}

/// A TOML list of strings.
pub(crate) fn list(names: &[String]) -> String {
    format!("[{}]", Vec::from_iter(names.iter().map(|name| quoted(name))).join(", "))
}
