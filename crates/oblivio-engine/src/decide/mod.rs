//! Decides what an erasure would do, and who is refused. It changes nothing.

mod constraints;
mod preview;

use std::collections::BTreeMap;

use futures_util::future::BoxFuture;
use oblivio_core::policy::Stage;
use oblivio_core::refusal::Refusal;
use oblivio_db::{Result, Sessions};

pub use self::preview::{Preview, Step};
use crate::group::Group;
use crate::paths;
use crate::stored::{Direction, Notes, SubjectIndex, Topic};
use crate::traverse::{Cause, Mode, RefusalKind, RowPlan, Sizes, Traversal};

/// What erasing a group would do, and who is refused.
pub struct Decision {
    pub(crate) planned: RowPlan,
    /// What the conditions said.
    pub(crate) chosen: Notes,
    pub(crate) sizes: BTreeMap<SubjectIndex, usize>,
    pub(crate) refusals: BTreeMap<SubjectIndex, Refusal>,
}

impl Decision {
    /// Why the subject at this position is refused, if it is.
    pub fn refusal(&self, subject: usize) -> Option<&Refusal> {
        self.refusals.get(&(subject as SubjectIndex))
    }

    /// For a guest whose case has closed: whether a restore, and not the application, has brought rows back.
    pub fn is_guest_restored(&self, subject: usize) -> bool {
        self.planned.restored_guests.contains(&(subject as SubjectIndex))
    }

    /// Whether a rule reaches any row from this subject, even one that it keeps.
    pub fn has_rows(&self, subject: usize) -> bool {
        self.has_work(subject)
            || self.planned.edits.iter().any(|edit| usize::from(edit.owner) == subject)
    }

    /// Whether it deletes a row because nobody else needs it, and `other` does not.
    pub fn abandons_more_than(&self, other: &Self) -> bool {
        let (ours, theirs) = (&self.planned.marks, &other.planned.marks);
        self.planned.erased.iter().any(|id| {
            let there = theirs.find(ours[*id].table(), &ours.key(*id));
            matches!(ours[*id].cause, Cause::Emptied(_) | Cause::Unneeded(_))
                && !there.is_some_and(|it| theirs[it].is_erased())
        })
    }

    /// Whether there is anything of this subject to change.
    pub fn has_work(&self, subject: usize) -> bool {
        self.sizes.contains_key(&(subject as SubjectIndex))
    }
}

impl Group<'_> {
    /// Plans the erasure. Subjects that are refused leave the group. Changes nothing.
    pub fn decide<'f>(
        &'f mut self,
        session: &'f mut Sessions<'_>,
    ) -> BoxFuture<'f, Result<Decision>> {
        Box::pin(async move {
            let mut refusals = BTreeMap::new();
            // The caller's transaction is open already, so one traversal can serve to plan and to lock.
            let is_alone = session.is_joined() && self.members.len() == 1;
            let mode = if is_alone { Mode::LockedPlan } else { Mode::Plan };
            loop {
                let (mut planned, chosen) = self.plan_rows(session, mode, &self.leaving()).await?;
                // In the caller's transaction a failure undoes everything, and so does no harm.
                if planned.refusals.is_empty() && !session.is_joined() {
                    constraints::refuse_predicted_failures(session, self.plan, &mut planned)
                        .await?;
                }
                let Some(((first, _), _)) = planned.refusals.first_key_value() else {
                    self.required_accounts = std::mem::take(&mut planned.required_accounts);
                    return Ok(Decision { sizes: planned.sizes(), planned, chosen, refusals });
                };
                // Those refused now stay, and may inherit or be the last account for the others.
                let applied = (*first).max(RefusalKind::Survivor);
                for ((_, owner), why) in
                    planned.refusals.extract_if(.., |(kind, _), _| *kind <= applied)
                {
                    self.withdraw(owner.into());
                    refusals.entry(owner).or_insert(why);
                }
            }
        })
    }

    /// For each subject, why its request is refused, if it is. Those leave the group.
    ///
    /// A request is refused only for what the person must fix while they can still sign in.
    pub fn decide_request<'f>(
        &'f mut self,
        session: &'f mut Sessions<'_>,
    ) -> BoxFuture<'f, Result<Vec<Option<Refusal>>>> {
        Box::pin(async move {
            let mut refused = vec![None; self.members.len()];
            loop {
                let RowPlan { mut refusals, required_accounts, .. } =
                    self.plan_stage(session, Stage::Request, &self.leaving()).await?;
                self.required_accounts = required_accounts;
                refusals.retain(|(kind, _), _| {
                    !matches!(kind, RefusalKind::Rule | RefusalKind::Survivor)
                });
                let Some(&(first, _)) = refusals.keys().next() else { return Ok(refused) };
                for ((_, owner), why) in
                    refusals.into_iter().filter(|((kind, _), _)| *kind == first)
                {
                    self.withdraw(owner.into());
                    refused[usize::from(owner)] = Some(why);
                }
            }
        })
    }

    /// Keeps the answers of the conditions that suspending and revoking could change.
    pub fn keep_condition_results(&mut self, decision: &Decision) {
        for (id, reference) in self.plan.references.iter().enumerate() {
            if reference.volatile && self.plan.is_disturbed_early(reference) {
                for way in [Direction::Incoming, Direction::Outgoing] {
                    self.notes.copy(&decision.chosen, Topic::Chosen(id, way));
                }
            }
        }
    }

    /// The rows that the rules of an earlier stage reach from these subjects.
    pub(crate) async fn plan_stage(
        &mut self,
        session: &mut Sessions<'_>,
        stage: Stage,
        owners: &[SubjectIndex],
    ) -> Result<RowPlan> {
        loop {
            let (plan, planned) =
                (self.plan, self.plan_rows(session, Mode::Stage(stage), owners).await?.0);
            let is_by_identifier =
                |id: &usize| plan.targets[plan.references[*id].target].table.is_none();
            if self.knows_holders || !planned.fruitful.iter().any(is_by_identifier) {
                return Ok(planned);
            }
            self.find_holders(session).await?;
        }
    }

    /// The rows that `mode` reaches from these subjects, and what their conditions said.
    pub(crate) async fn plan_rows(
        &self,
        session: &mut Sessions<'_>,
        mode: Mode<'_>,
        owners: &[SubjectIndex],
    ) -> Result<(RowPlan, Notes)> {
        let mut sizes = match mode {
            Mode::Plan | Mode::Blocks(_) => Sizes::new(self.plan.throttle.batch_rows, owners.len()),
            _ => Sizes::default(),
        };
        loop {
            let (found, chosen) =
                Traversal::with_sizes(session, self, mode, owners, sizes.clone()).await?;
            if found.needs_every_row {
                sizes = Sizes::default();
            } else if found.outgrown.is_empty() {
                return session.end_read().await.map(|()| (found, chosen));
            } else {
                sizes.large.extend(found.outgrown);
            }
        }
    }

    /// From now on, a decision counts most of a large account's rows instead of listing them. It
    /// then serves for erasing and for [`Decision::changes`], but for no preview.
    pub fn count_large_accounts(&mut self, session: &Sessions) {
        // Whether a guest's row points at an account is known only row by row.
        if !self.has_guests() {
            self.paths = paths::find(self.plan, session);
        }
    }
}
