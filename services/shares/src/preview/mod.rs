//! Draws previews in the background, a few at a time, and keeps none whose share has moved on.

mod card;
mod fonts;
mod lettering;

use std::sync::Arc;
use std::time::Duration;

use cosmic_text::fontdb;
use tokio::sync::{Semaphore, oneshot, watch};
use tokio_util::task::TaskTracker;

use self::card::Card;
use crate::error::{Error, Result};
use crate::objects::preview_key;
use crate::options::Options;
use crate::rows::Standing;
use crate::service::Shares;
use crate::slug::Slug;

/// More than this many are left to the sweep.
const MOST_WAITING: usize = 10_000;
/// A drawing begins once no publish has been under way for this long,
const LULL: Duration = Duration::from_millis(2);
/// or else after this long, so that a busy server still draws.
const LONGEST_DEFERENCE: Duration = Duration::from_millis(100);

pub(crate) struct Studio {
    fonts: Arc<fontdb::Database>,
    easels: Semaphore,
    tasks: TaskTracker,
    /// Each publish that is under way holds a receiver.
    publishes: watch::Sender<()>,
}

impl Studio {
    pub fn new(options: &Options) -> Result<Option<Self>> {
        if options.drawers == 0 {
            return Ok(None);
        }
        let (fonts, tasks) = (Arc::new(fonts::load(options.fonts.as_deref())?), TaskTracker::new());
        // That only lets `wait` return when it is empty. Tasks can still be added.
        tasks.close();
        Ok(Some(Self {
            fonts,
            easels: Semaphore::new(options.drawers),
            tasks,
            publishes: watch::Sender::new(()),
        }))
    }

    /// Asks drawings to wait until the result is dropped. They use the same storage and database.
    pub fn make_way(&self) -> impl Send + use<> {
        self.publishes.subscribe()
    }

    async fn lull(&self) {
        loop {
            self.publishes.closed().await;
            tokio::time::sleep(LULL).await;
            if self.publishes.is_closed() {
                return;
            }
        }
    }

    pub async fn settle(&self) {
        self.tasks.wait().await;
    }

    pub async fn close(&self) {
        self.easels.close();
        self.settle().await;
    }

    /// On a thread of its own, whose priority can be lowered for good, and whose panic harms nothing.
    async fn paint(&self, card: Card) -> Result<Vec<u8>> {
        let (fonts, (sender, receiver)) = (Arc::clone(&self.fonts), oneshot::channel());
        let paint = move || {
            // Only Linux gives a thread a priority of its own. A process that is lower already is refused.
            #[cfg(target_os = "linux")]
            let _ = rustix::process::setpriority_process(None, 10);
            let _ = sender.send(card.paint(&fonts));
        };
        let thread = std::thread::Builder::new().name("share-preview".into()).spawn(paint);
        thread.map_err(|error| Error::Drawing(error.to_string()))?;
        let png = receiver.await.ok().flatten();
        png.ok_or_else(|| Error::Drawing("a font may be damaged; check the folder of fonts".into()))
    }
}

impl Shares {
    pub(crate) fn draw_later(&self, slug: &Slug, version: i64) {
        let Some(studio) = &self.0.studio else { return };
        if studio.tasks.len() >= MOST_WAITING {
            return self.warn("a preview waits for the sweep", "too many are waiting to be drawn");
        }
        let (shares, slug) = (self.clone(), slug.clone());
        studio.tasks.spawn(async move {
            if let Err(error) = shares.draw(&slug, version).await {
                shares.warn("a preview waits for the sweep", error);
            }
        });
    }

    /// Returns whether the preview was drawn and kept. It is finished even if this is dropped.
    pub(crate) async fn draw_now(&self, slug: Slug, version: i64) -> Result<bool> {
        let Some(studio) = &self.0.studio else { return Ok(false) };
        let shares = self.clone();
        let task = studio.tasks.spawn(async move { shares.draw(&slug, version).await });
        task.await.map_err(|_| Error::Drawing("it was cut short".into()))?
    }

    async fn draw(&self, slug: &Slug, version: i64) -> Result<bool> {
        let Some(studio) = &self.0.studio else { return Ok(false) };
        let Ok(_easel) = studio.easels.acquire().await else { return Ok(false) };
        let _ = tokio::time::timeout(LONGEST_DEFERENCE, studio.lull()).await;
        let Some(contents) = self.0.objects.read_contents(slug, version).await? else {
            return Ok(false);
        };
        let png = studio.paint(Card::new(&contents, &self.0.options.site_name)).await?;
        if !self.shows(slug, version).await? {
            return Ok(false);
        }
        // A write that reports a failure may have arrived all the same.
        let written = self.0.objects.files.write(&preview_key(slug, version), png).await;
        // An ending whose tombstone comes after this look will find the picture by itself.
        let is_kept = self.shows(slug, version).await?;
        if !is_kept {
            self.remove_the_dead(slug).await?;
        }
        Ok(is_kept && written.map(|()| true)?)
    }

    async fn shows(&self, slug: &Slug, version: i64) -> Result<bool> {
        Ok(
            matches!(self.0.rows.standing(slug).await?, Standing::Open(share) if share.version == version),
        )
    }
}
