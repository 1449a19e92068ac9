//! `cancel`, and the token with which a person whose sessions have ended can still withdraw their
//! request.

use super::details::is_replaced;
use super::whom::{Whom, decide_each, resolve_with};
use crate::case::{AttentionKind, Case, Origin, OwedStep};
use crate::context::Context;
use crate::error::{Answer, Error, Result, Stale};
use crate::lifecycle::{CommandSession, StepContext};
use crate::report::{NamedAccount, Summary};
use crate::source::{AccountSource, Database, Need};

const TOKEN_PURPOSE: &str = "a cancel";

const NO_CASE: &str = "there is no request to cancel";

const NEWER_REQUEST: &str = "this request was cancelled before, but a newer request to delete \
    the account is pending; cancel that one to keep the account";

fn too_late(began: jiff::Timestamp) -> Error {
    Error::refused(format!("it is too late to cancel: the erasure began at {began:.0}"))
}

pub(crate) fn cancel<'a>(
    context: &'a Context,
    whom: Whom,
    origin: &'a Origin,
) -> Answer<'a, Summary> {
    Box::pin(async move {
        let summaries = cancel_all(context, &[whom], origin).await?;
        // A failure that names its case says that the cancel is accepted, and this one is not.
        if let Some(error) =
            summaries.iter().flat_map(|it| &it.cause).find(|it| it.is_open_transaction())
        {
            return Err(error.clone());
        }
        Summary::only(summaries)
    })
}

pub(crate) fn cancel_all<'a>(
    context: &'a Context,
    whom: &'a [Whom],
    origin: &'a Origin,
) -> Answer<'a, Vec<Summary>> {
    Box::pin(async move {
        origin.ensure_fits()?;
        let (mut database, state) =
            (Database::open(context, Need::Access).await?, context.state().await?);
        let is_open = |case: &Case| case.state.is_leaving();
        let named = resolve_with(state.as_deref(), Some(&mut database), whom, is_open).await?;
        let Some(state) = state else {
            let refused = |named: &NamedAccount| Summary {
                position: named.position + 1,
                refused: Some(NO_CASE.to_owned()),
                ..Summary::default()
            };
            return Ok(named.iter().map(refused).collect());
        };
        let mut command = CommandSession::new(context.clone(), database, state);
        let (step, source) = &mut command.parts();
        let summaries = step.cancel(source, named, origin).await;
        command.close().await;
        summaries
    })
}

pub(crate) fn cancel_token<'a>(context: &'a Context, case: &'a str) -> Answer<'a, String> {
    Box::pin(async move {
        let state = context.existing_state().await?;
        let token = state.data_key.token(TOKEN_PURPOSE, &case);
        state.close().await;
        token
    })
}

pub(crate) fn cancel_by_token<'a>(
    context: &'a Context,
    token: &'a str,
    origin: &'a Origin,
) -> Answer<'a, Option<Summary>> {
    Box::pin(async move {
        match context.case_of_cancel_token(token).await? {
            Some(case) => cancel(context, Whom::Case(case), origin).await.map(Some),
            None => Ok(None),
        }
    })
}

impl Context {
    pub(crate) fn case_of_cancel_token<'a>(&'a self, token: &'a str) -> Answer<'a, Option<String>> {
        Box::pin(async move {
            let state = self.existing_state().await?;
            let case = state.data_key.open_token(TOKEN_PURPOSE, token);
            state.close().await;
            Ok(case)
        })
    }
}

impl StepContext<'_> {
    async fn cancel(
        self,
        source: &mut dyn AccountSource,
        mut named: Vec<NamedAccount>,
        origin: &Origin,
    ) -> Result<Vec<Summary>> {
        let cases: Vec<_> = named.iter().filter_map(|named| named.case.clone()).collect();
        self.confirm(source, &cases).await?;
        // All are cancelled before any is reinstated, which takes longer while the worker goes on.
        decide_each(self.state, &mut named, NO_CASE, |case| self.withdraw(case, origin)).await?;
        for named in &mut named {
            if let Some(case) =
                named.case.as_ref().filter(|case| case.owes.contains(&OwedStep::Reinstate))
            {
                match self.finish_cancel(source, case).await {
                    Ok(finished) => named.case = finished,
                    Err(error) => named.outcome = Err(error),
                }
            }
        }
        self.refuse_overtaken(source, &mut named).await?;
        let warning = self.send_events(&NamedAccount::canonical_ids(&named)).await;
        self.summarise(named, warning.as_slice()).await
    }

    fn withdraw(self, case: &mut Case, origin: &Origin) -> Result<bool> {
        match case.began_at {
            // Where nothing tells whether the application's transaction committed, a cancel says
            // that it did not.
            _ if case.within.is_some() && !case.waits_for(AttentionKind::Doubt) => {
                Err(Error::open_transaction())
            }
            _ if case.can_be_cancelled() || case.within.is_some() => {
                case.cancel(self.now(), origin);
                Ok(true)
            }
            Some(began) => Err(too_late(began)),
            _ => Ok(false),
        }
    }

    /// "Cancelled before" would be taken to mean that the account is kept, which a later case
    /// undoes.
    async fn refuse_overtaken(
        self,
        source: &mut dyn AccountSource,
        named: &mut [NamedAccount],
    ) -> Result<()> {
        let repeated =
            Vec::from_iter(named.iter_mut().filter(|it| matches!(it.outcome, Ok(false))));
        let keys = Vec::from_iter(repeated.iter().map(|it| it.key.canonical.clone()));
        self.confirm_keys(source, &keys).await?;
        for (named, cases) in repeated.into_iter().zip(self.state.cases_of(&keys).await?) {
            let Some(case) = &named.case else { continue };
            let Some(newer) = case.overtaken_by(&cases) else { continue };
            if is_replaced(source, &self.journal(), case).await? {
                continue;
            }
            named.outcome = Err(match newer.began_at {
                _ if newer.within.is_some() => Error::open_transaction(),
                Some(began) if !newer.can_be_cancelled() => too_late(began),
                _ => Error::outdated(Stale::NewerRequest, NEWER_REQUEST)
                    .in_case(Some(newer.id.clone())),
            });
        }
        Ok(())
    }
}
