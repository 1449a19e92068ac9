//! Tells an endpoint which copies to purge, for places that Oblivio cannot look into.

use futures_util::future::BoxFuture;
use futures_util::{StreamExt, stream};
use serde_json::json;
use sha2::{Digest, Sha256};

use super::{Object, Pages, Removal, Store, Target};
use crate::http::Http;
use crate::{Kind, Result, Settings, Webhook};

pub(super) const KIND: Kind<dyn Store> =
    Kind { name: "webhook", required: &["url", "secret"], optional: &["timeout"], open };

/// Keeps a message under the 100 kB that web frameworks commonly take, unless keys are huge.
const PER_MESSAGE: usize = 100;

/// The handle of an object that stands for every key under it.
const PREFIX: &str = "prefix";

struct Notifier(Webhook);

fn open(settings: &Settings) -> Result<Box<dyn Store>> {
    let url = settings.url("url", None)?.as_str().into();
    let webhook = Webhook::with(Http::of(settings)?, &url, &settings.secret("secret")?)?;
    Ok(Box::new(Notifier(webhook)))
}

impl Store for Notifier {
    /// Any message could make the receiver act, so none is sent.
    fn check<'a>(&'a self, _shapes: &'a [String]) -> BoxFuture<'a, Result<()>> {
        Box::pin(self.0.check())
    }

    fn find<'a>(&'a self, targets: &'a [Target]) -> Pages<'a> {
        let object = |target: &Target| {
            Object::new(&target.text).with_handle(if target.is_prefix { PREFIX } else { "" })
        };
        let pages = targets.chunks(PER_MESSAGE);
        stream::iter(pages.map(move |page| Ok(page.iter().map(object).collect()))).boxed()
    }

    fn remove<'a>(
        &'a self,
        objects: &'a [Object],
        operation: &'a str,
    ) -> BoxFuture<'a, Result<Vec<Removal>>> {
        Box::pin(async move {
            for objects in objects.chunks(PER_MESSAGE) {
                let body = message(objects);
                self.0.send_with_retries(&message_id(operation, &body), body).await?;
            }
            Ok(vec![Removal::Done; objects.len()])
        })
    }

    fn only_notifies(&self) -> bool {
        true
    }
}

/// It holds no time, so that it is the same whenever it is sent.
fn message(objects: &[Object]) -> String {
    let texts = |is_prefix: bool| -> Vec<&str> {
        let chosen = objects.iter().filter(|object| (object.handle == PREFIX) == is_prefix);
        chosen.map(|object| object.key.as_str()).collect()
    };
    json!({ "type": "purge", "data": { "keys": texts(false), "prefixes": texts(true) } })
        .to_string()
}

/// Receivers drop a message whose id they know, so no two different ones may share an id.
fn message_id(operation: &str, body: &str) -> String {
    let digest = Sha256::new().chain_update(Sha256::digest(operation)).chain_update(body);
    format!("msg_{}", hex::encode(&digest.finalize()[..16]))
}
