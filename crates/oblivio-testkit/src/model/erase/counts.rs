//! The counts that `plan` and `erase` report.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::{Closure, Effect, World};
use crate::model::database::{ACCOUNTS, RowId};
use crate::model::policy::{Action, Owner, Place, Target};

/// One table's entry in a report.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
pub struct Counts {
    pub deleted: u64,
    pub detached: u64,
    pub kept: u64,
    pub others: u64,
}

/// The counts of each table that has any, by name. A row counts once.
pub fn count(world: &World<'_>, subjects: &[RowId], closure: &Closure) -> BTreeMap<String, Counts> {
    let mut applied: Vec<_> = closure.applied(world).map(|l| (l.from, l.effect)).collect();
    if let Some(space) = &world.policy.space
        && let Owner::Column(column) = space.owner
    {
        // With no heir, the column is detached if it can be, and else stays on the tombstone.
        let nullable = world.db.tables[space.table].columns[column].nullable;
        let effect = if nullable { Effect::Detach } else { Effect::Keep };
        let departures = super::spaces::departures(world, subjects).into_iter();
        applied.extend(
            departures.filter(|d| d.empty && !d.owners.is_empty()).map(|d| (d.space, effect)),
        );
    }
    let mut tables = BTreeMap::new();
    for (position, table) in world.db.tables.iter().enumerate() {
        let mut counts = Counts::default();
        for row in world.db.rows(position) {
            let under = |effect| applied.contains(&(row, effect));
            if closure.deletes(world, row) {
                counts.deleted += 1;
                let accounts = accounts_named(world, row);
                counts.others += u64::from(accounts.iter().any(|a| !subjects.contains(a)));
            } else if under(Effect::Detach) {
                counts.detached += 1;
            } else if under(Effect::Keep) || subjects.contains(&row) {
                counts.kept += 1;
            }
        }
        if counts != Counts::default() {
            tables.insert(table.name.clone(), counts);
        }
    }
    tables
}

/// The accounts that a row points at, as far as `others` is concerned.
fn accounts_named(world: &World<'_>, row: RowId) -> Vec<RowId> {
    let mut accounts = Vec::new();
    for link in world.links.iter().filter(|link| link.from == row) {
        let is_placeholder = link.reference.rules.iter().any(|rule| {
            matches!(&rule.action, Action::Replace { with, .. } if with.matches(&link.value[0]))
        });
        if matches!(link.rule.target, Target::Rows { table, .. } if table == ACCOUNTS)
            && !matches!(link.rule.place, Place::Pattern(_))
            && !is_placeholder
        {
            accounts.push(link.to);
        }
    }
    if let Some(space) = &world.policy.space
        && let Owner::Column(column) = space.owner
        && row.table == space.table
    {
        accounts.extend(world.db.by_key(ACCOUNTS, &world.db[row][column]));
    }
    accounts
}
