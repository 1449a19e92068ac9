//! Sends an export's archive, a piece at a time.

use std::sync::Arc;
use std::time::Duration;

use axum::body::Body;
use axum::http::header;
use axum::response::{IntoResponse, Response};
use futures_util::stream;
use oblivio_http::{Problem, Result};

use crate::app::App;

/// Its length is announced, so a download that breaks off does not look whole.
pub(crate) async fn archive(app: &App, export: &str) -> Result<Response> {
    let turn = Arc::clone(&app.downloads).try_acquire_owned();
    let turn = turn.map_err(|_| Problem::too_many(Duration::from_secs(30)))?;
    let download = app.oblivio.download(export).await?;
    let headers = [
        (header::CONTENT_TYPE, "application/zip".to_owned()),
        (header::CONTENT_DISPOSITION, "attachment; filename=\"data.zip\"".to_owned()),
        (header::CONTENT_LENGTH, download.remaining().to_string()),
    ];
    let pieces = stream::try_unfold((download, turn), |(mut download, turn)| async {
        let piece = download.next_piece().await;
        piece.map(|piece| piece.map(|piece| (piece, (download, turn))))
    });
    Ok((headers, Body::from_stream(pieces)).into_response())
}
