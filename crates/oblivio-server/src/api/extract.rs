//! The parts of a request, with a problem document for each that is ill-formed.

use std::sync::Arc;

use axum::Extension;
use axum::extract::{FromRequestParts, Path};
use axum::http::request::Parts;
use oblivio::ApiKey;
use oblivio::server::ensure_exact_id;
pub(super) use oblivio_http::{Fields, Parameters};
use oblivio_http::{Problem, Result};

const USUAL_PAGE: usize = 100;
pub(super) const LONGEST_PAGE: usize = 1_000;

/// The key that a request was let in with.
pub(super) type Caller = Extension<Arc<ApiKey>>;

/// The one parameter of a route.
pub(super) struct Id(pub String);

impl<S: Send + Sync> FromRequestParts<S> for Id {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self> {
        let id = Path::from_request_parts(parts, state).await;
        let Path(id): Path<String> = id.map_err(|_| Problem::bad_request("the id is not UTF-8"))?;
        ensure_exact_id(&id)?;
        Ok(Self(id))
    }
}

/// A parameter with no value is one that was not given.
pub(super) fn given(parameter: Option<String>) -> Option<String> {
    parameter.filter(|value| !value.is_empty())
}

pub(super) fn page_length(limit: Option<String>) -> Result<usize> {
    let limit = given(limit).map_or(Some(USUAL_PAGE), |limit| limit.parse().ok());
    let limit = limit.filter(|limit| (1..=LONGEST_PAGE).contains(limit));
    limit.ok_or_else(|| Problem::bad_request("`limit` is a number from 1 to 1000"))
}
