//! Switches on again what was switched off at providers.

use oblivio_connect::providers::Call;
use oblivio_core::policy::Outlet;
use oblivio_core::value::Key;
use oblivio_sql::Session;
use serde::{Deserialize, Serialize};

use super::connectors::UNDECIDED_BANS;
use super::providers::{Breaker, User};
use super::{Errand, Party, Reach, gives_access, survivors};
use crate::error::{Error, Result};
use crate::journal::Journal;
use crate::state::State;

/// What Oblivio switched off for one user at one provider, and so may switch on again.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Block {
    pub provider: String,
    pub id: String,
    /// The template that gave the id.
    pub(super) template: String,
    pub(super) parts: Vec<String>,
    pub(super) operation: String,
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
                    state.drop_block(&block).await?;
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
        let outlet = outlets.find(|outlet| *outlet.name == self.provider && gives_access(outlet));
        let outlet = outlet.ok_or_else(|| Error::failed("the account is suspended there, but the policy no longer lets it be written to; put it back"))?;
        let (provider, key) =
            (journal.oblivio.provider(outlet)?, format!("{}-reinstate", self.operation));
        if only_billing && !provider.abilities().bills {
            return Ok(false);
        }
        if journal.oblivio.may_lift_bans(outlet) {
            return Err(Error::general(format!("it {}; {}", UNDECIDED_BANS.0, UNDECIDED_BANS.1)));
        }
        Breaker::default()
            .call(journal, provider.reinstate(Call::new(&self.id, &key, &self.parts)))
            .await
            .map(|()| true)
    }
}

impl<'a> Reach<'a, '_> {
    /// Sees to the users that were blocked for an erased party, whose `key` this is, and that its rows
    /// no longer had. One that a row which stays has is switched on: a team may have gained a member.
    /// One that no row has is deleted, if it can only have been the account's own.
    pub async fn settle_blocks(
        self,
        session: &mut Session<'_>,
        state: &State,
        (party, key): (&mut Party, &Key),
    ) -> Result<()> {
        let mut providers = self.outlets();
        providers.retain(|(_, outlet)| !outlet.is_store() && gives_access(outlet));
        if providers.is_empty() {
            return Ok(());
        }
        for block in state.blocks(key).await? {
            let provider = providers.iter().find(|(_, outlet)| *outlet.name == block.provider);
            let Some(&(id, outlet)) = provider else { continue };
            let staying = self.named_by_others(session, id, &[&block.id]).await?;
            if staying.exactly(&block.id).is_none() {
                let user = self.unlinked((id, outlet), party, &block)?;
                self.attend_all(
                    session,
                    (id, outlet),
                    user.as_slice(),
                    std::slice::from_mut(party),
                    Errand::Erase,
                )
                .await?;
                continue;
            }
            // The row that stays may be that of an account which is leaving too.
            if state.is_block_shared(key, &block).await? {
                continue;
            }
            match block.lift(self.journal, false).await {
                Ok(_) => state.drop_block(&block).await?,
                Err(error) => party.fail(outlet, error),
            }
        }
        Ok(())
    }

    /// The block's user, if this very case took it from the account's own row, which has lost it since.
    /// An older block can be that of an earlier account with the key, or come from a mistaken template.
    fn unlinked(
        self,
        (id, outlet): (usize, &Outlet),
        party: &Party,
        block: &Block,
    ) -> Result<Option<User<'a>>> {
        let plan = self.journal.plan;
        let known = self.yields(id, std::slice::from_ref(party))?;
        let own = survivors::templates(self.journal, id)?.into_iter().find(|(template, feed)| {
            template.text == block.template && plan.feeds[*feed].table == plan.subject.table
        });
        let user =
            own.map(|(template, _)| self.user(outlet, (0, party), template, block.id.clone()));
        Ok(user.filter(|user| {
            user.operation == block.operation && known.iter().all(|one| one.filled.text != user.id)
        }))
    }
}
