//! A policy bound to a schema: every name looked up, every default filled in.

use crate::finding::Span;
use crate::matching::{Equality, Inside, JsonPath};
use crate::outlet::{Feed, FeedId};
use crate::policy::{Action, Expr, Fragment, Stage, Throttle};
use crate::schema::{ColumnId, Index, Schema, Table, TableId};
use crate::time::Period;

/// A position in [`Plan::targets`].
pub type TargetId = usize;
/// A position in [`Plan::references`].
pub type ReferenceId = usize;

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
    /// The figures to redo.
    pub recounts: Vec<Recount>,
    /// Columns that look like references but have no rule, for the verifier.
    pub suspects: Vec<Suspect>,
    /// What the scan leaves out.
    pub skips: Vec<Skip>,
    /// The tables whose deleted keys are kept for the application.
    pub recorded: Vec<TableId>,
    /// Those of them that a part has asked for.
    pub recorded_for_parts: Vec<TableId>,
    /// The cells that stores and providers need.
    pub feeds: Vec<Feed>,
    /// For each of the policy's outlets, the feed of each template. `None` if one does not fit the schema.
    pub outlets: Vec<Option<Vec<FeedId>>>,
    /// Whether the rules that revoke are all sound, even if others have errors.
    pub can_revoke: bool,
    /// How hard an erasure works.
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

    /// Whether the subject's row stays.
    pub fn leaves_tombstone(&self) -> bool {
        !self.subject.tombstone.is_empty()
    }

    /// Whether the scan leaves out this column.
    pub fn is_skipped(&self, table: TableId, column: ColumnId) -> bool {
        let covers = |skip: &Skip| skip.column.is_none_or(|skipped| skipped == column);
        self.skips.iter().any(|skip| skip.tables.contains(&table) && covers(skip))
    }
}

/// What an account is.
#[derive(Clone, Debug)]
pub struct Subject {
    /// Its table.
    pub table: TableId,
    /// Its key.
    pub key: ColumnId,
    /// The key as something to point at.
    pub target: TargetId,
    /// Which rows are accounts.
    pub when: Option<Fragment>,
    /// What must hold of at least one account.
    pub keep_one: Option<Fragment>,
    /// Tells it from a later account with its key.
    pub created: Option<ColumnId>,
    /// Holds what the application's tokens call it, if that is not its key.
    pub login: Option<ColumnId>,
    /// Whether a row that gets its key while its case settles is the same account, made again.
    pub erase_recreated: bool,
    /// What switches it off.
    pub suspend: Vec<Write>,
    /// What turns its row into a tombstone. Empty if the row is deleted.
    pub tombstone: Vec<Write>,
    /// The other things that it is known by.
    pub identifiers: Vec<Identifier>,
    /// Where the policy names its table.
    pub span: Span,
}

/// A kind of value that names a person, such as their addresses.
#[derive(Clone, Debug)]
pub struct Identifier {
    /// Its values as something to point at.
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
    /// The references to it.
    pub references: Vec<ReferenceId>,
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
    /// Whether its rows can be deleted unseen, by one statement: nothing points at them, no other
    /// rule could stand in the way, and SQL compares the values exactly as Oblivio does.
    pub sweepable: bool,
    /// Whether the erasure itself could change the conditions' answers, so that they must be
    /// remembered instead of asked again.
    pub volatile: bool,
    /// Its place in the policy.
    pub span: Span,
}

impl Reference {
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
    /// The other columns to overwrite.
    pub writes: Vec<Write>,
    /// The clock that starts.
    pub retention: Option<Retention>,
    /// When else it runs.
    pub at: Option<Stage>,
}

impl Rule {
    /// A rule with no options.
    pub(crate) fn plain(action: Action, detached: Vec<ColumnId>) -> Self {
        Self {
            action,
            when: None,
            reason: None,
            detached,
            replace_with: None,
            delete_on_conflict: false,
            writes: Vec::new(),
            retention: None,
            at: None,
        }
    }

    /// Whether a row under this rule can be erased, now or when its clock ends.
    pub fn can_erase(&self) -> bool {
        self.action == Action::Delete || self.delete_on_conflict || self.retention.is_some()
    }

    /// Whether it leaves a row exactly as it is, for good.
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

/// What an erasure needs of one table.
#[derive(Clone, Debug, Default)]
pub struct TablePlan {
    /// Its group in [`Plan::order`], if its rows can be erased.
    pub group: Option<usize>,
    /// Whether its rows can point at each other, directly or through other tables.
    pub cyclic: bool,
    /// Whether its rows can be put on a clock.
    pub clocked: bool,
    /// The targets among its columns.
    pub targets: Vec<TargetId>,
    /// Its references that matter when one of its own rows is erased: those to accounts, and
    /// those with `delete_target`.
    pub outgoing: Vec<ReferenceId>,
    /// The columns to read of each row found, its identity first.
    pub carried: Vec<ColumnId>,
}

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

/// Columns, and what they point at.
#[derive(Clone, Debug)]
pub struct Link {
    /// The columns, in the order of the target's.
    pub columns: Vec<ColumnId>,
    /// The target.
    pub target: TargetId,
}

/// A figure on a parent that sums up its children.
#[derive(Clone, Debug)]
pub struct Recount {
    /// `table.column` of the figure. The state knows it by this.
    pub label: String,
    /// The parent's table.
    pub table: TableId,
    /// The figure's column.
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
}

/// A line of `[scan] skip`.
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

/// SQL or a value from the policy, for the database to judge.
#[derive(Clone, Debug)]
pub struct Probe {
    /// The table whose row it sees.
    pub table: TableId,
    /// What to try.
    pub kind: ProbeKind,
    /// Its place in the policy.
    pub span: Span,
}

/// The sorts of [`Probe`].
#[derive(Clone, Debug)]
pub enum ProbeKind {
    /// A condition.
    Condition(Fragment),
    /// An `ORDER BY` list.
    Order(Fragment),
    /// A value for a column.
    Write(Write),
}
