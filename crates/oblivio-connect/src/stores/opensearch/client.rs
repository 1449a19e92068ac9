//! Requests to the cluster, and the answers that mean "only in part".

use reqwest::header::{AUTHORIZATION, HeaderValue};
use reqwest::{Method, RequestBuilder, Url};
use secrecy::{ExposeSecret, SecretString};
use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::http::{self, Http};
use crate::{Error, Result, Settings};

/// Without these, a wildcard passes over closed indexes, and may match nothing at all.
const STRICT: &str = "allow_no_indices=false&ignore_unavailable=false&expand_wildcards=open,closed";

pub(super) struct Client {
    pub http: Http,
    url: Url,
    /// As a segment of a path.
    index: String,
    credentials: Credentials,
}

enum Credentials {
    None,
    Password(String, SecretString),
    ApiKey(HeaderValue),
}

#[derive(Deserialize)]
pub(super) struct Shards {
    total: u64,
    successful: u64,
    failed: u64,
}

impl Client {
    pub fn of(settings: &Settings) -> Result<Self> {
        let has = |key: &str| settings.values.contains_key(key);
        let credentials = match (has("username") || has("password"), has("api_key")) {
            (false, false) => Credentials::None,
            (true, false) => {
                Credentials::Password(settings.text("username")?, settings.secret("password")?)
            }
            (false, true) => {
                let text = format!("ApiKey {}", settings.secret("api_key")?.expose_secret());
                let mut header = HeaderValue::try_from(text)
                    .map_err(|_| Error::new("`api_key` is malformed; give its Base64 form"))?;
                header.set_sensitive(true);
                Credentials::ApiKey(header)
            }
            (true, true) => {
                return Err(Error::new("give `api_key`, or `username` and `password`, not both"));
            }
        };
        let index = http::segment(&settings.text("index")?)
            .map_err(|_| Error::new("`index` must name an index, an alias or a wildcard"))?;
        let url = match credentials {
            Credentials::None => settings.base_url_with_login("url", None)?,
            _ => settings.base_url("url", None)?,
        };
        Ok(Self { http: Http::of(settings)?, url, index, credentials })
    }

    /// Always through the policy's own name, so that an alias's filter applies.
    pub fn in_index(&self, method: Method, action: &str) -> RequestBuilder {
        self.request(method, &format!("{}/{action}?{STRICT}", self.index))
    }

    pub fn request(&self, method: Method, path: &str) -> RequestBuilder {
        let request = self.http.client.request(method, http::under(&self.url, path));
        match &self.credentials {
            Credentials::None => request,
            Credentials::Password(name, password) => {
                request.basic_auth(name, Some(password.expose_secret()))
            }
            Credentials::ApiKey(header) => request.header(AUTHORIZATION, header.clone()),
        }
    }

    pub async fn call<T: DeserializeOwned>(&self, request: RequestBuilder) -> Result<T> {
        let reply = self.http.send(request).await?;
        if reply.status.is_success() {
            return reply.json();
        }
        Err(match reply.value()["error"]["type"].as_str() {
            Some("index_not_found_exception") => missing_index(),
            Some("index_closed_exception") => {
                Error::outage("an index is closed; open it, or leave it out of `index`")
            }
            code => reply.error(code),
        })
    }
}

impl Shards {
    /// For a refresh, whose total includes replicas that have no node.
    pub fn ensure_none_failed(&self) -> Result<()> {
        if self.failed == 0 { Ok(()) } else { Err(partial()) }
    }

    pub fn ensure_all_answered(&self) -> Result<()> {
        if self.successful < self.total { Err(partial()) } else { self.ensure_none_failed() }
    }
}

pub(super) fn missing_index() -> Error {
    Error::outage("the index does not exist; check `index`")
}

pub(super) fn partial() -> Error {
    Error::new("only part of the index answered; check the cluster's health, and try again")
}
