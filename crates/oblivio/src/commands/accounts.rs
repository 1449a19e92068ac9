//! Finds accounts for staff and for the deletion page, and says where one stands.

use std::collections::BTreeSet;

use jiff::Timestamp;
use oblivio_core::matching::fold;
use oblivio_core::plan::Plan;
use oblivio_core::time::read_time;
use oblivio_core::value::Value;
use oblivio_engine::MOST_SUBJECTS;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::people::{each_key, ensure_guest_has_rows, keys_of};
use super::whom::Whom;
use crate::case::{CaseState, id_as_text, parse_id};
use crate::context::Context;
use crate::error::{Answer, Error, ErrorKind, Result};
use crate::journal::Journal;
use crate::lifecycle::{
    AccountChoice, Obstacle, ReadSession, ResolvedAccount, identify, identify_one,
};
use crate::report::{NamedAccount, Summary};
use crate::source::{AccountSource, Database, Need};
use crate::state::State;

const ADDRESSES: &str = "@email";
/// More accounts than this with one address are a placeholder's, which finds nobody in particular.
const MOST_FOUND: usize = 20;
/// An account travels in the address of its page, which must stay short.
const MOST_NAMES: usize = 8;

/// Names one account, and tells it from a later account with the same id. It can be serialised, to
/// be kept in a ticket or a token.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AccountRef {
    /// Its id. A guest's is empty.
    pub id: String,
    /// Its `created`, or `None` if it has no row.
    created: Option<Value>,
    /// Where there is no `created`: how many cases its id had before it.
    earlier_cases: Option<i64>,
    /// Short digests of its identifiers, for when the application has given the id away by itself.
    #[serde(default)]
    names: BTreeSet<String>,
}

/// Where the account that has an id now stands. If none has it, the last that did.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct AccountStatus {
    /// The account.
    pub account: AccountRef,
    /// Whether it is suspended.
    pub is_suspended: bool,
    /// Whether its erasure has begun.
    pub is_erased: bool,
    /// The kind and the value of each of its identifiers, until then.
    pub identifiers: Vec<(String, String)>,
    /// Its hold, and its own case unless that was cancelled.
    pub summary: Summary,
}

impl AccountRef {
    fn of(plan: &Plan, member: &ResolvedAccount) -> Result<Self> {
        let created = member.subject.row.as_ref().map(|row| row.created.clone());
        let earlier_cases = member.case.as_ref().map_or(member.generation, |case| case.generation);
        let earlier_cases =
            created.as_ref().filter(|created| created.is_null()).map(|_| earlier_cases);
        let names = member.subject.identifiers.iter().map(|name| Sha256::digest(&name.value));
        let names = BTreeSet::from_iter(names.map(|digest| hex::encode(&digest[..4])));
        let names = names.into_iter().take(MOST_NAMES).collect();
        let id = if member.key.is_guest() {
            String::new()
        } else {
            id_as_text(plan, &member.key.value)?
        };
        Ok(Self { id, created, earlier_cases, names })
    }

    /// Whether the accounts' table had its row.
    pub fn has_row(&self) -> bool {
        self.created.is_some()
    }

    /// When it was made, if the policy's `created` column says.
    pub fn created_at(&self) -> Option<Timestamp> {
        read_time(self.created.as_ref()?)
    }

    /// Whether its id has gone to another account, which is `now`, or may have.
    pub fn is_replaced_by(&self, now: &Self) -> bool {
        let is_renamed =
            !self.names.is_empty() && !now.names.is_empty() && self.names.is_disjoint(&now.names);
        now.created.is_some()
            && (is_renamed
                || (&now.created, now.earlier_cases) != (&self.created, self.earlier_cases))
    }
}

impl AccountStatus {
    pub(super) async fn of(plan: &Plan, state: &State, member: ResolvedAccount) -> Result<Self> {
        let row =
            member.subject.row.as_ref().filter(|_| member.obstacle != Some(Obstacle::NotAnAccount));
        if row.is_none() && member.case.is_none() && member.restrictions.hold.is_none() {
            return Err(Error::no_account());
        }
        let is_suspended = member.state() == Some(CaseState::Pending)
            || row.is_some_and(|row| member.restrictions.suspension_of(row).is_some());
        let is_erased =
            member.state().is_some_and(|state| state == CaseState::Erasing || state.is_erased());
        let identifiers = member.subject.identifiers.iter().filter(|_| !is_erased);
        let identifiers = identifiers
            .map(|it| (it.kind.trim_start_matches('@').to_owned(), it.value.clone()))
            .collect();
        let account = AccountRef::of(plan, &member)?;
        let summary =
            Summary::of_one(Some(state), NamedAccount::new(member.key, member.case)).await?;
        Ok(Self { account, is_suspended, is_erased, identifiers, summary })
    }

    /// Whether `text` is one of its identifiers, whatever its letter case and the spaces around it.
    pub fn has_identifier(&self, text: &str) -> bool {
        let text = fold(text.trim());
        self.identifiers.iter().any(|(_, value)| *value == text)
    }
}

/// Which identifiers of an account are compared with a text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FindBy {
    /// All of them.
    AnyIdentifier,
    /// Only `identifiers.email`, if the policy has that. Use it before sending mail.
    Email,
}

pub(crate) fn accounts<'a>(context: &'a Context, whom: &'a [Whom]) -> Answer<'a, Vec<AccountRef>> {
    Box::pin(async move {
        let mut database = Database::open(context, Need::Access).await?;
        let ids = keys_of(context, &mut database, whom).await?;
        let mut command = ReadSession::new(context, database).await?;
        let ((journal, source), mut accounts) = (&mut command.parts(), Vec::new());
        for keys in ids.values.chunks(MOST_SUBJECTS) {
            for member in identify(source, journal, keys, AccountChoice::Present).await? {
                accounts.push(AccountRef::of(journal.plan, &member)?);
            }
        }
        command.close().await;
        Ok(accounts)
    })
}

pub(crate) async fn find_accounts(
    context: &Context,
    state: &State,
    text: &str,
    by: FindBy,
) -> Result<Vec<(AccountRef, String)>> {
    let Database { mut connection, planned } = Database::open(context, Need::Access).await?;
    let (plan, source) = (&planned.plan, &mut connection.source());
    let kind = Some(ADDRESSES)
        .filter(|kind| by == FindBy::Email && plan.targets.iter().any(|it| it.label == *kind));
    let found = source.find_by_identifier(plan, &[text], kind).await?.concat();
    let (keys, spellings): (Vec<_>, Vec<_>) =
        found.into_iter().take(MOST_FOUND).map(|(row, spelling)| (row.key, spelling)).unzip();
    let journal = Journal::new(context, plan, Some(state));
    let members = identify(source, &journal, &keys, AccountChoice::Present).await?;
    connection.close().await;
    let is_live = |member: &ResolvedAccount| {
        member.obstacle != Some(Obstacle::NotAnAccount)
            && member.subject.row.is_some()
            && !member.subject.is_tombstone
    };
    let live = members.iter().zip(spellings).filter(|(member, _)| is_live(member));
    live.map(|(member, spelling)| Ok((AccountRef::of(plan, member)?, spelling))).collect()
}

/// Where the guest who gave this identifier stands. `None` if an account has it, or nothing is stored under it.
pub(crate) async fn find_guest(
    context: &Context,
    state: &State,
    text: &str,
) -> Result<Option<Summary>> {
    let mut database = Database::open(context, Need::Access).await?;
    let found = async {
        let key =
            each_key(context, &mut database, &[Whom::Identifier(text.to_owned())]).await?.remove(0);
        let (journal, source) = (
            Journal::new(context, &database.planned.plan, Some(state)),
            &mut database.connection.source(),
        );
        let guest = identify_one(source, &journal, &key, AccountChoice::Present).await?;
        if !guest.key.is_guest() {
            return Ok(None);
        }
        ensure_guest_has_rows(source, &journal, &key).await?;
        Summary::of_one(Some(state), NamedAccount::new(guest.key, guest.case)).await.map(Some)
    };
    let found: Result<_> = found.await;
    database.connection.close().await;
    found.or_else(|error| if error.kind() == ErrorKind::Failed { Err(error) } else { Ok(None) })
}

pub(crate) async fn account_status(
    context: &Context,
    state: &State,
    id: &str,
) -> Result<AccountStatus> {
    let Database { mut connection, planned } = Database::open(context, Need::Access).await?;
    let key = parse_id(&planned.plan, id)?;
    let journal = Journal::new(context, &planned.plan, Some(state));
    let member =
        identify_one(&mut connection.source(), &journal, &key, AccountChoice::Present).await?;
    connection.close().await;
    AccountStatus::of(&planned.plan, state, member).await
}
