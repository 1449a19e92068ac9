//! Decides whether the row that has an account id is the account of a case, or a later one.

use std::collections::BTreeSet;

use jiff::SignedDuration;
use oblivio_core::plan::Plan;
use oblivio_core::time::read_time;
use oblivio_engine::accounts::Account;
use oblivio_engine::{Identifier, Note};

use super::{Case, CaseState};

impl Case {
    /// Whether a row is the account that this case is about. `None` if nothing tells.
    pub fn is_about(
        &self,
        plan: &Plan,
        notes: &[Note],
        row: &Account,
        identifiers: &BTreeSet<Identifier>,
    ) -> Option<bool> {
        let (fingerprint, state) = (&self.fingerprint, self.state);
        if plan.subject.erase_recreated && matches!(state, CaseState::Erasing | CaseState::Settling)
        {
            return Some(true);
        }
        let doubt = fingerprint.is_key_reused.then_some(false);
        let never_left = state == CaseState::Erasing
            && fingerprint.had_row
            && !notes.iter().any(|note| note.is_of_account_row(plan));
        // Where Oblivio has not taken the row, it is either the same or the application's doing.
        let is_untaken = matches!(state, CaseState::Pending | CaseState::Unconfirmed) || never_left;
        match (fingerprint.has_created(&row.created), fingerprint.has_any(identifiers)) {
            (Some(true), Some(false)) if !is_untaken && self.may_follow(row) => doubt,
            (Some(false), Some(true)) if is_untaken && state != CaseState::Unconfirmed => doubt,
            (Some(is_same), _) => Some(is_same),
            (None, Some(true)) => Some(true),
            (None, Some(false)) if is_untaken || plan.leaves_tombstone() => doubt,
            (None, Some(false)) => Some(false),
            (None, None) if is_untaken => Some(true),
            (None, None) if plan.leaves_tombstone() && row.looks_erased => Some(true),
            (None, None) => doubt,
        }
    }

    /// Whether an account made after the erasure could have this `created`, which may be only a
    /// day.
    fn may_follow(&self, row: &Account) -> bool {
        let Some((created, began)) = read_time(&row.created).zip(self.began_at) else {
            return false;
        };
        let is_day = created.as_second() % (24 * 3600) == 0;
        began.duration_since(created)
            < SignedDuration::from_secs(if is_day { 48 * 3600 } else { 1 })
    }

    /// Whether the row is the tombstone that this case wrote.
    pub fn is_tombstone(
        &self,
        plan: &Plan,
        row: &Account,
        identifiers: &BTreeSet<Identifier>,
    ) -> bool {
        plan.leaves_tombstone()
            && self.state.is_erased()
            && self.looks_overwritten(plan, row, identifiers)
    }

    /// Whether the account's row has stopped being what it was.
    pub fn looks_overwritten(
        &self,
        plan: &Plan,
        row: &Account,
        identifiers: &BTreeSet<Identifier>,
    ) -> bool {
        // The application may have edited it. Only a restore undoes all of it, or brings a name
        // back; one column with someone else's address in it is an edit as likely as not.
        let has_name = self.fingerprint.has_any(identifiers) == Some(true);
        let is_undone =
            row.looks_untouched && (plan.subject.tombstone.len() > 1 || identifiers.is_empty());
        row.looks_erased || !(is_undone || has_name)
    }
}
