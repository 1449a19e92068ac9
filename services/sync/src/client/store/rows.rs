//! The rows as the application sees them.

use futures_util::future::BoxFuture;
use sqlx::{Connection, Executor, SqliteConnection, query, query_as, query_scalar};

use super::{Keys, Store};
use crate::Row;
use crate::client::error::{Error, Result};
use crate::protocol::Change;
use crate::schema::check_size;

#[derive(Clone, Copy, PartialEq)]
pub enum Location {
    Synced,
    Local,
}

/// A change that fits the schema.
pub struct CheckedChange {
    pub location: Location,
    pub change: Change,
    /// Whether it has what a new row needs.
    pub can_create: bool,
}

impl Store {
    pub fn get<'a>(
        &'a mut self,
        location: Location,
        table: &'a str,
        id: &'a str,
    ) -> BoxFuture<'a, Result<Option<Row>>> {
        Box::pin(async move { get(&mut self.connection, location, table, id).await })
    }

    pub fn list<'a>(
        &'a mut self,
        location: Location,
        table: &'a str,
        after: &'a str,
        limit: usize,
    ) -> BoxFuture<'a, Result<Vec<(String, Row)>>> {
        Box::pin(async move {
            let select = match location {
                Location::Synced => {
                    "SELECT id, coalesce(laid, pulled) FROM synced
                 WHERE tbl = ? AND id > ? AND coalesce(laid, pulled) <> 'null' ORDER BY id LIMIT ?"
                }
                Location::Local => {
                    "SELECT id, fields FROM local WHERE tbl = ? AND id > ? ORDER BY id LIMIT ?"
                }
            };
            let select = query_as(select).bind(table).bind(after);
            let select = select.bind(i64::try_from(limit).unwrap_or(i64::MAX));
            let rows: Vec<(String, String)> = select.fetch_all(&mut self.connection).await?;
            rows.into_iter().map(|(id, json)| Ok((id, serde_json::from_str(&json)?))).collect()
        })
    }

    pub fn write(&mut self, writes: Vec<CheckedChange>) -> BoxFuture<'_, Result<Keys>> {
        Box::pin(async move {
            let mut transaction = self.connection.begin().await?;
            let mut keys = Keys::new();
            for CheckedChange { location, mut change, can_create } in writes {
                let before = get(&mut transaction, location, &change.table, &change.id).await?;
                let creates = before.is_none() && (can_create || location == Location::Local);
                let after = overlay(before, &change, creates);
                after.iter().chain(&change.set).try_for_each(check_size).map_err(Error::Invalid)?;
                if location == Location::Synced {
                    let next = query_scalar("UPDATE meta SET made = made + 1 RETURNING made");
                    change.seq = next.fetch_one(&mut *transaction).await?;
                    let insert = query("INSERT INTO outbox SELECT made, ?, ?, ?, ? FROM meta");
                    let insert = insert.bind(&change.table).bind(&change.id).bind(creates);
                    transaction.execute(insert.bind(serde_json::to_string(&change)?)).await?;
                }
                let put = match (location, &after) {
                    (Location::Synced, _) => PUT_OVERLAY,
                    (Location::Local, Some(_)) => "REPLACE INTO local VALUES (?, ?, ?)",
                    (Location::Local, None) => "DELETE FROM local WHERE tbl = ? AND id = ?",
                };
                let put = query(put).bind(&change.table).bind(&change.id);
                transaction.execute(put.bind(serde_json::to_string(&after)?)).await?;
                keys.insert((change.table, change.id));
            }
            transaction.commit().await?;
            Ok(keys)
        })
    }
}

const PUT_OVERLAY: &str = "INSERT INTO synced (tbl, id, laid) VALUES (?, ?, ?)
                   ON CONFLICT DO UPDATE SET laid = excluded.laid";

async fn get(
    connection: &mut SqliteConnection,
    location: Location,
    table: &str,
    id: &str,
) -> Result<Option<Row>> {
    let select = match location {
        Location::Synced => "SELECT coalesce(laid, pulled) FROM synced WHERE tbl = ? AND id = ?",
        Location::Local => "SELECT fields FROM local WHERE tbl = ? AND id = ?",
    };
    fetch(connection, select, table, id).await
}

async fn fetch(
    connection: &mut SqliteConnection,
    select: &'static str,
    table: &str,
    id: &str,
) -> Result<Option<Row>> {
    let select = query_scalar(select).bind(table).bind(id);
    let json: Option<Option<String>> = select.fetch_optional(connection).await?;
    Ok(serde_json::from_str(json.flatten().as_deref().unwrap_or("null"))?)
}

fn overlay(row: Option<Row>, change: &Change, creates: bool) -> Option<Row> {
    let set = change.set.clone()?;
    let mut row = row.or_else(|| creates.then(Row::new))?;
    row.extend(set);
    Some(row)
}

/// Works out what a row shows, after its pulled state or its part of the outbox has changed.
pub(super) async fn rebuild_overlay(
    connection: &mut SqliteConnection,
    table: &str,
    id: &str,
) -> Result<()> {
    let select = "SELECT change, creates FROM outbox WHERE tbl = ? AND id = ? ORDER BY seq";
    let pending: Vec<(String, bool)> =
        query_as(select).bind(table).bind(id).fetch_all(&mut *connection).await?;
    if pending.is_empty() {
        let clear = "DELETE FROM synced WHERE tbl = ?1 AND id = ?2 AND pulled IS NULL;
                     UPDATE synced SET laid = NULL WHERE tbl = ?1 AND id = ?2";
        connection.execute(query(clear).bind(table).bind(id)).await?;
        return Ok(());
    }
    let select = "SELECT pulled FROM synced WHERE tbl = ? AND id = ?";
    let mut row = fetch(connection, select, table, id).await?;
    for (change, creates) in pending {
        row = overlay(row, &serde_json::from_str(&change)?, creates);
    }
    connection
        .execute(query(PUT_OVERLAY).bind(table).bind(id).bind(serde_json::to_string(&row)?))
        .await?;
    Ok(())
}
