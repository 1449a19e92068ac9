//! Deletes an account from an application that already exists, and shows that it is gone.
//!
//! A policy, `oblivio.toml`, says what happens to everything that refers to an account.
//! [`draft`] writes a first one, [`check`] holds it against the database, and [`Oblivio`] carries
//! it out.
//!
//! ```no_run
//! # async fn example() -> Result<(), oblivio::Error> {
//! use oblivio::{EraseOptions, Oblivio};
//!
//! let oblivio = Oblivio::open("oblivio.toml")?;
//! for result in oblivio.erase(&["42"], &EraseOptions::default()).await? {
//!     println!("{:?}: {} tables changed", result.status(), result.changes.tables.len());
//! }
//! # Ok(())
//! # }
//! ```

mod admit;
mod config;
mod erase;
mod error;
mod inspect;
mod journal;
mod report;
mod service;
mod state;

pub use config::{Checked, check, draft};
pub use erase::EraseOptions;
pub use error::{Error, ErrorKind};
pub use inspect::PlanOptions;
pub use oblivio_core::draft::Draft;
pub use oblivio_core::finding::{Finding, Severity};
pub use oblivio_sql::erase::{Changes, Counts, Step};
pub use oblivio_sql::verify::{Omission, Place, Verdict};
pub use oblivio_sql::{Progress, Record};
pub use report::{CaseState, Clocks, Report, Status};
pub use service::{KeyFormat, Oblivio};
