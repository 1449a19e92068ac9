//! Users, spaces and who is in which.
//!
//! Whoever writes in a space holds a shared lock on it, and whoever changes its members holds the
//! only one. So each write is either among the rows that a new member is given, or after `since`.

use std::collections::BTreeSet;

use jiff::Timestamp;
use oblivio_service_db::{DbTransaction, values};

use super::log::INSERT_NOTICE;
use super::mirror::Mirror;
use super::rows::columns;
use crate::server::error::{Error, Result};
use crate::server::storage::Write;

/// Creates the user if they are new, and locks them against deletion.
pub(super) async fn lock_user(db: &mut DbTransaction<'_>, user: &str) -> Result<()> {
    let select =
        format!("SELECT 1 FROM oblivio_sync_users WHERE id = ? {}", db.locking("FOR KEY SHARE"));
    let incarnation = (uuid::Uuid::new_v4().as_u64_pair().1 as u32 as i64) + 1;
    let insert = "INSERT INTO oblivio_sync_users VALUES (?, ?) ON CONFLICT DO NOTHING";
    let is_held = db.any(&select, &values![user]).await?
        || db.run(insert, &values![user, incarnation]).await? > 0
        || db.any(&select, &values![user]).await?;
    is_held.then_some(()).ok_or(Error::Conflict)
}

/// Keeps the members as they are. Returns whether there is such a space.
async fn lock_shared(db: &mut DbTransaction<'_>, space: &str) -> Result<bool> {
    let select =
        format!("SELECT 1 FROM oblivio_sync_spaces WHERE id = ? {}", db.locking("FOR SHARE"));
    Ok(db.any(&select, &values![space]).await?)
}

/// Makes the space if it is new, and keeps its members as they are.
pub(super) async fn lock_members(db: &mut DbTransaction<'_>, space: &str) -> Result<()> {
    match lock_shared(db, space).await? {
        true => Ok(()),
        false => lock_exclusive(db, space).await,
    }
}

/// Makes the space if it is new, and keeps everyone else out of it.
async fn lock_exclusive(db: &mut DbTransaction<'_>, space: &str) -> Result<()> {
    let upsert = "INSERT INTO oblivio_sync_spaces VALUES (?) ON CONFLICT (id) DO UPDATE SET id = \
         excluded.id";
    db.run(upsert, &values![space]).await?;
    Ok(())
}

pub(super) async fn is_member(db: &mut DbTransaction<'_>, space: &str, user: &str) -> Result<bool> {
    // Two statements, since the first may wait for a change that only the next can see.
    let select = "SELECT 1 FROM oblivio_sync_members WHERE space = ? AND user_id = ?";
    Ok(lock_shared(db, space).await? && db.any(select, &values![space, user]).await?)
}

pub(super) async fn is_claimable(
    db: &mut DbTransaction<'_>,
    space: &str,
    user: &str,
) -> Result<bool> {
    let select = "SELECT 1 FROM oblivio_sync_members WHERE space = ?
                  UNION ALL SELECT 1 FROM oblivio_sync_removed WHERE space = ? AND user_id = ?
                  UNION ALL SELECT 1 FROM oblivio_sync_rows WHERE owner = '' AND space = ? AND deleted = 0
                  LIMIT 1";
    Ok(!db.any(select, &values![space, space, user, space]).await?)
}

pub(super) async fn claim(
    db: &mut DbTransaction<'_>,
    mirrors: &[Mirror],
    space: &str,
    user: &str,
) -> Result<()> {
    lock_exclusive(db, space).await?;
    if !is_claimable(db, space, user).await? {
        return Err(Error::Conflict);
    }
    drop_contents(db, mirrors, space).await?;
    add_member(db, space, user).await?;
    Ok(())
}

pub(super) async fn add_member(
    db: &mut DbTransaction<'_>,
    space: &str,
    user: &str,
) -> Result<bool> {
    lock_user(db, user).await?;
    lock_exclusive(db, space).await?;
    let insert = "INSERT INTO oblivio_sync_members
                  VALUES (?, ?, (SELECT coalesce(max(id), 0) FROM oblivio_sync_log)) ON CONFLICT DO NOTHING";
    if db.run(insert, &values![space, user]).await? == 0 {
        return Ok(false);
    }
    // The entry for no row wakes a waiting pull, which does not yet listen for this space.
    let point = format!(
        "{INSERT_NOTICE} SELECT ?, '', tbl, item, ? FROM (
             SELECT tbl, item FROM oblivio_sync_rows WHERE owner = '' AND space = ? AND deleted = 0
             UNION ALL SELECT '', ''
         ) AS given"
    );
    db.run(&point, &values![user, Timestamp::now().as_microsecond(), space]).await?;
    Ok(true)
}

pub(super) async fn remove_member(
    db: &mut DbTransaction<'_>,
    space: &str,
    user: &str,
) -> Result<bool> {
    // Checked first, so that removing a member creates neither the user nor the space.
    let select = "SELECT 1 FROM oblivio_sync_members WHERE space = ? AND user_id = ?";
    if !db.any(select, &values![space, user]).await? {
        return Ok(false);
    }
    lock_user(db, user).await?;
    lock_exclusive(db, space).await?;
    let delete = "DELETE FROM oblivio_sync_members WHERE space = ? AND user_id = ? RETURNING since";
    let Some((since,)) = db.all::<(i64,)>(delete, &values![space, user]).await?.pop() else {
        return Err(Error::Conflict);
    };
    db.run(
        "INSERT INTO oblivio_sync_removed VALUES (?, ?) ON CONFLICT DO NOTHING",
        &values![space, user],
    )
    .await?;
    // A device may not have heard of the rows that were deleted or moved away, and now never would.
    let point = format!(
        "{INSERT_NOTICE} SELECT ?, '', tbl, item, ? FROM (
             SELECT tbl, item FROM oblivio_sync_rows WHERE owner = '' AND space = ? AND deleted = 0
             UNION SELECT tbl, item FROM oblivio_sync_log WHERE owner = '' AND space = ? AND id > ?
         ) AS taken"
    );
    db.run(&point, &values![user, Timestamp::now().as_microsecond(), space, space, since]).await?;
    Ok(true)
}

/// Whoever had a row before it moved is as good as removed from the space that it went to.
pub(super) async fn note_arrivals(db: &mut DbTransaction<'_>, writes: &[Write]) -> Result<()> {
    let has_moved =
        |write: &&Write| write.before.as_ref().is_some_and(|row| row.scope != write.after.scope);
    let spaces = writes.iter().filter(has_moved).map(|write| columns(&write.after.scope).1);
    let tuples = Vec::from_iter(BTreeSet::from_iter(spaces).into_iter().map(|to| values![to, ""]));
    let insert = "INSERT INTO oblivio_sync_removed VALUES";
    db.run_for(insert, &tuples, "ON CONFLICT DO NOTHING").await?;
    Ok(())
}

pub(super) async fn purge(
    db: &mut DbTransaction<'_>,
    mirrors: &[Mirror],
    space: &str,
) -> Result<bool> {
    lock_exclusive(db, space).await?;
    if db.any("SELECT 1 FROM oblivio_sync_members WHERE space = ? LIMIT 1", &values![space]).await?
    {
        return Ok(false);
    }
    drop_contents(db, mirrors, space).await?;
    db.run("DELETE FROM oblivio_sync_spaces WHERE id = ?", &values![space]).await?;
    Ok(true)
}

/// Drops the rows and the history of a space that is locked exclusively.
async fn drop_contents(db: &mut DbTransaction<'_>, mirrors: &[Mirror], space: &str) -> Result<()> {
    const HERE: &str = "owner = '' AND space = ?";
    let rows = format!("SELECT tbl, item FROM oblivio_sync_rows WHERE {HERE}");
    let writes = format!("SELECT tbl, item, version FROM oblivio_sync_log WHERE {HERE}");
    let any = format!(
        "SELECT 1 FROM ({rows} UNION ALL SELECT tbl, item FROM oblivio_sync_log WHERE \
         {HERE}) AS held LIMIT 1"
    );
    if !db.any(&any, &values![space, space]).await? {
        return Ok(());
    }
    for mirror in mirrors.iter().rev() {
        mirror.purge(db, space).await?;
    }
    let was_left = db
        .any("SELECT 1 FROM oblivio_sync_removed WHERE space = ? LIMIT 1", &values![space])
        .await?;
    let statements = [
        format!("DELETE FROM oblivio_sync_mentions WHERE (tbl, item) IN ({rows})"),
        format!(
            "DELETE FROM oblivio_sync_mentions WHERE version > 0 AND (tbl, item, version) \
             IN ({writes})"
        ),
        format!("DELETE FROM oblivio_sync_log WHERE {HERE}"),
        // Written while the row was in another space, whose members may still have to hear that it left.
        format!(
            "UPDATE oblivio_sync_log SET version = 0, author = NULL, fields = NULL
             WHERE owner = '' AND version > 0 AND (tbl, item) IN ({rows})"
        ),
        match was_left {
            true => format!(
                "UPDATE oblivio_sync_rows SET space = '', deleted = 1, fields = '{{}}' \
                 WHERE {HERE}"
            ),
            false => format!("DELETE FROM oblivio_sync_rows WHERE {HERE}"),
        },
        "DELETE FROM oblivio_sync_removed WHERE space = ? AND user_id = ''".to_owned(),
    ];
    for statement in statements {
        db.run(&statement, &values![space]).await?;
    }
    Ok(())
}
