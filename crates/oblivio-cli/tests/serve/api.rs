//! The routes under `/v1`, and `/metrics`.

use anyhow::Result;
use oblivio::Receipt;
use oblivio_testkit::{Receiver, Response};
use serde_json::{Value, json};

use crate::fixture::{ANN, HOUR, LOGS, Layout, cut_off, on_both, without};
use crate::site::{DISPUTES, Site, problem};

#[test]
fn a_case_goes_from_its_request_to_its_receipt() -> Result<()> {
    on_both(|layout| {
        let site = Site::start(layout, "", "[events]\nrecords = ['notes']\nsubscriber = false")?;
        let asked = json!({ "subject": "1", "by": "ann@example.test", "reason": "leaving" });
        let opened = site.api("POST /v1/deletions").json(asked.clone()).expect(201)?;
        let (case, due_at) = (opened.member("case")?, opened.member("due_at")?);
        let path = format!("/v1/deletions/{case}");
        assert_eq!(
            (opened.header("location"), &*opened.member("state")?),
            (Some(&*path), "pending")
        );
        site.app.ensure_changed_as_by(&cut_off("1"))?;
        let again = site.api("POST /v1/deletions").json(asked).expect(200)?;
        assert_eq!((again.member("case")?, again.member("due_at")?), (case.clone(), due_at));

        let shown = site.api(&path).expect(200)?;
        assert_eq!(shown.header("cache-control"), Some("no-store"));
        let first = &shown.json()?["history"][0];
        assert_eq!(
            [&first["what"], &first["api_key"], &first["reason"]],
            ["requested", "backend", "leaving"]
        );
        let standing = |wanted: Value| -> Result<()> {
            let it = site.api("GET /v1/subjects/1").expect(200)?.json()?;
            assert_eq!(
                json!([it["suspended"], it["erased"], it["case"], it["closed_case"]]),
                wanted
            );
            Ok(())
        };
        standing(json!([true, false, case, null]))?;

        site.app.work_after(15 * 24 * HOUR)?;
        problem(site.api(&format!("DELETE {path}")), 409)?.saying("too late")?;
        standing(json!([false, true, case, null]))?;
        let records = site.api(&format!("{path}/records?after=")).expect(200)?.json()?;
        let wanted = [1, 2].map(|id| json!({ "table": "notes", "key": { "id": id } }));
        assert_eq!(records, json!({ "records": wanted, "next": null }));

        site.app.work_after(16 * 24 * HOUR)?;
        standing(json!([false, true, null, case]))?;
        problem(site.api(&format!("{path}/records")), 409)?;
        let (receipt, public_key) =
            (site.api(&format!("{path}/receipt")).expect(200)?, site.app.run("receipt key", 0)?);
        assert_eq!(Receipt::verify(receipt.text.as_bytes(), &public_key.stdout)?.case, case);
        let history = site.api(&path).expect(200)?.saying("backend")?.text;
        site.app.ensure_changed_as_by(&without("1"))?;
        let log = site.server.stop()?;
        assert!(log.says("\"route\":\"/v1/deletions\"") && !log.says(&site.key), "{log}");
        assert!(!ANN.iter().any(|name| log.says(name) || history.contains(name)), "{log}{history}");
        Ok(())
    })
}

#[test]
fn a_cancel_gives_the_account_back_and_names_its_key() -> Result<()> {
    let site = Site::start(Layout::SQLITE, "", "")?;
    let case = site.request(json!({ "subject": 1 }))?;
    for is_first in [true, false] {
        let cancelled = site.api(&format!("DELETE /v1/deletions/{case}")).expect(200)?.json()?;
        assert_eq!(
            json!([cancelled["state"], cancelled["changed"]]),
            json!(["cancelled", is_first])
        );
    }
    site.app.run_saying("status 1 --history", 0, "cancelled, with the key backend")?;
    assert_eq!(site.api("GET /v1/subjects/1").expect(200)?.json()?["case"], Value::Null);
    site.app.work_after(20 * 24 * HOUR)?;
    site.app.ensure_changed_as_by("DELETE FROM sessions WHERE user_id = 1")
}

#[test]
fn an_unknown_account_is_404_and_a_refused_one_409() -> Result<()> {
    let site = Site::start(Layout::SQLITE, DISPUTES.0, DISPUTES.1)?;
    problem(site.api("POST /v1/deletions").json(json!({ "subject": "99" })), 404)?;
    problem(site.api("POST /v1/deletions").json(json!({ "subject": "3" })), 409)?
        .saying("a dispute is open")?;
    problem(site.api("POST /v1/subjects/99/suspend"), 404)?;
    problem(site.api("PUT /v1/subjects/99/hold").json(json!({ "reason": "x" })), 404)?;
    for path in ["/v1/subjects/99", "/v1/deletions/6f1c2b9e-0000-4000-8000-000000000000", "/v2"] {
        problem(site.api(path), 404)?;
    }
    site.app.ensure_changed_as_by("")
}

#[test]
fn the_steps_alone_and_holds_work_as_their_commands_do() -> Result<()> {
    let site = Site::start(Layout::SQLITE, "", "")?;
    assert_eq!(site.api("POST /v1/subjects/2/suspend").expect(200)?.json()?["suspended"], true);
    site.api("POST /v1/subjects/2/revoke").expect(200)?;
    site.app.ensure_changed_as_by(&cut_off("2"))?;
    assert_eq!(site.api("POST /v1/subjects/2/reinstate").expect(200)?.json()?["suspended"], false);

    site.api("PUT /v1/subjects/1/hold").json(json!({ "reason": "a court order" })).expect(200)?;
    let case = site.request(json!({ "subject": "1", "window": "0s" }))?;
    problem(site.api("POST /v1/subjects/1/reinstate"), 409)?;
    site.app.run("work --once", 0)?;
    assert_eq!(site.api("GET /v1/subjects/1").expect(200)?.json()?["held"], true);
    assert_eq!(
        site.api(&format!("/v1/deletions/{case}")).expect(200)?.json()?["attention"]["kind"],
        "hold"
    );
    site.api("DELETE /v1/subjects/1/hold").expect(200)?;
    site.app.run("work --once", 0)?;
    site.app
        .ensure_changed_as_by(&format!("{}DELETE FROM sessions WHERE user_id = 2", without("1")))
}

#[test]
fn a_list_comes_in_pages_and_has_only_ids_states_and_times() -> Result<()> {
    on_both(|layout| {
        let site = Site::start(layout, "", "")?;
        let cases = [1, 2, 3].map(|id| site.request(json!({ "subject": id, "reason": "private" })));
        let cases = cases.into_iter().collect::<Result<Vec<_>>>()?;
        site.api(&format!("DELETE /v1/deletions/{}", cases[1])).expect(200)?;
        let page = |query: &str| -> Result<Value> {
            let page = site.api(&format!("/v1/deletions?{query}")).expect(200)?.json()?;
            let ids = page["cases"].as_array().into_iter().flatten().map(|case| &case["case"]);
            Ok(json!([Vec::from_iter(ids), page["next"]]))
        };
        assert_eq!(page("state=&after=&limit=")?, json!([cases, null]));
        assert_eq!(page("limit=3")?, json!([cases, null]));
        assert_eq!(page("state=pending&limit=1")?, json!([[cases[0]], cases[0]]));
        assert_eq!(
            page(&format!("state=pending&limit=1&after={}", cases[0]))?,
            json!([[cases[2]], null])
        );
        assert_eq!(page("attention=true")?, json!([[], null]));
        let all = site.api("/v1/deletions").expect(200)?.json()?;
        let mut members =
            all["cases"][0].as_object().into_iter().flatten().map(|(name, _)| name.as_str());
        assert!(
            members.all(|name| ["case", "state", "is_guest", "can_be_cancelled"].contains(&name)
                || name.ends_with("_at")),
            "{all}"
        );
        Ok(())
    })
}

#[test]
fn records_come_in_pages() -> Result<()> {
    let many = "WITH RECURSIVE n (i) AS (SELECT 100 UNION ALL SELECT i + 1 FROM n WHERE i < 1299)
                INSERT INTO notes SELECT i, 1, '' FROM n;";
    let site = Site::start(Layout::SQLITE, many, "[events]\nrecords = ['notes']")?;
    let case = site.app.json("erase 1 --yes")?["case"].take();
    let (path, mut after, mut ids) =
        (format!("/v1/deletions/{}/records", case.as_str().unwrap()), json!(0), Vec::new());
    while !after.is_null() {
        let mut page = site.api(&format!("{path}?after={after}")).expect(200)?.json()?;
        ids.extend(
            page["records"]
                .as_array()
                .into_iter()
                .flatten()
                .filter_map(|record| record["key"]["id"].as_u64()),
        );
        after = page["next"].take();
    }
    ids.sort_unstable();
    assert_eq!(ids, Vec::from_iter([1, 2].into_iter().chain(100..1300)));
    Ok(())
}

#[test]
fn approving_and_accepting_let_a_case_go_on() -> Result<()> {
    let site =
        Site::start(Layout::SQLITE, LOGS, "[lifecycle]\napprove_above = { cases_per_hour = 0 }")?;
    let path =
        format!("/v1/deletions/{}", site.request(json!({ "subject": "1", "window": "0s" }))?);
    site.app.run("work --once", 0)?;
    site.app.ensure_standing(1, "pending/approval")?;
    site.api(&format!("POST {path}/approve")).expect(200)?;
    site.app.run("work --once", 0)?;
    site.app.ensure_standing(1, "settling/residue")?;
    problem(site.api(&format!("POST {path}/accept")), 400)?.saying("reason")?;
    site.api(&format!("POST {path}/accept"))
        .json(json!({ "reason": "the log is rotated" }))
        .expect(200)?;
    site.app.close()?;
    site.app.ensure_changed_as_by(&without("1"))
}

#[test]
fn metrics_have_the_cases_the_oldest_overdue_and_the_store_that_fails() -> Result<()> {
    on_both(|layout| {
        let cdn = Receiver::start()?;
        cdn.answer(|_| Response::status(400));
        let store = format!(
            "[stores.cdn]\nkind = 'webhook'\nurl = '{}'\nsecret = 'whsec_{}'\nerase = ['avatars/{{users.id}}']",
            cdn.url("/purge"),
            "A".repeat(44 - 1) + "="
        );
        let site = Site::start(layout, "", &store)?;
        let figure = |name: &str| -> Result<Option<i64>> {
            let metrics = site.api("GET /metrics").expect(200)?.text;
            Ok(metrics.lines().find_map(|line| {
                line.strip_prefix("oblivio_")?.strip_prefix(name)?.trim().parse().ok()
            }))
        };
        site.request(json!({ "subject": "2" }))?;
        assert_eq!(figure("oldest_overdue_seconds")?, Some(0));
        let earlier = oblivio::Oblivio::open(site.app.project.folder().join("oblivio.toml"))?
            .with_clock(|| oblivio::Timestamp::now() - 15 * 24 * HOUR);
        tokio::runtime::Runtime::new()?.block_on(earlier.request("1", &Default::default()))?;
        site.app.run("work --once", 1)?;
        assert_eq!(site.gate("2", 0)?, "suspended");
        for name in [
            r#"cases{state="pending"}"#,
            r#"cases{state="erasing"}"#,
            r#"attention_cases{kind="failed"}"#,
            r#"failing_cases{store="stores.cdn"}"#,
            r#"gate_decisions_total{decision="suspended"}"#,
            r#"http_responses_total{route="/v1/deletions",status="201"}"#,
        ] {
            assert_eq!(figure(name)?, Some(1), "{name}");
        }
        assert_eq!(figure("oldest_overdue_seconds")?.map(|seconds| seconds / 3600), Some(24));

        cdn.answer(|_| Response::status(200));
        site.app.run("work --once", 0)?;
        assert_eq!(
            [figure(r#"failing_cases{store="stores.cdn"}"#)?, figure("oldest_overdue_seconds")?],
            [Some(0); 2]
        );
        Ok(())
    })
}
