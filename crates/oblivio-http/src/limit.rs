//! A rate limit that each process counts for itself.

use std::hash::{BuildHasher, Hash, RandomState};

use governor::clock::Clock;
use governor::{DefaultKeyedRateLimiter, Quota};

use crate::problem::{Problem, Result};

/// A limit for each of many. It keeps only hashes of them.
#[derive(Debug)]
pub struct Limit(DefaultKeyedRateLimiter<u64>, RandomState);

impl Limit {
    /// Each has this allowance.
    pub fn new(quota: Quota) -> Self {
        Self(DefaultKeyedRateLimiter::keyed(quota), RandomState::new())
    }

    /// Takes one from an allowance. 429 if none is left.
    pub fn take(&self, whose: impl Hash) -> Result<()> {
        let taken = self.0.check_key(&self.1.hash_one(whose));
        taken.map_err(|until| Problem::too_many(until.wait_time_from(self.0.clock().now())))
    }

    /// Forgets those whose allowance is whole again. Call it now and then.
    pub fn tidy(&self) {
        self.0.retain_recent();
        self.0.shrink_to_fit();
    }
}
