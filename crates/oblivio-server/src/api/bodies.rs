//! The bodies that several routes share. They are the API's own types, so that a change in the
//! library cannot change the API unnoticed.

use std::collections::BTreeMap;

use jiff::Timestamp;
use oblivio::server::ensure_exact_id;
use oblivio::{ApiKey, CaseState, Origin, Recipient, Summary, Whom};
use oblivio_http::{Problem, Result};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::by_key;

/// A time in RFC 3339, in UTC.
#[derive(Serialize, ToSchema)]
#[schema(value_type = String, format = DateTime)]
pub(super) struct Time(pub Timestamp);

/// Where a case is: `unconfirmed`, `pending`, `erasing`, `settling`, `closed` or `cancelled`.
#[derive(Serialize, ToSchema)]
#[schema(value_type = String, example = "pending")]
pub(super) struct Stage(pub CaseState);

/// An account's id, as text or as a whole number.
#[derive(Deserialize, ToSchema)]
#[serde(untagged, expecting = "expected the account id, as text or as a whole number")]
pub(super) enum Key {
    Text(String),
    Number(i64),
}

pub(super) fn whom(subject: Option<Key>, identifier: Option<String>) -> Result<Whom> {
    let id = match (subject, identifier) {
        (Some(Key::Text(text)), None) => text,
        (Some(Key::Number(number)), None) => number.to_string(),
        (None, Some(identifier)) => return Ok(Whom::Identifier(identifier)),
        (None, None) => {
            return Err(Problem::bad_request(
                "missing field `subject`; add it to the body, or add `identifier`",
            ));
        }
        _ => {
            return Err(Problem::bad_request(
                "the body has `subject` and `identifier`; remove one of them",
            ));
        }
    };
    ensure_exact_id(&id)?;
    Ok(Whom::Subject(id))
}

/// Whom to mail when it is done: the receipt of an erasure, or the link to an export. It needs `[mail]`.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Notify {
    #[schema(example = "name@example.com")]
    address: String,
    /// The mail's language. The default is the policy's `page.language`.
    #[schema(example = "de")]
    language: Option<String>,
}

impl From<Notify> for Recipient {
    fn from(Notify { address, language }: Notify) -> Self {
        Self::new(address, language)
    }
}

/// Who asks and why, for the history.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Why {
    #[schema(max_length = 2000)]
    by: Option<String>,
    #[schema(max_length = 2000)]
    reason: Option<String>,
}

/// The same where a reason is needed.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Justification {
    #[schema(max_length = 2000)]
    by: Option<String>,
    #[schema(min_length = 1, max_length = 2000)]
    reason: String,
}

/// Who decides and why, and what they saw.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Decision {
    #[schema(max_length = 2000)]
    by: Option<String>,
    #[schema(max_length = 2000)]
    reason: Option<String>,
    /// The `revision` that they saw. If what they decide about has changed since, the answer is 409.
    #[schema(pattern = "^[0-9a-f]{24}$")]
    if_revision: Option<String>,
}

/// The same where a reason is needed.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Acceptance {
    #[schema(max_length = 2000)]
    by: Option<String>,
    #[schema(min_length = 1, max_length = 2000)]
    reason: String,
    /// The `revision` that they saw. If a scan has found something else since, the answer is 409.
    #[schema(pattern = "^[0-9a-f]{24}$")]
    if_revision: Option<String>,
}

impl Decision {
    pub fn with(self, key: &ApiKey) -> Origin {
        let mut origin = by_key(key, self.by, self.reason);
        origin.if_revision = self.if_revision;
        origin
    }
}

impl Acceptance {
    pub fn with(self, key: &ApiKey) -> Origin {
        Decision { by: self.by, reason: Some(self.reason), if_revision: self.if_revision }.with(key)
    }
}

impl Why {
    pub fn with(self, key: &ApiKey) -> Origin {
        by_key(key, self.by, self.reason)
    }
}

impl Justification {
    pub fn with(self, key: &ApiKey) -> Origin {
        by_key(key, self.by, Some(self.reason))
    }
}

/// A case's id, state and times. It does not say whose it is.
#[derive(Serialize, ToSchema)]
pub(super) struct Case {
    #[schema(format = "uuid")]
    case: String,
    state: Stage,
    /// Whether it is about a guest, who has an identifier and no account.
    is_guest: bool,
    /// When the request arrived.
    received_at: Option<Time>,
    /// By when it must be answered.
    deadline_at: Option<Time>,
    opened_at: Time,
    /// When its cancel window ends.
    due_at: Time,
    /// Whether a cancel is still taken: while it is pending, and after an erasure that failed with nothing lost.
    can_be_cancelled: bool,
    /// When the erasure began.
    began_at: Option<Time>,
    /// When the rows were gone.
    erased_at: Option<Time>,
    /// When it was closed or cancelled.
    closed_at: Option<Time>,
}

impl From<&Summary> for Case {
    fn from(summary: &Summary) -> Self {
        Self {
            case: summary.case.clone().unwrap_or_default(),
            state: Stage(summary.state.unwrap_or(CaseState::Pending)),
            is_guest: summary.is_guest,
            received_at: summary.received_at.map(Time),
            deadline_at: summary.deadline_at.map(Time),
            opened_at: Time(summary.opened_at.unwrap_or_default()),
            due_at: Time(summary.due_at.unwrap_or_default()),
            can_be_cancelled: summary.can_be_cancelled,
            began_at: summary.began_at.map(Time),
            erased_at: summary.erased_at.map(Time),
            closed_at: summary.closed_at.map(Time),
        }
    }
}

/// A case, after a call that may have changed it.
#[derive(Serialize, ToSchema)]
pub(super) struct Outcome {
    #[serde(flatten)]
    case: Case,
    /// False if it was so already.
    changed: bool,
    /// What the operator should know, such as that the policy has nothing to suspend.
    warnings: Vec<String>,
}

impl From<Summary> for Outcome {
    fn from(summary: Summary) -> Self {
        Self { case: Case::from(&summary), changed: summary.changed, warnings: summary.warnings }
    }
}

/// A case with all that happened to it. This is for operators, not for the person.
#[derive(Serialize, ToSchema)]
pub(super) struct Details {
    #[serde(flatten)]
    case: Case,
    /// What happens next, and when.
    next: Option<String>,
    attention: Option<Attention>,
    /// Whether the account is under a legal hold.
    held: bool,
    /// What to send as `if_revision`, to decide only about what this answer shows.
    revision: String,
    /// The counts so far, by table.
    tables: BTreeMap<String, Counts>,
    /// Oldest first.
    history: Vec<Happening>,
}

/// Why a case cannot go on.
#[derive(Serialize, ToSchema)]
struct Attention {
    #[schema(example = "residue")]
    kind: &'static str,
    detail: String,
    way_out: &'static str,
    since: Time,
}

/// What happened to the rows of one table.
#[derive(Serialize, ToSchema)]
struct Counts {
    deleted: u64,
    detached: u64,
    kept: u64,
    /// Deleted rows that also pointed at another account.
    others: u64,
}

/// One line of a history.
#[derive(Serialize, ToSchema)]
struct Happening {
    at: Time,
    #[schema(value_type = String, example = "requested")]
    what: oblivio::What,
    detail: String,
    by: Option<String>,
    reason: Option<String>,
    /// The name of the API key that acted.
    api_key: Option<String>,
}

impl From<Summary> for Details {
    fn from(summary: Summary) -> Self {
        let counts = |(table, oblivio::Counts { deleted, detached, kept, others, .. })| {
            (table, Counts { deleted, detached, kept, others })
        };
        let happening = |oblivio::Happening { at, what, detail, origin, .. }| {
            let Origin { by, reason, api_key, .. } = origin;
            Happening { at: Time(at), what, detail, by, reason, api_key }
        };
        let attention = |oblivio::Attention { kind, detail, since, .. }| Attention {
            kind: kind.name(),
            detail,
            way_out: kind.way_out(),
            since: Time(since),
        };
        Self {
            case: Case::from(&summary),
            next: summary.next,
            attention: summary.attention.map(attention),
            held: summary.hold.is_some(),
            revision: summary.revision,
            tables: summary.tables.into_iter().map(counts).collect(),
            history: summary.history.into_iter().map(happening).collect(),
        }
    }
}
