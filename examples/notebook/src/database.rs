//! Opens the database, and brings its schema up to date.

use std::path::Path;

use anyhow::{Context, Result};
use oblivio_http::Problem;
use sqlx::sqlite::{SqliteConnectOptions, SqliteJournalMode};
use sqlx::{AssertSqlSafe, SqlitePool};

use crate::handle;

/// SQLite's `user_version` says how many of these have run. Add to the list, and change none.
const MIGRATIONS: [&str; 2] = [include_str!("schema/1.sql"), include_str!("schema/2.sql")];
/// The first version whose handles have the keys that `fold` gives.
const KEYS_SINCE: i64 = 2;

/// Begins a transaction that reads and then writes. A plain `BEGIN` would fail at the write, without
/// waiting, if another had written meanwhile.
pub const BEGIN_WRITING: &str = "BEGIN IMMEDIATE";

pub async fn open(path: &Path) -> Result<SqlitePool> {
    let options = SqliteConnectOptions::new()
        .filename(path)
        .create_if_missing(true)
        .journal_mode(SqliteJournalMode::Wal)
        .pragma("secure_delete", "ON");
    let opened = async {
        let pool = SqlitePool::connect_with(options).await?;
        migrate(&pool).await?;
        anyhow::Ok(pool)
    };
    opened.await.with_context(|| format!("cannot use the database {}", path.display()))
}

async fn migrate(pool: &SqlitePool) -> Result<()> {
    let mut transaction = pool.begin_with(BEGIN_WRITING).await?;
    let known = MIGRATIONS.len();
    let version: i64 =
        sqlx::query_scalar("PRAGMA user_version").fetch_one(&mut *transaction).await?;
    let missing = usize::try_from(version).ok().and_then(|done| MIGRATIONS.get(done..));
    let missing = missing.with_context(|| {
        format!(
            "its schema has version {version}, and this notebook knows only up to {known}; \
             run a newer one"
        )
    })?;
    for script in missing {
        sqlx::raw_sql(*script).execute(&mut *transaction).await?;
    }
    if version < KEYS_SINCE {
        handle::renew_keys(&mut transaction).await?;
    }
    let mark = AssertSqlSafe(format!("PRAGMA user_version = {known}"));
    sqlx::raw_sql(mark).execute(&mut *transaction).await?;
    Ok(transaction.commit().await?)
}

/// SQLite's messages name tables and columns but never a value, so this one may be logged.
pub fn failed(error: sqlx::Error) -> Problem {
    Problem::unavailable(format!("the database failed: {error}"))
}
