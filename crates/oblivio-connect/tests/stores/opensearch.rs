//! OpenSearch: on the real server in the slow suites, and on a fake for credentials and partial answers.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use oblivio_connect::http::Http;
use oblivio_connect::stores::{Object, Removal, Store, Target};
use oblivio_testkit::{OpenSearch, Receiver, Response};
use reqwest::Method;
use serde_json::{Value, json};

use crate::contract::{Harness, contract};
use crate::drive::{block_on, erase, find, open};

contract!(Place);

static NEXT: AtomicUsize = AtomicUsize::new(0);

/// All the indexes whose names begin with `name`. They are refreshed only when someone asks.
struct Place {
    http: Http,
    url: String,
    name: String,
}

impl Place {
    fn call(&self, method: Method, path: &str, body: impl ToString) -> Result<Value> {
        let request = self.http.client.request(method, format!("{}/{}{path}", self.url, self.name));
        let request = request.header("content-type", "application/json").body(body.to_string());
        let reply = block_on(self.http.send_once(request))?;
        ensure!(reply.status.is_success() && reply.value()["errors"] != true, "{}", reply.value());
        Ok(reply.value())
    }

    fn create(&self, index: &str, mappings: Value) -> Result<()> {
        let settings =
            json!({"refresh_interval": -1, "number_of_shards": 2, "max_result_window": 20000});
        self.call(Method::PUT, index, json!({"settings": settings, "mappings": mappings})).map(drop)
    }

    fn add(&self, index: &str, documents: impl IntoIterator<Item = Value>) -> Result<()> {
        let lines: Vec<_> =
            documents.into_iter().map(|d| format!("{{\"index\":{{}}}}\n{d}\n")).collect();
        self.call(Method::POST, &format!("{index}/_bulk"), lines.concat()).map(drop)
    }

    fn sources(&self, index: &str) -> Result<Vec<Value>> {
        self.call(Method::POST, &format!("{index}/_refresh"), "")?;
        let found = self.call(Method::POST, &format!("{index}/_search"), json!({"size": 20000}))?;
        let hits = found["hits"]["hits"].as_array().context("no hits")?;
        Ok(sorted(hits.iter().map(|hit| hit["_source"].clone())))
    }

    fn store(&self, index: &str) -> Result<Box<dyn Store>> {
        let index = format!("{}{index}", self.name);
        open("opensearch", json!({"url": self.url, "index": index, "timeout": "120s"}))
    }

    fn erase(&self, index: &str, text: &str) -> Result<usize> {
        Ok(erase(&*self.store(index)?, &[Target::key(text)])?.len())
    }

    /// Holds that both `check` and `find` fail with these words.
    fn refuses(&self, index: &str, field: &str, words: &str) -> Result<()> {
        let checked = block_on(self.store(index)?.check(&[format!("{field}={{}}")]));
        let found = self.erase(index, &format!("{field}=zelda"));
        for error in [checked.unwrap_err().to_string(), found.unwrap_err().to_string()] {
            assert!(error.contains(words) && !error.contains("zelda"), "{index} {field}: {error}");
        }
        Ok(())
    }
}

fn sorted(documents: impl IntoIterator<Item = Value>) -> Vec<Value> {
    let mut documents = Vec::from_iter(documents);
    documents.sort_by_cached_key(Value::to_string);
    documents
}

impl Harness for Place {
    fn start() -> Result<Option<Self>> {
        let Some(server) = OpenSearch::shared()? else { return Ok(None) };
        let name = format!("posts-{}-", NEXT.fetch_add(1, Ordering::Relaxed));
        let place = Self { http: Http::new(Duration::from_secs(120))?, url: server.url(), name };
        place.create("main", json!({}))?;
        Ok(Some(place))
    }

    fn open(&self) -> Result<Box<dyn Store>> {
        self.store("main")
    }

    fn broken(&self) -> Result<Vec<Box<dyn Store>>> {
        let url = format!("{}/not/the/root", self.url);
        Ok(vec![open("opensearch", json!({"url": url, "index": "posts"}))?])
    }

    fn put(&self, keys: &[String]) -> Result<()> {
        self.add("main", keys.iter().map(|key| json!({"user_id": key.strip_prefix("user_id=")})))
    }

    fn keys(&self) -> Result<Vec<String>> {
        let key = |source: &Value| Ok(self.key(source["user_id"].as_str().context("no owner")?, 0));
        self.sources("main")?.iter().map(key).collect()
    }

    fn key(&self, owner: &str, _: usize) -> String {
        format!("user_id={owner}")
    }

    fn target(&self, owner: &str) -> Target {
        Target::key(self.key(owner, 0))
    }
}

#[test]
fn only_the_exact_value_goes_whatever_the_type() -> Result<()> {
    let Some(place) = Place::start()? else { return Ok(()) };
    let (long, odd) = ("x".repeat(1000), 9007199254740993_u64);
    let uuid = "0b9f6c1e-5a53-4d0c-9a7e-3f1f0c6b2d11";
    let texts = json!(["Ab-1", "abc", "007", "the", "--", "a\\\"b", ["other", odd], long, uuid]);
    let others =
        json!(["Ab-2", "ab-1", "1 Ab", "AbC", "7", 7, "a", "-", odd - 1, null, long.clone() + "x"]);
    let cases = [
        (json!({"type": "keyword", "normalizer": "lowercase"}), texts.clone(), others.clone()),
        (json!({"type": "text", "analyzer": "english"}), texts.clone(), others.clone()),
        (
            json!({"type": "text", "fields": {"raw": {"type": "keyword", "ignore_above": 5}}}),
            texts,
            others,
        ),
        (json!({"type": "long"}), json!([odd, "007", [1, odd]]), json!([odd - 1, 7, "7"])),
        (
            json!({"type": "byte", "ignore_malformed": true}),
            json!(["abc", "007"]),
            json!(["AbC", 7]),
        ),
        (json!({"type": "unsigned_long"}), json!([u64::MAX]), json!([u64::MAX - 1, 7])),
        (json!({"type": "double"}), json!([odd]), json!([odd - 1, 7])),
        (json!({"type": "ip"}), json!(["10.0.0.1"]), json!(["10.0.0.10"])),
    ];
    let documents = |owners: &Value| {
        sorted(owners.as_array().into_iter().flatten().map(|owner| json!({"user_id": owner})))
    };
    for (n, (mapping, going, staying)) in cases.iter().enumerate() {
        place.create(&n.to_string(), json!({"properties": {"user_id": mapping}}))?;
        place.add(&n.to_string(), [documents(going), documents(staying)].concat())?;
    }
    let named = [
        "Ab-1",
        "abc",
        "007",
        "the",
        "--",
        "a\\\"b",
        "9007199254740993",
        "18446744073709551615",
        "10.0.0.1",
        &long,
        uuid,
    ];
    let absent = (0..1100).map(|n| format!("a-b-c-{n}"));
    let targets =
        named.into_iter().map(String::from).chain(absent).map(|owner| place.target(&owner));
    erase(&*place.store("*")?, &Vec::from_iter(targets))?;
    for (n, (mapping, _, staying)) in cases.iter().enumerate() {
        assert_eq!(place.sources(&n.to_string())?, documents(staying), "{mapping}");
    }
    Ok(())
}

#[test]
fn a_field_may_lie_inside_objects_or_go_by_another_name() -> Result<()> {
    let Some(place) = Place::start()? else { return Ok(()) };
    let id = json!({"id": {"type": "keyword"}});
    let properties = json!({
        "likes": {"type": "nested", "properties": {"by": {"type": "nested", "properties": id}}},
        "flat": {"type": "flat_object"},
        "owner": {"type": "keyword"},
        "alias": {"type": "alias", "path": "owner"},
    });
    place.create("deep", json!({"properties": properties}))?;
    let documents = |id: &str| {
        [
            json!({"author": [{"id": "x"}, {"id": id}]}),
            json!({"author.id": id}),
            json!({"likes": [{"by": [{"id": "x"}]}, {"by": [{"id": id}]}]}),
            json!({"flat": {"id": id}}),
            json!({"owner": id}),
            json!({"editor": id}),
        ]
    };
    place.add("deep", [documents("Ab-1"), documents("Ab-2")].concat())?;
    for (field, count) in
        [("author.id", 2), ("likes.by.id", 1), ("flat.id", 1), ("alias", 1), ("editor.keyword", 1)]
    {
        assert_eq!(place.erase("deep", &format!("{field}=Ab-1"))?, count, "{field}");
    }
    assert_eq!(place.sources("deep")?, sorted(documents("Ab-2")));
    Ok(())
}

#[test]
fn ids_routing_and_the_filter_of_an_alias_are_followed() -> Result<()> {
    let Some(place) = Place::start()? else { return Ok(()) };
    place.create("routed", json!({"_routing": {"required": true}}))?;
    for (id, tenant) in [("abc", 1), ("AbC", 1), ("a%2F%22b", 1), ("7", 2)] {
        place.call(
            Method::PUT,
            &format!("routed/_doc/{id}?routing=r{tenant}"),
            json!({"tenant": tenant}),
        )?;
    }
    let alias = format!("routed/_alias/{}first", place.name);
    place.call(Method::PUT, &alias, json!({"filter": {"term": {"tenant": 1}}}))?;
    let erased = erase(
        &*place.store("first")?,
        &["_id=abc", "_id=a/\"b", "_id=7", "_id="].map(Target::key),
    )?;
    assert_eq!(erased.len(), 2);
    assert_eq!(place.sources("routed")?, [json!({"tenant": 1}), json!({"tenant": 2})]);
    Ok(())
}

#[test]
fn over_10000_documents_go_though_none_was_refreshed() -> Result<()> {
    let Some(place) = Place::start()? else { return Ok(()) };
    place.add("main", (0..11_500).map(|n| json!({"user_id": if n % 10 == 0 { 10 } else { 1 }})))?;
    assert_eq!(place.erase("main", "user_id=1")?, 10_350);
    assert_eq!(place.sources("main")?, vec![json!({"user_id": 10}); 1150]);
    let stats = place.call(Method::GET, "main/_stats/search", "")?;
    assert_eq!(stats["_all"]["total"]["search"]["scroll_current"], 0);
    Ok(())
}

#[test]
fn what_cannot_be_seen_fails_unless_the_index_is_empty() -> Result<()> {
    let Some(place) = Place::start()? else { return Ok(()) };
    block_on(place.open()?.check(&["userid={}".into()]))?;
    assert_eq!(place.erase("main", "userid=zelda")?, 0);
    place.put(&["user_id=zelda".into()])?;
    place.refuses("main", "userid", "spelling")?;
    place.refuses("missing", "user_id", "does not exist")?;
    place.refuses("missing*", "user_id", "does not exist")?;
    for (index, mappings) in [
        ("static", json!({"dynamic": false})),
        ("sourceless", json!({"_source": {"enabled": false}})),
        ("unindexed", json!({"properties": {"user_id": {"type": "text", "index": false}}})),
    ] {
        place.create(index, mappings)?;
        place.add(index, [json!({"user_id": "zelda"})])?;
        place.refuses(&format!("main,{}{index}", place.name), "user_id", "cannot be searched")?;
    }
    place.create("excluded", json!({"_source": {"excludes": ["user_id"]}}))?;
    place.add("excluded", [json!({"user_id": "zelda"})])?;
    assert!(place.erase("excluded", "user_id=zelda").unwrap_err().to_string().contains("_source"));
    place.create("main-old", json!({}))?;
    place.call(Method::POST, "main-old/_close", "")?;
    place.refuses("main*", "user_id", "closed")?;
    assert_eq!(place.keys()?, ["user_id=zelda"]);
    Ok(())
}

#[test]
fn each_document_has_its_own_outcome() -> Result<()> {
    let Some(place) = Place::start()? else { return Ok(()) };
    let mut objects = Vec::new();
    for index in ["open", "frozen", "dropped"] {
        place.create(index, json!({}))?;
        place.add(index, [json!({"user_id": 1})])?;
        objects.extend(find(&*place.store(index)?, &[place.target("1")])?);
    }
    place.call(Method::PUT, "frozen/_settings", json!({"index.blocks.write": true}))?;
    place.call(Method::DELETE, "dropped", "")?;
    let removals = block_on(place.store("*")?.remove(&objects, ""))?;
    assert!(
        matches!(removals[..], [Removal::Done, Removal::Locked, Removal::Failed(_)]),
        "{removals:?}"
    );
    assert_eq!((place.sources("open")?.len(), place.sources("frozen")?.len()), (0, 1));
    Ok(())
}

/// A cluster that gives `found` for a search, and nothing for the next page.
fn fake(found: Value, mut settings: Value) -> Result<(Receiver, Box<dyn Store>)> {
    let server = Receiver::start()?;
    server.answer(move |request| {
        let body = match request.target.split('?').next() {
            Some("/posts/_mapping") => json!({"posts": {"mappings": {}}}),
            Some("/posts/_search") => found.clone(),
            Some("/_bulk") => {
                json!({"items": [{"delete": {"status": 429, "error": {"reason": "zelda"}}}]})
            }
            _ => page(0, &[]),
        };
        Response::status(200).body(body.to_string())
    });
    (settings["url"], settings["index"]) = (server.url("").into(), "posts".into());
    Ok((server, open("opensearch", settings)?))
}

fn page(total: usize, ids: &[&str]) -> Value {
    let hits: Vec<_> = ids.iter().map(|id| json!({"_index": "posts", "_id": id})).collect();
    json!({
        "_scroll_id": "s", "timed_out": false, "_shards": {"total": 2, "successful": 2, "failed": 0},
        "hits": {"total": {"value": total}, "hits": hits},
    })
}

#[test]
fn part_of_an_answer_inside_a_200_is_a_failure() -> Result<()> {
    let (mut late, mut short) = (page(0, &[]), page(0, &[]));
    late["timed_out"] = true.into();
    short["_shards"]["successful"] = 1.into();
    for (found, words) in [(late, "only part"), (short, "only part"), (page(2, &["1"]), "lost")] {
        let (_server, store) = fake(found, json!({}))?;
        let error = find(&*store, &[Target::key("_id=1")]).unwrap_err();
        assert!(error.to_string().contains(words), "{error}");
    }
    let (_server, store) = fake(page(1, &["zelda"]), json!({}))?;
    let objects: Vec<Object> = find(&*store, &[Target::key("_id=zelda")])?;
    let removals = block_on(store.remove(&objects, ""))?;
    assert!(
        matches!(&removals[..], [Removal::Failed(error)] if !error.to_string().contains("zelda"))
    );
    assert!(block_on(store.remove(&[&objects[..], &objects].concat(), "")).is_err());
    Ok(())
}

#[test]
fn every_request_carries_the_credentials() -> Result<()> {
    for (settings, header) in [
        (json!({"username": "ann", "password": "pw"}), "Basic YW5uOnB3"),
        (json!({"api_key": "aWQ6a2V5"}), "ApiKey aWQ6a2V5"),
    ] {
        let (server, store) = fake(page(1, &["1"]), settings)?;
        block_on(store.remove(&find(&*store, &[Target::key("_id=1")])?, ""))?;
        let requests = server.take();
        assert_eq!(requests.last().context("no request")?.target, "/_bulk");
        for request in requests {
            assert_eq!(request.header("authorization")?, header);
        }
    }
    for wrong in [
        json!({"username": "ann"}),
        json!({"password": "pw", "api_key": "k"}),
        json!({"api_key": "a\nb"}),
    ] {
        assert!(fake(Value::Null, wrong).is_err());
    }
    Ok(())
}
