//! A database that lasts for one test.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, PoisonError};

use anyhow::Result;
use tempfile::TempDir;

use crate::servers::{MySql, PgBouncer, Postgres};
use crate::{Backend, Connection, Contents};

/// An empty database that is removed when this is dropped.
///
/// Each call that reads or writes opens a connection of its own, as the superuser and never through
/// the pooler. Nothing stays open in between, so no setting or lock carries over.
///
/// On MySQL and MariaDB those connections read standard SQL: `"a"` is a name, `||` joins text, and
/// a backslash is only a backslash. One that is made from [`Scratch::url`] has the server's defaults.
pub struct Scratch {
    backend: Backend,
    place: Place,
}

enum Place {
    File {
        path: PathBuf,
        _folder: Option<TempDir>,
    },
    MySql {
        server: &'static MySql,
        name: String,
    },
    Postgres {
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
            Backend::Postgres => Place::postgres(Postgres::shared()?, None)?,
            Backend::PgBouncer => {
                Place::postgres(Postgres::shared()?, Some(PgBouncer::shared()?.port()))?
            }
            Backend::MySql => Place::mysql(MySql::shared()?)?,
            Backend::MariaDb => Place::mysql(MySql::shared_mariadb()?)?,
        };
        Ok(Self { backend, place })
    }

    /// Makes the database on a server that is not the shared one.
    pub fn on_postgres(server: &'static Postgres) -> Result<Self> {
        Ok(Self { backend: Backend::Postgres, place: Place::postgres(server, None)? })
    }

    /// The same for MySQL.
    pub fn on_mysql(server: &'static MySql) -> Result<Self> {
        Ok(Self { backend: Backend::MySql, place: Place::mysql(server)? })
    }

    /// Its name on the server. Empty for SQLite.
    pub fn name(&self) -> &str {
        match &self.place {
            Place::File { .. } => "",
            Place::Postgres { name, .. } | Place::MySql { name, .. } => name,
        }
    }

    /// The backend that this database is on.
    pub fn backend(&self) -> Backend {
        self.backend
    }

    /// The SQLite file, or `None` on a server.
    pub fn file(&self) -> Option<&Path> {
        match &self.place {
            Place::File { path, .. } => Some(path),
            Place::Postgres { .. } | Place::MySql { .. } => None,
        }
    }

    /// The URL for the binary: as the superuser, and through the pooler on [`Backend::PgBouncer`].
    pub fn url(&self) -> String {
        match &self.place {
            Place::File { .. } => self.url_with("", ""),
            Place::Postgres { server, .. } => self.url_with(Postgres::USER, server.password()),
            Place::MySql { server, .. } => self.url_with(MySql::USER, server.password()),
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
            Place::Postgres { port, name, .. } => {
                format!("postgres://{user}:{password}@127.0.0.1:{port}/{name}")
            }
            Place::MySql { server, name } => {
                format!("mysql://{user}:{password}@127.0.0.1:{}/{name}", server.port())
            }
        }
    }

    /// Opens a connection that stays, to hold a lock or a transaction while the binary runs.
    pub fn connect(&self) -> Result<Connection> {
        match &self.place {
            Place::File { path, .. } => Connection::sqlite(path),
            Place::Postgres { server, name, .. } => server.connect(name),
            Place::MySql { server, name } => server.connect(name),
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

    fn postgres(server: &'static Postgres, pooler: Option<u16>) -> Result<Self> {
        let (port, name) = (pooler.unwrap_or(server.port()), fresh_name());
        let create = format!("CREATE DATABASE {name}");
        server.connect("postgres")?.execute(&create)?;
        Ok(Self::Postgres { server, port, name })
    }

    fn mysql(server: &'static MySql) -> Result<Self> {
        let name = fresh_name();
        server.connect("mysql")?.execute(&format!("CREATE DATABASE {name}"))?;
        Ok(Self::MySql { server, name })
    }
}

fn fresh_name() -> String {
    static COUNT: AtomicU64 = AtomicU64::new(0);
    format!("scratch_{}", COUNT.fetch_add(1, Ordering::Relaxed))
}

impl Drop for Place {
    fn drop(&mut self) {
        let (connection, drop) = match self {
            Self::File { .. } => return,
            // Forced, since the pooler keeps connections.
            Self::Postgres { server, name, .. } => {
                (server.connect("postgres"), format!("DROP DATABASE {name} WITH (FORCE)"))
            }
            // It would wait for a day or more for a transaction that a test has left open.
            Self::MySql { server, name } => (
                server.connect("mysql"),
                format!("SET lock_wait_timeout = 1; DROP DATABASE {name}"),
            ),
        };
        // A failure costs only disk space, and only until the server goes.
        let _ = connection.and_then(|mut db| db.execute(&drop));
    }
}
