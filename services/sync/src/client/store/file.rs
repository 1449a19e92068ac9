//! Makes the file, refuses those that are not this release's, and wipes it.

use std::path::Path;
use std::time::Duration;

use futures_util::future::BoxFuture;
use sqlx::sqlite::SqliteConnectOptions;
use sqlx::{AssertSqlSafe, ConnectOptions, Connection, Executor, query, query_as, query_scalar};

use super::{Store, new_device};
use crate::client::error::{Error, Result};

/// "oblS" in ASCII.
const APPLICATION: i64 = 0x6f62_6c53;
const FORMAT: i64 = 1;

const TABLES: &str = "
CREATE TABLE meta (
    device TEXT NOT NULL,
    user TEXT,
    cursor TEXT,
    -- The highest seq that was made, that may have left the device, and that was answered.
    made INTEGER NOT NULL DEFAULT 0,
    sent INTEGER NOT NULL DEFAULT 0,
    acked INTEGER NOT NULL DEFAULT 0,
    -- Goes up when pulling starts over. While `sweeping`, rows of earlier ones are still to go.
    generation INTEGER NOT NULL DEFAULT 0,
    sweeping INTEGER NOT NULL DEFAULT 0,
    wiping INTEGER NOT NULL DEFAULT 0
);
CREATE TABLE synced (
    tbl TEXT NOT NULL,
    id TEXT NOT NULL,
    generation INTEGER NOT NULL DEFAULT 0,
    -- `pulled` with the outbox laid over it, which may be JSON's null. NULL if the outbox has nothing.
    laid TEXT,
    pulled TEXT,
    PRIMARY KEY (tbl, id)
);
CREATE TABLE local (tbl TEXT NOT NULL, id TEXT NOT NULL, fields TEXT NOT NULL, PRIMARY KEY (tbl, id));
CREATE TABLE outbox (
    seq INTEGER PRIMARY KEY,
    tbl TEXT NOT NULL,
    id TEXT NOT NULL,
    -- Whether it makes the row. An edit shows only while there is a row to lay it over.
    creates INTEGER NOT NULL,
    change TEXT NOT NULL
);
CREATE INDEX outbox_by_row ON outbox (tbl, id);
CREATE TABLE reports (seq INTEGER PRIMARY KEY, change TEXT NOT NULL, rejection TEXT NOT NULL);
";

impl Store {
    pub fn open(path: &Path) -> BoxFuture<'_, Result<Self>> {
        Box::pin(async move {
            let unusable =
                |error| Error::Setup(format!("{} cannot be made: {error}", path.display()));
            // To SQLite, some relative names mean memory or a URI.
            let absolute = std::path::absolute(path).map_err(unusable)?;
            create_private(&absolute).map_err(unusable)?;
            let options = SqliteConnectOptions::new()
                .filename(absolute)
                // Long enough for a client that was dropped to let go.
                .busy_timeout(Duration::from_secs(1))
                .pragma("locking_mode", "EXCLUSIVE")
                .pragma("secure_delete", "ON")
                // No row may spill into a file that a wipe does not know.
                .pragma("temp_store", "MEMORY")
                .disable_statement_logging();
            let connection =
                options.connect().await.map_err(|error| explain(error.into(), path))?;
            let mut store = Self { connection, is_wiping: false };
            match store.prepare(path).await {
                Ok(()) => Ok(store),
                Err(error) => {
                    store.close().await.ok();
                    Err(explain(error, path))
                }
            }
        })
    }

    async fn prepare(&mut self, path: &Path) -> Result<()> {
        let select = "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema)
                      FROM pragma_application_id, pragma_user_version";
        let is_new = match query_as(select).fetch_one(&mut self.connection).await? {
            (0, 0, 0_i64) => true,
            (APPLICATION, FORMAT, _) => false,
            (APPLICATION, format, _) => {
                return Err(Error::Setup(format!(
                    "{} has format {format}, and this release reads {FORMAT}; run the \
                     release that wrote it",
                    path.display()
                )));
            }
            _ => return Err(not_ours(path)),
        };
        // A commit that a power cut undid would let a seq be used twice.
        self.connection.execute("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL").await?;
        let mut transaction = self.connection.begin_with("BEGIN EXCLUSIVE").await?;
        if is_new {
            let marks =
                format!("PRAGMA application_id = {APPLICATION}; PRAGMA user_version = {FORMAT}");
            transaction.execute(AssertSqlSafe(format!("{TABLES} {marks}"))).await?;
            let insert = query("INSERT INTO meta (device) VALUES (?)").bind(new_device());
            transaction.execute(insert).await?;
        }
        self.is_wiping =
            query_scalar("SELECT wiping FROM meta").fetch_one(&mut *transaction).await?;
        transaction.commit().await?;
        self.finish_wipe().await
    }

    pub async fn claim(&mut self, user: &str) -> Result<()> {
        let update = query("UPDATE meta SET user = ?1 WHERE user IS NULL OR user = ?1").bind(user);
        match self.connection.execute(update).await?.rows_affected() {
            0 => Err(Error::OtherUser),
            _ => Ok(()),
        }
    }

    pub async fn wipe(&mut self) -> Result<()> {
        self.is_wiping = true;
        self.finish_wipe().await
    }

    pub fn finish_wipe(&mut self) -> BoxFuture<'_, Result<()>> {
        Box::pin(async move {
            if !self.is_wiping {
                return Ok(());
            }
            // By itself, because the rest takes long and needs room on the disk.
            self.connection.execute("UPDATE meta SET wiping = 1").await?;
            let mut transaction = self.connection.begin().await?;
            let delete = "DELETE FROM synced; DELETE FROM local; DELETE FROM outbox;
                      DELETE FROM reports; DELETE FROM meta";
            transaction.execute(delete).await?;
            let insert =
                query("INSERT INTO meta (device, wiping) VALUES (?, 1)").bind(new_device());
            transaction.execute(insert).await?;
            transaction.commit().await?;
            // `secure_delete` misses the copies that splitting a page leaves, and the log's old frames.
            self.connection.execute("VACUUM").await?;
            let checkpoint = query_scalar("PRAGMA wal_checkpoint(TRUNCATE)");
            let is_blocked: bool = checkpoint.fetch_one(&mut self.connection).await?;
            if is_blocked {
                return Err(Error::InUse);
            }
            self.connection.execute("UPDATE meta SET wiping = 0").await?;
            self.is_wiping = false;
            Ok(())
        })
    }

    pub async fn close(self) -> Result<()> {
        Ok(self.connection.close().await?)
    }
}

/// SQLite gives its log the file's permissions.
fn create_private(path: &Path) -> std::io::Result<()> {
    let mut options = std::fs::File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    match options.write(true).create_new(true).open(path) {
        Err(error) if error.kind() != std::io::ErrorKind::AlreadyExists => Err(error),
        _ => Ok(()),
    }
}

fn explain(error: Error, path: &Path) -> Error {
    const BUSY: i32 = 5;
    const NOT_A_DATABASE: i32 = 26;
    let Error::Database(sqlx::Error::Database(cause)) = &error else { return error };
    match cause.code().and_then(|code| code.parse::<i32>().ok()).map(|code| code & 0xff) {
        Some(BUSY) => Error::InUse,
        Some(NOT_A_DATABASE) => not_ours(path),
        _ => error,
    }
}

fn not_ours(path: &Path) -> Error {
    Error::Setup(format!("{} is not a sync client's file; choose another path", path.display()))
}
