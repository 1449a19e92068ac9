//! The request that a step makes.

use reqwest::header::CONTENT_LENGTH;
use reqwest::{Method, RequestBuilder, Url};
use serde_json::{Map, Value};

use crate::http::{Http, segment, under};
use crate::{Error, Result, Settings};

const ID: &str = "{id}";
const METHODS: [Method; 5] =
    [Method::GET, Method::POST, Method::PUT, Method::PATCH, Method::DELETE];

type Table = Map<String, Value>;

pub(super) struct Route {
    pub method: Method,
    path: String,
    body: Option<Value>,
}

/// A step's request if the policy changes nothing.
pub(super) struct Defaults {
    pub method: &'static str,
    pub path: &'static str,
    pub body: Option<Value>,
}

impl Defaults {
    pub fn new(method: &'static str, path: &'static str) -> Self {
        Self { method, path, body: None }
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

impl Route {
    /// The default method, path and body, each replaced by what the policy gives.
    pub(super) fn read(
        key: &str,
        lines: Option<&Table>,
        Defaults { method, path, body }: Defaults,
    ) -> Result<Self> {
        let given = |name: &str| lines.and_then(|lines| lines.get(name));
        let wrong = |name: &str, what: &str| Error::new(format!("`{key}.{name}` must be {what}"));
        let method = given("method").map_or(Some(method), Value::as_str).unwrap_or_default();
        let method = METHODS.into_iter().find(|known| known.as_str().eq_ignore_ascii_case(method));
        let path = given("path").map_or(Some(path), Value::as_str);
        let path = path.filter(|path| path.starts_with('/') && !path.contains('#'));
        let route = Self {
            method: method.ok_or_else(|| wrong("method", "GET, POST, PUT, PATCH or DELETE"))?,
            path: path.ok_or_else(|| wrong("path", "a path such as \"/users/{id}\""))?.to_owned(),
            body: match given("body") {
                Some(Value::Bool(false)) => None,
                Some(body @ (Value::Object(_) | Value::Array(_))) => Some(body.clone()),
                Some(_) => return Err(wrong("body", "a table, a list, or false for none")),
                None => body,
            },
        };
        let is_in_body = route.body.as_ref().is_some_and(|body| fill(body, "") != *body);
        if !route.path.contains(ID) && !is_in_body {
            return Err(Error::new(format!(
                "`{key}` names no user, and could affect every user; put {ID} in its path or body"
            )));
        }
        Ok(route)
    }

    pub(super) fn request(&self, http: &Http, base: &Url, id: &str) -> Result<RequestBuilder> {
        let url = under(base, &self.path.replace(ID, &segment(id)?));
        let request = http.client.request(self.method.clone(), url);
        Ok(match &self.body {
            Some(body) => request.json(&fill(body, id)),
            None if matches!(self.method, Method::GET | Method::DELETE) => request,
            // Some proxies answer 411 without it.
            None => request.header(CONTENT_LENGTH, 0),
        })
    }
}

fn fill(template: &Value, id: &str) -> Value {
    match template {
        Value::String(text) => text.replace(ID, id).into(),
        Value::Array(items) => items.iter().map(|item| fill(item, id)).collect(),
        Value::Object(fields) => {
            fields.iter().map(|(name, value)| (name.clone(), fill(value, id))).collect()
        }
        other => other.clone(),
    }
}
