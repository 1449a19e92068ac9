//! Makes the downloads that were asked for, and deletes what has outlived its time.

use std::collections::HashSet;

use super::turn::Worker;
use crate::case::{ExportRecord, ExportSize};
use crate::error::{Cause, Result};
use crate::export::{self, SealedPieces};
use crate::source::{Database, Need};

impl Worker<'_> {
    /// Makes each export that is due, unless it is among those `tried` in this turn.
    pub(super) async fn make_exports(self, tried: &mut HashSet<String>) -> Result<()> {
        while let Some(record) = self.state.claim_export(self.lease, self.context.now()).await? {
            let is_new = tried.insert(record.id.clone());
            if is_new {
                let made = self.make_export(&record).await;
                self.record_export(&record.id, made).await?;
            }
            self.state.release(self.lease).await?;
            if !is_new || self.stop.is_cancelled() {
                break;
            }
        }
        Ok(())
    }

    async fn make_export(self, record: &ExportRecord) -> Result<ExportSize> {
        let Database { mut connection, planned } = self.connect(Need::Export).await?;
        planned.misfit.clone().map_or(Ok(()), Err)?;
        let (journal, pieces) =
            (self.step(&planned).journal(), SealedPieces::new(self.state, &record.id)?);
        let written =
            export::write(&mut connection.source(), (&journal, self.state), record, pieces).await;
        connection.close().await;
        let (pieces, size) = written?;
        pieces.store(self.state, self.lease).await.map(|()| size)
    }

    async fn record_export(self, id: &str, made: Result<ExportSize>) -> Result<()> {
        let (now, mut transaction) = (self.context.now(), self.state.begin().await?);
        // The person's erasure may have begun, or another worker may have it.
        let Some(mut record) = transaction.lock_pending_export(self.lease, id).await? else {
            return transaction.commit().await;
        };
        let mut changed = Vec::new();
        match made {
            Ok(size) => {
                // A person has one download at a time, which bounds what anyone can make the state hold.
                let key = Vec::from_iter(record.person.iter().map(|person| &person.key.canonical));
                changed = transaction.lock_exports_of(&key).await?;
                changed.retain(|earlier| earlier.expires_at.is_some());
                changed.iter_mut().for_each(ExportRecord::end_download);
                record.complete(
                    now,
                    size,
                    Some(self.context.policy().page.download_lifetime.end(now)),
                );
                self.worked().exported += 1;
            }
            Err(error) if error.cause == Cause::Interrupted => return Err(error),
            Err(error) if error.is_refusal() => {
                self.context.warn(format!("export {id} was dropped: {error}"));
                record.forget_person();
            }
            Err(error) => {
                self.context.warn(format!("export {id}: {error}"));
                self.worked().failed += 1;
                record.fail(now, error.to_string());
            }
        }
        changed.push(record);
        transaction.put_exports(&changed).await?;
        transaction.commit().await
    }

    /// Deletes expired downloads, and the addresses of mails that no server has sent.
    pub(super) async fn tidy(self) -> Result<()> {
        self.state.expire_downloads().await?;
        if let given_up @ 1.. = self.state.give_up_mails().await? {
            self.context.warn(format!("gave up {given_up} of the last mails, which `oblivio serve` has not sent in three days"));
        }
        Ok(())
    }
}
