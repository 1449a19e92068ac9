//! A streaming replica of the shared Postgres server.

use std::path::Path;
use std::time::Duration;

use anyhow::Result;

use super::Postgres;
use super::programs::{command, shell_word};
use super::supervisor::{Recipe, Supervised};
use crate::{Connection, Running};

/// A hot standby that follows [`Postgres::shared`], and stops when this is dropped.
pub struct Replica {
    primary: &'static Postgres,
    server: Supervised,
}

impl Replica {
    /// Copies the server as it is now, with `pg_basebackup`, and starts to follow it.
    pub fn start() -> Result<Self> {
        let primary = Postgres::shared()?;
        let server = Supervised::start_database(
            None,
            |port| recipe(primary, port),
            |server| connect(primary, server).map(drop),
        )?;
        Ok(Self { primary, server })
    }

    /// Starts `pg_receivewal`, which follows the server as a replica does, but replays nothing.
    pub fn archiver(folder: &Path) -> Result<Running> {
        let primary = Postgres::shared()?;
        let source = url(primary, primary.port());
        Running::start(
            command("pg_receivewal")?.args(["--synchronous", "-d", &source, "-D"]).arg(folder),
        )
    }

    /// The URL of the replica's copy of the database at `url`, which must be on the shared server.
    pub fn url_of(&self, url: &str) -> String {
        let port = |port: u16| format!(":{port}/");
        url.replace(&port(self.primary.port()), &port(self.server.port()))
    }

    /// Stops applying the primary's changes. Queries are still answered.
    pub fn pause(&self) -> Result<()> {
        let mut replica = connect(self.primary, &self.server)?;
        replica.execute("SELECT pg_wal_replay_pause()")?;
        while replica.holds("SELECT pg_get_wal_replay_pause_state() = 'pause requested'")? {
            std::thread::sleep(Duration::from_millis(5));
        }
        Ok(())
    }

    /// Lets it catch up, without waiting for that.
    pub fn resume(&self) -> Result<()> {
        connect(self.primary, &self.server)?.execute("SELECT pg_wal_replay_resume()")
    }
}

fn recipe(primary: &Postgres, port: u16) -> Result<Recipe> {
    let (backup, postgres) = (shell_word("pg_basebackup")?, shell_word("postgres")?);
    let source = url(primary, primary.port());
    Ok(Recipe {
        files: Vec::new(),
        // Every database that another test drops forces a checkpoint. Without a slot, that could
        // remove log which the replica has yet to fetch.
        prepare: format!(
            "{backup} -d '{source}' -D data --write-recovery-conf --checkpoint=fast --no-sync \
               --no-manifest --create-slot --slot=replica_{port}"
        ),
        serve: format!("{postgres} -D data -p {port} -k \"$PWD\" -c ssl=off"),
    })
}

fn url(primary: &Postgres, port: u16) -> String {
    let (user, password) = (Postgres::USER, primary.password());
    format!("postgres://{user}:{password}@127.0.0.1:{port}/postgres?sslmode=disable")
}

fn connect(primary: &Postgres, replica: &Supervised) -> Result<Connection> {
    Connection::open(&url(primary, replica.port()))
}
