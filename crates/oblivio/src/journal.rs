//! The state and the caller, as the engine sees them: what it reads of other cases, and what it
//! must make durable before each commit.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use oblivio_core::plan::Plan;
use oblivio_core::policy::Outlet;
use oblivio_core::value::{Key, Value};
use oblivio_engine::accounts::{Account, canonical_key};
use oblivio_engine::{
    Checkpoint, HeldAccount, Host, Identifier, JournalEntry, Progress, Record, RetainedRow,
};
use tokio_util::sync::CancellationToken;

use crate::case::{Case, CaseState};
use crate::context::Context;
use crate::error::{Error, Result};
use crate::source::{EngineAnswer, PlanHost};
use crate::state::{Lease, State};

/// What a transaction is for, which decides what is checked and kept before it commits.
pub(crate) enum Purpose<'a> {
    /// Nothing is written, or only sessions go. Notes for stores and providers are kept, and until
    /// revoking is done the keys of revoked rows. The others would be stale by the time of the
    /// erasure.
    Access,
    /// The cases must still be under the lease.
    Erase(&'a Lease),
    /// The same, for rows whose retention period has ended. The case may be closed, so notes go
    /// under [`expiry_of`].
    Expire(&'a Lease),
    /// The caller commits, so the entry waits here.
    Within(&'a Mutex<JournalEntry>),
}

/// Takes each deleted row just before its transaction commits.
pub(crate) type Recorder = Arc<dyn Fn(&[Record]) -> std::io::Result<()> + Send + Sync>;

/// The name under which the end of a case's retention periods keeps its notes.
pub(crate) fn expiry_of(case: &str) -> String {
    format!("expiry {case}")
}

pub(crate) struct Journal<'a> {
    pub context: &'a Context,
    pub plan: &'a Plan,
    /// `None` where nothing was ever erased, for a command that changes nothing.
    pub state: Option<&'a State>,
    pub purpose: Purpose<'a>,
    pub stop: Option<&'a CancellationToken>,
    pub recorder: Option<&'a Recorder>,
    /// The name under which each subject's notes are kept, by its position in the group.
    pub cases: Mutex<BTreeMap<usize, String>>,
}

impl<'a> Journal<'a> {
    pub fn new(context: &'a Context, plan: &'a Plan, state: Option<&'a State>) -> Self {
        Self {
            context,
            plan,
            state,
            purpose: Purpose::Access,
            stop: None,
            recorder: None,
            cases: Mutex::default(),
        }
    }

    pub fn set_cases(&self, cases: impl IntoIterator<Item = Option<String>>) {
        *self.cases() =
            cases.into_iter().enumerate().filter_map(|(at, case)| Some((at, case?))).collect();
    }

    fn cases(&self) -> MutexGuard<'_, BTreeMap<usize, String>> {
        self.cases.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn outlets(&self) -> &'a [Outlet] {
        &self.context.policy().outlets
    }

    /// Fails once the worker has been told to stop.
    pub fn ensure_running(&self) -> Result<()> {
        match self.stop.is_some_and(CancellationToken::is_cancelled) {
            true => Err(Error::stopped()),
            false => Ok(()),
        }
    }

    /// Pairs each item with its subject's case. A subject with nothing to change has neither.
    fn by_case<T>(&self, items: impl IntoIterator<Item = (usize, T)>) -> Vec<(String, T)> {
        let cases = self.cases();
        items
            .into_iter()
            .filter_map(|(subject, item)| Some((cases.get(&subject)?.clone(), item)))
            .collect()
    }

    async fn keep(&self, mut entry: JournalEntry) -> Result<()> {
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
                fence = self.cases().values().next().map(|case| (*lease, case.clone()));
            }
            Purpose::Access => {}
        }
        let is_expiry = matches!(self.purpose, Purpose::Expire(..));
        entry.notes.retain_mut(|(_, note)| match self.purpose {
            Purpose::Erase(_) => true,
            Purpose::Access if note.is_of_erased_rows() => {
                // Revoking may not have reached that database, so the erasure must.
                note.lasting = note.crosses;
                true
            }
            _ => note.is_for_external(),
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
            transaction.start_retention(&self.by_case(entry.clocks)).await?;
            transaction.add_records(&self.by_case(entry.records)).await?;
            transaction.commit().await?;
        } else if let Some((lease, case)) = &fence {
            state.ensure_leased(lease, case).await?;
        }
        match self.recorder.filter(|_| !all_records.is_empty()) {
            Some(recorder) => {
                // On another thread, so that the open transaction is kept alive while it blocks.
                let recorder = Arc::clone(recorder);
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
    ) -> EngineAnswer<'b, Vec<bool>> {
        Box::pin(async move {
            let Some(state) = self.state else { return Ok(vec![false; keys.len()]) };
            let keys: Vec<_> = keys.iter().map(|key| canonical_key(self.plan, key)).collect();
            state.have_case(&keys, states).await.map_err(Error::into_database)
        })
    }
}

impl PlanHost for Journal<'_> {
    fn plan(&self) -> &Plan {
        self.plan
    }
}

impl Host for Journal<'_> {
    fn save(&self, entry: JournalEntry) -> EngineAnswer<'_, ()> {
        Box::pin(async move { self.keep(entry).await.map_err(Error::into_database) })
    }

    fn retention_periods<'a>(
        &'a self,
        table: &'a str,
        keys: &'a [Key],
    ) -> EngineAnswer<'a, Vec<Option<RetainedRow>>> {
        Box::pin(async move {
            match self.state {
                Some(state) => {
                    state.retention_of_rows(table, keys).await.map_err(Error::into_database)
                }
                None => Ok(vec![None; keys.len()]),
            }
        })
    }

    fn were_erased<'a>(&'a self, keys: &'a [Value]) -> EngineAnswer<'a, Vec<bool>> {
        self.have_case(
            keys,
            &[CaseState::Unconfirmed, CaseState::Erasing, CaseState::Settling, CaseState::Closed],
        )
    }

    fn are_tombstones<'a>(
        &'a self,
        rows: &'a [(&'a Account, BTreeSet<Identifier>)],
    ) -> EngineAnswer<'a, Vec<bool>> {
        Box::pin(async move {
            let Some(state) = self.state else { return Ok(vec![false; rows.len()]) };
            let keys =
                Vec::from_iter(rows.iter().map(|(row, _)| canonical_key(self.plan, &row.key)));
            let cases = state.cases_of(&keys).await.map_err(Error::into_database)?;
            let judge = |((row, names), cases): (&(&Account, _), Vec<Case>)| {
                cases.iter().any(|case| {
                    (case.state == CaseState::Erasing || case.state.is_erased())
                        && case.is_about(self.plan, &[], row, names) == Some(true)
                        && case.looks_overwritten(self.plan, row, names)
                })
            };
            Ok(rows.iter().zip(cases).map(judge).collect())
        })
    }

    fn are_being_erased<'a>(&'a self, keys: &'a [Value]) -> EngineAnswer<'a, Vec<bool>> {
        self.have_case(keys, &[CaseState::Unconfirmed, CaseState::Pending, CaseState::Erasing])
    }

    fn legal_holds(&self) -> EngineAnswer<'_, Vec<HeldAccount>> {
        Box::pin(async move {
            let Some(state) = self.state else { return Ok(Vec::new()) };
            state.held_accounts().await.map_err(Error::into_database)
        })
    }

    fn has_other_holds<'a>(&'a self, known: &'a [HeldAccount]) -> EngineAnswer<'a, bool> {
        Box::pin(async move {
            // When the caller commits is not known here, and its transaction cannot be begun again.
            let Some(state) = self.state.filter(|_| !matches!(self.purpose, Purpose::Within(_)))
            else {
                return Ok(false);
            };
            state.has_hold_beyond(known).await.map_err(Error::into_database)
        })
    }

    fn checkpoint(&self, checkpoint: Checkpoint) -> oblivio_db::Result<()> {
        match checkpoint {
            Checkpoint::BetweenBatches => self.ensure_running(),
            Checkpoint::BeforeCommit => {
                self.context.env.fault_point("before the database's commit")
            }
            Checkpoint::AfterCommit => self.context.env.fault_point("after the database's commit"),
        }
        .map_err(Error::into_database)
    }

    fn keyed_digest(&self, seed: &[u8]) -> [u8; 32] {
        // Without a state no token was ever written, so there is none to recognise.
        self.state.map(|state| state.data_key.digest("token", seed)).unwrap_or_default()
    }

    fn wants_records(&self, table: &str) -> bool {
        self.recorder.is_some() || self.plan.records(table)
    }

    fn has_later_pass(&self) -> bool {
        true
    }

    fn report_progress(&self, progress: Progress) {
        self.context.progress(progress);
    }
}
