//! Takes the driver's connection on loopback, without TLS, and leads it to the server with TLS.
//!
//! Any process of this machine could connect there and use the client's certificate. So the driver
//! is given a random ticket, and a connection that does not begin with it goes no further.

use std::net::Ipv4Addr;
use std::sync::Arc;

use tokio::io::{AsyncRead, AsyncWrite, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};
use tokio::task::JoinSet;

use super::options::{Settings, Tunnel, tunnelled};
use super::{Endpoint, Owned, mysql, postgres};
use crate::address::{Protocol, Server};

const BUFFER: usize = 64 << 10;

pub(super) trait Duplex: AsyncRead + AsyncWrite + Send + Unpin {}
impl<T: AsyncRead + AsyncWrite + Send + Unpin> Duplex for T {}
pub(super) type Stream = Box<dyn Duplex>;

/// The driver's end, and what it must show.
pub(super) struct Client<'a> {
    pub stream: &'a mut TcpStream,
    ticket: &'a str,
}

impl Client<'_> {
    /// The driver's first message, with `real` in the place of the ticket.
    pub fn replace_ticket(&self, message: &[u8], real: &str) -> sqlx::Result<Vec<u8>> {
        let ticket = self.ticket.as_bytes();
        let at = message.windows(ticket.len()).position(|window| window == ticket);
        let at = at.ok_or_else(|| unexpected("another process connected to the tunnel"))?;
        Ok([&message[..at], real.as_bytes(), &message[at + ticket.len()..]].concat())
    }
}

pub(super) fn unexpected(what: &str) -> sqlx::Error {
    sqlx::Error::Protocol(what.to_owned())
}

pub(super) async fn send(to: &mut impl Duplex, bytes: &[u8]) -> sqlx::Result<()> {
    to.write_all(bytes).await?;
    Ok(to.flush().await?)
}

pub(super) async fn dial(server: &Server, endpoint: &Endpoint) -> sqlx::Result<Stream> {
    let Endpoint { host, address, .. } = endpoint;
    if let Some(address) = address {
        let stream = TcpStream::connect((*address, host.port)).await?;
        stream.set_nodelay(true)?;
        return Ok(Box::new(stream));
    }
    let path = match server.protocol {
        Protocol::Postgres => format!("{}/.s.PGSQL.{}", host.name, host.port),
        Protocol::MySql => host.name.clone(),
    };
    #[cfg(unix)]
    let stream: sqlx::Result<Stream> = Ok(Box::new(tokio::net::UnixStream::connect(path).await?));
    #[cfg(not(unix))]
    let stream = Err(sqlx::Error::InvalidArgument(format!("this system has no socket {path}")));
    stream
}

/// A listener on loopback, its port, and a ticket.
fn listen() -> std::io::Result<(TcpListener, u16, String)> {
    let listener = std::net::TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
    listener.set_nonblocking(true)?;
    let port = listener.local_addr()?.port();
    Ok((TcpListener::from_std(listener)?, port, uuid::Uuid::new_v4().simple().to_string()))
}

/// Connects to the server and sees the driver through as much of signing in as concerns TLS.
async fn handshake(
    server: &Server,
    endpoint: &Endpoint,
    client: Client<'_>,
) -> sqlx::Result<Stream> {
    client.stream.set_nodelay(true)?;
    match server.protocol {
        Protocol::Postgres => postgres::handshake(server, endpoint, client).await,
        Protocol::MySql => mysql::handshake(server, endpoint, client).await,
    }
}

async fn forward(mut client: TcpStream, mut server: Stream) {
    // The driver sees any failure as the end of its connection.
    let _ =
        tokio::io::copy_bidirectional_with_sizes(&mut client, &mut server, BUFFER, BUFFER).await;
}

/// One connection, through a tunnel of its own.
pub(super) async fn connect(server: &Server, endpoint: &Endpoint) -> sqlx::Result<(Owned, Tunnel)> {
    let (listener, port, ticket) = listen()?;
    let leading = async {
        let (mut stream, _) = listener.accept().await?;
        let client = Client { stream: &mut stream, ticket: &ticket };
        let upstream = handshake(server, endpoint, client).await?;
        Ok(Tunnel(tokio::spawn(forward(stream, upstream))))
    };
    tokio::try_join!(tunnelled(server, endpoint, port, &ticket).connect(), leading)
}

/// A tunnel for any number of connections, each to whichever host will do then.
pub(super) fn spawn_shared(server: Arc<Server>) -> (Settings, Option<Tunnel>) {
    let first = server.endpoint(&server.hosts[0], None);
    let Ok((listener, port, ticket)) = listen() else {
        // Nothing listens at port 0, so each connection fails, and none is less safe than was asked.
        return (tunnelled(&server, &first, 0, ""), None);
    };
    let settings = tunnelled(&server, &first, port, &ticket);
    let task = tokio::spawn(async move {
        let mut connections = JoinSet::new();
        loop {
            match listener.accept().await {
                Ok((stream, _)) => {
                    connections.spawn(serve(Arc::clone(&server), stream, ticket.clone()));
                }
                // As when the process has run out of files.
                Err(_) => tokio::time::sleep(std::time::Duration::from_millis(100)).await,
            }
            while connections.try_join_next().is_some() {}
        }
    });
    (settings, Some(Tunnel(task)))
}

async fn serve(server: Arc<Server>, mut stream: TcpStream, ticket: String) {
    let connected = async {
        let (trial, endpoint) = server.open().await?;
        trial.close().await;
        let client = Client { stream: &mut stream, ticket: &ticket };
        let connecting = handshake(&server, &endpoint, client);
        let connected = tokio::time::timeout(server.connect_timeout(), connecting).await;
        let connected = connected.unwrap_or_else(|_| Err(super::no_answer()));
        connected.map_err(|error| server.explain(error, &endpoint))
    };
    match connected.await {
        Ok(upstream) => forward(stream, upstream).await,
        Err(error) => {
            let refusal = match server.protocol {
                Protocol::Postgres => postgres::refusal(&error.to_string()),
                Protocol::MySql => mysql::refusal(&error.to_string()),
            };
            // Closing with the driver's message unread would reset the connection, and lose the words.
            if send(&mut stream, &refusal).await.is_ok() {
                let mut nowhere = tokio::io::sink();
                let draining = tokio::io::copy(&mut stream, &mut nowhere);
                let _ = tokio::time::timeout(server.connect_timeout(), draining).await;
            }
        }
    }
}
