//! `status` and `receipt`: where accounts and their cases stand. It changes nothing.

use std::collections::BTreeMap;

use oblivio_engine::Record;
use serde::Serialize;

use super::whom::{Whom, resolve};
use crate::case::{CaseFilter, CaseState, RequestFilter, RequestLine};
use crate::context::Context;
use crate::delivery::signed;
use crate::error::{Answer, Error, Result};
use crate::report::{NamedAccount, Summary};
use crate::state::State;

/// The most cases or records that one call returns.
const LONGEST_PAGE: usize = 1_000;
const MOST_REQUESTS: usize = 10_000;

/// The state in numbers.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Overview {
    /// How many cases are in each state.
    pub cases: BTreeMap<CaseState, u64>,
    /// How many deliveries of events are outstanding.
    pub undelivered: u64,
    /// Why a worker has stopped, if it has found that a clock is wrong.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub wrong_clock: Option<String>,
}

pub(crate) fn status(context: &Context, whom: Whom) -> Answer<'_, Summary> {
    Box::pin(async move {
        let (whom, state) = ([whom], context.state().await?);
        let named =
            resolve(context, state.as_deref(), &whom, |case| case.state.is_leaving()).await?;
        let mut summaries = Summary::of_all(state.as_deref(), named).await?;
        if let (Some(state), [summary]) = (&state, &mut summaries[..]) {
            summary.warnings.extend(state.wrong_clock().await?);
        }
        if let Some(state) = state {
            state.close().await;
        }
        Summary::only(summaries)
    })
}

pub(crate) fn cases<'a>(context: &'a Context, filter: &'a CaseFilter) -> Answer<'a, Vec<Summary>> {
    Box::pin(async move {
        let Some(state) = context.state().await? else { return Ok(Vec::new()) };
        state.close_after(cases_in(&state, filter)).await
    })
}

pub(crate) async fn cases_in(state: &State, filter: &CaseFilter) -> Result<Vec<Summary>> {
    let limit = filter.limit.unwrap_or(LONGEST_PAGE).min(LONGEST_PAGE);
    let cases = state.list(filter, limit).await?;
    let named = cases.into_iter().enumerate().map(|(position, case)| NamedAccount {
        position,
        ..NamedAccount::new(case.key.clone(), Some(case))
    });
    let mut summaries = Summary::of_all(Some(state), named.collect()).await?;
    for summary in &mut summaries {
        (summary.hold, summary.history) = (None, Vec::new());
    }
    Ok(summaries)
}

pub(crate) fn requests<'a>(
    context: &'a Context,
    filter: &'a RequestFilter,
) -> Answer<'a, Vec<RequestLine>> {
    Box::pin(async move {
        let Some(state) = context.state().await? else { return Ok(Vec::new()) };
        state.close_after(requests_in(&state, filter)).await
    })
}

pub(crate) async fn requests_in(state: &State, filter: &RequestFilter) -> Result<Vec<RequestLine>> {
    state.requests(filter, filter.limit.unwrap_or(MOST_REQUESTS).min(MOST_REQUESTS)).await
}

pub(crate) fn overview(context: &Context) -> Answer<'_, Overview> {
    Box::pin(async move {
        let Some(state) = context.state().await? else { return Ok(Overview::default()) };
        let overview = Overview {
            cases: state.counts().await?,
            undelivered: state.undelivered_in_all().await?,
            wrong_clock: state.wrong_clock().await?,
        };
        state.close().await;
        Ok(overview)
    })
}

pub(crate) fn records(context: &Context, whom: Whom, after: i64) -> Answer<'_, Vec<(i64, Record)>> {
    Box::pin(async move {
        let (whom, state) = ([whom], context.existing_state().await?);
        let case = resolve(context, Some(&state), &whom, |_| true).await?.remove(0).case;
        let records = match case {
            Some(case) if case.state != CaseState::Closed => {
                state.records_of(&case.id, after, LONGEST_PAGE).await
            }
            Some(_) => Err(Error::refused("the case is closed, and its records were dropped")),
            None => Err(Error::refused("this account has no case")),
        };
        state.close().await;
        records
    })
}

pub(crate) fn receipt(context: &Context, whom: Whom) -> Answer<'_, String> {
    Box::pin(async move {
        let (whom, state) = ([whom], context.existing_state().await?);
        let case = resolve(context, Some(&state), &whom, |case| case.state != CaseState::Cancelled)
            .await?
            .remove(0)
            .case;
        let case = case.ok_or_else(|| Error::refused("this account has no case"))?;
        let receipt = state.receipts(std::slice::from_ref(&case)).await?.remove(&case.id);
        state.close().await;
        receipt.filter(|_| case.state == CaseState::Closed).ok_or_else(|| {
            Error::refused(format!(
                "the case is {}, and has a receipt only once the worker has closed it",
                case.state.name()
            ))
        })
    })
}

pub(crate) fn public_key(context: &Context) -> Answer<'_, String> {
    Box::pin(async move {
        let state = context.existing_state().await?;
        state.close().await;
        Ok(signed::public_key(&state))
    })
}
