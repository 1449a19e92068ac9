//! One deletion request: its record, and every change of state that it can go through.
//!
//! Nothing here does I/O. The state store applies these changes with the case's row locked.

mod attention;
mod fingerprint;
mod history;
mod life;
mod origin;
mod residue;
mod review;

use std::collections::BTreeSet;

pub use attention::{Attention, AttentionKind};
pub(crate) use attention::{after, backoff};
pub(crate) use fingerprint::Fingerprint;
pub use history::{Happening, What};
use jiff::{SignedDuration, Timestamp};
pub(crate) use life::describe;
use oblivio_core::plan::Plan;
use oblivio_core::value::{Key, Value};
use oblivio_sql::accounts::{Identifier, canonical_key};
use oblivio_sql::erase::Changes;
use oblivio_sql::verify::{Place, Verdict};
use oblivio_sql::{Clock, Note, Record};
pub use origin::Origin;
pub(crate) use review::others_in;
use serde::{Deserialize, Serialize};

use crate::events::Event;
use crate::outside::{Outsides, Visits};

/// A time that has always passed, wherever the clock has jumped to.
pub(crate) const AT_ONCE: Timestamp = Timestamp::UNIX_EPOCH;

/// Where a case is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum CaseState {
    /// The rows were erased in the caller's transaction, whose commit has not been seen yet.
    Unconfirmed,
    /// The account is suspended, and the request can still be cancelled.
    Pending,
    /// The erasure has begun and must be finished.
    Erasing,
    /// The rows are erased. What is needed to find late ones is still kept.
    Settling,
    /// It was erased again and verified, and has a receipt.
    Closed,
    /// The request was withdrawn.
    Cancelled,
}

impl CaseState {
    /// Its name, as it is printed and stored.
    pub fn name(self) -> &'static str {
        match self {
            Self::Unconfirmed => "unconfirmed",
            Self::Pending => "pending",
            Self::Erasing => "erasing",
            Self::Settling => "settling",
            Self::Closed => "closed",
            Self::Cancelled => "cancelled",
        }
    }

    /// Whether the account must be switched off, and is yet to go.
    pub(crate) fn is_leaving(self) -> bool {
        matches!(self, Self::Pending | Self::Erasing)
    }

    pub(crate) fn is_erased(self) -> bool {
        matches!(self, Self::Settling | Self::Closed)
    }
}

/// An account's key, as given and in the one spelling by which the state knows it.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct AccountKey {
    pub value: Value,
    pub canonical: Key,
}

impl AccountKey {
    pub fn new(plan: &Plan, value: &Value) -> Self {
        Self { value: value.clone(), canonical: canonical_key(plan, value) }
    }
}

/// A step that is promised, and that is tried until it is recorded as done.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Duty {
    Suspend,
    Revoke,
    BeforeErase,
    Scan,
    Reinstate,
}

/// The last search for residue.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Scan {
    /// When it began.
    pub at: Timestamp,
    /// Whether it read `[scan] url`.
    pub on_replica: bool,
    /// What it found, what it covered, and what it could not see.
    #[serde(flatten)]
    pub verdict: Verdict,
}

/// Residue with which an operator let the case close.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Accepted {
    pub places: BTreeSet<String>,
    pub reasons: Vec<String>,
}

/// An erasure in the caller's transaction. None of it counts until the commit is seen.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Within {
    /// Differs from every other attempt's.
    pub attempt: String,
    pub transaction: String,
    pub changes: Changes,
    pub notes: Vec<Note>,
    pub clocks: Vec<Clock>,
    pub records: Vec<Record>,
}

/// The record of a case. It is stored sealed, as JSON, so a new field needs a default.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Case {
    pub id: String,
    pub key: AccountKey,
    pub state: CaseState,
    pub is_bulk: bool,
    pub opened_at: Timestamp,
    pub due_at: Timestamp,
    /// The rule of time that allows the erasure.
    pub allowed_by: String,
    pub began_at: Option<Timestamp>,
    pub erased_at: Option<Timestamp>,
    pub closed_at: Option<Timestamp>,
    /// When the worker began it without approval, which counts towards `cases_per_hour`.
    pub counted_at: Option<Timestamp>,
    /// When the worker should next look at it.
    pub wake_at: Option<Timestamp>,
    pub owes: BTreeSet<Duty>,
    /// The later passes that are still to come.
    pub passes: Vec<Timestamp>,
    /// How often the account came back.
    pub returns: u32,
    pub attention: Option<Attention>,
    /// How many attempts in a row have failed.
    pub failures: u32,
    pub is_approved: bool,
    /// How many rows of other people an approval is asked for, or was given for.
    #[serde(default)]
    pub others: Option<u64>,
    /// Whether a scan has found more than the one before it, which was not clean either.
    #[serde(default)]
    pub has_residue_grown: bool,
    /// Whether another account had the key at the last pass. Events would then seem to be about that one.
    pub is_key_taken: bool,
    /// Whether it came from an exported ledger, which has no identifiers to search for.
    pub lacks_identifiers: bool,
    pub accepted: Accepted,
    pub fingerprint: Fingerprint,
    pub identifiers: BTreeSet<Identifier>,
    /// Digests of what the account had in `auth.column`.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub logins: BTreeSet<String>,
    pub changes: Changes,
    pub outside: Outsides,
    #[serde(default, skip_serializing_if = "Visits::is_empty")]
    pub visits: Visits,
    /// Digests of the users that were deleted at providers.
    pub deleted_users: BTreeSet<String>,
    /// Whether rows have gone, or are about to, of which a store may not have been told.
    #[serde(default)]
    pub has_news: bool,
    /// What the pass that is under way set out to do.
    pub planned: Option<Changes>,
    /// Whether some counts are those that an interrupted pass had planned.
    pub is_estimated: bool,
    pub scan: Option<Scan>,
    /// The digest of each policy that a pass used.
    pub policies: Vec<String>,
    pub within: Option<Within>,
    /// The length of a window that was asked for while the clocks disagreed, and has yet to start.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub unstarted_window: Option<SignedDuration>,
    /// Whether the erasure has failed with nothing deleted or overwritten, so that it can still be cancelled.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_intact: bool,
    /// Whether the notes on rows that conditions spared outlast it. Release 0.1.0 dropped them.
    #[serde(default)]
    pub keeps_choices: bool,
    /// What passes that were cut short have done, and no line of the history tells yet.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub untold: Option<Changes>,
    /// Where scans before the last found residue, and no search has found the place clean since.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub earlier_residue: Vec<Place>,
    pub history: Vec<Happening>,
    #[serde(skip)]
    pub unsealed: Unsealed,
}

/// The case's other columns, and what is to be committed together with it.
#[derive(Clone, Default)]
pub(crate) struct Unsealed {
    /// Counts the cases that the key has had.
    pub generation: i64,
    /// The lease under which someone is working on it.
    pub holder: Option<String>,
    pub events: Vec<Event>,
    /// Values of `auth.column` that are yet to be digested.
    pub logins: Vec<Value>,
    /// What was added to the history, for the log.
    pub news: Vec<Happening>,
    pub receipt: Option<String>,
    pub has_ended_pass: bool,
}
