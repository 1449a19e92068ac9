//! What an erasure must do, worked out from the design by looking at every row, over and over.
//!
//! Nothing here may borrow from the product: a shared mistake would pass unseen.

mod admission;
mod closure;
mod counts;
mod links;
mod recount;
mod spaces;
mod writes;

use std::collections::{BTreeMap, BTreeSet};

pub use self::closure::Closure;
pub use self::counts::Counts;
pub use self::links::{Effect, Link};
pub use self::spaces::Departure;
use super::database::{ACCOUNTS, Database, RowId};
use super::policy::Policy;

/// The design allows more than one result here, so the scenario proves nothing and is dropped.
#[derive(Clone, Copy, Debug)]
pub struct Unspecified;

/// Why a subject is refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Refusal {
    Block,
    AnotherAccount,
    /// A `delete` reaches the tombstone through a column that cannot become NULL.
    TombstoneColumn,
    /// A row would be deleted although its retention period has not ended.
    Clock,
    /// A surviving row points at an erased one under `delete_target`.
    SharedTarget,
    Placeholder,
    SharedSpace,
    /// A space stays with no member, and its `owner_column` cannot become NULL.
    Ownerless,
    NoHeir,
    KeepOne,
}

/// A database and a policy, before anything has changed.
pub struct World<'a> {
    pub db: &'a Database,
    pub policy: &'a Policy,
    /// Every reference from one row to another, erased or not.
    pub links: Vec<Link<'a>>,
}

/// The result of one `erase` command.
pub struct Erasure<'a> {
    pub world: &'a World<'a>,
    /// The subjects that were not refused, in the order given.
    pub admitted: Vec<RowId>,
    /// The reasons for which the other subjects were.
    pub refusals: BTreeSet<Refusal>,
    pub departures: Vec<Departure>,
    pub closure: Closure,
    pub after: Database,
    /// The `tables` of the report, by name. Meaningful for a single subject only.
    pub counts: BTreeMap<String, Counts>,
}

impl<'a> World<'a> {
    /// Finds every link in the database.
    pub fn new(db: &'a Database, policy: &'a Policy) -> Self {
        let links = links::find(policy, db, db);
        Self { db, policy, links }
    }

    /// Erases the accounts in `subjects` with one command.
    pub fn erase(&self, subjects: &[RowId]) -> Result<Erasure<'_>, Unspecified> {
        if links::share_an_address(self, subjects) {
            return Err(Unspecified);
        }
        let (admitted, refusals) = admission::admit(self, subjects)?;
        if (1..admitted.len()).any(|next| self.changes_a_later_choice(&admitted, next)) {
            return Err(Unspecified);
        }
        let departures = spaces::departures(self, &admitted);
        let closure = Closure::new(self, &admitted, &departures)?;
        let after = writes::apply(self, &admitted, &departures, &closure)?;
        let counts = counts::count(self, &admitted, &closure);
        Ok(Erasure { world: self, admitted, refusals, departures, closure, after, counts })
    }

    /// Whether erasing the subjects before `next` changes which rule applies to a row that stays. The
    /// others are then judged by the data that those leave, which this model does not follow.
    fn changes_a_later_choice(&self, subjects: &[RowId], next: usize) -> bool {
        let (earlier, later) = subjects.split_at(next);
        let closure = |subjects| Closure::new(self, subjects, &spaces::departures(self, subjects));
        let (Ok(first), Ok(rest)) = (closure(earlier), closure(later)) else { return true };
        let Ok(after) = writes::apply(self, earlier, &spaces::departures(self, earlier), &first)
        else {
            return true;
        };
        let now = links::find(self.policy, self.db, &after);
        let is_at_stake =
            |link: &&Link| rest.erased.contains(&link.to) && after.contains(link.from);
        let has_conditions =
            |link: &&Link| link.reference.rules.iter().any(|rule| rule.when.is_some());
        let lacks = |links: &[Link], link: &Link| {
            !links.iter().any(|it| it.shares_rule_with(link) && it.to == link.to)
        };
        self.links.iter().filter(is_at_stake).filter(has_conditions).any(|link| lacks(&now, link))
            || now
                .iter()
                .filter(is_at_stake)
                .filter(has_conditions)
                .any(|link| lacks(&self.links, link))
    }

    /// Whether an erased subject's row stays.
    pub fn has_tombstones(&self) -> bool {
        !self.policy.tombstone.is_empty()
    }

    /// Whether a row leaves its table when it is erased.
    fn removes(&self, erased: RowId) -> bool {
        erased.table != ACCOUNTS || !self.has_tombstones()
    }
}
