//! API keys and their scopes. A route needs the scope that its description gives, so the two cannot differ.

use std::collections::HashMap;
use std::sync::Arc;

use axum::extract::{MatchedPath, Request, State};
use axum::http::request::Parts;
use axum::http::{Method, StatusCode};
use axum::middleware::Next;
use axum::response::Response;
use oblivio::{ApiKey, Origin, Scope};
use oblivio_http::{Problem, Result, bearer};
use serde_json::json;
use utoipa::openapi::OpenApi;

use super::description::{API_KEY, operations};
use crate::app::{App, Shared};
use crate::limits::client;

/// For each route, the scope of each method.
pub(super) struct Scopes(HashMap<String, Vec<(Method, Scope)>>);

impl Scopes {
    pub fn of(routes: &OpenApi) -> Self {
        let mut scopes = HashMap::<_, Vec<_>>::new();
        for (route, method, operation) in operations(&mut json!(routes)) {
            let scope =
                operation["security"][0][API_KEY][0].as_str().and_then(|scope| scope.parse().ok());
            scopes
                .entry(route.clone())
                .or_default()
                .extend(method.to_uppercase().parse().ok().zip(scope));
        }
        Self(scopes)
    }

    fn for_request(&self, request: &Request) -> Option<Scope> {
        let methods = self.0.get(request.extensions().get::<MatchedPath>()?.as_str())?;
        let asked = if request.method() == Method::HEAD { &Method::GET } else { request.method() };
        methods.iter().find(|(method, _)| method == asked).map(|(_, scope)| *scope)
    }
}

pub(crate) fn require(key: &ApiKey, scope: Scope) -> Result<()> {
    let lacks = || {
        Problem::new(
            StatusCode::FORBIDDEN,
            format!("this needs an API key with the scope `{}`", scope.name()),
        )
    };
    key.scopes.contains(&scope).then_some(()).ok_or_else(lacks)
}

/// What the history says of a call with `key`.
pub(crate) fn by_key(key: &ApiKey, by: Option<String>, reason: Option<String>) -> Origin {
    let (mut origin, has_words) = (Origin::default(), |text: &String| !text.trim().is_empty());
    (origin.by, origin.reason) = (by.filter(has_words), reason.filter(has_words));
    origin.api_key = Some(key.name.clone());
    origin
}

/// Lets a request on only with a key that has its route's scope, and adds that key to it.
pub(super) async fn authorize(
    State((app, scopes)): State<(Shared, Arc<Scopes>)>,
    request: Request,
    next: Next,
) -> Result<Response> {
    let scope = scopes.for_request(&request).ok_or_else(Problem::wrong_method)?;
    let (mut head, body) = request.into_parts();
    let key = admit(&app, &head, scope).await?;
    head.extensions.insert(key);
    Ok(next.run(Request::from_parts(head, body)).await)
}

/// The request's key, if it has `scope`.
pub(super) async fn admit(app: &App, head: &Parts, scope: Scope) -> Result<Arc<ApiKey>> {
    let key = match bearer(&head.headers) {
        Some(secret) => {
            app.state.authenticate(secret).await.map_err(|error| app.cannot_check_key(&error))?
        }
        None => None,
    };
    let Some(key) = key else {
        app.limits.anonymous.take(client(
            &head.extensions,
            &head.headers,
            &app.settings.proxies,
        ))?;
        return Err(Problem::unauthorized(
            "send a valid API key as `Authorization: Bearer KEY`; `oblivio key create` makes one",
        ));
    };
    // An application asks the gate about every request of its own.
    if scope != Scope::Gate {
        app.limits.key.take(&key.name)?;
    }
    require(&key, scope).map(|()| key)
}
