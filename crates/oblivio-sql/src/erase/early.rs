//! The rules that run before the erasure: those that refuse a request, and those that revoke.

use oblivio_core::policy::Stage;

use super::marked::{Ground, Marked};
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
            let mut refusals = self.survey_at(session, Stage::Request).await?.refusals;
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
        let planned = self.survey_at(session, Stage::Revoke).await?;
        let links = planned.revoked.iter().map(|link| (planned.marks[link.2].owner, *link));
        let seeds = |revoked| Seeds { revoked, ..Seeds::default() };
        // A hold keeps data. It must not keep anyone signed in.
        let held = std::mem::take(&mut self.held);
        let mut runner = Runner::new(self, false);
        runner.in_pieces(session, &planned, links.collect(), (seeds, false)).await;
        let stops = runner.stops();
        self.held = held;
        Ok(stops)
    }

    async fn survey_at(&self, session: &mut Session<'_>, stage: Stage) -> Result<Marked> {
        let mut chosen = Notes::default();
        let mut survey = Survey::new(self, &mut chosen, None, self.plan.has_stage(stage)).at(stage);
        survey.seed_subjects(session, &self.owners()).await?;
        let planned = survey.finish(session).await?;
        session.rest().await.map(|()| planned)
    }
}
