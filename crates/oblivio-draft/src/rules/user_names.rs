//! The columns that hold an account's user name in place of its id.

use std::collections::BTreeSet;

use oblivio_core::naming::{Detail, is_for_user_name, is_login, is_role};
use oblivio_core::policy::Action;
use oblivio_core::schema::{ColumnId, Kind, TableId};

use super::identifiers::{Identifiers, USER_NAME};
use super::proposal::Proposal;
use super::values::{self, Column};
use crate::evidence::facts::Facts;
use crate::evidence::words::{ACCOUNTS, KINDS, PASSWORDS, Words};
use crate::questions::Question;
use crate::resolve::edges::Evidence;
use crate::resolve::graph::{Category, Graph};

/// In a column of any name, this many different user names are not there by chance.
const FEWEST_TO_TELL: usize = 2;

pub(crate) fn draft(graph: &Graph, identifiers: &Identifiers, proposal: &mut Proposal) {
    let facts = graph.facts;
    let Some(login) = identifiers.column(USER_NAME, facts.accounts) else { return };
    let names = BTreeSet::from_iter(facts.sample.texts(facts.accounts, login));
    for table in facts.tables().filter(|it| !graph.is_people(*it) && graph.original(*it).is_none())
    {
        for (id, name, _) in facts.columns(table).filter(|(.., it)| it.kind == Kind::Text) {
            // With no data, text that may be an account id is as likely a user name.
            let is_guessed =
                graph.from(table).any(|it| it.columns == [id] && it.evidence == Evidence::Guess);
            let is_ruled = proposal.has_rule(table, id)
                || graph.from(table).any(|it| it.columns.contains(&id));
            let is_open = (is_guessed || !is_ruled) && !proposal.overwrites(facts, table, id);
            let found =
                BTreeSet::from_iter(facts.sample.texts(table, id).filter(|it| names.contains(it)));
            let is_named =
                Detail::of_name(name) == Some(Detail::UserName) || is_for_user_name(name);
            let is_told = match graph.people_of(table).next() {
                // The sign-in name at a mail server or a provider is the row's own.
                _ if graph.category(table) == Category::LegalRecord => false,
                None if is_named
                    && graph.category(table) == Category::Log
                    && !facts.sample.rows(table).is_empty() =>
                {
                    Detail::of_name(name).is_some() || !found.is_empty()
                }
                _ if is_named && facts.sample.rows(table).is_empty() => {
                    !proposal.only_deletes(table)
                        && !is_of_a_connection(facts, table)
                        && (is_role(name)
                            || (is_login(name)
                                && !name.contains("nick")
                                && graph.people_of(table).next().is_none()))
                }
                _ => found.len() >= FEWEST_TO_TELL && !proposal.only_deletes(table),
            };
            if !is_open || !is_told {
                continue;
            }
            let column = Column { table, id, detail: Detail::UserName };
            let Some(mut rule) = values::whole(graph, column, USER_NAME, is_named) else {
                continue;
            };
            if let Some(when) = same_kind(facts, table, id, &names).filter(|_| !is_named) {
                rule = rule.with("when", &when);
            }
            proposal.ask(
                if rule.action == Action::Delete { Question::ByValue } else { Question::Blanked },
                table,
                &[id],
                if found.is_empty() {
                    "it is named like a column of user names"
                } else {
                    "it holds user names"
                },
            );
            proposal.add_unless_there((table, vec![id]), rule);
        }
    }
}

/// Whether a row says how to reach another system, whose user names are its own.
fn is_of_a_connection(facts: &Facts, table: TableId) -> bool {
    let has = |words: Words| facts.columns(table).any(|(_, name, _)| words.occur_in(name));
    has(Words("host hostname url uri port server endpoint"))
        || (has(PASSWORDS) && !facts.is(table, ACCOUNTS))
}

/// A condition on a column such as `namespace` or `type`, which the rows with user names meet.
fn same_kind(
    facts: &Facts,
    table: TableId,
    id: ColumnId,
    names: &BTreeSet<&str>,
) -> Option<String> {
    let (kind, ..) =
        facts.columns(table).find(|(_, name, it)| KINDS.end(name) && it.kind == Kind::Integer)?;
    let rows = facts
        .sample
        .rows(table)
        .iter()
        .filter(|row| row[id].as_str().is_some_and(|it| names.contains(it)));
    let kinds = BTreeSet::from_iter(rows.filter_map(|row| row[kind].as_int()));
    let list = Vec::from_iter(kinds.iter().map(i64::to_string)).join(", ");
    (1..=3).contains(&kinds.len()).then(|| format!("{} IN ({list})", facts.sql_column(table, kind)))
}
