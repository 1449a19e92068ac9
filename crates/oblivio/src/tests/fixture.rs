//! An application with two accounts, a clock that can be moved, and a subscriber that listens.

use std::sync::atomic::{AtomicI64, Ordering};
use std::sync::{Arc, Mutex};

use anyhow::Result;
use jiff::{SignedDuration, Timestamp};
use oblivio_testkit::{Backend, Scratch};
use tempfile::TempDir;
use tokio::runtime::Runtime;

use crate::{
    BoxError, CaseState, Event, EventKind, Oblivio, Pool, RequestOptions, Summary, Worked,
};

pub const SETUP: &str = "
CREATE TABLE users (id integer PRIMARY KEY, email text, status text, created_at text);
CREATE TABLE sessions (id varchar(40) PRIMARY KEY, user_id integer NOT NULL REFERENCES users (id));
CREATE TABLE notes (id integer PRIMARY KEY, user_id integer NOT NULL);
CREATE TABLE invoices (id integer PRIMARY KEY, user_id integer REFERENCES users (id), issued_at text);
CREATE TABLE \"lines\" (id integer PRIMARY KEY, invoice_id integer NOT NULL REFERENCES invoices (id));
CREATE INDEX notes_by_user ON notes (user_id);
CREATE INDEX sessions_by_user ON sessions (user_id);
INSERT INTO users VALUES (1, 'ann@example.test', 'active', '2024-01'), (2, 'bob@example.test', 'active', '2024-02');
INSERT INTO sessions VALUES ('a', 1), ('b', 2);
INSERT INTO notes VALUES (1, 1), (2, 1), (3, 2);
INSERT INTO invoices VALUES (1, 1, '2030-01-01'), (2, 2, '2030-01-01');
INSERT INTO \"lines\" VALUES (1, 1), (2, 2);";

/// It ends in `[rules]`, so that a test can append its own.
pub const POLICY: &str = r#"
[subject]
table = "users"
created = "created_at"
suspend = { status = "suspended" }
identifiers.email = ["users.email"]

[rules]
sessions.user_id = { action = "delete", at = "revoke" }
notes.user_id = "delete users"
invoices.user_id = { action = "detach", retain_for = "2y", retain_from = "issued_at", reason = "tax law" }
lines.invoice_id = "delete"
"#;

/// Takes account 1 out of [`SETUP`], but for its invoice.
pub const ERASURE: &str = "
DELETE FROM sessions WHERE user_id = 1; DELETE FROM notes WHERE user_id = 1;
UPDATE invoices SET user_id = NULL WHERE id = 1; DELETE FROM users WHERE id = 1;";
pub const EXPIRY: &str = "DELETE FROM \"lines\" WHERE id = 1; DELETE FROM invoices WHERE id = 1;";

/// The tests begin in June 2030.
const START: i64 = 1_906_502_400;

/// SQLite, and Postgres where it is installed.
pub fn databases() -> impl Iterator<Item = Backend> {
    [Backend::Sqlite, Backend::Postgres].into_iter().filter(|backend| backend.is_available())
}

/// Those, and MySQL and MariaDB.
pub fn all_databases() -> impl Iterator<Item = Backend> {
    databases().chain(Backend::available_mysql())
}

pub fn at_once() -> RequestOptions {
    RequestOptions { window: Some("0s".to_owned()), ..RequestOptions::default() }
}

/// Runs `script` as the application would, from inside a hook.
pub async fn execute(pool: Pool, script: &'static str) -> Result<(), BoxError> {
    match pool {
        Pool::Sqlite(pool) => sqlx::raw_sql(script).execute(&pool).await.map(drop)?,
        Pool::Postgres { pool, .. } => sqlx::raw_sql(script).execute(&pool).await.map(drop)?,
        Pool::MySql(pool) => sqlx::raw_sql(script).execute(&pool).await.map(drop)?,
    }
    Ok(())
}

pub struct App {
    pub oblivio: Oblivio,
    pub db: Scratch,
    pub events: Arc<Mutex<Vec<Event>>>,
    runtime: Runtime,
    /// Microseconds. It ticks with each reading.
    clock: Arc<AtomicI64>,
    setup: String,
    _kept: (TempDir, Option<Scratch>),
}

impl App {
    /// The database and the state are on the same kind of backend, unless that is MySQL.
    pub fn new(backend: Backend) -> Result<Self> {
        Self::extended((backend, backend), "", "")
    }

    pub fn extended(backends: (Backend, Backend), setup: &str, policy: &str) -> Result<Self> {
        Self::custom(backends, &format!("{SETUP}{setup}"), &format!("{POLICY}{policy}"))
    }

    /// `policy` lacks only its version and its URLs.
    pub fn custom((backend, state): (Backend, Backend), setup: &str, policy: &str) -> Result<Self> {
        let (db, folder, setup) = (Scratch::new(backend)?, TempDir::new()?, setup.to_owned());
        db.execute(&setup)?;
        let state = state.is_postgres().then(|| Scratch::new(state)).transpose()?;
        // Each call connects, and a debug build is slow at TLS.
        let url = |scratch: &Scratch| {
            scratch.url() + if scratch.backend().is_postgres() { "?sslmode=disable" } else { "" }
        };
        let state_url = state
            .iter()
            .map(|state| format!("state.url = '{}'\nstate.key = '{}'", url(state), "k".repeat(32)))
            .collect::<String>();
        let path = folder.path().join("oblivio.toml");
        std::fs::write(
            &path,
            format!("version = 1\ndatabase.url = '{}'\n{state_url}\n{policy}", url(&db)),
        )?;

        let (clock, events) =
            (Arc::new(AtomicI64::new(START * 1_000_000)), Arc::<Mutex<Vec<_>>>::default());
        let (ticking, heard) = (Arc::clone(&clock), Arc::clone(&events));
        let oblivio = Oblivio::open(path)?
            .with_clock(move || {
                Timestamp::from_microsecond(ticking.fetch_add(1, Ordering::Relaxed)).unwrap()
            })
            .on_event(move |event| {
                heard.lock().unwrap().push(event);
                async { Ok(()) }
            });
        let runtime =
            tokio::runtime::Builder::new_multi_thread().worker_threads(2).enable_all().build()?;
        Ok(Self { oblivio, db, events, runtime, clock, setup, _kept: (folder, state) })
    }

    pub fn run<T>(&self, future: impl Future<Output = T>) -> T {
        self.runtime.block_on(future)
    }

    pub fn pool(&self) -> Pool {
        self.run(async { self.oblivio.pool() })
    }

    pub fn skip_hours(&self, hours: i64) {
        self.clock
            .fetch_add(SignedDuration::from_hours(hours).as_micros() as i64, Ordering::Relaxed);
    }

    pub fn work(&self) -> Result<Worked> {
        let worked = self.run(self.oblivio.work_once())?;
        anyhow::ensure!(worked.failed == 0, "{worked:?}: {:?}", self.status("1")?.attention);
        Ok(worked)
    }

    pub fn status(&self, id: &str) -> Result<Summary> {
        Ok(self.run(self.oblivio.status(id))?)
    }

    pub fn state(&self, id: &str) -> Result<Option<CaseState>> {
        Ok(self.status(id)?.state)
    }

    /// What the subscriber has heard, without repeats.
    pub fn heard(&self) -> Vec<EventKind> {
        let mut events = self.events.lock().unwrap().clone();
        events.dedup_by(|a, b| a.id == b.id);
        events.iter().map(|event| event.kind).collect()
    }

    /// Fails unless every row of every table is as `change` would have left it.
    pub fn ensure_changed_as_by(&self, change: &str) -> Result<()> {
        let twin = Scratch::new(self.db.backend())?;
        twin.execute(&format!("{};{change}", self.setup.trim_end().trim_end_matches(';')))?;
        self.db.contents()?.ensure_same_as(&twin.contents()?)
    }
}
