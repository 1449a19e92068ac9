//! `/console`: for staff, as far as their key's scopes go.
//!
//! No list and no address of a page says who an account is.

mod accounts;
mod actions;
mod advice;
mod case;
mod cases;
mod exports;
mod guests;
mod holds;
mod overview;
mod plan;
mod policy;
mod receipts;
mod report;
mod requests;
mod search;
mod session;
mod staff;
mod timeline;

use std::sync::Arc;

use askama::Template;
use axum::Router;
use axum::extract::{Request, State};
use axum::middleware::{Next, from_fn_with_state};
use axum::response::{Redirect, Response};
use axum::routing::{any, get, post};
use oblivio_http::Problem;

use self::staff::Staff;
use super::{explain, not_found, problem_of, refuse_other_sites};
use crate::app::Shared;
use crate::middleware;

const HOME: &str = "/console";

pub(super) fn router(app: &Shared) -> Router<Shared> {
    let routes = Router::new()
        .route(HOME, get(overview::show))
        .route("/console/cases", get(cases::list))
        .route("/console/cases/{case}", get(case::show).post(case::act))
        .route("/console/cases/{case}/receipt", get(receipts::download))
        .route("/console/find", post(search::find).get(Redirect::to(HOME)))
        .route("/console/matches/{matches}", get(search::matches))
        .route("/console/accounts/{account}", get(accounts::show).post(accounts::act))
        .route("/console/accounts/{account}/plan", get(accounts::plan))
        .route("/console/guests/{guest}", get(guests::show).post(guests::act))
        .route("/console/guests/{guest}/plan", get(guests::plan))
        .route("/console/exports/{export}", get(exports::show))
        .route("/console/exports/{export}/archive", post(exports::download))
        .route("/console/receipts", get(receipts::form).post(receipts::check))
        .route("/console/receipts/{case}", get(receipts::show))
        .route("/console/report", get(report::show))
        .route("/console/report.csv", get(report::csv))
        .route("/console/holds", get(holds::list))
        .route("/console/holds/{hold}", get(holds::lead_to_account))
        .route("/console/policy", get(policy::tables))
        .route("/console/policy/map", get(policy::map))
        .route_layer(from_fn_with_state(Arc::clone(app), middleware::in_turn))
        .route_layer(from_fn_with_state(Arc::clone(app), session::admit))
        .route("/console/sign-in", post(session::sign_in).get(Redirect::to(HOME)))
        .route("/console/sign-out", post(session::sign_out).get(Redirect::to(HOME)))
        .route("/console/{*rest}", any(not_found));
    refuse_other_sites(routes, app)
        .method_not_allowed_fallback(async || Problem::wrong_method())
        .layer(from_fn_with_state(Arc::clone(app), show_error_page))
}

#[derive(Template)]
#[template(path = "console/error.html")]
struct ErrorPage<'a> {
    staff: Staff,
    problem: &'a Problem,
}

#[derive(Template)]
#[template(path = "console/error_signed_out.html")]
struct SignedOutErrorPage<'a> {
    problem: &'a Problem,
}

/// Whoever is signed in keeps the navigation.
async fn show_error_page(State(app): State<Shared>, request: Request, next: Next) -> Response {
    let headers = request.headers().clone();
    let response = next.run(request).await;
    let Some(problem) = &problem_of(&response) else { return response };
    match session::key_of(&app, &headers).await {
        Ok(Some(key)) => explain(problem, &ErrorPage { staff: Staff::new(key), problem }),
        _ => explain(problem, &SignedOutErrorPage { problem }),
    }
}
