//! Drops old history. A deleted row keeps its id for good, so that no device brings it back.

use jiff::Timestamp;
use oblivio_service_db::{DbTransaction, values};

use super::log;
use super::mentions::{self, CURRENT};
use crate::server::error::Result;

const ENTRIES_AT_ONCE: i64 = 1_000;

/// Drops some of the oldest entries, if they are from before a time. Returns how many.
pub(super) async fn trim(db: &mut DbTransaction<'_>, before: Timestamp) -> Result<u64> {
    let position = log::position_column(db);
    let select = format!(
        "SELECT {position}, at, tbl, item, version FROM oblivio_sync_log
         WHERE {position} > 0 ORDER BY {position} LIMIT ?"
    );
    let oldest: Vec<(i64, i64, String, String, i64)> =
        db.all(&select, &values![ENTRIES_AT_ONCE]).await?;
    let count = oldest.iter().take_while(|(_, at, ..)| *at < before.as_microsecond()).count();
    let Some((floor, ..)) = oldest[..count].last() else { return Ok(0) };
    let writes = oldest[..count].iter().filter(|(.., version)| *version != CURRENT);
    let mut holders =
        Vec::from_iter(writes.map(|(_, _, table, id, version)| values![table, id, *version]));

    let mut wiped: Vec<(String, String)> = Vec::new();
    if !holders.is_empty() {
        let wipe = format!(
            "UPDATE oblivio_sync_rows SET fields = '{{}}'
             WHERE deleted = 1 AND (tbl, item, version) IN (SELECT * FROM (VALUES {}) AS trimmed)
             RETURNING tbl, item",
            vec!["(?, ?, ?)"; holders.len()].join(", ")
        );
        wiped = db.all(&wipe, holders.as_flattened()).await?;
    }
    holders.extend(wiped.iter().map(|(table, id)| values![table, id, CURRENT]));
    mentions::delete(db, &holders).await?;
    let delete = format!("DELETE FROM oblivio_sync_log WHERE {position} BETWEEN 1 AND ?");
    db.run(&delete, &values![*floor]).await?;
    db.run("UPDATE oblivio_sync_meta SET floor = ? WHERE floor < ?", &values![*floor, *floor])
        .await?;
    Ok(count as u64)
}
