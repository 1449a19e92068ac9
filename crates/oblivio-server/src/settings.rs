//! The policy's `[auth]`, `[mail]` and `[serve]`, with their variables read and their values tried.

use std::net::IpAddr;
use std::time::Duration;

use axum::http::HeaderValue;
use ipnet::IpNet;
use jiff::Timestamp;
use oblivio::desk::{self, bad_setting};
use oblivio::{Error, Oblivio};
use oblivio_core::policy::Policy;
use oblivio_core::policy::serving::{self, Auth};
use oblivio_http::tokens::{Keys, Tokens};
use secrecy::ExposeSecret;
use url::Url;

use crate::mail::Mailer;

const UNTRUSTED_KEYS: &str = "`auth.jwks_url` must be an https URL, or http on this machine: whoever can change its answer can sign tokens";

pub(crate) struct Settings {
    /// Where people reach the server, with no slash at the end.
    pub url: Option<String>,
    pub origins: Vec<HeaderValue>,
    pub proxies: Vec<IpNet>,
    pub timeout: Duration,
}

/// The value of a setting that may be `env:NAME`.
pub(crate) fn value(setting: &str, what: &str) -> Result<String, Error> {
    Ok(desk::setting(setting, what)?.expose_secret().trim().to_owned())
}

/// A scheme, a host and a port, as a browser spells them.
fn origin(setting: &str, key: &str) -> Result<String, Error> {
    let url = oblivio_connect::http::url(&value(setting, "an origin")?).ok();
    let is_bare =
        |url: &Url| url.path() == "/" && url.query().is_none() && !url.as_str().contains('*');
    url.filter(is_bare).map(|url| url.origin().ascii_serialization()).ok_or_else(|| {
        bad_setting(format!("`{key}` takes a scheme and a host with no path or wildcard, as in https://app.example.com"))
    })
}

fn network(text: &str) -> Result<IpNet, Error> {
    let text = text.trim();
    text.parse().or_else(|_| text.parse::<IpAddr>().map(IpNet::from)).map_err(|_| {
        bad_setting("`serve.proxies` takes addresses and networks, as in 127.0.0.1 and 10.0.0.0/8")
    })
}

impl Settings {
    pub fn read(policy: &Policy) -> Result<Self, Error> {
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
        serving::Keys::Jwks(url) => {
            let keys = Keys::at(&value(url, "the URL of the issuer's keys")?, auth.algorithm);
            keys.map(|keys| keys.called("`auth.jwks_url`")).ok_or(UNTRUSTED_KEYS)
        }
        serving::Keys::Secret(secret) => {
            let secret = desk::setting(secret, "the secret that signs the application's tokens")?;
            Keys::secret(secret.expose_secret().as_bytes(), auth.algorithm)
                .ok_or("`auth.secret` is empty; give the secret that signs the tokens")
        }
    };
    let audiences = auth.audiences.iter().map(|audience| value(audience, "the tokens' audience"));
    let (keys, issuer) = (keys.map_err(bad_setting)?, value(&auth.issuer, "the tokens' issuer")?);
    Ok(Tokens::new(keys, issuer, audiences.collect::<Result<_, _>>()?)
        .with_claims(&auth.claim, &auth.audience_claim))
}

/// Tries each section whose variables are set. A build server has none of the secrets.
pub(crate) fn check(oblivio: &Oblivio) -> Result<(), Error> {
    let policy = desk::policy(oblivio);
    let are_set =
        |settings: Vec<&String>| settings.iter().all(|setting| value(setting, "").is_ok());
    let origins = policy.auth.iter().flat_map(|auth| &auth.origins);
    if are_set(origins.chain(&policy.serve.url).collect()) {
        Settings::read(policy)?;
    }
    if let Some(auth) = &policy.auth
        && are_set([auth.keys.setting(), &auth.issuer].into_iter().chain(&auth.audiences).collect())
    {
        tokens(auth)?;
    }
    if let Some(mail) = policy.mail.as_ref().filter(|mail| are_set(vec![&mail.url, &mail.from])) {
        Mailer::smtp(mail, None)?;
    }
    Ok(())
}
