//! The events that tell the application what happened to an account.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::account_id::AccountId;

/// The sorts of [`Event`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum EventKind {
    /// The account was suspended.
    ProfileSuspended,
    /// Its sessions were ended.
    SessionsRevoked,
    /// An operator reinstated it.
    ProfileReinstated,
    /// Its request was withdrawn.
    DeletionCancelled,
    /// Its rows are about to go, and wait for the answer.
    BeforeErase,
    /// Its rows are gone.
    ProfileDeleted,
}

/// Something that happened to an account. It may arrive more than once.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Event {
    /// The same each time that it is delivered.
    pub id: String,
    /// What happened.
    pub kind: EventKind,
    /// When.
    pub at: Timestamp,
    /// The case, unless the step was taken by itself.
    pub case: Option<String>,
    /// The account's id.
    pub subject: String,
    /// With [`EventKind::ProfileDeleted`]: the spaces that have no member left, as `table:key`.
    pub empty_spaces: Vec<String>,
}

impl Event {
    pub(crate) fn new(kind: EventKind, at: Timestamp, key: &AccountId, case: Option<&str>) -> Self {
        let (id, case) = (uuid::Uuid::new_v4().to_string(), case.map(str::to_owned));
        Self { id, kind, at, case, subject: key.value.to_text(), empty_spaces: Vec::new() }
    }

    /// The body of its webhook.
    pub(crate) fn payload(&self) -> String {
        let mut data = serde_json::json!({ "case": self.case, "subject": self.subject });
        if self.kind == EventKind::ProfileDeleted {
            data["empty_spaces"] = self.empty_spaces.clone().into();
        }
        serde_json::json!({ "type": self.kind, "timestamp": self.at, "data": data }).to_string()
    }
}

/// A way to the application. Each has a queue of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Channel {
    Webhook,
    Subscriber,
}

impl Channel {
    pub fn name(self) -> &'static str {
        match self {
            Self::Webhook => "webhook",
            Self::Subscriber => "subscriber",
        }
    }
}
