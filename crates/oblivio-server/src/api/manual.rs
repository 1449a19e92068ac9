//! `/v1/deletions/{case}/manual`: the deletions that staff do by hand.

use axum::Json;
use axum::extract::State;
use oblivio::Whom;
use oblivio_http::Result;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::bodies::{Outcome, Time};
use super::by_key;
use super::extract::{Caller, Fields, Id};
use crate::app::Shared;

/// What a case waits for staff to do.
#[derive(Serialize, ToSchema)]
pub(super) struct ManualSteps {
    steps: Vec<ManualStep>,
}

/// A user whom staff are to delete by hand.
#[derive(Serialize, ToSchema)]
struct ManualStep {
    #[schema(example = "crm")]
    provider: String,
    /// Whom to delete there.
    id: String,
    instructions: String,
    since: Time,
    /// What to send as `if_revision`, to confirm only the steps that this answer shows.
    revision: String,
}

/// Who has deleted the person where, and what they saw.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Confirmation {
    /// It may be left out if the case waits for only one.
    #[schema(example = "crm")]
    provider: Option<String>,
    #[schema(max_length = 2000)]
    by: Option<String>,
    #[schema(max_length = 2000)]
    reason: Option<String>,
    /// The `revision` that they saw. If the steps have changed since, the answer is 409.
    #[schema(pattern = "^[0-9a-f]{24}$")]
    if_revision: Option<String>,
}

/// List a case's manual steps
///
/// They name the person. There are none while the account is under a legal hold.
#[utoipa::path(get, path = "/v1/deletions/{case}/manual", tag = "cases", operation_id = "list_manual_steps",
    security(("api_key" = ["review"])), params(("case" = String, Path, format = "uuid")), responses(
    (status = 200, description = "Whom to delete, and where", body = ManualSteps),
))]
pub(super) async fn list(State(app): State<Shared>, Id(case): Id) -> Result<Json<ManualSteps>> {
    let step = |oblivio::ManualStep { provider, id, instructions, since, revision, .. }| {
        ManualStep { provider, id, instructions, since: Time(since), revision }
    };
    let steps = app.oblivio.manual_steps(Whom::Case(case)).await?;
    Ok(Json(ManualSteps { steps: steps.into_iter().map(step).collect() }))
}

/// Confirm a case's manual steps
///
/// Records that staff have done all of them at one provider. The receipt says that this was not
/// verified.
#[utoipa::path(post, path = "/v1/deletions/{case}/manual", tag = "cases", operation_id = "confirm_manual_steps",
    security(("api_key" = ["review"])), params(("case" = String, Path, format = "uuid")),
    request_body = Option<Confirmation>, responses(
    (status = 200, description = "They are confirmed", body = Outcome),
    (status = 409, description = "There is nothing to confirm there, or it has `changed`"),
))]
pub(super) async fn confirm(
    State(app): State<Shared>,
    key: Caller,
    Id(case): Id,
    Fields(body): Fields<Confirmation>,
) -> Result<Json<Outcome>> {
    let mut origin = by_key(&key, body.by, body.reason);
    origin.if_revision = body.if_revision;
    let confirmed = app.oblivio.confirm_manual(Whom::Case(case), body.provider.as_deref(), &origin);
    Ok(Json(confirmed.await?.into()))
}
