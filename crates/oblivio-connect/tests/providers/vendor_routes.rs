//! What `rest` has for vendors: headers, digests, `find` and `poll`.

use oblivio_connect::providers::{Call, JobState, Presence, Provider};
use oblivio_testkit::fakes::Fake;
use serde_json::{Value, json};

use crate::fakes::Rest;
use crate::harness::{Harness, fake, wait};
use crate::routes::answer;

fn delete(provider: &dyn Provider, id: &str) -> oblivio_connect::Result<()> {
    wait(provider.delete(Call::new(id, "the-key", &[])))
}

fn finding(mut find: Value) -> Value {
    let usual = json!({"path": "/s?q={id}", "list": "hits", "match": "mail", "take": "no"});
    for (key, value) in usual.as_object().unwrap() {
        find.as_object_mut().unwrap().entry(key).or_insert(value.clone());
    }
    find.as_object_mut().unwrap().retain(|_, value| !value.is_null());
    json!({"exists": null, "find": find, "delete": {"path": "/c/{found}"}})
}

fn targets(service: &Fake<Rest>) -> Vec<String> {
    service.take().into_iter().map(|request| request.target).collect()
}

#[test]
fn credentials_go_as_basic_or_in_a_header_of_the_policys() {
    let service = fake::<Rest>();
    answer(&service, 200, r#"{"status": "active"}"#);
    for (changes, name, value) in [
        (json!({"user": "me", "key": "pw"}), "authorization", "Basic bWU6cHc="),
        (json!({"user": "sk", "key": null}), "authorization", "Basic c2s6"),
        (json!({"headers": {"X-Api-Key": "k"}, "key": null}), "x-api-key", "k"),
    ] {
        let provider = service.provider_with(changes);
        delete(&*provider, "1").unwrap();
        wait(provider.check()).unwrap();
        let requests = service.take();
        assert_eq!(Vec::from_iter(requests.iter().map(|it| it.header(name).unwrap())), [value; 2]);
        assert_eq!(requests[0].header("authorization").is_ok(), name == "authorization");
    }
}

#[test]
fn placeholders_take_functions_and_values_and_leave_other_braces_alone() {
    let service = fake::<Rest>();
    answer(&service, 204, "");
    let provider = service.provider_with(json!({
        "values": {"list": "a/b"},
        "delete": {
            "path": "/{list}/{md5(lower(id))}/{sha1(lower(id))}/{sha256(lower(id))}",
            "body": {"query": "mutation { erase(id: \"{id}\") {ok} }"},
        },
    }));
    delete(&*provider, "ABC").unwrap();
    delete(&*provider, "{list}").unwrap();
    let requests = service.take();
    assert_eq!(
        requests[0].target,
        "/v1/a%2Fb/900150983cd24fb0d6963f7d28e17f72/a9993e364706816aba3e25717850c26c9cd0d89d/\
         ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"
    );
    assert_eq!(requests[1].json().unwrap()["query"], "mutation { erase(id: \"{list}\") {ok} }");
}

#[test]
fn find_takes_only_exact_matches_and_never_guesses() {
    let service = fake::<Rest>();
    let found = |ids: &[&str]| Some(Presence::Present(ids.iter().map(|&it| it.into()).collect()));
    let hit = |mail: Value, no: Value| json!({"hits": [{"mail": mail, "no": no}]});
    for (find, body, expected) in [
        (json!({}), hit(json!("a@x"), json!(7)), found(&["7"])),
        (json!({}), hit(json!(["b@x", "a@x"]), json!("k")), found(&["k"])),
        (json!({}), hit(json!("ba@x"), json!(7)), Some(Presence::OnlyOthers)),
        (json!({}), hit(json!(null), json!(7)), Some(Presence::OnlyOthers)),
        (json!({}), hit(json!("A@x"), json!(7)), Some(Presence::OnlyOthers)),
        (json!({"ignore_case": true}), hit(json!("A@x"), json!(7)), found(&["7"])),
        (json!({"list": null}), json!({"mail": "a@x", "no": 7}), found(&["7"])),
        (json!({}), json!({"hits": []}), Some(Presence::Absent)),
        (json!({"more": "next"}), json!({"hits": [], "next": "/2"}), None),
        (json!({}), json!({"results": []}), None),
        (json!({}), json!({"hits": [{"email": "a@x", "no": 7}]}), None),
        (json!({}), hit(json!("a@x"), json!(1e20)), None),
    ] {
        answer(&service, 200, &body.to_string());
        let provider = service.provider_with(finding(find));
        assert_eq!(wait(provider.look_up("a@x")).ok(), expected, "{body}");
    }
}

#[test]
fn each_user_that_is_found_is_deleted_under_a_key_of_its_own() {
    let service = fake::<Rest>();
    let hits = [("a@x", 1), ("ba@x", 2), ("a@x", 3)].map(|(it, no)| json!({"mail": it, "no": no}));
    answer(&service, 200, &json!({"hits": hits}).to_string());
    let provider = service.provider_with(finding(json!({})));
    delete(&*provider, "a@x").unwrap();
    let requests = service.take();
    assert_eq!(Vec::from_iter(requests[1..].iter().map(|it| &it.target)), ["/v1/c/1", "/v1/c/3"]);
    assert_ne!(requests[1].headers["idempotency-key"], requests[2].headers["idempotency-key"]);
    delete(&*provider, "c@x").unwrap();
    assert_eq!(targets(&service), ["/v1/s?q=c%40x"]);
}

#[test]
fn a_job_is_done_only_when_the_answer_says_so() {
    let service = fake::<Rest>();
    let provider = service.provider_with(json!({
        "delete": {"errors": "errors"},
        "poll": {"job": "job", "path": "/j/{job}", "done": {"is": "ok"}, "failed": {"is": "bad"}},
    }));
    for (body, expected) in [
        (r#"{"job": 5, "errors": []}"#, Some(vec!["5".to_owned()])),
        (r#"{"job": 5, "errors": ["ann"]}"#, None),
        ("{}", None),
    ] {
        answer(&service, 202, body);
        assert_eq!(
            wait(provider.start_deletion(Call::new("1", "k", &[]))).ok(),
            expected,
            "{body}"
        );
    }
    for (status, body, expected) in [
        (200, r#"{"is": "ok"}"#, Some(JobState::Done)),
        (200, r#"{"is": "bad"}"#, Some(JobState::Failed)),
        (200, r#"{"is": "new word"}"#, Some(JobState::Running)),
        (200, r#"{"state": "ok"}"#, None),
        (404, "", None),
    ] {
        answer(&service, status, body);
        assert_eq!(wait(provider.job_state("5")).ok(), expected, "{body}");
    }
    assert_eq!(targets(&service).last().unwrap(), "/v1/j/5");
}

#[test]
fn a_wrong_setting_is_refused_without_its_secret() {
    let service = fake::<Rest>();
    let by_id = json!({"exists": null, "find": finding(json!({}))["find"]});
    for (changes, words) in [
        (json!({"key": null}), "`key` is missing"),
        (json!({"key": "secret\n2"}), "line break"),
        (json!({"user": "me:secret"}), "colon"),
        (json!({"headers": {"X-Key: secret": "1"}}), "malformed"),
        (json!({"headers": {"X-Key": "secret\r2"}}), "`headers.x-key`"),
        (json!({"headers": {"X-Key": "env:OBLIVIO_TEST_UNSET"}}), "OBLIVIO_TEST_UNSET"),
        (json!({"headers": {"Host": "secret"}}), "sets `host` itself"),
        (json!({"headers": {"Authorization": "secret"}}), "keep only one"),
        (json!({"values": {"id": "secret"}}), "`values.id`"),
        (json!({"delete": {"path": "/{md4(id)}"}}), "unknown function"),
        (json!({"delete": {"path": "/{list}/{id}"}}), "{list} has no value"),
        (json!({"find": {"path": "/{id}"}}), "keep one"),
        (finding(json!({"match": null})), "`find.match` is missing"),
        (finding(json!({"take": null})), "`find.take` is missing"),
        (by_id, "put {found} in its path"),
        (json!({"poll": {"path": "/j/{job}"}}), "`poll.done` is missing"),
        (json!({"poll": {"path": "/j/{job}", "method": "DELETE"}}), "must change nothing"),
        (json!({"poll": {"path": "/j/{job}", "done": {"a": 1}, "every": "0s"}}), "`poll.every`"),
    ] {
        let refusal = service.refusal(changes);
        assert!(refusal.contains(words) && !refusal.contains("secret"), "{refusal}");
    }
}
