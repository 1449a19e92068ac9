//! Plans, carries out and verifies an erasure in a policy's databases. It knows no driver: every statement
//! goes through [`Sessions`](oblivio_db::Sessions).
//!
//! Each module uses only those before it:
//!
//! | Module | Job |
//! |---|---|
//! | `stored`, `host`, `tables` | What the state keeps, the [`Host`] that keeps it, and the tables that a plan changes |
//! | `select`, `rewrite`, `large_objects`, `lock_retry` | Reading rows, changing those that stay, and waiting for locks |
//! | [`accounts`] | Finding, suspending and reinstating accounts |
//! | `count`, `paths`, `group` | Counting rows, also by SQL alone; a [`Group`] of subjects, with what is known of them and what was done |
//! | `traverse` | Follows the rules from the subjects to every row that they reach |
//! | `decide` | The [`Decision`]: what an erasure would do, and who is refused |
//! | `traces` | Reads the values by which the scan knows a person, before anything changes |
//! | [`templates`] | The cells from which stores' and providers' templates are filled |
//! | `export`, `pause` | Read a person's rows for a copy; change rows for the length of the cancel window |
//! | `erase` | Carries out a decision, revokes, and ends retention periods |
//! | [`verify`] | Scans for residue |
//! | `check`, `database` | Checks a policy, and identifies the database |
//! | [`sample`], [`rehearse`] | Sample rows for a draft, and try a draft on an account |
//!
//! This crate is internal and its interface changes between releases. Applications use `oblivio`.

mod account_row;
pub mod accounts;
mod check;
mod count;
mod database;
mod decide;
mod erase;
mod export;
mod group;
mod host;
mod large_objects;
mod lock_retry;
mod paths;
mod pause;
pub mod rehearse;
mod rewrite;
pub mod sample;
mod select;
mod stored;
mod tables;
pub mod templates;
mod traces;
mod traverse;
pub mod verify;

pub use check::check;
pub use count::{Changes, Counts};
pub use database::{DatabaseIdentity, ensure_writable, first_accounts, transaction_state};
pub use decide::{Decision, Preview, Step};
pub use erase::{Expired, Proof, Stop, rows_are_back};
pub use export::RowSink;
pub use group::{Group, MOST_SUBJECTS, Subject};
pub use host::{Checkpoint, HeldAccount, Host, JournalEntry, Progress};
pub use pause::{PausedRow, resume};
pub use stored::{Coverage, Identifier, Note, Omission, Place, Record, RetainedRow, Verdict};
pub use tables::has_transactions;
