//! The console says how an account stands by its row, and not by what was meant to happen.

use anyhow::{Context, Result};
use serde_json::json;

use crate::fixture::{ANN, ANNS_ROWS, App, HOUR, LOGS, Layout, cut_off, on_each, without};
use crate::site::Site;

const BAN: &str = "UPDATE users SET status = 'banned' WHERE id = 1;";

#[test]
fn a_suspension_is_shown_only_while_the_row_has_it() -> Result<()> {
    on_each(|layout| {
        let site = Site::start(layout, BAN, "")?;
        let account = site.find("1")?;
        site.page(&account)?.saying("not suspended by Oblivio")?.saying("status = <bdi>banned")?;
        let case = format!("/console/cases/{}", site.request(json!({ "subject": 1 }))?);
        for page in [&account, &case] {
            site.page(page)?.saying("The account is suspended.")?;
        }
        site.app.db().execute("UPDATE users SET status = 'active' WHERE id = 1")?;
        for page in [&account, &case] {
            site.page(page)?.saying("switched on again")?.lacking("The account is suspended.")?;
        }
        site.press(&account, "request", "")?.saying("The account is suspended.")?;
        site.app.ensure_changed_as_by(&cut_off("1"))
    })
}

#[test]
fn a_write_that_failed_is_no_suspension_and_no_erasure() -> Result<()> {
    let site = Site::start(Layout::SQLITE, "", "")?;
    let refuse = |event: &str| {
        site.app.db().execute(&format!(
            "DROP TRIGGER IF EXISTS refuse;
             CREATE TRIGGER refuse BEFORE {event} ON users BEGIN SELECT RAISE(ABORT, 'no'); END"
        ))
    };
    refuse("UPDATE")?;
    site.app.run("request 1 --window 0s", 1)?;
    let account = site.find("1")?;
    site.page(&account)?.saying("not yet suspended")?.lacking("The account is suspended.")?;

    refuse("DELETE")?;
    site.app.run("work --once", 1)?;
    site.page(&account)?.saying("being erased")?.lacking("The account is erased.")?;
    site.app.db().execute("DROP TRIGGER refuse")?;
    site.app.run("work --once", 0)?;
    site.page(&account)?.saying("The account is erased.")?;
    site.app.ensure_changed_as_by(&without("1"))?;

    site.app.db().execute(ANNS_ROWS)?;
    site.page(&site.find("1")?)?.saying("its row is there again").map(drop)
}

#[test]
fn without_suspend_in_the_policy_no_page_says_suspended() -> Result<()> {
    let app = App::new(Layout::SQLITE)?;
    app.edit_policy("suspend = { status = \"suspended\" }", "")?;
    let site = Site::of(app, "serve --no-worker")?;
    for (id, action) in [("1", "request"), ("2", "suspend")] {
        let account = site.find(id)?;
        site.page(&account)?.lacking("suspends the account")?;
        site.press(&account, action, "")?
            .saying("refused by the gate")?
            .lacking("The account is suspended.")?;
    }
    site.app.ensure_changed_as_by("DELETE FROM sessions WHERE user_id = 1")
}

#[test]
fn a_cancel_does_not_promise_to_undo_an_operators_suspension() -> Result<()> {
    let site = Site::start(Layout::SQLITE, "", "")?;
    let case = format!("/console/cases/{}", site.request(json!({ "subject": 1 }))?);
    site.page(&case)?.saying("is put back")?;
    site.app.run("suspend 1", 0)?;
    site.page(&case)?.saying("stays suspended")?;
    site.press(&case, "cancel", "")?.saying("The account is suspended.")?;
    site.app.ensure_changed_as_by(&cut_off("1"))
}

#[test]
fn what_suspending_overwrites_is_shown_only_if_it_is_no_secret_and_no_name() -> Result<()> {
    let app =
        App::extended(Layout::SQLITE, "ALTER TABLE users ADD password text DEFAULT 'xyzzy';", "")?;
    app.edit_policy("\"suspended\"", "\"suspended\", password = \"!\", handle = \"gone\"")?;
    let site = Site::of(app, "serve --no-worker")?;
    let page = site.page(&site.find("1")?)?.saying("status = <bdi>active")?;
    page.lacking("xyzzy")?.lacking(ANN[1]).map(drop)
}

#[test]
fn a_case_in_doubt_shows_the_row_and_says_in_the_end_that_it_stayed() -> Result<()> {
    let site = Site::start(Layout::SQLITE, "", "")?;
    let id = site.request(json!({ "subject": 1, "window": "0s" }))?;
    let case = format!("/console/cases/{id}");
    let remade = "UPDATE users SET created_at = '2026-06-01' WHERE id = 1;";
    site.app.db().execute(remade)?;
    site.app.work_after(HOUR)?;
    let page = site
        .page(&case)?
        .saying("The row that has its id now")?
        .saying("a•••@example.test")?
        .saying("Differs from what this case recorded")?
        .saying("One is the same")?
        .saying("That row is not erased.")?
        .lacking("what was found stays")?;
    let link = page.text.split('"').find(|part| part.starts_with("/console/accounts/"));
    site.page(link.context("no link to the account")?)?
        .saying(&id)?
        .saying("maybe not the same")?;

    site.press(&case, "accept", "a new account")?;
    for hours in [2, 4] {
        site.app.work_after(hours * HOUR)?;
    }
    site.page(&case)?
        .saying("The receipt is signed")?
        .saying("was not erased")?
        .lacking("The account is erased")?;
    site.page(&format!("/console/receipts/{id}"))?.saying("taken for another account")?;
    site.app.ensure_changed_as_by(&(cut_off("1") + remade))
}

#[test]
fn residue_that_was_removed_by_hand_is_scanned_again() -> Result<()> {
    let site = Site::start(Layout::SQLITE, LOGS, "")?;
    let pending = format!("/console/cases/{}", site.request(json!({ "subject": 2 }))?);
    site.api(&format!("POST {pending}")).form(&[("action", "scan")]).expect(409)?;

    site.app.run("erase 1 --yes", 4)?;
    // The address is gone from the application, and still leads to the case.
    let case = site.find(&ANN[0].to_uppercase())?;
    site.press(&case, "scan", "")?.saying("still not clean")?.saying("Something is left")?;
    let by_hand = "DELETE FROM logs WHERE id = 1;";
    site.app.db().execute(by_hand)?;
    site.press(&case, "scan", "")?.lacking("still not clean")?.lacking("Something is left")?;
    site.app.close()?;
    site.app.ensure_changed_as_by(&(without("1") + by_hand + &cut_off("2")))
}
