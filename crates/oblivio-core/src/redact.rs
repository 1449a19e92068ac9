//! Takes secrets out of the cells of an export, wherever the application has copied them.

use aho_corasick::AhoCorasick;
use heck::ToSnakeCase;
use serde_json::Value as Json;

use crate::cell::as_json;
use crate::naming::{Words, is_secret, parts_of_secret_names};
use crate::schema::{Column, Kind};
use crate::value::Value;

/// Stands in the place of a secret.
pub const REDACTED: &str = "[secret]";
/// A shorter secret would match ordinary text.
const SHORTEST_SECRET: usize = 12;
/// How the password hashes of common libraries begin.
const HASHES: [&str; 11] = [
    "$2a$",
    "$2b$",
    "$2y$",
    "$argon2",
    "$scrypt$",
    "$pbkdf2",
    "pbkdf2_",
    ":pbkdf2:",
    "$P$",
    "$wp$",
    "bcrypt_sha256$",
];
/// A link with one of these in it lets whoever has it in, as one in a stored mail does.
const LINKS_THAT_ADMIT: Words =
    Words("reset confirm verif activat invit magic token login signin unsubscribe password");
const SHORTEST_TOKEN: usize = 16;
const NAME_COLUMNS: Words = Words("key name property field attribute setting param option");
const VALUE_COLUMNS: Words = Words("value content data");

/// In a table of settings or of changes, the columns that name a setting and those with its value.
#[derive(Debug, Default)]
pub struct NamedValues {
    names: Vec<usize>,
    values: Vec<usize>,
}

impl NamedValues {
    /// Finds them among the columns of a row.
    pub fn among(columns: &[&Column]) -> Self {
        let named = |words: Words| {
            let is_named = |at: &usize| {
                let name = columns[*at].name.to_snake_case();
                matches!(columns[*at].kind, Kind::Text | Kind::Binary | Kind::Json | Kind::Untyped)
                    && words.iter().any(|word| name.ends_with(word))
            };
            Vec::from_iter((0..columns.len()).filter(is_named))
        };
        let values = named(VALUE_COLUMNS);
        Self { names: if values.is_empty() { Vec::new() } else { named(NAME_COLUMNS) }, values }
    }
}

/// Replaces one person's secrets with [`REDACTED`].
pub struct Redactor {
    known: AhoCorasick,
    names: AhoCorasick,
}

impl Redactor {
    /// `known` are secrets that were read from the person's own rows, in any letter case.
    pub fn new<'a>(known: impl Iterator<Item = &'a str>) -> Option<Self> {
        let finder = |patterns: Vec<&str>| {
            AhoCorasick::builder().ascii_case_insensitive(true).build(patterns).ok()
        };
        Some(Self {
            known: finder(known.filter(|it| it.len() >= SHORTEST_SECRET).collect())?,
            names: finder(parts_of_secret_names().collect())?,
        })
    }

    /// Redacts the cells of a row.
    pub fn redact(&self, row: &mut [Value], named: &NamedValues) {
        if named.names.iter().filter_map(|at| row[*at].as_str()).any(|it| self.is_secret_name(it)) {
            for at in named.values.iter().copied() {
                if !row[at].is_blank() {
                    row[at] = REDACTED.into();
                }
            }
        }
        for cell in row {
            if let Some(clean) = cell.as_str().and_then(|text| self.cleaned(text)) {
                *cell = Value::Text(clean);
            }
        }
    }

    /// A setting's name is one word. A title such as "My secret garden" is no such name.
    fn is_secret_name(&self, name: &str) -> bool {
        !name.contains(' ') && self.names.is_match(name) && is_secret(name)
    }

    /// `None` if the text has no secret.
    fn cleaned(&self, text: &str) -> Option<String> {
        if is_password_hash(text) {
            return Some(REDACTED.to_owned());
        }
        let may_have_member = text.contains([':', '{']) && self.names.is_match(text);
        let mut document = may_have_member.then(|| as_json(text.as_bytes())).flatten();
        let has_lost_member = document.as_mut().is_some_and(|it| self.redact_members(it));
        let document = document.filter(|_| has_lost_member).map(|it| it.to_string());
        let document = without_tokens(document.as_deref().unwrap_or(text)).or(document);
        let text = document.as_deref().unwrap_or(text);
        if self.known.patterns_len() == 0 || !self.known.is_match(text) {
            return document;
        }
        Some(self.known.replace_all(text, &vec![REDACTED; self.known.patterns_len()]))
    }

    /// Returns whether it changed anything.
    fn redact_members(&self, json: &mut Json) -> bool {
        let mut has_changed = false;
        match json {
            Json::Object(members) => {
                for (name, value) in members {
                    if self.is_secret_name(name) && !value.is_null() && !value.is_boolean() {
                        (*value, has_changed) = (REDACTED.into(), true);
                    }
                    has_changed |= self.redact_members(value);
                }
            }
            Json::Array(items) => {
                items.iter_mut().for_each(|it| has_changed |= self.redact_members(it))
            }
            Json::String(text) if is_password_hash(text) => {
                (*json, has_changed) = (REDACTED.into(), true);
            }
            _ => {}
        }
        has_changed
    }
}

/// `None` if no link in the text has a token.
fn without_tokens(text: &str) -> Option<String> {
    text.find("://")?;
    let is_letter = |it: char| it.is_ascii_alphanumeric() || "-_.%".contains(it);
    // A slug is long too, but its words are short.
    let is_token = |it: &str| {
        it.split(['-', '_', '.'])
            .any(|run| run.len() >= SHORTEST_TOKEN && run.contains(|it: char| it.is_ascii_digit()))
            || uuid::Uuid::try_parse(it).is_ok()
    };
    let mut clean = String::with_capacity(text.len());
    for word in text.split_inclusive(|it: char| it.is_whitespace() || "\"'<>".contains(it)) {
        let path = word.find("://").and_then(|at| Some(at + 3 + word[at + 3..].find(['/', '?'])?));
        let (start, path) = word.split_at(path.unwrap_or(word.len()));
        let lower = path.to_ascii_lowercase();
        let admits = LINKS_THAT_ADMIT.iter().any(|it| lower.contains(it));
        clean.push_str(start);
        for part in path.split_inclusive(|it| !is_letter(it)) {
            let run = part.trim_end_matches(|it| !is_letter(it));
            clean
                .extend([if admits && is_token(run) { REDACTED } else { run }, &part[run.len()..]]);
        }
    }
    (clean != text).then_some(clean)
}

fn is_password_hash(text: &str) -> bool {
    text.len() > 30 && HASHES.iter().any(|start| text.starts_with(start)) && !text.contains(' ')
}

#[cfg(test)]
mod tests {
    use super::*;

    fn redacted(names: &[&str], cells: &[&str]) -> Vec<String> {
        let column = |name: &&str| Column { name: (*name).to_owned(), ..Column::default() };
        let columns = Vec::from_iter(names.iter().map(column));
        let mut row = Vec::from_iter(cells.iter().copied().map(Value::from));
        let redactor = Redactor::new(["a1b2c3d4e5f6a7b8", "short"].into_iter()).unwrap();
        redactor.redact(&mut row, &NamedValues::among(&Vec::from_iter(&columns)));
        row.iter().map(Value::to_text).collect()
    }

    #[test]
    fn secrets_go_from_documents_and_text() {
        for (cell, clean) in [
            (
                r#"{"a":{"apiKey":"k","city":"Bonn"}}"#,
                r#"{"a":{"apiKey":"[secret]","city":"Bonn"}}"#,
            ),
            (r#"a:2:{s:5:"token";s:1:"k";s:1:"n";i:1;}"#, r#"{"token":"[secret]","n":1}"#),
            (
                "<a href='https://a.test/reset/Mg/x-0123456789abcdef/'>",
                "<a href='https://a.test/reset/Mg/[secret]/'>",
            ),
            ("used A1B2C3D4E5F6A7B8 today", "used [secret] today"),
            ("$2y$10$abcdefghijklmnopqrstuvabcdefghijklmnopqrstuv", "[secret]"),
        ] {
            assert_eq!(redacted(&["body"], &[cell]), [clean]);
        }
    }

    #[test]
    fn other_text_stays_exactly_as_it_was() {
        for cell in [
            "my password: a short story",
            "https://a.test/posts/0123456789abcdef https://a.test/how-to-reset-your-2-phones",
            r#"{ "token_count": 1.50, "has_token": true }"#,
        ] {
            assert_eq!(redacted(&["body"], &[cell]), [cell]);
        }
        let note = ["My secret garden", "roses"];
        assert_eq!(redacted(&["name", "content"], &note), note);
    }

    #[test]
    fn the_value_of_a_secret_setting_goes() {
        let names = ["meta_key", "meta_value"];
        assert_eq!(redacted(&names, &["session_tokens", "x"]), ["session_tokens", "[secret]"]);
        assert_eq!(redacted(&names, &["nickname", "x"]), ["nickname", "x"]);
    }
}
