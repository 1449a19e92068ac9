//! What happens to a request before and after its handler: its body's limits, its turn, the log.

use std::sync::Arc;
use std::time::Duration;

use axum::body::{Body, HttpBody};
use axum::extract::{MatchedPath, Request, State};
use axum::http::{HeaderMap, HeaderValue, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use http_body_util::BodyExt;
use jiff::Timestamp;
use oblivio::ApiKey;
use serde::Serialize;
use tokio::sync::{Semaphore, SemaphorePermit};
use tokio::time::timeout;

use crate::app::Shared;
use crate::problem::{Problem, Result};

const LARGEST_BODY: usize = 1 << 20;
/// Most clients read no answer until they have sent everything, so this much is read and dropped.
const MOST_DROPPED: usize = 32 << 20;
/// No route needs more, so few bodies that are larger may be in memory at once.
const USUAL_BODY: usize = 32 << 10;
static LARGE_BODIES: Semaphore = Semaphore::const_new(64);
const LONGEST_WAIT: Duration = Duration::from_secs(10);

/// A request that could change something, or that failed. It has no id, key or token in it.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Served {
    /// When it was answered.
    pub at: Timestamp,
    /// Its method.
    pub method: String,
    /// Its route, as in `/v1/subjects/{id}/hold`.
    pub route: String,
    /// The answer's status.
    pub status: u16,
    /// The name of the API key that it came with.
    pub api_key: Option<String>,
    /// What failed, if the fault is the server's.
    pub error: Option<String>,
}

/// The credentials in `Authorization: Bearer`.
pub(crate) fn bearer(headers: &HeaderMap) -> Option<&str> {
    let (scheme, token) = headers.get(header::AUTHORIZATION)?.to_str().ok()?.split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then(|| token.trim())
}

/// Reads the whole body, so that no handler meets a large or a slow one.
pub(crate) async fn receive(request: Request, patience: Duration) -> Result<Request> {
    if request.body().is_end_stream() {
        return Ok(request);
    }
    let too_large = || Problem::new(StatusCode::PAYLOAD_TOO_LARGE, "the body is larger than 1 MiB");
    let (mut head, mut body) = request.into_parts();
    let declared = usize::try_from(body.size_hint().lower()).unwrap_or(usize::MAX);
    if declared > MOST_DROPPED
        || (declared > LARGEST_BODY && head.headers.contains_key(header::EXPECT))
    {
        return Err(too_large());
    }
    let (mut bytes, mut length) = (Vec::new(), 0);
    let read = timeout(patience, async {
        while let Some(frame) = body.frame().await.filter(|_| length <= MOST_DROPPED) {
            let data = frame?.into_data().unwrap_or_default();
            length += data.len();
            if length > USUAL_BODY && head.extensions.get::<Arc<SemaphorePermit>>().is_none() {
                head.extensions
                    .insert(Arc::new(LARGE_BODIES.acquire().await.map_err(axum::Error::new)?));
            }
            if length <= LARGEST_BODY {
                bytes.extend_from_slice(&data);
            }
        }
        Ok::<_, axum::Error>(())
    });
    match read.await {
        _ if length.max(declared) > LARGEST_BODY => Err(too_large()),
        Err(_) => {
            Err(Problem::new(StatusCode::REQUEST_TIMEOUT, "the body took too long to arrive"))
        }
        Ok(Err(_)) => Err(Problem::bad_request("the body is cut short or ill-formed")),
        Ok(Ok(())) => Ok(Request::from_parts(head, Body::from(bytes))),
    }
}

/// Adds the headers that every answer has.
pub(crate) fn finish(mut response: Response) -> Response {
    let headers = response.headers_mut();
    headers.entry(header::CACHE_CONTROL).or_insert(HeaderValue::from_static("no-store"));
    headers.insert(header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    response
}

/// Runs a handler that connects to the databases: in its turn, and to its end even if the client goes.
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
    let broken = |_| {
        Problem::new(StatusCode::INTERNAL_SERVER_ERROR, "Oblivio failed; its log has the cause")
    };
    answer.await.map_err(broken).into_response()
}

/// For routes that take no API key: limits each client, and keeps the causes of failures for the log.
pub(crate) async fn for_strangers(
    State(app): State<Shared>,
    request: Request,
    next: Next,
) -> Result<Response> {
    app.limits.stranger.take(app.client(&request))?;
    let response = next.run(request).await;
    match response.status().is_server_error() {
        true => Err(Problem::unavailable("this cannot be done just now; try again later")),
        false => Ok(response),
    }
}
