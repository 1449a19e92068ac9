//! Removes the bytes of deleted rows from SQLite's files.

use std::time::Duration;

use oblivio::Pool;

use super::Sql;
use crate::server::error::{Error, Result};

/// A checkpoint waits for readers, but gives up at once if another checkpoint is running.
const BETWEEN_TRIES: Duration = Duration::from_millis(200);

impl Sql {
    /// Until then the new pages are only in the log, and the old ones still in the file.
    pub(super) async fn empty_write_ahead_log(&self) -> Result<()> {
        let Pool::Sqlite(pool) = &self.database.pool else { return Ok(()) };
        for pause in [Duration::ZERO, BETWEEN_TRIES] {
            tokio::time::sleep(pause).await;
            let _lock = self.database.write_lock.lock().await;
            let is_blocked: bool =
                sqlx::query_scalar("PRAGMA wal_checkpoint(TRUNCATE)").fetch_one(pool).await?;
            if !is_blocked {
                return Ok(());
            }
        }
        let cause = "a reader keeps SQLite's write-ahead log in use, so it may hold erased bytes; \
             call this again";
        Err(Error::Storage(cause.into()))
    }

    pub(super) async fn rewrite_file(&self) -> Result<()> {
        let Pool::Sqlite(pool) = &self.database.pool else { return Ok(()) };
        let lock = self.database.write_lock.lock().await;
        sqlx::query("VACUUM").execute(pool).await?;
        drop(lock);
        self.empty_write_ahead_log().await
    }
}
