//! Deletes an account from an application that already exists, and shows that it is gone.
//!
//! A policy, `oblivio.toml`, says what happens to everything that refers to an account.
//! [`draft`] writes a first one, [`check`] holds it against the database, and [`Oblivio`] carries
//! it out.
//!
//! An application asks for a deletion, and runs the worker that finishes it:
//!
//! ```
//! # #[tokio::main] async fn main() -> Result<(), oblivio::BoxError> {
//! # let folder = oblivio_testkit::sample_application()?;
//! # let policy = folder.path().join("oblivio.toml");
//! use oblivio::{CaseState, Oblivio, Origin, RequestOptions};
//!
//! let oblivio = Oblivio::open(&policy)?.on_event(async |event| {
//!     println!("{:?} in case {:?}", event.kind, event.case);
//!     Ok(())
//! });
//!
//! // The account is suspended and its sessions end now. The rest waits for 14 days.
//! let case = oblivio.request("1", &RequestOptions::default()).await?;
//! assert_eq!(case.state, Some(CaseState::Pending));
//!
//! // The person changes their mind.
//! oblivio.cancel("1", &Origin::default().by("the account's owner")).await?;
//!
//! // Another asks for no window. A server would run `work` for as long as it lives.
//! let mut at_once = RequestOptions::default();
//! at_once.window = Some("0s".to_owned());
//! oblivio.request("2", &at_once).await?;
//! assert_eq!(oblivio.work_once().await?.erased, 1);
//! # Ok(())
//! # }
//! ```
//!
//! Or it erases in a transaction of its own, with [`Oblivio::erase_within`]:
//!
//! ```
//! # #[tokio::main] async fn main() -> Result<(), oblivio::BoxError> {
//! # let folder = oblivio_testkit::sample_application()?;
//! # let oblivio = oblivio::Oblivio::open(folder.path().join("oblivio.toml"))?;
//! # let file = sqlx::sqlite::SqliteConnectOptions::new().filename(folder.path().join("app.db"));
//! # let pool = sqlx::SqlitePool::connect_with(file).await?;
//! let mut transaction = pool.begin().await?;
//! let report = oblivio.erase_within(&mut transaction, "1").await?;
//! sqlx::query("UPDATE figures SET leavers = leavers + 1").execute(&mut *transaction).await?;
//! transaction.commit().await?;
//! assert_eq!(report.changes.tables["notes"].deleted, 2);
//! # Ok(())
//! # }
//! ```

mod access;
mod admit;
mod api_keys;
mod cancel_token;
mod case;
mod config;
#[doc(hidden)]
pub mod desk;
mod drafting;
mod drill;
mod erase;
mod eraser;
mod error;
mod events;
mod gate;
mod inspect;
mod journal;
mod keys;
mod outside;
mod part;
mod pool;
mod receipt;
mod replica;
mod report;
mod request;
mod review;
mod revision;
mod service;
mod state;
mod status;
mod steps;
#[cfg(test)]
mod tests;
mod time_check;
mod upkeep;
mod within;
mod work;

pub use api_keys::{ApiKey, Scope};
pub use case::{Attention, AttentionKind, CaseState, Happening, Origin, Scan, What};
pub use config::{CheckOptions, Checked, check, check_with};
pub use drafting::{GraphFormat, draft, update_draft};
pub use drill::{DrillAccount, DrillCheck, DrillOutcome};
pub use erase::{EraseOptions, Replayed};
pub use eraser::{Erased, Eraser};
pub use error::{Error, ErrorKind, Stale};
pub use events::{Event, EventKind};
pub use gate::{Admission, Gate, Refusal};
pub use inspect::PlanOptions;
pub use jiff::Timestamp;
pub use keys::{KeyFormat, Whom};
pub use oblivio_core::finding::{Finding, Severity};
pub use oblivio_draft::Draft;
pub use oblivio_sql::erase::{Changes, Counts, Step};
pub use oblivio_sql::verify::{Coverage, Omission, Place, Verdict};
pub use oblivio_sql::{Progress, Record};
pub use outside::{OrphanOptions, Orphans, Outside};
pub use part::Part;
pub use pool::{Connection, Pool};
pub use receipt::Receipt;
pub use report::{Clocks, Report, Status};
pub use request::RequestOptions;
pub use service::{Notice, Oblivio};
pub use state::{Hold, Imported};
pub use status::{CaseFilter, Overview, Summary};
pub use within::Transaction;
pub use work::{Rehearsal, WorkOptions, Worked};

/// For a store or a provider of the application's own: see [`Oblivio::with_store`] and
/// [`Oblivio::with_provider`]. A library that keeps objects can write them through [`connect::Files`].
pub mod connect {
    pub use futures_util::future::BoxFuture;
    pub use oblivio_connect::providers::{Abilities, Call, Presence, Provider};
    #[cfg(feature = "s3")]
    pub use oblivio_connect::stores::S3;
    #[cfg(feature = "folder")]
    pub use oblivio_connect::stores::folder;
    pub use oblivio_connect::stores::{Files, Object, Pages, Removal, Store, Target};
    pub use oblivio_connect::{Error, Result};
}

/// Any error of the application's own.
pub type BoxError = Box<dyn std::error::Error + Send + Sync>;
