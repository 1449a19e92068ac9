//! How long to wait for a lock, and when to try again.

use std::ops::RangeInclusive;
use std::time::{Duration, Instant};

use oblivio_db::LOCK_TIMEOUT;

use crate::host::{Host, Progress};

/// How long a transaction waits for one lock. It is shorter than Postgres's default
/// `deadlock_timeout`, so that in a deadlock it is Oblivio that gives way. Meanwhile the application
/// may be waiting for the locks that Oblivio holds.
pub(crate) const LOCK_WAIT: Duration = Duration::from_millis(500);

/// The pauses between attempts at a transaction that found the database locked.
pub(crate) struct LockRetry {
    started: Instant,
    next: Duration,
    longest: Duration,
}

impl LockRetry {
    /// The pauses double from the start of `pauses` to its end.
    pub fn new(pauses: RangeInclusive<Duration>) -> Self {
        Self { started: Instant::now(), next: *pauses.start(), longest: *pauses.end() }
    }

    pub fn is_exhausted(&self) -> bool {
        self.started.elapsed() > LOCK_TIMEOUT
    }

    pub async fn pause(&mut self, host: &dyn Host) {
        host.report_progress(Progress::waiting("a lock", self.started.elapsed()));
        tokio::time::sleep(self.next).await;
        self.next = (self.next * 2).min(self.longest);
    }
}
