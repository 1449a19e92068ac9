//! `oblivio serve` on a free port, and tokens to bring to it.

use std::time::SystemTime;

use anyhow::{Context, Result, bail};
use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD as BASE64;
use hmac::{Hmac, KeyInit, Mac};
use serde_json::Value;

use crate::{Call, Output, Project, Running, eventually};

/// A running server. It is killed when this is dropped.
pub struct Serving {
    running: Running,
    /// Such as `http://127.0.0.1:8080`.
    pub url: String,
    /// What it printed once it was ready.
    pub greeting: Value,
}

impl Project {
    /// Runs `command`, which is `serve` or `demo --serve` with any options, and waits until it is ready.
    pub fn serve(&self, command: &str) -> Result<Serving> {
        let mut running =
            self.spawn(command.split(' ').chain(["--listen", "127.0.0.1:0", "--json"]))?;
        let greeting = eventually("the server is ready", || match running.has_ended()? {
            true => Ok(Some(None)),
            false => Ok(serde_json::from_str::<Value>(&running.printed()?.0).ok().map(Some)),
        })?;
        let Some(greeting) = greeting else { bail!("it did not start: {}", running.wait()?) };
        let url = greeting["url"].as_str().context("it printed no URL")?.to_owned();
        Ok(Serving { running, url, greeting })
    }

    /// Makes an API key with these scopes, which are separated by commas.
    pub fn api_key(&self, name: &str, scopes: &str) -> Result<String> {
        let made =
            self.run(["key", "create", name, "--scope", scopes, "--json"])?.ensure_code(0)?;
        Ok(made.json()?["key"].as_str().context("it printed no key")?.to_owned())
    }
}

impl Serving {
    /// A request to it, given as in `GET /healthz`.
    pub fn call(&self, line: &str) -> Call {
        let (method, path) = line.split_once(' ').unwrap_or(("GET", line));
        Call::new(method, &format!("{}{path}", self.url))
    }

    /// What it has logged so far.
    pub fn log(&self) -> Result<String> {
        Ok(self.running.printed()?.1)
    }

    /// Sends SIGTERM, and waits for it to exit with 0.
    pub fn stop(self) -> Result<Output> {
        self.running.terminate()?.wait()?.ensure_code(0)
    }

    /// Its process.
    pub fn into_process(self) -> Running {
        self.running
    }
}

/// The time in seconds since 1970, as a token has it.
pub fn unix_now() -> i64 {
    SystemTime::UNIX_EPOCH.elapsed().map_or(0, |since| since.as_secs() as i64)
}

/// A JWT with these claims, signed with HS256.
pub fn jwt(secret: &str, claims: &Value) -> String {
    let signed = [r#"{"alg":"HS256","typ":"JWT"}"#, &claims.to_string()]
        .map(|part| BASE64.encode(part))
        .join(".");
    let mac = Hmac::<sha2::Sha256>::new_from_slice(secret.as_bytes())
        .expect("HMAC takes a key of any length");
    format!("{signed}.{}", BASE64.encode(mac.chain_update(&signed).finalize().into_bytes()))
}
