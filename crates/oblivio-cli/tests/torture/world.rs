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
use oblivio_testkit::{Backend, Project, Response, Scratch};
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
    pub sign_in: Fake<Rest>,
    pub cdn: Fake<Cdn>,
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
        let state_url = state.as_ref().map(|state| {
            format!("state.url = '{}'\nstate.key = '{}'", state.url(), "k".repeat(32))
        });
        let (url, state_url) = (project.db().url(), state_url.unwrap_or_default());
        let provider = format!("url = '{}'\nkey = '{}'", sign_in.url("/v1"), Rest::KEY);
        let policy = format!("version = 1\ndatabase.url = '{url}'\n{state_url}{POLICY}{provider}");
        let cdn = Fake::start(Cdn::default())?;
        project.write("oblivio.toml", policy.replace(":cdn", &cdn.url("/purge")))?;
        Ok(Self { project, state, sign_in, cdn, _launcher: launcher })
    }

    pub fn uploads(&self) -> PathBuf {
        self.project.folder().join("uploads")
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
