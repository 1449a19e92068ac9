//! Reads `[databases]`: those beside the one that has the accounts.

use super::reader::{Node, Reader};
use super::{Action, ColumnRules, Name, Outlet, Policy, Rule};
use crate::schema::MAIN_NAME;

/// Each has a connection of its own in every command.
const MOST_DATABASES: usize = 32;

/// A `[databases.NAME]`. Its rules are among the policy's, with `NAME:` before each table.
#[derive(Clone, Debug)]
pub struct Database {
    /// Its name.
    pub name: Name,
    /// Its `url`. It may be `env:NAME`.
    pub url: String,
}

impl<'a> Reader<'a> {
    pub(super) fn databases(&mut self, node: Node<'a>) -> (Vec<Database>, Vec<ColumnRules>) {
        let (mut databases, mut rules) = (Vec::new(), Vec::new());
        for (name, node) in self.entries(node) {
            let is_word = name.starts_with(|c: char| c.is_ascii_alphabetic())
                && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_' || c == '-');
            if name.value == MAIN_NAME || !is_word || !node.get_ref().is_table() {
                let message = format!("`{}` cannot be the name of a database", *name);
                let help = "write [databases.analytics], with letters, digits, `_` and `-`; the \
                    database that has the accounts is [database], and is called `main`";
                self.findings.reject("bad-value", &name.span, message, help);
                continue;
            }
            if databases.len() == MOST_DATABASES {
                let message = format!("a policy has at most {MOST_DATABASES} other databases");
                self.findings.reject("too-large", &name.span, message, "make several policies");
                break;
            }
            let fields = self.fields(node, &["url", "rules"]);
            let url = self.required(&fields, "url", node).map(|url| url.value).unwrap_or_default();
            let mut own = fields.get("rules").map(|node| self.rules(node)).unwrap_or_default();
            own.iter_mut().for_each(|column| qualify(column, &name));
            rules.append(&mut own);
            databases.push(Database { name, url });
        }
        (databases, rules)
    }
}

fn qualify(column: &mut ColumnRules, database: &str) {
    column.place.value.insert_str(0, &format!("{database}:"));
    for to in column.rules.iter_mut().filter_map(|rule| rule.value.to.as_mut()) {
        if !to.starts_with('@') && !to.contains(':') {
            to.value.insert_str(0, &format!("{database}:"));
        }
    }
}

impl Policy {
    fn has_rule_in(&self, database: &Database, is_wanted: impl Fn(&Rule) -> bool) -> bool {
        let own = self.rules.iter().filter(|column| database.has(&column.place));
        own.flat_map(|column| &column.rules).any(|rule| is_wanted(rule))
    }

    /// Removes a database, and every line that names a table of it.
    pub fn remove_database(&mut self, database: &Database) {
        self.rules.retain(|it| !database.has(&it.place));
        self.recounts.retain(|it| !database.has(&it.counter));
        self.export.retain(|it| !database.has(&it.table));
        for reasons in [&mut self.ignored, &mut self.skipped] {
            reasons.retain(|(place, _)| !database.has(place));
        }
        self.outlets.retain(|outlet| !database.fills(outlet));
        self.databases.retain(|it| it.name.value != database.name.value);
    }

    /// Whether a request, a cancel or a revoke has anything to do in this database.
    pub fn bears_on_access(&self, database: &Database) -> bool {
        self.has_rule_in(database, |rule| rule.at.is_some() || !rule.pause.is_empty())
            || self.outlets.iter().any(|outlet| database.fills(outlet))
    }

    /// Whether its rows can be a reason to refuse an erasure before that begins.
    pub fn may_refuse(&self, database: &Database) -> bool {
        self.has_rule_in(database, |rule| rule.action == Action::Block)
            || self.outlets.iter().any(|outlet| database.fills(outlet))
    }
}

impl Database {
    /// Whether a template of a store or a provider is filled from its rows.
    fn fills(&self, outlet: &Outlet) -> bool {
        outlet.templates.iter().flat_map(|template| &template.names).any(|name| self.has(name))
    }

    /// Whether this is the name of one of its tables or columns.
    fn has(&self, place: &str) -> bool {
        place.split_once(':').is_some_and(|(prefix, _)| prefix == self.name.value)
    }
}
