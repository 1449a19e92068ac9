//! One's own account: seeing it, deleting it, and keeping it after all.

use std::sync::Arc;

use axum::Json;
use axum::extract::State;
use axum::http::{HeaderMap, StatusCode};
use oblivio::{ErrorKind, Origin, RequestOptions, Whom};
use oblivio_http::{Problem, Result, bearer};
use serde_json::{Value, json};

use crate::app::App;
use crate::log;
use crate::sessions::User;

pub async fn show(user: User) -> Json<Value> {
    Json(json!({ "user": user.id, "handle": user.handle }))
}

pub async fn request_deletion(
    State(app): State<Arc<App>>,
    user: User,
) -> Result<(StatusCode, Json<Value>)> {
    let mut options = RequestOptions::default();
    options.origin = Origin::default().by("the account's owner, signed in");
    let summary = match app.oblivio.request(&user.id, &options).await {
        // The case is open and the worker does the rest. The session would not serve to ask again.
        Err(ref error) if let Some(case) = error.case() => {
            log::line(format_args!("case {case}: {error}"));
            app.oblivio.status(Whom::Case(case.to_owned())).await?
        }
        // The error's own words are for the operator.
        Err(error) if error.kind() == ErrorKind::Refused => {
            log::line(format_args!("a request for deletion was refused: {error}"));
            let words = error.for_the_person().unwrap_or("ask the site's operator to delete it");
            return Err(Problem::new(StatusCode::CONFLICT, words));
        }
        result => result?,
    };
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
