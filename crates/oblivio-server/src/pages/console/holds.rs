//! The list of legal holds.

use askama::Template;
use axum::extract::{Path, Query, State};
use axum::response::{Redirect, Response};
use jiff::Timestamp;
use oblivio::Scope;
use oblivio::server::ListedHold;
use oblivio_http::Result;
use serde::Deserialize;

use super::{Staff, accounts};
use crate::app::Shared;
use crate::pages::render;

const HOLD: &str = "a hold in the console";
const PAGE: usize = 50;

#[derive(Deserialize)]
pub(super) struct Choice {
    /// How many holds come before this page.
    #[serde(default)]
    skip: usize,
}

#[derive(Template)]
#[template(path = "console/holds.html")]
struct HoldsPage {
    staff: Staff,
    /// Each with its sealed account id.
    holds: Vec<(String, ListedHold)>,
    next: Option<usize>,
    now: Timestamp,
}

pub(super) async fn list(
    State(app): State<Shared>,
    staff: Staff,
    Query(Choice { skip }): Query<Choice>,
) -> Result<Response> {
    staff.require(Scope::List)?;
    let all = app.oblivio.holds().await?;
    let rest = all.get(skip..).unwrap_or_default();
    let mut holds = Vec::new();
    for listed in app.state.describe_holds(&rest[..rest.len().min(PAGE)]).await? {
        holds.push((app.state.seal(HOLD, &listed.hold.subject).await?, listed));
    }
    let next = (rest.len() > PAGE).then(|| skip + PAGE);
    render(&HoldsPage { staff, holds, next, now: app.now() })
}

pub(super) async fn lead_to_account(
    State(app): State<Shared>,
    staff: Staff,
    Path(sealed): Path<String>,
) -> Result<Redirect> {
    staff.require(Scope::Read)?;
    let id: String = app.state.unseal(HOLD, &sealed).await?.ok_or_else(accounts::broken_link)?;
    Ok(Redirect::to(&accounts::path_of(&app, &app.state.account_status(&id).await?.account).await?))
}
