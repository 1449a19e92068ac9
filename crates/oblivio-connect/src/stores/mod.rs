//! Places outside the database that hold copies.
//!
//! A store only finds and removes. Oblivio decides between the two what is someone else's.

#[cfg(feature = "folder")]
mod folder;
#[cfg(feature = "meilisearch")]
mod meilisearch;
#[cfg(feature = "opensearch")]
mod opensearch;
#[cfg(feature = "redis")]
mod redis;
#[cfg(feature = "s3")]
mod s3;
#[cfg(any(feature = "meilisearch", feature = "opensearch"))]
mod search;
mod webhook;

use futures_util::future::BoxFuture;
use futures_util::stream::BoxStream;
use jiff::Timestamp;

#[cfg(feature = "folder")]
pub use self::folder::folder;
#[cfg(feature = "s3")]
pub use self::s3::S3;
use crate::{Error, Kind, Result, Settings};

/// The kinds that this build has.
pub const KINDS: &[Kind<dyn Store>] = &[
    #[cfg(feature = "folder")]
    folder::KIND,
    #[cfg(feature = "s3")]
    s3::KIND,
    #[cfg(feature = "redis")]
    redis::KIND,
    #[cfg(feature = "opensearch")]
    opensearch::KIND,
    #[cfg(feature = "meilisearch")]
    meilisearch::KIND,
    webhook::KIND,
];

/// Why a store of this kind cannot take a template, if it cannot. `shape` is the template with `{}`
/// for each placeholder.
pub fn objection(kind: &str, shape: &str) -> Option<&'static str> {
    let is_field =
        shape.split_once('=').is_some_and(|(field, _)| !field.is_empty() && !field.contains("{}"));
    match kind {
        "opensearch" | "meilisearch" if !is_field || shape.ends_with('*') => {
            Some("a search index takes `field=value`, as in \"user_id={users.id}\"")
        }
        "folder" if shape.starts_with('/') || shape.split('/').any(|part| part == "..") => {
            Some("a folder takes a path inside it, with no `..` and no `/` in front")
        }
        _ => None,
    }
}

/// What the setting `key` says of where a store of this kind is, in one spelling.
pub fn location(kind: &str, settings: &Settings, key: &str) -> Option<String> {
    match (kind, key) {
        #[cfg(feature = "redis")]
        ("redis", _) => redis::location(settings),
        (_, "path") => Some(settings.path(key).ok()?.canonicalize().ok()?.display().to_string()),
        _ => {
            // A URL's scheme and credentials make no other place.
            let text = settings.text(key).ok()?;
            Some(text.rsplit("://").next()?.rsplit('@').next()?.trim_end_matches('/').to_owned())
        }
    }
}

/// A template, filled from one row.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub struct Target {
    /// The key, or how the keys begin. No character in it has a special meaning.
    pub text: String,
    /// Whether every key that begins with it is meant.
    pub is_prefix: bool,
}

impl Target {
    /// Just this key.
    pub fn key(text: impl Into<String>) -> Self {
        Self { text: text.into(), is_prefix: false }
    }

    /// Every key that begins with `text`.
    pub fn prefix(text: impl Into<String>) -> Self {
        Self { text: text.into(), is_prefix: true }
    }

    /// Whether `key` is meant.
    pub fn covers(&self, key: &str) -> bool {
        if self.is_prefix { key.starts_with(&self.text) } else { key == self.text }
    }
}

/// Something that a store holds.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub struct Object {
    /// Its key, which one of the targets [covers](Target::covers).
    pub key: String,
    /// Whatever else the store needs to remove it, such as a version. It tells apart objects with one key.
    pub handle: String,
    /// When it was last written, if the store knows.
    pub modified: Option<Timestamp>,
}

impl Object {
    /// The one object with this key.
    pub fn new(key: impl Into<String>) -> Self {
        Self { key: key.into(), handle: String::new(), modified: None }
    }

    /// With what else is needed to remove it.
    #[must_use]
    pub fn with_handle(self, handle: impl Into<String>) -> Self {
        Self { handle: handle.into(), ..self }
    }

    /// With the time of its last write.
    #[must_use]
    pub fn written_at(self, modified: Timestamp) -> Self {
        Self { modified: Some(modified), ..self }
    }
}

/// What came of removing one object.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Removal {
    /// It is gone, or was already.
    Done,
    /// It is under a lock that trying again will not lift. That is residue.
    Locked,
    /// It could not be removed this time.
    Failed(Error),
}

/// Objects, at most 1,000 at a time. The first error is the last item.
pub type Pages<'a> = BoxStream<'a, Result<Vec<Object>>>;

/// An object's bytes, a few megabytes at a time. The first error is the last item.
pub type Chunks<'a> = BoxStream<'a, Result<Vec<u8>>>;

/// A place outside the database that holds copies. Every method may be called twice.
pub trait Store: Send + Sync {
    /// Tries the connection, the credentials and the place, and changes nothing. `shapes` are the
    /// policy's templates with `{}` for each placeholder, for a store that can tell a wrong one.
    fn check<'a>(&'a self, shapes: &'a [String]) -> BoxFuture<'a, Result<()>>;

    /// Every object that one of `targets` covers, once, and no other. There can be a million
    /// targets. They are sorted, and none covers another. Objects are removed while this is read.
    ///
    /// It must fail, not find nothing, if it is the store itself that is missing.
    fn find<'a>(&'a self, targets: &'a [Target]) -> Pages<'a>;

    /// Removes a page that [`Store::find`] or [`Store::list`] gave, or part of one, and says what came
    /// of each object, in their order. `operation` is the same whenever this is tried again.
    fn remove<'a>(
        &'a self,
        objects: &'a [Object],
        operation: &'a str,
    ) -> BoxFuture<'a, Result<Vec<Removal>>>;

    /// For the search for orphans: the objects whose keys begin with `prefix` and come after `after`,
    /// in the order of their bytes, with their times. `None` if the store cannot tell their age.
    fn list<'a>(&'a self, _prefix: &'a str, _after: &'a str) -> Option<Pages<'a>> {
        None
    }

    /// Whether keys are paths, so that a value with `..` in it is refused.
    fn has_paths(&self) -> bool {
        false
    }

    /// True if it cannot look, and can only tell someone. [`Store::find`] then gives an object for each
    /// target, and the receipt says `notified`, not erased.
    fn only_notifies(&self) -> bool {
        false
    }

    /// Whether its objects are files that belong in a copy of a person's data. It then needs
    /// [`Store::download`].
    fn has_files(&self) -> bool {
        false
    }

    /// The present contents of an object that [`Store::find`] gave. `None` if it has none, as a folder or a
    /// deleted object has none.
    fn download<'a>(&'a self, _object: &'a Object) -> BoxFuture<'a, Result<Option<Chunks<'a>>>> {
        Box::pin(async { Ok(None) })
    }
}

/// A store that can be written and read too, for a library that keeps objects in it.
pub trait Files: Store {
    /// Writes an object. No reader sees a part of it, and once this returns it outlasts a crash.
    /// Whatever an unfinished write leaves has a key that begins with `key`.
    fn write<'a>(&'a self, key: &'a str, bytes: Vec<u8>) -> BoxFuture<'a, Result<()>>;

    /// An object of up to 32 MiB. `None` if there is none, and an error if the store itself is missing.
    fn read<'a>(&'a self, key: &'a str) -> BoxFuture<'a, Result<Option<Vec<u8>>>>;
}
