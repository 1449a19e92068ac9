//! Gives the application its turn, `before_erase`, while the rows still exist.

use futures_util::future::join_all;
use jiff::Timestamp;

use super::pass::Pass;
use crate::case::{Case, Event, EventKind, OwedStep};
use crate::delivery::run_before_erase;
use crate::error::{Cause, Error, Result};

const CLEAN_UPS_AT_ONCE: usize = 8;

impl Pass<'_> {
    pub(super) fn owing_a_clean_up(&self) -> Vec<usize> {
        let owes = |case: &Case| {
            case.owes.contains(&OwedStep::BeforeErase) && !case.is_key_taken && !case.key.is_guest()
        };
        let mut owing = self.live();
        owing.retain(|at| {
            self.step.context.has_clean_up()
                && self.members[*at].account.case.as_ref().is_some_and(owes)
        });
        owing
    }

    /// Runs `before_erase`. Returns the members for which it failed.
    pub(super) async fn clean_up(&mut self, owing: Vec<usize>) -> Result<Vec<(usize, Error)>> {
        let (step, mut failures) = (self.step, Vec::new());
        let owing: Vec<_> = owing
            .into_iter()
            .filter_map(|at| Some((at, self.members[at].account.case.as_ref()?)))
            .collect();
        // What happened earlier is told first, if the application is listening.
        step.send_events(&Vec::from_iter(owing.iter().map(|(_, case)| case.key.canonical.clone())))
            .await;
        for owing in owing.chunks(CLEAN_UPS_AT_ONCE) {
            let events: Vec<_> =
                owing.iter().map(|(_, case)| clean_up_event(case, step.now())).collect();
            let results = match step.journal().ensure_running() {
                Err(stopped) => vec![Err(stopped); events.len()],
                Ok(()) => {
                    join_all(events.iter().map(|event| run_before_erase(step.context, event))).await
                }
            };
            let mut done = Vec::new();
            for ((at, case), result) in owing.iter().zip(results) {
                match result {
                    Ok(()) => done.push(case.id.clone()),
                    Err(error) if error.cause == Cause::Interrupted => failures.push((*at, error)),
                    Err(error) => failures.push((
                        *at,
                        Error::failed(format!("`before_erase` did not succeed: {error}")),
                    )),
                }
            }
            step.state
                .change(&done, |_, case| {
                    case.complete(step.now(), OwedStep::BeforeErase, "the application cleaned up")
                })
                .await?;
        }
        Ok(failures)
    }
}

fn clean_up_event(case: &Case, now: Timestamp) -> Event {
    let id = format!("{}-before-erase-{}", case.id, case.returns);
    Event { id, ..Event::new(EventKind::BeforeErase, now, &case.key, Some(&case.id)) }
}
