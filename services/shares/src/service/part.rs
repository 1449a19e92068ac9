//! The library's part of the application's policy.
//!
//! The `before_erase` hook ends the account's shares. The rule and the store let Oblivio plan and
//! verify that, and erase whatever the hook missed.

use futures_util::{FutureExt, StreamExt, TryStreamExt, stream};
use oblivio::Part;
use oblivio::connect::{self, BoxFuture, Chunks, Object, Pages, Removal, Store, Target};

use super::Shares;
use crate::error::Error;
use crate::objects::ShareFile;
use crate::rows::Selection;

const POLICY: &str = r#"
[export.oblivio_shares]
by = "owner"
include = ["slug", "title", "version", "published_at"]
omit = ["owner", "claimed", "fence", "live_until", "preview_gaps"]

[rules]
oblivio_shares.owner = "delete @subject"

[stores.shares]
kind = "custom"
erase = "shares/{oblivio_shares.slug}/*"
"#;

/// The part without its code.
pub(crate) fn rules() -> Part {
    Part::new("shares", POLICY)
}

impl Shares {
    pub(crate) fn part(&self) -> Part {
        let shares = self.clone();
        rules().with_store("shares", Storage(self.clone())).before_erase(move |event| {
            let shares = shares.clone();
            async move {
                let ended = shares.end(Selection::OwnedBy(&event.subject)).await;
                // Oblivio logs no clean-up's error.
                ended.inspect_err(|error| {
                    shares.warn("an account's shares could not be ended", error)
                })?;
                Ok(())
            }
        })
    }
}

/// The shares' storage, as Oblivio sees it.
struct Storage(Shares);

fn as_store_error(error: Error) -> connect::Error {
    match error {
        Error::Storage(error) => error,
        error => connect::Error::outage(error.to_string()),
    }
}

impl Store for Storage {
    fn check<'a>(&'a self, shapes: &'a [String]) -> BoxFuture<'a, connect::Result<()>> {
        let objects = &self.0.0.objects;
        async move {
            objects.files.check(shapes).await?;
            objects.ensure_ours().await.map_err(as_store_error)
        }
        .boxed()
    }

    fn find<'a>(&'a self, targets: &'a [Target]) -> Pages<'a> {
        let objects = &self.0.0.objects;
        let checked = stream::once(objects.ensure_ours()).map_err(as_store_error);
        checked.map_ok(|()| objects.files.find(targets)).try_flatten().boxed()
    }

    fn remove<'a>(
        &'a self,
        objects: &'a [Object],
        operation: &'a str,
    ) -> BoxFuture<'a, connect::Result<Vec<Removal>>> {
        let inner = &self.0.0;
        async move {
            // As after `erase_within`, which runs no clean-up.
            let files = objects.iter().cloned().filter_map(ShareFile::of);
            let slugs: Vec<_> = files.map(|file| file.slug).collect();
            inner
                .rows
                .record_end_time(&slugs, inner.oblivio.now())
                .await
                .map_err(as_store_error)?;
            inner.objects.files.remove(objects, operation).await
        }
        .boxed()
    }

    fn has_paths(&self) -> bool {
        true
    }

    fn has_files(&self) -> bool {
        true
    }

    fn download<'a>(
        &'a self,
        object: &'a Object,
    ) -> BoxFuture<'a, connect::Result<Option<Chunks<'a>>>> {
        self.0.0.objects.files.download(object)
    }
}
