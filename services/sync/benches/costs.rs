//! Prints three ratios of medians, each taken in turns: deleting a user and an idle pull beside a log
//! ten times as large, and pushing beside plain inserts.

use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use oblivio::Pool;
use oblivio_sync::protocol::{Change, Pull, Push};
use oblivio_sync::server::{Options, Server, Sql};
use oblivio_sync::{Kind, Schema, Table};
use oblivio_testkit::{Backend, Scratch};
use serde_json::json;
use sqlx::QueryBuilder;
use tokio::runtime::Runtime;

/// Everyone else's entries in the smaller log.
const SMALL_LOG: usize = 50_000;
const LEAVERS_NOTES: usize = 1_000;
const LEAVERS_TASKS: usize = 200;
const PUSHED: usize = 10_000;
const BATCH: usize = 500;
const TURNS: usize = 9;
const PULLS: usize = 500;
const TEXT: &str =
    "The engine weaves algebraic patterns just as the loom weaves flowers and leaves";

struct Site {
    server: Server,
    pool: Pool,
    db: Scratch,
}

/// An argument such as `push` or `postgres` picks the figures whose line would have it.
fn main() -> Result<()> {
    let (runtime, filters) =
        (Runtime::new()?, std::env::args().skip(1).filter(|word| !word.starts_with('-')));
    let filters = Vec::from_iter(filters);
    for backend in [Backend::Sqlite, Backend::Postgres].into_iter().filter(|b| b.is_available()) {
        let is_wanted =
            |what: &str| filters.iter().all(|word| format!("{backend} {what}").contains(word));
        if is_wanted("delete_user idle pull") {
            compare_logs(&runtime, backend)?;
        }
        if is_wanted("pushed") {
            compare_writes(&runtime, backend)?;
        }
    }
    Ok(())
}

fn report(backend: Backend, what: &str, times: [Vec<Duration>; 2]) {
    let [base, other] = times.map(median);
    println!(
        "{:<9} {what:<36} {base:>8.2} ms {other:>8.2} ms {:>6.2}",
        backend.name(),
        other / base
    );
}

fn compare_logs(runtime: &Runtime, backend: Backend) -> Result<()> {
    let sites =
        [Site::new(runtime, backend, SMALL_LOG)?, Site::new(runtime, backend, 10 * SMALL_LOG)?];
    let [mut deletions, mut pulls] = <[[Vec<Duration>; 2]; 2]>::default();
    for turn in 0..TURNS {
        for at in [turn % 2, 1 - turn % 2] {
            deletions[at].push(runtime.block_on(sites[at].time_deletion(turn))?);
            pulls[at].extend(runtime.block_on(sites[at].time_idle_pulls())?);
        }
    }
    report(backend, "delete_user, log x1 and x10", deletions);
    report(backend, "idle pull, log x1 and x10", pulls);
    Ok(())
}

fn compare_writes(runtime: &Runtime, backend: Backend) -> Result<()> {
    let sites = [Site::new(runtime, backend, 0)?, Site::new(runtime, backend, 0)?];
    let mut times = <[Vec<Duration>; 2]>::default();
    for turn in 0..TURNS {
        let ids = Vec::from_iter((0..PUSHED).map(|_| new_id()));
        times[0].push(runtime.block_on(sites[0].time_inserts(&ids))?);
        times[1].push(runtime.block_on(sites[1].time_push(turn, &ids))?);
    }
    let stored = "SELECT (SELECT count(*) FROM oblivio_sync_rows), count(*), max(fields) FROM oblivio_sync_log";
    ensure!(
        sites[0].db.query(stored)? == sites[1].db.query(stored)?,
        "the two stored different rows"
    );
    report(backend, "10,000 changes, inserted and pushed", times);
    Ok(())
}

fn new_id() -> String {
    format!("{:032x}", fastrand::u128(..))
}

fn note(id: &str) -> Change {
    Change::set("notes", id, json!({ "text": TEXT }))
}

fn task(project: &str, assignee: &str) -> Change {
    Change::set(
        "tasks",
        new_id(),
        json!({ "project_id": project, "title": TEXT, "assignee_id": assignee }),
    )
}

impl Site {
    /// With `entries` in the log, by users who each have 400 notes and a project of 100 tasks.
    fn new(runtime: &Runtime, backend: Backend, entries: usize) -> Result<Self> {
        let db = Scratch::new(backend)?;
        let tasks = Table::shared("tasks", "project", "project_id").field("title", Kind::Text);
        let schema = Schema::new([
            Table::private("notes").field("text", Kind::Text),
            Table::spaces("projects", "project"),
            tasks.field("assignee_id", Kind::User),
        ])?;
        if backend == Backend::Sqlite {
            db.execute("PRAGMA journal_mode = WAL")?;
        }
        let site = runtime.block_on(async {
            let pool: Pool = match db.file() {
                Some(file) => {
                    let options = sqlx::sqlite::SqliteConnectOptions::new().filename(file);
                    sqlx::SqlitePool::connect_with(options.pragma("secure_delete", "ON"))
                        .await?
                        .into()
                }
                None => sqlx::PgPool::connect(&db.url()).await?.into(),
            };
            let server = Server::open(schema, Sql::new(pool.clone()), Options::default()).await?;
            anyhow::Ok((server, pool))
        });
        let site = site.map(|(server, pool)| Self { server, pool, db })?;
        for user in (0..entries / 500).map(|at| format!("user-{at}")) {
            let mut changes = vec![Change::set("projects", &user, json!({}))];
            changes.extend(
                (0..100).map(|_| task(&user, &user)).chain((0..400).map(|_| note(&new_id()))),
            );
            runtime.block_on(site.push(&user, "phone", changes))?;
        }
        Ok(site)
    }

    async fn push(&self, user: &str, device: &str, changes: Vec<Change>) -> Result<()> {
        let mut numbered =
            changes.into_iter().zip(1..).map(|(change, seq)| change.numbered(seq)).peekable();
        while numbered.peek().is_some() {
            let push = Push::new(device, numbered.by_ref().take(BATCH).collect());
            ensure!(self.server.push(user, push).await?.rejected.is_empty());
        }
        Ok(())
    }

    /// The leaver has written each note twice, and has tasks in someone else's project.
    async fn time_deletion(&self, turn: usize) -> Result<Duration> {
        let project = format!("user-{turn}");
        self.server.add_member(&format!("project:{project}"), "leaver").await?;
        let notes =
            (0..LEAVERS_NOTES).map(|_| note(&new_id())).flat_map(|note| [note.clone(), note]);
        let tasks = (0..LEAVERS_TASKS).map(|_| task(&project, "leaver"));
        self.push("leaver", "phone", notes.chain(tasks).collect()).await?;
        let start = Instant::now();
        let deletion = self.server.delete_user("leaver").await?;
        let elapsed = start.elapsed();
        ensure!(deletion.records.len() == LEAVERS_NOTES && deletion.warning.is_none());
        Ok(elapsed)
    }

    /// Before each pull someone else has written, so the log is read.
    async fn time_idle_pulls(&self) -> Result<Vec<Duration>> {
        let (user, mut times) = ("user-50", Vec::new());
        let cursor = self.server.pull(user, Pull::default()).await?.cursor;
        self.server.write(Some("user-51"), &[note(&new_id())]).await?;
        for _ in 0..PULLS {
            let (pull, start) = (Pull::new("phone", Some(cursor.clone())), Instant::now());
            let pulled = self.server.pull(user, pull).await?;
            times.push(start.elapsed());
            ensure!(pulled.changes.is_empty() && !pulled.reset);
        }
        Ok(times)
    }

    async fn time_push(&self, turn: usize, ids: &[String]) -> Result<Duration> {
        let (changes, start) = (ids.iter().map(|id| note(id)).collect(), Instant::now());
        self.push("writer", &turn.to_string(), changes).await.map(|()| start.elapsed())
    }

    /// For each batch, one transaction with one statement for the rows and one for the entries.
    async fn time_inserts(&self, ids: &[String]) -> Result<Duration> {
        let (fields, start) = (json!({ "text": TEXT }).to_string(), Instant::now());
        macro_rules! insert {
            ($pool:expr) => {
                for ids in ids.chunks(BATCH) {
                    let mut transaction = $pool.begin().await?;
                    for (table, constants) in [
                        (
                            "rows (item, fields, owner, space, tbl, version, deleted)",
                            "'writer', '', 'notes', 1, 0",
                        ),
                        (
                            "log (item, fields, owner, space, tbl, version, at, author)",
                            "'writer', '', 'notes', 1, 0, 'writer'",
                        ),
                    ] {
                        let mut insert =
                            QueryBuilder::new(format!("INSERT INTO oblivio_sync_{table} "));
                        insert.push_values(ids, |mut tuple, id| {
                            tuple.push_bind(id).push_bind(&fields).push(constants);
                        });
                        insert.build().execute(&mut *transaction).await?;
                    }
                    transaction.commit().await?;
                }
            };
        }
        match &self.pool {
            Pool::Sqlite(pool) => insert!(pool),
            Pool::Postgres { pool, .. } => insert!(pool),
            pool => anyhow::bail!("{pool:?} is of no known kind"),
        }
        Ok(start.elapsed())
    }
}

/// In milliseconds.
fn median(mut times: Vec<Duration>) -> f64 {
    times.sort();
    times[times.len() / 2].as_secs_f64() * 1e3
}
