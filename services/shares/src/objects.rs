//! The layout of the storage: `shares/SLUG/VERSION.json` and `.png`, and one marker.

use futures_util::TryStreamExt;
use oblivio::connect::{self, Files, Object, Removal, Target};
use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::slug::Slug;

pub(crate) const ROOT: &str = "shares/";
/// Holds the ids of the database and of Oblivio's state. An unmounted volume lacks it, and would pass for one with nothing left.
const MARKER: &str = "shares/installation";

pub(crate) struct Objects {
    pub files: Box<dyn Files>,
    pub installation: String,
    /// The state's public key. A copy of the database has the same `installation`, but the
    /// original's state does not serve it.
    pub state: String,
}

/// What is stored as `VERSION.json`.
#[derive(Serialize, Deserialize)]
pub(crate) struct Contents {
    pub title: String,
    pub body: String,
    pub handle: String,
}

/// An object under a slug.
pub(crate) struct ShareFile {
    pub object: Object,
    pub slug: Slug,
    /// `None` for what the library did not write.
    pub version: Option<i64>,
    pub kind: Kind,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Kind {
    Contents,
    Preview,
    /// As what an unfinished write left.
    Other,
}

/// What came of removing objects.
#[derive(Default)]
pub(crate) struct Removed {
    pub done: u64,
    /// The slug of each object that is under a lock.
    pub locked: Vec<Slug>,
    /// The slug of each that failed, with the cause.
    pub failed: Vec<(Slug, connect::Error)>,
}

pub(crate) fn contents_key(slug: &Slug, version: i64) -> String {
    format!("{ROOT}{slug}/{version}.json")
}

pub(crate) fn preview_key(slug: &Slug, version: i64) -> String {
    format!("{ROOT}{slug}/{version}.png")
}

impl ShareFile {
    /// `None` for a key that is under no slug, and so is not the library's to touch.
    pub fn of(object: Object) -> Option<Self> {
        let (slug, name) = object.key.strip_prefix(ROOT)?.split_once('/')?;
        let (slug, (number, ending)) =
            (Slug::parse(slug).ok()?, name.split_once('.').unwrap_or_default());
        let kind = match ending {
            "json" => Kind::Contents,
            "png" => Kind::Preview,
            _ => Kind::Other,
        };
        Some(Self { slug, version: number.parse::<u32>().ok().map(i64::from), kind, object })
    }
}

impl Objects {
    fn mark(&self) -> String {
        format!("{} {}", self.installation, self.state)
    }

    /// Marks the storage as this installation's, if its mark names only this database, or if it has
    /// none and the database `is_new`.
    pub async fn adopt(&self, is_new: bool) -> Result<()> {
        let found = self.files.read(MARKER).await?;
        if found.map_or(is_new, |found| found.trim_ascii() == self.installation.as_bytes()) {
            self.files.write(MARKER, self.mark().into_bytes()).await?;
        }
        Ok(())
    }

    /// Checks the marker. Call it before storing a body, and before concluding anything from a
    /// missing object or row.
    pub async fn ensure_ours(&self) -> Result<()> {
        let mark = self.mark();
        Err(Error::Setup(match self.files.read(MARKER).await? {
            Some(found) if found.trim_ascii() == mark.as_bytes() => return Ok(()),
            Some(found) if found.trim_ascii().starts_with(self.installation.as_bytes()) => format!(
                "the storage is used with another state of Oblivio, so this database may \
                 be a copy; give a copy its own storage, or if only the state is new write \
                 `{mark}` into `{MARKER}`"
            ),
            Some(_) => format!(
                "the storage holds the shares of another database; give this one its own, \
                 or write `{mark}` into `{MARKER}` to have them swept away"
            ),
            None => format!(
                "the storage lacks `{MARKER}`, so it is not where the shares were kept; \
                 check its name and its mount, or if they are lost write `{mark}` into that \
                 object"
            ),
        }))
    }

    pub async fn write_contents(
        &self,
        slug: &Slug,
        version: i64,
        contents: &Contents,
    ) -> Result<()> {
        let json = serde_json::json!(contents).to_string();
        Ok(self.files.write(&contents_key(slug, version), json.into_bytes()).await?)
    }

    pub async fn read_contents(&self, slug: &Slug, version: i64) -> Result<Option<Contents>> {
        let bytes = self.files.read(&contents_key(slug, version)).await?;
        let damaged =
            |_| connect::Error::new("a share's body is damaged; replace or revoke the share");
        Ok(bytes.map(|bytes| serde_json::from_slice(&bytes)).transpose().map_err(damaged)?)
    }

    /// Every object of these shares.
    pub async fn find(&self, slugs: &[Slug]) -> Result<Vec<ShareFile>> {
        let mut targets: Vec<_> =
            slugs.iter().map(|slug| Target::prefix(format!("{ROOT}{slug}/"))).collect();
        targets.sort();
        let objects: Vec<Object> = self.files.find(&targets).try_concat().await?;
        Ok(objects.into_iter().filter_map(ShareFile::of).collect())
    }

    pub async fn remove(&self, files: &[ShareFile]) -> Result<Removed> {
        let mut removed = Removed::default();
        for files in files.chunks(1000) {
            let objects: Vec<_> = files.iter().map(|file| file.object.clone()).collect();
            for (file, removal) in files.iter().zip(self.files.remove(&objects, "shares").await?) {
                match removal {
                    Removal::Done => removed.done += 1,
                    Removal::Failed(error) => removed.failed.push((file.slug.clone(), error)),
                    _ => removed.locked.push(file.slug.clone()),
                }
            }
        }
        Ok(removed)
    }
}
