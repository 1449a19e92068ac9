//! Mailpit: an SMTP server whose mail can be read over HTTP.

use std::cell::Cell;

use anyhow::Result;
use serde_json::Value;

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
    /// Starts one that asks for a password. None if its tests are skipped.
    pub fn start() -> Result<Option<Self>> {
        if !is_installed("Mailpit", "mailpit") {
            return Ok(None);
        }
        let smtp_port = Cell::new(0);
        let recipe = |port| {
            smtp_port.set(free_port()?);
            let serve = format!(
                "{} --smtp 127.0.0.1:{} --listen 127.0.0.1:{port} --database mail.db --disable-version-check \
                 --smtp-disable-rdns --smtp-auth-file users --smtp-auth-allow-insecure",
                shell_word("mailpit")?,
                smtp_port.get()
            );
            Ok(Recipe {
                files: vec![("users", "oblivio:mail-password".to_owned())],
                prepare: "true".to_owned(),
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
