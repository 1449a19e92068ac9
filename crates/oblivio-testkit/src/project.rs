//! A user's working folder: a database, some files, and the binary to run there.

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result};
use tempfile::TempDir;

use crate::{Backend, Connection, Output, Running, Scratch};

/// A temporary folder in which the binary runs, with `DATABASE_URL` set to an empty database.
/// On SQLite that is `app.db` in the folder.
pub struct Project {
    binary: PathBuf,
    db: Scratch,
    others: Vec<Scratch>,
    state: Option<Scratch>,
    folder: TempDir,
    env: Vec<(String, String)>,
}

impl Project {
    /// Makes the folder and the database. `binary` is usually `env!("CARGO_BIN_EXE_oblivio")`.
    pub fn new(binary: impl Into<PathBuf>, backend: Backend) -> Result<Self> {
        let folder = TempDir::with_prefix("oblivio-project-")?;
        let db = Scratch::create(backend, Some(folder.path()))?;
        Ok(Self {
            binary: binary.into(),
            env: vec![("DATABASE_URL".to_owned(), db.url())],
            db,
            others: Vec::new(),
            state: None,
            folder,
        })
    }

    /// The application's database.
    pub fn db(&self) -> &Scratch {
        &self.db
    }

    /// Makes another empty database for the application, with its URL in this variable.
    pub fn add_database(&mut self, variable: &str, backend: Backend) -> Result<&Scratch> {
        let db = Scratch::new(backend)?;
        self.set_env(variable, db.url());
        self.others.push(db);
        Ok(&self.others[self.others.len() - 1])
    }

    /// The application's database, and then those that were added.
    pub fn databases(&self) -> impl Iterator<Item = &Scratch> {
        [&self.db].into_iter().chain(&self.others)
    }

    /// Makes a database for Oblivio's state, and returns the lines that have a policy use it.
    /// Unless `backend` is Postgres there are none, and the state is in SQLite, by default.
    pub fn keep_state_on(&mut self, backend: Backend) -> Result<&'static str> {
        if !backend.is_postgres() {
            return Ok("");
        }
        let state = Scratch::new(backend)?;
        self.set_env("OBLIVIO_STATE_URL", state.url());
        self.set_env("OBLIVIO_KEY", "k".repeat(32));
        self.state = Some(state);
        Ok("\n[state]\nurl = 'env:OBLIVIO_STATE_URL'\nkey = 'env:OBLIVIO_KEY'\n")
    }

    /// A connection to Oblivio's state, which must have been made.
    pub fn connect_to_state(&self) -> Result<Connection> {
        match &self.state {
            Some(state) => state.connect(),
            None => Connection::sqlite(&self.folder().join(".oblivio/state.db")),
        }
    }

    /// The folder in which commands run.
    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    /// Sets a variable, which may be `DATABASE_URL`, for all later commands.
    pub fn set_env(&mut self, name: &str, value: impl Into<String>) {
        self.env.push((name.to_owned(), value.into()));
    }

    /// Writes a file in the folder, making its parents.
    pub fn write(&self, path: impl AsRef<Path>, bytes: impl AsRef<[u8]>) -> Result<()> {
        let path = self.folder().join(path);
        fs::create_dir_all(path.parent().context("a file needs a name")?)?;
        fs::write(&path, bytes).with_context(|| format!("cannot write {}", path.display()))
    }

    /// Reads a text file in the folder.
    pub fn read(&self, path: impl AsRef<Path>) -> Result<String> {
        let path = self.folder().join(path);
        fs::read_to_string(&path).with_context(|| format!("cannot read {}", path.display()))
    }

    /// Runs the binary to its end. An exit code other than 0 is not an error.
    pub fn run(&self, args: impl IntoIterator<Item: AsRef<OsStr>>) -> Result<Output> {
        self.spawn(args)?.wait()
    }

    /// As [`Project::run`], with the arguments split as a shell would split them.
    pub fn run_line(&self, line: &str) -> Result<Output> {
        self.run(shlex::split(line).with_context(|| format!("unclosed quote in `{line}`"))?)
    }

    /// Starts the binary, for a test that races it or kills it.
    pub fn spawn(&self, args: impl IntoIterator<Item: AsRef<OsStr>>) -> Result<Running> {
        Running::start(self.command().args(args))
    }

    /// The command that the other methods run, to adjust and hand to [`Running::start`].
    pub fn command(&self) -> Command {
        self.command_of(&self.binary)
    }

    /// The same for another program.
    pub fn command_of(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        // A developer's own settings must not point a test at a real database or state.
        for (name, _) in std::env::vars_os() {
            let text = name.to_string_lossy();
            if text.starts_with("OBLIVIO_") || text.starts_with("PG") {
                command.env_remove(&name);
            }
        }
        command
            .current_dir(self.folder())
            .env("NO_COLOR", "1")
            .envs(self.env.iter().cloned())
            .stdin(Stdio::null());
        command
    }
}

/// What a hasty reviewer makes of a draft: the same without `[review]`.
pub fn without_review(draft: &str) -> String {
    let mut is_in_review = false;
    let is_kept = |line: &&str| {
        is_in_review =
            if line.starts_with('[') { line.starts_with("[review]") } else { is_in_review };
        !is_in_review
    };
    draft.split_inclusive('\n').filter(is_kept).collect()
}
