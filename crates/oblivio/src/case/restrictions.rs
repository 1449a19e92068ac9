//! What applies to an account whether or not it has a case: a suspension, a revocation, a legal
//! hold.

use std::collections::BTreeSet;

use jiff::Timestamp;
use oblivio_core::value::Value;
use oblivio_engine::Identifier;
use oblivio_engine::accounts::{Account, SuspendedCell};
use serde::{Deserialize, Serialize};

use super::origin::Origin;

/// A legal hold: nothing of the account is erased while it lasts.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Hold {
    /// The account's id.
    pub subject: String,
    /// Since when.
    pub since: Timestamp,
    /// How many holds were joined in it. One that repeats an earlier one's words is not counted.
    #[serde(default = "one")]
    pub count: u32,
    /// Who put it on, and why. This is for operators, never for the person.
    #[serde(flatten)]
    pub origin: Origin,
}

fn one() -> u32 {
    1
}

/// For whom an account is suspended or reinstated.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum OnBehalfOf {
    /// Such a suspension outlasts a cancel.
    Operator,
    Case,
}

/// What suspending overwrote.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Suspension {
    /// The account's id, by which `replay` finds it.
    #[serde(default)]
    pub key: Option<Value>,
    /// The account's `created`. A later account with its id is not suspended.
    pub created: Value,
    /// Whether it was asked for by itself, and so outlasts a cancel.
    pub by_operator: bool,
    pub cells: Vec<SuspendedCell>,
    /// Those that the account had, since suspending may overwrite one.
    pub identifiers: BTreeSet<Identifier>,
    /// As it is stored, which differs with every write.
    #[serde(skip)]
    pub stored: Option<Value>,
}

#[derive(Clone, Default)]
pub(crate) struct Restrictions {
    pub suspension: Option<Suspension>,
    pub revoked_at: Option<Timestamp>,
    pub hold: Option<Hold>,
}

impl Restrictions {
    pub fn suspension_of(&self, row: &Account) -> Option<&Suspension> {
        self.suspension.as_ref().filter(|suspension| suspension.created == row.created)
    }
}

/// What Oblivio suspended for one user at one provider, and so may reinstate.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct ProviderSuspension {
    pub provider: String,
    pub id: String,
    /// The template that gave the id.
    pub template: String,
    pub parts: Vec<String>,
    pub operation: String,
}
