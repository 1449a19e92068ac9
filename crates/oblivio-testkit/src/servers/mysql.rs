//! The MySQL server and the MariaDB server that all the tests of one process share.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use anyhow::{Result, anyhow};
use sqlx::mysql::{MySqlConnectOptions, MySqlSslMode};

use super::programs::{command, shell_word, unpacked_prefix};
use super::supervisor::{Recipe, Supervised};
use super::template;
use crate::Connection;

/// What sets one of the two servers apart from the other.
struct Flavour {
    name: &'static str,
    server: &'static str,
    /// The program that makes a data folder.
    installer: &'static str,
    install_options: &'static [&'static str],
    options: &'static [&'static str],
}

const MYSQL: Flavour = Flavour {
    name: "MySQL",
    server: "mysql-server",
    installer: "mysql-server",
    // With a smaller log, it waits for checkpoints.
    install_options: &["--initialize-insecure", "--innodb-redo-log-capacity=32M"],
    options: &["--mysqlx=OFF", "--innodb-redo-log-capacity=32M"],
};

const MARIADB: Flavour = Flavour {
    name: "MariaDB",
    server: "mariadbd",
    installer: "mariadb-install-db",
    install_options: &[
        "--auth-root-authentication-method=normal",
        "--skip-test-db",
        "--innodb-log-file-size=16M",
        "--debug-no-sync",
    ],
    options: &[
        "--innodb-log-file-size=16M",
        "--debug-no-sync",
        // As Debian's settings have it. Without them it is Latin-1.
        "--character-set-server=utf8mb4",
        "--collation-server=utf8mb4_general_ci",
    ],
};

/// For both servers, and for both installers.
const OPTIONS: [&str; 7] = [
    "--skip-name-resolve",
    "--skip-log-bin",
    "--performance-schema=OFF",
    "--innodb-flush-log-at-trx-commit=0",
    "--innodb-flush-method=nosync",
    "--innodb-doublewrite=OFF",
    // The kernel has only so many contexts for it, which servers side by side would use up.
    "--innodb-use-native-aio=OFF",
];

const SOCKET: &str = "server.sock";

/// Has the kit's own connections read quotes, `||` and backslashes as SQLite and Postgres do, so
/// that one script serves every backend.
const STANDARD_SQL: &str =
    "SET sql_mode = concat(@@sql_mode, ',ANSI_QUOTES,PIPES_AS_CONCAT,NO_BACKSLASH_ESCAPES')";

/// A MySQL or MariaDB server on loopback that asks for passwords.
///
/// It has its default `sql_mode`, and a default collation that ignores case and accents:
/// `utf8mb4_0900_ai_ci` on MySQL and `utf8mb4_general_ci` on MariaDB. Only MySQL offers TLS.
pub struct MySql {
    server: Supervised,
    password: String,
}

impl MySql {
    /// The superuser's name.
    pub const USER: &str = "root";

    pub(crate) const PROGRAMS: [&str; 1] = [MYSQL.server];
    pub(crate) const MARIADB_PROGRAMS: [&str; 2] = [MARIADB.server, MARIADB.installer];

    /// The process's MySQL server, started on the first call.
    pub fn shared() -> Result<&'static Self> {
        static SHARED: LazyLock<Result<MySql>> = LazyLock::new(|| MySql::start(&MYSQL));
        SHARED.as_ref().map_err(|error| anyhow!("cannot start MySQL: {error:#}"))
    }

    /// The process's MariaDB server, started on the first call.
    pub fn shared_mariadb() -> Result<&'static Self> {
        static SHARED: LazyLock<Result<MySql>> = LazyLock::new(|| MySql::start(&MARIADB));
        SHARED.as_ref().map_err(|error| anyhow!("cannot start MariaDB: {error:#}"))
    }

    /// The server's port on 127.0.0.1.
    pub fn port(&self) -> u16 {
        self.server.port()
    }

    /// The superuser's password. It is random, so finding it in some output proves a leak.
    pub fn password(&self) -> &str {
        &self.password
    }

    /// The authority that MySQL made for itself, in PEM. The certificate that it signed names no host.
    pub fn authority(&self) -> PathBuf {
        self.server.folder().join("data/ca.pem")
    }

    /// Starts a MySQL server beside the shared one, which lasts as long as the process.
    pub fn another() -> Result<&'static Self> {
        Ok(Box::leak(Box::new(Self::start(&MYSQL)?)))
    }

    /// Connects as the superuser, in a session that reads standard SQL.
    pub(crate) fn connect(&self, database: &str) -> Result<Connection> {
        connect_locally(&self.server, database)
    }

    fn start(flavour: &Flavour) -> Result<Self> {
        let password: String = std::iter::repeat_with(fastrand::alphanumeric).take(24).collect();
        let server = Supervised::start_database(
            Some(&flavour.template()?),
            |port| flavour.recipe(port, &password),
            |server| connect_locally(server, "mysql").map(drop),
        )?;
        Ok(Self { server, password })
    }
}

impl Flavour {
    /// A folder that holds a new data folder, `data`. To make one takes several times as long as to
    /// start the server.
    fn template(&self) -> Result<PathBuf> {
        let version = command(self.server)?.args(["--no-defaults", "--version"]).output()?.stdout;
        let identity = (version, self.install_options, OPTIONS);
        template::cached(&self.name.to_lowercase(), identity, |folder| self.installer(folder))
    }

    fn installer(&self, folder: &Path) -> Result<Command> {
        let mut installer = command(self.installer)?;
        installer.arg("--no-defaults").arg(format!("--datadir={}", folder.join("data").display()));
        installer.args(self.install_options).args(OPTIONS);
        if let Some(prefix) = unpacked_prefix(self.installer) {
            installer.arg(format!("--basedir={}", prefix.display()));
        }
        Ok(installer)
    }

    fn recipe(&self, port: u16, password: &str) -> Result<Recipe> {
        // Without names resolved, `root@localhost`, which has no password, is for the socket only.
        let account = format!("'{}'@'127.0.0.1'", MySql::USER);
        let accounts = format!(
            "DROP USER IF EXISTS {account};\n\
             CREATE USER {account} IDENTIFIED BY '{password}';\n\
             GRANT ALL ON *.* TO {account} WITH GRANT OPTION;\n"
        );
        let server = shell_word(self.server)?;
        let options = [self.options, &OPTIONS].concat().join(" ");
        Ok(Recipe {
            files: vec![("accounts.sql", accounts)],
            // So that each server gets an id of its own.
            prepare: "rm -f data/auto.cnf".to_owned(),
            serve: format!(
                "{server} --no-defaults --datadir=\"$PWD/data\" --tmpdir=\"$PWD\" \
                   --socket=\"$PWD/{SOCKET}\" --init-file=\"$PWD/accounts.sql\" \
                   --bind-address=127.0.0.1 --port={port} --max-connections=300 \
                   --default-time-zone=+00:00 {options}"
            ),
        })
    }
}

/// Uses the socket in the server's private folder: a password and TLS are slow in a debug build,
/// and the kit opens a connection for every call.
fn connect_locally(server: &Supervised, database: &str) -> Result<Connection> {
    let options = MySqlConnectOptions::new()
        .socket(server.folder().join(SOCKET))
        .ssl_mode(MySqlSslMode::Disabled)
        .username(MySql::USER)
        .database(database);
    let mut connection = Connection::mysql(&options)?;
    connection.execute(STANDARD_SQL)?;
    Ok(connection)
}
