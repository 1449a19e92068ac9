//! Database URLs, as frameworks write them.
//!
//! An option that decides where or how safely to connect is honoured, one that is known to decide
//! neither is ignored, and any other is refused by its name.

mod mysql;
mod parts;
mod postgres;
mod security;
mod sqlite;
#[cfg(test)]
mod tests;

use std::net::IpAddr;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::time::Duration;

pub(crate) use security::{Mode, Pem, Security};

use crate::error::{Error, NO_STATE_IN_MYSQL, Result};
use crate::link::DatabaseKind;

const CONNECT_TIMEOUT: Duration = Duration::from_secs(15);

/// Where a database is. Its `Debug` and `Display` leave out the credentials.
#[derive(Clone)]
pub struct Address(pub(crate) Location);

#[derive(Clone)]
pub(crate) enum Location {
    Sqlite { path: PathBuf, read_only: bool },
    Server(Arc<Server>),
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Protocol {
    #[default]
    Postgres,
    MySql,
}

/// A database on a server, and how to connect to it.
#[derive(Default)]
pub(crate) struct Server {
    pub protocol: Protocol,
    /// Tried in turn. Never empty.
    pub hosts: Vec<Host>,
    pub wanted: WantedRole,
    pub user: String,
    pub password: Option<String>,
    pub database: String,
    /// The schemas to search, separated by commas.
    pub schemas: Option<String>,
    /// What [`Address::identity`] says of them.
    schema_label: Option<String>,
    has_rails_path: bool,
    /// Postgres's `options`.
    pub startup: Vec<String>,
    pub is_read_only: bool,
    /// Whether MySQL may ask for the password as it is.
    pub sends_plain_password: bool,
    pub security: Security,
    connect_timeout: Option<Duration>,
    /// How many connections to it have fallen silent.
    pub silences: AtomicU64,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Host {
    /// A name, an IP address, or the path of a socket.
    pub name: String,
    pub port: u16,
    /// Where to connect, if the name is not to be looked up.
    pub address: Option<IpAddr>,
}

/// Which of the hosts will do.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum WantedRole {
    #[default]
    Any,
    Only(ServerRole),
    /// Or else any.
    Preferably(ServerRole),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum ServerRole {
    Primary,
    Standby,
    Writable,
    ReadOnly,
}

impl Protocol {
    pub fn kind(self) -> DatabaseKind {
        match self {
            Self::Postgres => DatabaseKind::Postgres,
            Self::MySql => DatabaseKind::MySql,
        }
    }
}

impl Host {
    pub fn is_socket(&self) -> bool {
        self.name.starts_with(['/', '.'])
    }

    fn label(&self) -> String {
        match &self.name {
            name if self.is_socket() => format!("{name}:{}", self.port),
            name if name.contains(':') => format!("[{}]:{}", name.to_lowercase(), self.port),
            name => format!("{}:{}", name.to_lowercase(), self.port),
        }
    }
}

impl Server {
    /// How long one host has to let a connection in.
    pub fn connect_timeout(&self) -> Duration {
        self.connect_timeout.unwrap_or(CONNECT_TIMEOUT)
    }

    fn label(&self) -> String {
        let mut hosts = Vec::from_iter(self.hosts.iter().map(Host::label));
        hosts.sort();
        let scheme = if self.protocol == Protocol::MySql { "mysql" } else { "postgres" };
        format!("{scheme}://{}", hosts.join(","))
    }
}

impl Address {
    /// Reads a URL, or a path from `folder`. The error never repeats it: it may hold a password.
    pub fn parse(text: &str, folder: &Path) -> Result<Self> {
        let text = text.trim().trim_matches(['"', '\'']);
        let (is_jdbc, text) = text.strip_prefix("jdbc:").map_or((false, text), |rest| (true, rest));
        let (scheme, rest) = text.split_once(':').unwrap_or(("", text));
        let scheme = scheme.to_ascii_lowercase();
        let context = parts::UrlContext { scheme: &scheme, is_jdbc, folder };
        let on_server = |server| Self(Location::Server(Arc::new(server)));
        // SQLAlchemy names its driver after a plus.
        match scheme.split('+').next().unwrap_or_default() {
            _ if text.is_empty() => Err(Error::input("the database URL is empty")),
            "postgres" | "postgresql" | "postgis" | "pgsql" | "ecto" => {
                postgres::read(rest, &context, |name| std::env::var(name).ok()).map(on_server)
            }
            "mysql" | "mysql2" | "mariadb" | "trilogy" => {
                mysql::read(rest, &context).map(on_server)
            }
            "sqlite" | "sqlite3" | "file" => sqlite::read(rest, &context),
            "prisma" => Err(Error::input(
                "the URL is one of Prisma Accelerate, which only Prisma's client can use: \
                 write the database's direct URL",
            )),
            _ if text.starts_with(":memory:") => Err(sqlite::in_memory()),
            // A path is repeated in messages, so a mistyped URL must not be taken for one.
            _ if rest.starts_with("//")
                || (text.contains(['@', '=']) && !folder.join(text).exists()) =>
            {
                Err(Error::input(
                    "the database URL is not one for SQLite, Postgres or MySQL: write \
                     postgres://user:password@host/name, the same with mysql://, sqlite://PATH or a path",
                ))
            }
            _ => Ok(Self::file(&folder.join(text))),
        }
    }

    /// An SQLite file.
    pub fn file(path: &Path) -> Self {
        Self(Location::Sqlite { path: path.to_owned(), read_only: false })
    }

    /// Itself, if the state can be kept there.
    pub fn for_state(self) -> Result<Self> {
        match self.kind() {
            DatabaseKind::MySql => Err(Error::input(NO_STATE_IN_MYSQL)),
            _ => Ok(self),
        }
    }

    /// The kind of database that it leads to.
    pub fn kind(&self) -> DatabaseKind {
        self.on_server().map_or(DatabaseKind::Sqlite, |server| server.protocol.kind())
    }

    /// The file, if this is one.
    pub fn path(&self) -> Option<&Path> {
        match &self.0 {
            Location::Sqlite { path, .. } => Some(path),
            Location::Server(_) => None,
        }
    }

    pub(crate) fn on_server(&self) -> Option<&Server> {
        match &self.0 {
            Location::Sqlite { .. } => None,
            Location::Server(server) => Some(server),
        }
    }

    /// The server, if it is on one.
    pub fn server(&self) -> Option<String> {
        self.on_server().map(|server| server.label() + &self.tenant())
    }

    /// Where the URL leads, whoever connects and however the path is spelt. What is found there is
    /// a [`ServerIdentity`](crate::ServerIdentity).
    pub fn identity(&self) -> String {
        match &self.0 {
            Location::Sqlite { path, .. } => {
                format!("sqlite:{}", path.canonicalize().as_ref().unwrap_or(path).display())
            }
            Location::Server(server) => {
                let schema = server.schema_label.as_deref().filter(|schema| *schema != "public");
                let schema = schema.map(|schema| format!("?schema={schema}")).unwrap_or_default();
                format!("{}/{}{schema}", server.label(), server.database)
            }
        }
    }

    /// Whether Rails' `schema_search_path` gives its schemas.
    pub fn has_rails_path(&self) -> bool {
        self.on_server().is_some_and(|server| server.has_rails_path)
    }

    /// What else in the URL chooses among databases that share an [identity](Self::identity), such
    /// as the project in the user's name at Supabase's pooler. Usually empty.
    pub fn tenant(&self) -> String {
        self.on_server().map(postgres::tenant).unwrap_or_default()
    }
}

impl std::fmt::Display for Address {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str(&self.identity())
    }
}

impl std::fmt::Debug for Address {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        std::fmt::Display::fmt(self, formatter)
    }
}
