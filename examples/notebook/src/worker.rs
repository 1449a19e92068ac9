//! What the notebook does each tick, apart from the shares' sweep.

use std::sync::Arc;
use std::time::Duration;

use oblivio::WorkOptions;
use tokio_util::sync::CancellationToken;

use crate::app::App;
use crate::sync::maintenance;
use crate::{log, sessions};

/// Begins at once, so that a notebook which is restarted more often than it ticks still erases.
pub async fn run(app: Arc<App>, tick: Duration, stop: CancellationToken) {
    let mut options = WorkOptions::default();
    options.once = true;
    while !stop.is_cancelled() {
        if let Err(error) = app.oblivio.work(&options, stop.cancelled()).await {
            log::line(format_args!("the worker failed, and tries again next tick: {error}"));
        }
        if let Err(error) = sessions::forget_expired(&app.pool).await {
            log::line(format_args!("cannot remove expired sessions until the next tick: {error}"));
        }
        // It logs its own failure.
        let _ = maintenance::purge_empty_projects(&app.sync, &app.scrubber).await;
        stop.run_until_cancelled(maintenance::trim_history(&app.sync)).await;
        stop.run_until_cancelled(tokio::time::sleep(tick)).await;
    }
}
