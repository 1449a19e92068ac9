//! Takes secrets out of the cells of an export, wherever the application has copied them.

mod text;

use aho_corasick::AhoCorasick;
use heck::ToSnakeCase;
use serde_json::Value as Json;

use self::text::TextSecrets;
use crate::cell::as_json;
use crate::naming::{Words, is_secret, parts_of_secret_names};
use crate::schema::{Column, Kind};
use crate::value::Value;

/// Stands in the place of a secret.
pub const REDACTED: &str = "[secret]";
/// A shorter secret would match ordinary text.
const SHORTEST_SECRET: usize = 12;
/// A member whose name ends so is a secret whatever it holds. A `salt` or a `pin` may be something else.
const PLAIN_NAMES: Words = Words(
    "password passwd pwd pass passphrase token tokens secret secrets key codes credential credentials authorization answer phrase",
);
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
    in_text: TextSecrets,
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
            in_text: TextSecrets::new()?,
        })
    }

    /// Redacts the cells of a row.
    pub fn redact(&self, row: &mut [Value], named: &NamedValues) {
        for at in named.values.iter().copied() {
            let mut names = named.names.iter().filter_map(|at| row[*at].as_str());
            if !row[at].is_blank() && names.any(|name| self.is_secret(name, row[at].as_str())) {
                row[at] = REDACTED.into();
            }
        }
        for cell in row {
            if let Some(clean) = cell.as_str().and_then(|text| self.cleaned(text)) {
                *cell = Value::Text(clean);
            }
        }
    }

    fn is_secret(&self, name: &str, value: Option<&str>) -> bool {
        self.names.is_match(name) && is_secret_member(name, value)
    }

    /// `None` if the text has no secret.
    fn cleaned(&self, text: &str) -> Option<String> {
        let may_have_member = text.contains([':', '{']) && self.names.is_match(text);
        let mut document = may_have_member.then(|| as_json(text.as_bytes())).flatten();
        let has_lost_member = document.as_mut().is_some_and(|it| self.redact_members(it));
        let document = document.filter(|_| has_lost_member).map(|it| it.to_string());
        let document = self.in_text.cleaned(document.as_deref().unwrap_or(text)).or(document);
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
                    let number = value.as_u64().map(|it| it.to_string());
                    if !value.is_null()
                        && !value.is_boolean()
                        && self.is_secret(name, value.as_str().or(number.as_deref()))
                    {
                        (*value, has_changed) = (REDACTED.into(), true);
                    }
                    has_changed |= self.redact_members(value);
                }
            }
            Json::Array(items) => {
                items.iter_mut().for_each(|it| has_changed |= self.redact_members(it))
            }

            _ => {}
        }
        has_changed
    }
}

/// Whether a member or a setting is a secret. `value` is `None` if it is not text.
fn is_secret_member(name: &str, value: Option<&str>) -> bool {
    let is_code =
        |it: &str| !it.contains(' ') && (it.len() >= 8 || it.bytes().all(|it| it.is_ascii_digit()));
    // A setting's name is one word. A title such as "My secret garden" is no such name.
    !name.contains(' ')
        && is_secret(name)
        && (PLAIN_NAMES.end(&name.to_snake_case()) || value.is_some_and(is_code))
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
            ("/orders/R1/token/g0123456789abcdef", "/orders/R1/token/[secret]"),
            ("smtp://shop:pw@mx.test:587", "smtp://shop:[secret]@mx.test:587"),
            (
                r#"{"a":"sk_live_12345678","b":"Bearer abc.def"}"#,
                r#"{"a":"[secret]","b":"[secret]"}"#,
            ),
            (r#""api_key"=>"k", "a"=>"b""#, r#""api_key"=>"[secret]", "a"=>"b""#),
            (
                "<password>k</password> api_key=k&x=1",
                "<password>[secret]</password> api_key=[secret]&x=1",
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
            r##"{"salt": "1 tsp", "hash": "#fun", "pin": {"lat": 1}}"##,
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
