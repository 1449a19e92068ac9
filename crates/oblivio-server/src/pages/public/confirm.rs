//! The page behind a mailed link, whose button makes the request. A link that has done that leads to the
//! request, so a second tap gets the same answer as the first.

use askama::Template;
use axum::extract::Path;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Redirect, Response};
use oblivio::{CaseState, ErrorKind, ExportOptions, Recipient, RequestOptions, Summary, Whom};
use oblivio_http::{Problem, Result};
use serde::Deserialize;

use super::case::is_switched_on;
use super::locale::Locale;
use super::mails::{self, Link, PURPOSE, Ticket};
use super::{HOME, RequestPage, WAY};
use crate::app::{App, owner};
use crate::pages::{Posted, render};

#[derive(Template)]
#[template(path = "public/confirm.html")]
struct ConfirmPage {
    t: Locale,
    link: Link,
    has_case: bool,
}

fn gone() -> Problem {
    Problem::new(StatusCode::GONE, "this link has expired, or has been used")
}

/// Where the person of a link stands, as long as the link's address still means them.
async fn follow(app: &App, link: &Link) -> Result<(Whom, Summary)> {
    let (whom, summary) = match &link.account {
        None => (
            Whom::Identifier(link.address.clone()),
            app.state.find_guest(&link.address).await?.ok_or_else(gone)?,
        ),
        Some(account) => {
            let status = app.state.account_status(&account.id).await;
            let status =
                status.map_err(|error| if error.is_not_found() { gone() } else { error.into() })?;
            if !status.account.has_row()
                || account.is_replaced_by(&status.account)
                || !status.has_identifier(&link.address)
            {
                return Err(gone());
            }
            (Whom::Subject(status.account.id), status.summary)
        }
    };
    if !link.is_for_copy && summary.case.is_none() {
        // Whoever has cancelled has changed their mind about every link from before.
        let last = app.oblivio.status(whom.clone()).await?;
        if last.state == Some(CaseState::Cancelled) && last.closed_at >= link.issued_at {
            return Err(gone());
        }
    }
    Ok((whom, summary))
}

async fn lead_on(t: &Locale, path: &str, case: Option<String>) -> Result<Redirect> {
    match case {
        Some(case)
            if t.app.oblivio.status(Whom::Case(case.clone())).await?.state
                == Some(CaseState::Cancelled) =>
        {
            Err(gone())
        }
        _ => Ok(Redirect::to(&t.link(path))),
    }
}

/// Mail scanners open links, so this changes nothing.
pub(super) async fn show(t: Locale, Path(token): Path<String>) -> Result<Response> {
    let link = match t.app.state.read_ticket(PURPOSE, &token).await?.ok_or_else(gone)? {
        Ticket::Used { path, case } => return Ok(lead_on(&t, &path, case).await?.into_response()),
        Ticket::Unused(link) => link,
    };
    let summary = follow(&t.app, &link).await?.1;
    let has_case = summary.case.is_some() && !is_switched_on(&summary);
    render(&ConfirmPage { t: t.for_guest(summary.is_guest), link, has_case })
}

#[derive(Deserialize)]
pub(super) struct Confirmed {
    /// The button only promised to show a case, which may have been cancelled since.
    #[serde(default)]
    only_show: bool,
}

/// The link is used up only once its request is made, so after a failure it can be tried again.
pub(super) async fn confirm(
    t: Locale,
    Path(token): Path<String>,
    Posted(confirmed): Posted<Confirmed>,
) -> Result<Redirect> {
    let app = &t.app.clone();
    let _only_tap = app.lock_for(&token).lock().await;
    let link = match app.state.read_ticket(PURPOSE, &token).await?.ok_or_else(gone)? {
        Ticket::Used { path, case } => return lead_on(&t, &path, case).await,
        Ticket::Unused(link) => link,
    };
    let (whom, summary) = follow(app, &link).await?;
    let t = t.for_guest(summary.is_guest);
    let (path, case) = match link.is_for_copy {
        true => (request_copy(&t, whom, &link).await?, None),
        false => {
            let summary = if confirmed.only_show {
                summary
            } else {
                request_deletion(&t, whom, &link).await?
            };
            let Some(case) = summary.case else { return Ok(Redirect::to(&t.link(HOME))) };
            let path = RequestPage::CASE.path_of(app, &case).await?;
            if let Some(due) = summary.due_at.filter(|_| summary.state == Some(CaseState::Pending))
            {
                mails::acknowledge(t.clone(), link.address, (&case, &path), due);
            }
            (path, Some(case))
        }
    };
    let answer = Redirect::to(&t.link(&path));
    // The request is made, so the person gets its page whatever happens here.
    if let Err(error) = app.state.change_ticket(PURPOSE, &token, &Ticket::Used { path, case }).await
    {
        app.warn(format!("a link of the deletion page could not be marked as used: {error}"));
    }
    Ok(answer)
}

/// The demo has no `[mail]`, and only shows the mails that it sends at once.
fn recipient(t: &Locale, link: &Link) -> Option<Recipient> {
    t.app.policy.mail.as_ref().map(|_| Recipient::new(&link.address, Some(t.language.tag())))
}

/// Returns the path of its page.
async fn request_copy(t: &Locale, whom: Whom, link: &Link) -> Result<String> {
    let mut options = ExportOptions::default();
    (options.language, options.notify, options.origin) =
        (Some(t.language.tag()), recipient(t, link), owner(t.is_guest, WAY));
    let export = t.app.oblivio.request_export(whom, &options).await;
    let export =
        export.map_err(|it| if it.kind() == ErrorKind::Refused { gone() } else { it.into() })?;
    RequestPage::COPY.path_of(&t.app, &export.export).await
}

async fn request_deletion(t: &Locale, whom: Whom, link: &Link) -> Result<Summary> {
    let mut options = RequestOptions::default();
    (options.notify, options.origin) = (recipient(t, link), owner(t.is_guest, WAY));
    t.app.oblivio.request_own_with(whom, &options).await.map_err(|it| refusal(t, it))
}

/// As [`Problem::for_the_person`], in their language. A `block` rule's reason stays as the policy has it.
fn refusal(t: &Locale, error: oblivio::Error) -> Problem {
    let name = error.name_for_the_person().or(error.for_the_person().is_none().then_some("other"));
    let mut problem = Problem::for_the_person(error);
    if let Some(name) = name.filter(|_| problem.status() == StatusCode::CONFLICT) {
        problem.detail = t.say(&format!("error-refused-{name}"));
    }
    problem
}
