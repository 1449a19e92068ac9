//! What the calls return about each account. None of it names the person.

mod summary;

use std::collections::BTreeMap;

use oblivio_engine::{Changes, RetainedRow, Step, Verdict};
use serde::ser::SerializeMap;
use serde::{Deserialize, Serialize, Serializer};

pub(crate) use self::summary::NamedAccount;
pub use self::summary::Summary;
use crate::case::{Case, CaseState, Outside};
use crate::error::{Cause, Error, ErrorKind};

/// How a subject fared. Of several, the least decides the exit code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Status {
    /// Something failed. Running it again is safe.
    Failed,
    /// It was refused, and nothing of the subject changed.
    Refused,
    /// The scan found residue, or could not see everything.
    Residue,
    /// Done, which includes nothing found.
    Done,
}

/// Rows of one table that are kept for one reason.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Clocks {
    /// The table.
    pub table: String,
    /// How many rows.
    pub rows: u64,
    /// When the last of them is due to go, in RFC 3339.
    pub until: String,
    /// Why they are kept.
    pub reason: String,
}

impl Clocks {
    pub(crate) fn summarise(clocks: &[RetainedRow]) -> Vec<Self> {
        let mut alike = BTreeMap::new();
        for clock in clocks {
            let (rows, until) =
                alike.entry((&clock.table, &clock.reason)).or_insert((0, clock.until));
            (*rows, *until) = (*rows + 1, clock.until.max(*until));
        }
        let summary =
            |((table, reason), (rows, until)): ((&String, &String), (u64, jiff::Timestamp))| Self {
                table: table.clone(),
                rows,
                until: format!("{until:.0}"),
                reason: reason.clone(),
            };
        alike.into_iter().map(summary).collect()
    }
}

/// The result of planning, erasing or verifying one subject.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Report {
    /// Which of the given ids this is about, counted from 1.
    pub position: usize,
    /// The case, if there is one.
    pub case: Option<String>,
    /// Its state.
    pub state: Option<CaseState>,
    /// Whether it is about a guest, who has an identifier and no account.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_guest: bool,
    /// What changed, or in a plan would change.
    #[serde(flatten)]
    pub changes: Changes,
    /// In a plan: the rules that apply, each after the one that led to it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub steps: Vec<Step>,
    /// In a plan: the counters that would be redone.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub recounts: Vec<String>,
    /// What was done in each store and at each provider, or in a plan would be.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub outside: BTreeMap<String, Outside>,
    /// The rows that are kept for a retention period.
    pub clocks: Vec<Clocks>,
    /// The kind of each identifier that was not used, because another account has it too.
    pub shared_identifiers: Vec<String>,
    /// What the scan found, if one ran.
    #[serde(flatten, serialize_with = "verdict")]
    pub verdict: Option<Verdict>,
    /// Why the subject was refused.
    pub refused: Option<String>,
    /// What failed.
    pub error: Option<String>,
    /// What else the operator should know.
    pub warnings: Vec<String>,
    /// Whether it stopped for no fault of the case.
    #[serde(skip)]
    pub(crate) was_interrupted: bool,
    /// Whether the scan left its case waiting.
    #[serde(skip)]
    pub(crate) needs_review: bool,
}

impl Report {
    pub(crate) fn failed(error: &Error) -> Self {
        Self { error: Some(error.to_string()), ..Self::default() }
    }

    pub(crate) fn stopped(case: &Case, error: &Error) -> Self {
        let mut report =
            Self { case: Some(case.id.clone()), state: Some(case.state), ..Self::default() };
        report.stop(error);
        report
    }

    pub(crate) fn stop(&mut self, error: &Error) {
        self.was_interrupted = error.cause == Cause::Interrupted;
        match error.kind() {
            ErrorKind::Refused | ErrorKind::Policy => self.refused = Some(error.to_string()),
            _ => self.error = Some(error.to_string()),
        }
    }

    /// How the subject fared.
    pub fn status(&self) -> Status {
        match &self.verdict {
            _ if self.error.is_some() => Status::Failed,
            _ if self.refused.is_some() => Status::Refused,
            Some(verdict) if !verdict.is_clean() => Status::Residue,
            _ if self.outside.values().any(|outside| outside.left > 0 && !outside.read_only) => {
                Status::Residue
            }
            _ => Status::Done,
        }
    }
}

/// Without a scan, `residue` is null: an empty list would say that there is none.
fn verdict<S: Serializer>(
    verdict: &Option<Verdict>,
    serializer: S,
) -> std::result::Result<S::Ok, S::Error> {
    if let Some(verdict) = verdict {
        return verdict.serialize(serializer);
    }
    let mut map = serializer.serialize_map(Some(1))?;
    map.serialize_entry("residue", &())?;
    map.end()
}
