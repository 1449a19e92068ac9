//! A deletion's own page: how far it is, its cancel, and its receipt.

use askama::Template;
use axum::extract::Path;
use axum::response::{Redirect, Response};
use jiff::Timestamp;
use oblivio::{CaseState, ErrorKind, Summary, Whom};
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
    due: Timestamp,
    receipt: Option<ReceiptText>,
}

pub(super) async fn show(t: Locale, Path(token): Path<String>) -> Result<Response> {
    let case = RequestPage::CASE.request(&t.app, &token).await?;
    let summary = t.app.oblivio.status(Whom::Case(case.clone())).await?;
    let t = t.for_guest(summary.is_guest);
    let receipt = match summary.state {
        Some(CaseState::Closed) => Some(ReceiptText::of_case(&t, &case).await?),
        _ => None,
    };
    render(&CasePage {
        path: RequestPage::CASE.path(&token),
        state: summary.state.map(CaseState::name).unwrap_or_default(),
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
    match t.app.oblivio.cancel(whom, &owner(is_guest, WAY)).await {
        Err(error) if error.kind() != ErrorKind::Refused => Err(error.into()),
        _ => Ok(Redirect::to(&t.link(&RequestPage::CASE.path(&token)))),
    }
}

pub(super) async fn receipt(t: Locale, Path(token): Path<String>) -> Result<Response> {
    match t.app.oblivio.receipt(Whom::Case(RequestPage::CASE.request(&t.app, &token).await?)).await
    {
        Err(error) if error.kind() == ErrorKind::Refused => {
            Err(Problem::not_found("there is no receipt until the deletion has been verified"))
        }
        signed => Ok(download(signed?)),
    }
}
