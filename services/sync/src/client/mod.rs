//! A device: a local SQLite copy that works offline, and an outbox that reaches the server later.
//!
//! ```
//! # #[tokio::main] async fn main() -> Result<(), oblivio_sync::BoxError> {
//! # let folder = tempfile::tempdir()?;
//! # let path = folder.path().join("notes.db");
//! use oblivio_sync::client::{Client, Http, Options};
//! use oblivio_sync::{Kind, Schema, Table};
//! use serde_json::json;
//!
//! let schema = Schema::new([Table::private("notes").field("title", Kind::Text)])?;
//! let http = Http::new("https://notes.example", || Some("the token".to_owned()))?;
//! let client = Client::open(path, schema, http, Options::default()).await?;
//!
//! client.set("notes", "n1", json!({"title": "Engines"})).await?;
//! assert_eq!(client.list("notes").await?[0].1["title"], "Engines");
//! assert_eq!(client.status().borrow().unsent, 1);
//! # client.close().await?;
//! # Ok(())
//! # }
//! ```

mod access;
mod background;
mod device;
mod error;
mod http;
mod options;
mod round;
mod status;
mod store;
mod transport;

pub use access::Rejected;
pub use device::Client;
pub use error::Error;
pub use http::Http;
pub use options::Options;
pub use status::{Changed, Changes, State, Status};
pub use transport::{Transport, TransportError};
