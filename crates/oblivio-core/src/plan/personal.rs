//! Where a person's own details are, and which of them the policy leaves in rows that stay.

use super::{ReferenceId, TargetId};
use crate::finding::Span;
use crate::naming::{Detail, Tie};
use crate::schema::{ColumnId, TableId};

/// The columns of a table that are about the person to whom a row is tied in one way.
#[derive(Clone, Debug)]
pub struct Details {
    /// What the row is to them.
    pub tie: Tie,
    /// The reference by which a rule reaches the row, if there is one.
    pub reference: Option<ReferenceId>,
    /// The column that says whose row it is, whatever the other columns hold, and what it points at.
    pub link: Option<(ColumnId, TargetId)>,
    /// The table that `link` points at, if it does not point at the account itself.
    pub through: Option<StandIn>,
    /// The columns.
    pub columns: Vec<(ColumnId, Detail)>,
}

impl Details {
    /// The column for the account's key, if the rows are accounts or earlier versions of them.
    pub fn account_link(&self) -> Option<ColumnId> {
        let is_account = self.reference.is_none() && self.through.is_none();
        self.link.filter(|_| is_account).map(|(column, _)| column)
    }
}

/// A table with one row for each account, at which other rows point in the account's place.
#[derive(Clone, Copy, Debug)]
pub struct StandIn {
    /// The table, such as `actors`.
    pub table: TableId,
    /// Its column that other rows point at.
    pub key: ColumnId,
    /// Its column that points at the account.
    pub link: ColumnId,
}

/// A column that looks personal, in a row that stays, of which the policy says nothing.
#[derive(Clone, Debug)]
pub struct Undecided {
    /// Its table.
    pub table: TableId,
    /// The column.
    pub column: ColumnId,
    /// What it seems to hold.
    pub detail: Detail,
    /// The reference whose rule keeps the row, and that rule's position. `None` for a tombstone.
    pub rule: Option<(ReferenceId, usize)>,
    /// Where that rule, or the accounts' table, is in the policy.
    pub span: Span,
    /// What to add to the policy.
    pub fix: String,
}

/// A column in which `[ignore]` lets the person's details stay.
#[derive(Clone, Debug)]
pub struct Kept {
    /// Its table.
    pub table: TableId,
    /// The column.
    pub column: ColumnId,
    /// Why, in the policy's words.
    pub reason: String,
}
