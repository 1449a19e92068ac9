//! A write transaction, as the server sees it.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use jiff::Timestamp;
use oblivio::Connection;

use super::link::{Link, values};
use super::mentions::Marked;
use super::{Mirror, Sql, log, mirror, rows, spaces, tables};
use crate::server::error::{Error, Result};
use crate::server::storage::{Answer, Device, Scope, Stored, Transaction, Write};

pub(super) struct Open<'a> {
    mirrors: &'a [Mirror],
    marked: Arc<Marked>,
    /// `None` once it has committed.
    link: Option<Link<'a>>,
}

impl<'a> Open<'a> {
    pub async fn new(sql: &'a Sql, mut link: Link<'a>) -> Result<Self> {
        let marked = Arc::new(tables::marked(&mut link).await?);
        Ok(Self { mirrors: &sql.mirrors, marked, link: Some(link) })
    }

    fn link(&mut self) -> Result<&mut Link<'a>> {
        self.link.as_mut().ok_or_else(|| Error::Storage("the transaction has ended".into()))
    }

    async fn store(&mut self, writes: &[Write], at: Timestamp) -> Result<()> {
        let (marked, mirrors, link) = (&Arc::clone(&self.marked), self.mirrors, self.link()?);
        // For a user's own writes, these are held since their device and memberships were read.
        let by_system = writes.iter().filter(|write| write.author.is_none());
        let touched = by_system.flat_map(|write| write.before.iter().chain([&write.after]));
        for scope in touched.map(|row| &row.scope).collect::<HashSet<_>>() {
            match scope {
                Scope::User(user) => spaces::hold_user(link, user).await?,
                Scope::Space(space) => spaces::hold_space(link, space).await?,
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
        rows::store(link, marked, &those(true), &those(false)).await?;
        spaces::note_arrivals(link, writes).await?;
        log::append(link, marked, writes, at).await?;
        mirror::repeat(link, mirrors, writes).await
    }
}

impl Transaction for Open<'_> {
    fn device<'a>(&'a mut self, user: &'a str, device: &'a str) -> Answer<'a, Device> {
        Box::pin(async move {
            let link = self.link()?;
            spaces::hold_user(link, user).await?;
            // It locks the device, so that a repeated push waits for the first.
            let upsert = "INSERT INTO oblivio_sync_devices VALUES (?, ?, 0, '[]')
                          ON CONFLICT (user_id, device) DO UPDATE SET acked = oblivio_sync_devices.acked
                          RETURNING acked, rejected";
            let (acked, rejected): (i64, String) = link.one(upsert, &values![user, device]).await?;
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
            let update = "UPDATE oblivio_sync_devices SET acked = ?, rejected = ? WHERE user_id = ? AND device = ?";
            let rejected = serde_json::to_string(&now.rejected)?;
            self.link()?
                .run(update, &values![now.acked.cast_signed(), &rejected, user, device])
                .await
                .map(drop)
        })
    }

    fn rows<'a>(&'a mut self, table: &'a str, ids: &'a [&'a str]) -> Answer<'a, Vec<Stored>> {
        let marked = Arc::clone(&self.marked);
        Box::pin(async move { rows::load_if_light(self.link()?, &marked, table, ids, true).await })
    }

    fn save<'a>(&'a mut self, writes: &'a [Write], at: Timestamp) -> Answer<'a, ()> {
        Box::pin(self.store(writes, at))
    }

    fn is_member<'a>(&'a mut self, space: &'a str, user: &'a str) -> Answer<'a, bool> {
        Box::pin(async move { spaces::is_member(self.link()?, space, user).await })
    }

    fn is_claimable<'a>(&'a mut self, space: &'a str, user: &'a str) -> Answer<'a, bool> {
        Box::pin(async move { spaces::is_claimable(self.link()?, space, user).await })
    }

    fn claim<'a>(&'a mut self, space: &'a str, user: &'a str) -> Answer<'a, ()> {
        let mirrors = self.mirrors;
        Box::pin(async move { spaces::claim(self.link()?, mirrors, space, user).await })
    }

    fn set_member<'a>(
        &'a mut self,
        space: &'a str,
        user: &'a str,
        is_in: bool,
    ) -> Answer<'a, bool> {
        Box::pin(async move {
            let link = self.link()?;
            // An earlier snapshot would miss rows that have been written since.
            let is_stale =
                "SELECT 1 WHERE current_setting('transaction_isolation') <> 'read committed'";
            if matches!(link, Link::JoinedPostgres(_)) && link.any(is_stale, &[]).await? {
                return Err(Error::Invalid(
                    "members can change only in a READ COMMITTED transaction".into(),
                ));
            }
            match is_in {
                true => spaces::add_member(link, space, user).await,
                false => spaces::remove_member(link, space, user).await,
            }
        })
    }

    fn purge<'a>(&'a mut self, space: &'a str) -> Answer<'a, bool> {
        let mirrors = self.mirrors;
        Box::pin(async move { spaces::purge(self.link()?, mirrors, space).await })
    }

    fn mark(&mut self) -> Answer<'_, ()> {
        Box::pin(async move { self.link()?.script("SAVEPOINT oblivio_sync").await })
    }

    fn unmark(&mut self, keep: bool) -> Answer<'_, ()> {
        let script = if keep {
            "RELEASE oblivio_sync"
        } else {
            "ROLLBACK TO oblivio_sync; RELEASE oblivio_sync"
        };
        Box::pin(async move { self.link()?.script(script).await })
    }

    fn connection(&mut self) -> Result<Connection<'_>> {
        Ok(self.link()?.connection())
    }

    fn commit(&mut self) -> Answer<'_, ()> {
        Box::pin(async move {
            match self.link.take() {
                Some(link) => link.commit().await,
                None => Ok(()),
            }
        })
    }
}
