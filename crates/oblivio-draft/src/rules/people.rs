//! The rules for the columns that point at a person, and whether the account's row must stay.

use oblivio_core::policy::{Action, quoted};
use oblivio_core::schema::{Kind, TableId};

use super::proposal::{DraftRule, Proposal};
use super::tombstone;
use super::{Existing, blanks, copies};
use crate::questions::Question;
use crate::resolve::edges::{Edge, Evidence};
use crate::resolve::graph::Graph;
use crate::resolve::ownership::{Decision, Treatment};
use crate::resolve::roles::Role;

pub(crate) const RETENTION: &str = "10y";
/// What stands for an account id in text that cannot be NULL.
const NOBODY: &str = "deleted-{unique}";

/// What is known of the account's own row.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum AccountRow {
    Deleted,
    Tombstone,
    /// It stays if anything needs it to.
    AsNeeded,
}

/// How a row stops pointing, if it can: with NULL, or with the 0 that its other rows use for nobody.
pub(crate) fn detaching(
    graph: &Graph,
    edge: &Edge,
    to: Option<String>,
    why: &str,
) -> Option<DraftRule> {
    let (facts, table, id) = (graph.facts, edge.table, edge.column());
    let mut rule = DraftRule::new(Action::Detach, to, why);
    if edge.is_list {
        return Some(rule.with("path", "$[*]"));
    }
    if graph.uses_zero(edge) {
        rule.options.push(("replace_with", "0".to_owned()));
    }
    ((facts.can_be_null(table, id) || rule.has("replace_with")) && facts.is_overwritable(table, id))
        .then_some(rule)
}

/// The target that a rule must name, unless its foreign key does.
pub(crate) fn target(graph: &Graph, edge: &Edge) -> Option<String> {
    let is_plain = edge.evidence == Evidence::ForeignKey
        && graph.facts.table(edge.table).foreign_keys_on(&edge.columns).count() == 1;
    (!is_plain).then(|| graph.facts.target(edge.parent, &edge.key))
}

pub(crate) fn typed(mut rule: DraftRule, edge: &Edge) -> DraftRule {
    let Some(when) = &edge.when else { return rule };
    match rule.options.iter_mut().find(|(key, _)| *key == "when") {
        Some((_, own)) => {
            let condition = own.parse::<toml_edit::Value>().ok();
            *own = quoted(&format!(
                "{when} AND ({})",
                condition.as_ref().and_then(|it| it.as_str()).unwrap_or("true")
            ));
            rule
        }
        None => rule.with("when", when),
    }
}

pub(crate) struct PeopleRules<'g> {
    graph: &'g Graph<'g>,
    decisions: Vec<(Edge, Decision)>,
    /// The profiles that stay, since rows that stay point at them.
    kept: Vec<TableId>,
    /// Those of them with keys of their own, which stay as tombstones so that rules reach through them.
    held: Vec<TableId>,
    pub has_tombstone: bool,
    /// A column that cannot stop pointing, if any does.
    pub stuck: Option<String>,
}

impl<'g> PeopleRules<'g> {
    /// `edges` are all those that point at people.
    pub fn new(graph: &'g Graph<'g>, edges: Vec<Edge>, existing: &Existing) -> Self {
        let (facts, row) = (graph.facts, existing.row);
        let decisions = Vec::from_iter(edges.into_iter().map(|edge| {
            let decision = graph.decision(&edge);
            (edge, decision)
        }));
        let is_stuck = |(edge, decision): &&(Edge, Decision)| {
            !matches!(decision.treatment, Treatment::Delete | Treatment::Revoke)
                && !is_profile_edge(graph, edge)
                && !matches!(edge.evidence, Evidence::Guess | Evidence::Type)
                && !facts.column(edge.table, edge.column()).generated
                && detaching(graph, edge, None, "").is_none()
        };
        // Rules fire for the account only, so they reach through a profile only if it has the same key.
        let can_keep = |edge: &&Edge| {
            edge.parent == facts.accounts
                || graph
                    .profile_edge(edge.parent)
                    .is_some_and(|to_account| to_account.columns == edge.key)
        };
        let stuck = Vec::from_iter(decisions.iter().filter(is_stuck).map(|(edge, _)| edge));
        let (kept, held): (Vec<_>, Vec<_>) = stuck.iter().copied().partition(can_keep);
        let [mut kept, mut held] =
            [kept, held].map(|edges| Vec::from_iter(edges.iter().map(|edge| edge.parent)));
        let stuck = stuck.first().map(|edge| facts.table(edge.table).place(&edge.columns));
        let is_needed = !kept.is_empty() || !held.is_empty();
        let has_tombstone = row == AccountRow::Tombstone
            || (row == AccountRow::AsNeeded && is_needed && tombstone::is_possible(facts));
        held.retain(|table| has_tombstone && !existing.settled_profiles.contains(table));
        kept.retain(|table| has_tombstone && *table != facts.accounts);
        Self { graph, decisions, kept, held, has_tombstone, stuck }
    }

    pub fn draft(&self, proposal: &mut Proposal) {
        for (edge, decision) in &self.decisions {
            let place = (edge.table, edge.columns.clone());
            let rules = self.rules(edge, decision);
            for rule in &rules {
                let question = match rule.action {
                    Action::Block => Some(Question::Blocked),
                    _ if edge.evidence == Evidence::Guess => Some(Question::Guessed),
                    _ => decision.question.filter(|_| !is_profile_edge(self.graph, edge)),
                };
                question.into_iter().for_each(|question| {
                    proposal.ask(question, edge.table, &edge.columns, &decision.why)
                });
                if rule.action == Action::Delete || rule.has("retain_for") || rule.has("tombstone")
                {
                    proposal.erasable.insert(edge.table);
                }
            }
            if let Some(rival) = edge.rival {
                let [own, other] = [edge.parent, rival].map(|it| &self.graph.facts.table(it).label);
                proposal.ask(
                    Question::Target,
                    edge.table,
                    &edge.columns,
                    &format!("the rule has {own}, but {other} fits too"),
                );
            }
            if rules.is_empty() {
                proposal.ignore(
                    edge.table,
                    edge.column(),
                    "it may name a person, but cannot be cleared",
                );
            }
            rules.into_iter().for_each(|rule| proposal.add(place.clone(), typed(rule, edge)));
        }
    }

    fn rules(&self, edge: &Edge, Decision { treatment, why, .. }: &Decision) -> Vec<DraftRule> {
        let (graph, facts) = (self.graph, self.graph.facts);
        let to_account =
            graph.profile_edge(edge.parent).filter(|_| self.kept.contains(&edge.parent));
        let to = to_account.map_or_else(
            || target(graph, edge),
            |to_account| Some(facts.target(to_account.parent, &to_account.key)),
        );
        let delete = |why: &str| DraftRule::new(Action::Delete, to.clone(), why);
        let stay = || self.staying(edge, to.clone(), why);
        match treatment {
            _ if is_profile_edge(graph, edge)
                && (self.kept.contains(&edge.table) || self.held.contains(&edge.table)) =>
            {
                let mut rule = DraftRule::new(Action::Keep, to.clone(), "")
                    .with("reason", "rows that stay point at this profile");
                let columns = facts.columns(edge.table).map(|(id, ..)| id);
                let columns = columns
                    .filter(|id| graph.from(edge.table).all(|edge| !edge.columns.contains(id)));
                (rule.set, rule.clear) = blanks::of_columns(facts, edge.table, columns);
                rule.options.extend(
                    self.held.contains(&edge.table).then(|| ("tombstone", "true".to_owned())),
                );
                vec![rule]
            }
            _ if is_profile_edge(graph, edge) => vec![delete("their profile")],
            Treatment::Revoke => vec![delete(why).with("at", "revoke")],
            Treatment::Delete => vec![delete(why)],
            Treatment::Stay => Vec::from_iter(stay()),
            Treatment::DeleteUnless(condition) => {
                // A comment that stays only to hold its replies needs none of its words.
                let is_comment =
                    ["comment", "reply"].iter().any(|word| facts.noun(edge.table).ends_with(word));
                let words = ["body", "text", "content"]
                    .iter()
                    .filter_map(|name| facts.named(edge.table, name));
                let words = words.filter(|id| {
                    is_comment
                        && facts.column(edge.table, *id).kind == Kind::Text
                        && facts.is_overwritable(edge.table, *id)
                });
                let mut kept = stay().map(|rule| rule.with("when", condition));
                if let Some(rule) = kept.as_mut().filter(|rule| rule.action != Action::Block) {
                    rule.set.extend(words.map(|id| {
                        (facts.column(edge.table, id).name.clone(), quoted("[deleted]"))
                    }));
                }
                Vec::from_iter(kept.into_iter().chain([delete("")]))
            }
            Treatment::Retain => Vec::from_iter(stay().map(|rule| {
                match rule.action {
                    Action::Block => rule,
                    Action::Keep => rule.with("retain_for", RETENTION),
                    _ => DraftRule { why: String::new(), ..rule }
                        .with("retain_for", RETENTION)
                        .with("reason", why),
                }
            })),
        }
    }

    /// The rule for a row that stays. `None` if it can be neither detached nor kept, and the edge
    /// is too uncertain to block an erasure for.
    fn staying(&self, edge: &Edge, to: Option<String>, why: &str) -> Option<DraftRule> {
        let (graph, role) = (self.graph, self.graph.role(edge));
        let can_keep = self.has_tombstone
            && (edge.parent == graph.facts.accounts
                || self.kept.contains(&edge.parent)
                || self.held.contains(&edge.parent));
        // With no foreign key, a column that could be NULL may be one that the application needs filled.
        let is_needed = edge.evidence != Evidence::ForeignKey
            && !edge.is_list
            && matches!(role, Role::Holder | Role::Author | Role::Topic);
        let mut rule = match detaching(graph, edge, to.clone(), why) {
            Some(rule) if !(can_keep && is_needed) => rule,
            _ if can_keep || edge.evidence == Evidence::Type => {
                DraftRule::new(Action::Keep, to, "").with("reason", why)
            }
            _ if edge.evidence == Evidence::Guess => {
                let (facts, id) = (graph.facts, edge.column());
                let column = facts.column(edge.table, id);
                let can_replace = column.kind == Kind::Text
                    && blanks::fits(column, NOBODY)
                    && !facts.is_in_unique_index(edge.table, id);
                can_replace
                    .then(|| DraftRule::new(Action::Detach, to, why).with("replace_with", NOBODY))?
            }
            _ if graph.facts.column(edge.table, edge.column()).generated => {
                return Some(DraftRule::new(Action::Delete, to, "it cannot be detached"));
            }
            _ => {
                return Some(DraftRule::new(Action::Block, to, "").with(
                    "reason",
                    "other people may need rows that cannot be detached from this account",
                ));
            }
        };
        if !edge.is_list && !graph.is_people(edge.table) {
            copies::blank(graph, edge, &mut rule);
        }
        Some(rule)
    }
}

fn is_profile_edge(graph: &Graph, edge: &Edge) -> bool {
    graph.profile_edge(edge.table).is_some_and(|to_account| to_account.columns == edge.columns)
}
