//! Amazon Cognito's user pools.

use reqwest::Url;
use reqwest::header::CONTENT_TYPE;
use serde::Deserialize;
use serde_json::{Value, json};

use super::Provider;
use super::sign_in::{SignIn, Users};
use super::success::accepted;
use crate::aws::Signer;
use crate::http::{Http, Reply};
use crate::{Error, Kind, Result, Settings};

pub(super) const KIND: Kind<dyn Provider> = Kind {
    name: "cognito",
    required: &["user_pool"],
    optional: &["access_key_id", "secret_access_key", "session_token", "url", "timeout"],
    open,
};

struct Cognito {
    http: Http,
    url: Url,
    pool: String,
    signer: Signer,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct User {
    username: String,
    enabled: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Page {
    users: Vec<User>,
    pagination_token: Option<String>,
}

fn open(settings: &Settings) -> Result<Box<dyn Provider>> {
    let (http, pool) = (Http::of(settings)?, settings.text("user_pool")?);
    let is_name = |text: &str| {
        !text.is_empty() && text.chars().all(|c| c.is_ascii_alphanumeric() || c == '-')
    };
    let Some((region, _)) = pool.split_once('_').filter(|(region, _)| is_name(region)) else {
        return Err(Error::new("`user_pool` is not a pool's id; write it as \"eu-west-1_AbC123\""));
    };
    let url =
        settings.base_url("url", Some(&format!("https://cognito-idp.{region}.amazonaws.com/")))?;
    let signer = Signer::new(settings, &http, "cognito-idp", region)?;
    Ok(Box::new(SignIn(Cognito { http, url, pool, signer })))
}

/// A type reads `Name`, `namespace#Name` or `Name:link`.
fn code(reply: &Reply) -> Option<String> {
    let body = reply.value();
    let kind = body["__type"].as_str().or(reply.header("x-amzn-errortype"))?;
    Some(kind.split(':').next()?.rsplit('#').next()?.to_owned())
}

fn is_transient(reply: &Reply) -> bool {
    reply.is_transient()
        || matches!(
            code(reply).as_deref(),
            Some("TooManyRequestsException" | "ThrottlingException")
        )
}

/// Whether it has the shape of a UUID, which also makes it safe inside a filter.
fn is_sub(id: &str) -> bool {
    id.split('-').map(str::len).eq([8, 4, 4, 4, 12])
        && id.bytes().all(|b| b.is_ascii_hexdigit() || b == b'-')
}

impl Cognito {
    /// None if there is no such user.
    async fn call(&self, operation: &str, mut body: Value) -> Result<Option<Reply>> {
        body["UserPoolId"] = self.pool.as_str().into();
        let request = (self.http.client.post(self.url.clone()))
            .header(CONTENT_TYPE, "application/x-amz-json-1.1")
            .header("x-amz-target", format!("AWSCognitoIdentityProviderService.{operation}"))
            .body(body.to_string());
        let reply = self.http.send_judged(self.signer.sign(request).await?, is_transient).await?;
        let code = code(&reply);
        let advice = match code.as_deref() {
            Some("UserNotFoundException") if reply.status == 400 => return Ok(None),
            Some("ResourceNotFoundException") => "check `user_pool`",
            Some(
                "AccessDeniedException"
                | "ExpiredTokenException"
                | "InvalidSignatureException"
                | "UnrecognizedClientException",
            ) if reply.status == 400 => "check the credentials and their rights",
            _ if reply.status == 400 && is_transient(&reply) => "try again later",
            code => return accepted(reply, code).map(Some),
        };
        Err(Error::outage(format!("{}; {advice}", reply.error(code.as_deref()))))
    }

    /// Cognito does not take a federated user's `sub` for a name, and says that nobody has it.
    async fn on_user(&self, operation: &str, id: &str) -> Result<Option<Reply>> {
        let reply = self.call(operation, json!({"Username": id})).await?;
        if reply.is_some() || !is_sub(id) {
            return Ok(reply);
        }
        match self.name_of(id).await? {
            Some(name) => self.call(operation, json!({"Username": name})).await,
            None => Ok(None),
        }
    }

    async fn name_of(&self, sub: &str) -> Result<Option<String>> {
        let mut body = json!({"Filter": format!("sub = \"{sub}\"")});
        loop {
            let Some(reply) = self.call("ListUsers", body.clone()).await? else { return Ok(None) };
            let mut page: Page = reply.json()?;
            if page.users.len() > 1 {
                return Err(Error::outage("it listed several users for one id; check the URL"));
            }
            match (page.users.pop(), page.pagination_token) {
                (None, Some(next)) if body["PaginationToken"] != next => {
                    body["PaginationToken"] = next.into();
                }
                (user, _) => return Ok(user.map(|user| user.username)),
            }
        }
    }
}

impl Users for Cognito {
    /// Shaped as a `sub`, so that the right to list users is tried too.
    const NOBODY: &str = "00000000-0000-4000-8000-000000000000";

    async fn is_blocked(&self, id: &str) -> Result<Option<bool>> {
        let reply = self.on_user("AdminGetUser", id).await?;
        reply.map(|reply| Ok(!reply.json::<User>()?.enabled)).transpose()
    }

    async fn set_blocked(&self, id: &str, is_blocked: bool) -> Result<()> {
        let operation = if is_blocked { "AdminDisableUser" } else { "AdminEnableUser" };
        self.on_user(operation, id).await.map(drop)
    }

    async fn revoke(&self, id: &str) -> Result<()> {
        self.on_user("AdminUserGlobalSignOut", id).await.map(drop)
    }

    async fn delete(&self, id: &str) -> Result<()> {
        self.on_user("AdminDeleteUser", id).await.map(drop)
    }
}
