//! `/v1/exports`: copies of people's data.

use axum::Json;
use axum::extract::State;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use oblivio::ExportOptions;
use oblivio_http::Result;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::bodies::{Key, Notify, Time, whom};
use super::by_key;
use super::extract::{Caller, Fields, Id};
use crate::app::Shared;
use crate::download;

/// A request for a copy of someone's data. It has either `subject` or `identifier`.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(examples(json!({"subject": "42", "by": "support"})))]
pub(super) struct ExportRequest {
    subject: Option<Key>,
    /// An address or another identifier. If no account has it, a guest is meant.
    identifier: Option<String>,
    /// When the request arrived. The deadline counts from there. The default is now.
    #[schema(example = "2027-01-31")]
    received: Option<String>,
    /// The language of `index.html`.
    #[schema(example = "de")]
    language: Option<String>,
    notify: Option<Notify>,
    /// Who asks, for the record.
    #[schema(max_length = 2000)]
    by: Option<String>,
    /// Why, for the record.
    #[schema(max_length = 2000)]
    reason: Option<String>,
}

/// Where an export stands. It does not say whose it is.
#[derive(Serialize, ToSchema)]
pub(super) struct Export {
    #[schema(format = "uuid")]
    export: String,
    /// `pending`, `ready` to download, `done` and no longer kept, or `dropped` because the erasure began first.
    #[schema(example = "ready")]
    state: &'static str,
    received_at: Time,
    deadline_at: Time,
    /// When the archive was made.
    completed_at: Option<Time>,
    /// Until when it can be downloaded.
    expires_at: Option<Time>,
    /// The archive's length.
    bytes: Option<u64>,
    /// Why the worker's last try failed. It tries again.
    error: Option<String>,
}

impl From<oblivio::Export> for Export {
    fn from(export: oblivio::Export) -> Self {
        Self {
            export: export.export,
            state: export.state.name(),
            received_at: Time(export.received_at),
            deadline_at: Time(export.deadline_at),
            completed_at: export.completed_at.map(Time),
            expires_at: export.expires_at.map(Time),
            bytes: export.size.map(|size| size.bytes),
            error: export.error,
        }
    }
}

/// Ask for an export
///
/// The worker makes the archive. It replaces an earlier one of the same person.
#[utoipa::path(post, path = "/v1/exports", tag = "exports", operation_id = "request_export", security(("api_key" = ["export"])),
    request_body = ExportRequest, responses(
    (status = 202, description = "It is on record", body = Export),
    (status = 404, description = "No account has this id, or nothing is stored under this identifier"),
    (status = 409, description = "The erasure has begun, several accounts have the identifier, or the policy has no `[export]`"),
))]
pub(super) async fn request(
    State(app): State<Shared>,
    key: Caller,
    Fields(asked): Fields<ExportRequest>,
) -> Result<impl IntoResponse> {
    let mut options = ExportOptions::default();
    (options.received, options.language) = (asked.received, asked.language);
    (options.notify, options.origin) =
        (asked.notify.map(Into::into), by_key(&key, asked.by, asked.reason));
    let export = app.request_export(whom(asked.subject, asked.identifier)?, &options).await?;
    let location = format!("/v1/exports/{}", export.export);
    Ok((StatusCode::ACCEPTED, [(header::LOCATION, location)], Json(Export::from(export))))
}

/// Show an export
#[utoipa::path(get, path = "/v1/exports/{export}", tag = "exports", operation_id = "show_export", security(("api_key" = ["export"])),
    params(("export" = String, Path, format = "uuid")), responses((status = 200, description = "Where it stands", body = Export)))]
pub(super) async fn show(State(app): State<Shared>, Id(export): Id) -> Result<Json<Export>> {
    Ok(Json(app.oblivio.export_status(&export).await?.into()))
}

/// Download an export
#[utoipa::path(get, path = "/v1/exports/{export}/archive", tag = "exports", operation_id = "download_export", security(("api_key" = ["export"])),
    params(("export" = String, Path, format = "uuid")), responses(
    (status = 200, description = "The ZIP file", content_type = "application/zip"),
    (status = 409, description = "It is not ready yet, or is no longer kept"),
))]
pub(super) async fn archive(State(app): State<Shared>, Id(export): Id) -> Result<Response> {
    download::archive(&app, &export).await
}
