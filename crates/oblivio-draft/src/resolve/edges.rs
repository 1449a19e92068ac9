//! A column that points at a table, and what says so.

use oblivio_core::naming::stem;
use oblivio_core::schema::{ColumnId, TableId};

use crate::evidence::facts::Facts;

/// What says that a column points where it does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Evidence {
    ForeignKey,
    /// A name that plainly says so, or any name with values that agree.
    Name,
    /// A name that suggests it, and no data either way.
    Guess,
    /// Values that could be nothing else.
    Data,
    /// Another column names the table.
    Type,
    /// The table copies the parent's rows, as a history or a full-text index does.
    Copy,
}

#[derive(Clone, Debug)]
pub(crate) struct Edge {
    pub table: TableId,
    pub columns: Vec<ColumnId>,
    pub parent: TableId,
    pub key: Vec<ColumnId>,
    pub evidence: Evidence,
    /// The column's name without `_id`.
    pub stem: String,
    /// A table that it could point at just as well.
    pub rival: Option<TableId>,
    /// Whether it is a JSON list of keys.
    pub is_list: bool,
    /// With [`Evidence::Type`]: which rows point at this parent.
    pub when: Option<String>,
    /// The SQL literals by which `when` names the parent.
    pub type_names: Vec<String>,
}

impl Edge {
    pub fn new(
        facts: &Facts,
        table: TableId,
        column: ColumnId,
        parent: TableId,
        evidence: Evidence,
    ) -> Option<Self> {
        let key = facts.key_of(parent).filter(|_| facts.schema.can_point(table, parent))?;
        let name = facts.name(table, column);
        let stem = stem(name).unwrap_or(name).to_owned();
        Some(Self {
            table,
            columns: vec![column],
            parent,
            key: vec![key],
            evidence,
            stem,
            rival: None,
            is_list: false,
            when: None,
            type_names: Vec::new(),
        })
    }

    /// The column that `detach` changes.
    pub fn column(&self) -> ColumnId {
        self.columns[self.columns.len() - 1]
    }
}
