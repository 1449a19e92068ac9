//! Database URLs, as frameworks write them.

mod servers;

use std::path::{Path, PathBuf};

use percent_encoding::percent_decode_str;
use sqlx::ConnectOptions;
use sqlx::mysql::MySqlConnectOptions;
use sqlx::postgres::PgConnectOptions;
use sqlx::sqlite::SqliteConnectOptions;

use crate::dialect::{postgres, sqlite};
use crate::error::{Error, NO_STATE_IN_MYSQL, Result};

/// Where a database is. Its `Debug` and `Display` leave out the credentials.
#[derive(Clone)]
pub struct Address(pub(crate) Location);

#[derive(Clone)]
pub(crate) enum Location {
    Sqlite { path: PathBuf, read_only: bool },
    Postgres { options: Box<PgConnectOptions>, schema: Option<String> },
    MySql(Box<MySqlConnectOptions>),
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
    /// To MySQL or MariaDB.
    MySql(Box<MySqlConnectOptions>),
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
            "postgres" | "postgresql" | "postgis" | "pgsql" | "ecto" => servers::postgres(rest),
            "mysql" | "mysql2" | "mariadb" | "trilogy" => servers::mysql(rest),
            "sqlite" | "sqlite3" | "file" => sqlite(rest, folder),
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
            Location::MySql(options) => {
                Options::MySql(options.clone().disable_statement_logging().into())
            }
        }
    }

    /// Itself, if the state can be kept there.
    pub fn for_state(self) -> Result<Self> {
        match self.0 {
            Location::MySql(_) => Err(Error::input(NO_STATE_IN_MYSQL)),
            _ => Ok(self),
        }
    }

    /// The file, if this is one.
    pub fn path(&self) -> Option<&Path> {
        match &self.0 {
            Location::Sqlite { path, .. } => Some(path),
            Location::Postgres { .. } | Location::MySql(_) => None,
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
            Location::MySql(options) => {
                let socket = options.get_socket().map(|socket| socket.display().to_string());
                let host = socket.unwrap_or_else(|| options.get_host().to_lowercase());
                let name = options.get_database().unwrap_or_default();
                format!("mysql://{host}:{}/{name}", options.get_port())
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
        for url in [
            "mysql://ann:secret@db.test/app",
            "mysql2://ann@DB.test:3306/app?encoding=utf8mb4&pool=5",
            "mariadb+pymysql://ann:p%40ss@db.test/app?charset=latin1",
            "jdbc:mysql://db.test/app?user=ann&password=secret&useSSL=true",
        ] {
            assert_eq!(
                Address::parse(url, Path::new("")).unwrap().identity(),
                "mysql://db.test:3306/app"
            );
        }
        for url in ["sqlite://no/a.db", "sqlite:no/a.db?mode=rwc", "file:no/a.db", "no/a.db"] {
            assert_eq!(Address::parse(url, Path::new("")).unwrap().identity(), "sqlite:no/a.db");
        }
    }

    #[test]
    fn a_mysql_url_gets_the_strictest_tls_that_it_asks_for() {
        for (options, mode) in [
            ("", "Preferred"),
            ("useSSL=false", "Disabled"),
            ("sslMode=VERIFY_CA&useSSL=true", "VerifyCa"),
            ("ssl-ca=root.pem", "VerifyCa"),
            ("sslaccept=strict&sslcert=root.pem", "VerifyIdentity"),
            (r#"ssl={"rejectUnauthorized":true}"#, "VerifyIdentity"),
            (r#"ssl={"rejectUnauthorized": false}"#, "Required"),
        ] {
            let address = Address::parse(&format!("mysql://db.test/app?{options}"), Path::new(""));
            let Options::MySql(read) = address.unwrap().options() else { panic!("{options}") };
            assert_eq!(format!("{:?}", read.get_ssl_mode()), mode, "{options}");
        }
    }

    #[test]
    fn a_bad_url_is_not_repeated() {
        for url in [
            "postgres://ann:se#cret@db.test/app",
            "postgres://ann:12/secret@db.test/app",
            "postgres://ann:12?secret@db.test/app",
            "mysql://ann:se#cret@db.test/app",
            "mysql://ann:secret@db.test",
            "mysql://ann:secret@db.test/app?ssl-mode=secret",
            "ann:secret@tcp(db.test:3306)/app",
            "mongodb://ann:secret@db.test/app",
            "host=db.test password=secret",
        ] {
            let error = Address::parse(url, Path::new("")).unwrap_err().to_string();
            assert!(!error.contains("cret") && error.contains("write"), "{error}");
        }
    }
}
