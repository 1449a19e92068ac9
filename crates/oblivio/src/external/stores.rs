//! Finds a group's objects in a store, spares those that are someone else's too, and removes the
//! rest.

use std::collections::HashSet;

use futures_util::StreamExt;
use futures_util::future::join;
use oblivio_connect::stores::{Object, Removal, Store};
use oblivio_core::policy::Outlet;
use oblivio_engine::Progress;

use super::progress::ExternalProgress;
use super::removed::Removed;
use super::survivors::{self, KeySet};
use super::{ExternalAction, ExternalContext, FilledTemplate};
use crate::case::PlaceProof;
use crate::error::{Cause, Error, Result};
use crate::source::Source;

/// How often a store is gone through while that still removes something.
const MOST_ROUNDS: usize = 4;

/// One store, and what is wanted from it.
struct StoreVisit<'a> {
    id: usize,
    outlet: &'a Outlet,
    store: &'a dyn Store,
    wanted: KeySet<&'a FilledTemplate<'a>>,
    locked: HashSet<Object>,
    /// How many removals the store has called done, repeated ones too.
    removals: u64,
    /// How often the store has been gone through before.
    round: usize,
    removed: Removed,
}

/// A page's objects that are to go, and for each the filled template that covers it.
type ToRemove<'a> = (Vec<Object>, Vec<&'a FilledTemplate<'a>>);

/// Whether a row that stays has as good a claim on `key` as the erased one.
///
/// The template itself may place an erased note's file in the folder of a team that stays. But a
/// value that reaches into someone else's folder does not make what is there the subject's.
pub(super) fn is_shared(own: &FilledTemplate, key: &str, survivors: &KeySet<()>) -> bool {
    let claims = |(length, _): (usize, _)| {
        let is_within = own.template.is_prefix && length >= own.filled.text.len();
        is_within
            || own.filled.values.iter().any(|value| value.start < length && length <= value.end)
    };
    survivors.exactly(key).is_some() || survivors.above(key).any(claims)
}

impl ExternalContext<'_, '_> {
    pub(super) async fn visit_store(
        self,
        source: &mut dyn Source,
        id: usize,
        accounts: &mut [ExternalProgress],
        action: ExternalAction,
    ) -> Result<()> {
        let outlet = self.outlet(id);
        let mut fills = self.fills(id, accounts)?;
        accounts.iter_mut().for_each(|account| _ = account.at(outlet));
        if fills.is_empty() {
            return Ok(());
        }
        let store = self.journal.context.store(outlet)?;
        // The row was changed after the plan, which would have refused it.
        for one in fills.extract_if(.., |one| store.has_paths() && one.escapes_folder(outlet)) {
            accounts[one.account].leave(outlet, one.template, 1);
        }
        fills.retain(|one| {
            !store.only_notifies()
                || (action != ExternalAction::Verify && accounts[one.account].has_news)
        });
        fills.sort_by_key(|one| one.account);
        let proof = self.try_store(source, id, &mut fills, accounts).await?;
        if action == ExternalAction::Erase && proof == Some(PlaceProof::OwnKey) {
            self.keep_own_proof(outlet, &fills, accounts).await?;
        }
        let alone: Vec<_> = fills.chunk_by(|a, b| a.account == b.account).collect();
        // A message is about one case. Elsewhere all go together, unless that fails.
        let mut pending = if store.only_notifies() { alone.clone() } else { vec![&fills[..]] };
        while let Some(own) = pending.pop().filter(|own| !own.is_empty()) {
            let wanted = KeySet::new(
                own.iter().map(|one| (one.filled.text.clone(), one.template.is_prefix, one)),
            );
            let (locked, removed) = Default::default();
            let visit = StoreVisit {
                id,
                outlet,
                store: &*store,
                wanted,
                locked,
                removals: 0,
                round: 0,
                removed,
            };
            let before = (own[0].account != own[own.len() - 1].account).then(|| accounts.to_vec());
            match self.visit_once(source, visit, own, accounts, action).await {
                Ok(()) => {}
                Err(error) if error.cause != Cause::Subject => {
                    for one in pending.iter().copied().chain([own]).flatten() {
                        accounts[one.account].fail(outlet, error.clone());
                    }
                    break;
                }
                Err(error) if own[0].account == own[own.len() - 1].account => {
                    accounts[own[0].account].fail(outlet, error)
                }
                Err(_) => {
                    for (account, before) in accounts.iter_mut().zip(before.into_iter().flatten()) {
                        forget_look(account, before, outlet, action);
                    }
                    pending.clone_from(&alone);
                }
            }
        }
        for own in alone.iter().filter(|_| action == ExternalAction::Erase && proof.is_some()) {
            let account = &mut accounts[own[0].account];
            if !account.has_failed(outlet) && account.visit(outlet).proof.is_none() {
                account.visit(outlet).proof = proof;
            }
        }
        Ok(())
    }

    /// Sees that this is the application's store. The accounts for which that is in doubt fail, and
    /// lose their `fills`, since the objects there may be someone else's.
    async fn try_store(
        self,
        source: &mut dyn Source,
        id: usize,
        fills: &mut Vec<FilledTemplate<'_>>,
        accounts: &mut [ExternalProgress],
    ) -> Result<Option<PlaceProof>> {
        let outlet = self.outlet(id);
        let mut found = None;
        for earlier in [None, Some(PlaceProof::NamedObject)] {
            let is_meant = |account: &ExternalProgress| self.proof(account, outlet) == earlier;
            if !fills.iter().any(|one| is_meant(&accounts[one.account])) {
                continue;
            }
            let own = Vec::from_iter(fills.iter().map(|one| (one.template, &one.filled)));
            match self.place_check(id).store(source, &own, earlier).await?.into_proof() {
                Ok(proof) => found = found.or(proof),
                Err(error) => {
                    for one in
                        Vec::from_iter(fills.extract_if(.., |one| is_meant(&accounts[one.account])))
                    {
                        accounts[one.account].fail(outlet, error.clone());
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
        fills: &[FilledTemplate<'_>],
        accounts: &mut [ExternalProgress],
    ) -> Result<()> {
        let mut cases = Vec::new();
        for own in fills.chunk_by(|a, b| a.account == b.account) {
            let account = &mut accounts[own[0].account];
            account.visit(outlet).proof = Some(PlaceProof::OwnKey);
            cases.extend(account.case.clone());
        }
        let Some(state) = self.journal.state else { return Ok(()) };
        let changed = state.change(&cases, |_, case| {
            case.visits.entry(outlet.name.value.clone()).or_default().proof =
                Some(PlaceProof::OwnKey);
        });
        changed.await.map(drop)
    }

    async fn visit_once(
        self,
        source: &mut dyn Source,
        mut visit: StoreVisit<'_>,
        fills: &[FilledTemplate<'_>],
        accounts: &mut [ExternalProgress],
        action: ExternalAction,
    ) -> Result<()> {
        if action != ExternalAction::Erase || visit.store.only_notifies() {
            return self.visit_pages(source, &mut visit, accounts, action).await;
        }
        for own in fills.chunk_by(|a, b| a.account == b.account) {
            if let Some(record) = accounts[own[0].account].visits.get_mut(&*visit.outlet.name) {
                visit.removed.resume(own[0].account, std::mem::take(&mut record.unconfirmed));
            }
        }
        let result = self.erase_in_rounds(source, &mut visit, accounts).await;
        for (account, unconfirmed) in visit.removed.into_unconfirmed() {
            accounts[account].visit(visit.outlet).unconfirmed = unconfirmed;
        }
        result
    }

    async fn erase_in_rounds(
        self,
        source: &mut dyn Source,
        visit: &mut StoreVisit<'_>,
        accounts: &mut [ExternalProgress],
    ) -> Result<()> {
        for round in 0..MOST_ROUNDS {
            let earlier = visit.removals;
            visit.round = round;
            self.visit_pages(source, visit, accounts, ExternalAction::Erase).await?;
            for (account, count) in visit.removed.confirm() {
                accounts[account].at(visit.outlet).erased += count;
            }
            if visit.removals == earlier {
                return Ok(());
            }
        }
        Err(Error::failed(
            "objects are still there after being removed, or keep coming; stop what writes them",
        ))
    }

    async fn visit_pages<'s>(
        self,
        source: &mut dyn Source,
        visit: &mut StoreVisit<'s>,
        accounts: &mut [ExternalProgress],
        action: ExternalAction,
    ) -> Result<()> {
        let (targets, store) = (visit.wanted.targets(), visit.store);
        let mut pages = store.find(&targets);
        let mut next = pages.next().await;
        while let Some(page) = next {
            self.journal.ensure_running()?;
            self.journal.context.progress(Progress::removing(&visit.outlet.name, visit.removals));
            let page = page?;
            page.iter().for_each(|object| visit.removed.saw(object));
            let (objects, owners) = self.choose_removals(source, visit, page, accounts).await?;
            if action != ExternalAction::Erase || objects.is_empty() {
                for own in owners {
                    match action {
                        ExternalAction::Verify => {
                            accounts[own.account].leave(visit.outlet, own.template, 1)
                        }
                        _ => count_planned(&mut accounts[own.account], visit),
                    }
                }
                next = pages.next().await;
                continue;
            }
            self.journal.context.env.fault_point("before objects are removed")?;
            let operation =
                format!("{}-{}", accounts[owners[0].account].operation, *visit.outlet.name);
            for (object, own) in objects.iter().zip(&owners) {
                visit.removed.will_remove(object, own.account);
            }
            let removals;
            (removals, next) = join(store.remove(&objects, &operation), pages.next()).await;
            let mut removals = removals?.into_iter();
            self.journal.context.env.fault_point("after objects are removed")?;
            for (object, own) in objects.into_iter().zip(owners) {
                let account = &mut accounts[own.account];
                match removals.next() {
                    Some(Removal::Done) => {
                        account.at(visit.outlet).notified += u64::from(store.only_notifies());
                        visit.removals += 1;
                    }
                    Some(Removal::Locked) => {
                        account.leave(visit.outlet, own.template, 1);
                        visit.removed.stays(&object);
                        visit.locked.insert(object);
                    }
                    Some(Removal::Failed(error)) => account.fail(visit.outlet, error.into()),
                    _ => account.fail(
                        visit.outlet,
                        Error::failed("it did not say what became of an object"),
                    ),
                }
            }
        }
        Ok(())
    }

    async fn choose_removals<'s>(
        self,
        source: &mut dyn Source,
        visit: &StoreVisit<'s>,
        page: Vec<Object>,
        accounts: &mut [ExternalProgress],
    ) -> Result<ToRemove<'s>> {
        let keys: Vec<_> = page.iter().map(|object| object.key.as_str()).collect();
        let survivors =
            survivors::of(source, self.journal, visit.id, &keys, self.planned_cells).await?;
        let mut to_remove = ToRemove::default();
        for object in page.into_iter().filter(|object| !visit.locked.contains(object)) {
            // What no template covers is never touched, whatever the store has found.
            let own = visit
                .wanted
                .covering(&object.key)
                .find(|own| !is_shared(own, &object.key, &survivors));
            let any = visit.wanted.covering(&object.key).next().copied();
            match (own.copied(), any) {
                (Some(own), _) => to_remove.extend([(object, own)]),
                (None, Some(own)) if visit.round == 0 => {
                    accounts[own.account].at(visit.outlet).shared += 1
                }
                _ => {}
            }
        }
        Ok(to_remove)
    }
}

/// Takes back what a look has counted, since the next will count it again. What is gone stays
/// counted.
fn forget_look(
    account: &mut ExternalProgress,
    mut before: ExternalProgress,
    outlet: &Outlet,
    action: ExternalAction,
) {
    let erased = account.at(outlet).erased;
    *account.at(outlet) = before.at(outlet).clone();
    account.residue = before.residue;
    if action == ExternalAction::Erase {
        account.at(outlet).erased = erased;
    }
}

/// Counts an object that a plan would take.
fn count_planned(account: &mut ExternalProgress, visit: &StoreVisit) {
    let outside = account.at(visit.outlet);
    *if visit.store.only_notifies() { &mut outside.notified } else { &mut outside.erased } += 1;
}
