//! Carries out the rules' `pause` for pending cases, and undoes it after a cancel.

use oblivio_engine::PausedRow;

use super::StepContext;
use crate::case::{Case, CaseState};
use crate::error::{Answer, Result};
use crate::source::{AccountGroup, AccountSource};

impl StepContext<'_> {
    /// `cases` has the id of the case of each member of `group`.
    pub(super) async fn pause(
        self,
        source: &mut dyn AccountSource,
        group: &mut AccountGroup<'_>,
        cases: &[String],
    ) -> Result<()> {
        // The rows are locked meanwhile. So a cancel either comes before this, or finds them in its case.
        let save = |paused: Vec<(usize, PausedRow)>| -> Answer<'_, bool> {
            Box::pin(async move {
                let mut rows = vec![Vec::new(); cases.len()];
                paused.into_iter().for_each(|(at, row)| rows[at].push(row));
                let mut transaction = self.state.begin().await?;
                let mut locked = transaction.lock(cases).await?;
                let is_pending = |case: &Option<Case>| {
                    case.as_ref().is_some_and(|it| it.state == CaseState::Pending)
                };
                if locked
                    .iter()
                    .zip(&rows)
                    .any(|(case, rows)| !rows.is_empty() && !is_pending(case))
                {
                    return transaction.commit().await.map(|()| false);
                }
                for (case, rows) in locked.iter_mut().zip(rows) {
                    case.iter_mut().for_each(|case| case.paused.extend(rows.iter().cloned()));
                }
                transaction.update(Vec::from_iter(locked.iter_mut().flatten())).await?;
                transaction.commit().await.map(|()| true)
            })
        };
        loop {
            // A window that has ended needs no pause, and its erasure must not wait for one that fails.
            for (at, case) in self.state.change(cases, |_, _| {}).await?.iter().enumerate() {
                if case.as_ref().is_none_or(|case| case.is_due(self.now())) {
                    group.withdraw(at);
                }
            }
            if source.pause(group, &save).await? {
                return Ok(());
            }
        }
    }

    /// Puts back what a cancelled case has paused. Returns a line for its history, if it has paused anything.
    pub(super) async fn resume(
        self,
        source: &mut dyn AccountSource,
        case: &Case,
    ) -> Result<Option<String>> {
        if case.paused.is_empty() {
            return Ok(None);
        }
        Ok(Some(match source.resume(self.plan, &case.paused).await? {
            0 => "put back the rows that were paused".to_owned(),
            changed => format!(
                "put back the rows that were paused, except in {changed} that someone has changed since"
            ),
        }))
    }
}
