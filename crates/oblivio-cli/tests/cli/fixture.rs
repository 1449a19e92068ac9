//! A small application with three accounts, and ways to say what must be left of it.

use anyhow::{Result, ensure};
use oblivio_testkit::{Backend, Output, Project, Scratch};

pub const SCHEMA: &str = "
CREATE TABLE users (id integer PRIMARY KEY, email text NOT NULL UNIQUE, created_at text NOT NULL);
CREATE TABLE notes (id integer PRIMARY KEY, user_id integer NOT NULL REFERENCES users, body text);
CREATE INDEX notes_by_user ON notes (user_id);
INSERT INTO users VALUES
    (1, 'ann@example.test', '2024-01-01'),
    (2, 'bob@example.test', '2024-02-01'),
    (3, 'cyd@example.test', '2024-03-01');
INSERT INTO notes VALUES (1, 1, 'a'), (2, 1, 'b'), (3, 2, 'c'), (4, 3, 'd');
";

/// It ends in `[rules]`, so that a test can append its own.
pub const POLICY: &str = r#"version = 1

[subject]
table = "users"
created = "created_at"
identifiers.email = ["users.email"]

[rules]
notes.user_id = "delete"
"#;

/// The address of account 1.
pub const ANN: &str = "ann@example.test";

/// SQLite, and Postgres where it is installed.
pub fn databases() -> impl Iterator<Item = Backend> {
    [Backend::Sqlite].into_iter().chain(postgres())
}

/// Postgres, unless it is not installed.
pub fn postgres() -> Option<Backend> {
    Some(Backend::Postgres).filter(|backend| backend.is_available())
}

/// The statements that erase these accounts from [`SCHEMA`] by hand.
pub fn without(ids: &str) -> String {
    format!("DELETE FROM notes WHERE user_id IN ({ids}); DELETE FROM users WHERE id IN ({ids});")
}

/// A project that remembers how its database began.
pub struct Fixture {
    pub project: Project,
    setup: String,
}

impl Fixture {
    /// [`SCHEMA`] and [`POLICY`].
    pub fn new(backend: Backend) -> Result<Self> {
        Self::extended(backend, "", "")
    }

    /// [`SCHEMA`] and [`POLICY`], each with more after it.
    pub fn extended(backend: Backend, setup: &str, policy: &str) -> Result<Self> {
        Self::custom(backend, &format!("{SCHEMA}{setup}"), &format!("{POLICY}{policy}"))
    }

    pub fn custom(backend: Backend, setup: &str, policy: &str) -> Result<Self> {
        let project = Project::new(env!("CARGO_BIN_EXE_oblivio"), backend)?;
        project.db().execute(setup)?;
        project.write("oblivio.toml", policy)?;
        Ok(Self { project, setup: setup.to_owned() })
    }

    pub fn db(&self) -> &Scratch {
        self.project.db()
    }

    pub fn set_url(&mut self, url: impl Into<String>) {
        self.project.set_env("DATABASE_URL", url);
    }

    pub fn has(&self, path: &str) -> bool {
        self.project.folder().join(path).exists()
    }

    /// Runs a command that must exit with `code`.
    pub fn run(&self, line: &str, code: i32) -> Result<Output> {
        self.project.run_line(line)?.ensure_code(code)
    }

    /// Runs a command that must exit with `code` and say `words`.
    pub fn run_saying(&self, line: &str, code: i32, words: &str) -> Result<Output> {
        let output = self.run(line, code)?;
        ensure!(output.says(words), "did not say {words:?}: {output}");
        Ok(output)
    }

    /// Fails unless every row of every table is as `change` would have left it.
    pub fn ensure_changed_as_by(&self, change: &str) -> Result<()> {
        self.ensure_copy_changed_as_by(self.db(), change)
    }

    /// The same for a database that began as this one did.
    pub fn ensure_copy_changed_as_by(&self, copy: &Scratch, change: &str) -> Result<()> {
        let twin = Scratch::new(self.db().backend())?;
        twin.execute(&format!("{};{change}", self.setup.trim_end().trim_end_matches(';')))?;
        let same = copy.contents()?.ensure_same_as(&twin.contents()?);
        same.map_err(|error| error.context(twin.backend()))
    }

    /// Goes on with `other` as the database, after giving it what this one began with.
    pub fn move_to(&mut self, other: &Scratch) -> Result<()> {
        self.set_url(other.url());
        other.execute(&self.setup)
    }

    pub fn ensure_unchanged(&self) -> Result<()> {
        self.ensure_changed_as_by("")
    }
}
