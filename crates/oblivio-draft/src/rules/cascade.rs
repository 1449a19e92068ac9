//! The rules for what points at deleted rows, and for what only those rows point at.

use std::collections::BTreeSet;

use oblivio_core::policy::Action;
use oblivio_core::schema::{OnDelete, TableId};

use super::people::{detaching, target, typed};
use super::proposal::{DraftRule, Proposal};
use crate::evidence::accounts;
use crate::evidence::words::{ASSETS, HOLDERS};
use crate::questions::Question;
use crate::resolve::edges::{Edge, Evidence};
use crate::resolve::graph::{Category, Graph};
use crate::resolve::polymorphic::Polymorphic;
use crate::resolve::roles::Role;

/// Repeats until no more tables can lose rows. The `unguarded` tables are deleted by existing
/// rules, which were written before their present child tables existed.
pub(crate) fn draft(
    graph: &Graph,
    polymorphic: &[Polymorphic],
    unguarded: &BTreeSet<TableId>,
    proposal: &mut Proposal,
) {
    let facts = graph.facts;
    let open = Vec::from_iter(polymorphic.iter().filter(|column| {
        column.is_open(facts)
            && is_attachment(graph, column.table)
            && graph.category(column.table) != Category::Private
    }));
    let mut done = BTreeSet::new();
    while let Some(parent) = proposal.erasable.difference(&done).next().copied() {
        done.insert(parent);
        targets(graph, parent, proposal);
        if graph.is_people(parent) {
            continue;
        }
        let can_be_named =
            (matches!(graph.category(parent), Category::Content | Category::LegalRecord)
                || facts.noun(parent).ends_with("profile"))
                && polymorphic.iter().all(|column| column.table != parent)
                && !facts.is(parent, ASSETS);
        let unseen =
            open.iter().filter(|_| can_be_named).filter_map(|column| column.unseen(facts, parent));
        for edge in graph.to(parent).cloned().chain(unseen) {
            let place = (edge.table, edge.columns.clone());
            let is_full = proposal.rules.get(&place).is_some_and(|rules| rules.len() >= MOST_TYPES);
            let is_target = proposal
                .rules
                .get(&place)
                .is_some_and(|rules| rules[0].action == Action::DeleteTarget);
            if let Some(rule) = follow(graph, &edge).filter(|_| !is_full && !is_target) {
                proposal.erasable.extend((rule.action == Action::Delete).then_some(edge.table));
                let is_at_risk = rule.action == Action::Delete && unguarded.contains(&parent);
                if let Some(condition) = graph.sql_is_anothers(&edge).filter(|_| is_at_risk) {
                    let block = DraftRule::new(Action::Block, rule.to.clone(), "")
                        .with("reason", "someone else's row would go with it");
                    proposal.add(place.clone(), block.with("when", &condition));
                    proposal.ask(
                        Question::Blocked,
                        edge.table,
                        &edge.columns,
                        "an existing rule deletes their parent",
                    );
                }
                let has_owner = (graph.category(edge.table) == Category::Content
                    || (graph.category(edge.table) == Category::Interaction
                        && graph.says_more(edge.table)))
                    && graph
                        .people_of(edge.table)
                        .any(|it| matches!(graph.role(it), Role::Holder | Role::Author));
                if rule.action == Action::Delete && has_owner && !is_at_risk {
                    proposal.ask_unless_asked(
                        Question::Shared,
                        edge.table,
                        &edge.columns,
                        &format!(
                            "they have an owner, and go with their row of {}",
                            facts.table(parent).label
                        ),
                    );
                }
                proposal.add(place, typed(rule, &edge));
            }
        }
    }
}

/// The most rules for one polymorphic column.
const MOST_TYPES: usize = 50;

/// Whether a table's rows may go with whatever they are attached to.
pub(crate) fn is_attachment(graph: &Graph, table: TableId) -> bool {
    let is_minor = matches!(
        graph.category(table),
        Category::Log | Category::Interaction | Category::Credential | Category::Private
    );
    let has_people = graph.people_of(table).any(|edge| edge.when.is_none());
    (is_minor || !has_people)
        && graph.dependents(table, None).is_empty()
        && !graph.to(table).any(|edge| !graph.lies_in(edge))
}

fn follow(graph: &Graph, edge: &Edge) -> Option<DraftRule> {
    let (facts, to) = (graph.facts, target(graph, edge));
    let parent = &facts.table(edge.parent).label;
    if edge.evidence == Evidence::Copy {
        return Some(DraftRule::new(Action::Delete, to, format!("a copy of its row of {parent}")));
    }
    let is_minor = matches!(
        graph.category(edge.table),
        Category::Credential
            | Category::Private
            | Category::Interaction
            | Category::Pending
            | Category::Membership
    );
    // A row that is for one profile is no row for everyone once that has gone.
    let is_for_profile = facts.noun(edge.parent).ends_with("profile")
        && (facts.is_person(&edge.stem) || HOLDERS.has(&edge.stem));
    let is_part = edge.table != edge.parent
        && (graph.on_delete(edge) == OnDelete::Cascade
            || is_for_profile
            || (graph.lies_in(edge)
                && (is_minor || graph.is_part(edge) || edge.evidence == Evidence::Type)));
    let is_spared = matches!(graph.category(edge.table), Category::People | Category::LegalRecord);
    let detach = detaching(graph, edge, to.clone(), &format!("it only mentions a row of {parent}"));
    let is_alone = || {
        is_minor
            || graph.people_of(edge.table).all(|person| person.when.is_some())
            || graph.category(edge.table) == Category::Log
    };
    match detach {
        Some(rule)
            if is_spared
                || !is_part
                || !is_alone()
                || !graph.dependents(edge.table, None).is_empty() =>
        {
            Some(rule)
        }
        None if graph.is_people(edge.table) && edge.evidence != Evidence::ForeignKey => None,
        _ => Some(DraftRule::new(Action::Delete, to, format!("deleted with its row of {parent}"))),
    }
}

/// Rows that nothing but a deleted row needs: an avatar, a blob, the data of a session.
fn targets(graph: &Graph, table: TableId, proposal: &mut Proposal) {
    let facts = graph.facts;
    let has_no_people =
        |parent: TableId| graph.people_of(parent).next().is_none() && !graph.is_people(parent);
    for edge in graph
        .from(table)
        .filter(|edge| edge.when.is_none() && !edge.is_list && has_no_people(edge.parent))
    {
        let is_own = graph.is_people(table)
            && !graph.is_required(edge)
            && ["avatar", "photo", "picture", "address"]
                .iter()
                .any(|word| edge.stem.ends_with(word));
        let is_of_record = graph.category(table) == Category::LegalRecord
            && !graph.is_required(edge)
            && edge.stem.ends_with("address");
        let is_own = is_own || is_of_record;
        let is_half = table == facts.accounts
            && accounts::other_half(facts.schema, table) == Some(edge.parent);
        let is_own = is_own || (is_half && !(proposal.has_tombstone && graph.is_required(edge)));
        let is_blob = facts.last_word(edge.parent) == "blob" && facts.is(table, ASSETS);
        let mut others = graph.to(edge.parent).filter(|other| other.table != table);
        let is_needed_elsewhere = others
            .any(|other| !(graph.is_required(other) && is_blob && has_no_people(other.table)));
        if (is_own || is_blob) && !is_needed_elsewhere && !proposal.has_rule(table, edge.column()) {
            let rule = DraftRule::new(
                Action::DeleteTarget,
                target(graph, edge),
                "unless another row uses it too",
            );
            // The law asks for the billing address, and not for where the parcel went.
            let is_early =
                is_of_record && ["ship", "deliver"].iter().any(|it| edge.stem.starts_with(it));
            proposal.add(
                (table, edge.columns.clone()),
                if is_early { rule.with("at", "retain") } else { rule },
            );
            proposal.erasable.insert(edge.parent);
        } else if is_half {
            proposal.ask(Question::OtherHalf, edge.parent, &edge.key, "");
        }
    }
    // A framework's table of sessions names nobody, so a second table may say whose each is.
    for parent in facts.tables().filter(|parent| {
        graph.category(table) == Category::Credential
            && graph.category(*parent) == Category::Credential
    }) {
        let Some(key) = facts.key_of(parent).filter(|_| has_no_people(parent)) else {
            continue;
        };
        let name = facts.name(parent, key);
        if let Some(id) = facts
            .named(table, name)
            .filter(|id| name.contains('_') && !proposal.has_rule(table, *id) && parent != table)
        {
            let to = Some(facts.target(parent, &[key]));
            proposal.add(
                (table, vec![id]),
                DraftRule::new(Action::DeleteTarget, to, "the session itself"),
            );
            proposal.erasable.insert(parent);
        }
    }
}
