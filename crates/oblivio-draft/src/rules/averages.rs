//! Stored averages, such as a product's rating, that an erasure would make wrong.

use std::collections::BTreeSet;

use oblivio_core::policy::quoted;
use oblivio_core::schema::{ColumnId, Kind};
use oblivio_core::value::Value;

use super::proposal::{Line, Proposal, RecountLine, inline};
use crate::evidence::sample::{MAX_LOOKUP_VALUES, Row};
use crate::evidence::words::SCORES;
use crate::questions::Question;
use crate::resolve::edges::Edge;
use crate::resolve::graph::Graph;

pub(crate) fn draft(graph: &Graph, proposal: &mut Proposal) {
    let facts = graph.facts;
    let is_average =
        |name: &str| SCORES.end(name.trim_end_matches("_avg").trim_end_matches("_average"));
    for table in facts.tables() {
        for (id, ..) in
            facts.columns(table).filter(|(_, name, it)| it.kind == Kind::Number && is_average(name))
        {
            let children = graph
                .to(table)
                .filter(|it| it.when.is_none() && proposal.erasable.contains(&it.table));
            let mut scored = children.filter_map(|edge| {
                let mut scores = facts.columns(edge.table).filter(|(_, name, _)| SCORES.has(name));
                scores.next().map(|(score, ..)| (edge, score))
            });
            let Some((edge, score)) = scored.next() else { continue };
            drop(scored);
            let Some(when) = agreeing_rows(graph, edge, id, score) else {
                proposal.ask(Question::Counter, table, &[id], "");
                continue;
            };
            let average = format!("avg({})", facts.sql_column(edge.table, score));
            let value = if facts.column(table, id).nullable {
                average
            } else {
                format!("coalesce({average}, 0)")
            };
            let options = [("of", facts.table(edge.table).place(&edge.columns)), ("value", value)];
            let options = options.into_iter().chain(when.map(|when| ("when", when)));
            let options =
                Vec::from_iter(options.map(|(key, text)| (key.to_owned(), quoted(&text))));
            let label = facts.table(table).place(&[id]);
            let line =
                Line::new(format!("{} = {}", quoted(&label), inline(&options)), "the data agrees");
            proposal.recounts.push(RecountLine { label, children: edge.table, line });
        }
    }
}

fn number(cell: &Value) -> Option<f64> {
    cell.to_text().parse().ok()
}

/// If the sample shows the column to be the average of the children's scores: the condition that
/// those children meet, unless all count.
fn agreeing_rows(
    graph: &Graph,
    edge: &Edge,
    stored: ColumnId,
    score: ColumnId,
) -> Option<Option<String>> {
    let (facts, table) = (graph.facts, edge.table);
    let parents = facts
        .sample
        .rows(edge.parent)
        .iter()
        .filter(|row| number(&row[stored]).is_some_and(|it| it > 0.0));
    let parents = Vec::from_iter(parents.take(MAX_LOOKUP_VALUES));
    let keys = Vec::from_iter(parents.iter().map(|row| &row[edge.key[0]]));
    let children = facts.rows_with(table, edge.column(), &keys).filter(|_| !keys.is_empty())?;
    let agrees = |counts: &dyn Fn(&Row) -> bool| {
        parents.iter().all(|parent| {
            let own = children
                .iter()
                .filter(|row| row[edge.column()] == parent[edge.key[0]] && counts(row));
            let scores = Vec::from_iter(own.filter_map(|row| number(&row[score])));
            let average = scores.iter().sum::<f64>() / scores.len() as f64;
            number(&parent[stored]).is_some_and(|it| (it - average).abs() < 0.06)
        })
    };
    let status =
        ["status", "approved", "is_approved"].iter().find_map(|name| facts.named(table, name));
    let by_status =
        status.filter(|id| facts.column(table, *id).kind == Kind::Integer).and_then(|id| {
            let states = BTreeSet::from_iter(children.iter().filter_map(|row| row[id].as_int()));
            let state =
                states.into_iter().find(|state| agrees(&|row| row[id].as_int() == Some(*state)))?;
            Some(format!("{} = {state}", facts.sql_column(table, id)))
        });
    (by_status.is_some() || agrees(&|_| true)).then_some(by_status)
}
