//! The page of `examples/express`, in a browser.

use anyhow::{Context, Result};
use oblivio::Timestamp;
use oblivio_testkit::{Browser, Running, unix_now};
use rustix::process::Signal;

use super::{WITHOUT_ANN, node, read, signal, start, write};
use crate::fixture::{Application, contents_after, later_token, run, token, token_at};
use crate::screen::{
    SHORT_WINDOW, UNDO, browser, due_at, ensure_terms, in_india, sees_without_undo,
};

const SIGNED_IN: &str = "You are signed in, and your account is not being deleted";
const SIGNED_OUT: &str = "Sign in first";
const LEAVING: &str = "Your account will be erased on";
const SWITCHED_OFF: &str = "We have switched your account off";

fn sign_in_link(app: &Application, user: &str) -> Result<String> {
    let (_, port) = app.url.rsplit_once(':').context("no port")?;
    let printed = Running::start(node("sign-in.js", port)?.arg(user))?.wait()?.ensure_code(0)?;
    Ok(printed.stdout.trim().to_owned())
}

fn open(app: &Application, browser: &Browser, token: &str, words: &str) -> Result<()> {
    // So that the words are not those of the page before.
    browser.open("about:blank")?;
    browser.open(&format!("{}/#{token}", app.url))?;
    browser.sees(words)
}

fn delete(browser: &Browser) -> Result<()> {
    browser.click("Delete my account").and_then(|()| browser.click("Yes, delete it"))
}

/// The calls with these methods arrive, and their answers do not.
fn lose_answers(browser: &Browser, methods: &str) -> Result<()> {
    browser.evaluate(&format!(
        "void (window.realFetch ??= fetch, window.fetch = (url, init) => realFetch(url, init)
            .then(it => '{methods}'.includes(init.method) ? Promise.reject(new TypeError()) : it))"
    ))?;
    Ok(())
}

#[test]
fn the_button_says_when_and_is_undone_from_any_browser() -> Result<()> {
    let Some((project, app)) = start(SHORT_WINDOW)? else { return Ok(()) };
    let (Some(laptop), Some(tablet)) = (browser()?, browser()?) else { return Ok(()) };
    let (anns_phone, bob) = (token_at("1", unix_now() - 5), token("2"));
    let signed_out = contents_after(&project, "DELETE FROM refresh_tokens WHERE user_id = 1")?;
    write(&app, &anns_phone, "<b>mine</b>")?;

    let opened = Timestamp::now();
    laptop.open(&sign_in_link(&app, "1")?)?;
    laptop.sees("Your draft: <b>mine</b>")?;
    laptop.click("Delete my account")?;
    ensure_terms(&laptop, opened)?;
    laptop.inspect("express-account")?;
    laptop.click("Yes, delete it")?;
    laptop.sees(LEAVING)?;
    laptop.sees(&format!("{LEAVING} {}", in_india(due_at(&project)?)))?;
    laptop.inspect("express-leaving")?;
    read(&app, &anns_phone).expect(401)?;
    read(&app, &bob).expect(200)?;

    open(&app, &tablet, &anns_phone, SIGNED_OUT)?;
    open(&app, &tablet, &later_token("1"), UNDO)?;
    tablet.click(UNDO)?;
    sees_without_undo(&tablet, SIGNED_IN)?;
    app.says("Handled deletion_cancelled")?;

    laptop.click(UNDO)?;
    sees_without_undo(&laptop, "Your account is kept")?;
    laptop.inspect("express-kept")?;
    read(&app, &anns_phone).expect(401)?;
    project.db().contents()?.ensure_same_as(&signed_out)
}

#[test]
fn the_page_follows_what_happens_elsewhere_up_to_the_erasure() -> Result<()> {
    let Some((project, app)) = start("")? else { return Ok(()) };
    let Some(browser) = browser()? else { return Ok(()) };
    let erased = contents_after(&project, WITHOUT_ANN)?;
    open(&app, &browser, &token("1"), SIGNED_IN)?;
    delete(&browser)?;
    browser.sees(LEAVING)?;

    run(&project, &["cancel 1", "request 1"])?;
    browser.click(UNDO)?;
    sees_without_undo(&browser, "A newer request to delete your account is pending")?;

    open(&app, &browser, &later_token("1"), UNDO)?;
    run(&project, &["erase 1 --yes"])?;
    browser.evaluate("document.dispatchEvent(new Event('visibilitychange'))")?;
    sees_without_undo(&browser, "It is too late")?;
    browser.inspect("express-erased")?;
    project.db().contents()?.ensure_same_as(&erased)
}

#[test]
fn a_lost_answer_or_a_second_tap_ends_as_the_first_tap_would() -> Result<()> {
    let Some((_project, app)) = start("")? else { return Ok(()) };
    let Some(browser) = browser()? else { return Ok(()) };
    let error = || browser.evaluate("document.querySelector('[role=alert]').innerText");
    open(&app, &browser, &token("1"), SIGNED_IN)?;
    lose_answers(&browser, "GET POST DELETE")?;
    delete(&browser)?;
    browser.sees("We cannot tell where your account stands")?;
    browser.inspect("express-unknown")?;
    lose_answers(&browser, "POST DELETE")?;
    browser.click("Look again")?;
    browser.sees(LEAVING)?;
    browser.click(UNDO)?;
    browser.sees("Your account is kept")?;
    assert_eq!(error()?, "");

    open(&app, &browser, &token("2"), SIGNED_IN)?;
    for (id, words) in [("delete", LEAVING), ("undo", "Your account is kept")] {
        // Each tap ends with one look at the account.
        browser.evaluate(&format!(
            "new Promise(done => {{
                const status = document.getElementById('status');
                let drawn = 0;
                [1, 2].forEach(() => document.getElementById('{id}').click());
                new MutationObserver(() => ++drawn === 2 && done()).observe(status, {{ childList: true }});
            }})"
        ))?;
        browser.sees(words)?;
        assert_eq!(error()?, "");
    }
    Ok(())
}

#[test]
fn the_next_user_of_the_browser_neither_gets_the_undo_nor_destroys_it() -> Result<()> {
    let Some((_project, app)) = start("")? else { return Ok(()) };
    let Some(browser) = browser()? else { return Ok(()) };
    open(&app, &browser, &token("1"), SIGNED_IN)?;
    delete(&browser)?;
    browser.sees(LEAVING)?;

    browser.click("Sign out")?;
    sees_without_undo(&browser, SIGNED_OUT)?;
    browser.inspect("express-signed-out")?;
    open(&app, &browser, &token("2"), SIGNED_IN)?;
    sees_without_undo(&browser, SIGNED_IN)?;
    assert_eq!(browser.evaluate("localStorage.length + sessionStorage.length")?, 0);
    open(&app, &browser, &later_token("1"), UNDO)
}

#[test]
fn someone_who_is_suspended_is_told_so_and_gets_no_way_round_it() -> Result<()> {
    let Some((project, app)) = start("")? else { return Ok(()) };
    let Some(browser) = browser()? else { return Ok(()) };
    for (line, words) in [("suspend 1", "No deletion is pending"), ("request 1", LEAVING)] {
        run(&project, &[line])?;
        open(&app, &browser, &later_token("1"), SWITCHED_OFF)?;
        sees_without_undo(&browser, words)?;
    }
    browser.inspect("express-suspended")
}

#[test]
fn every_error_is_a_page_with_a_way_on() -> Result<()> {
    let Some((project, app)) = start("")? else { return Ok(()) };
    let Some(browser) = browser()? else { return Ok(()) };
    let before = project.db().contents()?;
    for path in ["/nowhere/at/all", "/%zz"] {
        browser.open(&format!("{}{path}", app.url))?;
        browser.sees("That page does not exist")?;
    }
    browser.inspect("express-not-found")?;
    browser.click("Go to your account")?;
    browser.sees(SIGNED_OUT)?;
    app.call("GET /api/nothing").bearer(&token("1")).expect(404)?.member("detail")?;

    open(&app, &browser, &token_at("1", unix_now() - 3600), SIGNED_IN)?;
    delete(&browser)?;
    browser.sees("sign in again first")?;
    browser.inspect("express-old-sign-in")?;

    open(&app, &browser, &token("1"), SIGNED_IN)?;
    signal(app.id(), Signal::KILL)?;
    delete(&browser)?;
    browser.sees("Look again")?;
    project.db().contents()?.ensure_same_as(&before)
}
