//! Where an account stands, as its owner is told, and which tokens are given the undo.

use anyhow::Result;
use oblivio_testkit::{jwt, unix_now};
use serde_json::{Value, json};

use crate::fixture::{HOUR, Layout, cut_off, on_both, without};
use crate::site::{AUTH, DISPUTES, LATER, SECRET, Site, claims, problem, token};

fn own(site: &Site, token: &str) -> Result<Value> {
    site.server.call("GET /api/me/delete").bearer(token).expect(200)?.json()
}

/// Why this token is not told.
fn refusal(site: &Site, token: &str) -> Result<String> {
    problem(site.server.call("GET /api/me/delete").bearer(token), 401)?.member("reason")
}

#[test]
fn the_undo_goes_to_the_token_that_asked_and_to_a_later_sign_in_alone() -> Result<()> {
    on_both(|layout| {
        let site = Site::start(layout, "", &format!("{AUTH}column = 'handle'"))?;
        let (asking, other_device) = (token("annie_lee", 5), token("annie_lee", 6));
        let mut renewed = claims("annie_lee", LATER - 60);
        renewed["auth_time"] = json!(unix_now() - 7);
        let active = own(&site, &asking)?;
        assert_eq!((&active["account"], &active["cancel_token"]), (&json!("active"), &Value::Null));

        let accepted =
            site.server.call("POST /api/me/delete").bearer(&asking).expect(202)?.json()?;
        assert!(active["would_be_due_at"].is_string());
        assert!(active["would_be_due_at"].as_str() <= accepted["due_at"].as_str());
        for token in [&other_device, &jwt(SECRET, &renewed)] {
            assert_eq!(refusal(&site, token)?, "suspended");
        }
        let later = token("annie_lee", LATER);
        for token in [&asking, &later] {
            let told = own(&site, token)?;
            assert_eq!(
                (&told["account"], &told["due_at"]),
                (&json!("leaving"), &accepted["due_at"])
            );
        }
        problem(site.server.call("GET /api/me/delete").bearer(&token("nobody", 0)), 404)?;
        problem(site.server.call("GET /api/me/delete"), 401)?;
        site.app.ensure_changed_as_by(&cut_off("1"))?;

        let undo = own(&site, &later)?["cancel_token"].take();
        site.server.call("DELETE /api/me/delete").bearer(undo.as_str().unwrap()).expect(200)?;
        assert_eq!(refusal(&site, &asking)?, "revoked");
        site.app.run("request 1", 0)?;
        assert_eq!(refusal(&site, &asking)?, "suspended");
        site.app.work_after(15 * 24 * HOUR)?;
        assert_eq!(own(&site, &asking)?["account"], "erased");
        site.app.ensure_changed_as_by(&without("1"))
    })
}

#[test]
fn a_token_whose_request_was_refused_gets_no_undo_of_another() -> Result<()> {
    let site = Site::start(Layout::SQLITE, DISPUTES.0, &format!("{}{AUTH}", DISPUTES.1))?;
    let refused = token("3", 5);
    problem(site.server.call("POST /api/me/delete").bearer(&refused), 409)?;
    site.app.project.db().execute("DELETE FROM disputes")?;
    site.app.run("request 3", 0)?;
    assert_eq!(refusal(&site, &refused)?, "suspended");
    Ok(())
}

#[test]
fn a_suspension_that_would_outlast_a_cancel_withholds_the_undo_and_a_hold_never_shows() -> Result<()>
{
    let site = Site::start(Layout::SQLITE, "", AUTH)?;
    let key = site.app.project.api_key("pages", "request")?;
    let standing =
        |id: &str| site.server.call(&format!("GET /v1/subjects/{id}/standing")).bearer(&key);
    let ensure_told = |id: &str, account: &str, is_pending: bool| {
        let (answer, own) = (standing(id).expect(200)?, own(&site, &token(id, LATER))?);
        assert!(!answer.text.contains("hold") && !answer.text.contains("subpoena"), "{answer}");
        for told in [&answer.json()?, &own] {
            assert_eq!(
                (&told["account"], told["due_at"].is_string()),
                (&json!(account), is_pending)
            );
            assert_eq!(told["case"].is_string(), account == "leaving", "{told}");
        }
        assert_eq!(own["cancel_token"].is_string(), account == "leaving");
        anyhow::Ok(())
    };
    for (line, account, is_pending) in [
        ("hold add 1 --reason subpoena", "active", false),
        ("request 1", "leaving", true),
        ("suspend 1", "suspended", true),
        ("cancel 1", "suspended", false),
        ("reinstate 1", "active", false),
    ] {
        site.app.run(line, 0)?;
        ensure_told("1", account, is_pending)?;
    }

    site.app.project.db().execute("UPDATE users SET status = 'suspended' WHERE id = 2")?;
    site.app.run("request 2", 0)?;
    ensure_told("2", "suspended", true)?;
    problem(standing("99"), 404).map(drop)
}

#[test]
fn an_account_is_not_called_active_until_its_cancel_has_switched_it_on() -> Result<()> {
    let trigger = "CREATE TRIGGER busy BEFORE UPDATE ON users WHEN new.status = 'active'
                   BEGIN SELECT RAISE(ABORT, 'no'); END;";
    let site = Site::start(Layout::SQLITE, trigger, AUTH)?;
    let asking = token("1", 5);
    let accepted = site.server.call("POST /api/me/delete").bearer(&asking).expect(202)?;
    let undo = accepted.member("cancel_token")?;
    site.server.call("DELETE /api/me/delete").bearer(&undo).expect(503)?;
    assert_eq!(own(&site, &asking)?["account"], "returning");
    Ok(())
}

#[test]
fn with_no_window_none_is_promised() -> Result<()> {
    let site =
        Site::start(Layout::SQLITE, "", &format!("[lifecycle]\ncancel_window = '0s'{AUTH}"))?;
    let told = own(&site, &token("1", 0))?;
    assert_eq!((&told["account"], &told["would_be_due_at"]), (&json!("active"), &Value::Null));
    Ok(())
}
