//! The parts of a request that most handlers want.

use axum::extract::{FromRequest, Request};
use axum::http::{HeaderMap, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use http_body_util::{BodyExt, LengthLimitError, Limited};
use serde::de::DeserializeOwned;

use crate::problem::{Problem, Result};

/// A larger body gets 413.
pub const LARGEST_BODY: usize = 1 << 20;

/// A body that is a JSON object, whatever `Content-Type` says. No body is an empty object.
#[derive(Debug)]
pub struct Fields<T>(pub T);

/// The credentials in `Authorization: Bearer`.
pub fn bearer(headers: &HeaderMap) -> Option<&str> {
    let (scheme, token) = headers.get(header::AUTHORIZATION)?.to_str().ok()?.split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then(|| token.trim())
}

/// Middleware that runs a handler to its end, even if the client goes.
pub async fn to_its_end(request: Request, next: Next) -> Response {
    tokio::spawn(next.run(request)).await.map_err(|_| Problem::crashed()).into_response()
}

pub(crate) fn too_large() -> Problem {
    Problem::new(StatusCode::PAYLOAD_TOO_LARGE, "the body is larger than 1 MiB")
}

pub(crate) fn cut_short() -> Problem {
    Problem::bad_request("the body is cut short or ill-formed")
}

impl<S: Send + Sync, T: DeserializeOwned> FromRequest<S> for Fields<T> {
    type Rejection = Problem;

    async fn from_request(request: Request, _: &S) -> Result<Self> {
        let body = match Limited::new(request.into_body(), LARGEST_BODY).collect().await {
            Ok(body) => body.to_bytes(),
            Err(error) if error.is::<LengthLimitError>() => return Err(too_large()),
            Err(_) => return Err(cut_short()),
        };
        let body = match body.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&body).trim_ascii() {
            [] | b"null" => b"{}",
            body @ [b'{', ..] => body,
            _ => return Err(Problem::bad_request("the body must be a JSON object")),
        };
        let fields = axum::Json::from_bytes(body);
        fields.map(|fields| Self(fields.0)).map_err(|error| Problem::bad_request(error.body_text()))
    }
}
