//! The person's email addresses, and the columns elsewhere that hold one.

use oblivio_core::naming::{is_address, looks_encrypted};
use oblivio_core::policy::{Action, quoted};
use oblivio_core::schema::{ColumnId, Kind, TableId};
use oblivio_core::token;

use super::proposal::{DraftRule, Line, Proposal};
use crate::evidence::facts::Facts;
use crate::evidence::sample::is_an_address;
use crate::evidence::words::{SUBMISSIONS, SUPPRESSIONS, VERIFICATIONS, VERIFIED};
use crate::questions::Question;
use crate::resolve::graph::{Category, Graph, Role};

pub(crate) const TARGET: &str = "@email";
const PLACEHOLDER: &str = "{unique}@erased.invalid";

/// Whether a column holds one address, by its values or else by its name.
pub(crate) fn holds_address(facts: &Facts, table: TableId, id: ColumnId) -> bool {
    let (column, texts) = (facts.column(table, id), Vec::from_iter(facts.sample.texts(table, id)));
    let is_in_address_table =
        facts.name(table, id) == "address" && facts.noun(table).contains("mail");
    let is_named = is_address(column) || is_in_address_table;
    let addresses = texts.iter().filter(|text| is_an_address(text)).count();
    // In a table of pending verifications, one column holds values of many kinds.
    let is_mixed = facts.is(table, VERIFICATIONS) && !is_named;
    matches!(column.kind, Kind::Text | Kind::Untyped)
        && !is_mixed
        && match texts.is_empty() {
            true => is_named,
            false if is_named => addresses > 0 || texts.iter().any(|text| looks_encrypted(text)),
            false => addresses * 2 > texts.len(),
        }
}

/// The sources of `identifiers.email`. Returns whether there are any.
pub(crate) fn identifiers(graph: &Graph, proposal: &mut Proposal) -> bool {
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
        proposal.sources.insert((facts.accounts, *id));
        sources.push(quoted(&facts.table(facts.accounts).place(&[*id])));
    }
    for table in facts.tables().filter(|table| *table != facts.accounts) {
        let is_address_table = graph.category(table) == Category::Private
            && ["email", "emailaddress", "email_address"]
                .iter()
                .any(|word| facts.noun(table).ends_with(word));
        let mut holders = graph
            .people_of(table)
            .filter(|edge| edge.parent == facts.accounts && graph.role(edge) == Role::Holder);
        let Some(holder) = holders.next().filter(|edge| {
            is_address_table && edge.when.is_none() && proposal.has_rule(table, edge.column())
        }) else {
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
        proposal.sources.insert((table, id));
        sources.push(if options.len() == 1 {
            quoted(&facts.table(table).place(&[id]))
        } else {
            format!("{{ {} }}", options.join(", "))
        });
    }
    if !sources.is_empty() {
        proposal
            .subject
            .push(Line::new(format!("identifiers.email = [{}]", sources.join(", ")), ""));
    }
    !sources.is_empty()
}

/// The rules for every other column of addresses.
pub(crate) fn draft(graph: &Graph, proposal: &mut Proposal) {
    let facts = graph.facts;
    for table in facts.tables() {
        for (id, ..) in facts.columns(table).filter(|(id, ..)| holds_address(facts, table, *id)) {
            if proposal.sources.contains(&(table, id)) || proposal.has_rule(table, id) {
                continue;
            }
            match rule_for(graph, proposal, table, id) {
                Ok(rule) => {
                    if rule.action == Action::Delete {
                        proposal.erasable.insert(table);
                        if !matches!(graph.category(table), Category::Credential) {
                            proposal.ask(Question::ByAddress, table, &[id]);
                        }
                    }
                    proposal.add((table, vec![id]), rule);
                }
                Err(why) => proposal.ignore(table, id, why),
            }
        }
    }
}

/// The error is the reason to ignore the column.
fn rule_for(
    graph: &Graph,
    proposal: &Proposal,
    table: TableId,
    id: ColumnId,
) -> Result<DraftRule, &'static str> {
    let (facts, column, name) =
        (graph.facts, graph.facts.column(table, id), graph.facts.name(table, id));
    let rule = |action, why| DraftRule::new(action, Some(TARGET.to_owned()), why);
    let (category, has_people) = (graph.category(table), graph.people_of(table).next().is_some());
    let is_the_rows_own =
        ["email", "email_address", "mail", "address", "identifier"].contains(&name);
    let is_about_it = category == Category::Pending
        || facts.is(table, VERIFICATIONS)
        || (!has_people && facts.is(table, SUBMISSIONS));
    let is_little_else = !has_people
        && is_the_rows_own
        && facts.columns(table).count() <= 4
        && graph.to(table).next().is_none();
    let is_safe = || graph.dependents(table, None).is_empty();
    match category {
        Category::People => Err("erased with its row, and may not be the person's own"),
        _ if facts.is(table, SUPPRESSIONS) => {
            Ok(rule(Action::Keep, "").with("reason", "it keeps mail from being sent to them"))
        }
        Category::LegalRecord if has_people => Err("part of a record that is kept"),
        Category::Credential if !has_people && is_safe() => {
            Ok(rule(Action::Delete, "it lets the person sign in").with("at", "revoke"))
        }
        Category::Credential if has_people => Err("it goes with its row"),
        _ if proposal.sources.iter().any(|(source, _)| *source == table) => {
            Err("it goes with its row")
        }
        _ if (is_about_it || is_little_else) && is_safe() => {
            Ok(rule(Action::Delete, "addressed to them"))
        }
        _ if !facts.is_overwritable(table, id) => Err("it cannot be overwritten"),
        _ if column.nullable => Ok(rule(Action::Detach, "the row may be someone else's")),
        _ if token::fill(PLACEHOLDER, column, &[0; 32]).is_some() => {
            Ok(rule(Action::Detach, "the row may be someone else's")
                .with("replace_with", PLACEHOLDER))
        }
        _ => Err("it is too short to be overwritten"),
    }
}
