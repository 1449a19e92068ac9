//! Writes the draft as TOML: grouped by table, and each rule with its reason.

use std::collections::BTreeSet;

use oblivio_core::policy::{bare_key, quoted, rule_key};
use oblivio_core::schema::{ColumnId, MAIN, MAIN_NAME, Schema, TableId};

use crate::evidence::facts::parts;
use crate::questions::{self, Place};
use crate::rules::proposal::{DraftRule, Line, Proposal, SpaceLines, inline, list};

/// A longer line has its reason above it.
pub(crate) const WIDTH: usize = 110;

/// A name can have a line break in it.
fn comment(why: &str) -> String {
    format!("# {}", why.replace(char::is_control, " "))
}

impl Line {
    pub fn render(&self, indent: &str) -> String {
        match &self.why {
            why if why.is_empty() => format!("{indent}{}\n", self.text),
            why if (self.text.len() + why.len() > WIDTH && why.contains(' '))
                || self.text.contains('\n') =>
            {
                format!("{indent}{}\n{indent}{}\n", comment(why), self.text)
            }
            why => format!("{indent}{}  {}\n", self.text, comment(why)),
        }
    }
}

impl DraftRule {
    fn toml(&self, schema: &Schema, table: TableId, is_in_list: bool) -> String {
        // Outside the main database, a bare name would mean a table of the rule's own.
        let qualified = |to: &String| match (schema.tables[table].database, schema.split_name(to)) {
            _ if to.starts_with('@') => to.clone(),
            (own, (database, rest)) if own == database => rest.to_owned(),
            (_, (MAIN, rest)) => format!("{MAIN_NAME}:{rest}"),
            _ => to.clone(),
        };
        let (action, mut options) = (self.action.name(), Vec::new());
        let is_short =
            self.options.is_empty() && self.set.is_empty() && self.clear.is_empty() && !is_in_list;
        match &self.to.as_ref().map(qualified) {
            None if is_short => return quoted(action),
            Some(to) if is_short => return quoted(&format!("{action} {to}")),
            to => options.extend(
                [("action", quoted(action))]
                    .into_iter()
                    .chain(to.iter().map(|to| ("to", quoted(to)))),
            ),
        }
        options.extend((!self.set.is_empty()).then(|| ("set", inline(&self.set))));
        options.extend((!self.clear.is_empty()).then(|| ("clear", list(&self.clear))));
        options.extend(self.options.iter().cloned());
        inline(&Vec::from_iter(options.into_iter().map(|(key, value)| (key.to_owned(), value))))
    }
}

impl Proposal {
    /// The lines for one column, under the key `key`.
    pub fn render_rules(&self, schema: &Schema, place: &Place, key: &str) -> String {
        let is_asked = self.questions.keys().any(|(_, asked)| asked == place);
        let marked = |why: &str| match (is_asked, why) {
            (false, _) => why.to_owned(),
            (true, "") => "review".to_owned(),
            (true, _) => format!("review: {why}"),
        };
        match &self.rules[place][..] {
            [rule] => Line::new(
                format!("{key} = {}", rule.toml(schema, place.0, false)),
                marked(&rule.why),
            )
            .render(""),
            rules => {
                let line = |rule: &DraftRule| {
                    Line::new(format!("{},", rule.toml(schema, place.0, true)), &rule.why)
                        .render("  ")
                };
                Line::new(
                    format!("{key} = [\n{}]", String::from_iter(rules.iter().map(line))),
                    marked(""),
                )
                .render("")
            }
        }
    }

    pub fn render_review(&self, schema: &Schema) -> Vec<String> {
        let line = |(place, question): (String, String)| {
            format!("{} = {}\n", quoted(&place), quoted(&question))
        };
        questions::lines(schema, &self.questions).into_iter().map(line).collect()
    }

    fn render_ignored(&self, schema: &Schema) -> Vec<String> {
        let line = |((table, id), why): (&(usize, ColumnId), &String)| {
            format!("{} = {}\n", quoted(&schema.tables[*table].place(&[*id])), quoted(why))
        };
        self.ignored.iter().map(line).collect()
    }

    fn render_spaces(&self, schema: &Schema) -> String {
        let section = |SpaceLines { table, lines, .. }: &SpaceLines| {
            let lines = String::from_iter(lines.iter().map(|line| line.render("")));
            format!("\n[spaces.{}]\n{lines}", bare_key(&schema.tables[*table].label))
        };
        self.spaces.iter().map(section).collect()
    }

    /// `[rules]` comes last, so that a rule can be added at the end of the file.
    pub fn render(&self, schema: &Schema, url: Option<&str>) -> String {
        let section = |title: &str, lines: Vec<String>| match lines.is_empty() {
            true => String::new(),
            false => format!("\n{title}\n{}", lines.concat()),
        };
        let rendered = |lines: &mut dyn Iterator<Item = &Line>| {
            Vec::from_iter(lines.map(|line| line.render("")))
        };
        let tombstone =
            self.tombstone.iter().map(|(name, value)| format!("{} = {value}\n", bare_key(name)));
        let store = [
            "[stores.files]",
            "kind = \"s3\"  # or \"folder\", with a `path`",
            "bucket = \"...\"",
            &format!("erase = {}", list(&self.files)),
        ];
        let store =
            store.iter().filter(|_| !self.files.is_empty()).map(|line| comment(line) + "\n");

        let parts = Vec::from_iter(parts(schema).map(str::to_owned));
        let mut places = Vec::from_iter(self.rules.keys());
        places.sort_by_key(|(table, columns)| (&schema.tables[*table].label, columns));
        let (mut rules, mut begun) = (Vec::new(), BTreeSet::new());
        for place in places {
            let gap = if begun.insert(place.0) && begun.len() > 1 { "\n" } else { "" };
            rules.push(
                gap.to_owned()
                    + &self.render_rules(
                        schema,
                        place,
                        &rule_key(&schema.tables[place.0], &place.1),
                    ),
            );
        }
        [
            "# Drafted by `oblivio init` from the schema and a sample of the data. Read it \
             before you erase anyone.\nversion = 1\n"
                .to_owned(),
            String::from_iter((!parts.is_empty()).then(|| {
                format!("include = {}  # libraries that keep tables here\n", list(&parts))
            })),
            section(
                "[database]",
                Vec::from_iter(url.map(|url| format!("url = {}\n", quoted(url)))),
            ),
            section(
                "[review]  # answer each question, fix the lines that it is about, then delete it",
                self.render_review(schema),
            ),
            section("[subject]", rendered(&mut self.subject.iter())),
            section(
                "[subject.set]  # the row is anonymised instead of deleted: a tombstone",
                tombstone.collect(),
            ),
            self.render_spaces(schema),
            section("[recount]", rendered(&mut self.recounts.iter().map(|recount| &recount.line))),
            section("[ignore]", self.render_ignored(schema)),
            section(
                "# Each entry of `erase` is a template for an object key: put the folder \
                 in front of it.",
                store.collect(),
            ),
            section("[rules]", rules),
        ]
        .concat()
    }
}
