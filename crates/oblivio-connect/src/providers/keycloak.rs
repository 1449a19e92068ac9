//! Keycloak, through its Admin REST API.

use reqwest::header::CONTENT_LENGTH;
use reqwest::{Method, RequestBuilder};
use serde::Deserialize;
use serde_json::json;

use super::Provider;
use super::sign_in::{SignIn, Users};
use super::success::accepted;
use super::token::Tokens;
use crate::http::{Http, Reply, segment, under};
use crate::{Error, Kind, Result, Settings};

pub(super) const KIND: Kind<dyn Provider> = Kind {
    name: "keycloak",
    required: &["url", "realm", "client_id", "client_secret"],
    optional: &["client_realm", "timeout"],
    open,
};

struct Keycloak {
    http: Http,
    users: String,
    lockouts: String,
    tokens: Tokens,
}

#[derive(Deserialize)]
struct User {
    #[serde(default)]
    username: String,
    enabled: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Consent {
    client_id: String,
}

fn open(settings: &Settings) -> Result<Box<dyn Provider>> {
    let (http, root) = (Http::of(settings)?, settings.base_url("url", None)?);
    let realm = settings.text("realm")?;
    let client_realm = segment(settings.optional("client_realm")?.as_ref().unwrap_or(&realm))?;
    let token_url = under(&root, &format!("realms/{client_realm}/protocol/openid-connect/token"));
    let tokens = Tokens::of_client(settings, &http, token_url, None)?;
    let root = under(&root, &format!("admin/realms/{}", segment(&realm)?));
    let users = format!("{root}/users");
    let lockouts = format!("{root}/attack-detection/brute-force/users");
    Ok(Box::new(SignIn(Keycloak { http, users, lockouts, tokens })))
}

impl Keycloak {
    fn user(&self, method: Method, id: &str, rest: &str) -> Result<RequestBuilder> {
        Ok(self.http.client.request(method, format!("{}/{}{rest}", self.users, segment(id)?)))
    }

    /// None if there is no such user.
    async fn call(&self, request: RequestBuilder) -> Result<Option<Reply>> {
        let reply = self.tokens.send(request, Reply::is_transient).await?;
        match reply.value()["error"].as_str().map(|error| error.trim_end_matches('.')) {
            Some("User not found") if reply.status == 404 => Ok(None),
            Some("Realm not found") => Err(Error::outage("it has no such realm; check `realm`")),
            // Keycloak's errors are sentences and not codes, so none is repeated.
            _ => accepted(reply, None).map(Some),
        }
    }

    /// A user is also shown as disabled during a brute-force lockout, which ends by itself. A search
    /// filters by the stored flag, and so tells the two apart.
    async fn is_only_locked_out(&self, id: &str, username: &str) -> Result<bool> {
        let lockout = self.http.client.get(format!("{}/{}", self.lockouts, segment(id)?));
        if self.call(lockout).await?.is_none_or(|reply| reply.value()["disabled"] != true) {
            return Ok(false);
        }
        let query = [("username", username), ("exact", "true"), ("enabled", "true")];
        let found = self.call(self.http.client.get(&self.users).query(&query)).await?;
        let found: Vec<serde_json::Value> = found.map_or(Ok(Vec::new()), |reply| reply.json())?;
        Ok(found.iter().any(|user| user["id"] == id))
    }

    async fn consents(&self, id: &str) -> Result<Vec<Consent>> {
        let reply = self.call(self.user(Method::GET, id, "/consents")?).await?;
        reply.map_or(Ok(Vec::new()), |reply| reply.json())
    }
}

impl Users for Keycloak {
    async fn is_blocked(&self, id: &str) -> Result<Option<bool>> {
        let reply = self.call(self.user(Method::GET, id, "")?).await?;
        let Some(user) = reply.map(|reply| reply.json::<User>()).transpose()? else {
            return Ok(None);
        };
        Ok(Some(!user.enabled && !self.is_only_locked_out(id, &user.username).await?))
    }

    async fn set_blocked(&self, id: &str, is_blocked: bool) -> Result<()> {
        // Alone: beside `attributes`, every field that is left out would be removed.
        let request = self.user(Method::PUT, id, "")?.json(&json!({"enabled": !is_blocked}));
        self.call(request).await.map(drop)
    }

    async fn revoke(&self, id: &str) -> Result<()> {
        self.call(self.user(Method::POST, id, "/logout")?.header(CONTENT_LENGTH, 0)).await?;
        // Offline tokens outlive a logout, and go with the consent.
        for Consent { client_id } in self.consents(id).await? {
            let path = format!("/consents/{}", segment(&client_id)?);
            // A 404 can mean that an earlier try took it, or that a proxy misread the client's name.
            if let Err(error) = self.call(self.user(Method::DELETE, id, &path)?).await
                && (error.is_outage()
                    || self.consents(id).await?.iter().any(|left| left.client_id == client_id))
            {
                return Err(error);
            }
        }
        Ok(())
    }

    async fn delete(&self, id: &str) -> Result<()> {
        self.call(self.user(Method::DELETE, id, "")?).await.map(drop)
    }
}
