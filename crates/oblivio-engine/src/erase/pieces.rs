//! Work whose parts do not depend on each other, in short transactions.

use super::Stop;
use super::apply::Unit;
use super::marked::Marked;
use super::survey::Seeds;
use super::throttle::Pace;
use super::transact::{Ended, Runner};
use crate::group::Owner;
use crate::session::Session;

impl Runner<'_, '_> {
    /// Carries out `items`, and notes the first that is refused or fails for each subject. That
    /// subject's other items are still tried.
    pub(super) async fn in_pieces<T: Copy>(
        &mut self,
        session: &mut Session<'_>,
        planned: &Marked,
        mut items: Vec<(Owner, T)>,
        seeds: fn(Vec<T>) -> Seeds,
    ) {
        let mut pace = Pace::new(&self.group.plan.throttle);
        while !items.is_empty() {
            let piece = &items[items.len().saturating_sub(pace.rows)..];
            let unit = Unit::Whole(seeds(piece.iter().map(|(_, item)| *item).collect()));
            let (stop, is_general) = match self.transact(session, planned, &unit).await {
                Ok(Ended::Committed(elapsed)) => {
                    items.truncate(items.len() - piece.len());
                    pace.took(elapsed);
                    continue;
                }
                Ok(Ended::Refused(refusals)) => {
                    (Stop::Refused(refusals.into_values().next().unwrap_or_default()), false)
                }
                Err(error) => {
                    let is_general = error.kind.is_general();
                    (Stop::Failed(error), is_general)
                }
            };
            // It is not known which item is at fault until it is alone.
            if piece.len() > 1 && !is_general {
                pace.rows = piece.len() / 2;
                continue;
            }
            for (owner, _) in items.split_off(if is_general { 0 } else { items.len() - 1 }) {
                self.stopped.entry(owner).or_insert_with(|| stop.clone());
            }
        }
    }
}
