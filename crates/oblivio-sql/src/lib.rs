//! The part of Oblivio that talks to the application's database: catalogues, dialects, the executor
//! and the verifier.
//!
//! This crate is internal and its interface changes between releases. Applications use `oblivio`.

pub mod accounts;
mod address;
mod assign;
mod check;
mod dialect;
pub mod erase;
mod error;
pub mod feeds;
mod glance;
mod group;
mod host;
pub mod live;
pub mod lookup;
mod notes;
mod progression;
mod read;
mod rewrite;
pub mod sample;
mod session;
mod statement;
pub mod switch;
pub mod verify;
mod walk;

pub use address::{Address, Options};
pub use check::check;
pub use error::{Error, ErrorKind, Result};
pub use group::{Group, MOST_SUBJECTS, Subject};
pub use host::{Clock, Entry, Host, Moment, Progress, Record};
pub use notes::Note;
pub use session::{Connection, Driver, Session};
pub use statement::Sql;
