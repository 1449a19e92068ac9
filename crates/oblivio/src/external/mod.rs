//! Stores and providers: what of an account is outside the database.

mod access;
mod check;
mod file_names;
mod identifiers;
mod orphans;
mod own_objects;
mod place_check;
mod progress;
mod providers;
mod removed;
mod stores;
mod survivors;
mod suspensions;
mod tasks;

use std::collections::{BTreeMap, BTreeSet};

use oblivio_core::policy::Outlet;
use oblivio_core::template::{Filled, Template};
use oblivio_engine::Decision;
use oblivio_engine::templates::PlannedCells;

pub(crate) use self::check::try_connectors;
pub(crate) use self::identifiers::read_holders;
pub use self::orphans::Orphans;
pub(crate) use self::orphans::{OrphanRun, find_orphans};
use self::place_check::PlaceCheck;
pub(crate) use self::progress::ExternalProgress;
pub(crate) use self::suspensions::{Lift, lift_suspensions};
use crate::case::{PlaceProof, count_tasks};
use crate::config::is_file_system;
use crate::error::{Error, Result};
use crate::journal::{Journal, Purpose};
use crate::source::{AccountGroup, Source};

/// What is done in a store or at a provider.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum ExternalAction {
    /// Counts what erasing would take.
    Plan,
    /// Looks for what is left.
    Verify,
    /// Erases, and looks again.
    Erase,
}

/// A template, filled from one of an account's rows.
struct FilledTemplate<'a> {
    account: usize,
    template: &'a Template,
    filled: Filled,
}

impl FilledTemplate<'_> {
    /// Whether, as a path in this store, it could lead anywhere but where the template says.
    fn escapes_folder(&self, outlet: &Outlet) -> bool {
        let text = &self.filled.text;
        // In a bucket, such a key is like any other.
        let has_empty_part =
            text.contains("//") || (text.ends_with('/') && !self.template.is_prefix);
        self.filled.leaves_its_folder() || (has_empty_part && is_file_system(outlet))
    }
}

/// All that a step in the stores and at the providers needs to know of a group of accounts.
#[derive(Clone, Copy)]
pub(crate) struct ExternalContext<'a, 'g> {
    pub journal: &'a Journal<'a>,
    pub group: &'a AccountGroup<'g>,
    /// Rows that are still there, and count as erased.
    pub planned_cells: &'a PlannedCells,
}

/// Reads what fills the templates of the outlets that are `wanted`, from the rows that are to go.
/// Without a decision, the source finds those rows itself.
pub(crate) async fn read_template_inputs(
    source: &mut dyn Source,
    journal: &Journal<'_>,
    group: &AccountGroup<'_>,
    decision: Option<&Decision>,
    wanted: fn(&Outlet) -> bool,
) -> Result<PlannedCells> {
    let outlets = journal.outlets().iter().zip(&journal.plan.outlets);
    let template_inputs = outlets
        .filter(|(outlet, _)| wanted(outlet))
        .flat_map(|(_, template_inputs)| template_inputs);
    let template_inputs = Vec::from_iter(template_inputs.flatten().copied());
    source.read_template_inputs(group, &template_inputs, decision).await
}

impl<'a> ExternalContext<'a, '_> {
    fn outlets(self) -> Vec<(usize, &'a Outlet)> {
        self.journal.outlets().iter().enumerate().collect()
    }

    fn outlet(self, id: usize) -> &'a Outlet {
        &self.journal.outlets()[id]
    }

    fn place_check(self, id: usize) -> PlaceCheck<'a> {
        PlaceCheck { journal: self.journal, id, planned_cells: self.planned_cells }
    }

    /// What showed the account's case that this is the right place. Years later, when a retention
    /// period ends, that says nothing.
    fn proof(self, account: &ExternalProgress, outlet: &Outlet) -> Option<PlaceProof> {
        let visit = account.visits.get(&*outlet.name)?;
        visit.proof.filter(|_| !self.is_expiring())
    }

    fn is_expiring(self) -> bool {
        matches!(self.journal.purpose, Purpose::Expire(..))
    }

    fn fills(self, id: usize, accounts: &[ExternalProgress]) -> Result<Vec<FilledTemplate<'a>>> {
        let positions: BTreeMap<_, _> =
            accounts.iter().zip(0..).map(|(account, at)| (account.position, at)).collect();
        let mut fills = Vec::new();
        for (template, input) in survivors::templates(self.journal, id)? {
            for (subject, cells) in
                self.group.template_cells(self.outlet(id), input, self.planned_cells)
            {
                fills.extend(
                    positions
                        .get(&subject)
                        .zip(template.fill(&cells))
                        .map(|(&account, filled)| FilledTemplate { account, template, filled }),
                );
            }
        }
        Ok(fills)
    }

    /// The subjects that have a value which would lead out of its folder, with why they are
    /// refused.
    pub fn refusals(self, accounts: &[ExternalProgress]) -> Result<Vec<(usize, Error)>> {
        let mut refusals = Vec::new();
        for (id, outlet) in self.outlets().into_iter().filter(|(_, outlet)| outlet.is_store()) {
            if !self.journal.context.store(outlet).is_ok_and(|store| store.has_paths()) {
                continue;
            }
            // The value of a row that has gone can no longer be fixed, and is reported as residue.
            let gone = ExternalContext { planned_cells: &PlannedCells::default(), ..self }
                .fills(id, accounts)?
                .into_iter()
                .map(|one| one.filled.text)
                .collect::<BTreeSet<_>>();
            for one in self
                .fills(id, accounts)?
                .into_iter()
                .filter(|one| one.escapes_folder(outlet) && !gone.contains(&one.filled.text))
            {
                let why = format!(
                    "a value in `{}` would lead out of its folder in `{}`, or has a stray `/`; \
                     fix or clear that value",
                    one.template.text, *outlet.name
                );
                refusals.push((accounts[one.account].position, Error::refused(why)));
            }
        }
        Ok(refusals)
    }

    /// Takes the action at each outlet that is `wanted`: the stores, then the providers. One that
    /// fails stops no other.
    pub async fn visit(
        self,
        source: &mut dyn Source,
        accounts: &mut [ExternalProgress],
        action: ExternalAction,
        wanted: fn(&Outlet) -> bool,
    ) {
        accounts.iter_mut().for_each(|account| {
            account.lost_inputs = self.group.lost_inputs(account.position, &account.read_inputs)
        });
        for (id, outlet) in self.outlets() {
            if accounts.is_empty() || !wanted(outlet) {
                continue;
            }
            let result = match outlet.is_store() {
                true => Box::pin(self.visit_store(source, id, accounts, action)).await,
                false => Box::pin(self.visit_provider(source, id, accounts, action)).await,
            };
            if let Err(error) = result {
                fail_all(accounts, outlet, &error);
            }
        }
        accounts.iter_mut().for_each(|account| count_tasks(&mut account.outside, &account.tasks));
    }
}

fn fail_all(accounts: &mut [ExternalProgress], outlet: &Outlet, error: &Error) {
    accounts.iter_mut().for_each(|account| account.fail(outlet, error.clone()));
}
