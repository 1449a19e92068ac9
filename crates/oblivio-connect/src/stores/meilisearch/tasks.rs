//! The task queue. Every write is accepted at once, and happens or fails there later.

use std::time::Duration;

use reqwest::{Method, RequestBuilder};
use serde::Deserialize;
use serde_json::Value;
use tokio::time::Instant;

use super::{Listing, Meilisearch};
use crate::{Error, Result};

/// A task waits behind the application's own, so it gets this many times the limit on a request.
const TIMEOUT_FACTOR: u32 = 6;

#[derive(Deserialize)]
struct Task {
    #[serde(alias = "taskUid")]
    uid: u64,
    status: String,
    #[serde(default)]
    error: Value,
}

impl Meilisearch {
    /// Sends a deletion, and waits until it has happened.
    pub(super) async fn run_task(&self, request: RequestBuilder) -> Result<()> {
        let (mut task, started): (Task, _) = (self.call(request).await?, Instant::now());
        while matches!(task.status.as_str(), "enqueued" | "processing") {
            self.pause(started).await?;
            task = self.call(self.request(Method::GET, &format!("tasks/{}", task.uid))).await?;
        }
        if task.status != "succeeded" {
            let is_code = |code: &&str| {
                code.len() <= 64 && code.bytes().all(|b| b.is_ascii_lowercase() || b == b'_')
            };
            let code = task.error["code"].as_str().filter(is_code);
            let code = code.map(|code| format!(" ({code})")).unwrap_or_default();
            return Err(Error::new(format!(
                "the task to delete documents failed or was cancelled{code}; see its task list"
            )));
        }
        // The finished task still holds the ids, though only a dump shows them. The documents
        // are gone even if the key lacks the right to this.
        let forget = self.request(Method::DELETE, &format!("tasks?uids={}", task.uid));
        let _ = self.http.send_once(forget).await;
        Ok(())
    }

    pub(super) async fn wait_for_queue(&self) -> Result<()> {
        // A document in the queue cannot be found yet. Later tasks do not count, or a busy index
        // would never be ready.
        let (mut waiting, started) = (self.last_waiting(None).await?, Instant::now());
        while waiting.is_some() {
            self.pause(started).await?;
            waiting = self.last_waiting(waiting).await?;
        }
        Ok(())
    }

    /// The index's newest unfinished task that is no newer than `limit`.
    pub(super) async fn last_waiting(&self, limit: Option<u64>) -> Result<Option<u64>> {
        let from = limit.map(|uid| format!("&from={uid}")).unwrap_or_default();
        let path =
            format!("tasks?indexUids={}&statuses=enqueued,processing&limit=1{from}", self.index);
        let tasks: Listing<Task> = self.call(self.request(Method::GET, &path)).await?;
        Ok(tasks.results.first().map(|task| task.uid))
    }

    async fn pause(&self, started: Instant) -> Result<()> {
        let (waited, limit) = (started.elapsed(), self.timeout.saturating_mul(TIMEOUT_FACTOR));
        if waited > limit {
            return Err(Error::outage(format!(
                "its task queue is more than {limit:?} behind; try again, or raise `timeout`"
            )));
        }
        tokio::time::sleep((waited / 4).clamp(Duration::from_millis(5), Duration::from_secs(1)))
            .await;
        Ok(())
    }
}
