//! The JSON API. Each route is declared once, and gives both its handler and its description.

mod access;
mod bodies;
mod deletions;
mod description;
mod exports;
mod extract;
mod gate;
mod manual;
mod me;
mod requests;
mod service;
mod standing;
mod subjects;

use std::sync::Arc;
use std::time::Duration;

pub(crate) use access::{by_key, require};
use axum::extract::Request;
use axum::http::{Method, header};
use axum::middleware::{Next, from_fn, from_fn_with_state};
use axum::response::{IntoResponse, Response};
use axum::{Extension, Router};
use oblivio_http::Problem;
use tower_http::cors::CorsLayer;
use utoipa_axum::router::{OpenApiRouter, UtoipaMethodRouterExt};
use utoipa_axum::routes;

use crate::app::Shared;
use crate::middleware;

/// A condition such as `if_revision` that is put in the query must not be dropped.
async fn refuse_query(request: Request, next: Next) -> Response {
    match request.uri().query().is_some_and(|query| !query.is_empty())
        && !request.method().is_safe()
    {
        true => Problem::bad_request("this route takes no query; give its fields in a JSON body")
            .into_response(),
        false => next.run(request).await,
    }
}

pub(crate) fn router(app: &Shared) -> Router<Shared> {
    let in_turn = || from_fn_with_state(Arc::clone(app), middleware::in_turn);
    let keyed = OpenApiRouter::new()
        .routes(routes!(deletions::request, deletions::list))
        .routes(routes!(deletions::show, deletions::cancel))
        .routes(routes!(deletions::receipt))
        .routes(routes!(deletions::records))
        .routes(routes!(deletions::approve))
        .routes(routes!(deletions::accept))
        .routes(routes!(manual::list, manual::confirm))
        .routes(routes!(exports::request))
        .routes(routes!(exports::show))
        .routes(routes!(exports::archive))
        .routes(routes!(requests::list))
        .routes(routes!(subjects::show))
        .routes(routes!(standing::show))
        .routes(routes!(subjects::suspend))
        .routes(routes!(subjects::reinstate))
        .routes(routes!(subjects::revoke))
        .routes(routes!(subjects::hold, subjects::lift))
        .routes(routes!(service::metrics))
        .route_layer(from_fn(refuse_query))
        .route_layer(in_turn());
    let scopes = Arc::new(access::Scopes::of(keyed.get_openapi()));
    let keyed = keyed.route_layer(from_fn_with_state((Arc::clone(app), scopes), access::authorize));

    let browsers = CorsLayer::new()
        .allow_origin(app.settings.origins.clone())
        .allow_methods([Method::GET, Method::POST, Method::DELETE])
        .allow_headers([header::AUTHORIZATION, header::CONTENT_TYPE])
        .expose_headers([header::RETRY_AFTER])
        .max_age(Duration::from_hours(1));
    let own = OpenApiRouter::new()
        // A fallback that is set later would miss the layers, and with them a browser's OPTIONS.
        .routes(
            routes!(me::show, me::request, me::cancel)
                .map(|route| route.fallback(async || Problem::wrong_method())),
        )
        .route_layer(in_turn())
        .route_layer(from_fn_with_state(Arc::clone(app), me::admit))
        .route_layer(from_fn_with_state(Arc::clone(app), middleware::for_anonymous))
        .route_layer(browsers);

    let quick = OpenApiRouter::new()
        .routes(routes!(gate::by_id))
        .routes(routes!(gate::by_token))
        .routes(routes!(service::health));
    let document = service::Document::default();
    let described =
        OpenApiRouter::new().routes(routes!(service::describe)).layer(Extension(document.clone()));
    let (router, routes) = keyed.merge(own).merge(quick).merge(described).split_for_parts();
    document.get_or_init(|| description::complete(routes).to_string());
    router.method_not_allowed_fallback(async || Problem::wrong_method()).fallback(async || {
        Problem::not_found("there is no such route; /openapi.json describes them")
    })
}
