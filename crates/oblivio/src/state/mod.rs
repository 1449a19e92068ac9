//! Oblivio's own memory, kept apart from the application's database: cases, the ledger, and clocks.
//!
//! Whatever could name a person is encrypted, or is a keyed digest. `docs/state.md` has the format.

mod cases;
mod clocks;
mod key;
mod vault;

use std::path::{Path, PathBuf};
use std::time::Duration;

pub(crate) use cases::{Case, Fingerprint};
use oblivio_core::value::Value;
use oblivio_sql::{Address, Connection, Session, Sql, sql};
use tokio::sync::Mutex;
use vault::Vault;

use crate::config::Config;
use crate::error::{Error, Result};

/// The version of the tables below, and of what is sealed in them.
const FORMAT: i64 = 1;
const TABLES: &str = include_str!("format-1.sql");
const FOLDER: &str = ".oblivio";
const FILE: &str = "state.db";
/// How long to wait for another process that is writing the state.
const PATIENCE: Duration = Duration::from_secs(30);
/// The most rows in one statement, well within every database's limit on parameters.
const ROWS_AT_ONCE: usize = 500;

pub(crate) struct State {
    connection: Mutex<Connection>,
    pub vault: Vault,
}

type Rows = Vec<Vec<Value>>;

fn broken(error: impl std::fmt::Display) -> Error {
    Error::failed(format!("cannot use Oblivio's state in {FOLDER}: {error}"))
}

fn text(text: &str) -> Value {
    text.into()
}

impl State {
    /// The state, or `None` if nothing was ever erased with this policy.
    pub async fn open(config: &Config, database: &Address) -> Result<Option<Self>> {
        let Some(state) = Self::open_unbound(config).await? else { return Ok(None) };
        let known = state.read(sql!["SELECT address FROM databases ORDER BY address"]).await?;
        let known: Vec<_> = known.iter().flatten().map(Value::to_text).collect();
        if !known.contains(&database.identity()) {
            return Err(Error::input(format!(
                "the state in {FOLDER} serves {}, not {database}; check the database's URL, or if the \
                 database has moved, run `oblivio state rebind`",
                known.join(" and ")
            )));
        }
        Ok(Some(state))
    }

    pub async fn open_or_create(config: &Config, database: &Address) -> Result<Self> {
        if let Some(state) = Self::open(config, database).await? {
            return Ok(state);
        }
        create(config, database).await?;
        Self::open(config, database)
            .await?
            .ok_or_else(|| broken("it was removed while it was being made"))
    }

    pub async fn rebind(config: &Config, database: &Address, also: bool) -> Result<()> {
        let missing = || {
            Error::input(format!(
                "there is no state in {FOLDER} beside the policy, so nothing to rebind"
            ))
        };
        let state = Self::open_unbound(config).await?.ok_or_else(missing)?;
        let forget = (!also).then(|| sql!["DELETE FROM databases"]);
        state.write(forget.into_iter().chain([bind(database)]).collect()).await.map(drop)
    }

    async fn open_unbound(config: &Config) -> Result<Option<Self>> {
        let file = folder(config).join(FILE);
        if !file.try_exists().map_err(broken)? {
            return Ok(None);
        }
        let mut connection = connect(&file).await?;
        let mut session = connection.session();
        let format = session.rows(sql!["SELECT max(version) FROM format"]).await.map_err(broken)?;
        if format.iter().flatten().any(|version| version.as_int() != Some(FORMAT)) {
            return Err(Error::input(format!(
                "the state in {FOLDER} is from a newer release of Oblivio; upgrade this one"
            )));
        }
        let wrapped = session.rows(sql!["SELECT wrapped FROM data_key"]).await.map_err(broken)?;
        session.rest().await.map_err(broken)?;
        let wrapped = wrapped.into_iter().flatten().next().unwrap_or(Value::Null);
        let vault =
            Vault::unwrap(&key::load(config, &folder(config))?, &wrapped).ok_or_else(|| {
                Error::input(format!(
                    "this is not the key that the state in {FOLDER} was made with; restore that key"
                ))
            })?;
        Ok(Some(Self { connection: Mutex::new(connection), vault }))
    }

    pub async fn close(self) {
        self.connection.into_inner().close().await;
    }

    async fn read(&self, query: Sql) -> Result<Rows> {
        let mut connection = self.connection.lock().await;
        let mut session = connection.session();
        let rows = session.rows(query).await.map_err(broken)?;
        session.rest().await.map_err(broken)?;
        Ok(rows)
    }

    /// The rows of `query` for each slice of `values`, which it is given as a list.
    async fn read_among(&self, values: &[Value], query: impl Fn(Sql) -> Sql) -> Result<Rows> {
        let mut rows = Vec::new();
        for values in values.chunks(ROWS_AT_ONCE) {
            rows.extend(self.read(query(Sql::list(values.iter().cloned()))).await?);
        }
        Ok(rows)
    }

    /// Runs the statements in one transaction, and returns all their rows.
    async fn write(&self, statements: Vec<Sql>) -> Result<Rows> {
        if statements.is_empty() {
            return Ok(Vec::new());
        }
        let mut connection = self.connection.lock().await;
        transact(&mut connection.session(), statements).await
    }
}

async fn transact(session: &mut Session<'_>, statements: Vec<Sql>) -> Result<Rows> {
    let result: oblivio_sql::Result<_> = async {
        session.begin(PATIENCE).await?;
        let mut rows = Vec::new();
        for statement in statements {
            rows.extend(session.rows(statement).await?);
        }
        session.commit().await.map(|()| rows)
    }
    .await;
    if result.is_err() {
        session.rollback().await;
    }
    result.map_err(broken)
}

/// `head VALUES (...), ... tail`, in as many statements as it takes.
fn inserts(head: &str, rows: Rows, tail: &str) -> Vec<Sql> {
    let row = |row: &Vec<Value>| sql!["(", Sql::list(row.iter().cloned()), ")"];
    rows.chunks(ROWS_AT_ONCE)
        .map(|rows| sql![head, " VALUES ", Sql::list(rows.iter().map(row)), " ", tail])
        .collect()
}

fn bind(database: &Address) -> Sql {
    sql![
        "INSERT INTO databases (address) VALUES (",
        text(&database.identity()),
        ") ON CONFLICT DO NOTHING"
    ]
}

fn folder(config: &Config) -> PathBuf {
    config.folder().join(FOLDER)
}

async fn connect(file: &Path) -> Result<Connection> {
    Connection::open(&Address::file(file)).await.map_err(broken)
}

/// Builds the file under another name and then moves it, so that it is there whole or not at all.
async fn create(config: &Config, database: &Address) -> Result<()> {
    let folder = folder(config);
    let mut builder = std::fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(&folder).map_err(broken)?;
    std::fs::write(folder.join(".gitignore"), "*\n").map_err(broken)?;
    let wrapped = Vault::generate(&key::load_or_create(config, &folder)?)?;

    let draft = tempfile::NamedTempFile::new_in(&folder).map_err(broken)?;
    let mut connection = connect(draft.path()).await?;
    let mut session = connection.session();
    session.script(TABLES).await.map_err(broken)?;
    let first = vec![
        sql!["INSERT INTO format (version) VALUES (", Value::Int(FORMAT), ")"],
        sql!["INSERT INTO data_key (wrapped) VALUES (", wrapped, ")"],
        bind(database),
    ];
    transact(&mut session, first).await?;
    session.script("PRAGMA journal_mode = WAL").await.map_err(broken)?;
    connection.close().await;
    key::publish(draft, &folder.join(FILE))
}
