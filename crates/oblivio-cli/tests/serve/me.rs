//! The "Delete my account" button.

use anyhow::Result;
use oblivio_testkit::{Mailpit, jwt, unix_now};
use serde_json::json;

use crate::fixture::{App, HOUR, Layout, cut_off, on_both, without};
use crate::site::{AUTH, DISPUTES, LATER, SECRET, Site, claims, mail_through, problem, token};

#[test]
fn it_opens_a_case_that_only_its_own_token_cancels() -> Result<()> {
    on_both(|layout| {
        let site = Site::start(layout, "", &format!("{AUTH}column = 'handle'"))?;
        let (delete, undo) = (
            || site.server.call("POST /api/me/delete"),
            || site.server.call("DELETE /api/me/delete"),
        );
        let ann = token("annie_lee", 5);
        let accepted = delete().bearer(&ann).json(json!({ "reason": "too busy" })).expect(202)?;
        let (case, cancel_token) = (accepted.member("case")?, accepted.member("cancel_token")?);
        assert_eq!(accepted.member("due_at")?, site.app.json("status 1")?["due_at"]);
        site.app.run_saying(
            "status 1 --history",
            0,
            "by the account's owner, signed in: too busy",
        )?;

        problem(delete().bearer(&ann), 401)?.saying("suspended")?;
        for wrong in [&ann, &case, &cancel_token[2..]] {
            problem(undo().bearer(wrong), 401)?;
        }
        for route in [
            "POST /api/me/delete",
            "GET /v1/gate",
            &format!("GET /v1/deletions/{case}"),
            "GET /console",
        ] {
            site.server.call(route).bearer(&cancel_token).expect(401)?;
        }
        site.server.call(&format!("/delete-account/case/{cancel_token}")).expect(404)?;
        site.app.ensure_changed_as_by(&cut_off("1"))?;

        assert_eq!(undo().bearer(&cancel_token).expect(200)?.member("state")?, "cancelled");
        problem(delete().bearer(&ann), 401)?.saying("revoked")?;
        let second =
            delete().bearer(&token("annie_lee", LATER)).expect(202)?.member("cancel_token")?;
        problem(undo().bearer(&cancel_token), 409)?.saying("a newer request")?;
        site.app.work_after(15 * 24 * HOUR)?;
        problem(undo().bearer(&second), 409)?;
        site.app.ensure_changed_as_by(&without("1"))?;
        let log = site.server.stop()?;
        assert!(
            ![&ann, &cancel_token, "too busy", "annie_lee"].iter().any(|secret| log.says(secret)),
            "{log}"
        );
        Ok(())
    })
}

#[test]
fn it_refuses_an_old_token_a_window_and_a_block_but_keeps_a_hold_secret() -> Result<()> {
    let site =
        Site::start(Layout::SQLITE, DISPUTES.0, &format!("{}{AUTH}fresh = '2min'", DISPUTES.1))?;
    let delete = |token: &str| site.server.call("POST /api/me/delete").bearer(token);
    let mut ageless = claims("1", 0);
    ageless.as_object_mut().and_then(|claims| claims.remove("iat"));
    for old in [token("1", 130), jwt(SECRET, &ageless)] {
        assert_eq!(site.forward(&old)?, "in");
        problem(delete(&old), 401)?.saying("sign in again")?;
    }
    problem(delete(&token("1", 0)).json(json!({ "window": "0s" })), 400)?;
    problem(delete(&token("1", 0)).json(json!({ "subject": "2" })), 400)?;
    problem(delete(&token("99", 0)), 404)?;
    assert_eq!(
        problem(delete(&token("3", 0)), 409)?.member("detail")?,
        "a dispute is open; call us"
    );
    site.app.ensure_changed_as_by("")?;

    site.app.run("hold add 1 --reason subpoena", 0)?;
    let accepted = delete(&token("1", 0)).expect(202)?;
    assert!(
        !["subpoena", "hold", "held"].iter().any(|word| accepted.text.contains(word)),
        "{accepted}"
    );
    site.app.ensure_changed_as_by(&cut_off("1"))
}

#[test]
fn a_renewed_token_is_only_as_fresh_as_its_sign_in() -> Result<()> {
    let site = Site::start(Layout::SQLITE, "", AUTH)?;
    let (long_ago, just_now) = (unix_now() - 90 * 86_400, unix_now() - 60);
    let method = |name: &str, at: i64| json!({ "method": name, "timestamp": at });
    let with = |more: &serde_json::Value| {
        // Nobody has this key, so a token that is fresh enough gets 404.
        let mut claims = claims("99", 5);
        more.as_object().into_iter().flatten().for_each(|(name, it)| claims[name] = it.clone());
        jwt(SECRET, &claims)
    };
    let delete = |token: &str| site.server.call("POST /api/me/delete").bearer(token);
    for old in [
        json!({ "auth_time": long_ago }),
        json!({ "auth_time": long_ago.to_string(), "amr": ["pwd"] }),
        json!({ "auth_time": just_now * 1_000 }),
        json!({ "auth_time": just_now + 86_400 }),
        json!({ "fva": [129_600, -1] }),
        json!({ "fva": [10, 11] }),
        json!({ "fva": [-1, -1] }),
        json!({ "amr": [method("password", long_ago)], "is_anonymous": false }),
        json!({ "amr": [method("token_refresh", just_now), method("oauth", long_ago)] }),
    ] {
        assert_eq!(site.forward(&with(&old))?, "in", "{old}");
        problem(delete(&with(&old)), 401)?.saying("sign in again")?;
    }
    for fresh in [
        json!({ "auth_time": just_now }),
        json!({ "fva": [9, -1] }),
        json!({ "fva": [129_600, 0] }),
        json!({ "amr": [method("password", long_ago), method("totp", just_now)] }),
        json!({ "amr": [method("anonymous", long_ago)], "is_anonymous": true }),
        json!({ "amr": ["pwd", "mfa"], "auth_time": null }),
    ] {
        problem(delete(&with(&fresh)), 404)?;
    }
    site.app.ensure_changed_as_by("")
}

#[test]
fn the_person_gets_their_token_even_if_a_step_is_left_to_the_worker() -> Result<()> {
    let trigger =
        "CREATE TRIGGER busy BEFORE DELETE ON sessions BEGIN SELECT RAISE(ABORT, 'no'); END;";
    let site = Site::start(Layout::SQLITE, trigger, AUTH)?;
    let failed = problem(site.api("POST /v1/deletions").json(json!({ "subject": "2" })), 503)?;
    assert_eq!(failed.member("case")?, site.app.json("status 2")?["case"]);
    let accepted = site.server.call("POST /api/me/delete").bearer(&token("1", 0)).expect(202)?;
    assert_eq!(site.gate("1", 0)?, "suspended");
    site.server
        .call("DELETE /api/me/delete")
        .bearer(&accepted.member("cancel_token")?)
        .expect(200)?;
    site.app.ensure_changed_as_by("UPDATE users SET status = 'suspended' WHERE id = 2")
}

#[test]
fn only_the_listed_origins_may_call_it_and_nothing_else() -> Result<()> {
    let site =
        Site::start(Layout::SQLITE, "", &format!("{AUTH}origins = ['https://App.example.test/']"))?;
    let allowed = |line: &str, origin: &str| -> Result<Option<String>> {
        let call = site
            .server
            .call(line)
            .header("origin", origin)
            .header("access-control-request-method", "DELETE");
        Ok(call.send()?.header("access-control-allow-origin").map(str::to_owned))
    };
    let own = "https://app.example.test";
    for line in ["OPTIONS /api/me/delete", "POST /api/me/delete"] {
        assert_eq!(allowed(line, own)?.as_deref(), Some(own));
        assert_eq!(allowed(line, "https://app.example.test.other.test")?, None);
    }
    assert_eq!(
        [allowed("OPTIONS /v1/deletions", own)?, allowed("GET /console", own)?],
        [None, None]
    );
    Ok(())
}

#[test]
fn a_key_with_spaces_around_it_is_never_taken_for_anothers() -> Result<()> {
    let Some(mailpit) = Mailpit::start()? else { return Ok(()) };
    let eve =
        "INSERT INTO users VALUES (4, 'eve@example.test', 'annie_lee ', 'active', '2024-04-01');";
    let app = App::extended(
        Layout::SQLITE,
        eve,
        &format!("{AUTH}column = 'email'{}", mail_through(&mailpit.url())),
    )?;
    app.edit_policy("table = \"users\"", "table = \"users\"\nkey = \"handle\"")?;
    let site = Site::of(app, "serve --no-worker")?;
    for route in ["GET /v1/gate", "POST /api/me/delete"] {
        problem(site.server.call(route).bearer(&token("eve@example.test", 0)), 503)?;
    }
    site.api("POST /console/find")
        .form(&[("text", "eve@example.test")])
        .expect(503)?
        .saying("surrounding spaces")?;
    site.server.call("POST /delete-account").form(&[("email", "eve@example.test")]).expect(200)?;
    assert!(site.server.stop()?.says("was not sent") && mailpit.mails()?.is_empty());
    site.app.ensure_changed_as_by("")
}
