//! Reaches a server: which of its hosts, at which address, and with how much TLS.
//!
//! The driver connects by itself wherever it can do what the URL asks. It cannot trust one authority
//! alone, bind a password to its channel or read an old certificate, so for those it is led through
//! a [tunnel] in this process, which does the TLS.

mod certificate;
mod mysql;
mod options;
mod postgres;
mod scram;
mod tls;
mod tunnel;

use std::io::ErrorKind::TimedOut;
use std::net::IpAddr;

use futures_util::future::BoxFuture;
use oblivio_core::value::Value;
use sqlx::{Connection as _, MySqlConnection, PgConnection};
use tokio::time::timeout;

pub use self::options::{Options, Tunnel};
use super::link::{driver_error, link_error};
use crate::address::{Host, Mode, Protocol, Server, ServerRole, WantedRole};
use crate::dialect::{Dialect, dialect_of, explain_failure};
use crate::error::{Error, ErrorKind, Result};
use crate::link::{Link, LinkError, Request};

/// One address of one host.
#[derive(Clone)]
pub(crate) struct Endpoint {
    host: Host,
    /// `None` for a socket.
    address: Option<IpAddr>,
    mode: Mode,
}

/// A connection to a server.
pub(crate) struct ServerConnection {
    driver: Owned,
    tunnel: Option<Tunnel>,
}

enum Owned {
    Postgres(PgConnection),
    MySql(MySqlConnection),
}

impl Server {
    pub(crate) fn dialect(&self) -> &'static dyn Dialect {
        dialect_of(self.protocol.kind())
    }

    fn endpoint(&self, host: &Host, address: Option<IpAddr>) -> Endpoint {
        let mode = match (address, self.protocol) {
            (Some(address), _) => self.security.mode_at(address),
            // Postgres has no TLS on a socket, which nothing can come between.
            (None, Protocol::Postgres) => Mode::Disable,
            (None, Protocol::MySql) => self.security.mode.unwrap_or(Mode::Prefer),
        };
        Endpoint { host: host.clone(), address, mode }
    }

    /// The name is looked up once, so the address that chose the mode is the one connected to.
    async fn endpoints(&self, host: &Host) -> sqlx::Result<Vec<Endpoint>> {
        if host.is_socket() || host.address.is_some() {
            return Ok(vec![self.endpoint(host, host.address)]);
        }
        let lookup = tokio::net::lookup_host((host.name.as_str(), host.port));
        let found = timeout(self.connect_timeout(), lookup).await.map_err(|_| no_answer())??;
        Ok(found.map(|found| self.endpoint(host, Some(found.ip()))).collect())
    }

    /// Whether the URL asks for more than the driver can do.
    fn needs_tunnel(&self, mode: Mode) -> bool {
        let security = &self.security;
        let has_own_tls = security.certificate.is_some()
            || security.needs_tls_1_3
            || security.server_name.is_some()
            || mode >= Mode::VerifyCa && (security.roots.is_some() || security.revoked.is_some());
        security.binds_channel || security.methods.is_some() || has_own_tls && mode > Mode::Disable
    }

    /// Connects to the first host that lets it in and is of the kind that the URL wants.
    pub(crate) fn open(&self) -> BoxFuture<'_, Result<(ServerConnection, Endpoint)>> {
        Box::pin(async move {
            let (mut failures, mut second_best) = (Vec::new(), None);
            for host in &self.hosts {
                let (mut remote, endpoint) = match self.open_host(host).await {
                    Ok(opened) => opened,
                    Err(error) => {
                        failures.push((host, error));
                        continue;
                    }
                };
                match self.is_wanted(&mut remote).await {
                    Ok(true) => return Ok((remote, endpoint)),
                    Ok(false) if matches!(self.wanted, WantedRole::Preferably(_)) => {
                        second_best = second_best.or(Some((remote, endpoint)));
                    }
                    Ok(false) => {
                        let why =
                            "it is not the kind of server that `target_session_attrs` asks for";
                        failures.push((host, Error::new(ErrorKind::Disconnected, why)));
                        remote.close().await;
                    }
                    Err(error) => failures.push((host, error)),
                }
            }
            second_best.ok_or_else(|| match &failures[..] {
                [(_, only)] => only.clone(),
                all => {
                    let each =
                        all.iter().map(|(host, why)| format!("{}:{}: {why}", host.name, host.port));
                    Error::new(ErrorKind::Disconnected, Vec::from_iter(each).join("; "))
                }
            })
        })
    }

    async fn open_host(&self, host: &Host) -> Result<(ServerConnection, Endpoint)> {
        let endpoints = self.endpoints(host).await.map_err(|error| driver_error(&error))?;
        let mut failure = Error::new(ErrorKind::Disconnected, "the host's name has no address");
        for endpoint in endpoints {
            let error = match self.open_at(&endpoint).await {
                Ok(remote) => return Ok((remote, endpoint)),
                Err(error) => error,
            };
            // The host's other addresses would say the same.
            let is_final = !matches!(error, sqlx::Error::Io(_)) || tls::failure(&error).is_some();
            failure = self.explain(error, &endpoint);
            if is_final {
                break;
            }
        }
        Err(failure)
    }

    pub(crate) fn open_at<'a>(
        &'a self,
        endpoint: &'a Endpoint,
    ) -> BoxFuture<'a, sqlx::Result<ServerConnection>> {
        let opening = async move {
            if !self.needs_tunnel(endpoint.mode) {
                match options::direct(self, endpoint).connect().await {
                    // Nothing was to be verified, so the driver could not even read the certificate.
                    Err(error)
                        if endpoint.mode < Mode::VerifyCa && tls::is_of_certificate(&error) => {}
                    opened => {
                        return opened.map(|driver| ServerConnection { driver, tunnel: None });
                    }
                }
            }
            let (driver, tunnel) = tunnel::connect(self, endpoint).await?;
            Ok(ServerConnection { driver, tunnel: Some(tunnel) })
        };
        Box::pin(
            async move { timeout(self.connect_timeout(), opening).await.map_err(|_| no_answer())? },
        )
    }

    async fn is_wanted(&self, remote: &mut ServerConnection) -> Result<bool> {
        let (WantedRole::Only(role) | WantedRole::Preferably(role)) = self.wanted else {
            return Ok(true);
        };
        let query = match role {
            ServerRole::Primary => "SELECT NOT pg_is_in_recovery()",
            ServerRole::Standby => "SELECT pg_is_in_recovery()",
            ServerRole::Writable => "SELECT current_setting('transaction_read_only') = 'off'",
            ServerRole::ReadOnly => "SELECT current_setting('transaction_read_only') = 'on'",
        };
        let answer = timeout(self.connect_timeout(), remote.value(query.to_owned())).await;
        let answer = answer.unwrap_or_else(|_| Err(link_error(no_answer())));
        answer
            .map(|answer| answer.is_true())
            .map_err(|failure| explain_failure(self.dialect(), failure))
    }

    pub(crate) fn explain(&self, error: sqlx::Error, endpoint: &Endpoint) -> Error {
        let (full, roots, trusting) = match self.protocol {
            Protocol::Postgres => ("sslmode=verify-full", "sslrootcert=FILE", "sslmode=require"),
            Protocol::MySql => ("ssl-mode=verify_identity", "ssl-ca=FILE", "ssl-mode=required"),
        };
        let message = match (tls::failure(&error), &error) {
            (Some(cause), _)
                if self.security.mode.is_none() && endpoint.mode == Mode::VerifyFull =>
            {
                format!(
                    "TLS failed: {cause}. The host has a public address, so it must prove who it \
                     is. If its provider has an authority of its own, add `{full}&{roots}` to the \
                     URL. To encrypt without verifying, add `{trusting}`, or for no TLS, \
                     `sslmode=disable`"
                )
            }
            (Some(cause), _) => format!(
                "TLS failed: {cause}; check the URL's host and mode, and its \
                 authority, as in `{full}&{roots}`"
            ),
            (None, sqlx::Error::Io(cause)) if cause.kind() == TimedOut => {
                "the server did not answer; check the host and the port".to_owned()
            }
            (None, sqlx::Error::InvalidArgument(why)) => return Error::input(why.clone()),
            (None, sqlx::Error::Configuration(cause))
                if self.protocol == Protocol::MySql && cause.to_string().contains("RSA") =>
            {
                return Error::failed(
                    "this user's password can be sent only over TLS or a socket; \
                     add `ssl-mode=required` or `socket=PATH` to the URL",
                );
            }
            (None, _) => return explain_failure(self.dialect(), link_error(error)),
        };
        Error::new(ErrorKind::Disconnected, message)
    }
}

fn no_answer() -> sqlx::Error {
    sqlx::Error::Io(TimedOut.into())
}

impl ServerConnection {
    pub fn link(&mut self) -> &mut dyn Link {
        match &mut self.driver {
            Owned::Postgres(connection) => connection,
            Owned::MySql(connection) => connection,
        }
    }

    /// The last cell of a query, which is a transaction of its own.
    pub async fn value(&mut self, query: String) -> Result<Value, LinkError> {
        let mut value = None;
        let mut visit = |mut row: Vec<Value>| {
            value = row.pop();
            Ok(())
        };
        self.link().run(Request::script(query), &mut visit).await?;
        Ok(value.unwrap_or(Value::Null))
    }

    pub async fn ping(&mut self) -> sqlx::Result<()> {
        match &mut self.driver {
            Owned::Postgres(connection) => connection.ping().await,
            Owned::MySql(connection) => connection.ping().await,
        }
    }

    /// Closes the connection, but does not wait for a server that has gone.
    pub async fn close(self) {
        let goodbye = async {
            // The work is done or has failed by now, so a failure here changes nothing.
            let _ = match self.driver {
                Owned::Postgres(connection) => connection.close().await,
                Owned::MySql(connection) => connection.close().await,
            };
            if let Some(tunnel) = self.tunnel {
                tunnel.finish().await;
            }
        };
        let _ = timeout(std::time::Duration::from_secs(1), goodbye).await;
    }
}
