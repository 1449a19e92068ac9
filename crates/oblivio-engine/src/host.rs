//! What the executor needs from outside the application's database.

use futures_util::future::BoxFuture;
use jiff::Timestamp;
use oblivio_core::value::{Key, Value};
use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::holds::Held;
use crate::notes::Note;

/// The state store and the caller, as the executor sees them. A `usize` is a subject's position in
/// its group.
pub trait Host: Sync {
    /// Makes `entry` durable. It is called before every commit, which an error prevents.
    fn save(&self, entry: Entry) -> BoxFuture<'_, Result<()>>;

    /// For each row of `table`, by its primary key: the clock on it that ends last.
    fn clocks<'a>(
        &'a self,
        table: &'a str,
        keys: &'a [Key],
    ) -> BoxFuture<'a, Result<Vec<Option<Clock>>>>;

    /// For each account's key: whether the ledger has it.
    fn were_erased<'a>(&'a self, keys: &'a [Value]) -> BoxFuture<'a, Result<Vec<bool>>>;

    /// For each account's key: whether it is to be erased, or is being.
    fn are_leaving<'a>(&'a self, keys: &'a [Value]) -> BoxFuture<'a, Result<Vec<bool>>>;

    /// The accounts that are under a legal hold.
    fn holds(&self) -> BoxFuture<'_, Result<Vec<Held>>>;

    /// Whether anyone but these accounts is under a hold by now.
    fn has_hold_beyond<'a>(&'a self, known: &'a [Held]) -> BoxFuture<'a, Result<bool>>;

    /// Says where the work is. An error stops it there.
    fn reached(&self, moment: Moment) -> Result<()>;

    /// Bytes that follow from `seed`, and tell nothing about it without the state's key.
    fn digest(&self, seed: &[u8]) -> [u8; 32];

    /// Whether entries should list the rows deleted from `table`.
    fn wants_records(&self, table: &str) -> bool;

    /// Reports how far the work is.
    fn progress(&self, progress: Progress);
}

/// The points at which work can be stopped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Moment {
    /// No write is under way.
    BetweenBatches,
    /// A transaction is about to commit.
    BeforeCommit,
    /// It has.
    AfterCommit,
}

/// What must outlive a transaction, since it cannot be found out again afterwards.
#[derive(Debug, Default)]
pub struct Entry {
    /// What later steps and passes need.
    pub notes: Vec<(usize, Note)>,
    /// The clocks that start.
    pub clocks: Vec<(usize, Clock)>,
    /// The rows that go.
    pub records: Vec<(usize, Record)>,
}

/// A row that is kept until a given time.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Clock {
    /// Its table.
    pub table: String,
    /// Its primary key.
    pub key: Key,
    /// Digests of cells that tell it from a later row with its key, by column.
    pub witness: Vec<(String, u32)>,
    /// When it goes.
    pub until: Timestamp,
    /// The column whose rule keeps it.
    pub rule: String,
    /// Why it is kept.
    pub reason: String,
    /// Whether it has run out. It is then kept only to know its row again after a restore.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub has_ended: bool,
}

/// A deleted row.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Record {
    /// Its table.
    pub table: String,
    /// Its primary key, by column. Empty if the table has none.
    pub key: serde_json::Map<String, serde_json::Value>,
}

/// How far long work is.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Progress<'a> {
    /// What is being done: `finding`, `erasing`, `removing`, `waiting` or `scanning`.
    pub stage: &'static str,
    /// The table, if it is about one.
    pub table: &'a str,
    /// How many rows are done; in a scan, how many tables.
    pub done: u64,
    /// How many there are, if that is known.
    pub total: Option<u64>,
    /// While `waiting`: what for, such as "a lock". `done` is then the seconds so far.
    pub awaited: Option<&'static str>,
}

impl<'a> Progress<'a> {
    pub(crate) fn new(stage: &'static str, table: &'a str, done: u64, total: Option<u64>) -> Self {
        Self { stage, table, done, total, awaited: None }
    }

    /// So many objects or users have been removed from this store or provider.
    #[doc(hidden)]
    pub fn outside(name: &'a str, done: u64) -> Self {
        Self::new("removing", name, done, None)
    }

    /// Nothing can be done for now, and it has been so for this long.
    #[doc(hidden)]
    pub fn waiting(awaited: &'static str, elapsed: std::time::Duration) -> Self {
        Self { awaited: Some(awaited), ..Self::new("waiting", "", elapsed.as_secs(), None) }
    }
}
