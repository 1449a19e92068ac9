//! `/delete-account`: from an address, by way of a mailed link, to a case and its receipt or to a copy
//! of the person's data.
//!
//! Nothing here says what a case waits for. A hold, above all, is not for the person's eyes.

mod ask;
mod case;
mod confirm;
mod copy;
mod last_mails;
mod locale;
mod mails;
mod receipt;

use std::sync::Arc;

use askama::Template;
use axum::Router;
use axum::extract::{Request, State};
use axum::middleware::{Next, from_fn_with_state};
use axum::response::Response;
use axum::routing::{any, get, post};
use oblivio_http::{Problem, Result};

pub(crate) use self::last_mails::send_last_mails;
use self::locale::Locale;
use super::{explain, not_found, problem_of, refuse_other_sites};
use crate::app::{App, Shared};
use crate::middleware;

const HOME: &str = "/delete-account";
const WAY: &str = "on the deletion page";

pub(super) fn router(app: &Shared) -> Router<Shared> {
    let mut routes = Router::new()
        .route("/delete-account/confirm/{token}", get(confirm::show).post(confirm::confirm))
        .route("/delete-account/case/{token}", get(case::show))
        .route("/delete-account/case/{token}/cancel", post(case::cancel))
        .route("/delete-account/case/{token}/receipt", get(case::receipt))
        .route("/delete-account/copy/{token}", get(copy::show))
        .route("/delete-account/copy/{token}/download", get(copy::download))
        .route("/delete-account/{*rest}", any(not_found))
        .route(HOME, get(ask::form).post(ask::ask));
    if app.policy.exports {
        routes = routes.route(ask::COPY, get(ask::form).post(ask::ask));
    }
    let routes = routes
        .route_layer(from_fn_with_state(Arc::clone(app), middleware::in_turn))
        .route_layer(from_fn_with_state(Arc::clone(app), middleware::for_anonymous));
    refuse_other_sites(routes, app)
        .method_not_allowed_fallback(async || Problem::wrong_method())
        .layer(from_fn_with_state(Arc::clone(app), show_error_page))
}

/// A page whose address holds the id of its request, sealed.
#[derive(Clone, Copy)]
struct RequestPage {
    /// What the token is sealed for. Links that were mailed depend on it.
    purpose: &'static str,
    folder: &'static str,
}

impl RequestPage {
    const CASE: Self = Self { purpose: "a case's page", folder: "case" };
    const COPY: Self = Self { purpose: "a copy's page", folder: "copy" };

    fn path(self, token: &str) -> String {
        format!("{HOME}/{}/{token}", self.folder)
    }

    async fn path_of(self, app: &App, request: &str) -> Result<String> {
        Ok(self.path(&app.state.seal(self.purpose, &request).await?))
    }

    async fn request(self, app: &App, token: &str) -> Result<String> {
        let request = app.state.unseal(self.purpose, token).await?;
        request.ok_or_else(|| {
            Problem::not_found("this link is not whole; copy all of it from the mail")
        })
    }
}

#[derive(Template)]
#[template(path = "public/sorry.html")]
struct ErrorPage {
    t: Locale,
    status: u16,
    /// With 409, why the request is refused, in the person's words.
    detail: String,
    is_of_form: bool,
}

async fn show_error_page(State(app): State<Shared>, request: Request, next: Next) -> Response {
    let t = Locale::of_request(&app, request.uri(), request.headers());
    let is_of_form = !request.method().is_safe();
    let response = next.run(request).await;
    let Some(problem) = problem_of(&response) else { return response };
    let (status, detail) = (problem.status().as_u16(), problem.detail.clone());
    explain(&problem, &ErrorPage { t, status, detail, is_of_form })
}
