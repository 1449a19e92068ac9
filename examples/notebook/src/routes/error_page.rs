//! A browser that has gone to an address gets a page, where a program gets a problem document.

use axum::extract::Request;
use axum::http::{StatusCode, header};
use axum::middleware::Next;
use axum::response::Response;
use oblivio_http::Problem;

use super::page;

const PAGE: &str = include_str!("../../public/error.html");

pub async fn for_browsers(request: Request, next: Next) -> Response {
    let accepted = request.headers().get(header::ACCEPT).and_then(|it| it.to_str().ok());
    let is_browser = accepted.is_some_and(|accepted| accepted.contains("text/html"));
    let is_signing_in = request.uri().path() == "/authorize";
    let response = next.run(request).await;
    // The shares have error pages of their own.
    let is_document =
        response.headers().get(header::CONTENT_TYPE).is_some_and(|it| it == Problem::MEDIA_TYPE);
    match response.extensions().get::<Problem>() {
        Some(problem) if is_browser && is_document => {
            let (title, advice) = words(problem.status(), is_signing_in);
            let text = PAGE.replace("{title}", title).replace("{advice}", advice);
            problem.clone().answer_with((page::headers(page::HTML), text))
        }
        _ => response,
    }
}

/// A problem's own words are for programmers. These hold nothing from the request, and so need no
/// escaping.
fn words(status: StatusCode, is_signing_in: bool) -> (&'static str, &'static str) {
    match (status.is_server_error(), is_signing_in) {
        (true, true) => (
            "Signing in does not work just now",
            "The notebook cannot reach your provider. Try again in a moment.",
        ),
        (false, true) => {
            ("This link cannot sign you in", "Signing in begins on the notebook’s own page.")
        }
        (true, false) => ("This cannot be shown just now", "Try again in a moment."),
        (false, false) => ("There is no such page", "Check that the link was copied whole."),
    }
}
