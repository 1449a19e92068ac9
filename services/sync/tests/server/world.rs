//! A database with a server on it, and devices that keep what they pull in memory.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering};

use anyhow::{Context, Result, ensure};
use oblivio::{Connection, Oblivio, Pool};
use oblivio_sync::protocol::{Change, Code, Pull, Pulled, Push, Pushed};
use oblivio_sync::server::{Mirror, Options, Server, Sql};
use oblivio_sync::{Kind, Schema, Table};
use oblivio_testkit::{Backend, Scratch, slow_suites_enabled};
use serde_json::{Value, json};
use sqlx::AssertSqlSafe;
use tempfile::TempDir;
use tokio::runtime::Runtime;

/// Long enough for Oblivio's scan to search for. The first is the one who leaves.
pub const ADA: &str = "ada-0000-0000-0001";
pub const BOB: &str = "bob-0000-0000-0002";
pub const CYD: &str = "cyd-0000-0000-0003";
pub const P1: &str = "project:p1";

const TABLES: &str = "
CREATE TABLE users (id TEXT PRIMARY KEY, status TEXT NOT NULL, created_at TEXT NOT NULL);
INSERT INTO users VALUES ('ada-0000-0000-0001', 'active', '2020-01-01'),
    ('bob-0000-0000-0002', 'active', '2020-01-02'), ('cyd-0000-0000-0003', 'active', '2020-01-03');
CREATE TABLE my_notes (
    id TEXT PRIMARY KEY, holder TEXT NOT NULL, body TEXT CHECK (body <> 'forbidden words'), gone BOOLEAN NOT NULL
);
CREATE INDEX my_notes_by_holder ON my_notes (holder);
CREATE TABLE my_projects (id TEXT PRIMARY KEY, name TEXT);
CREATE TABLE my_tasks (id TEXT PRIMARY KEY, project TEXT NOT NULL, title TEXT, doer TEXT);
CREATE INDEX my_tasks_by_doer ON my_tasks (doer);
";

const POLICY: &str = r#"
version = 1
include = ["sync"]
subject = { table = "users", created = "created_at", suspend = { status = "suspended" } }
"#;

pub fn tables() -> [Table; 3] {
    let notes = Table::private("notes").field("text", Kind::Text).field("about", Kind::User);
    let notes = notes.field("count", Kind::Integer).field("weight", Kind::Number);
    let tasks = Table::shared("tasks", "project", "project_id").field("title", Kind::Text);
    [
        notes.field("done", Kind::Boolean).field("extra", Kind::Json),
        Table::spaces("projects", "project").field("name", Kind::Text),
        tasks.field("assignee_id", Kind::User),
    ]
}

pub fn schema() -> Schema {
    Schema::new(tables()).unwrap()
}

pub fn mirrored(sql: Sql) -> Sql {
    let notes = Mirror::new("notes", "my_notes").owner("holder").field_as("text", "body");
    let tasks = Mirror::new("tasks", "my_tasks").field_as("project_id", "project").field("title");
    sql.mirror(notes.flag_deletes("gone"))
        .mirror(Mirror::new("projects", "my_projects").field("name"))
        .mirror(tasks.field_as("assignee_id", "doer"))
}

pub fn note(id: &str, text: &str) -> Change {
    Change::set("notes", id, json!({ "text": text }))
}

pub fn project(id: &str) -> Change {
    Change::set("projects", id, json!({ "name": format!("name of {id}") }))
}

pub fn task(id: &str, project: &str) -> Change {
    Change::set("tasks", id, json!({ "project_id": project, "title": format!("title of {id}") }))
}

pub fn assign(id: &str, user: &str) -> Change {
    Change::set("tasks", id, json!({ "assignee_id": user }))
}

pub struct World {
    /// With the mirrors.
    pub server: Server,
    pub runtime: Runtime,
    pub db: Scratch,
    pub folder: TempDir,
    seq: AtomicU64,
}

/// Runs a test in a new world on each backend.
pub fn everywhere(test: impl Fn(&World) -> Result<()>) -> Result<()> {
    for backend in Backend::available() {
        if backend != Backend::PgBouncer || slow_suites_enabled() {
            test(&World::on(backend)?).with_context(|| format!("on {backend}"))?;
        }
    }
    Ok(())
}

pub fn on_postgres(test: impl Fn(&World) -> Result<()>) -> Result<()> {
    match Backend::Postgres.is_available() {
        true => test(&World::on(Backend::Postgres)?),
        false => Ok(()),
    }
}

impl World {
    pub fn on(backend: Backend) -> Result<Self> {
        let (db, folder, runtime) = (Scratch::new(backend)?, TempDir::new()?, Runtime::new()?);
        if backend == Backend::Sqlite {
            db.execute("PRAGMA journal_mode = WAL")?;
        }
        db.execute(TABLES)?;
        let policy = folder.path().join("oblivio.toml");
        std::fs::write(&policy, format!("{POLICY}database.url = {:?}\n", db.url()))?;
        let server = runtime.block_on(async {
            let sql = mirrored(Sql::new(Oblivio::open(policy)?.pool()));
            anyhow::Ok(Server::open(schema(), sql, Options::default()).await?)
        })?;
        Ok(Self { server, runtime, db, folder, seq: AtomicU64::new(1) })
    }

    pub fn run<T>(&self, work: impl Future<Output = T>) -> T {
        self.runtime.block_on(work)
    }

    /// A handle that lacks the library's part.
    pub fn oblivio(&self) -> Oblivio {
        Oblivio::open(self.folder.path().join("oblivio.toml")).unwrap()
    }

    pub fn pool(&self) -> Pool {
        self.run(async { self.oblivio().pool() })
    }

    /// Another server on the same database, as in another process.
    pub fn open(&self, options: Options) -> Result<Server> {
        Ok(self.run(Server::open(schema(), mirrored(Sql::new(self.pool())), options))?)
    }

    /// Numbers the changes, as the user's one device would.
    pub fn numbered(&self, changes: impl IntoIterator<Item = Change>) -> Push {
        let number = |change: Change| change.numbered(self.seq.fetch_add(1, Ordering::Relaxed));
        Push::new("phone", changes.into_iter().map(number).collect())
    }

    pub fn push_to(
        &self,
        server: &Server,
        user: &str,
        changes: impl IntoIterator<Item = Change>,
    ) -> Result<Pushed> {
        Ok(self.run(server.push(user, self.numbered(changes)))?)
    }

    /// Fails unless every change is applied.
    pub fn push(&self, user: &str, changes: impl IntoIterator<Item = Change>) -> Result<()> {
        let pushed = self.push_to(&self.server, user, changes)?;
        ensure!(pushed.rejected.is_empty(), "{pushed:?}");
        Ok(())
    }

    /// Fails unless the change is rejected, and all rows stay as they are.
    pub fn rejection(&self, user: &str, change: Change) -> Result<(Code, String)> {
        let contents = || self.db.query("SELECT * FROM oblivio_sync_rows ORDER BY tbl, item");
        let before = contents()?;
        let rejection = self.push_to(&self.server, user, [change.clone()])?.rejected.pop();
        let rejection = rejection.with_context(|| format!("{change:?} was applied"))?;
        ensure!(contents()? == before, "{change:?} changed a row");
        Ok((rejection.code, rejection.reason))
    }

    /// Ada's project `p1` with the task `t1`, and Bob as a member.
    pub fn share_a_project(&self) -> Result<()> {
        self.push(ADA, [project("p1"), task("t1", "p1")])?;
        ensure!(self.run(self.server.add_member(P1, BOB))?);
        Ok(())
    }

    /// A device that has pulled everything.
    pub fn device(&self, user: &str) -> Result<Device<'_>> {
        let (world, server, user) = (self, self.server.clone(), user.to_owned());
        let mut device = Device { world, server, user, cursor: None, rows: BTreeMap::new() };
        device.catch_up().map(|_| device)
    }

    /// Each row, with its cells joined by spaces.
    pub fn select(&self, sql: &str) -> Result<Vec<String>> {
        let line = |row: Vec<Option<String>>| {
            Vec::from_iter(row.iter().map(|cell| cell.as_deref().unwrap_or("NULL"))).join(" ")
        };
        Ok(self.db.query(sql)?.into_iter().map(line).collect())
    }

    pub fn tables_holding(&self, text: &str) -> Result<Vec<String>> {
        let bare = |name: &str| name.trim_start_matches("public.").trim_matches('"').to_owned();
        Ok(self.db.contents()?.tables_holding(text).into_iter().map(bare).collect())
    }

    /// A transaction of the application's own.
    pub fn begin(&self) -> Result<Own<'_>> {
        let transaction = match self.pool() {
            Pool::Sqlite(pool) => Either::Sqlite(self.run(pool.begin())?),
            Pool::Postgres { pool, .. } => Either::Postgres(self.run(pool.begin())?),
            pool => anyhow::bail!("{pool:?} is of no known kind"),
        };
        Ok(Own(self, Some(transaction)))
    }
}

enum Either {
    Sqlite(sqlx::Transaction<'static, sqlx::Sqlite>),
    Postgres(sqlx::Transaction<'static, sqlx::Postgres>),
}

pub struct Own<'a>(&'a World, Option<Either>);

impl Own<'_> {
    pub fn connection(&mut self) -> Connection<'_> {
        match self.1.as_mut().unwrap() {
            Either::Sqlite(transaction) => transaction.into(),
            Either::Postgres(transaction) => transaction.into(),
        }
    }

    pub fn execute(&mut self, sql: &str) -> Result<()> {
        Ok(self.0.run(execute(self.connection(), sql))?)
    }

    pub fn end(mut self, commit: bool) -> Result<()> {
        Ok(match (self.1.take().unwrap(), commit) {
            (Either::Sqlite(transaction), true) => self.0.run(transaction.commit()),
            (Either::Sqlite(transaction), false) => self.0.run(transaction.rollback()),
            (Either::Postgres(transaction), true) => self.0.run(transaction.commit()),
            (Either::Postgres(transaction), false) => self.0.run(transaction.rollback()),
        }?)
    }
}

impl Drop for Own<'_> {
    fn drop(&mut self) {
        let _inside = self.0.runtime.enter();
        self.1 = None;
    }
}

pub async fn execute(connection: Connection<'_>, sql: &str) -> sqlx::Result<()> {
    let script = sqlx::raw_sql(AssertSqlSafe(sql));
    match connection {
        Connection::Sqlite(connection) => script.execute(connection).await.map(drop),
        Connection::Postgres(connection) => script.execute(connection).await.map(drop),
        _ => unreachable!("the tests have no other database"),
    }
}

pub struct Device<'a> {
    world: &'a World,
    pub server: Server,
    pub user: String,
    pub cursor: Option<String>,
    /// By id.
    pub rows: BTreeMap<String, Value>,
}

impl Device<'_> {
    pub fn next_pull(&self) -> Pull {
        Pull::new("phone", self.cursor.clone())
    }

    /// One page.
    pub fn pull(&mut self) -> Result<Pulled> {
        let pulled = self.world.run(self.server.pull(&self.user, self.next_pull()))?;
        if pulled.reset {
            self.rows.clear();
        }
        for update in pulled.changes.clone() {
            match update.row {
                Some(row) => self.rows.insert(update.id, row.into()),
                None => self.rows.remove(&update.id),
            };
        }
        self.cursor = Some(pulled.cursor.clone());
        Ok(pulled)
    }

    /// What came, sorted: `t1` for a row, `-t1` for none, and `reset`.
    pub fn catch_up(&mut self) -> Result<Vec<String>> {
        let mut heard = Vec::new();
        loop {
            let Pulled { changes, more, reset, .. } = self.pull()?;
            heard.extend(reset.then(|| "reset".to_owned()));
            let sign = |row: &Option<_>| if row.is_some() { "" } else { "-" };
            heard
                .extend(changes.iter().map(|update| format!("{}{}", sign(&update.row), update.id)));
            if !more {
                heard.sort();
                return Ok(heard);
            }
        }
    }

    pub fn ids(&self) -> Vec<&str> {
        self.rows.keys().map(String::as_str).collect()
    }
}

pub const NOTHING: [&str; 0] = [];
