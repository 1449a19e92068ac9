//! Signing in. A session is a ticket that stands for an API key, and ends when that is revoked.

use std::sync::Arc;

use askama::Template;
use axum::extract::{FromRequest, Request, State};
use axum::http::{HeaderMap, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Redirect, Response};
use cookie::{Cookie, SameSite};
use jiff::SignedDuration;
use oblivio::{ApiKey, Error};
use oblivio_http::{Problem, Result, bearer};
use serde::Deserialize;

use super::HOME;
use crate::app::{App, Served, Shared};
use crate::pages::{Posted, render};

const COOKIE: &str = "oblivio_session";
const PURPOSE: &str = "the console";

const LIFETIME: SignedDuration = SignedDuration::from_hours(12);

#[derive(Template)]
#[template(path = "console/sign_in.html")]
struct SignInPage<'a> {
    next: &'a str,
    was_wrong: bool,
    /// Whether a form was sent, and nothing was done with it.
    has_dropped_form: bool,
}

#[derive(Deserialize)]
struct SignIn {
    key: String,
    #[serde(default)]
    next: String,
}

fn token(headers: &HeaderMap) -> Option<String> {
    let lines =
        headers.get_all(header::COOKIE).iter().map(|line| String::from_utf8_lossy(line.as_bytes()));
    let mut cookies = lines.flat_map(Cookie::split_parse).flatten();
    cookies.find(|cookie| cookie.name() == COOKIE).map(|cookie| cookie.value().to_owned())
}

fn cookie(token: String) -> Cookie<'static> {
    Cookie::build((COOKIE, token)).path(HOME).http_only(true).same_site(SameSite::Lax).build()
}

/// The API key that a request has, or with which its session began, if both still hold.
pub(super) async fn key_of(
    app: &App,
    headers: &HeaderMap,
) -> std::result::Result<Option<Arc<ApiKey>>, Error> {
    match (bearer(headers), token(headers)) {
        (Some(secret), _) => app.state.authenticate(secret).await,
        (_, Some(ticket)) => match app.state.read_ticket(PURPOSE, &ticket).await? {
            Some(digest) => app.state.api_key_by_digest(digest).await,
            None => Ok(None),
        },
        _ => Ok(None),
    }
}

fn ask_for_key(page: &SignInPage) -> Response {
    Problem::unauthorized("sign in first").answer_with(render(page))
}

/// Lets a request on only with a key or a session, and adds the key to it.
pub(super) async fn admit(
    State(app): State<Shared>,
    mut request: Request,
    next: Next,
) -> Result<Response> {
    let key = key_of(&app, request.headers()).await;
    let Some(key) = key.map_err(|error| app.cannot_check_key(&error))? else {
        app.limits.anonymous.take(app.client(&request))?;
        let (uri, has_dropped_form) = (request.uri(), !request.method().is_safe());
        // The page of an action has the action's address. Only a download's has not.
        let next = uri.path_and_query().map_or(HOME, |it| it.as_str().trim_end_matches("/archive"));
        return Ok(ask_for_key(&SignInPage { next, was_wrong: false, has_dropped_form }));
    };
    app.limits.key.take(&key.name)?;
    request.extensions_mut().insert(key);
    Ok(next.run(request).await)
}

pub(super) async fn sign_in(State(app): State<Shared>, request: Request) -> Result<Response> {
    let client = app.client(&request);
    let is_secure = request
        .headers()
        .get(header::ORIGIN)
        .is_some_and(|origin| origin.as_bytes().starts_with(b"https:"));
    let Posted(form) = Posted::<SignIn>::from_request(request, &()).await?;
    let is_own = |target: &&str| {
        let (path, query) = target.split_once('?').unwrap_or((target, ""));
        let is_plain = |c: char| c.is_ascii_alphanumeric() || "/-_".contains(c);
        path.starts_with(HOME)
            && path.trim_end_matches(".csv").chars().all(is_plain)
            && query.chars().all(|c| c.is_ascii_graphic())
    };
    let next = Some(&*form.next).filter(is_own).unwrap_or(HOME);
    let Some(key) = app
        .state
        .authenticate(form.key.trim())
        .await
        .map_err(|error| app.cannot_check_key(&error))?
    else {
        app.limits.anonymous.take(client)?;
        return Ok(ask_for_key(&SignInPage { next, was_wrong: true, has_dropped_form: false }));
    };
    app.limits.key.take(&key.name)?;
    let ticket = app.state.issue_ticket(PURPOSE, &key.digest(), app.now() + LIFETIME).await?;
    let mut cookie = cookie(ticket);
    cookie.set_secure(is_secure);
    let (method, route, api_key) =
        ("POST".to_owned(), "/console/sign-in".to_owned(), Some(key.name.clone()));
    (app.logger)(&Served { at: app.now(), method, route, status: 303, api_key, error: None });
    Ok(([(header::SET_COOKIE, cookie.to_string())], Redirect::to(next)).into_response())
}

pub(super) async fn sign_out(State(app): State<Shared>, request: Request) -> Result<Response> {
    app.limits.anonymous.take(app.client(&request))?;
    if let Some(token) = token(request.headers()) {
        let spent = app.state.spend_ticket::<[u8; 32]>(PURPOSE, &token).await;
        spent.map_err(|error| app.cannot_check_key(&error))?;
    }
    let mut cookie = cookie(String::new());
    cookie.make_removal();
    Ok(([(header::SET_COOKIE, cookie.to_string())], Redirect::to(HOME)).into_response())
}
