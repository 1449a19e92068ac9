//! `suspend`, `reinstate` and `revoke`: the steps alone, as for a stolen account.

use oblivio_core::policy::Stage;
use oblivio_core::value::Value;
use oblivio_engine::Changes;

use super::request::{NOTHING_TO_REVOKE, NOTHING_TO_SUSPEND};
use crate::case::{
    Action, CaseState, Event, EventKind, OnBehalfOf, Origin, RevisionPart, What, parse_id,
};
use crate::config::gives_access;
use crate::context::Context;
use crate::error::{Answer, Error, Result};
use crate::external::{ExternalContext, ExternalProgress, read_holders, read_template_inputs};
use crate::lifecycle::{
    AccountChoice, CommandSession, Reinstated, ResolvedAccount, StepContext, describe_revocation,
    identify_one,
};
use crate::report::{NamedAccount, Summary};
use crate::source::{AccountSource, Database, Need};

#[derive(Clone, Copy)]
enum AccessChange {
    Suspend,
    Reinstate,
    Revoke,
}

/// What a step did.
struct Done {
    what: What,
    event: Option<EventKind>,
    detail: String,
    warning: Option<String>,
}

pub(crate) fn suspend<'a>(
    context: &'a Context,
    id: &'a str,
    origin: &'a Origin,
) -> Answer<'a, Summary> {
    Box::pin(async move {
        context.config.ensure_reversible()?;
        run(context, id, AccessChange::Suspend, origin).await
    })
}

pub(crate) fn reinstate<'a>(
    context: &'a Context,
    id: &'a str,
    origin: &'a Origin,
) -> Answer<'a, Summary> {
    Box::pin(run(context, id, AccessChange::Reinstate, origin))
}

pub(crate) fn revoke<'a>(
    context: &'a Context,
    id: &'a str,
    origin: &'a Origin,
) -> Answer<'a, Summary> {
    Box::pin(run(context, id, AccessChange::Revoke, origin))
}

async fn run(
    context: &Context,
    id: &str,
    change: AccessChange,
    origin: &Origin,
) -> Result<Summary> {
    origin.ensure_fits()?;
    let database = Database::open(context, Need::Access).await?;
    let key = parse_id(&database.planned.plan, id)?;
    context.ensure_connectors(gives_access)?;
    let mut command =
        CommandSession::new(context.clone(), database, context.state_or_create().await?);
    let (step, source) = &mut command.parts();
    let summaries = step.change_access(source, &key, change, origin).await;
    command.close().await;
    Summary::only(summaries?)
}

impl StepContext<'_> {
    async fn change_access(
        self,
        source: &mut dyn AccountSource,
        id: &Value,
        change: AccessChange,
        origin: &Origin,
    ) -> Result<Vec<Summary>> {
        let member = identify_one(source, &self.journal(), id, AccountChoice::Present).await?;
        if let (AccessChange::Reinstate, Some(suspension)) =
            (change, &member.restrictions.suspension)
        {
            RevisionPart::Suspension(Some(suspension)).ensure_as_seen(origin)?;
        }
        let done = self.apply(source, &member, change).await?;
        self.record_change(member, done, origin).await
    }

    async fn apply(
        self,
        source: &mut dyn AccountSource,
        member: &ResolvedAccount,
        change: AccessChange,
    ) -> Result<Done> {
        let open = |state: CaseState| {
            Error::refused(format!(
                "the case of this account is {}, and only `oblivio cancel` undoes a request",
                state.name()
            ))
        };
        match (change, member.obstacle, member.state()) {
            (_, Some(obstacle), _) => Err(Error::refused(obstacle.explain(self.plan))),
            (AccessChange::Reinstate, _, Some(state)) => Err(open(state)),
            _ if member.subject.row.is_none() || member.subject.is_tombstone => {
                Err(Error::no_account())
            }
            (AccessChange::Suspend, ..) => {
                self.suspend(source, &[member], OnBehalfOf::Operator).await.remove(0)?;
                let progress = self.apply_externally(source, member, change).await?.1;
                let is_idle = self.plan.subject.suspend.is_empty() && progress.outside.is_empty();
                Ok(Done {
                    what: What::Suspended,
                    event: Some(EventKind::ProfileSuspended),
                    detail: match is_idle {
                        true => "recorded a suspension, which only the gate enforces",
                        false => "suspended the account until it is reinstated",
                    }
                    .to_owned(),
                    warning: is_idle.then(|| NOTHING_TO_SUSPEND.to_owned()),
                })
            }
            (AccessChange::Reinstate, ..) => {
                let outcome = self.reinstate(source, &member.key, None).await?;
                let (event, is_plain) = match &outcome {
                    Reinstated::Leaving => return Err(open(CaseState::Pending)),
                    Reinstated::Done(changed) => {
                        (Some(EventKind::ProfileReinstated), changed.is_empty())
                    }
                    _ => (None, false),
                };
                Ok(Done {
                    what: What::Reinstated,
                    event,
                    detail: outcome.describe(),
                    warning: (!is_plain).then(|| outcome.describe()),
                })
            }
            (AccessChange::Revoke, ..) => {
                let (changes, progress) = self.apply_externally(source, member, change).await?;
                let is_idle = !self.plan.has_stage(Stage::Revoke) && progress.outside.is_empty();
                let (detail, warning) = (
                    describe_revocation(self.plan, &changes, Some(&progress)),
                    is_idle.then(|| NOTHING_TO_REVOKE.to_owned()),
                );
                Ok(Done {
                    what: What::Revoked,
                    event: Some(EventKind::SessionsRevoked),
                    detail,
                    warning,
                })
            }
        }
    }

    /// Suspends at providers; or revokes there, in stores, and in the database.
    async fn apply_externally(
        self,
        source: &mut dyn AccountSource,
        member: &ResolvedAccount,
        change: AccessChange,
    ) -> Result<(Changes, ExternalProgress)> {
        // The keys of revoked rows are kept until the stores have been reached, in this run or the
        // next.
        let (journal, name, mut subject) = (
            self.journal(),
            [self.state.revocation_of(&member.key.canonical)],
            member.subject.clone(),
        );
        journal.set_cases([Some(name[0].clone())]);
        subject.notes.extend(self.state.notes_of(&name).await?.into_values().flatten());
        let mut group = source.start_access_group(&journal, vec![subject], self.now()).await?;
        read_holders(source, &journal, &mut group, gives_access).await?;
        let planned_cells =
            read_template_inputs(source, &journal, &group, None, gives_access).await?;
        let mut all_progress = [ExternalProgress::new(0, &member.key, None)];
        if let AccessChange::Suspend = change {
            ExternalContext { journal: &journal, group: &group, planned_cells: &planned_cells }
                .suspend(source, self.state, &mut all_progress, OnBehalfOf::Operator)
                .await;
        } else {
            let stop = source.revoke(&mut group).await.map(|mut stops| stops.remove(0));
            ExternalContext { journal: &journal, group: &group, planned_cells: &planned_cells }
                .revoke(source, &mut all_progress)
                .await;
            // The other rows have gone, so it cannot be said that nothing changed.
            let partly = |error: Error| match error.is_refusal() {
                true => Error::failed(format!("not all could be revoked: {error}")),
                false => error,
            };
            stop?.map(partly).or(all_progress[0].failure()).map_or(Ok(()), Err)?;
            self.state.drop_notes(&name).await?;
        }
        let [progress] = all_progress;
        progress.failure().map_or(Ok((group.changes(0), progress)), Err)
    }

    async fn record_change(
        self,
        member: ResolvedAccount,
        done: Done,
        origin: &Origin,
    ) -> Result<Vec<Summary>> {
        let (key, id, now) = (&member.key, member.case_id(), self.now());
        let mut transaction = self.state.begin().await?;
        let mut case = transaction.lock(id.as_slice()).await?.pop().flatten();
        case.iter_mut().for_each(|case| case.note_from(now, done.what, &done.detail, origin));
        transaction.update(Vec::from_iter(&mut case)).await?;
        if case.is_none() && done.event.is_some() {
            let action =
                Action::new(now, done.what, &done.detail, origin, member.subject.row.as_ref());
            transaction.add_action(&key.canonical, &action).await?;
        }
        if done.what == What::Revoked {
            transaction.note_revocations(&[&key.canonical], now).await?;
        }
        let event = done
            .event
            .map(|kind| (key.canonical.clone(), Event::new(kind, now, key, id.as_deref())));
        transaction.enqueue(Vec::from_iter(event)).await?;
        transaction.commit().await?;
        let warnings: Vec<_> = done
            .warning
            .into_iter()
            .chain(self.send_events(std::slice::from_ref(&key.canonical)).await)
            .collect();
        let named = NamedAccount {
            outcome: Ok(done.event.is_some()),
            ..NamedAccount::new(member.key, case)
        };
        self.summarise(vec![named], &warnings).await
    }
}
