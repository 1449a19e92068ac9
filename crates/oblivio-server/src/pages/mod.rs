//! The pages. They are rendered here, and load only their style sheet and a script that they can do without.

mod addresses;
mod console;
mod public;
mod words;

use askama::Template;
use axum::Router;
use axum::extract::rejection::FormRejection;
use axum::extract::{Form, FromRequest, Request};
use axum::http::{HeaderValue, StatusCode, Uri, header};
use axum::middleware::map_response;
use axum::response::{Html, IntoResponse, Redirect, Response};
use axum::routing::get;
use oblivio_http::{Problem, Result};
use serde::de::DeserializeOwned;
use tower_http::csrf::CsrfLayer;

pub(crate) use self::public::send_last_mails;
use crate::app::Shared;

const STYLE: &str = include_str!("../../assets/style.css");
const SCRIPT: &str = include_str!("../../assets/script.js");
const CONTENT_POLICY: &str = "default-src 'none'; style-src 'self'; script-src 'self'; \
    img-src data:; form-action 'self'; base-uri 'none'; frame-ancestors 'none'";

pub(crate) fn router(app: &Shared) -> Router<Shared> {
    let asset = |kind: &'static str, text: &'static str| {
        get(async move || {
            ([(header::CONTENT_TYPE, kind), (header::CACHE_CONTROL, "max-age=300")], text)
        })
    };
    let (style, script) =
        (asset("text/css; charset=utf-8", STYLE), asset("text/javascript; charset=utf-8", SCRIPT));
    public::router(app)
        .merge(console::router(app))
        .route_layer(map_response(add_security_headers))
        // Each has its own, so that a proxy can publish one without the other.
        .route("/delete-account/style.css", style.clone())
        .route("/console/style.css", style)
        .route("/delete-account/script.js", script.clone())
        .route("/console/script.js", script)
        .route("/delete-account/", get(Redirect::permanent("/delete-account")))
        .route("/console/", get(Redirect::permanent("/console")))
        .route("/", get(Redirect::to("/console")))
}

/// For every other address under a page's own. One that only has a slash too many leads on.
async fn not_found(uri: Uri) -> Result<Redirect> {
    let query = uri.query().map(|query| format!("?{query}")).unwrap_or_default();
    match uri.path().trim_end_matches('/') {
        path if path != uri.path() => Ok(Redirect::permanent(&(path.to_owned() + &query))),
        _ => Err(Problem::not_found("there is no such page")),
    }
}

async fn add_security_headers(mut response: Response) -> Response {
    let headers = [
        (header::CONTENT_SECURITY_POLICY, CONTENT_POLICY),
        // Addresses here hold tokens. With `no-referrer`, a form would send no `Origin` either.
        (header::REFERRER_POLICY, "strict-origin"),
        (header::X_FRAME_OPTIONS, "DENY"),
    ];
    response
        .headers_mut()
        .extend(headers.map(|(name, value)| (name, HeaderValue::from_static(value))));
    response
}

/// Refuses a form that a browser sent from another site's page.
fn refuse_other_sites(routes: Router<Shared>, app: &Shared) -> Router<Shared> {
    // A proxy may change `Host`, which older browsers' requests are judged by.
    let trusting =
        app.settings.url.as_ref().and_then(|url| CsrfLayer::new().add_trusted_origin(url).ok());
    let refusal = |_| {
        Problem::new(
            StatusCode::FORBIDDEN,
            "this form was sent from another site, so nothing was done",
        )
        .into_response()
    };
    routes.route_layer(trusting.unwrap_or_default().with_rejection_response(refusal))
}

fn render(page: &impl Template) -> Result<Response> {
    let html = page.render().map_err(|error| Problem::unavailable(error.to_string()))?;
    Ok(Html(html).into_response())
}

/// What has gone wrong, if `response` says so in a form that is not for people.
fn problem_of(response: &Response) -> Option<Problem> {
    let kind = response.headers().get(header::CONTENT_TYPE);
    match response.extensions().get::<Problem>() {
        Some(problem) => kind.is_some_and(|it| it == Problem::MEDIA_TYPE).then(|| problem.clone()),
        // The framework's own answer, in plain text.
        None => (response.status() == StatusCode::BAD_REQUEST)
            .then(|| Problem::bad_request("this address is ill-formed")),
    }
}

fn explain(problem: &Problem, page: &impl Template) -> Response {
    problem.clone().answer_with(render(page))
}

/// A signed receipt, as a file to save.
fn download(case: &str, signed: String) -> Response {
    let name = String::from_iter(case.chars().filter(char::is_ascii_hexdigit).take(8));
    let headers = [
        (header::CONTENT_TYPE, "application/json".to_owned()),
        (header::CONTENT_DISPOSITION, format!("attachment; filename=\"receipt-{name}.json\"")),
    ];
    (headers, signed).into_response()
}

/// The fields of a form.
struct Posted<T>(T);

impl<S: Send + Sync, T: DeserializeOwned> FromRequest<S> for Posted<T> {
    type Rejection = Problem;

    async fn from_request(request: Request, state: &S) -> Result<Self> {
        let damaged = |_: FormRejection| {
            Problem::bad_request("the form did not arrive whole; go back and send it again")
        };
        Form::from_request(request, state).await.map(|Form(fields)| Self(fields)).map_err(damaged)
    }
}
