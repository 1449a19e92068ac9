//! `/console`: for staff, as far as their key's scopes go.
//!
//! No list and no address of a page says who an account is.

mod accounts;
mod cases;
mod exports;
mod guests;
mod plan;
mod policy;
mod report;
mod requests;
mod search;
mod session;

use std::sync::Arc;

use askama::Template;
use axum::Router;
use axum::extract::FromRequestParts;
use axum::http::request::Parts;
use axum::middleware::{from_fn_with_state, map_response};
use axum::response::{IntoResponse, Redirect, Response};
use axum::routing::{any, get, post};
use oblivio::{ApiKey, Origin, Scope, Summary};
use oblivio_http::{Problem, Result};
use serde::{Deserialize, Serialize};

use super::{explain, not_found, refuse_other_sites};
use crate::api::{by_key, require};
use crate::app::{App, Shared};
use crate::middleware;

pub(super) fn router(app: &Shared) -> Router<Shared> {
    let routes = Router::new()
        .route("/console", get(cases::overview))
        .route("/console/cases", get(cases::list))
        .route("/console/cases/{case}", get(cases::show).post(cases::act))
        .route("/console/cases/{case}/receipt", get(cases::receipt))
        .route("/console/cases/{case}/account", get(accounts::of_case))
        .route("/console/find", post(search::find).get(Redirect::to("/console")))
        .route("/console/matches/{matches}", get(search::matches))
        .route("/console/accounts/{account}", get(accounts::show).post(accounts::act))
        .route("/console/accounts/{account}/plan", get(accounts::plan))
        .route("/console/guests/{guest}", get(guests::show).post(guests::act))
        .route("/console/guests/{guest}/plan", get(guests::plan))
        .route("/console/exports/{export}", get(exports::show))
        .route("/console/exports/{export}/archive", post(exports::download))
        .route("/console/report", get(report::show))
        .route("/console/report.csv", get(report::csv))
        .route("/console/holds", get(accounts::holds))
        .route("/console/holds/{hold}", get(accounts::of_hold))
        .route("/console/policy", get(policy::show))
        .route_layer(from_fn_with_state(Arc::clone(app), middleware::in_turn))
        .route_layer(from_fn_with_state(Arc::clone(app), session::admit))
        .route("/console/sign-in", post(session::sign_in).get(Redirect::to("/console")))
        .route("/console/sign-out", post(session::sign_out).get(Redirect::to("/console")))
        .route("/console/{*rest}", any(not_found));
    refuse_other_sites(routes, app)
        .method_not_allowed_fallback(async || Problem::wrong_method())
        .layer(map_response(show_error_page))
}

/// Who is signed in, and what the frame of each page shows them.
struct Staff {
    key: Arc<ApiKey>,
    /// What the last action did, with its warnings.
    done: Option<Done>,
    /// Why it was not done.
    refused: Option<String>,
}

/// It travels sealed in the next page's address, so that no link can claim what did not happen.
#[derive(Serialize, Deserialize)]
struct Done {
    words: String,
    warnings: Vec<String>,
}

impl FromRequestParts<Shared> for Staff {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, app: &Shared) -> Result<Self> {
        let key = parts
            .extensions
            .get()
            .cloned()
            .ok_or_else(|| Problem::unauthorized("sign in first"))?;
        let done = match parts.uri.query().and_then(|query| query.strip_prefix("done=")) {
            Some(sealed) => app.state.unseal(parts.uri.path(), sealed).await?,
            None => None,
        };
        Ok(Self { key, done, refused: None })
    }
}

impl Staff {
    fn may(&self, scope: &str) -> bool {
        self.key.scopes.iter().any(|own| own.name() == scope)
    }

    fn require(&self, scope: Scope) -> Result<()> {
        require(&self.key, scope)
    }

    /// The origin of what `form` asks for, if the key may do that.
    fn origin(&self, form: &ActionForm) -> Result<Origin> {
        self.require(Scope::Read)?;
        self.require(form.action.scope())?;
        let mut origin = by_key(&self.key, None, form.reason.clone());
        origin.if_revision.clone_from(&form.if_revision);
        Ok(origin)
    }

    /// After an action: leads on to its outcome, or has `page` say why it was not done.
    async fn conclude(
        mut self,
        app: &App,
        action: Action,
        outcome: Result<Outcome>,
        page: impl AsyncFnOnce(Self) -> Result<Response>,
    ) -> Result<Response> {
        match outcome {
            Ok(Outcome { path, changed, warnings }) => {
                let words = if changed { action.outcome() } else { "There was nothing to change." }
                    .to_owned();
                let done = app.state.seal(&path, &Done { words, warnings }).await?;
                Ok(Redirect::to(&format!("{path}?done={done}")).into_response())
            }
            Err(problem) => {
                self.refused = Some(problem.detail.clone());
                Ok(problem.answer_with(page(self).await?))
            }
        }
    }
}

/// What an action has done, and the page that shows it.
struct Outcome {
    path: String,
    changed: bool,
    warnings: Vec<String>,
}

impl Outcome {
    fn of(Summary { changed, warnings, .. }: Summary, path: String) -> Self {
        Self { path, changed, warnings }
    }
}

/// What a button does.
#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Action {
    Request,
    Export,
    Cancel,
    Approve,
    Accept,
    Hold,
    Lift,
    Suspend,
    Reinstate,
    Revoke,
}

#[derive(Deserialize)]
struct ActionForm {
    action: Action,
    reason: Option<String>,
    /// When a request arrived.
    received: Option<String>,
    /// That of the page on which the button was.
    if_revision: Option<String>,
}

impl Action {
    fn scope(self) -> Scope {
        match self {
            Self::Request | Self::Cancel => Scope::Request,
            Self::Export => Scope::Export,
            Self::Approve | Self::Accept => Scope::Review,
            Self::Hold | Self::Lift => Scope::Hold,
            Self::Suspend | Self::Reinstate | Self::Revoke => Scope::Suspend,
        }
    }

    /// What a page says once it is done.
    fn outcome(self) -> &'static str {
        match self {
            Self::Request => "The case is open.",
            Self::Export => "The export is on record.",
            Self::Cancel => "The case is cancelled.",
            Self::Approve => "The case is approved.",
            Self::Accept => "It is accepted, and the case goes on.",
            Self::Hold => "The account is under a hold.",
            Self::Lift => "The hold is lifted.",
            Self::Suspend => "The account is suspended.",
            Self::Reinstate => "The suspension is lifted.",
            Self::Revoke => "The revoke is recorded, and the gate refuses earlier tokens.",
        }
    }
}

#[derive(Template)]
#[template(path = "console/sorry.html")]
struct ErrorPage {
    status: u16,
    detail: String,
}

async fn show_error_page(response: Response) -> Response {
    explain(response, |problem| ErrorPage {
        status: problem.status().as_u16(),
        detail: problem.detail.clone(),
    })
}
