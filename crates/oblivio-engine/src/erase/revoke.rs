//! Runs the rules with `at = "revoke"`, which end access before the erasure.

use std::collections::HashSet;

use futures_util::future::BoxFuture;
use oblivio_core::policy::{Action, Stage};
use oblivio_db::{Error, Result, Sessions};

use super::Stop;
use super::run::MOST_ROUNDS;
use super::transact::Runner;
use crate::group::Group;
use crate::traverse::{BatchInput, Cause, RowLink};

impl Group<'_> {
    /// Runs the rules with `at = "revoke"`. Says for each subject why it stopped short, if it did.
    pub fn revoke<'f>(
        &'f mut self,
        session: &'f mut Sessions<'_>,
    ) -> BoxFuture<'f, Result<Vec<Option<Stop>>>> {
        Box::pin(async move {
            if !self.plan.can_revoke {
                let names = self.plan.schema.databases.iter().filter(|it| it.is_absent);
                let absent = Vec::from_iter(names.map(|it| it.name.as_str())).join("`, `");
                let or_absent = match absent.is_empty() {
                    true => String::new(),
                    false => format!(", or need one of the databases `{absent}`"),
                };
                return Err(Error::failed(format!(
                    "the rules that revoke no longer fit the schema{or_absent}; run `oblivio check` \
                     and fix what it reports"
                )));
            }
            if !self.plan.has_stage(Stage::Revoke) {
                return Ok(vec![None; self.members.len()]);
            }
            let holds = self.holds.take();
            self.load_holds().await?;
            let stops = self.revoke_in_rounds(session).await;
            self.holds = holds;
            stops
        })
    }

    /// Each round after the first takes what triggers wrote about the rows of the one before.
    async fn revoke_in_rounds(&mut self, session: &mut Sessions<'_>) -> Result<Vec<Option<Stop>>> {
        let (plan, mut runner) = (self.plan, Runner::new(self, false));
        let mut revoked = plan.schema.tables.iter().zip(plan.revoked_tables());
        let has_triggers =
            revoked.any(|(table, is_revoked)| is_revoked && table.triggers.is_some());
        let rounds = if has_triggers || session.may_hide_triggers() { MOST_ROUNDS } else { 1 };
        for round in 0..rounds {
            let planned =
                runner.group.plan_stage(session, Stage::Revoke, &runner.group.leaving()).await?;
            let is_new = |link: &&RowLink| {
                let parent = &planned.marks[link.parent];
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
                .filter(|link| !kept.contains(&(link.reference, link.row)));
            let links = Vec::from_iter(links.map(|link| (planned.marks[link.parent].owner, *link)));
            if links.is_empty() {
                break;
            }
            let input = |revoked| BatchInput { revoked, ..BatchInput::default() };
            let are_held =
                Vec::from_iter((0..runner.group.members.len()).map(|at| runner.group.is_held(at)));
            let (held, free): (Vec<_>, Vec<_>) =
                links.into_iter().partition(|(owner, _)| are_held[usize::from(*owner)]);
            runner.in_batches(session, &planned, free, input).await;
            if !held.is_empty() {
                // An account's own hold keeps its data, and must not keep it signed in.
                runner.group.exempt_subjects();
                runner.in_batches(session, &planned, held, input).await;
                runner.group.load_holds().await?;
            }
        }
        Ok(runner.stops())
    }
}
