//! Decides whose account a key names now: an erased one's, or a later one's that got the same key.

use std::collections::BTreeSet;

use oblivio_core::plan::Plan;
use oblivio_core::value::Value;
use oblivio_sql::accounts::{self, Account, Identifier};
use oblivio_sql::{Session, Subject};

use crate::error::{OrDatabase, Result};
use crate::journal::Journal;
use crate::report::{CaseState, Report};
use crate::state::{Case, Fingerprint, State};

pub(crate) struct Admitted {
    pub subject: Subject,
    /// The case that this account already has.
    pub case: Option<Case>,
    /// How many cases its key has had.
    pub generation: usize,
    pub obstacle: Option<Obstacle>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Obstacle {
    Ambiguous,
    NotAnAccount,
    /// The key was erased, and the row that has it now is not known to be that account's.
    /// The subject is then the erased account.
    LaterAccount,
}

impl Obstacle {
    pub fn explain(self, plan: &Plan) -> String {
        let key = plan.table(plan.subject.table).place(&[plan.subject.key]);
        match self {
            Self::Ambiguous => format!(
                "several rows have this `{key}`; name a unique column as `key` in [subject]"
            ),
            Self::NotAnAccount => {
                "the row is not an account: `when` in [subject] does not hold for it".to_owned()
            }
            Self::LaterAccount => format!(
                "this `{key}` was erased before, and the row that has it now is not known to be the \
                 same account; to erase this one too, give --new-account"
            ),
        }
    }
}

/// Reads what the database and the state know of each key.
pub(crate) async fn admit(
    session: &mut Session<'_>,
    journal: &Journal<'_>,
    keys: &[Value],
    new_account: bool,
) -> Result<Vec<Admitted>> {
    let plan = journal.plan;
    let rows = accounts::find(session, plan, journal, keys).await.or_database()?;
    let pairs: Vec<_> = keys.iter().zip(&rows).map(|(key, row)| (key, row.as_ref())).collect();
    let identifiers = accounts::identifiers(session, plan, journal, &pairs).await.or_database()?;
    session.rest().await.or_database()?;
    let mut earlier = match journal.state {
        Some(state) => state.cases_of(plan, keys).await?,
        None => Vec::new(),
    };
    earlier.resize_with(keys.len(), Vec::new);

    let mut admitted = Vec::new();
    for (((key, mut row), mut identifiers), mut cases) in
        keys.iter().zip(rows).zip(identifiers).zip(earlier)
    {
        let generation = cases.len();
        let own = match (&row, journal.state) {
            (Some(row), Some(state)) => {
                cases.iter().rposition(|case| is_same(plan, state, case, row, &identifiers))
            }
            _ => generation.checked_sub(1),
        };
        let obstacle = match &row {
            Some(row) if row.is_ambiguous => Some(Obstacle::Ambiguous),
            Some(_) if own.is_none() && generation > 0 && !new_account => {
                Some(Obstacle::LaterAccount)
            }
            // A tombstone or a suspended account may have stopped meeting the condition.
            Some(row) if own.is_none() && !row.is_account => Some(Obstacle::NotAnAccount),
            _ => None,
        };
        let mut case = own.map(|at| cases.swap_remove(at));
        if obstacle == Some(Obstacle::LaterAccount) {
            (row, identifiers, case) = (None, BTreeSet::new(), cases.pop());
        }
        let is_tombstone = match (&row, &case, journal.state) {
            (Some(row), Some(case), Some(state))
                if plan.leaves_tombstone() && case.state != CaseState::Erasing =>
            {
                // The application may have edited it. Only a restore undoes all of it, or brings a name back.
                let has_name = !case
                    .fingerprint
                    .identifiers
                    .is_disjoint(&Fingerprint::of(state, None, &identifiers).identifiers);
                // One column with someone else's address in it is an edit as likely as not.
                let is_undone = row.looks_untouched
                    && (plan.subject.tombstone.len() > 1 || identifiers.is_empty());
                row.looks_erased || !(is_undone || has_name)
            }
            _ => false,
        };
        if is_tombstone {
            identifiers.clear();
        }
        identifiers.extend(case.iter().flat_map(|case| case.identifiers.clone()));
        let notes = case.as_mut().map(|case| std::mem::take(&mut case.notes)).unwrap_or_default();
        let subject = Subject {
            key: key.clone(),
            row,
            is_tombstone,
            identifiers: Vec::from_iter(identifiers),
            notes,
        };
        admitted.push(Admitted { subject, case, generation, obstacle });
    }
    Ok(admitted)
}

fn is_same(
    plan: &Plan,
    state: &State,
    case: &Case,
    row: &Account,
    identifiers: &BTreeSet<Identifier>,
) -> bool {
    let now = Fingerprint::of(state, Some(row), identifiers);
    if let (Some(then), Some(now)) = (&case.fingerprint.created, &now.created) {
        return then == now;
    }
    let never_left = case.state == CaseState::Erasing
        && !case.notes.iter().any(|note| note.is_of_departure(plan));
    (plan.leaves_tombstone() && !row.looks_untouched)
        || (never_left && case.fingerprint.had_row)
        || !case.fingerprint.identifiers.is_disjoint(&now.identifiers)
}

impl Admitted {
    /// The subject for a group. Its notes, which can be many, move there.
    pub fn take_subject(&mut self) -> Subject {
        let notes = std::mem::take(&mut self.subject.notes);
        Subject { notes, ..self.subject.clone() }
    }

    pub fn describe(&self, report: &mut Report) {
        if self.subject.is_tombstone
            && self.subject.row.as_ref().is_some_and(|row| !row.looks_erased)
        {
            report.warnings.push(
                "the tombstone was changed since it was written, and is left alone".to_owned(),
            );
        }
        (report.case, report.state) =
            self.case.as_ref().map(|case| (case.id.clone(), case.state)).unzip();
    }
}
