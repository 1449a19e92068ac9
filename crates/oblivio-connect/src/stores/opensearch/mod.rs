//! Documents in OpenSearch or Elasticsearch.

mod client;
mod mapping;

use std::collections::BTreeMap;
use std::sync::Arc;

use futures_util::future::BoxFuture;
use reqwest::Method;
use reqwest::header::CONTENT_TYPE;
use serde::Deserialize;
use serde_json::{Value, json};

use self::client::{Client, Shards, missing_index, partial};
use self::mapping::{Field, Lookup};
use super::search::{self, Index, PAGE, Wanted};
use super::{Object, Pages, Removal, Store, Target};
use crate::{Error, Kind, Result};

pub(super) const KIND: Kind<dyn Store> = Kind {
    name: "opensearch",
    required: &["url", "index"],
    optional: &["username", "password", "api_key", "timeout"],
    open: |settings| Ok(Box::new(OpenSearch { client: Client::of(settings)? })),
};

/// How long a scroll waits for us while one page is removed.
const KEEP_ALIVE: &str = "5m";

struct OpenSearch {
    client: Client,
}

/// The indexes that map a field in the same way.
struct Group {
    lookup: Lookup,
    indexes: Vec<String>,
}

struct Query<'a> {
    wanted: Wanted<'a>,
    group: Arc<Group>,
    is_scan: bool,
    scroll: Option<Scroll>,
}

struct Scroll {
    id: String,
    unread: usize,
}

#[derive(Deserialize)]
struct Mapping {
    mappings: Value,
}

#[derive(Deserialize)]
struct Refreshed {
    #[serde(rename = "_shards")]
    shards: Shards,
}

#[derive(Deserialize)]
struct Found {
    #[serde(rename = "_scroll_id")]
    scroll_id: Option<String>,
    #[serde(rename = "_shards")]
    shards: Shards,
    timed_out: bool,
    hits: Hits,
}

#[derive(Deserialize)]
struct Hits {
    total: Total,
    hits: Vec<Hit>,
}

#[derive(Deserialize)]
struct Total {
    value: usize,
}

#[derive(Deserialize)]
struct Hit {
    #[serde(rename = "_index")]
    index: String,
    #[serde(rename = "_id")]
    id: String,
    #[serde(rename = "_routing")]
    routing: Option<String>,
    #[serde(rename = "_source", default)]
    source: Value,
}

#[derive(Deserialize)]
struct Bulk {
    items: Vec<Value>,
}

impl Store for OpenSearch {
    fn check<'a>(&'a self, shapes: &'a [String]) -> BoxFuture<'a, Result<()>> {
        Box::pin(async move {
            self.queries(search::fields(shapes)?).await?;
            self.search(&json!({"size": 0}), None).await.map(drop)
        })
    }

    fn find<'a>(&'a self, targets: &'a [Target]) -> Pages<'a> {
        search::find(self, targets)
    }

    fn remove<'a>(
        &'a self,
        objects: &'a [Object],
        _operation: &'a str,
    ) -> BoxFuture<'a, Result<Vec<Removal>>> {
        Box::pin(async move {
            if objects.is_empty() {
                return Ok(Vec::new());
            }
            let mut lines = String::new();
            for object in objects {
                let address: Value = serde_json::from_str(&object.handle)
                    .map_err(|_| Error::new("it was asked to remove what it did not find"))?;
                lines += &format!("{}\n", json!({"delete": address}));
            }
            let request = self.client.request(Method::POST, "_bulk");
            let request = request.header(CONTENT_TYPE, "application/x-ndjson").body(lines);
            let Bulk { items } = self.client.call(request).await?;
            if items.len() != objects.len() {
                return Err(Error::new("it did not answer for every document; try again"));
            }
            Ok(items.iter().map(|item| removal(&item["delete"])).collect())
        })
    }
}

impl Index for OpenSearch {
    type Query<'a> = Query<'a>;

    async fn queries<'a>(&self, wanted: Vec<Wanted<'a>>) -> Result<Vec<Self::Query<'a>>> {
        // No search sees what was written since the last refresh.
        let refresh = self.client.in_index(Method::POST, "_refresh");
        self.client.call::<Refreshed>(refresh).await?.shards.ensure_none_failed()?;
        let mappings: BTreeMap<String, Mapping> =
            self.client.call(self.client.in_index(Method::GET, "_mapping")).await?;
        if mappings.is_empty() {
            return Err(missing_index());
        }
        let mut queries = Vec::new();
        for Wanted { field, values } in wanted {
            for group in self.groups(&mappings, field).await? {
                let group = Arc::new(group);
                for batch in group.lookup.batches(&values) {
                    let (wanted, group) = (Wanted { field, values: batch.values }, group.clone());
                    queries.push(Query { wanted, group, is_scan: batch.is_scan, scroll: None });
                }
            }
        }
        Ok(queries)
    }

    async fn page(&self, query: &mut Self::Query<'_>) -> Result<(Vec<Object>, bool)> {
        let (found, unread) = match query.scroll.take() {
            Some(Scroll { id, unread }) => {
                let request = self.client.request(Method::POST, "_search/scroll");
                let request = request.json(&json!({"scroll": KEEP_ALIVE, "scroll_id": id}));
                (whole(self.client.call(request).await?)?, unread)
            }
            None => {
                // A cluster allows few open scrolls, and most answers fit a page.
                let body = query.body();
                let mut found = self.search(&body, None).await?;
                if found.hits.total.value > found.hits.hits.len() {
                    found = self.search(&body, Some(KEEP_ALIVE)).await?;
                }
                let total = found.hits.total.value;
                (found, total)
            }
        };
        let hits = found.hits.hits;
        let unread = unread.saturating_sub(hits.len());
        match found.scroll_id {
            Some(id) if unread > 0 && !hits.is_empty() => {
                query.scroll = Some(Scroll { id, unread })
            }
            Some(id) => {
                // If this fails, the scroll expires by itself.
                let request = self.client.request(Method::DELETE, "_search/scroll");
                let _ = self.client.http.send_once(request.json(&json!({"scroll_id": [id]}))).await;
            }
            None => {}
        }
        // A scroll moves on even when its answer is lost, and only the count shows the gap.
        if unread > 0 && query.scroll.is_none() {
            return Err(Error::new("a page of its answer was lost; try again"));
        }
        let objects = hits.into_iter().filter_map(|hit| query.object(hit).transpose());
        Ok((objects.collect::<Result<_>>()?, query.scroll.is_some()))
    }
}

impl OpenSearch {
    /// A query on a field that is not mapped finds nothing and reports nothing, so this fails instead.
    async fn groups(
        &self,
        mappings: &BTreeMap<String, Mapping>,
        field: &str,
    ) -> Result<Vec<Group>> {
        let (mut groups, mut unknown, mut hidden) = (Vec::<Group>::new(), Vec::new(), Vec::new());
        for (index, mapping) in mappings {
            let index = index.clone();
            match Field::of(&mapping.mappings, field) {
                Field::Unknown => unknown.push(index),
                Field::Hidden => hidden.push(index),
                Field::Searchable(lookup) => match groups.iter().position(|g| g.lookup == lookup) {
                    Some(at) => groups[at].indexes.push(index),
                    None => groups.push(Group { lookup, indexes: vec![index] }),
                },
            }
        }
        if self.have_documents(&hidden).await? {
            return Err(unreadable(field));
        }
        if groups.is_empty() && self.have_documents(&unknown).await? {
            return Err(Error::new(format!("no document has `{field}`; check its spelling")));
        }
        Ok(groups)
    }

    async fn have_documents(&self, indexes: &[String]) -> Result<bool> {
        if indexes.is_empty() {
            return Ok(false);
        }
        let body = json!({"size": 0, "query": {"terms": {"_index": indexes}}});
        Ok(self.search(&body, None).await?.hits.total.value > 0)
    }

    async fn search(&self, body: &Value, scroll: Option<&str>) -> Result<Found> {
        let request = self.client.in_index(Method::POST, "_search").query(&[("scroll", scroll)]);
        whole(self.client.call(request.json(body)).await?)
    }
}

impl Query<'_> {
    fn body(&self) -> Value {
        let Group { lookup, indexes } = &*self.group;
        let mut filter = vec![json!({"terms": {"_index": indexes}})];
        if !self.is_scan {
            filter.push(lookup.query(&self.wanted.values));
        }
        let source = lookup.source.as_ref().map_or(json!(false), |path| json!([path]));
        json!({
            "query": {"bool": {"filter": filter}}, "_source": source,
            "size": PAGE, "sort": ["_doc"], "track_total_hits": true,
        })
    }

    fn object(&self, hit: Hit) -> Result<Option<Object>> {
        let id = Value::from(hit.id);
        let held = match &self.group.lookup.source {
            Some(path) => search::held(&hit.source, path),
            None => vec![&id],
        };
        if held.is_empty() && !self.is_scan {
            return Err(unreadable(self.wanted.field));
        }
        let Some(key) = self.wanted.key(&held) else { return Ok(None) };
        let mut address = json!({"_index": hit.index, "_id": id});
        if let Some(routing) = hit.routing {
            address["routing"] = routing.into();
        }
        Ok(Some(Object::new(key).with_handle(address.to_string())))
    }
}

fn whole(found: Found) -> Result<Found> {
    found.shards.ensure_all_answered()?;
    if found.timed_out { Err(partial()) } else { Ok(found) }
}

fn removal(item: &Value) -> Removal {
    let status = item["status"].as_u64().unwrap_or_default();
    match (item["result"].as_str(), item["error"]["type"].as_str()) {
        (Some("deleted" | "not_found"), None) => Removal::Done,
        (_, Some("index_not_found_exception")) => Removal::Failed(missing_index()),
        // The block for a full disk is a 429, and lifts by itself.
        (_, Some("cluster_block_exception")) if status == 403 => Removal::Locked,
        _ => Removal::Failed(Error::new(format!(
            "it answered {status} for a document; check the cluster's health and the right \
             to delete"
        ))),
    }
}

fn unreadable(field: &str) -> Error {
    Error::new(format!(
        "`{field}` cannot be searched and compared; name a field that is indexed and kept \
         in `_source`"
    ))
}
