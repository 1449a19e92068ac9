//! What the console says is late, and how staff get from a list to a case.

use anyhow::Result;
use oblivio::{Oblivio, RequestOptions, Timestamp};
use oblivio_testkit::eventually;
use serde_json::json;

use crate::fixture::{HOUR, Layout, on_both};
use crate::site::{Site, follow};

#[test]
fn an_overdue_case_is_counted_listed_and_found_by_its_short_id() -> Result<()> {
    on_both(|layout| {
        let site = Site::start(layout, "", "")?;
        let in_time = site.request(json!({"subject": 2}))?;
        site.page("/console")?
            .saying("Due ")?
            .saying("Nothing is late")?
            .saying("None has run yet")?;

        let oblivio = Oblivio::open(site.app.project.folder().join("oblivio.toml"))?;
        let oblivio = oblivio.with_clock(|| Timestamp::now() - 15 * 24 * HOUR);
        let late = tokio::runtime::Runtime::new()?
            .block_on(oblivio.request("1", &RequestOptions::default()))?;
        let late = late.case.unwrap_or_default();
        site.api("/console")
            .expect(200)?
            .saying("1 erasure overdue")?
            .saying("bad\"><strong>No worker")?
            .saying("Overdue</span><strong>1<")?;
        assert!(
            !site
                .api("/console/cases?show=overdue")
                .expect(200)?
                .saying(&late)?
                .text
                .contains(&in_time)
        );
        let found =
            follow(site.api("POST /console/find").form(&[("text", &late[..8].to_uppercase())]))?;
        assert_eq!(found, format!("/console/cases/{late}"));

        site.app.run("work --once", 0)?;
        site.page("/console")?.saying("Overdue</span><strong>0<")?.saying("One last ran")?;
        let worker = site.app.project.serve("serve")?;
        eventually("the worker is seen", || {
            Ok(site.page("/console")?.saying("A worker is running").ok())
        })?;
        worker.stop()?;
        site.page("/console")?.saying("No worker is running").map(drop)
    })
}

#[test]
fn a_policy_that_no_longer_fits_is_on_the_overview() -> Result<()> {
    let site = Site::start(Layout::SQLITE, "", "")?;
    assert!(!site.api("/console").expect(200)?.text.contains("cannot erase"));
    site.app.db().execute("CREATE TABLE pins (user_id integer REFERENCES users)")?;
    site.api("/console").expect(200)?.saying("cannot erase").map(drop)
}

#[test]
fn a_key_that_only_lists_gets_no_link_that_it_cannot_open() -> Result<()> {
    let site = Site::start(Layout::SQLITE, "", "")?;
    let (case, key) =
        (site.request(json!({"subject": 1}))?, site.app.project.api_key("lister", "list")?);
    for page in ["/console", "/console/cases", "/console/report"] {
        assert!(
            !site
                .server
                .call(page)
                .bearer(&key)
                .expect(200)?
                .saying(&case[..8])?
                .text
                .contains(&case)
        );
    }
    Ok(())
}

#[test]
fn a_session_that_has_ended_says_that_nothing_was_done_and_keeps_the_page() -> Result<()> {
    let site = Site::start(Layout::SQLITE, "", "")?;
    let page = format!("/console/cases/{}", site.request(json!({"subject": 1}))?);
    site.server
        .call(&format!("POST {page}"))
        .form(&[("action", "cancel")])
        .expect(401)?
        .saying("nothing was done")?
        .saying(&page)?;
    let next = "/console/cases?show=overdue";
    site.server.call(next).expect(401)?.saying(next)?;
    assert_eq!(
        follow(
            site.server.call("POST /console/sign-in").form(&[("key", &site.key), ("next", next)])
        )?,
        next
    );
    site.app.ensure_standing(1, "pending")
}
