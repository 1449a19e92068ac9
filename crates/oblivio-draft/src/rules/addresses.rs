//! The person's e-mail addresses, and the columns elsewhere that hold one.

use super::doubts::Doubt;
use super::facts::Facts;
use super::graph::{Graph, Role, Sort};
use super::quoted;
use super::sample::is_an_address;
use super::sheet::{Line, Rule, Sheet};
use super::words::{PROOFS, SUBMISSIONS, SUPPRESSIONS, VERIFIED};
use crate::naming::{is_address, looks_encrypted};
use crate::policy::Action;
use crate::schema::{ColumnId, Kind, TableId};
use crate::token;

pub(super) const TARGET: &str = "@email";
const PLACEHOLDER: &str = "{unique}@erased.invalid";

/// Whether a column holds one address, by its values or else by its name.
pub(super) fn holds_address(facts: &Facts, table: TableId, id: ColumnId) -> bool {
    let (column, texts) = (facts.column(table, id), Vec::from_iter(facts.sample.texts(table, id)));
    let is_in_book = facts.name(table, id) == "address" && facts.noun(table).contains("mail");
    let is_named = is_address(column) || is_in_book;
    let addresses = texts.iter().filter(|text| is_an_address(text)).count();
    let is_mixed = is_of_proofs(facts, table) && !is_named;
    matches!(column.kind, Kind::Text | Kind::Untyped)
        && !is_mixed
        && match texts.is_empty() {
            true => is_named,
            false if is_named => addresses > 0 || texts.iter().any(|text| looks_encrypted(text)),
            false => addresses * 2 > texts.len(),
        }
}

/// In a table of pending proofs, one column holds values of many sorts.
fn is_of_proofs(facts: &Facts, table: TableId) -> bool {
    facts.is(table, PROOFS)
}

/// The sources of `identifiers.email`. Returns whether there are any.
pub(super) fn identifiers(graph: &Graph, sheet: &mut Sheet) -> bool {
    let (facts, mut sources) = (graph.facts, Vec::new());
    let own = Vec::from_iter(
        facts.columns(facts.accounts).filter(|(id, ..)| holds_address(facts, facts.accounts, *id)),
    );
    // Anyone can type someone else's address as their next one, or for their picture.
    let is_main = |name: &str| {
        let qualifier =
            name.trim_end_matches("_address").trim_end_matches("mail").trim_end_matches(['e', '_']);
        !name.contains("mail")
            || ["", "user", "primary", "login", "account", "lower", "normalized"]
                .contains(&qualifier)
    };
    let has_main = own.iter().any(|(_, name, _)| is_main(name));
    for (id, ..) in own.iter().filter(|(_, name, _)| is_main(name) || !has_main) {
        sheet.sources.insert((facts.accounts, *id));
        sources.push(quoted(&facts.table(facts.accounts).place(&[*id])));
    }
    for table in facts.tables().filter(|table| *table != facts.accounts) {
        let is_book = graph.sort(table) == Sort::Private
            && ["email", "emailaddress", "email_address"]
                .iter()
                .any(|word| facts.noun(table).ends_with(word));
        let mut holders = graph
            .people_of(table)
            .filter(|link| link.parent == facts.accounts && graph.role(link) == Role::Holder);
        let Some(holder) = holders
            .next()
            .filter(|link| is_book && link.when.is_none() && sheet.has_rule(table, link.column()))
        else {
            continue;
        };
        let Some((id, ..)) = facts.columns(table).find(|(id, ..)| holds_address(facts, table, *id))
        else {
            continue;
        };
        let verified = facts.columns(table).find(|(_, name, _)| {
            VERIFIED.occur_in(name) && !name.contains("token") && !name.contains("sent")
        });
        let mut options = vec![format!("column = {}", quoted(&facts.table(table).place(&[id])))];
        options.extend(
            verified.map(|(flag, ..)| format!("when = {}", quoted(&facts.sql_is_set(table, flag)))),
        );
        options.extend(
            (graph.people_of(table).count() > 1)
                .then(|| format!("via = {}", quoted(&facts.table(table).names(&holder.columns)))),
        );
        sheet.sources.insert((table, id));
        sources.push(if options.len() == 1 {
            quoted(&facts.table(table).place(&[id]))
        } else {
            format!("{{ {} }}", options.join(", "))
        });
    }
    if !sources.is_empty() {
        sheet.subject.push(Line::new(format!("identifiers.email = [{}]", sources.join(", ")), ""));
    }
    !sources.is_empty()
}

/// The rules for every other column of addresses.
pub(super) fn draft(graph: &Graph, sheet: &mut Sheet) {
    let facts = graph.facts;
    for table in facts.tables() {
        for (id, ..) in facts.columns(table).filter(|(id, ..)| holds_address(facts, table, *id)) {
            if sheet.sources.contains(&(table, id)) || sheet.has_rule(table, id) {
                continue;
            }
            match judge(graph, sheet, table, id) {
                Ok(rule) => {
                    if rule.action == Action::Delete {
                        sheet.erasable.insert(table);
                        if !matches!(graph.sort(table), Sort::Credential) {
                            sheet.ask(Doubt::ByAddress, table, &[id]);
                        }
                    }
                    sheet.add((table, vec![id]), rule);
                }
                Err(why) => sheet.ignore(table, id, why),
            }
        }
    }
}

/// The error is the reason to ignore the column.
fn judge(graph: &Graph, sheet: &Sheet, table: TableId, id: ColumnId) -> Result<Rule, &'static str> {
    let (facts, column, name) =
        (graph.facts, graph.facts.column(table, id), graph.facts.name(table, id));
    let rule = |action, why| Rule::new(action, Some(TARGET.to_owned()), why);
    let (sort, has_people) = (graph.sort(table), graph.people_of(table).next().is_some());
    let is_the_rows_own =
        ["email", "email_address", "mail", "address", "identifier"].contains(&name);
    let is_about_it = sort == Sort::Pending
        || facts.is(table, PROOFS)
        || (!has_people && facts.is(table, SUBMISSIONS));
    let is_little_else = !has_people
        && is_the_rows_own
        && facts.columns(table).count() <= 4
        && graph.to(table).next().is_none();
    let is_safe = || graph.dangers(table, None).is_empty();
    match sort {
        Sort::People => Err("it goes with its row, and may not be the person's own"),
        _ if facts.is(table, SUPPRESSIONS) => {
            Ok(rule(Action::Keep, "").with("reason", "it keeps mail from being sent to them"))
        }
        Sort::RecordInLaw if has_people => Err("part of a record that is kept"),
        Sort::Credential if !has_people && is_safe() => {
            Ok(rule(Action::Delete, "it lets them in").with("at", "revoke"))
        }
        Sort::Credential if has_people => Err("it goes with its row"),
        _ if sheet.sources.iter().any(|(source, _)| *source == table) => {
            Err("it goes with its row")
        }
        _ if (is_about_it || is_little_else) && is_safe() => {
            Ok(rule(Action::Delete, "addressed to them"))
        }
        _ if !facts.is_free(table, id) => Err("it cannot be overwritten"),
        _ if column.nullable => Ok(rule(Action::Detach, "the row may be someone else's")),
        _ if token::fill(PLACEHOLDER, column, &[0; 32]).is_some() => {
            Ok(rule(Action::Detach, "the row may be someone else's")
                .with("replace_with", PLACEHOLDER))
        }
        _ => Err("it is too short to be overwritten"),
    }
}
