//! The parts of a request, with a problem document for each that is ill-formed.

use std::sync::Arc;

use axum::Extension;
use axum::extract::{FromRequestParts, Path, Query};
use axum::http::request::Parts;
use oblivio::{ApiKey, desk};
pub(super) use oblivio_http::Fields;
use oblivio_http::{Problem, Result};
use serde::de::DeserializeOwned;

/// The key that a request was let in with.
pub(super) type Caller = Extension<Arc<ApiKey>>;

/// The one parameter of a route.
pub(super) struct Id(pub String);

/// The query.
pub(super) struct Options<T>(pub T);

impl<S: Send + Sync> FromRequestParts<S> for Id {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self> {
        let id = Path::from_request_parts(parts, state).await;
        let Path(id): Path<String> = id.map_err(|_| Problem::bad_request("the id is not UTF-8"))?;
        desk::ensure_exact(&id)?;
        Ok(Self(id))
    }
}

impl<S: Send + Sync, T: DeserializeOwned> FromRequestParts<S> for Options<T> {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self> {
        let query = Query::try_from_uri(&parts.uri);
        query
            .map(|Query(query)| Self(query))
            .map_err(|error| Problem::bad_request(error.body_text()))
    }
}
