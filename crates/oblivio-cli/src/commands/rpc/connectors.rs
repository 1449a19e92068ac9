//! Stores and providers that the client implements.

use std::sync::Arc;

use futures_util::{StreamExt, TryStreamExt, stream};
use oblivio::connect::{
    Abilities, BoxFuture, Call, Chunks, Error, Object, Pages, Presence, Provider, Removal, Result,
    Store, Target,
};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::client::Client;

/// How many targets or keys go in one line.
const PAGE: usize = 1_000;

async fn ask<T: DeserializeOwned>(client: &Client, what: &str, args: Value) -> Result<T> {
    // The client's own words might name the person.
    let answer = client.ask(None, what, args).await;
    let answer = answer.map_err(|_| Error::new(format!("the application's `{what}` failed")))?;
    serde_json::from_value(answer)
        .map_err(|_| Error::new(format!("the application's `{what}` returned the wrong type")))
}

#[derive(Deserialize)]
pub(super) struct ClientStore {
    pub name: String,
    #[serde(default)]
    has_files: bool,
    #[serde(skip)]
    client: Arc<Client>,
}

impl ClientStore {
    pub fn of(self, client: &Arc<Client>) -> Self {
        Self { client: Arc::clone(client), ..self }
    }
}

impl Store for ClientStore {
    fn check<'a>(&'a self, _: &'a [String]) -> BoxFuture<'a, Result<()>> {
        Box::pin(ask(&self.client, "store.check", json!({ "name": self.name })))
    }

    fn find<'a>(&'a self, targets: &'a [Target]) -> Pages<'a> {
        let find = move |targets: &'a [Target]| async move {
            let all =
                targets.iter().map(|it| json!({ "text": it.text, "is_prefix": it.is_prefix }));
            let args = json!({ "name": self.name, "targets": Vec::from_iter(all) });
            let keys: Vec<String> = ask(&self.client, "store.find", args).await?;
            // What is found is removed, and may be someone else's.
            if !keys.iter().all(|key| targets.iter().any(|target| target.covers(key))) {
                return Err(Error::new(
                    "the application's `find` gave a key that was not asked for",
                ));
            }
            let pages = keys.chunks(PAGE).map(|keys| Ok(keys.iter().map(Object::new).collect()));
            Ok(stream::iter(Vec::from_iter(pages)))
        };
        stream::iter(targets.chunks(PAGE)).then(find).try_flatten().boxed()
    }

    fn remove<'a>(
        &'a self,
        objects: &'a [Object],
        operation: &'a str,
    ) -> BoxFuture<'a, Result<Vec<Removal>>> {
        let keys = Vec::from_iter(objects.iter().map(|object| &object.key));
        let args = json!({ "name": self.name, "keys": keys, "operation": operation });
        Box::pin(async move {
            ask(&self.client, "store.remove", args)
                .await
                .map(|()| vec![Removal::Done; objects.len()])
        })
    }

    fn has_files(&self) -> bool {
        self.has_files
    }

    fn download<'a>(&'a self, object: &'a Object) -> BoxFuture<'a, Result<Option<Chunks<'a>>>> {
        let args = json!({ "name": self.name, "key": object.key });
        Box::pin(async move {
            let digits: Option<String> = ask(&self.client, "store.download", args).await?;
            let unreadable = |_| Error::new("the application's `download` gave no bytes");
            Ok(digits.map(|it| stream::iter([hex::decode(it).map_err(unreadable)]).boxed()))
        })
    }
}

#[derive(Deserialize)]
pub(super) struct ClientProvider {
    pub name: String,
    #[serde(default)]
    suspends: bool,
    #[serde(default)]
    revokes: bool,
    #[serde(skip)]
    client: Arc<Client>,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum User {
    Active,
    Blocked,
    Absent,
    Unknown,
}

impl ClientProvider {
    pub fn of(self, client: &Arc<Client>) -> Self {
        Self { client: Arc::clone(client), ..self }
    }

    fn act(&self, what: &'static str, call: Call<'_>) -> BoxFuture<'_, Result<()>> {
        let args = json!({ "name": self.name, "id": call.id, "operation": call.idempotency_key });
        Box::pin(ask(&self.client, what, args))
    }
}

impl Provider for ClientProvider {
    fn check(&self) -> BoxFuture<'_, Result<()>> {
        Box::pin(ask(&self.client, "provider.check", json!({ "name": self.name })))
    }

    fn look_up<'a>(&'a self, id: &'a str) -> BoxFuture<'a, Result<Presence>> {
        let args = json!({ "name": self.name, "id": id });
        Box::pin(async move {
            Ok(match ask(&self.client, "provider.look_up", args).await? {
                User::Active => Presence::account(false),
                User::Blocked => Presence::account(true),
                User::Absent => Presence::Absent,
                User::Unknown => Presence::Unknown,
            })
        })
    }

    fn suspend<'a>(&'a self, call: Call<'a>) -> BoxFuture<'a, Result<()>> {
        self.act("provider.suspend", call)
    }

    fn reinstate<'a>(&'a self, call: Call<'a>) -> BoxFuture<'a, Result<()>> {
        self.act("provider.reinstate", call)
    }

    fn revoke_sessions<'a>(&'a self, call: Call<'a>) -> BoxFuture<'a, Result<()>> {
        self.act("provider.revoke_sessions", call)
    }

    fn delete<'a>(&'a self, call: Call<'a>) -> BoxFuture<'a, Result<()>> {
        self.act("provider.delete", call)
    }

    fn abilities(&self) -> Abilities {
        let mut abilities = Abilities::NONE;
        (abilities.suspends, abilities.revokes) = (self.suspends, self.revokes);
        abilities
    }
}
