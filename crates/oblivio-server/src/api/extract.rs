//! The parts of a request, with a problem document for each that is ill-formed.

use std::sync::Arc;

use axum::Extension;
use axum::extract::{FromRequestParts, Path};
use axum::http::request::Parts;
use oblivio::ApiKey;
use oblivio::server::ensure_exact_id;
pub(super) use oblivio_http::{Fields, Parameters};
use oblivio_http::{Problem, Result};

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
