//! Mailpit: an SMTP server whose mail can be read over HTTP.

use std::cell::Cell;
use std::path::PathBuf;

use anyhow::Result;
use serde_json::Value;

use super::certificate;
use super::programs::shell_word;
use super::service::{answers, is_installed};
use super::supervisor::{Recipe, Supervised, free_port};
use crate::{Call, eventually};

/// A mail server of one test's own.
pub struct Mailpit {
    server: Supervised,
    smtp_port: u16,
}

impl Mailpit {
    /// Starts one that asks for a password, and has no TLS. None if its tests are skipped.
    pub fn start() -> Result<Option<Self>> {
        Self::with("true", "--smtp-auth-allow-insecure")
    }

    /// The same, but it takes nothing before STARTTLS or, with `from_the_start`, speaks only TLS.
    /// Its [certificate](Mailpit::certificate) is for `localhost`.
    pub fn start_with_tls(from_the_start: bool) -> Result<Option<Self>> {
        if !is_installed("Mailpit with TLS", "openssl") {
            return Ok(None);
        }
        let prepare = certificate::command()?;
        let required = if from_the_start { "tls" } else { "starttls" };
        let options = "--smtp-tls-cert server.crt --smtp-tls-key server.key --smtp-require";
        Self::with(&prepare, &format!("{options}-{required}"))
    }

    fn with(prepare: &str, options: &str) -> Result<Option<Self>> {
        if !is_installed("Mailpit", "mailpit") {
            return Ok(None);
        }
        let smtp_port = Cell::new(0);
        let recipe = |port| {
            smtp_port.set(free_port()?);
            let serve = format!(
                "{} --smtp 127.0.0.1:{} --listen 127.0.0.1:{port} --database mail.db --disable-version-check \
                 --smtp-disable-rdns --smtp-auth-file users {options}",
                shell_word("mailpit")?,
                smtp_port.get()
            );
            Ok(Recipe {
                files: vec![("users", "oblivio:mail-password".to_owned()), certificate::config()],
                prepare: prepare.to_owned(),
                serve,
            })
        };
        let server = Supervised::start(recipe, |server| answers(server.port(), "/readyz"))?;
        Ok(Some(Self { server, smtp_port: smtp_port.get() }))
    }

    /// Its URL for `[mail]`, with the password.
    pub fn url(&self) -> String {
        format!("smtp://oblivio:mail-password@127.0.0.1:{}", self.smtp_port)
    }

    /// The file of its certificate, which has signed itself.
    pub fn certificate(&self) -> PathBuf {
        self.server.folder().join("server.crt")
    }

    /// The `Received` header of the last mail, which begins with the name that its sender greeted with.
    pub fn received(&self) -> Result<String> {
        Ok(self.api("message/latest/headers")?["Received"][0]
            .as_str()
            .unwrap_or_default()
            .to_owned())
    }

    fn api(&self, path: &str) -> Result<Value> {
        Call::new("GET", &format!("http://127.0.0.1:{}/api/v1/{path}", self.server.port()))
            .expect(200)?
            .json()
    }

    /// Every mail so far, the oldest first, as Mailpit gives it: with `To`, `Subject` and `Text`.
    pub fn mails(&self) -> Result<Vec<Value>> {
        let list = self.api("messages")?;
        let ids = list["messages"]
            .as_array()
            .into_iter()
            .flatten()
            .rev()
            .filter_map(|mail| mail["ID"].as_str());
        ids.map(|id| self.api(&format!("message/{id}"))).collect()
    }

    /// Waits for the mail with this number, counted from 1.
    pub fn mail(&self, number: usize) -> Result<Value> {
        eventually("a mail came", || Ok(self.mails()?.into_iter().nth(number - 1)))
    }
}
