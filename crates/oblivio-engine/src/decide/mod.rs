//! The executor: survey, then apply.
//!
//! A survey without locks makes the plan. Each write transaction then takes a part of that plan as
//! its seeds, surveys again with locks, and applies what it finds. For a small account that part
//! is the whole; for a large one it is a batch, and the account's own row comes last.

mod apply;
mod constraints;
mod early;
mod expiry;
pub(crate) mod marked;
pub(crate) mod marks;
mod pieces;
mod preview;
mod run;
mod schedule;
pub(crate) mod survey;
mod tally;
pub(crate) mod throttle;
mod transact;
mod trial;

pub(crate) use transact::{PATIENCE, WRITERS_TURN};

use std::collections::BTreeMap;

pub(crate) use apply::recount_statement;
pub use expiry::{Expired, Proof, rows_are_back};
use marked::{Ground, Marked};
pub use preview::{Preview, Step};
use survey::Survey;
pub use tally::{Changes, Counts};
pub(crate) use tally::{Tally, fingerprint};

use crate::error::{Error, Result};
use crate::group::{Group, Owner};
use crate::notes::Notes;
use crate::session::Session;

/// What erasing a group would do, and who is refused.
pub struct Decision {
    pub(crate) planned: Marked,
    /// What the conditions said.
    chosen: Notes,
    sizes: BTreeMap<Owner, usize>,
    refusals: BTreeMap<Owner, String>,
}

impl Decision {
    /// Why the subject at this position is refused, if it is.
    pub fn refusal(&self, subject: usize) -> Option<&str> {
        self.refusals.get(&(subject as Owner)).map(String::as_str)
    }

    /// Whether there is anything of this subject to change.
    pub fn has_work(&self, subject: usize) -> bool {
        self.sizes.contains_key(&(subject as Owner))
    }
}

/// Why an erasure stopped short.
#[derive(Clone, Debug)]
pub enum Stop {
    /// It was refused, and nothing of the subject changed.
    Refused(String),
    /// It failed. Running it again is safe.
    Failed(Error),
}

impl Group<'_> {
    /// Plans the erasure. Subjects that are refused leave the group. Changes nothing.
    pub async fn decide(&mut self, session: &mut Session<'_>) -> Result<Decision> {
        let mut refusals = BTreeMap::new();
        loop {
            let (mut planned, chosen) = self.survey(session, &self.owners()).await?;
            // In the caller's transaction a failure undoes everything, and so does no harm.
            if planned.refusals.is_empty() && !session.is_joined() {
                constraints::refuse_foreseen_failures(session, self.plan, &mut planned).await?;
            }
            let Some(((first, _), _)) = planned.refusals.first_key_value() else {
                self.counted_on = std::mem::take(&mut planned.counted_on);
                return Ok(Decision { sizes: planned.sizes(), planned, chosen, refusals });
            };
            // Those refused now stay, and may inherit or be the last account for the others.
            let heeded = (*first).max(Ground::Survivor);
            for ((_, owner), why) in
                planned.refusals.extract_if(.., |(ground, _), _| *ground <= heeded)
            {
                self.leaving[usize::from(owner)] = false;
                refusals.entry(owner).or_insert(why);
            }
        }
    }

    async fn survey(&self, session: &mut Session<'_>, owners: &[Owner]) -> Result<(Marked, Notes)> {
        let mut chosen = Notes::default();
        let mut survey = Survey::new(self, &mut chosen, None, true);
        survey.seed_subjects(session, owners).await?;
        let planned = survey.finish(session).await?;
        session.rest().await?;
        Ok((planned, chosen))
    }
}
