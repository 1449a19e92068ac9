//! Draws previews in the background, and keeps none whose share has changed or ended meanwhile.

use super::Shares;
use crate::error::{Error, Result};
use crate::objects::preview_key;
use crate::preview::Card;
use crate::rows::{Share, ShareStatus};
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

    /// Whether a preview that is there would be better if it were drawn again.
    pub(crate) async fn needs_redrawing(&self, share: &Share) -> Result<bool> {
        match (&self.0.renderer, share.preview_gaps.as_deref()) {
            (None, _) | (_, Some("")) => Ok(false),
            (Some(renderer), Some(gaps)) => renderer.can_fill(gaps.to_owned()).await,
            (Some(_), None) => Ok(true),
        }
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
        let (png, gaps) = renderer.paint(Card::new(&contents, &self.0.options.site_name)).await?;
        let Some(share) = self.showing(slug, version).await? else { return Ok(false) };
        let (mut recorded, stored) = (share.preview_gaps, gaps.stored());
        // Gaps are recorded before their picture is stored and cleared after it, so that no crash
        // leaves a picture with gaps that passes for a whole one.
        if recorded.as_deref() == Some("") && !stored.is_empty() {
            self.0.rows.set_preview_gaps(slug, version, &stored).await?;
            recorded = Some(stored.clone());
        }
        // A write that reports a failure may have arrived all the same.
        let written = self.0.objects.files.write(&preview_key(slug, version), png).await;
        // If the share is ended after this check, ending it finds the picture.
        if self.showing(slug, version).await?.is_none() {
            return self.remove_obsolete(slug).await.map(|()| false);
        }
        written?;
        if recorded.as_ref() != Some(&stored) {
            self.0.rows.set_preview_gaps(slug, version, &stored).await?;
        }
        if let Some(scripts) = gaps.scripts() {
            let way_out = "install one, and the next sweep draws it again";
            self.warn("a preview leaves text out", format!("no font for {scripts}; {way_out}"));
        }
        Ok(true)
    }

    /// The share's row, if it still shows this version.
    async fn showing(&self, slug: &Slug, version: i64) -> Result<Option<Share>> {
        Ok(match self.0.rows.status(slug).await? {
            ShareStatus::Open(share) if share.version == version => Some(share),
            _ => None,
        })
    }
}
