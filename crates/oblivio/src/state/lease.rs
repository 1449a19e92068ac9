//! Leases: who is working on which cases and events, and how a dead process is found out.
//!
//! A lease's id is never used again, so it is also the fence: every commit first checks that the
//! cases still carry it. Losing a lease therefore costs time, and nothing else.

use std::fs::File;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use oblivio_core::value::{Key, Value};
use oblivio_db::{Sql, sql};
use tokio::task::JoinHandle;

use super::cases::texts;
use super::transaction::{Rows, Transaction, among};
use super::{State, broken, text};
use crate::error::{Error, Result};

const HEARTBEAT: Duration = Duration::from_secs(1);
/// A worker takes over from a process that has been silent for this long.
const LEASE: Duration = Duration::from_secs(30);
/// Someone who asks for a case by name waits only this long.
const SHORT_LEASE: Duration = Duration::from_secs(3);

pub(crate) struct Lease {
    pub id: String,
    /// Whether the state has heard of it.
    is_used: Arc<AtomicBool>,
    heartbeat: JoinHandle<()>,
    /// Locked while the process lives, so that others on this machine know at once when it does
    /// not.
    _lock_file: Option<File>,
}

fn lock_file(lease: &str) -> PathBuf {
    std::env::temp_dir().join(format!("oblivio-{lease}.lock"))
}

fn is_known_dead(lease: &str) -> bool {
    File::open(lock_file(lease)).is_ok_and(|file| file.try_lock().is_ok())
}

impl Drop for Lease {
    fn drop(&mut self) {
        self.heartbeat.abort();
        if !self.is_used.load(Ordering::Relaxed) {
            let _ = std::fs::remove_file(lock_file(&self.id));
        }
    }
}

impl State {
    pub fn lease(self: &Arc<Self>) -> Lease {
        let (id, is_used) = (uuid::Uuid::new_v4().to_string(), Arc::new(AtomicBool::new(false)));
        let (state, beat, is_needed) = (Arc::clone(self), self.beat(&id), Arc::clone(&is_used));
        let heartbeat = tokio::spawn(async move {
            loop {
                tokio::time::sleep(HEARTBEAT).await;
                if is_needed.load(Ordering::Relaxed) {
                    // One that is missed is made up for by the next.
                    let _ = state.send_heartbeat(beat.clone()).await;
                }
            }
        });
        let file = File::create_new(lock_file(&id)).ok().filter(|file| file.lock().is_ok());
        Lease { id, is_used, heartbeat, _lock_file: file }
    }

    fn beat(&self, lease: &str) -> Sql {
        sql!["UPDATE oblivio_holders SET seen_at = ", self.store.now(), " WHERE id = ", text(lease)]
    }

    async fn send_heartbeat(&self, beat: Sql) -> Result<()> {
        let mut connection = self.connection().await?;
        let mut session = connection.session();
        session.begin(LEASE).await.map_err(broken)?;
        session.rows(beat).await.map_err(broken)?;
        session.commit().await.map_err(broken)?;
        self.give_back(connection);
        Ok(())
    }

    /// Gives up whatever `lease` holds. It can be used again.
    pub async fn release(&self, lease: &Lease) -> Result<()> {
        if lease.is_used.load(Ordering::Relaxed) {
            self.write(self.evict(&[text(&lease.id)])).await?;
            lease.is_used.store(false, Ordering::Relaxed);
        }
        Ok(())
    }

    fn evict(&self, holders: &[Value]) -> Vec<Sql> {
        let in_order = format!("ORDER BY id{}", self.store.lock());
        [
            among("DELETE FROM oblivio_holders WHERE id", holders, ""),
            among("SELECT id FROM oblivio_cases WHERE holder", holders, &in_order),
            among("UPDATE oblivio_cases SET holder = NULL WHERE holder", holders, ""),
            among("UPDATE oblivio_events SET holder = NULL WHERE holder", holders, ""),
            among("UPDATE oblivio_exports SET holder = NULL WHERE holder", holders, ""),
        ]
        .concat()
    }

    /// Frees what dead processes hold. Those among `awaited` are given less time.
    pub async fn release_dead(&self, awaited: &[Value]) -> Result<()> {
        let holders = self
            .read(sql!["SELECT id, ", self.store.now(), " - seen_at FROM oblivio_holders"])
            .await?;
        let is_dead = |row: &&Vec<Value>| {
            // The clock may have jumped either way.
            let silence = Duration::from_micros(row[1].as_int().unwrap_or_default().unsigned_abs());
            silence > if awaited.contains(&row[0]) { SHORT_LEASE } else { LEASE }
                || is_known_dead(&row[0].to_text())
        };
        let dead: Vec<_> = holders.iter().filter(is_dead).map(|row| row[0].clone()).collect();
        self.write(self.evict(&dead)).await?;
        dead.iter().for_each(|lease| drop(std::fs::remove_file(lock_file(&lease.to_text()))));
        Ok(())
    }

    /// Puts the free rows of `query`, whose first column is the table's `key`, under `lease`.
    pub(super) async fn claim(
        &self,
        lease: &Lease,
        query: Sql,
        table: &str,
        key: &str,
    ) -> Result<Rows> {
        if self.read(query.clone()).await?.is_empty() {
            return Ok(Vec::new());
        }
        let mut transaction = self.begin().await?;
        transaction.register(lease).await?;
        let rows = transaction.run(vec![sql![query, self.store.lock_free_rows()]]).await?;
        let keys: Vec<_> = rows.iter().map(|row| row[0].clone()).collect();
        let head = sql!["UPDATE ", table, " SET holder = ", text(&lease.id), " WHERE ", key];
        transaction.run(among(head, &keys, "")).await?;
        transaction.commit().await.map(|()| rows)
    }

    /// Puts all the cases of these account ids under `lease`. Returns false, having taken none,
    /// while a live process has one of them.
    pub async fn take(&self, lease: &Lease, keys: &[Key]) -> Result<bool> {
        let (digests, own) = (self.digests(keys), text(&lease.id));
        let head = "SELECT id, holder FROM oblivio_cases WHERE (state <> 'cancelled' OR wake_at \
            IS NOT NULL) AND key_digest";
        let rivals = |rows: &Rows| {
            Vec::from_iter(
                rows.iter()
                    .map(|row| row[1].clone())
                    .filter(|holder| !holder.is_null() && *holder != own),
            )
        };
        let seen = self.read_among(head, &digests, "").await?;
        if seen.is_empty() {
            return Ok(true);
        }
        self.release_dead(&rivals(&seen)).await?;
        let mut ids: Vec<_> = seen.iter().map(|row| row[0].to_text()).collect();
        ids.sort_unstable();
        let (ids, in_order) = (texts(&ids), format!("ORDER BY id{}", self.store.lock()));
        let mut transaction = self.begin().await?;
        transaction.register(lease).await?;
        let rows = transaction
            .run(among("SELECT id, holder FROM oblivio_cases WHERE id", &ids, &in_order))
            .await?;
        let is_free = rivals(&rows).is_empty();
        if is_free {
            transaction
                .run(among(
                    sql!["UPDATE oblivio_cases SET holder = ", own.clone(), " WHERE id"],
                    &ids,
                    "",
                ))
                .await?;
        }
        transaction.commit().await.map(|()| is_free)
    }

    /// Fails unless `lease` still has its cases. It loses all of them or none, so one tells.
    pub async fn ensure_leased(&self, lease: &Lease, case: &str) -> Result<()> {
        let holder =
            self.read(sql!["SELECT holder FROM oblivio_cases WHERE id = ", text(case)]).await?;
        ensure_holder(lease, holder)
    }
}

fn ensure_holder(lease: &Lease, holder: Rows) -> Result<()> {
    match holder.concat() == [text(&lease.id)] {
        true => Ok(()),
        false => Err(Error::lost()),
    }
}

impl Transaction<'_> {
    /// Must come before anything is put under `lease`.
    pub async fn register(&mut self, lease: &Lease) -> Result<()> {
        lease.is_used.store(true, Ordering::Relaxed);
        let (id, now) = (text(&lease.id), self.state.store.now());
        let upsert = ") ON CONFLICT (id) DO UPDATE SET seen_at = excluded.seen_at";
        self.run(vec![sql!["INSERT INTO oblivio_holders VALUES (", id, ", ", now, upsert]])
            .await
            .map(drop)
    }

    /// As [`State::ensure_leased`], and it stays so until the transaction ends.
    pub async fn ensure_leased(&mut self, lease: &Lease, case: &str) -> Result<()> {
        let query = sql![
            "SELECT holder FROM oblivio_cases WHERE id = ",
            text(case),
            self.state.store.lock()
        ];
        ensure_holder(lease, self.run(vec![query]).await?)
    }
}
