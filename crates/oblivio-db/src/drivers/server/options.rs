//! The drivers' settings: for a server itself, for a tunnel to it, and for a pool.

use std::net::Ipv4Addr;
use std::sync::Arc;

use sqlx::ConnectOptions;
use sqlx::mysql::{MySqlConnectOptions, MySqlSslMode};
use sqlx::postgres::{PgConnectOptions, PgSslMode};
use sqlx::sqlite::SqliteConnectOptions;
use tokio::task::JoinHandle;

use super::{Endpoint, Owned, tunnel};
use crate::address::{Address, Location, Mode, Protocol, Server, WantedRole};
use crate::dialect::postgres::search_path;
use crate::drivers::link::{mysql, sqlite};

pub(super) const APPLICATION: &str = "oblivio";

/// What it takes to connect to a database in another way than by a [`Connection`](crate::Connection).
pub enum Options {
    /// To SQLite.
    Sqlite(Box<SqliteConnectOptions>),
    /// To Postgres.
    Postgres {
        /// The driver's settings.
        options: Box<PgConnectOptions>,
        /// Begins a transaction in the URL's schemas.
        begin: String,
    },
    /// To MySQL or MariaDB.
    MySql(Box<MySqlConnectOptions>),
}

/// A task that leads connections to a server. It ends when this is dropped.
pub struct Tunnel(pub(super) JoinHandle<()>);

impl Tunnel {
    /// Waits until all that was sent has been passed on.
    pub(super) async fn finish(mut self) {
        let _ = (&mut self.0).await;
    }
}

impl Drop for Tunnel {
    fn drop(&mut self) {
        self.0.abort();
    }
}

pub(super) enum Settings {
    Postgres(Box<PgConnectOptions>),
    MySql(Box<MySqlConnectOptions>),
}

impl Settings {
    pub async fn connect(self) -> sqlx::Result<Owned> {
        match self {
            Self::Postgres(options) => options.connect().await.map(Owned::Postgres),
            Self::MySql(options) => mysql::connect(&options).await.map(Owned::MySql),
        }
    }
}

pub(super) fn direct(server: &Server, endpoint: &Endpoint) -> Settings {
    let Endpoint { host, address, mode } = endpoint;
    match server.protocol {
        Protocol::Postgres => {
            let options = for_postgres(server, endpoint).host(&host.name).port(host.port);
            let options = address.iter().fold(options, |options, ip| options.hostaddr(*ip));
            Settings::Postgres(Box::new(options.ssl_mode(match mode {
                Mode::Disable => PgSslMode::Disable,
                Mode::Prefer => PgSslMode::Prefer,
                Mode::Require => PgSslMode::Require,
                Mode::VerifyCa => PgSslMode::VerifyCa,
                Mode::VerifyFull => PgSslMode::VerifyFull,
            })))
        }
        Protocol::MySql => {
            let options = for_mysql(server).port(host.port);
            let options = match address {
                _ if host.is_socket() => options.socket(&host.name),
                Some(ip) => options.host(&ip.to_string()).tls_sni_servername(&host.name),
                None => options.host(&host.name),
            };
            Settings::MySql(Box::new(options.ssl_mode(match mode {
                Mode::Disable => MySqlSslMode::Disabled,
                Mode::Prefer => MySqlSslMode::Preferred,
                Mode::Require => MySqlSslMode::Required,
                Mode::VerifyCa => MySqlSslMode::VerifyCa,
                Mode::VerifyFull => MySqlSslMode::VerifyIdentity,
            })))
        }
    }
}

/// For the tunnel at this port of loopback. `ticket` stands where the tunnel looks for it.
pub(super) fn tunnelled(server: &Server, endpoint: &Endpoint, port: u16, ticket: &str) -> Settings {
    match server.protocol {
        Protocol::Postgres => {
            let options = for_postgres(server, endpoint).application_name(ticket);
            let options = options.host("127.0.0.1").hostaddr(Ipv4Addr::LOCALHOST).port(port);
            Settings::Postgres(Box::new(options.ssl_mode(PgSslMode::Disable)))
        }
        Protocol::MySql => {
            let options = for_mysql(server).username(ticket).host("127.0.0.1").port(port);
            Settings::MySql(Box::new(options.ssl_mode(MySqlSslMode::Disabled)))
        }
    }
}

fn for_postgres(server: &Server, Endpoint { host, .. }: &Endpoint) -> PgConnectOptions {
    // Only through a URL does the driver take `options` as they are, and look in `.pgpass`.
    let mut query = url::form_urlencoded::Serializer::new(String::new());
    query.extend_pairs([("user", &server.user), ("dbname", &server.database)]);
    query.append_pair("host", if host.is_socket() { "localhost" } else { &host.name });
    query.append_pair("port", &host.port.to_string());
    query.extend_pairs(server.password.iter().map(|password| ("password", password)));
    query.extend_pairs(server.startup.iter().map(|options| ("options", options)));
    if server.is_read_only {
        query.append_pair("options", "-c default_transaction_read_only=on");
    }
    let options: PgConnectOptions =
        format!("postgres://?{}", query.finish()).parse().expect("each value is escaped");
    options
        // Any authority of the URL's or of `PGSSLROOTCERT` is the tunnel's business.
        .ssl_root_cert_from_pem(Vec::new())
        // A pooler refuses start-up parameters that it does not know.
        .extra_float_digits(None)
        .application_name(APPLICATION)
        // The driver's log would hold the policy's SQL.
        .disable_statement_logging()
}

/// Whatever the application's character set and time zone, Oblivio's are UTF-8 and UTC.
fn for_mysql(server: &Server) -> MySqlConnectOptions {
    let options = MySqlConnectOptions::new().username(&server.user).database(&server.database);
    (server.password.iter().fold(options, |options, password| options.password(password)))
        .enable_cleartext_plugin(server.sends_plain_password)
        // Vitess refuses the statement with which the driver would set these.
        .pipes_as_concat(false)
        .no_engine_substitution(false)
        .disable_statement_logging()
}

impl Address {
    /// The driver's settings for it, which may work only as long as the tunnel is kept.
    ///
    /// # Panics
    ///
    /// Outside a Tokio runtime, if it needs a tunnel.
    pub fn options(&self) -> (Options, Option<Tunnel>) {
        let server = match &self.0 {
            Location::Sqlite { path, read_only } => {
                return (Options::Sqlite(sqlite::options(path, *read_only).into()), None);
            }
            Location::Server(server) => server,
        };
        let (settings, tunnel) = match fixed_endpoint(server) {
            Some(endpoint) => (direct(server, &endpoint), None),
            None => tunnel::spawn_shared(Arc::clone(server)),
        };
        let options = match settings {
            Settings::Postgres(options) => {
                let path = search_path(server.schemas.as_deref());
                Options::Postgres {
                    options,
                    begin: format!("BEGIN ISOLATION LEVEL READ COMMITTED{path}"),
                }
            }
            Settings::MySql(options) => Options::MySql(options),
        };
        (options, tunnel)
    }
}

/// Where the driver can go by itself, if nothing has to be decided for each connection.
fn fixed_endpoint(server: &Server) -> Option<Endpoint> {
    let ([host], WantedRole::Any) = (&server.hosts[..], server.wanted) else { return None };
    let address = host.address.or(host.name.parse().ok());
    let endpoint = if host.is_socket() || address.is_some() {
        server.endpoint(host, address)
    } else if host.name == "localhost" || server.security.mode.is_some() {
        let mode = server.security.mode_at(Ipv4Addr::LOCALHOST.into());
        Endpoint { host: host.clone(), address: None, mode }
    } else {
        return None;
    };
    (!server.needs_tunnel(endpoint.mode)).then_some(endpoint)
}
