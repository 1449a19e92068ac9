//! Clerk, through its Backend API.

use std::collections::HashSet;

use reqwest::{Method, RequestBuilder, Url};
use secrecy::{ExposeSecret, SecretString};
use serde::Deserialize;
use serde_json::json;

use super::Provider;
use super::sign_in::{SignIn, Users};
use super::success::accepted;
use crate::http::{Http, Reply, segment, under};
use crate::{Error, Kind, Result, Settings};

pub(super) const KIND: Kind<dyn Provider> =
    Kind { name: "clerk", required: &["key"], optional: &["url", "timeout"], open };

struct Clerk {
    http: Http,
    base: Url,
    key: SecretString,
}

#[derive(Deserialize)]
struct User {
    banned: bool,
}

#[derive(Deserialize)]
struct Count {
    #[serde(rename = "total_count")]
    _total: u64,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Sessions {
    Bare(Vec<Session>),
    Paged { data: Vec<Session> },
}

#[derive(Deserialize)]
struct Session {
    id: String,
    user_id: String,
}

fn open(settings: &Settings) -> Result<Box<dyn Provider>> {
    Ok(Box::new(SignIn(Clerk {
        http: Http::of(settings)?,
        base: settings.base_url("url", Some("https://api.clerk.com/v1"))?,
        key: settings.secret("key")?,
    })))
}

fn code(reply: &Reply) -> Option<String> {
    reply.value()["errors"][0]["code"].as_str().map(str::to_owned)
}

impl Clerk {
    fn request(&self, method: Method, path: &str) -> RequestBuilder {
        let request = self.http.client.request(method.clone(), under(&self.base, path));
        let request = request.bearer_auth(self.key.expose_secret());
        if method == Method::POST { request.json(&json!({})) } else { request }
    }

    fn user(&self, method: Method, id: &str, rest: &str) -> Result<RequestBuilder> {
        Ok(self.request(method, &format!("users/{}{rest}", segment(id)?)))
    }

    /// None if there is no such user.
    async fn call(&self, request: RequestBuilder) -> Result<Option<Reply>> {
        let reply = self.http.send(request).await?;
        match (reply.status.as_u16(), code(&reply).as_deref()) {
            // The code does not say which resource, so see that the users are under this URL.
            (404, Some("resource_not_found")) => {
                let count = self.http.send(self.request(Method::GET, "users/count")).await?;
                accepted(count, None)?.json::<Count>().map(|_| None)
            }
            (402, _) => Err(Error::new("it answered 402; banning a user needs a paid plan")),
            (_, code) => accepted(reply, code).map(Some),
        }
    }

    /// The first page of the active ones, which moves up as they are revoked.
    async fn sessions(&self, id: &str) -> Result<Vec<Session>> {
        let query = [("user_id", id), ("status", "active"), ("limit", "500")];
        let list = self.call(self.request(Method::GET, "sessions").query(&query)).await?;
        let Some(list) = list else { return Ok(Vec::new()) };
        let (Sessions::Bare(sessions) | Sessions::Paged { data: sessions }) = list.json()?;
        if sessions.iter().any(|session| session.user_id != id) {
            return Err(Error::outage("it listed other users' sessions; check the URL"));
        }
        Ok(sessions)
    }
}

impl Users for Clerk {
    const NOBODY: &str = "user_000000000000000000000000000";

    async fn is_blocked(&self, id: &str) -> Result<Option<bool>> {
        let reply = self.call(self.user(Method::GET, id, "")?).await?;
        reply.map(|reply| Ok(reply.json::<User>()?.banned)).transpose()
    }

    async fn set_blocked(&self, id: &str, is_blocked: bool) -> Result<()> {
        let action = if is_blocked { "/ban" } else { "/unban" };
        self.call(self.user(Method::POST, id, action)?).await.map(drop)
    }

    async fn revoke(&self, id: &str) -> Result<()> {
        let mut revoked = HashSet::new();
        loop {
            let mut page = self.sessions(id).await?;
            if page.is_empty() {
                return Ok(());
            }
            page.retain(|session| revoked.insert(session.id.clone()));
            if page.is_empty() {
                return Err(Error::new("it still lists revoked sessions; try again later"));
            }
            for session in page {
                let path = format!("sessions/{}/revoke", segment(&session.id)?);
                let reply = self.http.send(self.request(Method::POST, &path)).await?;
                // For a session that has just ended. The next listing shows whether it has.
                if !matches!(reply.status.as_u16(), 400 | 404) {
                    reply.ensure_success(code(&reply).as_deref())?;
                }
            }
        }
    }

    async fn delete(&self, id: &str) -> Result<()> {
        self.call(self.user(Method::DELETE, id, "")?).await.map(drop)
    }
}
