//! Where the state lives. All that differs between SQLite and Postgres is here.

use std::path::PathBuf;
use std::time::Duration;

use futures_util::future::BoxFuture;
use oblivio_core::value::Value;
use oblivio_db::{Address, Connection, Session, Sql, sql};

use super::key::publish;
use super::transaction::among;
use crate::error::BoxError;

/// The tables of version 1, and what later versions have added.
const TABLES: [(i64, &str); 3] = [
    (1, include_str!("format-1.sql")),
    (3, include_str!("format-3.sql")),
    (4, include_str!("format-4.sql")),
];
/// How long to wait for another process that is writing the state.
pub(super) const PATIENCE: Duration = Duration::from_secs(30);

type Outcome<'a, T> = BoxFuture<'a, Result<T, BoxError>>;

pub(super) trait Store: Send + Sync {
    fn address(&self) -> &Address;

    /// A connection, or `None` if no state has been made there.
    fn find(&self) -> Outcome<'_, Option<Connection>>;

    /// Makes the tables with their `first` rows, whole or not at all. If another process was
    /// quicker, its state stands.
    fn create(&self, first: Vec<Sql>) -> Outcome<'_, ()>;

    /// The statements that give a state of this earlier version the present tables.
    fn additions(&self, version: i64) -> String;

    /// Locks the rows of a `SELECT` until the transaction ends.
    fn lock(&self) -> &'static str;

    /// The same, leaving out the rows that someone else has locked.
    fn lock_free_rows(&self) -> &'static str;

    /// For a connection with no transaction: sets whether its commits wait for the disk. `None` if the
    /// setting could stay behind for others, as with a pooler.
    fn set_synced(&self, is_synced: bool) -> Option<&'static str>;

    /// The store's own time, so that machines need not agree on theirs.
    fn now(&self) -> &'static str;

    /// Frees the space of cases that have shrunk, unless the store does that by itself.
    fn repack(&self, cases: &[Value]) -> Vec<Sql>;
}

pub(super) fn at(address: Address) -> Box<dyn Store> {
    match address.path() {
        Some(file) => Box::new(Sqlite { file: file.to_owned(), address }),
        None => Box::new(Postgres { address }),
    }
}

/// What stands for each placeholder in [`TABLES`].
struct ColumnTypes {
    bytes: &'static str,
    serial: &'static str,
    compact: &'static str,
}

impl ColumnTypes {
    const SQLITE: Self = Self {
        bytes: "BLOB",
        serial: "INTEGER PRIMARY KEY AUTOINCREMENT",
        compact: "WITHOUT ROWID",
    };
    const POSTGRES: Self = Self {
        bytes: "BYTEA",
        serial: "BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY",
        compact: "",
    };

    fn tables_after(&self, version: i64) -> String {
        let later = TABLES.iter().filter(|(since, _)| *since > version);
        String::from_iter(later.map(|(_, statements)| *statements))
            .replace("{bytes}", self.bytes)
            .replace("{serial}", self.serial)
            .replace("{compact}", self.compact)
    }
}

async fn fill(
    session: &mut Session<'_>,
    types: &ColumnTypes,
    first: Vec<Sql>,
) -> oblivio_db::Result<()> {
    session.script(&types.tables_after(0)).await?;
    for statement in first {
        session.rows(statement).await?;
    }
    session.commit().await
}

/// A write transaction has the file to itself, so nothing needs a lock.
struct Sqlite {
    file: PathBuf,
    address: Address,
}

impl Store for Sqlite {
    fn address(&self) -> &Address {
        &self.address
    }

    fn find(&self) -> Outcome<'_, Option<Connection>> {
        Box::pin(async move {
            match self.file.try_exists()? {
                true => Ok(Some(Connection::open(&self.address).await?)),
                false => Ok(None),
            }
        })
    }

    fn create(&self, first: Vec<Sql>) -> Outcome<'_, ()> {
        Box::pin(async move {
            let file = std::path::absolute(&self.file)?;
            let draft = tempfile::NamedTempFile::new_in(file.parent().unwrap_or(&file))?;
            let mut connection = Connection::open(&Address::file(draft.path())).await?;
            let mut session = connection.session();
            session.begin(PATIENCE).await?;
            fill(&mut session, &ColumnTypes::SQLITE, first).await?;
            session.script("PRAGMA journal_mode = WAL").await?;
            connection.close().await;
            Ok(publish(draft, &file)?)
        })
    }

    fn additions(&self, version: i64) -> String {
        ColumnTypes::SQLITE.tables_after(version)
    }

    fn lock(&self) -> &'static str {
        ""
    }

    fn lock_free_rows(&self) -> &'static str {
        ""
    }

    fn set_synced(&self, is_synced: bool) -> Option<&'static str> {
        Some(if is_synced { "PRAGMA synchronous = FULL" } else { "PRAGMA synchronous = NORMAL" })
    }

    fn now(&self) -> &'static str {
        "CAST(unixepoch('subsec') * 1000000 AS INTEGER)"
    }

    fn repack(&self, cases: &[Value]) -> Vec<Sql> {
        // A row that is updated keeps its page. Only a deletion merges pages.
        among("REPLACE INTO oblivio_cases SELECT * FROM oblivio_cases WHERE id", cases, "")
    }
}

struct Postgres {
    address: Address,
}

async fn has_tables(session: &mut Session<'_>) -> oblivio_db::Result<bool> {
    // Unlike `to_regclass`, this sees a table that was committed while the transaction waited.
    let query = sql![
        "SELECT 1 FROM pg_tables WHERE tablename = 'oblivio_format' AND schemaname = \
         current_schema()"
    ];
    Ok(!session.rows(query).await?.is_empty())
}

impl Postgres {
    /// A second state beside one that the URL also leads to would know nothing of its holds and
    /// requests.
    async fn ensure_not_overlooked(&self, session: &mut Session<'_>) -> oblivio_db::Result<()> {
        // Release 0.1.0 ignored Rails' option, and so made its state on the default path.
        let usual = if self.address.has_rails_path() {
            " OR schemaname IN ('public', current_user)"
        } else {
            ""
        };
        // Another process may have made the state in the first schema just now.
        let query = sql![
            "SELECT schemaname::text FROM pg_tables WHERE tablename = 'oblivio_format' AND \
             schemaname IS DISTINCT FROM current_schema() AND (schemaname = ANY (current_schemas(false))",
            usual,
            ")"
        ];
        match session.rows(query).await?.concat().first().map(|name| name.to_text()) {
            Some(name) => Err(oblivio_db::Error::input(format!(
                "the URL's first schema has no state, but `{name}` has one; write \
                 `?schema={name}` in [state] url, or another `?schema=` for a new state"
            ))),
            None => Ok(()),
        }
    }
}

impl Store for Postgres {
    fn address(&self) -> &Address {
        &self.address
    }

    fn find(&self) -> Outcome<'_, Option<Connection>> {
        Box::pin(async move {
            let mut connection = Connection::open(&self.address).await?;
            let mut session = connection.session();
            let exists = has_tables(&mut session).await?;
            if !exists {
                self.ensure_not_overlooked(&mut session).await?;
            }
            session.end_read().await?;
            Ok(exists.then_some(connection))
        })
    }

    fn create(&self, first: Vec<Sql>) -> Outcome<'_, ()> {
        Box::pin(async move {
            let mut connection = Connection::open(&self.address).await?;
            let mut session = connection.session();
            session.begin(PATIENCE).await?;
            session.script("SELECT pg_advisory_xact_lock(hashtext('oblivio_format'))").await?;
            if !has_tables(&mut session).await? {
                fill(&mut session, &ColumnTypes::POSTGRES, first).await?;
            }
            connection.close().await;
            Ok(())
        })
    }

    fn additions(&self, version: i64) -> String {
        ColumnTypes::POSTGRES.tables_after(version)
    }

    fn lock(&self) -> &'static str {
        " FOR UPDATE"
    }

    fn lock_free_rows(&self) -> &'static str {
        " FOR UPDATE SKIP LOCKED"
    }

    fn set_synced(&self, _: bool) -> Option<&'static str> {
        None
    }

    fn now(&self) -> &'static str {
        "CAST(extract(epoch FROM clock_timestamp()) * 1000000 AS bigint)"
    }

    fn repack(&self, _: &[Value]) -> Vec<Sql> {
        Vec::new()
    }
}
