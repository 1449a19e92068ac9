//! Moves some of a scenario's tables to a second database.

use std::collections::BTreeSet;

use fastrand::Rng;

use super::condition::Condition;
use super::database::{ACCOUNTS, Database};
use super::policy::{Action, Owner, Policy, Target};

/// What the policy calls the second database.
pub const SECOND: &str = "second";

/// The positions of the tables in the second database.
pub type Moved = BTreeSet<usize>;

/// The tables that a condition reads besides its own.
fn read_by(condition: &Condition) -> Vec<usize> {
    match condition {
        Condition::Exists { table, .. } => vec![*table],
        Condition::Both(left, right) => [read_by(left), read_by(right)].concat(),
        _ => Vec::new(),
    }
}

/// Pairs of tables, of which the second must move if the first does.
fn ties(policy: &Policy) -> Vec<(usize, usize)> {
    let (mut follows, mut together, mut conditions) = (Vec::new(), Vec::new(), Vec::new());
    for reference in &policy.references {
        for rule in &reference.rules {
            conditions.extend(rule.when.iter().map(|when| (reference.table, when)));
            if let Target::Rows { table, .. } = rule.target {
                follows.push((table, reference.table));
                together.extend(
                    (rule.action == Action::DeleteTarget).then_some((table, reference.table)),
                );
            }
        }
    }
    for recount in &policy.recounts {
        together.push((recount.table, recount.child));
        conditions.extend(recount.when.iter().map(|when| (recount.child, when)));
    }
    let mut with_accounts = Vec::from_iter(&policy.keep_one);
    if let Some(aliases) = &policy.aliases {
        together.push((ACCOUNTS, aliases.table));
        with_accounts.push(&aliases.when);
    }
    if let Some(space) = &policy.space {
        together.extend([(ACCOUNTS, space.table), (ACCOUNTS, space.members)]);
        with_accounts.extend(&space.eligible);
        if let Owner::Member(when) = &space.owner {
            with_accounts.push(when);
        }
    }
    conditions.extend(with_accounts.into_iter().map(|when| (ACCOUNTS, when)));
    for (table, when) in conditions {
        together.extend(read_by(when).into_iter().map(|other| (table, other)));
    }
    follows.extend(together.into_iter().flat_map(|(a, b)| [(a, b), (b, a)]));
    follows
}

/// Moves each table that can move with a chance of three in four, together with those that must follow.
pub fn choose(db: &Database, policy: &Policy, rng: &mut Rng) -> Moved {
    let (ties, mut moved) = (ties(policy), Moved::new());
    for table in (0..db.tables.len()).filter(|_| rng.u8(..4) > 0) {
        let (mut all, mut next) = (Moved::new(), vec![table]);
        while let Some(table) = next.pop() {
            if all.insert(table) {
                next.extend(ties.iter().filter(|(from, _)| *from == table).map(|(_, to)| *to));
            }
        }
        if !all.contains(&ACCOUNTS) {
            moved.append(&mut all);
        }
    }
    moved
}

/// The tables of the main database and of the second, without the foreign keys between the two.
pub fn parts(db: &Database, moved: &Moved) -> [Database; 2] {
    [false, true].map(|is_second| {
        let own = Vec::from_iter((0..db.tables.len()).filter(|it| moved.contains(it) == is_second));
        let table = |id: &usize| {
            let mut table = db.tables[*id].clone();
            table
                .foreign_keys
                .retain_mut(|key| own.binary_search(&key.target).map(|at| key.target = at).is_ok());
            table
        };
        Database { tables: own.iter().map(table).collect() }
    })
}
