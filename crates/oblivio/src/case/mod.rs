//! One deletion request: its record, and every change of state that it can go through.
//!
//! Nothing here does I/O. A change leaves its [`Effects`] in the record, and the state commits them
//! with it while the case's row is locked.

mod account_id;
mod attention;
mod event;
mod export;
mod external;
mod fingerprint;
mod history;
mod identity;
mod origin;
mod request;
mod residue;
mod restrictions;
mod review;
mod revision;
mod tasks;
mod transitions;
mod within;

use std::collections::{BTreeMap, BTreeSet};

use jiff::{SignedDuration, Timestamp};
use oblivio_core::trace::Traces;
use oblivio_core::value::Value;
use oblivio_engine::{Changes, Identifier, PausedRow, Place, Verdict};
use serde::{Deserialize, Serialize};

pub use self::account_id::ensure_exact_id;
pub(crate) use self::account_id::{AccountId, GivenIds, id_as_text, parse_id, parse_id_at};
pub use self::attention::{Attention, AttentionKind};
pub(crate) use self::attention::{after, backoff};
pub(crate) use self::event::Channel;
pub use self::event::{Event, EventKind};
pub(crate) use self::export::{ExportPerson, ExportRecord};
pub use self::export::{ExportSize, ExportState};
pub use self::external::Outside;
pub(crate) use self::external::{
    OutletRecord, OutletRecords, Outsides, PlaceProof, Unconfirmed, add_outside,
};
pub(crate) use self::fingerprint::Fingerprint;
pub(crate) use self::history::Action;
pub use self::history::{Happening, What};
pub use self::origin::Origin;
pub(crate) use self::request::read_received;
pub use self::request::{Recipient, RequestFilter, RequestKind, RequestLine};
pub use self::restrictions::Hold;
pub(crate) use self::restrictions::{OnBehalfOf, ProviderSuspension, Restrictions, Suspension};
pub(crate) use self::review::others_in;
pub(crate) use self::revision::{RevisionPart, ensure_named, revision};
pub use self::tasks::ManualStep;
pub(crate) use self::tasks::{STAFF_INTERVAL, Task, count_tasks, outlets_of};
pub(crate) use self::transitions::{CancelWindow, Reappeared, describe, rows};
pub(crate) use self::within::{Overwritten, RowEvidence, Within};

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

    /// Whether the account must be suspended, and is yet to go.
    pub(crate) fn is_leaving(self) -> bool {
        matches!(self, Self::Pending | Self::Erasing)
    }

    pub(crate) fn is_erased(self) -> bool {
        matches!(self, Self::Settling | Self::Closed)
    }
}

/// A step that is promised, and that is tried until it is recorded as done.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum OwedStep {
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

/// The record of a case. It is stored sealed, as JSON, so a new field needs a default.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Case {
    pub id: String,
    pub key: AccountId,
    pub state: CaseState,
    pub is_bulk: bool,
    pub opened_at: Timestamp,
    /// When the request arrived, if that was before the case was opened.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub received_at: Option<Timestamp>,
    /// By when it must be answered. Where it is `None`, storing the case sets it by the policy.
    #[serde(default)]
    pub deadline_at: Option<Timestamp>,
    /// When residue that had kept it from counting as answered was removed or accepted.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cleared_at: Option<Timestamp>,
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
    pub owes: BTreeSet<OwedStep>,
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
    /// Whether another account had the id at the last pass. Events would then seem to be about that
    /// one.
    pub is_key_taken: bool,
    /// Whether it came from an exported ledger, which has no identifiers to search for.
    pub lacks_identifiers: bool,
    pub accepted: Accepted,
    pub fingerprint: Fingerprint,
    pub identifiers: BTreeSet<Identifier>,
    /// The other values by which the scan knows the person. They go when the identifiers do.
    #[serde(default, skip_serializing_if = "Traces::is_empty")]
    pub traces: Traces,
    /// Digests of what the account had in `auth.column`.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub logins: BTreeSet<String>,
    pub changes: Changes,
    pub outside: Outsides,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub visits: OutletRecords,
    /// Digests of the users that were deleted at providers.
    pub deleted_users: BTreeSet<String>,
    /// The deletions at providers that must end before it closes.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tasks: Vec<Task>,
    /// The ids of those that have ended.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub ended_tasks: BTreeSet<String>,
    /// When a pass next looks at its tasks.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tasks_due_at: Option<Timestamp>,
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
    /// Whether the erasure has failed with nothing deleted or overwritten, so that it can still be
    /// cancelled.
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
    /// The labels of the template inputs that were read before its rows went.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub template_inputs: BTreeSet<String>,
    /// What `pause` has overwritten, until that is put back or the rows are erased.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub paused: Vec<PausedRow>,
    pub history: Vec<Happening>,
    /// How many cases the account id had before this one. It is stored in a column of its own.
    #[serde(skip)]
    pub generation: i64,
    /// The lease under which someone is working on it. So is this.
    #[serde(skip)]
    pub holder: Option<String>,
    /// The signed receipt, which is stored after the JSON. `State::receipts` also finds those that
    /// are stored apart.
    #[serde(skip)]
    pub receipt: Option<String>,
    #[serde(skip)]
    pub effects: Effects,
}

/// What a change of a case leaves to be committed together with it.
#[derive(Clone, Default)]
pub(crate) struct Effects {
    pub milestones: Vec<Milestone>,
    pub events: Vec<Event>,
    /// Values of `auth.column` that are yet to be digested.
    pub logins: Vec<Value>,
    /// The new lines of the history, for the log.
    pub log: Vec<Happening>,
}

/// A change that the state acts on when it stores the case, and counts once that has committed.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Milestone {
    /// The notes that only one pass needs can go.
    PassEnded,
    Began,
    Erased,
    ErasedAgain,
    Reopened,
    RetentionEnded,
    Closed,
    Cancelled,
}

/// Which cases [`Oblivio::cases`](crate::Oblivio::cases) lists.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct CaseFilter {
    /// Only those in one of these states, unless it is empty.
    pub states: Vec<CaseState>,
    /// Only those that need attention, or only those that do not.
    pub needs_attention: Option<bool>,
    /// Only those whose erasure has been due for five minutes or more, and is not finished.
    pub only_overdue: bool,
    /// Only those whose id begins with this.
    pub id_start: Option<String>,
    /// Only those that are open, and whose person has this identifier.
    pub identifier: Option<String>,
    /// Only those that come after this case, the last of the page before.
    pub after: Option<String>,
    /// How many at most. The default, and the most, is 1,000.
    pub limit: Option<usize>,
    /// Begins with the case that was opened last.
    pub newest_first: bool,
}
