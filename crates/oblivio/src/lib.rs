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

// The layers, from the bottom up. Each imports only those before it. The blank lines keep rustfmt
// from sorting them.
mod checked;

mod error;

mod config;

mod case;

mod environment;

mod state;

mod context;

mod source;

mod journal;

mod report;

mod external;

mod delivery;

mod lifecycle;

mod export;

mod commands;

mod worker;

mod gate;

mod drill;

mod api;

#[cfg(test)]
mod tests;

pub use api::{
    Erased, Eraser, Oblivio, OpenOptions, Part, Pool, Transaction, check, check_with, draft,
    update_draft,
};
pub use case::{
    Attention, AttentionKind, CaseFilter, CaseState, Event, EventKind, ExportSize, ExportState,
    Happening, Hold, ManualStep, Origin, Outside, Recipient, RequestFilter, RequestKind,
    RequestLine, Scan, What,
};
pub use checked::Checked;
pub use commands::{
    AccountRef, CheckOptions, Download, Export, ExportOptions, GraphFormat, KeyFormat, Named,
    OrphanOptions, Overview, PlanOptions, Replayed, RequestOptions, Whom,
};
pub use delivery::Receipt;
pub use drill::{DrillAccount, DrillCheck, DrillOutcome};
pub use environment::Notice;
pub use error::{BoxError, Error, ErrorKind, Stale};
pub use export::{ArchivedFile, Manifest};
pub use external::Orphans;
pub use gate::{Admission, Gate, Refusal};
pub use jiff::Timestamp;
pub use lifecycle::EraseOptions;
pub use oblivio_core::finding::{Finding, Severity};
pub use oblivio_db::LentConnection as Connection;
pub use oblivio_draft::{Draft, OpenQuestion, Rehearsed};
pub use oblivio_engine::{
    Changes, Counts, Coverage, Omission, Place, Progress, Record, Step, Verdict,
};
pub use report::{Clocks, Report, Status, Summary};
pub use state::{ApiKey, Imported, Scope};
pub use worker::{Rehearsal, WorkOptions, Worked};

/// For a server that is built on the library, as `oblivio-server` is. Start at
/// [`ServerPolicy`](server::ServerPolicy) and [`ServerState`](server::ServerState).
pub mod server {
    pub use oblivio_core::map::{Line, Map, Node, Tone};
    pub use oblivio_core::matching::fold;
    pub use oblivio_core::network::is_public;
    pub use oblivio_core::policy::serving::{Auth, Keys, LINK, Mail, Page, Serve, Wording};
    pub use oblivio_core::time::Period;
    pub use oblivio_language::{Argument, Language, Languages};

    pub use crate::api::{ServerPolicy, ServerState};
    pub use crate::case::ensure_exact_id;
    pub use crate::commands::{
        AccountDetails, AccountStatus, FindBy, ListedHold, OtherCase, OwnersView, Standing,
    };
    pub use crate::config::secret;
    pub use crate::state::{Counters, DueMail, WorkerSeen};
}

/// For [`Oblivio::erase_within`] on a driver other than `sqlx`: implement [`Relay`](relay::Relay), and
/// pass a [`RelayLink`](relay::RelayLink).
pub mod relay {
    pub use oblivio_core::value::Value as Cell;
    pub use oblivio_db::{
        DatabaseError, DatabaseKind, LinkError, Relay, RelayLink, Relayed, RelayedResult,
    };
}

/// For a store or a provider of the application's own: see [`Oblivio::with_store`] and
/// [`Oblivio::with_provider`]. A library that keeps objects can write them through
/// [`connect::Files`].
pub mod connect {
    pub use futures_util::future::BoxFuture;
    pub use oblivio_connect::providers::{
        Abilities, Call, Completion, JobState, Presence, Provider,
    };
    #[cfg(feature = "s3")]
    pub use oblivio_connect::stores::S3;
    #[cfg(feature = "folder")]
    pub use oblivio_connect::stores::folder;
    pub use oblivio_connect::stores::{Chunks, Files, Object, Pages, Removal, Store, Target};
    pub use oblivio_connect::{Error, Result};
}
