//! All that staff are shown of an account: how its row stands now, and what has happened to it.

use jiff::Timestamp;
use oblivio_core::naming::is_secret;
use oblivio_core::plan::Plan;
use oblivio_core::time::read_time;
use oblivio_core::value::Value;
use oblivio_engine::MOST_SUBJECTS;

use super::accounts::AccountStatus;
use super::export::Export;
use crate::case::{Case, CaseState, Happening, Hold, OwedStep, What, parse_id};
use crate::context::Context;
use crate::error::{Error, Result};
use crate::journal::Journal;
use crate::lifecycle::{AccountChoice, ResolvedAccount, identify, identify_one};
use crate::source::{AccountSource, Database, Need};
use crate::state::State;

/// A longer text in a column of `suspend` is no status, and may be a secret.
const LONGEST_STATUS: usize = 24;

/// How an account stands, by its row and not only by Oblivio's record.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standing {
    /// Oblivio has not suspended it. The application may have.
    Unrestricted,
    /// Its row holds what suspending wrote.
    Suspended,
    /// It is on record as suspended, but the policy has no `suspend`, so its row is unchanged.
    SuspendedOnRecord,
    /// Its case has yet to suspend it, or has failed to.
    SuspensionOwed,
    /// It is on record as suspended, but its row no longer holds what suspending wrote.
    Reactivated,
    /// Its erasure has begun, and is not finished.
    Erasing,
    /// Its row is erased, or is a tombstone.
    Erased,
    /// It was erased, and its row is there again.
    Back,
    /// It has no row, and Oblivio has not erased one.
    Gone,
}

/// An account with all that is known of it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct AccountDetails {
    /// Its identifiers, its hold and its case.
    pub status: AccountStatus,
    /// How it stands.
    pub standing: Standing,
    /// Whether an operator has suspended it, which outlasts a cancel.
    pub is_kept_suspended: bool,
    /// Whether its row was switched off before Oblivio suspended it, which outlasts a cancel too.
    pub was_off_before: bool,
    /// What its row has in the columns that `suspend` writes, but for identifiers and secrets.
    pub suspend_columns: Vec<(String, String)>,
    /// What has happened to it, oldest first, each with its case if it had one.
    pub timeline: Vec<(Happening, Option<String>)>,
    /// The copies of its data that were asked for.
    pub exports: Vec<Export>,
    /// The other cases of its id that are not known to be its own.
    pub other_cases: Vec<OtherCase>,
    /// Whether its only case is an `erase_within` that has not committed, and may have rolled back.
    is_uncommitted: bool,
}

/// Where an account stands, as its owner may be told. It shows no hold, and nobody's reasons.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum OwnersView {
    /// Oblivio has nothing against it.
    Active,
    /// Its deletion is pending, and a cancel gives it back.
    Leaving,
    /// Its deletion is cancelled, and it is not switched on again yet.
    Returning,
    /// It is switched off, and a cancel would not change that.
    Suspended,
    /// Its erasure has begun or finished.
    Erased,
}

impl AccountDetails {
    /// The error [is not found](Error::is_not_found) if only a hold is left of it.
    pub fn for_owner(&self) -> Result<OwnersView> {
        let (status, summary) = (&self.status, &self.status.summary);
        Ok(match &summary.case {
            None if !status.account.has_row() => return Err(Error::no_account()),
            None if !status.is_suspended => OwnersView::Active,
            Some(_) if self.is_uncommitted && status.is_suspended => OwnersView::Suspended,
            Some(_) if self.is_uncommitted => OwnersView::Active,
            Some(_) if status.is_erased || !summary.can_be_cancelled => OwnersView::Erased,
            _ if self.is_kept_suspended || self.was_off_before => OwnersView::Suspended,
            Some(_) => OwnersView::Leaving,
            None => OwnersView::Returning,
        })
    }
}

/// A case of an account's id, and how the account differs from the one that the case recorded.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct OtherCase {
    /// Its id.
    pub case: String,
    /// Its state.
    pub state: CaseState,
    /// Whether both have the same `created`. `None` if either has none.
    pub has_same_created: Option<bool>,
    /// Whether they have an identifier in common. `None` if either has none.
    pub shares_identifier: Option<bool>,
}

impl OtherCase {
    fn of(case: &Case, member: &ResolvedAccount) -> Self {
        let (row, identifiers) = (&member.subject.row, member.subject.identifiers.iter().cloned());
        Self {
            case: case.id.clone(),
            state: case.state,
            has_same_created: row.as_ref().and_then(|it| case.fingerprint.has_created(&it.created)),
            shares_identifier: case.fingerprint.has_any(&identifiers.collect()),
        }
    }
}

pub(crate) async fn account_details(
    context: &Context,
    state: &State,
    id: &str,
) -> Result<AccountDetails> {
    let database = Database::open(context, Need::Access).await?;
    let key = parse_id(&database.planned.plan, id)?;
    details(context, state, database, &key).await
}

/// Whether the account that has the case's id now is known to be someone else's.
pub(super) async fn is_replaced(
    source: &mut dyn AccountSource,
    journal: &Journal<'_>,
    case: &Case,
) -> Result<bool> {
    let member = identify_one(source, journal, &case.key.value, AccountChoice::Present).await?;
    Ok(!case.fingerprint.fits(&member.subject))
}

/// If this case is cancelled, a later one of the same account that is not.
pub(crate) async fn newer_case(
    context: &Context,
    state: &State,
    case: &str,
) -> Result<Option<(String, CaseState)>> {
    let Some(case) = state.case(case).await? else { return Ok(None) };
    let cases = state.cases_of_one(&case.key.canonical).await?;
    let Some(newer) = case.overtaken_by(&cases) else { return Ok(None) };
    let Database { mut connection, planned } = Database::open(context, Need::Access).await?;
    let journal = Journal::new(context, &planned.plan, Some(state));
    let is_replaced = is_replaced(&mut connection.source(), &journal, &case).await?;
    connection.close().await;
    Ok((!is_replaced).then(|| (newer.id.clone(), newer.state)))
}

pub(crate) async fn account_of_case(
    context: &Context,
    state: &State,
    case: &str,
) -> Result<AccountDetails> {
    let case = state.case(case).await?.filter(|case| !case.key.is_guest());
    let key = case.ok_or_else(Error::no_account)?.key.value;
    details(context, state, Database::open(context, Need::Access).await?, &key).await
}

async fn details(
    context: &Context,
    state: &State,
    Database { mut connection, planned }: Database,
    key: &Value,
) -> Result<AccountDetails> {
    let (plan, source) = (&planned.plan, &mut connection.source());
    let journal = Journal::new(context, plan, Some(state));
    let member = identify_one(source, &journal, key, AccountChoice::Present).await?;
    let standing = standing(source, plan, &member).await?;
    let row = member.subject.row.as_ref();
    let cells = match row.filter(|_| !member.subject.is_tombstone) {
        Some(row) => source.suspend_cells(plan, row).await?,
        None => Vec::new(),
    };
    connection.close().await;

    let key = &member.key.canonical;
    let cases = state.cases_of_one(key).await?;
    let is_own = |case: &Case| match case.state {
        CaseState::Cancelled => case.fingerprint.fits(&member.subject),
        _ => Some(&case.id) == member.case.as_ref().map(|own| &own.id),
    };
    let is_earlier_accounts = |case: &Case| case.state != CaseState::Cancelled && !is_own(case);
    let first = cases.iter().rposition(is_earlier_accounts).map_or(0, |at| at + 1);
    let (mut timeline, mut other_cases) = (Vec::new(), Vec::new());
    for (at, case) in cases.iter().enumerate() {
        let is_own = is_own(case) && (at >= first || case.state != CaseState::Cancelled);
        // A hold is on the id, so an earlier account's case has the record of it.
        let is_later_hold = |it: &Happening| {
            matches!(it.what, What::Held | What::HoldLifted)
                && case.erased_at.is_some_and(|erased| it.at > erased)
        };
        let lines = case.history.iter().filter(|it| is_own || is_later_hold(it));
        timeline.extend(lines.map(|it| (it.clone(), is_own.then(|| case.id.clone()))));
        other_cases.extend((!is_own).then(|| OtherCase::of(case, &member)));
    }
    let actions = state.actions_of(key).await?.into_iter().filter(|it| it.is_about(row));
    timeline.extend(actions.map(|action| (action.happening, None)));
    timeline.sort_by_key(|(happening, _)| happening.at);

    let mut exports = state.exports_of(key).await?;
    exports.retain(|it| it.person.as_ref().is_some_and(|it| it.fingerprint.fits(&member.subject)));
    let suspension = row.and_then(|row| member.restrictions.suspension_of(row));
    Ok(AccountDetails {
        standing,
        is_kept_suspended: suspension.is_some_and(|suspension| suspension.by_operator),
        was_off_before: suspension.is_some_and(|it| {
            !it.cells.is_empty() && !it.cells.iter().any(|cell| cell.was_changed())
        }),
        suspend_columns: harmless(plan, cells),
        timeline,
        exports: exports.into_iter().map(|record| Export::of(record, context.now())).collect(),
        other_cases,
        is_uncommitted: member.state() == Some(CaseState::Unconfirmed)
            && row.is_some()
            && !member.shows_commit(),
        status: AccountStatus::of(plan, state, member).await?,
    })
}

async fn standing(
    source: &mut dyn AccountSource,
    plan: &Plan,
    member: &ResolvedAccount,
) -> Result<Standing> {
    Ok(match (member.state(), member.suspended_row()) {
        _ if member.is_back() => Standing::Back,
        (Some(CaseState::Erasing | CaseState::Unconfirmed), _) => Standing::Erasing,
        (Some(state), _) if state.is_erased() => Standing::Erased,
        _ if member.subject.row.is_none() => Standing::Gone,
        _ if member.owes(OwedStep::Suspend) => Standing::SuspensionOwed,
        (None, None) => Standing::Unrestricted,
        (_, Some(row)) if !row.1.is_empty() => {
            match source.are_reactivated(plan, &[row]).await?[..] {
                [true] => Standing::Reactivated,
                _ => Standing::Suspended,
            }
        }
        _ => Standing::SuspendedOnRecord,
    })
}

/// Those of the cells of `suspend` that neither name the person nor let anyone in.
fn harmless(plan: &Plan, cells: Vec<Value>) -> Vec<(String, String)> {
    let subject = &plan.subject;
    let own = subject.identifiers.iter().flat_map(|it| &it.sources).filter(|it| it.via.is_none());
    let show = |(write, cell): (&oblivio_core::plan::Write, Value)| {
        let name = &plan.table(subject.table).columns[write.column].name;
        let text = if cell.is_null() { "NULL".to_owned() } else { cell.to_text() };
        let is_status = text.len() <= LONGEST_STATUS || read_time(&cell).is_some();
        let is_identifier = own.clone().any(|source| source.columns.contains(&write.column));
        (is_status && !is_identifier && !is_secret(name)).then(|| (name.clone(), text))
    };
    subject.suspend.iter().zip(cells).filter_map(show).collect()
}

/// A hold in a list.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ListedHold {
    /// The hold. The account's identifiers are taken out of who placed it and why.
    pub hold: Hold,
    /// The case that it keeps waiting, or will.
    pub case: Option<(String, CaseState)>,
}

pub(crate) async fn describe_holds(
    context: &Context,
    state: &State,
    holds: &[Hold],
) -> Result<Vec<ListedHold>> {
    let Database { mut connection, planned } = Database::open(context, Need::Access).await?;
    let (journal, mut listed) = (Journal::new(context, &planned.plan, Some(state)), Vec::new());
    for holds in holds.chunks(MOST_SUBJECTS) {
        let keys = holds.iter().map(|hold| parse_id(&planned.plan, &hold.subject));
        let keys = keys.collect::<Result<Vec<_>>>()?;
        let members =
            identify(&mut connection.source(), &journal, &keys, AccountChoice::Present).await?;
        for (hold, member) in holds.iter().zip(members) {
            let case = member.case_id().zip(member.state());
            let mut person = member.case.unwrap_or(Case::new(member.key, 0, Timestamp::UNIX_EPOCH));
            person.learn(&member.subject);
            person.scrub_history();
            let hold = Hold { origin: person.scrub_origin(&hold.origin), ..hold.clone() };
            listed.push(ListedHold { hold, case });
        }
    }
    connection.close().await;
    Ok(listed)
}
