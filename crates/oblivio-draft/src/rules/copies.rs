//! What a row that stays repeats of the person that it points at.

use super::graph::{Graph, Role, Sort};
use super::links::Link;
use super::quoted;
use super::sample::{MOST_ASKED, Row, is_nobody};
use super::sheet::Rule;
use super::spelling::{is_agent, is_person};
use super::tombstone::NO_NAME;
use super::words::{LABELS, LOGINS, NAMES, TRACES};
use crate::schema::{ColumnId, Kind};

/// A longer text is no name, whoever it mentions.
const LONGEST_NAME: usize = 120;

/// Overwrites what the row repeats of its person, as in `author_name` beside `author_id`.
pub(super) fn blank(graph: &Graph, link: &Link, rule: &mut Rule) {
    let (facts, table, role) = (graph.facts, link.table, graph.role(link));
    let is_actor = matches!(role, Role::Holder | Role::Author)
        || (graph.sort(table) == Sort::Log && graph.people_of(table).count() == 1);
    for (id, name, column) in facts
        .columns(table)
        .filter(|(id, ..)| facts.is_free(table, *id) && !facts.is_in_unique_index(table, *id))
    {
        let copied = name
            .strip_prefix(&link.stem)
            .filter(|_| graph.sort(table) != Sort::RecordInLaw)
            .unwrap_or_default();
        let is_name = ["_name", "_username", "_login", "name"].contains(&copied)
            || (graph.sort(table) != Sort::RecordInLaw && repeats_name(graph, link, id))
            || (role == Role::Topic && LABELS.end(name));
        let is_trace = ["_ip", "_url", "_avatar", "_phone"].contains(&copied)
            || (is_actor && role != Role::Topic && TRACES.has(name));
        let fits =
            column.kind == Kind::Text && column.max_length.is_none_or(|most| most >= NO_NAME.len());
        match column.name.clone() {
            name if is_name && fits => rule.set.push((name, quoted(NO_NAME))),
            name if is_trace && column.nullable => rule.clear.push(name),
            name if is_trace && fits => rule.set.push((name, quoted(""))),
            // Clearing only its holder would leave the row locked against everyone.
            own if link.stem == "locked_by" && name == "locked" && facts.is_flag(table, id) => {
                rule.set.push((own, "false".to_owned()))
            }
            own if link.stem == "locked_by" && name == "locked_at" && column.nullable => {
                rule.clear.push(own)
            }
            _ => {}
        }
    }
}

/// Whether a column is named for someone, and in each sampled row has the name of this link's person.
pub(super) fn repeats_name(graph: &Graph, link: &Link, id: ColumnId) -> bool {
    let (facts, name) = (graph.facts, graph.facts.name(link.table, id));
    let is_of = |link: &Link| name.starts_with(&link.stem);
    let is_anothers = || graph.people_of(link.table).any(|other| other.columns != link.columns);
    let is_someones = || (is_person(facts, name) || is_agent(name)) && !is_anothers();
    if facts.column(link.table, id).kind != Kind::Text
        || graph.from(link.table).any(|link| link.columns.contains(&id))
        || link.when.is_some()
        || !(is_of(link) || is_someones())
    {
        return false;
    }
    let is_filled = |row: &&Row| !is_nobody(&row[link.column()]) && !is_nobody(&row[id]);
    let rows =
        Vec::from_iter(facts.sample.rows(link.table).iter().filter(is_filled).take(MOST_ASKED));
    let keys = Vec::from_iter(rows.iter().map(|row| &row[link.column()]));
    let Some(people) = facts.having(link.parent, link.key[0], &keys) else { return false };
    let names =
        facts.columns(link.parent).filter(|(_, name, _)| NAMES.end(name) || LOGINS.end(name));
    let agrees = |row: &&Row| {
        let text = row[id].to_text().to_lowercase();
        let person =
            people.iter().find(|it| it[link.key[0]].to_text() == row[link.column()].to_text());
        let mut names = person.iter().flat_map(|it| names.clone().map(|(id, ..)| it[id].to_text()));
        text.len() <= LONGEST_NAME
            && names.any(|name| name.len() > 2 && text.contains(&name.to_lowercase()))
    };
    !rows.is_empty() && rows.iter().all(agrees)
}
