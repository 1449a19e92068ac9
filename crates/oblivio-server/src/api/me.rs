//! `/api/me/delete`: the "Delete my account" button, and its undo.

use axum::extract::{Request, State};
use axum::http::{HeaderMap, Method, StatusCode};
use axum::middleware::Next;
use axum::response::Response;
use axum::{Extension, Json};
use oblivio_http::{Problem, Result, bearer};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::bodies::Case;
use super::extract::Fields;
use crate::app::{Shared, owner};
use crate::token_check::User;

/// What the person may add.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Farewell {
    /// Why they leave, for the history.
    #[schema(max_length = 2000)]
    reason: Option<String>,
}

/// A request that was accepted.
#[derive(Serialize, ToSchema)]
pub(super) struct Accepted {
    #[serde(flatten)]
    case: Case,
    /// Cancels this case, and does nothing else. It is given only once.
    cancel_token: String,
}

/// Checks a POST's JWT before it takes a turn, since an unknown key means waiting for the issuer.
pub(super) async fn admit(
    State(app): State<Shared>,
    mut request: Request,
    next: Next,
) -> Result<Response> {
    if request.method() == Method::POST {
        let user = app.token_check.admit(request.headers()).await?;
        let fresh_until = app
            .policy
            .auth
            .as_ref()
            .zip(user.signed_in_at)
            .map(|(auth, signed_in_at)| auth.fresh.end(signed_in_at));
        if fresh_until.is_none_or(|until| until < jiff::Timestamp::now()) {
            return Err(Problem::unauthorized(
                "the sign-in is too old to ask for deletion; sign in again first",
            ));
        }
        request.extensions_mut().insert(user);
    }
    Ok(next.run(request).await)
}

/// Delete my account
///
/// The sign-in must be no older than `auth.fresh`. The token is revoked with the account's other sessions.
#[utoipa::path(post, path = "/api/me/delete", tag = "me", operation_id = "delete_me",
    security(("user_token" = [])), request_body = Option<Farewell>, responses(
    (status = 202, description = "The account is suspended, and is erased at `due_at`", body = Accepted),
    (status = 401, description = "The token is not valid, is revoked, or its sign-in is too old for this"),
    (status = 404, description = "The token's user has no account"),
    (status = 409, description = "The person must settle something first, such as handing over a team"),
))]
pub(super) async fn request(
    State(app): State<Shared>,
    Extension(user): Extension<User>,
    Fields(farewell): Fields<Farewell>,
) -> Result<(StatusCode, Json<Accepted>)> {
    let mut origin = owner(false, "signed in");
    origin.reason = farewell.reason;
    let subject = user.subject.ok_or_else(|| Problem::not_found("this user has no account"))?;
    let summary =
        app.oblivio.request_own(&subject, origin).await.map_err(Problem::for_the_person)?;
    let cancel_token =
        app.oblivio.cancel_token(summary.case.as_deref().unwrap_or_default()).await?;
    Ok((StatusCode::ACCEPTED, Json(Accepted { case: Case::from(&summary), cancel_token })))
}

/// Keep my account
///
/// Cancels the case that the token was given for. The person then signs in again.
#[utoipa::path(delete, path = "/api/me/delete", tag = "me", operation_id = "keep_me",
    security(("cancel_token" = [])), responses(
    (status = 200, description = "It is cancelled", body = Case),
    (status = 409, description = "The erasure has begun. With the `reason` `newer_request`, it was cancelled before, and another is pending"),
))]
pub(super) async fn cancel(State(app): State<Shared>, headers: HeaderMap) -> Result<Json<Case>> {
    let (token, origin) =
        (bearer(&headers).unwrap_or_default(), owner(false, "with the cancel token"));
    let summary = app.oblivio.cancel_by_token(token, &origin).await?.ok_or_else(|| {
        Problem::unauthorized("send the `cancel_token` as `Authorization: Bearer TOKEN`")
    })?;
    Ok(Json(Case::from(&summary)))
}
