//! What the tests of both recipes' pages ask of a browser.

use std::time::Duration;

use anyhow::{Context, Result, ensure};
use oblivio::Timestamp;
use oblivio_testkit::{Browser, Project};
use serde_json::json;

pub const UNDO: &str = "Keep my account";
/// A window that is no whole number of days.
pub const SHORT_WINDOW: &str = "[lifecycle]\ncancel_window = '36h'";

/// A browser in India, whose offset is no whole number of hours.
pub fn browser() -> Result<Option<Browser>> {
    let Some(browser) = Browser::start()? else { return Ok(None) };
    browser.devtools("Emulation.setTimezoneOverride", json!({ "timezoneId": "Asia/Kolkata" }))?;
    browser.devtools("Emulation.setLocaleOverride", json!({ "locale": "en-US" }))?;
    Ok(Some(browser))
}

/// When the first account's window ends.
pub fn due_at(project: &Project) -> Result<Timestamp> {
    let status = project.run_line("status 1 --json")?.json()?;
    Ok(status["due_at"].as_str().context("it has no case")?.parse()?)
}

/// A time as that browser shows it, with the seconds dropped.
pub fn in_india(time: Timestamp) -> String {
    (time + Duration::from_mins(330)).strftime("%B %-d, %Y at %-I:%M").to_string()
}

/// Fails unless the form promises [`SHORT_WINDOW`], counted from a moment since `opened`.
pub fn ensure_terms(browser: &Browser, opened: Timestamp) -> Result<()> {
    browser.sees("you can sign in again and choose to keep the account")?;
    let (text, waited) = (browser.text()?, Timestamp::now().as_second() - opened.as_second());
    let end = |second| opened + Duration::from_hours(36) + Duration::from_secs(second);
    let mut ends = (0..=waited.unsigned_abs()).map(|second| in_india(end(second)));
    ensure!(ends.any(|end| text.contains(&format!("Until {end}"))), "{text}");
    Ok(())
}

/// Waits for `words`, and fails if the page then offers the undo.
pub fn sees_without_undo(browser: &Browser, words: &str) -> Result<()> {
    browser.sees(words)?;
    let text = browser.text()?;
    ensure!(!text.contains(UNDO), "{text}");
    Ok(())
}
