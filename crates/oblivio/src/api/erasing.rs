//! Planning, erasing and verifying, and the worker.

use tokio_util::sync::CancellationToken;

use super::transaction::Transaction;
use super::{Oblivio, people, texts};
use crate::commands::{self, Named, PlanOptions, Replayed, Whom};
use crate::error::Result;
use crate::lifecycle::EraseOptions;
use crate::report::Report;
use crate::worker::{self, Rehearsal, WorkOptions, Worked};

impl Oblivio {
    /// Erases the accounts with these ids now, or the people that each [`Whom`] names, and reports on
    /// each; a repeated one only once.
    /// Each is suspended and its sessions are revoked first. The worker does the later passes.
    ///
    /// Each is decided alone, so one that is refused or fails stops no other. Running it again is
    /// safe: it finishes an interrupted erasure, and takes rows that were written since.
    /// An `Err` means that nothing changed.
    pub async fn erase(&self, ids: &[impl Named], options: &EraseOptions) -> Result<Vec<Report>> {
        commands::erase(&self.context, &people(ids), options).await
    }

    /// Erases again everyone whom a restored backup brought back, and whatever still points at
    /// anyone in the ledger. It deletes retained rows that are back after their period, and
    /// suspends again the accounts that the restore reactivated. An account that merely has an
    /// erased one's id is left alone.
    pub async fn replay(&self, options: &EraseOptions) -> Result<Replayed> {
        commands::replay(&self.context, options).await
    }

    /// Says what [`Oblivio::erase`] would do with these ids, and by which rules.
    pub async fn plan(&self, ids: &[impl Named], options: &PlanOptions) -> Result<Vec<Report>> {
        commands::plan(&self.context, &people(ids), options).await
    }

    /// Looks for what is there of the account with this id, whether or not it was erased.
    /// `identifiers` are further values to search for, such as a former address.
    pub async fn verify(
        &self,
        whom: impl Into<Whom>,
        identifiers: &[impl AsRef<str> + Sync],
    ) -> Result<Report> {
        commands::verify(&self.context, whom.into(), &texts(identifiers)).await
    }

    /// Erases the account that has this id in `transaction`, which the caller commits or rolls
    /// back.
    ///
    /// The case is `unconfirmed` until the worker sees the commit. Only then does it enter the
    /// ledger, send its events and get its later passes; after a rollback it is forgotten.
    /// `before_erase` does not run, since the caller can clean up in the same transaction.
    ///
    /// After an `Err` the transaction is as it was, and can go on. The exception is a deadlock on
    /// MySQL, which rolls all of it back; the error says so.
    pub async fn erase_within(
        &self,
        transaction: &mut impl Transaction,
        id: &str,
    ) -> Result<Report> {
        commands::erase_within(&self.context, transaction.lend(), id).await
    }

    /// One turn of the worker, as [`WorkOptions::once`] describes it.
    pub async fn work_once(&self) -> Result<Worked> {
        self.work(&WorkOptions { once: true }, std::future::pending()).await
    }

    /// Erases accounts whose window has ended, runs the later passes, closes cases, ends retention
    /// periods, delivers events, and erases again whoever a restore brought back.
    ///
    /// When `stop` completes it returns between two batches, or after five seconds if a batch
    /// takes longer, and the next worker goes on from there.
    /// Any number can run at once. An `Err` is for what waiting cannot fix, such as a wrong
    /// encryption key.
    pub async fn work(
        &self,
        options: &WorkOptions,
        stop: impl Future<Output = ()>,
    ) -> Result<Worked> {
        let stopping = CancellationToken::new();
        let mut working = worker::work(&self.context, *options, &stopping);
        tokio::select! {
            biased;
            () = stop => stopping.cancel(),
            worked = &mut working => return worked,
        }
        working.await
    }

    /// Says what [`Oblivio::work_once`] would do. Changes nothing.
    pub async fn rehearse(&self) -> Result<Rehearsal> {
        worker::rehearse(&self.context).await
    }
}
