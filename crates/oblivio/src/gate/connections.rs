//! Connections and a plan that stay open between requests.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use oblivio_core::plan::Plan;
use oblivio_db::Address;

use crate::context::{Context, Kept, LONGEST_USE};
use crate::error::{Error, Result};
use crate::source::{Need, Planned, SourceConnection};
use crate::state::State;

pub(crate) struct ConnectionCache {
    pub context: Context,
    state_address: Address,
    state: Mutex<Option<Kept<Arc<State>>>>,
    connections: Mutex<Vec<Kept<SourceConnection>>>,
    plan: Mutex<Option<(Arc<Plan>, Instant)>>,
    /// Held while the catalogue is read, so that a crowd reads it once.
    planning: tokio::sync::Mutex<()>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl ConnectionCache {
    pub fn new(context: &Context) -> Result<Arc<Self>> {
        let (state, connections, plan, planning) = Default::default();
        let state_address = context.config.state_address()?;
        Ok(Arc::new(Self {
            context: context.clone(),
            state_address,
            state,
            connections,
            plan,
            planning,
        }))
    }

    pub async fn state(&self) -> Result<Arc<State>> {
        if let Some(kept) =
            lock(&self.state).as_ref().filter(|kept| kept.is_good(&self.state_address))
        {
            return Ok(Arc::clone(&kept.value));
        }
        // What is missing or wrong here is no fault of whoever asks.
        let opened = Kept::open(&self.state_address, self.context.existing_state()).await;
        let kept = opened.map_err(|error| Error::general(error.to_string()))?;
        Ok(Arc::clone(&lock(&self.state).insert(kept).value))
    }

    /// A connection to the application's database, to give back if all went well.
    pub async fn connection(&self) -> Result<Kept<SourceConnection>> {
        let address = &self.context.address;
        let idle = lock(&self.connections).pop().filter(|kept| kept.is_good(address));
        match idle {
            Some(kept) => Ok(kept),
            None => Kept::open(address, SourceConnection::open(&self.context)).await,
        }
    }

    pub fn give_back(&self, connection: Kept<SourceConnection>) {
        lock(&self.connections).push(connection);
    }

    /// The plan. An old one serves while a new one is made, and for as long as none can be.
    pub async fn plan(self: &Arc<Self>) -> Result<Arc<Plan>> {
        if let Some((plan, since)) = lock(&self.plan).as_mut() {
            if since.elapsed() > LONGEST_USE {
                *since = Instant::now();
                let this = Arc::clone(self);
                tokio::spawn(async move { this.replan().await });
            }
            return Ok(Arc::clone(plan));
        }
        self.replan().await
    }

    async fn replan(&self) -> Result<Arc<Plan>> {
        let (asked, _alone) = (Instant::now(), self.planning.lock().await);
        if let Some((plan, _)) = lock(&self.plan).as_ref().filter(|(_, since)| *since > asked) {
            return Ok(Arc::clone(plan));
        }
        let planned = Planned::fetch(&self.context, Need::Access).await;
        let planned = planned.map_err(|error| Error::general(error.to_string()))?;
        Ok(Arc::clone(&lock(&self.plan).insert((Arc::new(planned.plan), Instant::now())).0))
    }

    /// Runs something that only reads. If it fails, it runs once more on new connections, since
    /// those that were kept may have been cut.
    pub async fn read<T, F: Future<Output = Result<T>>>(&self, read: impl Fn() -> F) -> Result<T> {
        match read().await {
            Err(error) if !error.is_of_argument() => {}
            answer => return answer,
        }
        lock(&self.state).take();
        lock(&self.connections).clear();
        read().await.map_err(|error| Error::general(error.to_string()))
    }
}
