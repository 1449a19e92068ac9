//! Finds out what became of an erasure in the caller's transaction.

use oblivio_core::value::Key;
use oblivio_sql::{Ending, Session};

use super::{Job, Stall};
use crate::admit::{Obstacle, admit_cases};
use crate::case::{AttentionKind, Case, CaseState, Duty, Origin, Within};
use crate::error::{OrDatabase, Result};

pub(crate) const STILL_OPEN: &str =
    "it is being erased in a transaction that is still open; run this again when that has ended";

const UNCLEAR: &str = "a row with other identifiers has the account's key, so it is not known whether the application's transaction committed; `accept` says that it did, and `cancel` that it did not";

impl Job<'_> {
    /// Confirms whatever is unconfirmed about these keys.
    pub async fn confirm_keys(self, session: &mut Session<'_>, keys: &[Key]) -> Result<()> {
        self.confirm(session, &self.state.cases_of(keys).await?.concat()).await
    }

    /// Lets each erasure count if its transaction has committed, and forgets it after a rollback.
    ///
    /// The rows are the evidence. A transaction can commit after undoing part of itself.
    pub async fn confirm(self, session: &mut Session<'_>, cases: &[Case]) -> Result<()> {
        for (case, within) in cases.iter().filter_map(|case| Some((case, case.within.as_ref()?))) {
            let ending = session
                .ending(&within.transaction, self.plan, &case.key.value)
                .await
                .or_database()?;
            let has_ended = ending != Ending::Open;
            let member =
                admit_cases(session, &self.journal(), std::slice::from_ref(case)).await?.remove(0);
            let is_key_taken = member.is_key_taken();
            let is_erased = match member.obstacle {
                _ if ending == Ending::RolledBack => false,
                // The row is no tombstone, and a commit would have left one.
                Some(Obstacle::Doubt) if self.plan.leaves_tombstone() => false,
                Some(Obstacle::Doubt) if has_ended => {
                    self.stall(&[Stall::new(case, AttentionKind::Doubt, UNCLEAR)]).await?;
                    continue;
                }
                _ => member
                    .subject
                    .row
                    .is_none_or(|row| self.plan.leaves_tombstone() && row.looks_erased),
            };
            self.conclude(&case.id, &within.attempt, has_ended.then_some(is_erased), is_key_taken)
                .await?;
            if has_ended && is_erased {
                session
                    .scrub()
                    .await
                    .or_database()?
                    .into_iter()
                    .for_each(|warning| self.oblivio.warn(warning));
            }
        }
        Ok(())
    }

    /// Records that an attempt has committed or has not; `None` if it is still open.
    pub async fn conclude(
        self,
        id: &str,
        attempt: &str,
        has_committed: Option<bool>,
        is_key_taken: bool,
    ) -> Result<()> {
        let (ids, now) = ([id.to_owned()], self.oblivio.now());
        let mut transaction = self.state.begin().await?;
        let case = transaction.lock(&ids).await?.remove(0);
        let Some(mut case) = case
            .filter(|case| case.within.as_ref().is_some_and(|within| within.attempt == attempt))
        else {
            return transaction.commit().await;
        };
        match (has_committed, case.within.take_if(|_| has_committed.is_some())) {
            (Some(true), Some(Within { changes, notes, clocks, records, .. })) => {
                case.is_key_taken = is_key_taken;
                case.begin(
                    now,
                    Some("the application erased it in a transaction of its own"),
                    &Origin::default(),
                );
                if self.plan.outlets.is_empty() {
                    case.fulfil(now, Duty::Suspend, "the account ended with that transaction");
                    case.fulfil(now, Duty::Revoke, "its sessions ended with that transaction");
                    case.settle(now, &changes, self.oblivio.config.policy.lifecycle.token_lifetime);
                } else {
                    // The worker takes the steps outside the database.
                    case.owes.remove(&Duty::BeforeErase);
                    case.end_pass(&changes);
                }
                transaction.add_notes(&of_case(id, notes)).await?;
                transaction.start_clocks(&of_case(id, clocks)).await?;
                transaction.add_records(&of_case(id, records)).await?;
                transaction.note_revocations(&[&case.key.canonical], now).await?;
            }
            (Some(_), _) if case.state == CaseState::Unconfirmed => {
                transaction.withdraw(&ids).await?;
                return transaction.commit().await;
            }
            (Some(_), _) => {
                case.release_from(AttentionKind::Doubt);
                case.schedule();
            }
            (None, _) => case.wake_at = Some(now),
        }
        transaction.update(vec![&mut case]).await?;
        transaction.commit().await
    }
}

fn of_case<T>(id: &str, items: Vec<T>) -> Vec<(String, T)> {
    items.into_iter().map(|item| (id.to_owned(), item)).collect()
}
