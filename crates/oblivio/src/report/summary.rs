//! Where an account and its case stand.

use std::collections::BTreeMap;

use jiff::Timestamp;
use oblivio_core::value::Key;
use oblivio_engine::Counts;
use serde::Serialize;

use super::Status;
use crate::case::{
    AccountId, Attention, AttentionKind, Case, CaseState, Happening, Hold, Outside, OwedStep,
    Restrictions, Scan, outlets_of, revision,
};
use crate::error::{Error, Result};
use crate::state::State;

/// Where an account and its case stand, after whatever the call did.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Summary {
    /// Which of the given ids this is about, counted from 1.
    pub position: usize,
    /// The case, if there is one.
    pub case: Option<String>,
    /// Its state.
    pub state: Option<CaseState>,
    /// Whether this call changed anything. A repeated request or cancel does not.
    pub changed: bool,
    /// Whether it is about a guest, who has an identifier and no account.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_guest: bool,
    /// When the request arrived.
    pub received_at: Option<Timestamp>,
    /// By when it must be answered.
    pub deadline_at: Option<Timestamp>,
    /// When it was answered: when the rows had gone with no residue known, or it was withdrawn.
    pub completed_at: Option<Timestamp>,
    /// When it was opened.
    pub opened_at: Option<Timestamp>,
    /// When its cancel window ends.
    pub due_at: Option<Timestamp>,
    /// Whether a cancel is still taken: while it is pending, and after an erasure that failed with
    /// nothing lost.
    pub can_be_cancelled: bool,
    /// When the erasure began.
    pub began_at: Option<Timestamp>,
    /// When the rows were gone.
    pub erased_at: Option<Timestamp>,
    /// When it was closed or cancelled.
    pub closed_at: Option<Timestamp>,
    /// What happens next, and when.
    pub next: Option<String>,
    /// Why it cannot go on, if it cannot.
    pub attention: Option<Attention>,
    /// Whether the account is suspended.
    pub suspended: bool,
    /// When its sessions were last revoked.
    pub revoked_at: Option<Timestamp>,
    /// The hold on it, whose reason is not for the person's eyes.
    pub hold: Option<Hold>,
    /// Whether it is under a hold, which a list says too. It is not in the JSON.
    #[serde(skip)]
    pub is_held: bool,
    /// Whether another account had its id at the last pass, and was left alone. It is not in the JSON.
    #[serde(skip)]
    pub is_id_taken: bool,
    /// Stands for its hold, its suspension and what its case waits for, as they are now: see
    /// [`Origin::if_revision`](crate::Origin::if_revision).
    pub revision: String,
    /// How many deliveries of events about it are outstanding.
    pub undelivered: u64,
    /// The counts so far, by table.
    pub tables: BTreeMap<String, Counts>,
    /// The spaces that the account has left, as `table:key`. They are not in the JSON.
    #[serde(skip)]
    pub spaces: Vec<String>,
    /// Those of them that had no member left.
    #[serde(skip)]
    pub empty_spaces: Vec<String>,
    /// What has been done in each store and at each provider.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub outside: BTreeMap<String, Outside>,
    /// The last search for residue.
    pub scan: Option<Scan>,
    /// All that happened, oldest first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub history: Vec<Happening>,
    /// Why the call was refused.
    pub refused: Option<String>,
    /// What failed.
    pub error: Option<String>,
    /// What else the operator should know.
    pub warnings: Vec<String>,
    /// `refused` or `error`, with all that is known of it.
    #[serde(skip)]
    pub(crate) cause: Option<Error>,
}

impl Summary {
    /// How the call fared.
    pub fn status(&self) -> Status {
        match (&self.error, &self.refused) {
            (Some(_), _) => Status::Failed,
            (_, Some(_)) => Status::Refused,
            _ => Status::Done,
        }
    }

    /// For a call about one account, whose caller should not have to look for a refusal.
    pub(crate) fn only(mut all: Vec<Self>) -> Result<Self> {
        let summary = all.pop().unwrap_or_default();
        match (&summary.error, &summary.refused) {
            (Some(error), _) => Err(Error::failed(error).in_case(summary.case)),
            (_, Some(why)) => Err(summary.cause.unwrap_or_else(|| Error::refused(why))),
            _ => Ok(summary),
        }
    }

    /// The refusal or the failure that it reports, as a call about one account would return it.
    pub fn into_result(self) -> Result<Self> {
        Self::only(vec![self])
    }

    /// For an account of which nothing is known but that the call stopped.
    pub(crate) fn stopped(error: Error) -> Self {
        let (text, mut summary) = (Some(error.to_string()), Self::default());
        *if error.is_refusal() { &mut summary.refused } else { &mut summary.error } = text;
        Self { cause: Some(error), ..summary }
    }

    /// Adds warnings, unless the call stopped.
    pub(crate) fn warn(&mut self, warnings: &[String]) {
        self.warnings.extend(warnings.iter().filter(|_| self.cause.is_none()).cloned());
    }

    fn of(named: NamedAccount, restrictions: Restrictions, undelivered: u64) -> Self {
        let NamedAccount { position, key, case, outcome } = named;
        let ended =
            outcome.map_or_else(Self::stopped, |changed| Self { changed, ..Self::default() });
        let revision = revision(&restrictions, case.as_ref());
        let Restrictions { suspension, revoked_at, hold } = restrictions;
        let summary = Self {
            position: position + 1,
            is_guest: key.is_guest(),
            suspended: suspension.is_some(),
            is_held: hold.is_some(),
            revoked_at,
            hold,
            revision,
            undelivered,
            ..ended
        };
        let Some(case) = case else { return summary };
        Self {
            next: next(&case, summary.hold.is_some()),
            suspended: summary.suspended
                && !case.waits_for(AttentionKind::SwitchedOn)
                && !case.owes.contains(&OwedStep::Suspend),
            revoked_at: summary.revoked_at.filter(|_| !case.owes.contains(&OwedStep::Revoke)),
            can_be_cancelled: case.can_be_cancelled(),
            is_id_taken: case.is_key_taken,
            received_at: Some(case.received()),
            deadline_at: case.deadline_at,
            completed_at: case.completed_at(),
            case: Some(case.id),
            state: Some(case.state),
            opened_at: Some(case.opened_at),
            due_at: Some(case.due_at),
            began_at: case.began_at,
            erased_at: case.erased_at,
            closed_at: case.closed_at,
            attention: case.attention,
            tables: case.changes.tables,
            spaces: case.changes.spaces.clone(),
            empty_spaces: case.changes.empty_spaces.clone(),
            outside: case.outside,
            scan: case.scan,
            history: case.history,
            ..summary
        }
    }

    /// For a call about one account.
    pub(crate) async fn of_one(state: Option<&State>, named: NamedAccount) -> Result<Self> {
        Self::only(Self::of_all(state, vec![named]).await?)
    }

    pub(crate) async fn of_all(
        state: Option<&State>,
        named: Vec<NamedAccount>,
    ) -> Result<Vec<Self>> {
        let keys = NamedAccount::canonical_ids(&named);
        let (restrictions, undelivered) = match state {
            Some(state) => (state.restrictions(&keys).await?, state.undelivered(&keys).await?),
            None => (vec![Restrictions::default(); keys.len()], vec![0; keys.len()]),
        };
        let all = named.into_iter().zip(restrictions).zip(undelivered);
        Ok(all
            .map(|((named, restrictions), undelivered)| Self::of(named, restrictions, undelivered))
            .collect())
    }
}

fn next(case: &Case, is_held: bool) -> Option<String> {
    Some(match (case.state, case.passes.as_slice()) {
        _ if case.within.is_some() => {
            "the worker finds out whether the application's transaction committed".to_owned()
        }
        _ if case.owes_access() => {
            "the worker suspends the account and revokes its sessions".to_owned()
        }
        _ if case.owes.contains(&OwedStep::Reinstate) => {
            "the worker reinstates the account".to_owned()
        }
        (CaseState::Pending | CaseState::Erasing | CaseState::Settling, _) if is_held => {
            "nothing is erased until the hold is lifted".to_owned()
        }
        (CaseState::Pending, _) if case.unstarted_window.is_some() => {
            "the worker starts the cancel window once the clocks agree".to_owned()
        }
        (CaseState::Erasing, _) if case.is_intact => {
            "the worker tries again; nothing is lost yet, so it can still be cancelled".to_owned()
        }
        (CaseState::Pending, _) => format!(
            "the worker erases it from {:.0} on; until then it can be cancelled",
            case.due_at
        ),
        (CaseState::Erasing, _) => {
            "the worker, or `oblivio erase`, finishes the erasure".to_owned()
        }
        (CaseState::Settling, _) if !case.tasks.is_empty() => format!(
            "the worker closes it once the deletion at {} has finished",
            outlets_of(case.tasks.iter())
        ),
        (CaseState::Settling, [.., last]) => {
            format!("the worker erases it again, and closes it after {last:.0}")
        }
        (CaseState::Settling, []) => "the worker scans, and closes it if it is clean".to_owned(),
        _ => return None,
    })
}

/// An account that a call is about.
pub(crate) struct NamedAccount {
    /// Where the caller named it, counted from 0.
    pub position: usize,
    pub key: AccountId,
    pub case: Option<Case>,
    /// Whether the call changed anything for it, or why the call stopped.
    pub outcome: Result<bool>,
}

impl NamedAccount {
    pub fn new(key: AccountId, case: Option<Case>) -> Self {
        Self { position: 0, key, case, outcome: Ok(false) }
    }

    pub fn canonical_ids(all: &[Self]) -> Vec<Key> {
        all.iter().map(|named| named.key.canonical.clone()).collect()
    }
}
