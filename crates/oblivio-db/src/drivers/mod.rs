//! The links that sqlx provides, and how Oblivio opens its own connections.

mod connection;
mod link;
mod monitored;
mod server;

pub use self::connection::{Connection, LazyConnection};
pub use self::link::{JOIN_TEXT_BY_PIPES, LentConnection};
pub use self::server::{Options, Tunnel};
