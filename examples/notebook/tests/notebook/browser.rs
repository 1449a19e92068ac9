//! The page in Chromium. Pictures of it are left in `target/tmp/screenshots`.

use std::path::Path;

use anyhow::{Context, Result};
use oblivio_testkit::{Browser, eventually};
use serde_json::json;

use crate::fixture::{Notebook, PATIENT, PROMPT};
use crate::issuer::Issuer;

pub const HANDLE: &str = "<b>Zoë</b> \"Z\"";
const TITLE: &str = "<img src=x> & a walk by the sea";

/// What is wrong with the page, whichever view it shows.
const FAULTS: &str = "[
    document.documentElement.scrollWidth > innerWidth && 'it is wider than the window',
    [...document.querySelectorAll('h1')].filter(it => it.checkVisibility()).length !== 1 && 'it has not one heading',
    ...[...document.querySelectorAll('input, textarea, select')].filter(it => !it.labels.length && !it.ariaLabel).map(it => it.id),
].filter(Boolean)";

/// Waits for the view with these words, and looks it over on a phone and on a desk.
pub fn look(browser: &Browser, name: &str, words: &str) -> Result<()> {
    browser.sees(words)?;
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("screenshots");
    std::fs::create_dir_all(&folder)?;
    for (width, scheme) in [(375, "dark"), (1280, "light")] {
        browser.emulate(width, scheme)?;
        browser.evaluate("scrollTo(0, 0)")?;
        std::fs::write(folder.join(format!("notebook-{name}-{width}.png")), browser.screenshot()?)?;
        assert_eq!(browser.evaluate(FAULTS)?, json!([]), "{name} at {width}");
    }
    browser.ensure_nothing_was_blocked()
}

pub fn until(browser: &Browser, condition: &str) -> Result<()> {
    // A script fails if the page is replaced under it.
    eventually(condition, || {
        Ok(browser.evaluate(condition).is_ok_and(|it| it == true).then_some(()))
    })
}

/// Types into the field with this label, once it is there.
pub fn fill(browser: &Browser, label: &str, text: &str) -> Result<()> {
    browser.sees(label)?;
    browser.click(label)?;
    browser.press(text)
}

pub fn sign_in(browser: &Browser) -> Result<()> {
    fill(browser, "Who you are", &format!("zoe{}", Browser::ENTER))
}

pub fn sign_up(browser: &Browser) -> Result<()> {
    fill(browser, "Handle", &format!("{HANDLE}{}", Browser::ENTER))?;
    browser.sees("No notes yet")?;
    browser.sees(HANDLE)
}

/// Returns the share's link.
fn publish(browser: &Browser) -> Result<String> {
    browser.click("Shares")?;
    browser.sees("Nothing yet")?;
    fill(browser, "Title", TITLE)?;
    fill(browser, "Text", "The tide was out.")?;
    browser.click("Publish")?;
    browser.sees("Published.")?;
    let link = browser.evaluate("document.querySelector('#shares a').href")?;
    link.as_str().map(Into::into).context("no link")
}

fn confirm(browser: &Browser, button: &str, agreement: &str) -> Result<()> {
    browser.sees(button)?;
    browser.click(button)?;
    browser.sees(agreement)?;
    browser.click(agreement)
}

#[test]
fn a_person_signs_in_publishes_deletes_the_account_and_sees_it_gone() -> Result<()> {
    let Some(browser) = Browser::start()? else { return Ok(()) };
    let issuer = Issuer::start()?;
    let notebook = Notebook::start(&format!("{PROMPT} {}", issuer.flags()))?;
    let stranger = issuer.token(json!({ "sub": "a stranger" }))?;
    browser.open(&format!("{}/#id_token={stranger}&state=theirs", notebook.url))?;
    look(&browser, "welcome", "did not begin in this tab")?;

    browser.click("Sign in with your provider")?;
    look(&browser, "newcomer", "Choose a handle")?;
    assert_eq!(browser.url()?, format!("{}/", notebook.url), "the token is out of the address");
    sign_up(&browser)?;
    let link = publish(&browser)?;
    browser.click(TITLE)?;
    browser.sees("The tide was out.")?;

    browser.open(&format!("{}/#/shares", notebook.url))?;
    browser.sees(TITLE)?;
    browser.click("Account")?;
    confirm(&browser, "Delete account", "Delete my account")?;
    browser.sees("You asked to delete your account")?;
    notebook.wait_for_reads(link.rsplit('/').next().unwrap_or_default(), 410)?;
    browser.click("Keep my account")?;
    browser.sees("It is too late")?;

    // The browser may keep its own copy for 30 seconds, unless it is told to reload.
    browser.open(&link)?;
    browser.evaluate("location.reload()")?;
    browser.sees("This share has ended")?;
    assert!(!browser.text()?.contains("tide"));
    browser.ensure_nothing_was_blocked()
}

#[test]
fn a_person_edits_revokes_asks_for_deletion_and_keeps_the_account() -> Result<()> {
    let Some(browser) = Browser::start()? else { return Ok(()) };
    let notebook = Notebook::start(PATIENT)?;
    browser.open(&notebook.url)?;
    sign_in(&browser)?;
    sign_up(&browser)?;
    let link = publish(&browser)?;
    let slug = link.rsplit('/').next().unwrap_or_default();

    browser.click("Edit")?;
    browser.sees("Edit your share")?;
    browser.press(", again")?;
    browser.evaluate("document.querySelector('#expiry').value = '2099-06-01T12:00'")?;
    browser.click("Replace")?;
    browser.sees("Replaced.")?;
    let snapshot = notebook.call(&format!("GET /api/snapshots/{slug}")).expect(200)?;
    assert_eq!(snapshot.member("title")?, format!("{TITLE}, again"));
    assert_eq!(snapshot.member("body")?, "The tide was out.");
    until(&browser, "document.querySelector('#shares img').naturalWidth === 1200")?;
    look(&browser, "desk", "2099")?;

    let (zoe, ending) = (notebook.sign_in("zoe", HANDLE)?, "2099-06-01T12:00:59Z");
    let share = json!({ "slug": slug, "title": TITLE, "body": "a", "expires_at": ending });
    notebook.publishing(&zoe, share).expect(200)?;
    browser.evaluate("location.reload()")?;
    until(
        &browser,
        "document.querySelector('#shares a')?.text.endsWith('sea') && !document.body.ariaBusy",
    )?;
    browser.click("Edit")?;
    browser.sees("Edit your share")?;
    browser.click("Replace")?;
    browser.sees("Replaced.")?;
    notebook.call("GET /api/shares").bearer(&zoe.token).expect(200)?.saying(ending)?;

    browser.click("Account")?;
    look(&browser, "account", "Delete account")?;
    browser.click("Delete account")?;
    look(&browser, "confirm", "Delete your account?")?;
    browser.click("Go back")?;
    until(&browser, "!document.body.ariaBusy")?;
    confirm(&browser, "Delete account", "Delete my account")?;
    browser.sees("You asked to delete your account")?;
    browser.click("Back to sign-in")?;
    sign_in(&browser)?;
    look(&browser, "leaving", "You can change your mind until")?;
    browser.click("Keep my account")?;
    browser.sees("Your account stays")?;

    sign_in(&browser)?;
    browser.sees("Saved")?;
    browser.click("Shares")?;
    browser.sees(TITLE)?;
    confirm(&browser, "Revoke", "Revoke it")?;
    browser.sees("Revoked.")?;
    assert_eq!(notebook.reads(slug)?, [410; 3]);
    browser.click("Sign out")?;
    browser.sees("Who you are")?;
    assert!(notebook.db()?.holds("SELECT count(*) = 0 FROM sessions")?);
    browser.ensure_nothing_was_blocked()
}

#[test]
fn keeping_the_account_tells_of_a_newer_request_and_signing_in_cancels_that() -> Result<()> {
    let Some(browser) = Browser::start()? else { return Ok(()) };
    let notebook = Notebook::start(PATIENT)?;
    browser.open(&notebook.url)?;
    sign_in(&browser)?;
    sign_up(&browser)?;
    browser.click("Account")?;
    confirm(&browser, "Delete account", "Delete my account")?;
    browser.sees("You asked to delete your account")?;

    let elsewhere = notebook.signin(json!({ "sub": "zoe" })).expect(403)?;
    notebook.cancel(&elsewhere.member("cancel_token")?).expect(200)?;
    notebook.request_deletion(&notebook.sign_in("zoe", HANDLE)?)?;
    browser.click("Keep my account")?;
    browser.sees("A newer request to delete your account is pending")?;

    sign_in(&browser)?;
    browser.sees("You can change your mind until")?;
    browser.click("Keep my account")?;
    browser.sees("Your account stays")?;
    notebook.sign_in("zoe", HANDLE).map(drop)
}
