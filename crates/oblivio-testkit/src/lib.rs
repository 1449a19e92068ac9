//! What Oblivio's tests stand on: real databases, and ways to run the binary against them.
//!
//! The kit depends on none of the product's crates, so a fault there cannot hide itself by being
//! in the tests too. Everything blocks: use it from plain `#[test]` functions.
//!
//! ```no_run
//! use oblivio_testkit::{Backend, Project};
//!
//! for backend in Backend::available() {
//!     let project = Project::new("target/debug/oblivio", backend)?;
//!     project.db().execute("CREATE TABLE users (id integer PRIMARY KEY)")?;
//!     project.db().execute("INSERT INTO users VALUES (1)")?;
//!     project.write("oblivio.toml", "version = 1\n[subject]\ntable = 'users'")?;
//!
//!     let erased = project.run_line("erase 1 --yes --json")?.ensure_code(0)?;
//!
//!     assert_eq!(erased.json()?["found"], true);
//!     assert!(project.db().holds("SELECT count(*) = 0 FROM users")?);
//! }
//! # anyhow::Ok(())
//! ```

mod app;
mod archive;
mod backend;
mod batches;
mod bucket;
pub mod cases;
mod client;
mod connection;
mod contents;
pub mod fakes;
pub mod model;
mod polling;
mod process;
mod project;
mod proxy;
mod receiver;
mod sample;
mod scratch;
mod search;
mod servers;
mod serving;
mod slow_suites;
mod wrong_clock;

pub use app::App;
pub use archive::Archive;
pub use backend::Backend;
pub use batches::{Batches, SMALL_BATCHES};
pub use bucket::Bucket;
pub use client::{Answer, Call};
pub use connection::Connection;
pub use contents::Contents;
pub use polling::eventually;
pub use process::{Output, Running};
pub use project::{Project, without_review};
pub use proxy::Proxy;
pub use receiver::{Receiver, Request, Response};
pub use sample::sample_application;
pub use scratch::Scratch;
pub use servers::{
    Browser, FirebaseEmulator, Mailpit, Meilisearch, Miniflare, Minio, Moto, MySql, Nginx,
    OidcProvider, OpenSearch, Postgres, Replica, SeaweedFs, Valkey, ValkeyCluster, find_program,
    is_installed,
};
pub use serving::{Serving, jwt, unix_now};
pub use slow_suites::{runs_slow_test, slow_suites_enabled};
pub use wrong_clock::WrongClock;

/// A path in the repository, such as `tests/cases`.
pub fn repository_path(path: &str) -> std::path::PathBuf {
    let root = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");
    std::path::Path::new(root).join(path)
}
