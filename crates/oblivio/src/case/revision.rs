//! What an operator saw, so that a decision can be refused once that has changed.
//!
//! A revision has one digest for each [`RevisionPart`], and a decision is judged only by its own: a
//! new scan does not keep a hold from being lifted.

use std::collections::BTreeSet;

use serde_json::json;
use sha2::{Digest, Sha256};

use super::Case;
use super::attention::AttentionKind;
use super::origin::Origin;
use super::restrictions::{Hold, Restrictions, Suspension};
use crate::error::{Error, Result, Stale};

/// The hexadecimal digits of each matter.
const DIGITS: usize = 8;

/// What a decision is about, as it is now.
#[derive(Clone, Copy)]
pub(crate) enum RevisionPart<'a> {
    Hold(Option<&'a Hold>),
    Suspension(Option<&'a Suspension>),
    /// What a case asks an operator to approve, to accept or to confirm.
    Review(Option<&'a Case>),
}

pub(crate) fn revision(restrictions: &Restrictions, case: Option<&Case>) -> String {
    let parts = [
        RevisionPart::Hold(restrictions.hold.as_ref()),
        RevisionPart::Suspension(restrictions.suspension.as_ref()),
        RevisionPart::Review(case),
    ];
    parts.map(RevisionPart::digest).concat()
}

/// Fails for text that is no revision.
pub(crate) fn ensure_well_formed(text: &str) -> Result<()> {
    match text.len() == 3 * DIGITS && text.bytes().all(|it| matches!(it, b'0'..=b'9' | b'a'..=b'f'))
    {
        true => Ok(()),
        false => Err(Error::argument(
            "that is not a revision; give the `revision` of the account's or the case's status",
        )),
    }
}

impl RevisionPart<'_> {
    /// It is of times, counts and places only, so it cannot confirm a guess about the person.
    fn digest(self) -> String {
        let facts = match self {
            Self::Hold(hold) => json!(hold.map(|hold| (hold.since, hold.count))),
            Self::Suspension(suspension) => json!(suspension.map(|it| &it.stored)),
            Self::Review(case) => json!(case.map(|case| {
                let found = case.scan.as_ref().map(|scan| &scan.verdict);
                let found = found.map(|verdict| (&verdict.residue, &verdict.unseen));
                let tasks = BTreeSet::from_iter(case.staff_tasks().map(|task| &task.id));
                (&case.id, case.others, case.waits_for(AttentionKind::Doubt), found, tasks)
            })),
        };
        hex::encode(&Sha256::digest(facts.to_string())[..DIGITS / 2])
    }

    /// Its place in a revision, and how a change of it is told.
    fn place(self) -> (usize, &'static str) {
        match self {
            Self::Hold(_) => (0, "a hold has been put on the account"),
            Self::Suspension(_) => (1, "the account has been suspended anew"),
            Self::Review(_) => (2, "what the case waits for has changed"),
        }
    }

    /// Refuses a caller who has named a revision in which this was different.
    pub fn ensure_as_seen(self, origin: &Origin) -> Result<()> {
        let Some(seen) = &origin.if_revision else { return Ok(()) };
        let (place, change) = self.place();
        match seen.get(place * DIGITS..(place + 1) * DIGITS) == Some(&self.digest()) {
            true => Ok(()),
            false => Err(Error::outdated(
                Stale::Changed,
                format!(
                    "{change} since you looked, so nothing was done; look again, and then decide"
                ),
            )),
        }
    }
}

/// Refuses a caller over HTTP who names no revision, although there is `more` than one thing that
/// they could mean.
pub(crate) fn ensure_named(origin: &Origin, more: &str) -> Result<()> {
    match origin.api_key.is_some() && origin.if_revision.is_none() {
        true => Err(Error::outdated(
            Stale::Changed,
            format!(
                "{more}, so nothing was done; look again, and send its `revision` as `if_revision`"
            ),
        )),
        false => Ok(()),
    }
}
