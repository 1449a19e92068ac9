//! A connection to a server, on which neither end waits for one that has gone.
//!
//! The server ends a transaction whose client has said nothing for [`LONGEST_IDLE`], so a frozen
//! process loses its locks. A healthy one that waits for something else pings meanwhile.
//!
//! A statement may take any time, and a silent connection looks just the same. So while no answer
//! comes, the server is asked over a new connection whether it is working on that statement.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::time::{Duration, Instant};

use futures_util::future::BoxFuture;
use oblivio_core::value::Value;
use tokio::sync::Mutex;
use tokio::task::JoinHandle;
use tokio::time::{sleep, timeout};

use super::server::{Endpoint, ServerConnection};
use crate::address::Server;
use crate::dialect::LONGEST_IDLE;
use crate::error::{Error, ErrorKind, Result};
use crate::link::{DatabaseKind, Link, LinkError, Request, Visit};

/// How often an idle transaction pings, and how often a statement with no answer is asked after.
const PING_INTERVAL: Duration = Duration::from_secs(5);
/// A connection is given up when nothing has spoken for it for so long, and twice against it.
const LONGEST_SILENCE: Duration = Duration::from_secs(20);
/// The same, if the server is there but has no room for the question.
const LONGEST_UNKNOWN: Duration = Duration::from_secs(15 * 60);

pub(crate) struct MonitoredConnection {
    server: Arc<Server>,
    endpoint: Endpoint,
    shared: Arc<Shared>,
    pinger: JoinHandle<()>,
    /// Tells its statements from all others that the server runs.
    name: String,
    /// The server's own number for it.
    number: Option<i64>,
    /// [`Server::silences`] when it was opened.
    silences: u64,
    /// Whether the last request came so late that the server may have ended the connection.
    was_late: bool,
    /// What [`Session::instance`](crate::Session::instance) has said, if it was asked.
    instance: Option<String>,
}

struct Shared {
    /// The connection until it is closed or given up, and when it was last used.
    remote: Mutex<(Option<ServerConnection>, Instant)>,
    is_in_transaction: AtomicBool,
}

/// What the server says of a statement.
enum Activity {
    Working,
    /// It has no such statement, or does not answer either.
    Absent,
    Unknown,
}

fn silent() -> Error {
    Error::new(
        ErrorKind::Disconnected,
        "the connection fell silent, as after a failover, and was given up: the server did not \
         answer, and is not working on the statement",
    )
}

impl Drop for MonitoredConnection {
    fn drop(&mut self) {
        self.pinger.abort();
    }
}

impl Link for MonitoredConnection {
    fn kind(&self) -> DatabaseKind {
        self.server.protocol.kind()
    }

    fn run<'a>(
        &'a mut self,
        request: Request,
        visit: Visit<'a>,
    ) -> BoxFuture<'a, Result<u64, LinkError>> {
        Box::pin(self.run_unless_silent(request, visit))
    }

    fn set_in_transaction(&mut self, is_open: bool) {
        self.shared.is_in_transaction.store(is_open, Relaxed);
    }

    fn expect_instance(&mut self, instance: &str) {
        self.instance = Some(instance.to_owned());
    }

    fn reconnect(&mut self) -> BoxFuture<'_, bool> {
        Box::pin(self.reopen_if_late())
    }
}

impl MonitoredConnection {
    pub async fn open(server: &Arc<Server>) -> Result<Self> {
        let (remote, endpoint) = server.open().await?;
        Ok(Self::new(server, endpoint, remote).await)
    }

    async fn new(server: &Arc<Server>, endpoint: Endpoint, mut remote: ServerConnection) -> Self {
        let mut number = None;
        // A proxy may refuse to tell. If the connection has failed, the next request finds that out.
        if let Some(query) = server.dialect().connection_number()
            && let Ok(Ok(told)) = timeout(LONGEST_SILENCE, remote.value(query.to_owned())).await
        {
            number = told.as_int();
        }
        let remote = Mutex::new((Some(remote), Instant::now()));
        let shared = Arc::new(Shared { remote, is_in_transaction: AtomicBool::new(false) });
        Self {
            server: Arc::clone(server),
            endpoint,
            pinger: tokio::spawn(ping_while_idle(Arc::clone(&shared))),
            shared,
            name: format!("{:016x}", uuid::Uuid::new_v4().as_u64_pair().1),
            number,
            silences: server.silences.load(Relaxed),
            was_late: false,
            instance: None,
        }
    }

    /// Whether a connection to its server has fallen silent since it was opened.
    pub fn is_suspect(&self) -> bool {
        self.silences != self.server.silences.load(Relaxed)
    }

    /// Connects again, if the last request failed because this process had kept the server waiting.
    async fn reopen_if_late(&mut self) -> bool {
        if !self.was_late {
            return false;
        }
        let Ok(mut remote) = self.server.open_at(&self.endpoint).await else { return false };
        let query = self.server.dialect().identity().to_owned();
        let Ok(Ok(instance)) = timeout(PING_INTERVAL, remote.value(query)).await else {
            return false;
        };
        let instance = instance.to_text();
        if self.instance.as_ref().is_some_and(|expected| *expected != instance) {
            return false;
        }
        *self = Self::new(&self.server, self.endpoint.clone(), remote).await;
        self.instance = Some(instance);
        true
    }

    async fn run_unless_silent(
        &mut self,
        mut request: Request,
        visit: Visit<'_>,
    ) -> Result<u64, LinkError> {
        request.label(&self.name);
        let (rows, mut was_late) = (AtomicU64::new(0), false);
        let mut count = |row| {
            rows.fetch_add(1, Relaxed);
            visit(row)
        };
        let exchanging = async {
            let (remote, used_at) = &mut *self.shared.remote.lock().await;
            was_late = used_at.elapsed() > 2 * PING_INTERVAL;
            let link = remote.as_mut().ok_or_else(silent)?.link();
            let result = link.run(request, &mut count).await;
            *used_at = Instant::now();
            result
        };
        let result = tokio::select! {
            biased;
            result = exchanging => Some(result),
            () = self.silence(&rows) => None,
        };
        self.was_late = was_late && result.is_some();
        if let Some(result) = result {
            return result;
        }
        self.server.silences.fetch_add(1, Relaxed);
        self.pinger.abort();
        self.shared.remote.lock().await.0 = None;
        Err(silent().into())
    }

    /// Completes once it is clear that no answer will come.
    async fn silence(&self, rows: &AtomicU64) {
        let (mut heard_at, mut seen, mut denials) = (Instant::now(), 0, 0);
        loop {
            sleep(PING_INTERVAL).await;
            let activity =
                if rows.load(Relaxed) == seen { self.ask().await } else { Activity::Working };
            match activity {
                Activity::Absent if rows.load(Relaxed) == seen => denials += 1,
                Activity::Unknown if rows.load(Relaxed) == seen => {}
                _ => (heard_at, seen, denials) = (Instant::now(), rows.load(Relaxed), 0),
            }
            let quiet = heard_at.elapsed();
            if quiet >= LONGEST_SILENCE && denials >= 2 || quiet >= LONGEST_UNKNOWN {
                return;
            }
        }
    }

    /// Asks at the same address, since the host's name may lead to another server by now.
    async fn ask(&self) -> Activity {
        let query = self.server.dialect().is_working_on(&self.name, self.number);
        let Some(query) = query else { return Activity::Unknown };
        let mut remote = match self.server.open_at(&self.endpoint).await {
            Ok(remote) => remote,
            // It refuses, as when it has too many connections or the password has changed.
            Err(sqlx::Error::Database(_)) => return Activity::Unknown,
            Err(_) => return Activity::Absent,
        };
        let answer = timeout(PING_INTERVAL, remote.value(query)).await;
        remote.close().await;
        match answer {
            Ok(Ok(Value::Int(1))) => Activity::Working,
            Ok(Ok(Value::Int(0))) => Activity::Absent,
            Ok(Err(LinkError::Other(error))) if error.kind == ErrorKind::Disconnected => {
                Activity::Absent
            }
            // A pooler may have let it in, and have no connection to the server to spare.
            _ => Activity::Unknown,
        }
    }

    pub async fn close(self) {
        self.pinger.abort();
        let remote = self.shared.remote.lock().await.0.take();
        if let Some(remote) = remote {
            remote.close().await;
        }
    }
}

async fn ping_while_idle(shared: Arc<Shared>) {
    const { assert!(2 * PING_INTERVAL.as_secs() < LONGEST_IDLE.as_secs()) };
    loop {
        sleep(PING_INTERVAL).await;
        if shared.is_in_transaction.load(Relaxed)
            && let Ok(mut guard) = shared.remote.try_lock()
            && let (Some(remote), used_at) = &mut *guard
        {
            match remote.ping().await {
                Ok(()) => *used_at = Instant::now(),
                // The next request finds that out.
                Err(_) => return,
            }
        }
    }
}
