//! Proposes the lines of a policy. Each file adds one kind of rule to the [`Proposal`].

mod addresses;
mod averages;
pub(crate) mod blanks;
mod cascade;
mod copies;
mod counters;
mod embedded;
mod files;
mod identifiers;
mod leftovers;
mod owners;
pub(crate) mod people;
pub(crate) mod proposal;
mod spaces;
mod subject;
mod tombstone;
mod user_names;
mod values;

use std::collections::BTreeSet;

use oblivio_core::naming::roles::names_a_thing;
use oblivio_core::naming::{Lookalike, Values, stem};
use oblivio_core::schema::{ColumnId, Kind, TableId};

use self::identifiers::Identifiers;
use self::people::{AccountRow, PeopleRules};
use self::proposal::{Line, Proposal, list};
use self::spaces::Space;
use crate::evidence::facts::Facts;
use crate::evidence::words::{FOREIGN, SPACES};
use crate::questions::Question;
use crate::resolve::Resolved;
use crate::resolve::edges::{Edge, Evidence};
use crate::resolve::graph::{Category, Graph};
use crate::resolve::ownership::Treatment;
use crate::resolve::polymorphic::Polymorphic;
use crate::resolve::roles::Role;

/// What an existing policy has already decided.
pub(crate) struct Existing {
    pub row: AccountRow,
    /// The tables that can lose rows.
    pub erasable: BTreeSet<TableId>,
    /// The tables with a rule for their account that leaves no tombstone.
    pub settled_profiles: BTreeSet<TableId>,
    /// The identifiers that it has, such as `@email`.
    pub identifiers: Option<BTreeSet<String>>,
}

impl Existing {
    /// For a new policy.
    pub const NOTHING: Self = Self {
        row: AccountRow::AsNeeded,
        erasable: BTreeSet::new(),
        settled_profiles: BTreeSet::new(),
        identifiers: None,
    };
}

pub(crate) fn propose(resolved: &Resolved, existing: Existing) -> Proposal {
    let (Resolved { graph, polymorphic, rejected }, facts) = (resolved, resolved.graph.facts);
    let mut proposal = Proposal {
        erasable: existing.erasable.clone(),
        ignored: rejected.clone(),
        ..Proposal::default()
    };
    proposal.erasable.insert(facts.accounts);
    subject::draft(facts, &mut proposal);

    let spaces = spaces::find(graph);
    let people_rules =
        PeopleRules::new(graph, edges_to_people(graph, polymorphic, &spaces), &existing);
    people_rules.draft(&mut proposal);
    proposal.has_tombstone = people_rules.has_tombstone;
    subject::draft_merged(facts, &mut proposal);
    spaces.iter().for_each(|space| space.draft(graph, &mut proposal));
    owners::draft_teams(graph, &mut proposal);

    let identifiers = Identifiers::find(graph, &mut proposal, existing.identifiers.as_ref());
    addresses::draft(graph, &identifiers, &mut proposal);
    user_names::draft(graph, &identifiers, &mut proposal);
    embedded::draft(graph, &identifiers, &mut proposal);
    leftovers::draft(graph, &identifiers, &mut proposal);
    identifiers.declare(graph, &mut proposal);
    let mut unguarded = existing.erasable;
    unguarded.retain(|table| spaces.iter().all(|space| space.to_space.parent != *table));
    cascade::draft(graph, polymorphic, &unguarded, &mut proposal);
    spaces.iter().for_each(|space| owners::pass_on_rows(graph, space, &mut proposal));
    leftovers::ask(graph, &mut proposal);
    counters::draft(graph, &mut proposal);
    averages::draft(graph, &mut proposal);
    files::draft(graph, &mut proposal);

    if people_rules.has_tombstone {
        let clear;
        (proposal.tombstone, clear) =
            tombstone::of_account(facts, |id| proposal.has_rule(facts.accounts, id));
        proposal.subject.extend(
            (!clear.is_empty()).then(|| Line::new(format!("clear = {}", list(&clear)), "")),
        );
        let why = people_rules.stuck.map(|place| format!("{place} cannot be NULL"));
        proposal.ask(Question::Tombstone, facts.accounts, &[facts.key], &why.unwrap_or_default());
    }
    for table in facts.unreadable() {
        proposal.ask(
            Question::Unreadable,
            table,
            &Vec::from_iter(facts.columns(table).map(|(id, ..)| id).take(1)),
            "",
        );
    }
    let owner_columns = Vec::from_iter(
        spaces
            .iter()
            .filter_map(|space| space.owner_column)
            .map(|edge| (edge.table, edge.column())),
    );
    settle_lookalikes(facts, &mut proposal, &owner_columns);
    ask_about_unexplained(graph, polymorphic, &mut proposal);
    // A "no" that has changed nothing leaves its question to be settled by hand.
    proposal.questions.retain(|(question, (table, columns)), _| {
        !facts.answers.is_confirmed(*question, *table, columns)
    });
    proposal
}

/// The edges to people that need a rule.
fn edges_to_people(graph: &Graph, polymorphic: &[Polymorphic], spaces: &[Space]) -> Vec<Edge> {
    let facts = graph.facts;
    let mut to_people = Vec::from_iter(
        facts
            .tables()
            .filter(|table| graph.is_people(*table))
            .flat_map(|table| graph.to(table))
            .cloned(),
    );
    to_people.retain(|it| {
        it.evidence != Evidence::Guess
            || !facts.answers.is_denied(Question::Guessed, it.table, &it.columns)
    });
    // An emptied space goes, and any other passes to an heir, so its owner's column needs no rule.
    to_people.retain(|edge| {
        let is_it = |owner: &Edge| (owner.table, &owner.columns) == (edge.table, &edge.columns);
        !spaces.iter().any(|space| space.owner_column.is_some_and(is_it) && space.can_go(graph))
    });
    let open = polymorphic
        .iter()
        .filter(|column| column.is_open(facts) || cascade::is_attachment(graph, column.table));
    // A rule that keeps rows which may never exist would only be noise.
    let has_effect = |edge: &Edge| {
        graph.role(edge) != Role::Topic
            || graph.decision(edge).treatment != Treatment::Stay
            || graph.category(edge.table) == Category::Log
    };
    to_people
        .extend(open.filter_map(|column| column.unseen(facts, facts.accounts)).filter(has_effect));
    to_people
}

/// Asks about the columns that are named like keys, point at nothing, and could hold account ids.
fn ask_about_unexplained(graph: &Graph, polymorphic: &[Polymorphic], proposal: &mut Proposal) {
    let facts = graph.facts;
    let kind = facts.column(facts.accounts, facts.key).kind;
    for table in facts.tables().filter(|_| matches!(kind, Kind::Integer | Kind::Uuid)) {
        for (id, name, _) in
            facts.columns(table).filter(|(_, name, it)| it.kind == kind && name.ends_with("_id"))
        {
            let is_explained = facts.table(table).key == [id]
                || FOREIGN.occur_in(name)
                || stem(name).is_some_and(|stem| {
                    facts.table_named(table, stem).is_some()
                        || names_a_thing(stem)
                        || SPACES.end(stem)
                })
                || graph.from(table).any(|edge| edge.columns.contains(&id))
                || polymorphic.iter().any(|it| (it.table, it.id) == (table, id));
            let why = match facts.agreement(table, id, facts.accounts) {
                _ if is_explained => continue,
                Some(share) if share < 1.0 => continue,
                Some(_) => "all its sampled values are account ids",
                None => "it has the type of the account id",
            };
            proposal.ask(Question::Unexplained, table, &[id], why);
        }
    }
}

/// Leaves `[ignore]` with just the columns that `check` would otherwise ask about.
fn settle_lookalikes(facts: &Facts, proposal: &mut Proposal, covered: &[(TableId, ColumnId)]) {
    let mut reasons = std::mem::take(&mut proposal.ignored);
    for table in facts.tables() {
        for (id, ..) in facts.columns(table) {
            if proposal.has_rule(table, id)
                || proposal.sources.contains(&(table, id))
                || covered.contains(&(table, id))
            {
                continue;
            }
            let why = match facts.lookalike(table, id) {
                Some(Lookalike::Address) => "no account's address was found there",
                Some(Lookalike::TypedKey(_)) => "an id of things that no erasure deletes",
                Some(Lookalike::Key(parent) | Lookalike::Keys(parent))
                    if proposal.erasable.contains(&parent) =>
                {
                    "its type or its values say that it is something else"
                }
                _ => continue,
            };
            proposal
                .ignored
                .insert((table, id), reasons.remove(&(table, id)).unwrap_or(why.to_owned()));
        }
    }
}
