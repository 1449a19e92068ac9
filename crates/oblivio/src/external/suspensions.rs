//! Lifts the suspensions that Oblivio made at providers.

use oblivio_connect::providers::Call;
use oblivio_core::value::Key;

use super::progress::ExternalProgress;
use super::providers::{Connected, User};
use super::{ExternalAction, ExternalContext, survivors};
use crate::case::ProviderSuspension;
use crate::config::{LIFTS_BANS, LIFTS_BANS_FIX, gives_access};
use crate::error::{Error, Result};
use crate::journal::Journal;
use crate::source::Source;
use crate::state::State;

/// Which of an account's suspensions at providers are lifted.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Lift {
    All,
    /// Only those that stopped a subscription from renewing.
    Billing,
}

/// Lifts the suspensions of the account with this id. Says whether there were any.
pub(crate) async fn lift_suspensions(
    journal: &Journal<'_>,
    state: &State,
    id: &Key,
    which: Lift,
) -> Result<bool> {
    let (mut any, mut failure) = (false, None);
    for suspension in state.provider_suspensions(id).await? {
        match lift(journal, &suspension, which).await {
            Ok(true) => {
                state.drop_provider_suspension(&suspension).await?;
                any = true;
            }
            Ok(false) => {}
            Err(error) => failure = failure.or(Some(error.within(&suspension.provider))),
        }
    }
    failure.map_or(Ok(any), Err)
}

async fn lift(journal: &Journal<'_>, suspension: &ProviderSuspension, which: Lift) -> Result<bool> {
    let mut outlets = journal.outlets().iter();
    let outlet = outlets.find(|outlet| *outlet.name == suspension.provider && gives_access(outlet));
    let outlet = outlet.ok_or_else(|| {
        Error::failed(
            "the account is suspended there, but the policy no longer lets it be written to; put \
             it back",
        )
    })?;
    let connected = Connected::new(journal, outlet)?;
    if which == Lift::Billing && !connected.provider.abilities().bills {
        return Ok(false);
    }
    if journal.context.config.may_lift_bans(outlet) {
        return Err(Error::general(format!("it {LIFTS_BANS}; {LIFTS_BANS_FIX}")));
    }
    let key = format!("{}-reinstate", suspension.operation);
    let call = Call::new(&suspension.id, &key, &suspension.parts);
    connected.call(connected.provider.reinstate(call)).await.map(|()| true)
}

impl<'a> ExternalContext<'a, '_> {
    /// Deals with the users that were suspended for an erased account, and that its rows no longer
    /// had. One that a remaining row has is reinstated: a team may have gained a member. One that
    /// no row has is deleted, if it can only have been the account's own.
    pub async fn settle_suspensions(
        self,
        source: &mut dyn Source,
        state: &State,
        account: &mut ExternalProgress,
    ) -> Result<()> {
        let mut providers = self.outlets();
        providers.retain(|(_, outlet)| !outlet.is_store() && gives_access(outlet));
        if providers.is_empty() {
            return Ok(());
        }
        for suspension in state.provider_suspensions(&account.id).await? {
            let provider = providers.iter().find(|(_, outlet)| *outlet.name == suspension.provider);
            let Some(&(id, outlet)) = provider else { continue };
            let staying = self.named_by_others(source, id, &[&suspension.id]).await?;
            if staying.exactly(&suspension.id).is_none() {
                let user = self.unlinked(id, account, &suspension)?;
                self.visit_users(
                    source,
                    id,
                    user.as_slice(),
                    std::slice::from_mut(account),
                    ExternalAction::Erase,
                )
                .await?;
                continue;
            }
            // The row that stays may be that of an account which is leaving too.
            if state.is_provider_suspension_shared(&account.id, &suspension).await? {
                continue;
            }
            match lift(self.journal, &suspension, Lift::All).await {
                Ok(_) => state.drop_provider_suspension(&suspension).await?,
                Err(error) => account.fail(outlet, error),
            }
        }
        Ok(())
    }

    /// The suspension's user, if this very case took it from the account's own row, which has lost
    /// it since. An older suspension can be that of an earlier account with the id, or come from a
    /// mistaken template.
    fn unlinked(
        self,
        id: usize,
        account: &ExternalProgress,
        suspension: &ProviderSuspension,
    ) -> Result<Option<User<'a>>> {
        let outlet = self.outlet(id);
        let plan = self.journal.plan;
        let known = self.fills(id, std::slice::from_ref(account))?;
        let own = survivors::templates(self.journal, id)?.into_iter().find(|(template, input)| {
            template.text == suspension.template
                && plan.template_inputs[*input].table == plan.subject.table
        });
        let user =
            own.map(|(template, _)| self.user(outlet, 0, account, template, suspension.id.clone()));
        Ok(user.filter(|user| {
            user.operation == suspension.operation
                && known.iter().all(|one| one.filled.text != user.id)
        }))
    }
}
