//! The page behind a mailed link, whose button makes the request.

use askama::Template;
use axum::extract::Path;
use axum::http::StatusCode;
use axum::response::{Redirect, Response};
use oblivio::{ErrorKind, ExportOptions, Recipient, RequestOptions, Summary, Whom};
use oblivio_http::{Problem, Result};
use serde::Deserialize;

use super::locale::Locale;
use super::mails::{self, Link, PURPOSE};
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
async fn follow(app: &App, link: Option<Link>) -> Result<(Link, Whom, Summary)> {
    let link = link.ok_or_else(gone)?;
    let Some(account) = &link.account else {
        let summary = app.state.find_guest(&link.address).await?.ok_or_else(gone)?;
        let whom = Whom::Identifier(link.address.clone());
        return Ok((link, whom, summary));
    };
    let status = app.state.account_status(&account.id).await;
    let status =
        status.map_err(|error| if error.is_not_found() { gone() } else { error.into() })?;
    match status.account.has_row()
        && !account.is_replaced_by(&status.account)
        && status.has_identifier(&link.address)
    {
        true => Ok((link, Whom::Subject(status.account.id), status.summary)),
        false => Err(gone()),
    }
}

/// Mail scanners open links, so this changes nothing.
pub(super) async fn show(t: Locale, Path(token): Path<String>) -> Result<Response> {
    let (link, _, summary) =
        follow(&t.app, t.app.state.read_ticket(PURPOSE, &token).await?).await?;
    render(&ConfirmPage {
        t: t.for_guest(summary.is_guest),
        link,
        has_case: summary.case.is_some(),
    })
}

#[derive(Deserialize)]
pub(super) struct Confirmed {
    /// The button only promised to show a case, which may have been cancelled since.
    #[serde(default)]
    only_show: bool,
}

pub(super) async fn confirm(
    t: Locale,
    Path(token): Path<String>,
    Posted(confirmed): Posted<Confirmed>,
) -> Result<Redirect> {
    let app = &t.app.clone();
    let (link, whom, summary) = follow(app, app.state.spend_ticket(PURPOSE, &token).await?).await?;
    let t = t.for_guest(summary.is_guest);
    // The demo has no `[mail]`, and shows its mails.
    let notify = Some(Recipient::new(&link.address, Some(t.language.tag())))
        .filter(|_| app.policy.mail.is_some());
    let origin = owner(summary.is_guest, WAY);
    if link.is_for_copy {
        let mut options = ExportOptions::default();
        (options.language, options.notify, options.origin) =
            (Some(t.language.tag()), notify, origin);
        let export = app.oblivio.request_export(whom, &options).await;
        let export = export
            .map_err(|it| if it.kind() == ErrorKind::Refused { gone() } else { it.into() })?;
        return Ok(Redirect::to(&t.link(&RequestPage::COPY.path_of(app, &export.export).await?)));
    }
    let mut options = RequestOptions::default();
    (options.notify, options.origin) = (notify, origin);
    let summary = match confirmed.only_show {
        true => summary,
        false => {
            app.oblivio.request_own_with(whom, &options).await.map_err(|it| refusal(&t, it))?
        }
    };
    let Some(case) = &summary.case else { return Ok(Redirect::to(&t.link(HOME))) };
    let path = RequestPage::CASE.path_of(app, case).await?;
    if let Some(due) = summary.due_at.filter(|_| !confirmed.only_show) {
        mails::acknowledge(t.clone(), link.address, &path, due);
    }
    Ok(Redirect::to(&t.link(&path)))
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
