//! What an account is, and the other values that name its person.

use super::{ReferenceId, TargetId, Write};
use crate::finding::Span;
use crate::matching::{Inside, JsonPath};
use crate::policy::Fragment;
use crate::schema::{ColumnId, TableId};
use crate::value::Value;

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
    /// The other values that name its person, such as email addresses.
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
    /// Other places where an account has such a value, as it has a phone number in its addresses.
    /// They show only that a value is shared.
    pub other_holdings: Vec<Source>,
}

/// Where identifiers are read from.
#[derive(Clone, Debug)]
pub struct Source {
    /// Its table.
    pub table: TableId,
    /// The column, or those whose values are joined to make one.
    pub columns: Vec<ColumnId>,
    /// What they are joined with.
    pub join: String,
    /// The parts of the cell that hold the values, if it is not the whole cell.
    pub path: Option<JsonPath>,
    /// Which rows count.
    pub when: Option<Fragment>,
    /// What ties a row to its account. `None` in the account's own row.
    pub via: Option<ReferenceId>,
}

impl Source {
    /// Whether each value is one whole cell.
    pub fn is_whole(&self) -> bool {
        self.columns.len() == 1 && self.path.is_none()
    }

    /// The values in a row's `cells` of its columns. With one of them empty, nothing is joined.
    pub fn values(&self, cells: &[Value]) -> Vec<Value> {
        if let [cell] = cells {
            return Inside { path: self.path.clone(), ..Inside::WHOLE }.values_in(cell);
        }
        let parts = Vec::from_iter(cells.iter().map(|cell| cell.to_text().trim().to_owned()));
        let is_complete = parts.iter().all(|part| !part.is_empty());
        Vec::from_iter(is_complete.then(|| Value::Text(parts.join(&self.join))))
    }
}
