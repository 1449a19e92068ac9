//! The rules for what points at deleted rows, and for what only those rows point at.

use std::collections::BTreeSet;

use super::doubts::Doubt;
use super::graph::{Graph, Sort};
use super::links::{Evidence, Link};
use super::people::{detaching, target, typed};
use super::sheet::{Rule, Sheet};
use super::typed::Pair;
use super::words::ASSETS;
use crate::policy::Action;
use crate::schema::TableId;

/// Goes on until no more tables can lose rows. Rows of the `unguarded` tables are deleted by rules
/// that were written before what now hangs from them.
pub(super) fn draft(
    graph: &Graph,
    pairs: &[Pair],
    unguarded: &BTreeSet<TableId>,
    sheet: &mut Sheet,
) {
    let facts = graph.facts;
    let open = Vec::from_iter(pairs.iter().filter(|pair| {
        pair.is_open(facts)
            && is_attachment(graph, pair.table)
            && graph.sort(pair.table) != Sort::Private
    }));
    let mut done = BTreeSet::new();
    while let Some(parent) = sheet.erasable.difference(&done).next().copied() {
        done.insert(parent);
        targets(graph, parent, sheet);
        if graph.is_people(parent) {
            continue;
        }
        let can_be_named = (matches!(graph.sort(parent), Sort::Content | Sort::RecordInLaw)
            || facts.noun(parent).ends_with("profile"))
            && pairs.iter().all(|pair| pair.table != parent)
            && !facts.is(parent, ASSETS);
        let unseen =
            open.iter().filter(|_| can_be_named).filter_map(|pair| pair.unseen(facts, parent));
        for link in graph.to(parent).cloned().chain(unseen) {
            let place = (link.table, link.columns.clone());
            let is_full = sheet.rules.get(&place).is_some_and(|rules| rules.len() >= MOST_TYPES);
            let is_target = sheet
                .rules
                .get(&place)
                .is_some_and(|rules| rules[0].action == Action::DeleteTarget);
            if let Some(rule) = follow(graph, &link).filter(|_| !is_full && !is_target) {
                sheet.erasable.extend((rule.action == Action::Delete).then_some(link.table));
                let is_at_risk = rule.action == Action::Delete && unguarded.contains(&parent);
                if let Some(condition) = graph.sql_is_anothers(&link).filter(|_| is_at_risk) {
                    let block = Rule::new(Action::Block, rule.to.clone(), "")
                        .with("reason", "someone else's row would go with it");
                    sheet.add(place.clone(), block.with("when", &condition));
                    sheet.ask(Doubt::Blocked, link.table, &link.columns);
                }
                sheet.add(place, typed(rule, &link));
            }
        }
    }
}

/// In the list of one column.
const MOST_TYPES: usize = 50;

/// Whether a table's rows may go with whatever they are attached to.
pub(super) fn is_attachment(graph: &Graph, table: TableId) -> bool {
    let is_slight =
        matches!(graph.sort(table), Sort::Log | Sort::Mark | Sort::Credential | Sort::Private);
    let has_people = graph.people_of(table).any(|link| link.when.is_none());
    (is_slight || !has_people)
        && graph.dangers(table, None).is_empty()
        && !graph.to(table).any(|link| !graph.lies_in(link))
}

fn follow(graph: &Graph, link: &Link) -> Option<Rule> {
    let (facts, to) = (graph.facts, target(graph, link));
    let parent = &facts.table(link.parent).label;
    let is_slight = matches!(
        graph.sort(link.table),
        Sort::Credential | Sort::Private | Sort::Mark | Sort::Pending | Sort::Membership
    );
    let is_part = graph.lies_in(link)
        && link.table != link.parent
        && (is_slight || graph.is_part(link) || link.evidence == Evidence::Type);
    let is_spared = matches!(graph.sort(link.table), Sort::People | Sort::RecordInLaw);
    let detach = detaching(graph, link, to.clone(), &format!("it only mentions a row of {parent}"));
    let is_alone = || {
        is_slight
            || graph.people_of(link.table).all(|person| person.when.is_some())
            || graph.sort(link.table) == Sort::Log
    };
    match detach {
        Some(rule)
            if is_spared
                || !is_part
                || !is_alone()
                || !graph.dangers(link.table, None).is_empty() =>
        {
            Some(rule)
        }
        None if graph.is_people(link.table) && link.evidence != Evidence::ForeignKey => None,
        _ => Some(Rule::new(Action::Delete, to, format!("it goes with its row of {parent}"))),
    }
}

/// Rows that nothing but a deleted row needs: an avatar, a blob, the data of a session.
fn targets(graph: &Graph, table: TableId, sheet: &mut Sheet) {
    let facts = graph.facts;
    let has_no_people =
        |parent: TableId| graph.people_of(parent).next().is_none() && !graph.is_people(parent);
    for link in graph
        .from(table)
        .filter(|link| link.when.is_none() && !link.is_list && has_no_people(link.parent))
    {
        let is_own = graph.is_people(table)
            && !graph.is_required(link)
            && ["avatar", "photo", "picture", "address"]
                .iter()
                .any(|word| link.stem.ends_with(word));
        let is_blob = facts.last_word(link.parent) == "blob" && facts.is(table, ASSETS);
        let mut others = graph.to(link.parent).filter(|other| other.table != table);
        let is_needed_elsewhere = others
            .any(|other| !(graph.is_required(other) && is_blob && has_no_people(other.table)));
        if (is_own || is_blob) && !is_needed_elsewhere && !sheet.has_rule(table, link.column()) {
            sheet.add(
                (table, link.columns.clone()),
                Rule::new(
                    Action::DeleteTarget,
                    target(graph, link),
                    "unless another row uses it too",
                ),
            );
            sheet.erasable.insert(link.parent);
        }
    }
    // A framework's table of sessions names nobody, so a second table may say whose each is.
    for parent in facts.tables().filter(|parent| {
        graph.sort(table) == Sort::Credential && graph.sort(*parent) == Sort::Credential
    }) {
        let Some(key) = facts.names.key_of(parent).filter(|_| has_no_people(parent)) else {
            continue;
        };
        let name = facts.name(parent, key);
        if let Some(id) = facts
            .named(table, name)
            .filter(|id| name.contains('_') && !sheet.has_rule(table, *id) && parent != table)
        {
            let to = Some(facts.target(parent, &[key]));
            sheet.add((table, vec![id]), Rule::new(Action::DeleteTarget, to, "the session itself"));
            sheet.erasable.insert(parent);
        }
    }
}
