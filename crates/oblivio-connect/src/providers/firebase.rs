//! Firebase Authentication, through the Identity Toolkit API.

use jsonwebtoken::{Algorithm, EncodingKey, Header};
use secrecy::ExposeSecret;
use serde::Deserialize;
use serde_json::{Value, json};

use super::sign_in::{SignIn, Users};
use super::success::accepted;
use super::token::Tokens;
use super::{Provider, private_key};
use crate::http::{self, Http, Reply, segment, under};
use crate::{Error, Kind, Result, Settings};

pub(super) const KIND: Kind<dyn Provider> = Kind {
    name: "firebase",
    required: &[],
    optional: &["key", "key_file", "project", "tenant", "emulator", "url", "timeout"],
    open,
};

const API: &str = "identitytoolkit.googleapis.com/v1";
const SCOPE: &str = "https://www.googleapis.com/auth/identitytoolkit";

struct Firebase {
    http: Http,
    accounts: String,
    /// None for the emulator.
    tokens: Option<Tokens>,
}

#[derive(Deserialize)]
struct ServiceAccount {
    project_id: Option<String>,
    client_email: String,
    private_key: String,
    private_key_id: Option<String>,
    token_uri: String,
}

#[derive(Deserialize)]
struct Found {
    #[serde(default)]
    users: Vec<User>,
}

#[derive(Deserialize)]
struct User {
    #[serde(default)]
    disabled: bool,
}

fn open(settings: &Settings) -> Result<Box<dyn Provider>> {
    let http = Http::of(settings)?;
    let (base, project, tokens) = match settings.optional("emulator")? {
        Some(_) if ["key", "key_file", "url"].iter().any(|k| settings.values.contains_key(*k)) => {
            return Err(Error::new(
                "`emulator` replaces `key`, `key_file` and `url`; remove those",
            ));
        }
        Some(host) => {
            let base = http::url(&format!("http://{host}/{API}")).ok();
            let base =
                base.filter(|_| !host.is_empty() && !host.contains('/')).ok_or_else(|| {
                    Error::new(
                        "`emulator` is not a host and a port; write it as \"127.0.0.1:9099\"",
                    )
                })?;
            let base = http::base(base).and_then(|base| http::endpoint(base.as_str()));
            (base.map_err(|error| Error::new(format!("in `emulator`, {error}")))?, None, None)
        }
        None => {
            let account = ServiceAccount::read(settings)?;
            let base = settings.base_url("url", Some(&format!("https://{API}")))?;
            (base, account.project_id.clone(), Some(account.tokens(&http)?))
        }
    };
    let project = settings.optional("project")?.or(project);
    let project = project.ok_or_else(|| Error::new("`project` is missing"))?;
    let mut path = format!("projects/{}", segment(&project)?);
    if let Some(tenant) = settings.optional("tenant")? {
        path += &format!("/tenants/{}", segment(&tenant)?);
    }
    let accounts = under(&base, &format!("{path}/accounts"));
    Ok(Box::new(SignIn(Firebase { http, accounts, tokens })))
}

impl ServiceAccount {
    fn read(settings: &Settings) -> Result<Self> {
        serde_json::from_str(private_key::read(settings)?.expose_secret()).map_err(|_| {
            Error::new("the key is not a service account's; give the JSON that Firebase exports")
        })
    }

    fn tokens(self, http: &Http) -> Result<Tokens> {
        let key = EncodingKey::from_rsa_pem(self.private_key.as_bytes())
            .map_err(|_| Error::new("the key's `private_key` is damaged; download a new key"))?;
        let mut header = Header::new(Algorithm::RS256);
        header.kid = self.private_key_id;
        let url = http::endpoint(&self.token_uri)
            .map_err(|error| Error::new(format!("in the key's `token_uri`, {error}")))?;
        let claims = json!({"iss": self.client_email, "scope": SCOPE, "aud": self.token_uri});
        Ok(Tokens::new(http, url.into(), move || {
            Ok(vec![
                ("grant_type", "urn:ietf:params:oauth:grant-type:jwt-bearer".to_owned()),
                ("assertion", private_key::sign(&header, claims.clone(), &key)?),
            ])
        }))
    }
}

/// A message reads `CODE` or `CODE : detail`.
fn code(reply: &Reply) -> Option<String> {
    Some(reply.value()["error"]["message"].as_str()?.split(':').next()?.trim().to_owned())
}

fn is_transient(reply: &Reply) -> bool {
    reply.is_transient()
        || matches!(code(reply).as_deref(), Some("QUOTA_EXCEEDED" | "TOO_MANY_ATTEMPTS_TRY_LATER"))
}

impl Firebase {
    /// None if there is no such user.
    async fn call(&self, action: &str, body: Value) -> Result<Option<Reply>> {
        let request = self.http.client.post(format!("{}:{action}", self.accounts)).json(&body);
        let reply = match &self.tokens {
            Some(tokens) => tokens.send(request, is_transient).await?,
            None => self.http.send_judged(request.bearer_auth("owner"), is_transient).await?,
        };
        match code(&reply).as_deref() {
            Some("USER_NOT_FOUND") if reply.status == 400 => Ok(None),
            code @ Some("TENANT_NOT_FOUND" | "CONFIGURATION_NOT_FOUND" | "PROJECT_NOT_FOUND") => {
                Err(Error::outage(format!("{}; check `project` and `tenant`", reply.error(code))))
            }
            code if reply.status == 400 && is_transient(&reply) => {
                Err(Error::outage(reply.error(code).to_string()))
            }
            code => accepted(reply, code).map(Some),
        }
    }
}

impl Users for Firebase {
    async fn is_blocked(&self, id: &str) -> Result<Option<bool>> {
        let reply = self.call("lookup", json!({"localId": [id]})).await?;
        let Some(reply) = reply else { return Ok(None) };
        Ok(reply.json::<Found>()?.users.first().map(|user| user.disabled))
    }

    async fn set_blocked(&self, id: &str, is_blocked: bool) -> Result<()> {
        self.call("update", json!({"localId": id, "disableUser": is_blocked})).await.map(drop)
    }

    async fn revoke(&self, id: &str) -> Result<()> {
        let now = jiff::Timestamp::now().as_second().to_string();
        self.call("update", json!({"localId": id, "validSince": now})).await.map(drop)
    }

    async fn delete(&self, id: &str) -> Result<()> {
        self.call("delete", json!({"localId": id})).await.map(drop)
    }
}
