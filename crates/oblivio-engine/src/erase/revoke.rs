//! The rules that run before the erasure: those that refuse a request, and those that revoke.

use std::collections::HashSet;

use oblivio_core::policy::{Action, Stage};

use super::marked::{Ground, Link, Marked};
use super::marks::Cause;
use super::run::MOST_ROUNDS;
use super::survey::{Seeds, Survey};
use super::transact::Runner;
use super::{Decision, Stop};
use crate::error::{Error, Result};
use crate::group::Group;
use crate::notes::{Notes, Topic};
use crate::read::Direction;
use crate::session::Session;

/// Stands between a `block` rule's place and its reason.
pub(super) const BLOCKS: &str = " blocks it: ";

/// Why a request is refused.
#[derive(Clone, Debug)]
pub struct Objection {
    /// For an operator.
    pub why: String,
    /// For the person who asked, with nothing of the schema in it.
    pub plainly: String,
}

impl Objection {
    fn new(ground: Ground, why: String) -> Self {
        let plainly = match ground {
            Ground::LastOwner => {
                "you are the last owner of something that others share; hand it over first"
            }
            Ground::LastAccount => {
                "this is the last account with its role; give that role to someone else first"
            }
            _ => why.split_once(BLOCKS).map_or(&*why, |(_, reason)| reason),
        };
        Self { plainly: plainly.to_owned(), why }
    }
}

impl Group<'_> {
    /// For each subject, why its request is refused, if it is. Those leave the group.
    ///
    /// A request is refused only for what the person must mend while they can still sign in.
    pub async fn decide_request(
        &mut self,
        session: &mut Session<'_>,
    ) -> Result<Vec<Option<Objection>>> {
        let mut refused = vec![None; self.subjects.len()];
        loop {
            let Marked { mut refusals, counted_on, .. } =
                self.survey_at(session, Stage::Request).await?;
            self.counted_on = counted_on;
            refusals.retain(|(ground, _), _| !matches!(ground, Ground::Rule | Ground::Survivor));
            let Some(&(first, _)) = refusals.keys().next() else { return Ok(refused) };
            for ((_, owner), why) in
                refusals.into_iter().filter(|((ground, _), _)| *ground == first)
            {
                self.withdraw(owner.into());
                refused[usize::from(owner)] = Some(Objection::new(first, why));
            }
        }
    }

    /// Keeps the answers of the conditions that suspending and revoking could change.
    pub fn remember(&mut self, decision: &Decision) {
        for (id, reference) in self.plan.references.iter().enumerate() {
            if reference.volatile && self.plan.is_disturbed_early(reference) {
                for way in [Direction::Incoming, Direction::Outgoing] {
                    self.notes.copy(&decision.chosen, Topic::Chosen(id, way));
                }
            }
        }
    }

    /// Runs the rules with `at = "revoke"`. Says for each subject why it stopped short, if it did.
    pub async fn revoke(&mut self, session: &mut Session<'_>) -> Result<Vec<Option<Stop>>> {
        if !self.plan.can_revoke {
            return Err(Error::failed(
                "the rules that revoke no longer fit the schema; run `oblivio check` and mend them",
            ));
        }
        if !self.plan.has_stage(Stage::Revoke) {
            return Ok(vec![None; self.subjects.len()]);
        }
        let holds = self.holds.take();
        self.protect().await?;
        let stops = self.revoke_in_rounds(session).await;
        self.holds = holds;
        stops
    }

    /// Each round after the first takes what triggers wrote about the rows of the one before.
    async fn revoke_in_rounds(&mut self, session: &mut Session<'_>) -> Result<Vec<Option<Stop>>> {
        let (plan, mut runner) = (self.plan, Runner::new(self, false));
        let mut revoked = plan.schema.tables.iter().zip(plan.revoked_tables());
        let has_triggers =
            revoked.any(|(table, is_revoked)| is_revoked && table.triggers.is_some());
        let rounds =
            if has_triggers || session.dialect.may_hide_triggers() { MOST_ROUNDS } else { 1 };
        for round in 0..rounds {
            let planned = runner.group.survey_at(session, Stage::Revoke).await?;
            let is_new = |(_, _, parent): &&Link| {
                let parent = &planned.marks[*parent];
                round == 0
                    || (matches!(parent.cause, Cause::Gone(_))
                        && parent.table() != plan.subject.table
                        && !runner.stopped.contains_key(&parent.owner))
            };
            // A kept row goes on pointing, and is dealt with by the erasure.
            let kept = HashSet::<_>::from_iter(
                planned
                    .live_edits()
                    .filter(|edit| edit.rule.of(plan).action == Action::Keep)
                    .map(|edit| (edit.rule.reference(), edit.row)),
            );
            let links = planned
                .revoked
                .iter()
                .filter(is_new)
                .filter(|(id, row, _)| !kept.contains(&(*id, *row)));
            let links = Vec::from_iter(links.map(|link| (planned.marks[link.2].owner, *link)));
            if links.is_empty() {
                break;
            }
            let seeds = |revoked| Seeds { revoked, ..Seeds::default() };
            let are_held =
                Vec::from_iter((0..runner.group.subjects.len()).map(|at| runner.group.is_held(at)));
            let (held, free): (Vec<_>, Vec<_>) =
                links.into_iter().partition(|(owner, _)| are_held[usize::from(*owner)]);
            runner.in_pieces(session, &planned, free, seeds).await;
            if !held.is_empty() {
                // An account's own hold keeps its data, and must not keep it signed in.
                runner.group.exempt_subjects();
                runner.in_pieces(session, &planned, held, seeds).await;
                runner.group.protect().await?;
            }
        }
        Ok(runner.stops())
    }

    async fn survey_at(&self, session: &mut Session<'_>, stage: Stage) -> Result<Marked> {
        let mut chosen = Notes::default();
        let mut survey = Survey::new(self, &mut chosen, None, self.plan.has_stage(stage)).at(stage);
        survey.seed_subjects(session, &self.owners()).await?;
        let planned = survey.finish(session).await?;
        session.rest().await.map(|()| planned)
    }
}
