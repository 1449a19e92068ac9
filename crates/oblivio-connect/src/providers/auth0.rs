//! Auth0, through its Management API.

use std::collections::HashSet;

use reqwest::{Method, RequestBuilder, Url};
use serde::Deserialize;
use serde_json::json;

use super::Provider;
use super::sign_in::{SignIn, Users};
use super::success::accepted;
use super::token::Tokens;
use crate::http::{Http, Reply, segment, under};
use crate::{Error, Kind, Result, Settings};

pub(super) const KIND: Kind<dyn Provider> = Kind {
    name: "auth0",
    required: &["domain", "client_id", "client_secret"],
    optional: &["enterprise", "url", "timeout"],
    open,
};

struct Auth0 {
    http: Http,
    root: Url,
    tokens: Tokens,
    is_enterprise: bool,
}

#[derive(Deserialize)]
struct User {
    #[serde(rename = "user_id")]
    _id: String,
    /// Left out for a user who was never blocked.
    blocked: Option<bool>,
}

#[derive(Deserialize)]
struct DeviceCredential {
    id: String,
}

fn open(settings: &Settings) -> Result<Box<dyn Provider>> {
    let domain = settings.text("domain")?;
    if !domain.bytes().all(|b| b.is_ascii_alphanumeric() || b".-".contains(&b)) {
        return Err(Error::new("`domain` is not a host's name; write it as \"acme.eu.auth0.com\""));
    }
    let http = Http::of(settings)?;
    let root = settings.base_url("url", Some(&format!("https://{domain}")))?;
    let audience = Some(format!("https://{domain}/api/v2/"));
    let tokens = Tokens::of_client(settings, &http, under(&root, "oauth/token"), audience)?;
    let is_enterprise = settings.flag("enterprise")?;
    Ok(Box::new(SignIn(Auth0 { http, root, tokens, is_enterprise })))
}

impl Auth0 {
    fn request(&self, method: Method, path: &str) -> RequestBuilder {
        self.http.client.request(method, under(&self.root, &format!("api/v2/{path}")))
    }

    fn user(&self, method: Method, id: &str, rest: &str) -> Result<RequestBuilder> {
        Ok(self.request(method, &format!("users/{}{rest}", segment(id)?)))
    }

    /// None if there is no such user.
    async fn call(&self, request: RequestBuilder) -> Result<Option<Reply>> {
        let reply = self.tokens.send(request, Reply::is_transient).await?;
        match reply.value()["errorCode"].as_str() {
            Some("inexistent_user") if reply.status == 404 => Ok(None),
            code => accepted(reply, code).map(Some),
        }
    }

    /// A refresh token that no grant covers shows as a device credential.
    async fn delete_device_credentials(&self, id: &str, kind: &str) -> Result<()> {
        let mut deleted = HashSet::new();
        loop {
            let query = [("user_id", id), ("type", kind), ("fields", "id")];
            let list = self.request(Method::GET, "device-credentials").query(&query);
            let Some(page) = self.call(list).await? else { return Ok(()) };
            let mut page: Vec<DeviceCredential> = page.json()?;
            if page.is_empty() {
                return Ok(());
            }
            page.retain(|credential| deleted.insert(credential.id.clone()));
            if page.is_empty() {
                return Err(Error::new("it still lists revoked refresh tokens; try again later"));
            }
            for credential in page {
                let path = format!("device-credentials/{}", segment(&credential.id)?);
                let request = self.request(Method::DELETE, &path);
                let reply = self.tokens.send(request, Reply::is_transient).await?;
                // The next listing shows whether it is really gone.
                if reply.status != 404 {
                    reply.ensure_success(reply.value()["errorCode"].as_str())?;
                }
            }
        }
    }
}

impl Users for Auth0 {
    const NOBODY: &str = "auth0|oblivio-check";

    async fn is_blocked(&self, id: &str) -> Result<Option<bool>> {
        let reply = self.call(self.user(Method::GET, id, "?fields=user_id,blocked")?).await?;
        reply.map(|reply| Ok(reply.json::<User>()?.blocked == Some(true))).transpose()
    }

    async fn set_blocked(&self, id: &str, is_blocked: bool) -> Result<()> {
        let request = self.user(Method::PATCH, id, "")?.json(&json!({"blocked": is_blocked}));
        self.call(request).await.map(drop)
    }

    async fn revoke(&self, id: &str) -> Result<()> {
        // The routes below have no sure way to say that the user is missing.
        if self.is_blocked(id).await?.is_none() {
            return Ok(());
        }
        if self.is_enterprise {
            self.call(self.user(Method::DELETE, id, "/sessions")?).await?;
            return self.call(self.user(Method::DELETE, id, "/refresh-tokens")?).await.map(drop);
        }
        self.call(self.request(Method::DELETE, "grants").query(&[("user_id", id)])).await?;
        self.delete_device_credentials(id, "refresh_token").await?;
        self.delete_device_credentials(id, "rotating_refresh_token").await
    }

    async fn delete(&self, id: &str) -> Result<()> {
        self.call(self.user(Method::DELETE, id, "")?).await.map(drop)
    }
}
