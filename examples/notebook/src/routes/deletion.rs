//! Deleting one's own account, seeing where that stands, and keeping the account after all.

use std::sync::Arc;
use std::time::{Duration, Instant};

use axum::Json;
use axum::extract::State;
use axum::http::{HeaderMap, StatusCode};
use oblivio::{CaseState, ErrorKind, Origin, Stale, Summary, Whom};
use oblivio_http::{Problem, Result, bearer};
use serde_json::{Value, json};

use crate::app::App;
use crate::sessions;

/// The request ends the session that made it. For so long, that session can still fetch an answer
/// that was lost. After that, or after a restart, signing in gives the cancel token.
const ANSWER_KEPT: Duration = Duration::from_hours(1);

pub async fn request(
    State(app): State<Arc<App>>,
    headers: HeaderMap,
) -> Result<(StatusCode, Json<Value>)> {
    let session = sessions::digest(bearer(&headers).unwrap_or_default());
    let mut recent = app.recent_requests.lock().await;
    recent.retain(|_, (_, at)| at.elapsed() < ANSWER_KEPT);
    let earlier = match recent.get(&session) {
        Some((case, _)) => Some(app.oblivio.status(Whom::Case(case.clone())).await?),
        None => None,
    };
    let summary = match earlier.filter(|it| it.state != Some(CaseState::Cancelled)) {
        Some(summary) => summary,
        None => {
            let user = sessions::of(&app, &headers).await?.user()?;
            let origin = Origin::default().by("the account's owner, signed in");
            let summary =
                app.oblivio.request_own(&user.id, origin).await.map_err(Problem::for_the_person)?;
            recent.extend(summary.case.clone().map(|case| (session, (case, Instant::now()))));
            // Their other devices get 401 now, and not when their pulls have waited long enough.
            app.sync.wake(&user.id);
            summary
        }
    };
    let case = summary.case.unwrap_or_default();
    let cancel_token = app.oblivio.cancel_token(&case).await?;
    let accepted = json!({ "case": case, "due_at": summary.due_at, "cancel_token": cancel_token });
    Ok((StatusCode::ACCEPTED, Json(accepted)))
}

pub async fn show(State(app): State<Arc<App>>, headers: HeaderMap) -> Result<Json<Value>> {
    let token = bearer(&headers).unwrap_or_default();
    let recent = app.recent_requests.lock().await.get(&sessions::digest(token)).cloned();
    let cancel_token = match recent {
        Some((case, at)) if at.elapsed() < ANSWER_KEPT => app.oblivio.cancel_token(&case).await?,
        _ => token.to_owned(),
    };
    let summary = app.oblivio.status_by_token(&cancel_token).await?.ok_or_else(no_cancel_token)?;
    Ok(Json(json!({
        "standing": standing(&app, &summary, &cancel_token).await?,
        "case": summary.case,
        "due_at": summary.due_at,
        "cancel_token": cancel_token,
    })))
}

/// What has become of the account, in one word. The browser's clock has no say in it.
async fn standing(app: &App, summary: &Summary, cancel_token: &str) -> Result<&'static str> {
    let is_due = summary.due_at.is_some_and(|due_at| due_at <= app.oblivio.now());
    Ok(match summary.state {
        _ if summary.can_be_cancelled && is_due => "due",
        _ if summary.can_be_cancelled => "pending",
        Some(CaseState::Settling) => "settling",
        Some(CaseState::Closed) => "erased",
        // Cancelling again changes nothing, and is refused if a later request has undone the cancel.
        Some(CaseState::Cancelled) => {
            match app.oblivio.cancel_by_token(cancel_token, &holder_of_token()).await {
                Ok(Some(summary)) if summary.suspended => "kept_suspended",
                Ok(_) => "kept",
                Err(error) if error.stale() == Some(Stale::NewerRequest) => "newer_request",
                Err(error) if error.kind() == ErrorKind::Refused => "newer_erasure",
                Err(error) => return Err(error.into()),
            }
        }
        _ => "erasing",
    })
}

/// The sessions stay revoked, so the person signs in again afterwards.
pub async fn cancel(State(app): State<Arc<App>>, headers: HeaderMap) -> Result<Json<Value>> {
    let token = bearer(&headers).unwrap_or_default();
    let summary = app
        .oblivio
        .cancel_by_token(token, &holder_of_token())
        .await?
        .ok_or_else(no_cancel_token)?;
    Ok(Json(json!({ "case": summary.case, "state": summary.state })))
}

fn holder_of_token() -> Origin {
    Origin::default().by("the account's owner, with the cancel token")
}

fn no_cancel_token() -> Problem {
    Problem::unauthorized("send the `cancel_token` as `Authorization: Bearer TOKEN`")
}
