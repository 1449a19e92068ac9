//! The lines of a case's or an account's timeline.

use jiff::Timestamp;
use oblivio::server::AccountDetails;
use oblivio::{Happening, Origin, What};

use crate::pages::words::{When, short_id};

pub(super) struct Entry {
    at: Timestamp,
    /// The colour of its dot.
    pub tone: &'static str,
    pub words: String,
    pub when: When,
    pub origin: Origin,
    /// The path and the name of the case or the export that it belongs to.
    pub link: Option<(String, String)>,
}

impl Entry {
    pub fn of(happening: &Happening, now: Timestamp) -> Self {
        let Happening { at, what, detail, origin, .. } = happening.clone();
        let tone = match what {
            What::Waiting | What::Held | What::Restored => "warn",
            What::Erased | What::Closed | What::Cancelled => "good",
            _ => "plain",
        };
        Self { at, tone, words: detail, when: When::new(at, now), origin, link: None }
    }
}

/// Its cases, its exports and what was done to it between them, oldest first.
pub(super) fn of_account(account: &AccountDetails, now: Timestamp) -> Vec<Entry> {
    let link = |kind: &str, id: &str| {
        Some((format!("/console/{kind}s/{id}"), format!("{kind} {}", short_id(id))))
    };
    let happenings = account.timeline.iter().map(|(happening, case)| Entry {
        link: case.as_ref().and_then(|case| link("case", case)),
        ..Entry::of(happening, now)
    });
    let exports = account.exports.iter().map(|export| Entry {
        at: export.received_at,
        tone: "plain",
        words: "a copy of the data was asked for".to_owned(),
        when: When::or_day(export.received_at, now),
        origin: export.origin.clone(),
        link: link("export", &export.export),
    });
    let mut entries = Vec::from_iter(happenings.chain(exports));
    entries.sort_by_key(|entry| entry.at);
    entries
}
