//! Oblivio over HTTP: the API, the token gate, the public deletion page and the console.
//!
//! [`Server`] is what `oblivio serve` runs. An application in Rust needs no server for the gate:
//! [`GateLayer`] checks each request's JWT as the policy's `[auth]` says, and keeps out the tokens
//! of accounts that are suspended, revoked or erased.
//!
//! ```
//! # #[tokio::main] async fn main() -> Result<(), oblivio::BoxError> {
//! # let folder = oblivio_testkit::sample_application()?;
//! # let policy = folder.path().join("oblivio.toml");
//! # let auth = "[auth]\nsecret = '0123456789abcdef0123456789abcdef'\nissuer = 'a'\naudience = 'b'";
//! # std::fs::write(&policy, std::fs::read_to_string(&policy)? + auth)?;
//! use axum::{Extension, Router, routing::get};
//! use oblivio::Oblivio;
//! use oblivio_server::{GateLayer, User};
//!
//! let gate = GateLayer::new(&Oblivio::open(&policy)?).await?;
//! let me = async |Extension(user): Extension<User>| user.claim;
//! let application: Router = Router::new().route("/api/me", get(me)).layer(gate);
//! # Ok(())
//! # }
//! ```

mod api;
mod app;
mod download;
mod layer;
mod limits;
mod mail;
mod metrics;
mod middleware;
mod pages;
mod server;
mod settings;
mod smtp;
mod token_check;

pub use app::Served;
pub use layer::{GateLayer, GateService};
pub use server::Server;
pub use token_check::User;
