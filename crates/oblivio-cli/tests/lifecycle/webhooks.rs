//! `[events]`, as the application's endpoint sees them.

use std::sync::mpsc;

use anyhow::Result;
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use hmac::{Hmac, KeyInit, Mac};
use oblivio_testkit::{Connection, Receiver, Request, Response};
use serde_json::{Value, json};
use sha2::Sha256;

use crate::fixture::{ANN, ANNS_ROWS, App, HOUR, Layout, cut_off, on_both, without};

const SECRET: &[u8] = b"thirty-two bytes that sign hooks";
const SUSPENDED: &str = "profile_suspended";
const REVOKED: &str = "sessions_revoked";
const BEFORE: &str = "before_erase";
const DELETED: &str = "profile_deleted";

/// `policy` follows the `url` and `secret` of `[events]`.
fn listening(layout: Layout, setup: &str, policy: &str) -> Result<(App, Receiver)> {
    let receiver = Receiver::start()?;
    let (url, secret) = (receiver.url("/hooks"), BASE64_STANDARD.encode(SECRET));
    let events = format!("[events]\nurl = '{url}'\nsecret = 'whsec_{secret}'\n{policy}");
    Ok((App::extended(layout, setup, &events)?, receiver))
}

/// Checks the signature as the Standard Webhooks specification tells a receiver to.
fn verified(request: &Request) -> Result<Value> {
    assert_eq!([&request.method, &request.target], ["POST", "/hooks"]);
    assert_eq!(request.header("content-type")?, "application/json");
    let (id, second) = (request.header("webhook-id")?, request.header("webhook-timestamp")?);
    oblivio::Timestamp::from_second(second.parse()?)?;
    let signed = [id.as_bytes(), second.as_bytes(), &request.body].join(&b'.');
    let mac = Hmac::<Sha256>::new_from_slice(SECRET)?.chain_update(signed).finalize();
    let signature = format!("v1,{}", BASE64_STANDARD.encode(mac.into_bytes()));
    assert_eq!(request.header("webhook-signature")?, signature);
    request.json()
}

fn kinds(requests: &[Request]) -> Result<Vec<Value>> {
    requests.iter().map(|request| Ok(verified(request)?["type"].take())).collect()
}

#[test]
fn events_are_signed_and_come_in_order() -> Result<()> {
    on_both(|layout| {
        let (app, receiver) = listening(layout, "", "")?;
        let first = app.json("request 1")?["case"].take();
        app.run("cancel 1", 0)?;
        let second = app.json("request 1 --window 0s --by annie_lee")?["case"].take();
        app.run("work --once", 0)?;
        app.close()?;

        let requests = receiver.take();
        let wanted = [SUSPENDED, REVOKED, "deletion_cancelled", SUSPENDED, REVOKED, DELETED];
        assert_eq!(kinds(&requests)?, wanted);
        let mut ids = std::collections::HashSet::new();
        for (at, request) in requests.iter().enumerate() {
            let event = request.json()?;
            assert_eq!(&event["data"]["case"], if at < 3 { &first } else { &second });
            assert_eq!(event["data"]["subject"], "1");
            assert!(ANN.iter().all(|name| !event.to_string().contains(name)), "{event}");
            assert!(ids.insert(request.header("webhook-id")?));
        }
        app.ensure_changed_as_by(&without("1"))
    })
}

#[test]
fn the_steps_alone_are_announced_with_no_case() -> Result<()> {
    let (app, receiver) = listening(Layout::SQLITE, "", "")?;
    for step in ["suspend 1", "revoke 1", "reinstate 1"] {
        app.run(step, 0)?;
    }
    let requests = receiver.take();
    assert_eq!(kinds(&requests)?, [SUSPENDED, REVOKED, "profile_reinstated"]);
    assert_eq!(requests[0].json()?["data"], json!({ "case": null, "subject": "1" }));
    Ok(())
}

#[test]
fn a_refused_event_comes_again_with_its_id_and_holds_the_later_ones_back() -> Result<()> {
    on_both(|layout| {
        let (app, receiver) = listening(layout, "", "")?;
        receiver.answer(|_| Response::status(500).body(ANN[0]));
        app.run_saying("request 1 --window 0s", 0, "Not delivered yet")?;
        let log = app.run_saying("work --once", 1, "500")?;
        assert!(!log.says(ANN[0]), "{log}");
        app.ensure_changed_as_by(&without("1"))?;
        let refused = receiver.take();
        assert!(refused.len() >= 2, "{refused:?}");

        receiver.answer(|_| Response::status(200));
        assert_eq!(app.json("work --once")?["delivered"], 3);
        let taken = receiver.take();
        assert_eq!(kinds(&taken)?, [SUSPENDED, REVOKED, DELETED]);
        for request in &refused {
            assert_eq!(request.header("webhook-id")?, taken[0].header("webhook-id")?);
            assert_eq!(request.body, taken[0].body);
        }
        app.run("work --once", 0)?;
        assert!(receiver.take().is_empty());
        Ok(())
    })
}

#[test]
fn a_redirect_is_not_followed() -> Result<()> {
    let ((app, receiver), elsewhere) = (listening(Layout::SQLITE, "", "")?, Receiver::start()?);
    app.run("request 1", 0)?;
    for status in [302, 307] {
        let url = elsewhere.url("/hooks");
        receiver.answer(move |_| Response::status(status).header("location", &url));
        app.run("revoke 1", 0)?;
        app.run_saying("work --once", 1, "redirects")?;
    }
    assert!(elsewhere.take().is_empty());
    assert_eq!(app.json("status 1")?["undelivered"], 2);
    Ok(())
}

/// Answers `before_erase` with `status`, and reports each time whether the notes were still there.
fn clean_up(app: &App, receiver: &Receiver, status: u16) -> mpsc::Receiver<bool> {
    let (url, (sender, sightings)) = (app.db().url(), mpsc::channel());
    receiver.answer(move |request| {
        if !request.json().is_ok_and(|event| event["type"] == BEFORE) {
            return Response::status(200);
        }
        let query =
            "SELECT count(*) = 2 FROM notes JOIN users ON users.id = user_id AND user_id = 1";
        let are_there = Connection::open(&url).and_then(|mut db| db.holds(query));
        let _ = sender.send(are_there.unwrap_or(false));
        Response::status(status)
    });
    sightings
}

#[test]
fn no_row_goes_until_before_erase_has_succeeded() -> Result<()> {
    on_both(|layout| {
        let (app, receiver) = listening(layout, "", "before_erase = true\n")?;
        clean_up(&app, &receiver, 503);
        app.run("request 1 --window 0s", 0)?;
        app.run_saying("work --once", 1, "503")?;
        app.run_saying("erase 1 --yes", 1, "503")?;
        app.ensure_standing(1, "erasing/failed")?;
        app.ensure_changed_as_by(&cut_off("1"))?;
        let refused = receiver.take().pop();

        let sightings = clean_up(&app, &receiver, 200);
        app.run("work --once", 0)?;
        app.close()?;
        assert_eq!(Vec::from_iter(sightings.try_iter()), [true]);
        let requests = receiver.take();
        assert_eq!(kinds(&requests)?, [BEFORE, DELETED]);
        let id = |request: &Request| request.headers.get("webhook-id").cloned();
        assert_eq!(refused.as_ref().and_then(id), id(&requests[0]));
        app.ensure_changed_as_by(&without("1"))
    })
}

#[test]
fn before_erase_runs_again_on_a_replay_under_a_new_id() -> Result<()> {
    on_both(|layout| {
        let (app, receiver) = listening(layout, "", "before_erase = true\n")?;
        let sightings = clean_up(&app, &receiver, 200);
        app.run("erase 1 --yes", 0)?;
        app.db().execute(ANNS_ROWS)?;
        app.run("replay", 0)?;

        assert_eq!(Vec::from_iter(sightings.try_iter()), [true, true]);
        let requests = receiver.take();
        assert_eq!(kinds(&requests)?, [SUSPENDED, REVOKED, BEFORE, DELETED].repeat(2));
        assert_ne!(requests[2].header("webhook-id")?, requests[6].header("webhook-id")?);
        app.ensure_changed_as_by(&without("1"))
    })
}

#[test]
fn profile_deleted_lists_the_spaces_left_empty() -> Result<()> {
    let setup = "
        CREATE TABLE teams (id integer PRIMARY KEY);
        CREATE TABLE members (
            id integer PRIMARY KEY, team_id integer REFERENCES teams, user_id integer REFERENCES users
        );
        INSERT INTO teams VALUES (7), (8);
        INSERT INTO members VALUES (1, 7, 1), (2, 8, 1), (3, 8, 2);";
    let space = "[spaces.teams]
        members = { table = 'members', space = 'team_id', user = 'user_id' }\n";
    on_both(|layout| {
        let (app, receiver) = listening(layout, setup, space)?;
        app.edit_policy("[rules]", "[rules]\nmembers.user_id = 'delete'")?;
        app.run("erase 1 --yes", 0)?;
        assert_eq!(verified(&receiver.take()[2])?["data"]["empty_spaces"], json!(["teams:7"]));
        app.ensure_changed_as_by(&format!("DELETE FROM members WHERE id < 3; {}", without("1")))
    })
}

#[test]
fn records_are_kept_until_the_application_has_been_told_and_the_case_closes() -> Result<()> {
    on_both(|layout| {
        let (app, receiver) = listening(layout, "", "records = ['notes']\n")?;
        receiver.answer(|_| Response::status(500));
        app.run("request 1 2 --window 0s", 0)?;
        app.run("work --once", 1)?;
        app.work_after(2 * HOUR)?;
        app.ensure_standing(1, "settling/undelivered")?;
        let mut records = app.run("records 1 --json", 0)?.json_lines()?;
        records.sort_by_key(Value::to_string);
        assert_eq!(records, [1, 2].map(|id| json!({ "table": "notes", "key": { "id": id } })));

        receiver.answer(|_| Response::status(200));
        app.close()?;
        app.run_saying("records 1", 3, "closed")?;
        app.ensure_changed_as_by(&without("1, 2"))
    })
}
