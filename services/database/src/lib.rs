//! Runs the same statements on SQLite and Postgres, for the libraries that keep tables in an
//! application's database. A statement's placeholders are all `?`, or all `$1`, `$2` and so on.
//!
//! This crate is internal and its interface changes between releases.

mod database;
mod transaction;
mod value;

pub use database::Database;
pub use transaction::{DbTransaction, Row};
pub use value::{Value, placeholders};
