//! One's own account: seeing it, deleting it, and keeping it after all.

use std::sync::Arc;

use axum::Json;
use axum::extract::State;
use axum::http::{HeaderMap, StatusCode};
use oblivio::Origin;
use oblivio_http::{Problem, Result, bearer};
use serde_json::{Value, json};

use crate::app::App;
use crate::sessions::User;

pub async fn show(user: User) -> Json<Value> {
    Json(json!({ "user": user.id, "handle": user.handle }))
}

pub async fn request_deletion(
    State(app): State<Arc<App>>,
    user: User,
) -> Result<(StatusCode, Json<Value>)> {
    let origin = Origin::default().by("the account's owner, signed in");
    let summary =
        app.oblivio.request_own(&user.id, origin).await.map_err(Problem::for_the_person)?;
    // Their other devices get 401 now, and not when their pulls have waited long enough.
    app.sync.wake(&user.id);
    let case = summary.case.unwrap_or_default();
    let cancel_token = app.oblivio.cancel_token(&case).await?;
    let accepted = json!({ "case": case, "due_at": summary.due_at, "cancel_token": cancel_token });
    Ok((StatusCode::ACCEPTED, Json(accepted)))
}

/// The sessions stay revoked, so the person signs in again afterwards.
pub async fn cancel_deletion(
    State(app): State<Arc<App>>,
    headers: HeaderMap,
) -> Result<Json<Value>> {
    let token = bearer(&headers).unwrap_or_default();
    let origin = Origin::default().by("the account's owner, with the cancel token");
    let summary = app.oblivio.cancel_by_token(token, &origin).await?.ok_or_else(|| {
        Problem::unauthorized("send the `cancel_token` as `Authorization: Bearer TOKEN`")
    })?;
    Ok(Json(json!({ "case": summary.case, "state": summary.state })))
}
