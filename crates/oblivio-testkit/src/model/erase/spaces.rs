//! What becomes of the spaces that subjects leave.

use std::collections::BTreeSet;

use super::{Closure, Refusal, World};
use crate::model::condition::allows;
use crate::model::database::{ACCOUNTS, Database, RowId};
use crate::model::policy::{Owner, Space};

/// A space that at least one subject leaves.
#[derive(Clone, Debug)]
pub struct Departure {
    pub space: RowId,
    /// The subjects who were in it, in the order given.
    pub leavers: Vec<RowId>,
    /// Those of them who owned it.
    pub owners: Vec<RowId>,
    /// Whether no member remains.
    pub empty: bool,
    /// Whether it is erased for being empty.
    pub deleted: bool,
    /// Whether members remain and the last owner is leaving.
    pub needs_heir: bool,
    /// The member's row of the heir, if one is needed and there is one.
    pub heir: Option<RowId>,
}

/// What happens to each space when all of `group` leave.
pub fn departures(world: &World<'_>, group: &[RowId]) -> Vec<Departure> {
    let Some(policy) = &world.policy.space else {
        return Vec::new();
    };
    let db = world.db;
    let among = |accounts: &[RowId]| -> Vec<RowId> {
        let subjects = group.iter().copied();
        subjects.filter(|s| accounts.contains(s)).collect()
    };
    let all_leave = |accounts: &[RowId]| accounts.iter().all(|account| group.contains(account));
    let mut departures = Vec::new();
    for space in db.rows(policy.table) {
        let (members, owners) = (members(db, policy, space), owners(db, policy, space));
        if among(&members).is_empty() {
            continue;
        }
        let empty = all_leave(&members);
        let needs_heir = !empty && !owners.is_empty() && all_leave(&owners);
        departures.push(Departure {
            space,
            leavers: among(&members),
            owners: among(&owners),
            empty,
            deleted: empty && policy.delete_empty,
            needs_heir,
            heir: heir(db, policy, space, group).filter(|_| needs_heir),
        });
    }
    departures
}

/// The refusals that spaces add to those of the rules. Heirs are looked for after these.
pub fn refusals(
    world: &World<'_>,
    subjects: &[RowId],
    group: &[RowId],
    closure: &Closure,
) -> BTreeSet<(Refusal, RowId)> {
    let mut refusals = BTreeSet::new();
    let Some(policy) = &world.policy.space else {
        return refusals;
    };
    let db = world.db;
    let must_have_owner = !world.has_tombstones()
        && matches!(policy.owner, Owner::Column(c) if !db.tables[policy.table].columns[c].nullable);
    for space in db.rows(policy.table) {
        let shared = (members(db, policy, space).iter()).any(|member| !group.contains(member));
        let owned = (owners(db, policy, space).iter()).any(|owner| subjects.contains(owner));
        let erased = closure.erased.contains(&space);
        if erased && shared {
            refusals.insert((Refusal::SharedSpace, space));
        }
        if !erased && !shared && owned && must_have_owner {
            refusals.insert((Refusal::Ownerless, space));
        }
    }
    refusals
}

/// Each member's row in a space, with its account.
fn seats(db: &Database, policy: &Space, space: RowId) -> Vec<(RowId, RowId)> {
    (db.rows(policy.members))
        .filter(|&seat| db[seat][policy.member_space].matches(&db.key(space)[0]))
        .filter_map(|seat| Some((seat, db.by_key(ACCOUNTS, &db[seat][policy.member_user])?)))
        .collect()
}

fn members(db: &Database, policy: &Space, space: RowId) -> Vec<RowId> {
    let seated = seats(db, policy, space).into_iter();
    let seated = seated.map(|(_, account)| account);
    seated.chain(owners(db, policy, space)).collect()
}

fn owners(db: &Database, policy: &Space, space: RowId) -> Vec<RowId> {
    match &policy.owner {
        Owner::Column(column) => Vec::from_iter(db.by_key(ACCOUNTS, &db[space][*column])),
        Owner::Member(owns) => (seats(db, policy, space).into_iter())
            .filter(|(seat, _)| owns.holds(db, *seat))
            .map(|(_, account)| account)
            .collect(),
    }
}

fn heir(db: &Database, policy: &Space, space: RowId, group: &[RowId]) -> Option<RowId> {
    policy.promote.as_ref()?;
    (seats(db, policy, space).into_iter())
        .filter(|(seat, account)| !group.contains(account) && allows(&policy.eligible, db, *seat))
        .map(|(seat, _)| seat)
        .min_by_key(|&seat| match policy.order {
            Some(column) => db.tuple(seat, &[column]),
            None => db.key(seat),
        })
}
