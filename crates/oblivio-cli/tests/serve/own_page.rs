//! What a person's own page says of their case, and what no page says of them once they are erased.

use anyhow::Result;
use oblivio_testkit::{Mailpit, eventually};
use serde_json::json;

use crate::fixture::{ANN, App, HOUR, LOGS, Layout, without};
use crate::site::{Site, follow, mail_through};

const NAMES: &str = "ALTER TABLE users ADD first_name text; ALTER TABLE users ADD last_name text;
    UPDATE users SET first_name = 'Ольга', last_name = 'Lindqvist' WHERE id = 1;";

/// Has account 1 ask for its deletion, and gives the path of its case's page.
fn confirm(site: &Site, mailpit: &Mailpit) -> Result<String> {
    site.server.call("POST /delete-account").form(&[("email", ANN[0])]).expect(200)?;
    follow(site.server.call(&format!("POST {}", site.link(mailpit, 1)?)).form(&[]))
}

fn start(setup: &str) -> Result<Option<(Site, String)>> {
    let Some(mailpit) = Mailpit::start()? else { return Ok(None) };
    let site = Site::start(Layout::SQLITE, setup, &mail_through(&mailpit.url()))?;
    let page = confirm(&site, &mailpit)?;
    Ok(Some((site, page)))
}

#[test]
fn it_follows_the_row_and_not_only_the_case() -> Result<()> {
    let Some((site, page)) = start("")? else { return Ok(()) };
    let set_status = |status| {
        site.app.db().execute(&format!("UPDATE users SET status = '{status}' WHERE id = 1"))
    };
    set_status("active")?;
    site.page(&page)?.saying("in use again")?.lacking("will be deleted")?;
    set_status("suspended")?;

    let refuse =
        "CREATE TRIGGER refuse BEFORE DELETE ON notes BEGIN SELECT RAISE(ABORT, 'no'); END";
    site.app.db().execute(refuse)?;
    site.app.work_after(15 * 24 * HOUR)?;
    site.page(&page)?.saying("Cancel, and keep")?.lacking("too late")?;

    site.app.run("suspend 1", 0)?;
    site.server.call(&format!("POST {page}/cancel")).expect(303)?;
    site.page(&page)?.saying("is cancelled")?.saying("still switched off")?;
    site.app.run("reinstate 1", 0)?;
    site.page(&page)?.lacking("still switched off").map(drop)
}

#[test]
fn it_says_nothing_of_the_request_of_a_later_account_with_its_id() -> Result<()> {
    let Some((site, page)) = start("")? else { return Ok(()) };
    let case = site.app.json("cancel 1")?["case"].take();
    let newcomer =
        "INSERT INTO users VALUES (1, 'dee@example.test', 'dee', 'active', '2026-05-01')";
    site.app.db().execute(&(without("1") + newcomer))?;
    site.request(json!({ "subject": 1 }))?;
    site.page(&page)?.saying("is cancelled")?.lacking("newer")?.lacking("switched off")?;
    site.app.run(&format!("cancel --case {}", case.as_str().unwrap_or_default()), 0)?;
    site.app.ensure_standing(1, "pending")
}

#[test]
fn its_receipt_says_what_stays_and_no_reason_names_the_person() -> Result<()> {
    let Some(mailpit) = Mailpit::start()? else { return Ok(()) };
    let app =
        App::extended(Layout::SQLITE, &[LOGS, NAMES].concat(), &mail_through(&mailpit.url()))?;
    let tombstone = "set = { email = 'gone' }\nclear = ['handle', 'first_name', 'last_name']";
    app.edit_policy("[subject]", &format!("[subject]\n{tombstone}"))?;
    let site = Site::of(app, "serve --no-worker")?;
    let page = confirm(&site, &mailpit)?;
    site.app.run("erase 1 --yes --reason 'LINDQVIST rang'", 4)?;
    let case = site.find(ANN[0])?;
    site.page(&case)?.saying("[erased] rang")?;
    site.press(&case, "accept", "Ms Lindqvist agreed")?;
    site.app.close()?;
    site.page(&page)?
        .saying("users: the record of your account was made anonymous")?
        .lacking("left in place")?
        .saying("logs.line: 1 record in which")?
        .saying("Ms [erased] agreed")?;

    let account = site.find("1")?;
    site.press(&account, "hold", "Ольга Lindqvist sues")?;
    site.page("/console/holds")?.saying("[erased] [erased] sues")?;
    site.press(&account, "lift", "Ольга gave up")?
        .saying("gave up")?
        .lacking("Ольга")?
        .lacking("Lindqvist")
        .map(drop)
}

#[test]
fn staff_are_told_that_mail_does_not_go_out() -> Result<()> {
    let Some(mailpit) = Mailpit::start()? else { return Ok(()) };
    // This server has no STARTTLS.
    let site = Site::start(Layout::SQLITE, "", &mail_through(&(mailpit.url() + "?tls=required")))?;
    site.page("/console")?.lacking("could not be sent")?;
    site.server.call("POST /delete-account").form(&[("email", ANN[0])]).expect(200)?;
    eventually("it is shown", || Ok(site.page("/console")?.saying("could not be sent").ok()))
        .map(drop)
}
