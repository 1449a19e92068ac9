//! Zoë at the notebook's page, and the troubles of her network.

use std::ops::Deref;

use anyhow::{Context, Result};
use oblivio_testkit::{Browser, eventually};
use serde_json::{Value, json};

use crate::device::Device;
use crate::fixture::Notebook;

pub const HANDLE: &str = "<b>Zoë</b> \"Z\"";

/// A script that gives the values of every IndexedDB store, by the store's name.
pub const STORED: &str = "(async () => {
    const result = request => new Promise((onsuccess, onerror) => Object.assign(request, { onsuccess, onerror }))
        .then(() => request.result);
    const stored = {};
    for (const { name } of await indexedDB.databases()) {
        const database = await result(indexedDB.open(name));
        for (const store of database.objectStoreNames)
            stored[store] = await result(database.transaction(store).objectStore(store).getAll());
        database.close();
    }
    return stored;
})()";

pub struct Visit(Browser);

impl Deref for Visit {
    type Target = Browser;

    fn deref(&self) -> &Browser {
        &self.0
    }
}

impl Notebook {
    /// Another device of the visitor's.
    pub fn zoe(&self) -> Result<Device> {
        self.sign_in("zoe", HANDLE).map(Device::of)
    }

    /// Returns the row's id.
    pub fn wait_for_row(&self, device: &Device, field: &str, value: &str) -> Result<String> {
        eventually(&format!("a row's {field} is {value:.80}"), || {
            let row = self.rows(device)?.into_iter().find(|(_, row)| row[field] == value);
            Ok(row.and_then(|(key, _)| Some(key.split_once('/')?.1.to_owned())))
        })
    }
}

impl Visit {
    /// None if the tests in a browser are skipped.
    pub fn start() -> Result<Option<Self>> {
        Ok(Browser::start()?.map(Self))
    }

    /// Signs in to an account that exists, and waits for its rows.
    pub fn arrive(&self, notebook: &Notebook, pane: &str) -> Result<()> {
        self.open(&format!("{}/#/{pane}", notebook.url))?;
        self.sign_in()?;
        self.sees("Saved")
    }

    pub fn sign_in(&self) -> Result<()> {
        self.enter("Who you are", "zoe")
    }

    pub fn sign_up(&self) -> Result<()> {
        self.enter("Handle", HANDLE)?;
        self.sees("No notes yet")?;
        self.sees(HANDLE)
    }

    /// Waits for the view with these words, and looks it over.
    pub fn look(&self, name: &str, words: &str) -> Result<()> {
        self.sees(words)?;
        self.inspect(&format!("notebook-{name}"))
    }

    pub fn until(&self, condition: &str) -> Result<()> {
        // A script fails if the page is replaced under it.
        let holds = || self.evaluate(condition).is_ok_and(|it| it == true);
        let waited = eventually(condition, || Ok(holds().then_some(())));
        waited.with_context(|| self.text().unwrap_or_default())
    }

    pub fn sees_no(&self, words: &str) -> Result<()> {
        self.until(&format!("!document.body.innerText.includes({})", json!(words)))
    }

    /// Waits until the fields that match have these values.
    pub fn sees_values(&self, selector: &str, values: Value) -> Result<()> {
        let shown = format!("[...document.querySelectorAll('{selector}')].map(it => it.value)");
        self.until(&format!("JSON.stringify({shown}) === JSON.stringify({values})"))
    }

    pub fn reload(&self) -> Result<()> {
        self.evaluate("void (window.isOld = true, location.reload())")?;
        self.until("!window.isOld")
    }

    /// A test is so quick that the page would take its next click for the double of its last.
    fn click_on_nothing(&self) -> Result<()> {
        self.evaluate("document.body.dispatchEvent(new MouseEvent('click', { detail: 1 }))")
            .map(drop)
    }

    /// As [`Browser::click`], after scrolling the control clear of the messages.
    pub fn click(&self, words: &str) -> Result<()> {
        self.click_on_nothing()?;
        self.evaluate(&format!(
            "[...document.querySelectorAll('a, button, label')]
                .findLast(it => it.checkVisibility() && it.innerText.includes({}))
                ?.scrollIntoView({{ block: 'center' }})",
            json!(words)
        ))?;
        self.0.click(words)
    }

    /// Clicks what has these words, once it is there.
    pub fn tap(&self, words: &str) -> Result<()> {
        self.sees(words)?;
        self.click(words)
    }

    /// Two clicks in one place, whatever is there by the second. A mouse counts them, and some
    /// touch screens do not.
    pub fn tap_twice(&self, selector: &str, is_counted: bool) -> Result<()> {
        self.click_on_nothing()?;
        let mut event = self.evaluate(&format!(
            "(it => (it.scrollIntoView({{ block: 'center' }}), it = it.getBoundingClientRect(),
                {{ x: it.x + it.width / 2, y: it.y + it.height / 2, button: 'left' }}))
             (document.querySelector('{selector}'))"
        ))?;
        // The events carry their own time, so that a busy machine does not part them.
        event["timestamp"] = self.evaluate("Date.now() / 1000")?;
        for count in [1, 1 + u8::from(is_counted)] {
            for kind in ["mousePressed", "mouseReleased"] {
                (event["type"], event["clickCount"]) = (json!(kind), json!(count));
                self.devtools("Input.dispatchMouseEvent", event.clone())?;
            }
        }
        Ok(())
    }

    pub fn confirm(&self, button: &str, agreement: &str) -> Result<()> {
        self.tap(button)?;
        self.tap(agreement)
    }

    /// Types into the field with this label, once it is there.
    pub fn fill(&self, label: &str, text: &str) -> Result<()> {
        self.tap(label)?;
        self.press(text)
    }

    pub fn enter(&self, label: &str, text: &str) -> Result<()> {
        self.fill(label, &format!("{text}{}", Browser::ENTER))
    }

    /// Pastes at the end of the field's text.
    pub fn append(&self, selector: &str, text: &str) -> Result<()> {
        self.evaluate(&format!(
            "(it => (it.focus(), it.setSelectionRange(1e9, 1e9)))(document.querySelector('{selector}'))"
        ))?;
        self.devtools("Input.insertText", json!({ "text": text })).map(drop)
    }

    pub fn publish(&self, title: &str, text: &str) -> Result<()> {
        self.fill("Title", title)?;
        self.fill("Text", text)?;
        self.click("Publish")
    }

    pub fn delete_account(&self) -> Result<()> {
        self.tap("Account")?;
        self.confirm("Delete account", "Delete my account")
    }

    /// Has every request fail whose URL matches one of these patterns.
    pub fn block(&self, patterns: &[&str]) -> Result<()> {
        self.devtools("Network.enable", json!({}))?;
        self.devtools("Network.setBlockedURLs", json!({ "urls": patterns }))?;
        // It ends a pull that is waiting, or a pause between two tries.
        self.evaluate("dispatchEvent(new Event('online'))").map(drop)
    }

    pub fn go_offline(&self) -> Result<()> {
        self.block(&["*/api/*", "*/sync/*"])?;
        self.sees("Offline")
    }

    pub fn go_online(&self) -> Result<()> {
        self.block(&[])
    }

    /// The next `POST` to `path` reaches the notebook, and its answer does not reach the page.
    pub fn lose_answer(&self, path: &str) -> Result<()> {
        self.intercept(path, "real(url, { ...request, signal: null }).then(() => Response.error())")
    }

    /// The next `POST` to `path` never ends.
    pub fn hang(&self, path: &str) -> Result<()> {
        self.intercept(path, "new Promise((_, fail) => request.signal.onabort = fail)")
    }

    fn intercept(&self, path: &str, answer: &str) -> Result<()> {
        self.evaluate(&format!(
            "void (real => window.fetch = (url, request) =>
                url === '{path}' && request.method === 'POST'
                    ? (window.fetch = real, {answer}) : real(url, request))(window.fetch.bind(window))"
        ))
        .map(drop)
    }

    /// Limits IndexedDB, as a disk that fills up does.
    pub fn limit_storage(&self, notebook: &Notebook, bytes: u32) -> Result<()> {
        let quota = json!({ "origin": notebook.url, "quotaSize": bytes });
        self.devtools("Storage.overrideQuotaForOrigin", quota).map(drop)
    }

    /// Which of the traces the page or the browser holds, whether they are shown or not.
    pub fn holds<'a>(&self, traces: &[&'a str]) -> Result<Vec<&'a str>> {
        let held = self.evaluate(&format!(
            "{STORED}.then(stored => [
                JSON.stringify(stored),
                document.documentElement.outerHTML,
                ...[...document.querySelectorAll('input, textarea')].map(it => it.value),
                ...Object.entries(localStorage), ...Object.entries(sessionStorage),
            ].join())"
        ))?;
        let held = held.as_str().context("no text")?;
        Ok(traces.iter().copied().filter(|trace| held.contains(trace)).collect())
    }
}
