//! Who asks for a pass, and on what terms.

use std::sync::Arc;

use jiff::Timestamp;
use oblivio_engine::Record;

use crate::case::Origin;
use crate::journal::Recorder;

/// How [`Oblivio::erase`](crate::Oblivio::erase) works.
#[derive(Clone, Default)]
#[non_exhaustive]
pub struct EraseOptions {
    /// Leaves out the search for residue.
    pub no_scan: bool,
    /// Uses one transaction, whatever the size.
    pub atomic: bool,
    /// Erases an account even though an earlier one with its id was erased.
    pub new_account: bool,
    /// Who asks and why, for the history.
    pub origin: Origin,
    pub(crate) recorder: Option<Recorder>,
}

impl EraseOptions {
    /// Gives `recorder` every deleted row at least once, just before its transaction commits.
    /// If it fails, that transaction is rolled back.
    pub fn record_with(
        &mut self,
        recorder: impl Fn(&[Record]) -> std::io::Result<()> + Send + Sync + 'static,
    ) {
        self.recorder = Some(Arc::new(recorder));
    }
}

/// Who asks for a pass.
#[derive(Clone, Copy)]
pub(crate) enum RunBy {
    /// Someone who waits for it. No cancel window or approval limit applies, and no case is closed.
    Command,
    Worker {
        /// The later passes that were due by then count as done.
        started: Timestamp,
        /// Cases that owe a scan wait until then. `None` if they may have it now.
        scan_at: Option<Timestamp>,
    },
}

impl RunBy {
    pub fn is_worker(self) -> bool {
        self.started().is_some()
    }

    pub(super) fn started(self) -> Option<Timestamp> {
        match self {
            Self::Command => None,
            Self::Worker { started, .. } => Some(started),
        }
    }
}
