//! Connections to the servers, and their errors in words that quote no key and no password.

use std::collections::BTreeMap;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

pub(super) use redis::aio::MultiplexedConnection as Connection;
use redis::{
    AsyncConnectionConfig, Client, ConnectionAddr, ConnectionInfo, ErrorKind, FromRedisValue,
    InfoDict, RedisError, RedisResult, Value,
};

use super::address::{self, Resolver};
use crate::{Error, Result, Settings};

/// Where a server is.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Address {
    /// Where the policy's URL says.
    Given,
    /// Where a node of the cluster says.
    Announced(String, u16),
}

/// What a server says that it is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Primary,
    Replica,
    ClusterPrimary,
    ClusterReplica,
    Sentinel,
}

/// The servers, with one connection to each that has been used.
pub(super) struct Nodes {
    info: ConnectionInfo,
    resolver: Resolver,
    timeout: Duration,
    open: Mutex<BTreeMap<Address, Connection>>,
}

impl Nodes {
    pub fn new(settings: &Settings) -> Result<Self> {
        let (info, resolver) = address::read(settings)?;
        Ok(Self { info, resolver, timeout: settings.timeout()?, open: Mutex::default() })
    }

    /// A connection that has just answered, and what is at its other end. One that was kept may
    /// have died, or lead to a server that a failover has made a replica.
    pub async fn identify(&self, address: &Address) -> Result<(Connection, Role)> {
        let kept = self.kept().get(address).cloned();
        if let Some(mut node) = kept
            && let Ok(role) = role_of(&mut node).await
            && role != Role::Replica
        {
            return Ok((node, role));
        }
        self.kept().remove(address);
        let mut node = self.connect(address).await?;
        let role = role_of(&mut node).await.map_err(|error| self.explain("HELLO", &error))?;
        self.kept().insert(address.clone(), node.clone());
        Ok((node, role))
    }

    /// As [`Nodes::identify`], but only to a primary: a replica can lack keys, and cannot remove any.
    pub async fn primary(&self, address: &Address) -> Result<Connection> {
        match self.identify(address).await? {
            (node, Role::Primary | Role::ClusterPrimary) => Ok(node),
            (_, Role::ClusterReplica) => Err(super::layout::moving()),
            (_, Role::Replica) => Err(Error::outage("it is a replica; give the primary's URL")),
            (_, Role::Sentinel) => Err(Error::outage("it is a Sentinel; give the primary's URL")),
        }
    }

    /// A new connection that nobody shares.
    pub async fn connect(&self, address: &Address) -> Result<Connection> {
        let mut addr = self.info.addr().clone();
        if let Address::Announced(their_host, their_port) = address {
            match &mut addr {
                ConnectionAddr::TcpTls { host, port, .. } => {
                    (*host, *port) = (their_host.clone(), *their_port);
                }
                addr => *addr = ConnectionAddr::Tcp(their_host.clone(), *their_port),
            }
        }
        let config = AsyncConnectionConfig::new()
            .set_dns_resolver(self.resolver)
            .set_connection_timeout(Some(self.timeout))
            .set_response_timeout(Some(self.timeout));
        let connection = async {
            let client = Client::open(self.info.clone().set_addr(addr))?;
            client.get_multiplexed_async_connection_with_config(&config).await
        };
        connection.await.map_err(|error| match error.kind() {
            // Of the commands that set up a connection, only `SELECT` fails in this way.
            ErrorKind::Server(_) => Error::outage(
                "it refused the URL's database; check its number, the password and the rights",
            ),
            _ => self.explain("AUTH", &error),
        })
    }

    /// Runs one command.
    pub async fn ask<T: FromRedisValue>(&self, node: &mut Connection, words: &[&str]) -> Result<T> {
        let answer = redis::Cmd::new().arg(words).query_async(node).await;
        answer.map_err(|error| self.explain(words[0], &error))
    }

    /// The node that `by` calls by this host and port. With no host, it means its own.
    pub fn announced(&self, by: &Address, host: &str, port: u16) -> Address {
        let host = match (host, by, self.info.addr()) {
            ("", Address::Announced(own, _), _)
            | ("", _, ConnectionAddr::Tcp(own, _) | ConnectionAddr::TcpTls { host: own, .. }) => {
                own
            }
            _ => host,
        };
        Address::Announced(host.to_owned(), port)
    }

    /// Where a `MOVED` or an `ASK` from `by` leads.
    pub fn redirect(&self, by: &Address, error: &RedisError) -> Option<Address> {
        let (host, port) = error.redirect_node()?.0.rsplit_once(':')?;
        Some(self.announced(by, host, port.parse().ok()?))
    }

    /// The server's own message can quote a key or a user's name, so only its code is kept.
    pub fn explain(&self, command: &str, error: &RedisError) -> Error {
        if error.is_timeout() {
            return Error::outage(format!("it did not answer within {:?}", self.timeout));
        }
        let is_code = |code: &&str| code.len() < 20 && code.bytes().all(|b| b.is_ascii_uppercase());
        match (error.kind(), error.code().filter(is_code)) {
            (ErrorKind::Io, _) if error.to_string().contains("invalid peer certificate") => {
                Error::outage(format!(
                    "its certificate is not trusted ({error}); give its authority in `ca_file`, or \
                     accept any certificate, as Heroku needs, with `tls = \"unverified\"`"
                ))
            }
            (ErrorKind::Io, _) => Error::outage(format!("it cannot be reached: {error}")),
            (ErrorKind::AuthenticationFailed, _) | (_, Some("NOAUTH" | "WRONGPASS")) => {
                Error::outage("it refused the credentials; check the user and password in `url`")
            }
            (_, Some("NOPERM")) => Error::new(format!(
                "it forbids {command} (NOPERM); grant the user that command and these keys"
            )),
            (_, Some(code)) => Error::outage(format!("it answered {command} with {code}")),
            (_, None) => malformed(),
        }
    }

    fn kept(&self) -> MutexGuard<'_, BTreeMap<Address, Connection>> {
        self.open.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// The failure for an answer that cannot be read.
pub(super) fn malformed() -> Error {
    Error::outage("its answer is not what Redis sends; check the URL, and whether it needs TLS")
}

/// Every user may say `HELLO`, and many may not say `INFO`. But Redis 5 has only that.
async fn role_of(node: &mut Connection) -> RedisResult<Role> {
    let (mode, role): (Option<String>, Option<String>) =
        match redis::cmd("HELLO").arg(2).query_async::<BTreeMap<String, Value>>(node).await {
            Ok(facts) => {
                let fact = |name| String::from_redis_value_ref(facts.get(name)?).ok();
                (fact("mode"), fact("role"))
            }
            Err(error) if error.code() == Some("ERR") => {
                let facts: InfoDict = redis::cmd("INFO").query_async(node).await?;
                (facts.get("redis_mode").or_else(|| facts.get("server_mode")), facts.get("role"))
            }
            Err(error) => return Err(error),
        };
    Ok(match (mode.as_deref(), matches!(role.as_deref(), Some("replica" | "slave"))) {
        (Some("sentinel"), _) => Role::Sentinel,
        (Some("cluster"), false) => Role::ClusterPrimary,
        (Some("cluster"), true) => Role::ClusterReplica,
        (_, false) => Role::Primary,
        (_, true) => Role::Replica,
    })
}
