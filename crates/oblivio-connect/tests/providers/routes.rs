//! What is particular to `rest`: its default routes, and the policy's changes to them.

use oblivio_connect::providers::{Abilities, Call, Presence};
use oblivio_testkit::Response;
use oblivio_testkit::fakes::{Fake, Fault};
use serde_json::{Value, json};

use crate::fakes::Rest;
use crate::harness::{Harness, Step, fake, wait};

pub fn answer(service: &Fake<Rest>, status: u16, body: &str) {
    let answer = Response::status(status).body(body);
    service.fail(move |_| Some(Fault::Answer(answer.clone())));
}

/// The request of each step, with these changes to the settings and no look-up.
fn requests(mut changes: Value) -> Vec<String> {
    let service = fake::<Rest>();
    answer(&service, 204, "");
    changes["exists"] = Value::Null;
    let provider = service.provider_with(changes);
    for step in Step::all(&*provider) {
        step.call(&*provider, Call::new("a|\"1", "the-key", &[])).unwrap();
    }
    let requests = service.take().into_iter().map(|it| {
        assert_eq!(it.header("authorization").unwrap(), format!("Bearer {}", Rest::KEY));
        assert_eq!(it.header("idempotency-key").unwrap(), "the-key");
        assert_eq!(it.header("content-type").is_ok(), !it.body.is_empty());
        format!("{} {} {}", it.method, it.target, String::from_utf8_lossy(&it.body))
    });
    requests.collect()
}

#[test]
fn the_default_routes_are_as_documented() {
    let expected = [
        r#"PATCH /v1/auth/user/update/a%7C%221 {"status":"suspended"}"#,
        r#"PATCH /v1/auth/user/update/a%7C%221 {"status":"active"}"#,
        "POST /v1/auth/session/revoke_all_for_user/a%7C%221 ",
        "DELETE /v1/auth/user/delete/a%7C%221 ",
    ];
    assert_eq!(requests(json!({})), expected);
}

#[test]
fn the_policy_changes_a_route_or_switches_it_off() {
    let changes = json!({
        "suspend": {"method": "post", "path": "/ban?user={id}", "body": false},
        "reinstate": {"body": {"banned": false}},
        "revoke": false,
        "delete": {"method": "POST", "path": "/erase", "body": {"users": ["{id}"]}},
    });
    let expected = [
        "POST /v1/ban?user=a%7C%221 ",
        r#"PATCH /v1/auth/user/update/a%7C%221 {"banned":false}"#,
        r#"POST /v1/erase {"users":["a|\"1"]}"#,
    ];
    assert_eq!(requests(changes), expected);
    let provider = fake::<Rest>().provider_with(json!({"suspend": false, "revoke": false}));
    assert_eq!(provider.abilities(), Abilities::NONE);
}

#[test]
fn a_setting_that_cannot_be_meant_is_refused() {
    let service = fake::<Rest>();
    for (changes, words) in [
        (json!({"delete": {"path": "/users"}}), "names no user"),
        (json!({"delete": {"path": "/users#{id}"}}), "`delete.path`"),
        (json!({"delete": {"route": "/users/{id}"}}), "must be a table of"),
        (json!({"delete": false}), "must be a table of"),
        (json!({"revoke": {"method": "SEND"}}), "`revoke.method`"),
        (json!({"suspend": {"path": "/ban/{id}"}}), "give `reinstate` too"),
        (json!({"exists": {}}), "`exists.path`"),
        (json!({"exists": {"path": "/{id}", "method": "DELETE"}}), "must change nothing"),
        (json!({"exists": {"path": "/{id}", "blocked": "status"}}), "`exists.blocked`"),
        (json!({"url": service.url("/v1?tenant=a")}), "end it with its path"),
        (json!({"url": service.url("/v1?tenant=a")}), "the option `tenant`"),
        (json!({"url": service.url("/v1").replace("//", "//a:b@")}), "a user or a password"),
        (json!({"lift_any_ban": "yes"}), "`lift_any_ban`"),
        (json!({"not_found": ""}), "`not_found`"),
        (json!({"not_found": {"status": 403}}), "`not_found`"),
    ] {
        let refusal = service.refusal(changes);
        assert!(refusal.contains(words), "{refusal}");
    }
}

#[test]
fn only_a_plain_word_or_the_policy_makes_a_user_missing() {
    let service = fake::<Rest>();
    for (not_found, status, body, is_missing) in [
        (Value::Null, 404, r#"{"error": "User not found."}"#, true),
        (Value::Null, 404, r#"{"error": {"code": "USER_NOT_FOUND"}}"#, true),
        (Value::Null, 404, r#"{"error": "Route /auth/user not found"}"#, false),
        (Value::Null, 404, r#"{"code": "not_found"}"#, false),
        (Value::Null, 400, r#"{"code": "user_not_found"}"#, false),
        (json!("no such account"), 404, "sorry, no such account", true),
        (json!("no such account"), 404, "no such route", false),
        (json!({"status": 410}), 410, "", true),
        (json!({"status": 400, "text": "E17"}), 400, "E17", true),
        (json!({"status": 400, "text": "E17"}), 404, "E17", false),
    ] {
        answer(&service, status, body);
        let provider = service.provider_with(json!({"not_found": not_found}));
        assert_eq!(Step::Delete.take(&*provider, "1", &[]).is_ok(), is_missing, "{status} {body}");
    }
}

#[test]
fn a_field_of_the_look_up_means_blocked() {
    let service = fake::<Rest>();
    let exists = json!({"path": "/{id}", "blocked": {"user.state": ["banned", "locked"]}});
    let provider = service.provider_with(json!({"exists": exists}));
    for (body, expected) in [
        (r#"{"user": {"state": "locked"}}"#, Some(Presence::account(true))),
        (r#"{"user": {"state": "active"}}"#, Some(Presence::account(false))),
        (r#"{"user": {"status": "locked"}}"#, None),
    ] {
        answer(&service, 200, body);
        assert_eq!(wait(provider.look_up("1")).ok(), expected, "{body}");
    }
}

#[test]
fn without_a_look_up_check_only_sees_that_the_host_answers() {
    let service = fake::<Rest>();
    let provider = service.provider_with(json!({"exists": null}));
    assert_eq!(wait(provider.look_up("1")).unwrap(), Presence::Unknown);
    wait(provider.check()).unwrap();
    assert_eq!(service.take().iter().map(|it| &it.method).collect::<Vec<_>>(), ["GET"]);
    service.fail_with(503);
    assert!(wait(provider.check()).unwrap_err().is_outage());
}

#[test]
fn an_id_of_dots_is_never_sent() {
    let service = fake::<Rest>();
    Step::Delete.take(&*service.provider(), "..", &[]).unwrap_err();
    assert!(service.take().is_empty());
}

#[test]
fn without_a_look_up_it_still_tries_the_key() {
    let service = fake::<Rest>();
    let provider = service.provider_with(json!({"exists": null}));
    answer(&service, 401, "");
    assert!(wait(provider.check()).unwrap_err().to_string().contains("credentials"));
    assert!(service.take()[0].header("authorization").is_ok());
}

#[test]
fn a_500_for_everyone_is_an_outage_and_one_for_some_is_not() {
    let service = fake::<Rest>();
    let provider = service.provider();
    let failing = Response::status(500).header("retry-after", "0");
    let outages = |calls| {
        let failing = failing.clone();
        service.fail(move |_| Some(Fault::Answer(failing.clone())));
        (0..calls).filter(|_| wait(provider.look_up("1")).unwrap_err().is_outage()).count()
    };
    assert_eq!(outages(7), 0);
    service.mend();
    wait(provider.look_up("1")).unwrap();
    assert_eq!((outages(7), outages(1)), (0, 1));
}
