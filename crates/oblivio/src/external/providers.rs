//! Looks for a group's users at a provider, and deletes them.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, OnceLock};

use futures_util::future::BoxFuture;
use futures_util::{StreamExt, stream};
use oblivio_connect::providers::{Call, Completion, Presence, Provider};
use oblivio_core::policy::Outlet;
use oblivio_core::template::Template;
use oblivio_engine::Host;

use super::progress::ExternalProgress;
use super::survivors::{self, KeySet};
use super::{ExternalAction, ExternalContext, removed};
use crate::case::{PlaceProof, Task};
use crate::config::is_read_only;
use crate::error::{Cause, Error, Result};
use crate::journal::Journal;
use crate::source::Source;

/// Services limit their rate, and a free plan's is low.
const CALLS_AT_ONCE: usize = 4;

/// An account's user at one provider.
#[derive(Clone)]
pub(super) struct User<'a> {
    pub account: usize,
    /// Every account that has this user, that one too.
    pub holders: BTreeSet<usize>,
    pub id: String,
    pub template: &'a Template,
    /// Stands for the user in the state.
    pub digest: String,
    /// The idempotency key of suspending. The other steps add a suffix.
    pub operation: String,
}

enum Found {
    Erased,
    Accepted,
    Absent,
    /// The look-up gave only other people.
    OnlyOthers,
    Left,
    /// The deletion does not end at once, and has yet to be asked for.
    Task(Box<Task>),
    /// It was asked to delete the user, and what came of that is not known.
    Unconfirmed(Error),
    /// Nothing that has not been counted before.
    Nothing,
}

/// A provider during one step. Once it is down it is not called again, since each call would wait
/// for its time limit.
pub(super) struct Connected<'a> {
    journal: &'a Journal<'a>,
    pub outlet: &'a Outlet,
    pub provider: Arc<dyn Provider>,
    outage: OnceLock<Error>,
}

impl<'a> Connected<'a> {
    pub fn new(journal: &'a Journal<'a>, outlet: &'a Outlet) -> Result<Self> {
        Ok(Self {
            journal,
            outlet,
            provider: journal.context.provider(outlet)?,
            outage: OnceLock::new(),
        })
    }

    pub async fn call<T>(&self, call: BoxFuture<'_, oblivio_connect::Result<T>>) -> Result<T> {
        let env = &self.journal.context.env;
        self.journal.ensure_running()?;
        self.outage.get().cloned().map_or(Ok(()), Err)?;
        env.fault_point("before a provider is called")?;
        let result = call.await.map_err(Error::from).inspect_err(|error| {
            if error.cause == Cause::General {
                self.outage.get_or_init(|| error.clone());
            }
        });
        env.fault_point("after a provider is called").and(result)
    }

    pub async fn look_up(&self, id: &str) -> Result<Presence> {
        self.call(self.provider.look_up(id)).await
    }
}

/// Runs the calls, a few at a time, and gives their results in order.
pub(super) async fn in_turns<T>(calls: Vec<impl Future<Output = T>>) -> Vec<T> {
    stream::iter(calls).buffered(CALLS_AT_ONCE).collect().await
}

impl<'a> ExternalContext<'a, '_> {
    /// Those of `ids` at the provider `id` that a row names which stays, and is not an account's
    /// alone.
    pub(super) async fn named_by_others(
        self,
        source: &mut dyn Source,
        id: usize,
        ids: &[&str],
    ) -> Result<KeySet<()>> {
        let gone = source.inputs_for_providers(self.group, self.planned_cells).await?;
        survivors::of(source, self.journal, id, ids, &gone).await
    }

    /// The accounts' users at the outlet, but for those that a row that stays has too.
    pub(super) async fn users(
        self,
        source: &mut dyn Source,
        id: usize,
        accounts: &mut [ExternalProgress],
    ) -> Result<Vec<User<'a>>> {
        let outlet = self.outlet(id);
        let (mut fills, mut shared) = (self.fills(id, accounts)?, BTreeSet::new());
        for (one, is_shared) in self.identifier_fills(outlet, accounts) {
            shared.extend(is_shared.then(|| one.filled.text.to_lowercase()));
            fills.push(one);
        }
        let ids: Vec<_> = fills.iter().map(|one| one.filled.text.as_str()).collect();
        let survivors = self.named_by_others(source, id, &ids).await?;
        let mut users = BTreeMap::new();
        for one in fills {
            let (account, id) = (&mut accounts[one.account], one.filled.text);
            if survivors.exactly(&id).is_some() || shared.contains(&id.to_lowercase()) {
                account.spare(outlet, &id);
                continue;
            }
            let user = users
                .entry(id.clone())
                .or_insert_with(|| self.user(outlet, one.account, account, one.template, id));
            user.holders.insert(one.account);
        }
        Ok(users.into_values().collect())
    }

    pub(super) fn user(
        self,
        outlet: &Outlet,
        at: usize,
        account: &ExternalProgress,
        template: &'a Template,
        id: String,
    ) -> User<'a> {
        let digest = |purpose: &str| {
            let digest =
                self.journal.keyed_digest([purpose, &outlet.name, &id].join("\0").as_bytes());
            uuid::Builder::from_random_bytes(std::array::from_fn(|at| digest[at]))
                .into_uuid()
                .to_string()
        };
        let (digest, operation) = (digest(""), digest(&account.operation));
        User { account: at, holders: BTreeSet::new(), id, template, digest, operation }
    }

    pub(super) async fn visit_provider(
        self,
        source: &mut dyn Source,
        id: usize,
        accounts: &mut [ExternalProgress],
        action: ExternalAction,
    ) -> Result<()> {
        let outlet = self.outlet(id);
        accounts.iter_mut().for_each(|account| _ = account.at(outlet));
        // When a retention period ends, there is no open case that could wait.
        let follows_tasks = action == ExternalAction::Erase && !self.is_expiring();
        if follows_tasks {
            self.poll_tasks(outlet, accounts).await?;
        }
        let users = self.users(source, id, accounts).await?;
        let users = self.without_tasks(outlet, users, accounts)?;
        self.visit_users(source, id, &users, accounts, action).await?;
        if follows_tasks { self.start_tasks(outlet, accounts).await } else { Ok(()) }
    }

    pub(super) async fn visit_users(
        self,
        source: &mut dyn Source,
        id: usize,
        users: &[User<'_>],
        accounts: &mut [ExternalProgress],
        action: ExternalAction,
    ) -> Result<()> {
        let outlet = self.outlet(id);

        // One that is only looked at must not hold up an erasure. The scan looks.
        if users.is_empty() || (is_read_only(outlet) && action == ExternalAction::Erase) {
            return Ok(());
        }
        let connected = Connected::new(self.journal, outlet)?;
        let mut calls = Vec::new();
        for user in users {
            let was_deleted = accounts[user.account].deleted.contains(&user.digest);
            calls.push(self.visit_user(&connected, user, action, was_deleted));
        }
        let mut results = in_turns(calls).await;
        let is_doubtful = |user: &User, found: &Result<Found>| {
            matches!(found, Ok(Found::Absent | Found::OnlyOthers))
                && self.proof(&accounts[user.account], outlet).is_none()
        };
        let knows_one = results.iter().flatten().any(|found| match found {
            Found::Task(task) => !task.parts.is_empty(),
            _ => matches!(found, Found::Erased | Found::Left | Found::Unconfirmed(_)),
        });
        let mut proof = knows_one.then_some(PlaceProof::OwnKey);
        if !knows_one && users.iter().zip(&results).any(|(user, found)| is_doubtful(user, found)) {
            match self.try_provider(source, id, &[]).await {
                Ok(shown) => proof = shown,
                Err(error) => {
                    for (user, found) in users.iter().zip(&mut results) {
                        if is_doubtful(user, found) {
                            *found = Err(error.clone());
                        }
                    }
                }
            }
        }
        for (user, found) in users.iter().zip(results) {
            count(&mut accounts[user.account], outlet, user, found, proof, action);
        }
        Ok(())
    }

    /// Fails if the provider seems to be another tenant's, where it means nothing that a user is
    /// missing. `unasked` are the accounts' ids that have not been looked up.
    pub(super) async fn try_provider(
        self,
        source: &mut dyn Source,
        id: usize,
        unasked: &[&str],
    ) -> Result<Option<PlaceProof>> {
        self.place_check(id).provider(source, unasked).await?.into_proof()
    }

    async fn visit_user(
        self,
        connected: &Connected<'_>,
        user: &User<'_>,
        action: ExternalAction,
        was_deleted: bool,
    ) -> Result<Found> {
        let presence = connected.look_up(&user.id).await?;
        let is_known = presence != Presence::Unknown;
        let parts = if let Presence::Present(parts) = &presence { &parts[..] } else { &[] };
        let task = self.new_task(connected, user, parts);
        match action {
            _ if presence == Presence::Absent => return Ok(Found::Absent),
            _ if presence == Presence::OnlyOthers => return Ok(Found::OnlyOthers),
            _ if is_read_only(connected.outlet) => return Ok(Found::Left),
            ExternalAction::Verify => {
                return Ok(if is_known { Found::Left } else { Found::Nothing });
            }
            _ if was_deleted && !is_known => return Ok(Found::Nothing),
            ExternalAction::Plan if is_known => return Ok(Found::Erased),
            ExternalAction::Plan if task.is_none() => return Ok(Found::Accepted),
            _ => {}
        }
        match task {
            Some(task) if !self.is_expiring() => return Ok(Found::Task(task.into())),
            Some(task) if task.is_for_staff() => return Ok(Found::Nothing),
            _ => {}
        }
        let is_known = is_known && connected.provider.completion() == Completion::AtOnce;
        // A user who has signed in again since is another deletion, which must not pass for a
        // retry.
        let again = if was_deleted {
            format!("-{}", self.journal.context.now().as_second())
        } else {
            String::new()
        };
        let key = format!("{}-delete{again}", user.operation);
        let deletion = connected.call(connected.provider.delete(Call::new(&user.id, &key, &[])));
        if !is_known {
            return deletion.await.map(|()| Found::Accepted);
        }
        let after = async {
            deletion.await?;
            connected.look_up(&user.id).await
        };
        Ok(match after.await {
            Ok(Presence::Absent | Presence::OnlyOthers) => Found::Erased,
            Ok(_) => Found::Unconfirmed(Error::failed(
                "it accepted the deletion, but still has the user",
            )),
            Err(error) => Found::Unconfirmed(error),
        })
    }
}

/// Counts each user once, however many tries and passes meet them.
fn count(
    account: &mut ExternalProgress,
    outlet: &Outlet,
    user: &User,
    found: Result<Found>,
    proof: Option<PlaceProof>,
    action: ExternalAction,
) {
    let found = match found {
        Ok(found) => found,
        Err(error) => return account.fail(outlet, error),
    };
    let is_new = action != ExternalAction::Verify && !account.deleted.contains(&user.digest);
    let mut was_asked = false;
    if action == ExternalAction::Erase {
        let (visit, digest) = (account.visit(outlet), removed::digest(&user.id, ""));
        was_asked = visit.unconfirmed.digests.extract_if(.., |it| *it == digest).count() > 0;
        if matches!(found, Found::Unconfirmed(_)) {
            visit.unconfirmed.digests.push(digest);
        } else {
            visit.proof = visit.proof.or(proof);
            account.deleted.extend((!matches!(found, Found::Task(_))).then(|| user.digest.clone()));
        }
    }
    match found {
        Found::Erased => account.at(outlet).erased += 1,
        Found::Absent | Found::OnlyOthers if was_asked => account.at(outlet).erased += 1,
        Found::Absent => account.at(outlet).absent += u64::from(is_new),
        Found::OnlyOthers => account.at(outlet).shared += u64::from(is_new),
        Found::Task(task) => account.tasks.push(*task),
        Found::Accepted => account.at(outlet).accepted += 1,
        Found::Left => account.leave(outlet, user.template, 1),
        Found::Unconfirmed(error) => account.fail(outlet, error),
        Found::Nothing => {}
    }
}
