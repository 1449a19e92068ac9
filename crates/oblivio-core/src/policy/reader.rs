//! Takes typed values out of TOML, and reports whatever is mistyped or left over.

use toml::Spanned;
use toml::de::DeValue;

use super::{Assignment, At, Expr, Fragment, Name};
use crate::finding::{Findings, suggest};
use crate::token::UNIQUE;
use crate::value::Value;

/// A table's name is repeated in each of the entries under it.
const LONGEST_NAME: usize = 500;

pub(super) type Node<'a> = &'a Spanned<DeValue<'a>>;

pub(super) struct Reader<'a> {
    pub source: &'a str,
    pub findings: &'a mut Findings,
}

/// The entries of a table whose keys have been checked.
pub(super) struct Fields<'a> {
    entries: Vec<(Name, Node<'a>)>,
    /// False if a key was unknown, so that its meaning is lost.
    pub sound: bool,
}

impl<'a> Fields<'a> {
    pub fn get(&self, key: &str) -> Option<Node<'a>> {
        self.entry(key).map(|(_, node)| *node)
    }

    pub fn entry(&self, key: &str) -> Option<&(Name, Node<'a>)> {
        self.entries.iter().find(|(name, _)| name.value == key)
    }
}

impl<'a> Reader<'a> {
    pub fn mistyped<T>(&mut self, node: Node, wanted: &str) -> Option<T> {
        let message = format!("expected {wanted}, found {}", node.get_ref().type_str());
        self.findings.error("wrong-type", &node.span(), message, format!("write {wanted} here"))
    }

    pub fn entries(&mut self, node: Node<'a>) -> Vec<(Name, Node<'a>)> {
        let table = node.get_ref().as_table().or_else(|| self.mistyped(node, "a table"));
        let entries = table.into_iter().flatten();
        entries
            .map(|(key, node)| (At { value: key.get_ref().to_string(), span: key.span() }, node))
            .collect()
    }

    /// The entries of a table in which `a.b = ...` and `"a.b" = ...` are the same.
    /// A nested table is a value, not a further part of the name, if `is_value` says so.
    pub fn dotted_entries(
        &mut self,
        node: Node<'a>,
        is_value: &dyn Fn(&Self, &str, Node) -> bool,
    ) -> Vec<(Name, Node<'a>)> {
        let mut found = Vec::new();
        let mut pending = self.entries(node);
        pending.reverse();
        while let Some((name, node)) = pending.pop() {
            if !node.get_ref().is_table() || is_value(self, &name, node) {
                found.push((name, node));
                continue;
            }
            if name.len() > LONGEST_NAME {
                let (message, help) =
                    ("this name is longer than 500 bytes", "name a table of the database");
                self.findings.reject("bad-value", &name.span, message, help);
                continue;
            }
            for (mut part, node) in self.entries(node).into_iter().rev() {
                part.value = format!("{}.{}", name.value, part.value);
                // In `a.b = ...` the finding underlines both parts.
                if self.source.get(name.span.end..part.span.start) == Some(".") {
                    part.span.start = name.span.start;
                }
                pending.push((part, node));
            }
        }
        found
    }

    pub fn is_inline(&self, node: Node) -> bool {
        self.source[node.span()].starts_with('{')
    }

    pub fn fields(&mut self, node: Node<'a>, known: &[&str]) -> Fields<'a> {
        let entries = self.entries(node);
        let mut sound = node.get_ref().is_table();
        for (key, _) in entries.iter().filter(|(key, _)| !known.contains(&key.as_str())) {
            let listed = format!("the keys here are: {}", known.join(", "));
            let help = suggest(key, known.iter().copied(), &listed);
            self.findings.reject(
                "unknown-key",
                &key.span,
                format!("unknown key `{}`", **key),
                help,
            );
            sound = false;
        }
        Fields { entries, sound }
    }

    pub fn required(&mut self, fields: &Fields<'a>, key: &str, owner: Node) -> Option<Name> {
        match fields.get(key) {
            Some(node) => self.name(node),
            // A mistyped key is probably this one, and has its finding.
            None if !fields.sound => None,
            None => {
                let help = format!("add `{key} = \"...\"`");
                self.findings.error(
                    "missing-key",
                    &owner.span(),
                    format!("`{key}` is missing"),
                    help,
                )
            }
        }
    }

    pub fn name(&mut self, node: Node) -> Option<Name> {
        let text = node.get_ref().as_str().or_else(|| self.mistyped(node, "text in quotes"))?;
        Some(At { value: text.to_owned(), span: node.span() })
    }

    pub fn text(&mut self, node: Node) -> Option<String> {
        self.name(node).map(|name| name.value)
    }

    /// A list, or one item that stands for a list of one.
    pub fn list(&self, node: Node<'a>) -> Vec<Node<'a>> {
        node.get_ref().as_array().map_or_else(|| vec![node], |items| items.iter().collect())
    }

    pub fn names(&mut self, node: Option<Node<'a>>) -> Vec<Name> {
        let items = node.map(|node| self.list(node)).unwrap_or_default();
        items.into_iter().filter_map(|item| self.name(item)).collect()
    }

    pub fn integer(&mut self, node: Node) -> Option<i64> {
        let number = node.get_ref().as_integer();
        let number = number.and_then(|n| i64::from_str_radix(n.as_str(), n.radix()).ok());
        number.or_else(|| self.mistyped(node, "a whole number"))
    }

    pub fn choice<T: Copy>(&mut self, word: &Name, what: &str, choices: &[(&str, T)]) -> Option<T> {
        let chosen = choices.iter().find(|(name, _)| *name == word.value);
        chosen.map(|(_, value)| *value).or_else(|| {
            let names: Vec<_> = choices.iter().map(|(name, _)| *name).collect();
            let help = suggest(word, names.clone(), &format!("use one of: {}", names.join(", ")));
            self.findings.error(
                "bad-value",
                &word.span,
                format!("unknown {what} `{}`", **word),
                help,
            )
        })
    }

    /// Text that `parse` understands. Its error says what is wrong with it.
    pub fn parsed<T, E: std::fmt::Display>(
        &mut self,
        node: Node,
        what: &str,
        help: &str,
        parse: impl FnOnce(&str) -> Result<T, E>,
    ) -> Option<At<T>> {
        if !node.get_ref().is_str() {
            let message = format!("expected {what} in quotes, found {}", node.get_ref().type_str());
            return self.findings.error("wrong-type", &node.span(), message, help);
        }
        let text = self.name(node)?;
        match parse(&text) {
            Ok(value) => Some(At { value, span: text.span }),
            Err(why) => {
                let message = format!("this is not {what}: {why}");
                self.findings.error("bad-value", &text.span, message, help)
            }
        }
    }

    pub fn sql(&mut self, node: Option<Node>) -> Option<At<Fragment>> {
        let help = "write one SQL expression, as it would stand after WHERE";
        self.parsed(node?, "an SQL expression", help, Fragment::parse)
    }

    pub fn expr(&mut self, node: Node<'a>) -> Option<At<Expr>> {
        let value = match node.get_ref() {
            DeValue::String(text) if text.contains(UNIQUE) => Expr::Unique(text.to_string()),
            DeValue::String(text) => Expr::Literal(Value::Text(text.to_string())),
            DeValue::Integer(_) => Expr::Literal(Value::Int(self.integer(node)?)),
            DeValue::Float(number) => {
                let number = number.as_str().parse().ok();
                Expr::Literal(Value::Real(number.or_else(|| self.mistyped(node, "a number"))?))
            }
            DeValue::Boolean(truth) => Expr::Boolean(*truth),
            DeValue::Datetime(time) => Expr::Literal(Value::Text(time.to_string())),
            DeValue::Table(_) => {
                let fields = self.fields(node, &["sql"]);
                self.required(&fields, "sql", node)?;
                Expr::Sql(self.sql(fields.get("sql"))?.value)
            }
            DeValue::Array(_) => self.mistyped(node, "text, a number or { sql = \"...\" }")?,
        };
        Some(At { value, span: node.span() })
    }

    pub fn assignments(&mut self, node: Option<Node<'a>>) -> Vec<Assignment> {
        let entries = node.map(|node| self.entries(node)).unwrap_or_default();
        let assign = |(place, node)| Some(Assignment { place, value: self.expr(node)? });
        entries.into_iter().filter_map(assign).collect()
    }

    /// `set` and `clear` together.
    pub fn writes(&mut self, fields: &Fields<'a>) -> Vec<Assignment> {
        let mut writes = self.assignments(fields.get("set"));
        for place in self.names(fields.get("clear")) {
            let value = At { value: Expr::NULL, span: place.span.clone() };
            writes.push(Assignment { place, value });
        }
        writes
    }
}
