//! The parts of a request that most handlers want.

use axum::extract::{FromRequest, FromRequestParts, Request};
use axum::http::request::Parts;
use axum::http::{HeaderMap, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use http_body_util::{BodyExt, LengthLimitError, Limited};
use serde::de::DeserializeOwned;

use crate::invalid_input;
use crate::problem::{Problem, Result};

/// A larger body gets 413.
pub const LARGEST_BODY: usize = 1 << 20;

/// A body that is a JSON object, whatever `Content-Type` says. No body is an empty object.
#[derive(Debug)]
pub struct Fields<T>(pub T);

/// The parameters of the query.
#[derive(Debug)]
pub struct Parameters<T>(pub T);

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
        let mut reader = serde_json::Deserializer::from_slice(body);
        let fields =
            serde_path_to_error::deserialize(&mut reader).map_err(invalid_input::in_body)?;
        reader.end().map(|()| Self(fields)).map_err(|error| invalid_input::in_syntax(&error))
    }
}

impl<S: Send + Sync, T: DeserializeOwned> FromRequestParts<S> for Parameters<T> {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self> {
        let pairs = form_urlencoded::parse(parts.uri.query().unwrap_or_default().as_bytes());
        let parameters =
            serde_path_to_error::deserialize(serde_urlencoded::Deserializer::new(pairs));
        parameters.map(Self).map_err(invalid_input::in_query)
    }
}
