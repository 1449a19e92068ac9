//! The storage in SQLite or Postgres.

mod erase;
mod log;
mod mentions;
mod mirror;
mod page;
mod retention;
mod rows;
mod scrub;
mod spaces;
mod tables;
mod transaction;

use std::time::Instant;

pub(super) use erase::deletion_of;
use jiff::Timestamp;
pub use mirror::Mirror;
use oblivio::{Connection, Part, Pool};
use oblivio_service_db::{Database, DbTransaction, values};

use self::rows::Purpose;
use self::transaction::SqlTransaction;
use super::deletion::Deletion;
use super::error::{Error, Result};
use super::storage::{Answer, Page, Place, Revision, Scope, Storage, Stored, Transaction};
use crate::schema::Schema;

/// So that earlier versions of a row leave no bytes, whoever made the connection.
const SECURE_DELETE: &str = "PRAGMA secure_delete = ON";

const UNSUPPORTED: Error = Error::Unsupported("this kind of database");

/// Keeps everything in tables named `oblivio_sync_…` in the application's SQLite or Postgres database.
#[derive(Debug)]
pub struct Sql {
    database: Database,
    mirrors: Vec<Mirror>,
    rules: String,
}

impl Sql {
    /// Takes a `SqlitePool`, a `PgPool` or [`Oblivio::pool`](oblivio::Oblivio::pool).
    pub fn new(pool: impl Into<Pool>) -> Self {
        Self { database: Database::new(pool.into()), mirrors: Vec::new(), rules: String::new() }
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
    async fn write(&self) -> Result<DbTransaction<'_>> {
        Ok(self.database.begin_write(&format!("{SECURE_DELETE}; ")).await?)
    }

    /// Begins a transaction that sees the database as of one moment.
    async fn read(&self) -> Result<DbTransaction<'_>> {
        // The planner's guess at a page's cost can be high enough to have the query compiled.
        let settings =
            "; SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY; SET LOCAL jit = off";
        Ok(self.database.begin(settings).await?)
    }

    fn joined<'c>(&self, transaction: Connection<'c>) -> Result<DbTransaction<'c>> {
        let db = DbTransaction::joined(transaction).ok_or(UNSUPPORTED)?;
        match db.is_postgres() == matches!(self.database.pool, Pool::Postgres { .. }) {
            true => Ok(db),
            false => Err(Error::Invalid(
                "the transaction is on another kind of database than the storage".into(),
            )),
        }
    }
}

/// Runs `work` in a transaction that only reads.
macro_rules! reading {
    ($sql:expr, |$db:ident| $work:expr) => {
        Box::pin(async move {
            let mut $db = $sql.read().await?;
            let answer = $work;
            $db.commit().await?;
            Ok(answer)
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
            if !self.database.is_supported() {
                return Err(UNSUPPORTED);
            }
            let mut db = self.write().await?;
            tables::migrate(&mut db).await?;
            for mirror in &mut mirrors {
                mirror.prepare(&mut db, schema).await?;
            }
            tables::adopt(&mut db, schema, &mirrors).await?;
            db.commit().await?;
            self.mirrors = mirrors;
            // So that a mistake in the rules shows now, and not at the first deletion.
            self.eraser().map(drop)
        })
    }

    fn begin(&self) -> Answer<'_, Box<dyn Transaction + '_>> {
        Box::pin(async { Ok(Box::new(SqlTransaction::new(self, self.write().await?).await?) as _) })
    }

    fn join<'a>(&'a self, transaction: Connection<'a>) -> Answer<'a, Box<dyn Transaction + 'a>> {
        Box::pin(async move {
            let mut db = self.joined(transaction)?;
            if !db.is_postgres() {
                // A transaction that has read cannot wait for the write lock, so take that first.
                db.script(&format!("{SECURE_DELETE}; DELETE FROM oblivio_sync_meta WHERE false"))
                    .await?;
            }
            Ok(Box::new(SqlTransaction::new(self, db).await?) as _)
        })
    }

    fn publish(&self) -> Answer<'_, ()> {
        Box::pin(async {
            let mut db = self.database.begin("").await?;
            let log::Unpublished { mut has_cleared, lacks_positions } =
                log::unpublished(&mut db).await?;
            let must_assign = db.is_postgres() && (has_cleared || lacks_positions);
            if has_cleared {
                db.commit().await?;
                while has_cleared {
                    let mut db = self.write().await?;
                    has_cleared = log::announce_cleared(&mut db).await?;
                    db.commit().await?;
                }
                db = self.database.begin("").await?;
            }
            if must_assign {
                log::assign_positions(&mut db).await?;
            }
            Ok(db.commit().await?)
        })
    }

    fn page<'a>(
        &'a self,
        user: &'a str,
        place: Option<&'a Place>,
        most: usize,
    ) -> Answer<'a, Page> {
        reading!(self, |db| page::read(&mut db, user, place, most).await?)
    }

    fn news(&self, seen: Option<i64>) -> Answer<'_, (i64, Option<Vec<Scope>>)> {
        reading!(self, |db| log::news(&mut db, seen).await?)
    }

    fn row<'a>(&'a self, table: &'a str, id: &'a str) -> Answer<'a, Option<Stored>> {
        reading!(self, |db| {
            let marked = tables::marked(&mut db).await?;
            rows::load(&mut db, &marked, table, &[id], Purpose::Read).await?.pop()
        })
    }

    fn history<'a>(
        &'a self,
        table: &'a str,
        id: &'a str,
        before: i64,
    ) -> Answer<'a, Vec<Revision>> {
        reading!(self, |db| log::history(&mut db, table, id, before).await?)
    }

    fn members<'a>(&'a self, space: &'a str) -> Answer<'a, Vec<String>> {
        let select = "SELECT user_id FROM oblivio_sync_members WHERE space = ? ORDER BY user_id";
        reading!(self, |db| texts(db.all(select, &values![space]).await?))
    }

    fn empty_spaces(&self) -> Answer<'_, Vec<String>> {
        let select = "SELECT id FROM oblivio_sync_spaces
                      WHERE NOT EXISTS (SELECT 1 FROM oblivio_sync_members WHERE space = id) ORDER BY id";
        reading!(self, |db| texts(db.all(select, &[]).await?))
    }

    fn trim(&self, before: Timestamp) -> Answer<'_, u64> {
        Box::pin(async move {
            let mut total = 0;
            loop {
                let (mut db, start) = (self.write().await?, Instant::now());
                let count = retention::trim(&mut db, before).await?;
                db.commit().await?;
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
            let mut db = self.write().await?;
            db.run("UPDATE oblivio_sync_meta SET secret = ?", &values![&tables::new_secret()])
                .await?;
            Ok(db.commit().await?)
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
            self.database.close().await;
            Ok(())
        })
    }
}
