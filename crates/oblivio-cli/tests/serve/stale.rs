//! Actions that rest on a page, an answer or a token from before things changed.

use anyhow::{Context, Result};
use oblivio_testkit::{Call, Mailpit};
use serde_json::json;

use crate::fixture::{ANN, App, LOGS, Layout, cut_off, on_both, without};
use crate::site::{AUTH, LATER, Site, follow, mail_through, problem, token};

const MESSAGES: (&str, &str) = (
    "CREATE TABLE messages (
        id integer PRIMARY KEY, sender integer REFERENCES users, reader integer REFERENCES users
     );
     INSERT INTO messages VALUES (1, 1, 2), (2, 1, 2), (3, 3, 2);",
    "messages.sender = 'delete'\nmessages.reader = 'delete'
     [lifecycle]\napprove_above = { others = 1 }\n",
);

/// Loads a page of the console now, and gives what its button for `action` would send later.
fn button(site: &Site, path: &str, action: &str) -> Result<Call> {
    Ok(site.send(path, &site.form(path, action, "as I read it")?))
}

fn revision(site: &Site, path: &str) -> Result<String> {
    site.api(path).expect(200)?.member("revision")
}

fn ensure_changed(call: Call) -> Result<()> {
    assert_eq!(problem(call, 409)?.member("reason")?, "changed");
    Ok(())
}

#[test]
fn no_cancel_of_an_earlier_request_says_that_the_account_is_kept() -> Result<()> {
    on_both(|layout| {
        let site = Site::start(layout, "", AUTH)?;
        let first = site.server.call("POST /api/me/delete").bearer(&token("1", 0)).expect(202)?;
        let (old, old_token) = (first.member("case")?, first.member("cancel_token")?);
        let by_token = || site.server.call("DELETE /api/me/delete").bearer(&old_token);
        let by_id = || site.api(&format!("DELETE /v1/deletions/{old}"));
        let page = format!("/console/cases/{old}");
        let by_button = button(&site, &page, "cancel")?;
        by_token().expect(200)?;
        let again = || site.server.call("POST /api/me/delete").bearer(&token("1", LATER));
        let new = again().expect(202)?.member("case")?;

        for call in [by_token(), by_id()] {
            let refusal = problem(call, 409)?.saying("a newer request")?;
            assert_eq!(
                [refusal.member("reason")?, refusal.member("case")?],
                ["newer_request", &new]
            );
        }
        by_button.expect(409)?.saying("a newer request")?;
        site.api(&page).expect(200)?.saying(&new)?;
        site.app.ensure_refused(&format!("cancel --case {old}"), "a newer request")?;
        site.app.ensure_changed_as_by(&cut_off("1"))?;

        site.app.run(&format!("cancel --case {old} --case {new}"), 0)?;
        by_token().expect(200)?;
        site.app.run("erase 1 --yes", 0)?;
        for call in [by_token(), by_id()] {
            assert!(problem(call, 409)?.saying("too late")?.member("reason").is_err());
        }
        site.app.ensure_changed_as_by(&without("1"))
    })
}

#[test]
fn the_page_of_an_earlier_request_tells_of_the_newer_one() -> Result<()> {
    let Some(mailpit) = Mailpit::start()? else { return Ok(()) };
    let site = Site::start(Layout::SQLITE, "", &mail_through(&mailpit.url()))?;
    let post = |path: &str| follow(site.server.call(&format!("POST {path}")).form(&[]));
    site.server.call("POST /delete-account").form(&[("email", ANN[0])]).expect(200)?;
    let page = post(&site.link(&mailpit, 1)?)?;
    let after_cancel = || site.server.call(&post(&format!("{page}/cancel"))?).expect(200);
    after_cancel()?.saying("The request is cancelled")?;

    site.request(json!({ "subject": "1" }))?;
    assert!(!after_cancel()?.saying("A newer request is pending")?.text.contains("did not delete"));
    site.app.ensure_changed_as_by(&cut_off("1"))?;
    site.app.run("erase 1 --yes", 0)?;
    after_cancel()?.saying("too late to cancel").map(drop)
}

#[test]
fn a_lift_does_not_reach_a_hold_that_came_after_the_look() -> Result<()> {
    on_both(|layout| {
        let site = Site::start(layout, "", "")?;
        site.app.run("hold add 1 --reason audit", 0)?;
        site.app.run("request 1 --window 0s", 0)?;
        let page = site.find("1")?;
        let lift = || site.api("DELETE /v1/subjects/1/hold");

        let pressed_late = button(&site, &page, "lift")?;
        site.app.run("hold add 1 --reason lawsuit", 0)?;
        pressed_late.expect(409)?.saying("since you looked")?.saying("audit; lawsuit")?;
        ensure_changed(lift())?;

        let seen = revision(&site, "/v1/subjects/1")?;
        site.app.run(&format!("hold lift 1 --if-revision {seen}"), 0)?;
        site.app.run("hold add 1 --reason audit", 0)?;
        ensure_changed(lift().json(json!({ "if_revision": seen })))?;
        site.app
            .ensure_refused(&format!("hold lift 1 --if-revision {seen}"), "since you looked")?;
        problem(lift().json(json!({ "if_revision": "7" })), 400)?.saying("not a revision")?;

        // Neither the worker's turn nor a repeat of the same hold is a change.
        let pressed_in_time = button(&site, &page, "lift")?;
        site.app.run("work --once", 0)?;
        site.app.run("hold add 1 --reason audit", 0)?;
        site.app.ensure_changed_as_by(&cut_off("1"))?;
        pressed_in_time.expect(303)?;
        site.app.run("work --once", 0)?;
        site.app.ensure_changed_as_by(&without("1"))
    })
}

#[test]
fn of_holds_that_are_put_on_at_once_none_is_lost() -> Result<()> {
    on_both(|layout| {
        let site = Site::start(layout, "", "")?;
        let hold = |matter| site.api("PUT /v1/subjects/1/hold").json(json!({ "reason": matter }));
        let matters = ["audit", "lawsuit", "subpoena", "fraud", "tax", "estate"];
        std::thread::scope(|scope| {
            let calls = matters.map(|matter| scope.spawn(move || hold(matter).expect(200)));
            calls.into_iter().try_for_each(|call| call.join().unwrap().map(drop))
        })?;
        let list = site.app.run("hold list", 0)?;
        assert!(matters.iter().all(|matter| list.says(matter)), "{list}");
        Ok(())
    })
}

#[test]
fn an_acceptance_does_not_cover_residue_that_was_found_after_the_look() -> Result<()> {
    on_both(|layout| {
        let site = Site::start(layout, LOGS, "")?;
        let case = site.app.run("erase 1 --yes --json", 4)?.json()?["case"].take();
        let case = case.as_str().context("no case")?;
        let (page, path) = (format!("/console/cases/{case}"), format!("/v1/deletions/{case}"));
        let accept = |body| site.api(&format!("POST {path}/accept")).json(body);

        let pressed_late = button(&site, &page, "accept")?;
        let mention = "UPDATE notes SET body = 'ask annie_lee' WHERE id = 3;";
        site.app.db().execute(mention)?;
        site.app.run("erase 1 --yes", 4)?;
        pressed_late.expect(409)?.saying("since you looked")?.saying("notes.body")?;
        ensure_changed(accept(json!({ "reason": "the log rotates" })))?;

        let seen = revision(&site, &path)?;
        let line = "INSERT INTO logs VALUES (3, 'bounced: ann@example.test');";
        site.app.db().execute(line)?;
        site.app.run("erase 1 --yes", 4)?;
        ensure_changed(accept(json!({ "reason": "both may stay", "if_revision": seen })))?;
        site.app
            .ensure_refused(&format!("accept 1 --reason x --if-revision {seen}"), "you looked")?;

        let seen = revision(&site, &path)?;
        site.app.run("erase 1 --yes", 4)?;
        site.app.run_saying("status 1", 0, &format!("Revision: {seen}"))?;
        accept(json!({ "reason": "all may stay", "if_revision": seen })).expect(200)?;
        site.app.close()?;
        assert_eq!(
            site.app.json("receipt show 1")?["receipt"]["accepted"],
            json!(["all may stay"])
        );
        site.app.ensure_changed_as_by(&format!("{mention}{line}{}", without("1")))
    })
}

#[test]
fn an_acceptance_does_not_cover_later_rows_in_the_same_column() -> Result<()> {
    let app = App::extended(Layout::SQLITE, LOGS, "")?;
    app.run("erase 1 --yes", 4)?;
    app.run("accept 1 --reason 'one line, which rotates'", 0)?;
    app.db().execute("INSERT INTO logs VALUES (3, 'exported ann@example.test')")?;
    app.run_saying("erase 1 --yes", 4, "logs.line")?;
    app.ensure_standing(1, "settling/residue")?;
    app.run("accept 1 --reason 'the second rotates too'", 0)?;
    app.close()
}

#[test]
fn an_approval_does_not_cover_a_plan_that_has_grown() -> Result<()> {
    on_both(|layout| {
        let site = Site::start(layout, MESSAGES.0, MESSAGES.1)?;
        let case = site.request(json!({ "subject": "1", "window": "0s" }))?;
        site.app.run("work --once", 0)?;
        let (page, path) = (format!("/console/cases/{case}"), format!("/v1/deletions/{case}"));
        let [first, second] = [button(&site, &page, "approve")?, button(&site, &page, "approve")?];

        let more = "INSERT INTO messages VALUES (4, 3, 1);";
        site.app.db().execute(more)?;
        first.expect(303)?;
        site.app.run("work --once", 0)?;
        site.app.run_saying("status 1", 0, "3 of its rows")?;
        second.expect(409)?.saying("since you looked")?;
        let approve = || site.api(&format!("POST {path}/approve"));
        ensure_changed(approve())?;
        site.app.run("work --once", 0)?;
        site.app.ensure_changed_as_by(&(cut_off("1") + more))?;

        approve().json(json!({ "if_revision": revision(&site, &path)? })).expect(200)?;
        site.app.run("work --once", 0)?;
        site.app
            .ensure_changed_as_by(&format!("DELETE FROM messages WHERE id < 3; {}", without("1")))
    })
}

#[test]
fn an_approval_in_advance_covers_the_plan_as_it_was_then() -> Result<()> {
    for (later, standing) in [("", "settling"), ("(4, 3, 1)", "pending/approval")] {
        let app = App::extended(Layout::SQLITE, MESSAGES.0, MESSAGES.1)?;
        app.run("request 1 --window 0s", 0)?;
        app.run("approve 1", 0)?;
        if !later.is_empty() {
            app.db().execute(&format!("INSERT INTO messages VALUES {later}"))?;
        }
        app.run("work --once", 0)?;
        app.ensure_standing(1, standing)?;
    }
    Ok(())
}

#[test]
fn reinstating_does_not_lift_a_suspension_that_came_after_the_look() -> Result<()> {
    let site = Site::start(Layout::SQLITE, "", "")?;
    site.app.run("suspend 2 --reason spam", 0)?;
    let page = site.find("2")?;
    let pressed_late = button(&site, &page, "reinstate")?;
    site.app.run("reinstate 2", 0)?;
    site.app.run("suspend 2 --reason stolen", 0)?;
    pressed_late.expect(409)?.saying("suspended anew")?;
    site.app.ensure_changed_as_by("UPDATE users SET status = 'suspended' WHERE id = 2")?;

    let seen = json!({ "if_revision": revision(&site, "/v1/subjects/2")? });
    site.api("POST /v1/subjects/2/reinstate").json(seen).expect(200)?;
    site.app.ensure_changed_as_by("")
}

#[test]
fn a_page_cannot_act_on_an_account_to_which_the_application_gave_its_key() -> Result<()> {
    let replace = without("1")
        + "INSERT INTO users VALUES (1, 'dee@example.test', 'dee', 'active', '2024-01-01')";
    // With no `created`, and with one that is only a day.
    for created in ["", "created = \"created_at\""] {
        let app = App::new(Layout::SQLITE)?;
        app.edit_policy("created = \"created_at\"", created)?;
        let site = Site::of(app, "serve --no-worker")?;
        let page = site.find(ANN[0])?;
        let buttons = ["request", "suspend", "revoke", "hold"].map(|it| button(&site, &page, it));
        site.app.db().execute("UPDATE users SET email = 'new@example.test' WHERE id = 1")?;
        site.api(&page).expect(200)?;
        site.app.db().execute(&replace)?;
        for button in buttons {
            button?.expect(409)?.saying("Another account")?;
        }
        site.app.ensure_changed_as_by(&replace)?;
    }
    Ok(())
}

#[test]
fn a_revision_in_the_query_is_not_dropped() -> Result<()> {
    let site = Site::start(Layout::SQLITE, "", "")?;
    site.app.run("hold add 1 --reason court", 0)?;
    problem(site.api("DELETE /v1/subjects/1/hold?if_revision=old"), 400)?.saying("JSON body")?;
    site.app.run_saying("hold list", 0, "court").map(drop)
}
