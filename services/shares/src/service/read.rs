//! Reads a share. Each read looks at the row first.

use jiff::Timestamp;
use oblivio::connect;
use serde::Serialize;

use super::Shares;
use crate::error::{Error, Result};
use crate::objects::{Contents, preview_key};
use crate::rows::{OwnedShare, Share, ShareStatus};
use crate::slug::Slug;

/// A live share.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Snapshot {
    /// As it was given.
    pub title: String,
    /// As it was given.
    pub body: String,
    /// The author's, when it was published.
    pub handle: String,
    /// When it was last published or replaced.
    pub published_at: Timestamp,
    /// When it ends by itself.
    pub expires_at: Option<Timestamp>,
}

/// A live share in its author's list.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Listed {
    /// Its slug.
    pub slug: String,
    /// The absolute URL of its page.
    pub url: String,
    /// On one line, and cut to 200 characters.
    pub title: String,
    /// When it was last published or replaced.
    pub published_at: Timestamp,
    /// When it ends by itself.
    pub expires_at: Option<Timestamp>,
}

/// "Never" is beyond any timestamp, and so is `None`.
fn time(microseconds: i64) -> Option<Timestamp> {
    Timestamp::from_microsecond(microseconds).ok()
}

impl Shares {
    /// The text of a live share.
    pub async fn snapshot(&self, slug: &str) -> Result<Snapshot> {
        let slug = Slug::parse(slug)?;
        let mut share = self.live(&slug).await?;
        self.snapshot_of(&slug, &mut share).await
    }

    /// The PNG of a live share. `None` until it is drawn.
    pub async fn preview(&self, slug: &str) -> Result<Option<Vec<u8>>> {
        let slug = Slug::parse(slug)?;
        let mut share = self.live(&slug).await?;
        self.preview_of(&slug, &mut share).await
    }

    /// The live shares of the account with this id, newest first.
    pub async fn list(&self, owner: &str) -> Result<Vec<Listed>> {
        let rows = self.0.rows.of_owner(&self.owner(owner).await?, self.0.oblivio.now()).await?;
        let listed = |OwnedShare { slug, title, published_at, live_until }| {
            let url = self.page_url(&Slug::parse(&slug)?);
            let (published_at, expires_at) =
                (time(published_at).unwrap_or_default(), time(live_until));
            Ok(Listed { slug, url, title, published_at, expires_at })
        };
        rows.into_iter().map(listed).collect()
    }

    pub(crate) async fn live(&self, slug: &Slug) -> Result<Share> {
        let now = self.0.oblivio.now().as_microsecond();
        match self.0.rows.status(slug).await? {
            ShareStatus::Open(share) if share.live_until <= now => Err(Error::Ended),
            ShareStatus::Open(share) if share.version > 0 => Ok(share),
            ShareStatus::Ended => Err(Error::Ended),
            _ => Err(Error::NotFound),
        }
    }

    /// `share` becomes the row that the snapshot belongs to.
    pub(crate) async fn snapshot_of(&self, slug: &Slug, share: &mut Share) -> Result<Snapshot> {
        loop {
            if let Some(contents) = self.0.objects.read_contents(slug, share.version).await? {
                let Contents { title, body, handle } = contents;
                let published_at = time(share.published_at).unwrap_or_default();
                return Ok(Snapshot {
                    title,
                    body,
                    handle,
                    published_at,
                    expires_at: time(share.live_until),
                });
            }
            if !self.has_changed(slug, share).await? {
                let why = "a live share has no body, as after a restore of the database alone; \
                     replace or revoke it";
                return Err(connect::Error::new(why).into());
            }
        }
    }

    /// `share` becomes the row that the preview belongs to.
    pub(crate) async fn preview_of(
        &self,
        slug: &Slug,
        share: &mut Share,
    ) -> Result<Option<Vec<u8>>> {
        loop {
            let png = self.0.objects.files.read(&preview_key(slug, share.version)).await?;
            if png.is_some() || !self.has_changed(slug, share).await? {
                return Ok(png);
            }
        }
    }

    /// An object can go between the look at the row and its own read, by a replace or an ending.
    async fn has_changed(&self, slug: &Slug, share: &mut Share) -> Result<bool> {
        let before = std::mem::replace(share, self.live(slug).await?);
        Ok(before.version != share.version)
    }
}
