//! Gathers where each column points: by its foreign key, or else as its name and values resolve.

use std::collections::BTreeMap;

use oblivio_core::naming::{Basis, Pointer, is_login, stem};
use oblivio_core::schema::{ColumnId, Kind, TableId};

use super::edges::{Edge, Evidence};
use crate::evidence::facts::Facts;
use crate::questions::Question;

/// Columns that are named like references and are none, each with the reason.
pub(crate) type Rejected = BTreeMap<(TableId, ColumnId), String>;

/// Every foreign key, and every other column that seems to point.
/// A column that is only named like a reference goes into `rejected`.
pub(crate) fn find(
    facts: &Facts,
    rejected: &mut Rejected,
    is_typed: impl Fn(TableId, ColumnId) -> bool,
) -> Vec<Edge> {
    let mut edges = Vec::new();
    for table in facts.tables() {
        for key in &facts.table(table).foreign_keys {
            let name = facts.name(table, key.columns[key.columns.len() - 1]);
            let is_known = |edge: &Edge| {
                (edge.table, &edge.columns, edge.parent) == (table, &key.columns, key.parent)
            };
            if !edges.iter().rev().take_while(|edge: &&Edge| edge.table == table).any(is_known) {
                edges.push(Edge {
                    table,
                    columns: key.columns.clone(),
                    parent: key.parent,
                    key: key.parent_columns.clone(),
                    evidence: Evidence::ForeignKey,
                    stem: stem(name).unwrap_or(name).to_owned(),
                    rival: None,
                    is_list: false,
                    when: None,
                    type_names: Vec::new(),
                });
            }
        }
        for (id, ..) in facts.columns(table).filter(|(id, ..)| !is_typed(table, *id)) {
            match (to_public_id(facts, table, id), facts.resolve(table, id, facts)) {
                (Some(edge), _) => edges.push(edge),
                (_, Ok(pointer)) => edges.extend(pointer.and_then(|it| edge(facts, table, id, it))),
                (_, Err(why)) => {
                    rejected.insert((table, id), why.to_owned());
                }
            }
        }
    }
    edges
}

/// The edge of a column that holds the UUID which a table has beside its key.
fn to_public_id(facts: &Facts, table: TableId, id: ColumnId) -> Option<Edge> {
    let (name, values) = (facts.name(table, id), facts.sample.keys(table, id));
    let is_open = !facts.table(table).is_in_foreign_key(id)
        && matches!(facts.column(table, id).kind, Kind::Uuid | Kind::Text | Kind::Untyped);
    if !is_open || !values.iter().all(|value| value.is_uuid()) {
        return None;
    }
    let named = stem(name).and_then(|stem| facts.table_named(table, stem));
    let parents = named.into_iter().chain([facts.accounts]);
    let candidates =
        parents.flat_map(|parent| facts.columns(parent).map(move |(key, ..)| (parent, key)));
    let mut candidates = candidates.filter(|&(parent, key)| {
        (parent, key) != (table, id)
            && Some(key) != facts.key_of(parent)
            && facts.table(parent).is_public_id(key)
    });
    let (parent, key) = candidates.find(|&(parent, key)| match values.is_empty() {
        true => named == Some(parent) && name.ends_with(&format!("_{}", facts.name(parent, key))),
        false => {
            facts.rows_with(parent, key, &values).is_some_and(|it| it.len() * 2 >= values.len())
        }
    })?;
    // With no data, the name says as much for the key, if that is of the same type.
    let primary = facts.column(parent, facts.key_of(parent)?).kind;
    let edge = Edge::new(facts, table, id, parent, Evidence::Name);
    edge.filter(|_| !values.is_empty() || primary == Kind::Integer)
        .map(|edge| Edge { key: vec![key], ..edge })
}

fn edge(facts: &Facts, table: TableId, id: ColumnId, pointer: Pointer) -> Option<Edge> {
    let evidence = match pointer.basis {
        Basis::Name => Evidence::Name,
        Basis::Guess => Evidence::Guess,
        Basis::Data => Evidence::Data,
    };
    let (parent, rival) = match pointer.rival {
        Some(other) if facts.answers.is_denied(Question::Target, table, &[id]) => (other, None),
        rival => (pointer.parent, rival),
    };
    let (mut edge, name) = (Edge::new(facts, table, id, parent, evidence)?, facts.name(table, id));
    if is_login(name) {
        let role = name.strip_suffix("_username").or(name.strip_suffix("_name"));
        role.unwrap_or("user").clone_into(&mut edge.stem);
    }
    Some(Edge { is_list: pointer.is_list, rival, ..edge })
}
