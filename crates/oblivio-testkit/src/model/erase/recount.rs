//! The figures of `[recount]`.

use std::collections::BTreeSet;

use super::World;
use crate::model::condition::allows;
use crate::model::database::{Database, RowId, Value};
use crate::model::policy::Recount;

/// The new figure, with its row and column, of each surviving parent of a `changed` row.
pub fn figures(
    world: &World<'_>,
    after: &Database,
    changed: &BTreeSet<RowId>,
) -> Vec<(RowId, usize, Value)> {
    let mut figures = Vec::new();
    for recount in &world.policy.recounts {
        for parent in after.rows(recount.table) {
            let then = children(world.db, recount, parent);
            let now = children(after, recount, parent);
            if then.iter().chain(&now).any(|child| changed.contains(child)) {
                figures.push((parent, recount.column, figure(after, recount, now)));
            }
        }
    }
    figures
}

fn children(db: &Database, recount: &Recount, parent: RowId) -> Vec<RowId> {
    let key = db.key(parent);
    (db.rows(recount.child)).filter(|&child| db[child][recount.via].matches(&key[0])).collect()
}

fn figure(db: &Database, recount: &Recount, mut children: Vec<RowId>) -> Value {
    children.retain(|&child| allows(&recount.when, db, child));
    let Some(column) = recount.sum else {
        return Value::Integer(children.len() as i64);
    };
    let numbers = children.iter().filter_map(|&row| match db[row][column] {
        Value::Integer(number) => Some(number),
        _ => None,
    });
    // In SQL the sum of nothing is NULL.
    (numbers.reduce(|sum, number| sum + number)).map_or(Value::Null, Value::Integer)
}
