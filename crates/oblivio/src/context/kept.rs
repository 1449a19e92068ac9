//! What stays open or known between calls, and for how long.

use std::collections::HashSet;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant, SystemTime};

use oblivio_db::Address;

use super::Planned;
use crate::config::Config;
use crate::error::Result;
use crate::state::State;

/// After this a migration, a table that has grown, a rebound state or a new key is noticed.
pub(crate) const LONGEST_USE: Duration = Duration::from_secs(60);

/// What one `erase_within` leaves for the next.
#[derive(Default)]
pub(crate) struct WithinCache {
    pub plan: Mutex<Option<KeptPlan>>,
    pub state: Mutex<Option<Kept<Arc<State>>>>,
}

/// A plan, and what it was made from.
pub(crate) struct KeptPlan {
    pub stamp: String,
    pub config: Arc<Config>,
    pub since: Instant,
    pub planned: Arc<Planned>,
    pub small_tables: HashSet<String>,
}

/// Something that is open on a database.
pub(crate) struct Kept<T> {
    pub value: T,
    since: Instant,
    /// An open SQLite file goes on answering after it has been removed or replaced.
    written_at: Option<SystemTime>,
}

fn written_at(address: &Address) -> Option<SystemTime> {
    address.path()?.metadata().ok()?.modified().ok()
}

impl<T> Kept<T> {
    pub async fn open(address: &Address, open: impl Future<Output = Result<T>>) -> Result<Self> {
        let written_at = written_at(address);
        Ok(Self { value: open.await?, since: Instant::now(), written_at })
    }

    pub fn is_good(&self, address: &Address) -> bool {
        let is_same_file = self.written_at.is_some() && self.written_at == written_at(address);
        self.since.elapsed() < LONGEST_USE && (is_same_file || address.path().is_none())
    }
}
