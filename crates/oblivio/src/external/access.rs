//! Suspends and revokes at providers.

use oblivio_connect::providers::{Call, Presence, Provider};
use oblivio_core::policy::Role;
use oblivio_core::value::Key;
use oblivio_sql::Session;

use super::providers::{Breaker, User, in_turns};
use super::{Block, Errand, Party, Reach};
use crate::error::Result;
use crate::state::State;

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
            if parties.is_empty() || !outlet.may_suspend() {
                continue;
            }
            let result: Result<()> = async {
                let (provider, breaker) =
                    (self.journal.oblivio.provider(outlet)?, Breaker::default());
                if !provider.abilities().suspends || (provider.abilities().bills && !is_for_case) {
                    return Ok(());
                }
                let (users, mut calls) =
                    (self.users(session, (id, outlet), parties).await?, Vec::new());
                for user in &users {
                    calls.push(self.block((&outlet.name, &*provider, &breaker), state, keys, user));
                }
                let results = in_turns(calls).await;
                let is_absent = |result: &Result<bool>| matches!(result, Ok(false));
                let mut doubt = None;
                if results.iter().any(is_absent) && !results.iter().any(|it| matches!(it, Ok(true)))
                {
                    doubt = self.try_provider(session, id, &[]).await.err();
                }
                for (user, result) in users.iter().zip(results) {
                    match doubt.clone().filter(|_| is_absent(&result)).map_or(result, Err) {
                        Ok(true) => _ = parties[user.party].at(outlet),
                        Ok(false) => {}
                        Err(error) => parties[user.party].fail(outlet, error),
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
        keys: &[Key],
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
            .blocks(&keys[user.party])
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
            template: user.template.text.clone(),
            parts,
            operation: user.operation.clone(),
        };
        // Whichever of them cancels gets the user back.
        for party in &user.holders {
            state.save_block(&keys[*party], &block).await?;
        }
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
                let users = self.users(session, (id, outlet), parties).await?;
                let keys =
                    Vec::from_iter(users.iter().map(|user| format!("{}-revoke", user.operation)));
                let mut calls = Vec::new();
                for (user, key) in users.iter().zip(&keys) {
                    calls.push(breaker.call(
                        self.journal,
                        provider.revoke_sessions(Call::new(&user.id, key, &[])),
                    ));
                }
                let (results, mut doubt) = (in_turns(calls).await, None);
                // Revoking succeeds for a user who is missing, as all are at another tenant.
                if results.iter().any(Result::is_ok) {
                    let ids = Vec::from_iter(users.iter().map(|user| user.id.as_str()));
                    doubt = self.try_provider(session, id, &ids).await.err();
                }
                for (user, result) in users.iter().zip(results) {
                    match result.and(doubt.clone().map_or(Ok(()), Err)) {
                        Ok(()) => _ = parties[user.party].at(outlet),
                        Err(error) => parties[user.party].fail(outlet, error),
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
