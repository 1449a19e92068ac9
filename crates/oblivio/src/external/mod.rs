//! Stores and providers: what of an account is outside the database.

mod blocks;
mod connectors;
mod file_names;
mod inspection;
mod orphans;
mod place;
mod providers;
mod removed;
mod stores;
mod survivors;
mod switch;

use std::collections::{BTreeMap, BTreeSet};

pub(crate) use blocks::Block;
pub(crate) use connectors::{Connectors, validate};
use oblivio_core::outlet::FeedId;
use oblivio_core::policy::{Outlet, Role};
use oblivio_core::template::{Filled, Template};
use oblivio_sql::feeds::Foreseen;
use oblivio_sql::verify::{Omission, Place, Verdict};
use oblivio_sql::{Group, Session};
pub use orphans::{OrphanOptions, Orphans};
use serde::{Deserialize, Serialize};

use self::place::{Proof, Trial};
use self::removed::Unconfirmed;
use crate::error::{Error, Result};
use crate::journal::{Journal, Purpose};

const LOST: &str =
    "they were saved, but no template has these columns and this `when` now; put the template back";

/// What was done in one store or at one provider, or in a plan would be.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Outside {
    /// Its kind.
    pub kind: String,
    /// Objects or users that were removed, and then looked for in vain.
    pub erased: u64,
    /// Users whose deletion the provider accepted, but cannot be asked about.
    pub accepted: u64,
    /// Keys that someone was told to remove.
    pub notified: u64,
    /// Users that the provider did not know, although it knows those of other accounts.
    pub absent: u64,
    /// Objects or users that were left alone, because a row that stays has them too.
    pub shared: u64,
    /// Objects or users that are still there.
    pub left: u64,
    /// Whether it is a provider that is only looked at, so that a user who is left is no residue.
    pub read_only: bool,
}

/// By the name in the policy, as in `stores.uploads`.
pub(crate) type Outsides = BTreeMap<String, Outside>;

/// What a case's next visit to a store or a provider needs to know of the earlier ones.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Visit {
    proof: Option<Proof>,
    unconfirmed: Unconfirmed,
}

/// By the name in the policy.
pub(crate) type Visits = BTreeMap<String, Visit>;

/// Has each place count as right from which a finished erasure removed something, if the case
/// records nothing else of it.
pub(crate) fn trust_erased(visits: &mut Visits, done: &Outsides) {
    for (name, _) in done.iter().filter(|(_, outside)| outside.erased > 0) {
        visits.entry(name.clone()).or_default().proof.get_or_insert(Proof::OwnKey);
    }
}

/// Adds what a later pass did and saw.
pub(crate) fn add(all: &mut Outsides, later: &Outsides) {
    for (name, later) in later {
        let earlier = all.remove(name).unwrap_or_default();
        all.insert(
            name.clone(),
            Outside {
                erased: earlier.erased + later.erased,
                accepted: earlier.accepted + later.accepted,
                // Each message repeats the keys of those before it.
                notified: earlier.notified.max(later.notified),
                absent: earlier.absent.max(later.absent),
                shared: earlier.shared.max(later.shared),
                ..later.clone()
            },
        );
    }
}

/// One subject, as the outside steps see it.
#[derive(Clone, Default)]
pub(crate) struct Party {
    /// Its position in the group.
    pub subject: usize,
    /// The same for every try of this round of its case, and for no other.
    pub operation: String,
    /// Whether stores that can only be told should be.
    pub has_news: bool,
    /// Digests of the users that its case has deleted.
    pub deleted: BTreeSet<String>,
    pub case: Option<String>,
    pub visits: Visits,
    pub outside: Outsides,
    /// What is still there.
    pub residue: Vec<Place>,
    /// The stores and providers that failed.
    pub failures: Vec<(String, Error)>,
    /// The columns from which keys were saved for it, and that no template names any more.
    pub lost_feeds: Vec<String>,
}

impl Party {
    pub fn new(subject: usize, operation: String) -> Self {
        Self { subject, operation, has_news: true, ..Self::default() }
    }

    fn at(&mut self, outlet: &Outlet) -> &mut Outside {
        let read_only = matches!(outlet.role, Role::Provider { read_only: true, .. });
        let new = || Outside { kind: outlet.kind.value.clone(), read_only, ..Outside::default() };
        self.outside.entry(outlet.name.value.clone()).or_insert_with(new)
    }

    fn visit(&mut self, outlet: &Outlet) -> &mut Visit {
        self.visits.entry(outlet.name.value.clone()).or_default()
    }

    fn has_failed(&self, outlet: &Outlet) -> bool {
        self.failures.iter().any(|(name, _)| *name == outlet.name.value)
    }

    fn fail(&mut self, outlet: &Outlet, error: Error) {
        if !self.has_failed(outlet) {
            self.failures.push((outlet.name.value.clone(), error));
        }
    }

    fn leave(&mut self, outlet: &Outlet, template: &Template, count: u64) {
        let outside = self.at(outlet);
        outside.left += count;
        if outside.read_only {
            return;
        }
        match self
            .residue
            .iter_mut()
            .find(|place| (&place.table, &place.column) == (&outlet.name.value, &template.text))
        {
            Some(place) => place.rows += count,
            None => self.residue.push(Place::new(
                outlet.name.value.clone(),
                template.text.clone(),
                count,
            )),
        }
    }

    /// Its first failure, with the name of what failed.
    pub fn failure(&self) -> Option<Error> {
        self.failures.first().map(|(name, error)| error.clone().within(name))
    }

    /// Why its saved keys must not be dropped yet, if there is a reason.
    pub fn hindrance(&self) -> Option<Error> {
        let lost = self.lost_feeds.first().map(|label| format!("keys from {label}: {LOST}"));
        let left = self.residue.first().map(|place| {
            format!("in `{}`, an object is locked, or its key would leave the folder", place.table)
        });
        self.failure().or(lost.or(left).map(Error::refused))
    }

    /// Adds what a look found. What does not answer is not clean.
    pub fn judge(&self, verdict: &mut Verdict) {
        verdict.residue.extend(self.residue.iter().cloned());
        verdict.unseen.extend(
            self.failures
                .iter()
                .map(|(name, error)| Omission::new(name.clone(), error.to_string())),
        );
        let lost = |label: &String| Omission::new(format!("keys from {label}"), LOST.to_owned());
        verdict.unseen.extend(self.lost_feeds.iter().map(lost));
    }
}

/// What is done outside.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Errand {
    /// Counts what erasing would take.
    Plan,
    /// Looks for what is left.
    Verify,
    /// Erases, and looks again.
    Erase,
}

/// A template, filled from one of a party's rows.
struct Yield<'a> {
    party: usize,
    template: &'a Template,
    filled: Filled,
}

impl Yield<'_> {
    /// Whether, as a path in this store, it could lead anywhere but where the template says.
    fn strays(&self, outlet: &Outlet) -> bool {
        let text = &self.filled.text;
        // In a bucket, such a key is like any other.
        let has_empty_part =
            text.contains("//") || (text.ends_with('/') && !self.template.is_prefix);
        self.filled.leaves_its_folder() || (has_empty_part && *outlet.kind == "folder")
    }
}

/// A group's view of the outside.
#[derive(Clone, Copy)]
pub(crate) struct Reach<'a, 'g> {
    pub journal: &'a Journal<'a>,
    pub group: &'a Group<'g>,
    /// Rows that are still there, and count as erased.
    pub foreseen: &'a Foreseen,
}

/// The feeds of the outlets that are `wanted`.
pub(crate) fn feeds(journal: &Journal, wanted: impl Fn(&Outlet) -> bool) -> Vec<FeedId> {
    let outlets = journal.oblivio.config.policy.outlets.iter().zip(&journal.plan.outlets);
    outlets
        .filter(|(outlet, _)| wanted(outlet))
        .flat_map(|(_, feeds)| feeds.iter().flatten().copied())
        .collect()
}

/// Whether suspending or revoking has to do with it.
pub(crate) fn gives_access(outlet: &Outlet) -> bool {
    matches!(
        outlet.role,
        Role::Store { at_revoke: true, .. } | Role::Provider { read_only: false, .. }
    )
}

impl<'a> Reach<'a, '_> {
    fn outlets(self) -> Vec<(usize, &'a Outlet)> {
        self.journal.oblivio.config.policy.outlets.iter().enumerate().collect()
    }

    fn trial(self, id: usize) -> Trial<'a> {
        Trial { journal: self.journal, id, foreseen: self.foreseen }
    }

    /// What showed the party's case that this is the right place. Years later, when a retention
    /// period ends, that says nothing.
    fn proof(self, party: &Party, outlet: &Outlet) -> Option<Proof> {
        let visit = party.visits.get(&*outlet.name)?;
        visit.proof.filter(|_| !matches!(self.journal.purpose, Purpose::Expire(..)))
    }

    fn yields(self, id: usize, parties: &[Party]) -> Result<Vec<Yield<'a>>> {
        let positions: BTreeMap<_, _> =
            parties.iter().zip(0..).map(|(party, at)| (party.subject, at)).collect();
        let mut yields = Vec::new();
        for (template, feed) in survivors::templates(self.journal, id)? {
            let is_provider = !self.journal.oblivio.config.policy.outlets[id].is_store();
            for (subject, cells) in self.group.cells(feed, self.foreseen, is_provider) {
                yields.extend(
                    positions
                        .get(&subject)
                        .zip(template.fill(&cells))
                        .map(|(&party, filled)| Yield { party, template, filled }),
                );
            }
        }
        Ok(yields)
    }

    /// The subjects that have a value which would lead out of its folder, with why they are refused.
    pub fn refusals(self, parties: &[Party]) -> Result<Vec<(usize, Error)>> {
        let mut refusals = Vec::new();
        for (id, outlet) in self.outlets().into_iter().filter(|(_, outlet)| outlet.is_store()) {
            if !self.journal.oblivio.store(outlet).is_ok_and(|store| store.has_paths()) {
                continue;
            }
            // The value of a row that has gone can no longer be mended, and is reported as residue.
            let gone = Reach { foreseen: &Foreseen::default(), ..self }
                .yields(id, parties)?
                .into_iter()
                .map(|one| one.filled.text)
                .collect::<BTreeSet<_>>();
            for one in self
                .yields(id, parties)?
                .into_iter()
                .filter(|one| one.strays(outlet) && !gone.contains(&one.filled.text))
            {
                let why = format!(
                    "a value in `{}` would lead out of its folder in `{}`, or has a stray `/`; mend or clear that value",
                    one.template.text, *outlet.name
                );
                refusals.push((parties[one.party].subject, Error::refused(why)));
            }
        }
        Ok(refusals)
    }

    /// Goes to each outlet that is `wanted`: the stores, then the providers. One that fails stops no other.
    pub async fn visit(
        self,
        session: &mut Session<'_>,
        parties: &mut [Party],
        errand: Errand,
        wanted: fn(&Outlet) -> bool,
    ) {
        parties
            .iter_mut()
            .for_each(|party| party.lost_feeds = self.group.lost_feeds(party.subject));
        for (id, outlet) in self.outlets() {
            if parties.is_empty() || !wanted(outlet) {
                continue;
            }
            let result = match outlet.is_store() {
                true => self.visit_store(session, (id, outlet), parties, errand).await,
                false => self.visit_provider(session, (id, outlet), parties, errand).await,
            };
            if let Err(error) = result {
                parties.iter_mut().for_each(|party| party.fail(outlet, error.clone()));
            }
        }
    }
}
