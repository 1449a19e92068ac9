//! Reads `[throttle]`.

use std::ops::RangeInclusive;
use std::time::Duration;

use jiff::Timestamp;

use super::At;
use super::reader::{Node, Reader};

/// The limits on the load that an erasure causes.
#[derive(Clone, Debug)]
pub struct Throttle {
    /// The most rows planned for one transaction.
    pub batch_rows: usize,
    /// How long a write transaction should take.
    pub batch_time: Duration,
    /// The most rows that one process changes in a second.
    pub rows_per_second: Option<usize>,
    /// It pauses while a replica is further behind than this.
    pub replica_lag: Option<At<Duration>>,
    /// It pauses while more sessions than this wait for locks.
    pub lock_waiters: Option<At<usize>>,
}

impl Default for Throttle {
    fn default() -> Self {
        Self {
            batch_rows: 5_000,
            batch_time: Duration::from_millis(50),
            rows_per_second: None,
            replica_lag: None,
            lock_waiters: None,
        }
    }
}

impl<'a> Reader<'a> {
    pub(super) fn throttle(&mut self, node: Node<'a>) -> Throttle {
        let keys = ["batch_rows", "batch_time", "rows_per_second", "replica_lag", "lock_waiters"];
        let (fields, default) = (self.fields(node, &keys), Throttle::default());
        let mut count = |key, range| self.count(fields.get(key)?, key, range);
        let batch_rows = count("batch_rows", 1..=100_000);
        let rows_per_second = count("rows_per_second", 1..=1_000_000_000);
        let lock_waiters = count("lock_waiters", 0..=1_000_000);
        let mut time = |key| self.short_time(fields.get(key)?, key);
        Throttle {
            batch_rows: batch_rows.map_or(default.batch_rows, |rows| *rows),
            batch_time: time("batch_time").map_or(default.batch_time, |time| *time),
            rows_per_second: rows_per_second.map(|rows| *rows),
            replica_lag: time("replica_lag"),
            lock_waiters,
        }
    }

    fn count(&mut self, node: Node, key: &str, range: RangeInclusive<usize>) -> Option<At<usize>> {
        let value = usize::try_from(self.integer(node)?).ok().filter(|it| range.contains(it));
        value.map(|value| At { value, span: node.span() }).or_else(|| {
            let message = format!("`{key}` is from {} to {}", range.start(), range.end());
            self.findings.error("bad-value", &node.span(), message, "change it, or leave it out")
        })
    }

    fn short_time(&mut self, node: Node, key: &str) -> Option<At<Duration>> {
        let value =
            self.period(Some(node))?.end(Timestamp::UNIX_EPOCH).as_duration().unsigned_abs();
        match (Duration::from_millis(1)..=Duration::from_hours(1)).contains(&value) {
            true => Some(At { value, span: node.span() }),
            false => {
                let message = format!("`{key}` is from 1ms to 1h");
                self.findings.error(
                    "bad-value",
                    &node.span(),
                    message,
                    "change it, or leave it out",
                )
            }
        }
    }
}
