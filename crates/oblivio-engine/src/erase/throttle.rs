//! Keeps an erasure from crowding out the application: the size of batches, and the pauses between
//! them.

use std::time::{Duration, Instant};

use oblivio_core::finding::Span;
use oblivio_core::policy::Throttle;
use oblivio_db::dialect::Dialect;
use oblivio_db::{Result, Sessions};

use crate::host::{Checkpoint, Host, Progress};

/// What one row costs is not known when a table's turn begins.
const FIRST_BATCH: usize = 500;
/// How often the load limits are read. InnoDB repeats its last answer if asked within 100 ms.
pub(super) const POLL_INTERVAL: Duration = Duration::from_millis(250);

/// What a transaction took.
#[derive(Clone, Copy)]
pub(super) struct Cost {
    pub time: Duration,
    pub rows: usize,
}

/// Sizes batches by the time that the last one took.
pub(super) struct BatchSizer {
    pub rows: usize,
    most: usize,
    time: Duration,
    quickest: Duration,
}

impl BatchSizer {
    pub fn new(throttle: &Throttle) -> Self {
        let most = throttle.batch_rows.min(throttle.rows_per_second.unwrap_or(usize::MAX));
        Self {
            rows: FIRST_BATCH.min(most),
            most,
            time: throttle.batch_time,
            quickest: Duration::MAX,
        }
    }

    /// Goes on under other limits.
    pub fn limit_to(&mut self, throttle: &Throttle) {
        let Self { most, time, .. } = Self::new(throttle);
        if most != self.most {
            (self.rows, self.most, self.time) =
                ((self.rows * most / self.most).clamp(1, self.rows), most, time);
        }
    }

    pub fn starting_at(self, rows: usize) -> Self {
        Self { rows: rows.min(self.most), ..self }
    }

    /// The same as [`Self::took`], for a batch of `listed` rows that may have had more below them.
    pub fn took_for(&mut self, cost: Cost, listed: usize) {
        self.took(cost.time);
        if cost.rows > listed {
            // It leaves a margin, since a batch that is too large has to be tried again.
            self.rows = self.rows.min(self.most * listed * 9 / (cost.rows * 10)).max(1);
        }
    }

    pub fn took(&mut self, elapsed: Duration) {
        self.quickest = self.quickest.min(elapsed);
        // On a distant server even one row can take too long, and many take little longer.
        if self.rows == 1 {
            self.time = self.time.max(2 * self.quickest);
        }
        let factor = self.time.div_duration_f64(elapsed).clamp(0.25, 2.0);
        let rows = self.rows as f64 * factor;
        self.rows = (if factor > 1.0 { rows.ceil() } else { rows } as usize).clamp(1, self.most);
    }
}

/// A measure of load that the policy has the erasure wait for.
pub(crate) struct LoadLimit<'a> {
    /// A query for one number, which has no row if the role may not know it. `None` if the database
    /// has none.
    pub query: Option<&'static str>,
    most: i64,
    awaited: &'static str,
    pub span: &'a Span,
}

pub(crate) fn load_limits<'a>(throttle: &'a Throttle, dialect: &dyn Dialect) -> Vec<LoadLimit<'a>> {
    let lag = throttle.replica_lag.as_ref().map(|most| LoadLimit {
        query: dialect.replica_lag(),
        most: most.as_millis() as i64,
        awaited: "a replica to catch up",
        span: &most.span,
    });
    let waiters = throttle.lock_waiters.as_ref().map(|most| LoadLimit {
        query: dialect.lock_waiters(),
        most: most.value as i64,
        awaited: "other sessions to get their locks",
        span: &most.span,
    });
    lag.into_iter().chain(waiters).collect()
}

/// Returns once no load limit is over its limit.
pub(super) async fn wait_for_low_load(
    session: &mut Sessions<'_>,
    throttle: &Throttle,
    host: &dyn Host,
) -> Result<()> {
    let start = Instant::now();
    for session in session.iter_mut() {
        for limit in load_limits(throttle, session.dialect) {
            while let Some(query) = limit.query {
                let reading = session.value(query.into()).await?.as_int();
                // Within one transaction the server's statistics stand still.
                session.end_read().await?;
                if reading.is_some_and(|reading| reading <= limit.most) {
                    break;
                }
                host.checkpoint(Checkpoint::BetweenBatches)?;
                host.report_progress(Progress::waiting(limit.awaited, start.elapsed()));
                tokio::time::sleep(POLL_INTERVAL).await;
            }
        }
    }
    Ok(())
}

/// Waits until `rows`, which were begun at `start`, are within `rows_per_second`, or the work is
/// stopped.
pub(super) async fn keep_rate(throttle: &Throttle, host: &dyn Host, rows: usize, start: Instant) {
    let Some(rate) = throttle.rows_per_second else { return };
    let earned = Duration::from_secs_f64(rows as f64 / rate as f64);
    while let Some(left) = earned.checked_sub(start.elapsed())
        && host.checkpoint(Checkpoint::BetweenBatches).is_ok()
    {
        host.report_progress(Progress::waiting("`rows_per_second` to allow more", start.elapsed()));
        tokio::time::sleep(left.min(POLL_INTERVAL)).await;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn batches_settle_at_the_time_asked_for() {
        let batch_time = Duration::from_millis(20);
        let mut sizer = BatchSizer::new(&Throttle { batch_time, ..Throttle::default() });
        for (micros_a_row, rows) in [(1_000, 20), (10, 2_000), (1, 5_000), (90_000, 1)] {
            (0..12)
                .for_each(|_| sizer.took(Duration::from_micros(micros_a_row * sizer.rows as u64)));
            assert!(sizer.rows.abs_diff(rows) <= 1, "{} rows", sizer.rows);
        }
    }

    #[test]
    fn batches_stay_large_where_an_empty_one_would_take_too_long() {
        let mut sizer = BatchSizer::new(&Throttle::default());
        (0..200).for_each(|_| sizer.took(Duration::from_micros(60_000 + 20 * sizer.rows as u64)));
        assert!((2_900..3_100).contains(&sizer.rows), "{} rows", sizer.rows);
    }
}
