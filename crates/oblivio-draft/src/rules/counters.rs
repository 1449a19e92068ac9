//! Finds the counters that an erasure would make wrong, and checks each guess against the sample.

use oblivio_core::naming::{singular, stem};
use oblivio_core::policy::{Action, quoted};
use oblivio_core::schema::{ColumnId, Kind, TableId};
use oblivio_core::value::Value;

use super::proposal::{DraftRule, Line, Proposal, RecountLine};
use crate::evidence::sample::{MAX_LOOKUP_VALUES, Row, is_yes};
use crate::questions::Question;

use crate::resolve::graph::{Category, Graph};
use crate::resolve::roles::Role;

/// A larger count is not compared with its rows, which would all have to be read.
const LARGEST_CHECKED: i64 = 50;

/// A column of child rows that a counter may be counting.
struct Candidate {
    table: TableId,
    column: ColumnId,
    /// How well the names agree.
    rank: u8,
    /// Whether anything but the counter says that the column points at the counter's table.
    has_edge: bool,
    type_filter: Option<TypeFilter>,
}

/// For a polymorphic column: which rows point at the counter's table.
struct TypeFilter {
    /// The column that names the table.
    column: ColumnId,
    when: String,
    /// The SQL literals in `when`.
    names: Vec<String>,
}

/// A column that is named like a count, with the key of its table.
#[derive(Clone, Copy)]
struct Counter {
    table: TableId,
    key: ColumnId,
    column: ColumnId,
}

/// What a column counts, if it is named like a count.
fn counted(name: &str) -> Option<String> {
    let prefixed = ["num_", "number_of_", "count_", "total_", "nb_"]
        .iter()
        .find_map(|prefix| name.strip_prefix(prefix));
    let suffixed = || {
        ["_count", "_counter", "_num", "_total"].iter().find_map(|suffix| name.strip_suffix(suffix))
    };
    prefixed.or_else(suffixed).map(singular)
}

pub(crate) fn draft(graph: &Graph, proposal: &mut Proposal) {
    let facts = graph.facts;
    for table in facts.tables() {
        let Some(key) = facts.key_of(table) else { continue };
        for (counter, name, _) in facts
            .columns(table)
            .filter(|(id, _, column)| column.kind == Kind::Integer && *id != key)
        {
            let Some(thing) = counted(name).filter(|_| facts.is_overwritable(table, counter))
            else {
                continue;
            };
            let mut candidates = candidates(graph, table, &thing);
            candidates.sort_by_key(|candidate| std::cmp::Reverse(candidate.rank));
            let changes = |child: &Candidate| {
                let detaches = |(columns, rules): (&Vec<_>, &Vec<DraftRule>)| {
                    columns[..] == [child.column]
                        && rules.iter().any(|rule| rule.action == Action::Detach)
                };
                proposal.erasable.contains(&child.table)
                    || proposal.rules_of(child.table).any(detaches)
            };
            let compared = Vec::from_iter(candidates.iter().map(|child| {
                (child, compare(graph, Counter { table, key, column: counter }, child))
            }));
            // A count of plays is no count of `recent_plays`.
            let is_named_exactly = |child: &Candidate| {
                let mut words = facts.noun(child.table).rsplit('_').skip(thing.split('_').count());
                words.all(|word| facts.noun(table).contains(word) || word == "user")
            };
            let is_polymorphic = |child| {
                candidates.is_empty()
                    && facts.columns(child).any(|(_, name, _)| name.ends_with("_type"))
            };
            let proven = compared.iter().find(|(_, found)| matches!(found, Comparison::Agrees(_)));
            let chosen = proven.or(compared.iter().find(|(child, found)| {
                *found == Comparison::Unknown && child.has_edge && is_named_exactly(child)
            }));
            match chosen {
                Some(_) if facts.answers.is_denied(Question::Recounted, table, &[counter]) => {}
                Some((child, found)) if changes(child) => {
                    let label = facts.table(table).place(&[counter]);
                    let of = quoted(&facts.table(child.table).place(&[child.column]));
                    let (when, why) = match found {
                        Comparison::Agrees(when) => (when.as_deref(), "the data agrees"),
                        _ => (None, "by its name alone"),
                    };
                    if *found == Comparison::Unknown {
                        let why = format!("it is named after {}", facts.table(child.table).label);
                        proposal.ask(Question::Recounted, table, &[counter], &why);
                    }
                    let tests =
                        child.type_filter.iter().map(|filter| filter.when.as_str()).chain(when);
                    let value = match Vec::from_iter(tests).join(" AND ") {
                        when if when.is_empty() => of,
                        when => format!("{{ of = {of}, when = {} }}", quoted(&when)),
                    };
                    let line = Line::new(format!("{} = {value}", quoted(&label)), why);
                    proposal.recounts.push(RecountLine { label, children: child.table, line });
                }
                None if candidates.iter().any(|child| child.has_edge && changes(child))
                    || proposal
                        .erasable
                        .iter()
                        .any(|it| facts.noun(*it) == thing && is_polymorphic(*it)) =>
                {
                    proposal.ask(Question::Counter, table, &[counter], "")
                }
                _ => {}
            }
        }
    }
}

fn candidates(graph: &Graph, parent: TableId, thing: &str) -> Vec<Candidate> {
    let (facts, mut found) = (graph.facts, Vec::new());
    let root = thing
        .trim_end_matches("ing")
        .trim_end_matches("er")
        .trim_end_matches("ee")
        .trim_end_matches("ed");
    for table in facts.tables().filter(|table| *table != parent) {
        let word = facts.last_word(table);
        let is_named =
            facts.noun(table).ends_with(thing) || (root.len() > 3 && word.starts_with(root));
        let is_of_members = ["member", "user", "participant"].contains(&thing)
            && ["member", "membership", "user"].contains(&word);
        if !is_named && !is_of_members {
            continue;
        }
        for (column, name, found_column) in facts.columns(table) {
            let edge = graph.from(table).find(|edge| {
                edge.columns == [column]
                    && !edge.is_list
                    && (edge.when.is_none() || edge.parent == parent)
            });
            let type_filter = edge.and_then(|edge| {
                let column = facts.named(table, &format!("{}_type", edge.stem))?;
                Some(TypeFilter {
                    column,
                    when: edge.when.clone()?,
                    names: edge.type_names.clone(),
                })
            });
            if type_filter.is_none() && edge.is_some_and(|edge| edge.when.is_some()) {
                continue;
            }
            let has_edge = edge.is_some_and(|edge| {
                edge.parent == parent && (graph.lies_in(edge) || graph.is_people(parent))
            });
            // Where organizations share the accounts' table, nothing else says where `org_id` points.
            let may_be = edge.is_none()
                && is_of_members
                && stem(name).is_some()
                && facts.fits(found_column.kind, parent);
            let is_holder = edge.is_some_and(|edge| {
                graph.is_people(edge.parent)
                    && (graph.role(edge) == Role::Holder || edge.stem.ends_with("er"))
            });
            // One's followers are the rows in which one is not the follower.
            let is_right_side = graph.category(table) != Category::Interaction
                || !graph.is_people(parent)
                || is_holder != thing.ends_with("er");
            let leads_name = stem(name).is_some_and(|stem| facts.noun(table).starts_with(stem));
            if (has_edge || may_be) && is_right_side && !(is_of_members && is_holder) {
                let rank = 2 * u8::from(
                    facts.noun(table) == thing || facts.noun(table).starts_with(facts.noun(parent)),
                ) + u8::from(leads_name || is_holder);
                found.push(Candidate { table, column, rank, has_edge, type_filter });
            }
        }
    }
    found
}

#[derive(PartialEq)]
enum Comparison {
    /// With the condition that the counted rows meet, if not all do.
    Agrees(Option<String>),
    Differs,
    Unknown,
}

fn compare(
    graph: &Graph,
    Counter { table, key, column: counter }: Counter,
    child: &Candidate,
) -> Comparison {
    let facts = graph.facts;
    let stored =
        facts.sample.rows(table).iter().map(|row| (&row[key], row[counter].as_int().unwrap_or(0)));
    let is_checked = |count| count <= LARGEST_CHECKED || facts.sample.is_whole(child.table);
    let mut stored = Vec::from_iter(stored.filter(|(_, count)| is_checked(*count)));
    if stored.is_empty() && !facts.sample.rows(table).is_empty() {
        return Comparison::Differs;
    }
    if !facts.sample.is_whole(child.table) {
        stored.sort_by_key(|(_, count)| *count == 0);
        stored.truncate(MAX_LOOKUP_VALUES);
    }
    let Some(mut rows) = facts.rows_with(
        child.table,
        child.column,
        &Vec::from_iter(stored.iter().map(|(key, _)| *key)),
    ) else {
        return Comparison::Unknown;
    };
    if let Some(TypeFilter { column, names, .. }) = &child.type_filter {
        rows.retain(|row| names.contains(&facts.sql_text(child.table, &row[*column].to_text())));
    }
    let filled = stored.iter().filter(|(key, count)| {
        *count > 0 || rows.iter().any(|row| row[child.column].to_text() == key.to_text())
    });
    let filled = Vec::from_iter(filled);
    // A few stored counts are out of step in any database that has been in use.
    let agrees = |counts: &dyn Fn(&Row) -> bool| {
        let live = |key: &Value| {
            rows.iter()
                .filter(|row| row[child.column].to_text() == key.to_text() && counts(row))
                .count()
        };
        filled.iter().filter(|(key, count)| live(key) as i64 == *count).count() * 10
            >= filled.len() * 9
    };
    if filled.is_empty() {
        return Comparison::Unknown;
    } else if agrees(&|_| true) {
        return Comparison::Agrees(None);
    }
    for (id, name, column) in
        facts.columns(child.table).filter(|_| filled.iter().any(|(_, count)| *count > 0))
    {
        let is_set = facts.sql_is_set(child.table, id);
        if name == "deleted_at" && agrees(&|row| row[id].is_null()) {
            return Comparison::Agrees(Some(format!(
                "{} IS NULL",
                facts.sql_column(child.table, id)
            )));
        } else if column.kind == Kind::Boolean
            || (name.starts_with("is_") && facts.is_flag(child.table, id))
        {
            let sides = [(true, is_set.clone()), (false, format!("NOT ({is_set})"))];
            if let Some((_, when)) =
                sides.into_iter().find(|(side, _)| agrees(&|row| is_yes(&row[id]) == *side))
            {
                return Comparison::Agrees(Some(when));
            }
        }
    }
    Comparison::Differs
}
