//! An account's access, and what operators decide about it.

use super::{Oblivio, people};
use crate::case::{Hold, ManualStep, Origin};
use crate::commands::{self, AccountRef, Named, Whom};
use crate::error::Result;
use crate::gate::Gate;
use crate::report::Summary;

impl Oblivio {
    /// Suspends an account, until [`Oblivio::reinstate`]. A cancel does not undo this.
    pub async fn suspend(&self, id: &str, origin: &Origin) -> Result<Summary> {
        commands::suspend(&self.context, id, origin).await
    }

    /// Puts back what suspending overwrote. It is refused while the account has an open case,
    /// and if it was suspended anew after [`Origin::if_revision`].
    pub async fn reinstate(&self, id: &str, origin: &Origin) -> Result<Summary> {
        commands::reinstate(&self.context, id, origin).await
    }

    /// Ends an account's sessions, by the rules with `at = "revoke"`.
    pub async fn revoke(&self, id: &str, origin: &Origin) -> Result<Summary> {
        commands::revoke(&self.context, id, origin).await
    }

    /// Keeps all of an account from being erased, retained rows too, until the hold is lifted.
    /// A request still suspends it and revokes its sessions. `origin` must have a reason.
    pub async fn add_hold(&self, id: &str, origin: &Origin) -> Result<Summary> {
        commands::add_hold(&self.context, id, origin).await
    }

    /// Ends the hold on an account, with all that were joined in it, and lets its case go on.
    /// It is refused if one was put on after [`Origin::if_revision`].
    pub async fn lift_hold(&self, id: &str, origin: &Origin) -> Result<Summary> {
        commands::lift_hold(&self.context, id, origin).await
    }

    /// All holds, the oldest first.
    pub async fn holds(&self) -> Result<Vec<Hold>> {
        commands::holds(&self.context).await
    }

    /// Lets pending cases past the limits of `approve_above`. Their windows still count.
    ///
    /// An approval covers as many rows of other people as the case waits for or, if it does not
    /// wait yet, as its plan has now. A case that has more when it is due waits again.
    pub async fn approve(&self, whom: &[Whom], origin: &Origin) -> Result<Vec<Summary>> {
        commands::approve(&self.context, whom, origin).await
    }

    /// Lets a case close with the residue that its last scan found; the receipt shows the reason.
    /// For a case in doubt, says that the row with its id is someone else's.
    /// It is refused if a scan has found something else after [`Origin::if_revision`].
    pub async fn accept(&self, whom: impl Into<Whom>, origin: &Origin) -> Result<Summary> {
        commands::accept(&self.context, whom.into(), origin).await
    }

    /// Whom staff are to delete by hand for a case, and where. Unlike a summary, it names the person.
    /// There is nothing while the account is under a legal hold.
    pub async fn manual_steps(&self, whom: impl Into<Whom>) -> Result<Vec<ManualStep>> {
        commands::manual_steps(&self.context, whom.into()).await
    }

    /// Records that staff have done a case's manual steps at `provider`, which may be left out if
    /// there is only one. The receipt says that this was not verified.
    /// It is refused if the steps have changed after [`Origin::if_revision`].
    pub async fn confirm_manual(
        &self,
        whom: impl Into<Whom>,
        provider: Option<&str>,
        origin: &Origin,
    ) -> Result<Summary> {
        commands::confirm_manual(&self.context, whom.into(), provider, origin).await
    }

    /// The accounts that have these ids now, without repeats. Compare two answers to learn whether
    /// an id has passed to another account in between, as while a person is asked to confirm.
    pub async fn accounts(&self, ids: &[impl Named]) -> Result<Vec<AccountRef>> {
        commands::accounts(&self.context, &people(ids)).await
    }

    /// Opens the gate. The state is made if there is none, with a warning.
    pub async fn gate(&self) -> Result<Gate> {
        Gate::open(&self.context).await
    }
}
