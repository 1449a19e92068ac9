//! A policy as data, with tables and columns given by position.

use super::condition::Condition;
use super::database::Value;
use super::embedded::{Path, Pattern};

/// What a tombstone's address is set to. The model leaves the token unfilled.
pub const UNIQUE_ADDRESS: &str = "{unique}@erased.invalid";

/// The period of every retention rule. It runs out long after [`RECENT`], and has for [`PAST`].
pub const RETENTION: &str = "40y";

/// A moment whose retention period is over, as a date and as a Unix time.
pub const PAST: (&str, i64) = ("1980-06-01", 328_665_600);

/// A moment whose retention period is still running, as a date and as a Unix time.
pub const RECENT: (&str, i64) = ("2025-06-01", 1_748_736_000);

/// Everything in `oblivio.toml` that the generator varies.
#[derive(Clone, Debug, Default)]
pub struct Policy {
    /// What is written to the subject's row. With nothing, the row is deleted.
    pub tombstone: Vec<Write>,
    pub keep_one: Option<Condition>,
    pub aliases: Option<Aliases>,
    pub references: Vec<Reference>,
    pub space: Option<Space>,
    pub recounts: Vec<Recount>,
}

/// One entry of `set`, or of `clear` when the value is NULL.
#[derive(Clone, Debug)]
pub struct Write {
    pub column: usize,
    pub value: Value,
}

/// A table of further addresses for the `email` identifier.
#[derive(Clone, Debug)]
pub struct Aliases {
    pub table: usize,
    pub user: usize,
    pub address: usize,
    pub when: Condition,
}

/// A column, or several, with its list of rules.
#[derive(Clone, Debug)]
pub struct Reference {
    pub table: usize,
    pub columns: Vec<usize>,
    /// Whether a foreign key is declared on it.
    pub declared: bool,
    pub rules: Vec<Rule>,
}

/// One rule of a list.
#[derive(Clone, Debug)]
pub struct Rule {
    pub action: Action,
    pub target: Target,
    pub place: Place,
    pub when: Option<Condition>,
    pub writes: Vec<Write>,
    pub retain: Option<Retain>,
}

impl Rule {
    /// A rule on the whole column, with no options.
    pub fn new(action: Action, target: Target) -> Self {
        Self { action, target, place: Place::Column, when: None, writes: Vec::new(), retain: None }
    }
}

/// What a rule does.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Action {
    Delete,
    Detach,
    /// `detach` with `replace_with`. `on_conflict` holds the unique key that rows may collide on.
    Replace {
        with: Value,
        on_conflict: Option<Vec<usize>>,
    },
    Keep,
    Block,
    DeleteTarget,
}

/// What a rule points at.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Target {
    Rows { table: usize, columns: Vec<usize> },
    Email,
}

/// Where in the column the reference lies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    Column,
    Path(Path),
    Pattern(Pattern),
}

/// Where a retention period is counted from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Retain {
    FromErasure,
    From(usize),
}

/// A table of spaces and the table of their members.
#[derive(Clone, Debug)]
pub struct Space {
    pub table: usize,
    pub members: usize,
    pub member_space: usize,
    pub member_user: usize,
    pub order: Option<usize>,
    pub eligible: Option<Condition>,
    pub owner: Owner,
    pub promote: Option<Vec<Write>>,
    pub delete_empty: bool,
}

/// How a space's owners are known.
#[derive(Clone, Debug)]
pub enum Owner {
    /// A condition on the member's row.
    Member(Condition),
    /// A column of the space's row.
    Column(usize),
}

/// A figure on `table` about the rows of `child` whose column `via` points at its key.
#[derive(Clone, Debug)]
pub struct Recount {
    pub table: usize,
    pub column: usize,
    pub child: usize,
    pub via: usize,
    /// The child's column to add up. Without one, rows are counted.
    pub sum: Option<usize>,
    pub when: Option<Condition>,
}
