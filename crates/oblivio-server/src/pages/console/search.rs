//! One search for an account, a guest, a case or an export.

use askama::Template;
use axum::extract::{Path, State};
use axum::response::{IntoResponse, Redirect, Response};
use oblivio::server::FindBy;
use oblivio::{AccountRef, CaseFilter, CaseState, Scope, Whom};
use oblivio_http::{Problem, Result};
use serde::{Deserialize, Serialize};
use uuid::Uuid;

use super::cases::OPEN;
use super::{Staff, accounts, case, guests};
use crate::app::{App, Shared};
use crate::pages::addresses::spellings;
use crate::pages::words::{When, masked, short_id};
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
            Self::Case(case) => Ok(case::path(case)),
        }
    }
}

#[derive(Template)]
#[template(path = "console/found.html")]
struct FoundPage {
    staff: Staff,
    found: Vec<Found>,
}

/// A match, with what tells it from the others.
struct Found {
    path: String,
    title: String,
    facts: String,
    created: Option<When>,
}

impl Found {
    async fn of(app: &App, one: &Match) -> Result<Self> {
        let (title, facts, created) = match one {
            Match::Account(account) => {
                let identifiers = app.state.account_status(&account.id).await?.identifiers;
                let masks = Vec::from_iter(identifiers.iter().map(|(_, value)| masked(value)));
                (format!("Account {}", account.id), masks.join(", "), account.created_at())
            }
            Match::Case(case) => {
                let summary = app.oblivio.status(Whom::Case(case.clone())).await?;
                let state = summary.state.map(|state| state.name().to_owned());
                (format!("Case {}", short_id(case)), state.unwrap_or_default(), summary.opened_at)
            }
        };
        let created = created.map(|at| When::or_day(at, app.now()));
        Ok(Self { path: one.path(app).await?, title, facts, created })
    }
}

async fn search(app: &App, text: &str) -> Result<Vec<Match>> {
    let mut accounts = Vec::new();
    for spelling in if text.contains('@') { spellings(text) } else { vec![text.to_owned()] } {
        let found = app.state.find_accounts(&spelling, FindBy::AnyIdentifier).await?;
        accounts.extend(found.into_iter().map(|(account, _)| account));
    }
    // A text column tells a UUID's letter cases apart.
    let lower_case =
        Uuid::try_parse(text).map(|_| text.to_lowercase()).ok().filter(|it| it != text);
    for id in [text].into_iter().chain(lower_case.as_deref()) {
        match app.state.account_status(id).await.map_err(Problem::from) {
            Ok(status) if !accounts.contains(&status.account) => accounts.push(status.account),
            Err(problem) if problem.status().is_server_error() => return Err(problem),
            _ => {}
        }
    }
    let [mut by_id, mut by_identifier]: [CaseFilter; 2] = Default::default();
    (by_id.id_start, by_identifier.identifier) = (Some(text.to_lowercase()), Some(text.to_owned()));
    // The application no longer knows the address of someone whose erasure has begun.
    by_identifier.states = Vec::from_iter(
        OPEN.into_iter().filter(|state| accounts.is_empty() || *state != CaseState::Pending),
    );
    let is_id =
        text.len() >= SHORTEST_ID && text.chars().all(|it| it.is_ascii_hexdigit() || it == '-');
    let mut matches = Vec::from_iter(accounts.into_iter().map(Match::Account));
    for mut filter in is_id.then_some(by_id).into_iter().chain([by_identifier]) {
        filter.limit = Some(MOST_CASES);
        let cases = app.state.cases(&filter).await?.into_iter();
        // A guest's pending case is found with the guest.
        let cases = cases.filter(|it| {
            filter.id_start.is_some() || !it.is_guest || it.state != Some(CaseState::Pending)
        });
        matches.extend(cases.filter_map(|it| it.case).map(Match::Case));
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
    let is_uuid = Uuid::try_parse(text).is_ok();
    if is_uuid
        && let Ok(Some(case)) =
            app.oblivio.status(Whom::Case(text.to_owned())).await.map(|it| it.case)
    {
        return Ok(Redirect::to(&Match::Case(case).path(&app).await?).into_response());
    }
    if is_uuid && let Ok(export) = app.oblivio.export_status(text).await {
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
    for one in &matches.ok_or_else(accounts::broken_link)? {
        found.push(Found::of(&app, one).await?);
    }
    render(&FoundPage { staff, found })
}
