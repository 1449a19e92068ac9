//! `/v1/gate`: for an application that has checked a token itself, and for a proxy that has not.

use axum::extract::{Request, State};
use axum::http::{HeaderMap, HeaderValue, StatusCode};
use axum::response::{AppendHeaders, IntoResponse};
use futures_util::future::try_join;
use oblivio::Scope;
use oblivio_http::tokens::unix_time;
use oblivio_http::{Problem, Result};
use serde::Deserialize;
use utoipa::IntoParams;

use super::access::admit;
use super::extract::{Id, Parameters};
use crate::app::{App, Shared};
use crate::token_check::refused;

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub(super) struct Token {
    /// When the token or the session began, in seconds since 1970. Without it, it is taken to be
    /// older than any revoke.
    #[param(minimum = 0)]
    issued_at: Option<f64>,
}

/// Ask about an account's token
#[utoipa::path(get, path = "/v1/gate/{id}", tag = "gate", operation_id = "check_subject",
    security(("api_key" = ["gate"])), params(("id" = String, Path, example = "1"), Token), responses(
    (status = 204, description = "Let it in"),
    (status = 403, description = "Keep it out, for the `reason` given. Without a `reason`, the API key lacks the scope `gate`"),
    (status = 503, description = "The gate cannot tell, so keep it out"),
))]
pub(super) async fn by_id(
    State(app): State<Shared>,
    id: Result<Id>,
    token: Result<Parameters<Token>>,
    request: Request,
) -> Result<StatusCode> {
    // Both wait for a read of the state, so they wait side by side. A bad key ends it at once.
    let (head, decision) = (request.into_parts().0, async { Ok(decide(&app, id, token).await) });
    let (_, decision) = try_join(admit(&app, &head, Scope::Gate), decision).await?;
    if let Some(problem) =
        decision.as_ref().err().filter(|problem| problem.status().is_server_error())
    {
        app.token_check.warn_throttled(format!("the gate cannot tell: {}", problem.detail));
    }
    app.metrics.count_decision(decision)
}

async fn decide(app: &App, id: Result<Id>, token: Result<Parameters<Token>>) -> Result<StatusCode> {
    let (Id(id), Parameters(token)) = (id?, token?);
    let not_a_time =
        || Problem::bad_request("`issued_at` is a time in seconds since 1970, not in milliseconds");
    let issued_at =
        token.issued_at.map(|seconds| unix_time(seconds).ok_or_else(not_a_time)).transpose()?;
    match app.token_check.gate.check(&id, issued_at).await?.refusal {
        Some(refusal) => Err(refused(StatusCode::FORBIDDEN, refusal)),
        None => Ok(StatusCode::NO_CONTENT),
    }
}

/// Ask about a user's JWT
///
/// For a reverse proxy's forward authentication. It checks the token, and then asks the gate.
#[utoipa::path(get, path = "/v1/gate", tag = "gate", operation_id = "check_token",
    security(("user_token" = [])), responses(
    (status = 204, description = "Let it in", headers(
        ("Oblivio-Subject" = Option<String>, description = "The account id, if it has a row"))),
    (status = 401, description = "Keep it out"),
    (status = 503, description = "The gate cannot tell, so keep it out"),
))]
pub(super) async fn by_token(
    State(app): State<Shared>,
    headers: HeaderMap,
) -> Result<impl IntoResponse> {
    let user = app.metrics.count_decision(app.token_check.admit(&headers).await)?;
    let subject = user.subject.and_then(|key| HeaderValue::try_from(key).ok());
    Ok((StatusCode::NO_CONTENT, AppendHeaders(subject.map(|key| ("oblivio-subject", key)))))
}
