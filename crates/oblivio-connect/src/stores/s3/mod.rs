//! A bucket at Amazon S3, or at a service that speaks its protocol, such as R2, MinIO or Google's.

mod bucket;
mod cursor;
mod download;
mod files;
mod removal;
mod search;
mod xml;

use futures_util::future::{BoxFuture, try_join_all};
use futures_util::{FutureExt, StreamExt, TryStreamExt, stream};

use self::bucket::Bucket;
use self::cursor::{Cursor, Listing};
pub use self::files::S3;
use self::search::Search;
use super::{Object, Pages, Removal, Store, Target};
use crate::{Kind, Result};

pub(super) const KIND: Kind<dyn Store> = Kind {
    name: "s3",
    required: &["bucket"],
    optional: &[
        "region",
        "endpoint",
        "timeout",
        "access_key_id",
        "secret_access_key",
        "session_token",
    ],
    open: |settings| Ok(Box::new(Bucket::open(settings)?)),
};

/// The most that S3 lists or deletes in one request.
const PAGE: usize = 1000;
/// How many small requests are made at a time.
const AT_ONCE: usize = 8;

/// How a handle begins, before the id. It is empty where the service has no versions.
const VERSION: &str = "version:";
const MARKER: &str = "marker:";
const GENERATION: &str = "generation:";
const UPLOAD: &str = "upload:";

impl Store for Bucket {
    fn check<'a>(&'a self, _shapes: &'a [String]) -> BoxFuture<'a, Result<()>> {
        async move {
            for listing in [Listing::Versions, Listing::Uploads] {
                Cursor::new(listing, "", "", 1).next(self).await?;
            }
            Ok(())
        }
        .boxed()
    }

    fn find<'a>(&'a self, targets: &'a [Target]) -> Pages<'a> {
        // Uploads come first, so that one that is completed meanwhile is seen as a version.
        let searches = async move {
            Ok(vec![self.uploads(targets).await?, Search::new(self, Listing::Versions, targets)])
        };
        stream::once(searches).map_ok(search::pages).try_flatten().boxed()
    }

    fn remove<'a>(
        &'a self,
        objects: &'a [Object],
        _operation: &'a str,
    ) -> BoxFuture<'a, Result<Vec<Removal>>> {
        removal::remove(self, objects).boxed()
    }

    fn list<'a>(&'a self, prefix: &'a str, after: &'a str) -> Option<Pages<'a>> {
        // MinIO lists nothing from a marker outside the prefix.
        let cursor = match after.starts_with(prefix) {
            true => Cursor::new(Listing::Versions, prefix, after, PAGE - 1),
            false if after < prefix => Cursor::new(Listing::Versions, prefix, "", PAGE - 1),
            false => return Some(stream::empty().boxed()),
        };
        let next = move |mut cursor: Cursor| async move {
            while !cursor.is_over() {
                let mut page = cursor.next(self).await?;
                page.retain(|object| object.key.starts_with(prefix) && *object.key > *after);
                if !page.is_empty() {
                    return Ok(Some((page, cursor)));
                }
            }
            Ok(None)
        };
        Some(stream::try_unfold(cursor, next).boxed())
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
    ) -> BoxFuture<'a, Result<Option<super::Chunks<'a>>>> {
        download::download(self, &object.key).boxed()
    }
}

impl Bucket {
    /// MinIO shows no upload under a prefix, but shows all that it has on one page. Elsewhere
    /// too they mostly fit one, and only if not are they searched for.
    async fn uploads<'a>(&'a self, targets: &'a [Target]) -> Result<Search<'a>> {
        let mut cursor = Cursor::new(Listing::Uploads, "", "", PAGE);
        let mut uploads = cursor.next(self).await?;
        if cursor.is_marked_by_key() {
            return Ok(Search::new(self, Listing::Uploads, targets));
        }
        let is_wanted = |upload: &Object| search::is_covered(targets, &upload.key);
        uploads.retain(is_wanted);
        // A listing that cannot begin at a key is read to its end.
        if !cursor.is_over() {
            while !cursor.is_over() {
                uploads.extend(cursor.next(self).await?.into_iter().filter(is_wanted));
            }
            return Ok(Search::finished(self, Listing::Uploads, uploads));
        }
        uploads.dedup_by(|a, b| a.key == b.key);
        // That page has the uploads of MinIO's other buckets too. One for a whole key has not.
        let mut own = Vec::new();
        for uploads in uploads.chunks(AT_ONCE) {
            let calls: Vec<_> = uploads.iter().map(|upload| self.uploads_of(&upload.key)).collect();
            own.extend(try_join_all(calls).await?.into_iter().flatten());
        }
        Ok(Search::finished(self, Listing::Uploads, own))
    }

    async fn uploads_of(&self, key: &str) -> Result<Vec<Object>> {
        let (mut cursor, mut uploads) = (Cursor::new(Listing::Uploads, key, "", PAGE), Vec::new());
        while !cursor.is_over() {
            uploads.extend(cursor.next(self).await?);
        }
        uploads.retain(|upload| upload.key == key);
        Ok(uploads)
    }
}
