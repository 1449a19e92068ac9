//! The rules for the columns that point at a person, and whether the account's row must stay.

use std::collections::BTreeMap;

use super::copies;
use super::doubts::Doubt;
use super::graph::{Graph, Role};
use super::links::{Evidence, Link};
use super::ownership::{Fate, Verdict};
use super::quoted;
use super::sheet::{Rule, Sheet};
use super::tombstone;
use crate::policy::Action;
use crate::schema::{Kind, TableId};

const RETENTION: &str = "10y";

/// What is known of the account's own row.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Row {
    Goes,
    Stays,
    /// It stays if anything needs it to.
    AsNeeded,
}

/// How a row stops pointing, if it can: with NULL, or with the 0 that its other rows use for nobody.
pub(super) fn detaching(graph: &Graph, link: &Link, to: Option<String>, why: &str) -> Option<Rule> {
    let (facts, table, id) = (graph.facts, link.table, link.column());
    let (mut rule, column) = (Rule::new(Action::Detach, to, why), facts.column(table, id));
    if link.is_list {
        return Some(rule.with("path", "$[*]"));
    }
    let rows = facts.sample.rows(table);
    let uses_zero = rows.iter().any(|row| row[id].as_int() == Some(0))
        && rows.iter().all(|row| !row[id].is_null());
    if uses_zero && link.evidence != Evidence::ForeignKey && !facts.is_in_unique_index(table, id) {
        rule.options.push(("replace_with", "0".to_owned()));
    }
    ((column.nullable || rule.has("replace_with")) && facts.is_free(table, id)).then_some(rule)
}

/// The target that a rule must name, unless its foreign key does.
pub(super) fn target(graph: &Graph, link: &Link) -> Option<String> {
    let is_plain = link.evidence == Evidence::ForeignKey
        && graph.facts.table(link.table).foreign_keys_on(&link.columns).count() == 1;
    (!is_plain).then(|| graph.facts.target(link.parent, &link.key))
}

pub(super) fn typed(rule: Rule, link: &Link) -> Rule {
    link.when.iter().fold(rule, |rule, when| rule.with("when", when))
}

pub(super) struct Judge<'g> {
    graph: &'g Graph<'g>,
    verdicts: Vec<(Link, Verdict)>,
    /// The profiles that stay, since rows that stay point at them.
    kept: Vec<TableId>,
    /// Profiles with keys of their own, each with the condition under which one stays.
    held: BTreeMap<TableId, Vec<String>>,
    pub has_tombstone: bool,
}

impl<'g> Judge<'g> {
    /// `links` are all that point at people.
    pub fn new(graph: &'g Graph<'g>, links: Vec<Link>, row: Row) -> Self {
        let facts = graph.facts;
        let verdicts = Vec::from_iter(links.into_iter().map(|link| {
            let verdict = graph.verdict(&link);
            (link, verdict)
        }));
        let is_stuck = |(link, verdict): &&(Link, Verdict)| {
            !matches!(verdict.fate, Fate::Delete | Fate::Revoke)
                && !is_tie(graph, link)
                && !matches!(link.evidence, Evidence::Guess | Evidence::Type)
                && !facts.column(link.table, link.column()).generated
                && detaching(graph, link, None, "").is_none()
        };
        // Rules fire for the account only, so they reach through a profile only if it has the same key.
        let can_keep = |link: &&Link| {
            link.parent == facts.accounts
                || graph.tie_of_profile(link.parent).is_some_and(|tie| tie.columns == link.key)
        };
        let mut kept = Vec::from_iter(
            verdicts
                .iter()
                .filter(is_stuck)
                .map(|(link, _)| link)
                .filter(can_keep)
                .map(|link| link.parent),
        );
        let mut held = BTreeMap::<_, Vec<_>>::new();
        for (link, _) in verdicts
            .iter()
            .filter(is_stuck)
            .filter(|(link, _)| !can_keep(&link) && link.columns.len() == 1)
        {
            held.entry(link.parent).or_default().push(graph.sql_is_pointed_at(link));
        }
        let is_needed = !kept.is_empty() || !held.is_empty();
        let has_tombstone = row == Row::Stays
            || (row == Row::AsNeeded && is_needed && tombstone::is_possible(facts));
        held.retain(|_, _| has_tombstone);
        kept.retain(|table| has_tombstone && *table != facts.accounts);
        Self { graph, verdicts, kept, held, has_tombstone }
    }

    pub fn draft(&self, sheet: &mut Sheet) {
        for (link, verdict) in &self.verdicts {
            let place = (link.table, link.columns.clone());
            let rules = self.rules(link, verdict);
            for rule in &rules {
                let doubt = match rule.action {
                    Action::Block => {
                        Some(Doubt::Blocked).filter(|_| !self.held.contains_key(&link.parent))
                    }
                    Action::Keep if is_tie(self.graph, link) && self.leaves_rows_of(link.table) => {
                        Some(Doubt::Unreached)
                    }
                    _ if link.evidence == Evidence::Guess => Some(Doubt::Guessed),
                    _ => verdict.doubt.filter(|_| !is_tie(self.graph, link)),
                };
                doubt.into_iter().for_each(|doubt| sheet.ask(doubt, link.table, &link.columns));
                if rule.action == Action::Delete || rule.has("retain_for") {
                    sheet.erasable.insert(link.table);
                }
            }
            if rules.is_empty() {
                sheet.ignore(
                    link.table,
                    link.column(),
                    "it may name a person, but cannot be cleared",
                );
            }
            rules.into_iter().for_each(|rule| sheet.add(place.clone(), typed(rule, link)));
        }
    }

    /// Whether rows that should go point at a profile that may stay.
    fn leaves_rows_of(&self, profile: TableId) -> bool {
        let mut pointing = self.verdicts.iter().filter(|(link, _)| link.parent == profile);
        self.held.contains_key(&profile)
            && pointing.any(|(_, verdict)| !matches!(verdict.fate, Fate::Stay | Fate::Retain))
    }

    fn rules(&self, link: &Link, Verdict { fate, why, .. }: &Verdict) -> Vec<Rule> {
        let (graph, facts) = (self.graph, self.graph.facts);
        let tie = graph.tie_of_profile(link.parent).filter(|_| self.kept.contains(&link.parent));
        let to =
            tie.map_or_else(|| target(graph, link), |tie| Some(facts.target(tie.parent, &tie.key)));
        let delete = |why: &str| Rule::new(Action::Delete, to.clone(), why);
        let stay = || self.staying(link, to.clone(), why);
        match fate {
            _ if is_tie(graph, link)
                && (self.kept.contains(&link.table) || self.held.contains_key(&link.table)) =>
            {
                let mut rule = Rule::new(Action::Keep, to.clone(), "")
                    .with("reason", "rows that stay point at this profile");
                let columns = facts.columns(link.table).map(|(id, ..)| id);
                let columns = columns
                    .filter(|id| graph.from(link.table).all(|link| !link.columns.contains(id)));
                (rule.set, rule.clear) = tombstone::blanks(facts, link.table, columns);
                match self.held.get(&link.table) {
                    Some(tests) => {
                        vec![rule.with("when", &tests.join(" OR ")), delete("their profile")]
                    }
                    None => vec![rule],
                }
            }
            _ if is_tie(graph, link) => vec![delete("their profile")],
            Fate::Revoke => vec![delete(why).with("at", "revoke")],
            Fate::Delete => vec![delete(why)],
            Fate::Stay => Vec::from_iter(stay()),
            Fate::DeleteUnless(condition) => {
                // A comment that stays only to hold its replies needs none of its words.
                let is_comment =
                    ["comment", "reply"].iter().any(|word| facts.noun(link.table).ends_with(word));
                let words = ["body", "text", "content"]
                    .iter()
                    .filter_map(|name| facts.named(link.table, name));
                let words = words.filter(|id| {
                    is_comment
                        && facts.column(link.table, *id).kind == Kind::Text
                        && facts.is_free(link.table, *id)
                });
                let mut kept = stay().map(|rule| rule.with("when", condition));
                if let Some(rule) = kept.as_mut().filter(|rule| rule.action != Action::Block) {
                    rule.set.extend(words.map(|id| {
                        (facts.column(link.table, id).name.clone(), quoted("[deleted]"))
                    }));
                }
                Vec::from_iter(kept.into_iter().chain([delete("")]))
            }
            Fate::Retain => Vec::from_iter(stay().map(|rule| {
                match rule.action {
                    Action::Block => rule,
                    Action::Keep => rule.with("retain_for", RETENTION),
                    _ => Rule { why: String::new(), ..rule }
                        .with("retain_for", RETENTION)
                        .with("reason", why),
                }
            })),
        }
    }

    /// `None` if the row can neither stop pointing nor go on, and the link is too unsure to refuse an erasure for.
    fn staying(&self, link: &Link, to: Option<String>, why: &str) -> Option<Rule> {
        let (graph, role) = (self.graph, self.graph.role(link));
        let can_keep = self.has_tombstone
            && (link.parent == graph.facts.accounts || self.kept.contains(&link.parent));
        // With no foreign key, a column that could be NULL may be one that the application needs filled.
        let is_needed = link.evidence != Evidence::ForeignKey
            && !link.is_list
            && matches!(role, Role::Holder | Role::Author | Role::Topic);
        let mut rule = match detaching(graph, link, to.clone(), why) {
            Some(rule) if !(can_keep && is_needed) => rule,
            _ if can_keep || link.evidence == Evidence::Type => {
                Rule::new(Action::Keep, to, "").with("reason", why)
            }
            _ if link.evidence == Evidence::Guess => return None,
            _ if graph.facts.column(link.table, link.column()).generated => {
                return Some(Rule::new(Action::Delete, to, "it cannot stop pointing"));
            }
            _ => {
                return Some(
                    Rule::new(Action::Block, to, "")
                        .with("reason", "other people may need rows that cannot lose this account"),
                );
            }
        };
        if !link.is_list && !graph.is_people(link.table) {
            copies::blank(graph, link, &mut rule);
        }
        Some(rule)
    }
}

fn is_tie(graph: &Graph, link: &Link) -> bool {
    graph.tie_of_profile(link.table).is_some_and(|tie| tie.columns == link.columns)
}
