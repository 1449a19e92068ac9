//! Ends shares, for whatever reason: first mark the row as ended, then remove the objects, then
//! delete the row.
//!
//! The mark stops every read at once. The row goes last, so whatever a crash leaves is found again.

use futures_util::future::BoxFuture;

use super::Shares;
use crate::error::{Error, Result};
use crate::objects::ShareFile;
use crate::rows::{Selection, ShareStatus};
use crate::slug::Slug;

/// Whether no reader will ever be shown this object. The status must have been read after the
/// object was listed.
pub(crate) fn is_obsolete(file: &ShareFile, status: &ShareStatus) -> bool {
    match (status, file.version) {
        (ShareStatus::Ended, _) => true,
        (ShareStatus::Open(share), Some(version)) => {
            version <= share.fence && version != share.version
        }
        _ => false,
    }
}

impl Shares {
    /// Ends a share of the account with this id, suspended or not.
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
        if let ShareStatus::Unknown = self.0.rows.status(&slug).await? {
            return Err(Error::NotFound);
        }
        self.end(Selection::One(&slug)).await.map(drop)
    }

    /// Returns how many rows went. A share with an object under a lock keeps its row, which leads an
    /// erasure of its owner to that object.
    pub(crate) fn end<'a>(&'a self, selection: Selection<'a>) -> BoxFuture<'a, Result<u64>> {
        Box::pin(async move {
            let (rows, objects) = (&self.0.rows, &self.0.objects);
            while rows.mark_ended(selection, self.0.oblivio.now()).await? > 0 {}
            let (mut last, mut ended, mut locked, mut failure) = (None, 0, 0, None);
            loop {
                let mut slugs = rows.marked_ended(selection, last.as_ref()).await?;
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
        })
    }

    /// Removes a share's old versions, or all that it has if it has ended.
    pub(crate) async fn remove_obsolete(&self, slug: &Slug) -> Result<()> {
        let mut files = self.0.objects.find(std::slice::from_ref(slug)).await?;
        let status = self.0.rows.status(slug).await?;
        files.retain(|file| is_obsolete(file, &status));
        let removed = self.0.objects.remove(&files).await?;
        removed.failed.into_iter().next().map_or(Ok(()), |(_, error)| Err(error.into()))
    }
}
