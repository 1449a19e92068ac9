//! An erasure in the caller's transaction, and what the account's row says about its outcome.

use jiff::Timestamp;
use oblivio_engine::accounts::{Account, TombstoneCell};
use oblivio_engine::{Changes, Note, Record, RetainedRow};
use serde::{Deserialize, Serialize};

/// An erasure in the caller's transaction. None of it counts until the commit is seen.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Within {
    /// Differs from every other attempt's.
    pub attempt: String,
    pub transaction: String,
    /// Whether `transaction` names the erasure's own savepoint, and so has committed only if the
    /// erasure has.
    #[serde(default)]
    pub is_savepoint: bool,
    /// When its last statement had run.
    #[serde(default)]
    pub ended_at: Option<Timestamp>,
    /// The cells that the tombstone changed.
    #[serde(default)]
    pub overwritten: Vec<Overwritten>,
    /// Whether an operator said that the transaction committed.
    #[serde(default)]
    pub is_accepted: bool,
    pub changes: Changes,
    pub notes: Vec<Note>,
    pub clocks: Vec<RetainedRow>,
    pub records: Vec<Record>,
}

/// Digests of one cell, as the database had it. A trigger or the column's type may have altered what
/// was written.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Overwritten {
    column: String,
    before: String,
    after: String,
    is_token: bool,
}

impl Overwritten {
    /// The cells that differ between two readings of a row.
    pub fn between(before: Vec<TombstoneCell>, after: Vec<TombstoneCell>) -> Vec<Self> {
        let changed = before.into_iter().zip(after).filter(|(old, new)| old.digest != new.digest);
        let cell = |(old, new): (TombstoneCell, TombstoneCell)| Self {
            column: old.column,
            before: old.digest,
            after: new.digest,
            is_token: old.is_token,
        };
        changed.map(cell).collect()
    }
}

/// What an account's row shows of an erasure that was to leave a tombstone.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum RowEvidence {
    Erased,
    Untouched,
    /// The application has written so much since then that the row fits both.
    Unclear,
}

impl Within {
    pub fn evidence(&self, row: &Account, cells: &[TombstoneCell]) -> RowEvidence {
        if self.overwritten.is_empty() {
            return match (row.looks_erased, self.changes.tables.is_empty()) {
                (false, _) => RowEvidence::Untouched,
                // The call never returned.
                (true, true) => RowEvidence::Unclear,
                (true, false) => RowEvidence::Erased,
            };
        }
        let has = |column: &str, digest: &str| {
            cells.iter().any(|cell| cell.column == column && cell.digest == digest)
        };
        let has_old = self.overwritten.iter().any(|it| has(&it.column, &it.before));
        let new = Vec::from_iter(self.overwritten.iter().filter(|it| has(&it.column, &it.after)));
        match (has_old, !new.is_empty()) {
            _ if new.iter().any(|it| it.is_token) => RowEvidence::Erased,
            (false, true) => RowEvidence::Erased,
            (true, false) => RowEvidence::Untouched,
            _ => RowEvidence::Unclear,
        }
    }
}
