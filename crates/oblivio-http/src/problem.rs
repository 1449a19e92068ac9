//! What goes wrong with a request, as an RFC 9457 problem document.

use std::time::Duration;

use axum::http::{HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Response};
use oblivio::{ErrorKind, Stale};
use serde::Serialize;
use serde_json::json;

/// Why a request was not answered as asked.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "utoipa", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct Problem {
    /// Always `about:blank`: the status says what sort it is.
    r#type: &'static str,
    /// The name of the status.
    title: &'static str,
    /// The status.
    status: u16,
    /// The cause, and the way forward.
    pub detail: String,
    /// From the gate: `suspended`, `revoked` or `erased`. With 409: `newer_request` or `changed`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<&'static str>,
    /// The case, if the request got as far as having one. With `newer_request`, the newer one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub case: Option<String>,
    #[serde(skip)]
    retry_after: Option<u32>,
}

/// A result with a [`Problem`].
pub type Result<T> = std::result::Result<T, Problem>;

impl Problem {
    /// Its `Content-Type`.
    pub const MEDIA_TYPE: &str = "application/problem+json";

    /// `detail` names the cause and the way forward.
    pub fn new(status: StatusCode, detail: impl Into<String>) -> Self {
        let (title, detail) = (status.canonical_reason().unwrap_or_default(), detail.into());
        let (reason, case, retry_after) = Default::default();
        Self {
            r#type: "about:blank",
            title,
            status: status.as_u16(),
            detail,
            reason,
            case,
            retry_after,
        }
    }

    /// 400.
    pub fn bad_request(detail: impl Into<String>) -> Self {
        Self::new(StatusCode::BAD_REQUEST, detail)
    }

    /// 401.
    pub fn unauthorized(detail: impl Into<String>) -> Self {
        Self::new(StatusCode::UNAUTHORIZED, detail)
    }

    /// 404.
    pub fn not_found(detail: impl Into<String>) -> Self {
        Self::new(StatusCode::NOT_FOUND, detail)
    }

    /// 503.
    pub fn unavailable(detail: impl Into<String>) -> Self {
        Self::new(StatusCode::SERVICE_UNAVAILABLE, detail)
    }

    /// 405.
    pub fn wrong_method() -> Self {
        Self::new(StatusCode::METHOD_NOT_ALLOWED, "this route does not take this method")
    }

    /// 500, for a handler that panicked.
    pub fn crashed() -> Self {
        Self::new(StatusCode::INTERNAL_SERVER_ERROR, "the server failed; its log has the cause")
    }

    /// 429, with `Retry-After`.
    pub fn too_many(wait: Duration) -> Self {
        let seconds = wait.as_secs() as u32 + 1;
        let detail = format!("there were too many requests; try again in {seconds} s");
        Self { retry_after: Some(seconds), ..Self::new(StatusCode::TOO_MANY_REQUESTS, detail) }
    }

    /// Its status.
    pub fn status(&self) -> StatusCode {
        StatusCode::from_u16(self.status).unwrap_or(StatusCode::SERVICE_UNAVAILABLE)
    }

    /// A failed request for one's own deletion. The cause of a refusal can be for operators only.
    pub fn for_the_person(error: oblivio::Error) -> Self {
        if error.kind() != ErrorKind::Refused || error.is_not_found() {
            return error.into();
        }
        let words = error.for_the_person().unwrap_or("support has to look at this account first");
        Self::new(StatusCode::CONFLICT, words)
    }

    /// Answers with more members in the document.
    pub fn answer_with_members<const N: usize>(
        self,
        members: [(&str, serde_json::Value); N],
    ) -> Response {
        let mut document = json!(self);
        members.into_iter().for_each(|(name, value)| document[name] = value);
        self.answer_with(problem_body(&document))
    }

    /// Gives `body` this problem's status and headers. The problem goes along, for the log.
    pub fn answer_with(self, body: impl IntoResponse) -> Response {
        let mut response = (self.status(), body).into_response();
        let headers = response.headers_mut();
        if self.status() == StatusCode::UNAUTHORIZED {
            headers.insert(header::WWW_AUTHENTICATE, HeaderValue::from_static("Bearer"));
        }
        headers.extend(self.retry_after.map(|seconds| (header::RETRY_AFTER, seconds.into())));
        response.extensions_mut().insert(self);
        response
    }
}

impl From<oblivio::Error> for Problem {
    fn from(error: oblivio::Error) -> Self {
        let status = match error.kind() {
            _ if error.is_not_found() => StatusCode::NOT_FOUND,
            _ if error.is_of_argument() => StatusCode::BAD_REQUEST,
            ErrorKind::Refused => StatusCode::CONFLICT,
            _ => StatusCode::SERVICE_UNAVAILABLE,
        };
        let (case, reason) = (error.case().map(str::to_owned), error.stale().map(Stale::name));
        Self { case, reason, ..Self::new(status, error.to_string()) }
    }
}

impl IntoResponse for Problem {
    fn into_response(self) -> Response {
        let body = problem_body(&self);
        self.answer_with(body)
    }
}

fn problem_body(document: &impl Serialize) -> Response {
    let body = serde_json::to_vec(document).unwrap_or_default();
    ([(header::CONTENT_TYPE, HeaderValue::from_static(Problem::MEDIA_TYPE))], body).into_response()
}

/// Keeps an answer from being cached, unless it says otherwise, and from being sniffed.
pub fn finish(mut response: Response) -> Response {
    let headers = response.headers_mut();
    headers.entry(header::CACHE_CONTROL).or_insert(HeaderValue::from_static("no-store"));
    headers.insert(header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    response
}
