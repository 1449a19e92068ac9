//! The routes. `oblivio_http::serve` limits their bodies, and keeps their answers out of caches.

mod me;
mod page;
mod signin;

use std::sync::Arc;

use axum::extract::{FromRequestParts, MatchedPath, Request};
use axum::http::request::Parts;
use axum::middleware::{Next, from_fn};
use axum::response::Response;
use axum::routing::{get, post};
use axum::{Json, Router};
use oblivio::BoxError;
use oblivio_http::{Problem, Result, to_its_end};
use oblivio_shares::Author;
use serde_json::json;

use crate::app::App;
use crate::log;
use crate::sessions::{self, User};

pub fn router(app: Arc<App>) -> Router {
    let shares = app.shares.router({
        let app = Arc::clone(&app);
        move |request| author(Arc::clone(&app), request)
    });
    Router::new()
        .route("/api/signin", post(signin::sign_in))
        .route("/api/signout", post(signin::sign_out))
        .route("/api/me", get(me::show))
        .route("/api/me/delete", post(me::request_deletion).delete(me::cancel_deletion))
        .route_layer(from_fn(to_its_end))
        .route("/authorize", get(signin::authorize))
        .route_layer(from_fn(log_failure))
        .route("/healthz", get(async || Json(json!({ "status": "ok" }))))
        .merge(page::router())
        .with_state(app)
        .merge(shares)
        .method_not_allowed_fallback(async || Problem::wrong_method())
        .fallback(async || Problem::not_found("there is no such route"))
}

async fn author(app: Arc<App>, request: Parts) -> std::result::Result<Option<Author>, BoxError> {
    let user = sessions::user_of(&app, &request.headers).await.map_err(|problem| {
        // The shares log no error of the application's, since it might name someone.
        log::line(format_args!("cannot check a session: {}", problem.detail));
        problem.detail
    })?;
    Ok(user.map(|user| Author::new(user.id, user.handle)))
}

impl FromRequestParts<Arc<App>> for User {
    type Rejection = Problem;

    async fn from_request_parts(request: &mut Parts, app: &Arc<App>) -> Result<Self> {
        sessions::user_of(app, &request.headers).await?.ok_or_else(|| {
            Problem::unauthorized("sign in, and send the token as `Authorization: Bearer TOKEN`")
        })
    }
}

/// The cause of a failure that is not the caller's goes to the log, and not to the public.
async fn log_failure(route: MatchedPath, request: Request, next: Next) -> Result<Response> {
    let method = request.method().clone();
    let response = next.run(request).await;
    match response.extensions().get::<Problem>() {
        Some(problem) if problem.status().is_server_error() => {
            log::line(format_args!("{method} {}: {}", route.as_str(), problem.detail));
            Err(Problem::new(problem.status(), "this cannot be done just now; try again"))
        }
        _ => Ok(response),
    }
}
