//! Ends shares, for whatever reason: first the tombstone, then the objects, then the row.
//!
//! The tombstone stops every read at once. The row goes last, so whatever a crash leaves is found again.

use crate::error::{Error, Result};
use crate::objects::Piece;
use crate::rows::{Selection, Standing};
use crate::service::Shares;
use crate::slug::Slug;

/// Whether no reader will ever be shown this object. The standing must have been read after the
/// object was listed.
pub(crate) fn is_dead(piece: &Piece, standing: &Standing) -> bool {
    match (standing, piece.version) {
        (Standing::Ended, _) => true,
        (Standing::Open(share), Some(version)) => {
            version <= share.fence && version != share.version
        }
        _ => false,
    }
}

impl Shares {
    /// Ends a share of the account with this key, suspended or not.
    ///
    /// After [`Error::Storage`] it is no longer shown. Call this again, or leave its objects to the sweep.
    pub async fn revoke(&self, owner: &str, slug: &str) -> Result<()> {
        let slug = Slug::parse(slug)?;
        if !self.0.rows.is_owner(&self.owner(owner).await?, &slug).await? {
            return self.live(&slug).await.and(Err(Error::NotFound));
        }
        self.end(Selection::One(&slug)).await.map(drop)
    }

    /// Ends anyone's share, as for a moderator. One that has ended already is no error.
    pub async fn take_down(&self, slug: &str) -> Result<()> {
        let slug = Slug::parse(slug)?;
        if let Standing::Unknown = self.0.rows.standing(&slug).await? {
            return Err(Error::NotFound);
        }
        self.end(Selection::One(&slug)).await.map(drop)
    }

    /// Returns how many rows went. A share with an object under a lock keeps its row, which leads an
    /// erasure of its owner to that object.
    pub(crate) async fn end(&self, selection: Selection<'_>) -> Result<u64> {
        let (rows, objects) = (&self.0.rows, &self.0.objects);
        while rows.entomb(selection, self.0.oblivio.now()).await? > 0 {}
        let (mut last, mut ended, mut locked, mut failure) = (None, 0, 0, None);
        loop {
            let mut slugs = rows.entombed(selection, last.as_ref()).await?;
            last = slugs.last().cloned();
            if last.is_none() {
                break;
            }
            objects.ensure_ours().await?;
            let removed = objects.remove(&objects.find(&slugs).await?).await?;
            slugs.retain(|slug| {
                !removed.locked.contains(slug)
                    && removed.failed.iter().all(|(failed, _)| failed != slug)
            });
            rows.delete(&slugs).await?;
            ended += slugs.len() as u64;
            locked += removed.locked.len();
            failure = failure.or(removed.failed.into_iter().next());
        }
        if locked > 0 {
            self.warn(
                "objects of ended shares are under a lock, and stay until it is lifted",
                locked,
            );
        }
        failure.map_or(Ok(ended), |(_, error)| Err(error.into()))
    }

    /// Removes a share's old versions, or all that it has if it has ended.
    pub(crate) async fn remove_the_dead(&self, slug: &Slug) -> Result<()> {
        let mut pieces = self.0.objects.find(std::slice::from_ref(slug)).await?;
        let standing = self.0.rows.standing(slug).await?;
        pieces.retain(|piece| is_dead(piece, &standing));
        let removed = self.0.objects.remove(&pieces).await?;
        removed.failed.into_iter().next().map_or(Ok(()), |(_, error)| Err(error.into()))
    }
}
