//! What each check of a drill showed.

use serde::Serialize;

use crate::error::Error;
use crate::report::Status;

/// How a check of a drill ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum DrillOutcome {
    /// It held.
    Held,
    /// It was tried, and did not hold.
    Broken,
    /// It could not have failed, so the rehearsal proved nothing.
    Unproven,
    /// It could not be tried.
    Failed,
}

/// One check of a drill. It holds no login, password or credential.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct DrillCheck {
    /// `logout`, `stolen account`, `shutdown` or `dispute`.
    pub rehearsal: &'static str,
    /// What should hold.
    pub check: &'static str,
    /// Whether it did.
    pub outcome: DrillOutcome,
    /// What was seen.
    pub detail: String,
}

impl DrillCheck {
    /// How it fared: what is broken counts as residue, and what is unproven as refused.
    pub fn status(&self) -> Status {
        match self.outcome {
            DrillOutcome::Held => Status::Done,
            DrillOutcome::Broken => Status::Residue,
            DrillOutcome::Unproven => Status::Refused,
            DrillOutcome::Failed => Status::Failed,
        }
    }
}

/// Why a check did not hold.
pub(super) struct CheckFailure(pub DrillOutcome, pub String);

impl From<Error> for CheckFailure {
    fn from(error: Error) -> Self {
        Self(DrillOutcome::Failed, error.to_string())
    }
}

/// What a check that held yields for later ones, and what was seen.
pub(super) type CheckResult<T = ()> = Result<(T, String), CheckFailure>;

pub(super) fn holds_if(condition: bool, detail: impl Into<String>) -> CheckResult {
    match condition {
        true => Ok(((), detail.into())),
        false => Err(CheckFailure(DrillOutcome::Broken, detail.into())),
    }
}

#[derive(Default)]
pub(super) struct Checklist {
    rehearsal: &'static str,
    pub checks: Vec<DrillCheck>,
}

impl Checklist {
    pub fn begin(&mut self, rehearsal: &'static str) -> &mut Self {
        self.rehearsal = rehearsal;
        self
    }

    /// `None` if the check did not hold, so that `?` ends the rehearsal.
    pub fn note<T>(&mut self, check: &'static str, tried: CheckResult<T>) -> Option<T> {
        let (value, outcome, detail) = match tried {
            Ok((value, detail)) => (Some(value), DrillOutcome::Held, detail),
            Err(CheckFailure(outcome, detail)) => (None, outcome, detail),
        };
        self.checks.push(DrillCheck { rehearsal: self.rehearsal, check, outcome, detail });
        value
    }
}
