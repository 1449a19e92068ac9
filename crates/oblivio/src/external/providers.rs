//! Looks for a group's users at a provider, and deletes them.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::OnceLock;

use futures_util::{StreamExt, stream};
use oblivio_connect::providers::{Call, Presence, Provider};
use oblivio_core::policy::{Outlet, Role};
use oblivio_core::template::Template;
use oblivio_sql::{Host, Moment, Session};

use super::place::Proof;
use super::survivors::{self, Covers};
use super::{Errand, Party, Reach, removed};
use crate::error::{Cause, Error, OrDatabase, Result};
use crate::journal::Journal;

/// Services limit their rate, and a free plan's is low.
const CALLS_AT_ONCE: usize = 4;

/// A party's user at one provider.
pub(super) struct User<'a> {
    pub party: usize,
    /// Every party that has this user, that one too.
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
    Left,
    /// It was asked to delete the user, and what came of that is not known.
    Unconfirmed(Error),
    /// Nothing that has not been counted before.
    Nothing,
}

/// Stops calling a provider that is down, since each call would wait for its time limit.
#[derive(Default)]
pub(super) struct Breaker(OnceLock<Error>);

impl Breaker {
    pub async fn call<T>(
        &self,
        journal: &Journal<'_>,
        call: impl Future<Output = oblivio_connect::Result<T>>,
    ) -> Result<T> {
        journal.reached(Moment::BetweenBatches).or_database()?;
        self.0.get().cloned().map_or(Ok(()), Err)?;
        journal.oblivio.pass("before a provider is called")?;
        let result = call.await.map_err(Error::from).inspect_err(|error| {
            if error.cause == Cause::General {
                self.0.get_or_init(|| error.clone());
            }
        });
        journal.oblivio.pass("after a provider is called").and(result)
    }
}

/// Runs the calls, a few at a time, and gives their results in order.
pub(super) async fn in_turns<T>(calls: Vec<impl Future<Output = T>>) -> Vec<T> {
    stream::iter(calls).buffered(CALLS_AT_ONCE).collect().await
}

impl<'a> Reach<'a, '_> {
    /// Those of `ids` at the provider `id` that a row names which stays, and is not a party's alone.
    pub(super) async fn named_by_others(
        self,
        session: &mut Session<'_>,
        id: usize,
        ids: &[&str],
    ) -> Result<Covers<()>> {
        let gone = self.group.gone_for_providers(session, self.foreseen).await.or_database()?;
        survivors::of(session, self.journal, id, ids, &gone).await
    }

    /// The parties' users at the outlet, but for those that a row that stays has too.
    pub(super) async fn users(
        self,
        session: &mut Session<'_>,
        (id, outlet): (usize, &Outlet),
        parties: &mut [Party],
    ) -> Result<Vec<User<'a>>> {
        let yields = self.yields(id, parties)?;
        let ids: Vec<_> = yields.iter().map(|one| one.filled.text.as_str()).collect();
        let survivors = self.named_by_others(session, id, &ids).await?;
        let mut users = BTreeMap::new();
        for one in yields {
            let (party, id) = (&mut parties[one.party], one.filled.text);
            if survivors.exactly(&id).is_some() {
                party.at(outlet).shared += 1;
                continue;
            }
            let user = users
                .entry(id.clone())
                .or_insert_with(|| self.user(outlet, (one.party, party), one.template, id));
            user.holders.insert(one.party);
        }
        Ok(users.into_values().collect())
    }

    pub(super) fn user(
        self,
        outlet: &Outlet,
        (at, party): (usize, &Party),
        template: &'a Template,
        id: String,
    ) -> User<'a> {
        let digest = |purpose: &str| {
            let digest = self.journal.digest([purpose, &outlet.name, &id].join("\0").as_bytes());
            uuid::Builder::from_random_bytes(std::array::from_fn(|at| digest[at]))
                .into_uuid()
                .to_string()
        };
        let (digest, operation) = (digest(""), digest(&party.operation));
        User { party: at, holders: BTreeSet::new(), id, template, digest, operation }
    }

    pub(super) async fn visit_provider(
        self,
        session: &mut Session<'_>,
        (id, outlet): (usize, &Outlet),
        parties: &mut [Party],
        errand: Errand,
    ) -> Result<()> {
        parties.iter_mut().for_each(|party| _ = party.at(outlet));
        let users = self.users(session, (id, outlet), parties).await?;
        self.attend_all(session, (id, outlet), &users, parties, errand).await
    }

    pub(super) async fn attend_all(
        self,
        session: &mut Session<'_>,
        (id, outlet): (usize, &Outlet),
        users: &[User<'_>],
        parties: &mut [Party],
        errand: Errand,
    ) -> Result<()> {
        let is_read_only = matches!(outlet.role, Role::Provider { read_only: true, .. });
        // One that is only looked at must not hold up an erasure. The scan looks.
        if users.is_empty() || (is_read_only && errand == Errand::Erase) {
            return Ok(());
        }
        let (provider, breaker) = (self.journal.oblivio.provider(outlet)?, Breaker::default());
        let mut calls = Vec::new();
        for user in users {
            let was_deleted = parties[user.party].deleted.contains(&user.digest);
            calls.push(self.attend(
                (&*provider, &breaker),
                user,
                (errand, is_read_only),
                was_deleted,
            ));
        }
        let mut results = in_turns(calls).await;
        let is_doubtful = |user: &User, found: &Result<Found>| {
            matches!(found, Ok(Found::Absent)) && self.proof(&parties[user.party], outlet).is_none()
        };
        let knows_one = results
            .iter()
            .any(|found| matches!(found, Ok(Found::Erased | Found::Left | Found::Unconfirmed(_))));
        let mut proof = knows_one.then_some(Proof::OwnKey);
        if !knows_one && users.iter().zip(&results).any(|(user, found)| is_doubtful(user, found)) {
            match self.try_provider(session, id, &[]).await {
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
            count(&mut parties[user.party], (outlet, user), (found, proof), errand);
        }
        Ok(())
    }

    /// Fails if the provider seems to be another tenant's, where it means nothing that a user is
    /// missing. `unasked` are the parties' ids that have not been looked up.
    pub(super) async fn try_provider(
        self,
        session: &mut Session<'_>,
        id: usize,
        unasked: &[&str],
    ) -> Result<Option<Proof>> {
        self.trial(id).provider(session, unasked).await?.into_proof()
    }

    async fn attend(
        self,
        (provider, breaker): (&dyn Provider, &Breaker),
        user: &User<'_>,
        (errand, is_read_only): (Errand, bool),
        was_deleted: bool,
    ) -> Result<Found> {
        let presence = breaker.call(self.journal, provider.look_up(&user.id)).await?;
        let is_known = presence != Presence::Unknown;
        match errand {
            _ if presence == Presence::Absent => return Ok(Found::Absent),
            _ if is_read_only => return Ok(Found::Left),
            Errand::Verify => return Ok(if is_known { Found::Left } else { Found::Nothing }),
            _ if was_deleted && !is_known => return Ok(Found::Nothing),
            Errand::Plan => return Ok(if is_known { Found::Erased } else { Found::Accepted }),
            Errand::Erase => {}
        }
        // A user who has signed in again since is another deletion, which must not pass for a retry.
        let again = if was_deleted {
            format!("-{}", self.journal.oblivio.now().as_second())
        } else {
            String::new()
        };
        let key = format!("{}-delete{again}", user.operation);
        let deletion = breaker.call(self.journal, provider.delete(Call::new(&user.id, &key, &[])));
        if !is_known {
            return deletion.await.map(|()| Found::Accepted);
        }
        let after = async {
            deletion.await?;
            breaker.call(self.journal, provider.look_up(&user.id)).await
        };
        Ok(match after.await {
            Ok(Presence::Absent) => Found::Erased,
            Ok(_) => Found::Unconfirmed(Error::failed(
                "it accepted the deletion, but still has the user",
            )),
            Err(error) => Found::Unconfirmed(error),
        })
    }
}

/// Counts each user once, however many tries and passes meet them.
fn count(
    party: &mut Party,
    (outlet, user): (&Outlet, &User),
    (found, proof): (Result<Found>, Option<Proof>),
    errand: Errand,
) {
    let found = match found {
        Ok(found) => found,
        Err(error) => return party.fail(outlet, error),
    };
    let is_new = errand != Errand::Verify && !party.deleted.contains(&user.digest);
    let mut was_asked = false;
    if errand == Errand::Erase {
        let (visit, digest) = (party.visit(outlet), removed::digest(&user.id, ""));
        was_asked = visit.unconfirmed.digests.extract_if(.., |it| *it == digest).count() > 0;
        if matches!(found, Found::Unconfirmed(_)) {
            visit.unconfirmed.digests.push(digest);
        } else {
            visit.proof = visit.proof.or(proof);
            party.deleted.insert(user.digest.clone());
        }
    }
    match found {
        Found::Erased => party.at(outlet).erased += 1,
        Found::Absent if was_asked => party.at(outlet).erased += 1,
        Found::Absent => party.at(outlet).absent += u64::from(is_new),
        Found::Accepted => party.at(outlet).accepted += 1,
        Found::Left => party.leave(outlet, user.template, 1),
        Found::Unconfirmed(error) => party.fail(outlet, error),
        Found::Nothing => {}
    }
}
