//! The request that a step makes.

use std::collections::BTreeMap;

use reqwest::header::CONTENT_LENGTH;
use reqwest::{Method, RequestBuilder, Url};
use secrecy::SecretString;
use serde_json::{Map, Value};

use super::placeholders::{FOUND, ID, JOB, Placeholder, Values, fill};
use crate::http::{Http, segment, under};
use crate::{Error, Result, Settings};

const METHODS: [Method; 5] =
    [Method::GET, Method::POST, Method::PUT, Method::PATCH, Method::DELETE];

pub(super) type Table = Map<String, Value>;

pub(super) struct Route {
    method: Method,
    path: String,
    body: Option<Value>,
    /// The placeholder that says whom or what it is about.
    about: &'static str,
}

/// A step's request if the policy changes nothing.
pub(super) struct Defaults {
    pub method: &'static str,
    pub path: &'static str,
    pub body: Option<Value>,
    pub about: &'static str,
}

impl Defaults {
    pub fn new(method: &'static str, path: &'static str) -> Self {
        Self { method, path, body: None, about: ID }
    }
}

/// The table at `key`, which may have a route's keys and those in `more`.
pub(super) fn table<'a>(
    settings: &'a Settings,
    key: &str,
    more: &[&str],
) -> Result<Option<&'a Table>> {
    let Some(value) = settings.values.get(key) else { return Ok(None) };
    let known = [&["method", "path", "body"][..], more].concat();
    match value.as_object() {
        Some(table) if table.keys().all(|name| known.contains(&name.as_str())) => Ok(Some(table)),
        _ => Err(Error::new(format!("`{key}` must be a table of `{}`", known.join("`, `")))),
    }
}

/// The table at `key`, whose values are texts that may be written as `env:NAME`, or whole numbers.
pub(super) fn texts(settings: &Settings, key: &str) -> Result<BTreeMap<String, SecretString>> {
    let Some(value) = settings.values.get(key) else { return Ok(BTreeMap::new()) };
    let wrong = || Error::new(format!("`{key}` must be a table, as in {{ name = \"env:NAME\" }}"));
    let mut values = value.as_object().ok_or_else(wrong)?.clone();
    values.values_mut().filter(|it| it.is_i64()).for_each(|it| *it = it.to_string().into());
    let table = Settings { values, ..Settings::default() };
    table.values.keys().map(|name| Ok((name.clone(), table.secret(name)?))).collect()
}

impl Route {
    /// The default method, path and body, each replaced by what the policy gives.
    pub fn read(
        key: &str,
        lines: Option<&Table>,
        Defaults { method, path, body, about }: Defaults,
        values: &Values,
    ) -> Result<Self> {
        let given = |name: &str| lines.and_then(|lines| lines.get(name));
        let wrong = |name: &str, what: &str| Error::new(format!("`{key}.{name}` must be {what}"));
        let method = given("method").map_or(Some(method), Value::as_str).unwrap_or_default();
        let method = METHODS.into_iter().find(|known| known.as_str().eq_ignore_ascii_case(method));
        let path = given("path").map_or(Some(path), Value::as_str);
        let path = path.filter(|path| path.starts_with('/') && !path.contains('#'));
        let example = || format!("a path such as \"/users/{{{about}}}\"");
        let route = Self {
            method: method.ok_or_else(|| wrong("method", "GET, POST, PUT, PATCH or DELETE"))?,
            path: path.ok_or_else(|| wrong("path", &example()))?.to_owned(),
            body: match given("body") {
                Some(Value::Bool(false)) => None,
                Some(body @ (Value::Object(_) | Value::Array(_))) => Some(body.clone()),
                Some(_) => return Err(wrong("body", "a table, a list, or false for none")),
                None => body,
            },
            about,
        };
        route.ensure_fillable(key, values).map(|()| route)
    }

    /// A request that only asks, and that has no default.
    pub fn read_question(
        key: &str,
        lines: &Table,
        about: &'static str,
        values: &Values,
    ) -> Result<Self> {
        let defaults = Defaults { about, ..Defaults::new("GET", "") };
        let route = Self::read(key, Some(lines), defaults, values)?;
        match route.method {
            Method::GET | Method::POST => Ok(route),
            _ => {
                Err(Error::new(format!("`{key}` must change nothing; its `method` is GET or POST")))
            }
        }
    }

    /// Each with whether it is in the path.
    fn placeholders(&self) -> impl Iterator<Item = (Placeholder<'_>, bool)> {
        let in_body = self.body.iter().flat_map(strings).flat_map(Placeholder::all_in);
        Placeholder::all_in(&self.path).map(|it| (it, true)).chain(in_body.map(|it| (it, false)))
    }

    fn ensure_fillable(&self, key: &str, values: &Values) -> Result<()> {
        let about = self.about;
        if self.placeholders().all(|(it, _)| it.name != about) {
            return Err(Error::new(format!(
                "`{key}` names no user, and could affect every user; put {{{about}}} in its path \
                 or body"
            )));
        }
        for (placeholder, is_in_path) in self.placeholders() {
            let Placeholder { text, name, .. } = placeholder;
            if placeholder.apply("").is_none() {
                return Err(Error::new(format!(
                    "in `{key}`, {text} has an unknown function; use lower, md5, sha1 or sha256"
                )));
            }
            // In a body, a plain word in braces can be GraphQL.
            let is_meant =
                is_in_path || placeholder.has_functions() || [ID, FOUND, JOB].contains(&name);
            if is_meant && name != about && values.get(name).is_none() {
                return Err(Error::new(format!(
                    "in `{key}`, {text} has no value; write {{{about}}}, or a name from `values`"
                )));
            }
        }
        Ok(())
    }

    pub fn request(
        &self,
        http: &Http,
        base: &Url,
        values: &Values,
        id: &str,
    ) -> Result<RequestBuilder> {
        let value_of = |name: &str| if name == self.about { Some(id) } else { values.get(name) };
        let url = under(base, &fill(&self.path, &value_of, segment)?);
        let request = http.client.request(self.method.clone(), url);
        Ok(match &self.body {
            Some(body) => request.json(&fill_body(body, &value_of)?),
            None if matches!(self.method, Method::GET | Method::DELETE) => request,
            // Some proxies answer 411 without it.
            None => request.header(CONTENT_LENGTH, 0),
        })
    }
}

/// Every text in `value`.
pub(super) fn strings(value: &Value) -> Vec<&str> {
    match value {
        Value::String(text) => vec![text],
        Value::Array(items) => items.iter().flat_map(strings).collect(),
        Value::Object(fields) => fields.values().flat_map(strings).collect(),
        _ => Vec::new(),
    }
}

fn fill_body<'v>(template: &Value, value_of: &dyn Fn(&str) -> Option<&'v str>) -> Result<Value> {
    match template {
        Value::String(text) => fill(text, value_of, |it| Ok(it.to_owned())).map(Into::into),
        Value::Array(items) => items.iter().map(|item| fill_body(item, value_of)).collect(),
        Value::Object(fields) => {
            fields.iter().map(|(name, it)| Ok((name.clone(), fill_body(it, value_of)?))).collect()
        }
        other => Ok(other.clone()),
    }
}
