//! The things that a scenario can exercise.
//!
//! A feature counts only where it bears on the result: a rule that no erased row sets off tests
//! nothing. Each seed is made to show one of them, so a short run still shows them all.

use std::collections::BTreeSet;

use super::condition::Condition;
use super::database::{ACCOUNTS, Kind, RowId, Table, Value};
use super::erase::{Effect, Erasure, Link, Refusal};
use super::policy::{Action, Owner, Place, Target};

/// Something that happens in some erasures.
#[derive(Clone, Copy)]
pub struct Feature {
    pub name: &'static str,
    /// Whether it takes a command with several subjects.
    pub group: bool,
    /// Whether it takes a subject who is refused.
    pub refusal: bool,
    pub shown_by: Test,
}

type Test = fn(&Erasure<'_>) -> bool;

/// Every feature, in an order that seeds depend on.
pub fn all() -> Vec<Feature> {
    let lists = [
        (ERASED, false, false),
        (REFUSED, false, true),
        (GROUP_ERASED, true, false),
        (GROUP_PARTLY_REFUSED, true, true),
    ];
    let mut features = Vec::new();
    for (list, group, refusal) in lists {
        features.extend(list.iter().map(|&(name, shown_by)| Feature {
            name,
            group,
            refusal,
            shown_by,
        }));
    }
    features
}

#[rustfmt::skip]
const ERASED: &[(&str, Test)] = &[
    ("a tree in one table", |e| deleting(e).any(|l| l.from != l.to && l.from.table == l.to.table)),
    ("a circle of foreign keys between tables", has_circle),
    ("a diamond", |e| deleting(e).any(|a| deleting(e).any(|b| a.from == b.from && a.to.table != b.to.table))),
    ("a composite delete", |e| deleting(e).any(|l| l.value.len() > 1)),
    ("a composite detach", |e| staying(e).any(|l| l.value.len() > 1 && l.effect == Effect::Detach)),
    ("a delete with no key", |e| deleting(e).any(|l| table(e, l).key.is_empty())),
    ("a detach with no key", |e| staying(e).any(|l| table(e, l).key.is_empty() && l.effect == Effect::Detach)),
    ("text that points at a number", |e| deleting(e).any(|l| is_whole(l) && is_text_to_number(e, l))),
    ("a target that is not the key", |e| deleting(e).any(|l| is_whole(l) && l.value != e.world.db.key(l.to))),
    ("a cascade that must not fire", |e| staying(e).any(|l| cascades(e, l) && !e.after.contains(l.to))),
    ("replace_with", |e| staying(e).any(|l| matches!(l.rule.action, Action::Replace { .. }))),
    ("on_conflict with an existing row", |e| !e.closure.lost.is_empty() && !movers_collide(e)),
    ("on_conflict with an earlier row", movers_collide),
    ("keep to a tombstone", |e| staying(e).any(|l| l.effect == Effect::Keep && l.reference.declared)),
    ("keep with no foreign key", |e| staying(e).any(|l| l.effect == Effect::Keep && !e.after.contains(l.to))),
    ("a target deleted, with rules of its own", |e| targets(e).any(|t| applied(e).any(|l| l.to == t.to && l.effect == Effect::Delete))),
    ("a target spared", |e| targets(e).any(|l| e.after.contains(l.to))),
    ("a tombstone's target", |e| targets(e).any(|l| e.after.contains(l.from) && !e.after.contains(l.to))),
    ("a when on a changed column", |e| flipped(e).any(|when| !matches!(when, Condition::Exists { .. }))),
    ("a when on deleted rows", |e| flipped(e).any(|when| matches!(when, Condition::Exists { .. }))),
    ("set and clear", |e| staying(e).any(|l| l.rule.writes.len() == 3)),
    ("a polymorphic pair", |e| deleting(e).any(|l| l.reference.rules.iter().any(|r| r.target != l.rule.target))),
    ("a detach in JSON", |e| staying(e).any(|l| matches!(l.rule.place, Place::Path(_)))),
    ("a delete by JSON", |e| deleting(e).any(|l| matches!(l.rule.place, Place::Path(_)))),
    ("a detach by pattern", |e| staying(e).any(|l| is_key_pattern(l))),
    ("a delete by pattern", |e| deleting(e).any(|l| is_key_pattern(l))),
    ("an address in text", |e| staying(e).any(|l| l.rule.target == Target::Email && l.rule.place != Place::Column)),
    ("a further address", |e| deleting(e).any(|l| l.rule.target == Target::Email && is_alias(l))),
    ("a detached tombstone", |e| staying(e).any(|l| e.admitted == [l.from] && l.effect == Effect::Detach)),
    ("a delete that reaches the tombstone", |e| staying(e).any(|l| l.effect == Effect::Delete)),
    ("keep_one with one to spare", |e| e.world.policy.keep_one.as_ref().is_some_and(|k| k.holds(e.world.db, e.admitted[0]))),
    ("a promotion", |e| !has_owner_column(e) && e.departures.iter().any(|d| d.heir.is_some())),
    ("an owner_column repointed", |e| has_owner_column(e) && e.departures.iter().any(|d| d.heir.is_some())),
    ("an owner_column with no heir", |e| has_owner_column(e) && e.departures.iter().any(|d| d.empty && !d.deleted && !d.owners.is_empty())),
    ("an empty space deleted", |e| e.departures.iter().any(|d| d.deleted)),
    ("an empty space reported", |e| e.departures.iter().any(|d| d.empty && e.after.contains(d.space))),
    ("a count redone", |e| recounted(e, false)),
    ("a sum redone", |e| recounted(e, true)),
    ("a clock started", |e| staying(e).any(|l| l.starts_clock())),
    ("a period that is over", |e| deleting(e).any(|l| l.rule.retain.is_some())),
    ("others", |e| e.counts.values().any(|counts| counts.others > 0)),
];

#[rustfmt::skip]
const REFUSED: &[(&str, Test)] = &[
    ("refused: a block", |e| only(e, Refusal::Block)),
    ("refused: another account", |e| only(e, Refusal::AnotherAccount)),
    ("refused: NOT NULL in the tombstone", |e| only(e, Refusal::TombstoneColumn)),
    ("refused: a clock", |e| only(e, Refusal::Clock)),
    ("refused: a shared target", |e| only(e, Refusal::SharedTarget)),
    ("refused: the placeholder", |e| only(e, Refusal::Placeholder)),
    ("refused: a shared space", |e| only(e, Refusal::SharedSpace)),
    ("refused: NOT NULL owner_column", |e| only(e, Refusal::Ownerless)),
    ("refused: no heir", |e| only(e, Refusal::NoHeir)),
    ("refused: keep_one", |e| only(e, Refusal::KeepOne)),
];

#[rustfmt::skip]
const GROUP_ERASED: &[(&str, Test)] = &[
    ("group: tombstones", |e| e.world.has_tombstones()),
    ("group: on_conflict between subjects", movers_collide),
    ("group: a target shared by subjects", |e| targets(e).any(|a| !e.after.contains(a.to) && targets(e).any(|b| a.to == b.to && a.from != b.from && a.from.table == ACCOUNTS))),
    ("group: a space emptied together", |e| e.departures.iter().any(|d| d.deleted && d.leavers.len() > 1)),
    ("group: an heir who is not leaving", |e| e.departures.iter().any(|d| d.heir.is_some() && d.leavers.len() > 1)),
];

#[rustfmt::skip]
const GROUP_PARTLY_REFUSED: &[(&str, Test)] = &[
    ("group: one blocked", |e| only(e, Refusal::Block)),
    ("group: another account", |e| only(e, Refusal::AnotherAccount)),
    ("group: no heir", |e| only(e, Refusal::NoHeir)),
    ("group: keep_one", |e| only(e, Refusal::KeepOne)),
];

/// With a second reason to refuse, the product could miss this one unseen.
fn only(e: &Erasure<'_>, refusal: Refusal) -> bool {
    e.refusals == BTreeSet::from([refusal])
}

fn applied<'e>(e: &'e Erasure<'_>) -> impl Iterator<Item = &'e Link<'e>> {
    e.closure.applied(e.world)
}

fn deleting<'e>(e: &'e Erasure<'_>) -> impl Iterator<Item = &'e Link<'e>> {
    applied(e).filter(|link| link.effect == Effect::Delete && !e.after.contains(link.from))
}

fn staying<'e>(e: &'e Erasure<'_>) -> impl Iterator<Item = &'e Link<'e>> {
    applied(e).filter(|link| e.after.contains(link.from))
}

fn targets<'e>(e: &'e Erasure<'_>) -> impl Iterator<Item = &'e Link<'e>> {
    applied(e).filter(|link| link.effect == Effect::DeleteTarget)
}

/// The conditions that would give another answer after the erasure than they did before it.
fn flipped<'e>(e: &'e Erasure<'_>) -> impl Iterator<Item = &'e Condition> {
    staying(e).filter_map(|link| {
        let when = link.rule.when.as_ref()?;
        (!when.holds(&e.after, link.from)).then_some(when)
    })
}

fn table<'e>(e: &'e Erasure<'_>, link: &Link<'_>) -> &'e Table {
    &e.world.db.tables[link.from.table]
}

fn is_whole(link: &Link<'_>) -> bool {
    link.rule.place == Place::Column && link.rule.target != Target::Email
}

fn is_key_pattern(link: &Link<'_>) -> bool {
    matches!(link.rule.place, Place::Pattern(_)) && link.rule.target != Target::Email
}

fn is_alias(link: &Link<'_>) -> bool {
    matches!(&link.value[0], Value::Text(address) if address.ends_with("@work.test"))
}

fn is_text_to_number(e: &Erasure<'_>, link: &Link<'_>) -> bool {
    table(e, link).columns[link.column()].kind == Kind::Text
        && matches!(link.value[..], [Value::Integer(_)])
}

fn cascades(e: &Erasure<'_>, link: &Link<'_>) -> bool {
    (table(e, link).foreign_keys.iter())
        .any(|key| key.columns == link.reference.columns && key.on_delete == "CASCADE")
}

fn has_owner_column(e: &Erasure<'_>) -> bool {
    (e.world.policy.space.iter()).any(|space| matches!(space.owner, Owner::Column(_)))
}

/// Whether two deleted rows of different tables each have a foreign key to the other.
fn has_circle(e: &Erasure<'_>) -> bool {
    let links = || applied(e).filter(|l| l.reference.declared && !e.after.contains(l.from));
    links().any(|a| a.from.table != a.to.table && links().any(|b| (b.from, b.to) == (a.to, a.from)))
}

/// Whether a row lost its place at a placeholder to a row that moved there too.
fn movers_collide(e: &Erasure<'_>) -> bool {
    let lost = applied(e).filter(|link| e.closure.lost.contains(&link.from));
    let slot = |link: &Link<'_>| match &link.rule.action {
        Action::Replace { on_conflict, .. } => {
            let column = on_conflict.as_ref()?[0];
            Some((link.from.table, column, e.world.db[link.from][column].clone()))
        }
        _ => None,
    };
    (lost.filter_map(slot)).any(|wanted| staying(e).filter_map(slot).any(|won| won == wanted))
}

fn recounted(e: &Erasure<'_>, sum: bool) -> bool {
    e.world.policy.recounts.iter().any(|recount| {
        let differs = |row: RowId| e.after[row][recount.column] != e.world.db[row][recount.column];
        recount.sum.is_some() == sum && e.after.rows(recount.table).any(differs)
    })
}
