//! Exports, guests, deadlines and the last mail, over HTTP.

use anyhow::{Context, Result};
use oblivio_testkit::{Archive, Mailpit, eventually};
use serde_json::json;

use crate::fixture::{
    ANN, App, EXPORT, GUESTS, GUS, GUS_ERASED, HOUR, Layout, ORDERS_EXPORT, on_both,
};
use crate::site::{Site, follow, mail_through, problem};

fn site(layout: Layout, more: &str) -> Result<Site> {
    Site::start(layout, GUESTS.0, &format!("{}{EXPORT}{ORDERS_EXPORT}{more}", GUESTS.1))
}

fn ensure_no_address_is_kept(app: &App) -> Result<()> {
    eventually("the address is dropped", || {
        Ok(app.connect_to_state()?.holds("SELECT count(*) = 0 FROM oblivio_mails")?.then_some(()))
    })
}

#[test]
fn the_api_makes_an_export_for_a_key_with_that_scope_alone() -> Result<()> {
    on_both(|layout| {
        let site = site(layout, "")?;
        let asked = site
            .api("POST /v1/exports")
            .json(json!({"subject": 1, "received": "2024-01-01"}))
            .expect(202)?;
        let path = asked.header("location").context("no location")?;
        let archive = format!("{path}/archive");
        problem(site.api(&archive), 409)?;
        site.api("/metrics").expect(200)?.saying("oblivio_requests_past_deadline 1")?;
        site.app.run("work --once", 0)?;
        assert_eq!(site.api(path).expect(200)?.member("state")?, "ready");
        assert_eq!(
            Archive::of(&site.api(&archive).expect(200)?.bytes)?.column("orders", "id")?,
            json!([2])
        );
        site.api("/metrics").expect(200)?.saying("oblivio_requests_past_deadline 0")?;

        let other = site.app.project.api_key("other", "request,read,list,review")?;
        for line in ["POST /v1/exports", path, &archive] {
            problem(site.server.call(line).bearer(&other), 403)?;
        }
        for (body, status) in [
            (json!({}), 400),
            (json!({"subject": 1, "identifier": GUS}), 400),
            (json!({"subject": 1, "received": "1/2/2024"}), 400),
            (json!({"identifier": "no@example.test"}), 404),
        ] {
            problem(site.api("POST /v1/exports").json(body), status)?;
        }
        site.app.ensure_changed_as_by("")
    })
}

#[test]
fn the_api_pages_through_the_report() -> Result<()> {
    let site = site(Layout::SQLITE, "")?;
    let cases = [
        json!({"identifier": GUS, "received": "2024-01-01"}),
        json!({"subject": 2, "received": "2024-01-01"}),
        json!({"subject": 3}),
    ];
    let cases = cases.map(|body| site.request(body)).into_iter().collect::<Result<Vec<_>>>()?;
    let first = site.api("/v1/requests?limit=1").expect(200)?;
    let rest =
        site.api(&format!("/v1/requests?after={}", first.member("next")?)).expect(200)?.json()?;
    assert_eq!(
        (&rest["requests"][0]["on_time"], &rest["requests"][1]["case"], &rest["next"]),
        (&json!("no"), &json!(cases[2]), &json!(null))
    );
    assert_eq!(
        site.api("/v1/requests?urgent=true").expect(200)?.json()?["requests"]
            .as_array()
            .map(Vec::len),
        Some(2)
    );
    assert_eq!(
        site.api(&format!("/v1/deletions/{}", cases[0])).expect(200)?.json()?["is_guest"],
        true
    );
    problem(site.api("/v1/requests?after=x"), 400).map(drop)
}

#[test]
fn staff_find_a_guest_export_their_data_open_a_case_and_see_its_deadline() -> Result<()> {
    let site = site(Layout::SQLITE, "")?;
    let guest = follow(site.api("POST /console/find").form(&[("text", GUS)]))?;
    assert!(
        !guest.contains("gus")
            && !site.api(&guest).expect(200)?.saying("Guest")?.text.contains(GUS)
    );
    site.api(&format!("{guest}/plan")).expect(200)?.saying("orders")?;

    let export =
        follow(site.api(&format!("POST {guest}")).form(&[("action", "export"), ("received", "")]))?;
    site.app.run("work --once", 0)?;
    site.api(&export).expect(200)?.saying("Download the archive")?;
    let download = format!("POST {}/archive", export.split('?').next().unwrap_or_default());
    assert_eq!(
        Archive::of(&site.api(&download).expect(200)?.bytes)?.column("orders", "id")?,
        json!([1])
    );
    let reader = site.app.project.api_key("reader", "read,list,request")?;
    site.server.call(&download).bearer(&reader).expect(403)?;
    site.server
        .call(&format!("POST {guest}"))
        .bearer(&reader)
        .form(&[("action", "export")])
        .expect(403)?;

    let case = follow(
        site.api(&format!("POST {guest}"))
            .form(&[("action", "request"), ("received", "2024-01-01")]),
    )?;
    site.api(&case).expect(200)?.saying("missed")?;
    site.api("/console").expect(200)?.saying("1 past")?;
    site.api("/console/report?from=2024-01-01&to=2024-01-01").expect(200)?.saying("1 Feb 2024")?;
    site.api("/console/report?from=1/2/2024").expect(400)?.saying("ambiguous")?;
    assert_eq!(
        site.api("/console/report.csv").expect(200)?.text,
        site.app.run("report --csv", 0)?.stdout
    );
    site.app.work_after(15 * 24 * HOUR)?;
    site.app.ensure_changed_as_by(GUS_ERASED)
}

#[test]
fn the_last_mail_has_the_receipt_and_then_the_address_is_dropped() -> Result<()> {
    on_both(|layout| {
        let Some(mailpit) = Mailpit::start()? else { return Ok(()) };
        let site = site(layout, &mail_through(&mailpit.url()))?;
        site.request(
            json!({"subject": 1, "window": "0s", "notify": {"address": ANN[0], "language": "fr"}}),
        )?;
        site.app.run("request 2 --notify bob@example.test", 0)?;
        site.app.run("cancel 2", 0)?;
        site.app.run("work --once", 0)?;
        assert!(
            site.app.state_contents()?.tables_holding(ANN[0]).is_empty()
                && mailpit.mails()?.is_empty()
        );
        site.app.close()?;
        let mail = mailpit.mail(1)?;
        assert_eq!(mail["To"][0]["Address"], ANN[0]);
        assert!(mail["Text"].as_str().is_some_and(|it| it.contains("2 enregistrements")), "{mail}");
        site.server.call(&site.link(&mailpit, 1)?).expect(200)?.saying(r#"lang="fr" dir"#)?;
        ensure_no_address_is_kept(&site.app)?;
        assert_eq!(mailpit.mails()?.len(), 1);
        Ok(())
    })
}

#[test]
fn an_address_is_dropped_when_no_server_has_sent_its_mail_in_three_days() -> Result<()> {
    let app = App::extended(Layout::SQLITE, "", &mail_through("smtp://127.0.0.1:1"))?;
    app.run("request 1 --window 0s --notify ann@example.test", 0)?;
    app.run("work --once", 0)?;
    app.close()?;
    assert!(app.connect_to_state()?.holds("SELECT count(*) = 1 FROM oblivio_mails")?);
    app.work_after(4 * 24 * HOUR)?;
    ensure_no_address_is_kept(&app)
}

#[test]
fn a_link_for_a_copy_works_once_deletes_nothing_and_its_download_goes_with_the_account()
-> Result<()> {
    let Some(mailpit) = Mailpit::start()? else { return Ok(()) };
    let site = site(Layout::SQLITE, &mail_through(&mailpit.url()))?;
    let ask = |address| {
        site.server.call("POST /delete-account/copy").form(&[("email", address)]).expect(200)
    };
    assert_eq!(ask("nobody@example.test")?.text, ask(ANN[0])?.text);
    let confirm = format!("POST {}", site.link(&mailpit, 1)?);
    let page = follow(site.server.call(&confirm).form(&[]))?;
    assert_eq!(follow(site.server.call(&confirm).form(&[]))?, page);
    site.app.run("work --once", 0)?;
    assert!(site.link(&mailpit, 2)?.starts_with("/delete-account/copy/"));
    let download = format!("{page}/download");
    assert_eq!(
        Archive::of(&site.server.call(&download).expect(200)?.bytes)?.column("notes", "id")?,
        json!([1, 2])
    );
    site.server.call(&page.replace("/copy/", "/case/")).expect(404)?;
    site.app.ensure_changed_as_by("")?;

    site.app.run("erase 1 --yes", 0)?;
    site.server
        .call(&follow(site.server.call(&download))?)
        .expect(200)?
        .saying("no longer available")?;
    assert_eq!(mailpit.mails()?.len(), 2);
    Ok(())
}

#[test]
fn a_guests_link_does_nothing_once_an_account_has_the_address() -> Result<()> {
    let Some(mailpit) = Mailpit::start()? else { return Ok(()) };
    let site = site(Layout::SQLITE, &mail_through(&mailpit.url()))?;
    site.server.call("POST /delete-account").form(&[("email", "GUS@example.test")]).expect(200)?;
    let (link, change) =
        (site.link(&mailpit, 1)?, "UPDATE users SET email = 'gus@example.test' WHERE id = 3");
    assert_eq!(mailpit.mail(1)?["To"][0]["Address"], GUS);
    site.app.db().execute(change)?;
    site.server.call(&format!("POST {link}")).form(&[]).expect(410)?;
    site.app.ensure_changed_as_by(change)
}
