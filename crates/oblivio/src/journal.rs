//! The state and the caller, as the executor sees them.

use futures_util::future::BoxFuture;
use oblivio_core::plan::Plan;
use oblivio_core::value::{Key, Value};
use oblivio_sql::{Clock, Entry, Host, Progress};

use crate::erase::Recorder;
use crate::error::Error;
use crate::service::Watcher;
use crate::state::State;

pub(crate) struct Journal<'a> {
    pub plan: &'a Plan,
    /// `None` where nothing was ever erased, for a command that changes nothing.
    pub state: Option<&'a State>,
    pub watcher: &'a Watcher,
    pub recorder: Option<&'a Recorder>,
    /// Each subject's case, once they are opened.
    pub cases: std::sync::OnceLock<Vec<Option<String>>>,
}

impl<'a> Journal<'a> {
    pub fn new(plan: &'a Plan, state: Option<&'a State>, watcher: &'a Watcher) -> Self {
        Self { plan, state, watcher, recorder: None, cases: std::sync::OnceLock::new() }
    }

    /// Pairs each item with its subject's case. A subject with nothing to change has neither.
    fn by_case<T>(&self, items: Vec<(usize, T)>) -> Vec<(&str, T)> {
        let case = |subject: usize| self.cases.get()?.get(subject)?.as_deref();
        items.into_iter().filter_map(|(subject, item)| Some((case(subject)?, item))).collect()
    }
}

fn failed(error: impl ToString) -> oblivio_sql::Error {
    oblivio_sql::Error::new(oblivio_sql::ErrorKind::Failed, error.to_string())
}

impl Host for Journal<'_> {
    fn save(&self, entry: Entry) -> BoxFuture<'_, oblivio_sql::Result<()>> {
        Box::pin(async move {
            let state =
                self.state.ok_or_else(|| failed(Error::failed("there is no state to save to")))?;
            state
                .save(self.by_case(entry.notes), self.by_case(entry.clocks))
                .await
                .map_err(failed)?;
            match self.recorder.filter(|_| !entry.records.is_empty()) {
                Some(recorder) => recorder(&entry.records)
                    .map_err(|e| failed(format!("cannot write the records: {e}"))),
                None => Ok(()),
            }
        })
    }

    fn clocks<'a>(
        &'a self,
        table: &'a str,
        keys: &'a [Key],
    ) -> BoxFuture<'a, oblivio_sql::Result<Vec<Option<Clock>>>> {
        Box::pin(async move {
            match self.state {
                Some(state) => state.clocks_on(table, keys).await.map_err(failed),
                None => Ok(vec![None; keys.len()]),
            }
        })
    }

    fn were_erased<'a>(
        &'a self,
        keys: &'a [Value],
    ) -> BoxFuture<'a, oblivio_sql::Result<Vec<bool>>> {
        Box::pin(async move {
            match self.state {
                Some(state) => state.in_ledger(self.plan, keys).await.map_err(failed),
                None => Ok(vec![false; keys.len()]),
            }
        })
    }

    fn digest(&self, seed: &[u8]) -> [u8; 32] {
        // Without a state no token was ever written, so there is none to recognise.
        self.state.map(|state| state.vault.digest("token", seed)).unwrap_or_default()
    }

    fn wants_records(&self, _: &str) -> bool {
        self.recorder.is_some()
    }

    fn progress(&self, progress: Progress) {
        (self.watcher)(progress);
    }
}
