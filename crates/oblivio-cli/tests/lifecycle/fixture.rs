//! A small application with three accounts, and ways to say what must be left of it.

use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use oblivio::{Oblivio, Timestamp, Worked};
use oblivio_testkit::{Backend, Connection, Contents, Output, Project, Running, Scratch};
use serde_json::Value;

const SCHEMA: &str = "
CREATE TABLE users (
    id integer PRIMARY KEY, email varchar(80) NOT NULL UNIQUE, handle text, status text NOT NULL,
    created_at text NOT NULL
);
CREATE TABLE notes (id integer PRIMARY KEY, user_id integer NOT NULL REFERENCES users (id), body text);
CREATE TABLE sessions (id integer PRIMARY KEY, user_id integer NOT NULL REFERENCES users (id));
CREATE INDEX notes_by_user ON notes (user_id);
CREATE INDEX sessions_by_user ON sessions (user_id);
INSERT INTO users VALUES
    (2, 'bob@example.test', 'bobby_tan', 'active', '2024-02-01'),
    (3, 'cyd@example.test', 'cyd_moreau', 'active', '2024-03-01');
INSERT INTO notes VALUES (3, 2, 'c'), (4, 3, 'd');
INSERT INTO sessions VALUES (2, 2), (3, 3);
";

/// The rows of account 1. To run this after its erasure is to restore a backup.
pub const ANNS_ROWS: &str = "
INSERT INTO users VALUES (1, 'ann@example.test', 'annie_lee', 'active', '2024-01-01');
INSERT INTO notes VALUES (1, 1, 'a'), (2, 1, 'b');
INSERT INTO sessions VALUES (1, 1);
";

/// The identifiers of account 1.
pub const ANN: [&str; 2] = ["ann@example.test", "annie_lee"];

/// A table that no rule reaches, with account 1's address in it.
pub const LOGS: &str = "
CREATE TABLE logs (id integer PRIMARY KEY, line text);
INSERT INTO logs VALUES (1, 'mailed ann@example.test'), (2, 'mailed bob@example.test');
";

/// It ends in `[rules]`, so that a test can append its own.
const POLICY: &str = r#"
[subject]
table = "users"
created = "created_at"
suspend = { status = "suspended" }
identifiers.email = ["users.email"]
identifiers.handle = ["users.handle"]

[rules]
notes.user_id = "delete"
sessions.user_id = { action = "delete", at = "revoke" }
"#;

/// It ends in `[export]`, so that a test can append its own tables.
pub const EXPORT: &str = "
[export]
users.include = ['id', 'email', 'handle', 'status', 'created_at']
notes = { by = 'user_id', include = ['id', 'body'], omit = ['user_id'] }
sessions = 'they are secrets'
";

/// The address of a guest, who has order 1.
pub const GUS: &str = "gus@example.test";

/// The tables and the rules of a shop that takes orders from guests too.
pub const GUESTS: (&str, &str) = ("
CREATE TABLE orders (id integer PRIMARY KEY, user_id integer REFERENCES users (id), email varchar(80), created_at text);
CREATE TABLE lines_ (id integer PRIMARY KEY, order_id integer NOT NULL REFERENCES orders (id));
INSERT INTO orders VALUES (1, NULL, 'Gus@Example.test', '2024-05-01'), (2, 1, 'ann@example.test', '2024-05-02'),
  (3, NULL, 'angus@example.test', '2024-05-03');
INSERT INTO lines_ VALUES (1, 1), (2, 2), (3, 3);
", "
orders.user_id = 'delete'
orders.email = 'delete @email'
lines_.order_id = 'delete'
");

/// Its lines of `[export]`.
pub const ORDERS_EXPORT: &str = "
orders = { by = ['user_id', 'email'], include = ['id', 'email', 'created_at'], omit = ['user_id'] }
lines_ = { by = 'order_id', include = ['id', 'order_id'] }
";

/// The statements that erase the guest by hand.
pub const GUS_ERASED: &str = "DELETE FROM lines_ WHERE id = 1; DELETE FROM orders WHERE id = 1;";

/// The key of a state in Postgres. One in SQLite has a file.
pub const KEY: &str = "a-key-that-is-long-enough-to-pass";

pub const HOUR: Duration = Duration::from_secs(3600);

/// Where the application's rows are, and where Oblivio's state is.
#[derive(Clone, Copy, Debug)]
pub struct Layout {
    pub db: Backend,
    pub state: Backend,
}

impl Layout {
    pub const SQLITE: Self = Self { db: Backend::Sqlite, state: Backend::Sqlite };
    pub const POSTGRES: Self = Self { db: Backend::Postgres, state: Backend::Postgres };
    pub const STATE_ON_SQLITE: Self = Self { db: Backend::Postgres, state: Backend::Sqlite };
    pub const STATE_ON_POSTGRES: Self = Self { db: Backend::Sqlite, state: Backend::Postgres };
    pub const MYSQL: Self = Self { db: Backend::MySql, state: Backend::Sqlite };
    pub const ALL: [Self; 4] =
        [Self::SQLITE, Self::POSTGRES, Self::STATE_ON_SQLITE, Self::STATE_ON_POSTGRES];

    pub fn is_available(self) -> bool {
        self.db.is_available() && self.state.is_available()
    }
}

/// Runs `test` on those of the layouts whose servers are installed.
pub fn on(layouts: &[Layout], test: impl Fn(Layout) -> Result<()>) -> Result<()> {
    let mut layouts = layouts.iter().filter(|layout| layout.is_available());
    layouts.try_for_each(|layout| test(*layout).with_context(|| format!("{layout:?}")))
}

/// Runs `test` with everything on SQLite, and with everything on Postgres.
pub fn on_both(test: impl Fn(Layout) -> Result<()>) -> Result<()> {
    on(&[Layout::SQLITE, Layout::POSTGRES], test)
}

/// Runs `test` with the application on each of the three databases.
pub fn on_each(test: impl Fn(Layout) -> Result<()>) -> Result<()> {
    on(&[Layout::SQLITE, Layout::POSTGRES, Layout::MYSQL], test)
}

/// The statements that erase these accounts by hand.
pub fn without(ids: &str) -> String {
    format!(
        "DELETE FROM notes WHERE user_id IN ({ids}); DELETE FROM sessions WHERE user_id IN ({ids});
         DELETE FROM users WHERE id IN ({ids});"
    )
}

/// The statements that suspend these accounts and revoke their sessions by hand.
pub fn cut_off(ids: &str) -> String {
    format!(
        "UPDATE users SET status = 'suspended' WHERE id IN ({ids});
         DELETE FROM sessions WHERE user_id IN ({ids});"
    )
}

/// A project that remembers how its database began.
pub struct App {
    pub project: Project,
    state: Option<Scratch>,
    setup: String,
}

impl App {
    pub fn new(layout: Layout) -> Result<Self> {
        Self::extended(layout, "", "")
    }

    /// With more after the schema and the policy. The URLs are in the policy, for the library.
    pub fn extended(layout: Layout, setup: &str, policy: &str) -> Result<Self> {
        let project = Project::new(env!("CARGO_BIN_EXE_oblivio"), layout.db)?;
        let setup = format!("{SCHEMA}{ANNS_ROWS}{setup}");
        if layout.db == Backend::Sqlite {
            // So that a test can read while the binary writes.
            project.db().execute("PRAGMA journal_mode = WAL")?;
        }
        project.db().execute(&setup)?;
        let state = layout.state.is_postgres().then(|| Scratch::new(layout.state)).transpose()?;
        let state_url =
            state.as_ref().map(|state| format!("url = '{}'\nkey = '{KEY}'", state.url()));
        let (url, state_url) = (project.db().url(), state_url.unwrap_or_default());
        let head = format!("version = 1\n[database]\nurl = '{url}'\n[state]\n{state_url}\n");
        project.write("oblivio.toml", format!("{head}{POLICY}{policy}"))?;
        Ok(Self { project, state, setup })
    }

    pub fn db(&self) -> &Scratch {
        self.project.db()
    }

    pub fn edit_policy(&self, from: &str, to: &str) -> Result<()> {
        let policy = self.project.read("oblivio.toml")?;
        ensure!(policy.contains(from), "the policy has no {from:?}");
        self.project.write("oblivio.toml", policy.replacen(from, to, 1))
    }

    /// Has the policy give `setting` as the state's key.
    pub fn set_key(&self, setting: &str) -> Result<()> {
        let policy = self.project.read("oblivio.toml")?.replace(&format!("key = '{KEY}'"), "");
        let with_key = format!("[state]\nkey = '{setting}'");
        self.project.write("oblivio.toml", policy.replacen("[state]", &with_key, 1))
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

    /// The result of a command that must succeed.
    pub fn json(&self, line: &str) -> Result<Value> {
        self.run(&format!("{line} --json"), 0)?.json()
    }

    /// The state of an account's case, and after a slash what it waits for, if anything.
    pub fn standing(&self, id: u32) -> Result<String> {
        let status = self.json(&format!("status {id}"))?;
        let words = [&status["state"], &status["attention"]["kind"]];
        Ok(Vec::from_iter(words.into_iter().filter_map(Value::as_str)).join("/"))
    }

    pub fn ensure_standing(&self, id: u32, wanted: &str) -> Result<()> {
        if self.standing(id)? != wanted {
            bail!("wanted {wanted:?}, but {}", self.run(&format!("status {id} --history"), 0)?);
        }
        Ok(())
    }

    /// One turn of the worker, as it would go once `wait` has passed.
    pub fn work_after(&self, wait: Duration) -> Result<Worked> {
        let oblivio = Oblivio::open(self.project.folder().join("oblivio.toml"))?;
        let oblivio = oblivio.with_clock(move || Timestamp::now() + wait);
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        Ok(runtime.block_on(oblivio.work_once())?)
    }

    /// Lets the later passes of account 1's case come due, after which it must be closed.
    pub fn close(&self) -> Result<()> {
        self.work_after(2 * HOUR)?;
        self.ensure_standing(1, "closed")
    }

    pub fn connect_to_state(&self) -> Result<Connection> {
        self.state.as_ref().map_or_else(|| self.project.connect_to_state(), Scratch::connect)
    }

    /// Every row of the state.
    pub fn state_contents(&self) -> Result<Contents> {
        if let Some(state) = &self.state {
            return state.contents();
        }
        let copy = Scratch::new(Backend::Sqlite)?;
        let file = copy.file().context("SQLite has a file")?;
        self.connect_to_state()?.execute(&format!("VACUUM INTO '{}'", file.display()))?;
        copy.contents()
    }

    pub fn has_state(&self) -> Result<bool> {
        match &self.state {
            Some(state) => state.holds("SELECT to_regclass('oblivio_format') IS NOT NULL"),
            None => Ok(self.project.folder().join(".oblivio/state.db").exists()),
        }
    }

    /// Removes the state, and keeps its key.
    pub fn lose_state(&self) -> Result<()> {
        if let Some(state) = &self.state {
            return state.execute("DROP SCHEMA public CASCADE; CREATE SCHEMA public");
        }
        for entry in std::fs::read_dir(self.project.folder().join(".oblivio"))? {
            let entry = entry?;
            if entry.file_name().to_string_lossy().starts_with("state.db") {
                std::fs::remove_file(entry.path())?;
            }
        }
        Ok(())
    }

    /// Fails unless every row of every table is as `change` would have left it.
    pub fn ensure_changed_as_by(&self, change: &str) -> Result<()> {
        let twin = Scratch::new(self.db().backend())?;
        twin.execute(&format!("{};{change}", self.setup.trim_end().trim_end_matches(';')))?;
        self.db().contents()?.ensure_same_as(&twin.contents()?)
    }

    /// Runs a command that must be refused, say `words`, and leave account 1's case as it was.
    pub fn ensure_refused(&self, line: &str, words: &str) -> Result<()> {
        let (rows, case) = (self.db().contents()?, self.json("status 1 --history")?);
        self.run_saying(line, 3, words)?;
        assert_eq!(self.json("status 1 --history")?, case);
        self.db().contents()?.ensure_same_as(&rows)
    }

    /// Fails if `action` changes a row of the database or of the state.
    pub fn ensure_untouched_by<T>(&self, action: impl FnOnce() -> Result<T>) -> Result<T> {
        let (rows, state) = (self.db().contents()?, self.state_contents()?);
        let result = action()?;
        self.db().contents()?.ensure_same_as(&rows).context("the database changed")?;
        self.state_contents()?.ensure_same_as(&state).context("the state changed")?;
        Ok(result)
    }
}

/// Hands the command back once `condition` holds. Fails if it ends first.
pub fn run_until(
    mut running: Running,
    mut condition: impl FnMut() -> Result<bool>,
) -> Result<Running> {
    let deadline = Instant::now() + Duration::from_secs(180);
    while !condition()? {
        if running.has_ended()? {
            bail!("it ended too early: {}", running.wait()?);
        }
        ensure!(Instant::now() < deadline, "it never got there: {}", running.kill()?);
        std::thread::sleep(Duration::from_millis(50));
    }
    Ok(running)
}

/// Sends SIGTERM, after which the command must exit with 0.
pub fn terminate(running: Running) -> Result<Output> {
    running.terminate()?.wait()?.ensure_code(0)
}
