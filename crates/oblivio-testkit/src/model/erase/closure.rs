//! The set of erased rows, and what in it calls for a refusal.

use std::collections::BTreeSet;

use super::spaces::{self, Departure};
use super::{Effect, Link, Refusal, Unspecified, World};
use crate::model::database::{ACCOUNTS, RowId, Value};
use crate::model::policy::{Action, Target};

/// Every row that goes with some subjects.
#[derive(Clone, Debug)]
pub struct Closure {
    /// The subjects' rows, tombstones or not, and all the rows that are deleted with them.
    pub erased: BTreeSet<RowId>,
    /// Those of them that `on_conflict` took.
    pub lost: BTreeSet<RowId>,
}

impl Closure {
    /// Follows the rules from the subjects, and from the spaces that go with them.
    pub fn new(
        world: &World<'_>,
        subjects: &[RowId],
        departures: &[Departure],
    ) -> Result<Self, Unspecified> {
        let mut roots: BTreeSet<_> = subjects.iter().copied().collect();
        roots.extend(departures.iter().filter(|d| d.deleted).map(|d| d.space));
        let before_conflicts = spread(world, roots);
        let lost = losers(world, subjects, &before_conflicts, &before_conflicts)?;
        let erased = spread(world, &before_conflicts | &lost);
        // The losers' own cascade may move more rows, or take a winner. Nothing orders those.
        if losers(world, subjects, &erased, &(&erased - &lost))? != lost {
            return Err(Unspecified);
        }
        Ok(Self { erased, lost })
    }

    /// Whether the row leaves its table.
    pub fn deletes(&self, world: &World<'_>, row: RowId) -> bool {
        self.erased.contains(&row) && world.removes(row)
    }

    /// The links whose rule takes effect.
    pub fn applied<'w>(&self, world: &'w World<'_>) -> impl Iterator<Item = &'w Link<'w>> {
        world.links.iter().filter(|link| match link.effect {
            Effect::DeleteTarget => self.erased.contains(&link.from),
            _ => self.erased.contains(&link.to),
        })
    }

    /// Each reason to refuse `subjects`, who leave as part of `group`, with the row that gives it.
    pub fn refusals(
        &self,
        world: &World<'_>,
        subjects: &[RowId],
        group: &[RowId],
    ) -> Result<BTreeSet<(Refusal, RowId)>, Unspecified> {
        let mut refusals = spaces::refusals(world, subjects, group, self);
        for link in (world.links.iter()).filter(|link| self.erased.contains(&link.to)) {
            let refusal = self.refusal(world, subjects, link)?;
            refusals.extend(refusal.map(|refusal| (refusal, link.from)));
        }
        Ok(refusals)
    }

    fn refusal(
        &self,
        world: &World<'_>,
        subjects: &[RowId],
        link: &Link<'_>,
    ) -> Result<Option<Refusal>, Unspecified> {
        let goes = self.erased.contains(&link.from);
        let nullable = world.db.tables[link.from.table].columns[link.column()].nullable;
        let to_account = link.effect == Effect::Delete && link.from.table == ACCOUNTS;
        let placeholder = placeholder(world, link).filter(|row| self.erased.contains(row));
        Ok(match link.effect {
            Effect::Block => Some(Refusal::Block),
            Effect::DeleteTarget if !goes => Some(Refusal::SharedTarget),
            _ if to_account && subjects != [link.from] => Some(Refusal::AnotherAccount),
            // A tombstone that points at itself points at a row that is still there.
            _ if to_account && world.has_tombstones() && !nullable && link.to != link.from => {
                Some(Refusal::TombstoneColumn)
            }
            _ if link.starts_clock() && goes => Some(Refusal::Clock),
            _ => match placeholder {
                None => None,
                Some(row) if row.table == ACCOUNTS && !goes => Some(Refusal::Placeholder),
                // Only an account is called a placeholder, and a row that goes needs none.
                Some(_) => return Err(Unspecified),
            },
        })
    }
}

/// The least set that holds `erased` and that no `delete` or `delete_target` rule adds to.
fn spread(world: &World<'_>, mut erased: BTreeSet<RowId>) -> BTreeSet<RowId> {
    loop {
        let size = erased.len();
        for link in &world.links {
            match link.effect {
                // Reaching an account is either a refusal or the subject's own row.
                Effect::Delete if erased.contains(&link.to) && link.from.table != ACCOUNTS => {
                    erased.insert(link.from);
                }
                Effect::DeleteTarget if erased.contains(&link.from) => {
                    let unused = (world.links.iter())
                        .filter(|other| other.effect == Effect::DeleteTarget && other.to == link.to)
                        .all(|other| erased.contains(&other.from));
                    if unused {
                        erased.insert(link.to);
                    }
                }
                _ => {}
            }
        }
        if erased.len() == size {
            return erased;
        }
    }
}

/// The rows that collide on their way to a placeholder. Those in `gone` do not set out.
fn losers(
    world: &World<'_>,
    subjects: &[RowId],
    erased: &BTreeSet<RowId>,
    gone: &BTreeSet<RowId>,
) -> Result<BTreeSet<RowId>, Unspecified> {
    let db = world.db;
    let mut moves = Vec::new();
    for link in &world.links {
        if let Action::Replace { with, on_conflict } = &link.rule.action
            && let Some(unique) = on_conflict
            && erased.contains(&link.to)
            && !gone.contains(&link.from)
        {
            let mut row = db[link.from].clone();
            row[link.column()] = with.clone();
            let tuple: Vec<_> = unique.iter().map(|&column| row[column].clone()).collect();
            moves.push((link, unique, tuple));
        }
    }
    let mut lost = BTreeSet::new();
    for (link, unique, tuple) in &moves {
        if (db.rows(link.from.table)).any(|row| db.tuple(row, unique) == *tuple) {
            lost.insert(link.from);
        }
        for (rival, _, rival_tuple) in &moves {
            if std::ptr::eq(rival.reference, link.reference)
                && rival.from != link.from
                && rival_tuple == tuple
                && turn(world, subjects, rival)? < turn(world, subjects, link)?
            {
                lost.insert(link.from);
            }
        }
    }
    Ok(lost)
}

/// A row's place in the queue for a placeholder.
fn turn(world: &World<'_>, subjects: &[RowId], link: &Link<'_>) -> Result<i64, Unspecified> {
    // The rows of one subject differ in the rest of the unique key, so they never meet.
    if let Some(position) = subjects.iter().position(|&subject| subject == link.to) {
        return Ok(position as i64);
    }
    // A row further down may belong to several subjects, and text sorts by the collation.
    match (subjects, world.db.key(link.from).as_slice()) {
        ([_], [Value::Integer(key)]) => Ok(*key),
        _ => Err(Unspecified),
    }
}

/// The row that a link's `replace_with` names.
fn placeholder(world: &World<'_>, link: &Link<'_>) -> Option<RowId> {
    match (&link.rule.action, &link.rule.target) {
        (Action::Replace { with, .. }, Target::Rows { table, columns }) => {
            (world.db.rows(*table)).find(|&row| with.matches(&world.db[row][columns[0]]))
        }
        _ => None,
    }
}
