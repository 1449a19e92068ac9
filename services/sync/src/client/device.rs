//! The client's handle: opening, closing and wiping it, and the one way to its file.

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use tokio::sync::{MappedMutexGuard, Mutex, MutexGuard, broadcast, watch};

use super::error::{Error, Result};
use super::round::Pushing;
use super::store::{Keys, Store};
use super::transport::AnyTransport;
use super::{Changed, Changes, Options, State, Status, Transport};
use crate::Schema;
use crate::schema::check_id;

/// How many notices a listener may be behind before it gets [`Changed::Everything`].
const BACKLOG: usize = 64;

/// One user's copy on one device. Clones are cheap, and share everything.
#[derive(Clone)]
pub struct Client(pub(super) Arc<Shared>);

pub(super) struct Shared {
    pub schema: Schema,
    pub local: Schema,
    pub options: Options,
    pub transport: Box<dyn AnyTransport>,
    /// Held for a whole round, and taken before `store`.
    pub round: Mutex<Pushing>,
    /// Held while `on_unauthorized` runs.
    pub handling: Mutex<()>,
    /// Goes up with each reset and the close, while `store` is held. What began in an earlier
    /// epoch must leave no trace.
    pub epoch: watch::Sender<u64>,
    pub status: watch::Sender<Status>,
    changes: broadcast::Sender<Changed>,
    /// Never held during a request. `None` once closed.
    store: Mutex<Option<Store>>,
}

impl fmt::Debug for Client {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_tuple("Client").field(&*self.0.status.borrow()).finish()
    }
}

impl Client {
    /// Opens the file, or makes it, and keeps others out of it until [`close`](Self::close). It
    /// sends no request.
    pub async fn open(
        path: impl AsRef<Path>,
        schema: Schema,
        transport: impl Transport,
        options: Options,
    ) -> Result<Self> {
        let local = options.check(&schema)?;
        let store = Store::open(path.as_ref()).await?;
        let client = Self(Arc::new(Shared {
            schema,
            local,
            options,
            transport: Box::new(transport),
            round: Mutex::default(),
            handling: Mutex::default(),
            epoch: watch::Sender::default(),
            status: watch::Sender::default(),
            changes: broadcast::Sender::new(BACKLOG),
            store: Mutex::new(Some(store)),
        }));
        if let Err(error) = client.begin().await {
            client.close().await.ok();
            return Err(error);
        }
        Ok(client)
    }

    async fn begin(&self) -> Result<()> {
        if let Some(user) = &self.0.options.user {
            self.set_user(user).await?;
        }
        self.announce(&mut *self.store().await?, Keys::new()).await
    }

    /// Says whose data this is, as [`Options::user`] does. A [`reset`](Self::reset) forgets that too,
    /// so call this at each sign-in, before the transport has the new token.
    pub async fn set_user(&self, user: &str) -> Result<()> {
        check_id(user).map_err(|flaw| Error::Invalid(format!("the user's id {flaw}")))?;
        self.store().await?.claim(user).await
    }

    /// The status, now and as it changes.
    pub fn status(&self) -> watch::Receiver<Status> {
        self.0.status.subscribe()
    }

    /// The changes to rows from now on.
    pub fn changes(&self) -> Changes {
        Changes(self.0.changes.subscribe())
    }

    /// Wipes the rows, the outbox, the reports, the local tables and the user's id down to the
    /// bytes, and becomes a new device. If it is cut short, the next call or open finishes it.
    pub async fn reset(&self) -> Result<()> {
        self.detached(|client| async move {
            let mut store = client.0.store.lock().await;
            let store = store.as_mut().ok_or(Error::Closed)?;
            client.0.epoch.send_modify(|epoch| *epoch += 1);
            let wiped = store.wipe().await;
            client.update_status(|status| {
                (status.unsent, status.rejected) = (0, 0);
                if matches!(status.state, State::Idle | State::Syncing) {
                    status.state = State::Unsynced;
                }
            });
            client.0.changes.send(Changed::Everything).ok();
            wiped
        })
        .await
    }

    /// Lets go of the file, for every clone, and ends [`run`](Self::run). The outbox is kept.
    pub async fn close(&self) -> Result<()> {
        let mut store = self.0.store.lock().await;
        self.update_status(|status| status.state = State::Closed);
        self.0.epoch.send_modify(|epoch| *epoch += 1);
        match store.take() {
            Some(store) => store.close().await,
            None => Ok(()),
        }
    }

    pub(super) async fn store(&self) -> Result<MappedMutexGuard<'_, Store>> {
        let store = MutexGuard::try_map(self.0.store.lock().await, Option::as_mut);
        let mut store = store.map_err(|_| Error::Closed)?;
        store.finish_wipe().await?;
        Ok(store)
    }

    /// The store, unless it was reset since `epoch`.
    pub(super) async fn store_in(&self, epoch: u64) -> Result<MappedMutexGuard<'_, Store>> {
        let store = self.store().await?;
        match self.epoch() == epoch {
            true => Ok(store),
            false => Err(Error::Interrupted),
        }
    }

    pub(super) fn epoch(&self) -> u64 {
        *self.0.epoch.borrow()
    }

    /// Runs to its end even if the caller is dropped, so that no commit goes unannounced.
    pub(super) async fn detached<T, F>(&self, work: impl FnOnce(Self) -> F) -> Result<T>
    where
        T: Send + 'static,
        F: Future<Output = Result<T>> + Send + 'static,
    {
        tokio::spawn(work(self.clone())).await.unwrap_or(Err(Error::Closed))
    }

    /// Tells of a commit. The store is still held, so notices keep the order of commits.
    pub(super) async fn announce(&self, store: &mut Store, keys: Keys) -> Result<()> {
        if !keys.is_empty() {
            self.0.changes.send(Changed::Rows(keys.into_iter().collect())).ok();
        }
        let counts = store.counts().await?;
        self.update_status(|status| (status.unsent, status.rejected) = counts);
        Ok(())
    }

    /// Wakes the watchers only if something differs.
    pub(super) fn update_status(&self, update: impl FnOnce(&mut Status)) {
        self.0.status.send_if_modified(|status| {
            let before = status.clone();
            update(status);
            *status != before
        });
    }
}
