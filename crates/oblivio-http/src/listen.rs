//! Takes connections, and lets none of them stall for long.

use std::convert::Infallible;
use std::net::SocketAddr;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::body::Body;
use axum::response::IntoResponse;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::server::graceful::GracefulShutdown;
use tokio::net::TcpListener;
use tokio::sync::Semaphore;
use tokio_io_timeout::TimeoutStream;
use tower::ServiceExt;

use crate::problem::finish;
use crate::receive::receive;

const MOST_CONNECTIONS: usize = 10_000;
/// Room for a token with many claims, and for an application's cookies.
const LARGEST_HEAD: usize = 64 << 10;

/// The other end of a connection. [`serve`] adds it to each request's extensions.
#[derive(Clone, Copy, Debug)]
pub struct Peer(pub SocketAddr);

/// Serves until `stop` completes, and then until the requests that have begun are answered.
///
/// A client has `time_limit` for its head, for its body and for each write. A connection that
/// cannot be taken is reported to `warn`.
pub async fn serve(
    (listener, router): (TcpListener, Router),
    time_limit: Duration,
    warn: impl Fn(String),
    stop: impl Future<Output = ()>,
) {
    let mut stop = pin!(stop);
    let (connections, room) = (GracefulShutdown::new(), Arc::new(Semaphore::new(MOST_CONNECTIONS)));
    let mut http = http1::Builder::new();
    http.timer(TokioTimer::new()).header_read_timeout(time_limit).max_buf_size(LARGEST_HEAD);
    loop {
        let (place, accepted) = tokio::select! {
            () = &mut stop => break,
            next = async { (Arc::clone(&room).acquire_owned().await, listener.accept().await) } => next,
        };
        let (stream, peer) = match accepted {
            Ok(accepted) => accepted,
            Err(error) => {
                // As when the process has run out of files.
                warn(format!("cannot take a connection: {error}"));
                tokio::time::sleep(Duration::from_millis(100)).await;
                continue;
            }
        };
        let _ = stream.set_nodelay(true);
        let (mut stream, router) = (TimeoutStream::new(stream), router.clone());
        stream.set_write_timeout(Some(time_limit));
        let service = service_fn(move |mut request: hyper::Request<_>| {
            request.extensions_mut().insert(Peer(peer));
            let router = router.clone();
            async move {
                let response = match receive(request.map(Body::new), time_limit).await {
                    Ok(request) => router.oneshot(request).await?,
                    Err(problem) => problem.into_response(),
                };
                Ok::<_, Infallible>(finish(response))
            }
        });
        let connection =
            connections.watch(http.serve_connection(TokioIo::new(Box::pin(stream)), service));
        // A failed connection concerns only its client, so it is not logged.
        tokio::spawn(async move { drop((connection.await, place)) });
    }
    drop(listener);
    connections.shutdown().await;
}
