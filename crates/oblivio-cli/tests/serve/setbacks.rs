//! The deletion page when something fails, comes twice, or is not as the request left it.

use anyhow::Result;
use oblivio_testkit::{Mailpit, eventually};

use crate::fixture::{ANN, Layout, cut_off};
use crate::site::{Site, follow, mail_through};

fn site(mailpit: &Mailpit, setup: &str, policy: &str) -> Result<Site> {
    Site::start(Layout::SQLITE, setup, &(mail_through(&mailpit.url()) + policy))
}

/// Asks with this address, and gives the link of the mail with this number.
fn link(site: &Site, mailpit: &Mailpit, address: &str, number: usize) -> Result<String> {
    site.server.call("POST /delete-account").form(&[("email", address)]).expect(200)?;
    site.link(mailpit, number)
}

fn press(site: &Site, path: &str) -> oblivio_testkit::Call {
    site.server.call(&format!("POST {path}")).form(&[])
}

#[test]
fn a_link_outlasts_a_failure_and_a_cancel_that_is_taken_says_so() -> Result<()> {
    let Some(mailpit) = Mailpit::start()? else { return Ok(()) };
    let site = site(&mailpit, "", "")?;
    let (link, db) = (link(&site, &mailpit, ANN[0], 1)?, site.app.db());
    db.execute("ALTER TABLE users RENAME TO away")?;
    press(&site, &link).expect(503)?.saying("try again later")?;
    db.execute("ALTER TABLE away RENAME TO users")?;
    let page = follow(press(&site, &link))?;
    site.app.ensure_changed_as_by(&cut_off("1"))?;

    db.execute("CREATE TRIGGER no BEFORE UPDATE ON users BEGIN SELECT RAISE(ABORT, 'no'); END")?;
    assert_eq!(follow(press(&site, &format!("{page}/cancel")))?, page);
    site.server.call(&page).expect(200)?.saying("is cancelled").map(drop)
}

#[test]
fn no_link_from_before_a_cancel_opens_a_case_and_each_request_has_its_own_subject() -> Result<()> {
    let Some(mailpit) = Mailpit::start()? else { return Ok(()) };
    let site = site(&mailpit, "", "")?;
    let (early, late) = (link(&site, &mailpit, ANN[0], 1)?, link(&site, &mailpit, ANN[0], 2)?);
    follow(press(&site, &format!("{}/cancel", follow(press(&site, &late))?)))?;
    for link in [&early, &late] {
        press(&site, link).expect(410)?;
    }
    site.app.ensure_changed_as_by("DELETE FROM sessions WHERE user_id = 1")?;
    let first = mailpit.mail(3)?;
    follow(press(&site, &link(&site, &mailpit, ANN[0], 4)?))?;
    assert_ne!(first["Subject"], mailpit.mail(5)?["Subject"]);
    Ok(())
}

#[test]
fn mails_that_failed_do_not_count_against_an_address() -> Result<()> {
    let Some(mailpit) = Mailpit::start()? else { return Ok(()) };
    let site = Site::start(
        Layout::SQLITE,
        "",
        &(mail_through(&mailpit.url().replace("password", "wrong")) + "per_address = 1"),
    )?;
    for failed in 1..=3 {
        site.server.call("POST /delete-account").form(&[("email", ANN[0])]).expect(200)?;
        let is_counted = || {
            Ok(site
                .api("/metrics")
                .expect(200)?
                .saying(&format!("outcome=\"failed\"}} {failed}"))
                .ok())
        };
        eventually("it has been tried", is_counted)?;
    }
    Ok(())
}

#[test]
fn an_account_that_is_in_use_again_is_told_so_and_can_ask_again() -> Result<()> {
    let Some(mailpit) = Mailpit::start()? else { return Ok(()) };
    let site = site(&mailpit, "", "")?;
    let page = follow(press(&site, &link(&site, &mailpit, ANN[0], 1)?))?;
    mailpit.mail(2)?;
    site.app.db().execute("UPDATE users SET status = 'active' WHERE id = 1")?;
    site.app.run("work --once", 0)?;
    assert!(
        !site
            .server
            .call(&page)
            .expect(200)?
            .saying("in use again")?
            .text
            .contains("will be deleted")
    );
    let again = link(&site, &mailpit, ANN[0], 3)?;
    site.server.call(&again).expect(200)?.saying("Delete my account")?;
    follow(press(&site, &again))?;
    site.server.call(&page).expect(200)?.saying("will be deleted")?;
    site.app.ensure_changed_as_by(&cut_off("1"))
}

#[test]
fn a_host_is_found_in_either_spelling_and_no_window_offers_no_cancel() -> Result<()> {
    let Some(mailpit) = Mailpit::start()? else { return Ok(()) };
    let setup = "UPDATE users SET email = 'max@xn--mnchen-3ya.test' WHERE id = 1;";
    let site = site(&mailpit, setup, "[lifecycle]\ncancel_window = '0s'")?;
    let page = follow(press(&site, &link(&site, &mailpit, "max@münchen.test", 1)?))?;
    assert!(
        !site
            .server
            .call(&page)
            .expect(200)?
            .saying("as soon as possible")?
            .text
            .contains("/cancel")
    );
    site.app.ensure_changed_as_by(&cut_off("1"))
}

#[test]
fn a_window_is_never_overstated() -> Result<()> {
    for (window, words) in [
        ("36h", "have 36 hours"),
        ("90s", "have 90 seconds"),
        ("14d", "have 14 days"),
        ("90h", "have 3 days"),
    ] {
        let site =
            Site::start(Layout::SQLITE, "", &format!("[lifecycle]\ncancel_window = '{window}'"))?;
        site.server.call("/delete-account").expect(200)?.saying(words)?;
    }
    Ok(())
}

#[test]
fn every_wrong_address_gets_a_page_with_a_way_on() -> Result<()> {
    let site = Site::start(Layout::SQLITE, "", "")?;
    for (line, status) in [
        ("/console/foo", 404),
        ("/delete-account/foo/bar", 404),
        ("/delete-account/case/x/cancel", 405),
        ("POST /console/holds", 405),
    ] {
        site.api(line).expect(status)?.saying("<h1>")?.saying("<a ")?;
    }
    for (path, to) in [
        ("/console/cases/?show=open", "/console/cases?show=open"),
        ("/delete-account/case/x/", "/delete-account/case/x"),
        ("/console/find", "/console"),
    ] {
        assert_eq!(site.api(path).send()?.header("location"), Some(to));
    }
    Ok(())
}
