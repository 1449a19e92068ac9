//! Which subjects of a command are erased, and why the rest are refused.

use std::collections::BTreeSet;

use super::spaces::{Departure, departures};
use super::{Closure, Refusal, Unspecified, World};
use crate::model::database::{ACCOUNTS, RowId};

type Admission = (Vec<RowId>, BTreeSet<Refusal>);

/// The subjects that are left when nobody more is refused, and the reasons met on the way.
///
/// A refused subject stays, which changes who is left in each space, so all is decided anew.
pub fn admit(world: &World<'_>, group: &[RowId]) -> Result<Admission, Unspecified> {
    let departures = departures(world, group);
    let by_rules = refused_by_rules(world, group, &departures)?;
    if !by_rules.is_empty() {
        return admit_without(world, group, &by_rules);
    }

    let last_owners: Vec<_> = (departures.iter())
        .filter(|departure| departure.needs_heir && departure.heir.is_none())
        .filter_map(|departure| Some((Refusal::NoHeir, *departure.owners.last()?)))
        .collect();
    if !last_owners.is_empty() {
        let together = admit_without(world, group, &last_owners)?;
        // An owner who stays may be the heir that another space lacked, and spaces have no order.
        for &owner in &last_owners {
            if admit_without(world, group, &[owner])?.0 != together.0 {
                return Err(Unspecified);
            }
        }
        return Ok(together);
    }

    if let Some(keep_one) = &world.policy.keep_one {
        let holds = |account: &RowId| keep_one.holds(world.db, *account);
        let none_stays = (world.db.rows(ACCOUNTS).filter(holds)).all(|a| group.contains(&a));
        if none_stays && let Some(last) = group.iter().copied().rfind(holds) {
            return admit_without(world, group, &[(Refusal::KeepOne, last)]);
        }
    }
    Ok((group.to_vec(), BTreeSet::new()))
}

fn admit_without(
    world: &World<'_>,
    group: &[RowId],
    refused: &[(Refusal, RowId)],
) -> Result<Admission, Unspecified> {
    let mut rest = group.to_vec();
    rest.retain(|subject| refused.iter().all(|(_, other)| other != subject));
    let (admitted, mut refusals) = admit(world, &rest)?;
    refusals.extend(refused.iter().map(|(refusal, _)| *refusal));
    Ok((admitted, refusals))
}

/// The subjects whose own rows call for a refusal.
///
/// Where a refusal arises only from several subjects together, or goes away when they are
/// together, the design does not say whose it is.
fn refused_by_rules(
    world: &World<'_>,
    group: &[RowId],
    departures: &[Departure],
) -> Result<Vec<(Refusal, RowId)>, Unspecified> {
    let mut refused = Vec::new();
    let mut apart = BTreeSet::new();
    for &subject in group {
        let mut own = departures.to_vec();
        own.retain(|departure| departure.leavers == [subject]);
        let mut refusals =
            Closure::new(world, &[subject], &own)?.refusals(world, &[subject], group)?;
        // A space that the subjects empty between them is erased, and so needs no owner.
        refusals.retain(|&(refusal, row)| {
            refusal != Refusal::Ownerless || !departures.iter().any(|d| d.space == row && d.deleted)
        });
        refused.extend(refusals.iter().map(|(refusal, _)| (*refusal, subject)));
        apart.extend(refusals);
    }
    let together = Closure::new(world, group, departures)?.refusals(world, group, group)?;
    if together == apart { Ok(refused) } else { Err(Unspecified) }
}
