//! The routes. `oblivio_http::serve` limits their bodies, and keeps their answers out of caches.

mod deletion;
mod error_page;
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
use serde_json::{Value, json};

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
        .route("/api/me", get(show_me))
        .route(
            "/api/me/delete",
            post(deletion::request).get(deletion::show).delete(deletion::cancel),
        )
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
        .layer(from_fn(error_page::for_browsers))
}

async fn show_me(user: User) -> Json<Value> {
    Json(json!({ "user": user.id, "handle": user.handle }))
}

/// Who sends a request, in the form that a library wants.
async fn sender<T>(
    app: Arc<App>,
    request: Parts,
    form: fn(User) -> T,
) -> std::result::Result<Option<T>, BoxError> {
    let session = sessions::of(&app, &request.headers).await.map_err(|problem| {
        // The libraries log no error of the application's, since it might name someone.
        log::line(format_args!("cannot check a session: {}", problem.detail));
        problem.detail
    })?;
    Ok(session.user().ok().map(form))
}

impl FromRequestParts<Arc<App>> for User {
    type Rejection = Problem;

    async fn from_request_parts(request: &mut Parts, app: &Arc<App>) -> Result<Self> {
        sessions::of(app, &request.headers).await?.user()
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
