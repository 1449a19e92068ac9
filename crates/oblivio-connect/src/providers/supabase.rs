//! Supabase Auth, through its admin routes.

use futures_util::future::BoxFuture;
use jiff::{SignedDuration, Timestamp};
use reqwest::header::HeaderValue;
use reqwest::{Method, Url};
use secrecy::{ExposeSecret, SecretString};
use serde::Deserialize;
use serde_json::json;

use super::success::accepted;
use super::{Abilities, Call, Presence, Provider};
use crate::http::{Http, Reply, segment, under};
use crate::{Error, Kind, Result, Settings};

pub(super) const KIND: Kind<dyn Provider> =
    Kind { name: "supabase", required: &["url", "key"], optional: &["timeout"], open };

/// Every ban has an end. Ours is a century away.
const BAN: &str = "876000h";
/// A ban with ten years to run outlasts any case. A shorter one is lengthened, and put back after a cancel.
const LASTING: SignedDuration = SignedDuration::from_hours(87_600);
/// Begins the part that holds the end of such a shorter ban.
const ACCOUNT_FROM: &str = "account from ";
const NOBODY: &str = "00000000-0000-4000-8000-000000000000";

struct Supabase {
    http: Http,
    base: Url,
    key: SecretString,
}

#[derive(Deserialize)]
struct User {
    #[serde(rename = "id")]
    _id: String,
    banned_until: Option<Timestamp>,
}

fn open(settings: &Settings) -> Result<Box<dyn Provider>> {
    Ok(Box::new(Supabase {
        http: Http::of(settings)?,
        base: settings.base_url("url", None)?,
        key: settings.secret("key")?,
    }))
}

/// Usually a foreign key that still points at the user, which no retry cures.
fn is_held_by_database(reply: &Reply) -> bool {
    let body = reply.value();
    ["msg", "message"].iter().any(|field| body[field] == "Database error deleting user")
}

impl Supabase {
    /// None if there is no such user.
    async fn call(&self, method: Method, id: &str, ban: Option<&str>) -> Result<Option<Reply>> {
        let mut key = HeaderValue::from_str(self.key.expose_secret())
            .map_err(|_| Error::outage("`key` holds a character that no key has; copy it again"))?;
        key.set_sensitive(true);
        let url = under(&self.base, &format!("admin/users/{}", segment(id)?));
        let mut request = self.http.client.request(method, url);
        request = request.header("apikey", key).bearer_auth(self.key.expose_secret());
        if let Some(ban) = ban {
            request = request.json(&json!({"ban_duration": ban}));
        }
        let is_transient = |reply: &Reply| reply.is_transient() && !is_held_by_database(reply);
        let reply = self.http.send_judged(request, is_transient).await?;
        let body = reply.value();
        match (reply.status.as_u16(), body["error_code"].as_str().or(body["code"].as_str())) {
            (404, Some("user_not_found")) => Ok(None),
            (404, Some("validation_failed")) => {
                Err(Error::new("the id is not a UUID; point `id` at the key of auth.users"))
            }
            (500, _) if is_held_by_database(&reply) => Err(Error::new(
                "its database would not delete the user; add a rule for each foreign key to \
                 auth.users, and look in its log for a trigger that failed",
            )),
            (_, code) => accepted(reply, code).map(Some),
        }
    }

    async fn ban(&self, call: Call<'_>, duration: &str) -> Result<()> {
        // No part was active, so someone else banned the user.
        if call.parts.is_empty() {
            return Ok(());
        }
        self.call(Method::PUT, call.id, Some(duration)).await.map(drop)
    }
}

impl Provider for Supabase {
    fn check(&self) -> BoxFuture<'_, Result<()>> {
        Box::pin(async { self.look_up(NOBODY).await.map(drop) })
    }

    fn look_up<'a>(&'a self, id: &'a str) -> BoxFuture<'a, Result<Presence>> {
        Box::pin(async move {
            let reply = self.call(Method::GET, id, None).await?;
            let Some(reply) = reply else { return Ok(Presence::Absent) };
            let now = Timestamp::now();
            Ok(match reply.json::<User>()?.banned_until.filter(|end| *end > now) {
                Some(end) if end.duration_since(now) < LASTING => {
                    Presence::Present(vec![format!("{ACCOUNT_FROM}{end}")])
                }
                end => Presence::account(end.is_some()),
            })
        })
    }

    fn suspend<'a>(&'a self, call: Call<'a>) -> BoxFuture<'a, Result<()>> {
        Box::pin(self.ban(call, BAN))
    }

    fn reinstate<'a>(&'a self, call: Call<'a>) -> BoxFuture<'a, Result<()>> {
        Box::pin(async move {
            // Our ban may have been replaced meanwhile by someone else's.
            if self.look_up(call.id).await? != Presence::account(true) {
                return Ok(());
            }
            let end = call.parts.iter().find_map(|part| part.strip_prefix(ACCOUNT_FROM));
            let end = end.and_then(|end| end.parse::<Timestamp>().ok());
            match end.map(|end| end.as_second() - Timestamp::now().as_second()) {
                Some(left @ 1..) => self.ban(call, &format!("{left}s")).await,
                _ => self.ban(call, "none").await,
            }
        })
    }

    fn revoke_sessions<'a>(&'a self, _: Call<'a>) -> BoxFuture<'a, Result<()>> {
        Box::pin(async {
            Err(Error::new(
                "it cannot end sessions; delete auth.sessions with a rule at \"revoke\"",
            ))
        })
    }

    fn delete<'a>(&'a self, call: Call<'a>) -> BoxFuture<'a, Result<()>> {
        Box::pin(async move { self.call(Method::DELETE, call.id, None).await.map(drop) })
    }

    fn abilities(&self) -> Abilities {
        Abilities { revokes: false, ..Abilities::SIGN_IN }
    }
}
