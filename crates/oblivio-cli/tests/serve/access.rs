//! API keys and their scopes.

use std::collections::BTreeSet;

use anyhow::Result;
use serde_json::json;

use crate::fixture::{Layout, cut_off, on_both};
use crate::site::{AUTH, SCOPES, Site, follow, problem, token};

/// Every route that takes a key, with its scope and what it answers to a key that has only that.
const ROUTES: [(&str, &str, u16); 23] = [
    ("GET /v1/requests", "list", 200),
    ("POST /v1/exports", "export", 409),
    ("GET /v1/exports/{export}", "export", 404),
    ("GET /v1/exports/{export}/archive", "export", 404),
    ("GET /metrics", "list", 200),
    ("GET /v1/deletions", "list", 200),
    ("GET /v1/deletions/{case}", "read", 200),
    ("GET /v1/deletions/{case}/receipt", "read", 409),
    ("GET /v1/deletions/{case}/records", "read", 200),
    ("POST /v1/deletions/{case}/approve", "review", 200),
    ("POST /v1/deletions/{case}/accept", "review", 409),
    ("GET /v1/deletions/{case}/manual", "review", 200),
    ("POST /v1/deletions/{case}/manual", "review", 409),
    ("DELETE /v1/deletions/{case}", "request", 200),
    ("GET /v1/gate/{id}", "gate", 204),
    ("GET /v1/subjects/{id}", "read", 200),
    ("GET /v1/subjects/{id}/standing", "request", 200),
    ("POST /v1/subjects/{id}/suspend", "suspend", 200),
    ("POST /v1/subjects/{id}/reinstate", "suspend", 200),
    ("POST /v1/subjects/{id}/revoke", "suspend", 200),
    ("PUT /v1/subjects/{id}/hold", "hold", 200),
    ("DELETE /v1/subjects/{id}/hold", "hold", 200),
    ("POST /v1/deletions", "request", 201),
];
const WITH_A_USERS_TOKEN: [&str; 4] =
    ["GET /v1/gate", "GET /api/me/delete", "POST /api/me/delete", "DELETE /api/me/delete"];
const OPEN: [&str; 2] = ["GET /healthz", "GET /openapi.json"];

/// A key for each scope with only that, one with all but that, and one that is revoked.
struct Keys {
    only: Vec<String>,
    without: Vec<String>,
    revoked: String,
}

impl Keys {
    fn make(site: &Site) -> Result<Self> {
        let (project, mut only, mut without) = (&site.app.project, Vec::new(), Vec::new());
        for scope in SCOPES {
            only.push(project.api_key(scope, scope)?);
            let others = Vec::from_iter(SCOPES.into_iter().filter(|other| *other != scope));
            without.push(project.api_key(&format!("all but {scope}"), &others.join(","))?);
        }
        let revoked = project.api_key("old", &SCOPES.join(","))?;
        site.server.call("GET /v1/deletions").bearer(&revoked).expect(200)?;
        site.app.run("key revoke old", 0)?;
        Ok(Self { only, without, revoked })
    }

    /// The key that has only `scope`, and all that lack it.
    fn split(&self, scope: &str) -> (&String, Vec<&String>) {
        let at = SCOPES.iter().position(|it| *it == scope).expect("it is a scope");
        let others = self.only.iter().filter(|key| **key != self.only[at]);
        (&self.only[at], others.chain([&self.without[at]]).collect())
    }
}

#[test]
fn every_route_refuses_no_key_a_revoked_key_and_each_wrong_scope() -> Result<()> {
    let site = Site::start(Layout::SQLITE, "", AUTH)?;
    let (keys, case) = (Keys::make(&site)?, site.request(json!({ "subject": "1" }))?);
    let call = |route: &str| {
        let call = site
            .server
            .call(&route.replace("{case}", &case).replace("{export}", &case).replace("{id}", "2"));
        match route {
            "POST /v1/deletions" | "POST /v1/exports" => call.json(json!({ "subject": "2" })),
            _ if route.starts_with("GET") => call,
            _ => call.json(json!({ "reason": "a test" })),
        }
    };
    site.app.ensure_untouched_by(|| {
        for (route, scope, _) in ROUTES {
            assert_eq!(problem(call(route), 401)?.header("www-authenticate"), Some("Bearer"));
            for bad in [&keys.revoked, &site.key[1..], &token("2", 0), ""] {
                problem(call(route).bearer(bad), 401)?;
            }
            for lacking in keys.split(scope).1 {
                problem(call(route).bearer(lacking), 403)?.saying(&format!("scope `{scope}`"))?;
            }
        }
        for route in WITH_A_USERS_TOKEN {
            problem(call(route), 401)?;
            for key in keys.only.iter().chain([&keys.revoked, &site.key]) {
                problem(call(route).bearer(key), 401)?;
            }
        }
        Ok(())
    })?;
    for (route, scope, status) in ROUTES {
        call(route).bearer(keys.split(scope).0).expect(status)?;
    }

    let description = site.server.call("GET /openapi.json").expect(200)?.json()?;
    let paths = description["paths"].as_object().into_iter().flatten();
    let described = paths.flat_map(|(path, methods)| {
        methods
            .as_object()
            .into_iter()
            .flatten()
            .map(move |(method, _)| format!("{} {path}", method.to_uppercase()))
    });
    let tried = ROUTES.map(|(route, ..)| route).into_iter().chain(WITH_A_USERS_TOKEN).chain(OPEN);
    assert_eq!(BTreeSet::from_iter(described), tried.map(str::to_owned).collect());
    Ok(())
}

#[test]
fn every_page_and_button_of_the_console_does_the_same() -> Result<()> {
    let site = Site::start(Layout::SQLITE, "", "")?;
    let (keys, case) = (Keys::make(&site)?, site.request(json!({ "subject": "1" }))?);
    let (case, account) = (
        format!("/console/cases/{case}"),
        follow(site.api("POST /console/find").form(&[("text", "2")]))?,
    );
    let pages = ["", "/receipt"].map(|rest| (format!("GET {case}{rest}"), "", "read"));
    let of_case = [
        ("cancel", "request"),
        ("approve", "review"),
        ("accept", "review"),
        ("confirm", "review"),
        ("scan", "review"),
        ("cancel", "read"),
    ];
    let of_account = [
        ("request", "request"),
        ("hold", "hold"),
        ("lift", "hold"),
        ("suspend", "suspend"),
        ("reinstate", "suspend"),
        ("revoke", "suspend"),
    ];
    let more = [
        ("GET /console/cases".to_owned(), "", "list"),
        ("GET /console/holds".to_owned(), "", "list"),
        ("GET /console/holds/00".to_owned(), "", "read"),
        (format!("GET {}", case.replace("cases", "receipts")), "", "read"),
        ("POST /console/find".to_owned(), "", "read"),
        (format!("GET {account}"), "", "read"),
        (format!("GET {account}/plan"), "", "read"),
    ];
    let all = (pages.into_iter().chain(more))
        .chain(of_case.map(|(action, scope)| (format!("POST {case}"), action, scope)))
        .chain(of_account.map(|(action, scope)| (format!("POST {account}"), action, scope)));
    site.app.ensure_untouched_by(|| {
        for (route, action, scope) in all {
            let call = || match route.starts_with("GET") {
                true => site.server.call(&route),
                false => site.server.call(&route).form(&[
                    ("action", action),
                    ("reason", "a test"),
                    ("text", "2"),
                ]),
            };
            call().expect(401)?.saying("Sign in")?;
            call().bearer(&keys.revoked).expect(401)?;
            keys.split(scope)
                .1
                .into_iter()
                .try_for_each(|lacking| call().bearer(lacking).expect(403).map(drop))?;
        }
        let gate = keys.split("gate").0;
        for page in ["/console/policy", "/console/policy/map", "/console/receipts"] {
            site.server.call(page).expect(401)?;
            site.server.call(page).bearer(gate).expect(403)?;
        }
        let overview = site.server.call("GET /console").bearer(gate).expect(200)?;
        assert!(!overview.text.contains(&case), "{overview}");
        Ok(())
    })
}

#[test]
fn a_shorter_window_needs_expedite_and_skips_nothing() -> Result<()> {
    let site = Site::start(Layout::SQLITE, "", "")?;
    let key = site.app.project.api_key("support", "request")?;
    let request = |subject: u32, window: &str| {
        site.server.call("POST /v1/deletions").json(json!({ "subject": subject, "window": window }))
    };
    for window in ["0s", "335h", "13d"] {
        problem(request(1, window).bearer(&key), 403)?.saying("`expedite`")?;
    }
    site.app.ensure_changed_as_by("")?;
    request(1, "2w").bearer(&key).expect(201)?;
    request(2, "0s").bearer(&site.key).expect(201)?;
    site.app.ensure_changed_as_by(&cut_off("1, 2"))
}

#[test]
fn a_key_is_shown_once_and_its_name_can_be_used_again_after_a_revoke() -> Result<()> {
    on_both(|layout| {
        let Site { app, server, key } = Site::start(layout, "", "")?;
        app.run_saying("key create backend --scope read", 2, "revoke that key first")?;
        app.run_saying("key create other --scope everything", 2, "use one of: request")?;
        app.run_saying("key create 'a\nb' --scope read", 2, "an API key's name")?;
        app.run_saying("key revoke nobody", 2, "no API key of this name")?;
        assert!(!app.run_saying("key list", 0, "backend")?.says(&key));
        assert!(!format!("{:?}", app.state_contents()?).to_lowercase().contains(&key[8..]));

        app.run("key revoke backend", 0)?;
        assert!(app.json("key list")?["revoked_at"].is_string());
        let new = app.run("key create backend --scope 'LIST, read'", 0)?.stdout;
        assert_eq!(app.json("key list")?["scopes"], json!(["read", "list"]));
        server.call("GET /v1/deletions").bearer(new.trim_end()).expect(200)?;
        server.call("GET /v1/deletions").bearer(&key).expect(401).map(drop)
    })
}
