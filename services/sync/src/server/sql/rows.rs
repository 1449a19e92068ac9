//! Reads and stores rows, live and deleted.

use std::collections::HashMap;

use oblivio_service_db::{DbTransaction, placeholders, values};

use super::mentions::{self, CURRENT, Holder, Mention, Mentions, UserFields};
use crate::server::error::{Error, Result};
use crate::server::storage::{Scope, Stored};

/// The most bytes of JSON that [`load_if_small`] parses for several rows.
const SMALL: usize = 2 << 20;

/// A scope as its `owner` and `space`.
pub(super) fn columns(scope: &Scope) -> (&str, &str) {
    match scope {
        Scope::User(user) => (user, ""),
        Scope::Space(space) => ("", space),
        Scope::Nobody => ("", ""),
    }
}

pub(super) fn scope(owner: String, space: String) -> Scope {
    match (owner.is_empty(), space.is_empty()) {
        (false, _) => Scope::User(owner),
        (true, false) => Scope::Space(space),
        (true, true) => Scope::Nobody,
    }
}

/// Why rows are loaded.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Purpose {
    Read,
    /// Locks the rows, and their mentions too, so that a user who is being deleted is not written back.
    Write,
}

pub(super) async fn load(
    db: &mut DbTransaction<'_>,
    marked: &UserFields,
    table: &str,
    ids: &[&str],
    purpose: Purpose,
) -> Result<Vec<Stored>> {
    load_up_to(db, marked, table, ids, purpose, usize::MAX).await
}

/// As [`load`], but gives [`Error::TooLarge`] for rows that should be in memory one at a time.
pub(super) async fn load_if_small(
    db: &mut DbTransaction<'_>,
    marked: &UserFields,
    table: &str,
    ids: &[&str],
    purpose: Purpose,
) -> Result<Vec<Stored>> {
    load_up_to(db, marked, table, ids, purpose, SMALL).await
}

async fn load_up_to(
    db: &mut DbTransaction<'_>,
    marked: &UserFields,
    table: &str,
    ids: &[&str],
    purpose: Purpose,
    most_bytes: usize,
) -> Result<Vec<Stored>> {
    let lock = db.locking(if purpose == Purpose::Write { "ORDER BY item FOR UPDATE" } else { "" });
    let select = format!(
        "SELECT item, owner, space, version, deleted, fields FROM oblivio_sync_rows
         WHERE tbl = ? AND item IN ({}) {lock}",
        placeholders(ids.len())
    );
    let values = Vec::from_iter([table].iter().chain(ids).map(|text| (*text).into()));
    let found: Vec<(String, String, String, i64, i64, String)> = db.all(&select, &values).await?;
    if found.len() > 1 && found.iter().map(|(.., json)| json.len()).sum::<usize>() > most_bytes {
        return Err(Error::TooLarge("these rows are too large to read together".into()));
    }
    let mut rows = HashMap::new();
    for (id, owner, space, version, deleted, json) in found {
        let (table, scope, fields) =
            (table.to_owned(), scope(owner, space), serde_json::from_str(&json)?);
        rows.insert(
            id.clone(),
            Stored { table, id, scope, version, is_deleted: deleted != 0, fields },
        );
    }
    if !rows.is_empty() && mentions::has_any(marked, table) {
        let mentions = mentions::load(db, table, ids, CURRENT..=CURRENT, lock).await?;
        for Mention { id, field, user, .. } in mentions {
            rows.entry(id).and_modify(|row| drop(row.fields.insert(field, user.into())));
        }
    }
    Ok(rows.into_values().collect())
}

/// Inserts `new`, and overwrites `known`, which this transaction has locked.
pub(super) async fn store(
    db: &mut DbTransaction<'_>,
    marked: &UserFields,
    new: &[&Stored],
    known: &[&Stored],
) -> Result<()> {
    let overwrite = "DO UPDATE SET owner = excluded.owner, space = excluded.space,
                     version = excluded.version, deleted = excluded.deleted, fields = excluded.fields";
    let mut mentions = Mentions::default();
    for (rows, on_conflict) in [(new, "DO NOTHING"), (known, overwrite)] {
        let mut texts = Vec::new();
        for row in rows {
            let holder = Holder::of(row, CURRENT);
            texts.push(mentions.split(marked, holder, &row.fields)?);
        }
        let tuples = Vec::from_iter(rows.iter().zip(&texts).map(|(row, json)| {
            let (owner, space) = columns(&row.scope);
            values![&row.table, &row.id, owner, space, row.version, i64::from(row.is_deleted), json]
        }));
        let on_conflict = format!("ON CONFLICT (tbl, item) {on_conflict}");
        // Nothing can lock a row that is not there yet, so another transaction may have made it.
        if db.run_for("INSERT INTO oblivio_sync_rows VALUES", &tuples, &on_conflict).await?
            < rows.len() as u64
        {
            return Err(Error::Conflict);
        }
    }
    let stale = known.iter().filter(|row| mentions::has_any(marked, &row.table));
    mentions::delete(db, &Vec::from_iter(stale.map(|row| values![&row.table, &row.id, CURRENT])))
        .await?;
    mentions.insert(db).await
}
