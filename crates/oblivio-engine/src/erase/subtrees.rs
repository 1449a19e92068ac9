//! Deletes rows in batches, each row with all that hangs from it.
//!
//! A subtree that is too large for a batch goes in many statements of one transaction, so its root
//! stays locked and a hand-over finds no row. Where that would lock the whole database, it goes in
//! many transactions, and the root is noted in case it is spared.

use std::collections::{HashSet, VecDeque};
use std::time::Duration;

use futures_util::future::BoxFuture;
use oblivio_core::plan::ReferenceId;
use oblivio_db::{Error, ErrorKind, Sessions};

use super::apply::Unit;
use super::schedule::{Item, Subtrees};
use super::throttle::BatchSizer;
use super::transact::{Attempt, Runner, Snapshot};
use crate::host::JournalEntry;
use crate::lock_retry::{LOCK_WAIT, LockRetry};
use crate::tables::has_transactions;
use crate::traverse::{BatchInput, Cause, MarkId, RefusalKind, Refusals, RowPlan};

/// The most keys of a path that are held at a time.
const PAGE_ROWS: usize = 100_000;
/// A subtree below this many large ones is deleted as one batch, however large it is.
const DEEPEST: usize = 16;

/// Why a large account's batches end early.
pub(super) enum Interruption {
    Failed(Error),
    Refused(Refusals),
    /// The plan must be made again.
    NewHold,
}

impl From<Error> for Interruption {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

pub(super) type Step<T = ()> = Result<T, Interruption>;

/// The plan that some items are from.
#[derive(Clone, Copy)]
pub(super) struct Part<'p> {
    pub planned: &'p RowPlan,
    pub tree: &'p Subtrees,
    /// Whether rows can have more below them than the plan lists.
    pub has_paths: bool,
    /// How many large subtrees they lie in.
    pub depth: usize,
}

impl Runner<'_, '_> {
    pub(super) fn erase_items<'f>(
        &'f mut self,
        session: &'f mut Sessions<'_>,
        part: Part<'f>,
        items: Vec<Item>,
    ) -> BoxFuture<'f, Step> {
        Box::pin(async move {
            let mut done = HashSet::new();
            for items in items.chunk_by(|a, b| a.table(part.planned) == b.table(part.planned)) {
                let (items, sizer) = (items.iter().copied().collect(), &mut self.sizer());
                self.erase_alike(session, part, items, sizer, &mut done).await?;
            }
            Ok(())
        })
    }

    fn sizer(&self) -> BatchSizer {
        BatchSizer::new(&self.group.plan.throttle)
    }

    /// Erases items of one table. Those that are `done` went early, since another item needed them.
    async fn erase_alike(
        &mut self,
        session: &mut Sessions<'_>,
        part: Part<'_>,
        mut waiting: VecDeque<Item>,
        sizer: &mut BatchSizer,
        done: &mut HashSet<Item>,
    ) -> Step {
        let Part { planned, tree, .. } = part;
        loop {
            let throttle = self.turns.throttle(&self.group.plan.throttle);
            let most = throttle.batch_rows;
            sizer.limit_to(&throttle);
            let (mut batch, mut taken, mut weight, mut last) = (Vec::new(), 0, 0, None);
            for item in &waiting {
                let with_needs =
                    if done.contains(item) { Vec::new() } else { tree.with_needs(*item, done) };
                let more = with_needs.iter().map(|it| tree.weight(*it)).sum::<usize>();
                // One row gets all its edits at once.
                let is_same_row = last.replace(item.row(planned)) == Some(item.row(planned));
                if weight > 0 && weight + more > sizer.rows && !is_same_row {
                    break;
                }
                (weight, taken) = (weight + more, taken + 1);
                done.extend(with_needs.iter().filter(|_| tree.has_needs()));
                batch.extend(with_needs);
            }
            let Some(first) = batch.first().copied() else { return Ok(()) };
            let is_split = taken > 1 && sizer.rows > 1;
            let can_drain = taken == 1 && matches!(first, Item::Row(_)) && part.depth < DEEPEST;
            let attempt = match can_drain && weight > most {
                true => Attempt::TooLarge,
                false => self.erase_batch(session, part, &batch, is_split || can_drain).await?,
            };
            match attempt {
                Attempt::Committed(cost) => sizer.took_for(cost, weight),
                Attempt::TooLarge if can_drain => {
                    for item in batch.into_iter().rev() {
                        match item {
                            Item::Row(root) => self.erase_subtree(session, part, root).await?,
                            Item::Edit(_) => {
                                _ = self.erase_batch(session, part, &[item], false).await?
                            }
                        }
                    }
                }
                Attempt::TooLarge => {
                    sizer.rows = (weight.min(sizer.rows) / 4).max(1);
                    batch.iter().for_each(|item| _ = done.remove(item));
                    continue;
                }
                Attempt::Refused(_) => {}
            }
            waiting.drain(..taken);
        }
    }

    /// With `may_be_too_large`, it changes nothing if paths make it larger than a batch should be. It
    /// is refused only if a row that stays is in the way, which may go in its own turn.
    async fn erase_batch(
        &mut self,
        session: &mut Sessions<'_>,
        part: Part<'_>,
        items: &[Item],
        may_be_too_large: bool,
    ) -> Step<Attempt> {
        let plan = self.group.plan;
        let most_rows = (part.has_paths && may_be_too_large)
            .then(|| self.turns.throttle(&plan.throttle).batch_rows);
        let mut input = BatchInput { most_rows, ..BatchInput::default() };
        items.iter().for_each(|item| item.add_to(&mut input));
        self.report(&plan.table(items[0].table(part.planned)).label);
        if self.has_new_holds(part.planned) {
            return Err(Interruption::NewHold);
        }
        match self.transact(session, part.planned, &Unit::Batch(input)).await? {
            Attempt::Refused(refusals) if part.depth > 0 || !may_lift(&refusals) => {
                Err(Interruption::Refused(refusals))
            }
            attempt => {
                self.has_postponed |= matches!(attempt, Attempt::Refused(_));
                Ok(attempt)
            }
        }
    }

    /// Erases the rows that point at `parent` by a path, a page at a time.
    pub(super) fn erase_path<'f>(
        &'f mut self,
        session: &'f mut Sessions<'_>,
        part: Part<'f>,
        reference: ReferenceId,
        parent: MarkId,
    ) -> BoxFuture<'f, Step> {
        Box::pin(async move {
            let (plan, tree, mut sizer) = (self.group.plan, Subtrees::default(), self.sizer());
            loop {
                let (page, rows) =
                    part.planned.page(session, plan, reference, parent, PAGE_ROWS).await?;
                let (is_last, before) = (rows.len() < PAGE_ROWS, self.rows_done);
                let (part, items) =
                    (Part { planned: &page, tree: &tree, ..part }, rows.into_iter().map(Item::Row));
                self.erase_alike(session, part, items.collect(), &mut sizer, &mut HashSet::new())
                    .await?;
                // The next page would begin with the rows that this one had to leave.
                if is_last || self.rows_done - before < PAGE_ROWS / 2 {
                    return Ok(());
                }
            }
        })
    }

    async fn erase_subtree(
        &mut self,
        session: &mut Sessions<'_>,
        part: Part<'_>,
        root: MarkId,
    ) -> Step {
        let can_hold = !session.has_one_writer() && has_transactions(self.group.plan);
        let erased = match can_hold && self.atomic.is_none() {
            true => self.drain_in_one_transaction(session, part, root).await,
            false => self.drain(session, part, root).await,
        };
        match erased {
            Err(Interruption::Refused(refusals)) if part.depth == 0 && may_lift(&refusals) => {
                self.has_postponed = true;
                Ok(())
            }
            erased => erased,
        }
    }

    async fn drain_in_one_transaction(
        &mut self,
        session: &mut Sessions<'_>,
        part: Part<'_>,
        root: MarkId,
    ) -> Step {
        let mut retry = LockRetry::new(Duration::from_millis(20)..=LOCK_WAIT);
        loop {
            self.wait_for_low_load(session).await?;
            let before = Snapshot::of(self);
            (self.atomic, self.is_draining) = (Some(JournalEntry::default()), true);
            let erased: Step = async {
                session.begin(LOCK_WAIT).await?;
                self.drain(session, part, root).await?;
                let (entry, owner) =
                    (self.atomic.take().unwrap_or_default(), part.planned.marks[root].owner);
                Ok(self.commit(session, entry, &[owner].into()).await?)
            }
            .await;
            (self.atomic, self.is_draining) = (None, false);
            let Err(interruption) = erased else { return Ok(()) };
            session.rollback().await;
            before.restore(self);
            match interruption {
                Interruption::Failed(error)
                    if error.kind == ErrorKind::Busy && !retry.is_exhausted() =>
                {
                    self.group.reload_if_new_hold().await?;
                    retry.pause(self.group.host).await;
                }
                other => return Err(other),
            }
        }
    }

    /// Erases what hangs from `root` in batches, and then `root`.
    async fn drain(&mut self, session: &mut Sessions<'_>, part: Part<'_>, root: MarkId) -> Step {
        let (plan, planned, part) =
            (self.group.plan, part.planned, Part { depth: part.depth + 1, ..part });
        let below = plan.references_into(planned.marks[root].table());
        for reference in
            Vec::from_iter(below.filter(|id| part.has_paths && self.group.is_path(*id)))
        {
            self.erase_path(session, part, reference, root).await?;
        }
        let mut items = part.tree.under(plan, planned, Some(root));
        // The memberships go with the space. Until then they show whom someone who joins succeeds.
        if let Cause::Emptied(space) = planned.marks[root].cause {
            items.retain(|item| item.table(planned) != plan.spaces[space as usize].members);
        }
        self.erase_items(session, part, items).await?;
        self.erase_batch(session, part, &[Item::Row(root)], false).await.map(drop)
    }
}

/// Whether the refusals may only mean that another row's turn has not come.
fn may_lift(refusals: &Refusals) -> bool {
    refusals.keys().all(|(kind, _)| *kind == RefusalKind::Survivor)
}
