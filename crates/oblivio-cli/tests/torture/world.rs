//! The application's database, its uploads, its CDN and its sign-in service.

use std::collections::BTreeSet;
use std::fs::Permissions;
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use fastrand::Rng;
use oblivio::{Oblivio, Timestamp};
use oblivio_testkit::fakes::{Asked, Fake, Rest, Service};
use oblivio_testkit::{Backend, Project, Proxy, Response, Running, Scratch, WrongClock};
use tempfile::TempDir;

/// It has no rows that anyone else's erasure reaches, so a hold on it must disturb nobody.
pub const BYSTANDER: u64 = 1;
/// It has asked to leave in a year, which only a wrong clock could bring.
pub const PATIENT: u64 = 2;
/// The accounts from this one up to the first leaver write all the while, and never ask to leave.
pub const FIRST_WRITER: u64 = 3;
pub const FIRST_LEAVER: u64 = 11;
/// Whoever takes the handle of account `n` gets this key plus `n`.
pub const NEWCOMERS: u64 = 1_000_000;
/// Every address has it.
pub const DOMAIN: &str = "@people.test";

/// `events` and `pages` have no foreign key.
const SCHEMA: &str = "
CREATE TABLE users (id bigint PRIMARY KEY, email varchar(40) NOT NULL UNIQUE, handle varchar(40) NOT NULL UNIQUE, status varchar(20) NOT NULL, created_at varchar(20) NOT NULL);
CREATE TABLE sessions (id bigint PRIMARY KEY, user_id bigint NOT NULL REFERENCES users (id));
CREATE TABLE invoices (id bigint PRIMARY KEY, user_id bigint REFERENCES users (id));
CREATE TABLE pages (id bigint PRIMARY KEY, author varchar(40) NOT NULL);
CREATE TABLE posts (id bigint PRIMARY KEY, user_id bigint NOT NULL REFERENCES users (id));
CREATE TABLE comments (id bigint PRIMARY KEY, user_id bigint NOT NULL REFERENCES users (id), post_id bigint REFERENCES posts (id) ON DELETE CASCADE);
CREATE TABLE events (id bigint PRIMARY KEY, user_id bigint NOT NULL);
CREATE TABLE projects (id bigint PRIMARY KEY, user_id bigint NOT NULL REFERENCES users (id));
CREATE TABLE tasks (id bigint PRIMARY KEY, project_id bigint NOT NULL REFERENCES projects (id));
CREATE TABLE teams (id bigint PRIMARY KEY);
CREATE TABLE members (team_id bigint NOT NULL REFERENCES teams (id), user_id bigint NOT NULL REFERENCES users (id), role varchar(10) NOT NULL, PRIMARY KEY (team_id, user_id));
CREATE TABLE documents (id bigint PRIMARY KEY, team_id bigint NOT NULL REFERENCES teams (id));
CREATE TABLE disputes (id bigint PRIMARY KEY, user_id bigint NOT NULL REFERENCES users (id));
CREATE INDEX projects_by_user ON projects (user_id); CREATE INDEX tasks_by_project ON tasks (project_id);
CREATE INDEX members_by_user ON members (user_id); CREATE INDEX documents_by_team ON documents (team_id);
CREATE INDEX sessions_by_user ON sessions (user_id); CREATE INDEX invoices_by_user ON invoices (user_id);
CREATE INDEX posts_by_user ON posts (user_id); CREATE INDEX events_by_user ON events (user_id);
CREATE INDEX comments_by_user ON comments (user_id); CREATE INDEX comments_by_post ON comments (post_id);
CREATE INDEX users_by_status ON users (status, id);
";

/// Each `first_` table is a copy of how that one began.
const COPIES: &str = "
INSERT INTO sessions SELECT id, id FROM users;
INSERT INTO invoices SELECT id, id FROM users;
INSERT INTO pages SELECT id, handle FROM users;
INSERT INTO events SELECT id, user_id FROM posts;
INSERT INTO projects SELECT id, user_id FROM posts WHERE id % 4 = 0;
INSERT INTO teams SELECT id FROM projects;
INSERT INTO members SELECT id, user_id, 'owner' FROM projects;
INSERT INTO tasks SELECT id, id - id % 4 FROM posts;
INSERT INTO documents SELECT id, project_id FROM tasks;
CREATE TABLE first_projects AS SELECT id, -user_id AS whose FROM projects;
CREATE TABLE first_tasks AS SELECT id, -project_id AS under FROM tasks;
CREATE TABLE first_posts AS SELECT id, -user_id AS whose FROM posts;
CREATE TABLE first_events AS SELECT id, -user_id AS whose FROM events;
CREATE TABLE first_comments AS SELECT id, -user_id AS whose, -post_id AS under FROM comments;
CREATE INDEX first_events_by_owner ON first_events (whose);
";

/// The second database. Each post has a view, and its author a click.
const SECOND_SCHEMA: &str = "
CREATE TABLE clicks (id bigint PRIMARY KEY, user_id bigint NOT NULL);
CREATE TABLE views (id bigint PRIMARY KEY, post_id bigint NOT NULL);
CREATE INDEX clicks_by_user ON clicks (user_id); CREATE INDEX views_by_post ON views (post_id);
";

const SECOND_RULES: &str = r#"
[databases.second.rules]
clicks.user_id = "delete main:users"
views.post_id = "delete main:posts"
"#;

const POLICY: &str = r#"
[subject]
table = "users"
created = "created_at"
suspend = { status = "suspended" }
identifiers.email = ["users.email"]
identifiers.handle = ["users.handle"]

[rules]
sessions.user_id = { action = "delete", at = "revoke" }
invoices.user_id = { action = "detach", retain_for = "7y", reason = "tax law" }
pages.author = "delete @handle"
posts.user_id = "delete"
comments.user_id = "delete"
comments.post_id = "detach"
events.user_id = "delete users"

projects.user_id = "delete"
tasks.project_id = "delete"
members.user_id = "delete"
members.team_id = "delete"
documents.team_id = "delete"
disputes.user_id = { action = "block", reason = "a dispute is open" }

[spaces.teams]
members = { table = "members", space = "team_id", user = "user_id" }
owner = "role = 'owner'"
promote = { role = "owner" }
empty = "delete"

[throttle]
batch_rows = 20

[stores.uploads]
kind = "folder"
path = "uploads"
erase = ["{users.id}/*"]

[stores.cdn]
kind = "webhook"
url = ":cdn"
secret = "whsec_dGhpcnR5LXR3byBieXRlcyBvZiB0ZXN0IHNlY3JldC4="
timeout = "1s"
erase = ["{users.id}/*"]

[providers.sign_in]
kind = "rest"
id = "{users.id}"
timeout = "1s"
exists = { path = "/auth/user/{id}", blocked = { status = ["suspended"] } }
"#;

/// The prefixes that it has been told to purge.
#[derive(Default)]
pub struct Cdn(pub BTreeSet<String>);

impl Service for Cdn {
    fn answer(&mut self, asked: &Asked) -> Response {
        let prefixes = asked.json["data"]["prefixes"].as_array().into_iter().flatten();
        self.0.extend(prefixes.filter_map(|prefix| prefix.as_str()).map(str::to_owned));
        Response::status(204)
    }
}

pub struct World {
    pub project: Project,
    /// Unless it is in SQLite.
    pub state: Option<Scratch>,
    /// Between Oblivio and the database, unless that is SQLite.
    pub to_database: Option<Proxy>,
    pub to_state: Option<Proxy>,
    pub second: Option<Scratch>,
    pub to_second: Option<Proxy>,
    /// The clock of Oblivio's processes.
    pub clock: WrongClock,
    pub sign_in: Fake<Rest>,
    pub cdn: Fake<Cdn>,
    /// The last of the accounts that it began with.
    pub last: u64,
    _launcher: TempDir,
}

/// A third of the accounts have 60 posts, and the others about 6. Each post has someone's comment.
fn rows(last: u64, rng: &mut Rng) -> String {
    let user = |id| format!("({id}, 'person{id}{DOMAIN}', 'handle_{id}_', 'active', '2024-01-01')");
    let mut authors = Vec::from_iter((FIRST_WRITER..=last).flat_map(|id| [id; 60]));
    authors.retain(|id| id % 3 == 0 || rng.u8(..10) == 0);
    let posts = authors.iter().enumerate().map(|(post, author)| format!("({post}, {author})"));
    let comments = (0..authors.len())
        .map(|post| format!("({post}, {}, {post})", rng.u64(FIRST_WRITER..=last)));
    let tables = [
        ("users", Vec::from_iter((1..=last).map(user))),
        ("posts", posts.collect()),
        ("comments", comments.collect()),
    ];
    tables.map(|(table, rows)| format!("INSERT INTO {table} VALUES {};", rows.join(", "))).concat()
}

/// The URL that Oblivio is given, and the proxy that it leads through.
fn route(db: &Scratch) -> Result<(Option<Proxy>, String)> {
    match db.backend() {
        Backend::Sqlite => Ok((None, db.url())),
        _ => Ok(Proxy::before(&db.url()).map(|(proxy, url)| (Some(proxy), url))?),
    }
}

fn second_database(backend: Backend, main: &Scratch) -> Result<Scratch> {
    let posts = main.query("SELECT id, user_id FROM posts")?.into_iter();
    let posts =
        Vec::from_iter(posts.map(|row| Vec::from_iter(row.into_iter().flatten()).join(", ")));
    let db = Scratch::new(backend)?;
    db.execute(&format!(
        "{SECOND_SCHEMA} INSERT INTO clicks VALUES ({}); INSERT INTO views SELECT id, id FROM clicks",
        posts.join("), (")
    ))?;
    if backend.is_postgres() {
        db.execute("CHECKPOINT")?;
    }
    Ok(db)
}

impl World {
    pub fn new(
        (db, state, second): (Backend, Backend, Option<Backend>),
        leavers: u64,
        rng: &mut Rng,
    ) -> Result<Self> {
        // A write past a limit on the size of files then fails, as on a full disk.
        let launcher = TempDir::new()?;
        let (path, binary) = (launcher.path().join("oblivio"), env!("CARGO_BIN_EXE_oblivio"));
        std::fs::write(&path, format!("#!/bin/sh\ntrap '' XFSZ\nexec '{binary}' \"$@\"\n"))?;
        std::fs::set_permissions(&path, Permissions::from_mode(0o755))?;

        let (project, sign_in) = (Project::new(path, db)?, Fake::start(Rest::default())?);
        let state = state.is_postgres().then(|| Scratch::new(state)).transpose()?;
        let last = FIRST_LEAVER + leavers;
        project.db().execute(&format!("{SCHEMA}{}{}", rows(last, rng), COPIES.trim_end()))?;
        match db {
            Backend::Sqlite => project.db().execute("PRAGMA journal_mode = WAL")?,
            Backend::Postgres | Backend::PgBouncer => project.db().execute("CHECKPOINT")?,
            Backend::MySql | Backend::MariaDb => {}
        }
        for id in 1..=last {
            project.write(format!("uploads/{id}/picture"), "bytes")?;
            sign_in.state().add_user(&id.to_string());
        }
        let ((to_database, url), (to_state, state_url)) =
            (route(project.db())?, state.as_ref().map(route).transpose()?.unzip());
        let state_url = state_url
            .map(|url| format!("state.url = '{url}'\nstate.key = '{}'", "7".repeat(64)))
            .unwrap_or_default();
        let provider = format!("url = '{}'\nkey = '{}'", sign_in.url("/v1"), Rest::KEY);
        let policy = format!("version = 1\ndatabase.url = '{url}'\n{state_url}{POLICY}{provider}");
        let second = second.map(|backend| second_database(backend, project.db())).transpose()?;
        let (to_second, second_url) = second.as_ref().map(route).transpose()?.unzip();
        let more =
            second_url.map(|url| format!("\n[databases.second]\nurl = '{url}'{SECOND_RULES}"));
        let policy = policy + &more.unwrap_or_default();
        let (cdn, clock) = (Fake::start(Cdn::default())?, WrongClock::new()?);
        project.write("oblivio.toml", policy.replace(":cdn", &cdn.url("/purge")))?;
        Ok(Self {
            project,
            state,
            to_database,
            to_state: to_state.flatten(),
            second,
            to_second: to_second.flatten(),
            clock,
            sign_in,
            cdn,
            last,
            _launcher: launcher,
        })
    }

    /// Starts a command on the clock that can go wrong. With no server, only a worker that is already
    /// running can tell that it has, so other commands keep the right one.
    pub fn spawn(&self, line: &str) -> Result<Running> {
        let mut command = self.project.command();
        if line == "work" || self.to_database.is_some() {
            self.clock.apply(&mut command);
        }
        Running::start(command.args(line.split(' ')))
    }

    pub fn uploads(&self) -> PathBuf {
        self.project.folder().join("uploads")
    }

    /// The number that a query gives.
    pub fn number(&self, query: &str) -> Result<u64> {
        Ok(self.project.db().query(query)?.concat().pop().flatten().unwrap_or_default().parse()?)
    }

    /// Lets the worker finish in peace, with its clock moved on by `days`, and past every later pass.
    pub fn settle(&self, days: u64) -> Result<()> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        for hours in [2, 4, 6] {
            let oblivio = Oblivio::open(self.project.folder().join("oblivio.toml"))?;
            let later = move || Timestamp::now() + Duration::from_hours(24 * days + hours);
            runtime.block_on(oblivio.with_clock(later).work_once())?;
        }
        Ok(())
    }
}
