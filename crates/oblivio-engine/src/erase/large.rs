//! Erases a large account in many transactions: its spaces are handed over, its subtrees go one
//! batch after another, and its own row goes last.

use oblivio_db::{Result, Sessions};

use super::apply::Unit;
use super::schedule::Subtrees;
use super::subtrees::{Interruption, Part, Step};
use super::throttle::BatchSizer;
use super::transact::{Attempt, Runner};
use crate::stored::SubjectIndex;
use crate::traverse::{BatchInput, Cause, Outcome, RowPlan};

/// What handing over one space takes is not known at first, and is much more than for a row.
const FIRST_SPACES: usize = 16;

impl Runner<'_, '_> {
    /// `roots` are the account's, from which a traversal finds all its other rows.
    pub(super) async fn erase_large(
        &mut self,
        session: &mut Sessions<'_>,
        planned: &RowPlan,
        mut roots: BatchInput,
    ) -> Result<()> {
        let owner = roots.owners[0];
        self.blocks.watch(self.group.plan, Some(owner));
        self.has_postponed = false;
        let erased = self.erase_below_account(session, planned, &roots).await;
        self.blocks.watch(self.group.plan, None);
        match erased {
            Ok(()) => {}
            Err(Interruption::Failed(error)) => return Err(error),
            Err(Interruption::Refused(refusals)) => return self.apply_refusals(refusals),
            Err(Interruption::NewHold) => return Ok(()),
        }
        // The last transaction sees all that is left together, and decides.
        if !self.has_postponed {
            roots.rows.retain(|id| planned.marks[*id].cause == Cause::Subject);
            roots.edits.clear();
        }
        let mut last = if self.has_postponed { Unit::Whole(roots) } else { Unit::Batch(roots) };
        loop {
            last = match (self.transact(session, planned, &last).await?, last) {
                (Attempt::Refused(_), Unit::Batch(roots)) => Unit::Whole(roots),
                (Attempt::Refused(refusals), _) => return self.apply_refusals(refusals),
                _ => return Ok(()),
            };
        }
    }

    async fn erase_below_account(
        &mut self,
        session: &mut Sessions<'_>,
        planned: &RowPlan,
        roots: &BatchInput,
    ) -> Step {
        let (plan, owner, marks) = (self.group.plan, roots.owners[0], &planned.marks);
        self.hand_over_spaces(session, planned, roots).await?;
        let tree = Subtrees::of(plan, planned, owner);
        if self.atomic.is_none() && self.rounds.get(&owner).is_none_or(|rounds| *rounds == 0) {
            self.try_writes(session, planned, &tree, owner).await?;
        }
        let part = Part { planned, tree: &tree, has_paths: planned.has_paths(owner), depth: 0 };
        let mut paths = Vec::from_iter(planned.paths.iter().copied().filter(|(_, parent)| {
            let mark = &marks[*parent];
            mark.owner == owner
                && (mark.outcome != Outcome::Deleted || mark.cause == Cause::Subject)
        }));
        // A parent's subtree takes many rows that would otherwise be looked for twice.
        paths.sort_by_key(|(id, _)| {
            std::cmp::Reverse(plan.tables[plan.references[*id].table].group)
        });
        for (reference, parent) in paths {
            self.erase_path(session, part, reference, parent).await?;
        }
        self.erase_items(session, part, tree.under(plan, planned, None)).await
    }

    async fn hand_over_spaces(
        &mut self,
        session: &mut Sessions<'_>,
        planned: &RowPlan,
        roots: &BatchInput,
    ) -> Step {
        let (plan, owner): (_, SubjectIndex) = (self.group.plan, roots.owners[0]);
        let handovers = planned.handovers.iter().filter(|handover| handover.owner == owner);
        let mut spaces = Vec::from_iter(handovers.map(|it| (owner, it.space, it.value.clone())));
        // The account's row is locked once, to see that it is not the last for `keep_one`.
        let own = roots.rows.iter().filter(|id| planned.marks[**id].cause == Cause::Subject);
        let mut rows = Vec::from_iter(own.copied().filter(|_| plan.subject.keep_one.is_some()));
        let mut sizer = BatchSizer::new(&plan.throttle).starting_at(FIRST_SPACES);
        while !spaces.is_empty() || !rows.is_empty() {
            let input = BatchInput {
                spaces: spaces.drain(..sizer.rows.min(spaces.len())).collect(),
                rows: std::mem::take(&mut rows),
                ..BatchInput::default()
            };
            match self.transact(session, planned, &Unit::HandOver(input)).await? {
                Attempt::Committed(cost) => sizer.took(cost.time),
                Attempt::Refused(refusals) => return Err(Interruption::Refused(refusals)),
                Attempt::TooLarge => {}
            }
        }
        Ok(())
    }
}
