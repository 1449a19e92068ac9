//! The page of a copy that was asked for, and its download.

use askama::Template;
use axum::extract::Path;
use axum::response::{IntoResponse, Redirect, Response};
use oblivio::{Export, ExportState};
use oblivio_http::Result;

use super::RequestPage;
use super::locale::Locale;
use crate::download::archive;
use crate::pages::render;

#[derive(Template)]
#[template(path = "public/copy.html")]
struct CopyPage {
    t: Locale,
    path: String,
    export: Export,
}

async fn export(t: &Locale, token: &str) -> Result<Export> {
    Ok(t.app.oblivio.export_status(&RequestPage::COPY.request(&t.app, token).await?).await?)
}

pub(super) async fn show(t: Locale, Path(token): Path<String>) -> Result<Response> {
    render(&CopyPage { export: export(&t, &token).await?, path: RequestPage::COPY.path(&token), t })
}

/// Where there is nothing to download, the copy's page says why.
pub(super) async fn download(t: Locale, Path(token): Path<String>) -> Result<Response> {
    match export(&t, &token).await? {
        Export { state: ExportState::Ready, export, .. } => archive(&t.app, &export).await,
        _ => Ok(Redirect::to(&t.link(&RequestPage::COPY.path(&token))).into_response()),
    }
}
