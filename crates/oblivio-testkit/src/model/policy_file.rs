//! Writes a [`Policy`] as `oblivio.toml`.

use super::condition::Condition;
use super::database::{ACCOUNTS, Database, Value};
use super::embedded::json;
use super::policy::{
    Action, Owner, Place, Policy, RETENTION, Recount, Reference, Retain, Rule, Space, Target, Write,
};
use super::split::{Moved, SECOND};
use super::sql::Dialect;

/// The text of the policy file. The `moved` tables are in a second database, whose URL is in
/// `SECOND_URL`.
pub fn render(db: &Database, policy: &Policy, moved: &Moved, dialects: [Dialect; 2]) -> String {
    let file = File { db, moved, dialects };
    let mut lines = vec!["version = 1".to_owned()];
    let mut section = |title: String, entries: Vec<String>| {
        if !entries.is_empty() {
            lines.push(format!("\n[{title}]"));
            lines.extend(entries);
        }
    };
    section("subject".to_owned(), file.subject(policy));
    let url = moved.first().map(|_| entry("url", "env:SECOND_URL"));
    section(format!("databases.{SECOND}"), Vec::from_iter(url));
    for (position, table) in db.tables.iter().enumerate() {
        let references = policy.references.iter().filter(|r| r.table == position);
        let entries = references.map(|r| file.reference(r)).collect();
        let prefix = if moved.contains(&position) { &format!("databases.{SECOND}.") } else { "" };
        section(format!("{prefix}rules.{}", quoted(&table.name)), entries);
    }
    if let Some(space) = &policy.space {
        let title = format!("spaces.{}", quoted(&db.tables[space.table].name));
        section(title, file.space(space));
    }
    let recounts = policy.recounts.iter().map(|r| file.recount(r));
    section("recount".to_owned(), recounts.collect());
    lines.join("\n") + "\n"
}

struct File<'a> {
    db: &'a Database,
    moved: &'a Moved,
    /// Of the main database, and of the second.
    dialects: [Dialect; 2],
}

impl File<'_> {
    fn dialect(&self, table: usize) -> Dialect {
        self.dialects[usize::from(self.moved.contains(&table))]
    }

    fn crosses(&self, reference: &Reference, rule: &Rule) -> bool {
        let is_in_main = |table| !self.moved.contains(table);
        matches!(&rule.target, Target::Rows { table, .. } if is_in_main(table))
            && !is_in_main(&reference.table)
    }

    /// The rule's `to`, unless a foreign key says it.
    fn to(&self, reference: &Reference, rule: &Rule) -> Option<String> {
        match self.crosses(reference, rule) {
            true => Some(format!("main:{}", self.target(&rule.target))),
            false => (!reference.declared).then(|| self.target(&rule.target)),
        }
    }

    fn subject(&self, policy: &Policy) -> Vec<String> {
        let accounts = &self.db.tables[ACCOUNTS];
        let mut sources = vec![quoted(&self.dotted(ACCOUNTS, accounts.column("email")))];
        if let Some(aliases) = &policy.aliases {
            sources.push(inline(&[
                entry("column", &self.dotted(aliases.table, aliases.address)),
                self.condition("when", aliases.table, &aliases.when),
            ]));
        }
        let mut entries = vec![
            entry("table", &accounts.name),
            entry("created", "created_at"),
            format!("identifiers.email = [{}]", sources.join(", ")),
        ];
        let keep_one = policy.keep_one.iter();
        entries.extend(keep_one.map(|when| self.condition("keep_one", ACCOUNTS, when)));
        entries.extend(self.writes(ACCOUNTS, &policy.tombstone));
        entries
    }

    fn reference(&self, reference: &Reference) -> String {
        let columns = reference.columns.iter();
        let columns: Vec<_> = columns.map(|&c| self.column(reference.table, c)).collect();
        let value = match reference.rules.as_slice() {
            [rule] => (self.short_rule(reference, rule))
                .unwrap_or_else(|| inline(&self.options(reference, rule))),
            rules => {
                let line = |rule| format!("  {},\n", inline(&self.options(reference, rule)));
                format!("[\n{}]", rules.iter().map(line).collect::<String>())
            }
        };
        format!("{} = {value}", quoted(&columns.join(", ")))
    }

    fn short_rule(&self, reference: &Reference, rule: &Rule) -> Option<String> {
        let options = self.options(reference, rule).len();
        let action = action_name(&rule.action);
        let Some(target) = self.to(reference, rule) else {
            return (options == 1).then(|| quoted(action));
        };
        (options == 2 && !target.contains(' ')).then(|| quoted(&format!("{action} {target}")))
    }

    fn options(&self, reference: &Reference, rule: &Rule) -> Vec<String> {
        let table = reference.table;
        let mut options = vec![entry("action", action_name(&rule.action))];
        options.extend(self.to(reference, rule).map(|to| entry("to", &to)));
        match rule.place {
            Place::Column => {}
            Place::Path(path) => options.push(entry("path", path.text())),
            Place::Pattern(pattern) => options.push(entry("pattern", pattern.0)),
        }
        options.extend(rule.when.iter().map(|w| self.condition("when", table, w)));
        if let Action::Replace { with, on_conflict } = &rule.action {
            options.push(format!("replace_with = {}", json(with)));
            options.extend(on_conflict.iter().map(|_| entry("on_conflict", "delete")));
        }
        options.extend(self.writes(table, &rule.writes));
        options.extend(rule.retain.map(|_| entry("retain_for", RETENTION)));
        if let Some(Retain::From(column)) = rule.retain {
            options.push(entry("retain_from", self.column(table, column)));
        }
        if rule.retain.is_some() || matches!(rule.action, Action::Keep | Action::Block) {
            options.push(entry("reason", "the law"));
        }
        options
    }

    fn target(&self, target: &Target) -> String {
        match target {
            Target::Email => "@email".to_owned(),
            Target::Rows { table, columns } if *columns == self.db.tables[*table].key => {
                self.db.tables[*table].name.clone()
            }
            Target::Rows { table, columns } => self.dotted(*table, columns[0]),
        }
    }

    fn writes(&self, table: usize, writes: &[Write]) -> Vec<String> {
        let (clear, set): (Vec<_>, Vec<_>) = writes.iter().partition(|w| w.value == Value::Null);
        let mut entries = Vec::new();
        if !set.is_empty() {
            entries.push(format!("set = {}", self.assignments(table, set)));
        }
        if !clear.is_empty() {
            let names = clear.iter().map(|w| quoted(self.column(table, w.column)));
            entries.push(format!("clear = [{}]", Vec::from_iter(names).join(", ")));
        }
        entries
    }

    fn assignments<'w>(&self, table: usize, writes: impl IntoIterator<Item = &'w Write>) -> String {
        let assignment = |write: &Write| {
            let column = quoted(self.column(table, write.column));
            format!("{column} = {}", json(&write.value))
        };
        inline(&writes.into_iter().map(assignment).collect::<Vec<_>>())
    }

    fn space(&self, space: &Space) -> Vec<String> {
        let table = space.members;
        let mut members = vec![
            entry("table", &self.db.tables[table].name),
            entry("space", self.column(table, space.member_space)),
            entry("user", self.column(table, space.member_user)),
        ];
        members.extend(space.order.map(|c| entry("order", self.column(table, c))));
        let eligible = space.eligible.iter();
        members.extend(eligible.map(|when| self.condition("eligible", table, when)));
        let mut entries = vec![format!("members = {}", inline(&members))];
        entries.push(match &space.owner {
            Owner::Member(when) => self.condition("owner", table, when),
            Owner::Column(column) => entry("owner_column", self.column(space.table, *column)),
        });
        if let Some(writes) = &space.promote {
            entries.push(format!("promote = {}", self.assignments(table, writes)));
        }
        if space.delete_empty {
            entries.push(entry("empty", "delete"));
        }
        entries
    }

    fn recount(&self, recount: &Recount) -> String {
        let prefix = if self.moved.contains(&recount.table) { &format!("{SECOND}:") } else { "" };
        let of = format!("{prefix}{}", self.dotted(recount.child, recount.via));
        let mut options = vec![entry("of", &of)];
        if let Some(column) = recount.sum {
            let column = self.dialect(recount.child).name(self.column(recount.child, column));
            options.push(entry("value", &format!("sum({column})")));
        }
        let when = recount.when.iter();
        options.extend(when.map(|when| self.condition("when", recount.child, when)));
        let figure = quoted(&format!("{prefix}{}", self.dotted(recount.table, recount.column)));
        match options.len() {
            1 => entry(&figure, &of),
            _ => format!("{figure} = {}", inline(&options)),
        }
    }

    fn condition(&self, key: &str, table: usize, condition: &Condition) -> String {
        entry(key, &condition.sql(self.db, table, self.dialect(table)))
    }

    fn column(&self, table: usize, column: usize) -> &str {
        &self.db.tables[table].columns[column].name
    }

    fn dotted(&self, table: usize, column: usize) -> String {
        let column = self.column(table, column);
        format!("{}.{column}", self.db.tables[table].name)
    }
}

fn action_name(action: &Action) -> &'static str {
    match action {
        Action::Delete => "delete",
        Action::Detach | Action::Replace { .. } => "detach",
        Action::Keep => "keep",
        Action::Block => "block",
        Action::DeleteTarget => "delete_target",
    }
}

/// A JSON string is also a TOML string, and one that may serve as a key.
fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

fn entry(key: &str, text: &str) -> String {
    format!("{key} = {}", quoted(text))
}

fn inline(entries: &[String]) -> String {
    format!("{{ {} }}", entries.join(", "))
}
