//! Decides whose account a key names now: a case's, or a later one's that got the same key.

use std::collections::{BTreeSet, HashMap};

use jiff::SignedDuration;
use oblivio_core::plan::Plan;
use oblivio_core::time::read_time;
use oblivio_core::value::Value;
use oblivio_sql::accounts::{self, Account, Identifier};
use oblivio_sql::{Note, Session, Subject};

use crate::case::{AccountKey, Case, CaseState};
use crate::error::{OrDatabase, Result};
use crate::journal::Journal;
use crate::outside::Party;
use crate::report::Report;
use crate::state::Standing;

pub(crate) struct Admitted {
    pub key: AccountKey,
    pub subject: Subject,
    /// The case that this account already has.
    pub case: Option<Case>,
    /// The number that the key's next case gets.
    pub generation: i64,
    pub obstacle: Option<Obstacle>,
    pub standing: Standing,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Obstacle {
    Ambiguous,
    NotAnAccount,
    /// The row that has the key is not the one that its case is about. The subject is then the case's.
    LaterAccount,
    /// The same, except that nothing tells.
    Doubt,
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
            Self::LaterAccount | Self::Doubt => format!(
                "this `{key}` has a case already, and the row that has it now is not known to be the \
                 same account; to erase this one too, give `erase` --new-account"
            ),
        }
    }
}

/// Which account is meant by a key.
#[derive(Clone, Copy)]
pub(crate) enum Meant<'a> {
    /// The one that has a case, if the key has one.
    Earlier,
    /// The one that has the key now.
    Present,
    /// The same, unless that may be the one whose case is still to erase it.
    Asker,
    /// For each key, that of this case.
    OfCase(&'a [String]),
}

impl Meant<'_> {
    pub fn new_account(is_meant: bool) -> Self {
        if is_meant { Self::Present } else { Self::Earlier }
    }
}

/// Reads what the database and the state know of each key.
pub(crate) async fn admit(
    session: &mut Session<'_>,
    journal: &Journal<'_>,
    keys: &[Value],
    meant: Meant<'_>,
) -> Result<Vec<Admitted>> {
    let plan = journal.plan;
    let accounts: Vec<_> = keys.iter().map(|key| AccountKey::new(plan, key)).collect();
    let canonical: Vec<_> = accounts.iter().map(|key| key.canonical.clone()).collect();
    let (mut cases, mut standings, mut notes) = (Vec::new(), Vec::new(), HashMap::new());
    if let Some(state) = journal.state {
        (cases, standings) =
            (state.cases_of(&canonical).await?, state.standings(&canonical).await?);
        let is_open =
            |case: &&Case| !matches!(case.state, CaseState::Unconfirmed | CaseState::Cancelled);
        let open: Vec<_> =
            cases.iter().flatten().filter(is_open).map(|case| case.id.clone()).collect();
        notes = state.notes_of(&open).await?;
    }
    cases.resize_with(keys.len(), Vec::new);
    standings.resize_with(keys.len(), Standing::default);

    // After the cases, or a row that someone erased in between would seem to be back.
    let rows = accounts::find(session, plan, journal, keys).await.or_database()?;
    let pairs: Vec<_> = keys.iter().zip(&rows).map(|(key, row)| (key, row.as_ref())).collect();
    let identifiers = accounts::identifiers(session, plan, journal, &pairs).await.or_database()?;
    session.rest().await.or_database()?;

    let found =
        accounts.into_iter().zip(rows).zip(identifiers).zip(cases.into_iter().zip(standings));
    let mut admitted = Vec::new();
    for (at, (((key, mut row), mut identifiers), (mut cases, standing))) in found.enumerate() {
        let generation = cases.last().map_or(0, |case| case.unsealed.generation + 1);
        cases.retain(|case| match meant {
            Meant::OfCase(ids) => case.id == ids[at],
            _ => case.state != CaseState::Cancelled,
        });
        let is_same = |case: &Case| match &row {
            Some(row) => is_same(
                plan,
                case,
                notes.get(&case.id).map_or(&[], Vec::as_slice),
                (row, &identifiers),
            ),
            None => Some(true),
        };
        let own = cases.iter().rposition(|case| is_same(case) == Some(true));
        let obstacle = match (&row, cases.last().filter(|_| own.is_none())) {
            (Some(row), _) if row.is_ambiguous => Some(Obstacle::Ambiguous),
            (Some(_), Some(last))
                if matches!(meant, Meant::Asker)
                    && last.state.is_leaving()
                    && is_same(last).is_none() =>
            {
                Some(Obstacle::Doubt)
            }
            (Some(_), Some(last)) if !matches!(meant, Meant::Present | Meant::Asker) => {
                Some(if is_same(last).is_none() { Obstacle::Doubt } else { Obstacle::LaterAccount })
            }
            // A tombstone or a suspended account may have stopped meeting the condition.
            (Some(row), _)
                if own.is_none() && !row.is_account && standing.suspension_of(row).is_none() =>
            {
                Some(Obstacle::NotAnAccount)
            }
            _ => None,
        };
        let mut case = own.map(|at| cases.swap_remove(at));
        if matches!(obstacle, Some(Obstacle::LaterAccount | Obstacle::Doubt)) {
            (row, identifiers, case) = (None, BTreeSet::new(), cases.pop());
        }
        let is_tombstone = row
            .as_ref()
            .zip(case.as_ref())
            .is_some_and(|(row, case)| is_tombstone(plan, case, (row, &identifiers)));
        if is_tombstone {
            identifiers.clear();
        }
        identifiers.extend(case.iter().flat_map(|case| case.identifiers.clone()));
        let suspension = row.as_ref().and_then(|row| standing.suspension_of(row));
        identifiers.extend(suspension.iter().flat_map(|suspension| suspension.identifiers.clone()));
        let lacks_choices = |case: &Case| {
            !case.keeps_choices && (case.state == CaseState::Closed || case.returns > 0)
        };
        let subject = Subject {
            key: key.value.clone(),
            suspended: suspension.map(|suspension| suspension.cells.clone()).unwrap_or_default(),
            erased_at: case.as_ref().and_then(|case| case.erased_at),
            lacks_choices: case.as_ref().is_some_and(lacks_choices)
                && (row.is_none() || is_tombstone),
            is_closed: case.as_ref().is_some_and(|case| case.state == CaseState::Closed)
                && (row.is_none() || is_tombstone),
            row,
            is_tombstone,
            identifiers: Vec::from_iter(identifiers),
            notes: case.as_ref().and_then(|case| notes.remove(&case.id)).unwrap_or_default(),
            residue: case.as_ref().map(Case::known_residue).unwrap_or_default(),
        };
        admitted.push(Admitted { key, subject, case, generation, obstacle, standing });
    }
    Ok(admitted)
}

/// Admits the accounts of these cases.
pub(crate) async fn admit_cases(
    session: &mut Session<'_>,
    journal: &Journal<'_>,
    cases: &[Case],
) -> Result<Vec<Admitted>> {
    let (keys, ids): (Vec<_>, Vec<_>) =
        cases.iter().map(|case| (case.key.value.clone(), case.id.clone())).unzip();
    admit(session, journal, &keys, Meant::OfCase(&ids)).await
}

type Present<'a> = (&'a Account, &'a BTreeSet<Identifier>);

/// Whether a row is the account that `case` is about. `None` if nothing tells.
fn is_same(plan: &Plan, case: &Case, notes: &[Note], (row, identifiers): Present) -> Option<bool> {
    let (fingerprint, state) = (&case.fingerprint, case.state);
    if plan.subject.erase_recreated && matches!(state, CaseState::Erasing | CaseState::Settling) {
        return Some(true);
    }
    let doubt = fingerprint.is_key_reused.then_some(false);
    let never_left = state == CaseState::Erasing
        && fingerprint.had_row
        && !notes.iter().any(|note| note.is_of_departure(plan));
    // Where Oblivio has not taken the row, it is either the same or the application's doing.
    let is_untaken = matches!(state, CaseState::Pending | CaseState::Unconfirmed) || never_left;
    match (fingerprint.has_created(&row.created), fingerprint.has_any(identifiers)) {
        (Some(true), Some(false)) if !is_untaken && may_follow(case, row) => doubt,
        (Some(false), Some(true)) if is_untaken && state != CaseState::Unconfirmed => doubt,
        (Some(is_same), _) => Some(is_same),
        (None, Some(true)) => Some(true),
        (None, Some(false)) if is_untaken || plan.leaves_tombstone() => doubt,
        (None, Some(false)) => Some(false),
        (None, None) if is_untaken => Some(true),
        (None, None) if plan.leaves_tombstone() && row.looks_erased => Some(true),
        (None, None) => doubt,
    }
}

/// Whether an account made after the erasure could have this `created`, which may be only a day.
fn may_follow(case: &Case, row: &Account) -> bool {
    let Some((created, began)) = read_time(&row.created).zip(case.began_at) else { return false };
    let is_day = created.as_second() % (24 * 3600) == 0;
    began.duration_since(created) < SignedDuration::from_secs(if is_day { 48 * 3600 } else { 1 })
}

fn is_tombstone(plan: &Plan, case: &Case, (row, identifiers): Present) -> bool {
    // The application may have edited it. Only a restore undoes all of it, or brings a name back;
    // one column with someone else's address in it is an edit as likely as not.
    let has_name = case.fingerprint.has_any(identifiers) == Some(true);
    let is_undone =
        row.looks_untouched && (plan.subject.tombstone.len() > 1 || identifiers.is_empty());
    plan.leaves_tombstone()
        && case.state.is_erased()
        && (row.looks_erased || !(is_undone || has_name))
}

impl Admitted {
    /// The subject for a group. Its notes, which can be many, move there.
    pub fn take_subject(&mut self) -> Subject {
        let notes = std::mem::take(&mut self.subject.notes);
        Subject { notes, ..self.subject.clone() }
    }

    pub fn state(&self) -> Option<CaseState> {
        self.case.as_ref().map(|case| case.state)
    }

    /// The member at `subject` in its group, as the outside steps see it.
    pub fn party(&self, subject: usize) -> Party {
        match &self.case {
            Some(case) => case.party(subject),
            None => Party::new(subject, uuid::Uuid::new_v4().to_string()),
        }
    }

    pub fn case_id(&self) -> Option<String> {
        self.case.as_ref().map(|case| case.id.clone())
    }

    /// Whether the row that has the key is not known to be this account's.
    pub fn is_key_taken(&self) -> bool {
        matches!(self.obstacle, Some(Obstacle::LaterAccount | Obstacle::Doubt))
    }

    /// Whether the account was erased, and its row is there again.
    pub fn is_back(&self) -> bool {
        self.state().is_some_and(CaseState::is_erased)
            && self.subject.row.is_some()
            && !self.subject.is_tombstone
    }

    /// Why it may not be erased now, whatever the rules say.
    pub fn refusal(&self, plan: &Plan) -> Option<String> {
        let reason = self
            .standing
            .hold
            .as_ref()
            .map(|hold| hold.origin.reason.as_deref().unwrap_or_default());
        let held = reason.map(|reason| {
            format!("it is under a legal hold ({reason}); `oblivio hold lift` ends that")
        });
        self.obstacle.map(|obstacle| obstacle.explain(plan)).or(held)
    }

    pub fn describe(&self, report: &mut Report) {
        if self.subject.is_tombstone
            && self.subject.row.as_ref().is_some_and(|row| !row.looks_erased)
        {
            report.warnings.push(
                "the tombstone was changed since it was written, and is left alone".to_owned(),
            );
        }
        (report.case, report.state) = (self.case_id(), self.state());
    }
}
