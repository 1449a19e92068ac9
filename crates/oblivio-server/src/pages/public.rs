//! `/delete-account`: from an address, by way of a mailed link, to a case and its receipt.
//!
//! Nothing here says what a case waits for. A hold, above all, is not for the person's eyes.

use std::sync::Arc;

use askama::Template;
use axum::Router;
use axum::extract::{FromRequest, Path, Request, State};
use axum::http::StatusCode;
use axum::middleware::{from_fn_with_state, map_response_with_state};
use axum::response::{Redirect, Response};
use axum::routing::{get, post};
use oblivio::server::AccountStatus;
use oblivio::{CaseState, Receipt, Whom};
use oblivio_http::{Problem, Result};
use serde::Deserialize;

use super::mails::{self, Link, PURPOSE};
use super::words::{When, count, day, length};
use super::{Posted, download, explain, refuse_other_sites, render};
use crate::app::{App, Shared, owner};
use crate::middleware;

const CASE_PAGE: &str = "a case's page";
const WAY: &str = "on the deletion page";
/// RFC 5321's limit.
const LONGEST_ADDRESS: usize = 254;

pub(super) fn router(app: &Shared) -> Router<Shared> {
    let routes = Router::new()
        .route("/delete-account/confirm/{token}", get(confirmation).post(confirm))
        .route("/delete-account/case/{token}", get(case))
        .route("/delete-account/case/{token}/cancel", post(cancel))
        .route("/delete-account/case/{token}/receipt", get(receipt))
        .route("/delete-account", get(form).post(ask))
        .route_layer(from_fn_with_state(Arc::clone(app), middleware::in_turn))
        .route_layer(from_fn_with_state(Arc::clone(app), middleware::for_anonymous));
    refuse_other_sites(routes, app)
        .route_layer(map_response_with_state(Arc::clone(app), show_error_page))
}

/// What the pages and the mails say of the application.
pub(super) struct Brand {
    product: Option<String>,
    contact: Option<String>,
    /// As in "Acme account".
    pub account: String,
    pub link_lifetime: String,
    /// `None` if there is none to speak of.
    window: Option<String>,
    /// Whether a request suspends the account.
    suspends: bool,
}

impl Brand {
    pub fn of(app: &App) -> Self {
        let (policy, now) = (&app.policy, app.now());
        let seconds = |end: jiff::Timestamp| end.duration_since(now).unsigned_abs().as_secs();
        let product = policy.page.product.clone();
        Self {
            account: product
                .as_ref()
                .map_or("account".to_owned(), |product| format!("{product} account")),
            contact: policy.page.contact.clone(),
            link_lifetime: length(seconds(policy.page.link_lifetime.end(now))),
            window: Some(seconds(policy.cancel_window.end(now)))
                .filter(|seconds| *seconds > 0)
                .map(length),
            suspends: policy.suspends,
            product,
        }
    }

    /// The team's own words, with their placeholders filled.
    pub fn fill(&self, text: &str) -> String {
        text.replace("{product}", self.product.as_deref().unwrap_or_default())
            .replace("{window}", self.window.as_deref().unwrap_or("no time"))
            .replace("{link_lifetime}", &self.link_lifetime)
    }

    fn own(&self, text: &Option<String>) -> Option<String> {
        text.as_deref().map(|text| self.fill(text))
    }

    pub fn signature(&self) -> String {
        self.contact.as_ref().map(|contact| format!("\nFor help: {contact}\n")).unwrap_or_default()
    }

    /// Where the contact leads, if it is an address on the web or of mail.
    fn contact_link(&self) -> Option<String> {
        match self.contact.as_deref()? {
            url if url.starts_with("https://") || url.starts_with("http://") => {
                Some(url.to_owned())
            }
            address => {
                address.parse::<lettre::Address>().ok().map(|address| format!("mailto:{address}"))
            }
        }
    }
}

#[derive(Template)]
#[template(path = "public/ask.html")]
struct AskPage {
    brand: Brand,
    heading: Option<String>,
    intro: Option<String>,
    has_mail: bool,
    /// What was given, if it is no address.
    mistyped: Option<String>,
}

#[derive(Template)]
#[template(path = "public/sent.html")]
struct SentPage {
    brand: Brand,
    text: Option<String>,
}

#[derive(Template)]
#[template(path = "public/confirm.html")]
struct ConfirmPage {
    brand: Brand,
    text: Option<String>,
    address: String,
    has_case: bool,
}

#[derive(Template)]
#[template(path = "public/case.html")]
struct CasePage {
    brand: Brand,
    path: String,
    case: String,
    state: &'static str,
    /// If it is cancelled, the state of a case that has followed it and is not.
    newer: Option<&'static str>,
    opened: When,
    due: When,
    is_late: bool,
    erased: Option<When>,
    closed: Option<When>,
    receipt: Option<Receipt>,
}

#[derive(Template)]
#[template(path = "public/sorry.html")]
struct ErrorPage {
    brand: Brand,
    status: u16,
    detail: String,
}

async fn show_error_page(State(app): State<Shared>, response: Response) -> Response {
    explain(response, |problem| ErrorPage {
        brand: Brand::of(&app),
        status: problem.status().as_u16(),
        detail: problem.detail.clone(),
    })
}

fn ask_page(app: &App, mistyped: Option<String>) -> Result<Response> {
    let (brand, wording) = (Brand::of(app), &app.policy.page.wording);
    let (heading, intro) = (brand.own(&wording.heading), brand.own(&wording.intro));
    render(&AskPage { brand, heading, intro, has_mail: app.mailer.is_some(), mistyped })
}

async fn form(State(app): State<Shared>) -> Result<Response> {
    ask_page(&app, None)
}

#[derive(Deserialize)]
struct Asked {
    #[serde(default)]
    email: String,
}

async fn ask(State(app): State<Shared>, request: Request) -> Result<Response> {
    let client = app.client(&request);
    let Posted(Asked { email }) = Posted::from_request(request, &()).await?;
    let address = email.trim();
    if address.len() > LONGEST_ADDRESS || address.parse::<lettre::Address>().is_err() {
        let given = address.chars().take(LONGEST_ADDRESS).collect();
        return Ok(Problem::bad_request("that is not an address")
            .answer_with(ask_page(&app, Some(given))?));
    }
    app.limits.form.take(client)?;
    mails::send_link(&app, address.to_owned())?;
    let brand = Brand::of(&app);
    render(&SentPage { text: brand.own(&app.policy.page.wording.sent), brand })
}

fn gone() -> Problem {
    Problem::new(StatusCode::GONE, "this link has expired, or has been used")
}

/// The account of a link, as long as it is still there and has the link's address.
async fn follow(app: &App, link: Option<Link>) -> Result<(Link, AccountStatus)> {
    let link = link.ok_or_else(gone)?;
    let status = app.state.account_status(&link.account.id).await;
    let status =
        status.map_err(|error| if error.is_not_found() { gone() } else { error.into() })?;

    match status.account.has_row()
        && !link.account.is_replaced_by(&status.account)
        && status.has_identifier(&link.address)
    {
        true => Ok((link, status)),
        false => Err(gone()),
    }
}

/// Mail scanners open links, so this changes nothing.
async fn confirmation(State(app): State<Shared>, Path(token): Path<String>) -> Result<Response> {
    let (link, status) = follow(&app, app.state.read_ticket(PURPOSE, &token).await?).await?;
    let (brand, has_case) = (Brand::of(&app), status.summary.case.is_some());
    render(&ConfirmPage {
        text: brand.own(&app.policy.page.wording.confirm),
        brand,
        address: link.address,
        has_case,
    })
}

#[derive(Deserialize)]
struct Confirmed {
    /// The button only promised to show a case, which may have been cancelled since.
    #[serde(default)]
    only_show: bool,
}

async fn confirm(
    State(app): State<Shared>,
    Path(token): Path<String>,
    Posted(confirmed): Posted<Confirmed>,
) -> Result<Redirect> {
    let (link, status) = follow(&app, app.state.spend_ticket(PURPOSE, &token).await?).await?;
    let summary = match confirmed.only_show {
        true => status.summary,
        false => app.request_own(&link.account.id, owner(WAY)).await?,
    };
    let Some(case) = &summary.case else { return Ok(Redirect::to("/delete-account")) };
    let path = format!("/delete-account/case/{}", app.state.seal(CASE_PAGE, case).await?);
    if let Some(due) = summary.due_at.filter(|_| !confirmed.only_show) {
        mails::acknowledge(&app, link.address, &path, due);
    }
    Ok(Redirect::to(&path))
}

async fn case_of(app: &App, token: &str) -> Result<Whom> {
    let case = app.state.unseal(CASE_PAGE, token).await?;
    case.map(Whom::Case)
        .ok_or_else(|| Problem::not_found("this link is not whole; copy all of it from the mail"))
}

async fn case(State(app): State<Shared>, Path(token): Path<String>) -> Result<Response> {
    let whom = case_of(&app, &token).await?;
    let (summary, now) = (app.oblivio.status(whom.clone()).await?, app.now());
    let mut receipt = None;
    if summary.state == Some(CaseState::Closed) {
        let signed = serde_json::from_str::<serde_json::Value>(&app.oblivio.receipt(whom).await?);
        receipt = signed
            .ok()
            .and_then(|mut signed| serde_json::from_value(signed["receipt"].take()).ok());
    }
    let (when, case) = (|at| When::new(at, now), summary.case.unwrap_or_default());
    render(&CasePage {
        brand: Brand::of(&app),
        path: format!("/delete-account/case/{token}"),
        newer: app.state.newer_case(&case).await?.map(|(_, state)| state.name()),
        case,
        state: summary.state.map(CaseState::name).unwrap_or_default(),
        opened: when(summary.opened_at.unwrap_or(now)),
        due: when(summary.due_at.unwrap_or(now)),
        is_late: summary.due_at <= Some(now),
        erased: summary.erased_at.map(when),
        closed: summary.closed_at.map(when),
        receipt,
    })
}

/// The case's page then says whether it was in time.
async fn cancel(State(app): State<Shared>, Path(token): Path<String>) -> Result<Redirect> {
    match app.oblivio.cancel(case_of(&app, &token).await?, &owner(WAY)).await {
        Err(error) if error.kind() != oblivio::ErrorKind::Refused => Err(error.into()),
        _ => Ok(Redirect::to(&format!("/delete-account/case/{token}"))),
    }
}

async fn receipt(State(app): State<Shared>, Path(token): Path<String>) -> Result<Response> {
    match app.oblivio.receipt(case_of(&app, &token).await?).await {
        Err(error) if error.kind() == oblivio::ErrorKind::Refused => {
            Err(Problem::not_found("there is no receipt until the deletion has been verified"))
        }
        signed => Ok(download(signed?)),
    }
}
