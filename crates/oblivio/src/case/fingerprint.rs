//! What tells an account from another with the same id, without saying who it is.

use std::collections::BTreeSet;

use oblivio_core::matching::fold;
use oblivio_core::time::read_time;
use oblivio_core::trace::{TraceKind, Traces};
use oblivio_core::value::Value;
use oblivio_engine::accounts::Account;
use oblivio_engine::{Identifier, Subject};
use serde::{Deserialize, Serialize};

/// Digests under a secret of the case's own. It is sealed with the case, and so moves with it into
/// another state.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Fingerprint {
    key: String,
    created: BTreeSet<String>,
    identifiers: BTreeSet<String>,
    /// Shorter ones of the words of the person's name. They only serve to take those out of free text.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    words: BTreeSet<String>,
    /// Whether the account's row was there when the last pass began.
    pub had_row: bool,
    /// Whether an operator said that a row which cannot be told apart is someone else's.
    pub is_key_reused: bool,
}

impl Fingerprint {
    pub fn new() -> Self {
        let (key, (created, identifiers, words)) =
            (uuid::Uuid::new_v4().to_string(), Default::default());
        Self { key, created, identifiers, words, had_row: false, is_key_reused: false }
    }

    fn digest(&self, text: &str) -> String {
        hex::encode(&oblivio_cipher::hmac(self.key.as_bytes(), &[text.as_bytes()])[..16])
    }

    /// A migration, or a session's time zone, can spell the same instant in another way.
    fn created_of(&self, created: &Value) -> Option<String> {
        let is_spelt = created.as_str().is_some_and(|text| text.parse::<f64>().is_err());
        let instant = read_time(created).filter(|_| is_spelt).map(|time| time.to_string());
        (!created.is_null()).then(|| self.digest(&instant.unwrap_or_else(|| created.to_text())))
    }

    pub fn learn(&mut self, row: Option<&Account>, identifiers: &[Identifier]) {
        self.had_row = row.is_some();
        self.created.extend(row.and_then(|row| self.created_of(&row.created)));
        self.learn_names(identifiers);
    }

    pub fn learn_names<'a>(&mut self, identifiers: impl IntoIterator<Item = &'a Identifier>) {
        let digests: Vec<_> =
            identifiers.into_iter().map(|identifier| self.digest(&identifier.value)).collect();
        self.identifiers.extend(digests);
    }

    fn word_digest(&self, word: &str) -> String {
        self.digest(&fold(word))[..10].to_owned()
    }

    pub fn learn_words(&mut self, traces: &Traces) {
        let names = traces.iter().filter(|trace| trace.kind == TraceKind::Name);
        let words = names.flat_map(|name| name.value.split(|c: char| !c.is_alphanumeric()));
        let digests =
            Vec::from_iter(words.filter(|word| word.len() > 2).map(|it| self.word_digest(it)));
        self.words.extend(digests);
    }

    /// Whether this is a word of the person's name, such as a surname alone.
    pub fn has_word(&self, word: &str) -> bool {
        !self.words.is_empty() && self.words.contains(&self.word_digest(word))
    }

    /// Whether this is the account's `created`. `None` if either is NULL.
    pub fn has_created(&self, created: &Value) -> Option<bool> {
        let now = self.created_of(created).filter(|_| !self.created.is_empty())?;
        Some(self.created.contains(&now))
    }

    /// Whether nothing shows this to be another account.
    pub fn fits(&self, subject: &Subject) -> bool {
        let by_time = subject.row.as_ref().and_then(|row| self.has_created(&row.created));
        by_time.or_else(|| self.has_any(&subject.identifiers.iter().cloned().collect()))
            != Some(false)
    }

    /// Whether one of these was the account's. `None` if there are none on either side.
    pub fn has_any(&self, identifiers: &BTreeSet<Identifier>) -> Option<bool> {
        let can_tell = !self.identifiers.is_empty() && !identifiers.is_empty();
        can_tell.then(|| identifiers.iter().any(|identifier| self.has(&identifier.value)))
    }

    /// Whether this, in lower case, was one of the account's identifiers.
    pub fn has(&self, value: &str) -> bool {
        self.identifiers.contains(&self.digest(value))
    }
}
