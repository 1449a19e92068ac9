//! The console after a second tap, Back, a saved link or a wrong address.

use anyhow::Result;
use serde_json::json;

use crate::fixture::{EXPORT, LOGS, Layout, on_both};
use crate::site::{Site, follow};

#[test]
fn a_form_that_is_sent_twice_is_carried_out_once_with_the_same_answer() -> Result<()> {
    on_both(|layout| {
        let site = Site::start(layout, LOGS, EXPORT)?;
        site.app.run("erase 1 --yes", 4)?;
        let (residue, account) = (site.find("ann@example.test")?, site.find("2")?);
        for (page, action, answer) in [
            (&account, "export", "The export is on record"),
            (&account, "hold", "The hold is on record"),
            (&account, "lift", "The hold is lifted"),
            (&account, "revoke", "The revoke is on record"),
            (&account, "request", "The case is open"),
            (&residue, "accept", "It is accepted"),
        ] {
            let form = site.form(page, action, "twice")?;
            let tap = || follow(site.send(page, &form));
            let (first, second) = std::thread::scope(|scope| {
                let first = scope.spawn(tap);
                (tap(), first.join())
            });
            let second = second.map_err(|_| anyhow::anyhow!("a tap panicked"))?;
            let pages = [first?, second?, tap()?];
            for next in &pages {
                assert_eq!(next.split('?').next(), pages[0].split('?').next());
                site.page(next)?.saying(answer)?;
            }
        }
        // The hold's own banner is gone, so these are the timeline's.
        assert_eq!(site.page(&account)?.text.matches("<blockquote>twice").count(), 5);
        Ok(())
    })
}

#[test]
fn a_notice_is_shown_once() -> Result<()> {
    let site = Site::start(Layout::SQLITE, "", "")?;
    let account = site.find("1")?;
    let done = follow(site.send(&account, &site.form(&account, "suspend", "")?))?;
    site.page(&done)?.saying("role=\"status\"")?;
    site.app.run("reinstate 1", 0)?;
    site.page(&done)?.lacking("role=\"status\"")?.saying("not suspended by Oblivio").map(drop)
}

#[test]
fn an_error_is_a_page_that_keeps_the_navigation_for_whoever_is_signed_in() -> Result<()> {
    let site = Site::start(Layout::SQLITE, "", "")?;
    site.request(json!({ "subject": 1 }))?;
    for (line, status) in [
        ("/console/foo", 404),
        ("/console/accounts/cut-off", 404),
        ("/console/report?after=x", 400),
        ("/console/holds?skip=-1", 400),
        ("DELETE /console/cases", 405),
    ] {
        let page = site.api(line).expect(status)?.saying("Go to the overview")?;
        page.saying("href=\"/console/cases\"")?.lacking("<code>after")?;
    }
    let page = site.server.call("/console/foo").expect(404)?.saying("Go to the overview")?;
    page.lacking("Sign out").map(drop)
}
