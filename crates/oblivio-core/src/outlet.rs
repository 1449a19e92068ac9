//! Stores and providers in a plan: which rows their keys and ids come from.

use crate::finding::Span;
use crate::policy::Fragment;
use crate::schema::{ColumnId, TableId};

/// A position in [`Plan::feeds`](crate::plan::Plan::feeds).
pub type FeedId = usize;

/// The cells of an erased row that templates are filled from.
#[derive(Clone, Debug)]
pub struct Feed {
    /// The state knows it by this. It does not change when the text around the placeholders is mended.
    pub label: String,
    /// The table.
    pub table: TableId,
    /// A column for each placeholder.
    pub columns: Vec<ColumnId>,
    /// Which rows count.
    pub when: Option<Fragment>,
    /// Where the first template with these cells is in the policy.
    pub span: Span,
}
