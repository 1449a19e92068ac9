//! Takes turns with the application, on a database that has one writer at a time.
//!
//! A writer that waits cannot be seen, only one that has committed. So Oblivio pauses after every
//! transaction. While nobody uses the pauses, its transactions grow and the pauses become rare.

use std::time::Duration;

use oblivio_core::policy::Throttle;
use oblivio_db::{Result, Sessions, WRITER_PAUSE};

/// After this many unused pauses, the application counts as idle.
const UNUSED_PAUSES: u32 = 4;
/// How many times as large a transaction then is.
const GROWTH: u32 = 10;
/// A writer that has waited long tries only every 100 ms.
const LONG_PAUSE: Duration = Duration::from_millis(105);

#[derive(Default)]
pub(super) struct Turns {
    /// What [`others_commits`](oblivio_db::dialect::ServerQueries::others_commits) gave at first, for
    /// each database that has one writer.
    first: Option<Vec<Option<i64>>>,
    has_company: bool,
    /// Whether a database has writers of which nothing can be known.
    has_server: bool,
    pauses: u32,
}

impl Turns {
    /// Looks whether anyone else has written since the first look.
    pub async fn look(&mut self, session: &mut Sessions<'_>) -> Result<()> {
        if self.has_company || session.is_joined() || !session.has_one_writer() {
            return Ok(());
        }
        let mut commits = Vec::new();
        for one in session.iter_mut() {
            match one.dialect.others_commits() {
                Some(query) => commits.push(one.value(query.into()).await?.as_int()),
                None => self.has_server = true,
            }
        }
        self.has_company =
            commits.contains(&None) || self.first.as_ref().is_some_and(|first| *first != commits);
        self.first.get_or_insert(commits);
        session.end_read().await
    }

    /// Whether nobody else is known to have written where writers take turns.
    fn is_idle(&self) -> bool {
        self.first.is_some() && !self.has_company
    }

    /// Whether nobody else is known to have written at all.
    pub fn is_alone(&self) -> bool {
        self.is_idle() && !self.has_server
    }

    /// The limits for the next transaction. Those that the policy has set stay as they are.
    pub fn throttle(&self, policy: &Throttle) -> Throttle {
        let default = Throttle::default();
        let is_default =
            (policy.batch_rows, policy.batch_time) == (default.batch_rows, default.batch_time);
        let growth =
            if is_default && self.is_alone() && self.pauses >= UNUSED_PAUSES { GROWTH } else { 1 };
        Throttle {
            batch_rows: policy.batch_rows * growth as usize,
            batch_time: policy.batch_time * growth,
            ..policy.clone()
        }
    }

    /// Lets other writers in, after a transaction that took this long.
    pub async fn pause(&mut self, session: &mut Sessions<'_>, elapsed: Duration) -> Result<()> {
        let longest = if elapsed > 2 * LONG_PAUSE { LONG_PAUSE } else { WRITER_PAUSE };
        tokio::time::sleep(longest.min(elapsed / 2)).await;
        self.pauses += 1;
        self.look(session).await
    }
}
