//! Looking after the state: its database, its key, and copies of its ledger.

use std::io::{BufRead, Write};

use crate::context::Context;
use crate::error::Answer;
use crate::source::{Need, Planned};
use crate::state::{Imported, State};

pub(crate) fn rebind(context: &Context, also: bool) -> Answer<'_, ()> {
    Box::pin(async move {
        context.binding.forget_state();
        Planned::fetch(context, Need::Outline).await?;
        State::rebind(&context.state_settings()?, also).await
    })
}

pub(crate) fn rotate_key(context: &Context) -> Answer<'_, ()> {
    Box::pin(async move {
        let state = context.existing_state().await?;
        state.close_after(state.rotate_key()).await
    })
}

pub(crate) fn export_ledger<'a>(
    context: &'a Context,
    file: &'a mut (dyn Write + Send),
) -> Answer<'a, u64> {
    Box::pin(async move {
        let state = context.existing_state().await?;
        state.close_after(state.export(file)).await
    })
}

pub(crate) fn import_ledger<'a>(
    context: &'a Context,
    file: &'a mut (dyn BufRead + Send),
) -> Answer<'a, Imported> {
    Box::pin(async move { State::import(&context.state_settings()?, file).await })
}
