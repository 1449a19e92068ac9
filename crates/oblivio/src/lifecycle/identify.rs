//! Decides whose account an id names now: a case's, or a later one's that got the same id.

use std::collections::{BTreeSet, HashMap};

use oblivio_core::plan::Plan;
use oblivio_core::refusal::Refusal;
use oblivio_core::value::Value;
use oblivio_engine::Identifier;
use oblivio_engine::Subject;
use oblivio_engine::accounts::{Account, SuspendedCell};

use crate::case::{AccountId, Case, CaseState, OwedStep, Restrictions, RowEvidence};
use crate::error::{Answer, Result};
use crate::external::ExternalProgress;
use crate::journal::Journal;
use crate::report::Report;
use crate::source::AccountSource;

/// What the database and the state know of one account id.
pub(crate) struct ResolvedAccount {
    pub key: AccountId,
    pub subject: Subject,
    /// The case that this account already has.
    pub case: Option<Case>,
    /// The number that the id's next case gets.
    pub generation: i64,
    pub obstacle: Option<Obstacle>,
    pub restrictions: Restrictions,
    /// What the row shows of an erasure in the caller's transaction that is yet to be confirmed,
    /// if that was to leave a tombstone.
    pub evidence: Option<RowEvidence>,
}

/// Why the row that has the id cannot be taken for the account.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Obstacle {
    Ambiguous,
    NotAnAccount,
    /// The row that has the id is not the one that its case is about. The subject is then the
    /// case's.
    LaterAccount,
    /// It is unknown whether the row that has the id is the case's account.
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
                "this `{key}` has a case already, and the row that has it now is not known to be \
                 the same account; to erase this one too, give `erase` --new-account"
            ),
        }
    }
}

/// Which account is meant by an id.
#[derive(Clone, Copy)]
pub(crate) enum AccountChoice<'a> {
    /// The one that has a case, if the id has one.
    Earlier,
    /// The one that has the id now.
    Present,
    /// The same, unless that may be the one whose case is still to erase it.
    Requester,
    /// For each id, that of this case.
    OfCase(&'a [String]),
}

impl AccountChoice<'_> {
    pub fn new_account(is_meant: bool) -> Self {
        if is_meant { Self::Present } else { Self::Earlier }
    }
}

/// Reads what the database and the state know of each id.
pub(crate) fn identify<'a>(
    source: &'a mut dyn AccountSource,
    journal: &'a Journal<'_>,
    keys: &'a [Value],
    choice: AccountChoice<'a>,
) -> Answer<'a, Vec<ResolvedAccount>> {
    Box::pin(async move {
        let plan = journal.plan;
        let accounts: Vec<_> = keys.iter().map(|key| AccountId::new(plan, key)).collect();
        let canonical: Vec<_> = accounts.iter().map(|key| key.canonical.clone()).collect();
        let (mut cases, mut restrictions, mut notes) = (Vec::new(), Vec::new(), HashMap::new());
        if let Some(state) = journal.state {
            (cases, restrictions) =
                (state.cases_of(&canonical).await?, state.restrictions(&canonical).await?);
            let is_open =
                |case: &&Case| !matches!(case.state, CaseState::Unconfirmed | CaseState::Cancelled);
            let open: Vec<_> =
                cases.iter().flatten().filter(is_open).map(|case| case.id.clone()).collect();
            notes = state.notes_of(&open).await?;
        }
        cases.resize_with(keys.len(), Vec::new);
        restrictions.resize_with(keys.len(), Restrictions::default);

        // After the cases, or a row that someone erased in between would seem to be back.
        let rows = source.find(journal, keys).await?;
        let pairs: Vec<_> = keys.iter().zip(&rows).map(|(key, row)| (key, row.as_ref())).collect();
        let identifiers = source.identifiers(journal, &pairs).await?;
        let mut evidence = vec![None; keys.len()];
        for (at, (row, cases)) in rows.iter().zip(&cases).enumerate() {
            let within = cases.iter().rev().find_map(|case| case.within.as_ref());
            if let Some((row, within)) =
                row.as_ref().zip(within).filter(|_| plan.leaves_tombstone())
            {
                evidence[at] =
                    Some(within.evidence(row, &source.tombstone_cells(journal, row).await?));
            }
        }
        source.end_read().await?;

        let found = accounts
            .into_iter()
            .zip(rows)
            .zip(identifiers)
            .zip(cases.into_iter().zip(restrictions));
        let mut resolved = Vec::new();
        for (at, (((key, mut row), mut identifiers), (mut cases, restrictions))) in
            found.enumerate()
        {
            let generation = cases.last().map_or(0, |case| case.generation + 1);
            // Each of a guest's cases has noted its own rows, and a restore may bring back any of them.
            let earlier = cases.iter().filter(|case| key.is_guest() && case.has_closed_before());
            let earlier = earlier.filter_map(|case| notes.get(&case.id)).flatten();
            let guest_rows = Vec::from_iter(earlier.filter(|note| note.permanent).cloned());
            cases.retain(|case| match choice {
                AccountChoice::OfCase(ids) => case.id == ids[at],
                // What a guest has written since their case closed is for a new one.
                _ if key.is_guest() && case.has_closed_before() => false,
                _ => case.state != CaseState::Cancelled,
            });
            let is_same = |case: &Case| match &row {
                Some(row) => {
                    let notes = notes.get(&case.id).map_or(&[][..], Vec::as_slice);
                    case.is_about(plan, notes, row, &identifiers)
                }
                None => Some(true),
            };
            let own = cases.iter().rposition(|case| is_same(case) == Some(true));
            let obstacle = match (&row, cases.last().filter(|_| own.is_none())) {
                (Some(row), _) if row.is_ambiguous => Some(Obstacle::Ambiguous),
                (Some(_), Some(last))
                    if matches!(choice, AccountChoice::Requester)
                        && last.state.is_leaving()
                        && is_same(last).is_none() =>
                {
                    Some(Obstacle::Doubt)
                }
                (Some(_), Some(last))
                    if !matches!(choice, AccountChoice::Present | AccountChoice::Requester) =>
                {
                    Some(if is_same(last).is_none() {
                        Obstacle::Doubt
                    } else {
                        Obstacle::LaterAccount
                    })
                }
                // A tombstone or a suspended account may have stopped meeting the condition.
                (Some(row), _)
                    if own.is_none()
                        && !row.is_account
                        && restrictions.suspension_of(row).is_none() =>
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
                .is_some_and(|(row, case)| case.is_tombstone(plan, row, &identifiers));
            if is_tombstone {
                identifiers.clear();
            }
            identifiers.extend(case.iter().flat_map(|case| case.identifiers.clone()));
            let traces = case.as_ref().map(|case| case.traces.clone()).unwrap_or_default();
            identifiers.extend(Identifier::among(plan, &traces));
            let suspension = row.as_ref().and_then(|row| restrictions.suspension_of(row));
            identifiers
                .extend(suspension.iter().flat_map(|suspension| suspension.identifiers.clone()));
            let has_closed_before = case.as_ref().is_some_and(Case::has_closed_before);
            let mut own_notes =
                case.as_ref().and_then(|case| notes.remove(&case.id)).unwrap_or_default();
            own_notes.extend(guest_rows.into_iter().filter(|_| has_closed_before));
            let lacks_choices = |case: &Case| !case.keeps_choices && has_closed_before;
            let subject = Subject {
                key: key.value.clone(),
                suspended: suspension
                    .map(|suspension| suspension.cells.clone())
                    .unwrap_or_default(),
                erased_at: case.as_ref().and_then(|case| case.erased_at),
                lacks_choices: case.as_ref().is_some_and(lacks_choices)
                    && (row.is_none() || is_tombstone),
                is_closed: case.as_ref().is_some_and(|case| case.state == CaseState::Closed)
                    && (row.is_none() || is_tombstone),
                row,
                is_tombstone,
                identifiers: Vec::from_iter(identifiers),
                traces,
                notes: own_notes,
                has_closed_before,
                residue: case.as_ref().map(Case::known_residue).unwrap_or_default(),
            };
            resolved.push(ResolvedAccount {
                key,
                subject,
                case,
                generation,
                obstacle,
                restrictions,
                evidence: evidence[at].filter(|_| obstacle != Some(Obstacle::LaterAccount)),
            });
        }
        Ok(resolved)
    })
}

pub(crate) async fn identify_one(
    source: &mut dyn AccountSource,
    journal: &Journal<'_>,
    id: &Value,
    choice: AccountChoice<'_>,
) -> Result<ResolvedAccount> {
    Ok(identify(source, journal, std::slice::from_ref(id), choice).await?.remove(0))
}

/// Identifies the accounts of these cases.
pub(crate) async fn identify_cases(
    source: &mut dyn AccountSource,
    journal: &Journal<'_>,
    cases: &[Case],
) -> Result<Vec<ResolvedAccount>> {
    let (keys, ids): (Vec<_>, Vec<_>) =
        cases.iter().map(|case| (case.key.value.clone(), case.id.clone())).unzip();
    identify(source, journal, &keys, AccountChoice::OfCase(&ids)).await
}

impl ResolvedAccount {
    /// The subject for a group. Its notes, which can be many, move there.
    pub fn take_subject(&mut self) -> Subject {
        let notes = std::mem::take(&mut self.subject.notes);
        Subject { notes, ..self.subject.clone() }
    }

    pub fn state(&self) -> Option<CaseState> {
        self.case.as_ref().map(|case| case.state)
    }

    /// Its progress in the stores and at the providers, at this position in its group.
    pub fn external(&self, position: usize) -> ExternalProgress {
        ExternalProgress::new(position, &self.key, self.case.as_ref())
    }

    /// Its row and what suspending overwrote there, if it is suspended.
    pub fn suspended_row(&self) -> Option<(&Account, &[SuspendedCell])> {
        let row = self.subject.row.as_ref()?;
        Some((row, &self.restrictions.suspension_of(row)?.cells))
    }

    pub fn owes(&self, step: OwedStep) -> bool {
        self.case.as_ref().is_some_and(|case| case.owes.contains(&step))
    }

    pub fn owes_access(&self) -> bool {
        self.case.as_ref().is_some_and(Case::owes_access)
    }

    pub fn case_id(&self) -> Option<String> {
        self.case.as_ref().map(|case| case.id.clone())
    }

    /// Whether the row that has the id is not known to be this account's.
    pub fn is_key_taken(&self) -> bool {
        matches!(self.obstacle, Some(Obstacle::LaterAccount | Obstacle::Doubt))
    }

    /// Whether its row is the tombstone of an erasure that is yet to be confirmed.
    pub fn shows_commit(&self) -> bool {
        self.evidence == Some(RowEvidence::Erased)
    }

    /// Whether the account was erased, and its row is there again.
    pub fn is_back(&self) -> bool {
        self.state().is_some_and(CaseState::is_erased)
            && self.subject.row.is_some()
            && !self.subject.is_tombstone
    }

    /// Why it may not be erased now, whatever the rules say.
    pub fn refusal(&self, plan: &Plan) -> Option<String> {
        let held = self.restrictions.hold.as_ref().map(|hold| {
            let reason = hold.origin.reason.clone().unwrap_or_default();
            Refusal::HeldWithReason { reason }.to_string()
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
        (report.case, report.state, report.is_guest) =
            (self.case_id(), self.state(), self.key.is_guest());
    }
}
