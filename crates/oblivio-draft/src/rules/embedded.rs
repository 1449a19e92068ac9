//! Rules for email addresses and account ids inside JSON and text, where the sample shows any.

use std::collections::{BTreeMap, BTreeSet};

use heck::{ToSnakeCase, ToUpperCamelCase};
use oblivio_core::cell;
use oblivio_core::naming::{Detail, stem};
use oblivio_core::policy::Action;
use oblivio_core::schema::{ColumnId, Kind, TableId};
use oblivio_core::value::Value;
use serde_json::Value as Json;

use super::identifiers::{EMAIL, Identifiers};
use super::proposal::{DraftRule, Proposal};
use super::values::ANYWHERE;
use crate::evidence::addresses::holds_address;
use crate::evidence::facts::Facts;
use crate::evidence::sample::{MAX_LOOKUP_VALUES, addresses_in, is_an_address};
use crate::evidence::words::{
    FOREIGN, JOB_PARTS, SUBMISSIONS, VERIFICATION_PREFIXES, VERIFICATIONS,
};
use crate::questions::Question;
use crate::resolve::graph::{Category, Graph};

const SIGNS_IN: &str = "it lets the person sign in";

/// A column of text or JSON, and what its table allows.
#[derive(Clone, Copy)]
struct TextColumn {
    table: TableId,
    id: ColumnId,
    /// Whether a row that names the person may be deleted for that.
    may_delete: bool,
    /// Whether the table holds pending verifications, which let someone sign in.
    is_verification: bool,
    /// Why a row that has the account's id goes, if it is a session or a job.
    why_deleted: Option<&'static str>,
}

pub(crate) fn draft(graph: &Graph, identifiers: &Identifiers, proposal: &mut Proposal) {
    let facts = graph.facts;
    for table in facts.tables().filter(|table| !graph.is_people(*table)) {
        let is_verification =
            facts.is(table, VERIFICATIONS) && graph.people_of(table).next().is_none();
        let is_session = graph.is_unowned_session(table);
        let why_deleted = match graph.category(table) {
            Category::Job => Some("a job about them"),
            _ => is_session.then_some(SIGNS_IN),
        };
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
            let text = TextColumn { table, id, may_delete, is_verification, why_deleted };
            if identifiers.of(Detail::Email).is_some() && !is_session {
                rules.extend(by_address(facts, text));
            }
            // With a tombstone, an account id that stays still points at a row.
            if is_verification || why_deleted.is_some() || !proposal.has_tombstone {
                rules.extend(by_account_id(facts, text));
            }
            for rule in rules.into_iter().filter(|rule| may_edit || rule.action == Action::Delete) {
                match rule.action {
                    Action::Delete if is_verification || is_session => {}
                    Action::Delete => proposal.ask(Question::ByValue, table, &[id], &rule.why),
                    _ => proposal.ask(
                        Question::Blanked,
                        table,
                        &[id],
                        "the sample has such values there",
                    ),
                }
                proposal.erasable.extend((rule.action == Action::Delete).then_some(table));
                let is_revoked = (is_verification || is_session) && rule.action == Action::Delete;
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
    facts.sample.texts(table, id).filter_map(|text| cell::as_json(text.as_bytes()))
}

/// Only a member's name that a programmer would choose goes into a draft: others can be data.
fn is_a_field(name: &str) -> bool {
    name.len() < 40
        && name.contains(|c: char| c.is_ascii_alphabetic())
        && name.chars().all(|c| c.is_ascii_alphabetic() || c == '_')
}

fn by_address(facts: &Facts, text: TextColumn) -> Vec<DraftRule> {
    let TextColumn { table, id, may_delete, is_verification, why_deleted } = text;
    let rule = |action, why| DraftRule::new(action, Some(EMAIL.to_owned()), why);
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
        let is_usual = ["identifier", "value", "target"].contains(&facts.name(table, id));
        let has_others = (is_usual && texts().next().is_none())
            || texts().any(|text| {
                !text.starts_with('{')
                    && addresses_in(text).any(|found| !found.contains('-') || found != text)
            });
        let patterns = VERIFICATION_PREFIXES
            .iter()
            .filter_map(prefix)
            .chain(has_others.then(|| ANYWHERE.to_owned()));
        rules.extend(
            patterns.map(|pattern| rule(Action::Delete, SIGNS_IN).with("pattern", &pattern)),
        );
    } else if texts().any(|text| addresses_in(text).next().is_some())
        || (why_deleted.is_some()
            && JOB_PARTS.end(facts.name(table, id))
            && !facts.name(table, id).contains("queue")
            && !facts.name(table, id).ends_with("_at"))
    {
        let (action, why) = why_deleted
            .map_or((Action::Detach, "this text contains email addresses"), |why| {
                (Action::Delete, why)
            });
        rules.push(rule(action, why).with("pattern", ANYWHERE));
    }
    rules
}

fn by_account_id(facts: &Facts, text: TextColumn) -> Vec<DraftRule> {
    let TextColumn { table, id, may_delete, is_verification, why_deleted } = text;
    let rule =
        |action, why| DraftRule::new(action, Some(facts.target(facts.accounts, &[facts.key])), why);
    let share_of_accounts = |values: Vec<Value>| {
        let found = facts
            .rows_with(facts.accounts, facts.key, &Vec::from_iter(&values))
            .unwrap_or_default();
        found.len() as f64 / values.len().max(1) as f64
    };
    let (action, why) = why_deleted
        .map_or((Action::Detach, "a member of this document names a person"), |why| {
            (Action::Delete, why)
        });
    let mut members = BTreeMap::<String, BTreeSet<String>>::new();
    documents(facts, table, id).for_each(|json| gather(facts, &json, &mut members));
    if why_deleted.is_some()
        && facts.name(table, id) == "session_data"
        && facts.named(table, "expire_date").is_some()
    {
        // Django's, also while nobody is signed in.
        members.entry("$.._auth_user_id".to_owned()).or_default();
    }
    if facts.has_distinctive_keys() && (why_deleted.is_none() || members.is_empty()) {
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
            (Action::Delete, SIGNS_IN)
        } else if why_deleted.is_some() {
            (action, why)
        } else {
            (Action::Detach, "this text contains account ids")
        };
        return vec![rule(action, why).with("pattern", ANYWHERE)];
    }
    // A small number could be anything, so the member's name must say that it is a person.
    let is_of_accounts = |(_, values): &(String, BTreeSet<String>)| {
        values.is_empty() && why_deleted.is_some()
            || share_of_accounts(
                values.iter().take(MAX_LOOKUP_VALUES).map(|text| text.as_str().into()).collect(),
            ) >= 0.5
    };
    let paths = members.into_iter().filter(is_of_accounts).map(|(path, _)| path);
    let mut rules =
        Vec::from_iter(paths.take(10).map(|path| rule(action, why).with("path", &path)));
    // Rails names a job's arguments as in `gid://app/User/7`.
    let class = format!("/{}/", facts.noun(facts.accounts).to_upper_camel_case());
    let has_global_id =
        facts.sample.texts(table, id).any(|it| it.contains("gid://") && it.contains(&class));
    rules.extend(
        (has_global_id && why_deleted.is_some())
            .then(|| rule(action, why).with("pattern", &format!("*{class}{{}}*"))),
    );
    rules
}

/// The values of the members that are named for a person, by their path.
fn gather(facts: &Facts, json: &Json, members: &mut BTreeMap<String, BTreeSet<String>>) {
    let key = |value: &Json| {
        value.as_i64().map(|number| number.to_string()).or(value.as_str().map(str::to_owned))
    };
    for (name, value) in json.as_object().into_iter().flatten() {
        let snake = name.to_snake_case();
        if is_a_field(name)
            && facts.is_person(stem(&snake).unwrap_or(&snake))
            && !FOREIGN.occur_in(&snake)
        {
            match value.as_array() {
                Some(items) if items.is_empty() => {}
                Some(items) => members
                    .entry(format!("$..{name}[*]"))
                    .or_default()
                    .extend(items.iter().filter_map(key)),
                None => {
                    let (path, value) = match value.get("id") {
                        Some(id) => (format!("$..{name}.id"), id),
                        None => (format!("$..{name}"), value),
                    };
                    if let Some(key) = key(value) {
                        members.entry(path).or_default().insert(key);
                    }
                }
            }
        }
        gather(facts, value, members);
    }
    json.as_array().into_iter().flatten().for_each(|item| gather(facts, item, members));
}
