//! Rewrites the database after an erasure, so that its files hold no byte of the erased rows.
//!
//! `secure_delete` overwrites a row where it is. When SQLite moves rows between pages it can leave
//! copies in the unused part of a page, and only `VACUUM` removes those.

use std::time::Duration;

use anyhow::{Result, bail};
use jiff::Timestamp;
use oblivio::{BoxError, Event, EventKind};
use sqlx::SqlitePool;
use tokio::sync::Mutex;

use crate::log;

/// A checkpoint waits for readers, but gives up at once if another checkpoint is running.
const CHECKPOINT_TRIES: usize = 3;
const BETWEEN_TRIES: Duration = Duration::from_millis(200);

pub struct Scrubber {
    pool: SqlitePool,
    /// When the last rewrite that succeeded began. Accounts that are erased together share one.
    began: Mutex<Option<Timestamp>>,
}

impl Scrubber {
    pub fn new(pool: SqlitePool) -> Self {
        Self { pool, began: Mutex::default() }
    }

    /// Rows have gone that the last rewrite kept, so the next event cannot share it.
    pub async fn note_more_erased(&self) {
        *self.began.lock().await = None;
    }

    /// After an `Err` or a crash, Oblivio delivers the event again.
    pub async fn on_event(&self, event: Event) -> Result<(), BoxError> {
        if event.kind != EventKind::ProfileDeleted {
            return Ok(());
        }
        let mut began = self.began.lock().await;
        if began.is_some_and(|began| began > event.at) {
            return Ok(());
        }
        let now = Timestamp::now();
        self.rewrite().await.inspect_err(|error| {
            log::line(format_args!("cannot rewrite the database until the next tick: {error}"));
        })?;
        *began = Some(now);
        log::line("rewrote the database without the erased rows");
        Ok(())
    }

    async fn rewrite(&self) -> Result<()> {
        sqlx::raw_sql("VACUUM").execute(&self.pool).await?;
        // Until a checkpoint, the new pages are only in the log, and the old ones still in the file.
        for _ in 0..CHECKPOINT_TRIES {
            let checkpoint = sqlx::query_scalar("PRAGMA wal_checkpoint(TRUNCATE)");
            let is_blocked: bool = checkpoint.fetch_one(&self.pool).await?;
            if !is_blocked {
                return Ok(());
            }
            tokio::time::sleep(BETWEEN_TRIES).await;
        }
        bail!("a reader keeps the write-ahead log in use; close other programs that have it open")
    }
}
