//! Legal holds. A hold protects every row that its account's own erasure would reach.

use std::collections::HashSet;

use futures_util::future::BoxFuture;
use oblivio_db::Result;

use super::Group;
use crate::accounts;
use crate::host::HeldAccount;

pub(crate) struct Holds {
    accounts: Vec<HeldAccount>,
    /// How many of them, from the first, protect their rows.
    protecting: usize,
    /// How often they have been read again. What was judged by an earlier reading is judged anew.
    pub reading: u32,
}

impl Group<'_> {
    /// From now on, refuses whoever would delete or overwrite a row that a hold protects.
    pub fn load_holds(&mut self) -> BoxFuture<'_, Result<()>> {
        Box::pin(async move {
            let reading = self.holds.as_ref().map_or(0, |holds| holds.reading + 1);
            let accounts = self.host.legal_holds().await?;
            self.holds = Some(Holds { protecting: accounts.len(), accounts, reading });
            Ok(())
        })
    }

    /// Until the holds are read again, those on the subjects themselves protect nothing.
    pub(crate) fn exempt_subjects(&mut self) {
        let own = HashSet::<_>::from_iter(
            self.subjects().map(|(it, _)| accounts::canonical_key(self.plan, &it.key)),
        );
        if let Some(holds) = &mut self.holds {
            holds.accounts.sort_by_key(|held| own.contains(&held.canonical));
            holds.protecting =
                holds.accounts.partition_point(|held| !own.contains(&held.canonical));
        }
    }

    /// Whether a subject was under a hold when the holds were last read.
    pub fn is_held(&self, subject: usize) -> bool {
        let key = accounts::canonical_key(self.plan, &self.members[subject].subject.key);
        self.holds.iter().flat_map(|holds| &holds.accounts).any(|held| held.canonical == key)
    }

    pub(crate) fn held(&self) -> &[HeldAccount] {
        self.holds.as_ref().map_or(&[], |holds| &holds.accounts[..holds.protecting])
    }

    /// Whether a hold has been placed since they were last read.
    pub(crate) async fn has_new_hold(&self) -> Result<bool> {
        match &self.holds {
            Some(holds) => self.host.has_other_holds(&holds.accounts).await,
            None => Ok(false),
        }
    }

    /// Reads the holds again if there is a new one, and says whether there is.
    pub(crate) async fn reload_if_new_hold(&mut self) -> Result<bool> {
        match self.has_new_hold().await? {
            true => self.load_holds().await.map(|()| true),
            false => Ok(false),
        }
    }
}
