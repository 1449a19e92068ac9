//! The log: adding entries, giving them positions, and reading a row's history.
//!
//! On SQLite one transaction writes at a time, so an entry's id is its position. On Postgres ids
//! commit out of order. There an entry commits with position 0, and whoever publishes next gives it
//! one above the head. A transaction that stays open therefore delays nobody, and is never skipped.

use jiff::Timestamp;
use oblivio_service_db::{DbTransaction, values};

use super::mentions::{self, CURRENT, Holder, Mentions, UserFields};
use super::rows::{columns, scope};
use crate::protocol::Row;
use crate::server::error::Result;
use crate::server::storage::{Revision, Scope, Write};

/// Past this many positions it is cheaper to wake every pull than to ask whose they are.
const MOST_NEWS: i64 = 20_000;
const MENTIONS_AT_ONCE: i64 = 5_000;

/// Begins a statement that tells a scope to look at rows again.
pub(super) const INSERT_NOTICE: &str = "INSERT INTO oblivio_sync_log (owner, space, tbl, item, at)";

/// The log's column that orders it.
pub(super) fn position_column(db: &DbTransaction<'_>) -> &'static str {
    if db.is_postgres() { "position" } else { "id" }
}

/// The highest position given, in a query on `oblivio_sync_meta`.
pub(super) fn head_expression(db: &DbTransaction<'_>) -> &'static str {
    match db.is_postgres() {
        true => "head",
        false => "coalesce((SELECT seq FROM sqlite_sequence WHERE name = 'oblivio_sync_log'), 0)",
    }
}

pub(super) async fn append(
    db: &mut DbTransaction<'_>,
    marked: &UserFields,
    writes: &[Write],
    at: Timestamp,
) -> Result<()> {
    let (mut mentions, mut texts, at) = (Mentions::default(), Vec::new(), at.as_microsecond());
    for Write { set, after, .. } in writes {
        let holder = Holder::of(after, after.version);
        texts.push(set.as_ref().map(|set| mentions.split(marked, holder, set)).transpose()?);
    }
    let (mut entries, mut moves) = (Vec::new(), Vec::new());
    for (Write { author, before, after, .. }, json) in writes.iter().zip(&texts) {
        let ((owner, space), table, id) = (columns(&after.scope), &after.table, &after.id);
        entries.push(values![
            owner,
            space,
            table,
            id,
            at,
            after.version,
            author.as_deref(),
            json.as_deref()
        ]);
        if let Some(left @ Scope::Space(space)) = before.as_ref().map(|row| &row.scope)
            && *left != after.scope
        {
            moves.push(values!["", space, table, id, at]);
        }
    }
    let insert = "INSERT INTO oblivio_sync_log (owner, space, tbl, item, at, version, author, \
         fields) VALUES";
    db.run_for(insert, &entries, "").await?;
    db.run_for(&format!("{INSERT_NOTICE} VALUES"), &moves, "").await?;
    mentions.insert(db).await
}

/// What has committed and is not published yet.
pub(super) struct Unpublished {
    /// Whether a deletion has cleared mentions.
    pub has_cleared: bool,
    /// Whether entries lack a position.
    pub lacks_positions: bool,
}

/// Asking for the least value keeps to the index, whatever the planner believes.
pub(super) async fn unpublished(db: &mut DbTransaction<'_>) -> Result<Unpublished> {
    let select = format!(
        "SELECT (SELECT min(user_id) FROM oblivio_sync_mentions), (SELECT min({}) FROM \
         oblivio_sync_log)",
        position_column(db)
    );
    let (user, position): (Option<String>, Option<i64>) = db.one(&select, &[]).await?;
    Ok(Unpublished {
        has_cleared: user.as_deref() == Some(""),
        lacks_positions: position == Some(0),
    })
}

/// Turns some cleared mentions of live rows into entries, and drops the others. Returns whether
/// there may be more.
pub(super) async fn announce_cleared(db: &mut DbTransaction<'_>) -> Result<bool> {
    let delete = format!(
        "DELETE FROM oblivio_sync_mentions WHERE (tbl, item, version, field) IN (
             SELECT tbl, item, version, field FROM oblivio_sync_mentions WHERE user_id = '' LIMIT ? {}
         ) RETURNING tbl, item, version",
        db.locking("FOR UPDATE SKIP LOCKED")
    );
    let cleared: Vec<(String, String, i64)> = db.all(&delete, &values![MENTIONS_AT_ONCE]).await?;
    let current = cleared.iter().filter(|(.., version)| *version == CURRENT);
    let rows = Vec::from_iter(current.map(|(table, id, _)| values![table, id]));
    let point = format!(
        "{INSERT_NOTICE} SELECT owner, space, tbl, item, {} FROM oblivio_sync_rows
         WHERE deleted = 0 AND (tbl, item) IN (SELECT * FROM (VALUES",
        Timestamp::now().as_microsecond()
    );
    db.run_for(&point, &rows, ") AS cleared)").await?;
    Ok(cleared.len() as i64 == MENTIONS_AT_ONCE)
}

/// Gives positions, on Postgres. The lock on the head makes them commit in order.
pub(super) async fn assign_positions(db: &mut DbTransaction<'_>) -> Result<()> {
    let (head,): (i64,) = db.one("SELECT head FROM oblivio_sync_meta FOR UPDATE", &[]).await?;
    // Without `count`, Postgres may look for the least id by reading the whole log in that order.
    let range = "SELECT min(id), max(id), count(*) FROM oblivio_sync_log WHERE position = 0";
    let (Some(first), Some(last), _) =
        db.one::<(Option<i64>, Option<i64>, i64)>(range, &[]).await?
    else {
        return Ok(());
    };
    let update = "UPDATE oblivio_sync_log SET position = id + ? WHERE id = ANY (ARRAY (
                      SELECT id FROM oblivio_sync_log WHERE position = 0 AND id BETWEEN ? AND ?
                      FOR UPDATE SKIP LOCKED))";
    let offset = head + 1 - first;
    if db.run(update, &values![offset, first, last]).await? > 0 {
        db.run("UPDATE oblivio_sync_meta SET head = ?", &values![last + offset]).await?;
    }
    Ok(())
}

pub(super) async fn news(
    db: &mut DbTransaction<'_>,
    seen: Option<i64>,
) -> Result<(i64, Option<Vec<Scope>>)> {
    let (head,): (i64,) =
        db.one(&format!("SELECT {} FROM oblivio_sync_meta", head_expression(db)), &[]).await?;
    let Some(seen) = seen.filter(|seen| (1..=MOST_NEWS).contains(&(head - seen))) else {
        return Ok((head, None));
    };
    // Made distinct by the database, they could be read from the whole of the index of scopes.
    let select = format!(
        "SELECT owner, space FROM oblivio_sync_log WHERE {} BETWEEN ? AND ?",
        position_column(db)
    );
    let mut scopes: Vec<(String, String)> = db.all(&select, &values![seen + 1, head]).await?;
    scopes.dedup();
    Ok((head, Some(scopes.into_iter().map(|(owner, space)| scope(owner, space)).collect())))
}

pub(super) async fn history(
    db: &mut DbTransaction<'_>,
    table: &str,
    id: &str,
    before: i64,
) -> Result<Vec<Revision>> {
    let select = "SELECT version, at, author, fields FROM oblivio_sync_log
                  WHERE owner = (SELECT owner FROM oblivio_sync_rows WHERE tbl = ? AND item = ?)
                  AND tbl = ? AND item = ? AND version > 0 AND version < ? ORDER BY version DESC LIMIT 100";
    let writes: Vec<(i64, i64, Option<String>, Option<String>)> =
        db.all(select, &values![table, id, table, id, before]).await?;
    let first = writes.last().map_or(before, |(version, ..)| *version);
    let mentions = mentions::load(db, table, &[id], first..=before, "").await?;
    let mut history = Vec::new();
    for (version, at, author, json) in writes {
        let mut set: Option<Row> = json.as_deref().map(serde_json::from_str).transpose()?;
        if let Some(set) = &mut set {
            let own = mentions.iter().filter(|mention| mention.version == version);
            set.extend(own.map(|mention| (mention.field.clone(), mention.user.as_str().into())));
        }
        history.push(Revision {
            version,
            at: Timestamp::from_microsecond(at).unwrap_or_default(),
            author,
            set,
        });
    }
    Ok(history)
}
