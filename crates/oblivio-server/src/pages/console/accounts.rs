//! An account's page, and the list of holds.

use askama::Template;
use axum::extract::{Path, Query, State};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Redirect, Response};
use jiff::Timestamp;
use oblivio::server::AccountStatus;
use oblivio::{AccountRef, Scope};
use oblivio_http::{Problem, Result};

use super::plan::{self, Depth};
use super::{Action, ActionForm, Outcome, Staff, requests};
use crate::app::{App, Shared};
use crate::pages::words::{When, masked};
use crate::pages::{Posted, render};

const ACCOUNT: &str = "an account in the console";
const HOLD: &str = "a hold in the console";

/// An id can be a name, so the address of an account's page holds it sealed.
pub(super) async fn path_of(app: &App, account: &AccountRef) -> Result<String> {
    Ok(format!("/console/accounts/{}", app.state.seal(ACCOUNT, account).await?))
}

async fn lead_to(app: &App, id: &str) -> Result<Response> {
    Ok(Redirect::to(&path_of(app, &app.state.account_status(id).await?.account).await?)
        .into_response())
}

fn no_such_page() -> Problem {
    Problem::not_found("this link is not whole; search for the account again")
}

/// The account of a page, unless its id has gone to another since the page was opened.
async fn status(app: &App, sealed: &str) -> Result<AccountStatus> {
    let account: AccountRef = app.state.unseal(ACCOUNT, sealed).await?.ok_or_else(no_such_page)?;
    let status = app.state.account_status(&account.id).await?;
    match account.is_replaced_by(&status.account) {
        true => Err(Problem::new(
            StatusCode::CONFLICT,
            "another account may have this id by now; search again",
        )),
        false => Ok(status),
    }
}

pub(super) fn created(account: &AccountRef, now: Timestamp) -> Option<When> {
    Some(When::new(account.created_at()?, now))
}

pub(super) async fn of_case(
    State(app): State<Shared>,
    staff: Staff,
    Path(case): Path<String>,
) -> Result<Response> {
    staff.require(Scope::Read)?;
    lead_to(&app, &app.oblivio.subject_of(&case).await?).await
}

pub(super) async fn of_hold(
    State(app): State<Shared>,
    staff: Staff,
    Path(sealed): Path<String>,
) -> Result<Response> {
    staff.require(Scope::Read)?;
    lead_to(&app, &app.state.unseal::<String>(HOLD, &sealed).await?.ok_or_else(no_such_page)?).await
}

#[derive(Template)]
#[template(path = "console/account.html")]
struct AccountPage {
    staff: Staff,
    path: String,
    created: Option<When>,
    status: AccountStatus,
    /// Whether there is a row that has not been erased.
    is_live: bool,
    window: String,
    can_export: bool,
    now: Timestamp,
}

impl AccountPage {
    fn when(&self, at: &Timestamp) -> When {
        When::new(*at, self.now)
    }

    /// A pending case starts over if someone has reactivated its account.
    fn can_request(&self) -> bool {
        let summary = &self.status.summary;
        let is_on = summary
            .attention
            .as_ref()
            .is_some_and(|it| it.kind == oblivio::AttentionKind::SwitchedOn);
        self.is_live && (summary.case.is_none() || is_on)
    }
}

async fn page(app: &App, staff: Staff, sealed: &str) -> Result<Response> {
    staff.require(Scope::Read)?;
    let (status, now) = (status(app, sealed).await?, app.now());
    render(&AccountPage {
        can_export: app.policy.exports && staff.may("export"),
        staff,
        path: format!("/console/accounts/{sealed}"),
        created: created(&status.account, now),
        is_live: status.account.has_row() && !status.is_erased,
        window: requests::window(app),
        status,
        now,
    })
}

pub(super) async fn show(
    State(app): State<Shared>,
    staff: Staff,
    Path(sealed): Path<String>,
) -> Result<Response> {
    page(&app, staff, &sealed).await
}

pub(super) async fn act(
    State(app): State<Shared>,
    staff: Staff,
    Path(sealed): Path<String>,
    Posted(form): Posted<ActionForm>,
) -> Result<Response> {
    let (origin, oblivio) = (staff.origin(&form)?, &app.oblivio);
    let id = &status(&app, &sealed).await?.account.id;
    let here = |summary| Outcome::of(summary, format!("/console/accounts/{sealed}"));
    let again = async |staff| page(&app, staff, &sealed).await;
    let outcome = match form.action {
        Action::Hold => oblivio.add_hold(id, &origin).await,
        Action::Lift => oblivio.lift_hold(id, &origin).await,
        Action::Suspend => oblivio.suspend(id, &origin).await,
        Action::Reinstate => oblivio.reinstate(id, &origin).await,
        Action::Revoke => oblivio.revoke(id, &origin).await,
        _ => {
            let outcome = requests::make(&app, id.into(), &form, origin).await;
            return staff.conclude(&app, form.action, outcome, again).await;
        }
    };
    staff.conclude(&app, form.action, outcome.map(here).map_err(Problem::from), again).await
}

pub(super) async fn plan(
    State(app): State<Shared>,
    staff: Staff,
    Path(sealed): Path<String>,
    Query(depth): Query<Depth>,
) -> Result<Response> {
    staff.require(Scope::Read)?;
    let id = status(&app, &sealed).await?.account.id;
    plan::page(&app, staff, id.into(), depth, format!("/console/accounts/{sealed}")).await
}

#[derive(Template)]
#[template(path = "console/holds.html")]
struct HoldsPage {
    staff: Staff,
    /// Each hold's sealed id, its start, and the name of the API key that put it on.
    holds: Vec<(String, When, Option<String>)>,
}

pub(super) async fn holds(State(app): State<Shared>, staff: Staff) -> Result<Response> {
    staff.require(Scope::List)?;
    let mut holds = Vec::new();
    for hold in app.oblivio.holds().await? {
        holds.push((
            app.state.seal(HOLD, &hold.subject).await?,
            When::new(hold.since, app.now()),
            hold.origin.api_key,
        ));
    }
    render(&HoldsPage { staff, holds })
}
