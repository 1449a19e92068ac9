//! What trying a draft on a few accounts has shown. It names places and kinds, and never a value.

use std::collections::BTreeSet;

use oblivio_core::naming::Detail;
use oblivio_core::schema::{ColumnId, TableId};

/// What erasing a few accounts by a draft would do wrong.
#[derive(Clone, Debug, Default)]
pub struct Rehearsal {
    /// What would be left of them.
    pub leftovers: BTreeSet<Leftover>,
    /// The tables that would lose rows which point at another account too.
    pub shared_losses: BTreeSet<TableId>,
    /// How many of them would be refused.
    pub refused: usize,
}

/// One kind of value that would be left in one column.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Leftover {
    /// The table.
    pub table: TableId,
    /// The column.
    pub column: ColumnId,
    /// What the value is. `None` for the account id.
    pub detail: Option<Detail>,
    /// How it stands in its cell.
    pub shape: Shape,
}

/// How a value stands in a cell.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Shape {
    /// It is the whole cell.
    Whole,
    /// It follows an `@`.
    Mention,
    /// It is the value of a member with this name.
    Member(String),
    /// It is somewhere else in the text.
    Inside,
}
