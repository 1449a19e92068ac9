//! Takes in what a pull brings.

use sqlx::{Connection, Executor, SqliteConnection, query, query_as, query_scalar};

use super::rows::rebuild_overlay;
use super::{Keys, Store};
use crate::client::error::Result;
use crate::protocol::{Pulled, Update};

/// Where a pull begins.
pub struct Position {
    pub device: String,
    pub cursor: Option<String>,
    /// The pull has the changes up to this one, and may lack any that is acknowledged later.
    acked: i64,
    /// Whether no acknowledged change is still laid over.
    pub is_settled: bool,
}

impl Store {
    pub async fn position(&mut self) -> Result<Position> {
        let select =
            "SELECT device, cursor, acked, NOT EXISTS (SELECT 1 FROM outbox WHERE seq <= acked)
                      FROM meta";
        let (device, cursor, acked, is_settled) =
            query_as(select).fetch_one(&mut self.connection).await?;
        Ok(Position { device, cursor, acked, is_settled })
    }

    pub async fn forget_cursor(&mut self) -> Result<()> {
        self.connection.execute("UPDATE meta SET cursor = NULL").await?;
        Ok(())
    }

    /// `None` if another pull has moved the cursor meanwhile. This page may then be the older one.
    pub async fn apply(&mut self, from: &Position, page: &Pulled) -> Result<Option<Keys>> {
        let mut transaction = self.connection.begin().await?;
        let update =
            "UPDATE meta SET cursor = ?1, generation = generation + ?2, sweeping = sweeping OR ?2
                      WHERE cursor IS ?3 RETURNING generation, sweeping";
        let starts_over = page.reset || from.cursor.is_none();
        let update = query_as(update).bind(&page.cursor).bind(starts_over).bind(&from.cursor);
        let moved: Vec<(i64, bool)> = update.fetch_all(&mut *transaction).await?;
        let [(generation, has_stale_rows)] = moved[..] else { return Ok(None) };

        let (mut changed, mut to_rebuild) = (Keys::new(), Keys::new());
        for update in &page.changes {
            let key = (update.table.clone(), update.id.clone());
            if put(&mut transaction, update, generation).await? {
                to_rebuild.insert(key.clone());
            }
            changed.insert(key);
        }
        if !page.more {
            let settle = query_as("DELETE FROM outbox WHERE seq <= ? RETURNING tbl, id");
            to_rebuild.extend(settle.bind(from.acked).fetch_all(&mut *transaction).await?);
        }
        if !page.more && has_stale_rows {
            let delete_stale =
                "DELETE FROM synced WHERE generation < ? RETURNING tbl, id, laid IS NOT NULL";
            let stale: Vec<(String, String, bool)> =
                query_as(delete_stale).bind(generation).fetch_all(&mut *transaction).await?;
            for (table, id, is_pending) in stale {
                if is_pending { &mut to_rebuild } else { &mut changed }.insert((table, id));
            }
            transaction.execute("UPDATE meta SET sweeping = 0").await?;
        }
        for (table, id) in &to_rebuild {
            rebuild_overlay(&mut transaction, table, id).await?;
        }
        transaction.commit().await?;
        changed.append(&mut to_rebuild);
        Ok(Some(changed))
    }
}

/// Returns whether the outbox has changes to the row.
async fn put(connection: &mut SqliteConnection, update: &Update, generation: i64) -> Result<bool> {
    let Update { table, id, row } = update;
    let put = match row {
        None => {
            query_scalar("DELETE FROM synced WHERE tbl = ? AND id = ? RETURNING laid IS NOT NULL")
                .bind(table)
                .bind(id)
        }
        Some(row) => query_scalar(
            "INSERT INTO synced (tbl, id, generation, pulled) VALUES (?, ?, ?, ?)
             ON CONFLICT DO UPDATE SET generation = excluded.generation, pulled = excluded.pulled
             RETURNING laid IS NOT NULL",
        )
        .bind(table)
        .bind(id)
        .bind(generation)
        .bind(serde_json::to_string(row)?),
    };
    let is_pending = put.fetch_all(&mut *connection).await?.contains(&true);
    if is_pending && row.is_some() {
        // The server has the row, so these are edits, and go out of sight if the row does.
        let edits = query("UPDATE outbox SET creates = 0 WHERE tbl = ? AND id = ? AND creates");
        connection.execute(edits.bind(table).bind(id)).await?;
    }
    Ok(is_pending)
}
