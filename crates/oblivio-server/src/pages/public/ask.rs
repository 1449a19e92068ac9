//! The form for an address: the first step of a deletion, and of a copy.

use askama::Template;
use axum::extract::{FromRequest, Request};
use axum::http::Uri;
use axum::response::Response;
use oblivio_http::{Problem, Result};
use serde::Deserialize;

use super::locale::Locale;
use super::{HOME, mails};
use crate::pages::{Posted, render};

pub(super) const COPY: &str = "/delete-account/copy";
/// RFC 5321's limit.
const LONGEST_ADDRESS: usize = 254;

#[derive(Template)]
#[template(path = "public/ask.html")]
struct AskPage {
    t: Locale,
    is_for_copy: bool,
    /// What was given, if it is no address.
    mistyped: Option<String>,
}

#[derive(Template)]
#[template(path = "public/sent.html")]
struct SentPage {
    t: Locale,
    /// The path of the form.
    form: &'static str,
}

pub(super) async fn form(t: Locale, uri: Uri) -> Result<Response> {
    render(&AskPage { t, is_for_copy: uri.path() == COPY, mistyped: None })
}

#[derive(Deserialize)]
struct Asked {
    #[serde(default)]
    email: String,
}

pub(super) async fn ask(t: Locale, request: Request) -> Result<Response> {
    let (client, is_for_copy) = (t.app.client(&request), request.uri().path() == COPY);
    let Posted(Asked { email }) = Posted::from_request(request, &()).await?;
    let address = email.trim();
    if address.len() > LONGEST_ADDRESS || address.parse::<lettre::Address>().is_err() {
        let mistyped = Some(address.chars().take(LONGEST_ADDRESS).collect());
        let page = render(&AskPage { t, is_for_copy, mistyped })?;
        return Ok(Problem::bad_request("that is not an address").answer_with(page));
    }
    t.app.limits.form.take(client)?;
    mails::send_link(t.clone(), address.to_owned(), is_for_copy)?;
    render(&SentPage { t, form: if is_for_copy { COPY } else { HOME } })
}
