//! The database after an erasure.

use std::collections::{BTreeMap, BTreeSet};

use super::{Closure, Departure, Effect, Link, Unspecified, World, links, recount};
use crate::model::database::{Database, RowId, Value};
use crate::model::policy::{Action, Owner, Place, Write};

/// A new value for a row's column.
type Change = (RowId, usize, Value);

/// Deletes the closure, changes the rows that stay, and redoes the figures.
pub fn apply(
    world: &World<'_>,
    subjects: &[RowId],
    departures: &[Departure],
    closure: &Closure,
) -> Result<Database, Unspecified> {
    let mut changes = Vec::new();
    for link in closure.applied(world) {
        changes.extend(by_rule(world, closure, link));
    }
    for &subject in subjects {
        changes.extend(by_tombstone(world, subject));
    }
    for departure in departures {
        changes.extend(by_promotion(world, departure));
    }
    let by_owner: Vec<_> =
        (departures.iter()).filter_map(|departure| by_owner_column(world, departure)).collect();

    let mut after = world.db.clone();
    let mut written = BTreeMap::new();
    for (row, column, value) in changes.iter().chain(&by_owner) {
        let earlier = written.insert((row, column), value);
        if earlier.is_some_and(|earlier| earlier != value) && !closure.deletes(world, *row) {
            return Err(Unspecified);
        }
        after.set(*row, *column, value.clone());
    }
    for &row in closure.erased.iter().filter(|&&row| world.removes(row)) {
        after.tables[row.table].rows.remove(&row.row);
    }

    // A deleted or altered child calls for a recount. One that was written with what it already
    // held, promoted with nothing, or only handed to an heir, may or may not.
    let mut changed = closure.erased.clone();
    let rows = changes.iter().map(|(row, ..)| *row);
    changed.extend(rows.filter(|&row| after.contains(row) && after[row] != world.db[row]));
    let mut touched: BTreeSet<_> = written.keys().map(|(row, _)| **row).collect();
    touched.extend(departures.iter().filter_map(|departure| departure.heir));
    let figures = recount::figures(world, &after, &changed);
    if figures != recount::figures(world, &after, &(&changed | &touched)) {
        return Err(Unspecified);
    }
    for (row, column, value) in figures {
        after.set(row, column, value);
    }

    if !is_settled(world, closure, &after) {
        return Err(Unspecified);
    }
    Ok(after)
}

fn by_rule(world: &World<'_>, closure: &Closure, link: &Link<'_>) -> Vec<Change> {
    let mut changes = assign(link.from, &link.rule.writes);
    let nullable = world.db.tables[link.from.table].columns[link.column()].nullable;
    let value = match (&link.rule.action, link.rule.place) {
        (Action::Keep | Action::Block | Action::DeleteTarget, _) => return changes,
        // A tombstone that points at itself points at a row that is still there.
        (Action::Delete, _) if link.to == link.from && !nullable => return changes,
        (Action::Replace { with, .. }, _) => with.clone(),
        // The only row that outlives a `delete` is the tombstone.
        (Action::Delete, _) | (Action::Detach, Place::Column) => Value::Null,
        (Action::Detach, _) => {
            let erased: Vec<_> = (closure.applied(world))
                .filter(|other| other.shares_rule_with(link))
                .map(|other| other.value[0].clone())
                .collect();
            let cell = &world.db[link.from][link.column()];
            let text = links::detach_inside(link.rule, cell, &erased);
            Value::Text(text.expect("the cell holds the link"))
        }
    };
    changes.push((link.from, link.column(), value));
    changes
}

fn by_tombstone(world: &World<'_>, subject: RowId) -> Vec<Change> {
    let mut changes = assign(subject, &world.policy.tombstone);
    for reference in &world.policy.references {
        if reference.table == subject.table && reference.rules[0].action == Action::DeleteTarget {
            changes.push((subject, reference.columns[0], Value::Null));
        }
    }
    changes
}

fn by_promotion(world: &World<'_>, departure: &Departure) -> Vec<Change> {
    let promote = world.policy.space.as_ref().and_then(|s| s.promote.as_ref());
    match (departure.heir, promote) {
        (Some(heir), Some(writes)) => assign(heir, writes),
        _ => Vec::new(),
    }
}

fn by_owner_column(world: &World<'_>, departure: &Departure) -> Option<Change> {
    let policy = world.policy.space.as_ref()?;
    let Owner::Column(column) = policy.owner else {
        return None;
    };
    let nullable = world.db.tables[policy.table].columns[column].nullable;
    let value = match departure.heir {
        Some(heir) => world.db[heir][policy.member_user].clone(),
        None if nullable && !departure.owners.is_empty() => Value::Null,
        None => return None,
    };
    Some((departure.space, column, value))
}

fn assign(row: RowId, writes: &[Write]) -> Vec<Change> {
    let change = |write: &Write| (row, write.column, write.value.clone());
    writes.iter().map(change).collect()
}

/// Whether running the rules again would leave every row alone.
///
/// A row that still points at an erased one may come under another rule once its `when` sees the
/// new data. A later pass would then act on it, though conditions are to see the data as it was.
fn is_settled(world: &World<'_>, closure: &Closure, after: &Database) -> bool {
    (links::find(world.policy, world.db, after).iter())
        .filter(|link| closure.erased.contains(&link.to))
        .all(|link| {
            let as_before = world.links.iter().any(|old| old.shares_rule_with(link));
            link.effect == Effect::Keep && as_before
        })
}
