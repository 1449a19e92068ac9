//! The keys with which programs and staff use `oblivio serve`.

use crate::context::Context;
use crate::error::{Answer, Error};
use crate::lifecycle::{Process, state_or_new};
use crate::state::{ApiKey, Scope};

const LONGEST_NAME: usize = 64;

pub(crate) fn create_api_key<'a>(
    context: &'a Context,
    name: &'a str,
    scopes: &'a [Scope],
) -> Answer<'a, String> {
    Box::pin(async move {
        let is_plain = |c: char| c.is_alphanumeric() || " ._@+-:/".contains(c);
        let name = name.trim();
        if !(1..=LONGEST_NAME).contains(&name.chars().count()) || !name.chars().all(is_plain) {
            return Err(Error::input(format!(
                "an API key's name has from 1 to {LONGEST_NAME} letters, digits, spaces and any \
                 of ._@+-:/"
            )));
        }
        if scopes.is_empty() {
            return Err(Error::input("an API key needs at least one scope"));
        }
        let state = state_or_new(context, Process::Command).await?;
        let key = state.close_after(state.add_api_key(name, scopes)).await;
        key?.ok_or_else(|| {
            Error::input(
                "there is an API key of this name; choose another name, or revoke that key first",
            )
        })
    })
}

pub(crate) fn api_keys(context: &Context) -> Answer<'_, Vec<ApiKey>> {
    Box::pin(async move {
        let Some(state) = context.state().await? else { return Ok(Vec::new()) };
        state.close_after(state.api_keys()).await
    })
}

pub(crate) fn revoke_api_key<'a>(context: &'a Context, name: &'a str) -> Answer<'a, ()> {
    Box::pin(async move {
        let state = context.existing_state().await?;
        let is_known = state.close_after(state.revoke_api_key(name.trim())).await;
        is_known?.then_some(()).ok_or_else(|| {
            Error::input("there is no API key of this name; `oblivio key list` shows them")
                .not_found()
        })
    })
}
