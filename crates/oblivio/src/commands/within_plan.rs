//! Keeps the plan of `erase_within` between calls, for as long as the catalogue has not changed.

use std::sync::{Arc, PoisonError};
use std::time::{Duration, Instant};

use crate::context::{Context, KeptPlan};
use crate::error::Result;
use crate::source::{Need, Planned, SqlSource};

/// A stamp does not cover the estimates of tables' sizes.
const LONGEST_USE: Duration = Duration::from_secs(60);

pub(super) async fn plan(context: &Context, source: &mut SqlSource<'_>) -> Result<Arc<Planned>> {
    let kept = || context.kept_plan.lock().unwrap_or_else(PoisonError::into_inner);
    // It is read first, so that a migration in between makes the next call read again.
    let stamp = source.catalogue_stamp().await?;
    let fits = |it: &&KeptPlan| {
        stamp.as_ref() == Some(&it.stamp)
            && Arc::ptr_eq(&it.config, &context.config)
            && it.since.elapsed() < LONGEST_USE
    };
    if let Some(kept) = kept().as_ref().filter(fits) {
        return Ok(Arc::clone(&kept.planned));
    }
    let planned = Arc::new(Planned::read(&context.config, source, Need::Write).await?);
    let config = Arc::clone(&context.config);
    *kept() = stamp.map(|stamp| KeptPlan {
        stamp,
        config,
        since: Instant::now(),
        planned: Arc::clone(&planned),
    });
    Ok(planned)
}
