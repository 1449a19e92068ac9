//! `/console`, apart from how it looks.

use anyhow::{Context, Result};
use oblivio_testkit::Call;
use serde_json::json;

use crate::fixture::{ANN, App, Layout, cut_off, on_both, without};
use crate::site::{Site, follow};

fn find(site: &Site, text: &str) -> Call {
    site.api("POST /console/find").form(&[("text", text)])
}

fn act(site: &Site, path: &str, action: &str, reason: &str) -> Call {
    site.api(&format!("POST {path}")).form(&[("action", action), ("reason", reason)])
}

#[test]
fn a_session_ends_with_signing_out_or_with_its_key() -> Result<()> {
    on_both(|layout| {
        let site = Site::start(layout, "", "")?;
        let sign_in = |key: &str, next: &str| {
            site.server.call("POST /console/sign-in").form(&[("key", key), ("next", next)])
        };
        let session = || -> Result<String> {
            let answer = sign_in(&format!(" {}\n", site.key), "").expect(303)?;
            let cookie = answer.header("set-cookie").context("no cookie")?;
            assert!(
                cookie.contains("HttpOnly")
                    && cookie.contains("SameSite=Lax")
                    && !cookie.contains(&site.key[8..]),
                "{cookie}"
            );
            Ok(cookie.split(';').next().unwrap_or_default().to_owned())
        };
        let with = |cookie: &str, line: &str| {
            site.server.call(line).header("cookie", &format!("theme=dark; {cookie}"))
        };
        assert!(
            !sign_in("a-wrong-key", "")
                .expect(401)?
                .saying("not valid")?
                .text
                .contains("a-wrong-key")
        );
        sign_in(&site.key, "").header("origin", "https://other.test").expect(403)?;
        for (next, wanted) in [
            ("/console/holds", "/console/holds"),
            ("/console/policy?find=tax+law%21", "/console/policy?find=tax+law%21"),
            ("//other.test", "/console"),
            ("/console/../..//x", "/console"),
        ] {
            assert_eq!(follow(sign_in(&site.key, next))?, wanted);
        }
        let behind_tls = sign_in(&site.key, "")
            .header("origin", "https://a.test")
            .header("sec-fetch-site", "same-origin");
        assert!(
            behind_tls
                .expect(303)?
                .header("set-cookie")
                .is_some_and(|cookie| cookie.contains("Secure"))
        );

        let (first, second) = (session()?, session()?);
        let page = with(&first, "/console").expect(200)?;
        assert!(
            page.header("content-security-policy")
                .is_some_and(|it| it.starts_with("default-src 'none'"))
        );
        with(&first, "/v1/deletions").expect(401)?;
        let account = follow(find(&site, "1"))?;
        for (name, value) in [("origin", "https://other.test"), ("sec-fetch-site", "same-site")] {
            with(&first, &format!("POST {account}"))
                .header(name, value)
                .form(&[("action", "request")])
                .expect(403)?;
        }
        with(&first, "POST /console/sign-out").expect(303)?;
        with(&first, "/console").expect(401)?;
        with(&second, "/console").expect(200)?;
        site.app.run("key revoke backend", 0)?;
        with(&second, "/console").expect(401)?;
        site.app.ensure_changed_as_by("")
    })
}

#[test]
fn no_list_and_no_address_says_who_an_account_is() -> Result<()> {
    let app = App::new(Layout::SQLITE)?;
    app.edit_policy("table = \"users\"", "table = \"users\"\nkey = \"email\"")?;
    let site = Site::of(app, "serve --no-worker")?;
    let account = follow(find(&site, "ANNIE_LEE"))?;
    act(&site, &account, "hold", "annie_lee is in court").expect(303)?;
    let case = site.request(json!({ "subject": ANN[0], "window": "0s", "by": ANN[0] }))?;
    site.app.run("work --once", 0)?;
    let mut seen = account;
    for (list, shown) in [
        ("", &*case),
        ("/cases", &case),
        ("/cases?show=attention", "legal hold"),
        ("/holds", "/console/holds/"),
    ] {
        seen += &site.api(&format!("/console{list}")).expect(200)?.saying(shown)?.text;
    }
    assert!(!ANN.iter().any(|name| seen.contains(name)), "{seen}");
    Ok(())
}

#[test]
fn whatever_people_wrote_stays_text() -> Result<()> {
    let odd =
        "CREATE TABLE \"<i>odd</i>\" (id integer PRIMARY KEY, user_id integer REFERENCES users);
               INSERT INTO \"<i>odd</i>\" VALUES (1, 1);";
    let site = Site::start(Layout::SQLITE, odd, "'<i>odd</i>.user_id' = 'delete'")?;
    let words = "<i>a</i>\" `b` \n2026-01-01 forged line";
    let (case, account) = (
        site.request(json!({ "subject": "1", "by": words, "reason": words }))?,
        follow(find(&site, "1"))?,
    );
    act(&site, &account, "hold", words).expect(303)?;
    let mut pages = vec![
        site.api(&format!("/console/cases/{case}")).expect(200)?,
        site.api(&account).expect(200)?,
    ];
    act(&site, &account, "lift", "").expect(303)?;
    pages.extend([
        site.api(&format!("{account}/plan")).expect(200)?,
        site.api("/console/policy").expect(200)?,
    ]);
    for page in pages {
        assert!(
            !page.text.contains("<i>")
                && (page.text.contains("&#60;i&#62;") || page.text.contains("&lt;i&gt;")),
            "{page}"
        );
    }
    assert!(!site.server.stop()?.says("forged"));
    Ok(())
}

#[test]
fn a_search_takes_an_address_a_key_or_a_case() -> Result<()> {
    let site = Site::start(Layout::SQLITE, "UPDATE users SET handle = '2' WHERE id = 3;", "")?;
    let case = site.request(json!({ "subject": "1" }))?;
    assert_eq!(follow(find(&site, &case.to_uppercase()))?, format!("/console/cases/{case}"));
    site.api(&follow(find(&site, " Ann@Example.test "))?).expect(200)?.saying(&case)?;
    site.api(&follow(find(&site, "2"))?).expect(200)?.saying("2 matches")?.saying("Account 2")?;
    site.app.run("erase 1 --yes", 0)?;
    assert_eq!(site.find(ANN[0])?, format!("/console/cases/{case}"));
    site.app.close()?;
    find(&site, ANN[0]).expect(200)?.saying("Nothing found")?;
    site.api(&follow(find(&site, "1"))?).expect(200)?.saying("erased").map(drop)
}

#[test]
fn a_page_that_was_left_open_cannot_act_on_a_later_account() -> Result<()> {
    let site = Site::start(Layout::SQLITE, "", "")?;
    let account = follow(find(&site, ANN[0]))?;
    let replace = without("1")
        + "INSERT INTO users VALUES (1, 'dee@example.test', 'dee', 'active', '2026-05-01')";
    site.app.db().execute(&replace)?;
    act(&site, &account, "request", "").expect(409)?.saying("Another account")?;
    site.app.ensure_changed_as_by(&replace)
}

#[test]
fn an_action_that_is_refused_says_why_on_its_page() -> Result<()> {
    let site = Site::start(Layout::SQLITE, "", "")?;
    let account = follow(find(&site, "2"))?;
    act(&site, &account, "hold", " ")
        .expect(400)?
        .saying("needs a reason")?
        .saying("Put on a hold")?;
    for action in ["suspend", "revoke"] {
        site.api(&follow(act(&site, &account, action, ""))?)
            .expect(200)?
            .saying("role=\"status\"")?;
    }
    site.app.ensure_changed_as_by(&cut_off("2"))?;
    act(&site, &account, "reinstate", "").expect(303)?;
    let case = site.app.json("erase 1 --yes")?["case"].take();
    act(&site, &format!("/console/cases/{}", case.as_str().unwrap()), "cancel", "")
        .expect(409)?
        .saying("too late")?;
    site.app.ensure_changed_as_by(&(without("1") + "DELETE FROM sessions WHERE user_id = 2"))
}

#[test]
fn a_long_list_has_pages_with_the_newest_first() -> Result<()> {
    let many = "WITH RECURSIVE n (i) AS (SELECT 100 UNION ALL SELECT i + 1 FROM n WHERE i < 159)
                INSERT INTO users SELECT i, i || '@example.test', NULL, 'active', '2024-01-01' FROM n;";
    let site = Site::start(Layout::SQLITE, many, "")?;
    site.app.run(
        &format!("request {}", Vec::from_iter((100..160).map(|id| id.to_string())).join(" ")),
        0,
    )?;
    let newest = site.request(json!({ "subject": "1" }))?;
    let ids = |page: &str| {
        Vec::from_iter(
            page.split("href=\"/console/cases/").skip(1).map(|rest| rest[..36].to_owned()),
        )
    };
    let mut all =
        ids(&site.api("/console/cases?show=pending").expect(200)?.saying("Next page")?.text);
    assert_eq!((all.len(), &all[0]), (50, &newest));
    let last = site.api(&format!("/console/cases?show=pending&after={}", all[49])).expect(200)?;
    all.extend(ids(&last.text));
    assert_eq!(std::collections::BTreeSet::from_iter(&all).len(), 61);
    assert!(!last.text.contains("Next page"));
    Ok(())
}

#[test]
fn without_created_a_page_is_bound_to_its_keys_cases() -> Result<()> {
    let app = App::new(Layout::SQLITE)?;
    app.edit_policy("created = \"created_at\"", "")?;
    let site = Site::of(app, "serve --no-worker")?;
    let account = follow(find(&site, ANN[0]))?;
    site.app.run("erase 1 --yes", 0)?;
    let newcomer = "INSERT INTO users VALUES (1, 'dee@example.test', 'dee', 'active', '')";
    site.app.db().execute(newcomer)?;
    act(&site, &account, "request", "").expect(409)?;
    site.app.ensure_changed_as_by(&(without("1") + newcomer))
}

#[test]
fn a_notice_has_the_warnings_and_holds_for_its_own_page_only() -> Result<()> {
    let app = App::new(Layout::SQLITE)?;
    app.edit_policy(", at = \"revoke\"", "")?;
    let site = Site::of(app, "serve --no-worker")?;
    let done = follow(act(&site, &follow(find(&site, "1"))?, "revoke", ""))?;
    site.api(&done).expect(200)?.saying("no session in the database was ended")?;
    let elsewhere = follow(find(&site, "2"))? + &done[done.find('?').context("no query")?..];
    assert!(!site.api(&elsewhere).expect(200)?.text.contains("role=\"status\""));
    Ok(())
}
