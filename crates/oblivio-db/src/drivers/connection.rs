//! A connection of Oblivio's own, to a file or to a server.

use futures_util::future::BoxFuture;
use sqlx::{Connection as _, SqliteConnection};

use super::link::sqlite;
use super::monitored::MonitoredConnection;
use crate::address::{Address, Location};
use crate::error::Result;
use crate::link::{DatabaseKind, Link, LinkError, Request, Visit};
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

impl Owned {
    fn link(&mut self) -> &mut dyn Link {
        match self {
            Self::File(connection) => connection,
            Self::Server(monitored) => &mut **monitored,
        }
    }
}

fn schemas(address: &Address) -> Option<&str> {
    address.on_server().and_then(|server| server.schemas.as_deref())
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
        Session::new(self.owned.link(), schemas(&self.address))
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

/// A connection to one of a policy's other databases. It is made for its first statement, so work that
/// does not need that database goes on while it is down.
pub struct LazyConnection {
    name: String,
    schemas: Option<String>,
    link: LazyLink,
}

struct LazyLink {
    address: Result<Address>,
    connection: Option<Connection>,
}

impl LazyConnection {
    /// It connects to nothing yet. If there is no `address`, each statement fails with that error.
    pub fn new(name: &str, address: Result<Address>) -> Self {
        let schemas = address.as_ref().ok().and_then(schemas).map(str::to_owned);
        Self { name: name.to_owned(), schemas, link: LazyLink { address, connection: None } }
    }

    /// Lends the connection out for some work.
    pub fn session(&mut self) -> Session<'_> {
        Session::new(&mut self.link, self.schemas.as_deref()).named(&self.name)
    }

    /// Closes it, if it was made.
    pub async fn close(self) {
        if let Some(connection) = self.link.connection {
            connection.close().await;
        }
    }
}

impl LazyLink {
    fn open_link(&mut self) -> Option<&mut dyn Link> {
        Some(self.connection.as_mut()?.owned.link())
    }
}

impl Link for LazyLink {
    fn kind(&self) -> DatabaseKind {
        self.address.as_ref().map_or(DatabaseKind::Sqlite, Address::kind)
    }

    fn run<'a>(
        &'a mut self,
        request: Request,
        visit: Visit<'a>,
    ) -> BoxFuture<'a, Result<u64, LinkError>> {
        Box::pin(async move {
            let connection = match self.connection.take() {
                Some(connection) => connection,
                None => Connection::open(self.address.as_ref().map_err(Clone::clone)?).await?,
            };
            self.connection.insert(connection).owned.link().run(request, visit).await
        })
    }

    fn set_in_transaction(&mut self, is_open: bool) {
        self.open_link().into_iter().for_each(|link| link.set_in_transaction(is_open));
    }

    fn expect_instance(&mut self, instance: &str) {
        self.open_link().into_iter().for_each(|link| link.expect_instance(instance));
    }

    fn reconnect(&mut self) -> BoxFuture<'_, bool> {
        self.open_link().map_or_else(|| Box::pin(async { false }) as _, |link| link.reconnect())
    }
}
