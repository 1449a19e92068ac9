//! A connection of Oblivio's own, to a file or to a server.

use futures_util::future::BoxFuture;
use sqlx::{Connection as _, SqliteConnection};

use super::link::sqlite;
use super::monitored::MonitoredConnection;
use crate::address::{Address, Location};
use crate::error::Result;
use crate::link::Link;
use crate::session::Session;

/// An open connection to the application's database.
pub struct Connection {
    owned: Owned,
    address: Address,
}

enum Owned {
    File(SqliteConnection),
    Server(Box<MonitoredConnection>),
}

impl Connection {
    /// Connects. A missing SQLite file is an error and is not created.
    pub fn open(address: &Address) -> BoxFuture<'_, Result<Self>> {
        Box::pin(async move {
            let opened = match &address.0 {
                Location::Sqlite { path, read_only } => {
                    sqlite::connect(path, *read_only).await.map(Owned::File)
                }
                Location::Server(server) => {
                    MonitoredConnection::open(server).await.map(Box::new).map(Owned::Server)
                }
            };
            let owned = opened.map_err(|error| error.during("open", &address.identity()))?;
            Ok(Self { owned, address: address.clone() })
        })
    }

    /// Whether another connection to its server has fallen silent since this one was opened. It
    /// probably has too, which would take a while to find out.
    pub fn is_suspect(&self) -> bool {
        matches!(&self.owned, Owned::Server(monitored) if monitored.is_suspect())
    }

    /// Lends the connection out for some work.
    pub fn session(&mut self) -> Session<'_> {
        let link: &mut dyn Link = match &mut self.owned {
            Owned::File(connection) => connection,
            Owned::Server(monitored) => &mut **monitored,
        };
        Session::new(link, self.address.on_server().and_then(|server| server.schemas.as_deref()))
    }

    /// Lends it out again, inside the write transaction that an earlier session began.
    pub fn resume(&mut self) -> Session<'_> {
        self.session().still_writing()
    }

    /// Closes it. Whatever was not committed is rolled back.
    pub fn close(self) -> BoxFuture<'static, ()> {
        Box::pin(async move {
            match self.owned {
                // The work is done or has failed by now, so a failure here changes nothing.
                Owned::File(connection) => drop(connection.close().await),
                Owned::Server(monitored) => monitored.close().await,
            }
        })
    }
}
