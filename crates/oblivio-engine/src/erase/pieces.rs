//! Work whose parts do not depend on each other, in short transactions.

use oblivio_db::Sessions;

use super::Stop;
use super::apply::Unit;
use super::throttle::BatchSizer;
use super::transact::{Attempt, Runner};
use crate::stored::SubjectIndex;
use crate::traverse::{BatchInput, RowPlan};

impl Runner<'_, '_> {
    /// Carries out `items`, and notes the first that is refused or fails for each subject. That
    /// subject's other items are still tried.
    pub(super) async fn in_batches<T: Copy>(
        &mut self,
        session: &mut Sessions<'_>,
        planned: &RowPlan,
        mut items: Vec<(SubjectIndex, T)>,
        input: fn(Vec<T>) -> BatchInput,
    ) {
        let mut sizer = BatchSizer::new(&self.group.plan.throttle);
        while !items.is_empty() {
            let piece = &items[items.len().saturating_sub(sizer.rows)..];
            let unit = Unit::Whole(input(piece.iter().map(|(_, item)| *item).collect()));
            let (stop, is_general) = match self.transact(session, planned, &unit).await {
                Ok(Attempt::Committed(cost)) => {
                    items.truncate(items.len() - piece.len());
                    sizer.took(cost.time);
                    continue;
                }
                Ok(Attempt::TooLarge) => unreachable!("the input has no limit"),
                Ok(Attempt::Refused(refusals)) => {
                    let first = refusals.into_values().next();
                    (Stop::Refused(first.expect("a refused unit has a refusal")), false)
                }
                Err(error) => {
                    let is_general = error.kind.is_general();
                    (Stop::Failed(error), is_general)
                }
            };
            // It is not known which item is at fault until it is alone.
            if piece.len() > 1 && !is_general {
                sizer.rows = piece.len() / 2;
                continue;
            }
            for (owner, _) in items.split_off(if is_general { 0 } else { items.len() - 1 }) {
                self.stopped.entry(owner).or_insert_with(|| stop.clone());
            }
        }
    }
}
