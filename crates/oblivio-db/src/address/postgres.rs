//! A Postgres URL, with its options as libpq, JDBC, Rails, Prisma, Node's and Go's drivers spell them.

use std::time::Duration;

use sqlx::postgres::PgConnectOptions;

use super::parts::{UrlContext, UrlOption, UrlParts, hosts_in};
use super::security::mode;
use super::{Host, Mode, Pem, Security, Server, ServerRole, WantedRole};
use crate::error::{Error, Result};

/// These decide neither where nor how safely to connect: pools, time-outs, caches, names, and
/// formats, of which Oblivio has its own. The last ones can only make a connection less safe.
const HARMLESS: &str = "
    application_name fallback_application_name client_encoding encoding charset timezone datestyle
    extra_float_digits client_min_messages min_messages keepalives keepalives_idle keepalives_interval
    keepalives_count tcp_user_timeout tcpKeepAlive tcpNoDelay statement_timeout lock_timeout
    idle_in_transaction_session_timeout query_timeout timeout socket_timeout loginTimeout command_timeout
    cancelSignalTimeout pool pool_size pool_timeout pool_mode min_pool_size max_pool_size min_size max_size
    max max_connections connection_limit checkout_timeout reaping_frequency idle_timeout max_lifetime
    max_connection_lifetime max_idle_connection_lifetime pool_max_conns pool_min_conns pool_min_idle_conns
    pool_max_conn_lifetime pool_max_conn_lifetime_jitter pool_max_conn_idle_time pool_health_check_period
    pool_recycle pool_pre_ping max_overflow queue_target queue_interval conn_max_age conn_health_checks
    atomic_requests disable_server_side_cursors reconnect pgbouncer supa workaround prepare
    prepared_statements advisory_locks statement_limit statement_cache_size statement_cache_capacity
    statement_cache_mode description_cache_capacity prepared_statement_cache_size default_query_exec_mode
    prefer_simple_protocol binary_parameters prepareThreshold preparedStatementCacheQueries
    preparedStatementCacheSizeMiB preferQueryMode defaultRowFetchSize reWriteBatchedInserts stringtype
    binaryTransfer autosave assumeMinServerVersion loggerLevel logServerErrorDetail hostRecheckSeconds
    load_balance_hosts serverVersion uselibpqcompat async_fallback x-migrations-table
    sslsni sslcompression sslinline krbsrvname gsslib gssdelegation";

/// What libpq takes from the environment if the URL lacks it. The driver reads the user, the
/// password, the database and `PGOPTIONS` by itself.
const VARIABLES: [(&str, &str); 13] = [
    ("PGREQUIRESSL", "requiressl"),
    ("PGSSLNEGOTIATION", "sslnegotiation"),
    ("PGHOSTADDR", "hostaddr"),
    ("PGSSLROOTCERT", "sslrootcert"),
    ("PGSSLCERT", "sslcert"),
    ("PGSSLKEY", "sslkey"),
    ("PGSSLCRL", "sslcrl"),
    ("PGSSLMINPROTOCOLVERSION", "sslminprotocolversion"),
    ("PGCHANNELBINDING", "channelbinding"),
    ("PGREQUIREAUTH", "requireauth"),
    ("PGGSSENCMODE", "gssencmode"),
    ("PGTARGETSESSIONATTRS", "targetsessionattrs"),
    ("PGCONNECT_TIMEOUT", "connecttimeout"),
];

const NOT_VALIDATING: &str = "org.postgresql.ssl.nonvalidatingfactory";
const VALIDATING: &str = "org.postgresql.ssl.defaultjavasslfactory";
const METHODS: [&str; 7] = ["none", "password", "md5", "scram-sha-256", "gss", "sspi", "oauth"];

pub(super) fn read(
    rest: &str,
    context: &UrlContext,
    variable: impl Fn(&str) -> Option<String>,
) -> Result<Server> {
    let variable = |name: &str| variable(name).filter(|value| !value.is_empty());
    let UrlParts { user, password, hosts, mut database, mut options } =
        UrlParts::of(rest, "Postgres")?;
    for (name, key) in VARIABLES {
        if let Some(value) = variable(name).filter(|_| options.iter().all(|o| o.key != key)) {
            options.push(UrlOption { name: name.to_owned(), key: key.to_owned(), value });
        }
    }
    let defaults = PgConnectOptions::new_without_pgpass();
    let user = user.unwrap_or_else(|| defaults.get_username().to_owned());
    let mut server = Server { user, password, ..Server::default() };
    let (mut places, mut path) = (Vec::new(), None);
    for option in &options {
        let value = option.value.clone();
        match option.key.as_str() {
            "user" | "username" => server.user = value,
            "password" => server.password = Some(value),
            "dbname" | "database" => database = Some(value),
            "host" | "socketdir" | "socket" | "port" | "hostaddr" => places.push(option),
            "schema" | "currentschema" | "searchpath" | "schemasearchpath" => path = Some(option),
            "options" => server.startup.push(value),
            "readonly" | "defaulttransactionreadonly" => server.is_read_only = option.is_on()?,
            "targetsessionattrs" | "targetservertype" => server.wanted = wanted(option)?,
            "connecttimeout" => {
                let seconds = value.parse().map_err(|_| option.bad("a number of seconds"))?;
                let limited = |seconds: u64| Duration::from_secs(seconds.clamp(2, 60));
                server.connect_timeout = Some(seconds).filter(|seconds| *seconds > 0).map(limited);
            }
            "service" => return Err(option.unsupported("write the service's settings in the URL")),
            "passfile" => return Err(option.unsupported("name that file in PGPASSFILE")),
            _ if option.name.starts_with("options[") && option.name.ends_with(']') => {
                let setting = format!("{}={value}", &option.name[8..option.name.len() - 1]);
                let escaped = setting.replace('\\', r"\\").replace(' ', r"\ ");
                server.startup.push(format!("-c {escaped}"));
            }
            _ if apply_security(&mut server.security, option, context)? => {}
            _ if option.is_among(HARMLESS) => {}
            _ => return Err(option.unknown()),
        }
    }
    if variable("PGSERVICE").is_some() {
        return Err(Error::input(
            "Oblivio does not read the file of PGSERVICE: unset that variable, and write the \
             service's settings in the URL",
        ));
    }
    // A user with no host is at `localhost`, and no user is at the usual socket.
    let usual = if rest.contains("@/") { "localhost" } else { defaults.get_host() };
    let usual = variable("PGHOST").unwrap_or_else(|| usual.to_owned());
    server.hosts = place(hosts, &places, &usual, variable("PGPORT"))?;
    let database = database.or_else(|| defaults.get_database().map(str::to_owned));
    server.database = database.unwrap_or_else(|| server.user.clone());
    if let Some(path) = path.filter(|path| !path.value.trim().is_empty()) {
        search(&mut server, path);
    }
    resolve_tls(&mut server.security, &options, context, &variable)?;
    Ok(server)
}

/// The hosts, which `host`, `port` and `hostaddr` may give as lists.
fn place(
    mut hosts: Vec<(String, Option<u16>)>,
    options: &[&UrlOption],
    usual_hosts: &str,
    usual_ports: Option<String>,
) -> Result<Vec<Host>> {
    let (mut named, mut ports, mut addresses) = (Vec::new(), Vec::new(), Vec::new());
    let numbers = |list: &str| list.split(',').map(|port| port.parse().ok()).collect();
    for option in options {
        match option.key.as_str() {
            "port" => {
                let listed: Option<Vec<u16>> = numbers(&option.value);
                ports.extend(listed.ok_or_else(|| option.bad("a port's number"))?);
            }
            "hostaddr" => {
                let listed = option.value.split(',').map(str::parse);
                let listed: std::result::Result<_, _> = listed.collect();
                addresses = listed.map_err(|_| option.bad("an IP address"))?;
            }
            _ => named.extend(
                hosts_in(&option.value)
                    .ok_or_else(|| option.bad("a host, or a socket's folder"))?,
            ),
        }
    }
    if named.is_empty() && hosts.len() == 1 && hosts[0].0.is_empty() {
        named = match addresses.is_empty() {
            true => hosts_in(usual_hosts).ok_or_else(|| Error::input("PGHOST names no host"))?,
            false => addresses.iter().map(|ip: &std::net::IpAddr| (ip.to_string(), None)).collect(),
        };
    }
    if !named.is_empty() {
        let port = hosts[0].1;
        hosts = named.into_iter().map(|(name, own)| (name, own.or(port))).collect();
    }
    let usual_ports: Vec<u16> = usual_ports.as_deref().and_then(numbers).unwrap_or_default();
    if ![0, 1, hosts.len()].contains(&ports.len()) || ![0, hosts.len()].contains(&addresses.len()) {
        return Err(Error::input(
            "`port` or `hostaddr` in the URL does not match its hosts: write one for each",
        ));
    }
    let host = |(at, (name, port)): (usize, (String, Option<u16>))| {
        let among = |ports: &[u16]| ports.get(at).or(ports.first()).copied();
        Host {
            name: if name.is_empty() { "localhost".to_owned() } else { name },
            port: among(&ports).or(port).or(among(&usual_ports)).unwrap_or(5432),
            address: addresses.get(at).copied(),
        }
    };
    Ok(hosts.into_iter().enumerate().map(host).collect())
}

fn wanted(option: &UrlOption) -> Result<WantedRole> {
    Ok(match option.word().as_str() {
        "any" => WantedRole::Any,
        "readwrite" => WantedRole::Only(ServerRole::Writable),
        "readonly" => WantedRole::Only(ServerRole::ReadOnly),
        "primary" | "master" => WantedRole::Only(ServerRole::Primary),
        "standby" | "secondary" | "slave" => WantedRole::Only(ServerRole::Standby),
        "preferprimary" => WantedRole::Preferably(ServerRole::Primary),
        "preferstandby" | "prefersecondary" | "preferslave" => {
            WantedRole::Preferably(ServerRole::Standby)
        }
        _ => {
            return Err(
                option.bad("any, read-write, read-only, primary, standby or prefer-standby")
            );
        }
    })
}

/// Prisma's `schema` is a name. The other options are SQL, which has a name without quotes in lower
/// case; the name as it was written comes after that.
fn search(server: &mut Server, option: &UrlOption) {
    let role = project_of(server).map_or(&server.user[..], |(role, _)| role).to_owned();
    let mut names = Vec::new();
    for written in option.value.split(',').map(str::trim) {
        let name = written.trim_matches(['"', '\'']);
        if name == written && option.key != "schema" {
            names.push(name.to_ascii_lowercase());
        }
        names.push(name.to_owned());
    }
    names.dedup();
    // Rails lists every schema that it needs, and the first is the application's.
    server.schema_label = match option.key.as_str() {
        "schemasearchpath" => names.iter().find(|name| *name != "$user").cloned(),
        _ => Some(option.value.clone()),
    };
    server.has_rails_path = option.key == "schemasearchpath";
    let names = names.iter().map(|name| if name == "$user" { &role } else { name.as_str() });
    server.schemas = Some(Vec::from_iter(names).join(","));
}

fn apply_security(
    security: &mut Security,
    option: &UrlOption,
    context: &UrlContext,
) -> Result<bool> {
    match (option.key.as_str(), option.word().as_str()) {
        // These depend on the other options, and so are left to `resolve_tls`.
        ("ssl", "true" | "1" | "") | ("sslaccept", "acceptinvalidcerts") => {}
        ("sslfactory", NOT_VALIDATING) => {}
        ("ssl", _) => security.require(mode(option)?),
        ("requiressl", _) => security.must_encrypt |= option.is_on()?,
        ("sslnegotiation", word) => security.must_encrypt |= word == "direct",
        ("channelbinding", "require") => security.binds_channel = true,
        ("channelbinding" | "gssencmode", "prefer" | "disable") => {}
        ("channelbinding", _) => return Err(option.bad("require, prefer or disable")),
        ("gssencmode", _) => return Err(option.unsupported("use TLS, with `sslmode=verify-full`")),
        ("requireauth", _) => security.methods = Some(methods(option)?),
        ("sslfactory", VALIDATING | "org.postgresql.ssl.libpqfactory") => {}
        _ => return security.apply(option, context),
    }
    Ok(true)
}

fn methods(option: &UrlOption) -> Result<Vec<&'static str>> {
    let listed = Vec::from_iter(option.value.split(',').map(str::trim));
    let is_negated = listed[0].starts_with('!');
    let name = |word: &&'_ str| match is_negated {
        true => word.strip_prefix('!').and_then(|word| METHODS.into_iter().find(|m| *m == word)),
        false => METHODS.into_iter().find(|method| method == word),
    };
    let named: Option<Vec<_>> = listed.iter().map(name).collect();
    let named = named.ok_or_else(|| option.bad("methods such as scram-sha-256 or !password"))?;
    Ok(METHODS.into_iter().filter(|method| named.contains(method) != is_negated).collect())
}

/// What the options for TLS mean together.
fn resolve_tls(
    security: &mut Security,
    options: &[UrlOption],
    context: &UrlContext,
    variable: &impl Fn(&str) -> Option<String>,
) -> Result<()> {
    let has = |key: &str, words: &[&str]| {
        options.iter().any(|option| option.key == key && words.contains(&option.word().as_str()))
    };
    let is_trusting = has("sslaccept", &["acceptinvalidcerts"])
        || has("sslmode", &["noverify"])
        || has("sslfactory", &[NOT_VALIDATING]);
    if has("ssl", &["true", "1", ""]) && security.mode.is_none() {
        security.must_encrypt = true;
        let is_jdbc = context.is_jdbc || options.iter().any(|option| option.key == "sslfactory");
        security.mode = (is_jdbc && !is_trusting).then_some(Mode::VerifyFull);
    }
    if let Some(word) = variable("PGSSLMODE").filter(|_| security.mode.is_none()) {
        security.require(mode(&UrlOption::new("PGSSLMODE", word))?);
    }
    security.mode = security.mode.or(is_trusting.then_some(Mode::Prefer));
    security.resolve_certificate();
    let has_own_roots = security.roots.is_some() || has("sslrootcert", &["system"]);
    if security.mode >= Some(Mode::Require) && !has_own_roots {
        let usual = variable("HOME").map(|home| format!("{home}/.postgresql/root.crt").into());
        security.roots = usual.filter(|file: &std::path::PathBuf| file.is_file()).map(Pem::File);
    }
    // As in libpq, `require` verifies the server once there is an authority to verify it by. One in
    // the environment may be meant for another server, and so does not ask for TLS by itself.
    let is_asked = match security.mode {
        Some(mode) => mode == Mode::Require,
        None => options.iter().all(|option| option.name != "PGSSLROOTCERT"),
    };
    if (security.roots.is_some() || has("sslfactory", &[VALIDATING])) && is_asked && !is_trusting {
        security.require(Mode::VerifyCa);
    }
    if security.binds_channel && security.mode == Some(Mode::Disable) {
        return Err(Error::input(
            "`channel_binding=require` needs TLS, which the URL disables: write `sslmode=require`",
        ));
    }
    security.must_encrypt |= security.binds_channel;
    Ok(())
}

/// The role and the project, in a user's name for Supabase's pooler.
fn project_of(server: &Server) -> Option<(&str, &str)> {
    let (role, project) = server.user.rsplit_once('.')?;
    let is_reference = project.len() == 20
        && project.bytes().all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit());
    let is_pooler = server.hosts.iter().any(|host| host.name.ends_with(".pooler.supabase.com"));
    (is_reference || is_pooler).then_some((role, project))
}

/// See [`Address::tenant`](super::Address::tenant).
pub(super) fn tenant(server: &Server) -> String {
    // Neon's, Supabase's and CockroachDB's proxies take these out of `options`, or of the password.
    const ROUTES: [&str; 4] = ["endpoint=", "project=", "reference=", "--cluster="];
    let is_route = |word: &&str| ROUTES.iter().any(|route| word.starts_with(route));
    let in_password = server.password.iter().filter_map(|all| Some(all.split_once([';', '$'])?.0));
    let words = server.startup.iter().flat_map(|options| options.split_whitespace());
    let routes = words.chain(in_password).filter(is_route);
    let project = project_of(server).map(|(_, project)| project);
    let addresses = server.hosts.iter().filter_map(|host| Some(host.address?.to_string()));
    Vec::from_iter(project.into_iter().chain(routes).map(str::to_owned).chain(addresses)).join(" ")
}
