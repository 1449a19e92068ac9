//! The policy's `[auth]`, `[mail]` and `[serve]`, with their variables read and their values tried.

use std::net::IpAddr;
use std::time::Duration;

use axum::http::HeaderValue;
use ipnet::IpNet;
use jiff::Timestamp;
use oblivio::server::{self, Auth, ServerPolicy, secret};
use oblivio::{Error, ErrorKind};
use oblivio_http::tokens::{Keys, Tokens};
use secrecy::ExposeSecret;
use url::Url;

const UNTRUSTED_KEYS: &str = "`auth.jwks_url` must be an https URL, or http on this machine: \
    whoever can change its answer can sign tokens";

pub(crate) struct Settings {
    /// Where people reach the server, with no slash at the end.
    pub url: Option<String>,
    pub origins: Vec<HeaderValue>,
    pub proxies: Vec<IpNet>,
    pub timeout: Duration,
}

pub(crate) fn bad_setting(message: impl Into<String>) -> Error {
    Error::new(ErrorKind::Input, message)
}

/// Whether each has a value here. A build server has none of the secrets.
pub(crate) fn are_set<'a>(settings: impl IntoIterator<Item = &'a String>) -> bool {
    settings.into_iter().all(|setting| value(setting, "").is_ok())
}

/// The value of a setting that may be `env:NAME`.
pub(crate) fn value(setting: &str, what: &str) -> Result<String, Error> {
    Ok(secret(setting, what)?.expose_secret().trim().to_owned())
}

/// A scheme, a host and a port, as a browser spells them.
fn origin(setting: &str, key: &str) -> Result<String, Error> {
    let url = oblivio_connect::http::url(&value(setting, "an origin")?).ok();
    let is_bare =
        |url: &Url| url.path() == "/" && url.query().is_none() && !url.as_str().contains('*');
    url.filter(is_bare).map(|url| url.origin().ascii_serialization()).ok_or_else(|| {
        bad_setting(format!(
            "`{key}` takes a scheme and a host with no path or wildcard, as in \
             https://app.example.com"
        ))
    })
}

fn network(text: &str) -> Result<IpNet, Error> {
    let text = text.trim();
    text.parse().or_else(|_| text.parse::<IpAddr>().map(IpNet::from)).map_err(|_| {
        bad_setting("`serve.proxies` takes addresses and networks, as in 127.0.0.1 and 10.0.0.0/8")
    })
}

impl Settings {
    pub fn read(policy: &ServerPolicy) -> Result<Self, Error> {
        let origins = policy.auth.iter().flat_map(|auth| &auth.origins).map(|setting| {
            HeaderValue::try_from(origin(setting, "auth.origins")?)
                .map_err(|error| bad_setting(error.to_string()))
        });
        let start = Timestamp::UNIX_EPOCH;
        let timeout = policy.serve.timeout.end(start).duration_since(start).unsigned_abs();
        if !(Duration::from_millis(100)..=Duration::from_hours(1)).contains(&timeout) {
            return Err(bad_setting("`serve.timeout` is from 100ms to 1h"));
        }
        Ok(Self {
            url: policy.serve.url.as_deref().map(|url| origin(url, "serve.url")).transpose()?,
            origins: origins.collect::<Result<_, _>>()?,
            proxies: policy
                .serve
                .proxies
                .iter()
                .map(|text| network(text))
                .collect::<Result<_, _>>()?,
            timeout,
        })
    }
}

pub(crate) fn tokens(auth: &Auth) -> Result<Tokens, Error> {
    let keys = match &auth.keys {
        server::Keys::Jwks(url) => {
            let keys = Keys::at(&value(url, "the URL of the issuer's keys")?, auth.algorithm);
            keys.map(|keys| keys.called("`auth.jwks_url`")).ok_or(UNTRUSTED_KEYS)
        }
        server::Keys::Secret(setting) => {
            let secret = secret(setting, "the secret that signs the application's tokens")?;
            Keys::secret(secret.expose_secret().as_bytes(), auth.algorithm)
                .ok_or("`auth.secret` is empty; give the secret that signs the tokens")
        }
    };
    let audiences = auth.audiences.iter().map(|audience| value(audience, "the tokens' audience"));
    let (keys, issuer) = (keys.map_err(bad_setting)?, value(&auth.issuer, "the tokens' issuer")?);
    Ok(Tokens::new(keys, issuer, audiences.collect::<Result<_, _>>()?)
        .with_claims(&auth.claim, &auth.audience_claim))
}

/// Tries `[serve]` and `[auth]`, as far as their variables are set.
pub(crate) fn check(policy: &ServerPolicy) -> Result<(), Error> {
    let origins = policy.auth.iter().flat_map(|auth| &auth.origins);
    if are_set(origins.chain(&policy.serve.url)) {
        Settings::read(policy)?;
    }
    if let Some(auth) = &policy.auth
        && are_set([auth.keys.setting(), &auth.issuer].into_iter().chain(&auth.audiences))
    {
        tokens(auth)?;
    }
    Ok(())
}
