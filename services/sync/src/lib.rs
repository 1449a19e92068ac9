//! Offline sync, server and client, with deletion designed in.
//!
//! A [`Schema`] names the tables. The module `server` keeps their rows in the application's SQLite or
//! Postgres database, and `client` keeps a device's copy. The README has a first sync, the protocol,
//! and how a user is deleted.

// The body of an `async fn` is compiled again in each crate that awaits it. So the large calls
// await a private function that returns a `BoxFuture`, which is compiled only here.

#[cfg(feature = "client")]
pub mod client;
pub mod protocol;
mod schema;
#[cfg(feature = "server")]
pub mod server;

pub use protocol::Row;
pub use schema::{Kind, Schema, SchemaError, Table};

/// Any error of the application's own.
pub type BoxError = Box<dyn std::error::Error + Send + Sync>;

#[cfg(all(doctest, feature = "client", feature = "server"))]
#[doc = include_str!("../README.md")]
struct Readme;
