//! Wakes the pulls that wait. One task asks the storage for all of them, and only while one waits.

use std::collections::HashSet;
use std::sync::{Arc, Once, Weak};

use tokio::sync::{Notify, broadcast};
use tokio::time::timeout;
use tokio_util::sync::CancellationToken;

use super::error::Result;
use super::storage::Scope;
use super::{Inner, Server};

/// The scopes that have changes. `None` stands for all.
type Message = Option<Arc<HashSet<Scope>>>;

pub(super) struct Notifier {
    sender: broadcast::Sender<Message>,
    poll_now: Arc<Notify>,
    started: Once,
    ended: CancellationToken,
}

impl Default for Notifier {
    fn default() -> Self {
        let (poll_now, ended) = Default::default();
        Self { sender: broadcast::Sender::new(64), poll_now, started: Once::new(), ended }
    }
}

impl Notifier {
    /// Makes these pulls check their session and read again.
    pub fn wake(&self, scopes: Option<Vec<Scope>>) {
        // It fails only if none waits.
        let _ = self.sender.send(scopes.map(|scopes| Arc::new(HashSet::from_iter(scopes))));
    }
}

pub(super) struct Listener(broadcast::Receiver<Message>, CancellationToken);

impl Listener {
    /// Returns false if the server stops waiting first.
    pub async fn wait_for(&mut self, scopes: &[Scope]) -> bool {
        let heard = async {
            // One that has fallen behind has missed something, and looks again too.
            while let Ok(Some(changed)) = self.0.recv().await {
                if scopes.iter().any(|scope| changed.contains(scope)) {
                    break;
                }
            }
        };
        self.1.run_until_cancelled(heard).await.is_some()
    }
}

impl Server {
    /// Makes waiting pulls answer now, and keeps later ones from waiting. Call it when the process
    /// is told to stop, since an HTTP server finishes its requests first.
    pub fn stop_waiting(&self) {
        self.0.notifier.ended.cancel();
    }

    pub(super) fn listen(&self) -> Listener {
        let notifier = &self.0.notifier;
        let listener = Listener(notifier.sender.subscribe(), notifier.ended.clone());
        notifier.started.call_once(|| {
            let watching = watch(Arc::downgrade(&self.0), Arc::clone(&notifier.poll_now));
            tokio::spawn(notifier.ended.clone().run_until_cancelled_owned(watching));
        });
        listener
    }

    /// Follows a commit. If it fails, the next pull publishes instead.
    pub(super) async fn announce(&self) {
        if let Err(error) = self.0.storage.publish().await {
            self.log(&error);
        }
        self.0.notifier.poll_now.notify_one();
    }

    async fn poll(&self, seen: Option<i64>) -> Result<i64> {
        self.0.storage.publish().await?;
        let (head, scopes) = self.0.storage.news(seen).await?;
        if seen != Some(head) {
            self.0.notifier.wake(scopes);
        }
        Ok(head)
    }
}

async fn watch(server: Weak<Inner>, poll_now: Arc<Notify>) {
    let (mut seen, mut is_failing) = (None, false);
    while let Some(server) = server.upgrade().map(Server) {
        if server.0.notifier.sender.receiver_count() > 0 {
            let polled = server.poll(seen).await;
            if let (Err(error), false) = (&polled, is_failing) {
                server.log(error);
            }
            (is_failing, seen) = (polled.is_err(), polled.ok().or(seen));
        }
        let period = server.0.options.poll_every;
        drop(server);
        let _ = timeout(period, poll_now.notified()).await;
    }
}
