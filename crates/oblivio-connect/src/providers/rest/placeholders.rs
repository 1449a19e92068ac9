//! What stands in braces in a request's path and body, as in `{id}` or `{md5(lower(id))}`.

use std::collections::BTreeMap;

use md5::Md5;
use secrecy::{ExposeSecret, SecretString};
use sha1::Sha1;
use sha2::{Digest, Sha256};

use super::route::texts;
use crate::{Error, Result, Settings};

/// The id that the policy's template gives.
pub(super) const ID: &str = "id";
/// The service's own id, which `find` has found.
pub(super) const FOUND: &str = "found";
/// What `poll` asks about.
pub(super) const JOB: &str = "job";

const LOWER: &str = "lower";
type Function = fn(&str) -> String;
const FUNCTIONS: [(&str, Function); 4] = [
    (LOWER, str::to_lowercase),
    ("md5", |text| hex::encode(Md5::digest(text))),
    ("sha1", |text| hex::encode(Sha1::digest(text))),
    ("sha256", |text| hex::encode(Sha256::digest(text))),
];

/// The policy's `values`, which any request may use. They can be secrets.
pub(super) struct Values(BTreeMap<String, SecretString>);

impl Values {
    pub fn read(settings: &Settings) -> Result<Self> {
        let values = texts(settings, "values")?;
        match [ID, FOUND, JOB].into_iter().find(|name| values.contains_key(*name)) {
            Some(name) => Err(Error::new(format!("`values.{name}` is Oblivio's own; rename it"))),
            None => Ok(Self(values)),
        }
    }

    pub fn get(&self, name: &str) -> Option<&str> {
        self.0.get(name).map(ExposeSecret::expose_secret)
    }
}

pub(super) struct Placeholder<'a> {
    /// With its braces.
    pub text: &'a str,
    start: usize,
    pub name: &'a str,
    /// The outermost first.
    functions: Vec<&'a str>,
}

impl<'a> Placeholder<'a> {
    /// All in `text` that have the form of one. Other braces, as in GraphQL, are plain text.
    pub fn all_in(text: &'a str) -> impl Iterator<Item = Self> {
        text.match_indices('{').filter_map(|(start, _)| {
            let (inside, _) = text[start + 1..].split_once('}')?;
            let mut functions = Vec::from_iter(inside.split('('));
            let name = functions.pop()?.strip_suffix(&")".repeat(functions.len()))?;
            let is_word = |word: &&str| {
                !word.is_empty() && word.bytes().all(|b| b.is_ascii_alphanumeric() || b == b'_')
            };
            let is_one = functions.iter().chain([&name]).all(is_word);
            let text = &text[start..start + inside.len() + 2];
            is_one.then_some(Self { text, start, name, functions })
        })
    }

    pub fn has_functions(&self) -> bool {
        !self.functions.is_empty()
    }

    pub fn lowers_id(&self) -> bool {
        self.name == ID && self.functions.contains(&LOWER)
    }

    /// None if it has a function that does not exist.
    pub fn apply(&self, value: &str) -> Option<String> {
        self.functions.iter().rev().try_fold(value.to_owned(), |value, wanted| {
            FUNCTIONS.iter().find(|(name, _)| name == wanted).map(|(_, function)| function(&value))
        })
    }
}

/// `text` with each placeholder that has a value replaced by that, as `encode` spells it. Braces in
/// a value mean nothing.
pub(super) fn fill<'v>(
    text: &str,
    value_of: &dyn Fn(&str) -> Option<&'v str>,
    encode: fn(&str) -> Result<String>,
) -> Result<String> {
    let (mut filled, mut done) = (String::new(), 0);
    for placeholder in Placeholder::all_in(text) {
        if let Some(value) = value_of(placeholder.name).and_then(|it| placeholder.apply(it)) {
            filled.extend([&text[done..placeholder.start], &encode(&value)?]);
            done = placeholder.start + placeholder.text.len();
        }
    }
    Ok(filled + &text[done..])
}
