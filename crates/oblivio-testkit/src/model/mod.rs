//! A property test: on random schemas, data and policies, the binary agrees with a slow model.
//!
//! `generate` draws a database and a policy, `erase` works out in memory what must become of them,
//! `scenario` keeps the draw that a seed asks for, and `trial` holds the binary to it.
//!
//! | Variable | Effect |
//! |---|---|
//! | `OBLIVIO_SEED=n` | Runs that seed alone |
//! | `OBLIVIO_TEST_ALL=1` | Runs 600 seeds instead of 63; on MySQL 150 instead of 6, and on MariaDB 50 instead of none |

mod condition;
mod database;
mod embedded;
mod erase;
mod features;
mod generate;
mod policy;
mod policy_file;
mod rows;
mod scenario;
mod split;
mod sql;
#[cfg(test)]
mod tests;
mod trial;

pub use trial::{EraseWithin, check, check_split, check_within};
