//! What the engine needs from outside the application's database.

use std::collections::BTreeSet;

use futures_util::future::BoxFuture;
use oblivio_core::value::{Key, Value};
use oblivio_db::Result;

use crate::account_row::Account;
use crate::stored::{Identifier, Note, Record, RetainedRow};

/// The state store and the caller, as the engine sees them. A `usize` is a subject's position in
/// its group.
pub trait Host: Sync {
    /// Makes `entry` durable. It is called before every commit, which an error prevents.
    fn save(&self, entry: JournalEntry) -> BoxFuture<'_, Result<()>>;

    /// For each row of `table`, by its primary key: the retention period on it that ends last.
    fn retention_periods<'a>(
        &'a self,
        table: &'a str,
        keys: &'a [Key],
    ) -> BoxFuture<'a, Result<Vec<Option<RetainedRow>>>>;

    /// For each account's key: whether the ledger has it.
    fn were_erased<'a>(&'a self, keys: &'a [Value]) -> BoxFuture<'a, Result<Vec<bool>>>;

    /// For each row whose key the ledger has, with the identifiers that it has now: whether it is a
    /// tombstone, although it differs from what the policy writes.
    fn are_tombstones<'a>(
        &'a self,
        rows: &'a [(&'a Account, BTreeSet<Identifier>)],
    ) -> BoxFuture<'a, Result<Vec<bool>>> {
        Box::pin(async move { Ok(rows.iter().map(|(row, _)| !row.looks_untouched).collect()) })
    }

    /// For each account's key: whether it is to be erased, or is being.
    fn are_being_erased<'a>(&'a self, keys: &'a [Value]) -> BoxFuture<'a, Result<Vec<bool>>>;

    /// The accounts that are under a legal hold.
    fn legal_holds(&self) -> BoxFuture<'_, Result<Vec<HeldAccount>>>;

    /// Whether anyone but these accounts is under a hold by now.
    fn has_other_holds<'a>(&'a self, known: &'a [HeldAccount]) -> BoxFuture<'a, Result<bool>>;

    /// Says where the work is. An error stops it there.
    fn checkpoint(&self, checkpoint: Checkpoint) -> Result<()>;

    /// Bytes that follow from `seed`, and tell nothing about it without the state's key.
    fn keyed_digest(&self, seed: &[u8]) -> [u8; 32];

    /// Whether entries should list the rows deleted from `table`.
    fn wants_records(&self, table: &str) -> bool;

    /// Whether a later pass will take the rows that others write during this one.
    fn has_later_pass(&self) -> bool {
        false
    }

    /// Reports how far the work is.
    fn report_progress(&self, progress: Progress);
}

/// An account under a hold, with what the state knows of it.
#[derive(Clone, Debug)]
pub struct HeldAccount {
    /// Its key.
    pub key: Value,
    /// The spelling by which the state knows that key.
    pub canonical: Key,
    /// The identifiers that its cases have saved.
    pub identifiers: Vec<Identifier>,
    /// What its own erasure has noted, if that has begun.
    pub notes: Vec<Note>,
    /// The retention periods on its retained rows.
    pub clocks: Vec<RetainedRow>,
}

/// The points at which work can be stopped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Checkpoint {
    /// No write is under way.
    BetweenBatches,
    /// A transaction is about to commit.
    BeforeCommit,
    /// A transaction has committed.
    AfterCommit,
}

/// What must outlive a transaction, since it cannot be found out again afterwards.
#[derive(Debug, Default)]
pub struct JournalEntry {
    /// What later steps and passes need.
    pub notes: Vec<(usize, Note)>,
    /// The retention periods that start.
    pub clocks: Vec<(usize, RetainedRow)>,
    /// The rows that go.
    pub records: Vec<(usize, Record)>,
}

/// How far long work is.
#[derive(Clone, Copy, Debug, serde::Serialize)]
#[non_exhaustive]
pub struct Progress<'a> {
    /// What is being done: `finding`, `exporting`, `erasing`, `removing`, `waiting` or `scanning`.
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
    pub fn removing(name: &'a str, done: u64) -> Self {
        Self::new("removing", name, done, None)
    }

    /// So many files have been copied, the last from this store.
    #[doc(hidden)]
    pub fn exporting(name: &'a str, done: u64) -> Self {
        Self::new("exporting", name, done, None)
    }

    /// Nothing can be done for now, and it has been so for this long.
    #[doc(hidden)]
    pub fn waiting(awaited: &'static str, elapsed: std::time::Duration) -> Self {
        Self { awaited: Some(awaited), ..Self::new("waiting", "", elapsed.as_secs(), None) }
    }
}
