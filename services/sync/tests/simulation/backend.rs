//! The application's side: its schema, its mirrors, its server processes and its backups.

use std::str::FromStr;

use anyhow::Result;
use oblivio_sync::server::{Mirror, Options, Server, Sql};
use oblivio_sync::{Kind, Schema, Table};
use oblivio_testkit::Scratch;
use sqlx::postgres::PgConnectOptions;
use sqlx::sqlite::{SqliteConnectOptions, SqliteJournalMode, SqliteSynchronous};
use sqlx::{PgPool, SqlitePool};
use tokio::task::block_in_place;

pub const TABLES: [&str; 3] = ["notes", "projects", "tasks"];

const MIRRORS: &str = "
CREATE TABLE app_notes (id TEXT PRIMARY KEY, owner TEXT NOT NULL, title TEXT, person TEXT, gone BOOLEAN NOT NULL);
CREATE INDEX app_notes_by_owner ON app_notes (owner);
CREATE INDEX app_notes_by_person ON app_notes (person);
CREATE TABLE app_tasks (id TEXT PRIMARY KEY, project TEXT NOT NULL, title TEXT, person TEXT);
CREATE INDEX app_tasks_by_person ON app_tasks (person);
";

pub fn schema() -> Schema {
    let tables = [
        Table::private("notes"),
        Table::spaces("projects", "project"),
        Table::shared("tasks", "project", "project"),
    ];
    let with_fields = |table: Table| {
        table.field("title", Kind::Text).field("rank", Kind::Integer).field("person", Kind::User)
    };
    Schema::new(tables.map(with_fields)).unwrap()
}

pub struct Database<'a>(pub &'a Scratch);

impl Database<'_> {
    pub fn create_mirrors(&self) -> Result<()> {
        self.execute(MIRRORS)
    }

    pub async fn postgres(&self) -> Result<PgPool> {
        let options = PgConnectOptions::from_str(&self.0.url())?.statement_cache_capacity(0);
        Ok(PgPool::connect_with(options.extra_float_digits(None)).await?)
    }

    /// A process, with a pool of its own.
    pub async fn start_server(&self, page_size: usize) -> Result<Server> {
        let storage = match self.0.file() {
            Some(file) => {
                let options = SqliteConnectOptions::new()
                    .filename(file)
                    .journal_mode(SqliteJournalMode::Wal)
                    .synchronous(SqliteSynchronous::Off);
                Sql::new(SqlitePool::connect_with(options).await?)
            }
            None => Sql::new(self.postgres().await?),
        };
        let mirror = |table, into| Mirror::new(table, into).field("title").field("person");
        let storage = storage
            .mirror(mirror("notes", "app_notes").owner("owner").flag_deletes("gone"))
            .mirror(mirror("tasks", "app_tasks").field("project"));
        let options = Options::default().page_size(page_size).validate(|write| {
            match write.set.as_ref().and_then(|set| set.get("title")) {
                Some(title) if title == "bad" => Err("no bad titles".to_owned()),
                _ => Ok(()),
            }
        });
        Ok(Server::open(schema(), storage, options).await?)
    }

    /// Copies every table, and the counter of the log's ids.
    pub fn back_up(&self) -> Result<()> {
        let copy = |table: &String| {
            format!(
                "DROP TABLE IF EXISTS copy_{table}; CREATE TABLE copy_{table} AS SELECT * FROM {table};"
            )
        };
        let counter = self.is_postgres().then(|| "oblivio_sync_log_id_seq".to_owned());
        self.execute(&String::from_iter(self.tables()?.iter().chain(&counter).map(copy)))
    }

    pub fn restore(&self) -> Result<()> {
        let put_back = |table: &String| {
            format!("DELETE FROM {table}; INSERT INTO {table} SELECT * FROM copy_{table};")
        };
        let mut script = String::from_iter(self.tables()?.iter().map(put_back));
        if self.is_postgres() {
            script += "SELECT setval('oblivio_sync_log_id_seq', last_value, is_called)
                       FROM copy_oblivio_sync_log_id_seq";
        }
        self.execute(&script)
    }

    pub fn is_postgres(&self) -> bool {
        self.0.backend().is_postgres()
    }

    fn tables(&self) -> Result<Vec<String>> {
        let all = match self.is_postgres() {
            true => {
                "SELECT tablename::text FROM pg_tables WHERE schemaname = current_schema() ORDER BY 1"
            }
            false => "SELECT name FROM sqlite_schema WHERE type = 'table' ORDER BY 1",
        };
        let names = self.query(all)?.into_iter().flatten().flatten();
        Ok(names.filter(|name| !name.starts_with("copy_")).collect())
    }

    pub fn query(&self, sql: &str) -> Result<Vec<Vec<Option<String>>>> {
        block_in_place(|| self.0.query(sql))
    }

    fn execute(&self, script: &str) -> Result<()> {
        block_in_place(|| self.0.execute(script))
    }
}
