//! Finds out what became of an erasure in the caller's transaction.

use oblivio_core::value::Key;
use oblivio_db::TransactionState;

use super::identify::{Obstacle, ResolvedAccount, identify_cases};
use super::{StepContext, Wait};
use crate::case::{AttentionKind, Case, CaseState, Origin, OwedStep, RowEvidence, Within};
use crate::error::Result;
use crate::source::AccountSource;

const UNCLEAR: &str = "the row with the account's id has changed, so it is not known whether the \
    application's transaction committed; `accept` says that it did, and `cancel` that it did not";

/// What became of an erasure in the caller's transaction.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum AttemptOutcome {
    Open,
    Committed { is_key_taken: bool },
    RolledBack,
}

impl StepContext<'_> {
    /// Confirms whatever is unconfirmed about these ids.
    pub async fn confirm_keys(self, source: &mut dyn AccountSource, keys: &[Key]) -> Result<()> {
        self.confirm(source, &self.state.cases_of(keys).await?.concat()).await
    }

    /// Lets each erasure count if its transaction has committed, and forgets it after a rollback.
    pub async fn confirm(self, source: &mut dyn AccountSource, cases: &[Case]) -> Result<()> {
        for (case, within) in cases.iter().filter_map(|case| Some((case, case.within.as_ref()?))) {
            let ending =
                source.transaction_outcome(self.plan, &within.transaction, &case.key.value).await?;
            let member = identify_cases(source, &self.journal(), std::slice::from_ref(case))
                .await?
                .remove(0);
            let Some(seen) = judge(within, ending, &member) else {
                self.record_waits(&[Wait::new(case, AttentionKind::Doubt, UNCLEAR)]).await?;
                continue;
            };
            self.conclude(&case.id, &within.attempt, seen).await?;
            if matches!(seen, AttemptOutcome::Committed { .. }) {
                self.purge_deleted_data(source).await?;
            }
        }
        Ok(())
    }

    /// Records what became of an attempt.
    pub async fn conclude(self, id: &str, attempt: &str, seen: AttemptOutcome) -> Result<()> {
        let (ids, now) = ([id.to_owned()], self.now());
        let mut transaction = self.state.begin().await?;
        let case = transaction.lock(&ids).await?.remove(0);
        let Some(mut case) = case
            .filter(|case| case.within.as_ref().is_some_and(|within| within.attempt == attempt))
        else {
            return transaction.commit().await;
        };
        match (seen, case.within.take_if(|_| seen != AttemptOutcome::Open)) {
            (
                AttemptOutcome::Committed { is_key_taken },
                Some(Within { changes, notes, clocks, records, ended_at, .. }),
            ) => {
                // Whoever has got the id since then may have signed in, and must stay so.
                let now = ended_at.filter(|_| is_key_taken).unwrap_or(now);
                case.is_key_taken = is_key_taken;
                case.begin(
                    now,
                    Some("the application erased it in a transaction of its own"),
                    &Origin::default(),
                );
                if self.plan.outlets.is_empty() && self.context.policy().databases.is_empty() {
                    case.complete(
                        now,
                        OwedStep::Suspend,
                        "the account ended with that transaction",
                    );
                    case.complete(
                        now,
                        OwedStep::Revoke,
                        "its sessions ended with that transaction",
                    );
                    case.settle(now, &changes, self.context.policy().lifecycle.token_lifetime);
                } else {
                    // The worker takes the steps outside the main database.
                    case.owes.remove(&OwedStep::BeforeErase);
                    case.end_pass(&changes);
                }
                transaction.add_notes(&of_case(id, notes)).await?;
                transaction.start_retention(&of_case(id, clocks)).await?;
                transaction.add_records(&of_case(id, records)).await?;
                transaction.note_revocations(&[&case.key.canonical], now).await?;
            }
            (AttemptOutcome::Open, _) => case.wake_at = Some(now),
            _ if case.state == CaseState::Unconfirmed => {
                transaction.withdraw(&ids).await?;
                return transaction.commit().await;
            }
            _ => {
                case.release_from(AttentionKind::Doubt);
                case.schedule();
            }
        }
        transaction.update(vec![&mut case]).await?;
        transaction.commit().await
    }
}

/// `None` if only an operator can tell.
fn judge(
    within: &Within,
    ending: TransactionState,
    member: &ResolvedAccount,
) -> Option<AttemptOutcome> {
    let evidence = member.evidence.unwrap_or(match (member.obstacle, &member.subject.row) {
        (Some(Obstacle::Doubt), _) => RowEvidence::Unclear,
        (_, Some(_)) => RowEvidence::Untouched,
        (_, None) => RowEvidence::Erased,
    });
    let committed = AttemptOutcome::Committed {
        is_key_taken: member.is_key_taken() && member.evidence.is_none(),
    };
    // A transaction can commit after undoing part of itself.
    let has_committed = ending == TransactionState::Committed && within.is_savepoint;
    match (ending, evidence) {
        (TransactionState::Open, _) => Some(AttemptOutcome::Open),
        (TransactionState::RolledBack, _) => Some(AttemptOutcome::RolledBack),
        (_, RowEvidence::Erased) => Some(committed),
        _ if within.is_accepted => Some(committed),
        // The application has saved a stale copy, or a restore has given the number to another transaction.
        (_, RowEvidence::Untouched) if has_committed => None,
        (_, RowEvidence::Untouched) => Some(AttemptOutcome::RolledBack),
        (_, RowEvidence::Unclear) => {
            (has_committed && member.evidence.is_some()).then_some(committed)
        }
    }
}

fn of_case<T>(id: &str, items: Vec<T>) -> Vec<(String, T)> {
    items.into_iter().map(|item| (id.to_owned(), item)).collect()
}
