//! Headless Chromium, driven through WebDriver. It can reach only this machine.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde_json::{Value, json};

use super::programs::{find_program, shell_word};
use super::service::{answers, is_installed};
use super::supervisor::{Recipe, Supervised};
use crate::{Call, eventually};

const ARGUMENTS: [&str; 11] = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-proxy-server",
    "--hide-scrollbars",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
    // It then ends when its driver does.
    "--remote-debugging-pipe",
];

const HEIGHT: u32 = 720;

/// A browser with one window and an empty profile.
pub struct Browser {
    session: String,
    driver: Supervised,
}

fn post(url: &str, body: Value) -> Result<Value> {
    Ok(Call::new("POST", url).json(body).expect(200)?.json()?["value"].take())
}

impl Browser {
    /// The keys that have no letter, for [`Browser::press`].
    pub const TAB: &str = "\u{e004}";
    /// As [`Browser::TAB`].
    pub const ENTER: &str = "\u{e007}";

    /// Starts one. None if its tests are skipped.
    pub fn start() -> Result<Option<Self>> {
        if !["chromium", "chromedriver", "test-axe"]
            .iter()
            .all(|program| is_installed("Chromium", program))
        {
            return Ok(None);
        }
        let recipe = |port| {
            let serve = format!(
                "env HOME=\"$PWD\" TMPDIR=\"$PWD\" {} --port={port}",
                shell_word("chromedriver")?
            );
            Ok(Recipe { files: Vec::new(), prepare: "true".to_owned(), serve })
        };
        let driver = Supervised::start(recipe, |driver| answers(driver.port(), "/status"))?;
        // Root's tests run in containers, where its sandbox cannot start.
        let unconfined = rustix::process::geteuid().is_root().then_some("--no-sandbox");
        let options = json!({ "binary": find_program("chromium"), "args": Vec::from_iter(ARGUMENTS.into_iter().chain(unconfined)) });
        let wanted =
            json!({ "goog:chromeOptions": options, "goog:loggingPrefs": { "browser": "ALL" } });
        let url = format!("http://127.0.0.1:{}/session", driver.port());
        let session = post(&url, json!({ "capabilities": { "alwaysMatch": wanted } }))?;
        let session = format!("{url}/{}", session["sessionId"].as_str().context("no session")?);
        Ok(Some(Self { session, driver }))
    }

    fn post(&self, path: &str, body: Value) -> Result<Value> {
        post(&format!("{}/{path}", self.session), body)
    }

    /// Sends a command of the DevTools protocol.
    pub fn devtools(&self, command: &str, params: Value) -> Result<Value> {
        self.post("goog/cdp/execute", json!({ "cmd": command, "params": params }))
    }

    /// Loads a page.
    pub fn open(&self, url: &str) -> Result<()> {
        self.post("url", json!({ "url": url })).map(drop)
    }

    /// The value of a JavaScript expression in the page, once it is no promise any more.
    pub fn evaluate(&self, expression: &str) -> Result<Value> {
        self.post("execute/sync", json!({ "script": format!("return {expression}"), "args": [] }))
    }

    /// The page's text as it is shown.
    pub fn text(&self) -> Result<String> {
        Ok(self.evaluate("document.body?.innerText")?.as_str().unwrap_or_default().to_owned())
    }

    /// The page's address.
    pub fn url(&self) -> Result<String> {
        Ok(self.evaluate("location.href")?.as_str().unwrap_or_default().to_owned())
    }

    /// Waits until the page shows `words`.
    pub fn sees(&self, words: &str) -> Result<()> {
        // A script fails if the page is replaced under it.
        let seen = eventually(words, || {
            Ok(self.text().is_ok_and(|text| text.contains(words)).then_some(()))
        });
        seen.with_context(|| self.text().unwrap_or_default())
    }

    /// Clicks the last link, button, label or summary that is shown and has `words`.
    pub fn click(&self, words: &str) -> Result<()> {
        let element = self.evaluate(&format!(
            "[...document.querySelectorAll('a, button, label, summary')]
                .findLast(it => it.checkVisibility() && it.innerText.includes({}))",
            json!(words)
        ))?;
        let id = element.as_object().and_then(|element| element.values().next()?.as_str());
        let id = id.with_context(|| {
            format!("nothing to click says {words:?}: {}", self.text().unwrap_or_default())
        })?;
        self.post(&format!("element/{id}/click"), json!({})).map(drop)
    }

    /// Types into whatever has the focus.
    pub fn press(&self, keys: &str) -> Result<()> {
        let strokes = keys
            .chars()
            .flat_map(|key| ["keyDown", "keyUp"].map(|way| json!({ "type": way, "value": key })));
        let keyboard =
            json!({ "type": "key", "id": "keyboard", "actions": Vec::from_iter(strokes) });
        self.post("actions", json!({ "actions": [keyboard] })).map(drop)
    }

    fn resize(&self, width: Value, height: Value) -> Result<()> {
        let size =
            json!({ "width": width, "height": height, "deviceScaleFactor": 1, "mobile": false });
        self.devtools("Emulation.setDeviceMetricsOverride", size).map(drop)
    }

    /// Gives the window this width, and a light or a dark scheme.
    pub fn emulate(&self, width: u32, scheme: &str) -> Result<()> {
        self.resize(width.into(), HEIGHT.into())?;
        let features = json!([{ "name": "prefers-color-scheme", "value": scheme }]);
        self.devtools("Emulation.setEmulatedMedia", json!({ "features": features })).map(drop)
    }

    /// Has it ask for these languages, as in `de-DE,de`.
    pub fn prefer_language(&self, tags: &str) -> Result<()> {
        let agent = self.evaluate("navigator.userAgent")?;
        self.devtools(
            "Emulation.setUserAgentOverride",
            json!({ "userAgent": agent, "acceptLanguage": tags }),
        )
        .map(drop)
    }

    /// Has it save what it downloads, and returns the folder. It may be unable to reach a test's own.
    pub fn save_downloads(&self) -> Result<PathBuf> {
        let folder = self.driver.folder().to_owned();
        self.devtools(
            "Browser.setDownloadBehavior",
            json!({ "behavior": "allow", "downloadPath": folder }),
        )
        .map(|_| folder)
    }

    /// The whole page, as a PNG.
    pub fn screenshot(&self) -> Result<Vec<u8>> {
        // The window grows instead, since a capture beyond it resets the size of text.
        let width = self.evaluate("innerWidth")?;
        self.resize(
            width.clone(),
            self.evaluate("Math.min(document.documentElement.scrollHeight, 8000)")?,
        )?;
        let shot = self.devtools("Page.captureScreenshot", json!({}))?;
        self.resize(width, HEIGHT.into())?;
        Ok(BASE64_STANDARD.decode(shot["data"].as_str().context("no picture")?)?)
    }

    /// Fails if, since the last call, a page's own content policy has kept anything out.
    pub fn ensure_nothing_was_blocked(&self) -> Result<()> {
        let log = self.post("se/log", json!({ "type": "browser" }))?.to_string();
        ensure!(!log.contains("Content Security Policy"), "{log}");
        Ok(())
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        let _ = Call::new("DELETE", &self.session).send();
    }
}
