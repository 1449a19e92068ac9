//! A bucket at services that speak S3 in their own ways. It checks no signature.

use std::collections::BTreeSet;

use super::{Asked, Service};
use crate::Response;

/// Whose ways it has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Vendor {
    /// When asked to, it encodes the keys of uploads, but not their marker, and does not say so.
    Ceph,
    /// It lists versions as generations in a `ListBucketResult`.
    Google,
    /// It answers `?versions` with a plain listing, and its markers for uploads are tokens.
    Supabase,
}

/// The bucket `b`.
pub struct FakeBucket {
    vendor: Vendor,
    /// Each version's key and number.
    pub objects: BTreeSet<(String, u64)>,
    /// The key of each unfinished upload.
    pub uploads: BTreeSet<String>,
    /// Keys that stay although it says that they are deleted.
    pub stubborn: BTreeSet<String>,
    /// Whether it deletes many objects in one request.
    pub deletes_in_bulk: bool,
    /// Whether it says that versioning is on.
    pub is_versioned: bool,
}

/// Small, so that every listing has several pages.
const PAGE: usize = 3;

impl FakeBucket {
    /// With a version for each key, as often as it is named.
    pub fn new(vendor: Vendor, keys: &[impl AsRef<str>]) -> Self {
        let objects = keys.iter().map(|key| key.as_ref().to_owned()).zip(1..).collect();
        let (uploads, stubborn) = Default::default();
        Self { vendor, objects, uploads, stubborn, deletes_in_bulk: true, is_versioned: false }
    }

    /// The key of each version, sorted.
    pub fn keys(&self) -> Vec<String> {
        self.objects.iter().map(|(key, _)| key.clone()).collect()
    }

    /// Without a version, a bucket with versions keeps the object as an old one.
    fn delete(&mut self, key: &str, version: Option<&str>) {
        let is_meant = |number: u64| match version {
            Some(version) => version == number.to_string(),
            None => self.vendor == Vendor::Supabase,
        };
        self.objects.retain(|it| it.0 != key || !is_meant(it.1) || self.stubborn.contains(key));
    }

    fn list_objects(&self, asked: &Asked) -> Response {
        let (root, entry, id, [key_field, id_field], [next_key, next_id]) = match self.vendor {
            Vendor::Ceph => (
                "ListVersionsResult",
                "Version",
                "VersionId",
                ["key-marker", "version-id-marker"],
                ["NextKeyMarker", "NextVersionIdMarker"],
            ),
            Vendor::Google => (
                "ListBucketResult",
                "Version",
                "Generation",
                ["marker", "generation-marker"],
                ["NextMarker", "NextGenerationMarker"],
            ),
            Vendor::Supabase => {
                ("ListBucketResult", "Contents", "Size", ["start-after", ""], ["", ""])
            }
        };
        let is_v2 = asked.field("list-type").is_some();
        let token = asked.field("continuation-token").map(from_token);
        let key = asked.field(key_field).filter(|_| is_v2 || self.vendor != Vendor::Supabase);
        let number = asked.field(id_field).and_then(|it| it.parse().ok()).unwrap_or(u64::MAX);
        let after = (token.or(key.map(str::to_owned)).unwrap_or_default(), number);
        let prefix = asked.field("prefix").unwrap_or_default();
        let mut rest = self.objects.iter().filter(|it| **it > after && it.0.starts_with(prefix));
        let page = Vec::from_iter(rest.by_ref().take(PAGE));
        let mut inside = element("EncodingType", asked.field("encoding-type").unwrap_or_default());
        for (key, number) in &page {
            let fields = element("Key", &spell(asked, key)) + &element(id, &number.to_string());
            inside += &element(entry, &fields);
        }
        let last = page.last().filter(|_| rest.next().is_some());
        inside += &element("IsTruncated", &last.is_some().to_string());
        if let Some((key, number)) = last {
            inside += &match self.vendor {
                Vendor::Supabase if is_v2 => element("NextContinuationToken", &hex::encode(key)),
                Vendor::Supabase => String::new(),
                _ => element(next_key, &spell(asked, key)) + &element(next_id, &number.to_string()),
            };
        }
        Response::status(200).body(element(root, &inside))
    }

    fn list_uploads(&self, asked: &Asked) -> Response {
        let has_tokens = self.vendor == Vendor::Supabase;
        let marker = asked.field("key-marker").unwrap_or_default();
        let after = if has_tokens { from_token(marker) } else { marker.to_owned() };
        let prefix = asked.field("prefix").unwrap_or_default();
        let mut rest = self.uploads.iter().filter(|key| **key > after && key.starts_with(prefix));
        let page = Vec::from_iter(rest.by_ref().take(PAGE));
        let said = asked.field("encoding-type").filter(|_| self.vendor != Vendor::Ceph);
        let mut inside = said.map(|said| element("EncodingType", said)).unwrap_or_default();
        for key in &page {
            let fields = element("Key", &spell(asked, key)) + &element("UploadId", "u");
            inside += &element("Upload", &fields);
        }
        let last = page.last().filter(|_| rest.next().is_some());
        inside += &element("IsTruncated", &last.is_some().to_string());
        if let Some(key) = last {
            let marker = if has_tokens { hex::encode(key) } else { escape(key) };
            inside += &(element("NextKeyMarker", &marker) + &element("NextUploadIdMarker", "u"));
        }
        Response::status(200).body(element("ListMultipartUploadsResult", &inside))
    }
}

impl Service for FakeBucket {
    fn answer(&mut self, asked: &Asked) -> Response {
        match asked.route()[..] {
            ["GET", "b"] if asked.field("uploads").is_some() => self.list_uploads(asked),
            ["GET", "b"] if asked.field("versioning").is_some() => {
                let status = if self.is_versioned { "Enabled" } else { "Suspended" };
                let status = element("Status", status);
                Response::status(200).body(element("VersioningConfiguration", &status))
            }
            ["GET", "b"] => self.list_objects(asked),
            ["POST", "b"] if self.deletes_in_bulk => {
                for object in String::from_utf8_lossy(&asked.request.body).split("<Object>").skip(1)
                {
                    self.delete(text(object, "Key").unwrap_or_default(), text(object, "VersionId"));
                }
                Response::status(200).body(element("DeleteResult", ""))
            }
            ["DELETE", "b", ref parts @ ..] => {
                let version =
                    if self.vendor == Vendor::Google { "generation" } else { "versionId" };
                match asked.field("uploadId") {
                    Some(_) => _ = self.uploads.remove(&parts.join("/")),
                    None => self.delete(&parts.join("/"), asked.field(version)),
                }
                Response::status(204)
            }
            _ => Response::status(400).body(element("Error", &element("Code", "NotImplemented"))),
        }
    }
}

fn element(name: &str, inside: &str) -> String {
    format!("<{name}>{inside}</{name}>")
}

fn text<'a>(xml: &'a str, name: &str) -> Option<&'a str> {
    xml.split_once(&format!("<{name}>"))?.1.split('<').next()
}

fn escape(key: &str) -> String {
    key.replace('&', "&amp;").replace('<', "&lt;")
}

fn spell(asked: &Asked, key: &str) -> String {
    match asked.field("encoding-type") {
        Some(_) => crate::bucket::encode(key).replace("%2F", "/"),
        None => escape(key),
    }
}

fn from_token(token: &str) -> String {
    String::from_utf8_lossy(&hex::decode(token).unwrap_or_default()).into_owned()
}
