//! One search for an account, a guest, a case or an export.

use askama::Template;
use axum::extract::{Path, State};
use axum::response::{IntoResponse, Redirect, Response};
use oblivio::server::FindBy;
use oblivio::{AccountRef, CaseFilter, Scope};
use oblivio_http::{Problem, Result};
use serde::{Deserialize, Serialize};

use super::{Staff, accounts, guests};
use crate::app::{App, Shared};
use crate::pages::words::When;
use crate::pages::{Posted, render};

const MATCHES: &str = "the matches of a search";
const LONGEST_SEARCH: usize = 1_000;
/// Lists show this much of a case's id.
const SHORTEST_ID: usize = 8;
const MOST_CASES: usize = 5;

#[derive(Deserialize)]
pub(super) struct Search {
    text: String,
}

/// They travel sealed in the address of their page, so that Back leads to it.
#[derive(Serialize, Deserialize)]
enum Match {
    Account(AccountRef),
    Case(String),
}

impl Match {
    async fn path(&self, app: &App) -> Result<String> {
        match self {
            Self::Account(account) => accounts::path_of(app, account).await,
            Self::Case(case) => Ok(format!("/console/cases/{case}")),
        }
    }
}

#[derive(Template)]
#[template(path = "console/found.html")]
struct FoundPage {
    staff: Staff,
    /// The path of each match, what it is, and when it was made.
    found: Vec<(String, String, Option<When>)>,
}

async fn search(app: &App, text: &str) -> Result<Vec<Match>> {
    let found = app.state.find_accounts(text, FindBy::AnyIdentifier).await?;
    let mut accounts = Vec::from_iter(found.into_iter().map(|(account, _)| account));
    match app.state.account_status(text).await.map_err(Problem::from) {
        Ok(status) if !accounts.contains(&status.account) => accounts.push(status.account),
        Err(problem) if problem.status().is_server_error() => return Err(problem),
        _ => {}
    }
    let mut matches = Vec::from_iter(accounts.into_iter().map(Match::Account));
    if text.len() >= SHORTEST_ID && text.chars().all(|it| it.is_ascii_hexdigit() || it == '-') {
        let mut filter = CaseFilter::default();
        (filter.id_start, filter.limit) = (Some(text.to_lowercase()), Some(MOST_CASES));
        matches.extend(
            app.oblivio.cases(&filter).await?.into_iter().filter_map(|it| it.case).map(Match::Case),
        );
    }
    Ok(matches)
}

/// A form and no query, so that the address stays out of logs and the browser's history.
pub(super) async fn find(
    State(app): State<Shared>,
    staff: Staff,
    Posted(Search { text }): Posted<Search>,
) -> Result<Response> {
    staff.require(Scope::Read)?;
    let text = text.trim();
    if text.len() > LONGEST_SEARCH || text.contains(char::is_control) {
        return Err(Problem::bad_request("that is not an address, an account id or a case id"));
    }
    // A case's whole id needs nothing of the application's database.
    if let Ok(Some(case)) =
        app.oblivio.status(oblivio::Whom::Case(text.to_owned())).await.map(|it| it.case)
    {
        return Ok(Redirect::to(&Match::Case(case).path(&app).await?).into_response());
    }
    if let Ok(export) = app.oblivio.export_status(text).await {
        return Ok(Redirect::to(&format!("/console/exports/{}", export.export)).into_response());
    }
    let path = match &search(&app, text).await?[..] {
        [only] => only.path(&app).await?,
        [] if app.policy.has_guests && app.state.find_guest(text).await?.is_some() => {
            guests::path_of(&app, text).await?
        }
        [] => return render(&FoundPage { staff, found: Vec::new() }),
        matches => format!("/console/matches/{}", app.state.seal(MATCHES, &matches).await?),
    };
    Ok(Redirect::to(&path).into_response())
}

pub(super) async fn matches(
    State(app): State<Shared>,
    staff: Staff,
    Path(sealed): Path<String>,
) -> Result<Response> {
    staff.require(Scope::Read)?;
    let matches: Option<Vec<Match>> = app.state.unseal(MATCHES, &sealed).await?;
    let mut found = Vec::new();
    for one in matches.ok_or_else(|| Problem::not_found("this link is not whole; search again"))? {
        let (title, created) = match &one {
            Match::Account(account) => {
                (format!("Account {}", account.id), accounts::created(account, app.now()))
            }
            Match::Case(case) => (format!("Case {case}"), None),
        };
        found.push((one.path(&app).await?, title, created));
    }
    render(&FoundPage { staff, found })
}
