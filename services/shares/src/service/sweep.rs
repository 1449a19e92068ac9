//! Ends what has expired, removes what crashes left, and draws what is missing.

use std::collections::HashMap;
use std::time::Duration;

use futures_util::TryStreamExt;
use jiff::Timestamp;
use serde::Serialize;

use crate::end::is_dead;
use crate::error::{Error, Result};
use crate::objects::{Kind, Piece, ROOT};
use crate::rows::{Selection, Standing};
use crate::service::Shares;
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
    /// Previews that it drew.
    pub drawn: u64,
    /// Endings, removals and drawings that failed. They are logged, and the next sweep tries again.
    pub failed: u64,
    /// Whether it stopped removing at 500 objects. The next one goes on from there.
    pub is_capped: bool,
}

struct Sweep<'a> {
    shares: &'a Shares,
    /// An object from before this is no part of a publish in progress.
    long_ago: Timestamp,
    room: usize,
    swept: Swept,
}

impl Shares {
    /// How often [`Shares::sweep_every`] usually sweeps.
    pub const SWEEP_EVERY: Duration = Duration::from_hours(6);

    /// One sweep. It lists the whole storage, and any number can run at once.
    pub async fn sweep(&self) -> Result<Swept> {
        let now = self.0.oblivio.now();
        let long_ago = now - self.0.options.grace;
        let mut sweep = Sweep { shares: self, long_ago, room: CAP, swept: Swept::default() };
        match self.end(Selection::ExpiredAt(now)).await {
            Ok(ended) => sweep.swept.ended = ended,
            Err(error) => sweep.go_on_after("an expired share keeps an object", error)?,
        }
        self.0.objects.ensure_ours().await?;
        // Going round from where the last one stopped, no object that will not go can starve the rest.
        let start = self.0.rows.swept_to().await?;
        sweep.between(start.as_ref(), None).await?;
        if start.is_some() {
            sweep.between(None, start.as_ref()).await?;
        }
        if sweep.room > 0 {
            self.0.rows.set_swept_to(None).await?;
        }
        Ok(Swept { is_capped: sweep.room == 0, ..sweep.swept })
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
        let mut pieces = Vec::new();
        while let Some(page) = pages.try_next().await? {
            pieces.extend(page.into_iter().filter_map(Piece::of));
            let Some(last) = pieces.last().map(|piece: &Piece| piece.slug.clone()) else {
                continue;
            };
            if up_to.is_some_and(|up_to| last > *up_to) {
                pieces.retain(|piece| Some(&piece.slug) <= up_to);
                break;
            }
            let unfinished = pieces.split_off(pieces.partition_point(|piece| piece.slug < last));
            self.judge(std::mem::replace(&mut pieces, unfinished)).await?;
        }
        self.judge(pieces).await
    }

    async fn judge(&mut self, mut pieces: Vec<Piece>) -> Result<()> {
        let standings = self.standings(&pieces).await?;
        let standing = |slug: &Slug| standings.get(slug).unwrap_or(&Standing::Unknown);
        let mut undrawn = Vec::new();
        for pieces in pieces.chunk_by(|a, b| a.slug == b.slug) {
            if let Standing::Open(share) = standing(&pieces[0].slug) {
                let has = |kind| {
                    pieces
                        .iter()
                        .any(|piece| (piece.version, piece.kind) == (Some(share.version), kind))
                };
                if has(Kind::Contents) && !has(Kind::Preview) {
                    undrawn.push((pieces[0].slug.clone(), share.version));
                }
            }
        }
        pieces.retain(|piece| match standing(&piece.slug) {
            Standing::Unknown => self.is_old(piece),
            Standing::Open(share) if piece.version == Some(share.version) => {
                piece.kind == Kind::Other && self.is_old(piece)
            }
            standing => is_dead(piece, standing),
        });
        pieces.truncate(self.room);
        // After `erase_within` the sweep can come before the worker, which then finds nothing.
        let ended = pieces.iter().map(|piece| piece.slug.clone());
        let ended: Vec<_> =
            ended.filter(|slug| matches!(standing(slug), Standing::Ended)).collect();
        if !ended.is_empty() {
            self.shares.0.rows.entomb_rowless(&ended, self.shares.0.oblivio.now()).await?;
        }
        self.remove(&pieces).await?;
        for (slug, version) in undrawn {
            match self.shares.draw_now(slug, version).await {
                Ok(is_kept) => self.swept.drawn += u64::from(is_kept),
                Err(error) => self.go_on_after("a preview is still missing", error)?,
            }
        }
        Ok(())
    }

    /// With each version fenced that was stored long ago and never committed, so that it can go.
    async fn standings(&self, pieces: &[Piece]) -> Result<HashMap<Slug, Standing>> {
        let rows = &self.shares.0.rows;
        let mut slugs: Vec<_> = pieces.iter().map(|piece| piece.slug.clone()).collect();
        slugs.dedup();
        let mut standings = rows.standings(&slugs).await?;
        for piece in pieces.iter().filter(|piece| self.is_old(piece)) {
            if let (Some(Standing::Open(share)), Some(version)) =
                (standings.get(&piece.slug), piece.version)
                && version > share.fence
            {
                rows.fence(&piece.slug, version).await?;
                standings.insert(piece.slug.clone(), rows.standing(&piece.slug).await?);
            }
        }
        Ok(standings)
    }

    async fn remove(&mut self, pieces: &[Piece]) -> Result<()> {
        let Some(last) = pieces.last() else { return Ok(()) };
        let removed = self.shares.0.objects.remove(pieces).await?;
        self.room -= pieces.len();
        self.swept.removed += removed.done;
        self.swept.failed += pieces.len() as u64 - removed.done;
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

    fn is_old(&self, piece: &Piece) -> bool {
        piece.object.modified.is_some_and(|modified| modified < self.long_ago)
    }

    fn go_on_after(&mut self, what: &str, error: Error) -> Result<()> {
        if error.is_general() {
            return Err(error);
        }
        self.shares.warn(what, error);
        self.swept.failed += 1;
        Ok(())
    }
}
