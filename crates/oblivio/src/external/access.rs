//! Suspends and revokes at providers.

use oblivio_connect::providers::{Call, Presence};
use oblivio_core::policy::{Outlet, Role};

use super::progress::ExternalProgress;
use super::providers::{Connected, User, in_turns};
use super::{ExternalAction, ExternalContext, fail_all};
use crate::case::{OnBehalfOf, ProviderSuspension};
use crate::error::Result;
use crate::source::Source;
use crate::state::State;

impl ExternalContext<'_, '_> {
    /// Suspends the accounts at each provider; for a case, at billing too. Each account's `outside`
    /// then names the providers that had a user of it.
    pub async fn suspend(
        self,
        source: &mut dyn Source,
        state: &State,
        accounts: &mut [ExternalProgress],
        behalf: OnBehalfOf,
    ) {
        for (id, outlet) in self.outlets() {
            if !accounts.is_empty()
                && outlet.may_suspend()
                && let Err(error) = self.suspend_at(source, state, id, accounts, behalf).await
            {
                fail_all(accounts, outlet, &error);
            }
        }
    }

    async fn suspend_at(
        self,
        source: &mut dyn Source,
        state: &State,
        id: usize,
        accounts: &mut [ExternalProgress],
        behalf: OnBehalfOf,
    ) -> Result<()> {
        let outlet = self.outlet(id);
        let connected = Connected::new(self.journal, outlet)?;
        let abilities = connected.provider.abilities();
        if !abilities.suspends || (abilities.bills && behalf == OnBehalfOf::Operator) {
            return Ok(());
        }
        let (users, mut calls) = (self.users(source, id, accounts).await?, Vec::new());
        for user in &users {
            calls.push(self.suspend_user(&connected, state, accounts, user));
        }
        let results = in_turns(calls).await;
        let is_absent = |result: &Result<bool>| matches!(result, Ok(false));
        let mut doubt = None;
        if results.iter().any(is_absent) && !results.iter().any(|it| matches!(it, Ok(true))) {
            doubt = self.try_provider(source, id, &[]).await.err();
        }
        for (user, result) in users.iter().zip(results) {
            match doubt.clone().filter(|_| is_absent(&result)).map_or(result, Err) {
                Ok(true) => _ = accounts[user.account].at(outlet),
                Ok(false) => {}
                Err(error) => accounts[user.account].fail(outlet, error),
            }
        }
        Ok(())
    }

    /// Returns whether the user is there.
    async fn suspend_user(
        self,
        connected: &Connected<'_>,
        state: &State,
        accounts: &[ExternalProgress],
        user: &User<'_>,
    ) -> Result<bool> {
        let name = connected.outlet.name.as_str();
        let on = match connected.look_up(&user.id).await? {
            Presence::Present(on) => on,
            Presence::Absent | Presence::OnlyOthers => return Ok(false),
            _ => vec!["account".to_owned()],
        };
        if on.is_empty() {
            return Ok(true);
        }
        // After a crash the user would look as if someone else had blocked them.
        let earlier = state
            .provider_suspensions(&accounts[user.account].id)
            .await?
            .into_iter()
            .find(|suspension| (&*suspension.provider, &suspension.id) == (name, &user.id));
        let mut parts: Vec<_> =
            earlier.into_iter().flat_map(|suspension| suspension.parts).chain(on.clone()).collect();
        parts.sort_unstable();
        parts.dedup();
        let suspension = ProviderSuspension {
            provider: name.to_owned(),
            id: user.id.clone(),
            template: user.template.text.clone(),
            parts,
            operation: user.operation.clone(),
        };
        // Whichever of them cancels gets the user back.
        for account in &user.holders {
            state.save_provider_suspension(&accounts[*account].id, &suspension).await?;
        }
        let call = Call::new(&user.id, &user.operation, &on);
        connected.call(connected.provider.suspend(call)).await.map(|()| true)
    }

    /// Ends the accounts' sessions in stores and at providers. Each account's `outside` then names
    /// those.
    pub async fn revoke(self, source: &mut dyn Source, accounts: &mut [ExternalProgress]) {
        let at_revoke =
            |outlet: &Outlet| matches!(outlet.role, Role::Store { at_revoke: true, .. });
        self.visit(source, accounts, ExternalAction::Erase, at_revoke).await;
        for (id, outlet) in self.outlets() {
            let revokes =
                matches!(outlet.role, Role::Provider { read_only: false, skips_revoke: false, .. });
            if revokes
                && !accounts.is_empty()
                && let Err(error) = self.revoke_at(source, id, accounts).await
            {
                fail_all(accounts, outlet, &error);
            }
        }
    }

    async fn revoke_at(
        self,
        source: &mut dyn Source,
        id: usize,
        accounts: &mut [ExternalProgress],
    ) -> Result<()> {
        let outlet = self.outlet(id);
        let connected = Connected::new(self.journal, outlet)?;
        if !connected.provider.abilities().revokes {
            return Ok(());
        }
        let users = self.users(source, id, accounts).await?;
        let keys = Vec::from_iter(users.iter().map(|user| format!("{}-revoke", user.operation)));
        let mut calls = Vec::new();
        for (user, key) in users.iter().zip(&keys) {
            let call = Call::new(&user.id, key, &[]);
            calls.push(connected.call(connected.provider.revoke_sessions(call)));
        }
        let (results, mut doubt) = (in_turns(calls).await, None);
        // Revoking succeeds for a user who is missing, as all are at another tenant.
        if results.iter().any(Result::is_ok) {
            let ids = Vec::from_iter(users.iter().map(|user| user.id.as_str()));
            doubt = self.try_provider(source, id, &ids).await.err();
        }
        for (user, result) in users.iter().zip(results) {
            match result.and(doubt.clone().map_or(Ok(()), Err)) {
                Ok(()) => _ = accounts[user.account].at(outlet),
                Err(error) => accounts[user.account].fail(outlet, error),
            }
        }
        Ok(())
    }
}
