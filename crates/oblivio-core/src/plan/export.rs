//! What a copy of a person's data holds.

use super::{ReferenceId, TargetId};
use crate::finding::Span;
use crate::policy::Fragment;
use crate::schema::{ColumnId, TableId};

/// `[export]`, with its names resolved.
#[derive(Clone, Debug, Default)]
pub struct Export {
    /// The tables with rows to copy: the accounts' table first, and then by name.
    pub tables: Vec<ExportedTable>,
    /// The tables that are left out, each with the reason.
    pub left_out: Vec<(TableId, String)>,
    /// The tables that need a decision, and have none.
    pub undecided_tables: Vec<TableId>,
}

impl Export {
    /// What is copied of a table, if anything is.
    pub fn table(&self, id: TableId) -> Option<&ExportedTable> {
        self.tables.iter().find(|it| it.table == id)
    }
}

/// The rows and columns that are copied from one table.
#[derive(Clone, Debug)]
pub struct ExportedTable {
    /// The table.
    pub table: TableId,
    /// A row is copied if any of these holds. The accounts' table has none.
    pub links: Vec<ExportLink>,
    /// A condition that the row must meet too.
    pub when: Option<Fragment>,
    /// The columns that are copied.
    pub columns: Vec<ColumnId>,
    /// The columns that are left out.
    pub omitted: Vec<ColumnId>,
    /// The columns that are neither.
    pub undecided: Vec<ColumnId>,
    /// The references that say which account a row belongs to.
    pub owners: Vec<ReferenceId>,
    /// Its place in the policy.
    pub span: Span,
}

/// One way in which a row is the person's.
#[derive(Clone, Debug)]
pub struct ExportLink {
    /// The row's own columns.
    pub columns: Vec<ColumnId>,
    /// What they must equal.
    pub equal: LinkEnd,
    /// The reference that has the same columns and target, if a rule of it must apply to the row.
    pub reference: Option<ReferenceId>,
    /// A condition on the row.
    pub when: Option<Fragment>,
}

/// The other end of an [`ExportLink`].
#[derive(Clone, Debug)]
pub enum LinkEnd {
    /// The account's value of this target.
    Account(TargetId),
    /// One of the person's identifiers of this kind.
    Identifier(TargetId),
    /// Columns of the person's rows in another table.
    Rows {
        /// That table.
        table: TableId,
        /// Its columns.
        columns: Vec<ColumnId>,
        /// With `of`: the reference of that table, if a rule of it must apply.
        reference: Option<ReferenceId>,
        /// With `of`: a condition on that table's row.
        when: Option<Fragment>,
    },
}

impl ExportLink {
    /// The table whose rows decide, if it is about another table's.
    pub fn other_table(&self) -> Option<TableId> {
        match self.equal {
            LinkEnd::Rows { table, .. } => Some(table),
            _ => None,
        }
    }
}
