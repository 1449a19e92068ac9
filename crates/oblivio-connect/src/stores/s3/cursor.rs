//! Reads one listing page by page, while what it gave is being removed.

use std::sync::atomic::Ordering::Relaxed;

use percent_encoding::percent_decode_str;
use reqwest::StatusCode;

use super::bucket::{self, Bucket, malformed};
use super::xml::Element;
use super::{MARKER, PAGE, UPLOAD, VERSION};
use crate::Result;
use crate::http::Reply;
use crate::stores::Object;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Listing {
    /// Versions and delete markers.
    Versions,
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
}

impl Cursor {
    /// At the keys that begin with `prefix` and come after `after`, which is empty or begins so
    /// too. The first page has up to `size` entries.
    pub fn new(listing: Listing, prefix: &str, after: &str, size: usize) -> Self {
        let marker = Some((after.to_owned(), String::new()));
        Self { listing, prefix: prefix.to_owned(), marker, held: None, size }
    }

    pub fn is_over(&self) -> bool {
        self.marker.is_none()
    }

    /// The last key that it has seen, unless it is over. More entries can have that key.
    pub fn reached(&self) -> Option<&str> {
        self.held.as_ref().map(|object| object.key.as_str())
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
            if !bucket.lacks_versions.load(Relaxed) {
                let reply = self.request(bucket).await?;
                // After any other refusal, old versions may be there unseen.
                if reply.status != StatusCode::NOT_IMPLEMENTED {
                    return Ok(reply);
                }
                bucket.lacks_versions.store(true, Relaxed);
            }
            self.listing = Listing::Plain;
        }
        self.request(bucket).await
    }

    async fn request(&self, bucket: &Bucket) -> Result<Reply> {
        let (what, [size_name, key_name, id_name]) = match self.listing {
            Listing::Versions => {
                (("versions", ""), ["max-keys", "key-marker", "version-id-marker"])
            }
            Listing::Plain => {
                (("list-type", "2"), ["max-keys", "start-after", "continuation-token"])
            }
            Listing::Uploads => {
                (("uploads", ""), ["max-uploads", "key-marker", "upload-id-marker"])
            }
        };
        let ((key, id), size) = (self.marker.clone().unwrap_or_default(), self.size.to_string());
        let mut query = vec![what, ("encoding-type", "url"), (size_name, &size)];
        let place = [("prefix", self.prefix.as_str()), (key_name, &key), (id_name, &id)];
        query.extend(place.into_iter().filter(|(_, value)| !value.is_empty()));
        bucket.get(&query).await
    }

    pub fn read(&mut self, reply: &Reply) -> Result<Vec<Object>> {
        let (root, next_id) = match self.listing {
            Listing::Versions => ("ListVersionsResult", "NextVersionIdMarker"),
            Listing::Plain => ("ListBucketResult", "NextContinuationToken"),
            Listing::Uploads => ("ListMultipartUploadsResult", "NextUploadIdMarker"),
        };
        let page = bucket::document(reply, root)?;
        let is_encoded = page.text_of("EncodingType") == Some("url");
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
        let key = decode(page.text_of("NextKeyMarker").unwrap_or_default(), is_encoded)?;
        let id = page.text_of(next_id).unwrap_or_default();
        if let Some(last) = objects.last() {
            let is_marker = |object: &Object| {
                object.key == last.key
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

fn object(entry: &Element, is_encoded: bool) -> Result<Option<Object>> {
    let handle = match entry.name.as_str() {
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
