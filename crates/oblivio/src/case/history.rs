//! What happened to a case, and how the person is kept out of the telling.

use jiff::Timestamp;
use oblivio_core::matching::{ERASED, Finder, Sought, Standing, fold};
use oblivio_core::time::read_time;
use oblivio_core::trace::Trace;
use oblivio_core::value::Value;
use oblivio_engine::accounts::{Account, guest_of};
use serde::{Deserialize, Serialize};

use super::origin::Origin;
use super::{Case, CaseState};

/// Beyond this, the oldest lines about waiting make room.
const LONGEST_HISTORY: usize = 200;
/// A value at least this long is taken out even from the middle of a word.
const DISTINCTIVE: usize = 5;

/// The sorts of [`Happening`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum What {
    /// The case was opened.
    Requested,
    /// The account was suspended.
    Suspended,
    /// Its sessions were ended.
    Revoked,
    /// A hold was put on it.
    Held,
    /// The hold was lifted.
    HoldLifted,
    /// The case could not go on.
    Waiting,
    /// An operator let it past `approve_above`.
    Approved,
    /// The request was withdrawn.
    Cancelled,
    /// The account was reinstated.
    Reinstated,
    /// The erasure began.
    Began,
    /// The application did its own clean-up.
    CleanedUp,
    /// The rows were erased.
    Erased,
    /// A later pass ran.
    ErasedAgain,
    /// The database was searched for residue.
    Scanned,
    /// An operator accepted residue, or settled a doubt.
    Accepted,
    /// Staff said that they had deleted the person at a provider by hand.
    Confirmed,
    /// The receipt was signed.
    Closed,
    /// Something of the account was back, as after a restore.
    Restored,
    /// A retention period ended.
    Expired,
}

/// One line of a case's history.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Happening {
    /// When.
    pub at: Timestamp,
    /// What sort.
    pub what: What,
    /// What happened, in Oblivio's words, which never name the person.
    pub detail: String,
    /// The words of whoever caused it. They can name the person until the case ends.
    #[serde(flatten)]
    pub origin: Origin,
}

/// What was done to an account that had no case. It is stored sealed, until the account is erased.
#[derive(Serialize, Deserialize)]
pub(crate) struct Action {
    pub happening: Happening,
    /// The account's `created`, unless the action was about whoever has the id.
    created: Option<Value>,
}

impl Action {
    pub fn new(
        at: Timestamp,
        what: What,
        detail: &str,
        origin: &Origin,
        row: Option<&Account>,
    ) -> Self {
        let happening = Happening { at, what, detail: detail.to_owned(), origin: origin.clone() };
        Self { happening, created: row.map(|row| row.created.clone()) }
    }

    pub fn is_about(&self, row: Option<&Account>) -> bool {
        // A row's time may be a local one.
        let is_before = |made: Timestamp| made.duration_since(self.happening.at).as_hours() >= 24;
        row.is_none_or(|row| match &self.created {
            Some(created) => *created == row.created,
            None => !read_time(&row.created).is_some_and(is_before),
        })
    }
}

impl Case {
    pub fn note(&mut self, now: Timestamp, what: What, detail: &str) {
        self.note_from(now, what, detail, &Origin::default());
    }

    pub fn note_from(&mut self, now: Timestamp, what: What, detail: &str, origin: &Origin) {
        let mut happening =
            Happening { at: now, what, detail: detail.to_owned(), origin: Origin::default() };
        self.effects.log.push(happening.clone());
        happening.origin = match self.state {
            CaseState::Settling | CaseState::Closed | CaseState::Cancelled => {
                self.scrub_origin(origin)
            }
            _ => origin.clone(),
        };
        if self.history.len() >= LONGEST_HISTORY
            && let Some(at) = self.history.iter().position(|old| old.what == What::Waiting)
        {
            self.history.remove(at);
        }
        self.history.push(happening);
    }

    /// Takes the person out of what others have written in the history.
    pub fn scrub_history(&mut self) {
        self.fingerprint.learn_words(&self.traces);
        let mut history = std::mem::take(&mut self.history);
        history
            .iter_mut()
            .for_each(|happening| happening.origin = self.scrub_origin(&happening.origin));
        self.history = history;
    }

    /// Takes the identifiers and traces out of all free text, and then drops them.
    pub fn forget_person(&mut self) {
        self.scrub_history();
        self.accepted.reasons =
            self.accepted.reasons.iter().map(|reason| self.scrub_free_text(reason)).collect();
        // A space's key can be its owner's handle.
        let scrub_all =
            |spaces: &[String]| Vec::from_iter(spaces.iter().map(|space| self.scrub(space)));
        (self.changes.spaces, self.changes.empty_spaces) =
            (scrub_all(&self.changes.spaces), scrub_all(&self.changes.empty_spaces));
        (self.planned, self.within) = (None, None);
        if self.state != CaseState::Cancelled {
            self.paused.clear();
        }
        self.ended_tasks.clear();
        (self.identifiers, self.traces, self.deleted_users, self.template_inputs) =
            Default::default();
    }

    pub fn scrub_origin(&self, Origin { by, reason, api_key, .. }: &Origin) -> Origin {
        let scrub = |text: &Option<String>| text.as_deref().map(|text| self.scrub_free_text(text));
        Origin { by: scrub(by), reason: scrub(reason), api_key: scrub(api_key), if_revision: None }
    }

    /// As [`Self::scrub`], and without any word of the name. In Oblivio's own words, such a word may be a table's.
    fn scrub_free_text(&self, text: &str) -> String {
        let text = self.scrub(text);
        let pieces = text.split_inclusive(|c: char| !c.is_alphanumeric()).flat_map(|piece| {
            let word = piece.trim_end_matches(|c: char| !c.is_alphanumeric());
            [if self.fingerprint.has_word(word) { ERASED } else { word }, &piece[word.len()..]]
        });
        pieces.collect()
    }

    /// `text` without the person's identifiers and traces, nor their account id unless that is a number.
    pub fn scrub(&self, text: &str) -> String {
        let key = guest_of(&self.key.value)
            .or(self.key.value.as_str())
            .filter(|key| key.parse::<f64>().is_err());
        let values =
            self.identifiers.iter().map(|identifier| Sought::Phone(identifier.value.clone()));
        let values = values.chain(self.traces.iter().map(Trace::sought));
        let found =
            Finder::new(values.chain(key.map(|it| Sought::Text(fold(it)))), true).places(text);
        let found = found.into_iter().filter(|(range, standing)| {
            range.len() >= DISTINCTIVE || *standing != Standing::Embedded
        });
        let mut ranges: Vec<_> = found.map(|(range, _)| range).collect();
        // Once the identifiers are dropped, their digests still know them as whole words.
        for word in text.split(|c: char| !c.is_alphanumeric() && !"._+-@".contains(c)) {
            let word = word.trim_matches('.');
            if !word.is_empty() && self.fingerprint.has(&fold(word)) {
                let start = word.as_ptr().addr() - text.as_ptr().addr();
                ranges.push(start..start + word.len());
            }
        }
        ranges.sort_by_key(|range| range.start);
        let (mut clean, mut done) = (String::new(), 0);
        for range in ranges {
            if range.start >= done {
                clean.extend([&text[done..range.start], ERASED]);
            }
            done = done.max(range.end);
        }
        clean + &text[done..]
    }
}
