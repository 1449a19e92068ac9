//! What an account is: when it was made, which rows are people, and what suspends one.

use heck::ToSnakeCase;
use oblivio_core::naming::is_address;
use oblivio_core::policy::{Action, bare_key, quoted};
use oblivio_core::schema::{Column, ColumnId, Kind};

use super::blanks;
use super::proposal::{Assignment, DraftRule, Line, Proposal, inline};
use crate::evidence::accounts;
use crate::evidence::facts::Facts;
use crate::evidence::sample::is_nobody;
use crate::evidence::words::{ADMINS, CREATED, NOT_A_PERSON, PASSWORDS};
use crate::questions::Question;

/// Columns that keep a person out when they are true or filled in. They are more reliable than
/// `active`, which may only say that an address was confirmed.
const SUSPENDED: [&str; 8] = [
    "suspended",
    "banned",
    "prohibit_login",
    "disabled",
    "blocked",
    "deactivated",
    "locked",
    "inactive",
];
const ACTIVE: [&str; 3] = ["active", "enabled", "can_login"];

pub(crate) fn created(facts: &Facts) -> Option<ColumnId> {
    let is_it = |word: &str, name: &str| name == word || name.strip_prefix("user_") == Some(word);
    let mut columns = CREATED
        .iter()
        .filter_map(|word| facts.columns(facts.accounts).find(|(_, name, _)| is_it(word, name)));
    columns
        .find(|(.., column)| column.kind != Kind::Boolean && !column.updates_itself)
        .map(|(id, ..)| id)
}

/// The column by which an account that was merged into another points at that one.
pub(crate) fn merged_into(facts: &Facts) -> Option<ColumnId> {
    let is_it = |name: &str| {
        ["merged_into", "merged_to", "merged_with"].iter().any(|it| name.starts_with(it))
    };
    let fits = |column: &Column| {
        column.nullable && column.kind == facts.column(facts.accounts, facts.key).kind
    };
    facts
        .columns(facts.accounts)
        .find(|(_, name, column)| is_it(name) && fits(column))
        .map(|(id, ..)| id)
}

/// A row that was merged into the account is the same person, and goes the same way.
pub(crate) fn draft_merged(facts: &Facts, proposal: &mut Proposal) {
    let (table, Some(id)) = (facts.accounts, merged_into(facts)) else { return };
    if facts.answers.is_denied(Question::Deleted, table, &[id]) {
        return;
    }
    let to = Some(facts.target(table, &[facts.key]));
    let mut rule = DraftRule::new(
        Action::Delete,
        to.clone(),
        "an account of theirs that was merged into this one",
    );
    if proposal.has_tombstone {
        rule = DraftRule::new(Action::Keep, to, "").with("reason", &rule.why);
        let columns = facts
            .columns(table)
            .map(|(id, ..)| id)
            .filter(|it| *it != id && Some(*it) != created(facts));
        (rule.set, rule.clear) = blanks::of_columns(facts, table, columns);
    }
    proposal.rules.insert((table, vec![id]), vec![rule]);
    proposal.ask(Question::Deleted, table, &[id], "such a row was merged into the account");
}

/// A condition that leaves out the groups and robots that share the accounts' table.
pub(crate) fn only_people(facts: &Facts) -> Option<String> {
    let (table, sample) = (facts.accounts, facts.sample);
    let column = ["type", "kind", "user_type", "account_type"]
        .iter()
        .find_map(|name| facts.named(table, name))?;
    let ways_in =
        facts.columns(table).filter(|(_, name, column)| is_address(column) || PASSWORDS.end(name));
    let ways_in = Vec::from_iter(ways_in.map(|(id, ..)| id));
    let can_sign_in = |row: &Vec<_>| ways_in.iter().any(|id| !is_nobody(&row[*id]));
    let mut others = Vec::new();
    for account_type in sample.cells(table, column) {
        let mut rows = sample.rows(table).iter().filter(|row| row[column] == *account_type);
        let literal = match (account_type.as_int(), account_type.as_str()) {
            (Some(number), _)
                if !rows.any(can_sign_in) && sample.rows(table).iter().any(can_sign_in) =>
            {
                number.to_string()
            }
            (_, Some(text))
                if text.chars().all(char::is_alphabetic)
                    && NOT_A_PERSON.occur_in(&text.to_snake_case()) =>
            {
                facts.sql_text(table, text)
            }
            _ => continue,
        };
        others.push(literal);
    }
    others.sort();
    others.dedup();
    let name = facts.sql_column(table, column);
    let or_none = if facts.column(table, column).nullable {
        format!("{name} IS NULL OR ")
    } else {
        String::new()
    };
    (!others.is_empty()).then(|| format!("{or_none}{name} NOT IN ({})", others.join(", ")))
}

/// The values that suspend an account, and a column whose value is only a guess.
pub(crate) fn suspension(facts: &Facts) -> (Vec<Assignment>, Option<ColumnId>) {
    let table = facts.accounts;
    let free =
        |name: String| facts.named(table, &name).filter(|id| facts.is_overwritable(table, *id));
    let flag = |word: &str| {
        free(word.to_owned()).or(free(format!("is_{word}"))).filter(|id| facts.is_flag(table, *id))
    };
    let time = |name: String| free(name).filter(|id| facts.column(table, *id).kind == Kind::Time);
    let set = |id: ColumnId, value: &str| (facts.column(table, id).name.clone(), value.to_owned());

    if let Some(id) = SUSPENDED.iter().find_map(|word| flag(word)) {
        // An end that is left from an earlier ban would lift this one.
        let ends = facts.columns(table).filter(|(_, name, column)| {
            column.nullable
                && ["ban_", "lock", "suspen"].iter().any(|start| name.starts_with(start))
                && name.contains("expir")
        });
        let ends = ends.map(|(end, ..)| set(end, "{ sql = \"NULL\" }"));
        return ([set(id, "true")].into_iter().chain(ends).collect(), None);
    }
    if let Some(id) = SUSPENDED.iter().find_map(|word| time(format!("{word}_until"))) {
        return (vec![set(id, "\"2999-01-01 00:00:00\"")], None);
    }
    if let Some(id) = ACTIVE.iter().find_map(|word| flag(word)) {
        return (vec![set(id, "false")], None);
    }
    if let Some(id) = SUSPENDED.iter().find_map(|word| time(format!("{word}_at"))) {
        return (vec![set(id, "{ sql = \"CURRENT_TIMESTAMP\" }")], None);
    }
    // Beside a city, `state` is part of an address.
    let has_address = facts.named(table, "city").is_some();
    let mut names = ["status", "state", "account_status"]
        .iter()
        .filter(|name| !has_address || **name != "state");
    let Some(id) = names.find_map(|name| free((*name).to_owned())) else {
        return (Vec::new(), None);
    };
    let in_use =
        |word: &&str| facts.sample.texts(table, id).find(|text| text.eq_ignore_ascii_case(word));
    let column = facts.column(table, id);
    match SUSPENDED.iter().find_map(in_use) {
        _ if facts.answers.is_denied(Question::Suspend, table, &[id]) => (Vec::new(), Some(id)),
        Some(word) => (vec![set(id, &quoted(word))], None),
        None if column.kind == Kind::Text
            && column.max_length.is_none_or(|most| most >= SUSPENDED[0].len()) =>
        {
            (vec![set(id, &quoted(SUSPENDED[0]))], Some(id))
        }
        None => (Vec::new(), Some(id)),
    }
}

pub(crate) fn admin_flags<'f>(facts: &'f Facts) -> impl Iterator<Item = ColumnId> + 'f {
    let named = ADMINS.iter().flat_map(|word| [format!("is_{word}"), word.to_owned()]);
    named
        .filter_map(|name| facts.named(facts.accounts, &name))
        .filter(|id| facts.is_flag(facts.accounts, *id))
}

pub(crate) fn draft(facts: &Facts, proposal: &mut Proposal) {
    let table = facts.table(facts.accounts);
    let mut add = |key: &str, value: String, why: &str| {
        proposal.subject.push(Line::new(format!("{key} = {value}"), why))
    };
    add("table", quoted(&table.label), "");
    if table.key != [facts.key] {
        add("key", quoted(&table.columns[facts.key].name), "it has no primary key of one column");
    }
    let unmerged =
        merged_into(facts).map(|id| format!("{} IS NULL", facts.sql_column(facts.accounts, id)));
    match (only_people(facts), unmerged) {
        (Some(people), Some(unmerged)) => add(
            "when",
            quoted(&format!("({people}) AND {unmerged}")),
            "the other rows are no accounts",
        ),
        (Some(people), None) => add("when", quoted(&people), "the other rows are not people"),
        (None, Some(unmerged)) => {
            add("when", quoted(&unmerged), "a merged row is no account of its own")
        }
        (None, None) => {}
    }
    if let Some(id) = created(facts) {
        add("created", quoted(&table.columns[id].name), "");
    }
    match suspension(facts) {
        (values, Some(id)) if values.is_empty() => {
            let example = format!("{{ {} = ... }}", bare_key(&table.columns[id].name));
            add("# suspend", example, "write the value that keeps a person out");
        }
        (values, _) if values.is_empty() => {}
        (values, guessed) => {
            add("suspend", inline(&values), "");
            guessed.into_iter().for_each(|id| {
                proposal.ask(
                    Question::Suspend,
                    facts.accounts,
                    &[id],
                    "no sampled account has that value",
                )
            });
        }
    }
    let doubts = [
        (Question::Subject, accounts::is_doubtful(facts.schema, facts.accounts)),
        (
            Question::NoData,
            facts.sample.has(facts.accounts) && facts.sample.rows(facts.accounts).is_empty(),
        ),
    ];
    for (question, _) in doubts.into_iter().filter(|(_, is_so)| *is_so) {
        proposal.ask(question, facts.accounts, &[facts.key], "");
    }
    for other in accounts::rivals(facts.schema, facts.accounts) {
        let why = "it has passwords and email addresses of its own";
        proposal.ask(Question::OtherAccounts, other, &facts.table(other).key, why);
    }
    if let Some(id) = admin_flags(facts).next() {
        let condition = quoted(&facts.sql_is_set(facts.accounts, id));
        proposal.subject.push(Line::new(
            format!("# keep_one = {condition}"),
            "uncomment to refuse to erase the last administrator",
        ));
    }
}
