//! Which row points at which, and under which rule.

use super::World;
use crate::model::condition::allows;
use crate::model::database::{ACCOUNTS, Database, RowId, Value};
use crate::model::policy::{Action, PAST, Place, Policy, Reference, Retain, Rule, Target};

/// The row `from` points at the row `to`, and `rule` is the one of its list that decides.
#[derive(Clone, Debug)]
pub struct Link<'a> {
    pub from: RowId,
    pub to: RowId,
    pub reference: &'a Reference,
    pub rule: &'a Rule,
    /// What `to` is known by: its key, another column, or one of its addresses.
    pub value: Vec<Value>,
    pub effect: Effect,
}

/// What a link does once the row that it points at is erased, with retention taken into account.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    Delete,
    Detach,
    Keep,
    Block,
    DeleteTarget,
}

impl Link<'_> {
    /// The column that `detach` changes.
    pub fn column(&self) -> usize {
        self.reference.columns[self.reference.columns.len() - 1]
    }

    /// Whether the rule puts the row on a clock that has time left.
    pub fn starts_clock(&self) -> bool {
        self.rule.retain.is_some() && self.effect != Effect::Delete
    }

    /// Whether both links are under the very same rule, on the same row.
    pub fn shares_rule_with(&self, other: &Link<'_>) -> bool {
        self.from == other.from && std::ptr::eq(self.rule, other.rule)
    }
}

/// The links from the rows of `now` to the rows of `original`.
pub fn find<'a>(policy: &'a Policy, original: &Database, now: &Database) -> Vec<Link<'a>> {
    let mut links = Vec::new();
    for reference in &policy.references {
        for rule in &reference.rules {
            let targets = targets(policy, original, &rule.target);
            for from in now.rows(reference.table) {
                if !decides(reference, rule, now, from) {
                    continue;
                }
                let cells = now.tuple(from, &reference.columns);
                for (to, value) in &targets {
                    if points_at(rule, &cells, value) {
                        links.push(Link {
                            from,
                            to: *to,
                            reference,
                            rule,
                            value: value.clone(),
                            effect: effect(rule, &now[from]),
                        });
                    }
                }
            }
        }
    }
    links
}

fn decides(reference: &Reference, rule: &Rule, db: &Database, row: RowId) -> bool {
    (reference.rules.iter())
        .filter(|other| other.target == rule.target && other.place == rule.place)
        .find(|other| allows(&other.when, db, row))
        .is_some_and(|first| std::ptr::eq(first, rule))
}

fn targets(policy: &Policy, db: &Database, target: &Target) -> Vec<(RowId, Vec<Value>)> {
    match target {
        Target::Rows { table, columns } => {
            (db.rows(*table)).map(|row| (row, db.tuple(row, columns))).collect()
        }
        Target::Email => {
            let all = addresses(policy, db);
            (all.iter())
                .filter(|(holder, address)| all.iter().all(|(h, a)| a != address || h == holder))
                .map(|(holder, address)| (*holder, vec![Value::from(address.as_str())]))
                .collect()
        }
    }
}

fn points_at(rule: &Rule, cells: &[Value], value: &[Value]) -> bool {
    match rule.place {
        Place::Column if rule.target == Target::Email => address(&cells[0]) == value[0].text(),
        Place::Column => cells.iter().zip(value).all(|(cell, v)| cell.matches(v)),
        Place::Path(_) | Place::Pattern(_) => detach_inside(rule, &cells[0], value).is_some(),
    }
}

/// The cell after a `path` or `pattern` rule has detached `values`; `None` if it holds none.
pub fn detach_inside(rule: &Rule, cell: &Value, values: &[Value]) -> Option<String> {
    match (rule.place, cell) {
        (Place::Path(path), Value::Text(text)) => path.detach(text, values),
        (Place::Pattern(pattern), Value::Text(text)) => {
            pattern.detach(text, values, rule.target == Target::Email)
        }
        _ => None,
    }
}

fn effect(rule: &Rule, row: &[Value]) -> Effect {
    if let Some(Retain::From(column)) = rule.retain
        && [Value::from(PAST.0), Value::Integer(PAST.1)].contains(&row[column])
    {
        return Effect::Delete;
    }
    match rule.action {
        Action::Delete => Effect::Delete,
        Action::Detach | Action::Replace { .. } => Effect::Detach,
        Action::Keep => Effect::Keep,
        Action::Block => Effect::Block,
        Action::DeleteTarget => Effect::DeleteTarget,
    }
}

/// Whether two subjects hold the same address. The design does not say if it is then used.
pub fn share_an_address(world: &World<'_>, subjects: &[RowId]) -> bool {
    let mut held = addresses(world.policy, world.db);
    held.retain(|(holder, _)| subjects.contains(holder));
    (held.iter()).any(|(holder, address)| held.iter().any(|(h, a)| a == address && h != holder))
}

/// Each account with each value of its `email` identifier.
fn addresses(policy: &Policy, db: &Database) -> Vec<(RowId, String)> {
    let email = db.tables[ACCOUNTS].column("email");
    let mut held = Vec::new();
    for account in db.rows(ACCOUNTS) {
        held.extend(address(&db[account][email]).map(|address| (account, address)));
    }
    if let Some(aliases) = &policy.aliases {
        for row in db.rows(aliases.table) {
            if aliases.when.holds(db, row) {
                let account = db.by_key(ACCOUNTS, &db[row][aliases.user]);
                held.extend(account.zip(address(&db[row][aliases.address])));
            }
        }
    }
    held
}

fn address(cell: &Value) -> Option<String> {
    let address = cell.text()?.trim().to_ascii_lowercase();
    (!address.is_empty()).then_some(address)
}
