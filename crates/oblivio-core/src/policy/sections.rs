//! Reads every section of a policy but its rules.

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::reader::{Fields, Node, Reader};
use super::{Name, Policy, Recount, Source, Space, Subject};
use crate::finding::Findings;

const SECTIONS: [&str; 23] = [
    "version",
    "include",
    "database",
    "databases",
    "subject",
    "review",
    "rules",
    "spaces",
    "recount",
    "ignore",
    "export",
    "scan",
    "state",
    "throttle",
    "lifecycle",
    "events",
    "stores",
    "providers",
    "drill",
    "auth",
    "mail",
    "page",
    "serve",
];

pub(super) fn read(
    source: &str,
    findings: &mut Findings,
    sections: for<'a> fn(&mut Reader<'a>, Node<'a>) -> Policy,
) -> Policy {
    match DeTable::parse(source) {
        Ok(table) => {
            let root = Spanned::new(0..0, DeValue::Table(table.into_inner()));
            sections(&mut Reader { source, findings }, &root)
        }
        Err(error) => {
            let span = error.span().unwrap_or(0..0);
            let start = source[..source.floor_char_boundary(span.start)]
                .rfind('\n')
                .map_or(0, |end| end + 1);
            let line = source[start..].lines().next().unwrap_or_default();
            let help = match error.message() {
                "duplicate key" => "keep one; a column with several rules takes them as a list",
                _ if line.contains(|sign: char| sign.is_whitespace() && !sign.is_ascii()) => {
                    "this line has a no-break or other special space; type a plain one in \
                     its place"
                }
                _ if line.contains('\\') => {
                    "in double quotes a backslash begins an escape; put such text in single quotes"
                }
                _ => "the policy is TOML: text goes in straight quotes, and a key appears once",
            };
            findings.reject("syntax", &span, error.message(), help);
            Policy::default()
        }
    }
}

impl<'a> Reader<'a> {
    pub(super) fn policy(&mut self, root: Node<'a>) -> Policy {
        let top = self.fields(root, &SECTIONS);
        self.version(top.get("version"));
        let subject = top.get("subject").or_else(|| {
            let help =
                "add [subject] with `table = \"...\"`, or draft a policy with `oblivio init`";
            self.findings.error("missing-key", &(0..0), "`[subject]` is missing", help)
        });
        let scan = top.get("scan").map(|node| self.fields(node, &["url", "skip", "every"]));
        let state = top.get("state").map(|node| self.fields(node, &["url", "key"]));
        let get =
            |fields: &Option<Fields<'a>>, key| fields.as_ref().and_then(|fields| fields.get(key));
        let serve = top.get("serve").map(|node| self.serve(node)).unwrap_or_default();
        let (databases, mut rules) =
            top.get("databases").map(|node| self.databases(node)).unwrap_or_default();
        let mut policy = Policy {
            databases,
            absent_parts: self.names(top.get("include")),
            database_url: self.only(top.get("database"), "url").and_then(|node| self.text(node)),
            state_key: get(&state, "key").and_then(|node| self.text(node)),
            state_url: get(&state, "url").and_then(|node| self.text(node)),
            scan_url: get(&scan, "url").and_then(|node| self.text(node)),
            scan_every: self.period(get(&scan, "every")),
            lifecycle: top.get("lifecycle").map(|node| self.lifecycle(node)).unwrap_or_default(),
            events: top.get("events").map(|node| self.events(node)),
            drill: top.get("drill").and_then(|node| self.drill(node)),
            auth: top.get("auth").and_then(|node| self.auth(node)),
            mail: top.get("mail").and_then(|node| self.mail(node, &serve)),
            page: top.get("page").map(|node| self.page(node)).unwrap_or_default(),
            serve,
            throttle: top.get("throttle").map(|node| self.throttle(node)).unwrap_or_default(),
            subject: subject.and_then(|node| self.subject(node)),
            review: self.reasons(top.get("review")),
            rules_span: top.entry("rules").map(|(key, _)| key.span.clone()),
            skipped: self.reasons(get(&scan, "skip")),
            export_span: top.entry("export").map(|(key, _)| key.span.clone()),
            ..self.data_sections(&top)
        };
        policy.rules.append(&mut rules);
        policy
    }

    /// The sections that a part can have too.
    pub(super) fn data_sections(&mut self, top: &Fields<'a>) -> Policy {
        Policy {
            outlets: ["stores", "providers"]
                .map(|section| self.outlets(section, top.get(section)))
                .concat(),
            rules: top.get("rules").map(|node| self.rules(node)).unwrap_or_default(),
            spaces: top.get("spaces").map(|node| self.spaces(node)).unwrap_or_default(),
            recounts: top.get("recount").map(|node| self.recounts(node)).unwrap_or_default(),
            ignored: self.reasons(top.get("ignore")),
            export: top.get("export").map(|node| self.export(node)).unwrap_or_default(),
            ..Policy::default()
        }
    }

    /// The value in a section that has one key.
    fn only(&mut self, section: Option<Node<'a>>, key: &str) -> Option<Node<'a>> {
        self.fields(section?, &[key]).get(key)
    }

    fn version(&mut self, node: Option<Node>) {
        let Some(node) = node else {
            let help = "make `version = 1` the first line";
            return self.findings.reject("missing-key", &(0..0), "`version` is missing", help);
        };
        if let Some(version) = self.integer(node).filter(|version| *version != 1) {
            let message = format!("this release reads policies of version 1, not {version}");
            self.findings.reject("bad-value", &node.span(), message, "upgrade Oblivio");
        }
    }

    /// A table of `"table.column" = "why"`.
    fn reasons(&mut self, node: Option<Node<'a>>) -> Vec<(Name, String)> {
        let entries = node.map(|node| self.dotted_entries(node, &|_, _, _| false));
        let entries = entries.into_iter().flatten();
        entries.filter_map(|(name, node)| Some((name, self.text(node)?))).collect()
    }

    fn subject(&mut self, node: Node<'a>) -> Option<Subject> {
        let keys = [
            "table",
            "key",
            "when",
            "keep_one",
            "created",
            "recreated",
            "suspend",
            "identifiers",
            "set",
            "clear",
        ];
        let fields = self.fields(node, &keys);
        let identifiers = fields.get("identifiers").map(|node| self.entries(node));
        let identifiers = identifiers.into_iter().flatten().map(|(name, node)| {
            (name, self.list(node).into_iter().filter_map(|item| self.source(item)).collect())
        });
        let identifiers = identifiers.collect();
        let recreated = fields.get("recreated").and_then(|node| self.name(node));
        let choices = [("keep", false), ("erase", true)];
        Some(Subject {
            erase_recreated: recreated
                .and_then(|word| self.choice(&word, "choice", &choices))
                .unwrap_or(false),
            identifiers,
            key: fields.get("key").and_then(|node| self.name(node)),
            when: self.sql(fields.get("when")),
            keep_one: self.sql(fields.get("keep_one")),
            created: fields.get("created").and_then(|node| self.name(node)),
            suspend: self.assignments(fields.get("suspend")),
            tombstone: self.writes(&fields),
            table: self.required(&fields, "table", node)?,
        })
    }

    fn source(&mut self, node: Node<'a>) -> Option<Source> {
        if !node.get_ref().is_table() {
            let columns = vec![self.name(node)?];
            return Some(Source { columns, join: None, path: None, when: None, via: None });
        }
        let fields = self.fields(node, &["column", "columns", "join", "path", "when", "via"]);
        let mut columns = self.names(fields.get("columns"));
        let misplaced = match columns.is_empty() {
            true => fields.entry("join"),
            false => fields.entry("column").or(fields.entry("path")),
        };
        if let Some((key, _)) = misplaced {
            let message = format!("`{}` does not go with the other keys here", key.value);
            let help =
                "write `column`, perhaps with `path`, or else `columns`, perhaps with `join`";
            return self.findings.error("misplaced-option", &key.span, message, help);
        }
        if columns.is_empty() {
            columns.push(self.required(&fields, "column", node)?);
        }
        let path = fields.get("path").map(|node| self.path(node));
        Some(Source {
            columns,
            join: fields.get("join").and_then(|node| self.separator(node)),
            path: path.map_or(Some(None), |path| path.map(Some))?,
            when: self.sql(fields.get("when")),
            via: fields.get("via").and_then(|node| self.name(node)),
        })
    }

    /// Text that may be empty, or only a space.
    fn separator(&mut self, node: Node<'a>) -> Option<String> {
        node.get_ref().as_str().map(str::to_owned).or_else(|| self.text(node))
    }

    fn spaces(&mut self, node: Node<'a>) -> Vec<Space> {
        // Anything but a table of tables is a space; the rest is a schema's name.
        let is_space = |_: &Self, _: &str, node: Node| {
            let mut values = node.get_ref().as_table().into_iter().flat_map(|table| table.values());
            !values.any(|value| value.get_ref().get("members").is_some())
        };
        let entries = self.dotted_entries(node, &is_space);
        entries.into_iter().filter_map(|(table, node)| self.space(table, node)).collect()
    }

    fn space(&mut self, table: Name, node: Node<'a>) -> Option<Space> {
        let fields = self.fields(node, &["members", "owner", "owner_column", "promote", "empty"]);
        let members_node = fields.get("members").or_else(|| {
            let help = "add `members = { table = \"...\", space = \"...\", user = \"...\" }`";
            self.findings.error("missing-key", &table.span, "`members` is missing", help)
        })?;
        let keys = ["table", "space", "user", "when", "order", "eligible"];
        let members = self.fields(members_node, &keys);
        let empty = fields.get("empty").and_then(|node| self.name(node));
        let choices = [("report", false), ("delete", true)];
        if let Some((key, _)) = fields.entry("promote")
            && fields.get("owner").or(fields.get("owner_column")).is_none()
        {
            let message = "`promote` needs `owner` or `owner_column`";
            self.findings.reject("missing-key", &key.span, message, "say who owns the space");
        }
        Some(Space {
            table,
            when: self.sql(members.get("when")),
            order: self.sql(members.get("order")),
            eligible: self.sql(members.get("eligible")),
            owner: self.sql(fields.get("owner")),
            owner_column: fields.get("owner_column").and_then(|node| self.name(node)),
            promote: fields.get("promote").map(|node| self.assignments(Some(node))),
            delete_empty: empty.and_then(|w| self.choice(&w, "choice", &choices)).unwrap_or(false),
            members: self.required(&members, "table", members_node)?,
            space: self.required(&members, "space", members_node)?,
            user: self.required(&members, "user", members_node)?,
        })
    }

    fn recounts(&mut self, node: Node<'a>) -> Vec<Recount> {
        let is_recount = |reader: &Self, name: &str, node: Node| {
            name.contains('.') && (reader.is_inline(node) || node.get_ref().get("of").is_some())
        };
        let entries = self.dotted_entries(node, &is_recount);
        entries.into_iter().filter_map(|(counter, node)| self.recount(counter, node)).collect()
    }

    fn recount(&mut self, counter: Name, node: Node<'a>) -> Option<Recount> {
        if !node.get_ref().is_table() {
            return Some(Recount { counter, of: self.name(node)?, value: None, when: None });
        }
        let fields = self.fields(node, &["of", "value", "when"]);
        Some(Recount {
            counter,
            value: self.sql(fields.get("value")),
            when: self.sql(fields.get("when")),
            of: self.required(&fields, "of", node)?,
        })
    }
}
