//! `/v1/subjects`: accounts, whether or not they have a case.

use axum::Json;
use axum::extract::State;
use oblivio::{CaseState, Summary};
use oblivio_http::Result;
use serde::Serialize;
use utoipa::ToSchema;

use super::bodies::{Decision, Justification, Stage, Time, Why};
use super::extract::{Caller, Fields, Id};
use crate::app::Shared;

/// Where the account that has an id stands. If none has it now, the last that did.
#[derive(Serialize, ToSchema)]
pub(super) struct Subject {
    suspended: bool,
    /// Whether it is under a legal hold.
    held: bool,
    /// How many holds are on it.
    holds: u32,
    /// What to send as `if_revision`, to decide only about what this answer shows.
    revision: String,
    /// Whether its erasure has begun.
    erased: bool,
    /// When its sessions were last revoked.
    revoked_at: Option<Time>,
    /// Its open case.
    case: Option<String>,
    /// The state of that.
    state: Option<Stage>,
    /// Its closed case, which has a receipt.
    closed_case: Option<String>,
}

/// An account after a step.
#[derive(Serialize, ToSchema)]
pub(super) struct Step {
    suspended: bool,
    held: bool,
    /// How many holds are on it.
    holds: u32,
    /// What to send as `if_revision`, to decide only about what this answer shows.
    revision: String,
    /// When its sessions were last revoked.
    revoked_at: Option<Time>,
    /// False if there was nothing to undo.
    changed: bool,
    /// What the operator should know, such as that the policy has nothing to suspend.
    warnings: Vec<String>,
}

impl From<Summary> for Step {
    fn from(
        Summary { suspended, hold, revoked_at, revision, changed, warnings, .. }: Summary,
    ) -> Self {
        Self {
            suspended,
            held: hold.is_some(),
            holds: hold.map_or(0, |hold| hold.count),
            revision,
            revoked_at: revoked_at.map(Time),
            changed,
            warnings,
        }
    }
}

/// Show an account
#[utoipa::path(get, path = "/v1/subjects/{id}", tag = "accounts", operation_id = "show_subject",
    security(("api_key" = ["read"])), params(("id" = String, Path, example = "1")),
    responses((status = 200, description = "Where it stands", body = Subject)))]
pub(super) async fn show(State(app): State<Shared>, Id(id): Id) -> Result<Json<Subject>> {
    let status = app.state.account_status(&id).await?;
    let Summary { case, state, hold, revoked_at, revision, .. } = status.summary;
    let is_closed = state == Some(CaseState::Closed);
    Ok(Json(Subject {
        suspended: status.is_suspended,
        held: hold.is_some(),
        holds: hold.map_or(0, |hold| hold.count),
        revision,
        erased: status.is_erased,
        revoked_at: revoked_at.map(Time),
        closed_case: case.clone().filter(|_| is_closed),
        case: case.filter(|_| !is_closed),
        state: state.filter(|_| !is_closed).map(Stage),
    }))
}

/// Suspend an account
///
/// It stays off until it is reinstated. A cancel does not undo this.
#[utoipa::path(post, path = "/v1/subjects/{id}/suspend", tag = "accounts", operation_id = "suspend_subject",
    security(("api_key" = ["suspend"])), params(("id" = String, Path, example = "1")),
    request_body = Option<Why>, responses(
    (status = 200, description = "It is done", body = Step),
    (status = 409, description = "It is refused, and nothing changed"),
))]
pub(super) async fn suspend(
    State(app): State<Shared>,
    key: Caller,
    Id(id): Id,
    Fields(why): Fields<Why>,
) -> Result<Json<Step>> {
    Ok(Json(app.oblivio.suspend(&id, &why.with(&key)).await?.into()))
}

/// Reinstate an account
///
/// This is refused while it has an open case.
#[utoipa::path(post, path = "/v1/subjects/{id}/reinstate", tag = "accounts", operation_id = "reinstate_subject",
    security(("api_key" = ["suspend"])), params(("id" = String, Path, example = "1")),
    request_body = Option<Decision>, responses(
    (status = 200, description = "It is done", body = Step),
    (status = 409, description = "It is refused, and nothing changed"),
))]
pub(super) async fn reinstate(
    State(app): State<Shared>,
    key: Caller,
    Id(id): Id,
    Fields(why): Fields<Decision>,
) -> Result<Json<Step>> {
    Ok(Json(app.oblivio.reinstate(&id, &why.with(&key)).await?.into()))
}

/// Revoke an account's sessions
///
/// From now on the gate refuses its earlier tokens.
#[utoipa::path(post, path = "/v1/subjects/{id}/revoke", tag = "accounts", operation_id = "revoke_subject",
    security(("api_key" = ["suspend"])), params(("id" = String, Path, example = "1")),
    request_body = Option<Why>, responses(
    (status = 200, description = "It is done", body = Step),
    (status = 409, description = "It is refused, and nothing changed"),
))]
pub(super) async fn revoke(
    State(app): State<Shared>,
    key: Caller,
    Id(id): Id,
    Fields(why): Fields<Why>,
) -> Result<Json<Step>> {
    Ok(Json(app.oblivio.revoke(&id, &why.with(&key)).await?.into()))
}

/// Put a legal hold on an account
///
/// Nothing of it is erased until the hold is lifted. A request still ends its access.
#[utoipa::path(put, path = "/v1/subjects/{id}/hold", tag = "accounts", operation_id = "add_hold",
    security(("api_key" = ["hold"])), params(("id" = String, Path, example = "1")),
    request_body = Justification, responses(
    (status = 200, description = "It is done", body = Step),
    (status = 409, description = "It is refused, and nothing changed"),
))]
pub(super) async fn hold(
    State(app): State<Shared>,
    key: Caller,
    Id(id): Id,
    Fields(why): Fields<Justification>,
) -> Result<Json<Step>> {
    Ok(Json(app.oblivio.add_hold(&id, &why.with(&key)).await?.into()))
}

/// Lift a hold
///
/// The account's case goes on. If there are several holds this lifts all, and needs `if_revision`.
#[utoipa::path(delete, path = "/v1/subjects/{id}/hold", tag = "accounts", operation_id = "lift_hold",
    security(("api_key" = ["hold"])), params(("id" = String, Path, example = "1")),
    request_body = Option<Decision>, responses(
    (status = 200, description = "It is done", body = Step),
    (status = 409, description = "It is refused, and nothing changed"),
))]
pub(super) async fn lift(
    State(app): State<Shared>,
    key: Caller,
    Id(id): Id,
    Fields(why): Fields<Decision>,
) -> Result<Json<Step>> {
    Ok(Json(app.oblivio.lift_hold(&id, &why.with(&key)).await?.into()))
}
