//! The Postgres server that all the tests of one process share.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use anyhow::{Result, anyhow};
use sqlx::postgres::{PgConnectOptions, PgSslMode};

use super::certificate;
use super::programs::shell_word;
use super::supervisor::{Recipe, Supervised};
use crate::Connection;

const SETTINGS: &str = "\
listen_addresses = '127.0.0.1'
max_connections = 300
fsync = off
# Each connection is a process that maps the buffers, and each dropped database searches them.
shared_buffers = 32MB
synchronous_commit = off
full_page_writes = off
ssl = on
ssl_cert_file = '../server.crt'
ssl_key_file = '../server.key'
timezone = 'UTC'
# Shared memory in the data folder goes with it, however the server ends.
dynamic_shared_memory_type = mmap
";

/// A Postgres server on loopback that asks for passwords and offers TLS.
///
/// Its locale is `C`, so `lower()` and `ILIKE` fold ASCII only. A column can ask for another
/// collation, such as `"en-x-icu"`.
pub struct Postgres {
    server: Supervised,
    password: String,
    certificate: PathBuf,
}

impl Postgres {
    /// The superuser's name.
    pub const USER: &str = "postgres";

    pub(crate) const PROGRAMS: [&str; 3] = ["initdb", "postgres", "openssl"];

    /// The process's server, started on the first call.
    pub fn shared() -> Result<&'static Self> {
        static SHARED: LazyLock<Result<Postgres>> = LazyLock::new(|| Postgres::start("true"));
        SHARED.as_ref().map_err(|error| anyhow!("cannot start Postgres: {error:#}"))
    }

    /// Starts a server beside the shared one, which lasts as long as the process. The shell runs
    /// `script` before that, among `server.crt`, `server.key` and the folder `data`.
    pub fn another(script: &str) -> Result<&'static Self> {
        Ok(Box::leak(Box::new(Self::start(script)?)))
    }

    /// The server's port on 127.0.0.1.
    pub fn port(&self) -> u16 {
        self.server.port()
    }

    /// The superuser's password. It is random, so finding it in some output proves a leak.
    pub fn password(&self) -> &str {
        &self.password
    }

    /// The server's self-signed certificate, in PEM. It is valid for `localhost`, and not for
    /// 127.0.0.1.
    pub fn certificate(&self) -> &Path {
        &self.certificate
    }

    /// Connects as the superuser.
    pub(crate) fn connect(&self, database: &str) -> Result<Connection> {
        connect_locally(&self.server, database)
    }

    fn start(script: &str) -> Result<Self> {
        let password: String = std::iter::repeat_with(fastrand::alphanumeric).take(24).collect();
        let server = Supervised::start_database(
            None,
            |port| recipe(port, &password, script),
            |server| connect_locally(server, "postgres").map(drop),
        )?;
        Ok(Self { certificate: server.folder().join("server.crt"), server, password })
    }
}

fn recipe(port: u16, password: &str, script: &str) -> Result<Recipe> {
    let (initdb, postgres) = (shell_word("initdb")?, shell_word("postgres")?);
    let (make_certificate, user) = (certificate::command()?, Postgres::USER);
    Ok(Recipe {
        files: vec![
            ("password", password.to_owned()),
            certificate::config(),
            ("settings.conf", SETTINGS.to_owned()),
        ],
        prepare: format!(
            "{make_certificate} \
             && chmod 600 server.key \
             && {initdb} -D data --username={user} --pwfile=password --no-sync \
               --auth-local=trust --auth-host=scram-sha-256 --encoding=UTF8 --no-locale \
             && cat settings.conf >>data/postgresql.conf && {script}"
        ),
        serve: format!("{postgres} -D data -p {port} -k \"$PWD\""),
    })
}

/// Uses the socket in the server's private folder: a password and TLS are slow in a debug build,
/// and the kit opens a connection for every call.
fn connect_locally(server: &Supervised, database: &str) -> Result<Connection> {
    let options = PgConnectOptions::new_without_pgpass()
        .socket(server.folder())
        .port(server.port())
        .ssl_mode(PgSslMode::Disable)
        .username(Postgres::USER)
        .database(database);
    Connection::postgres(&options)
}
