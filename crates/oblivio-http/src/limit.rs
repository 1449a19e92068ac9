//! A rate limit that each process counts for itself.

use std::hash::{BuildHasher, Hash, RandomState};
use std::sync::atomic::{AtomicUsize, Ordering};

use governor::clock::Clock;
use governor::{DefaultKeyedRateLimiter, Quota};

use crate::problem::{Problem, Result};

const TIDY_EVERY: usize = 4096;

/// A separate allowance for each caller. It keeps only hashes of the callers.
#[derive(Debug)]
pub struct Limit {
    limiter: DefaultKeyedRateLimiter<u64>,
    hasher: RandomState,
    taken: AtomicUsize,
}

impl Limit {
    /// Each caller has this allowance.
    pub fn new(quota: Quota) -> Self {
        Self {
            limiter: DefaultKeyedRateLimiter::keyed(quota),
            hasher: RandomState::new(),
            taken: AtomicUsize::new(0),
        }
    }

    /// Takes one from an allowance. 429 if none is left.
    pub fn take(&self, whose: impl Hash) -> Result<()> {
        if self.taken.fetch_add(1, Ordering::Relaxed).is_multiple_of(TIDY_EVERY) {
            self.tidy();
        }
        let taken = self.limiter.check_key(&self.hasher.hash_one(whose));
        taken.map_err(|until| Problem::too_many(until.wait_time_from(self.limiter.clock().now())))
    }

    /// Forgets the callers whose allowance is full again. [`Self::take`] does so every few thousand
    /// calls.
    pub fn tidy(&self) {
        self.limiter.retain_recent();
        self.limiter.shrink_to_fit();
    }
}
