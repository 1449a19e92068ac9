//! Publishes and replaces: claim a version in the row, store the body, then commit the row.
//!
//! The row comes first, so no object is ever without a row that leads to its owner.

use futures_util::future::BoxFuture;

use super::Shares;
use crate::draft::{Author, Draft, Expiry};
use crate::error::{Error, Result};
use crate::objects::Contents;
use crate::preview::Renderer;
use crate::rows::{Commit, NEVER, Selection, ShareStatus};
use crate::slug::Slug;
use crate::text;

/// Of the handle, and of the title in an author's list.
const LONGEST_LABEL: usize = 200;

impl Shares {
    /// Publishes a new share, and returns its slug. The preview is drawn afterwards.
    ///
    /// After an `Err` nothing of it can be read, unless another call with its [key](Draft::key) has
    /// published it. A repeat returns the same slug, or [`Error::Ended`] once that share has ended.
    pub async fn publish(&self, author: &Author, draft: Draft) -> Result<String> {
        self.publish_boxed(author, draft).await
    }

    fn publish_boxed<'a>(
        &'a self,
        author: &'a Author,
        mut draft: Draft,
    ) -> BoxFuture<'a, Result<String>> {
        Box::pin(async move {
            let now = self.0.oblivio.now();
            draft.check(now)?;
            let _deferral = self.0.renderer.as_ref().map(Renderer::defer_drawing);
            if draft.expiry == Expiry::Unchanged {
                draft.expiry = Expiry::Never;
            }
            let owner = self.check_author(author).await?;
            let slug = match &draft.key {
                Some(key) => Slug::derived(&self.0.objects.installation, &owner, key),
                None => Slug::random(),
            };
            let until = now + self.0.options.grace;
            let stored = match self.0.rows.reserve(&slug, &owner, now, until).await? {
                Some(1) => self.store_first(author, &slug, draft).await,
                Some(version) => self.store_later(author, &slug, version, draft).await,
                None => self.live(&slug).await.map(drop),
            };
            match stored {
                // A repeat has come first, with the same draft.
                Err(Error::Overtaken) if self.live(&slug).await.is_ok() => Ok(slug.to_string()),
                stored => stored.map(|()| slug.to_string()),
            }
        })
    }

    async fn store_first(&self, author: &Author, slug: &Slug, draft: Draft) -> Result<()> {
        let Err(error) = self.store(author, slug, 1, draft).await else {
            self.draw_later(slug, 1);
            return Ok(());
        };
        self.log_failed_cleanup(self.end(Selection::FirstAttempt(slug)).await.map(drop));
        // If it was ended meanwhile, its row went before its body came.
        self.log_failed_cleanup(self.remove_obsolete(slug).await);
        Err(match error {
            Error::Ended => self.check_author(author).await.err().unwrap_or(Error::Overtaken),
            error => error,
        })
    }

    async fn store_later(
        &self,
        author: &Author,
        slug: &Slug,
        version: i64,
        draft: Draft,
    ) -> Result<()> {
        let stored = self.store(author, slug, version, draft).await;
        match stored {
            Ok(()) => self.draw_later(slug, version),
            Err(_) => self.log_failed_cleanup(self.0.rows.fence(slug, version).await),
        }
        self.log_failed_cleanup(self.remove_obsolete(slug).await);
        stored
    }

    /// Replaces the author's own live share, removes its old body and preview, and draws it again.
    ///
    /// If the storage fails, the share is as it was.
    pub async fn replace(&self, author: &Author, slug: &str, draft: Draft) -> Result<()> {
        self.replace_boxed(author, slug, draft).await
    }

    fn replace_boxed<'a>(
        &'a self,
        author: &'a Author,
        slug: &'a str,
        draft: Draft,
    ) -> BoxFuture<'a, Result<()>> {
        Box::pin(async move {
            let (now, slug) = (self.0.oblivio.now(), Slug::parse(slug)?);
            draft.check(now)?;
            let _deferral = self.0.renderer.as_ref().map(Renderer::defer_drawing);
            let owner = self.check_author(author).await?;
            let Some(version) = self.0.rows.claim(&slug, &owner, now).await? else {
                return self.live(&slug).await.and(Err(Error::NotFound));
            };
            self.store_later(author, &slug, version, draft).await
        })
    }

    /// The author's account id as it is stored, if they may publish.
    async fn check_author(&self, author: &Author) -> Result<String> {
        self.0.gate.check_account(&author.id).await?.subject.ok_or(Error::Suspended)
    }

    async fn store(&self, author: &Author, slug: &Slug, version: i64, draft: Draft) -> Result<()> {
        // Asked again now that there is a row: an erasure that begins after this will find it.
        self.check_author(author).await?;
        let Draft { title, body, expiry, .. } = draft;
        let handle = author.handle.chars().take(LONGEST_LABEL).collect();
        let contents = Contents { title, body, handle };
        // A body under the mount point of a missing volume would be hidden from readers and from erasure.
        self.0.objects.ensure_ours().await?;
        self.0.objects.write_contents(slug, version, &contents).await?;
        let commit = Commit {
            version,
            title: &text::line(&contents.title, LONGEST_LABEL),
            now: self.0.oblivio.now(),
            live_until: match expiry {
                Expiry::Unchanged => None,
                Expiry::Never => Some(NEVER),
                Expiry::At(time) => Some(time.as_microsecond()),
            },
        };
        if self.0.rows.commit(slug, commit).await? {
            return Ok(());
        }
        match self.0.rows.status(slug).await? {
            ShareStatus::Open(share) if share.fence >= version => Err(Error::Overtaken),
            _ => Err(Error::Ended),
        }
    }

    fn log_failed_cleanup(&self, tidied: Result<()>) {
        if let Err(error) = tidied {
            self.warn("what a publish left behind waits for the sweep", error);
        }
    }
}
