//! What a source remembers of some accounts between the steps of one pass.

use std::collections::BTreeSet;

use oblivio_core::outlet::TemplateInputId;
use oblivio_core::policy::Outlet;
use oblivio_core::trace::Traces;
use oblivio_core::value::Value;
use oblivio_engine::templates::PlannedCells;
use oblivio_engine::{Changes, Decision, Group};

use crate::error::{OrDatabase, Result};

/// Accounts that are worked on together. Each is known by its position.
///
/// The calls here do not reach the database. Those of [`Source`](super::Source) do.
pub(crate) struct AccountGroup<'a>(pub(super) Group<'a>);

impl AccountGroup<'_> {
    /// Reads the legal holds, so that no later step touches a row of a held account.
    pub async fn load_holds(&mut self) -> Result<()> {
        self.0.load_holds().await.or_database()
    }

    pub fn is_held(&self, account: usize) -> bool {
        self.0.is_held(account)
    }

    /// Takes an account out, so that it counts as one that stays.
    pub fn withdraw(&mut self, account: usize) {
        self.0.withdraw(account);
    }

    /// Keeps what the decision's conditions said, before suspending can change their answers.
    pub fn keep_condition_results(&mut self, decision: &Decision) {
        self.0.keep_condition_results(decision);
    }

    /// The ids of the other accounts that must stay for the last decision to hold.
    pub fn required_accounts(&self) -> &[Value] {
        self.0.required_accounts()
    }

    pub fn traces(&self, account: usize) -> &Traces {
        self.0.traces(account)
    }

    pub fn changes(&self, account: usize) -> Changes {
        self.0.changes(account)
    }

    pub fn may_have_destroyed(&self, account: usize) -> bool {
        self.0.may_have_destroyed(account)
    }

    /// The kinds of the identifiers that were not used, because another account has them too.
    pub fn shared_identifiers(&self, account: usize) -> Vec<String> {
        self.0.shared_identifiers(account)
    }

    /// The values of an identifier such as `@email`, each with whether it may be another account's
    /// too. All may be, until that has been read.
    pub fn identifiers_of_kind(&self, account: usize, kind: &str) -> Vec<(String, bool)> {
        self.0.identifiers_of_kind(account, kind)
    }

    pub async fn save_shared_identifiers(&mut self) -> Result<()> {
        self.0.save_shared_identifiers().await.or_database()
    }

    /// The cells that fill an outlet's template, each with its account: the saved ones, and
    /// `inputs`.
    pub fn template_cells(
        &self,
        outlet: &Outlet,
        input: TemplateInputId,
        inputs: &PlannedCells,
    ) -> Vec<(usize, Vec<String>)> {
        self.0.template_inputs(input, inputs, !outlet.is_store())
    }

    /// The template inputs that no longer fit what was saved for the account. Those in `read` were
    /// read before its rows went.
    pub fn lost_inputs(&self, account: usize, read: &BTreeSet<String>) -> Vec<String> {
        self.0.lost_inputs(account, read)
    }
}
