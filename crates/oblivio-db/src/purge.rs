//! Removes what SQLite keeps of deleted rows: their words in full-text indexes, which stay until
//! the index's segments are merged, and earlier versions of pages in the write-ahead log.

use std::time::Instant;

use futures_util::future::BoxFuture;

use crate::catalogue::sqlite::definition;
use crate::error::{ErrorKind, Result};
use crate::link::{DatabaseKind, Request};
use crate::session::{LOCK_TIMEOUT, Session, WRITER_PAUSE};
use crate::sql;

const CHANGES: &str = "SELECT total_changes()";

/// The pages that one transaction merges.
const PAGES: i64 = 200;
/// FTS3 and FTS4 merge everything in one transaction. Past this many blocks, that would keep the
/// application waiting.
const MOST_BLOCKS: i64 = 2000;

const UNMERGED: &str = "a full-text index could not be merged, so it may keep the words of deleted \
    rows; have the application run `INSERT INTO t(t) VALUES ('optimize')` on it, and then `VACUUM`";

const UNTOLD: &str = "a full-text index takes its words from the application, and no trigger \
    tells it of deleted rows, so it may keep their words; have the application rebuild it";

const LOG_IN_USE: &str = "a reader kept SQLite's write-ahead log from being emptied, so erased \
    bytes may still be in it; run the command again when that reader has finished";

impl Session<'_> {
    /// Removes what the database keeps of deleted rows, as far as a client can.
    /// Returns a warning if something is left.
    pub fn purge_deleted_data(&mut self) -> BoxFuture<'_, Result<Option<&'static str>>> {
        Box::pin(async move {
            self.end_read().await?;
            if self.kind() != DatabaseKind::Sqlite {
                return Ok(None);
            }
            let unmerged = merge_indexes(self).await?;
            // While it waits for a reader, a checkpoint keeps writers out.
            let checkpoint = "PRAGMA busy_timeout = 1000; PRAGMA wal_checkpoint(TRUNCATE)";
            let rows = self.send(Request::script(checkpoint)).await?;
            let is_blocked =
                rows.last().and_then(|row| row.first()?.as_int()).is_some_and(|busy| busy != 0);
            Ok(is_blocked.then_some(LOG_IN_USE).or(unmerged))
        })
    }
}

/// Merges each index into one segment. Returns a warning if words may be left.
async fn merge_indexes(session: &mut Session<'_>) -> Result<Option<&'static str>> {
    let tables = sql![
        "SELECT name, sql FROM sqlite_schema WHERE type = 'table' AND coalesce(rootpage, 0) = 0"
    ];
    let triggers =
        session.rows(sql!["SELECT sql FROM sqlite_schema WHERE type = 'trigger'"]).await?.concat();
    let (mut are_merged, mut are_told) = (true, true);
    for row in session.rows(tables).await? {
        let (name, statement) = (row[0].to_text(), row[1].to_text());
        let merged = match definition::module(&statement).as_deref() {
            Some("fts5") => merge_in_steps(session, &name).await.map(|()| true),
            Some("fts3" | "fts4") => merge_at_once(session, &name).await,
            _ => continue,
        };
        are_told &= definition::option(&statement, "content").is_none()
            || triggers
                .iter()
                .any(|trigger| definition::tells_of_deletes(&trigger.to_text(), &name));
        match merged {
            Ok(is_merged) => are_merged &= is_merged,
            Err(error) => {
                session.rollback().await;
                if error.kind == ErrorKind::Busy {
                    return Err(error);
                }
                // As when only the application has the index's tokenizer.
                are_merged = false;
            }
        }
    }
    session.end_read().await?;
    Ok((!are_told).then_some(UNTOLD).or((!are_merged).then_some(UNMERGED)))
}

async fn merge_in_steps(session: &mut Session<'_>, name: &str) -> Result<()> {
    let index = session.dialect.quote(name);
    // A negative number starts a merge of all segments, and a positive one carries it on.
    let mut pages = -PAGES;
    loop {
        let start = Instant::now();
        session.begin(LOCK_TIMEOUT).await?;
        let before = number(session, CHANGES).await?;
        let step = format!("INSERT INTO {index} ({index}, rank) VALUES ('merge', {pages})");
        session.script(&step).await?;
        // The statement itself counts as one.
        let has_worked = number(session, CHANGES).await? - before > 1;
        session.commit().await?;
        if !has_worked {
            return Ok(());
        }
        pages = PAGES;
        tokio::time::sleep(WRITER_PAUSE.min(start.elapsed())).await;
    }
}

async fn merge_at_once(session: &mut Session<'_>, name: &str) -> Result<bool> {
    let (index, blocks) =
        (session.dialect.quote(name), session.dialect.quote(&format!("{name}_segments")));
    if number(session, &format!("SELECT count(*) FROM {blocks}")).await? > MOST_BLOCKS {
        return Ok(false);
    }
    session.begin(LOCK_TIMEOUT).await?;
    session.script(&format!("INSERT INTO {index} ({index}) VALUES ('optimize')")).await?;
    session.commit().await.map(|()| true)
}

async fn number(session: &mut Session<'_>, query: &str) -> Result<i64> {
    Ok(session.value(query.into()).await?.as_int().unwrap_or(0))
}
