//! Rules for email addresses and account ids inside JSON and text, where the sample shows any.

use std::collections::{BTreeMap, BTreeSet};

use heck::ToSnakeCase;
use oblivio_core::policy::Action;
use oblivio_core::schema::{ColumnId, Kind, TableId};
use oblivio_core::value::Value;
use serde_json::Value as Json;

use super::addresses::{self, holds_address};
use super::proposal::{DraftRule, Proposal};
use crate::evidence::facts::Facts;
use crate::evidence::names::{is_person, stem};
use crate::evidence::sample::{MAX_LOOKUP_VALUES, addresses_in, is_an_address};
use crate::evidence::words::{FOREIGN, SUBMISSIONS, VERIFICATION_PREFIXES, VERIFICATIONS};
use crate::questions::Question;
use crate::resolve::graph::{Category, Graph};

const ANYWHERE: &str = "*{}*";

/// What the other rules have settled.
#[derive(Clone, Copy)]
pub(crate) struct Wanted {
    /// Whether rules may point at `@email`.
    pub addresses: bool,
    /// False with a tombstone, since an account id that stays then still points at a row.
    pub account_ids: bool,
}

/// A column of text or JSON, and what its table allows.
#[derive(Clone, Copy)]
struct TextColumn {
    table: TableId,
    id: ColumnId,
    /// Whether a row that names the person may be deleted for that.
    may_delete: bool,
    /// Whether the table holds pending verifications, which let someone sign in.
    is_verification: bool,
}

pub(crate) fn draft(graph: &Graph, proposal: &mut Proposal, wanted: Wanted) {
    let facts = graph.facts;
    for table in facts.tables().filter(|table| !graph.is_people(*table)) {
        let is_verification =
            facts.is(table, VERIFICATIONS) && graph.people_of(table).next().is_none();
        let goes_whole = matches!(graph.category(table), Category::Credential | Category::Private)
            && graph.people_of(table).next().is_some();
        for (id, ..) in facts.columns(table).filter(|(.., column)| column.kind.holds_text()) {
            let is_reference = graph.from(table).any(|edge| edge.columns.contains(&id));
            if (goes_whole && !is_verification)
                || is_reference
                || holds_address(facts, table, id)
                || !facts.is_overwritable(table, id)
            {
                continue;
            }
            let may_edit = !facts.is_in_unique_index(table, id)
                && graph.category(table) != Category::LegalRecord;
            let may_delete = (is_verification
                || (facts.is(table, SUBMISSIONS) && graph.people_of(table).next().is_none()))
                && graph.dependents(table, None).is_empty();
            let mut rules = Vec::new();
            let text = TextColumn { table, id, may_delete, is_verification };
            if wanted.addresses {
                rules.extend(by_address(facts, text));
            }
            if is_verification || wanted.account_ids {
                rules.extend(by_account_id(facts, text));
            }
            for rule in rules.into_iter().filter(|rule| may_edit || rule.action == Action::Delete) {
                match rule.action {
                    Action::Delete if is_verification => {}
                    Action::Delete => proposal.ask(Question::ByAddress, table, &[id]),
                    _ => proposal.ask(Question::Blanked, table, &[id]),
                }
                proposal.erasable.extend((rule.action == Action::Delete).then_some(table));
                let is_revoked = is_verification && rule.action == Action::Delete;
                proposal.add(
                    (table, vec![id]),
                    if is_revoked { rule.with("at", "revoke") } else { rule },
                );
            }
        }
    }
}

fn documents<'f>(
    facts: &'f Facts,
    table: TableId,
    id: ColumnId,
) -> impl Iterator<Item = Json> + 'f {
    let texts = facts.sample.texts(table, id).filter(|text| text.starts_with(['{', '[']));
    texts.filter_map(|text| serde_json::from_str(text).ok())
}

/// Only a member's name that a programmer would choose goes into a draft: others can be data.
fn is_a_field(name: &str) -> bool {
    name.len() < 40
        && name.starts_with(|c: char| c.is_ascii_alphabetic())
        && name.chars().all(|c| c.is_ascii_alphabetic() || c == '_')
}

fn by_address(facts: &Facts, text: TextColumn) -> Vec<DraftRule> {
    let TextColumn { table, id, may_delete, is_verification } = text;
    let rule = |action, why| DraftRule::new(action, Some(addresses::TARGET.to_owned()), why);
    let (texts, mut rules) = (|| facts.sample.texts(table, id), Vec::new());
    if may_delete {
        let mut members = BTreeSet::new();
        for (name, value) in
            documents(facts, table, id).filter_map(|json| json.as_object().cloned()).flatten()
        {
            let is_own = is_a_field(&name) && name.to_lowercase().contains("mail");
            members.extend((is_own && value.as_str().is_some_and(is_an_address)).then_some(name));
        }
        rules.extend(members.iter().map(|name| {
            rule(Action::Delete, "sent by them, or to them").with("path", &format!("$.{name}"))
        }));
    }
    if may_delete && is_verification {
        let prefix = |word| {
            texts()
                .any(|text| is_an_address(text) && text.contains(&format!("{word}-")))
                .then(|| format!("*{word}-{{}}"))
        };
        let has_others = texts().any(|text| {
            !text.starts_with('{')
                && addresses_in(text).any(|found| !found.contains('-') || found != text)
        });
        let patterns = VERIFICATION_PREFIXES
            .iter()
            .filter_map(prefix)
            .chain(has_others.then(|| ANYWHERE.to_owned()));
        rules.extend(patterns.map(|pattern| {
            rule(Action::Delete, "it lets the person sign in").with("pattern", &pattern)
        }));
    } else if texts().any(|text| addresses_in(text).next().is_some()) {
        rules.push(
            rule(Action::Detach, "this text contains email addresses").with("pattern", ANYWHERE),
        );
    }
    rules
}

fn by_account_id(facts: &Facts, text: TextColumn) -> Vec<DraftRule> {
    let TextColumn { table, id, may_delete, is_verification } = text;
    let rule =
        |action, why| DraftRule::new(action, Some(facts.target(facts.accounts, &[facts.key])), why);
    let share_of_accounts = |values: Vec<Value>| {
        let found = facts
            .rows_with(facts.accounts, facts.key, &Vec::from_iter(&values))
            .unwrap_or_default();
        found.len() as f64 / values.len().max(1) as f64
    };
    if facts.has_distinctive_keys() {
        let length = facts
            .sample
            .cells(facts.accounts, facts.key)
            .next()
            .map_or(36, |key| key.to_text().len());
        let words = facts
            .sample
            .texts(table, id)
            .flat_map(|text| text.split(|c: char| !c.is_alphanumeric() && !"-_".contains(c)));
        let words = BTreeSet::from_iter(words.filter(|word| word.len() == length));
        if share_of_accounts(
            words.into_iter().take(4 * MAX_LOOKUP_VALUES).map(Value::from).collect(),
        ) == 0.0
        {
            return Vec::new();
        }
        let is_text = facts.column(table, id).kind == Kind::Text;
        let (action, why) = if is_verification && may_delete && is_text {
            (Action::Delete, "it lets the person sign in")
        } else {
            (Action::Detach, "this text contains account ids")
        };
        return vec![rule(action, why).with("pattern", ANYWHERE)];
    }
    // A small number could be anything, so the member's name must say that it is a person.
    let mut members = BTreeMap::<String, BTreeSet<String>>::new();
    documents(facts, table, id).for_each(|json| gather(facts, &json, &mut members));
    let is_of_accounts = |(_, values): &(String, BTreeSet<String>)| {
        share_of_accounts(
            values.iter().take(MAX_LOOKUP_VALUES).map(|text| text.as_str().into()).collect(),
        ) >= 0.5
    };
    let paths = members.into_iter().filter(is_of_accounts).map(|(path, _)| path);
    paths
        .take(10)
        .map(|path| {
            rule(Action::Detach, "a member of this JSON names a person").with("path", &path)
        })
        .collect()
}

/// The values of the members that are named for a person, by their path.
fn gather(facts: &Facts, json: &Json, members: &mut BTreeMap<String, BTreeSet<String>>) {
    let key = |value: &Json| {
        value.as_i64().map(|number| number.to_string()).or(value.as_str().map(str::to_owned))
    };
    for (name, value) in json.as_object().into_iter().flatten() {
        let snake = name.to_snake_case();
        if is_a_field(name)
            && is_person(facts, stem(&snake).unwrap_or(&snake))
            && !FOREIGN.occur_in(&snake)
        {
            match value.as_array() {
                Some(items) => members
                    .entry(format!("$..{name}[*]"))
                    .or_default()
                    .extend(items.iter().filter_map(key)),
                None => members.entry(format!("$..{name}")).or_default().extend(key(value)),
            }
        }
        gather(facts, value, members);
    }
    json.as_array().into_iter().flatten().for_each(|item| gather(facts, item, members));
}
