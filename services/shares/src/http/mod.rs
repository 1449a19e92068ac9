//! The routes, and the status of each failure.

mod authors;
mod page;
mod readers;

use std::sync::Arc;

use axum::Router;
use axum::extract::FromRequestParts;
use axum::http::StatusCode;
use axum::http::request::Parts;
use axum::middleware::{from_fn, map_response};
use axum::routing::{delete, get, post};
use oblivio::BoxError;
use oblivio_http::{Problem, finish, to_its_end};

use self::authors::{Auth, RouteState};
use crate::draft::Author;
use crate::error::Error;
use crate::service::Shares;

impl Shares {
    /// The routes, to merge into the application's own. `auth` says who sends a request that
    /// publishes, lists or revokes: `None` is 401, and an `Err` is 503.
    ///
    /// If `auth` takes a cookie, guard these routes against cross-site requests as you do your own.
    pub fn router<S, F>(&self, auth: impl Fn(Parts) -> F + Send + Sync + 'static) -> Router<S>
    where
        S: Clone + Send + Sync + 'static,
        F: Future<Output = Result<Option<Author>, BoxError>> + Send + 'static,
    {
        self.routes(Box::new(move |parts| Box::pin(auth(parts)))).with_state(())
    }

    /// Not generic, so that the handlers are compiled here and not in each application.
    fn routes(&self, auth: Auth) -> Router {
        let state = RouteState::new(self.clone(), auth);
        let for_authors = Router::new()
            .route("/api/publish", post(authors::publish))
            .route("/api/shares", get(authors::list))
            .route("/api/shares/{slug}", delete(authors::revoke))
            .route_layer(from_fn(to_its_end))
            .with_state(Arc::new(state));
        let for_readers = Router::new()
            .route("/api/snapshots/{slug}", get(readers::snapshot))
            .route("/api/og/{file}", get(readers::preview))
            .route("/s/{slug}", get(readers::page))
            // What becomes of a link that is copied by hand.
            .route("/s/{slug}/", get(readers::page))
            .route("/s/", get(readers::page))
            .with_state(self.clone());
        let routes = for_authors.merge(for_readers);
        let routes = routes.method_not_allowed_fallback(async || Problem::wrong_method());
        routes.route_layer(map_response(async |response| finish(response)))
    }

    /// The cause of a failure that is not the caller's goes to the log, and not to the public.
    fn problem(&self, error: Error) -> Problem {
        let status = match error {
            Error::Invalid(_) => StatusCode::BAD_REQUEST,
            Error::IllFormedSlug | Error::NotFound => StatusCode::NOT_FOUND,
            Error::Ended => StatusCode::GONE,
            Error::Suspended => StatusCode::FORBIDDEN,
            Error::TooMany(_) | Error::Overtaken => StatusCode::CONFLICT,
            _ => {
                self.warn("a request about a share failed", &error);
                let what = match error {
                    Error::Storage(_) | Error::Setup(_) => "storage",
                    _ => "database",
                };
                return Problem::unavailable(format!(
                    "the {what} cannot be used just now; try again"
                ));
            }
        };
        Problem::new(status, error.to_string())
    }
}

/// The end of the path, as it was sent: a slug has nothing that needs escaping. It is not taken by
/// name, so that the router can be nested under a path with parameters of its own.
struct LastSegment(String);

impl<S: Sync> FromRequestParts<S> for LastSegment {
    type Rejection = std::convert::Infallible;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, Self::Rejection> {
        let path = parts.uri.path().trim_end_matches('/');
        Ok(Self(path.rsplit('/').next().unwrap_or_default().to_owned()))
    }
}
