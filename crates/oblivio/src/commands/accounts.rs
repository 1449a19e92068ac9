//! Finds accounts for staff and for the deletion page, and says where one stands.

use std::collections::BTreeSet;

use oblivio_core::plan::Plan;
use oblivio_core::value::Value;
use oblivio_sql::{MOST_SUBJECTS, lookup};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::Desk;
use crate::admit::{Admitted, Meant, Obstacle, admit};
use crate::case::CaseState;
use crate::config::Need;
use crate::error::{Error, OrDatabase, Result};
use crate::inspect::close;
use crate::journal::Journal;
use crate::keys::{Named, parse_keys, spell};
use crate::service::Oblivio;
use crate::state::State;
use crate::status::Summary;

const ADDRESSES: &str = "@email";
/// More accounts than this with one address are a placeholder's, which finds nobody in particular.
const MOST_FOUND: usize = 20;
/// An account travels in the address of its page, which must stay short.
const MOST_NAMES: usize = 8;

/// An account, told from a later one with its key.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Account {
    /// Its key.
    pub id: String,
    /// Its `created`, or `None` if it has no row.
    pub created: Option<Value>,
    /// Where there is no `created`: how many cases its key had before it.
    earlier_cases: Option<i64>,
    /// Short digests of its identifiers, for when the application has given the key away by itself.
    #[serde(default)]
    names: BTreeSet<String>,
}

/// Where the account that has a key now stands. If none has it, the last that did.
#[derive(Clone, Debug)]
pub struct Standing {
    /// The account.
    pub account: Account,
    /// Whether it is switched off.
    pub is_suspended: bool,
    /// Whether its erasure has begun.
    pub is_erased: bool,
    /// The kind and the value of each of its identifiers, until then.
    pub identifiers: Vec<(String, String)>,
    /// Its hold, and its own case unless that was cancelled.
    pub summary: Summary,
}

impl Account {
    fn of(plan: &Plan, member: &Admitted) -> Result<Self> {
        let created = member.subject.row.as_ref().map(|row| row.created.clone());
        let earlier_cases =
            member.case.as_ref().map_or(member.generation, |case| case.unsealed.generation);
        let earlier_cases =
            created.as_ref().filter(|created| created.is_null()).map(|_| earlier_cases);
        let names = member.subject.identifiers.iter().map(|name| Sha256::digest(&name.value));
        let names = BTreeSet::from_iter(names.map(|digest| hex::encode(&digest[..4])));
        let names = names.into_iter().take(MOST_NAMES).collect();
        Ok(Self { id: spell(plan, &member.key.value)?, created, earlier_cases, names })
    }

    /// Whether its key has gone to another account, which is `now`, or may have.
    pub fn is_replaced_by(&self, now: &Self) -> bool {
        let is_renamed =
            !self.names.is_empty() && !now.names.is_empty() && self.names.is_disjoint(&now.names);
        now.created.is_some()
            && (is_renamed
                || (&now.created, now.earlier_cases) != (&self.created, self.earlier_cases))
    }
}

/// The accounts that have these keys now, without repeats.
pub async fn accounts(oblivio: &Oblivio, ids: &[String]) -> Result<Vec<Account>> {
    let (mut connection, planned) = oblivio.connect(Need::Access).await?;
    let (plan, state) = (&planned.plan, State::open(oblivio).await?);
    let keys = Vec::from_iter(parse_keys(plan, ids)?.into_iter().map(|(_, key)| key));
    let journal = Journal::new(oblivio, plan, state.as_deref());
    let mut accounts = Vec::new();
    for keys in keys.chunks(MOST_SUBJECTS) {
        for member in admit(&mut connection.session(), &journal, keys, Meant::Present).await? {
            accounts.push(Account::of(plan, &member)?);
        }
    }
    connection.close().await;
    close(state.as_deref()).await;
    Ok(accounts)
}

impl Desk {
    /// The live accounts that have `text` as an identifier, each with its spelling of it. For mail,
    /// only `identifiers.email` counts, if the policy has that.
    pub async fn find(&self, text: &str, for_mail: bool) -> Result<Vec<(Account, String)>> {
        let (oblivio, state) = (&self.standby.oblivio, self.standby.state().await?);
        let (mut connection, planned) = oblivio.connect(Need::Access).await?;
        let (plan, session) = (&planned.plan, &mut connection.session());
        let kind = Some(ADDRESSES)
            .filter(|kind| for_mail && plan.targets.iter().any(|it| it.label == *kind));
        let found = lookup::holders(session, plan, text, kind).await.or_database()?;
        let (keys, spellings): (Vec<_>, Vec<_>) =
            found.into_iter().take(MOST_FOUND).map(|(row, spelling)| (row.key, spelling)).unzip();
        let members =
            admit(session, &Journal::new(oblivio, plan, Some(&state)), &keys, Meant::Present)
                .await?;
        connection.close().await;
        let is_live = |member: &Admitted| {
            member.obstacle != Some(Obstacle::NotAnAccount)
                && member.subject.row.is_some()
                && !member.subject.is_tombstone
        };
        let live = members.iter().zip(spellings).filter(|(member, _)| is_live(member));
        live.map(|(member, spelling)| Ok((Account::of(plan, member)?, spelling))).collect()
    }

    /// If this case is cancelled, the id and the state of one that has followed it and is not.
    pub async fn newer_case(&self, id: &str) -> Result<Option<(String, CaseState)>> {
        let state = self.standby.state().await?;
        let Some(case) = state.case(id).await? else { return Ok(None) };
        let cases = state.cases_of(std::slice::from_ref(&case.key.canonical)).await?.concat();
        Ok(case.overtaken_by(&cases).map(|newer| (newer.id.clone(), newer.state)))
    }

    /// Where the account with this key stands.
    pub async fn standing(&self, id: &str) -> Result<Standing> {
        let (oblivio, state) = (&self.standby.oblivio, self.standby.state().await?);
        let (mut connection, planned) = oblivio.connect(Need::Access).await?;
        let keys = [parse_keys(&planned.plan, &[id])?.remove(0).1];
        let journal = Journal::new(oblivio, &planned.plan, Some(&state));
        let member =
            admit(&mut connection.session(), &journal, &keys, Meant::Present).await?.remove(0);
        connection.close().await;
        let row =
            member.subject.row.as_ref().filter(|_| member.obstacle != Some(Obstacle::NotAnAccount));
        if row.is_none() && member.case.is_none() && member.standing.hold.is_none() {
            return Err(Error::no_account());
        }
        let is_suspended = member.state() == Some(CaseState::Pending)
            || row.is_some_and(|row| member.standing.suspension_of(row).is_some());
        let is_erased =
            member.state().is_some_and(|state| state == CaseState::Erasing || state.is_erased());
        let identifiers = member.subject.identifiers.iter().filter(|_| !is_erased);
        let identifiers = identifiers
            .map(|it| (it.kind.trim_start_matches('@').to_owned(), it.value.clone()))
            .collect();
        let (account, named) = (
            Account::of(&planned.plan, &member)?,
            Named { position: 0, key: member.key, case: member.case },
        );
        let summary = Summary::only(Summary::of_all(Some(&state), vec![named]).await?)?;
        Ok(Standing { account, is_suspended, is_erased, identifiers, summary })
    }
}
