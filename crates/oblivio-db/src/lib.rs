//! How Oblivio talks to a database. It knows nothing about erasing.
//!
//! Each module uses only those before it:
//!
//! | Module | Job |
//! |---|---|
//! | `error`, `statement` | Errors that quote no data, and SQL text with its parameters |
//! | `link` | [`Link`], which runs one statement |
//! | `address` | Database URLs |
//! | [`dialect`] | The SQL in which databases differ |
//! | `session` | Transactions over any [`Link`] |
//! | `catalogue`, `purge` | Reading the schema, and removing what SQLite keeps of deleted rows |
//! | `relay` | The link to a transaction of another program's |
//! | `drivers` | The links that sqlx provides, with TLS and the detection of silent servers |
//!
//! This crate is internal and its interface changes between releases. Applications use `oblivio`.

mod address;
mod catalogue;
pub mod dialect;
mod drivers;
mod error;
mod link;
mod purge;
mod relay;
mod session;
mod statement;

pub use address::Address;
pub use drivers::{
    Connection, JOIN_TEXT_BY_PIPES, LazyConnection, LentConnection, Options, Tunnel,
};
pub use error::{Error, ErrorKind, LOCKED, Result};
pub use link::{DatabaseError, DatabaseKind, Link, LinkError, Request, RequestKind, Visit};
pub use relay::{Relay, RelayLink, Relayed, RelayedResult};
pub use session::{
    CommitOrder, LOCK_TIMEOUT, ServerIdentity, Session, Sessions, TransactionState, WRITER_PAUSE,
};
pub use statement::{Param, Sql};
