//! `oblivio.toml` as it is written: names are still text, and everything knows its place in the file.

mod databases;
pub mod drill;
pub(crate) mod export;
mod fragment;
mod lifecycle;
mod outlets;
mod parts;
mod reader;
mod rules;
mod sections;
pub mod serving;
mod syntax;
mod throttle;

use std::ops::Deref;

pub use databases::Database;
pub use fragment::{Fragment, quoted_length};
pub use lifecycle::{Events, Lifecycle};
pub use outlets::{Orphans, Outlet, Role};
use serde::{Deserialize, Serialize};
pub use syntax::{add_rule, bare_key, quoted, rule_key, rules_section, target_name};
pub use throttle::Throttle;

use crate::finding::{Findings, Span};
use crate::matching::{JsonPath, Pattern};
use crate::time::Period;
use crate::value::Value;

/// The largest policy that is read, in bytes.
pub const MAX_POLICY_BYTES: usize = 4 << 20;

/// Something with its place in the file.
#[derive(Clone, Debug)]
pub struct At<T> {
    /// The thing.
    pub value: T,
    /// Its place.
    pub span: Span,
}

impl<T> Deref for At<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}

/// The name of a table or column, not yet looked up.
pub type Name = At<String>;

/// A whole policy.
#[derive(Clone, Debug, Default)]
pub struct Policy {
    /// The parts that `include` names, and that have not been [added](Policy::add_part).
    pub absent_parts: Vec<Name>,
    /// `database.url`, if given. It may be `env:NAME`.
    pub database_url: Option<String>,
    /// `[databases]`.
    pub databases: Vec<Database>,
    /// `state.key`, if given. It may be `env:NAME`.
    pub state_key: Option<String>,
    /// `state.url`, if given. It may be `env:NAME`.
    pub state_url: Option<String>,
    /// `scan.url`, if given. It may be `env:NAME`.
    pub scan_url: Option<String>,
    /// `scan.every`, if given.
    pub scan_every: Option<Period>,
    /// `[lifecycle]`.
    pub lifecycle: Lifecycle,
    /// `[events]`, if given.
    pub events: Option<Events>,
    /// `[stores]`, then `[providers]`.
    pub outlets: Vec<Outlet>,
    /// `[drill]`, if given.
    pub drill: Option<drill::Drill>,
    /// `[auth]`, if given.
    pub auth: Option<serving::Auth>,
    /// `[mail]`, if given.
    pub mail: Option<serving::Mail>,
    /// `[page]`.
    pub page: serving::Page,
    /// `[serve]`.
    pub serve: serving::Serve,
    /// `[throttle]`.
    pub throttle: Throttle,
    /// The tables that parts name in `records`.
    pub(crate) recorded_for_parts: Vec<Name>,
    pub(crate) subject: Option<Subject>,
    pub(crate) review: Vec<(Name, String)>,
    pub(crate) rules: Vec<ColumnRules>,
    /// Where a missing rule belongs.
    pub(crate) rules_span: Option<Span>,
    pub(crate) spaces: Vec<Space>,
    pub(crate) recounts: Vec<Recount>,
    pub(crate) ignored: Vec<(Name, String)>,
    pub(crate) skipped: Vec<(Name, String)>,
    /// The entries of `[export]`, and then those of the parts.
    pub(crate) export: Vec<export::ExportEntry>,
    /// Where the policy's own `[export]` is, if it has one.
    pub(crate) export_span: Option<Span>,
}

impl Policy {
    /// Reads a policy. After an error in `findings`, the result holds the parts that were sound,
    /// so that they can still be checked.
    pub fn parse(source: &str, findings: &mut Findings) -> Self {
        let mut policy = sections::read(source, findings, |reader, root| reader.policy(root));
        policy.lifecycle.allow_for(&policy.outlets);
        policy
    }

    /// The tables, columns and schemas that `[rules]` and `[ignore]` name, as they are written.
    pub fn decided_places(&self) -> impl Iterator<Item = &str> {
        let ruled = self.rules.iter().map(|rules| &rules.place);
        ruled.chain(self.ignored.iter().map(|(name, _)| name)).map(|name| name.as_str())
    }

    /// Whether a rule points at an identifier.
    pub fn points_at_identifiers(&self) -> bool {
        let mut rules = self.rules.iter().flat_map(|column| &column.rules);
        rules.any(|rule| rule.to.as_ref().is_some_and(|to| to.starts_with('@')))
    }

    /// Whether it has `[export]`.
    pub fn exports(&self) -> bool {
        self.export_span.is_some()
    }

    /// Whether a request writes anything to the account's row to suspend it.
    pub fn suspends(&self) -> bool {
        self.subject.as_ref().is_some_and(|subject| !subject.suspend.is_empty())
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Subject {
    pub table: Name,
    pub key: Option<Name>,
    pub when: Option<At<Fragment>>,
    pub keep_one: Option<At<Fragment>>,
    pub created: Option<Name>,
    pub erase_recreated: bool,
    pub suspend: Vec<Assignment>,
    pub identifiers: Vec<(Name, Vec<Source>)>,
    pub tombstone: Vec<Assignment>,
}

/// Where one of the subject's identifiers is read from.
#[derive(Clone, Debug)]
pub(crate) struct Source {
    pub columns: Vec<Name>,
    pub join: Option<String>,
    pub path: Option<At<JsonPath>>,
    pub when: Option<At<Fragment>>,
    pub via: Option<Name>,
}

#[derive(Clone, Debug)]
pub(crate) struct ColumnRules {
    /// `table.column`, or `table.a, b`.
    pub place: Name,
    /// Empty if none could be read, which was reported.
    pub rules: Vec<At<Rule>>,
}

#[derive(Clone, Debug)]
pub(crate) struct Rule {
    pub action: Action,
    pub to: Option<Name>,
    pub when: Option<At<Fragment>>,
    pub reason: Option<String>,
    pub replace_with: Option<At<Expr>>,
    pub columns: Vec<Name>,
    pub delete_on_conflict: bool,
    pub is_tombstone: bool,
    pub writes: Vec<Assignment>,
    pub pause: Vec<Assignment>,
    pub retain_for: Option<Period>,
    pub retain_from: Option<Name>,
    pub path: Option<At<JsonPath>>,
    pub pattern: Option<At<Pattern>>,
    pub matches_name: bool,
    pub removes_item: bool,
    pub labels: Vec<Name>,
    pub at: Option<Stage>,
}

/// What happens to a row that points at an erased row.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Action {
    /// The row is erased.
    Delete,
    /// The row stays and stops pointing.
    Detach,
    /// The row stays and goes on pointing.
    Keep,
    /// The erasure is refused.
    Block,
    /// The other direction: the row pointed at is erased once nothing else needs it.
    DeleteTarget,
}

impl Action {
    pub(crate) const ALL: [Self; 5] =
        [Self::Delete, Self::Detach, Self::Keep, Self::Block, Self::DeleteTarget];

    /// The word that a policy uses.
    pub fn name(self) -> &'static str {
        match self {
            Self::Delete => "delete",
            Self::Detach => "detach",
            Self::Keep => "keep",
            Self::Block => "block",
            Self::DeleteTarget => "delete_target",
        }
    }
}

/// An earlier moment at which a rule runs as well.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    /// When deletion is asked for.
    Request,
    /// When sessions are revoked.
    Revoke,
    /// When the retention period of the row that it points at begins.
    Retain,
}

/// One entry of `set` or `clear`.
#[derive(Clone, Debug)]
pub(crate) struct Assignment {
    /// `column`, or `column$.member`.
    pub place: Name,
    pub value: At<Expr>,
}

/// A value to write.
#[derive(Clone, Debug, PartialEq)]
pub enum Expr {
    /// A number, text or NULL.
    Literal(Value),
    /// True or false, which each database spells in its own way.
    Boolean(bool),
    /// Text with [`UNIQUE`](crate::token::UNIQUE) in it.
    Unique(String),
    /// SQL that computes it.
    Sql(Fragment),
}

impl Expr {
    /// NULL.
    pub const NULL: Self = Self::Literal(Value::Null);
}

#[derive(Clone, Debug)]
pub(crate) struct Space {
    pub table: Name,
    pub members: Name,
    pub space: Name,
    pub user: Name,
    pub when: Option<At<Fragment>>,
    pub order: Option<At<Fragment>>,
    pub eligible: Option<At<Fragment>>,
    pub owner: Option<At<Fragment>>,
    pub owner_column: Option<Name>,
    pub promote: Option<Vec<Assignment>>,
    pub delete_empty: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Recount {
    pub counter: Name,
    pub of: Name,
    pub value: Option<At<Fragment>>,
    pub when: Option<At<Fragment>>,
}
