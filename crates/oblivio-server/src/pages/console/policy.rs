//! The policy as a map of tables.

use askama::Template;
use axum::extract::State;
use axum::response::Response;
use oblivio::Scope;
use oblivio::server::Map;
use oblivio_http::Result;

use super::Staff;
use crate::app::Shared;
use crate::pages::render;

#[derive(Template)]
#[template(path = "console/policy.html")]
struct PolicyPage {
    staff: Staff,
    map: Map,
    misfit: Option<oblivio::Error>,
}

pub(super) async fn show(State(app): State<Shared>, staff: Staff) -> Result<Response> {
    staff.require(Scope::List).or_else(|_| staff.require(Scope::Read))?;
    let (map, misfit) = app.state.policy_map().await?;
    render(&PolicyPage { staff, map, misfit })
}
