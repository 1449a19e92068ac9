//! The databases that tests run on, and what happens when one is not installed.

use std::fmt;
use std::io::Write;
use std::sync::Mutex;

use crate::servers;

/// A kind of database, and the way that the binary reaches it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Backend {
    /// A file in a temporary folder.
    Sqlite,
    /// A real server on loopback, with passwords and TLS.
    Postgres,
    /// The same server behind a pooler in transaction mode, which wipes the session's state after
    /// every transaction.
    PgBouncer,
    /// A real MySQL server on loopback, with passwords and TLS.
    MySql,
    /// A real MariaDB server on loopback, with passwords.
    MariaDb,
}

impl Backend {
    /// The backends on which all of the product runs, installed or not.
    pub const ALL: [Self; 3] = [Self::Sqlite, Self::Postgres, Self::PgBouncer];

    /// The backends that speak MySQL's SQL, installed or not. A test has to ask for these.
    pub const MYSQL: [Self; 2] = [Self::MySql, Self::MariaDb];

    /// Those of [`Backend::ALL`] for which [`Backend::is_available`] holds.
    pub fn available() -> Vec<Self> {
        Self::ALL.into_iter().filter(|b| b.is_available()).collect()
    }

    /// Those of [`Backend::MYSQL`] for which [`Backend::is_available`] holds.
    pub fn available_mysql() -> Vec<Self> {
        Self::MYSQL.into_iter().filter(|b| b.is_available()).collect()
    }

    /// Whether the programs that this backend needs are installed. If not, prints once that its
    /// tests are skipped.
    ///
    /// # Panics
    ///
    /// With `CI=true`, where a skip would let untested code through.
    pub fn is_available(self) -> bool {
        static ANNOUNCED: Mutex<Vec<Backend>> = Mutex::new(Vec::new());

        let mut programs = self.programs();
        let Some(missing) = programs.find(|name| servers::find_program(name).is_none()) else {
            return true;
        };
        let problem = format!("`{missing}` is not installed (scripts/test installs it)");
        assert!(
            !std::env::var("CI").is_ok_and(|ci| ci == "true"),
            "{problem}, and CI=true forbids skipping the tests on {self}"
        );
        let mut announced = ANNOUNCED.lock().expect("nothing panics under this lock");
        if !announced.contains(&self) {
            announced.push(self);
            // Not `eprintln!`, whose output the test harness hides when a test passes.
            let _ = writeln!(std::io::stderr(), "skipped: tests on {self}: {problem}");
        }
        false
    }

    /// The backend's name, as it appears in the names of tests.
    pub fn name(self) -> &'static str {
        match self {
            Self::Sqlite => "sqlite",
            Self::Postgres => "postgres",
            Self::PgBouncer => "pgbouncer",
            Self::MySql => "mysql",
            Self::MariaDb => "mariadb",
        }
    }

    /// Whether the database speaks Postgres's SQL, directly or through the pooler.
    pub fn is_postgres(self) -> bool {
        matches!(self, Self::Postgres | Self::PgBouncer)
    }

    /// Whether the database speaks MySQL's SQL, as MariaDB does too.
    pub fn is_mysql(self) -> bool {
        Self::MYSQL.contains(&self)
    }

    fn programs(self) -> impl Iterator<Item = &'static str> {
        let (server, pooler): (&[&str], _) = match self {
            Self::Sqlite => (&[], None),
            Self::Postgres => (&servers::Postgres::PROGRAMS, None),
            Self::PgBouncer => (&servers::Postgres::PROGRAMS, Some("pgbouncer")),
            Self::MySql => (&servers::MySql::PROGRAMS, None),
            Self::MariaDb => (&servers::MySql::MARIADB_PROGRAMS, None),
        };
        server.iter().copied().chain(pooler)
    }
}

impl fmt::Display for Backend {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}
