//! The URLs of database servers, with their options as each framework spells them.

use sqlx::ConnectOptions;
use sqlx::mysql::{MySqlConnectOptions, MySqlSslMode};
use sqlx::postgres::PgConnectOptions;
use url::Url;

use super::{Address, Location};
use crate::error::{Error, Result};

fn parse(rest: &str, server: &str) -> Result<Url> {
    let scheme = server.to_lowercase();
    // With a socket, there may be a user and no host, which is not a URL.
    let url = Url::parse(&format!("{scheme}:{}", rest.replacen("@/", "@localhost/", 1))).ok();
    // An unescaped password would otherwise be taken for a host and a name, which are shown.
    let is_misread = |url: &Url| {
        url.cannot_be_a_base()
            || url.fragment().is_some()
            || url.path().contains('@')
            || url.query_pairs().any(|(key, _)| key.contains('@'))
    };
    url.filter(|url| !is_misread(url)).ok_or_else(|| {
        Error::input(format!(
            "the {server} URL is malformed: write {scheme}://user:password@host:port/name, \
             with any of # / ? @ in the password escaped, as in %23"
        ))
    })
}

pub(super) fn postgres(rest: &str) -> Result<Address> {
    let mut url = parse(rest, "Postgres")?;
    let mut schema = None;
    let mut kept = Vec::new();
    for (key, value) in url.query_pairs() {
        match (&*key, &*value) {
            ("schema" | "currentSchema" | "search_path", _) => schema = Some(value.into_owned()),
            ("ssl", "true" | "1") | ("sslmode", "no-verify") => {
                kept.push(("sslmode".into(), "require".into()))
            }
            ("ssl", "false" | "0") => kept.push(("sslmode".into(), "disable".into())),
            ("ssl", _) => kept.push(("sslmode".into(), value.into_owned())),
            ("sslaccept", "strict") => kept.push(("sslmode".into(), "verify-full".into())),
            // The system's roots are always trusted.
            ("sslrootcert", "system") => kept.push(("sslmode".into(), "verify-full".into())),
            _ => kept.push((key.into_owned(), value.into_owned())),
        }
    }
    // As in libpq, `require` verifies the server once there is a root to verify it by.
    if kept.iter().any(|(key, _): &(String, String)| key == "sslrootcert") {
        let required =
            kept.iter_mut().filter(|(key, value)| key == "sslmode" && value == "require");
        required.for_each(|(_, value)| *value = "verify-ca".to_owned());
    }
    // The last `sslmode` counts, and that must be the strictest.
    kept.sort_by_key(|(key, value): &(String, String)| key == "sslmode" && value == "verify-full");
    url.query_pairs_mut().clear().extend_pairs(kept);
    let options = PgConnectOptions::from_url(&url).map_err(|_| {
        Error::input("the Postgres URL has an option with a bad value: check `sslmode` and `port`")
    })?;
    // A pooler refuses start-up parameters that it does not know.
    let options = options.extra_float_digits(None).application_name("oblivio");
    Ok(Address(Location::Postgres { options: Box::new(options), schema }))
}

pub(super) fn mysql(rest: &str) -> Result<Address> {
    let mut url = parse(rest, "MySQL")?;
    let plain =
        |(key, value): (String, String)| (key.to_lowercase().replace(['-', '_'], ""), value);
    let pairs: Vec<_> = url.query_pairs().into_owned().map(plain).collect();
    // Whatever the application's character set and time zone, Oblivio's are UTF-8 and UTC.
    url.set_query(None);
    let mut options = MySqlConnectOptions::from_url(&url)
        .map_err(|_| Error::input("the MySQL URL has an escape that is not UTF-8"))?;
    let has_key = pairs.iter().any(|(key, _)| key == "sslkey");
    let (mut modes, mut has_root) = (Vec::new(), false);
    for (key, value) in &pairs {
        options = match key.as_str() {
            "user" => options.username(value),
            "password" => options.password(value),
            "socket" | "unixsocket" | "socketpath" => options.socket(value),
            "sslkey" => options.ssl_client_key(value),
            // With no key beside it, `sslcert` is the root, as Prisma has it.
            "sslcert" if has_key => options.ssl_client_cert(value),
            "sslca" | "sslcert" => {
                has_root = true;
                options.ssl_ca(value)
            }
            "sslmode" | "ssl" | "usessl" | "tls" | "sslaccept" => {
                modes.push(ssl_mode(&value.to_lowercase().replace('-', "_"))?);
                options
            }
            _ => options,
        };
    }
    // As in MySQL's own client, a root with no mode is there to verify the server by.
    let strictest = modes.into_iter().max_by_key(|mode| *mode as u8);
    if let Some(mode) = strictest.or(has_root.then_some(MySqlSslMode::VerifyCa)) {
        options = options.ssl_mode(mode);
    }
    match options.get_database() {
        Some(_) => Ok(Address(Location::MySql(options.into()))),
        None => Err(Error::input(
            "the MySQL URL names no database: write mysql://user:password@host/name",
        )),
    }
}

fn ssl_mode(word: &str) -> Result<MySqlSslMode> {
    match word {
        "false" | "0" | "disable" => Ok(MySqlSslMode::Disabled),
        "true" | "1" | "require" | "trust" | "skip_verify" | "accept_invalid_certs" => {
            Ok(MySqlSslMode::Required)
        }
        "strict" | "verify_full" => Ok(MySqlSslMode::VerifyIdentity),
        // Node's drivers take an object, and verify the server unless it says otherwise.
        _ if word.replace(' ', "").contains("\"rejectunauthorized\":false") => {
            Ok(MySqlSslMode::Required)
        }
        _ if word.starts_with('{') => Ok(MySqlSslMode::VerifyIdentity),
        _ => word.parse().map_err(|_| {
            Error::input(
                "the MySQL URL asks for TLS in an unknown way: write `ssl-mode` with \
                 disabled, preferred, required, verify_ca or verify_identity",
            )
        }),
    }
}
