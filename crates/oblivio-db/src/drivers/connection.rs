//! A connection of Oblivio's own, to a file or to a server.

use sqlx::{Connection as _, SqliteConnection};

use crate::address::{Address, Location};
use crate::dialect::sqlite;
use crate::error::Result;
use crate::exchange::Driver;
use crate::session::{Session, Wire};
use crate::watched::Watched;

/// An open connection to the application's database.
pub struct Connection {
    owned: Owned,
    address: Address,
}

enum Owned {
    File(SqliteConnection),
    Server(Box<Watched>),
}

impl Connection {
    /// Connects. A missing SQLite file is an error and is not created.
    pub async fn open(address: &Address) -> Result<Self> {
        let opened = match &address.0 {
            Location::Sqlite { path, read_only } => {
                sqlite::connect(path, *read_only).await.map(Owned::File)
            }
            Location::Server(server) => {
                Watched::open(server).await.map(Box::new).map(Owned::Server)
            }
        };
        let owned = opened.map_err(|error| error.during("open", &address.identity()))?;
        Ok(Self { owned, address: address.clone() })
    }

    /// Whether another connection to its server has fallen silent since this one was opened. It
    /// probably has too, which would take a while to find out.
    pub fn is_suspect(&self) -> bool {
        matches!(&self.owned, Owned::Server(watched) if watched.is_suspect())
    }

    /// Lends the connection out for some work.
    pub fn session(&mut self) -> Session<'_> {
        let wire = match &mut self.owned {
            Owned::File(connection) => Wire::Plain(Driver::Sqlite(connection)),
            Owned::Server(watched) => Wire::Watched(watched),
        };
        Session::new(wire, self.address.on_server().and_then(|server| server.schemas.as_deref()))
    }

    /// Lends it out again, inside the write transaction that an earlier session began.
    pub fn resume(&mut self) -> Session<'_> {
        self.session().still_writing()
    }

    /// Says goodbye. Whatever was not committed is rolled back.
    pub async fn close(self) {
        match self.owned {
            // The work is done or has failed by now, so a failure here changes nothing.
            Owned::File(connection) => drop(connection.close().await),
            Owned::Server(watched) => watched.close().await,
        }
    }
}
