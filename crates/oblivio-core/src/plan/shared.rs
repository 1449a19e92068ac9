//! Rows that an account shares with others: spaces and counters.

use super::{Link, ReferenceId, Write};
use crate::finding::Span;
use crate::policy::Fragment;
use crate::schema::{ColumnId, TableId};

/// Something shared by members.
#[derive(Clone, Debug)]
pub struct Space {
    /// Its table.
    pub table: TableId,
    /// The table of memberships.
    pub members: TableId,
    /// How a membership names the space.
    pub space: Link,
    /// How a membership names the account.
    pub user: Link,
    /// Which memberships count.
    pub when: Option<Fragment>,
    /// Who comes first as heir.
    pub order: Option<Fragment>,
    /// Who can be heir.
    pub eligible: Option<Fragment>,
    /// Which members are owners.
    pub owner: Option<Fragment>,
    /// The space's own column for its owner.
    pub owner_column: Option<ReferenceId>,
    /// What is set on the heir's membership. `None` if the last owner cannot leave.
    pub promote: Option<Vec<Write>>,
    /// Whether an emptied space is erased.
    pub delete_empty: bool,
    /// Its place in the policy.
    pub span: Span,
}

/// A counter on a parent row, which is computed from its children.
#[derive(Clone, Debug)]
pub struct Recount {
    /// `table.column` of the counter. The state knows it by this.
    pub label: String,
    /// The parent's table.
    pub table: TableId,
    /// The counter's column.
    pub column: ColumnId,
    /// The children's table.
    pub children: TableId,
    /// How a child names its parent.
    pub of: Link,
    /// The aggregate, if not a count.
    pub value: Option<Fragment>,
    /// Which children count.
    pub when: Option<Fragment>,
    /// Its place in the policy.
    pub span: Span,
}
