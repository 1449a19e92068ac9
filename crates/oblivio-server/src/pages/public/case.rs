//! A deletion's own page: how far it is, its cancel, and its receipt.

use askama::Template;
use axum::extract::Path;
use axum::response::{Redirect, Response};
use jiff::Timestamp;
use oblivio::server::{OwnersView, Standing};
use oblivio::{AttentionKind, CaseState, ErrorKind, Summary, Whom};
use oblivio_http::{Problem, Result};

use super::locale::Locale;
use super::receipt::ReceiptText;
use super::{RequestPage, WAY};
use crate::app::owner;
use crate::pages::{download, render};

#[derive(Template)]
#[template(path = "public/case.html")]
struct CasePage {
    t: Locale,
    path: String,
    summary: Summary,
    state: &'static str,
    /// If it is cancelled, the state of a case that has followed it and is not.
    newer: Option<&'static str>,
    is_switched_on: bool,
    /// Whether it is cancelled, and the account is off even so.
    is_still_off: bool,
    due: Timestamp,
    receipt: Option<ReceiptText>,
}

/// Whether the case stands still because its account is in use again. Asking again starts it anew.
pub(super) fn is_switched_on(summary: &Summary) -> bool {
    summary.attention.as_ref().is_some_and(|it| it.kind == AttentionKind::SwitchedOn)
}

pub(super) async fn show(t: Locale, Path(token): Path<String>) -> Result<Response> {
    let case = RequestPage::CASE.request(&t.app, &token).await?;
    let summary = t.app.oblivio.status(Whom::Case(case.clone())).await?;
    let t = t.for_guest(summary.is_guest);
    // While the application's database is down, the case alone must do.
    let account = t.app.state.account_of_case(&case).await.ok();
    let account = account.filter(|it| it.other_cases.iter().all(|other| other.case != case));
    let standing = account.as_ref().map(|account| account.standing);
    let state = match summary.state {
        _ if standing == Some(Standing::Back) && summary.erased_at.is_some() => CaseState::Erasing,
        _ if summary.can_be_cancelled => CaseState::Pending,
        state => state.unwrap_or(CaseState::Pending),
    };
    let view = account.and_then(|account| account.for_owner().ok());
    let receipt = match state {
        CaseState::Closed => Some(ReceiptText::of_case(&t, &case).await?),
        _ => None,
    };
    render(&CasePage {
        path: RequestPage::CASE.path(&token),
        state: state.name(),
        is_switched_on: is_switched_on(&summary)
            || (state == CaseState::Pending && standing == Some(Standing::Reactivated)),
        is_still_off: matches!(view, Some(OwnersView::Suspended | OwnersView::Returning))
            && standing != Some(Standing::Reactivated),
        newer: t.app.state.newer_case(&case).await?.map(|(_, state)| state.name()),
        due: summary.due_at.unwrap_or_default(),
        summary,
        receipt,
        t,
    })
}

/// The case's page then says whether it was in time.
pub(super) async fn cancel(t: Locale, Path(token): Path<String>) -> Result<Redirect> {
    let whom = Whom::Case(RequestPage::CASE.request(&t.app, &token).await?);
    let is_guest = t.app.oblivio.status(whom.clone()).await?.is_guest;
    if let Err(error) = t.app.oblivio.cancel(whom.clone(), &owner(is_guest, WAY)).await
        && error.kind() != ErrorKind::Refused
    {
        // It may be cancelled, with only the reinstating left to the worker.
        if t.app.oblivio.status(whom).await?.state != Some(CaseState::Cancelled) {
            return Err(error.into());
        }
        t.app.warn(error.to_string());
    }
    Ok(Redirect::to(&t.link(&RequestPage::CASE.path(&token))))
}

pub(super) async fn receipt(t: Locale, Path(token): Path<String>) -> Result<Response> {
    let case = RequestPage::CASE.request(&t.app, &token).await?;
    match t.app.oblivio.receipt(Whom::Case(case.clone())).await {
        Err(error) if error.kind() == ErrorKind::Refused => {
            Err(Problem::not_found("there is no receipt until the deletion has been verified"))
        }
        signed => Ok(download(&case, signed?)),
    }
}
