//! Renders preview images, a few at a time, and gives way to publishes.

mod card;
mod choice;
mod face;
mod fonts;
mod gaps;
mod layout;

use std::sync::Arc;
use std::time::Duration;

use tokio::sync::{Semaphore, SemaphorePermit, oneshot, watch};
use tokio_util::task::TaskTracker;

pub(crate) use self::card::Card;
use self::fonts::{Fonts, Shelf};
use self::gaps::Gaps;
use crate::error::{Error, Result};
use crate::options::Options;

/// A drawing begins once no publish has been under way for this long,
const IDLE_TIME: Duration = Duration::from_millis(2);
/// or else after this long, so that a busy server still draws.
const LONGEST_DELAY: Duration = Duration::from_millis(100);

pub(crate) struct Renderer {
    fonts: Arc<Fonts>,
    permits: Semaphore,
    pub tasks: TaskTracker,
    /// Each publish that is under way holds a receiver.
    publishes: watch::Sender<()>,
}

impl Renderer {
    pub fn new(options: &Options) -> Result<Option<Self>> {
        if options.drawers == 0 {
            return Ok(None);
        }
        let (fonts, tasks) = (Arc::new(Fonts::new(options)?), TaskTracker::new());
        // That only lets `wait` return when it is empty. Tasks can still be added.
        tasks.close();
        Ok(Some(Self {
            fonts,
            permits: Semaphore::new(options.drawers),
            tasks,
            publishes: watch::Sender::new(()),
        }))
    }

    /// Asks drawings to wait until the result is dropped. They use the same storage and database.
    pub fn defer_drawing(&self) -> impl Send + use<> {
        self.publishes.subscribe()
    }

    async fn wait_until_idle(&self) {
        loop {
            self.publishes.closed().await;
            tokio::time::sleep(IDLE_TIME).await;
            if self.publishes.is_closed() {
                return;
            }
        }
    }

    /// Waits for a permit to draw, and then for a pause in the publishes. `None` once closed.
    pub async fn wait_for_turn(&self) -> Option<SemaphorePermit<'_>> {
        let permit = self.permits.acquire().await.ok()?;
        let _ = tokio::time::timeout(LONGEST_DELAY, self.wait_until_idle()).await;
        Some(permit)
    }

    pub async fn settle(&self) {
        self.tasks.wait().await;
    }

    pub async fn close(&self) {
        self.permits.close();
        self.settle().await;
    }

    /// Has the fonts that were installed or removed since the last look count from now on.
    pub fn look_for_fonts(&self) {
        self.fonts.forget_installed();
    }

    /// A PNG, and what it leaves out.
    pub async fn paint(&self, card: Card) -> Result<(Vec<u8>, Gaps)> {
        self.with_fonts(move |shelf| card.paint(shelf)).await
    }

    /// Whether a preview with these [stored gaps](Gaps::stored) would now show more.
    pub async fn can_fill(&self, gaps: String) -> Result<bool> {
        self.with_fonts(move |shelf| Some(gaps::can_fill(shelf, &gaps))).await
    }

    /// On a thread of its own, whose priority can be lowered for good, and whose panic harms nothing.
    async fn with_fonts<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Shelf) -> Option<T> + Send + 'static,
    ) -> Result<T> {
        let (fonts, (sender, receiver)) = (Arc::clone(&self.fonts), oneshot::channel());
        let run = move || {
            // Only Linux gives a thread a priority of its own. A process that is lower already is refused.
            #[cfg(target_os = "linux")]
            let _ = rustix::process::setpriority_process(None, 10);
            let _ = sender.send(work(&fonts.shelf()));
        };
        let thread = std::thread::Builder::new().name("share-preview".into()).spawn(run);
        thread.map_err(|error| Error::Drawing(error.to_string()))?;
        let done = receiver.await.ok().flatten();
        done.ok_or_else(|| {
            Error::Drawing("a font may be damaged; check the installed fonts".into())
        })
    }
}
