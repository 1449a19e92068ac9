//! What each column that names a person says about whose its row is.

use oblivio_core::naming::{Detail, Tie, is_agent};
use oblivio_core::plan::{Plan, Reference};
use oblivio_core::policy::Action;
use oblivio_core::schema::{ColumnId, TableId};

use super::rows::Link;
use crate::evidence::words::{
    ADDRESSEES, ASSIGNEES, AUTHORS, CONTRIBUTING, DOERS, DONE_TO_PEOPLE, HOLDERS, OTHER_PEOPLE,
    SERVED, SERVING, Words,
};
use crate::resolve::edges::{Edge, Evidence};
use crate::resolve::graph::Graph;
use crate::resolve::roles::{Role, is_edit_stamp, is_official, is_stamp};

/// A person's part in a row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Claim {
    Holder,
    /// They wrote it.
    Author,
    /// They entered it, and it may be about anyone.
    Maker,
    /// It says what they did, as a log's entry does.
    Doer,
    Receiver,
    /// It is about their account.
    Topic,
    /// They sell or give what it is about. Beside a holder, that is no claim.
    Provider,
    /// They are one of those whom it is between.
    Party,
}

#[derive(Clone)]
pub(super) struct Claimed {
    pub claim: Claim,
    pub link: Link,
    /// The column's name without `_id`, or without `_email`.
    pub stem: String,
    /// `None` for a column with an identifier.
    pub tie: Option<Tie>,
    pub column: ColumnId,
}

impl Claimed {
    /// Whether it names who did the `deed`, as `viewer` and `reported_by` do.
    fn has_done(&self, deed: &str) -> bool {
        let ending = self.stem.trim_end_matches("_user").strip_prefix(deed.trim_end_matches('e'));
        ending.is_some_and(|it| it.ends_with("ed_by") || it.ends_with("er") || it.ends_with("or"))
    }
}

/// The rules' references from a table whose whole cells point.
fn references(plan: &Plan, table: TableId) -> impl Iterator<Item = &Reference> + Clone {
    plan.references.iter().filter(move |it| it.table == table && it.inside.is_whole())
}

/// The claims of a table's columns that hold the key of an account or of a profile.
pub(super) fn by_key(graph: &Graph, plan: &Plan, table: TableId) -> Vec<Claimed> {
    let facts = graph.facts;
    let mut edges = Vec::from_iter(graph.people_of(table).cloned());
    let mut claims = Vec::new();
    // The policy may know more than the names say, and it decides where a column points.
    for reference in references(plan, table) {
        let target = &plan.targets[reference.target];
        let Some(parent) = target.table.filter(|it| graph.is_people(*it)) else { continue };
        let column = reference.columns[reference.columns.len() - 1];
        let known = edges.iter().position(|edge| edge.columns == reference.columns);
        let edge = known.map(|at| edges.remove(at));
        let edge = edge.or_else(|| Edge::new(facts, table, column, parent, Evidence::Name));
        let is_only =
            references(plan, table).filter(|it| it.columns == reference.columns).count() == 1;
        let link = Link {
            column: facts.table(table).names(&reference.columns),
            to: (!is_only).then(|| facts.table(parent).label.clone()),
            when: None,
        };
        claims.extend(edge.and_then(|edge| claimed(graph, &edge, link)));
    }
    let declared = edges.iter().filter(|edge| edge.evidence == Evidence::ForeignKey);
    claims.extend(declared.filter_map(|edge| claimed(graph, edge, Link::along(graph, edge))));
    settled(claims, facts.last_word(table))
}

/// The claims that stand beside the others of their table, whose rows are each a `deed`.
fn settled(mut claims: Vec<Claimed>, deed: &str) -> Vec<Claimed> {
    let is_alone = claims.len() == 1;
    if DONE_TO_PEOPLE.has(deed) && claims.iter().any(|it| it.has_done(deed)) {
        claims.retain(|it| it.has_done(deed));
        claims.iter_mut().for_each(|it| it.claim = Claim::Author);
    }
    // In `profile_views`, the profile is the one that was seen.
    if DONE_TO_PEOPLE.has(deed) && claims.iter().any(|it| it.stem == "user") {
        claims.retain(|it| it.claim != Claim::Holder || it.stem == "user");
    }
    let has_holder = claims.iter().any(|it| it.claim == Claim::Holder);
    claims.retain(|it| it.claim != Claim::Provider || !has_holder);
    for provider in claims.iter_mut().filter(|it| it.claim == Claim::Provider) {
        provider.claim = if is_alone { Claim::Author } else { Claim::Party };
    }
    claims
}

fn claimed(graph: &Graph, edge: &Edge, link: Link) -> Option<Claimed> {
    let (facts, stem, role) = (graph.facts, edge.stem.as_str(), graph.role(edge));
    let is_typed = edge.evidence == Evidence::Type;
    let tie =
        Tie::of(facts.table(edge.table), edge.column(), facts.table(facts.accounts), is_typed);
    let person = stem.trim_end_matches("_user");
    let claim = match role {
        _ if tie == Tie::Account => Claim::Holder,
        Role::Holder => Claim::Holder,
        // As `target_created_by_id` is in a queue of reports.
        _ if stem.starts_with("target_") && is_stamp(edge) => return None,
        _ if SERVED.end(person) && !is_stamp(edge) => Claim::Holder,
        _ if SERVING.end(person) => Claim::Provider,
        _ if DOERS.end(stem) => Claim::Doer,
        Role::Topic => Claim::Topic,
        _ if is_edit_stamp(edge) => return None,
        Role::Author if !is_stamp(edge) => Claim::Author,
        Role::Author => Claim::Maker,
        _ if CONTRIBUTING.end(stem) => Claim::Maker,
        _ if role == Role::Receiver || ADDRESSEES.end(stem) => Claim::Receiver,
        _ if role == Role::Assignee || is_stamp(edge) || is_official(edge) => return None,
        _ if edge.evidence == Evidence::Guess => return None,
        _ => Claim::Party,
    };
    Some(Claimed { claim, link, stem: edge.stem.clone(), tie: Some(tie), column: edge.column() })
}

/// The claims of a table's columns that hold an address, a phone number or a user name.
pub(super) fn by_identifier(graph: &Graph, plan: &Plan, table: TableId) -> Vec<Claimed> {
    let facts = graph.facts;
    let claimed = |reference: &Reference| {
        let (target, [column]) = (&plan.targets[reference.target], &reference.columns[..]) else {
            return None;
        };
        // Many people share a name or a street.
        let kind = Detail::of_name(target.label.strip_prefix('@')?);
        let is_telling =
            |it: &Detail| matches!(it, Detail::Email | Detail::UserName | Detail::Phone);
        kind.filter(is_telling)?;
        let name = facts.name(table, *column);
        let stem = Detail::named(name).map_or(name, |(_, prefix)| prefix);
        let stem =
            stem.strip_prefix(facts.last_word(table)).map_or(stem, |it| it.trim_matches('_'));
        let first = stem.split('_').next().unwrap_or_default();
        let claim = match first {
            _ if stem.is_empty() || HOLDERS.has(first) => Claim::Holder,
            _ if Words("guest billing contact login").has(first) => Claim::Holder,
            _ if first == "from" || AUTHORS.has(first) => Claim::Author,
            _ if DOERS.has(first) => Claim::Doer,
            _ if ADDRESSEES.has(first) => Claim::Receiver,
            // As `asker_email` and `requester_email` are.
            _ if is_agent(first)
                && ![ASSIGNEES, OTHER_PEOPLE, SERVING].iter().any(|it| it.has(first)) =>
            {
                Claim::Author
            }
            _ if reference.has(Action::Delete) => Claim::Party,
            _ => return None,
        };
        let is_only = references(plan, table).filter(|it| it.columns == [*column]).count() == 1;
        let link = Link {
            column: facts.column(table, *column).name.clone(),
            to: (!is_only).then(|| target.label.clone()),
            when: None,
        };
        Some(Claimed { claim, link, stem: stem.to_owned(), tie: None, column: *column })
    };
    references(plan, table).filter_map(claimed).collect()
}
