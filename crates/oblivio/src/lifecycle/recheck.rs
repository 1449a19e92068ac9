//! Goes back to closed cases, for rows that were written late and retained rows that are there
//! again.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use jiff::Timestamp;
use oblivio_engine::{MOST_SUBJECTS, Proof};
use serde::{Deserialize, Serialize};

use super::StepContext;
use super::identify::ResolvedAccount;
use super::restore::Depth;
use crate::case::{AT_ONCE, Case, CaseState, Reappeared};
use crate::error::Result;
use crate::source::AccountSource;

/// Where in the state the place is kept. No store has such a name.
const BOOKMARK: &str = "closed cases";
/// How long one look may take without a pause after it.
const ALLOWANCE: Duration = Duration::from_secs(1);
/// Time beyond that is followed by a pause this many times as long.
const PAUSE_FACTOR: u32 = 50;

/// Where the next look begins, and when.
#[derive(Default, PartialEq, Serialize, Deserialize)]
struct Position {
    after: String,
    not_before: Option<Timestamp>,
}

impl StepContext<'_> {
    /// Looks at the next slice of the ledger, unless the last look has used up its share of the
    /// time. It reopens the cases of which it finds something, and leaves the rest to the worker's
    /// queues.
    pub async fn recheck_closed(self, source: &mut dyn AccountSource) -> Result<()> {
        let position: Position = self.state.bookmark(BOOKMARK).await?.unwrap_or_default();
        if position.not_before.is_some_and(|then| then > self.now()) {
            return Ok(());
        }
        let (start, mut after) = (Instant::now(), String::new());
        if let Some(mut restored) =
            self.find_restored(source, &position.after, Depth::References).await?
        {
            self.reopen_restored(&mut restored).await?;
            let late = Vec::from_iter(
                restored
                    .back
                    .iter()
                    .filter(|it| it.state() == Some(CaseState::Closed))
                    .filter_map(ResolvedAccount::case_id),
            );
            let reopen = |_, case: &mut Case| {
                if case.state == CaseState::Closed {
                    case.reopen(self.now(), Reappeared::Data)
                }
            };
            self.state.change(&late, reopen).await?;
            self.revive_retention(source, &restored.ids, Proof::Distinctive).await?;
            if restored.ids.len() == MOST_SUBJECTS {
                after = restored.last;
            }
        }
        let pause = start.elapsed().checked_sub(ALLOWANCE).map(|excess| excess * PAUSE_FACTOR);
        let next = Position {
            after,
            not_before: pause.and_then(|pause| self.now().checked_add(pause).ok()),
        };
        if next == position { Ok(()) } else { self.state.set_bookmark(BOOKMARK, &next).await }
    }

    /// Makes due again the ended retention periods of these cases whose rows are there. Returns the
    /// cases that have any.
    pub async fn revive_retention(
        self,
        source: &mut dyn AccountSource,
        cases: &[String],
        proof: Proof,
    ) -> Result<Vec<String>> {
        let ended = self.state.expired_rows(cases).await?;
        let clocks = Vec::from_iter(ended.iter().map(|(_, clock)| clock));
        let mut back: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for ((case, clock), is_back) in
            ended.iter().zip(source.find_retained(self.plan, &clocks, proof).await?)
        {
            if is_back {
                back.entry(case.clone()).or_default().push(clock);
            }
        }
        if !back.is_empty() {
            let mut transaction = self.state.begin().await?;
            for (case, clocks) in &back {
                transaction.wake_retention(case, clocks, AT_ONCE).await?;
            }
            transaction.commit().await?;
        }
        Ok(back.into_keys().collect())
    }
}
