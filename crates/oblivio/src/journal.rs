//! The state and the caller, as the executor sees them.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError};

use futures_util::future::BoxFuture;
use oblivio_core::plan::Plan;
use oblivio_core::value::{Key, Value};
use oblivio_sql::accounts::canonical_key;
use oblivio_sql::{Clock, Entry, Held, Host, Moment, Progress};

use crate::case::CaseState;
use crate::erase::Recorder;
use crate::error::{Error, Result};
use crate::service::Oblivio;
use crate::state::{Lease, State};

type Answer<'a, T> = BoxFuture<'a, oblivio_sql::Result<T>>;

/// What a transaction is for, which decides what is checked and kept before it commits.
pub(crate) enum Purpose<'a> {
    /// Nothing is written, or only sessions go. Notes for the outside are kept, and until revoking
    /// is done the keys of revoked rows. The others would be stale by the time of the erasure.
    Access,
    /// The cases must still be under the lease.
    Erase(&'a Lease),
    /// The same, for rows whose clock has ended. The case may be closed, so notes go under [`expiry_of`].
    Expire(&'a Lease),
    /// The caller commits, so the entry waits here.
    Within(&'a Mutex<Entry>),
}

/// The name under which the end of a case's clocks keeps its notes.
pub(crate) fn expiry_of(case: &str) -> String {
    format!("expiry {case}")
}

pub(crate) struct Journal<'a> {
    pub oblivio: &'a Oblivio,
    pub plan: &'a Plan,
    /// `None` where nothing was ever erased, for a command that changes nothing.
    pub state: Option<&'a State>,
    pub purpose: Purpose<'a>,
    pub stop: Option<&'a AtomicBool>,
    pub recorder: Option<&'a Recorder>,
    /// Each subject's case, once they are opened.
    pub cases: Mutex<Vec<Option<String>>>,
}

impl<'a> Journal<'a> {
    pub fn new(oblivio: &'a Oblivio, plan: &'a Plan, state: Option<&'a State>) -> Self {
        Self {
            oblivio,
            plan,
            state,
            purpose: Purpose::Access,
            stop: None,
            recorder: None,
            cases: Mutex::default(),
        }
    }

    pub fn set_cases(&self, cases: impl IntoIterator<Item = Option<String>>) {
        *self.cases.lock().unwrap_or_else(PoisonError::into_inner) = Vec::from_iter(cases);
    }

    /// Pairs each item with its subject's case. A subject with nothing to change has neither.
    fn by_case<T>(&self, items: impl IntoIterator<Item = (usize, T)>) -> Vec<(String, T)> {
        let cases = self.cases.lock().unwrap_or_else(PoisonError::into_inner);
        items
            .into_iter()
            .filter_map(|(subject, item)| Some((cases.get(subject)?.clone()?, item)))
            .collect()
    }

    async fn keep(&self, mut entry: Entry) -> Result<()> {
        let state = self.state.ok_or_else(|| Error::failed("there is no state to save to"))?;
        let all_records = Vec::from_iter(
            entry
                .records
                .iter()
                .filter(|_| self.recorder.is_some())
                .map(|(_, record)| record.clone()),
        );
        entry.records.retain(|(_, record)| self.plan.records(&record.table));
        let mut fence = None;
        match &self.purpose {
            Purpose::Within(kept) => {
                *kept.lock().unwrap_or_else(PoisonError::into_inner) = entry;
                return Ok(());
            }
            Purpose::Erase(lease) | Purpose::Expire(lease) => {
                let case = self
                    .cases
                    .lock()
                    .unwrap_or_else(PoisonError::into_inner)
                    .iter()
                    .flatten()
                    .next()
                    .cloned();
                fence = case.map(|case| (*lease, case));
            }
            Purpose::Access => {}
        }
        let is_expiry = matches!(self.purpose, Purpose::Expire(..));
        entry.notes.retain_mut(|(_, note)| match self.purpose {
            Purpose::Erase(_) => true,
            Purpose::Access if note.is_of_erased_rows() => {
                note.lasting = false;
                true
            }
            _ => note.is_for_outside(),
        });
        entry.records.retain(|_| !is_expiry);
        if !(entry.notes.is_empty() && entry.clocks.is_empty() && entry.records.is_empty()) {
            let mut transaction = state.begin().await?;
            if let Some((lease, case)) = &fence {
                transaction.ensure_leased(lease, case).await?;
            }
            let mut notes = self.by_case(entry.notes);
            notes.iter_mut().filter(|_| is_expiry).for_each(|(case, _)| *case = expiry_of(case));
            transaction.add_notes(&notes).await?;
            transaction.start_clocks(&self.by_case(entry.clocks)).await?;
            transaction.add_records(&self.by_case(entry.records)).await?;
            transaction.commit().await?;
        } else if let Some((lease, case)) = &fence {
            state.ensure_leased(lease, case).await?;
        }
        match self.recorder.filter(|_| !all_records.is_empty()) {
            Some(recorder) => {
                // On another thread, so that the open transaction is kept alive while it blocks.
                let recorder = std::sync::Arc::clone(recorder);
                let recorded = tokio::task::spawn_blocking(move || recorder(&all_records)).await;
                let recorded = recorded.unwrap_or_else(|crash| Err(crash.into()));
                recorded
                    .map_err(|error| Error::general(format!("cannot write the records: {error}")))
            }
            None => Ok(()),
        }
    }

    fn have_case<'b>(
        &'b self,
        keys: &'b [Value],
        states: &'b [CaseState],
    ) -> Answer<'b, Vec<bool>> {
        Box::pin(async move {
            let Some(state) = self.state else { return Ok(vec![false; keys.len()]) };
            let keys: Vec<_> = keys.iter().map(|key| canonical_key(self.plan, key)).collect();
            state.have_case(&keys, states).await.map_err(Error::into_database)
        })
    }
}

impl Host for Journal<'_> {
    fn save(&self, entry: Entry) -> Answer<'_, ()> {
        Box::pin(async move { self.keep(entry).await.map_err(Error::into_database) })
    }

    fn clocks<'a>(&'a self, table: &'a str, keys: &'a [Key]) -> Answer<'a, Vec<Option<Clock>>> {
        Box::pin(async move {
            match self.state {
                Some(state) => state.clocks_on(table, keys).await.map_err(Error::into_database),
                None => Ok(vec![None; keys.len()]),
            }
        })
    }

    fn were_erased<'a>(&'a self, keys: &'a [Value]) -> Answer<'a, Vec<bool>> {
        self.have_case(
            keys,
            &[CaseState::Unconfirmed, CaseState::Erasing, CaseState::Settling, CaseState::Closed],
        )
    }

    fn are_leaving<'a>(&'a self, keys: &'a [Value]) -> Answer<'a, Vec<bool>> {
        self.have_case(keys, &[CaseState::Unconfirmed, CaseState::Pending, CaseState::Erasing])
    }

    fn holds(&self) -> Answer<'_, Vec<Held>> {
        Box::pin(async move {
            let Some(state) = self.state else { return Ok(Vec::new()) };
            state.held_accounts().await.map_err(Error::into_database)
        })
    }

    fn has_hold_beyond<'a>(&'a self, known: &'a [Held]) -> Answer<'a, bool> {
        Box::pin(async move {
            // When the caller commits is not known here, and its transaction cannot be begun again.
            let Some(state) = self.state.filter(|_| !matches!(self.purpose, Purpose::Within(_)))
            else {
                return Ok(false);
            };
            state.has_hold_beyond(known).await.map_err(Error::into_database)
        })
    }

    fn reached(&self, moment: Moment) -> oblivio_sql::Result<()> {
        match moment {
            Moment::BetweenBatches
                if self.stop.is_some_and(|stop| stop.load(Ordering::Relaxed)) =>
            {
                Err(Error::stopped())
            }
            Moment::BetweenBatches => Ok(()),
            Moment::BeforeCommit => self.oblivio.pass("before the database's commit"),
            Moment::AfterCommit => self.oblivio.pass("after the database's commit"),
        }
        .map_err(Error::into_database)
    }

    fn digest(&self, seed: &[u8]) -> [u8; 32] {
        // Without a state no token was ever written, so there is none to recognise.
        self.state.map(|state| state.vault.digest("token", seed)).unwrap_or_default()
    }

    fn wants_records(&self, table: &str) -> bool {
        self.recorder.is_some() || self.plan.records(table)
    }

    fn progress(&self, progress: Progress) {
        (self.oblivio.watcher)(progress);
    }
}
