//! An export's page, and its download.

use askama::Template;
use axum::extract::{Path, State};
use axum::response::Response;
use jiff::Timestamp;
use oblivio::{Export, Scope};
use oblivio_http::Result;

use super::Staff;
use crate::app::Shared;
use crate::download::archive;
use crate::pages::render;

#[derive(Template)]
#[template(path = "console/export.html")]
struct ExportPage {
    staff: Staff,
    export: Export,
    now: Timestamp,
}

pub(super) async fn show(
    State(app): State<Shared>,
    staff: Staff,
    Path(export): Path<String>,
) -> Result<Response> {
    staff.require(Scope::Export).or_else(|_| staff.require(Scope::Read))?;
    render(&ExportPage { staff, export: app.oblivio.export_status(&export).await?, now: app.now() })
}

/// It takes a form, so that the log has each download with its API key.
pub(super) async fn download(
    State(app): State<Shared>,
    staff: Staff,
    Path(export): Path<String>,
) -> Result<Response> {
    staff.require(Scope::Export)?;
    archive(&app, &export).await
}
