//! The calls behind an account's own page: its button, and where it stands.

use anyhow::Result;
use oblivio::server::{OwnersView, ServerPolicy};
use oblivio::{RequestOptions, Summary, Timestamp, Whom};
use serde_json::{Value, json};

use super::handle::Handle;

/// The session that asks for a deletion is a ticket for its case, or for `None` until that is open.
/// The request ends the session, and an answer that got lost must not take the undo with it.
const ASKED: &str = "the session that asked for a deletion";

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
    state.keep_ticket(ASKED, &session, &None::<String>, until).await?;
    let requested = request.await;
    // A request that opened no case leaves a ticket for none.
    let case = requested.as_ref().ok().and_then(|summary| summary.case.as_deref()).or(Some(""));
    let kept = state.keep_ticket(ASKED, &session, &case, until).await;
    kept.unwrap_or_else(|error| handle.oblivio.warn(error.to_string()));
    Ok(requested?)
}

pub(super) async fn standing(handle: &Handle, id: &str, session: Option<String>) -> Result<Value> {
    let state = &handle.gate().await?.1;
    let details = state.account_details(id).await?;
    let (view, summary) = (details.for_owner()?, &details.status.summary);
    let asked: Option<Option<String>> = match session {
        Some(session) => state.read_ticket(ASKED, &session).await?,
        None => None,
    };
    let now = handle.oblivio.now();
    let end = ServerPolicy::of(&handle.oblivio).cancel_window.end(now);
    Ok(json!({
        "account": view,
        "case": summary.case.as_ref().filter(|_| view == OwnersView::Leaving),
        "due_at": summary.due_at.filter(|_| view != OwnersView::Erased),
        "would_be_due_at": Some(end).filter(|end| view == OwnersView::Active && *end > now),
        "access_ended_at": summary.opened_at.max(summary.revoked_at),
        "has_asked": asked
            .is_some_and(|case| case.is_none() || summary.case.is_none() || case == summary.case),
    }))
}
