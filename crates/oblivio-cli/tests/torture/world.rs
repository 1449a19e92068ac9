//! The application's database, its uploads and its sign-in service.

use std::fs::Permissions;
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use fastrand::Rng;
use oblivio::{Oblivio, Timestamp};
use oblivio_testkit::fakes::{Fake, Rest};
use oblivio_testkit::{Backend, Project, Scratch};
use tempfile::TempDir;

/// The accounts below this one never ask to leave.
pub const FIRST_LEAVER: u64 = 11;
/// Every address has it.
pub const DOMAIN: &str = "@people.test";

/// `events` has no foreign key. Each `first_` table is a copy of how that one began.
const SCHEMA: &str = "
CREATE TABLE users (id bigint PRIMARY KEY, email text NOT NULL UNIQUE, status text NOT NULL, created_at timestamptz NOT NULL);
CREATE TABLE sessions (id bigserial PRIMARY KEY, user_id bigint NOT NULL REFERENCES users);
CREATE TABLE posts (id bigserial PRIMARY KEY, user_id bigint NOT NULL REFERENCES users);
CREATE TABLE comments (id bigserial PRIMARY KEY, user_id bigint NOT NULL REFERENCES users, post_id bigint REFERENCES posts ON DELETE CASCADE);
CREATE TABLE events (id bigserial PRIMARY KEY, user_id bigint NOT NULL);
CREATE INDEX ON sessions (user_id); CREATE INDEX ON posts (user_id); CREATE INDEX ON events (user_id);
CREATE INDEX ON comments (user_id); CREATE INDEX ON comments (post_id);

INSERT INTO users SELECT n, 'person' || n || '@people.test', 'active', '2024-01-01' FROM generate_series(1, :last) n;
INSERT INTO sessions (user_id) SELECT id FROM users;
INSERT INTO posts (user_id) SELECT id FROM users, generate_series(1, 60) WHERE id % 3 = 0 OR random() < 0.1;
INSERT INTO comments (user_id, post_id) SELECT 1 + floor(random() * :last), id FROM posts;
INSERT INTO events (user_id) SELECT user_id FROM posts;
CREATE TABLE first_posts AS SELECT id, -user_id AS whose FROM posts;
CREATE TABLE first_events AS SELECT id, -user_id AS whose FROM events;
CREATE TABLE first_comments AS SELECT id, -user_id AS whose, -post_id AS under FROM comments;
";

const POLICY: &str = r#"
[subject]
table = "users"
created = "created_at"
suspend = { status = "suspended" }
identifiers.email = ["users.email"]

[rules]
sessions.user_id = { action = "delete", at = "revoke" }
posts.user_id = "delete"
comments.user_id = "delete"
comments.post_id = "detach"
events.user_id = "delete users"

[throttle]
batch_rows = 20

[stores.uploads]
kind = "folder"
path = "uploads"
erase = ["{users.id}/*"]

[providers.sign_in]
kind = "rest"
id = "{users.id}"
timeout = "1s"
exists = { path = "/auth/user/{id}", blocked = { status = ["suspended"] } }
"#;

pub struct World {
    pub project: Project,
    /// Unless it is in SQLite.
    pub state: Option<Scratch>,
    pub sign_in: Fake<Rest>,
    _launcher: TempDir,
}

impl World {
    pub fn new((db, state): (Backend, Backend), leavers: u64, rng: &mut Rng) -> Result<Self> {
        // A write past a limit on the size of files then fails, as on a full disk.
        let launcher = TempDir::new()?;
        let (path, binary) = (launcher.path().join("oblivio"), env!("CARGO_BIN_EXE_oblivio"));
        std::fs::write(&path, format!("#!/bin/sh\ntrap '' XFSZ\nexec '{binary}' \"$@\"\n"))?;
        std::fs::set_permissions(&path, Permissions::from_mode(0o755))?;

        let (project, sign_in) = (Project::new(path, db)?, Fake::start(Rest::default())?);
        let state = state.is_postgres().then(|| Scratch::new(state)).transpose()?;
        let last = FIRST_LEAVER + leavers;
        let schema = SCHEMA.replace(":last", &last.to_string());
        project.db().execute(&format!("SELECT setseed({}); {schema}", rng.f32()))?;
        project.db().execute("CHECKPOINT")?;
        for id in 1..=last {
            project.write(format!("uploads/{id}/picture"), "bytes")?;
            sign_in.state().add_user(&id.to_string());
        }
        let state_url = state.as_ref().map(|state| format!("state.url = '{}'", state.url()));
        let (url, state_url) = (project.db().url(), state_url.unwrap_or_default());
        let provider = format!("url = '{}'\nkey = '{}'", sign_in.url("/v1"), Rest::KEY);
        let policy = format!("version = 1\ndatabase.url = '{url}'\n{state_url}{POLICY}{provider}");
        project.write("oblivio.toml", policy)?;
        Ok(Self { project, state, sign_in, _launcher: launcher })
    }

    pub fn uploads(&self) -> PathBuf {
        self.project.folder().join("uploads")
    }

    /// Lets the worker finish in peace, with its clock moved past every later pass.
    pub fn settle(&self) -> Result<()> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        for hours in [2, 4, 6] {
            let oblivio = Oblivio::open(self.project.folder().join("oblivio.toml"))?;
            let later = move || Timestamp::now() + Duration::from_hours(hours);
            runtime.block_on(oblivio.with_clock(later).work_once())?;
        }
        Ok(())
    }
}
