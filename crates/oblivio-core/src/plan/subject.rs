//! What an account is, and the other values that name its person.

use super::{ReferenceId, TargetId, Write};
use crate::finding::Span;
use crate::policy::Fragment;
use crate::schema::{ColumnId, TableId};

/// What an account is.
#[derive(Clone, Debug)]
pub struct Subject {
    /// Its table.
    pub table: TableId,
    /// The column of the account id.
    pub key: ColumnId,
    /// The account id, as a target of references.
    pub target: TargetId,
    /// Which rows are accounts.
    pub when: Option<Fragment>,
    /// A condition that at least one remaining account must match.
    pub keep_one: Option<Fragment>,
    /// The column that tells an account from a later one with the same id.
    pub created: Option<ColumnId>,
    /// The column that the application's tokens name the account by, if that is not the account id.
    pub login: Option<ColumnId>,
    /// Whether a row that gets the account's id while its case settles counts as the same account.
    pub erase_recreated: bool,
    /// The writes that suspend an account.
    pub suspend: Vec<Write>,
    /// What turns its row into a tombstone. Empty if the row is deleted.
    pub tombstone: Vec<Write>,
    /// The other values that name its person, such as e-mail addresses.
    pub identifiers: Vec<Identifier>,
    /// Where the policy names its table.
    pub span: Span,
}

/// A kind of value that names a person, such as their addresses.
#[derive(Clone, Debug)]
pub struct Identifier {
    /// Its values, as a target of references.
    pub target: TargetId,
    /// Where they are read.
    pub sources: Vec<Source>,
}

/// A column that holds identifiers.
#[derive(Clone, Debug)]
pub struct Source {
    /// Its table.
    pub table: TableId,
    /// The column.
    pub column: ColumnId,
    /// Which rows count.
    pub when: Option<Fragment>,
    /// What ties a row to its account. `None` in the account's own row.
    pub via: Option<ReferenceId>,
}
