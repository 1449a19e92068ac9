//! Finds a group's objects in a store, spares those that are someone else's too, and removes the rest.

use std::collections::HashSet;

use futures_util::StreamExt;
use futures_util::future::join;
use oblivio_connect::stores::{Object, Removal, Store};
use oblivio_core::policy::Outlet;
use oblivio_sql::{Host, Moment, Progress, Session};

use super::place::Proof;
use super::removed::Removed;
use super::survivors::{self, Covers};
use super::{Errand, Party, Reach, Yield};
use crate::error::{Cause, Error, OrDatabase, Result};

/// How often a store is gone through while that still removes something.
const MOST_ROUNDS: usize = 4;

/// One store, and what is wanted from it.
struct Sweep<'a> {
    id: usize,
    outlet: &'a Outlet,
    store: &'a dyn Store,
    wanted: Covers<&'a Yield<'a>>,
    locked: HashSet<Object>,
    /// How many removals the store has called done, repeated ones too.
    removals: u64,
    removed: Removed,
}

/// A page's objects that are to go, and for each the yield that covers it.
type Doomed<'a> = (Vec<Object>, Vec<&'a Yield<'a>>);

/// Whether a row that stays has as good a claim on `key` as the erased one.
///
/// The template itself may place an erased note's file in the folder of a team that stays. But a
/// value that reaches into someone else's folder does not make what is there the subject's.
fn is_shared(own: &Yield, key: &str, survivors: &Covers<()>) -> bool {
    let claims = |(length, _): (usize, _)| {
        let is_within = own.template.is_prefix && length >= own.filled.text.len();
        is_within
            || own.filled.values.iter().any(|value| value.start < length && length <= value.end)
    };
    survivors.exactly(key).is_some() || survivors.above(key).any(claims)
}

impl Reach<'_, '_> {
    pub(super) async fn visit_store(
        self,
        session: &mut Session<'_>,
        (id, outlet): (usize, &Outlet),
        parties: &mut [Party],
        errand: Errand,
    ) -> Result<()> {
        let mut yields = self.yields(id, parties)?;
        parties.iter_mut().for_each(|party| _ = party.at(outlet));
        if yields.is_empty() {
            return Ok(());
        }
        let store = self.journal.oblivio.store(outlet)?;
        // The row was changed after the plan, which would have refused it.
        for one in yields.extract_if(.., |one| store.has_paths() && one.strays(outlet)) {
            parties[one.party].leave(outlet, one.template, 1);
        }
        yields.retain(|one| {
            !store.only_notifies() || (errand != Errand::Verify && parties[one.party].has_news)
        });
        yields.sort_by_key(|one| one.party);
        let proof = self.try_store(session, (id, outlet), &mut yields, parties).await?;
        if errand == Errand::Erase && proof == Some(Proof::OwnKey) {
            self.keep_own_proof(outlet, &yields, parties).await?;
        }
        let alone: Vec<_> = yields.chunk_by(|a, b| a.party == b.party).collect();
        // A message is about one case. Elsewhere all go together, unless that fails.
        let mut pending = if store.only_notifies() { alone.clone() } else { vec![&yields[..]] };
        while let Some(own) = pending.pop().filter(|own| !own.is_empty()) {
            let wanted = Covers::new(
                own.iter().map(|one| (one.filled.text.clone(), one.template.is_prefix, one)),
            );
            let (locked, removed) = Default::default();
            let sweep = Sweep { id, outlet, store: &*store, wanted, locked, removals: 0, removed };
            let before = (own[0].party != own[own.len() - 1].party).then(|| parties.to_vec());
            match self.sweep(session, (sweep, own), parties, errand).await {
                Ok(()) => {}
                Err(error) if error.cause != Cause::Subject => {
                    for one in pending.iter().copied().chain([own]).flatten() {
                        parties[one.party].fail(outlet, error.clone());
                    }
                    break;
                }
                Err(error) if own[0].party == own[own.len() - 1].party => {
                    parties[own[0].party].fail(outlet, error)
                }
                Err(_) => {
                    for (party, before) in parties.iter_mut().zip(before.into_iter().flatten()) {
                        forget_look(party, before, outlet, errand);
                    }
                    pending.clone_from(&alone);
                }
            }
        }
        for own in alone.iter().filter(|_| errand == Errand::Erase && proof.is_some()) {
            let party = &mut parties[own[0].party];
            if !party.has_failed(outlet) && party.visit(outlet).proof.is_none() {
                party.visit(outlet).proof = proof;
            }
        }
        Ok(())
    }

    /// Sees that this is the application's store. The parties for which that is in doubt fail, and
    /// lose their `yields`, since the objects there may be someone else's.
    async fn try_store(
        self,
        session: &mut Session<'_>,
        (id, outlet): (usize, &Outlet),
        yields: &mut Vec<Yield<'_>>,
        parties: &mut [Party],
    ) -> Result<Option<Proof>> {
        let mut found = None;
        for earlier in [None, Some(Proof::NamedObject)] {
            let is_meant = |party: &Party| self.proof(party, outlet) == earlier;
            if !yields.iter().any(|one| is_meant(&parties[one.party])) {
                continue;
            }
            let own = Vec::from_iter(yields.iter().map(|one| (one.template, &one.filled)));
            match self.trial(id).store(session, &own, earlier.is_some()).await?.into_proof() {
                Ok(proof) => found = found.or(proof),
                Err(error) => {
                    for one in
                        Vec::from_iter(yields.extract_if(.., |one| is_meant(&parties[one.party])))
                    {
                        parties[one.party].fail(outlet, error.clone());
                    }
                }
            }
        }
        Ok(found)
    }

    /// Commits a proof that removing the objects will destroy, so that a retry does not take the
    /// emptied store for a wrong one.
    async fn keep_own_proof(
        self,
        outlet: &Outlet,
        yields: &[Yield<'_>],
        parties: &mut [Party],
    ) -> Result<()> {
        let mut cases = Vec::new();
        for own in yields.chunk_by(|a, b| a.party == b.party) {
            let party = &mut parties[own[0].party];
            party.visit(outlet).proof = Some(Proof::OwnKey);
            cases.extend(party.case.clone());
        }
        let Some(state) = self.journal.state else { return Ok(()) };
        let changed = state.change(&cases, |_, case| {
            case.visits.entry(outlet.name.value.clone()).or_default().proof = Some(Proof::OwnKey);
        });
        changed.await.map(drop)
    }

    async fn sweep(
        self,
        session: &mut Session<'_>,
        (mut sweep, yields): (Sweep<'_>, &[Yield<'_>]),
        parties: &mut [Party],
        errand: Errand,
    ) -> Result<()> {
        if errand != Errand::Erase || sweep.store.only_notifies() {
            return self.go_through(session, &mut sweep, parties, (errand, true)).await;
        }
        for own in yields.chunk_by(|a, b| a.party == b.party) {
            if let Some(visit) = parties[own[0].party].visits.get_mut(&*sweep.outlet.name) {
                sweep.removed.resume(own[0].party, std::mem::take(&mut visit.unconfirmed));
            }
        }
        let result = self.erase_in_rounds(session, &mut sweep, parties).await;
        for (party, unconfirmed) in sweep.removed.into_unconfirmed() {
            parties[party].visit(sweep.outlet).unconfirmed = unconfirmed;
        }
        result
    }

    async fn erase_in_rounds(
        self,
        session: &mut Session<'_>,
        sweep: &mut Sweep<'_>,
        parties: &mut [Party],
    ) -> Result<()> {
        for round in 0..MOST_ROUNDS {
            let earlier = sweep.removals;
            self.go_through(session, sweep, parties, (Errand::Erase, round == 0)).await?;
            for (party, count) in sweep.removed.confirm() {
                parties[party].at(sweep.outlet).erased += count;
            }
            if sweep.removals == earlier {
                return Ok(());
            }
        }
        Err(Error::failed(
            "objects are still there after being removed, or keep coming; stop what writes them",
        ))
    }

    async fn go_through<'s>(
        self,
        session: &mut Session<'_>,
        sweep: &mut Sweep<'s>,
        parties: &mut [Party],
        (errand, is_first): (Errand, bool),
    ) -> Result<()> {
        let (targets, store) = (sweep.wanted.targets(), sweep.store);
        let mut pages = store.find(&targets);
        let mut next = pages.next().await;
        while let Some(page) = next {
            self.journal.reached(Moment::BetweenBatches).or_database()?;
            self.journal.progress(Progress::outside(&sweep.outlet.name, sweep.removals));
            let page = page?;
            page.iter().for_each(|object| sweep.removed.saw(object));
            let (objects, owners) = self.sort_out(session, sweep, page, parties, is_first).await?;
            if errand != Errand::Erase || objects.is_empty() {
                for own in owners {
                    match errand {
                        Errand::Verify => parties[own.party].leave(sweep.outlet, own.template, 1),
                        _ => foresee(&mut parties[own.party], sweep),
                    }
                }
                next = pages.next().await;
                continue;
            }
            self.journal.oblivio.pass("before objects are removed")?;
            let operation =
                format!("{}-{}", parties[owners[0].party].operation, *sweep.outlet.name);
            for (object, own) in objects.iter().zip(&owners) {
                sweep.removed.will_remove(object, own.party);
            }
            let removals;
            (removals, next) = join(store.remove(&objects, &operation), pages.next()).await;
            let mut removals = removals?.into_iter();
            self.journal.oblivio.pass("after objects are removed")?;
            for (object, own) in objects.into_iter().zip(owners) {
                let party = &mut parties[own.party];
                match removals.next() {
                    Some(Removal::Done) => {
                        party.at(sweep.outlet).notified += u64::from(store.only_notifies());
                        sweep.removals += 1;
                    }
                    Some(Removal::Locked) => {
                        party.leave(sweep.outlet, own.template, 1);
                        sweep.removed.stays(&object);
                        sweep.locked.insert(object);
                    }
                    Some(Removal::Failed(error)) => party.fail(sweep.outlet, error.into()),
                    _ => party.fail(
                        sweep.outlet,
                        Error::failed("it did not say what became of an object"),
                    ),
                }
            }
        }
        Ok(())
    }

    async fn sort_out<'s>(
        self,
        session: &mut Session<'_>,
        sweep: &Sweep<'s>,
        page: Vec<Object>,
        parties: &mut [Party],
        is_first: bool,
    ) -> Result<Doomed<'s>> {
        let keys: Vec<_> = page.iter().map(|object| object.key.as_str()).collect();
        let survivors =
            survivors::of(session, self.journal, sweep.id, &keys, self.foreseen).await?;
        let mut doomed = Doomed::default();
        for object in page.into_iter().filter(|object| !sweep.locked.contains(object)) {
            // What no template covers is never touched, whatever the store has found.
            let own = sweep
                .wanted
                .covering(&object.key)
                .find(|own| !is_shared(own, &object.key, &survivors));
            let any = sweep.wanted.covering(&object.key).next().copied();
            match (own.copied(), any) {
                (Some(own), _) => doomed.extend([(object, own)]),
                (None, Some(own)) if is_first => parties[own.party].at(sweep.outlet).shared += 1,
                _ => {}
            }
        }
        Ok(doomed)
    }
}

/// Takes back what a look has counted, since the next will count it again. What is gone stays counted.
fn forget_look(party: &mut Party, mut before: Party, outlet: &Outlet, errand: Errand) {
    let erased = party.at(outlet).erased;
    *party.at(outlet) = before.at(outlet).clone();
    party.residue = before.residue;
    if errand == Errand::Erase {
        party.at(outlet).erased = erased;
    }
}

/// Counts an object that a plan would take.
fn foresee(party: &mut Party, sweep: &Sweep) {
    let outside = party.at(sweep.outlet);
    *if sweep.store.only_notifies() { &mut outside.notified } else { &mut outside.erased } += 1;
}
