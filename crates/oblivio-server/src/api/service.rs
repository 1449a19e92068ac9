//! The routes that are about the server itself.

use std::sync::{Arc, OnceLock};

use axum::Extension;
use axum::extract::State;
use axum::http::header;
use axum::response::IntoResponse;
use oblivio_http::Result;

use crate::app::Shared;

/// The description, which is known only once all routes are.
pub(super) type Document = Arc<OnceLock<String>>;

/// Whether the server is ready
#[utoipa::path(get, path = "/healthz", tag = "service", operation_id = "check_health",
    responses((status = 200, description = "It takes requests", body = String)))]
pub(super) async fn health() -> &'static str {
    "ok\n"
}

/// Metrics for Prometheus
#[utoipa::path(get, path = "/metrics", tag = "service", operation_id = "get_metrics",
    security(("api_key" = ["list"])),
    responses((status = 200, description = "OpenMetrics text", body = String, content_type = "application/openmetrics-text")))]
pub(super) async fn metrics(State(app): State<Shared>) -> Result<impl IntoResponse> {
    let counters = app.state.counters().await?;
    let text = crate::metrics::text(&app.metrics, &counters, &app.policy.outlets, app.now())?;
    Ok(([(header::CONTENT_TYPE, crate::metrics::MEDIA_TYPE)], text))
}

/// This description
#[utoipa::path(get, path = "/openapi.json", tag = "service", operation_id = "get_description",
    responses((status = 200, description = "An OpenAPI 3.1 document", body = Object)))]
pub(super) async fn describe(Extension(document): Extension<Document>) -> impl IntoResponse {
    ([(header::CONTENT_TYPE, "application/json")], document.get().cloned().unwrap_or_default())
}
