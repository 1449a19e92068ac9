//! A share's page, with the tags from which chats and networks make their cards.

use askama::Template;
use axum::http::{StatusCode, header};
use axum::response::{Html, IntoResponse, Response};
use oblivio_http::{Problem, Result};
use url::Url;

use crate::draft::LONGEST_TITLE;
use crate::service::{Shares, Snapshot};
use crate::slug::Slug;
use crate::text;

const HEADERS: [(header::HeaderName, &str); 2] = [
    (
        header::CONTENT_SECURITY_POLICY,
        "default-src 'none'; style-src 'unsafe-inline'; img-src data:; base-uri 'none'; \
         form-action 'none'; frame-ancestors 'none'",
    ),
    (header::REFERRER_POLICY, "no-referrer"),
];

#[derive(Template)]
#[template(path = "share.html")]
struct SharePage<'a> {
    site: &'a str,
    home: String,
    url: String,
    image: Option<String>,
    title: String,
    summary: String,
    handle: String,
    body: String,
    snapshot: &'a Snapshot,
}

#[derive(Template)]
#[template(path = "failure.html")]
struct FailurePage<'a> {
    site: &'a str,
    home: String,
    title: &'a str,
    advice: &'a str,
    may_pass: bool,
}

pub(super) fn of(shares: &Shares, slug: &Slug, snapshot: &Snapshot) -> Result<Response> {
    let options = &shares.0.options;
    render(&SharePage {
        site: &options.site_name,
        home: home(shares),
        url: shares.page_url(slug),
        image: (options.drawers > 0).then(|| format!("{}/api/og/{slug}.png", options.base_url)),
        title: text::line(&snapshot.title, LONGEST_TITLE),
        summary: text::line(&snapshot.body, 200),
        handle: text::line(&snapshot.handle, LONGEST_TITLE),
        body: text::lines(&snapshot.body),
        snapshot,
    })
}

pub(super) fn failure(shares: &Shares, problem: Problem) -> Response {
    let (title, advice) = match problem.status() {
        StatusCode::GONE => {
            ("This share has ended", "It was withdrawn or has expired, and is no longer kept here.")
        }
        StatusCode::NOT_FOUND => {
            ("There is no such share", "Check that the link was copied whole.")
        }
        _ => ("This share cannot be shown just now", "The fault is not with your link."),
    };
    let (site, may_pass) = (&shares.0.options.site_name, problem.status().is_server_error());
    problem.answer_with(render(&FailurePage { site, home: home(shares), title, advice, may_pass }))
}

/// The site's front page. The router may be mounted under a path that has no page of its own.
fn home(shares: &Shares) -> String {
    let home = Url::parse(&shares.0.options.base_url).and_then(|base| base.join("/"));
    home.map_or_else(|_| "/".to_owned(), String::from)
}

fn render(page: &impl Template) -> Result<Response> {
    Ok((HEADERS, Html(page.render().map_err(|_| Problem::crashed())?)).into_response())
}
