//! The part of Oblivio that talks to the application's database: catalogues, dialects, the executor
//! and the verifier.
//!
//! This crate is internal and its interface changes between releases. Applications use `oblivio`.

pub mod accounts;
mod address;
mod assign;
mod check;
mod connect;
mod connection;
mod dialect;
pub mod erase;
mod error;
mod exchange;
pub mod feeds;
mod glance;
mod group;
mod holds;
mod host;
mod large_objects;
pub mod live;
pub mod lookup;
mod notes;
mod outliving;
mod progression;
mod reach;
mod read;
mod rewrite;
pub mod sample;
mod server_time;
mod session;
mod statement;
pub mod switch;
pub mod verify;
mod walk;
mod watched;

pub use address::Address;
pub use check::{check, has_transactions};
pub use connect::{Options, Tunnel};
pub use connection::Connection;
pub use dialect::mysql::JOIN_TEXT_BY_PIPES;
pub use error::{Error, ErrorKind, Result};
pub use exchange::Driver;
pub use group::{Group, MOST_SUBJECTS, Subject};
pub use holds::{HELD, Held};
pub use host::{Clock, Entry, Host, Moment, Progress, Record};
pub use notes::Note;
pub use progression::Ending;
pub use reach::Reach;
pub use session::Session;
pub use statement::Sql;
