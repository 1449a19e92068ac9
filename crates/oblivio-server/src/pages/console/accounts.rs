//! An account's page.

use askama::Template;
use axum::extract::{Path, Query, State};
use axum::http::StatusCode;
use axum::response::Response;
use jiff::Timestamp;
use oblivio::server::{AccountDetails, Standing};
use oblivio::{AccountRef, Scope};
use oblivio_http::{Problem, Result};

use super::actions::{Action, ActionForm, Outcome};
use super::advice::{self, StandingWords};
use super::plan::{self, Depth};
use super::timeline::{self, Entry};
use super::{Staff, requests};
use crate::app::{App, Shared};
use crate::pages::words::When;
use crate::pages::{Posted, render};

const ACCOUNT: &str = "an account in the console";

/// An id can be a name, so the address of an account's page holds it sealed.
pub(super) async fn path_of(app: &App, account: &AccountRef) -> Result<String> {
    Ok(path(&app.state.seal(ACCOUNT, account).await?))
}

fn path(sealed: &str) -> String {
    format!("/console/accounts/{sealed}")
}

/// The account of a page, unless its id has gone to another since the page was opened.
async fn details(app: &App, sealed: &str) -> Result<AccountDetails> {
    let account: AccountRef = app.state.unseal(ACCOUNT, sealed).await?.ok_or_else(broken_link)?;
    let details = app.state.account_details(&account.id).await?;
    match account.is_replaced_by(&details.status.account) {
        true => Err(Problem::new(
            StatusCode::CONFLICT,
            "another account may have this id by now; search again",
        )),
        false => Ok(details),
    }
}

pub(super) fn broken_link() -> Problem {
    Problem::not_found("this link is not whole; search again")
}

/// An account as its own page and its case's page show it.
pub(super) struct AccountView {
    pub details: AccountDetails,
    pub path: String,
    pub created: Option<When>,
    pub standing: StandingWords,
}

impl AccountView {
    pub async fn of(app: &App, details: AccountDetails) -> Result<Self> {
        let account = &details.status.account;
        Ok(Self {
            path: path_of(app, account).await?,
            created: account.created_at().map(|at| When::or_day(at, app.now())),
            standing: advice::standing(details.standing),
            details,
        })
    }
}

#[derive(Template)]
#[template(path = "console/account.html")]
struct AccountPage {
    staff: Staff,
    account: AccountView,
    timeline: Vec<Entry>,
    window: String,
    exports: bool,
    suspends: bool,
    now: Timestamp,
}

impl AccountPage {
    /// Whether there is a row whose erasure has not begun.
    fn is_live(&self) -> bool {
        let status = &self.account.details.status;
        status.account.has_row() && !status.is_erased
    }

    fn has_case(&self) -> bool {
        self.account.details.status.summary.case.is_some()
    }

    fn is_reactivated(&self) -> bool {
        self.account.details.standing == Standing::Reactivated
    }

    fn is_younger_than(&self, hold: &oblivio::Hold) -> bool {
        // A row's time may be a local one.
        let created = self.account.details.status.account.created_at();
        created.is_some_and(|created| created.duration_since(hold.since).as_hours() >= 24)
    }

    fn effect_of_request(&self) -> String {
        let first = match self.suspends {
            true => "This suspends the account at once",
            false => "The gate refuses the account from now on, but its row is not changed",
        };
        format!(
            "{first}. It is erased after {}. Until then the case can be cancelled, by the person \
             too. To keep them out even so, suspend the account as well.",
            self.window
        )
    }

    fn effect_of_suspending(&self) -> &'static str {
        match self.suspends {
            true => "The account stays off until it is reinstated, even if a case is cancelled.",
            false => {
                "The gate refuses the account until it is reinstated. The policy has no `suspend`, \
                 so its row is not changed."
            }
        }
    }
}

async fn page(app: &App, staff: Staff, sealed: &str) -> Result<Response> {
    staff.require(Scope::Read)?;
    let (details, now) = (details(app, sealed).await?, app.now());
    render(&AccountPage {
        staff,
        timeline: timeline::of_account(&details, now),
        account: AccountView { path: path(sealed), ..AccountView::of(app, details).await? },
        window: requests::window(app),
        exports: app.policy.exports,
        suspends: app.policy.suspends,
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
    let act = async |origin| {
        let (oblivio, id) = (&app.oblivio, &details(&app, &sealed).await?.status.account.id);
        let summary = match form.action {
            Action::Hold => oblivio.add_hold(id, &origin).await,
            Action::Lift => oblivio.lift_hold(id, &origin).await,
            Action::Suspend => oblivio.suspend(id, &origin).await,
            Action::Reinstate => oblivio.reinstate(id, &origin).await,
            Action::Revoke => oblivio.revoke(id, &origin).await,
            _ => return requests::make(&app, id.into(), &form, origin).await,
        };
        Ok(Outcome::of(summary?, path(&sealed)))
    };
    form.perform(&app, staff, act, async |staff| page(&app, staff, &sealed).await).await
}

pub(super) async fn plan(
    State(app): State<Shared>,
    staff: Staff,
    Path(sealed): Path<String>,
    Query(depth): Query<Depth>,
) -> Result<Response> {
    staff.require(Scope::Read)?;
    let id = details(&app, &sealed).await?.status.account.id;
    plan::page(&app, staff, id.into(), depth, path(&sealed)).await
}
