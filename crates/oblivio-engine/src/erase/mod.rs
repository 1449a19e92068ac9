//! The executor.
//!
//! A traversal without locks makes the plan. Each write transaction then takes a part of that plan
//! as its input, traverses again with locks, and applies what it finds. For a small account that
//! part is the whole; for a large one it is a batch of subtrees, and the account's own row comes last.

mod apply;
mod blocks;
mod expiry;
mod large;
mod left_cells;
mod pieces;
mod revoke;
mod run;
mod schedule;
mod subtrees;
mod throttle;
mod transact;
mod trial;
mod turns;

use oblivio_core::refusal::Refusal;
use oblivio_db::Error;

pub(crate) use self::apply::recount_statement;
pub use self::expiry::{Expired, Proof, rows_are_back};
pub(crate) use self::throttle::load_limits;

/// Why an erasure stopped short.
#[derive(Clone, Debug)]
pub enum Stop {
    /// It was refused, and nothing of the subject changed.
    Refused(Refusal),
    /// It failed. Running it again is safe.
    Failed(Error),
}
