//! Gathers where each column points: by its foreign key, or else as its name and values resolve.

use std::collections::BTreeMap;

use oblivio_core::naming::{Basis, Pointer, is_login, stem};
use oblivio_core::schema::{ColumnId, TableId};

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
            match facts.resolve(table, id, facts) {
                Ok(pointer) => edges.extend(pointer.and_then(|it| edge(facts, table, id, it))),
                Err(why) => {
                    rejected.insert((table, id), why.to_owned());
                }
            }
        }
    }
    edges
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
