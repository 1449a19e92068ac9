//! Runs one unit of work as a transaction: retries, the state's entry, the commit.

use std::collections::{BTreeMap, BTreeSet};
use std::time::{Duration, Instant};

use super::Stop;
use super::apply::{Unit, Work, perform};
use super::marked::{Ground, Marked};
use super::throttle::{GLANCE, await_calm, keep_rate};
use crate::error::{Error, ErrorKind, Result};
use crate::group::{Group, Owner};
use crate::host::{Entry, Moment, Progress};
use crate::notes::Notes;
use crate::session::Session;

/// Shorter than Postgres's default `deadlock_timeout`, so that in a deadlock it is Oblivio that
/// gives way. Meanwhile the application may be waiting for the locks that we hold.
const LOCK_WAIT: Duration = Duration::from_millis(500);
/// How long one unit is tried for.
pub(crate) const PATIENCE: Duration = Duration::from_secs(10);
/// SQLite's busy handler sleeps this long between tries, once it has waited for a batch.
pub(crate) const WRITERS_TURN: Duration = Duration::from_millis(30);

pub(super) struct Runner<'g, 'a> {
    pub group: &'g mut Group<'a>,
    pub stopped: BTreeMap<Owner, Stop>,
    /// What the plan's conditions said, until the first commit saves it.
    pub unsaved: Notes,
    /// With `--atomic`: what is saved before the one commit.
    pub atomic: Option<Entry>,
    /// How many rounds each subject has had.
    pub rounds: BTreeMap<Owner, usize>,
    /// How many units in a row found the database locked.
    pub lockouts: usize,
    /// When the throttle's gauges were last within their limits.
    calm_at: Option<Instant>,
}

pub(super) enum Ended {
    /// It took this long.
    Committed(Duration),
    Refused(BTreeMap<(Ground, Owner), String>),
}

impl<'g, 'a> Runner<'g, 'a> {
    pub fn new(group: &'g mut Group<'a>, atomic: bool) -> Self {
        let (stopped, unsaved, rounds) = Default::default();
        Self {
            group,
            stopped,
            unsaved,
            rounds,
            atomic: atomic.then(Entry::default),
            lockouts: 0,
            calm_at: None,
        }
    }

    /// For each subject of the group, why it stopped short, if it did.
    pub fn stops(mut self) -> Vec<Option<Stop>> {
        (0..self.group.subjects.len() as Owner).map(|owner| self.stopped.remove(&owner)).collect()
    }

    pub async fn transact(
        &mut self,
        session: &mut Session<'_>,
        planned: &Marked,
        unit: &Unit,
    ) -> Result<Ended> {
        let (throttle, host) = (&self.group.plan.throttle, self.group.host);
        // Access must end at once, and a pause inside one transaction would only hold its locks longer.
        let is_revoke = matches!(unit, Unit::Whole(seeds) if !seeds.revoked.is_empty());
        let is_throttled = !is_revoke && self.atomic.is_none();
        if is_throttled && self.calm_at.is_none_or(|at| at.elapsed() > GLANCE) {
            await_calm(session, throttle, host).await?;
            self.calm_at = Some(Instant::now());
        }
        let (first, mut pause) = (Instant::now(), Duration::from_millis(20));
        loop {
            host.reached(Moment::BetweenBatches)?;
            let start = Instant::now();
            match self.attempt(session, planned, unit).await {
                Ok(work) if work.refusals.is_empty() => {
                    let (elapsed, rows) = (start.elapsed(), work.events.len());
                    self.adopt(work);
                    if session.dialect.has_one_writer() && self.atomic.is_none() {
                        tokio::time::sleep(WRITERS_TURN.min(elapsed / 2)).await;
                    }
                    if is_throttled {
                        keep_rate(throttle, host, rows, start).await;
                    }
                    return Ok(Ended::Committed(elapsed));
                }
                Ok(work) => return Ok(Ended::Refused(work.refusals)),
                Err(error) if error.kind != ErrorKind::Busy || self.atomic.is_some() => {
                    return Err(error);
                }
                Err(_) if self.group.heed_new_holds().await? => {}
                Err(error) if first.elapsed() > PATIENCE => {
                    self.lockouts += 1;
                    return Err(error);
                }
                Err(_) => {
                    host.progress(Progress::waiting("a lock", first.elapsed()));
                    tokio::time::sleep(pause).await;
                    pause = (pause * 2).min(LOCK_WAIT);
                }
            }
        }
    }

    async fn attempt(
        &mut self,
        session: &mut Session<'_>,
        planned: &Marked,
        unit: &Unit,
    ) -> Result<Work> {
        if self.atomic.is_some() {
            let mut work = perform(self.group, session, planned, unit, false).await?;
            let Entry { notes, clocks, records } = self.entry(&mut work);
            if let Some(all) = self.atomic.as_mut().filter(|_| work.refusals.is_empty()) {
                all.notes.extend(notes);
                all.clocks.extend(clocks);
                all.records.extend(records);
            }
            return Ok(work);
        }
        let result: Result<Work> = async {
            session.begin(LOCK_WAIT).await?;
            let mut work = perform(self.group, session, planned, unit, true).await?;
            if matches!(unit, Unit::TryEdits(_) | Unit::TryTombstone(_)) {
                session.check_deferred().await?;
                session.rollback().await;
                return Ok(Work::default());
            }
            if work.refusals.is_empty() {
                let entry = self.entry(&mut work);
                self.commit(session, entry, &work.changed).await?;
            }
            Ok(work)
        }
        .await;
        if !result.as_ref().is_ok_and(|work| work.refusals.is_empty()) {
            session.rollback().await;
        }
        result
    }

    fn entry(&self, work: &mut Work) -> Entry {
        let notes = [&self.unsaved, &work.notes]
            .into_iter()
            .flat_map(|notes| notes.to_stored(self.group.plan));

        Entry { notes: notes.collect(), ..std::mem::take(&mut work.entry) }
    }

    /// The state comes first. What it holds of a transaction that then fails is checked against the
    /// database before it is used, whereas what it missed could never be found again.
    pub async fn commit(
        &mut self,
        session: &mut Session<'_>,
        entry: Entry,
        changed: &BTreeSet<Owner>,
    ) -> Result<()> {
        session.check_deferred().await?;
        // A foreign key that the plan does not know would have let its `ON DELETE` decide.
        if session.stamp().await? != self.group.plan.schema.stamp {
            return Err(Error::failed("the schema changed during the erasure; run it again"));
        }
        // As after a lock, the work is tried again, and is then judged by the new hold too.
        if self.group.has_new_hold().await? {
            return Err(Error::new(ErrorKind::Busy, "a hold was placed meanwhile; run this again"));
        }
        let host = self.group.host;
        host.save(entry).await?;
        host.reached(Moment::BeforeCommit)?;
        if self.group.has_begun {
            self.group.committed_for.extend(changed);
        }
        session.commit().await?;
        host.reached(Moment::AfterCommit)
    }

    fn adopt(&mut self, work: Work) {
        let notes = &mut self.group.notes;
        notes.absorb(std::mem::take(&mut self.unsaved));
        work.obsolete.iter().for_each(|(topic, key)| notes.remove(*topic, key));
        notes.absorb(work.notes);
        work.events.into_iter().for_each(|event| self.group.tally.add(event));
        self.group.holders.extend(work.holders);
        self.group.tally.spaces.extend(work.spaces);
        self.group.tally.changed.extend(work.changed);
        for owner in work.departed {
            self.group.subjects[usize::from(owner)].row = None;
        }
        self.lockouts = 0;
    }
}
