//! Meilisearch: on the real server, and on a fake for a queue that is stuck and for newer calls.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use oblivio_connect::http::Http;
use oblivio_connect::stores::{Object, Store, Target};
use oblivio_testkit::{Meilisearch, Receiver, Response};
use reqwest::Method;
use serde_json::{Value, json};

use crate::contract::{Harness, contract};
use crate::drive::{block_on, erase, find, open};

contract!(Place);

static NEXT: AtomicUsize = AtomicUsize::new(0);

struct Place {
    http: Http,
    url: String,
    index: String,
}

impl Place {
    fn call(&self, method: Method, path: &str, body: Value) -> Result<Value> {
        let url = self.url.clone() + &path.replace("INDEX", &self.index);
        let request = self.http.client.request(method, url).bearer_auth(Meilisearch::KEY);
        let request = if body.is_null() { request } else { request.json(&body) };
        Ok(block_on(self.http.send_once(request))?.json()?)
    }

    fn get(&self, path: &str) -> Result<Value> {
        self.call(Method::GET, path, Value::Null)
    }

    fn wait(&self, task: Value) -> Result<()> {
        loop {
            let task = self.get(&format!("/tasks/{}", task["taskUid"]))?;
            if task["finishedAt"].is_string() {
                ensure!(task["status"] == "succeeded", "{task}");
                return Ok(());
            }
            std::thread::sleep(Duration::from_millis(10));
        }
    }

    fn enqueue(&self, documents: Value) -> Result<Value> {
        self.call(Method::POST, "/indexes/INDEX/documents?primaryKey=id", documents)
    }

    fn add(&self, documents: Value) -> Result<()> {
        self.wait(self.enqueue(documents)?)
    }

    /// One field of every document, in order.
    fn all(&self, field: &str) -> Result<Vec<String>> {
        let page = self.get("/indexes/INDEX/documents?limit=100000")?;
        let values = page["results"].as_array().context("no results")?.iter().map(|d| &d[field]);
        let mut texts: Vec<_> =
            values.map(|v| v.as_str().map_or(v.to_string(), Into::into)).collect();
        texts.sort();
        Ok(texts)
    }

    fn store(&self, index: &str, key: &str) -> Result<Box<dyn Store>> {
        open("meilisearch", json!({"url": self.url, "index": index, "key": key, "timeout": "60s"}))
    }

    fn erase(&self, texts: &[&str]) -> Result<usize> {
        Ok(erase(&*self.open()?, &Vec::from_iter(texts.iter().copied().map(Target::key)))?.len())
    }

    fn check(&self, shape: &str) -> Result<()> {
        Ok(block_on(self.open()?.check(&[shape.into()]))?)
    }
}

impl Harness for Place {
    fn start() -> Result<Option<Self>> {
        let Some(server) = Meilisearch::shared()? else { return Ok(None) };
        let index = format!("posts-{}", NEXT.fetch_add(1, Ordering::Relaxed));
        let place = Self { http: Http::new(Duration::from_secs(60))?, url: server.url(), index };
        let path = "/indexes/INDEX/settings/filterable-attributes";
        place.wait(place.call(Method::PUT, path, json!(["user_id", "author"]))?)?;
        Ok(Some(place))
    }

    fn open(&self) -> Result<Box<dyn Store>> {
        self.store(&self.index, Meilisearch::KEY)
    }

    fn broken(&self) -> Result<Vec<Box<dyn Store>>> {
        Ok(vec![self.store("missing", Meilisearch::KEY)?, self.store(&self.index, "wrong")?])
    }

    fn put(&self, keys: &[String]) -> Result<()> {
        let document = |key: &String| json!({"id": NEXT.fetch_add(1, Ordering::Relaxed), "user_id": key.strip_prefix("user_id=")});
        self.add(keys.iter().map(document).collect())
    }

    fn keys(&self) -> Result<Vec<String>> {
        Ok(self.all("user_id")?.iter().map(|owner| self.key(owner, 0)).collect())
    }

    fn key(&self, owner: &str, _: usize) -> String {
        format!("user_id={owner}")
    }

    fn target(&self, owner: &str) -> Target {
        Target::key(self.key(owner, 0))
    }
}

#[test]
fn what_a_filter_takes_for_equal_survives() -> Result<()> {
    let Some(place) = Place::start()? else { return Ok(()) };
    let long = "x".repeat(600);
    let going = json!([
        "abc",
        "007",
        9007199254740993_u64,
        u64::MAX,
        "Ab-1",
        ["other", 5],
        12.0,
        "é",
        "a\\",
        "a\\\"b",
        "x\" OR user_id EXISTS",
        " ",
        long,
    ]);
    let staying = json!([
        "AbC",
        " abc",
        7,
        "7",
        9007199254740992_u64,
        u64::MAX - 1,
        "Ab-2",
        "05",
        12.5,
        "e\u{301}",
        "a\\\\",
        "a\"b",
        "x",
        "",
        null,
        long.clone() + "x",
    ]);
    let documents = |name: &str, owners: &Value| -> Value {
        let owners = owners.as_array().into_iter().flatten().enumerate();
        owners.map(|(n, owner)| json!({"id": format!("{name}{n}"), "user_id": owner})).collect()
    };
    place.add(documents("staying", &staying))?;
    let others = place.all("id")?;
    place.add(documents("going", &going))?;
    let targets = [
        "abc",
        "007",
        "9007199254740993",
        "18446744073709551615",
        "Ab-1",
        "5",
        "other",
        "12",
        "é",
        "a\\",
        "a\\\"b",
        "x\" OR user_id EXISTS",
        " ",
        &long,
    ];
    assert_eq!(erase(&*place.open()?, &targets.map(|owner| place.target(owner)))?.len(), 13);
    assert_eq!(place.all("id")?, others);
    Ok(())
}

#[test]
fn a_field_may_lie_inside_objects_and_arrays() -> Result<()> {
    let Some(place) = Place::start()? else { return Ok(()) };
    place.add(json!([
        {"id": 1, "author": {"id": 1}, "user_id": 1},
        {"id": 2, "author": [{"id": 2}, {"id": "1"}]},
        {"id": 3, "author.id": 1},
        {"id": 4, "author": {"id": 10, "boss": 1}},
    ]))?;
    place.check("author.id={}")?;
    assert!(place.check("author.idd={}").unwrap_err().to_string().contains("spelling"));
    assert_eq!(find(&*place.open()?, &["author.id=1", "user_id=1"].map(Target::key))?.len(), 3);
    assert_eq!(place.erase(&["author.id=1"])?, 3);
    assert_eq!(place.all("id")?, ["4"]);
    Ok(())
}

#[test]
fn the_primary_key_need_not_be_filterable() -> Result<()> {
    let Some(place) = Place::start()? else { return Ok(()) };
    place.add(json!([{"id": 1}, {"id": 7}, {"id": "abc"}, {"id": "AbC"}, {"id": i64::MAX}]))?;
    place.check("id={}")?;
    let targets = ["id=1", "id=007", "id=abc", "id=..", "id=7?x", "id=9223372036854775807"];
    assert_eq!(place.erase(&targets)?, 3);
    assert_eq!(place.all("id")?, ["7", "AbC"]);
    Ok(())
}

#[test]
fn a_field_that_is_not_filterable_fails_once_the_index_has_held_a_document() -> Result<()> {
    let Some(place) = Place::start()? else { return Ok(()) };
    place.check("editor={}")?;
    assert_eq!(place.erase(&["editor=zelda"])?, 0);
    place.add(json!([{"id": 1, "editor": "zelda"}]))?;
    for error in
        [place.check("editor={}").unwrap_err(), place.erase(&["editor=zelda"]).unwrap_err()]
    {
        let error = error.to_string();
        assert!(
            error.contains("`editor` is not filterable") && !error.contains("zelda"),
            "{error}"
        );
    }
    assert_eq!(place.all("id")?, ["1"]);
    Ok(())
}

#[test]
fn over_10000_documents_go_though_they_are_still_in_the_queue() -> Result<()> {
    let Some(place) = Place::start()? else { return Ok(()) };
    let owner = |n: usize| if n.is_multiple_of(10) { "ABC" } else { "abc" };
    place.enqueue((0..11_500).map(|n| json!({"id": n, "user_id": owner(n)})).collect())?;
    assert_eq!(place.erase(&["user_id=abc"])?, 10_350);
    assert_eq!(place.all("user_id")?, ["ABC"; 1150]);
    Ok(())
}

#[test]
fn the_least_rights_suffice_and_the_task_list_names_nobody() -> Result<()> {
    let Some(place) = Place::start()? else { return Ok(()) };
    let least = ["indexes.get", "documents.get", "documents.delete", "tasks.get"];
    for actions in [least.to_vec(), [&least[..], &["tasks.delete"]].concat()] {
        place
            .add(json!([{"id": "zelda", "user_id": "zelda"}, {"id": "link", "user_id": "link"}]))?;
        let rights = json!({"actions": actions, "indexes": [place.index], "expiresAt": null});
        let key = place.call(Method::POST, "/keys", rights)?;
        let store = place.store(&place.index, key["key"].as_str().context("no key")?)?;
        block_on(store.check(&["user_id={}".into()]))?;
        assert_eq!(erase(&*store, &[place.target("zelda")])?.len(), 1);
        // The deletion of a task goes before this one in the queue.
        place.add(json!([]))?;
        assert_eq!(place.all("id")?, ["link"]);
        assert!(!place.get("/tasks?limit=1000")?.to_string().contains("zelda"));
        // The first key cannot delete its task. The second adds none to it.
        assert_eq!(place.get("/tasks?indexUids=INDEX&types=documentDeletion")?["total"], 1);
    }
    Ok(())
}

fn fake(answer: fn(&str) -> Value) -> Result<(Receiver, Box<dyn Store>)> {
    let server = Receiver::start()?;
    server.answer(move |request| Response::status(200).body(answer(&request.target).to_string()));
    let store =
        open("meilisearch", json!({"url": server.url("/"), "index": "posts", "timeout": "300ms"}))?;
    Ok((server, store))
}

#[test]
fn a_queue_that_does_not_move_is_a_failure() -> Result<()> {
    let (_server, store) = fake(|target| match target {
        "/indexes/posts/documents/delete-batch" => json!({"taskUid": 4, "status": "enqueued"}),
        "/tasks/4" => json!({"uid": 4, "status": "processing"}),
        _ => json!({"results": [{"uid": 3, "status": "enqueued"}]}),
    })?;
    let error = find(&*store, &[Target::key("id=1")]).unwrap_err();
    assert!(error.to_string().contains("queue"), "{error}");
    let error = block_on(store.remove(&[Object::new("id=1").with_handle("1")], "")).unwrap_err();
    assert!(error.is_outage() && error.to_string().contains("queue"), "{error}");
    Ok(())
}

#[test]
fn a_newer_server_is_asked_for_all_ids_at_once() -> Result<()> {
    let (server, store) = fake(|_| Value::Null)?;
    server.answer(|request| {
        let (status, body) = match (request.target.as_str(), request.json().ok()) {
            ("/indexes/posts", _) => (200, json!({"primaryKey": "id"})),
            (_, None) => (200, json!({"results": []})),
            (_, Some(body)) if body["ids"] == json!(["1", "2"]) => {
                (200, json!({"results": [{"id": 2}]}))
            }
            _ => (400, json!({"code": "invalid_document_filter"})),
        };
        Response::status(status).body(body.to_string())
    });
    let found = find(&*store, &["id=1", "id=2"].map(Target::key))?;
    assert_eq!(found, [Object::new("id=2").with_handle("2")]);
    Ok(())
}

#[test]
fn another_service_or_a_wildcard_does_not_pass_for_an_empty_index() -> Result<()> {
    let (_server, store) = fake(|_| json!({"results": []}))?;
    assert!(
        find(&*store, &[Target::key("id=1")]).unwrap_err().to_string().contains("check the URL")
    );
    assert!(open("meilisearch", json!({"url": "http://127.0.0.1", "index": "posts*"})).is_err());
    Ok(())
}
