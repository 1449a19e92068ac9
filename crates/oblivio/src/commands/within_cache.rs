//! Keeps the plan and the state of `erase_within` between calls, for as long as they hold.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use crate::context::{Context, Kept, KeptPlan, LONGEST_USE};
use crate::error::Result;
use crate::source::{Need, Planned, SqlSource};
use crate::state::State;

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(super) async fn plan(context: &Context, source: &mut SqlSource<'_>) -> Result<Arc<Planned>> {
    // It is read first, so that a migration in between makes the next call read again.
    let stamp = source.catalogue_stamp().await?;
    let fits = |it: &&KeptPlan| {
        stamp.as_ref() == Some(&it.stamp)
            && Arc::ptr_eq(&it.config, &context.config)
            && it.since.elapsed() < LONGEST_USE
    };
    if let Some(kept) = lock(&context.within.plan).as_ref().filter(fits) {
        source.small_tables().clone_from(&kept.small_tables);
        return Ok(Arc::clone(&kept.planned));
    }
    let planned = Arc::new(Planned::read(&context.config, source, Need::WriteMain).await?);
    *lock(&context.within.plan) = stamp.map(|stamp| KeptPlan {
        stamp,
        config: Arc::clone(&context.config),
        since: Instant::now(),
        planned: Arc::clone(&planned),
        small_tables: source.small_tables().clone(),
    });
    Ok(planned)
}

/// The state that the last call left, if that still answers, or else a new one.
pub(super) async fn state(context: &Context) -> Result<Kept<Arc<State>>> {
    let (settings, kept) = (context.state_settings()?, lock(&context.within.state).take());
    if let Some(mut kept) = kept {
        kept.value = Arc::new(kept.value.with_settings(&settings));
        if kept.is_good(&settings.address) && kept.value.ensure_bound().await.is_ok() {
            return Ok(kept);
        }
        kept.value.close().await;
    }
    Kept::open(&settings.address, context.state_or_create()).await
}

/// Leaves the state open for the next call, with what this one has learnt of the tables.
pub(super) async fn keep(context: &Context, source: &mut SqlSource<'_>, state: Kept<Arc<State>>) {
    if let Some(kept) = lock(&context.within.plan).as_mut() {
        kept.small_tables = std::mem::take(source.small_tables());
    }
    let other = lock(&context.within.state).replace(state);
    if let Some(other) = other {
        other.value.close().await;
    }
}
