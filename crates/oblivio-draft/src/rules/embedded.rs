//! Addresses and accounts' keys inside JSON and text, where the sample shows any.

use std::collections::BTreeSet;

use heck::ToSnakeCase;
use serde_json::Value as Json;

use super::addresses::{self, holds_address};
use super::doubts::Doubt;
use super::facts::Facts;
use super::graph::{Graph, Sort};
use super::sample::{MOST_ASKED, addresses_in, is_an_address};
use super::sheet::{Rule, Sheet};
use super::spelling::{is_person, stem};
use super::words::{FOREIGN, PROOF_PREFIXES, PROOFS, SUBMISSIONS};
use crate::policy::Action;
use crate::schema::{ColumnId, Kind, TableId};
use crate::value::Value;

const ANYWHERE: &str = "*{}*";

/// With a tombstone, a key that stays goes on pointing at a row.
pub(super) fn draft(graph: &Graph, sheet: &mut Sheet, has_addresses: bool, has_tombstone: bool) {
    let facts = graph.facts;
    for table in facts.tables().filter(|table| !graph.is_people(*table)) {
        let is_proof = facts.is(table, PROOFS) && graph.people_of(table).next().is_none();
        let goes_whole = matches!(graph.sort(table), Sort::Credential | Sort::Private)
            && graph.people_of(table).next().is_some();
        for (id, _, column) in facts.columns(table).filter(|(.., column)| column.kind.holds_text())
        {
            let is_link = graph.from(table).any(|link| link.columns.contains(&id));
            if (goes_whole && !is_proof)
                || is_link
                || holds_address(facts, table, id)
                || !facts.is_free(table, id)
            {
                continue;
            }
            let may_edit =
                !facts.is_in_unique_index(table, id) && graph.sort(table) != Sort::RecordInLaw;
            let may_delete = (is_proof
                || (facts.is(table, SUBMISSIONS) && graph.people_of(table).next().is_none()))
                && graph.dangers(table, None).is_empty();
            let mut rules = Vec::new();
            if has_addresses {
                rules.extend(by_address(facts, (table, id), may_delete, is_proof));
            }
            if is_proof || !has_tombstone {
                rules.extend(by_key(
                    facts,
                    (table, id),
                    is_proof && may_delete && column.kind == Kind::Text,
                ));
            }
            for rule in rules.into_iter().filter(|rule| may_edit || rule.action == Action::Delete) {
                match rule.action {
                    Action::Delete if is_proof => {}
                    Action::Delete => sheet.ask(Doubt::ByAddress, table, &[id]),
                    _ => sheet.ask(Doubt::Blanked, table, &[id]),
                }
                sheet.erasable.extend((rule.action == Action::Delete).then_some(table));
                let is_revoked = is_proof && rule.action == Action::Delete;
                sheet.add(
                    (table, vec![id]),
                    if is_revoked { rule.with("at", "revoke") } else { rule },
                );
            }
        }
    }
}

fn documents<'f>(
    facts: &'f Facts,
    (table, id): (TableId, ColumnId),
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

fn by_address(
    facts: &Facts,
    place: (TableId, ColumnId),
    may_delete: bool,
    is_proof: bool,
) -> Vec<Rule> {
    let rule = |action, why| Rule::new(action, Some(addresses::TARGET.to_owned()), why);
    let (texts, mut rules) = (|| facts.sample.texts(place.0, place.1), Vec::new());
    if may_delete {
        let mut members = BTreeSet::new();
        for (name, value) in
            documents(facts, place).filter_map(|json| json.as_object().cloned()).flatten()
        {
            let is_own = is_a_field(&name) && name.to_lowercase().contains("mail");
            members.extend((is_own && value.as_str().is_some_and(is_an_address)).then_some(name));
        }
        rules.extend(members.iter().map(|name| {
            rule(Action::Delete, "sent by them, or to them").with("path", &format!("$.{name}"))
        }));
    }
    if may_delete && is_proof {
        let prefix = |word| {
            texts()
                .any(|text| is_an_address(text) && text.contains(&format!("{word}-")))
                .then(|| format!("*{word}-{{}}"))
        };
        let has_others = texts().any(|text| {
            !text.starts_with('{')
                && addresses_in(text).any(|found| !found.contains('-') || found != text)
        });
        let patterns =
            PROOF_PREFIXES.iter().filter_map(prefix).chain(has_others.then(|| ANYWHERE.to_owned()));
        rules.extend(
            patterns
                .map(|pattern| rule(Action::Delete, "it lets them in").with("pattern", &pattern)),
        );
    } else if texts().any(|text| addresses_in(text).next().is_some()) {
        rules.push(rule(Action::Detach, "addresses stand in this text").with("pattern", ANYWHERE));
    }
    rules
}

fn by_key(facts: &Facts, place: (TableId, ColumnId), is_proof: bool) -> Vec<Rule> {
    let rule =
        |action, why| Rule::new(action, Some(facts.target(facts.accounts, &[facts.key])), why);
    let share_of_accounts = |values: Vec<Value>| {
        let found =
            facts.having(facts.accounts, facts.key, &Vec::from_iter(&values)).unwrap_or_default();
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
            .texts(place.0, place.1)
            .flat_map(|text| text.split(|c: char| !c.is_alphanumeric() && !"-_".contains(c)));
        let words = BTreeSet::from_iter(words.filter(|word| word.len() == length));
        if share_of_accounts(words.into_iter().take(4 * MOST_ASKED).map(Value::from).collect())
            == 0.0
        {
            return Vec::new();
        }
        let (action, why) = if is_proof {
            (Action::Delete, "it lets them in")
        } else {
            (Action::Detach, "accounts' keys stand in this text")
        };
        return vec![rule(action, why).with("pattern", ANYWHERE)];
    }
    // A small number could be anything, so the member's name must say that it is a person.
    let mut members = std::collections::BTreeMap::<String, BTreeSet<String>>::new();
    documents(facts, place).for_each(|json| gather(facts, &json, &mut members));
    let is_of_accounts = |(_, values): &(String, BTreeSet<String>)| {
        share_of_accounts(values.iter().take(MOST_ASKED).map(|text| text.as_str().into()).collect())
            >= 0.5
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
fn gather(
    facts: &Facts,
    json: &Json,
    members: &mut std::collections::BTreeMap<String, BTreeSet<String>>,
) {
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
