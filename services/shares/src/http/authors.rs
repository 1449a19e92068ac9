//! The routes for whoever is signed in.

use std::num::NonZeroU32;
use std::sync::Arc;

use axum::Json;
use axum::extract::{FromRequestParts, State};
use axum::http::StatusCode;
use axum::http::request::Parts;
use jiff::fmt::temporal::Pieces;
use oblivio::BoxError;
use oblivio::connect::BoxFuture;
use oblivio_http::{Fields, Limit, Problem, Quota, Result};
use serde::{Deserialize, Deserializer};
use serde_json::{Value, json};

use super::LastSegment;
use crate::draft::{Author, Draft, Expiry};
use crate::error::Error;
use crate::service::Shares;

const PUBLISHES_A_MINUTE: NonZeroU32 = NonZeroU32::new(6000).unwrap();

type Identified = std::result::Result<Option<Author>, BoxError>;
pub(super) type Auth = Box<dyn Fn(Parts) -> BoxFuture<'static, Identified> + Send + Sync>;

pub(super) struct RouteState {
    shares: Shares,
    auth: Auth,
    limit: Limit,
}

impl RouteState {
    pub fn new(shares: Shares, auth: Auth) -> Self {
        let limit = Limit::new(Quota::per_minute(PUBLISHES_A_MINUTE));
        Self { shares, auth, limit }
    }
}

pub(super) struct SignedIn(Author);

impl FromRequestParts<Arc<RouteState>> for SignedIn {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, state: &Arc<RouteState>) -> Result<Self> {
        match (state.auth)(parts.clone()).await {
            Ok(author) => author.map(Self).ok_or_else(|| Problem::unauthorized("sign in first")),
            // The error itself could name the person.
            Err(_) => {
                state.shares.warn(
                    "a request about a share failed",
                    "the application's `auth` gave an error",
                );
                Err(Problem::unavailable("the sign-in cannot be checked just now; try again"))
            }
        }
    }
}

/// A misspelt `expires_at` must not give a share that never ends, so unknown fields are refused.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Publication {
    title: String,
    body: String,
    #[serde(default, deserialize_with = "expiry")]
    expires_at: Expiry,
    slug: Option<String>,
    key: Option<String>,
}

fn expiry<'de, D: Deserializer<'de>>(field: D) -> std::result::Result<Expiry, D::Error> {
    let given = Value::deserialize(field)?;
    let expiry = given.as_str().and_then(|text| expiry_at(text.trim()));
    expiry.or(given.is_null().then_some(Expiry::Never)).ok_or_else(|| {
        serde::de::Error::custom(
            "give null, or an RFC 3339 time with its offset, such as 2040-01-31T18:00:00Z,",
        )
    })
}

/// Many write "never" as the end of the year 9999, which is a day past the last `Timestamp`.
fn expiry_at(text: &str) -> Option<Expiry> {
    text.parse().ok().map(Expiry::At).or_else(|| {
        let pieces = Pieces::parse(text).ok()?;
        (pieces.offset().is_some() && pieces.date().year() == 9999).then_some(Expiry::Never)
    })
}

pub(super) async fn publish(
    State(state): State<Arc<RouteState>>,
    SignedIn(author): SignedIn,
    Fields(Publication { title, body, expires_at, slug, key }): Fields<Publication>,
) -> Result<(StatusCode, Json<Value>)> {
    state.limit.take(&author.id)?;
    let (shares, draft) = (&state.shares, Draft { title, body, expiry: expires_at, key });
    let published = match slug {
        None => shares.publish(&author, draft).await.map(|slug| (StatusCode::CREATED, slug)),
        Some(slug) => shares.replace(&author, &slug, draft).await.map(|()| (StatusCode::OK, slug)),
    };
    match published {
        Ok((status, slug)) => Ok((status, Json(json!({ "slug": slug })))),
        Err(error @ Error::IllFormedSlug) => Err(Problem::bad_request(format!("`slug`: {error}"))),
        Err(error) => Err(shares.problem(error)),
    }
}

pub(super) async fn list(
    State(state): State<Arc<RouteState>>,
    SignedIn(author): SignedIn,
) -> Result<Json<Value>> {
    let shares =
        state.shares.list(&author.id).await.map_err(|error| state.shares.problem(error))?;
    Ok(Json(json!({ "shares": shares })))
}

pub(super) async fn revoke(
    State(state): State<Arc<RouteState>>,
    SignedIn(author): SignedIn,
    LastSegment(slug): LastSegment,
) -> Result<StatusCode> {
    let revoked = state.shares.revoke(&author.id, &slug).await;
    revoked.map(|()| StatusCode::NO_CONTENT).map_err(|error| state.shares.problem(error))
}
