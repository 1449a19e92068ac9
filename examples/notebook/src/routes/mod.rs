//! The routes. `oblivio_http::serve` limits their bodies, and keeps their answers out of caches.

mod me;
mod members;
mod page;
mod search;
mod signin;

use std::sync::Arc;

use axum::extract::{FromRequestParts, MatchedPath, Request};
use axum::http::request::Parts;
use axum::middleware::{Next, from_fn};
use axum::response::Response;
use axum::routing::{delete, get, post};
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
        move |request| sender(Arc::clone(&app), request, |user| Author::new(user.id, user.handle))
    });
    let sync = app.sync.router({
        let app = Arc::clone(&app);
        move |request| sender(Arc::clone(&app), request, |user| user.id)
    });
    Router::new()
        .route("/api/signin", post(signin::sign_in))
        .route("/api/signout", post(signin::sign_out))
        .route("/api/me", get(me::show))
        .route("/api/me/delete", post(me::request_deletion).delete(me::cancel_deletion))
        .route("/api/projects/{id}/members", get(members::list).post(members::add))
        .route("/api/projects/{id}/members/{user}", delete(members::remove))
        .route_layer(from_fn(to_its_end))
        .route("/api/search", post(search::notes))
        .route("/authorize", get(signin::authorize))
        .route_layer(from_fn(log_failure))
        .route("/healthz", get(async || Json(json!({ "status": "ok" }))))
        .merge(page::router())
        .with_state(app)
        .merge(shares)
        .merge(sync)
        .method_not_allowed_fallback(async || Problem::wrong_method())
        .fallback(async || Problem::not_found("there is no such route"))
}

/// Who sends a request, in the form that a library wants.
async fn sender<T>(
    app: Arc<App>,
    request: Parts,
    form: fn(User) -> T,
) -> std::result::Result<Option<T>, BoxError> {
    let user = sessions::user_of(&app, &request.headers).await.map_err(|problem| {
        // The libraries log no error of the application's, since it might name someone.
        log::line(format_args!("cannot check a session: {}", problem.detail));
        problem.detail
    })?;
    Ok(user.map(form))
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
