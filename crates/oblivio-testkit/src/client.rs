//! An HTTP client that follows no redirect, and to which no status is an error.

use std::fmt;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use serde_json::Value;
use ureq::http::{HeaderMap, Request, request};

/// A request that is being put together.
pub struct Call {
    head: request::Builder,
    body: Option<Vec<u8>>,
}

/// An answer. It displays as a transcript, for the message of an assertion.
#[derive(Debug)]
pub struct Answer {
    /// Its status.
    pub status: u16,
    /// Its body.
    pub bytes: Vec<u8>,
    /// The same as text.
    pub text: String,
    headers: HeaderMap,
    asked: String,
}

impl Call {
    /// A request with no headers and no body.
    pub fn new(method: &str, url: &str) -> Self {
        Self { head: Request::builder().method(method).uri(url), body: None }
    }

    /// The same with one more header.
    pub fn header(self, name: &str, value: &str) -> Self {
        Self { head: self.head.header(name, value), ..self }
    }

    /// The same with `Authorization: Bearer`.
    pub fn bearer(self, token: &str) -> Self {
        self.header("authorization", &format!("Bearer {token}"))
    }

    /// The same with a body, and no word of its type.
    pub fn body(self, body: impl Into<Vec<u8>>) -> Self {
        Self { body: Some(body.into()), ..self }
    }

    /// The same with a body of JSON.
    pub fn json(self, body: Value) -> Self {
        self.header("content-type", "application/json").body(body.to_string())
    }

    /// The same with the fields of a form.
    pub fn form(self, fields: &[(&str, &str)]) -> Self {
        let body =
            url::form_urlencoded::Serializer::new(String::new()).extend_pairs(fields).finish();
        self.header("content-type", "application/x-www-form-urlencoded").body(body)
    }

    /// Sends it, through no proxy.
    pub fn send(self) -> Result<Answer> {
        let config =
            ureq::Agent::config_builder().proxy(None).max_redirects(0).http_status_as_error(false);
        let agent = config.timeout_global(Some(Duration::from_secs(120))).build().new_agent();
        let (head, ()) = self.head.body(())?.into_parts();
        let asked = format!("{} {}", head.method, head.uri);
        let response = match self.body {
            Some(body) => agent.run(Request::from_parts(head, body)),
            None => agent.run(Request::from_parts(head, ())),
        };
        let (head, mut body) =
            response.with_context(|| format!("no answer to {asked}"))?.into_parts();
        let bytes = body.read_to_vec()?;
        Ok(Answer {
            status: head.status.as_u16(),
            text: String::from_utf8_lossy(&bytes).into_owned(),
            bytes,
            headers: head.headers,
            asked,
        })
    }

    /// Sends it, and fails unless the answer has this status.
    pub fn expect(self, status: u16) -> Result<Answer> {
        let answer = self.send()?;
        ensure!(answer.status == status, "wanted {status}, but {answer}");
        Ok(answer)
    }
}

impl Answer {
    /// A header, if it is there.
    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name)?.to_str().ok()
    }

    /// The body, which must be JSON.
    pub fn json(&self) -> Result<Value> {
        serde_json::from_str(&self.text).with_context(|| format!("not JSON: {self}"))
    }

    /// A member of the body, which must be text.
    pub fn member(&self, name: &str) -> Result<String> {
        self.json()?[name]
            .as_str()
            .map(str::to_owned)
            .with_context(|| format!("no `{name}`: {self}"))
    }

    /// Passes the answer on if its body has `words`.
    pub fn saying(self, words: &str) -> Result<Self> {
        ensure!(self.text.contains(words), "wanted {words:?}, but {self}");
        Ok(self)
    }

    /// Fails if its text has `words`.
    pub fn lacking(self, words: &str) -> Result<Self> {
        ensure!(!self.text.contains(words), "it says {words:?}: {self}");
        Ok(self)
    }
}

impl fmt::Display for Answer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} answered {}: {}", self.asked, self.status, self.text)
    }
}
