//! Columns that repeat the name of the person whom their row points at.

use oblivio_core::naming::is_agent;
use oblivio_core::schema::{ColumnId, Kind};

use super::edges::Edge;
use super::graph::Graph;
use crate::evidence::sample::{MAX_LOOKUP_VALUES, Row, is_nobody};
use crate::evidence::words::{LOGINS, NAMES};

/// A longer text is not a name, even if it contains one.
const LONGEST_NAME: usize = 120;

/// Whether a column has the name of this edge's person in each sampled row.
pub(crate) fn repeats_name(graph: &Graph, edge: &Edge, id: ColumnId) -> bool {
    let (facts, name) = (graph.facts, graph.facts.name(edge.table, id));
    let is_of = |edge: &Edge| name.starts_with(&edge.stem);
    let is_anothers = || graph.people_of(edge.table).any(|other| other.columns != edge.columns);
    let is_someones = || (facts.is_person(name) || is_agent(name)) && !is_anothers();
    if facts.column(edge.table, id).kind != Kind::Text
        || graph.from(edge.table).any(|edge| edge.columns.contains(&id))
        || edge.when.is_some()
    {
        return false;
    }
    let is_named = is_of(edge) || is_someones();
    if !is_named && facts.is_person(name) {
        return false;
    }
    let is_filled = |row: &&Row| !is_nobody(&row[edge.column()]) && !is_nobody(&row[id]);
    let rows = Vec::from_iter(
        facts.sample.rows(edge.table).iter().filter(is_filled).take(MAX_LOOKUP_VALUES),
    );
    let keys = Vec::from_iter(rows.iter().map(|row| &row[edge.column()]));
    let Some(people) = facts.rows_with(edge.parent, edge.key[0], &keys) else { return false };
    let names =
        facts.columns(edge.parent).filter(|(_, name, _)| NAMES.end(name) || LOGINS.end(name));
    let agrees = |row: &&Row| {
        let text = row[id].to_text().to_lowercase();
        let person =
            people.iter().find(|it| it[edge.key[0]].to_text() == row[edge.column()].to_text());
        let names = person.iter().flat_map(|it| names.clone().map(|(id, ..)| it[id].to_text()));
        text.len() <= LONGEST_NAME
            && names.map(|name| name.to_lowercase()).any(|name| {
                name.len() > 2 && if is_named { text.contains(&name) } else { text == name }
            })
    };
    rows.len() > usize::from(!is_named) && rows.iter().all(agrees)
}
