//! A server, and devices whose requests can be failed, lost and held.

use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use anyhow::{Context, Result};
use oblivio_sync::client::{Client, Options, Status, Transport, TransportError};
use oblivio_sync::protocol::{Change, Pull, Pulled, Push, Pushed};
use oblivio_sync::server::{self, Server, Sql};
use oblivio_sync::{Kind, Schema, Table};
use serde_json::{Value, json};
use sqlx::SqlitePool;
use sqlx::sqlite::{SqliteConnectOptions, SqliteJournalMode, SqliteSynchronous};
use tempfile::TempDir;
use tokio::sync::{Notify, oneshot};
use tokio::task::JoinHandle;

pub const ADA: &str = "user-ada";
pub const BOB: &str = "user-bob";

pub fn schema() -> Schema {
    let tables = [
        Table::private("notes").field("title", Kind::Text).field("body", Kind::Text),
        Table::spaces("projects", "project").field("title", Kind::Text),
        Table::shared("tasks", "project", "project").field("title", Kind::Text),
    ];
    Schema::new(tables).unwrap()
}

/// With the local table `drafts`, and quick retries.
pub fn options() -> Options {
    let mut options = Options::default();
    options.local_tables = vec![Table::private("drafts").field("title", Kind::Text)];
    options.first_retry = Duration::from_millis(5);
    options.longest_retry = Duration::from_millis(40);
    options.wait = Duration::from_secs(60);
    options
}

pub fn titled(title: &str) -> Value {
    json!({"title": title})
}

pub fn notes(count: usize, title: &str) -> Vec<Change> {
    (0..count).map(|at| Change::set("notes", format!("n{at:04}"), titled(title))).collect()
}

pub struct World {
    pub server: Server,
    /// Has the devices' files, and nothing else.
    pub folder: TempDir,
    _server_folder: TempDir,
}

impl World {
    pub async fn new() -> Result<Self> {
        Self::with_pages_of(1_000).await
    }

    pub async fn with_pages_of(rows: usize) -> Result<Self> {
        Self::from_dump("", rows).await
    }

    /// The server rejects the title "bad".
    pub async fn from_dump(dump: &'static str, rows: usize) -> Result<Self> {
        let server_folder = TempDir::new()?;
        let file = SqliteConnectOptions::new()
            .filename(server_folder.path().join("server.db"))
            .create_if_missing(true)
            .journal_mode(SqliteJournalMode::Wal)
            .synchronous(SqliteSynchronous::Off);
        let options = server::Options::default().page_size(rows).validate(|write| {
            match write.set.as_ref().and_then(|set| set.get("title")) == Some(&json!("bad")) {
                true => Err("no bad titles".to_owned()),
                false => Ok(()),
            }
        });
        let pool = SqlitePool::connect_with(file).await?;
        sqlx::raw_sql(dump).execute(&pool).await?;
        let server = Server::open(schema(), Sql::new(pool), options).await?;
        Ok(Self { server, folder: TempDir::new()?, _server_folder: server_folder })
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn wire(&self, user: &str) -> Wire {
        let line = Line { user: Some(user.to_owned()), ..Line::default() };
        Wire { server: self.server.clone(), line: Arc::new(Mutex::new(line)) }
    }

    /// Opens the file `name`.
    pub async fn device(&self, name: &str, user: &str) -> Result<(Client, Wire)> {
        self.device_with(name, user, options()).await
    }

    pub async fn device_with(
        &self,
        name: &str,
        user: &str,
        options: Options,
    ) -> Result<(Client, Wire)> {
        let wire = self.wire(user);
        Ok((Client::open(self.path(name), schema(), wire.clone(), options).await?, wire))
    }

    /// A live row on the server, or null.
    pub async fn row(&self, table: &str, id: &str) -> Result<Value> {
        let row = self.server.row(table, id).await?;
        Ok(json!(row.filter(|row| !row.is_deleted).map(|row| row.fields)))
    }

    /// The devices' files that have these bytes.
    pub fn files_with(&self, text: &str) -> Result<Vec<PathBuf>> {
        let mut found = Vec::new();
        for entry in std::fs::read_dir(self.folder.path())? {
            let path = entry?.path();
            if String::from_utf8_lossy(&std::fs::read(&path)?).contains(text) {
                found.push(path);
            }
        }
        Ok(found)
    }
}

/// What befalls one request.
pub enum Fate {
    Pass,
    /// It does not reach the server.
    Fail(TransportError),
    LoseAnswer,
    Hold(Arc<Gate>),
}

pub fn offline() -> Fate {
    Fate::Fail(TransportError::unavailable("no network"))
}

/// Holds an answer on its way back.
#[derive(Default)]
pub struct Gate {
    reached: Notify,
    opened: Notify,
}

impl Gate {
    pub async fn reached(&self) -> Result<()> {
        soon(self.reached.notified()).await
    }

    pub fn open(&self) {
        self.opened.notify_one();
    }
}

#[derive(Default)]
pub struct Line {
    /// With none, the answer is 401.
    pub user: Option<String>,
    /// A push of more bytes gets 413.
    pub largest: Option<usize>,
    /// For the next pushes that have changes, and the next pulls.
    pub push_fates: VecDeque<Fate>,
    pub pull_fates: VecDeque<Fate>,
    pub pushes: Vec<Push>,
    pub pulls: Vec<Pull>,
}

#[derive(Clone)]
pub struct Wire {
    server: Server,
    line: Arc<Mutex<Line>>,
}

impl Wire {
    pub fn line(&self) -> MutexGuard<'_, Line> {
        self.line.lock().unwrap()
    }

    pub fn hold_pull(&self) -> Arc<Gate> {
        let gate = Arc::<Gate>::default();
        self.line().pull_fates.push_back(Fate::Hold(Arc::clone(&gate)));
        gate
    }

    pub fn hold_push(&self) -> Arc<Gate> {
        let gate = Arc::<Gate>::default();
        self.line().push_fates.push_back(Fate::Hold(Arc::clone(&gate)));
        gate
    }

    /// Waits until the last request is a long poll.
    pub async fn polling(&self) -> Result<()> {
        until(|| self.line().pulls.last().is_some_and(|pull| pull.wait > 0)).await
    }

    async fn carry<T>(
        &self,
        fate: Option<Fate>,
        serve: impl AsyncFnOnce(String) -> server::Result<T>,
    ) -> Result<T, TransportError> {
        if let Some(Fate::Fail(error)) = fate {
            return Err(error);
        }
        let user = self.line().user.clone();
        let answer = match user {
            Some(user) => {
                serve(user).await.map_err(|error| TransportError::Refused(error.to_string()))
            }
            None => Err(TransportError::Unauthorized),
        };
        match fate {
            Some(Fate::LoseAnswer) => {
                return Err(TransportError::unavailable("the answer was lost"));
            }
            Some(Fate::Hold(gate)) => {
                gate.reached.notify_one();
                gate.opened.notified().await;
            }
            _ => {}
        }
        answer
    }
}

impl Transport for Wire {
    async fn push(&self, push: &Push) -> Result<Pushed, TransportError> {
        let fate = {
            let mut line = self.line();
            line.pushes.push(push.clone());
            if line.largest.is_some_and(|largest| json!(push).to_string().len() > largest) {
                return Err(TransportError::TooLarge);
            }
            line.push_fates.pop_front_if(|_| !push.changes.is_empty())
        };
        let (server, push) = (self.server.clone(), push.clone());
        self.carry(fate, async move |user: String| server.push(&user, push).await).await
    }

    async fn pull(&self, pull: &Pull) -> Result<Pulled, TransportError> {
        self.line().pulls.push(pull.clone());
        let fate = self.line().pull_fates.pop_front();
        let (server, pull) = (self.server.clone(), pull.clone());
        self.carry(fate, async move |user: String| server.pull(&user, pull).await).await
    }
}

/// A row on a device, or null.
pub async fn row(client: &Client, table: &str, id: &str) -> Result<Value> {
    Ok(json!(client.get(table, id).await?))
}

pub async fn ids(client: &Client, table: &str) -> Result<Vec<String>> {
    Ok(client.list(table).await?.into_iter().map(|(id, _)| id).collect())
}

pub fn status(client: &Client) -> Status {
    client.status().borrow().clone()
}

/// Fails rather than hangs, and sooner than a long poll would end by itself.
pub async fn soon<T>(work: impl Future<Output = T>) -> Result<T> {
    tokio::time::timeout(Duration::from_secs(40), work).await.context("it never happened")
}

pub async fn until(mut holds: impl FnMut() -> bool) -> Result<()> {
    soon(async {
        while !holds() {
            tokio::time::sleep(Duration::from_millis(2)).await;
        }
    })
    .await
}

pub async fn until_row(client: &Client, table: &str, id: &str, wanted: Value) -> Result<()> {
    let mut changes = client.changes();
    while row(client, table, id).await? != wanted {
        soon(changes.next()).await?;
    }
    Ok(())
}

pub fn spawn_sync(client: &Client) -> JoinHandle<Result<(), oblivio_sync::client::Error>> {
    let client = client.clone();
    tokio::spawn(async move { client.sync().await })
}

/// Runs the loop until the sender is dropped.
pub fn spawn_run(client: &Client) -> (oneshot::Sender<()>, JoinHandle<()>) {
    let (client, (stop, stopped)) = (client.clone(), oneshot::channel());
    (stop, tokio::spawn(async move { client.run(async { stopped.await.unwrap_or(()) }).await }))
}
