//! Looks for new rows that block a large account's erasure, before each of its transactions.

use std::time::{Duration, Instant};

use oblivio_core::plan::{Plan, ReferenceId};
use oblivio_core::policy::Action;
use oblivio_core::refusal::Refusal;
use oblivio_db::{Result, Sessions};

use crate::group::Group;
use crate::stored::SubjectIndex;
use crate::traverse::{Mode, Refusals};

/// A search that takes longer than this is not repeated before every transaction.
const LONGEST_SEARCH: Duration = Duration::from_millis(100);
/// It waits until the erasure has had this many times as long.
const WORK_PER_SEARCH: u32 = 2;

#[derive(Default)]
pub(super) struct BlockWatch {
    owner: Option<SubjectIndex>,
    /// Each reference with a `block` rule, and when it is next searched.
    due: Vec<(ReferenceId, Instant)>,
}

impl BlockWatch {
    /// From now on, watches this account or none.
    pub fn watch(&mut self, plan: &Plan, owner: Option<SubjectIndex>) {
        let blocking =
            (0..plan.references.len()).filter(|id| plan.references[*id].has(Action::Block));
        *self = Self { owner, due: blocking.map(|id| (id, Instant::now())).collect() };
    }

    pub async fn refusals(
        &mut self,
        session: &mut Sessions<'_>,
        group: &Group<'_>,
    ) -> Result<Refusals> {
        let Some(owner) = self.owner else { return Ok(Refusals::new()) };
        for (id, due) in self.due.iter_mut().filter(|(_, due)| *due <= Instant::now()) {
            let start = Instant::now();
            let mut refusals =
                group.plan_rows(session, Mode::Blocks(*id), &[owner]).await?.0.refusals;
            refusals.retain(|_, why| matches!(why, Refusal::Blocked { .. }));
            if !refusals.is_empty() {
                return Ok(refusals);
            }
            // On a distant server it is the round trips that take the time.
            if start.elapsed() > LONGEST_SEARCH + 10 * session.round_trip() {
                *due = Instant::now() + WORK_PER_SEARCH * start.elapsed();
            }
        }
        Ok(Refusals::new())
    }
}
