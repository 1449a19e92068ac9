//! Counts for monitoring.

use std::collections::BTreeMap;

use jiff::{SignedDuration, Timestamp};
use oblivio_core::value::Value;
use oblivio_db::{Sql, sql};
use serde::{Deserialize, Serialize};

use super::requests::NEAR;
use super::{State, time, time_of};
use crate::case::{CaseState, after};
use crate::error::Result;

/// What `/metrics` and the console's first page show.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Counters {
    /// How many cases are in each state.
    pub cases: BTreeMap<CaseState, u64>,
    /// How many need attention, by its kind.
    pub attention: BTreeMap<String, u64>,
    /// How many wait for a store or a provider that fails, by its name.
    pub failing: BTreeMap<String, u64>,
    /// The earliest time at which an erasure was due that is not done.
    pub overdue_since: Option<Timestamp>,
    /// How many erasures have been due for five minutes or more.
    pub overdue: u64,
    /// When a worker last ran, if one ever has.
    pub worker: Option<WorkerSeen>,
    /// How many requests are still to be answered, and past their deadline.
    pub past_deadline: u64,
    /// How many more will be within seven days.
    pub near_deadline: u64,
    /// How many deliveries of events are outstanding.
    pub undelivered: u64,
    /// Why a worker has stopped, if it doubts its clock.
    pub wrong_clock: Option<String>,
}

/// A worker's last sign of life.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct WorkerSeen {
    /// When.
    pub at: Timestamp,
    /// Whether it is still running: it has not ended, and has not fallen silent.
    pub is_running: bool,
}

impl WorkerSeen {
    /// How often a running worker gives one.
    pub(crate) const EVERY: SignedDuration = SignedDuration::from_secs(20);
}

/// The bookmarks in which a worker says why it has stopped, and when it ran. No store has such a name.
const WRONG_CLOCK: &str = "wrong clock";
const WORKER: &str = "worker seen";

/// A worker that is running takes up a case sooner than this.
const GRACE: SignedDuration = SignedDuration::from_mins(5);

pub(super) fn is_overdue(now: Timestamp) -> Sql {
    sql!["due_at <= ", time(after(now, -GRACE))]
}

impl State {
    /// What a worker has said about a wrong clock, unless one has found the time right since.
    pub async fn wrong_clock(&self) -> Result<Option<String>> {
        self.bookmark(WRONG_CLOCK).await
    }

    pub async fn set_wrong_clock(&self, why: Option<&str>) -> Result<()> {
        match why {
            Some(why) => self.set_bookmark(WRONG_CLOCK, &why).await,
            None => self.drop_bookmark(WRONG_CLOCK).await,
        }
    }

    /// Records that a worker is there, and whether it will stay.
    pub async fn note_worker(&self, is_running: bool) -> Result<()> {
        self.set_bookmark(WORKER, &WorkerSeen { at: self.now(), is_running }).await
    }

    async fn worker(&self) -> Result<Option<WorkerSeen>> {
        let is_fresh = |at| self.now().duration_since(at).abs() < WorkerSeen::EVERY * 3;
        let seen: Option<WorkerSeen> = self.bookmark(WORKER).await?;
        Ok(seen.map(|it| WorkerSeen { is_running: it.is_running && is_fresh(it.at), ..it }))
    }

    pub async fn counters(&self) -> Result<Counters> {
        let past_deadline = self.open_requests(self.now()).await?;
        let mut counters = Counters {
            past_deadline,
            near_deadline: self
                .open_requests(after(self.now(), NEAR))
                .await?
                .saturating_sub(past_deadline),
            cases: self.counts().await?,
            undelivered: self.undelivered_in_all().await?,
            wrong_clock: self.wrong_clock().await?,
            worker: self.worker().await?,
            ..Counters::default()
        };
        let waiting = "SELECT attention, failing, count(*) FROM oblivio_cases \
                       WHERE attention IS NOT NULL GROUP BY attention, failing";
        for row in self.read(sql![waiting]).await? {
            let count = row[2].as_int().unwrap_or_default() as u64;
            *counters.attention.entry(row[0].to_text()).or_default() += count;
            if let Some(outlet) = row[1].as_str() {
                *counters.failing.entry(outlet.to_owned()).or_default() += count;
            }
        }
        let due = sql!["SELECT min(due_at) FROM oblivio_cases WHERE due_at <= ", time(self.now())];
        counters.overdue_since = self.read(due).await?.iter().flatten().find_map(time_of);
        let overdue = sql!["SELECT count(*) FROM oblivio_cases WHERE ", is_overdue(self.now())];
        let overdue = self.read(overdue).await?.iter().flatten().find_map(Value::as_int);
        counters.overdue = overdue.unwrap_or_default() as u64;
        Ok(counters)
    }
}
