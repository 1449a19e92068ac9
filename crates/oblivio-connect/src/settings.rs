//! A connector's lines in the policy.

use std::path::PathBuf;
use std::time::Duration;

use secrecy::{ExposeSecret, SecretString};
use serde_json::{Map, Value};

use crate::{Error, Result, urls};

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(10);

/// One kind of store or provider, as `kind` names it.
pub struct Kind<T: ?Sized> {
    /// Its name.
    pub name: &'static str,
    /// The keys that its table must have, besides those that all kinds have.
    pub required: &'static [&'static str],
    /// Those that it may have.
    pub optional: &'static [&'static str],
    /// Makes a connector. It sends no request: an error means that a setting is wrong.
    pub open: fn(&Settings) -> Result<Box<T>>,
}

impl<T: ?Sized> Clone for Kind<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T: ?Sized> Copy for Kind<T> {}

/// The keys of a connector's table that are its kind's own.
#[derive(Clone, Default)]
pub struct Settings {
    /// Their values.
    pub values: Map<String, Value>,
    /// The folder that relative paths start from.
    pub folder: PathBuf,
}

impl Settings {
    /// A text, which may be written as `env:NAME`, if it is given.
    pub fn optional(&self, key: &str) -> Result<Option<String>> {
        let Some(value) = self.values.get(key) else { return Ok(None) };
        let text = value.as_str().ok_or_else(|| Error::new(format!("`{key}` must be text")))?;
        let Some(name) = text.strip_prefix("env:") else { return Ok(Some(text.to_owned())) };
        match std::env::var(name.trim()) {
            Ok(value) if !value.trim().is_empty() => Ok(Some(value.trim().to_owned())),
            _ => Err(Error::new(format!(
                "the environment variable {name} is not set; `{key}` needs it"
            ))),
        }
    }

    /// A text that must be given.
    pub fn text(&self, key: &str) -> Result<String> {
        let text = self.optional(key)?.filter(|text| !text.is_empty());
        text.ok_or_else(|| Error::new(format!("`{key}` is missing")))
    }

    /// A text that must be given, and must not be shown.
    pub fn secret(&self, key: &str) -> Result<SecretString> {
        self.text(key).map(Into::into)
    }

    /// An HTTP URL, or `default`.
    pub fn url(&self, key: &str, default: Option<&str>) -> Result<url::Url> {
        let text: SecretString = match default.filter(|_| !self.values.contains_key(key)) {
            Some(default) => default.into(),
            None => self.secret(key)?,
        };
        urls::endpoint(text.expose_secret())
            .map_err(|error| Error::new(format!("in `{key}`, {error}")))
    }

    /// A URL that routes are put after, for a service that has its credentials from other keys.
    pub fn base_url(&self, key: &str, default: Option<&str>) -> Result<url::Url> {
        let url = self.base_url_with_login(key, default)?;
        if !url.username().is_empty() || url.password().is_some() {
            return Err(Error::new(format!(
                "`{key}` has a user or a password, which would be ignored; give the credentials \
                 only in their own keys"
            )));
        }
        Ok(url)
    }

    /// A URL that routes are put after. Its user and password are sent by basic authentication.
    pub fn base_url_with_login(&self, key: &str, default: Option<&str>) -> Result<url::Url> {
        urls::base(self.url(key, default)?).map_err(|error| Error::new(format!("`{key}`: {error}")))
    }

    /// A path. If relative, it starts from the policy's folder, or from the current one if it comes
    /// from the environment.
    pub fn path(&self, key: &str) -> Result<PathBuf> {
        self.text(key).map(|path| self.path_in(key, &path))
    }

    /// As [`Settings::path`], for a path that is only part of the text at `key`.
    pub fn path_in(&self, key: &str, path: &str) -> PathBuf {
        let is_from_env = self
            .values
            .get(key)
            .and_then(Value::as_str)
            .is_some_and(|text| text.starts_with("env:"));
        if is_from_env { path.into() } else { self.folder.join(path) }
    }

    /// The setting `timeout`, or ten seconds.
    pub(crate) fn timeout(&self) -> Result<Duration> {
        let Some(text) = self.optional("timeout")? else { return Ok(DEFAULT_TIMEOUT) };
        let timeout =
            text.parse::<jiff::SignedDuration>().ok().filter(|timeout| timeout.is_positive());
        timeout
            .map(jiff::SignedDuration::unsigned_abs)
            .ok_or_else(|| Error::new("`timeout` is not a time; write it as 500ms or 30s"))
    }

    /// True or false, and false if it is not given.
    pub fn flag(&self, key: &str) -> Result<bool> {
        let value = self.values.get(key).map_or(Some(false), Value::as_bool);
        value.ok_or_else(|| Error::new(format!("`{key}` must be true or false")))
    }
}
