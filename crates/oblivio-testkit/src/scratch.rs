//! A database that lasts for one test.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, PoisonError};

use anyhow::Result;
use tempfile::TempDir;

use crate::servers::{PgBouncer, Postgres};
use crate::{Backend, Connection, Contents};

/// An empty database that is removed when this is dropped.
///
/// Each call that reads or writes opens a connection of its own, as the superuser and never through
/// the pooler. Nothing stays open in between, so no setting or lock carries over.
pub struct Scratch {
    backend: Backend,
    place: Place,
}

enum Place {
    File {
        path: PathBuf,
        _folder: Option<TempDir>,
    },
    Server {
        server: &'static Postgres,
        /// The pooler's, if there is one.
        port: u16,
        name: String,
    },
}

impl Scratch {
    /// Makes the database, starting its server if need be. Ask [`Backend::is_available`] first.
    pub fn new(backend: Backend) -> Result<Self> {
        Self::create(backend, None)
    }

    /// As [`Scratch::new`], but an SQLite file goes in `folder`.
    pub(crate) fn create(backend: Backend, folder: Option<&Path>) -> Result<Self> {
        let place = match backend {
            Backend::Sqlite => Place::file(folder)?,
            Backend::Postgres => Place::server(Postgres::shared()?.port())?,
            Backend::PgBouncer => Place::server(PgBouncer::shared()?.port())?,
        };
        Ok(Self { backend, place })
    }

    /// The backend that this database is on.
    pub fn backend(&self) -> Backend {
        self.backend
    }

    /// The SQLite file, or `None` on a server.
    pub fn file(&self) -> Option<&Path> {
        match &self.place {
            Place::File { path, .. } => Some(path),
            Place::Server { .. } => None,
        }
    }

    /// The URL for the binary: as the superuser, and through the pooler on [`Backend::PgBouncer`].
    pub fn url(&self) -> String {
        match &self.place {
            Place::File { .. } => self.url_with("", ""),
            Place::Server { server, .. } => self.url_with(Postgres::USER, server.password()),
        }
    }

    /// The URL for a role whose password is its name. The test creates the role. Roles belong to
    /// the server, so tests that share a name must tolerate `duplicate_object`.
    pub fn url_as(&self, role: &str) -> String {
        self.url_with(role, role)
    }

    /// The URL with any user and password, which are not escaped. SQLite ignores both.
    pub fn url_with(&self, user: &str, password: &str) -> String {
        match &self.place {
            Place::File { path, .. } => format!("sqlite://{}", path.display()),
            Place::Server { port, name, .. } => {
                format!("postgres://{user}:{password}@127.0.0.1:{port}/{name}")
            }
        }
    }

    /// Opens a connection that stays, to hold a lock or a transaction while the binary runs.
    pub fn connect(&self) -> Result<Connection> {
        match &self.place {
            Place::File { path, .. } => Connection::sqlite(path),
            Place::Server { server, name, .. } => server.connect(name),
        }
    }

    /// See [`Connection::execute`].
    pub fn execute(&self, script: &str) -> Result<()> {
        // Of two transactions that create one role at once, the second fails on a unique index,
        // which a handler for `duplicate_object` does not catch.
        static ROLES: Mutex<()> = Mutex::new(());
        let upper = script.to_ascii_uppercase();
        let _turn = (upper.contains("CREATE ROLE") || upper.contains("CREATE USER"))
            .then(|| ROLES.lock().unwrap_or_else(PoisonError::into_inner));
        self.connect()?.execute(script)
    }

    /// See [`Connection::query`].
    pub fn query(&self, sql: &str) -> Result<Vec<Vec<Option<String>>>> {
        self.connect()?.query(sql)
    }

    /// See [`Connection::holds`].
    pub fn holds(&self, sql: &str) -> Result<bool> {
        self.connect()?.holds(sql)
    }

    /// Every row of every table.
    pub fn contents(&self) -> Result<Contents> {
        self.contents_except(&[])
    }

    /// Every row of every table, less the columns given as `table.column`, without a schema.
    pub fn contents_except(&self, columns: &[&str]) -> Result<Contents> {
        Contents::read(&mut self.connect()?, self.backend, columns)
    }
}

impl Place {
    fn file(folder: Option<&Path>) -> Result<Self> {
        let (folder, owned) = match folder {
            Some(folder) => (folder.to_owned(), None),
            None => {
                let owned = TempDir::with_prefix("oblivio-scratch-")?;
                (owned.path().to_owned(), Some(owned))
            }
        };
        let path = folder.join("app.db");
        // An empty file is an empty database.
        std::fs::File::create_new(&path)?;
        Ok(Self::File { path, _folder: owned })
    }

    fn server(port: u16) -> Result<Self> {
        static COUNT: AtomicU64 = AtomicU64::new(0);
        let server = Postgres::shared()?;
        let name = format!("scratch_{}", COUNT.fetch_add(1, Ordering::Relaxed));
        let create = format!("CREATE DATABASE {name}");
        server.connect("postgres")?.execute(&create)?;
        Ok(Self::Server { server, port, name })
    }
}

impl Drop for Place {
    fn drop(&mut self) {
        if let Self::Server { server, name, .. } = self {
            // Forced, since the pooler keeps connections. A failure costs only disk space, and
            // only until the server goes.
            let drop = format!("DROP DATABASE {name} WITH (FORCE)");
            let _ = server.connect("postgres").and_then(|mut db| db.execute(&drop));
        }
    }
}
