//! Runs one unit of work as a transaction: retries, the state's entry, the commit.

use std::collections::{BTreeMap, BTreeSet};
use std::time::{Duration, Instant};

use futures_util::future::BoxFuture;
use oblivio_db::{CommitOrder, Error, ErrorKind, Result, Sessions};

use super::Stop;
use super::apply::{Unit, Work, perform, reads_other_rows};
use super::blocks::BlockWatch;
use super::throttle::{Cost, POLL_INTERVAL, keep_rate, wait_for_low_load};
use super::turns::Turns;
use crate::accounts::Account;
use crate::count::{Event, Tally};
use crate::group::Group;
use crate::host::{Checkpoint, JournalEntry};
use crate::lock_retry::{LOCK_WAIT, LockRetry};
use crate::stored::{Notes, SubjectIndex, Topic};
use crate::traverse::{Refusals, RowPlan};

pub(super) struct Runner<'g, 'a> {
    pub group: &'g mut Group<'a>,
    pub stopped: BTreeMap<SubjectIndex, Stop>,
    /// What the plan's conditions said, until the first commit saves it.
    pub unsaved: Notes,
    /// With `--atomic`: what is saved before the one commit.
    pub atomic: Option<JournalEntry>,
    /// Whether that transaction is only for one subtree, and so keeps to `rows_per_second`.
    pub is_draining: bool,
    order: CommitOrder,
    /// The open transaction's [straddling](Work::straddling) rows.
    straddling: Notes,
    /// Whether a batch of the present large account had to be left for its last transaction.
    pub has_postponed: bool,
    pub blocks: BlockWatch,
    pub turns: Turns,
    /// The values of rows that went while nobody else wrote, so that no new row can point at them.
    pub swept: Notes,
    /// How many rows the present round has changed, and how many it is to.
    pub rows_done: usize,
    pub rows_planned: usize,
    /// How many rounds each subject has had.
    pub rounds: BTreeMap<SubjectIndex, usize>,
    /// How many units in a row found the database locked.
    pub lockouts: usize,
    /// Whether the last transaction was [exhaustive](Work::is_exhaustive).
    pub was_exhaustive: bool,
    /// When the throttle's load limits were last within their limits.
    low_load_at: Option<Instant>,
}

pub(super) enum Attempt {
    Committed(Cost),
    Refused(Refusals),
    /// It has more rows than its input allows. Nothing was changed.
    TooLarge,
}

/// What was known before a transaction that may be rolled back as a whole.
pub(super) struct Snapshot {
    tally: Tally,
    notes: Notes,
    unsaved: Notes,
    rows: Vec<Option<Account>>,
    rows_done: usize,
}

impl Snapshot {
    pub fn of(runner: &Runner) -> Self {
        let Runner { group, unsaved, rows_done, .. } = runner;
        let rows = group.subjects().map(|(subject, _)| subject.row.clone()).collect();
        Self {
            tally: group.tally.clone(),
            notes: group.notes.clone(),
            unsaved: unsaved.clone(),
            rows,
            rows_done: *rows_done,
        }
    }

    pub fn restore(self, runner: &mut Runner) {
        (runner.group.tally, runner.group.notes) = (self.tally, self.notes);
        (runner.unsaved, runner.rows_done) = (self.unsaved, self.rows_done);
        for (member, row) in runner.group.members.iter_mut().zip(self.rows) {
            member.subject.row = row;
        }
    }
}

impl<'g, 'a> Runner<'g, 'a> {
    pub fn new(group: &'g mut Group<'a>, atomic: bool) -> Self {
        let (stopped, unsaved, rounds) = Default::default();
        Self {
            group,
            stopped,
            unsaved,
            rounds,
            atomic: atomic.then(JournalEntry::default),
            is_draining: false,
            // The notes let a later pass do the rest.
            order: if atomic { CommitOrder::MainFirst } else { CommitOrder::MainLast },
            straddling: Notes::default(),
            has_postponed: false,
            blocks: BlockWatch::default(),
            turns: Turns::default(),
            swept: Notes::default(),
            rows_done: 0,
            rows_planned: 0,
            lockouts: 0,
            was_exhaustive: false,
            low_load_at: None,
        }
    }

    /// For each subject of the group, why it stopped short, if it did.
    pub fn stops(mut self) -> Vec<Option<Stop>> {
        self.group.notes.absorb(self.swept);
        (0..self.group.members.len() as SubjectIndex)
            .map(|owner| self.stopped.remove(&owner))
            .collect()
    }

    pub fn transact<'f>(
        &'f mut self,
        session: &'f mut Sessions<'_>,
        planned: &'f RowPlan,
        unit: &'f Unit,
    ) -> BoxFuture<'f, Result<Attempt>> {
        Box::pin(async move {
            let (throttle, host) = (&self.group.plan.throttle, self.group.host);
            // Access must end at once, and a pause inside one transaction would only hold its locks
            // longer.
            let is_revoke = matches!(unit, Unit::Whole(input) if !input.revoked.is_empty());
            let is_throttled = !is_revoke && self.atomic.is_none();
            if is_throttled {
                self.wait_for_low_load(session).await?;
            }
            let mut retry = LockRetry::new(Duration::from_millis(20)..=LOCK_WAIT);
            loop {
                host.checkpoint(Checkpoint::BetweenBatches)?;
                let refusals = self.blocks.refusals(session, self.group).await?;
                if !refusals.is_empty() {
                    return Ok(Attempt::Refused(refusals));
                }
                let start = Instant::now();
                match self.attempt(session, planned, unit).await {
                    Ok(work) if work.can_commit() => {
                        let (elapsed, rows) =
                            (start.elapsed(), work.events.iter().map(Event::rows).sum());
                        self.adopt(work);
                        if session.has_one_writer() && self.atomic.is_none() {
                            self.turns.pause(session, elapsed).await?;
                        }
                        self.rows_done += rows;
                        if is_throttled || self.is_draining {
                            keep_rate(throttle, host, rows, start).await;
                        }
                        return Ok(Attempt::Committed(Cost { time: elapsed, rows }));
                    }
                    Ok(work) if work.is_too_large => return Ok(Attempt::TooLarge),
                    Ok(work) => return Ok(Attempt::Refused(work.refusals)),
                    Err(error) if error.kind != ErrorKind::Busy || self.atomic.is_some() => {
                        return Err(error);
                    }
                    Err(_) if self.group.reload_if_new_hold().await? => {}
                    Err(error) if retry.is_exhausted() => {
                        self.lockouts += 1;
                        return Err(error);
                    }
                    Err(_) => retry.pause(host).await,
                }
            }
        })
    }

    pub async fn wait_for_low_load(&mut self, session: &mut Sessions<'_>) -> Result<()> {
        if self.low_load_at.is_none_or(|at| at.elapsed() > POLL_INTERVAL) {
            wait_for_low_load(session, &self.group.plan.throttle, self.group.host).await?;
            self.low_load_at = Some(Instant::now());
        }
        Ok(())
    }

    async fn attempt(
        &mut self,
        session: &mut Sessions<'_>,
        planned: &RowPlan,
        unit: &Unit,
    ) -> Result<Work> {
        if self.atomic.is_some() {
            let mut work = perform(self.group, session, planned, unit, false).await?;
            let JournalEntry { notes, clocks, records } = self.entry(session, &mut work).await?;
            if let Some(all) = self.atomic.as_mut().filter(|_| work.can_commit()) {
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
            if work.can_commit() {
                let entry = self.entry(session, &mut work).await?;
                self.commit(session, entry, &work.changed).await?;
            }
            Ok(work)
        }
        .await;
        if !result.as_ref().is_ok_and(|work| work.can_commit()) {
            session.rollback().await;
        }
        result
    }

    async fn entry(&mut self, session: &mut Sessions<'_>, work: &mut Work) -> Result<JournalEntry> {
        let (plan, rows) = (self.group.plan, &mut self.group.saved_rows);
        let mut notes = rows.store(session, plan, &self.unsaved).await?;
        notes.extend(rows.store(session, plan, &work.notes).await?);
        let mut straddling = Notes::default();
        for (table, row, key, owner) in std::mem::take(&mut work.straddling) {
            rows.remember(table, row.clone(), key);
            straddling.add(Topic::Begun(table), row, owner);
        }
        if self.order == CommitOrder::MainLast {
            notes.extend(rows.store(session, plan, &straddling).await?);
            self.straddling.absorb(straddling);
        }
        Ok(JournalEntry { notes, ..std::mem::take(&mut work.entry) })
    }

    /// The state comes first. What it holds of a transaction that then fails is checked against the
    /// database before it is used, whereas what it missed could never be found again.
    pub async fn commit(
        &mut self,
        session: &mut Sessions<'_>,
        entry: JournalEntry,
        changed: &BTreeSet<SubjectIndex>,
    ) -> Result<()> {
        let mut finished = std::mem::take(&mut self.straddling);
        session.check_deferred().await?;
        // A foreign key that the plan does not know would have let its `ON DELETE` decide.
        if session.has_other_schema(&self.group.plan.schema).await? {
            return Err(Error::failed("the schema changed during the erasure; run it again"));
        }
        // As after a lock, the work is tried again, and is then judged by the new hold too.
        if self.group.has_new_hold().await? {
            return Err(Error::new(ErrorKind::Busy, "a hold was placed meanwhile; run this again"));
        }
        let host = self.group.host;
        host.save(entry).await?;
        host.checkpoint(Checkpoint::BeforeCommit)?;
        if self.group.has_begun {
            for owner in changed {
                self.group.members[usize::from(*owner)].has_tried_commit = true;
            }
        }
        session.commit(self.order).await?;
        host.checkpoint(Checkpoint::AfterCommit)?;
        finished.set_rule(0);
        let notes = self.group.saved_rows.store(session, self.group.plan, &finished).await?;
        if !notes.is_empty() {
            host.save(JournalEntry { notes, ..JournalEntry::default() }).await?;
        }
        session.end_read().await
    }

    fn adopt(&mut self, mut work: Work) {
        let plan = self.group.plan;
        if self.turns.is_alone() && self.atomic.is_none() && !reads_other_rows(plan) {
            let is_gone = |topic| matches!(topic, Topic::Gone(it) if plan.targets[it].table != Some(plan.subject.table));
            self.swept.absorb(work.notes.extract(is_gone));
        }
        let notes = &mut self.group.notes;
        notes.absorb(std::mem::take(&mut self.unsaved));
        work.obsolete.iter().for_each(|(topic, key)| notes.remove(*topic, key));
        notes.absorb(work.notes);
        work.events.into_iter().for_each(|event| self.group.tally.add(event));
        self.group.holders.extend(work.holders);
        self.group.tally.spaces.extend(work.spaces);
        self.group.tally.changed.extend(work.changed);
        for owner in work.deleted_accounts {
            self.group.members[usize::from(owner)].subject.row = None;
        }
        (self.lockouts, self.was_exhaustive) = (0, work.is_exhaustive);
    }
}
