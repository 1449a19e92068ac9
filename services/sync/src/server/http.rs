//! The two routes.

use std::collections::HashMap;
use std::num::NonZeroU32;
use std::sync::Arc;

use axum::extract::{FromRequestParts, State};
use axum::http::StatusCode;
use axum::http::request::Parts;
use axum::middleware::{from_fn, map_response};
use axum::routing::{get, post};
use axum::{Json, Router};
use futures_util::future::BoxFuture;
use oblivio_http::{Fields, Limit, Parameters, Problem, Quota, Result, finish, to_its_end};
use serde::Deserialize;
use serde_json::Value;

use super::error::Error;
use super::{Server, check_user};
use crate::BoxError;
use crate::protocol::{Change, Pull, Pulled, Push, Pushed};

const REQUESTS_A_MINUTE: NonZeroU32 = NonZeroU32::new(30_000).unwrap();

type Identified = std::result::Result<Option<String>, BoxError>;
type Auth = Box<dyn Fn(Parts) -> BoxFuture<'static, Identified> + Send + Sync>;

struct RouteState {
    server: Server,
    auth: Auth,
    limit: Limit,
}

impl Server {
    /// `POST /sync/push` and `GET /sync/pull`, to merge into the application's routes. `auth` gives
    /// the id of the user who sends a request: `None` is 401, and an `Err` is 503. A pull that has
    /// waited asks it again.
    ///
    /// If `auth` takes a cookie, guard the push against cross-site requests as you do your own routes.
    pub fn router<S, F>(&self, auth: impl Fn(Parts) -> F + Send + Sync + 'static) -> Router<S>
    where
        S: Clone + Send + Sync + 'static,
        F: Future<Output = Identified> + Send + 'static,
    {
        self.routes(Box::new(move |parts| Box::pin(auth(parts)))).with_state(())
    }

    /// Not generic, so that the handlers are compiled here and not in each application.
    fn routes(&self, auth: Auth) -> Router {
        let limit = Limit::new(Quota::per_minute(REQUESTS_A_MINUTE));
        let state = RouteState { server: self.clone(), auth, limit };
        Router::new()
            .route("/sync/push", post(push).route_layer(from_fn(to_its_end)))
            .route("/sync/pull", get(pull))
            .method_not_allowed_fallback(async || Problem::wrong_method())
            .route_layer(map_response(async |response| finish(response)))
            .with_state(Arc::new(state))
    }
}

impl RouteState {
    async fn user(&self, parts: &Parts) -> Result<String> {
        let user = (self.auth)(parts.clone()).await.map_err(|error| Error::Hook("auth", error));
        let user = user.map_err(|error| self.problem(error))?;
        let user = user.ok_or_else(|| Problem::unauthorized("sign in first"))?;
        check_user(&user)
            .map_err(|error| self.problem(Error::Setup(format!("from `auth`, {error}"))))?;
        Ok(user)
    }

    /// The cause of a failure that is not the caller's goes to the log, and not to the public.
    fn problem(&self, error: Error) -> Problem {
        match error {
            Error::Invalid(detail) => Problem::bad_request(detail),
            Error::TooLarge(detail) => Problem::new(StatusCode::PAYLOAD_TOO_LARGE, detail),
            error => {
                self.server.log(&error);
                Problem::unavailable("syncing does not work just now; try again")
            }
        }
    }
}

struct SignedIn(String);

impl FromRequestParts<Arc<RouteState>> for SignedIn {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, state: &Arc<RouteState>) -> Result<Self> {
        let user = state.user(parts).await?;

        state.limit.take(&user).map(|()| Self(user))
    }
}

/// A push in which a change may be of any shape, so that an ill-formed one is rejected alone.
#[derive(Deserialize)]
struct PushBody {
    device: String,
    changes: Vec<HashMap<String, Value>>,
}

/// What has the wrong type is left out, and the schema's check then says what is missing.
fn change_of(mut members: HashMap<String, Value>) -> Change {
    let mut take = |name| members.remove(name).unwrap_or_default();
    let [table, id] =
        ["table", "id"].map(|name| take(name).as_str().unwrap_or_default().to_owned());
    let change = match (take("set"), take("delete")) {
        (Value::Null, Value::Bool(true)) => Change::delete(table, id),
        (set, Value::Null | Value::Bool(false)) => Change::set(table, id, set),
        _ => Change::set(table, id, Value::Null),
    };
    change.numbered(take("seq").as_u64().unwrap_or(0))
}

async fn push(
    State(state): State<Arc<RouteState>>,
    SignedIn(user): SignedIn,
    Fields(PushBody { device, changes }): Fields<PushBody>,
) -> Result<Json<Pushed>> {
    let push = Push::new(device, changes.into_iter().map(change_of).collect());
    state.server.push(&user, push).await.map(Json).map_err(|error| state.problem(error))
}

#[derive(Deserialize)]
struct PullQuery {
    cursor: Option<String>,
    #[serde(default)]
    wait: String,
}

async fn pull(
    State(state): State<Arc<RouteState>>,
    SignedIn(user): SignedIn,
    Parameters(PullQuery { cursor, wait }): Parameters<PullQuery>,
    parts: Parts,
) -> Result<Json<Pulled>> {
    let wait = if wait.is_empty() { Some(0.0) } else { wait.parse::<f64>().ok() };
    let wait = wait.filter(|seconds| *seconds >= 0.0);
    let wait =
        wait.ok_or_else(|| Problem::bad_request("`wait` must be a number of seconds, from 0"))?;
    let check_session = || async {
        let is_same = state.user(&parts).await? == user;
        is_same.then_some(()).ok_or_else(|| Problem::unauthorized("sign in again"))
    };
    let pull = Pull::new("", cursor).waiting(wait.ceil() as u64);
    let pulled = state.server.pull_while(&user, pull, check_session).await;
    pulled.map_err(|error| state.problem(error))?.map(Json)
}
