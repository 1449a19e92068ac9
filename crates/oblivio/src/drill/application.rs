//! Sends the requests of `[drill]`, and tells a refusal from a failure.

use std::collections::BTreeMap;
use std::time::Duration;

use oblivio_connect::http::{self, Http, Reply};
use oblivio_core::policy::drill::{CREDENTIAL, Drill, LOGIN, PASSWORD, Request, placeholders};
use secrecy::{ExposeSecret, SecretString};
use serde_json::Value as Json;

use super::DrillAccount;
use crate::config::secret;
use crate::error::{Error, Result};

/// A staging system may have to wake up first.
const TIMEOUT: Duration = Duration::from_secs(30);

pub(super) struct Application<'a> {
    drill: &'a Drill,
    base: String,
    http: Http,
}

/// A token, or the value of a `Cookie` header.
pub(super) struct Credential(SecretString);

/// What the application made of a request.
pub(super) struct Response {
    pub status: u16,
    /// In words, which quote nothing of the request or of the answer's body.
    pub seen: String,
}

impl Response {
    pub fn is_success(&self) -> bool {
        (200..300).contains(&self.status)
    }
}

impl<'a> Application<'a> {
    /// Fails for a setting that is missing or malformed.
    pub fn new(drill: &'a Drill) -> Result<Self> {
        let url = secret(&drill.url, "the staging application's URL")?;
        let url = http::endpoint(url.expose_secret())
            .and_then(http::base)
            .map_err(|error| Error::input(format!("`url` in [drill]: {error}")))?;
        let http = Http::new(TIMEOUT)?;
        for request in [&drill.sign_in, &drill.sign_out, &drill.read] {
            for (header, text) in &request.headers {
                let setting = header_setting(text)?;
                let value = setting.as_ref().map_or(text.as_str(), |it| it.expose_secret().trim());
                if http.client.get(url.clone()).header(header, value).build().is_err() {
                    return Err(Error::input(format!(
                        "the header `{header}` of `{}` has a character that HTTP does not allow \
                         there; remove it",
                        request.name
                    )));
                }
            }
        }
        Ok(Self { drill, base: url.as_str().trim_end_matches('/').to_owned(), http })
    }

    pub fn uses_cookies(&self) -> bool {
        self.drill.token.is_none()
    }

    /// Also gives the credential, unless the answer is a 4xx or has none.
    pub async fn sign_in(&self, account: &DrillAccount) -> Result<(Response, Option<Credential>)> {
        let (answer, reply) = self.send(&self.drill.sign_in, account, None).await?;
        let credential = match &self.drill.token {
            Some(pointer) => reply.value().pointer(pointer).and_then(Json::as_str).map(Into::into),
            None => Some(cookies(&reply)),
        };
        let credential = credential.filter(|text: &String| !text.is_empty() && answer.status < 400);
        Ok((answer, credential.map(|text| Credential(text.into()))))
    }

    pub async fn sign_out(&self, account: &DrillAccount, with: &Credential) -> Result<Response> {
        Ok(self.send(&self.drill.sign_out, account, Some(with)).await?.0)
    }

    pub async fn read(
        &self,
        account: &DrillAccount,
        with: Option<&Credential>,
    ) -> Result<Response> {
        Ok(self.send(&self.drill.read, account, with).await?.0)
    }

    /// One try, since a repeated sign-out would be refused. An answer that says nothing about the
    /// account is an `Err`.
    async fn send(
        &self,
        request: &Request,
        account: &DrillAccount,
        credential: Option<&Credential>,
    ) -> Result<(Response, Reply)> {
        let name = request.name;
        let credential = credential.map(|credential| credential.0.expose_secret());
        let value = |placeholder: &str| match placeholder {
            LOGIN => account.login.as_str(),
            PASSWORD => account.password.expose_secret(),
            _ => credential.unwrap_or("none"),
        };
        let plain = |text: &str| fill(text, |placeholder| Ok(value(placeholder).to_owned()));
        let path = fill(&request.path, |placeholder| Ok(http::segment(value(placeholder))?))?;
        let method = request.method.parse().map_err(|_| Error::input("unknown method"))?;
        let mut builder = self.http.client.request(method, format!("{}{path}", self.base));
        for (header, text) in &request.headers {
            builder = match header_setting(text)? {
                Some(setting) => builder.header(header, setting.expose_secret().trim()),
                None => builder.header(header, plain(text)?),
            };
        }
        let is_placed = request.headers.iter().any(|(_, text)| text.contains(CREDENTIAL));
        builder = match credential.filter(|_| !is_placed) {
            Some(cookies) if self.uses_cookies() => builder.header("cookie", cookies),
            Some(token) => builder.bearer_auth(token),
            None => builder,
        };
        if let Some(json) = &request.json {
            let mut json = json.clone();
            fill_json(&mut json, &plain)?;
            builder = builder.json(&json);
        }
        if let Some(form) = &request.form {
            let fields = form.iter().map(|(field, text)| Ok((field, plain(text)?)));
            builder = builder.form(&fields.collect::<Result<Vec<_>>>()?);
        }
        let reply = self.http.send_once(builder).await;
        let reply = reply.map_err(|error| Error::from(error).within(name))?;
        let (status, seen) = (reply.status.as_u16(), format!("`{name}` answered {}", reply.status));
        match status {
            408 | 429 | 500.. => Err(Error::failed(format!("{seen}, which is no refusal"))),
            _ => Ok((Response { status, seen }, reply)),
        }
    }
}

/// A header's value, if it is `env:NAME`.
fn header_setting(text: &str) -> Result<Option<SecretString>> {
    text.starts_with("env:").then(|| secret(text, "the value of a header in [drill]")).transpose()
}

/// In one pass, so that a value that looks like a placeholder stays as it is.
fn fill(text: &str, value: impl Fn(&str) -> Result<String>) -> Result<String> {
    let (mut filled, mut done) = (String::new(), 0);
    for (at, placeholder) in placeholders(text) {
        filled.push_str(&text[done..at]);
        filled.push_str(&value(placeholder)?);
        done = at + placeholder.len();
    }
    Ok(filled + &text[done..])
}

fn fill_json(json: &mut Json, fill: &impl Fn(&str) -> Result<String>) -> Result<()> {
    match json {
        Json::String(text) => fill(text).map(|filled| *text = filled),
        Json::Array(items) => items.iter_mut().try_for_each(|item| fill_json(item, fill)),
        Json::Object(members) => members.values_mut().try_for_each(|item| fill_json(item, fill)),
        _ => Ok(()),
    }
}

/// What a browser would send back. Of two with one name the later counts.
fn cookies(reply: &Reply) -> String {
    let lines = reply.headers.get_all("set-cookie").iter().filter_map(|line| line.to_str().ok());
    let jar: BTreeMap<_, _> =
        lines.filter_map(|line| line.split(';').next()?.trim().split_once('=')).collect();
    let set = jar.iter().filter(|(_, value)| !value.is_empty());
    Vec::from_iter(set.map(|(name, value)| format!("{name}={value}"))).join("; ")
}
