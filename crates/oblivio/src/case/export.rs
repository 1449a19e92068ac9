//! A request for a copy of someone's data: its record, and the changes that it can go through.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::attention::{after, backoff};
use super::fingerprint::Fingerprint;
use super::{AccountId, Origin};

/// Where an export is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ExportState {
    /// The worker is still to make it.
    Pending,
    /// It can be downloaded.
    Ready,
    /// It was made, and Oblivio keeps no copy of it.
    Done,
    /// The person's erasure began before it could be made.
    Dropped,
}

impl ExportState {
    /// Its name, as it is printed and stored.
    pub fn name(self) -> &'static str {
        match self {
            Self::Pending => "pending",
            Self::Ready => "ready",
            Self::Done => "done",
            Self::Dropped => "dropped",
        }
    }
}

/// How much an archive holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ExportSize {
    /// Rows from the database.
    pub rows: u64,
    /// The tables that they are in.
    pub tables: u64,
    /// Files from stores.
    pub files: u64,
    /// The length of the ZIP file.
    pub bytes: u64,
}

/// Whose export it is.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct ExportPerson {
    pub key: AccountId,
    /// Tells the account from a later one with its id.
    pub fingerprint: Fingerprint,
}

/// The record of an export. It is stored sealed, as JSON, so a new field needs a default.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct ExportRecord {
    pub id: String,
    pub state: ExportState,
    /// `None` once their erasure has begun.
    pub person: Option<ExportPerson>,
    pub origin: Origin,
    /// The language of `index.html`.
    pub language: Option<String>,
    pub received_at: Timestamp,
    pub deadline_at: Timestamp,
    pub completed_at: Option<Timestamp>,
    pub wake_at: Option<Timestamp>,
    pub expires_at: Option<Timestamp>,
    pub size: Option<ExportSize>,
    /// Why the last try failed, and how many in a row have.
    pub failure: Option<(String, u32)>,
}

impl ExportRecord {
    /// With `expires_at`, the state has its archive until then.
    pub fn complete(&mut self, now: Timestamp, size: ExportSize, expires_at: Option<Timestamp>) {
        self.state = if expires_at.is_some() { ExportState::Ready } else { ExportState::Done };
        (self.completed_at, self.size, self.expires_at) = (Some(now), Some(size), expires_at);
        (self.wake_at, self.failure) = (None, None);
    }

    /// Sets the time of the next try.
    pub fn fail(&mut self, now: Timestamp, why: String) {
        let failures = self.failure.as_ref().map_or(0, |(_, failures)| *failures);
        self.wake_at = Some(after(now, backoff(failures)));
        self.failure = Some((why, failures.saturating_add(1)));
    }

    pub fn end_download(&mut self) {
        if self.state == ExportState::Ready {
            (self.state, self.expires_at) = (ExportState::Done, None);
        }
    }

    pub fn forget_person(&mut self) {
        self.end_download();
        if self.state == ExportState::Pending {
            (self.state, self.wake_at, self.failure) = (ExportState::Dropped, None, None);
        }
        self.person = None;
        self.origin = Origin { api_key: self.origin.api_key.take(), ..Origin::default() };
    }
}
