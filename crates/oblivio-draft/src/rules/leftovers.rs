//! Rules for what a rehearsal has left. If the same is left again, the next remedy is tried.

use std::collections::BTreeSet;

use oblivio_core::cell;
use oblivio_core::naming::{Detail, is_for_user_name};
use oblivio_core::policy::{Action, quoted};
use oblivio_core::schema::Kind;

use super::blanks::overwrite;
use super::identifiers::{EMAIL, Identifiers};
use super::proposal::Proposal;
use super::values::{self, ANYWHERE, Column};

use crate::evidence::rehearsal::{Leftover, Shape};
use crate::evidence::sample::addresses_in;
use crate::questions::Question;
use crate::resolve::graph::{Category, Graph};
use crate::resolve::roles::Role;
use crate::resolve::roles::is_stamp;

type Remedy = fn(&Graph, &Identifiers, &Leftover, &mut Proposal) -> bool;

/// Each takes no less than those before it from rows that may be other people's.
const REMEDIES: [Remedy; 3] = [overwrite_in_their_rows, remove_by_value, empty_their_document];

pub(crate) fn draft(graph: &Graph, identifiers: &Identifiers, proposal: &mut Proposal) {
    for (leftover, times) in graph.facts.sample.leftovers() {
        let is_open = leftover.table != graph.facts.accounts
            && graph.facts.tables().any(|it| it == leftover.table)
            && graph.category(leftover.table) != Category::LegalRecord;
        let remedies = REMEDIES
            .iter()
            .filter(|remedy| is_open && remedy(graph, identifiers, leftover, proposal));
        remedies.take(times).for_each(drop);
    }
}

/// Asks about what the last rehearsal still showed.
pub(crate) fn ask(graph: &Graph, proposal: &mut Proposal) {
    let Some(last) = graph.facts.sample.rehearsals.last() else { return };
    for Leftover { table, column, detail, .. } in &last.leftovers {
        let found = detail.map_or("id", Detail::name);
        proposal.ask(Question::Left, *table, &[*column], &format!("it had their {found}"));
    }
    if last.refused > 0 && proposal.questions.keys().all(|(it, _)| *it != Question::Blocked) {
        proposal.ask(Question::Refused, graph.facts.accounts, &[graph.facts.key], "");
    }
    for table in last.shared_losses.iter().filter(|it| graph.category(**it) == Category::Content) {
        let mut deleting = proposal
            .rules_of(*table)
            .filter(|(_, it)| it.iter().any(|it| it.action == Action::Delete));
        if let Some(columns) = deleting.next().map(|(columns, _)| columns.clone()) {
            drop(deleting);
            proposal.ask_unless_asked(
                Question::Shared,
                *table,
                &columns,
                "the rehearsal would have deleted such rows",
            );
        }
    }
}

/// In a row that stays and points at the person, a cell that only repeats them is overwritten.
fn overwrite_in_their_rows(
    graph: &Graph,
    _: &Identifiers,
    leftover: &Leftover,
    proposal: &mut Proposal,
) -> bool {
    let (facts, &Leftover { table, column, .. }) = (graph.facts, leftover);
    let [person] = Vec::from_iter(graph.people_of(table).filter(|it| it.when.is_none()))[..] else {
        return false;
    };
    let is_their_entry = graph.category(table) == Category::Log
        && graph.role(person) == Role::Holder
        && graph.from(table).count() == 1;
    // One post with the person's name for its title says nothing of the other titles.
    let name = facts.name(table, column);
    let is_named =
        Detail::of_name(name).is_some() || is_for_user_name(name) || name.contains(&person.stem);
    let is_a_copy = leftover.shape == Shape::Whole
        && leftover.detail.is_some_and(|it| it != Detail::Email)
        && is_named
        && !is_stamp(person);
    let rules = proposal.rules.get_mut(&(table, person.columns.clone())).into_iter().flatten();
    let rules = rules.filter(|rule| matches!(rule.action, Action::Detach | Action::Keep));
    (is_a_copy || is_their_entry)
        && column != person.column()
        && rules.map(|rule| overwrite(facts, table, column, rule)).filter(|is_new| *is_new).count()
            > 0
}

fn remove_by_value(
    graph: &Graph,
    identifiers: &Identifiers,
    leftover: &Leftover,
    proposal: &mut Proposal,
) -> bool {
    let Leftover { table, column: id, detail: Some(detail), ref shape } = *leftover else {
        return false;
    };
    let Some(target) = identifiers.of(detail) else { return false };
    let (column, kind) = (Column { table, id, detail }, graph.facts.column(table, id).kind);
    let inside = |key, text: &str| values::inside(graph, column, target, (key, text));
    let has_documents =
        || graph.facts.sample.texts(table, id).any(|it| cell::as_json(it.as_bytes()).is_some());
    let rule = match shape {
        _ if graph.is_people(table) || !(kind.holds_text() || kind == Kind::Binary) => None,
        _ if Detail::of_name(graph.facts.name(table, id)) == Some(Detail::LastName) => None,
        // The row's own address says whether it is the person's or a namesake's.
        Shape::Whole
            if detail == Detail::FullName && proposal.overwrites(graph.facts, table, id) =>
        {
            None
        }
        // Its rule is narrower on purpose, as one for a tenant is.
        Shape::Whole if detail == Detail::Email && proposal.has_rule(table, id) => None,
        Shape::Whole if kind == Kind::Text => {
            let is_rows_own = Detail::of_name(graph.facts.name(table, id)) == Some(detail);
            values::whole(graph, column, target, is_rows_own)
        }
        // A user name may be an ordinary word too.
        _ if detail != Detail::UserName => inside("pattern", ANYWHERE),
        Shape::Mention => inside("pattern", "*@{}*"),
        Shape::Member(name) if has_documents() => {
            inside("path", &format!("$..{name}")).map(|it| it.with("pattern", "{}"))
        }
        Shape::Whole | Shape::Member(_) | Shape::Inside => None,
    };
    let Some(rule) = rule else { return false };
    let question =
        if rule.action == Action::Delete { Question::ByValue } else { Question::Blanked };
    let is_new = proposal.add_unless_there((table, vec![id]), rule);
    if is_new {
        proposal.ask(
            question,
            table,
            &[id],
            &format!("the rehearsal found their {} there", detail.name()),
        );
    }
    is_new
}

/// A document that has one email address is about that person, with all their other details.
fn empty_their_document(
    graph: &Graph,
    _: &Identifiers,
    leftover: &Leftover,
    proposal: &mut Proposal,
) -> bool {
    let (facts, &Leftover { table, column, .. }) = (graph.facts, leftover);
    let is_about_one =
        |text: &str| text.starts_with('{') && BTreeSet::from_iter(addresses_in(text)).len() <= 1;
    let mut rules = proposal.rules.get_mut(&(table, vec![column])).into_iter().flatten();
    let rule = rules.find(|it| {
        it.action == Action::Detach && it.to.as_deref() == Some(EMAIL) && it.has("pattern")
    });
    let is_theirs = graph.people_of(table).next().is_none()
        && facts.sample.texts(table, column).all(is_about_one);
    let Some(rule) = rule.filter(|_| is_theirs) else { return false };
    if rule.set.is_empty() {
        rule.set.push((facts.column(table, column).name.clone(), quoted("{}")));
        "a document with their address has their other details too".clone_into(&mut rule.why);
    }
    true
}
