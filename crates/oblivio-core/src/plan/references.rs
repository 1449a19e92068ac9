//! Columns that point at erased rows, and the rules for the rows that have them.

use crate::finding::Span;
use crate::matching::{Equality, Inside, JsonPath};
use crate::policy::{Action, Expr, Fragment, Stage};
use crate::schema::{ColumnId, Index, Schema, Table, TableId};
use crate::time::Period;

/// A position in [`Plan::targets`](super::Plan::targets).
pub type TargetId = usize;

/// A position in [`Plan::references`](super::Plan::references).
pub type ReferenceId = usize;

/// Values of erased rows that other rows can hold.
#[derive(Clone, Debug)]
pub struct Target {
    /// `table.column` or `@identifier`. The state knows it by this.
    pub label: String,
    /// The table, unless this is an identifier.
    pub table: Option<TableId>,
    /// The columns of that table.
    pub columns: Vec<ColumnId>,
    /// How each part of a value compares.
    pub equality: Vec<Equality>,
    /// Whether at most one row has a value.
    pub unique: bool,
    /// Whether a row can point here after the value is gone, since no foreign key forbids it.
    pub unguarded: bool,
    /// Whether rows of another database can point here, and so can be restored apart from it.
    pub is_pointed_at_from_elsewhere: bool,
    /// The references to it.
    pub references: Vec<ReferenceId>,
}

impl Target {
    /// These columns of a table, with no reference to them yet.
    pub fn of(schema: &Schema, table: TableId, columns: &[ColumnId]) -> Self {
        let found = &schema.tables[table];
        Self {
            label: found.place(columns),
            table: Some(table),
            columns: columns.to_vec(),
            equality: columns.iter().map(|c| Equality::of(&found.columns[*c])).collect(),
            unique: found.is_unique(columns),
            unguarded: false,
            is_pointed_at_from_elsewhere: false,
            references: Vec::new(),
        }
    }
}

/// Columns, and what they point at.
#[derive(Clone, Debug)]
pub struct Link {
    /// The columns, in the order of the target's.
    pub columns: Vec<ColumnId>,
    /// The target.
    pub target: TargetId,
}

/// A column's rules for one target, path and pattern.
#[derive(Clone, Debug)]
pub struct Reference {
    /// Differs from every other reference's. The state knows it by this.
    pub label: String,
    /// The pointing table.
    pub table: TableId,
    /// The pointing columns, in the order of the target's.
    pub columns: Vec<ColumnId>,
    /// What they point at.
    pub target: TargetId,
    /// Where in the cell.
    pub inside: Inside,
    /// The first whose condition holds decides.
    pub rules: Vec<Rule>,
    /// Whether a foreign key is declared.
    pub foreign_key: bool,
    /// Whether that key is sure to be enforced, so that whatever a row points at exists.
    pub is_enforced: bool,
    /// Whether the pointing rows are found through an index.
    pub indexed: bool,
    /// Whether its rows can be deleted by one statement, without being read first: nothing points
    /// at them, no other rule could stand in the way, and SQL compares the values exactly as
    /// Oblivio does.
    pub sweepable: bool,
    /// Whether the erasure itself could change the conditions' answers, so that they must be
    /// remembered instead of asked again.
    pub volatile: bool,
    /// Its place in the policy.
    pub span: Span,
}

impl Reference {
    /// Whether any of its rules runs at `stage`.
    pub fn runs_at(&self, stage: Stage) -> bool {
        self.rules.iter().any(|rule| rule.at == Some(stage))
    }

    /// Whether any rule has this action.
    pub fn has(&self, action: Action) -> bool {
        self.rules.iter().any(|rule| rule.action == action)
    }
}

/// What happens to a row.
#[derive(Clone, Debug)]
pub struct Rule {
    /// The action.
    pub action: Action,
    /// The condition.
    pub when: Option<Fragment>,
    /// Why, in the policy's words.
    pub reason: Option<String>,
    /// The pointing columns that change when the row stops pointing.
    pub detached: Vec<ColumnId>,
    /// What they become, if not NULL.
    pub replace_with: Option<Expr>,
    /// Whether a row that would collide on a unique key is erased instead.
    pub delete_on_conflict: bool,
    /// Whether the row stays as a tombstone, so that the rules for what points at it apply.
    pub is_tombstone: bool,
    /// The other columns to overwrite.
    pub writes: Vec<Write>,
    /// The columns to overwrite for the length of the cancel window.
    pub pause: Vec<Write>,
    /// The retention period that starts.
    pub retention: Option<Retention>,
    /// When else it runs.
    pub at: Option<Stage>,
    /// Its place in the policy.
    pub span: Span,
}

impl Rule {
    /// A rule with no options.
    pub(crate) fn plain(action: Action, detached: Vec<ColumnId>, span: &Span) -> Self {
        Self {
            action,
            when: None,
            reason: None,
            detached,
            replace_with: None,
            delete_on_conflict: false,
            is_tombstone: false,
            writes: Vec::new(),
            pause: Vec::new(),
            retention: None,
            at: None,
            span: span.clone(),
        }
    }

    /// Whether a row under this rule can be erased, now or when its retention period ends.
    pub fn can_erase(&self) -> bool {
        self.action == Action::Delete
            || self.is_tombstone
            || self.delete_on_conflict
            || self.retention.is_some()
    }

    /// Whether it leaves a row unchanged, with no retention period.
    pub fn is_inert(&self) -> bool {
        self.action == Action::Keep && self.writes.is_empty() && self.retention.is_none()
    }

    /// The columns that change in a row that stays.
    pub fn written(&self) -> impl Iterator<Item = ColumnId> {
        let detached = self.detached.iter().filter(|_| self.action == Action::Detach);
        detached.copied().chain(self.writes.iter().map(|write| write.column))
    }

    /// The unique indexes of `table` that `replace_with` could break.
    pub fn collisions<'a>(&self, table: &'a Table) -> impl Iterator<Item = &'a Index> {
        table.indexes.iter().filter(move |index| {
            let mentions = |sql: &str| {
                let predicate = Fragment::parse(sql).ok();
                predicate.is_none_or(|p| self.written().any(|c| p.mentions(&table.columns[c].name)))
            };
            // Whether the changed row is in such a partial index, only the database can tell.
            self.replace_with.is_some()
                && index.unique
                && index.columns.iter().any(|column| self.detached.contains(column))
                && !index.predicate.as_deref().is_some_and(mentions)
        })
    }
}

/// How long a row stays.
#[derive(Clone, Debug)]
pub struct Retention {
    /// The period.
    pub period: Period,
    /// The column that it is counted from, if not from the erasure.
    pub from: Option<ColumnId>,
    /// Columns that do not change, and in which a later row with the same key would differ.
    pub steady: Vec<ColumnId>,
}

/// A value for a column, or for members of the JSON in it.
#[derive(Clone, Debug, PartialEq)]
pub struct Write {
    /// The column.
    pub column: ColumnId,
    /// The members.
    pub member: Option<JsonPath>,
    /// The value.
    pub value: Expr,
}

/// A column that looks like a reference.
#[derive(Clone, Debug)]
pub struct Suspect {
    /// Its table.
    pub table: TableId,
    /// The column.
    pub column: ColumnId,
    /// What it seems to point at.
    pub target: TargetId,
    /// Where in the cell.
    pub inside: Inside,
    /// The column that says which table the id is of, if there is one.
    pub type_column: Option<ColumnId>,
    /// The rule to add to the policy.
    pub fix: String,
}
