//! The changes on their way to the server, and the reports of those that it rejected.

use futures_util::TryStreamExt;
use futures_util::future::BoxFuture;
use sqlx::{Connection, Executor, query, query_as, query_scalar};

use super::rows::rebuild_overlay;
use super::{Keys, Store, new_device, signed};
use crate::client::Rejected;
use crate::client::error::Result;
use crate::protocol::{Change, MOST_CHANGES, Push, Rejection};

pub struct Batch {
    pub push: Push,
    /// The size of `push` as JSON, at most.
    pub bytes: usize,
    /// The highest `seq` that this file has ever sent, this push included.
    pub sent: u64,
}

/// The highest `seq` that was acknowledged, sent and made.
pub struct Sequence {
    pub acked: u64,
    pub sent: u64,
    pub made: u64,
}

impl Store {
    /// How many changes are unsent, and how many reports there are.
    pub fn counts(&mut self) -> BoxFuture<'_, Result<(u64, u64)>> {
        Box::pin(async move {
            let select = "SELECT made - acked, (SELECT count(*) FROM reports) FROM meta";
            Ok(query_as(select).fetch_one(&mut self.connection).await?)
        })
    }

    pub async fn sequence(&mut self) -> Result<Sequence> {
        let select = query_as("SELECT acked, sent, made FROM meta");
        let (acked, sent, made) = select.fetch_one(&mut self.connection).await?;
        Ok(Sequence { acked, sent, made })
    }

    /// The oldest unacknowledged changes up to `through`, as many as fit `budget` but at least one.
    /// They count as sent from now on.
    pub async fn batch(&mut self, through: u64, budget: usize) -> Result<Batch> {
        let select = query_as("SELECT device, sent FROM meta");
        let (device, mut sent): (String, u64) = select.fetch_one(&mut self.connection).await?;
        let mut push = Push::new(device, Vec::new());
        let mut bytes = serde_json::to_vec(&push)?.len();
        let select = "SELECT change FROM outbox
                      WHERE seq > (SELECT acked FROM meta) AND seq <= ? ORDER BY seq LIMIT ?";
        let select = query_scalar::<_, String>(select).bind(signed(through));
        let mut changes = select.bind(MOST_CHANGES as i64).fetch(&mut self.connection);
        while let Some(json) = changes.try_next().await? {
            let with_it = bytes + json.len() + ",".len();
            if with_it > budget && !push.changes.is_empty() {
                break;
            }
            let change: Change = serde_json::from_str(&json)?;
            (bytes, sent) = (with_it, sent.max(change.seq));
            push.changes.push(change);
        }
        drop(changes);
        let update = query("UPDATE meta SET sent = ?1 WHERE sent < ?1").bind(signed(sent));
        self.connection.execute(update).await?;
        Ok(Batch { push, bytes, sent })
    }

    /// Undoes and reports what was rejected. The rest stays laid over until a pull has it.
    pub async fn acknowledge(&mut self, acked: u64, rejected: Vec<Rejection>) -> Result<Keys> {
        let mut transaction = self.connection.begin().await?;
        let mut keys = Keys::new();
        for rejection in rejected.iter().filter(|rejection| rejection.seq <= acked) {
            let seq = signed(rejection.seq);
            let delete = query_as("DELETE FROM outbox WHERE seq = ? RETURNING tbl, id, change");
            let undone: Vec<(String, String, String)> =
                delete.bind(seq).fetch_all(&mut *transaction).await?;
            for (table, id, change) in undone {
                let insert = query("INSERT INTO reports VALUES (?, ?, ?)").bind(seq).bind(change);
                transaction.execute(insert.bind(serde_json::to_string(rejection)?)).await?;
                keys.insert((table, id));
            }
        }
        for (table, id) in &keys {
            rebuild_overlay(&mut transaction, table, id).await?;
        }
        let update = query("UPDATE meta SET acked = max(acked, ?)").bind(signed(acked));
        transaction.execute(update).await?;
        transaction.commit().await?;
        Ok(keys)
    }

    /// The numbering goes on, since the server allows gaps.
    pub async fn renew_device(&mut self) -> Result<()> {
        self.connection.execute(query("UPDATE meta SET device = ?").bind(new_device())).await?;
        Ok(())
    }

    pub async fn reports(&mut self) -> Result<Vec<Rejected>> {
        let select = query_as("SELECT change, rejection FROM reports ORDER BY seq");
        let reports: Vec<(String, String)> = select.fetch_all(&mut self.connection).await?;
        let read = |(change, rejection): (String, String)| {
            let Rejection { code, reason, .. } = serde_json::from_str(&rejection)?;
            Ok(Rejected { change: serde_json::from_str(&change)?, code, reason })
        };
        reports.into_iter().map(read).collect()
    }

    pub async fn dismiss(&mut self, seq: u64) -> Result<()> {
        let delete = query("DELETE FROM reports WHERE seq = ?").bind(signed(seq));
        self.connection.execute(delete).await?;
        Ok(())
    }
}
