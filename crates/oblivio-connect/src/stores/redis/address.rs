//! Reads the policy's URL, whose options each client spells in its own way, and `tls`.

use std::collections::BTreeMap;
use std::net::SocketAddr;

use redis::io::AsyncDNSResolver;
use redis::{
    Client, ClientTlsConfig, ConnectionAddr, ConnectionInfo, IntoConnectionInfo, ProtocolVersion,
    RedisFuture, TlsCertificates,
};
use secrecy::ExposeSecret;

use crate::plaintext::{self, Unusable};
use crate::urls::option_in;
use crate::{Error, Result, Settings};

const IN_THE_CLEAR: &str = "`redis://` would cross the internet unencrypted, since the host's \
    address is public; write `rediss://`, give a private address, or accept that with `tls = \"off\"`";

/// What an option decides.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Aspect {
    Database,
    User,
    Password,
    Family,
    Tls,
    /// Whether the server's certificate is verified.
    Verify,
    /// Whether it must name the host.
    VerifyName,
    Authority,
    Certificate,
    Key,
}

/// These tune an application's pool, time limits and decoding, and decide neither where a key is
/// nor how safely it is reached. They are in lower case and have no `_`.
const TUNING: &str = "clientname connectionname connecttimeout connmaxidletime connmaxlifetime \
    decoderesponses dialtimeout enablereadycheck encoding encodingerrors healthcheckinterval \
    idletimeout keepalive lazyconnect libname libver maxactiveconns maxconnections maxidleconns \
    maxretries maxretriesperrequest maxretrybackoff minidleconns minretrybackoff persistent \
    poolfifo poolsize pooltimeout protocol readtimeout readwritetimeout retryontimeout \
    socketconnecttimeout socketkeepalive sockettimeout timeout writetimeout";

/// Each option's name as it was written, and its value in one spelling.
struct Options(BTreeMap<Aspect, (String, String)>);

/// Gives only the addresses of a host that may be used.
#[derive(Clone, Copy)]
pub(super) struct Resolver {
    only_private: bool,
    /// Whether only IPv6 is to be used, or only IPv4.
    wants_v6: Option<bool>,
}

/// The server, the database and the credentials, and the way to reach them.
pub(super) fn read(settings: &Settings) -> Result<(ConnectionInfo, Resolver)> {
    let (mut info, options) = read_url(settings)?;
    let tls = settings.optional("tls")?;
    if !matches!(tls.as_deref(), None | Some("unverified" | "off")) {
        return Err(Error::new("`tls` must be \"unverified\" or \"off\", or be left out"));
    }
    let is_off = tls.as_deref() == Some("off") || options.flag(Aspect::Tls) == Some(false);
    let mut resolver = Resolver { only_private: false, wants_v6: options.flag(Aspect::Family) };
    match info.addr() {
        ConnectionAddr::TcpTls { .. } if is_off => {
            return Err(Error::new("`url` asks for TLS, which is also switched off; choose one"));
        }
        ConnectionAddr::TcpTls { .. } => {
            info = with_tls(info, settings, &options, tls.is_some())?;
        }
        addr => {
            let keys = [("`ca_file`", settings.values.contains_key("ca_file"))];
            let keys = keys.into_iter().chain([("`tls`", tls.as_deref() == Some("unverified"))]);
            let option = options.0.range(Aspect::Verify..).map(|(_, (name, _))| name.as_str());
            if let Some(name) = keys.filter(|key| key.1).map(|key| key.0).chain(option).next() {
                return Err(Error::new(format!("{name} needs a `url` that begins with rediss")));
            }
            resolver.only_private = !is_off;
            if !is_off
                && matches!(addr, ConnectionAddr::Tcp(host, _) if plaintext::is_public_literal(host))
            {
                return Err(Error::new(IN_THE_CLEAR));
            }
        }
    }
    Ok((info, resolver))
}

/// The server and the database in one spelling, whatever else the URL says.
pub(in crate::stores) fn location(settings: &Settings) -> Option<String> {
    let (info, _) = read_url(settings).ok()?;
    Some(format!("{}/{}", info.addr(), info.redis_settings().db()).to_lowercase())
}

fn read_url(settings: &Settings) -> Result<(ConnectionInfo, Options)> {
    let malformed =
        || Error::new("`url` is malformed; write redis://:password@host:6379/0, or rediss://");
    let mut url =
        url::Url::parse(settings.secret("url")?.expose_secret()).map_err(|_| malformed())?;
    let options = Options::read(&url)?;
    url.set_query(None);
    let has_database = !url.scheme().ends_with("unix") && !url.path().trim_matches('/').is_empty();
    if options.flag(Aspect::Tls) == Some(true) && matches!(url.scheme(), "redis" | "valkey") {
        url.set_scheme("rediss").map_err(|()| malformed())?;
    }
    if url.fragment().is_some() && !matches!(url.scheme(), "rediss" | "valkeys") {
        return Err(Error::new("`url` has a `#`; in a password, write it as %23"));
    }
    let info = url.into_connection_info().map_err(|_| malformed())?;
    // An application's URL may ask for RESP3, in which answers have other shapes.
    let mut redis = info.redis_settings().clone().set_protocol(ProtocolVersion::RESP2);
    let database = has_database.then(|| redis.db().to_string());
    if let Some(number) = options.agreeing(Aspect::Database, database.as_deref())? {
        redis = redis.set_db(number.parse().map_err(|_| malformed())?);
    }
    if let Some(user) = options.agreeing(Aspect::User, redis.username())? {
        redis = redis.set_username(user);
    }
    if let Some(password) = options.agreeing(Aspect::Password, redis.password())? {
        redis = redis.set_password(password);
    }
    Ok((info.set_redis_settings(redis), options))
}

fn with_tls(
    info: ConnectionInfo,
    settings: &Settings,
    options: &Options,
    is_unverified: bool,
) -> Result<ConnectionInfo> {
    let in_url = |aspect| {
        let file = options.0.get(&aspect);
        file.map(|(name, path)| read_pem(name, &settings.path_in("url", path))).transpose()
    };
    let root_cert = match (in_url(Aspect::Authority)?, settings.values.contains_key("ca_file")) {
        (Some(_), true) => {
            return Err(Error::new("`url` names an authority's file, as `ca_file` does; keep one"));
        }
        (_, true) => Some(read_pem("`ca_file`", &settings.path("ca_file")?)?),
        (file, false) => file,
    };
    let client_tls = match (in_url(Aspect::Certificate)?, in_url(Aspect::Key)?) {
        (None, Some(_)) => return Err(Error::new("`url` has `ssl_keyfile`; add `ssl_certfile`")),
        (None, None) => None,
        // One file can hold both.
        (Some(client_cert), key) => {
            let client_key = key.unwrap_or_else(|| client_cert.clone());
            Some(ClientTlsConfig { client_cert, client_key })
        }
    };
    let is_unverified =
        is_unverified || matches!(info.addr(), ConnectionAddr::TcpTls { insecure: true, .. });
    let verifies = options.flag(Aspect::Verify);
    if (is_unverified && verifies == Some(true))
        || ((is_unverified || verifies == Some(false)) && root_cert.is_some())
    {
        return Err(Error::new(
            "the settings ask both to verify the server's certificate and not to; choose one",
        ));
    }
    let has_authority =
        root_cert.as_ref().is_none_or(|pem| String::from_utf8_lossy(pem).contains("CERTIFICATE-"));
    let client = Client::build_with_tls(info, TlsCertificates { client_tls, root_cert });
    let client = client.ok().filter(|_| has_authority).ok_or_else(|| {
        Error::new("`ca_file` and the files in `url` must hold certificates and keys in PEM")
    })?;
    let info = client.get_connection_info().clone();
    let mut addr = info.addr().clone();
    addr.set_danger_accept_invalid_hostnames(options.flag(Aspect::VerifyName) == Some(false));
    if let ConnectionAddr::TcpTls { insecure, .. } = &mut addr {
        *insecure = is_unverified || verifies == Some(false);
    }
    Ok(info.set_addr(addr))
}

fn read_pem(name: &str, path: &std::path::Path) -> Result<Vec<u8>> {
    std::fs::read(path).map_err(|error| Error::new(format!("{name} cannot be read: {error}")))
}

impl Options {
    fn read(url: &url::Url) -> Result<Self> {
        let mut options = BTreeMap::<_, (String, String)>::new();
        for (written, value) in url.query_pairs() {
            let (name, word) = (option_in(url, &written), written.replace('_', "").to_lowercase());
            if TUNING.split_whitespace().any(|known| known == word) {
                continue;
            }
            let meanings = meanings(&word, &value).ok_or_else(|| {
                Error::new(format!(
                    "`url` has {name}, which Oblivio does not know, or not with that value; remove \
                     it. A prefix for keys goes into the templates"
                ))
            })?;
            for (aspect, value) in meanings {
                if options.get(&aspect).is_some_and(|(_, earlier)| *earlier != value) {
                    return Err(contradiction(&name));
                }
                options.insert(aspect, (name.clone(), value));
            }
        }
        Ok(Self(options))
    }

    fn flag(&self, aspect: Aspect) -> Option<bool> {
        self.0.get(&aspect).map(|(_, value)| value == "true")
    }

    /// The option's value. Clients differ on whether it wins over what the URL says `elsewhere`.
    fn agreeing(&self, aspect: Aspect, elsewhere: Option<&str>) -> Result<Option<&str>> {
        match self.0.get(&aspect) {
            Some((name, value)) if elsewhere.is_some_and(|other| other != value) => {
                Err(contradiction(name))
            }
            option => Ok(option.map(|(_, value)| value.as_str())),
        }
    }
}

fn contradiction(name: &str) -> Error {
    Error::new(format!("`url` has {name}, which contradicts another part of it; keep one of them"))
}

/// What an option of redis-py, ioredis, go-redis, Lettuce or phpredis says.
fn meanings(word: &str, value: &str) -> Option<Vec<(Aspect, String)>> {
    let lower = value.to_lowercase();
    let truth = match lower.as_str() {
        "true" | "yes" | "1" => Some(true),
        "false" | "no" | "0" => Some(false),
        _ => None,
    };
    let flag = |aspect, truth: bool| vec![(aspect, truth.to_string())];
    let text = |aspect| vec![(aspect, value.to_owned())];
    Some(match (word, lower.trim_start_matches("cert_")) {
        ("db" | "database", _) => vec![(Aspect::Database, value.parse::<u32>().ok()?.to_string())],
        ("user" | "username", _) => text(Aspect::User),
        ("pass" | "password" | "auth", _) => text(Aspect::Password),
        ("family", "0") => Vec::new(),
        ("family", version @ ("4" | "6")) => flag(Aspect::Family, version == "6"),
        ("ssl" | "tls", _) => flag(Aspect::Tls, truth?),
        ("sslcertreqs" | "verifypeer", "none") => flag(Aspect::Verify, false),
        // To a client, `optional` means `required`.
        ("sslcertreqs", "required" | "optional") => flag(Aspect::Verify, true),
        ("verifypeer", level @ ("ca" | "full")) => {
            [flag(Aspect::Verify, true), flag(Aspect::VerifyName, level == "full")].concat()
        }
        ("skipverify", _) => flag(Aspect::Verify, !truth?),
        ("sslcheckhostname", _) => flag(Aspect::VerifyName, truth?),
        ("sslcacerts", _) => text(Aspect::Authority),
        ("sslcertfile", _) => text(Aspect::Certificate),
        ("sslkeyfile", _) => text(Aspect::Key),
        _ => return None,
    })
}

impl AsyncDNSResolver for Resolver {
    fn resolve<'a, 'b: 'a>(
        &'a self,
        host: &'b str,
        port: u16,
    ) -> RedisFuture<'a, Box<dyn Iterator<Item = SocketAddr> + Send + 'a>> {
        Box::pin(async move {
            let mut addresses = match self.only_private {
                true => {
                    plaintext::private_addresses(host, port).await.map_err(|why| match why {
                        Unusable::Public => std::io::Error::other(IN_THE_CLEAR),
                        Unusable::Unresolved(error) => error,
                    })?
                }
                false => tokio::net::lookup_host((host, port)).await?.collect(),
            };
            addresses.retain(|it| self.wants_v6.is_none_or(|wants_v6| wants_v6 == it.is_ipv6()));
            if addresses.is_empty() {
                return Err(std::io::Error::other("its host has no address of that family").into());
            }
            Ok(Box::new(addresses.into_iter()) as Box<dyn Iterator<Item = _> + Send>)
        })
    }
}
