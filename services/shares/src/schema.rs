//! Makes the library's tables or brings them up to date, and refuses those of a later release.

use oblivio_service_db::{Database, values};

use crate::error::{Error, Result};

/// The version of the tables and of the layout of the objects.
const FORMAT: i64 = 2;

const META: &str = "CREATE TABLE oblivio_shares_meta (
    installation TEXT NOT NULL PRIMARY KEY,
    format BIGINT NOT NULL,
    swept_to TEXT NOT NULL
)";

/// As format 1 has them.
const TABLES: [&str; 4] = [
    "CREATE TABLE oblivio_shares_slugs (slug TEXT NOT NULL PRIMARY KEY, ended_at BIGINT)",
    "CREATE TABLE oblivio_shares (
        slug TEXT NOT NULL PRIMARY KEY,
        owner TEXT NOT NULL,
        title TEXT NOT NULL,
        claimed BIGINT NOT NULL,
        version BIGINT NOT NULL,
        fence BIGINT NOT NULL,
        published_at BIGINT NOT NULL,
        live_until BIGINT NOT NULL
    )",
    "CREATE INDEX oblivio_shares_by_owner ON oblivio_shares (owner, live_until, slug)",
    "CREATE INDEX oblivio_shares_by_end ON oblivio_shares (live_until, slug)",
];

const TO_FORMAT_2: [&str; 2] = [
    "ALTER TABLE oblivio_shares ADD COLUMN preview_gaps TEXT",
    "UPDATE oblivio_shares_meta SET format = 2",
];

/// Returns the random id that ties this database to its storage.
pub(crate) async fn migrate(database: &Database) -> Result<String> {
    let mut transaction = database.begin_write("").await?;
    let find = match transaction.is_postgres() {
        false => "SELECT name FROM sqlite_schema WHERE name = 'oblivio_shares_meta'",
        true => {
            // Two processes may start together. The number is "oblshare" in ASCII.
            transaction.run("SELECT pg_advisory_xact_lock(8026096728855900773)", &[]).await?;
            "SELECT tablename::text FROM pg_tables
             WHERE tablename = 'oblivio_shares_meta' AND schemaname = current_schema()"
        }
    };
    // With no `IF NOT EXISTS`, a role that may not create tables can use those that are there.
    if transaction.all::<(String,)>(find, &[]).await?.is_empty() {
        for statement in TABLES.into_iter().chain([META]) {
            transaction.run(statement, &[]).await?;
        }
        let installation = uuid::Uuid::new_v4().to_string();
        let insert = "INSERT INTO oblivio_shares_meta VALUES ($1, 1, '')";
        transaction.run(insert, &values![&installation]).await?;
    }
    let select = "SELECT installation, format FROM oblivio_shares_meta";
    let mut meta: Vec<(String, i64)> = transaction.all(select, &[]).await?;
    if let [(_, format @ 1)] = &mut meta[..] {
        for statement in TO_FORMAT_2 {
            transaction.run(statement, &[]).await?;
        }
        *format = 2;
    }
    transaction.commit().await?;
    match &meta[..] {
        [(installation, FORMAT)] => Ok(installation.clone()),
        [(_, format)] => Err(Error::Setup(format!(
            "the shares have format {format}, and this release reads {FORMAT}; run the \
             release that wrote them"
        ))),
        _ => Err(Error::Setup(
            "`oblivio_shares_meta` must have one row; restore it from a backup".into(),
        )),
    }
}
