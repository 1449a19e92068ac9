//! What happens to a request before and after its handler: its turn, and the log.

use std::sync::Arc;
use std::time::Duration;

use axum::extract::{MatchedPath, Request, State};
use axum::http::StatusCode;
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};

use oblivio::ApiKey;
use oblivio_http::{Problem, Result};
use tokio::time::timeout;

use crate::app::{Served, Shared};

const LONGEST_WAIT: Duration = Duration::from_secs(10);

/// Runs a handler that connects to the databases: in its turn, and to its end even if the client
/// goes.
pub(crate) async fn in_turn(State(app): State<Shared>, request: Request, next: Next) -> Response {
    let api_key = request.extensions().get::<Arc<ApiKey>>().map(|key| key.name.clone());
    let turns = Arc::clone(if api_key.is_some() { &app.calls } else { &app.public_calls });
    let Ok(Ok(turn)) = timeout(LONGEST_WAIT, turns.acquire_owned()).await else {
        return Problem::too_many(LONGEST_WAIT).into_response();
    };
    let route = request.extensions().get::<MatchedPath>().map(|route| route.as_str().to_owned());
    let (method, route, tasks) =
        (request.method().clone(), route.unwrap_or_default(), app.tasks.clone());
    let answer = tasks.spawn(async move {
        let response = next.run(request).await;
        drop(turn);
        let status = response.status();
        app.metrics.count_answer(&route, status);
        if status.is_server_error()
            || !(method.is_safe() || status == StatusCode::METHOD_NOT_ALLOWED)
        {
            let problem =
                response.extensions().get::<Problem>().filter(|_| status.is_server_error());
            let error = problem.map(|problem| problem.detail.clone());
            let (at, method, status) = (app.now(), method.to_string(), status.as_u16());
            (app.logger)(&Served { at, method, route, status, api_key, error });
        }
        response
    });
    answer.await.map_err(|_| Problem::crashed()).into_response()
}

/// For routes that take no API key: limits each client, and keeps the causes of failures for the
/// log.
pub(crate) async fn for_anonymous(
    State(app): State<Shared>,
    request: Request,
    next: Next,
) -> Result<Response> {
    app.limits.anonymous.take(app.client(&request))?;
    let response = next.run(request).await;
    match response.status().is_server_error() {
        true => Err(Problem::unavailable("this cannot be done just now; try again later")),
        false => Ok(response),
    }
}
