//! Documents in a Meilisearch index.

mod tasks;

use std::time::Duration;

use futures_util::future::{BoxFuture, try_join_all};
use reqwest::{Method, RequestBuilder, StatusCode, Url};
use secrecy::{ExposeSecret, SecretString};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::search::{self, Index, PAGE, Wanted};
use super::{Object, Pages, Removal, Store, Target};
use crate::http::{self, Http, Reply};
use crate::{Error, Kind, Result, Settings};

pub(super) const KIND: Kind<dyn Store> =
    Kind { name: "meilisearch", required: &["url", "index"], optional: &["key", "timeout"], open };

/// How many documents are asked for at once where each takes a request.
const AT_ONCE: usize = 8;

struct Meilisearch {
    http: Http,
    timeout: Duration,
    url: Url,
    index: String,
    key: Option<SecretString>,
}

struct Query<'a> {
    wanted: Wanted<'a>,
    primary_key: String,
    by: By,
    /// Where the candidates that have not been read end.
    unread: Option<usize>,
}

#[derive(Clone, Copy)]
enum By {
    Filter,
    /// Every document that has the field, for values that a filter would not find.
    Scan,
    /// For a primary key that is not filterable, which by default it is not.
    Id,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Description {
    // Required, so that another service's 200 does not pass for an empty index.
    #[serde(deserialize_with = "Option::deserialize")]
    primary_key: Option<String>,
}

#[derive(Deserialize)]
struct Listing<T> {
    results: Vec<T>,
    #[serde(default)]
    total: usize,
}

fn open(settings: &Settings) -> Result<Box<dyn Store>> {
    let index = settings.text("index")?;
    if !is_name(&index) {
        return Err(Error::new("`index` must name one index, in letters, digits, `-` and `_`"));
    }
    let key = settings.optional("key")?.map(Into::into);
    let url = match key {
        None => settings.base_url_with_login("url", None)?,
        Some(_) => settings.base_url("url", None)?,
    };
    Ok(Box::new(Meilisearch {
        http: Http::of(settings)?,
        timeout: settings.timeout()?,
        url,
        index,
        key,
    }))
}

impl Store for Meilisearch {
    fn check<'a>(&'a self, shapes: &'a [String]) -> BoxFuture<'a, Result<()>> {
        Box::pin(async move {
            let fields = search::fields(shapes)?;
            let primary_key = self.primary_key().await?;
            self.last_waiting(None).await?;
            let Some(primary_key) = primary_key else { return Ok(()) };
            for Wanted { field, .. } in fields {
                if field == primary_key {
                    continue;
                }
                let holders = self.holders(field).await?.ok_or_else(|| unfilterable(field))?;
                // Whatever lies inside a filterable object is filterable, misspelt or not.
                if let Some((parent, _)) = field.rsplit_once('.').filter(|_| holders == 0)
                    && self.holders(parent).await?.is_some_and(|holders| holders > 0)
                {
                    return Err(Error::new(format!(
                        "no document's `{parent}` holds `{field}`; check its spelling"
                    )));
                }
            }
            Ok(())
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
            // By id, since a filter would match more, and would stay in the task list for all to read.
            let ids: Vec<_> = objects.iter().map(|object| &object.handle).collect();
            let request = self.in_index(Method::POST, "/documents/delete-batch").json(&ids);
            self.run_task(request).await?;
            Ok(vec![Removal::Done; objects.len()])
        })
    }
}

impl Index for Meilisearch {
    type Query<'a> = Query<'a>;

    async fn queries<'a>(&self, wanted: Vec<Wanted<'a>>) -> Result<Vec<Self::Query<'a>>> {
        self.wait_for_queue().await?;
        let mut queries = Vec::new();
        // An index with no primary key has never held a document.
        let Some(primary_key) = self.primary_key().await? else { return Ok(queries) };
        for Wanted { field, values } in wanted {
            let mut add = |by, values: &[&'a str]| {
                let wanted = Wanted { field, values: values.to_vec() };
                queries.push(Query { wanted, primary_key: primary_key.clone(), by, unread: None });
            };
            if self.holders(field).await?.is_some() {
                let (plain, odd): (Vec<_>, Vec<_>) = values.into_iter().partition(|v| fits(v));
                plain.chunks(PAGE).for_each(|values| add(By::Filter, values));
                if !odd.is_empty() {
                    add(By::Scan, &odd);
                }
            } else if field == primary_key {
                let ids: Vec<_> = values.into_iter().filter(|id| is_name(id)).collect();
                ids.chunks(PAGE).for_each(|ids| add(By::Id, ids));
            } else {
                return Err(unfilterable(field));
            }
        }
        Ok(queries)
    }

    async fn page(&self, query: &mut Self::Query<'_>) -> Result<(Vec<Object>, bool)> {
        let field = query.wanted.field;
        let documents = match query.by {
            By::Id => self.with_ids(&query.wanted).await?,
            By::Scan => self.filtered(format!("{} EXISTS", quote(field)), query).await?,
            By::Filter => {
                let values: Vec<_> = query.wanted.values.iter().map(|value| quote(value)).collect();
                self.filtered(format!("{} IN [{}]", quote(field), values.join(",")), query).await?
            }
        };
        let mut objects = Vec::new();
        for document in &documents {
            let Some(key) = query.wanted.key(&search::held(document, field)) else { continue };
            let id = search::held(document, &query.primary_key).into_iter().find_map(search::text);
            let id = id.ok_or_else(|| Error::new("a document came without its id; try again"))?;
            objects.push(Object::new(key).with_handle(id));
        }
        Ok((objects, query.unread.is_some_and(|unread| unread > 0)))
    }
}

impl Meilisearch {
    /// Pages are numbered by position, so they are read from the last to the first: a removal, by
    /// anyone, then moves no document out of the part that is still to be read.
    async fn filtered(&self, filter: String, query: &mut Query<'_>) -> Result<Vec<Value>> {
        let offset = query.unread.map_or(0, |unread| unread.saturating_sub(PAGE));
        let fields = [query.primary_key.as_str(), query.wanted.field];
        let body = json!({"filter": filter, "fields": fields, "offset": offset, "limit": PAGE});
        let page: Listing<Value> = read(&self.fetch(body).await?)?;
        let is_first_of_many = query.unread.is_none() && page.total > page.results.len();
        query.unread = Some(if is_first_of_many { page.total } else { offset });
        Ok(if is_first_of_many { Vec::new() } else { page.results })
    }

    async fn with_ids(&self, wanted: &Wanted<'_>) -> Result<Vec<Value>> {
        let body = json!({"ids": wanted.values, "fields": [wanted.field], "limit": PAGE});
        let reply = self.fetch(body).await?;
        if reply.status != StatusCode::BAD_REQUEST {
            return Ok(read::<Listing<Value>>(&reply)?.results);
        }
        // Older servers do not know `ids`.
        let mut documents = Vec::new();
        for ids in wanted.values.chunks(AT_ONCE) {
            let calls: Vec<_> = ids.iter().map(|id| self.document(id, wanted.field)).collect();
            documents.extend(try_join_all(calls).await?.into_iter().flatten());
        }
        Ok(documents)
    }

    async fn document(&self, id: &str, field: &str) -> Result<Option<Value>> {
        let request = self.in_index(Method::GET, &format!("/documents/{}", http::segment(id)?));
        let reply = self.http.send(request.query(&[("fields", field)])).await?;
        match code(&reply).as_deref() {
            Some("document_not_found" | "invalid_document_id") => Ok(None),
            _ => read(&reply).map(Some),
        }
    }

    /// How many documents have the field, or `None` if it is not filterable.
    async fn holders(&self, field: &str) -> Result<Option<usize>> {
        let body = json!({"filter": format!("{} EXISTS", quote(field)), "limit": 0});
        let reply = self.fetch(body).await?;
        match code(&reply).as_deref() {
            Some("invalid_document_filter") => Ok(None),
            _ => Ok(Some(read::<Listing<Value>>(&reply)?.total)),
        }
    }

    async fn primary_key(&self) -> Result<Option<String>> {
        Ok(self.call::<Description>(self.in_index(Method::GET, "")).await?.primary_key)
    }

    async fn fetch(&self, body: Value) -> Result<Reply> {
        self.http.send(self.in_index(Method::POST, "/documents/fetch").json(&body)).await
    }

    async fn call<T: DeserializeOwned>(&self, request: RequestBuilder) -> Result<T> {
        read(&self.http.send(request).await?)
    }

    fn in_index(&self, method: Method, path: &str) -> RequestBuilder {
        self.request(method, &format!("indexes/{}{path}", self.index))
    }

    fn request(&self, method: Method, path: &str) -> RequestBuilder {
        let request = self.http.client.request(method, http::under(&self.url, path));
        match &self.key {
            Some(key) => request.bearer_auth(key.expose_secret()),
            None => request,
        }
    }
}

fn code(reply: &Reply) -> Option<String> {
    if reply.status.is_success() { None } else { reply.value()["code"].as_str().map(Into::into) }
}

fn read<T: DeserializeOwned>(reply: &Reply) -> Result<T> {
    match code(reply).as_deref() {
        Some("index_not_found") => Err(Error::outage("the index does not exist; check `index`")),
        code => reply.ensure_success(code).and_then(|()| reply.json()),
    }
}

fn unfilterable(field: &str) -> Error {
    Error::new(format!(
        "`{field}` is not filterable; check its spelling, or add it to `filterableAttributes`"
    ))
}

/// Whether an index or a document can have this name.
fn is_name(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|b| b.is_ascii_alphanumeric() || b == b'-' || b == b'_')
}

/// Whether a filter finds this value. The server indexes no blank one, and cuts the others at 468
/// bytes after decomposing their characters, which can make those outside ASCII three times as long.
fn fits(value: &str) -> bool {
    let length: usize =
        value.chars().map(|c| if c.is_ascii() { 1 } else { 3 * c.len_utf8() }).sum();
    length <= 400 && !value.trim().is_empty()
}

fn quote(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""))
}
