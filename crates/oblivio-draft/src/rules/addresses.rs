//! The columns that hold an email address, which may be the person's.

use oblivio_core::naming::{Detail, stem};
use oblivio_core::policy::Action;
use oblivio_core::schema::{ColumnId, Kind, TableId};

use super::blanks;
use super::identifiers::{EMAIL, Identifiers};
use super::people::RETENTION;
use super::proposal::{DraftRule, Proposal};
use super::values::{self, Column};
use crate::evidence::addresses::holds_address;
use crate::resolve::ownership::KEPT_BY_LAW;

use crate::evidence::words::{PERSONS, SUBMISSIONS, SUPPRESSIONS, VERIFICATIONS, Words};
use crate::questions::Question;
use crate::resolve::graph::{Category, Graph};
use crate::resolve::roles::Role;

/// The rules for the columns of addresses that are no identifiers.
pub(crate) fn draft(graph: &Graph, identifiers: &Identifiers, proposal: &mut Proposal) {
    let facts = graph.facts;
    for table in facts.tables().filter(|_| identifiers.of(Detail::Email).is_some()) {
        for (id, ..) in facts.columns(table).filter(|(id, ..)| holds_address(facts, table, *id)) {
            if proposal.sources.contains(&(table, id)) || proposal.has_rule(table, id) {
                continue;
            }
            // Whoever typed the address, what was sent to it or logged under it is the account's.
            let is_of_account = facts.is(table, VERIFICATIONS)
                || matches!(
                    graph.category(table),
                    Category::Credential | Category::Log | Category::Job
                );
            let target = if is_of_account { EMAIL } else { identifiers.proven_address() };
            let mut rule = match rule_for(graph, proposal, table, id, target) {
                Ok(rule) => rule,
                Err(why) => {
                    proposal.ignore(table, id, why);
                    continue;
                }
            };
            if rule.action == Action::Detach && !rule.has("retain_for") {
                like_holders_rule(graph, proposal, table, id, &mut rule);
                overwrite_details(graph, table, id, &mut rule);
            }
            let mut columns = vec![id];
            if let Some((own, key)) = within_tenant(graph, identifiers, table) {
                (columns, rule.to) = (vec![own, id], Some(facts.target(facts.accounts, &key)));
            }
            if rule.action == Action::Delete && graph.category(table) != Category::Credential {
                proposal.ask(Question::ByValue, table, &columns, "the row is addressed to them");
            } else if rule.has("retain_for") {
                proposal.ask_unless_asked(Question::Retention, table, &columns, "");
            }
            proposal
                .erasable
                .extend((rule.action == Action::Delete || rule.has("retain_for")).then_some(table));
            proposal.add((table, columns), rule);
        }
    }
}

/// A row that the person wrote while signed out loses what one loses that they wrote while signed in.
fn like_holders_rule(
    graph: &Graph,
    proposal: &Proposal,
    table: TableId,
    id: ColumnId,
    rule: &mut DraftRule,
) {
    let (facts, name) = (graph.facts, graph.facts.name(table, id));
    let [holder] = Vec::from_iter(graph.people_of(table))[..] else { return };
    let is_holders = name == "email" || name.contains("author") || name.starts_with(&holder.stem);
    let mut rules = proposal.rules.get(&(table, holder.columns.clone())).into_iter().flatten();
    if let Some(same) =
        rules.find(|it| is_holders && matches!(it.action, Action::Detach | Action::Keep))
    {
        let own = &facts.column(table, id).name;
        rule.set = same.set.iter().filter(|(name, _)| name != own).cloned().collect();
        rule.clear = same.clear.iter().filter(|name| *name != own).cloned().collect();
    }
}

/// A guest's or a contact's row with the person's address has their name and number too.
fn overwrite_details(graph: &Graph, table: TableId, address: ColumnId, rule: &mut DraftRule) {
    let facts = graph.facts;
    let prefix = facts.name(table, address).trim_end_matches("_address").strip_suffix("email");
    let Some(prefix) = prefix.filter(|it| {
        if it.is_empty() {
            facts.is(table, PERSONS)
        } else {
            PERSONS.has(it.trim_end_matches('_')) || *it == "holder_"
        }
    }) else {
        return;
    };
    let is_detail = |name: &str| {
        name == "name"
            || matches!(
                Detail::of_name(name),
                Some(
                    Detail::FullName
                        | Detail::FirstName
                        | Detail::LastName
                        | Detail::Phone
                        | Detail::Street
                        | Detail::Ip
                )
            )
    };
    for (id, ..) in facts.columns(table).filter(|(_, name, it)| {
        it.kind == Kind::Text && name.strip_prefix(prefix).is_some_and(is_detail)
    }) {
        blanks::overwrite(facts, table, id, rule);
    }
}

/// Where an address is unique only within a tenant: this table's column for the tenant, and the
/// accounts' columns for the tenant and the address.
fn within_tenant(
    graph: &Graph,
    identifiers: &Identifiers,
    table: TableId,
) -> Option<(ColumnId, [ColumnId; 2])> {
    let (facts, accounts) = (graph.facts, graph.facts.accounts);
    let address = identifiers
        .column(EMAIL, accounts)
        .filter(|id| !facts.table(accounts).is_unique(&[*id]))?;
    facts.table(accounts).indexes.iter().filter(|index| index.unique).find_map(|index| {
        let tenant = match index.columns[..] {
            [tenant, other] | [other, tenant] if other == address => tenant,
            _ => return None,
        };
        let name = Some(facts.name(accounts, tenant)).filter(|name| stem(name).is_some())?;
        Some((facts.named(table, name)?, [tenant, address]))
    })
}

/// A record that was made as a guest is retained like one that was made when signed in.
fn retaining(
    graph: &Graph,
    proposal: &Proposal,
    table: TableId,
    id: ColumnId,
    target: &str,
) -> Option<DraftRule> {
    let column = Column { table, id, detail: Detail::Email };
    let mut rule = DraftRule { why: String::new(), ..values::whole(graph, column, target, false)? }
        .with("retain_for", RETENTION)
        .with("reason", KEPT_BY_LAW);
    if let Some(holder) = graph.people_of(table).find(|it| graph.role(it) == Role::Holder) {
        let same = proposal
            .rules
            .get(&(table, holder.columns.clone()))?
            .iter()
            .find(|it| it.has("retain_for"))?;
        (rule.set, rule.clear) = (same.set.clone(), same.clear.clone());
        let is_guests = format!("{} IS NULL", graph.facts.sql_column(table, holder.column()));
        return (!graph.is_required(holder)).then(|| rule.with("when", &is_guests));
    }
    let is_alone = graph
        .dependents(table, None)
        .iter()
        .all(|it| graph.category(it.edge.table) == Category::LegalRecord);
    (is_alone && !graph.facts.table(table).key.is_empty()).then_some(rule)
}

/// The error is the reason to ignore the column.
fn rule_for(
    graph: &Graph,
    proposal: &Proposal,
    table: TableId,
    id: ColumnId,
    target: &str,
) -> Result<DraftRule, &'static str> {
    let (facts, name) = (graph.facts, graph.facts.name(table, id));
    let rule = |action, why| DraftRule::new(action, Some(target.to_owned()), why);
    let (category, has_people) = (graph.category(table), graph.people_of(table).next().is_some());
    let is_the_rows_own =
        ["email", "email_address", "mail", "address", "identifier"].contains(&name);
    // A newsletter does not go with whoever sends it.
    let is_of_sender = Words("sender from reply inviter by owner support").occur_in(name);
    let is_about_it = (category == Category::Pending
        && !is_of_sender
        && graph.to(table).all(|it| {
            graph.is_part(it) && graph.is_required(it) && graph.from(it.table).count() == 1
        }))
        || facts.is(table, VERIFICATIONS)
        || (category == Category::Log && facts.noun(table).contains("email_change"))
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
        Category::LegalRecord => {
            retaining(graph, proposal, table, id, target).ok_or("part of a record that is kept")
        }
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
        _ => values::whole(
            graph,
            Column { table, id, detail: Detail::Email },
            target,
            is_the_rows_own,
        )
        .ok_or("it cannot be overwritten"),
    }
}
