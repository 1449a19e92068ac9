//! A large erasure is killed part-way. Running it again gives what one whole run would have.

use anyhow::{Context, Result};
use oblivio_testkit::{Backend, SMALL_BATCHES};

use crate::fixture::{Fixture, postgres};
use crate::interference::{SOMEONE_WAITS, add_trigger, remove_trigger, run_until};

/// Much here cannot be found again once its turn has passed: comment 2 has a reply only until
/// comment 9 goes, and only deleted rows lead to the files, the teams and the figures.
const SETUP: &str = "
    PRAGMA journal_mode = WAL;
    CREATE TABLE users (id integer PRIMARY KEY, email text, created_at text);
    CREATE TABLE posts (id integer PRIMARY KEY, comment_count integer);
    CREATE TABLE comments (
        id integer PRIMARY KEY, post_id integer REFERENCES posts, user_id integer REFERENCES users,
        parent_id integer REFERENCES comments, body text
    );
    CREATE TABLE files (id integer PRIMARY KEY);
    CREATE TABLE uploads (
        id integer PRIMARY KEY, user_id integer REFERENCES users, file_id integer REFERENCES files
    );
    CREATE TABLE teams (id integer PRIMARY KEY);
    CREATE TABLE members (
        id integer PRIMARY KEY, team_id integer REFERENCES teams, user_id integer REFERENCES users,
        role text
    );
    CREATE TABLE boards (id integer PRIMARY KEY, team_id integer REFERENCES teams);
    CREATE TABLE newsletter (id integer PRIMARY KEY, email text);
    INSERT INTO users VALUES (1, 'ann@example.test', '2024-01'), (2, 'bob@example.test', '2024-02');
    INSERT INTO posts VALUES (1, 4), (2, 2), (3, 1), (4, 1), (5, 1), (6, 99);
    INSERT INTO comments VALUES
        (1, 1, 1, NULL, 'a'), (2, 1, 1, NULL, 'b'), (3, 1, 2, 1, 'c'), (4, 2, 1, NULL, 'd'),
        (5, 2, 2, NULL, 'e'), (6, 3, 1, NULL, 'f'), (7, 4, 1, NULL, 'g'), (8, 5, 1, NULL, 'h'),
        (9, 1, 1, 2, 'i');
    INSERT INTO files VALUES (1), (2), (3), (4), (5), (6), (7);
    INSERT INTO uploads VALUES
        (1, 1, 1), (2, 1, 2), (3, 1, 3), (4, 1, 4), (5, 1, 5), (6, 1, 6), (7, 2, 6);
    INSERT INTO teams VALUES (1), (2), (3), (4), (5);
    INSERT INTO members VALUES
        (1, 1, 1, 'owner'), (2, 2, 1, 'owner'), (3, 3, 1, 'owner'), (4, 4, 1, 'owner'),
        (5, 4, 2, 'member');
    INSERT INTO boards VALUES (1, 1), (2, 1), (3, 2), (4, 3), (5, 3), (6, 4), (7, 5);
    INSERT INTO newsletter VALUES (1, 'ann@example.test'), (2, 'bob@example.test');";

const POLICY: &str = r#"version = 1
[subject]
table = "users"
created = "created_at"
identifiers.email = ["users.email"]

[rules]
comments.parent_id = "detach"
comments.user_id = [
  { action = "detach", set = { body = "[deleted]" }, when = "EXISTS (SELECT 1 FROM comments r WHERE r.parent_id = comments.id)" },
  { action = "delete" },
]
uploads.user_id = "delete"
uploads.file_id = "delete_target"
members.user_id = "delete"
members.team_id = "delete"
boards.team_id = "delete"
newsletter.email = "delete @email"

[spaces.teams]
members = { table = "members", space = "team_id", user = "user_id" }
owner = "role = 'owner'"
promote = { role = "owner" }
empty = "delete"

[recount]
"posts.comment_count" = "comments.post_id"
"#;

const ERASURE: &str = "
    UPDATE comments SET user_id = NULL, body = '[deleted]' WHERE id IN (1, 2);
    DELETE FROM comments WHERE user_id = 1;
    UPDATE posts SET comment_count = (SELECT count(*) FROM comments WHERE post_id = posts.id)
        WHERE id <= 5;
    DELETE FROM uploads WHERE user_id = 1;
    DELETE FROM files WHERE id <= 5;
    DELETE FROM members WHERE user_id = 1;
    UPDATE members SET role = 'owner';
    DELETE FROM boards WHERE team_id <= 3;
    DELETE FROM teams WHERE id <= 3;
    DELETE FROM newsletter WHERE id = 1;
    DELETE FROM users WHERE id = 1;";

/// A change that the erasure does not get past, the row's id, and a sign that it is nearly there.
const STOPS: [(&str, u32, &str); 8] = [
    ("DELETE ON comments", 9, "count(*) < 9 FROM comments"),
    ("DELETE ON uploads", 6, "count(*) < 7 FROM uploads"),
    ("DELETE ON members", 4, "count(*) < 5 FROM members"),
    ("DELETE ON boards", 5, "count(*) < 7 FROM boards"),
    ("DELETE ON teams", 3, "count(*) < 5 FROM teams"),
    ("DELETE ON users", 1, "count(*) = 1 FROM uploads"),
    ("DELETE ON files", 5, "count(*) < 7 FROM files"),
    ("UPDATE ON posts", 1, "count(*) = 2 FROM files"),
];

/// SQLite has no lock that stops a writer half-way, so there the trigger counts for ever.
const SPIN: &str = "SELECT count(*) FROM
    (WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT i FROM n)";

fn large_account(backend: Backend) -> Result<Fixture> {
    let skipped = if backend.is_postgres() { "PRAGMA journal_mode = WAL;" } else { "" };
    Fixture::custom(backend, &SETUP.replace(skipped, ""), &format!("{POLICY}{SMALL_BATCHES}"))
}

fn kill_and_resume(backend: Backend, (event, id, sign): (&str, u32, &str)) -> Result<()> {
    let app = large_account(backend)?;
    let (mut gate, row) = (app.db().connect()?, format!("OLD.id = {id}"));
    let reached = if backend.is_postgres() {
        gate.execute("SELECT pg_advisory_lock(1)")?;
        add_trigger(app.db(), event, &row, "PERFORM pg_advisory_xact_lock(1)")?;
        SOMEONE_WAITS.to_owned()
    } else {
        add_trigger(app.db(), event, &row, SPIN)?;
        format!("SELECT {sign}")
    };
    let erasing = app.project.spawn(["erase", "1", "--yes"])?;
    run_until(erasing, app.db(), &reached)?.kill()?.ensure_code(128 + 9)?;
    drop(gate);
    remove_trigger(app.db())?;

    let resumed = app.run("erase 1 --yes --json", 0)?;
    assert_eq!(resumed.json()?["state"], "settling", "{resumed}");
    app.ensure_changed_as_by(ERASURE)
}

fn survives_every_kill(backend: Backend) -> Result<()> {
    let uninterrupted = large_account(backend)?;
    uninterrupted.run("erase 1 --yes", 0)?;
    uninterrupted.ensure_changed_as_by(ERASURE)?;
    STOPS.into_iter().try_for_each(|stop| kill_and_resume(backend, stop).context(stop.0))
}

#[test]
fn a_killed_erasure_is_finished_on_sqlite() -> Result<()> {
    survives_every_kill(Backend::Sqlite)
}

#[test]
fn a_killed_erasure_is_finished_on_postgres() -> Result<()> {
    postgres().map_or(Ok(()), survives_every_kill)
}
