//! Public, revocable snapshots with preview images, which end when their owner's account does.
//!
//! Rows live in the application's SQLite or Postgres database, and bodies and previews in a folder or
//! a bucket. [`Shares::router`] serves them; each route is a plain function too.
//!
//! ```
//! # #[tokio::main] async fn main() -> Result<(), oblivio::BoxError> {
//! # let folder = oblivio_testkit::sample_application()?;
//! # let (policy, objects) = (folder.path().join("oblivio.toml"), folder.path().to_owned());
//! # std::fs::write(&policy, "include = ['shares']\n".to_owned() + &std::fs::read_to_string(&policy)?)?;
//! use oblivio::{EraseOptions, Oblivio, connect};
//! use oblivio_shares::{Author, Draft, Error, Options, Shares};
//!
//! // The policy says `include = ["shares"]`.
//! let mut oblivio = Oblivio::open(&policy)?;
//! let options = Options::new("https://notes.example");
//! let shares = Shares::open(&mut oblivio, connect::folder(objects), options).await?;
//!
//! let slug = shares.publish(&Author::new("1", "ada"), Draft::new("Engines", "…")).await?;
//! assert_eq!(shares.snapshot(&slug).await?.title, "Engines");
//!
//! oblivio.erase(&["1"], &EraseOptions::default()).await?;
//! assert!(matches!(shares.snapshot(&slug).await, Err(Error::Ended)));
//! # shares.close().await;
//! # Ok(())
//! # }
//! ```

mod draft;
mod error;
mod http;
mod objects;
mod options;
mod preview;
mod rows;
mod schema;
mod service;
mod slug;
mod text;

pub use draft::{Author, Draft, Expiry};
pub use error::Error;
pub use options::Options;
pub use service::{Listed, Shares, Snapshot, Swept};
