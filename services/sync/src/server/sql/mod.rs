//! The storage in SQLite or Postgres.

mod bytes;
mod erase;
mod link;
mod log;
mod mentions;
mod mirror;
mod page;
mod retention;
mod rows;
mod spaces;
mod tables;
mod transaction;

use std::time::Instant;

pub(super) use erase::deletion_of;
use jiff::Timestamp;
pub use mirror::Mirror;
use oblivio::{Connection, Part, Pool};
use sqlx::AssertSqlSafe;
use tokio::sync::Mutex;

use self::link::{Link, values};

use self::transaction::Open;
use super::deletion::Deletion;
use super::error::{Error, Result};
use super::storage::{Answer, Page, Place, Revision, Scope, Storage, Stored, Transaction};
use crate::schema::Schema;

/// So that earlier versions of a row leave no bytes, whoever made the connection.
const SECURE_DELETE: &str = "PRAGMA secure_delete = ON";

/// Keeps everything in tables named `oblivio_sync_…` in the application's SQLite or Postgres database.
#[derive(Debug)]
pub struct Sql {
    pool: Pool,
    /// Queues this process's writers, which SQLite would have sleep and try again.
    writing: Mutex<()>,
    mirrors: Vec<Mirror>,
    rules: String,
}

impl Sql {
    /// Takes a `SqlitePool`, a `PgPool` or [`Oblivio::pool`](oblivio::Oblivio::pool).
    pub fn new(pool: impl Into<Pool>) -> Self {
        let (writing, mirrors, rules) = Default::default();
        Self { pool: pool.into(), writing, mirrors, rules }
    }

    /// Adds a mirror. A new or changed one is filled when the server opens.
    #[must_use]
    pub fn mirror(mut self, mirror: Mirror) -> Self {
        self.mirrors.push(mirror);
        self
    }

    /// Adds lines of a policy's `[rules]` to the deletion, such as `attachments.note_id = "delete"`
    /// for a foreign key to a private mirror. `@subject` is the user.
    #[must_use]
    pub fn rules(mut self, lines: &str) -> Self {
        self.rules = format!("{}{lines}\n", self.rules);
        self
    }

    /// Begins a transaction that writes.
    async fn write(&self) -> Result<Link<'_>> {
        match &self.pool {
            Pool::Sqlite(pool) => {
                let turn = self.writing.lock().await;
                let begin = AssertSqlSafe(format!("{SECURE_DELETE}; BEGIN IMMEDIATE"));
                Ok(Link::Sqlite(pool.begin_with(begin).await?, Some(turn)))
            }
            _ => self.begin_as("").await,
        }
    }

    /// Begins a transaction that sees the database as of one moment.
    async fn read(&self) -> Result<Link<'_>> {
        // The planner's guess at a page's cost can be high enough to have the query compiled.
        self.begin_as(
            "; SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY; SET LOCAL jit = off",
        )
        .await
    }

    async fn begin_as(&self, on_postgres: &str) -> Result<Link<'_>> {
        match &self.pool {
            Pool::Sqlite(pool) => Ok(Link::Sqlite(pool.begin().await?, None)),
            Pool::Postgres { pool, begin, .. } => Ok(Link::Postgres(
                pool.begin_with(AssertSqlSafe(format!("{begin}{on_postgres}"))).await?,
            )),
            _ => Err(Error::Unsupported("this kind of database")),
        }
    }

    fn joined<'c>(&self, transaction: Connection<'c>) -> Result<Link<'c>> {
        let link = Link::joined(transaction)?;
        match link.is_postgres() == matches!(self.pool, Pool::Postgres { .. }) {
            true => Ok(link),
            false => Err(Error::Invalid(
                "the transaction is on another kind of database than the storage".into(),
            )),
        }
    }
}

/// Runs `work` in a transaction that only reads.
macro_rules! reading {
    ($sql:expr, |$link:ident| $work:expr) => {
        Box::pin(async move {
            let mut $link = $sql.read().await?;
            let answer = $work;
            $link.commit().await.map(|()| answer)
        })
    };
}

fn texts(rows: Vec<(String,)>) -> Vec<String> {
    rows.into_iter().map(|(text,)| text).collect()
}

impl Storage for Sql {
    fn prepare<'a>(&'a mut self, schema: &'a Schema) -> Answer<'a, ()> {
        Box::pin(async move {
            let mut mirrors = std::mem::take(&mut self.mirrors);
            if (1..mirrors.len())
                .any(|at| mirrors[..at].iter().any(|other| other.overlaps(&mirrors[at])))
            {
                return Err(Error::Setup(
                    "two mirrors name the same table; each needs its own".into(),
                ));
            }
            let mut link = self.write().await?;
            tables::migrate(&mut link).await?;
            for mirror in &mut mirrors {
                mirror.prepare(&mut link, schema).await?;
            }
            tables::adopt(&mut link, schema, &mirrors).await?;
            link.commit().await?;
            self.mirrors = mirrors;
            // So that a slip in the rules shows now, and not when someone leaves.
            self.eraser().map(drop)
        })
    }

    fn begin(&self) -> Answer<'_, Box<dyn Transaction + '_>> {
        Box::pin(async { Ok(Box::new(Open::new(self, self.write().await?).await?) as _) })
    }

    fn join<'a>(&'a self, transaction: Connection<'a>) -> Answer<'a, Box<dyn Transaction + 'a>> {
        Box::pin(async move {
            let mut link = self.joined(transaction)?;
            if !link.is_postgres() {
                // A transaction that has read cannot wait for the write lock, so take that first.
                link.script(&format!("{SECURE_DELETE}; DELETE FROM oblivio_sync_meta WHERE false"))
                    .await?;
            }
            Ok(Box::new(Open::new(self, link).await?) as _)
        })
    }

    fn publish(&self) -> Answer<'_, ()> {
        Box::pin(async {
            let mut link = self.begin_as("").await?;
            let (mut has_cleared, lacks_positions) = log::unpublished(&mut link).await?;
            let must_stamp = link.is_postgres() && (has_cleared || lacks_positions);
            if has_cleared {
                link.commit().await?;
                while has_cleared {
                    let mut link = self.write().await?;
                    has_cleared = log::announce_cleared(&mut link).await?;
                    link.commit().await?;
                }
                link = self.begin_as("").await?;
            }
            if must_stamp {
                log::stamp(&mut link).await?;
            }
            link.commit().await
        })
    }

    fn page<'a>(
        &'a self,
        user: &'a str,
        place: Option<&'a Place>,
        most: usize,
    ) -> Answer<'a, Page> {
        reading!(self, |link| page::read(&mut link, user, place, most).await?)
    }

    fn news(&self, seen: Option<i64>) -> Answer<'_, (i64, Option<Vec<Scope>>)> {
        reading!(self, |link| log::news(&mut link, seen).await?)
    }

    fn row<'a>(&'a self, table: &'a str, id: &'a str) -> Answer<'a, Option<Stored>> {
        reading!(self, |link| {
            let marked = tables::marked(&mut link).await?;
            rows::load(&mut link, &marked, table, &[id], false).await?.pop()
        })
    }

    fn history<'a>(
        &'a self,
        table: &'a str,
        id: &'a str,
        before: i64,
    ) -> Answer<'a, Vec<Revision>> {
        reading!(self, |link| log::history(&mut link, table, id, before).await?)
    }

    fn members<'a>(&'a self, space: &'a str) -> Answer<'a, Vec<String>> {
        let select = "SELECT user_id FROM oblivio_sync_members WHERE space = ? ORDER BY user_id";
        reading!(self, |link| texts(link.all(select, &values![space]).await?))
    }

    fn empty_spaces(&self) -> Answer<'_, Vec<String>> {
        let select = "SELECT id FROM oblivio_sync_spaces
                      WHERE NOT EXISTS (SELECT 1 FROM oblivio_sync_members WHERE space = id) ORDER BY id";
        reading!(self, |link| texts(link.all(select, &[]).await?))
    }

    fn trim(&self, before: Timestamp) -> Answer<'_, u64> {
        Box::pin(async move {
            let mut total = 0;
            loop {
                let (mut link, start) = (self.write().await?, Instant::now());
                let count = retention::trim(&mut link, before).await?;
                link.commit().await?;
                if count == 0 {
                    return Ok(total);
                }
                total += count;
                // Leaves other connections a turn to write.
                tokio::time::sleep(start.elapsed() / 2).await;
            }
        })
    }

    fn renew_secret(&self) -> Answer<'_, ()> {
        Box::pin(async {
            let mut link = self.write().await?;
            link.run("UPDATE oblivio_sync_meta SET secret = ?", &values![&tables::new_secret()])
                .await?;
            link.commit().await
        })
    }

    fn delete_user<'a>(
        &'a self,
        transaction: Option<Connection<'a>>,
        user: &'a str,
    ) -> Answer<'a, Deletion> {
        Box::pin(async move {
            match transaction {
                Some(transaction) => {
                    self.erase_within(self.joined(transaction)?.connection(), user).await
                }
                None => self.erase(user).await,
            }
        })
    }

    fn scrub(&self) -> Answer<'_, ()> {
        Box::pin(self.rewrite_file())
    }

    fn part(&self) -> Result<Part> {
        Ok(self.as_part())
    }

    fn close(&self) -> Answer<'_, ()> {
        Box::pin(async {
            match &self.pool {
                Pool::Sqlite(pool) => pool.close().await,
                Pool::Postgres { pool, .. } => pool.close().await,
                _ => {}
            }
            Ok(())
        })
    }
}
