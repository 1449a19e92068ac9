//! Wakes the pulls that wait. One task asks the storage for all of them, and only while one waits.

use std::collections::HashSet;
use std::sync::{Arc, Once, Weak};

use tokio::sync::{Notify, broadcast};
use tokio::time::timeout;
use tokio_util::sync::CancellationToken;

use super::error::Result;
use super::storage::Scope;
use super::{Inner, Server};

/// The scopes that have news. `None` stands for all.
type Message = Option<Arc<HashSet<Scope>>>;

pub(super) struct News {
    sender: broadcast::Sender<Message>,
    nudge: Arc<Notify>,
    started: Once,
    ended: CancellationToken,
}

impl Default for News {
    fn default() -> Self {
        let (nudge, ended) = Default::default();
        Self { sender: broadcast::Sender::new(64), nudge, started: Once::new(), ended }
    }
}

impl News {
    /// Has these pulls look again, and their sign-in checked.
    pub fn wake(&self, scopes: Option<Vec<Scope>>) {
        // It fails only if none waits.
        let _ = self.sender.send(scopes.map(|scopes| Arc::new(HashSet::from_iter(scopes))));
    }
}

pub(super) struct Listener(broadcast::Receiver<Message>, CancellationToken);

impl Listener {
    /// Returns false if the server stops waiting first.
    pub async fn hear_of(&mut self, scopes: &[Scope]) -> bool {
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
    /// Has the pulls that wait answer now, and later ones not wait. Call it when the process is
    /// told to stop, since an HTTP server finishes its requests first.
    pub fn stop_waiting(&self) {
        self.0.news.ended.cancel();
    }

    pub(super) fn listen(&self) -> Listener {
        let news = &self.0.news;
        let listener = Listener(news.sender.subscribe(), news.ended.clone());
        news.started.call_once(|| {
            let watching = watch(Arc::downgrade(&self.0), Arc::clone(&news.nudge));
            tokio::spawn(news.ended.clone().run_until_cancelled_owned(watching));
        });
        listener
    }

    /// Follows a commit. If it fails, the next pull publishes instead.
    pub(super) async fn announce(&self) {
        if let Err(error) = self.0.storage.publish().await {
            self.log(&error);
        }
        self.0.news.nudge.notify_one();
    }

    async fn look(&self, seen: Option<i64>) -> Result<i64> {
        self.0.storage.publish().await?;
        let (head, scopes) = self.0.storage.news(seen).await?;
        if seen != Some(head) {
            self.0.news.wake(scopes);
        }
        Ok(head)
    }
}

async fn watch(server: Weak<Inner>, nudge: Arc<Notify>) {
    let (mut seen, mut is_failing) = (None, false);
    while let Some(server) = server.upgrade().map(Server) {
        if server.0.news.sender.receiver_count() > 0 {
            let looked = server.look(seen).await;
            if let (Err(error), false) = (&looked, is_failing) {
                server.log(error);
            }
            (is_failing, seen) = (looked.is_err(), looked.ok().or(seen));
        }
        let period = server.0.options.poll_every;
        drop(server);
        let _ = timeout(period, nudge.notified()).await;
    }
}
