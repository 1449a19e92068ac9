//! Signing in and out.

use std::sync::Arc;

use axum::Json;
use axum::extract::State;
use axum::http::{HeaderMap, StatusCode};
use axum::response::{IntoResponse, Redirect, Response};
use oblivio::{CaseState, Refusal};
use oblivio_http::{Fields, Parameters, Problem, Result, bearer};
use serde::Deserialize;
use serde_json::json;

use crate::accounts::{self, Identity};
use crate::app::App;
use crate::oidc::Provider;
use crate::{database, sessions};

/// It is no URL, so `--dev-signin` never reaches the account of a real provider's user.
const DEV_ISSUER: &str = "dev";

#[derive(Deserialize)]
pub struct Credentials {
    id_token: Option<String>,
    nonce: Option<String>,
    sub: Option<String>,
    handle: Option<String>,
}

#[derive(Deserialize)]
pub struct Attempt {
    state: String,
    nonce: String,
}

pub async fn sign_in(
    State(app): State<Arc<App>>,
    Fields(credentials): Fields<Credentials>,
) -> Result<Response> {
    let Credentials { id_token, nonce, sub, handle } = credentials;
    let identity = match (id_token, sub) {
        (Some(token), None) => provider(&app)?.identify(&token, nonce.as_deref()).await?,
        (None, Some(sub)) if app.trusts_any_sub => Identity::new(DEV_ISSUER, sub)?,
        (None, Some(_)) => {
            return Err(Problem::unauthorized(
                "a bare `sub` is taken only with --dev-signin; send an `id_token`",
            ));
        }
        _ => return Err(Problem::bad_request("send either an `id_token` or a `sub`")),
    };
    let user = accounts::find_or_create(&app.pool, &identity, handle.as_deref()).await?;
    match sessions::start(&app, &user).await? {
        Some(token) => Ok(Json(json!({ "user": user, "token": token })).into_response()),
        None => refuse(&app, &user).await,
    }
}

/// The person has just proved who they are, so they may cancel from here too.
async fn refuse(app: &App, user: &str) -> Result<Response> {
    let forbidden = |refusal: Refusal, detail| {
        let mut problem = Problem::new(StatusCode::FORBIDDEN, detail);
        problem.reason = Some(refusal.name());
        problem
    };
    let summary = app.oblivio.status(user).await?;
    match summary.case.zip(summary.state) {
        Some((case, CaseState::Pending)) => {
            let cancel_token = app.oblivio.cancel_token(&case).await?;
            let detail = "this account is to be deleted; cancel that, and then sign in";
            let mut problem = forbidden(Refusal::Suspended, detail);
            problem.case = Some(case);
            let members =
                [("due_at", json!(summary.due_at)), ("cancel_token", json!(cancel_token))];
            Ok(problem.answer_with_members(members))
        }
        None | Some((_, CaseState::Cancelled)) => {
            Err(forbidden(Refusal::Suspended, "this account is suspended; ask the site's operator"))
        }
        Some(_) => Err(forbidden(
            Refusal::Erased,
            "this account is being erased; when that is done, signing in makes a new one",
        )),
    }
}

/// Succeeds for a session that has ended already, since that is what the caller wants.
pub async fn sign_out(State(app): State<Arc<App>>, headers: HeaderMap) -> Result<StatusCode> {
    let token = bearer(&headers).ok_or_else(|| {
        Problem::unauthorized("send the session's token as `Authorization: Bearer TOKEN`")
    })?;
    if let Some(user) = sessions::end(&app.pool, token).await.map_err(database::failed)? {
        app.sync.wake(&user);
    }
    Ok(StatusCode::NO_CONTENT)
}

/// Sends the browser on to the provider.
pub async fn authorize(
    State(app): State<Arc<App>>,
    Parameters(attempt): Parameters<Attempt>,
) -> Result<Redirect> {
    let url = provider(&app)?.authorization_url(&attempt.state, &attempt.nonce).await?;
    Ok(Redirect::to(url.as_str()))
}

fn provider(app: &App) -> Result<&Provider> {
    app.provider.as_ref().ok_or_else(|| {
        Problem::bad_request("this notebook has no provider; start it with --oidc-issuer")
    })
}
