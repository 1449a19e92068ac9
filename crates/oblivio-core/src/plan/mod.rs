//! A policy bound to a schema: every name looked up, every default filled in.

mod export;
pub mod outlet;
mod personal;
mod references;
mod shared;
mod stages;
mod subject;

pub use export::{Export, ExportLink, ExportedTable, LinkEnd};
use outlet::{TemplateInput, TemplateInputId};
pub use personal::{Details, Kept, StandIn, Undecided};
pub use references::{
    Link, Reference, ReferenceId, Retention, Rule, Suspect, Target, TargetId, Write,
};
pub use shared::{Recount, Space};
pub use subject::{Identifier, Source, Subject};

use crate::finding::Span;
use crate::policy::{Fragment, Throttle};
use crate::schema::{ColumnId, Database, Schema, Table, TableId};

/// Everything that an erasure needs to know before it reads a row.
#[derive(Clone, Debug)]
pub struct Plan {
    /// The database's catalogue.
    pub schema: Schema,
    /// What an account is.
    pub subject: Subject,
    /// What columns can point at.
    pub targets: Vec<Target>,
    /// The columns that point, with their rules.
    pub references: Vec<Reference>,
    /// What is needed of each table of the schema.
    pub tables: Vec<TablePlan>,
    /// The erasable tables, children before parents. Those of one group point at each other.
    pub order: Vec<Vec<TableId>>,
    /// The things that accounts share.
    pub spaces: Vec<Space>,
    /// The counters to update.
    pub recounts: Vec<Recount>,
    /// Columns that look like references but have no rule, for the verifier.
    pub suspects: Vec<Suspect>,
    /// The personal columns of rows that stay, of which the policy says nothing.
    pub undecided: Vec<Undecided>,
    /// The columns that may keep the person's details.
    pub kept: Vec<Kept>,
    /// What the scan leaves out.
    pub skips: Vec<Skip>,
    /// The tables whose deleted keys are kept for the application.
    pub recorded: Vec<TableId>,
    /// Those of them that a part has asked for.
    pub recorded_for_parts: Vec<TableId>,
    /// The cells that stores and providers need.
    pub template_inputs: Vec<TemplateInput>,
    /// For each of the policy's outlets, the template input of each template. `None` if one does not fit the schema.
    pub outlets: Vec<Option<Vec<TemplateInputId>>>,
    /// Whether the rules that revoke are all sound, even if others have errors.
    pub can_revoke: bool,
    /// What a copy of a person's data holds. `None` if the policy does not say.
    pub export: Option<Export>,
    /// The limits on the load that an erasure causes.
    pub throttle: Throttle,
}

impl Plan {
    /// Whether the keys of rows deleted from the table with this label are kept.
    pub fn records(&self, table: &str) -> bool {
        self.recorded.iter().any(|id| self.table(*id).label == table)
    }

    /// A table of the schema.
    pub fn table(&self, id: TableId) -> &Table {
        &self.schema.tables[id]
    }

    /// `table.column` of a reference, for a message.
    pub fn place(&self, reference: ReferenceId) -> String {
        let reference = &self.references[reference];
        self.table(reference.table).place(&reference.columns)
    }

    /// The references that point at rows of a table.
    pub fn references_into(&self, table: TableId) -> impl Iterator<Item = ReferenceId> {
        let targets = self.tables[table].targets.iter();
        targets.flat_map(|target| &self.targets[*target].references).copied()
    }

    /// Whether a reference points at a table of another database.
    pub fn crosses(&self, reference: ReferenceId) -> bool {
        let reference = &self.references[reference];
        let parent = self.targets[reference.target].table;
        parent.is_some_and(|it| self.table(it).database != self.table(reference.table).database)
    }

    /// The database that a table is in.
    pub fn database_of(&self, table: TableId) -> &Database {
        &self.schema.databases[self.table(table).database]
    }

    /// Whether a rule changes rows for the length of the cancel window.
    pub fn has_pauses(&self) -> bool {
        self.references.iter().flat_map(|it| &it.rules).any(|rule| !rule.pause.is_empty())
    }

    /// Whether the subject's row stays.
    pub fn leaves_tombstone(&self) -> bool {
        !self.subject.tombstone.is_empty()
    }

    /// Whether a rule can leave a row of this table as a tombstone.
    pub fn has_tombstones(&self, table: TableId) -> bool {
        let own = self.references.iter().filter(|reference| reference.table == table);
        own.flat_map(|reference| &reference.rules).any(|rule| rule.is_tombstone)
    }

    /// Whether the scan leaves out this column.
    pub fn is_skipped(&self, table: TableId, column: ColumnId) -> bool {
        self.skips.iter().any(|skip| skip.covers(table, column))
    }
}

/// What an erasure needs of one table.
#[derive(Clone, Debug, Default)]
pub struct TablePlan {
    /// Its group in [`Plan::order`], if its rows can be erased.
    pub group: Option<usize>,
    /// Whether its rows can point at each other, directly or through other tables.
    pub cyclic: bool,
    /// Whether a rule can retain its rows for a period.
    pub has_retention: bool,
    /// The targets among its columns.
    pub targets: Vec<TargetId>,
    /// Its references that matter when one of its own rows is erased: those to accounts, and
    /// those with `delete_target`.
    pub outgoing: Vec<ReferenceId>,
    /// The columns to read of each row found, its identity first.
    pub carried: Vec<ColumnId>,
    /// Which of its columns are about an account's person, for each way in which a row is tied to one.
    pub details: Vec<Details>,
}

/// A line of `[scan] skip` or of `[ignore]`.
#[derive(Clone, Debug)]
pub struct Skip {
    /// The place, as the policy names it.
    pub label: String,
    /// The tables.
    pub tables: Vec<TableId>,
    /// The column, if not all of them.
    pub column: Option<ColumnId>,
    /// Why.
    pub reason: String,
}

impl Skip {
    /// Whether it is about this column, perhaps among others.
    pub fn covers(&self, table: TableId, column: ColumnId) -> bool {
        self.tables.contains(&table) && self.column.is_none_or(|only| only == column)
    }
}

/// SQL or a value from the policy, for the database to check.
#[derive(Clone, Debug)]
pub struct Probe {
    /// The table whose row it sees.
    pub table: TableId,
    /// What to try.
    pub kind: ProbeKind,
    /// Its place in the policy.
    pub span: Span,
}

/// The kinds of [`Probe`].
#[derive(Clone, Debug)]
pub enum ProbeKind {
    /// A condition.
    Condition(Fragment),
    /// A condition in `[export]`.
    ExportCondition(Fragment),
    /// An `ORDER BY` list.
    Order(Fragment),
    /// A value for a column.
    Write(Write),
}
