//! A small application for the library's examples.

use anyhow::Result;
use tempfile::TempDir;

use crate::Connection;

const SETUP: &str = "
CREATE TABLE users (id integer PRIMARY KEY, email text, status text, created_at text);
CREATE TABLE sessions (id text PRIMARY KEY, user_id integer REFERENCES users);
CREATE TABLE notes (id integer PRIMARY KEY, user_id integer REFERENCES users);
CREATE TABLE figures (leavers integer);
INSERT INTO users VALUES (1, 'ann@example.test', 'active', '2024-01'), (2, 'bob@example.test', 'active', '2024-02');
INSERT INTO sessions VALUES ('a', 1), ('b', 2);
INSERT INTO notes VALUES (1, 1), (2, 1), (3, 2);
INSERT INTO figures VALUES (0);";

const POLICY: &str = r#"version = 1
database.url = "app.db"

[subject]
table = "users"
created = "created_at"
suspend = { status = "suspended" }
identifiers.email = ["users.email"]

[rules]
sessions.user_id = { action = "delete", at = "revoke" }
notes.user_id = "delete"
"#;

/// A folder with `oblivio.toml` and `app.db`, which has the accounts 1 and 2.
/// Unlike the rest of the kit, this may be called from async code.
pub fn sample_application() -> Result<TempDir> {
    let folder = TempDir::with_prefix("oblivio-sample-")?;
    std::fs::write(folder.path().join("oblivio.toml"), POLICY)?;
    let file = folder.path().join("app.db");
    std::fs::File::create(&file)?;
    let fill = std::thread::spawn(move || {
        Connection::open(&format!("sqlite://{}", file.display()))?.execute(SETUP)
    });
    fill.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?;
    Ok(folder)
}
