//! A write transaction, as the server sees it.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use jiff::Timestamp;
use oblivio::Connection;
use oblivio_service_db::{DbTransaction, values};

use super::mentions::UserFields;
use super::rows::{self, Purpose};
use super::{Mirror, Sql, log, mirror, spaces, tables};
use crate::server::error::{Error, Result};
use crate::server::storage::{Answer, Device, Scope, Stored, Transaction, Write};

pub(super) struct SqlTransaction<'a> {
    mirrors: &'a [Mirror],
    marked: Arc<UserFields>,
    /// `None` once it has committed.
    db: Option<DbTransaction<'a>>,
}

impl<'a> SqlTransaction<'a> {
    pub async fn new(sql: &'a Sql, mut db: DbTransaction<'a>) -> Result<Self> {
        let marked = Arc::new(tables::marked(&mut db).await?);
        Ok(Self { mirrors: &sql.mirrors, marked, db: Some(db) })
    }

    fn db(&mut self) -> Result<&mut DbTransaction<'a>> {
        self.db.as_mut().ok_or_else(|| Error::Storage("the transaction has ended".into()))
    }

    async fn store(&mut self, writes: &[Write], at: Timestamp) -> Result<()> {
        let (marked, mirrors, db) = (&Arc::clone(&self.marked), self.mirrors, self.db()?);
        // For a user's own writes, these are held since their device and memberships were read.
        let by_system = writes.iter().filter(|write| write.author.is_none());
        let touched = by_system.flat_map(|write| write.before.iter().chain([&write.after]));
        for scope in touched.map(|row| &row.scope).collect::<HashSet<_>>() {
            match scope {
                Scope::User(user) => spaces::lock_user(db, user).await?,
                Scope::Space(space) => spaces::lock_members(db, space).await?,
                Scope::Nobody => {}
            }
        }
        let mut latest = BTreeMap::new();
        for Write { before, after, .. } in writes {
            latest.entry((&after.table, &after.id)).or_insert((before.is_none(), after)).1 = after;
        }
        let those = |is_new| {
            Vec::from_iter(latest.values().filter(|(is, _)| *is == is_new).map(|(_, row)| *row))
        };
        rows::store(db, marked, &those(true), &those(false)).await?;
        spaces::note_arrivals(db, writes).await?;
        log::append(db, marked, writes, at).await?;
        mirror::apply_all(db, mirrors, writes).await
    }
}

impl Transaction for SqlTransaction<'_> {
    fn device<'a>(&'a mut self, user: &'a str, device: &'a str) -> Answer<'a, Device> {
        Box::pin(async move {
            let db = self.db()?;
            spaces::lock_user(db, user).await?;
            // It locks the device, so that a repeated push waits for the first.
            let upsert = "INSERT INTO oblivio_sync_devices VALUES (?, ?, 0, '[]')
                          ON CONFLICT (user_id, device) DO UPDATE SET acked = oblivio_sync_devices.acked
                          RETURNING acked, rejected";
            let (acked, rejected): (i64, String) = db.one(upsert, &values![user, device]).await?;
            Ok(Device { acked: acked.unsigned_abs(), rejected: serde_json::from_str(&rejected)? })
        })
    }

    fn save_device<'a>(
        &'a mut self,
        user: &'a str,
        device: &'a str,
        now: &'a Device,
    ) -> Answer<'a, ()> {
        Box::pin(async move {
            let update = "UPDATE oblivio_sync_devices SET acked = ?, rejected = ? WHERE user_id = ? \
                 AND device = ?";
            let rejected = serde_json::to_string(&now.rejected)?;
            self.db()?
                .run(update, &values![now.acked.cast_signed(), &rejected, user, device])
                .await?;
            Ok(())
        })
    }

    fn rows<'a>(&'a mut self, table: &'a str, ids: &'a [&'a str]) -> Answer<'a, Vec<Stored>> {
        let marked = Arc::clone(&self.marked);
        Box::pin(async move {
            rows::load_if_small(self.db()?, &marked, table, ids, Purpose::Write).await
        })
    }

    fn save<'a>(&'a mut self, writes: &'a [Write], at: Timestamp) -> Answer<'a, ()> {
        Box::pin(self.store(writes, at))
    }

    fn is_member<'a>(&'a mut self, space: &'a str, user: &'a str) -> Answer<'a, bool> {
        Box::pin(async move { spaces::is_member(self.db()?, space, user).await })
    }

    fn is_claimable<'a>(&'a mut self, space: &'a str, user: &'a str) -> Answer<'a, bool> {
        Box::pin(async move { spaces::is_claimable(self.db()?, space, user).await })
    }

    fn claim<'a>(&'a mut self, space: &'a str, user: &'a str) -> Answer<'a, ()> {
        let mirrors = self.mirrors;
        Box::pin(async move { spaces::claim(self.db()?, mirrors, space, user).await })
    }

    fn set_member<'a>(
        &'a mut self,
        space: &'a str,
        user: &'a str,
        is_in: bool,
    ) -> Answer<'a, bool> {
        Box::pin(async move {
            let db = self.db()?;
            // An earlier snapshot would miss rows that have been written since.
            let is_stale =
                "SELECT 1 WHERE current_setting('transaction_isolation') <> 'read committed'";
            if matches!(db, DbTransaction::JoinedPostgres(_)) && db.any(is_stale, &[]).await? {
                return Err(Error::Invalid(
                    "members can change only in a READ COMMITTED transaction".into(),
                ));
            }
            match is_in {
                true => spaces::add_member(db, space, user).await,
                false => spaces::remove_member(db, space, user).await,
            }
        })
    }

    fn purge<'a>(&'a mut self, space: &'a str) -> Answer<'a, bool> {
        let mirrors = self.mirrors;
        Box::pin(async move { spaces::purge(self.db()?, mirrors, space).await })
    }

    fn mark(&mut self) -> Answer<'_, ()> {
        Box::pin(async move { Ok(self.db()?.script("SAVEPOINT oblivio_sync").await?) })
    }

    fn unmark(&mut self, keep: bool) -> Answer<'_, ()> {
        let script = if keep {
            "RELEASE oblivio_sync"
        } else {
            "ROLLBACK TO oblivio_sync; RELEASE oblivio_sync"
        };
        Box::pin(async move { Ok(self.db()?.script(script).await?) })
    }

    fn connection(&mut self) -> Result<Connection<'_>> {
        Ok(self.db()?.connection())
    }

    fn commit(&mut self) -> Answer<'_, ()> {
        Box::pin(async move {
            match self.db.take() {
                Some(db) => Ok(db.commit().await?),
                None => Ok(()),
            }
        })
    }
}
