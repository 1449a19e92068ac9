//! A pooler in transaction mode, in front of the shared Postgres server.

use std::sync::LazyLock;

use anyhow::{Result, anyhow};

use super::Postgres;
use super::programs::shell_word;
use super::supervisor::{Recipe, Supervised};
use crate::Connection;

pub(crate) struct PgBouncer(Supervised);

impl PgBouncer {
    /// The process's pooler, started on the first call.
    pub fn shared() -> Result<&'static Self> {
        static SHARED: LazyLock<Result<PgBouncer>> = LazyLock::new(PgBouncer::start);
        SHARED.as_ref().map_err(|error| anyhow!("cannot start PgBouncer: {error:#}"))
    }

    pub fn port(&self) -> u16 {
        self.0.port()
    }

    fn start() -> Result<Self> {
        let postgres = Postgres::shared()?;
        let (user, password) = (Postgres::USER, postgres.password());
        let recipe = |port| {
            Ok(Recipe {
                files: vec![
                    ("pgbouncer.ini", config(port, postgres.port())),
                    ("users", format!("\"{user}\" \"{password}\"\n")),
                ],
                prepare: "true".to_owned(),
                serve: format!("{} pgbouncer.ini", shell_word("pgbouncer")?),
            })
        };
        let probe = |pooler: &Supervised| {
            let port = pooler.port();
            let url = format!("postgres://{user}:{password}@127.0.0.1:{port}/postgres");
            Connection::open(&url)?.execute("SELECT 1")
        };
        Supervised::start(recipe, probe).map(Self)
    }
}

fn config(port: u16, postgres_port: u16) -> String {
    let user = Postgres::USER;
    format!(
        "\
[databases]
; `auth_user` looks up the roles that tests create later.
* = host=127.0.0.1 port={postgres_port} auth_user={user}

[pgbouncer]
listen_addr = 127.0.0.1
listen_port = {port}
unix_socket_dir =
auth_type = scram-sha-256
auth_file = users
pool_mode = transaction
default_pool_size = 4
max_client_conn = 300
autodb_idle_timeout = 60
server_login_retry = 0.2
log_connections = 0
log_disconnections = 0
; A lone client would get the same server connection every time, and could rely on its state
; unnoticed. Wiping that state after each transaction makes the fault show on every run.
server_reset_query = DISCARD ALL
server_reset_query_always = 1
"
    )
}
