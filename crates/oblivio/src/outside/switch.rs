//! Suspends, reinstates and revokes at providers.

use futures_util::future::join_all;
use oblivio_connect::providers::{Call, Presence, Provider};
use oblivio_core::policy::Role;
use oblivio_core::value::Key;
use oblivio_sql::Session;
use serde::{Deserialize, Serialize};

use super::providers::{Breaker, CALLS_AT_ONCE, User};
use super::{Errand, Party, Reach};
use crate::error::{Error, Result};
use crate::journal::Journal;
use crate::state::State;

/// What Oblivio switched off for one user at one provider, and so may switch on again.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Block {
    pub provider: String,
    pub id: String,
    parts: Vec<String>,
    operation: String,
}

impl Reach<'_, '_> {
    /// Suspends the parties, whose `keys` these are, at each provider; for a case, at billing too.
    /// Each party's `outside` then names the providers that had a user of it.
    pub async fn suspend(
        self,
        session: &mut Session<'_>,
        state: &State,
        (parties, keys): (&mut [Party], &[Key]),
        is_for_case: bool,
    ) {
        for (id, outlet) in self.outlets() {
            if parties.is_empty()
                || !matches!(
                    outlet.role,
                    Role::Provider { read_only: false, skips_suspend: false, .. }
                )
            {
                continue;
            }
            let result: Result<()> = async {
                let (provider, breaker) =
                    (self.journal.oblivio.provider(outlet)?, Breaker::default());
                if !provider.abilities().suspends || (provider.abilities().bills && !is_for_case) {
                    return Ok(());
                }
                for users in self.users(session, (id, outlet), parties).await?.chunks(CALLS_AT_ONCE)
                {
                    let mut calls = Vec::new();
                    for user in users {
                        calls.push(self.block(
                            (&outlet.name, &*provider, &breaker),
                            state,
                            &keys[user.party],
                            user,
                        ));
                    }
                    for (user, result) in users.iter().zip(join_all(calls).await) {
                        match result {
                            Ok(true) => _ = parties[user.party].at(outlet),
                            Ok(false) => {}
                            Err(error) => parties[user.party].fail(outlet, error),
                        }
                    }
                }
                Ok(())
            }
            .await;
            result.unwrap_or_else(|error| {
                parties.iter_mut().for_each(|party| party.fail(outlet, error.clone()))
            });
        }
    }

    /// Returns whether the user is there.
    async fn block(
        self,
        (name, provider, breaker): (&str, &dyn Provider, &Breaker),
        state: &State,
        key: &Key,
        user: &User<'_>,
    ) -> Result<bool> {
        let on = match breaker.call(self.journal, provider.look_up(&user.id)).await? {
            Presence::Present(on) => on,
            Presence::Absent => return Ok(false),
            _ => vec!["account".to_owned()],
        };
        if on.is_empty() {
            return Ok(true);
        }
        // After a crash the user would look as if someone else had blocked them.
        let earlier = state
            .blocks(key)
            .await?
            .into_iter()
            .find(|block| (&*block.provider, &block.id) == (name, &user.id));
        let mut parts: Vec<_> =
            earlier.into_iter().flat_map(|block| block.parts).chain(on.clone()).collect();
        parts.sort_unstable();
        parts.dedup();
        let block = Block {
            provider: name.to_owned(),
            id: user.id.clone(),
            parts,
            operation: user.operation.clone(),
        };
        state.set_block(key, &block, true).await?;
        breaker
            .call(self.journal, provider.suspend(Call::new(&user.id, &user.operation, &on)))
            .await
            .map(|()| true)
    }

    /// Ends the parties' sessions in stores and at providers. Each party's `outside` then names those.
    pub async fn revoke(self, session: &mut Session<'_>, parties: &mut [Party]) {
        self.visit(session, parties, Errand::Erase, |outlet| {
            matches!(outlet.role, Role::Store { at_revoke: true, .. })
        })
        .await;
        for (id, outlet) in self.outlets() {
            if parties.is_empty()
                || !matches!(
                    outlet.role,
                    Role::Provider { read_only: false, skips_revoke: false, .. }
                )
            {
                continue;
            }
            let result: Result<()> = async {
                let (provider, breaker) =
                    (self.journal.oblivio.provider(outlet)?, Breaker::default());
                if !provider.abilities().revokes {
                    return Ok(());
                }
                for users in self.users(session, (id, outlet), parties).await?.chunks(CALLS_AT_ONCE)
                {
                    let (keys, mut calls) = (
                        Vec::from_iter(
                            users.iter().map(|user| format!("{}-revoke", user.operation)),
                        ),
                        Vec::new(),
                    );
                    for (user, key) in users.iter().zip(&keys) {
                        calls.push(breaker.call(
                            self.journal,
                            provider.revoke_sessions(Call::new(&user.id, key, &[])),
                        ));
                    }
                    for (user, result) in users.iter().zip(join_all(calls).await) {
                        match result {
                            Ok(()) => _ = parties[user.party].at(outlet),
                            Err(error) => parties[user.party].fail(outlet, error),
                        }
                    }
                }
                Ok(())
            }
            .await;
            result.unwrap_or_else(|error| {
                parties.iter_mut().for_each(|party| party.fail(outlet, error.clone()))
            });
        }
    }
}

impl Block {
    /// Switches on again all that was switched off for `key`, or with `only_billing` the renewals.
    /// Returns the providers' names.
    pub async fn lift_all(
        journal: &Journal<'_>,
        state: &State,
        key: &Key,
        only_billing: bool,
    ) -> Result<Vec<String>> {
        let (mut lifted, mut failure) = (Vec::new(), None);
        for block in state.blocks(key).await? {
            match block.lift(journal, only_billing).await {
                Ok(true) => {
                    state.set_block(key, &block, false).await?;
                    lifted.push(block.provider);
                }
                Ok(false) => {}
                Err(error) => failure = failure.or(Some(error.within(&block.provider))),
            }
        }
        lifted.sort_unstable();
        lifted.dedup();
        failure.map_or(Ok(lifted), Err)
    }

    async fn lift(&self, journal: &Journal<'_>, only_billing: bool) -> Result<bool> {
        let mut outlets = journal.oblivio.config.policy.outlets.iter();
        let outlet =
            outlets.find(|outlet| *outlet.name == self.provider && super::gives_access(outlet));
        let outlet = outlet.ok_or_else(|| Error::failed("the account is suspended there, but the policy no longer lets it be written to; put it back"))?;
        let (provider, key) =
            (journal.oblivio.provider(outlet)?, format!("{}-reinstate", self.operation));
        if only_billing && !provider.abilities().bills {
            return Ok(false);
        }
        Breaker::default()
            .call(journal, provider.reinstate(Call::new(&self.id, &key, &self.parts)))
            .await
            .map(|()| true)
    }
}
