//! Reads one listing page by page, while what it gave is being removed.

use percent_encoding::percent_decode_str;

use super::bucket::{self, Bucket, malformed};
use super::xml::Element;
use super::{GENERATION, MARKER, PAGE, UPLOAD, VERSION};
use crate::http::Reply;
use crate::stores::Object;
use crate::{Error, Result};

const PLAIN_ROOT: &str = "ListBucketResult";

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Listing {
    /// Versions and delete markers.
    Versions,
    /// Google's form of that.
    Generations,
    /// Objects, where there are no versions.
    Plain,
    Uploads,
}

pub(super) struct Cursor {
    listing: Listing,
    prefix: String,
    /// Where to go on: a key, and the id or token that the last page gave. `None` at the end.
    marker: Option<(String, String)>,
    /// The entry that the marker names is given only with the next page. Once it is removed, a
    /// service can refuse the marker, or skip an entry.
    held: Option<Object>,
    size: usize,
    asks_encoded: bool,
}

impl Cursor {
    /// At the keys that begin with `prefix` and come after `after`, which is empty or begins so
    /// too. The first page has up to `size` entries.
    pub fn new(listing: Listing, prefix: &str, after: &str, size: usize) -> Self {
        let marker = Some((after.to_owned(), String::new()));
        // In a listing of uploads, Ceph encodes keys without saying so, and SeaweedFS says so
        // without encoding them. Both give them plainly if they are not asked to.
        let asks_encoded = listing != Listing::Uploads;
        Self { listing, prefix: prefix.to_owned(), marker, held: None, size, asks_encoded }
    }

    pub fn is_over(&self) -> bool {
        self.marker.is_none()
    }

    /// The last key that it has seen, unless it is over. More entries can have that key.
    pub fn reached(&self) -> Option<&str> {
        self.held.as_ref().map(|object| object.key.as_str())
    }

    /// Whether it goes on from a key. SeaweedFS lists uploads in the order of their ids, and
    /// Supabase's markers are tokens.
    pub fn is_marked_by_key(&self) -> bool {
        self.marker.as_ref().is_some_and(|(key, _)| Some(key.as_str()) == self.reached())
    }

    /// Ends it early, and gives what it held back.
    pub fn stop(&mut self) -> Option<Object> {
        self.marker = None;
        self.held.take()
    }

    /// The next entries, in the order of their keys. There can be none before the end.
    pub async fn next(&mut self, bucket: &Bucket) -> Result<Vec<Object>> {
        let reply = self.ask(bucket).await?;
        self.read(&reply)
    }

    pub async fn ask(&mut self, bucket: &Bucket) -> Result<Reply> {
        let is_fresh = self.marker.as_ref().is_some_and(|(_, id)| id.is_empty());
        if self.listing == Listing::Versions && is_fresh {
            self.listing = match bucket.instead_of_versions.get() {
                Some(listing) => *listing,
                None => {
                    let reply = self.request(bucket).await?;
                    let Some(listing) = substitute(bucket, &reply).await? else { return Ok(reply) };
                    *bucket.instead_of_versions.get_or_init(|| listing)
                }
            };
        }
        let reply = self.request(bucket).await?;
        if !self.asks_encoded && has_replacement(&reply) {
            self.asks_encoded = true;
            return self.request(bucket).await;
        }
        Ok(reply)
    }

    async fn request(&self, bucket: &Bucket) -> Result<Reply> {
        let (what, [size_name, key_name, id_name]) = match self.listing {
            Listing::Versions => {
                (("versions", ""), ["max-keys", "key-marker", "version-id-marker"])
            }
            Listing::Generations => {
                (("versions", "true"), ["max-keys", "marker", "generation-marker"])
            }
            Listing::Plain => {
                (("list-type", "2"), ["max-keys", "start-after", "continuation-token"])
            }
            Listing::Uploads => {
                (("uploads", ""), ["max-uploads", "key-marker", "upload-id-marker"])
            }
        };
        let ((key, id), size) = (self.marker.clone().unwrap_or_default(), self.size.to_string());
        let mut query = vec![what, (size_name, &size)];
        query.extend(self.asks_encoded.then_some(("encoding-type", "url")));
        let place = [("prefix", self.prefix.as_str()), (key_name, &key), (id_name, &id)];
        query.extend(place.into_iter().filter(|(_, value)| !value.is_empty()));
        bucket.get(&query).await
    }

    pub fn read(&mut self, reply: &Reply) -> Result<Vec<Object>> {
        let (root, next_key, next_id) = match self.listing {
            Listing::Versions => ("ListVersionsResult", "NextKeyMarker", "NextVersionIdMarker"),
            Listing::Generations => (PLAIN_ROOT, "NextMarker", "NextGenerationMarker"),
            Listing::Plain => (PLAIN_ROOT, "NextKeyMarker", "NextContinuationToken"),
            Listing::Uploads => {
                ("ListMultipartUploadsResult", "NextKeyMarker", "NextUploadIdMarker")
            }
        };
        let page = match self.listing {
            Listing::Versions if is_empty_plain_listing(reply) => {
                bucket::document(reply, PLAIN_ROOT)?
            }
            // Miniflare has no such listing.
            Listing::Uploads if bucket::is_not_implemented(reply) => {
                return Ok(Vec::from_iter(self.stop()));
            }
            _ => bucket::document(reply, root)?,
        };
        let is_encoded = match self.listing {
            Listing::Uploads if self.asks_encoded => !has_replacement(reply),
            _ => page.text_of("EncodingType") == Some("url"),
        };
        let mut objects = Vec::from_iter(self.held.take());
        for entry in &page.children {
            objects.extend(object(entry, is_encoded)?);
        }
        // Some services put all delete markers after all versions.
        objects.sort_by(|a, b| a.key.cmp(&b.key));

        let previous = self.marker.take();
        match page.text_of("IsTruncated") {
            Some("true") => {}
            Some("false") => return Ok(objects),
            _ => return Err(malformed()),
        }
        // Ceph encodes the keys, and not the marker.
        let key = page.text_of(next_key).unwrap_or_default();
        let is_plain = objects.last().is_some_and(|last| last.key == key);
        let key = decode(key, is_encoded && !is_plain)?;
        let id = page.text_of(next_id).unwrap_or_default();
        if let Some(last) = objects.last() {
            let is_marker = |object: &Object| {
                (object.key == last.key || self.listing == Listing::Uploads)
                    && object.handle.split_once(':').is_some_and(|(_, own)| own == id)
            };
            let index = objects.iter().rposition(is_marker).unwrap_or(objects.len() - 1);
            self.held = Some(objects.remove(index));
        }
        self.marker = Some((key, id.to_owned()));
        // With the entry that is held, that makes a page.
        self.size = PAGE - 1;
        if self.marker == previous || self.marker == Some(Default::default()) {
            return Err(malformed());
        }
        Ok(objects)
    }
}

/// The listing to use, if this answer to `?versions` shows that the service lacks Amazon's.
async fn substitute(bucket: &Bucket, reply: &Reply) -> Result<Option<Listing>> {
    // After any other refusal, old versions may be there unseen.
    if bucket::is_not_implemented(reply) {
        return Ok(Some(Listing::Plain));
    }
    let Some(page) = plain_listing(reply) else { return Ok(None) };
    if page.has("Version") {
        return Ok(Some(Listing::Generations));
    }
    if !page.has("Contents") {
        return Ok(None);
    }
    // It has ignored `versions`, as Supabase does.
    if bucket.keeps_versions().await? {
        return Err(Error::outage(
            "it keeps old versions of objects and does not list them, so they cannot be erased; \
             switch versioning off, and remove the old versions there",
        ));
    }
    Ok(Some(Listing::Plain))
}

fn plain_listing(reply: &Reply) -> Option<Element> {
    // The root is named at once, and a whole page of versions need not be parsed twice.
    let head = String::from_utf8_lossy(&reply.body[..reply.body.len().min(256)]);
    head.contains(PLAIN_ROOT).then(|| bucket::document(reply, PLAIN_ROOT).ok()).flatten()
}

/// Google's and Supabase's look alike, and mean the same.
fn is_empty_plain_listing(reply: &Reply) -> bool {
    plain_listing(reply).is_some_and(|page| !page.has("Version") && !page.has("Contents"))
}

/// Whether the answer has U+FFFD, which MinIO writes for a character that XML cannot hold.
fn has_replacement(reply: &Reply) -> bool {
    String::from_utf8_lossy(&reply.body).contains(char::REPLACEMENT_CHARACTER)
}

fn object(entry: &Element, is_encoded: bool) -> Result<Option<Object>> {
    let handle = match entry.name.as_str() {
        "Version" if let Some(number) = entry.text_of("Generation") => {
            [GENERATION, number].concat()
        }
        "Version" => [VERSION, entry.text_of("VersionId").unwrap_or("null")].concat(),
        "DeleteMarker" => [MARKER, entry.text_of("VersionId").unwrap_or("null")].concat(),
        "Upload" => [UPLOAD, entry.text_of("UploadId").ok_or_else(malformed)?].concat(),
        "Contents" => String::new(),
        _ => return Ok(None),
    };
    let key = decode(entry.text_of("Key").ok_or_else(malformed)?, is_encoded)?;
    let mut object = Object::new(key).with_handle(handle);
    let time = entry.text_of("LastModified").or_else(|| entry.text_of("Initiated"));
    object.modified = time.and_then(|time| time.parse().ok());
    Ok(Some(object))
}

fn decode(text: &str, is_encoded: bool) -> Result<String> {
    if !is_encoded {
        return Ok(text.to_owned());
    }
    let spaced = text.replace('+', " ");
    percent_decode_str(&spaced).decode_utf8().map(Into::into).map_err(|_| malformed())
}
