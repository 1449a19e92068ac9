//! Draws previews in the background, and keeps none whose share has changed or ended meanwhile.

use super::Shares;
use crate::error::{Error, Result};
use crate::objects::preview_key;
use crate::preview::Card;
use crate::rows::ShareStatus;
use crate::slug::Slug;

/// More than this many are left to the sweep.
const MOST_WAITING: usize = 10_000;

impl Shares {
    pub(crate) fn draw_later(&self, slug: &Slug, version: i64) {
        let Some(renderer) = &self.0.renderer else { return };
        if renderer.tasks.len() >= MOST_WAITING {
            return self.warn("a preview waits for the sweep", "too many are waiting to be drawn");
        }
        let (shares, slug) = (self.clone(), slug.clone());
        renderer.tasks.spawn(async move {
            if let Err(error) = shares.draw(&slug, version).await {
                shares.warn("a preview waits for the sweep", error);
            }
        });
    }

    /// Returns whether the preview was drawn and kept. It is finished even if this is dropped.
    pub(crate) async fn draw_now(&self, slug: Slug, version: i64) -> Result<bool> {
        let Some(renderer) = &self.0.renderer else { return Ok(false) };
        let shares = self.clone();
        let task = renderer.tasks.spawn(async move { shares.draw(&slug, version).await });
        task.await.map_err(|_| Error::Drawing("it was cut short".into()))?
    }

    async fn draw(&self, slug: &Slug, version: i64) -> Result<bool> {
        let Some(renderer) = &self.0.renderer else { return Ok(false) };
        let Some(_permit) = renderer.wait_for_turn().await else { return Ok(false) };
        let Some(contents) = self.0.objects.read_contents(slug, version).await? else {
            return Ok(false);
        };
        let png = renderer.paint(Card::new(&contents, &self.0.options.site_name)).await?;
        if !self.shows(slug, version).await? {
            return Ok(false);
        }
        // A write that reports a failure may have arrived all the same.
        let written = self.0.objects.files.write(&preview_key(slug, version), png).await;
        // If the share is ended after this check, ending it finds the picture.
        let is_kept = self.shows(slug, version).await?;
        if !is_kept {
            self.remove_obsolete(slug).await?;
        }
        Ok(is_kept && written.map(|()| true)?)
    }

    async fn shows(&self, slug: &Slug, version: i64) -> Result<bool> {
        let status = self.0.rows.status(slug).await?;
        Ok(matches!(status, ShareStatus::Open(share) if share.version == version))
    }
}
