//! Redis and Valkey, alone or as a cluster.

mod address;
mod layout;
mod node;
mod scan;

use std::collections::BTreeMap;

use futures_util::future::BoxFuture;
use futures_util::{StreamExt, TryStreamExt, future, stream};
use redis::{ErrorKind, RedisResult, ServerErrorKind};

pub(super) use self::address::location;
use self::layout::Layout;
use self::node::{Address, Connection, Nodes};
use self::scan::Scan;
use super::{Object, Pages, Removal, Store, Target};
use crate::{Error, Kind, Result};

pub(super) const KIND: Kind<dyn Store> = Kind {
    name: "redis",
    required: &["url"],
    optional: &["ca_file", "tls", "timeout"],
    open: |settings| Ok(Box::new(Redis { nodes: Nodes::new(settings)? })),
};

const PAGE: usize = 1000;

/// A key takes two at most, unless its slot moves again while it is followed.
const REDIRECTS: usize = 5;

struct Redis {
    nodes: Nodes,
}

impl Store for Redis {
    fn check<'a>(&'a self, shapes: &'a [String]) -> BoxFuture<'a, Result<()>> {
        Box::pin(async move {
            for address in Layout::read(&self.nodes).await?.primaries() {
                self.check_rights(&address, shapes).await?;
                // Only for the right to ask.
                layout::has_slots_in_transit(&self.nodes, &address).await?;
            }
            Ok(())
        })
    }

    fn find<'a>(&'a self, targets: &'a [Target]) -> Pages<'a> {
        let texts = |is_prefix: bool| -> Vec<&'a [u8]> {
            let chosen = targets.iter().filter(|target| target.is_prefix == is_prefix);
            chosen.map(|target| target.text.as_bytes()).collect()
        };
        let existing = stream::try_unfold(texts(false).into_iter(), move |mut keys| async move {
            let page: Vec<_> = keys.by_ref().take(PAGE).collect();
            if page.is_empty() {
                return Ok(None);
            }
            Ok(Some((self.existing(&page).await?, keys)))
        });
        let scan = Scan::new(&self.nodes, texts(true));
        let scanned = stream::try_unfold(scan, |mut scan| async {
            Ok(scan.next_page().await?.map(|page| (page, scan)))
        });
        // `chain` alone would go on after an error.
        let pages = stream::try_unfold(existing.chain(scanned).boxed(), |mut pages| async {
            Ok(pages.try_next().await?.map(|page| (page, pages)))
        });
        pages.try_filter(|page| future::ready(!page.is_empty())).boxed()
    }

    fn remove<'a>(
        &'a self,
        objects: &'a [Object],
        _operation: &'a str,
    ) -> BoxFuture<'a, Result<Vec<Removal>>> {
        Box::pin(async move {
            let keys = objects.iter().map(key_of).collect::<Result<Vec<_>>>()?;
            let keys: Vec<_> = keys.iter().map(Vec::as_slice).collect();
            let answers = self.on_each_key("UNLINK", &keys).await?.into_iter();
            Ok(answers
                .map(|answer| answer.map_or_else(Removal::Failed, |_| Removal::Done))
                .collect())
        })
    }
}

impl Redis {
    async fn existing(&self, keys: &[&[u8]]) -> Result<Vec<Object>> {
        let mut objects = Vec::new();
        for (key, count) in keys.iter().zip(self.on_each_key("EXISTS", keys).await?) {
            if count? > 0 {
                objects.push(object_of(key));
            }
        }
        Ok(objects)
    }

    /// Runs `command` once for each key, in one pipeline for each node. One command for many keys
    /// would fail with `CROSSSLOT` in a cluster, and for all keys if one is forbidden.
    async fn on_each_key(&self, command: &str, keys: &[&[u8]]) -> Result<Vec<Result<u64>>> {
        let layout = Layout::read(&self.nodes).await?;
        let mut answers = vec![Err(layout::moving()); keys.len()];
        let mut queues: BTreeMap<Address, Vec<(usize, bool)>> = BTreeMap::new();
        for (index, key) in keys.iter().enumerate() {
            queues.entry(layout.owner(key).clone()).or_default().push((index, false));
        }
        for _ in 0..=REDIRECTS {
            for (address, queue) in std::mem::take(&mut queues) {
                let mut pipeline = redis::pipe();
                for &(index, is_asking) in &queue {
                    if is_asking {
                        pipeline.cmd("ASKING").ignore();
                    }
                    pipeline.cmd(command).arg(keys[index]);
                }
                let mut node = self.nodes.primary(&address).await?;
                let replies = pipeline.ignore_errors().query_async(&mut node).await;
                let replies: Vec<RedisResult<u64>> =
                    replies.map_err(|error| self.nodes.explain(command, &error))?;
                for ((index, _), reply) in queue.into_iter().zip(replies) {
                    match reply {
                        Err(error) if let Some(to) = self.nodes.redirect(&address, &error) => {
                            let is_asking = error.kind() == ErrorKind::Server(ServerErrorKind::Ask);
                            queues.entry(to).or_default().push((index, is_asking));
                        }
                        reply => {
                            answers[index] = reply.map_err(|e| self.nodes.explain(command, &e));
                        }
                    }
                }
            }
        }
        Ok(answers)
    }

    /// Tries the commands that these templates need. In a transaction the server checks the right
    /// to `UNLINK` as it queues it, and without `EXEC` it never runs it.
    async fn check_rights(&self, address: &Address, shapes: &[String]) -> Result<()> {
        let mut node = self.nodes.primary(address).await?;
        for shape in shapes {
            if shape.ends_with('*') {
                self.nodes.ask::<()>(&mut node, &["SCAN", "0", "COUNT", "1"]).await?;
            } else {
                self.permits(&mut node, "EXISTS", shape).await?;
            }
        }
        // A connection of its own, or others' commands would join the transaction.
        let mut node = self.nodes.connect(address).await?;
        if redis::cmd("MULTI").exec_async(&mut node).await.is_ok() {
            for shape in shapes {
                self.permits(&mut node, "UNLINK", shape.strip_suffix('*').unwrap_or(shape)).await?;
            }
        }
        Ok(())
    }

    async fn permits(&self, node: &mut Connection, command: &str, key: &str) -> Result<()> {
        match redis::cmd(command).arg(key).exec_async(node).await {
            // Rights are checked before the slot is.
            Err(error) if error.redirect_node().is_none() => {
                Err(self.nodes.explain(command, &error))
            }
            _ => Ok(()),
        }
    }
}

/// Keys are bytes. One that is not UTF-8 travels in the handle.
fn object_of(key: &[u8]) -> Object {
    match str::from_utf8(key) {
        Ok(text) => Object::new(text),
        Err(_) => Object::new(String::from_utf8_lossy(key)).with_handle(hex::encode(key)),
    }
}

fn key_of(object: &Object) -> Result<Vec<u8>> {
    if object.handle.is_empty() {
        return Ok(object.key.clone().into_bytes());
    }
    hex::decode(&object.handle).map_err(|_| Error::new("an object is not one that this store gave"))
}
