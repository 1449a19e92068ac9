//! Offline sync, server and client, with deletion designed in.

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
