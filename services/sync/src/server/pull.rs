//! Answers a pull, at once or when something has changed.

use std::time::Duration;

use futures_util::future::BoxFuture;
use tokio::time::{Instant, timeout_at};

use super::cursor::Cursor;
use super::error::Result;
use super::storage::Scope;
use super::{Server, check_user};
use crate::protocol::{LONGEST_WAIT, Pull, Pulled};

impl Server {
    /// One page of what the user lacks since the cursor. If that is nothing, it waits as long as asked.
    pub async fn pull(&self, user: &str, pull: Pull) -> Result<Pulled> {
        self.pull_while(user, pull, || async { Ok(()) }).await.and_then(|pulled| pulled)
    }

    /// After each wait `check_session` is called again, and its error ends the pull.
    pub(super) async fn pull_while<E, F>(
        &self,
        user: &str,
        pull: Pull,
        check_session: impl Fn() -> F,
    ) -> Result<std::result::Result<Pulled, E>>
    where
        F: Future<Output = std::result::Result<(), E>>,
    {
        check_user(user)?;
        let deadline = Instant::now() + Duration::from_secs(pull.wait.min(LONGEST_WAIT));
        let mut cursor = pull.cursor.filter(|cursor| !cursor.is_empty());
        // Before reading, so that nothing falls between the two.
        let mut listener = (pull.wait > 0 && cursor.is_some()).then(|| self.listen());
        loop {
            let (pulled, scopes) = self.page(user, cursor.as_deref()).await?;
            let has_news = pulled.reset || pulled.more || !pulled.changes.is_empty();
            let Some(waiting) = listener.as_mut().filter(|_| !has_news) else {
                return Ok(Ok(pulled));
            };
            if !timeout_at(deadline, waiting.wait_for(&scopes)).await.unwrap_or(false) {
                listener = None;
            }
            if let Err(error) = check_session().await {
                return Ok(Err(error));
            }
            cursor = Some(pulled.cursor);
        }
    }

    fn page<'a>(
        &'a self,
        user: &'a str,
        cursor: Option<&'a str>,
    ) -> BoxFuture<'a, Result<(Pulled, Vec<Scope>)>> {
        Box::pin(async move {
            let (storage, most) = (&self.0.storage, self.0.options.page_size);
            let cursor = cursor.map(Cursor::parse).transpose()?;
            let place = cursor.as_ref().and_then(Cursor::place);
            storage.publish().await?;
            let mut page = storage.page(user, place, most).await?;
            let reset = cursor.as_ref().is_some_and(|cursor| !cursor.holds_for(user, &page));
            if reset && place.is_some() {
                page = storage.page(user, None, most).await?;
            }
            let cursor = Cursor::after(user, &page)?;
            Ok((Pulled { cursor, changes: page.updates, more: page.more, reset }, page.scopes))
        })
    }
}
