//! The page of a guest, who has an identifier and no account.

use askama::Template;
use axum::extract::{Path, Query, State};
use axum::http::StatusCode;
use axum::response::Response;
use oblivio::{Scope, Summary, Whom};
use oblivio_http::{Problem, Result};

use super::accounts::broken_link;
use super::actions::ActionForm;
use super::plan::{self, Depth};
use super::{Staff, requests};
use crate::app::{App, Shared};

use crate::pages::{Posted, render};

const GUEST: &str = "a guest in the console";

/// The address of the page holds the identifier sealed.
pub(super) async fn path_of(app: &App, identifier: &str) -> Result<String> {
    Ok(path(&app.state.seal(GUEST, &identifier).await?))
}

fn path(sealed: &str) -> String {
    format!("/console/guests/{sealed}")
}

async fn status(app: &App, sealed: &str) -> Result<(String, Summary)> {
    let identifier: String = app.state.unseal(GUEST, sealed).await?.ok_or_else(broken_link)?;
    let summary = app.state.find_guest(&identifier).await?.ok_or_else(|| {
        let why = "an account has this identifier by now, or nothing is stored under it any more; search again";
        Problem::new(StatusCode::CONFLICT, why)
    })?;
    Ok((identifier, summary))
}

#[derive(Template)]
#[template(path = "console/guest.html")]
struct GuestPage {
    staff: Staff,
    path: String,
    identifier: String,
    summary: Summary,
    window: String,
    exports: bool,
}

async fn page(app: &App, staff: Staff, sealed: &str) -> Result<Response> {
    staff.require(Scope::Read)?;
    let (identifier, summary) = status(app, sealed).await?;
    let (window, exports) = (requests::window(app), app.policy.exports);
    render(&GuestPage { staff, path: path(sealed), identifier, summary, window, exports })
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
        let whom = Whom::Identifier(status(&app, &sealed).await?.0);
        requests::make(&app, whom, &form, origin).await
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
    plan::page(&app, staff, Whom::Identifier(status(&app, &sealed).await?.0), depth, path(&sealed))
        .await
}
