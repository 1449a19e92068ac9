//! What a case records of the stores and providers that it has been to.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::Case;
use super::history::{Happening, What};

/// What was done in one store or at one provider, or in a plan would be.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Outside {
    /// Its kind.
    pub kind: String,
    /// Objects or users that were removed, and then looked for in vain.
    pub erased: u64,
    /// Users whose deletion the provider accepted, but cannot be asked about.
    pub accepted: u64,
    /// Users whose deletion the provider has yet to finish.
    #[serde(default)]
    pub pending: u64,
    /// Users whom staff have yet to delete by hand.
    #[serde(default)]
    pub manual: u64,
    /// Users whom staff say that they have deleted by hand. That was not verified.
    #[serde(default)]
    pub confirmed: u64,
    /// Keys that someone was told to remove.
    pub notified: u64,
    /// Users that the provider did not know, although it knows those of other accounts.
    pub absent: u64,
    /// Objects or users that were left alone, because a row that stays has them too.
    pub shared: u64,
    /// Objects or users that are still there.
    pub left: u64,
    /// Whether it is a provider that is only looked at, so that a user who is left is no residue.
    pub read_only: bool,
}

/// By the name in the policy, as in `stores.uploads`.
pub(crate) type Outsides = BTreeMap<String, Outside>;

/// What a case's next visit to a store or a provider needs to know of the earlier ones.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct OutletRecord {
    pub proof: Option<PlaceProof>,
    pub unconfirmed: Unconfirmed,
}

/// By the name in the policy.
pub(crate) type OutletRecords = BTreeMap<String, OutletRecord>;

/// What showed a place to be the right one.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum PlaceProof {
    /// It has an object that a live row names, and so can be expected to have one later too.
    NamedObject,
    /// It has something for a live row, perhaps for the only one.
    LiveKey,
    /// It has something of those who are being erased, and may be empty afterwards.
    OwnKey,
}

/// What a case has asked a store or a provider to remove, without having seen it gone.
#[derive(Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Unconfirmed {
    pub digests: Vec<u64>,
    /// How many more there are. They count only if none of the others is found again.
    pub more: u64,
}

/// Adds what a later pass did and saw.
pub(crate) fn add_outside(all: &mut Outsides, later: &Outsides) {
    for (name, later) in later {
        let earlier = all.remove(name).unwrap_or_default();
        all.insert(
            name.clone(),
            Outside {
                erased: earlier.erased + later.erased,
                accepted: earlier.accepted + later.accepted,
                confirmed: earlier.confirmed + later.confirmed,
                // Each message repeats the keys of those before it.
                notified: earlier.notified.max(later.notified),
                absent: earlier.absent.max(later.absent),
                shared: earlier.shared.max(later.shared),
                ..later.clone()
            },
        );
    }
}

impl Case {
    /// Names this round of the case, for idempotency keys. A new request or a restore begins
    /// another.
    pub fn round(&self) -> String {
        let begins = |line: &&Happening| matches!(line.what, What::Requested | What::Restored);
        format!("{}-{}", self.id, self.history.iter().filter(begins).count())
    }

    /// A place from which a finished erasure removed something counts as the right one, if the
    /// case records nothing else about it.
    pub fn known_visits(&self) -> OutletRecords {
        let mut visits = self.visits.clone();
        for (name, outside) in &self.outside {
            if self.state.is_erased() && outside.erased > 0 {
                visits.entry(name.clone()).or_default().proof.get_or_insert(PlaceProof::OwnKey);
            }
        }
        visits
    }
}
