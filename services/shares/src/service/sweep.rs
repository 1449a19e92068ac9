//! Ends what has expired, removes what crashes left, and draws what is missing or can be drawn better.

use std::collections::HashMap;
use std::time::Duration;

use futures_util::TryStreamExt;
use futures_util::future::BoxFuture;
use jiff::Timestamp;
use serde::Serialize;

use super::Shares;
use super::end::is_obsolete;
use crate::error::{Error, Result};
use crate::objects::{Kind, ROOT, ShareFile};
use crate::preview::Renderer;
use crate::rows::{Selection, Share, ShareStatus};
use crate::slug::Slug;

/// How many objects with no live row one run tries to remove.
const CAP: usize = 500;

/// What one sweep did.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Swept {
    /// Shares that it ended: those that had expired, and those whose publish or ending was cut short.
    pub ended: u64,
    /// Objects with no live row that it removed.
    pub removed: u64,
    /// Previews that it drew, or drew again because there is now a font for what they left out.
    pub drawn: u64,
    /// Endings, removals and drawings that failed. They are logged, and the next sweep tries again.
    pub failed: u64,
    /// Whether it stopped removing at 500 objects. The next one goes on from there.
    pub is_capped: bool,
}

struct Sweep<'a> {
    shares: &'a Shares,
    /// An object from before this is no part of a publish in progress.
    cutoff: Timestamp,
    room: usize,
    swept: Swept,
}

impl Shares {
    /// How often [`Shares::sweep_every`] usually sweeps.
    pub const SWEEP_EVERY: Duration = Duration::from_hours(6);

    /// One sweep. It lists the whole storage, and any number can run at once.
    pub async fn sweep(&self) -> Result<Swept> {
        self.sweep_boxed().await
    }

    fn sweep_boxed(&self) -> BoxFuture<'_, Result<Swept>> {
        Box::pin(async move {
            let now = self.0.oblivio.now();
            let cutoff = now - self.0.options.grace;
            let mut sweep = Sweep { shares: self, cutoff, room: CAP, swept: Swept::default() };
            match self.end(Selection::ExpiredAt(now)).await {
                Ok(ended) => sweep.swept.ended = ended,
                Err(error) => sweep.continue_after("an expired share keeps an object", error)?,
            }
            self.0.objects.ensure_ours().await?;
            self.0.renderer.iter().for_each(Renderer::look_for_fonts);
            // Starts where the last sweep stopped, so that objects which cannot be removed do not use
            // up every sweep's cap.
            let start = self.0.rows.swept_to().await?;
            sweep.between(start.as_ref(), None).await?;
            if start.is_some() {
                sweep.between(None, start.as_ref()).await?;
            }
            if sweep.room > 0 {
                self.0.rows.set_swept_to(None).await?;
            }
            Ok(Swept { is_capped: sweep.room == 0, ..sweep.swept })
        })
    }

    /// Sweeps now and then after each `pause`, until `stop` completes. Failures are logged.
    pub async fn sweep_every(&self, pause: Duration, stop: impl Future<Output = ()>) {
        let run = async {
            loop {
                if let Err(error) = self.sweep().await {
                    self.warn("the sweep of the shares failed", error);
                }
                tokio::time::sleep(pause).await;
            }
        };
        tokio::select! {
            () = stop => {}
            () = run => {}
        }
    }
}

impl Sweep<'_> {
    /// Goes through the shares after one slug and up to another, each with all of its objects at once.
    async fn between(&mut self, after: Option<&Slug>, up_to: Option<&Slug>) -> Result<()> {
        // `0` is the character after `/`.
        let after = after.map(|slug| format!("{ROOT}{slug}0")).unwrap_or_default();
        let cannot_list =
            || Error::Setup("the sweep needs a storage that can list its objects".into());
        let mut pages = self.shares.0.objects.files.list(ROOT, &after).ok_or_else(cannot_list)?;
        let mut files = Vec::new();
        while let Some(page) = pages.try_next().await? {
            files.extend(page.into_iter().filter_map(ShareFile::of));
            let Some(last) = files.last().map(|file: &ShareFile| file.slug.clone()) else {
                continue;
            };
            if up_to.is_some_and(|up_to| last > *up_to) {
                files.retain(|file| Some(&file.slug) <= up_to);
                break;
            }
            let unfinished = files.split_off(files.partition_point(|file| file.slug < last));
            self.sweep_files(std::mem::replace(&mut files, unfinished)).await?;
        }
        self.sweep_files(files).await
    }

    async fn sweep_files(&mut self, mut files: Vec<ShareFile>) -> Result<()> {
        let statuses = self.statuses(&files).await?;
        let status = |slug: &Slug| statuses.get(slug).unwrap_or(&ShareStatus::Unknown);
        let mut live = Vec::new();
        for files in files.chunk_by(|a, b| a.slug == b.slug) {
            if let ShareStatus::Open(share) = status(&files[0].slug) {
                let has = |kind| {
                    files
                        .iter()
                        .any(|file| (file.version, file.kind) == (Some(share.version), kind))
                };
                if has(Kind::Contents) {
                    live.push((files[0].slug.clone(), share, has(Kind::Preview)));
                }
            }
        }
        files.retain(|file| match status(&file.slug) {
            ShareStatus::Unknown => self.is_old(file),
            ShareStatus::Open(share) if file.version == Some(share.version) => {
                file.kind == Kind::Other && self.is_old(file)
            }
            status => is_obsolete(file, status),
        });
        files.truncate(self.room);
        // After `erase_within` the sweep can come before the worker, which then finds nothing.
        let ended = files.iter().map(|file| file.slug.clone());
        let ended: Vec<_> =
            ended.filter(|slug| matches!(status(slug), ShareStatus::Ended)).collect();
        if !ended.is_empty() {
            self.shares.0.rows.record_end_time(&ended, self.shares.0.oblivio.now()).await?;
        }
        self.remove(&files).await?;
        for (slug, share, has_preview) in live {
            if let Err(error) = self.draw(slug, share, has_preview).await {
                self.continue_after("a preview is still missing", error)?;
            }
        }
        Ok(())
    }

    async fn draw(&mut self, slug: Slug, share: &Share, has_preview: bool) -> Result<()> {
        if !has_preview || self.shares.needs_redrawing(share).await? {
            self.swept.drawn += u64::from(self.shares.draw_now(slug, share.version).await?);
        }
        Ok(())
    }

    /// Also fences each old version that was stored and never committed, so that it can be removed.
    async fn statuses(&self, files: &[ShareFile]) -> Result<HashMap<Slug, ShareStatus>> {
        let rows = &self.shares.0.rows;
        let mut slugs: Vec<_> = files.iter().map(|file| file.slug.clone()).collect();
        slugs.dedup();
        let mut statuses = rows.statuses(&slugs).await?;
        for file in files.iter().filter(|file| self.is_old(file)) {
            if let (Some(ShareStatus::Open(share)), Some(version)) =
                (statuses.get(&file.slug), file.version)
                && version > share.fence
            {
                rows.fence(&file.slug, version).await?;
                statuses.insert(file.slug.clone(), rows.status(&file.slug).await?);
            }
        }
        Ok(statuses)
    }

    async fn remove(&mut self, files: &[ShareFile]) -> Result<()> {
        let Some(last) = files.last() else { return Ok(()) };
        let removed = self.shares.0.objects.remove(files).await?;
        self.room -= files.len();
        self.swept.removed += removed.done;
        self.swept.failed += files.len() as u64 - removed.done;
        if let Some((_, error)) = removed.failed.first() {
            self.shares.warn("an object with no live share could not be removed", error);
        }
        if !removed.locked.is_empty() {
            self.shares.warn("objects with no live share are under a lock", removed.locked.len());
        }
        if self.room == 0 {
            self.shares.0.rows.set_swept_to(Some(&last.slug)).await?;
        }
        Ok(())
    }

    fn is_old(&self, file: &ShareFile) -> bool {
        file.object.modified.is_some_and(|modified| modified < self.cutoff)
    }

    fn continue_after(&mut self, what: &str, error: Error) -> Result<()> {
        if error.affects_all_shares() {
            return Err(error);
        }
        self.shares.warn(what, error);
        self.swept.failed += 1;
        Ok(())
    }
}
