//! The pages of `examples/django`, in a browser.

use anyhow::Result;
use oblivio::Timestamp;
use oblivio_testkit::Browser;
use rustix::process::Signal;

use super::Site;
use crate::fixture::{contents_after, run};
use crate::screen::{
    SHORT_WINDOW, UNDO, browser, due_at, ensure_terms, in_india, sees_without_undo,
};

const SIGN_IN_PAGE: &str = "sign in to see where that stands";
const SWITCHED_OFF: &str = "We have switched your account off";

fn fill(browser: &Browser, label: &str, text: &str) -> Result<()> {
    browser.click(label).and_then(|()| browser.press(text))
}

fn sign_in(site: &Site, browser: &Browser, name: &str, password: &str) -> Result<()> {
    browser.open(&format!("{}/login/", site.app.url))?;
    fill(browser, "Username", name)?;
    fill(browser, "Password", password)?;
    browser.click("Sign in")
}

fn as_ann(site: &Site, browser: &Browser, words: &str) -> Result<()> {
    sign_in(site, browser, "ann", "ann-password").and_then(|()| browser.sees(words))
}

fn delete(browser: &Browser) -> Result<()> {
    fill(browser, "Password", "ann-password")?;
    browser.click("Delete my account")?;
    browser.sees("Your account will be erased on")
}

#[test]
fn the_button_says_when_ends_every_session_and_is_undone_from_any_browser() -> Result<()> {
    let Some(site) = Site::start(SHORT_WINDOW)? else { return Ok(()) };
    let (Some(laptop), Some(tablet)) = (browser()?, browser()?) else { return Ok(()) };
    let (anns_phone, bob) = (site.sign_in("ann")?, site.sign_in("bob")?);
    let sessions = || site.project.db().query("SELECT session_key FROM django_session");

    let opened = Timestamp::now();
    as_ann(&site, &laptop, "Signed in as <b>Ann</b>")?;
    ensure_terms(&laptop, opened)?;
    laptop.inspect("django-account")?;
    delete(&laptop)?;
    let due = due_at(&site.project)?;
    laptop.sees(&format!("erased on {}", in_india(due)))?;
    laptop.inspect("django-leaving")?;
    assert_eq!(sessions()?, [[Some(bob.clone())]]);
    site.app.says(&due.strftime("erased for good on\n%-d %B %Y, %H:%M UTC").to_string())?;
    site.app.says("choose \"Keep my account\":\nhttp://")?;

    sign_in(&site, &tablet, "ann", "bob-password")?;
    sees_without_undo(&tablet, "enter a correct username")?;
    tablet.inspect("django-sign-in")?;
    as_ann(&site, &tablet, UNDO)?;
    tablet.click(UNDO)?;
    sees_without_undo(&tablet, "Your account is kept")?;
    tablet.inspect("django-kept")?;
    site.app.says("Subject: Your account will not be deleted")?;

    laptop.click(UNDO)?;
    sees_without_undo(&laptop, "Your account is kept")?;
    as_ann(&site, &laptop, "Signed in as")?;
    site.ensure_out(&anns_phone)?;
    site.ensure_in(&bob)
}

#[test]
fn no_page_offers_the_undo_after_the_erasure_which_takes_only_her_rows() -> Result<()> {
    let Some(site) = Site::start("")? else { return Ok(()) };
    let Some(browser) = browser()? else { return Ok(()) };
    let (_anns_phone, bob) = (site.sign_in("ann")?, site.sign_in("bob")?);
    let without_ann = format!(
        "DELETE FROM django_session WHERE session_key <> '{bob}';
         DELETE FROM auth_user_groups WHERE user_id = 1;
         DELETE FROM auth_user_user_permissions WHERE user_id = 1;
         DELETE FROM auth_user WHERE id = 1;"
    );
    let erased = contents_after(&site.project, &without_ann)?;
    as_ann(&site, &browser, "Signed in as")?;
    delete(&browser)?;

    run(&site.project, &["erase 1 --yes"])?;
    browser.click(UNDO)?;
    sees_without_undo(&browser, "It is too late")?;
    browser.inspect("django-erased")?;
    browser.open(&format!("{}/standing/", site.app.url))?;
    sees_without_undo(&browser, "It is too late")?;
    as_ann(&site, &browser, "enter a correct username")?;

    site.ensure_in(&bob)?;
    contents_after(&site.project, "DELETE FROM accounts_handledevent")?.ensure_same_as(&erased)
}

#[test]
fn the_next_user_of_the_browser_neither_gets_the_undo_nor_destroys_it() -> Result<()> {
    let Some(site) = Site::start("")? else { return Ok(()) };
    let Some(browser) = browser()? else { return Ok(()) };
    let standing = format!("{}/standing/", site.app.url);
    as_ann(&site, &browser, "Signed in as")?;
    delete(&browser)?;

    browser.evaluate("history.back()")?;
    sees_without_undo(&browser, SIGN_IN_PAGE)?;
    browser.open(&standing)?;
    sees_without_undo(&browser, SIGN_IN_PAGE)?;
    sign_in(&site, &browser, "bob", "bob-password")?;
    browser.sees("Signed in as bob")?;
    browser.open(&standing)?;
    sees_without_undo(&browser, "Signed in as bob")?;

    as_ann(&site, &browser, UNDO)?;
    browser.evaluate("fetch('/login/').then(() => {})")?;
    browser.click(UNDO)?;
    sees_without_undo(&browser, "that button did nothing")?;
    browser.inspect("django-out-of-date")?;

    as_ann(&site, &browser, UNDO)?;
    browser.click("Sign out")?;
    browser.sees(SIGN_IN_PAGE)?;
    browser.open(&standing)?;
    sees_without_undo(&browser, SIGN_IN_PAGE)
}

#[test]
fn someone_who_is_suspended_or_banned_is_told_so_and_gets_no_way_round_it() -> Result<()> {
    let Some(site) = Site::start("")? else { return Ok(()) };
    let Some(browser) = browser()? else { return Ok(()) };
    let is_told = |words: &str| {
        as_ann(&site, &browser, SWITCHED_OFF).and_then(|()| sees_without_undo(&browser, words))
    };

    run(&site.project, &["request 1"])?;
    as_ann(&site, &browser, UNDO)?;
    run(&site.project, &["suspend 1"])?;
    browser.click(UNDO)?;
    sees_without_undo(&browser, SWITCHED_OFF)?;
    is_told("Your account will be erased on")?;
    browser.inspect("django-suspended")?;
    run(&site.project, &["cancel 1"])?;
    is_told("No deletion is pending")?;
    run(&site.project, &["reinstate 1"])?;

    site.project.db().execute("UPDATE auth_user SET is_active = 0 WHERE id = 1")?;
    is_told("No deletion is pending")?;
    run(&site.project, &["request 1"])?;
    is_told("Your account will be erased on")?;
    browser.open(&site.app.url)?;
    browser.sees(SIGN_IN_PAGE)
}

#[test]
fn every_error_is_a_page_with_a_way_on() -> Result<()> {
    let Some(site) = Site::start("")? else { return Ok(()) };
    let Some(browser) = browser()? else { return Ok(()) };
    let goes_on = |name: &str, words: &str, then: &str| {
        browser.sees(words)?;
        browser.inspect(name)?;
        browser.click("Go to your account")?;
        browser.sees(then)
    };
    as_ann(&site, &browser, "Signed in as")?;

    fill(&browser, "Password", "not hers")?;
    browser.click("Delete my account")?;
    browser.sees("That is not your password")?;
    browser.inspect("django-wrong-password")?;
    browser.evaluate("document.cookie = 'csrftoken=; path=/; max-age=0'")?;
    browser.click("Sign out")?;
    goes_on("django-stale-form", "That form was out of date", "Signed in as")?;
    browser.open(&format!("{}/nowhere", site.app.url))?;
    goes_on("django-not-found", "There is no such page", "Signed in as")?;
    site.app.call("GET /login/").header("host", "other.test").expect(400)?.saying("Go to your")?;

    let rename =
        |from, to| site.project.db().execute(&format!("ALTER TABLE {from} RENAME TO {to}"));
    rename("django_session", "away")?;
    browser.open(&site.app.url)?;
    rename("away", "django_session")?;
    goes_on("django-failed", "Something went wrong", "Signed in as")?;

    site.lose_binary(Signal::KILL)?;
    browser.open(&site.app.url)?;
    browser.sees("We cannot tell where")?;
    browser.inspect("django-unavailable")?;
    browser.click("Look again")?;
    browser.sees("We cannot tell where")
}
