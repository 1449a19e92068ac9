//! The headers that go with every request: the credentials, and the policy's own.

use base64::prelude::{BASE64_STANDARD, Engine};
use reqwest::header::{AUTHORIZATION, HeaderMap, HeaderName, HeaderValue};
use secrecy::ExposeSecret;

use super::route::texts;
use crate::{Error, Result, Settings};

/// A provider needs at least one of these.
pub(super) const KEYS: [&str; 3] = ["key", "user", "headers"];
const SET_BY_OBLIVIO: [&str; 4] =
    ["host", "content-length", "transfer-encoding", "idempotency-key"];

pub(super) fn headers(settings: &Settings) -> Result<HeaderMap> {
    let mut headers = HeaderMap::new();
    for (name, value) in texts(settings, "headers")? {
        // A whole line may have been written as the name, with its secret.
        let name = HeaderName::try_from(name).map_err(|_| {
            Error::new("a name in `headers` is malformed; write { X-Api-Key = \"env:NAME\" }")
        })?;
        if SET_BY_OBLIVIO.contains(&name.as_str()) {
            return Err(Error::new(format!(
                "Oblivio sets `{name}` itself; take it out of `headers`"
            )));
        }
        let value = hidden(&format!("headers.{name}"), value.expose_secret())?;
        headers.insert(name, value);
    }
    let given = |key| settings.values.contains_key(key).then(|| settings.text(key)).transpose();
    let authorization = match (given("user")?, given("key")?) {
        (Some(user), _) if user.contains(':') => {
            return Err(Error::new("`user` cannot hold a colon; give the password as `key`"));
        }
        (Some(user), key) => {
            format!("Basic {}", BASE64_STANDARD.encode(user + ":" + &key.unwrap_or_default()))
        }
        (None, Some(key)) => format!("Bearer {key}"),
        (None, None) if headers.is_empty() => return Err(Error::new("`key` is missing")),
        (None, None) => return Ok(headers),
    };
    match headers.insert(AUTHORIZATION, hidden("key", &authorization)?) {
        None => Ok(headers),
        Some(_) => Err(Error::new(
            "`headers` has `Authorization`, which `key` and `user` set too; keep only one of them",
        )),
    }
}

fn hidden(key: &str, text: &str) -> Result<HeaderValue> {
    let mut value = HeaderValue::from_str(text).map_err(|_| {
        Error::new(format!("`{key}` has a line break or a control character; remove that"))
    })?;
    value.set_sensitive(true);
    Ok(value)
}
