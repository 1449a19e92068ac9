//! `status`: where accounts and their cases stand. Changes nothing.

use std::collections::BTreeMap;

use jiff::Timestamp;
use oblivio_sql::Record;
use oblivio_sql::erase::Counts;
use serde::Serialize;

use crate::case::{Attention, AttentionKind, Case, CaseState, Duty, Happening, Scan};
use crate::error::{Error, ErrorKind, Result};
use crate::inspect::close;
use crate::keys::{Named, Whom};
use crate::outside::Outside;
use crate::report::Status;
use crate::revision::revision;
use crate::service::Oblivio;
use crate::state::{Hold, Standing, State};
use crate::time_check;

/// The most cases or records that one call returns.
const LONGEST_PAGE: usize = 1_000;

/// Where an account and its case stand, after whatever the call did.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Summary {
    /// Which of the given ids this is about, counted from 1.
    pub position: usize,
    /// The case, if there is one.
    pub case: Option<String>,
    /// Its state.
    pub state: Option<CaseState>,
    /// Whether this call changed anything. A repeated request or cancel does not.
    pub changed: bool,
    /// When it was opened.
    pub opened_at: Option<Timestamp>,
    /// When its cancel window ends.
    pub due_at: Option<Timestamp>,
    /// Whether a cancel is still taken: while it is pending, and after an erasure that failed with nothing lost.
    pub can_be_cancelled: bool,
    /// When the erasure began.
    pub began_at: Option<Timestamp>,
    /// When the rows were gone.
    pub erased_at: Option<Timestamp>,
    /// When it was closed or cancelled.
    pub closed_at: Option<Timestamp>,
    /// What happens next, and when.
    pub next: Option<String>,
    /// Why it cannot go on, if it cannot.
    pub attention: Option<Attention>,
    /// Whether the account is switched off.
    pub suspended: bool,
    /// When its sessions were last revoked.
    pub revoked_at: Option<Timestamp>,
    /// The hold on it, whose reason is not for the person's eyes.
    pub hold: Option<Hold>,
    /// Stands for its hold, its suspension and what its case waits for, as they are now: see
    /// [`Origin::if_revision`](crate::Origin::if_revision).
    pub revision: String,
    /// How many deliveries of events about it are outstanding.
    pub undelivered: u64,
    /// The counts so far, by table.
    pub tables: BTreeMap<String, Counts>,
    /// The spaces that the account has left, as `table:key`. They are not in the JSON.
    #[serde(skip)]
    pub spaces: Vec<String>,
    /// Those of them that had no member left.
    #[serde(skip)]
    pub empty_spaces: Vec<String>,
    /// What has been done in each store and at each provider.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub outside: BTreeMap<String, Outside>,
    /// The last search for residue.
    pub scan: Option<Scan>,
    /// All that happened, oldest first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub history: Vec<Happening>,
    /// Why the call was refused.
    pub refused: Option<String>,
    /// What failed.
    pub error: Option<String>,
    /// What else the operator should know.
    pub warnings: Vec<String>,
    /// `refused`, with all that is known of it.
    #[serde(skip)]
    pub(crate) refusal: Option<Error>,
}

impl Summary {
    /// How the call fared.
    pub fn status(&self) -> Status {
        match (&self.error, &self.refused) {
            (Some(_), _) => Status::Failed,
            (_, Some(_)) => Status::Refused,
            _ => Status::Done,
        }
    }

    /// For a call about one account, whose caller should not have to look for a refusal.
    pub(crate) fn only(mut all: Vec<Self>) -> Result<Self> {
        let summary = all.pop().unwrap_or_default();
        match (&summary.error, &summary.refused) {
            (Some(error), _) => Err(Error::failed(error).in_case(summary.case)),
            (_, Some(why)) => Err(summary.refusal.unwrap_or_else(|| Error::refused(why))),
            _ => Ok(summary),
        }
    }

    /// The refusal or the failure that it reports, as a call about one account would return it.
    pub fn into_result(self) -> Result<Self> {
        Self::only(vec![self])
    }

    /// Adds how the call ended: whether it changed anything, or why it stopped.
    pub(crate) fn end(&mut self, result: &Result<bool>) {
        match result {
            Ok(changed) => self.changed = *changed,
            Err(error) if error.kind() == ErrorKind::Refused => {
                (self.refused, self.refusal) = (Some(error.to_string()), Some(error.clone()))
            }
            Err(error) => self.error = Some(error.to_string()),
        }
    }

    fn of(position: usize, case: Option<Case>, standing: Standing, undelivered: u64) -> Self {
        let revision = revision(&standing, case.as_ref());
        let Standing { suspension, revoked_at, hold } = standing;
        let summary = Self {
            position: position + 1,
            suspended: suspension.is_some(),
            revoked_at,
            hold,
            revision,
            undelivered,
            ..Self::default()
        };
        let Some(case) = case else { return summary };
        Self {
            next: next(&case, summary.hold.is_some()),
            suspended: summary.suspended
                && !case.waits_for(AttentionKind::SwitchedOn)
                && !case.owes.contains(&Duty::Suspend),
            revoked_at: summary.revoked_at.filter(|_| !case.owes.contains(&Duty::Revoke)),
            can_be_cancelled: case.can_be_cancelled(),
            case: Some(case.id),
            state: Some(case.state),
            opened_at: Some(case.opened_at),
            due_at: Some(case.due_at),
            began_at: case.began_at,
            erased_at: case.erased_at,
            closed_at: case.closed_at,
            attention: case.attention,
            tables: case.changes.tables,
            spaces: case.changes.spaces.clone(),
            empty_spaces: case.changes.empty_spaces.clone(),
            outside: case.outside,
            scan: case.scan,
            history: case.history,
            ..summary
        }
    }

    pub(crate) async fn of_all(state: Option<&State>, named: Vec<Named>) -> Result<Vec<Self>> {
        let keys: Vec<_> = named.iter().map(|named| named.key.canonical.clone()).collect();
        let (standings, undelivered) = match state {
            Some(state) => (state.standings(&keys).await?, state.undelivered(&keys).await?),
            None => (vec![Standing::default(); keys.len()], vec![0; keys.len()]),
        };
        let all = named.into_iter().zip(standings).zip(undelivered);
        Ok(all
            .map(|((named, standing), undelivered)| {
                Self::of(named.position, named.case, standing, undelivered)
            })
            .collect())
    }
}

fn next(case: &Case, is_held: bool) -> Option<String> {
    Some(match (case.state, case.passes.as_slice()) {
        _ if case.within.is_some() => {
            "the worker finds out whether the application's transaction committed".to_owned()
        }
        _ if case.owes_access() => {
            "the worker suspends the account and revokes its sessions".to_owned()
        }
        _ if case.owes.contains(&Duty::Reinstate) => {
            "the worker switches the account on again".to_owned()
        }
        (CaseState::Pending | CaseState::Erasing | CaseState::Settling, _) if is_held => {
            "nothing is erased until the hold is lifted".to_owned()
        }
        (CaseState::Pending, _) if case.unstarted_window.is_some() => {
            "the worker starts the cancel window once the clocks agree".to_owned()
        }
        (CaseState::Erasing, _) if case.is_intact => {
            "the worker tries again; nothing is lost yet, so it can still be cancelled".to_owned()
        }
        (CaseState::Pending, _) => format!(
            "the worker erases it from {:.0} on; until then it can be cancelled",
            case.due_at
        ),
        (CaseState::Erasing, _) => {
            "the worker, or `oblivio erase`, finishes the erasure".to_owned()
        }
        (CaseState::Settling, [.., last]) => {
            format!("the worker erases it again, and closes it after {last:.0}")
        }
        (CaseState::Settling, []) => "the worker scans, and closes it if it is clean".to_owned(),
        _ => return None,
    })
}

/// Which cases [`Oblivio::cases`] lists.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct CaseFilter {
    /// Only those in one of these states, unless it is empty.
    pub states: Vec<CaseState>,
    /// Only those that need attention, or only those that do not.
    pub needs_attention: Option<bool>,
    /// Only those that come after this case, the last of the page before.
    pub after: Option<String>,
    /// How many at most. The default, and the most, is 1,000.
    pub limit: Option<usize>,
    /// Begins with the case that was opened last.
    pub newest_first: bool,
}

/// The state in figures.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Overview {
    /// How many cases are in each state.
    pub cases: BTreeMap<CaseState, u64>,
    /// How many deliveries of events are outstanding.
    pub undelivered: u64,
    /// Why a worker has stopped, if it has found that a clock is wrong.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub wrong_clock: Option<String>,
}

impl Oblivio {
    /// Where an account or a case stands.
    pub async fn status(&self, whom: impl Into<Whom>) -> Result<Summary> {
        let (whom, state) = ([whom.into()], State::open(self).await?);
        let named = self.resolve(state.as_deref(), &whom, |case| case.state.is_leaving()).await?;
        let mut summaries = Summary::of_all(state.as_deref(), named).await?;
        if let (Some(state), [summary]) = (&state, &mut summaries[..]) {
            summary.warnings.extend(time_check::recorded(state).await?);
        }
        close(state.as_deref()).await;
        Summary::only(summaries)
    }

    /// A page of cases, in the order of their opening. It does not say whose they are.
    pub async fn cases(&self, filter: &CaseFilter) -> Result<Vec<Summary>> {
        let Some(state) = State::open(self).await? else { return Ok(Vec::new()) };
        let limit = filter.limit.unwrap_or(LONGEST_PAGE).min(LONGEST_PAGE);
        let cases = state.list(filter, limit).await?;
        let named = cases.into_iter().enumerate().map(|(position, case)| Named {
            position,
            key: case.key.clone(),
            case: Some(case),
        });
        let mut summaries = Summary::of_all(Some(&state), named.collect()).await?;
        state.close().await;
        for summary in &mut summaries {
            (summary.hold, summary.history) = (None, Vec::new());
        }
        Ok(summaries)
    }

    /// Counts the cases.
    pub async fn overview(&self) -> Result<Overview> {
        let Some(state) = State::open(self).await? else { return Ok(Overview::default()) };
        let overview = Overview {
            cases: state.counts().await?,
            undelivered: state.undelivered_in_all().await?,
            wrong_clock: time_check::recorded(&state).await?,
        };
        state.close().await;
        Ok(overview)
    }

    /// A page of the rows that a case deleted from the tables of `events.records`, each with the
    /// number to give as `after` for those that follow it. Begin with 0. They are kept until the case closes.
    pub async fn records(&self, whom: impl Into<Whom>, after: i64) -> Result<Vec<(i64, Record)>> {
        let (whom, state) = ([whom.into()], State::existing(self).await?);
        let case = self.resolve(Some(&state), &whom, |_| true).await?.remove(0).case;
        let records = match case {
            Some(case) if case.state != CaseState::Closed => {
                state.records_of(&case.id, after, LONGEST_PAGE).await
            }
            Some(_) => Err(Error::refused("the case is closed, and its records were dropped")),
            None => Err(Error::refused("this account has no case")),
        };
        state.close().await;
        records
    }
}
