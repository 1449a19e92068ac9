//! Carries out a decision: small accounts whole, large ones in batches, and then again until
//! nothing is left.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use futures_util::future::BoxFuture;
use oblivio_db::{Error, ErrorKind, LOCK_TIMEOUT, LOCKED, Result, Sessions};

use super::Stop;
use super::apply::Unit;
use super::schedule::roots;
use super::throttle::BatchSizer;
use super::transact::{Attempt, Runner, Snapshot};

use crate::decide::Decision;
use crate::group::Group;
use crate::host::Progress;
use crate::stored::{Notes, SubjectIndex, Topic};
use crate::tables::ensure_transactions;
use crate::traverse::{BatchInput, Mode, Refusals, RowPlan};

/// How often the rules run again on an account that keeps getting new rows.
pub(super) const MOST_ROUNDS: usize = 25;
/// After this many accounts in a row were locked, it is the database that is.
const MOST_LOCKOUTS: usize = 3;

impl Group<'_> {
    /// Erases the subjects that `decision` did not refuse; with `atomic`, in one transaction.
    /// Says for each why it stopped short, if it did.
    pub fn erase<'f>(
        &'f mut self,
        session: &'f mut Sessions<'_>,
        mut decision: Decision,
        atomic: bool,
    ) -> BoxFuture<'f, Vec<Option<Stop>>> {
        Box::pin(async move {
            self.has_begun = true;
            let mut refused = BTreeMap::new();
            loop {
                refused.extend(
                    decision
                        .refusals
                        .iter()
                        .map(|(owner, why)| (*owner, Stop::Refused(why.clone()))),
                );
                let mut runner = Runner::new(self, atomic);
                let committed = atomic.then(|| Snapshot::of(&runner));
                runner.stopped.clone_from(&refused);
                let Err(mut error) = runner.run(session, decision).await else {
                    return runner.stops();
                };
                session.rollback().await;
                if let Some(committed) = committed {
                    committed.restore(&mut runner);
                    match runner.group.decide_for_new_holds(session, &error).await {
                        Ok(Some(again)) => {
                            decision = again;
                            continue;
                        }
                        Ok(None) => {}
                        Err(other) => error = other,
                    }
                }
                for owner in runner.active() {
                    runner.stopped.insert(owner, Stop::Failed(error.clone()));
                }
                return runner.stops();
            }
        })
    }

    /// A new decision, if the one transaction failed because a hold was placed while it ran.
    async fn decide_for_new_holds(
        &mut self,
        session: &mut Sessions<'_>,
        error: &Error,
    ) -> Result<Option<Decision>> {
        if error.kind != ErrorKind::Busy || !self.reload_if_new_hold().await? {
            return Ok(None);
        }
        self.refresh(session).await?;
        self.decide(session).await.map(Some)
    }
}

/// Takes out of `chosen` what the conditions said for every subject but the first, and returns those
/// subjects. An earlier subject's erasure may change their answers, so each is asked in its turn.
fn ask_in_turn(chosen: &mut Notes, first: Option<&SubjectIndex>) -> BTreeSet<SubjectIndex> {
    let mut in_turn = BTreeSet::new();
    chosen.retain(|topic, _, owner| {
        let is_early = matches!(topic, Topic::Chosen(..)) && Some(&owner) != first;
        in_turn.extend(is_early.then_some(owner));
        !is_early
    });
    in_turn
}

impl Runner<'_, '_> {
    fn active(&self) -> Vec<SubjectIndex> {
        let mut owners = self.group.leaving();
        owners.retain(|owner| !self.stopped.contains_key(owner));
        owners
    }

    async fn run(&mut self, session: &mut Sessions<'_>, decision: Decision) -> Result<()> {
        let Decision { mut planned, mut chosen, mut sizes, .. } = decision;
        if self.atomic.is_some() {
            ensure_transactions(self.group.plan)?;
            session.begin(LOCK_TIMEOUT).await?;
        }
        if self.atomic.is_none() {
            self.turns.look(session).await?;
        }
        self.group.tally.spaces.extend(planned.spaces.clone());
        let mut outliving = self.group.new_outliving(session, &self.active()).await?;
        self.group.notes.absorb(outliving.clone());
        let (mut postponed, mut has_waited) = (None, false);
        loop {
            planned
                .surviving_rows(self.group.plan, false)
                .for_each(|event| self.group.tally.add(event));
            self.apply_refusals(std::mem::take(&mut planned.refusals))?;
            for owner in sizes.keys() {
                if self.rounds.get(owner).is_some_and(|rounds| *rounds >= MOST_ROUNDS)
                    && !self.stopped.contains_key(owner)
                {
                    self.fail(*owner, self.too_many_rounds(&planned, *owner))?;
                }
            }
            sizes.retain(|owner, _| !self.stopped.contains_key(owner));
            if sizes.is_empty() {
                break;
            }
            // Those before it may be waiting for a target that a subject after it still needs.
            let overdue = postponed.filter(|owner| has_waited && sizes.contains_key(owner));
            let in_turn = ask_in_turn(&mut chosen, overdue.as_ref().or(sizes.keys().next()));
            // What is left of `unsaved` found no commit in the last round.
            self.unsaved.retain(|topic, _, _| {
                matches!(topic, Topic::SurvivingCells(_) | Topic::Outliving(_))
            });
            self.unsaved.absorb(std::mem::take(&mut outliving));
            let locked = planned.is_locked.then(|| chosen.clone());
            self.unsaved.absorb(chosen);
            // Rows that waited for `delete_target` take a round of their own, and are no sign of
            // trouble.
            let is_leftover = planned.is_only_leftover_targets();
            let stopped_at = self.round(session, &planned, locked, &sizes, &in_turn).await?;
            (has_waited, postponed) = (stopped_at.is_some() && stopped_at == postponed, stopped_at);
            if !is_leftover && !self.has_new_holds(&planned) {
                for owner in sizes.keys().take_while(|owner| Some(**owner) != postponed) {
                    *self.rounds.entry(*owner).or_default() += 1;
                }
            }
            drop(planned);
            if self.atomic.is_none() {
                self.turns.look(session).await?;
            }
            if !self.turns.is_alone() {
                self.group.notes.absorb(std::mem::take(&mut self.swept));
            }
            self.group.refresh(session).await?;
            (planned, chosen) = self.plan_again(session).await?;
            sizes = planned.sizes();
        }
        self.overwrite_left_cells(session).await?;
        self.recount(session, &planned).await?;
        match self.atomic.take() {
            Some(entry) => self.commit(session, entry, &self.group.tally.changed.clone()).await,
            None => Ok(()),
        }
    }

    async fn plan_again(&mut self, session: &mut Sessions<'_>) -> Result<(RowPlan, Notes)> {
        let (group, owners) = (&self.group, self.active());
        if std::mem::take(&mut self.was_exhaustive) {
            let (left, chosen) = group.plan_rows(session, Mode::Leftovers, &owners).await?;
            if left.sizes().is_empty() && left.refusals.is_empty() {
                return Ok((left, chosen));
            }
        }
        group.plan_rows(session, Mode::Plan, &owners).await
    }

    /// Whether a hold has been placed since the plan, which must then be made again.
    pub(super) fn has_new_holds(&self, planned: &RowPlan) -> bool {
        self.group.holds.as_ref().map(|holds| holds.reading) != planned.holds_reading
    }

    fn too_many_rounds(&self, planned: &RowPlan, owner: SubjectIndex) -> Error {
        let row = planned.changed_rows().find(|(_, whose)| *whose == owner);
        let table = row.map(|(id, _)| planned.marks[id].table());
        let counted = planned
            .counted
            .iter()
            .find(|((whose, _), it)| *whose == owner && it.deleted + it.detached > 0);
        let table = counted
            .map(|((_, table), _)| *table)
            .or(table)
            .unwrap_or(self.group.plan.subject.table);
        Error::failed(format!(
            "`{}` keeps getting rows of the subject, from a trigger or from the application; \
             stop that and run this again",
            self.group.plan.table(table).label
        ))
    }

    /// One subject's failure stops no other, unless they share the one transaction.
    fn fail(&mut self, owner: SubjectIndex, error: Error) -> Result<()> {
        if self.atomic.is_some() {
            return Err(error);
        }
        self.stopped.entry(owner).or_insert(Stop::Failed(error));
        Ok(())
    }

    /// Stops the subjects that are refused now, although the plan let them through.
    pub(super) fn apply_refusals(&mut self, refusals: Refusals) -> Result<()> {
        for ((_, owner), why) in refusals {
            if self.group.tally.changed.contains(&owner) || self.atomic.is_some() {
                self.fail(
                    owner,
                    Error::failed(format!("the data changed, and the erasure cannot go on: {why}")),
                )?;
            } else {
                self.stopped.entry(owner).or_insert(Stop::Refused(why));
            }
            self.group.withdraw(owner.into());
        }
        Ok(())
    }

    /// Returns the first subject that it left for the next round, if it left any. `locked` is what the
    /// conditions of a locked plan said.
    async fn round(
        &mut self,
        session: &mut Sessions<'_>,
        planned: &RowPlan,
        mut locked: Option<Notes>,
        sizes: &BTreeMap<SubjectIndex, usize>,
        in_turn: &BTreeSet<SubjectIndex>,
    ) -> Result<Option<SubjectIndex>> {
        let (most, total) = (self.group.plan.throttle.batch_rows, sizes.values().sum::<usize>());
        if total > most {
            // Later transactions will find the data changed. A single one asks the conditions afresh.
            self.group.notes.absorb(self.unsaved.clone());
        }
        let mut roots = roots(planned);
        let mut waiting: VecDeque<_> = sizes.iter().map(|(owner, size)| (*owner, *size)).collect();
        let (mut sizer, mut alone) = (BatchSizer::new(&self.group.plan.throttle), 0usize);
        (self.rows_done, self.rows_planned) = (0, total);
        while let Some((owner, mut size)) = waiting.pop_front() {
            if self.lockouts >= if session.has_one_writer() { 1 } else { MOST_LOCKOUTS } {
                self.fail(owner, Error::failed(LOCKED))?;
                continue;
            }
            // Batches rely on the plan's answers, so a large account that must ask again needs a
            // new plan.
            if self.has_new_holds(planned) || (size > most && in_turn.contains(&owner)) {
                return Ok(Some(owner));
            }
            if size > most {
                let roots =
                    BatchInput { owners: vec![owner], ..roots.remove(&owner).unwrap_or_default() };
                if let Err(error) = self.erase_large(session, planned, roots).await {
                    self.fail(owner, error)?;
                }
                continue;
            }
            let mut input = BatchInput { owners: vec![owner], ..BatchInput::default() };
            while let Some((owner, more)) = waiting.pop_front_if(|(next, more)| {
                alone == 0 && size + *more <= sizer.rows && !in_turn.contains(next)
            }) {
                input.owners.push(owner);
                size += more;
            }
            alone = alone.saturating_sub(1);
            for own in input.owners.iter().filter_map(|owner| roots.get(owner)) {
                input.rows.extend(&own.rows);
                input.edits.extend(&own.edits);
            }
            let owners = input.owners.clone();
            self.report("");
            let unit = match locked.take() {
                Some(chosen) => Unit::Locked(input, chosen),
                None => Unit::Whole(input),
            };
            match (self.transact(session, planned, &unit).await, &owners[..]) {
                (Ok(Attempt::Committed(cost)), _) => sizer.took(cost.time),
                (Ok(Attempt::Refused(refusals)), _)
                    if owners.len() == 1 || self.atomic.is_some() =>
                {
                    self.apply_refusals(refusals)?
                }
                (Err(error), _) if owners.len() == 1 || self.atomic.is_some() => {
                    self.fail(owner, error)?
                }
                // It is not known whose fault it was, so each is tried alone.
                _ => {
                    self.group.notes.absorb(self.unsaved.clone());
                    alone = owners.len();
                    owners
                        .iter()
                        .rev()
                        .for_each(|owner| waiting.push_front((*owner, sizes[owner])));
                }
            }
        }
        Ok(None)
    }

    /// Redoes the counters that batches left for the end, so that each is redone once.
    async fn recount(&mut self, session: &mut Sessions<'_>, planned: &RowPlan) -> Result<()> {
        for id in 0..self.group.plan.recounts.len() {
            let (mut parents, mut sizer) = (
                self.group.notes.take(Topic::Recount(id)),
                BatchSizer::new(&self.group.plan.throttle),
            );
            while !parents.is_empty() {
                let batch = parents.split_off(parents.len().saturating_sub(sizer.rows));
                if let Attempt::Committed(cost) =
                    self.transact(session, planned, &Unit::Recount(id, batch)).await?
                {
                    sizer.took(cost.time);
                }
            }
        }
        Ok(())
    }

    pub(super) fn report(&self, table: &str) {
        let (done, total) =
            (self.rows_done.min(self.rows_planned) as u64, Some(self.rows_planned as u64));
        self.group.host.report_progress(Progress::new("erasing", table, done, total));
    }
}
