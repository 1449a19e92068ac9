//! Chooses the rows that name nobody, and are the person's by the rows that they lie in or belong to.

use std::collections::BTreeSet;

use oblivio_core::naming::ends_in;
use oblivio_core::plan::Plan;
use oblivio_core::policy::Action;
use oblivio_core::schema::TableId;

use super::columns::{has_details, is_of_secrets};
use super::rows::{Choices, Extent, Link, Rows, is_entry_of_a_balance};
use crate::evidence::words::{
    BALANCES, BY_GUESTS, DETACHED_PARTS, DETACHED_WORDS, FROM_VISITORS, LEGAL_RECORDS, MESSAGES,
    PERSONS, SPACES, SUBMISSIONS,
};
use crate::resolve::edges::{Edge, Evidence};
use crate::resolve::graph::{Category, Graph};
use crate::resolve::roles::{Role, is_stamp};

/// Deeper rows are seldom a person's own, and each level is one more subquery.
const MOST_LEVELS: usize = 4;

/// Adds the tables that lie in chosen ones, as an order's lines do.
pub(super) fn add_children(
    graph: &Graph,
    plan: &Plan,
    open: &BTreeSet<TableId>,
    choices: &mut Choices,
) {
    let direct = choices.clone();
    for (table, rows) in choices.iter_mut().filter(|(_, rows)| rows.is_by_topic) {
        let typed = graph
            .from(*table)
            .filter(|it| it.evidence == Evidence::Type && !graph.is_people(it.parent));
        let to_own =
            typed.filter(|it| direct.get(&it.parent).is_some_and(|parent| !parent.is_by_topic));
        rows.by.extend(
            to_own
                .filter(|it| extent_under(graph, plan, &direct, it).is_some())
                .map(|it| Link::along(graph, it)),
        );
    }
    for _ in 0..MOST_LEVELS {
        let rest = open.iter().copied().filter(|it| !choices.contains_key(it));
        let level =
            Vec::from_iter(rest.filter_map(|it| Some((it, as_child(graph, plan, choices, it)?))));
        choices.extend(level);
    }
}

fn as_child(graph: &Graph, plan: &Plan, choices: &Choices, table: TableId) -> Option<Rows> {
    let facts = graph.facts;
    let is_someones = |edge: &Edge| match graph.is_people(edge.parent) {
        true => {
            !is_stamp(edge)
                && graph.role(edge) != Role::Assignee
                && !is_entry_of_a_balance(graph, table)
        }
        // A guest's comment lies in the person's post, and is the guest's.
        false => !choices.contains_key(&edge.parent) && facts.is(edge.parent, PERSONS),
    };
    if graph.category(table) == Category::Job || graph.from(table).any(is_someones) {
        return None;
    }
    let places = graph.from(table).filter(|it| it.parent != table && !graph.is_people(it.parent));
    let places =
        Vec::from_iter(places.filter(|it| graph.lies_in(it) || it.evidence == Evidence::Copy));
    let is_of_people = |it: &&&Edge| graph.people_of(it.parent).any(|person| !is_stamp(person));
    // An order's line is the buyer's, although it points at a seller's product too.
    let parts = Vec::from_iter(places.iter().copied().filter(|it| {
        graph.is_part(it)
            || (graph.category(it.parent) == Category::LegalRecord && it.when.is_none())
    }));
    let is_clear = places.iter().filter(is_of_people).all(|it| it.columns == places[0].columns)
        || places.iter().filter(is_of_people).count() <= 1;
    let candidates = if parts.is_empty() && is_clear { places } else { parts };
    let mut taken = candidates
        .iter()
        .filter_map(|edge| Some((*edge, extent_under(graph, plan, choices, edge)?)));
    let (first, extent) = taken.next()?;
    let alike = taken.filter(|(edge, its)| edge.columns == first.columns && *its == extent);
    let by =
        [first].into_iter().chain(alike.map(|(edge, _)| edge)).map(|it| Link::along(graph, it));
    Some(Rows::new(by.collect(), if is_of_secrets(graph, table) { Extent::Access } else { extent }))
}

/// How much of a row is the person's, if it lies in a chosen row by `edge`.
fn extent_under(graph: &Graph, plan: &Plan, choices: &Choices, edge: &Edge) -> Option<Extent> {
    let (facts, table, parent) = (graph.facts, edge.table, edge.parent);
    let extent = choices.get(&parent)?.extent;
    let is_shared = graph.has_members(parent)
        || graph.to(parent).any(|it| {
            graph.lies_in(it)
                && facts.is(parent, SPACES)
                && graph.people_of(it.table).next().is_some()
        });
    let is_about_holder = graph.category(parent) == Category::LegalRecord
        || [LEGAL_RECORDS, BALANCES].iter().any(|it| it.occur_in(facts.noun(parent)))
        || facts.is(parent, PERSONS);
    // What people with no account have left on the person's page or in their shop is not the person's.
    let may_be_from_others = has_details(graph, table)
        || plan
            .references
            .iter()
            .any(|it| it.table == table && plan.targets[it.target].table.is_none())
        || (graph.category(parent) == Category::Content
            && (matches!(
                graph.category(table),
                Category::LegalRecord | Category::Pending | Category::Interaction
            ) || [SUBMISSIONS, BY_GUESTS, FROM_VISITORS]
                .iter()
                .any(|words| facts.is(table, *words))));
    match extent {
        _ if edge.evidence == Evidence::Copy => Some(extent),
        _ if is_shared
            || (may_be_from_others && !is_about_holder && !is_of_secrets(graph, table)) =>
        {
            None
        }
        Extent::Own if graph.category(table) == Category::Log && !is_about_holder => {
            Some(Extent::Outline)
        }
        Extent::Own => Some(Extent::Own),
        Extent::Written if graph.category(table) != Category::Log && !facts.is(table, MESSAGES) => {
            (graph.is_part(edge) || edge.evidence == Evidence::Type || facts.is(parent, MESSAGES))
                .then_some(Extent::Written)
        }
        _ => None,
    }
}

/// The columns such as `ship_address_id` that no foreign key or rule explains.
fn undeclared_addresses(graph: &Graph, table: TableId) -> Vec<Edge> {
    let facts = graph.facts;
    let is_open = |(id, name, _): &(usize, &str, _)| {
        ends_in(name, "address_id") && graph.from(table).all(|it| !it.columns.contains(id))
    };
    let is_of_addresses =
        |it: &TableId| facts.last_word(*it) == "address" && graph.people_of(*it).next().is_none();
    let edge = |(id, ..): (usize, &str, _)| match Vec::from_iter(
        facts.tables().filter(is_of_addresses),
    )[..]
    {
        [only] => Edge::new(facts, table, id, only, Evidence::Name),
        _ => None,
    };
    let fits = |edge: &Edge| {
        facts.fits(facts.column(table, edge.column()).kind, edge.parent)
            && !graph.is_people(edge.parent)
    };
    facts.columns(table).filter(is_open).filter_map(edge).filter(fits).collect()
}

/// Adds the tables that hold a part of chosen rows, as an order's shipping address is.
pub(super) fn add_parents(
    graph: &Graph,
    plan: &Plan,
    open: &BTreeSet<TableId>,
    choices: &mut Choices,
) {
    let (facts, mut parents) = (graph.facts, Choices::new());
    for (table, rows) in
        choices.iter().filter(|(id, _)| graph.category(**id) != Category::Interaction)
    {
        let addresses = undeclared_addresses(graph, *table);
        let edges =
            graph.from(*table).chain(&addresses).filter(|it| !it.is_list && it.when.is_none());
        for edge in
            edges.filter(|it| open.contains(&it.parent) && !choices.contains_key(&it.parent))
        {
            let parent = edge.parent;
            let goes_with_it = plan.references.iter().any(|it| {
                (it.table, &it.columns) == (*table, &edge.columns) && it.has(Action::DeleteTarget)
            });
            let is_nobodys = graph.people_of(parent).all(is_stamp);
            let is_part = match rows.extent {
                Extent::Own => goes_with_it || (is_nobodys && facts.is(parent, DETACHED_PARTS)),
                _ => false,
            };
            let is_their_words =
                matches!(rows.extent, Extent::Own | Extent::Written | Extent::Deed)
                    && facts.is(parent, DETACHED_WORDS)
                    && graph.from(parent).next().is_none();
            let is_their_space = graph.category(*table) == Category::Membership
                && graph.lies_in(edge)
                && facts.is(parent, SPACES)
                && !graph.is_people(parent);
            if (is_part || is_their_words || is_their_space) && !is_of_secrets(graph, parent) {
                let column = facts.table(*table).place(&edge.columns);
                let of = &mut parents
                    .entry(parent)
                    .or_insert(Rows::new(
                        Vec::new(),
                        if is_their_space { Extent::Name } else { Extent::Own },
                    ))
                    .of;
                let is_declared =
                    edge.evidence == Evidence::ForeignKey || facts.key_of(parent).is_some();
                of.extend((edge.columns.len() == 1 && is_declared).then_some(Link {
                    column,
                    to: None,
                    when: None,
                }));
            }
        }
    }
    choices.extend(parents.into_iter().filter(|(_, rows)| !rows.of.is_empty()));
}
