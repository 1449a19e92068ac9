//! A MySQL URL, with its options as JDBC, Rails, Prisma, PyMySQL, Node's and Go's drivers spell them.

use super::parts::{UrlContext, UrlOption, UrlParts, hosts_in};
use super::security::mode;
use super::{Host, Mode, Protocol, Security, Server};
use crate::error::{Error, Result};

/// These decide neither where nor how safely to connect: pools, time-outs, caches, names, and
/// formats, of which Oblivio has its own. The last ones allow what Oblivio never does.
const HARMLESS: &str = "
    charset encoding collation characterEncoding characterSetResults connectionCollation useUnicode
    utf8 timezone serverTimezone connectionTimeZone forceConnectionTimeZoneToSession loc parseTime
    useLegacyDatetimeCode useJDBCCompliantTimezoneShift zeroDateTimeBehavior dateStrings tinyInt1isBit
    supportBigNumbers bigNumberStrings decimalNumbers typeCast namedPlaceholders binary_prefix strict
    sql_mode autocommit isolation_level transaction_isolation tx_isolation clientFoundRows found_rows
    useAffectedRows columnsWithAlias nullCatalogMeansCurrent nullDatabaseMeansCurrent useInformationSchema
    timeout connect_timeout read_timeout write_timeout socket_timeout wait_timeout acquireTimeout
    pool pool_size pool_timeout pool_recycle pool_pre_ping max_overflow minPoolSize maxPoolSize
    connection_limit waitForConnections queueLimit maxIdle idle_timeout checkout_timeout reaping_frequency
    max_connection_lifetime max_idle_connection_lifetime conn_max_age conn_health_checks atomic_requests
    reconnect autoReconnect maxReconnects failOverReadOnly checkConnLiveness rejectReadOnly
    enableKeepAlive keepAliveInitialDelay tcpKeepAlive tcpNoDelay compress useCompression maxAllowedPacket
    prepared_statements advisory_locks statement_limit statement_cache_size statement_cache_capacity
    cachePrepStmts prepStmtCacheSize prepStmtCacheSqlLimit useServerPrepStmts useLocalSessionState
    cacheResultSetMetadata cacheServerConfiguration elideSetAutoCommits maintainTimeStats useCursorFetch
    defaultFetchSize rewriteBatchedStatements interpolateParams multiStatements multipleStatements
    allowMultiQueries program_name connectionAttributes serverVersion debug trace permitMysqlScheme
    prefer_socket x-migrations-table auth_plugin
    allowPublicKeyRetrieval allowNativePasswords allowOldPasswords createDatabaseIfNotExist local_infile
    allowLoadLocalInfile allowAllFiles";

pub(super) fn read(rest: &str, context: &UrlContext) -> Result<Server> {
    let UrlParts { user, password, mut hosts, mut database, options } =
        UrlParts::of(rest, "MySQL")?;
    let user = user.unwrap_or_else(|| "root".to_owned());
    let mut server = Server { protocol: Protocol::MySql, user, password, ..Server::default() };
    let (mut port, mut socket, mut flags) = (None, None, TlsFlags::default());
    for option in &options {
        let value = option.value.clone();
        match option.key.as_str() {
            "user" | "username" => server.user = value,
            "password" | "passwd" => server.password = Some(value),
            "database" | "db" | "dbname" => database = Some(value),
            "host" => {
                port = port.or(hosts[0].1);
                hosts = hosts_in(&value).ok_or_else(|| option.bad("a host"))?;
            }
            "port" => port = Some(value.parse().map_err(|_| option.bad("a port's number"))?),
            // Prisma allows brackets around it.
            "socket" | "unixsocket" | "socketpath" | "localsocket" => {
                socket = Some(value.trim_matches(['(', ')']).to_owned())
            }
            "allowcleartextpasswords" | "enablecleartextplugin" => {
                server.sends_plain_password = option.is_on()?
            }
            "readdefaultfile" | "readdefaultgroup" | "defaultfile" | "defaultgroup" => {
                return Err(option.unsupported("write that file's settings in the URL"));
            }
            // Django's usual one sets nothing but the mode.
            "initcommand" | "sessionvariables" if sets_only_the_mode(&value) => {}
            _ if flags.apply(&mut server.security, option, context)? => {}
            _ if option.is_among(HARMLESS) => {}
            _ => return Err(option.unknown()),
        }
    }
    flags.resolve_tls(&mut server.security, context);
    if let Some(socket) = socket {
        let path = if socket.starts_with(['/', '.']) { socket } else { format!("./{socket}") };
        hosts = vec![(path, hosts[0].1)];
    }
    let host = |(name, own): (String, Option<u16>)| Host {
        name: if name.is_empty() { "localhost".to_owned() } else { name },
        port: port.or(own).unwrap_or(3306),
        address: None,
    };
    server.hosts = hosts.into_iter().map(host).collect();
    server.database = database.ok_or_else(|| {
        Error::input("the MySQL URL names no database: write mysql://user:password@host/name")
    })?;
    Ok(server)
}

fn sets_only_the_mode(statement: &str) -> bool {
    let statement = statement.to_lowercase().replace(' ', "");
    let modes = statement.trim_start_matches("set").strip_prefix("sql_mode=");
    modes.is_some_and(|modes| !modes.trim_end_matches(';').contains([';', '=']))
}

/// Options for TLS whose meaning depends on the others.
#[derive(Default)]
struct TlsFlags {
    encrypts: Option<bool>,
    verifies_chain: Option<bool>,
    verifies_name: Option<bool>,
    /// JDBC's, which count only without an `sslMode`.
    jdbc_encrypts: Option<bool>,
    jdbc_verifies: Option<bool>,
}

impl TlsFlags {
    /// Returns whether it is an option for TLS.
    fn apply(
        &mut self,
        security: &mut Security,
        option: &UrlOption,
        context: &UrlContext,
    ) -> Result<bool> {
        match (option.key.as_str(), option.word().as_str()) {
            ("ssl", word) if word.starts_with('{') => {
                self.apply_object(security, option, context)?
            }
            ("ssl", "amazon rds") | ("tls", "true" | "1") => security.require(Mode::VerifyFull),
            ("ssl", "true" | "1" | "") => self.encrypts = Some(true),
            ("ssl" | "tls", _) => security.require(mode(option)?),
            ("ssldisabled", _) if option.is_on()? => security.require(Mode::Disable),
            ("ssldisabled", _) => {}
            ("sslverifycert" | "rejectunauthorized", _) => {
                self.verifies_chain = Some(option.is_on()?)
            }
            ("sslverifyidentity" | "sslcheckhostname" | "sslverify" | "sslverifyservercert", _)
            | ("verifyidentity", _) => self.verifies_name = Some(option.is_on()?),
            ("disablesslhostnameverification", _) => self.verifies_name = Some(!option.is_on()?),
            ("usessl", _) => self.jdbc_encrypts = Some(option.is_on()?),
            ("requiressl", _) => security.must_encrypt |= option.is_on()?,
            ("verifyservercertificate", _) => self.jdbc_verifies = Some(option.is_on()?),
            ("trustservercertificate", _) => self.jdbc_verifies = Some(!option.is_on()?),
            _ => return security.apply(option, context),
        }
        Ok(true)
    }

    /// Node's drivers take an object, and verify the server unless it says otherwise.
    fn apply_object(
        &mut self,
        security: &mut Security,
        ssl: &UrlOption,
        context: &UrlContext,
    ) -> Result<()> {
        let object: serde_json::Map<_, _> =
            serde_json::from_str(&ssl.value).map_err(|_| ssl.bad("an object in JSON"))?;
        for (name, value) in object {
            let value = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
            let is_file = matches!(name.as_str(), "ca" | "cert" | "key");
            let member = UrlOption::new(&if is_file { format!("ssl{name}") } else { name }, value);
            if !self.apply(security, &member, context)? {
                return Err(member.unknown());
            }
        }
        security.require(match (self.verifies_chain, self.verifies_name) {
            (Some(false), _) => Mode::Require,
            (_, Some(false)) => Mode::VerifyCa,
            _ => Mode::VerifyFull,
        });
        Ok(())
    }

    fn resolve_tls(self, security: &mut Security, context: &UrlContext) {
        security.resolve_certificate();
        let (is_named, has_roots) = (security.mode.is_some(), security.roots.is_some());
        let verified = |checks_name: bool| match self.verifies_name.unwrap_or(checks_name) {
            true => Mode::VerifyFull,
            false => Mode::VerifyCa,
        };
        let is_mariadbs = context.is_jdbc && context.scheme == "mariadb";
        let implied = match (self.jdbc_encrypts, self.jdbc_verifies) {
            _ if self.verifies_name == Some(true) => Some(Mode::VerifyFull),
            _ if self.verifies_chain == Some(true) => Some(Mode::VerifyCa),
            _ if is_named => None,
            (Some(false), _) => Some(Mode::Disable),
            (_, Some(true)) => Some(verified(is_mariadbs)),
            (Some(true), None) if is_mariadbs => Some(verified(true)),
            (_, Some(false)) => Some(Mode::Prefer),
            _ if self.verifies_chain == Some(false) && has_roots => Some(Mode::Require),
            _ if self.verifies_chain == Some(false) => Some(Mode::Prefer),
            // An authority is there to verify the server by. PyMySQL then checks the name too.
            _ if has_roots => Some(verified(context.scheme.ends_with("+pymysql"))),
            _ => None,
        };
        security.mode = security.mode.max(implied);
        security.must_encrypt |= self.encrypts.or(self.jdbc_encrypts) == Some(true);
    }
}
