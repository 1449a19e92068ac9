//! The calls behind an account's own page: its button, and where it stands.

use anyhow::Result;
use oblivio::server::{OwnersView, ServerPolicy};
use oblivio::{RequestOptions, Summary, Timestamp, Whom};
use serde_json::{Value, json};

use super::handle::Handle;

pub(super) async fn request(
    handle: &Handle,
    whom: Whom,
    options: &RequestOptions,
    session: Option<(String, Timestamp)>,
) -> Result<Summary> {
    let request = handle.oblivio.request_own_with(whom, options);
    let Some((session, until)) = session else { return Ok(request.await?) };
    let state = &handle.gate().await?.1;
    state.drop_expired_tickets().await?;
    Ok(state.request_in_session(&session, until, request).await??)
}

pub(super) async fn standing(handle: &Handle, id: &str, session: Option<String>) -> Result<Value> {
    let state = &handle.gate().await?.1;
    let details = state.account_details(id).await?;
    let (view, summary) = (details.for_owner()?, &details.status.summary);
    let has_asked = match session {
        Some(session) => state.has_asked(&session, summary).await?,
        None => false,
    };
    let now = handle.oblivio.now();
    let end = ServerPolicy::of(&handle.oblivio).cancel_window.end(now);
    Ok(json!({
        "account": view,
        "case": summary.case.as_ref().filter(|_| view == OwnersView::Leaving),
        "due_at": summary.due_at.filter(|_| !matches!(view, OwnersView::Active | OwnersView::Erased)),
        "would_be_due_at": Some(end).filter(|end| view == OwnersView::Active && *end > now),
        "access_ended_at": summary.opened_at.max(summary.revoked_at),
        "has_asked": has_asked,
    }))
}
