//! Database URLs, as frameworks write them.

use std::path::{Path, PathBuf};

use percent_encoding::percent_decode_str;
use sqlx::ConnectOptions;
use sqlx::postgres::PgConnectOptions;
use sqlx::sqlite::SqliteConnectOptions;
use url::Url;

use crate::dialect::{postgres, sqlite};
use crate::error::{Error, Result};

/// Where a database is. Its `Debug` and `Display` leave out the credentials.
#[derive(Clone)]
pub struct Address(pub(crate) Location);

#[derive(Clone)]
pub(crate) enum Location {
    Sqlite { path: PathBuf, read_only: bool },
    Postgres { options: Box<PgConnectOptions>, schema: Option<String> },
}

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
}

impl Address {
    /// Reads a URL, or a path from `folder`. The error never repeats it: it may hold a password.
    pub fn parse(text: &str, folder: &Path) -> Result<Self> {
        let text = text.trim().trim_matches(['"', '\'']);
        let text = text.strip_prefix("jdbc:").unwrap_or(text);
        let (scheme, rest) = text.split_once(':').unwrap_or(("", text));
        // SQLAlchemy names its driver after a plus.
        let family = scheme.split('+').next().unwrap_or_default().to_ascii_lowercase();
        match family.as_str() {
            _ if text.is_empty() => Err(Error::input("the database URL is empty")),
            "postgres" | "postgresql" | "postgis" | "pgsql" | "ecto" => postgres(rest),
            "sqlite" | "sqlite3" | "file" => sqlite(rest, folder),
            // A path is repeated in messages, so a mistyped URL must not be taken for one.
            _ if rest.starts_with("//")
                || (text.contains(['@', '=']) && !folder.join(text).exists()) =>
            {
                Err(Error::input(
                    "the database URL is not one for SQLite or Postgres: \
                 write postgres://user:password@host/name, sqlite://PATH or a path",
                ))
            }
            _ => Ok(Self::file(&folder.join(text))),
        }
    }

    /// An SQLite file.
    pub fn file(path: &Path) -> Self {
        Self(Location::Sqlite { path: path.to_owned(), read_only: false })
    }

    /// The driver's settings for it.
    pub fn options(&self) -> Options {
        match &self.0 {
            Location::Sqlite { path, read_only } => {
                Options::Sqlite(sqlite::options(path, *read_only).into())
            }
            Location::Postgres { options, schema } => Options::Postgres {
                options: options.clone().disable_statement_logging().into(),
                begin: format!(
                    "BEGIN ISOLATION LEVEL READ COMMITTED{}",
                    postgres::search_path(schema.as_deref())
                ),
            },
        }
    }

    /// The file, if this is one.
    pub fn path(&self) -> Option<&Path> {
        match &self.0 {
            Location::Sqlite { path, .. } => Some(path),
            Location::Postgres { .. } => None,
        }
    }

    /// The server, if it is on one.
    pub fn server(&self) -> Option<String> {
        self.path()
            .is_none()
            .then(|| self.identity().rsplit_once('/').unwrap_or_default().0.to_owned())
    }

    /// Which database this is, whoever connects to it and however the path is spelt.
    pub fn identity(&self) -> String {
        match &self.0 {
            Location::Sqlite { path, .. } => {
                format!("sqlite:{}", path.canonicalize().as_ref().unwrap_or(path).display())
            }
            Location::Postgres { options, schema } => {
                let socket = options.get_socket().map(|socket| socket.display().to_string());
                let host = socket.unwrap_or_else(|| options.get_host().to_lowercase());
                let name = options.get_database().unwrap_or(options.get_username());
                let schema = schema.as_deref().filter(|schema| *schema != "public");
                let schema = schema.map(|schema| format!("?schema={schema}")).unwrap_or_default();
                format!("postgres://{host}:{}/{name}{schema}", options.get_port())
            }
        }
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

fn sqlite(rest: &str, folder: &Path) -> Result<Address> {
    let path = rest.strip_prefix("//").unwrap_or(rest).split('?').next().unwrap_or_default();
    if path.is_empty() || path.ends_with(":memory:") {
        return Err(Error::input("the SQLite URL names no file: write sqlite://PATH"));
    }
    let read_only =
        rest.split(['?', '&']).any(|option| option == "mode=ro" || option == "immutable=1");
    // Tools disagree on whether the path is escaped, and on whether `sqlite:///a.db` is `/a.db` or
    // `a.db`. The reading that names a file is taken, and two files are never chosen between.
    let decoded = percent_decode_str(path).decode_utf8_lossy();
    let mut readings = vec![path, &decoded];
    if rest.starts_with("///") {
        readings.extend([&path[1..], &decoded[1..]]);
    }
    let files = readings.iter().filter_map(|path| folder.join(path).canonicalize().ok());
    let mut files: Vec<_> = files.collect();
    files.sort();
    files.dedup();
    match &files[..] {
        [one, other, ..] => Err(Error::input(format!(
            "the SQLite URL could mean {} or {}: give the path alone",
            one.display(),
            other.display()
        ))),
        _ => Ok(Address(Location::Sqlite {
            path: files.pop().unwrap_or_else(|| folder.join(path)),
            read_only,
        })),
    }
}

fn postgres(rest: &str) -> Result<Address> {
    let malformed = || {
        Error::input(
            "the Postgres URL is malformed: write postgres://user:password@host:port/name, \
             with any of # / ? @ in the password escaped, as in %23",
        )
    };
    // With a socket, libpq allows a user and no host, which is not a URL.
    let rest = rest.replacen("@/", "@localhost/", 1);
    let mut url = Url::parse(&format!("postgres:{rest}")).map_err(|_| malformed())?;
    // An unescaped password would otherwise be taken for a host and a name, which are shown.
    if url.cannot_be_a_base() || url.fragment().is_some() || url.path().contains('@') {
        return Err(malformed());
    }
    let mut schema = None;
    let mut kept = Vec::new();
    for (key, value) in url.query_pairs() {
        match (&*key, &*value) {
            _ if key.contains('@') => return Err(malformed()),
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn frameworks_urls_name_the_same_database() {
        for url in [
            "postgres://ann:secret@db.test:5432/app",
            " \"postgresql://bob@DB.test:5432/app?schema=public&pgbouncer=true\"\n",
            "postgresql+psycopg://ann:p%40ss@db.test:5432/app?sslmode=require",
            "jdbc:postgresql://db.test:5432/app?user=ann&password=secret&ssl=true",
        ] {
            assert_eq!(
                Address::parse(url, Path::new("")).unwrap().identity(),
                "postgres://db.test:5432/app"
            );
        }
        for url in ["sqlite://no/a.db", "sqlite:no/a.db?mode=rwc", "file:no/a.db", "no/a.db"] {
            assert_eq!(Address::parse(url, Path::new("")).unwrap().identity(), "sqlite:no/a.db");
        }
    }

    #[test]
    fn a_bad_url_is_not_repeated() {
        for url in [
            "postgres://ann:se#cret@db.test/app",
            "postgres://ann:12/secret@db.test/app",
            "postgres://ann:12?secret@db.test/app",
            "mongodb://ann:secret@db.test/app",
            "host=db.test password=secret",
        ] {
            let error = Address::parse(url, Path::new("")).unwrap_err().to_string();
            assert!(!error.contains("cret") && error.contains("write"), "{error}");
        }
    }
}
