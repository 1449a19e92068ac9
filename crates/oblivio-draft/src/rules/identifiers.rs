//! The values that name a person, and where the policy reads them. One is declared only if a rule
//! needs it, except for the email address.

use std::collections::{BTreeMap, BTreeSet};

use oblivio_core::naming::{Detail, is_about_another};
use oblivio_core::policy::quoted;
use oblivio_core::schema::{ColumnId, Kind, TableId};

use super::proposal::{Line, Proposal, inline, list};
use super::subject;
use crate::evidence::addresses::holds_address;
use crate::evidence::sample::{is_nobody, is_yes};
use crate::evidence::words::{FORMER, VERIFIED};
use crate::resolve::graph::{Category, Graph};
use crate::resolve::roles::Role;

pub(crate) const EMAIL: &str = "@email";
const VERIFIED_EMAIL: &str = "@verified_email";
pub(crate) const USER_NAME: &str = "@username";
const NAME: &str = "@name";
const PHONE: &str = "@phone";

#[derive(Clone)]
struct Source {
    table: TableId,
    columns: Vec<ColumnId>,
    when: Vec<String>,
    via: Option<ColumnId>,
}

impl Source {
    fn new(table: TableId, column: ColumnId) -> Self {
        Self { table, columns: vec![column], when: Vec::new(), via: None }
    }

    fn toml(&self, graph: &Graph) -> String {
        let table = graph.facts.table(self.table);
        let places = Vec::from_iter(self.columns.iter().map(|id| table.place(&[*id])));
        let mut options = match &places[..] {
            [place] if self.when.is_empty() && self.via.is_none() => return quoted(place),
            [place] => vec![("column".to_owned(), quoted(place))],
            _ => vec![("columns".to_owned(), list(&places))],
        };
        options.extend(
            (!self.when.is_empty()).then(|| ("when".to_owned(), quoted(&self.when.join(" AND ")))),
        );
        options.extend(self.via.map(|via| ("via".to_owned(), quoted(&table.names(&[via])))));
        inline(&options)
    }
}

/// The identifiers that rules may point at.
pub(crate) struct Identifiers(BTreeMap<&'static str, Vec<Source>>);

impl Identifiers {
    /// `declared` are those of an existing policy, which gets no new ones.
    pub fn find(
        graph: &Graph,
        proposal: &mut Proposal,
        declared: Option<&BTreeSet<String>>,
    ) -> Self {
        let (facts, accounts) = (graph.facts, graph.facts.accounts);
        let (own, others) = (own_addresses(graph), other_addresses(graph, proposal));
        let copies =
            |own: &[Source]| Vec::from_iter(own.iter().flat_map(|it| copies(graph, proposal, it)));
        let mut all =
            BTreeMap::from([(EMAIL, [own.clone(), others.clone(), copies(&own)].concat())]);
        if let Some(proof) = verification(graph, accounts).filter(|_| !own.is_empty()) {
            let proven = |it: &Source| Source {
                when: [it.when.clone(), vec![proof.clone()]].concat(),
                ..it.clone()
            };
            all.insert(VERIFIED_EMAIL, own.iter().map(proven).chain(others).collect());
        }
        let texts = |detail| {
            let columns = facts.columns(accounts).filter(|(.., it)| it.kind == Kind::Text);
            columns
                .filter(move |(_, name, _)| Detail::of_name(name) == Some(detail))
                .map(|(id, ..)| id)
        };
        let text = |detail| texts(detail).next();
        let is_login = |id: &ColumnId| *id != facts.key && !holds_address(facts, accounts, *id);
        let name = facts
            .named(accounts, "name")
            .filter(|id| facts.column(accounts, *id).kind == Kind::Text);
        // Beside a real name, `name` is what the person signs in with.
        let is_short = |id: &ColumnId| {
            facts.is_in_unique_index(accounts, *id) || text(Detail::FullName).is_some()
        };
        let (nicknames, logins): (Vec<_>, Vec<_>) =
            texts(Detail::UserName).partition(|id| facts.name(accounts, *id).starts_with("nick"));
        let login = logins.into_iter().chain(name.filter(is_short)).chain(nicknames).find(is_login);
        all.insert(USER_NAME, Vec::from_iter(login.map(|id| Source::new(accounts, id))));
        let phones = Vec::from_iter(
            texts(Detail::Phone)
                .filter(|id| {
                    !is_about_another(facts.name(accounts, *id), "")
                        && !facts.name(accounts, *id).contains("work")
                })
                .map(|id| Source::new(accounts, id)),
        );
        all.insert(PHONE, [copies(&phones), phones].concat());
        let whole =
            text(Detail::FullName).or(name.filter(|id| Some(*id) != login)).map(|id| Source {
                // A first name alone is many people's.
                when: vec![format!("{} LIKE '_% _%'", facts.sql_column(accounts, id))],
                ..Source::new(accounts, id)
            });
        let parts = text(Detail::FirstName).zip(text(Detail::LastName));
        let joined = parts.map(|(first, last)| Source {
            columns: vec![first, last],
            ..Source::new(accounts, first)
        });
        all.insert(NAME, whole.into_iter().chain(joined).collect());

        proposal.sources.extend(all[EMAIL].iter().map(|it| (it.table, it.columns[0])));
        all.retain(|name, sources| {
            !sources.is_empty() && declared.is_none_or(|it| it.contains(*name))
        });
        Self(all)
    }

    /// The target for values of this kind, if the accounts have any.
    pub fn of(&self, detail: Detail) -> Option<&'static str> {
        let name = match detail {
            Detail::Email => EMAIL,
            Detail::UserName => USER_NAME,
            Detail::FullName => NAME,
            Detail::Phone => PHONE,
            _ => return None,
        };
        self.0.contains_key(name).then_some(name)
    }

    /// The target for rows that a stranger may have made with their own address.
    pub fn proven_address(&self) -> &'static str {
        if self.0.contains_key(VERIFIED_EMAIL) { VERIFIED_EMAIL } else { EMAIL }
    }

    /// The accounts' own column for an identifier.
    pub fn column(&self, name: &str, accounts: TableId) -> Option<ColumnId> {
        let mut own = self.0.get(name)?.iter().filter(|it| it.table == accounts);
        own.next().map(|it| it.columns[0])
    }

    /// Adds the lines of `[subject]`.
    pub fn declare(&self, graph: &Graph, proposal: &mut Proposal) {
        for (name, sources) in &self.0 {
            let mut rules = proposal.rules.values().flatten();
            if *name == EMAIL || rules.any(|rule| rule.to.as_deref() == Some(name)) {
                let sources = Vec::from_iter(sources.iter().map(|it| it.toml(graph))).join(", ");
                let why = if *name == VERIFIED_EMAIL {
                    "anyone can sign up with a stranger's address"
                } else {
                    ""
                };
                proposal
                    .subject
                    .push(Line::new(format!("identifiers.{} = [{sources}]", &name[1..]), why));
            }
        }
    }
}

fn own_addresses(graph: &Graph) -> Vec<Source> {
    let (facts, table) = (graph.facts, graph.facts.accounts);
    let all =
        Vec::from_iter(facts.columns(table).filter(|(id, ..)| holds_address(facts, table, *id)));
    // Anyone can type someone else's address as their next one, or for their picture.
    let is_main = |name: &str| {
        let qualifier =
            name.trim_end_matches("_address").trim_end_matches("mail").trim_end_matches(['e', '_']);
        !name.contains("mail")
            || FORMER.has(qualifier)
            || ["", "user", "primary", "login", "account", "lower", "normalized"]
                .contains(&qualifier)
    };
    let has_main = all.iter().any(|(_, name, _)| is_main(name));
    let source =
        |id| Source { when: Vec::from_iter(unless_replaced(graph, id)), ..Source::new(table, id) };
    all.iter()
        .filter(|(_, name, _)| is_main(name) || !has_main)
        .map(|(id, ..)| source(*id))
        .collect()
}

/// A condition that leaves out a soft-deleted account whose address a live one has taken over.
fn unless_replaced(graph: &Graph, address: ColumnId) -> Option<String> {
    let (facts, table) = (graph.facts, graph.facts.accounts);
    let deleted =
        facts.named(table, "deleted_at").filter(|id| facts.column(table, *id).nullable)?;
    let (deleted, column) = (facts.sql_column(table, deleted), facts.sql_column(table, address));
    let (from, own) = (facts.sql_table(table), facts.sql_own(table, address));
    (!facts.table(table).is_unique(&[address])).then(|| format!(
        "({deleted} IS NULL OR NOT EXISTS (SELECT 1 FROM {from} other WHERE other.{column} = {own} AND other.{deleted} IS NULL))"
    ))
}

/// A condition that holds where a row's address was confirmed, if the application does confirm them.
fn verification(graph: &Graph, table: TableId) -> Option<String> {
    let facts = graph.facts;
    let is_of_address =
        |name: &str| table != facts.accounts || name.contains("mail") || name == "confirmed_at";
    let (id, ..) = facts.columns(table).find(|(id, name, column)| {
        let is_mark =
            facts.is_flag(table, *id) || name.ends_with("_at") || column.kind == Kind::Time;
        VERIFIED.occur_in(name) && is_of_address(name) && is_mark && !name.contains("sent")
    })?;
    let is_set = |cell| if facts.is_flag(table, id) { is_yes(cell) } else { !is_nobody(cell) };
    let is_used = facts.sample.rows(table).is_empty() || facts.sample.cells(table, id).any(is_set);
    (is_used || table != facts.accounts).then(|| facts.sql_is_set(table, id))
}

/// The addresses in the person's own rows of other tables: further ones, former ones, and a login's.
fn other_addresses(graph: &Graph, proposal: &Proposal) -> Vec<Source> {
    let (facts, mut sources) = (graph.facts, Vec::new());
    for table in facts.tables().filter(|it| *it != facts.accounts && graph.original(*it).is_none())
    {
        let mut holders = graph.people_of(table).filter(|edge| {
            edge.parent == facts.accounts && graph.role(edge) == Role::Holder && edge.when.is_none()
        });
        let Some(holder) = holders.next().filter(|edge| proposal.has_rule(table, edge.column()))
        else {
            continue;
        };
        let is_named = facts
            .noun(table)
            .trim_end_matches("_map")
            .trim_end_matches("address")
            .trim_end_matches('_')
            .ends_with("email");
        let is_of_addresses = is_named
            && facts.named(table, "subject").is_none()
            && matches!(graph.category(table), Category::Private | Category::Content);
        let is_main = is_of_addresses || graph.is_login(table);
        let via = (graph.people_of(table).count() > 1).then(|| holder.column());
        let addresses = facts.columns(table).filter(|(id, ..)| holds_address(facts, table, *id));
        for (at, (id, name, _)) in addresses.enumerate() {
            if name.split('_').next().is_some_and(|it| FORMER.has(it)) {
                sources.push(Source { via, ..Source::new(table, id) });
            } else if is_main && at == 0 {
                let when = Vec::from_iter(verification(graph, table).filter(|_| is_of_addresses));
                sources.push(Source { via, when, ..Source::new(table, id) });
            }
        }
    }
    sources
}

/// The same column in earlier versions of the account, and in accounts that were merged into it.
fn copies(graph: &Graph, proposal: &Proposal, own: &Source) -> Vec<Source> {
    let facts = graph.facts;
    let merged = subject::merged_into(facts).map(|via| (facts.accounts, via));
    let versions = graph
        .to(facts.accounts)
        .filter(|edge| graph.original(edge.table).is_some_and(|it| it.columns == edge.columns));
    let tables = versions.map(|edge| (edge.table, edge.column())).chain(merged);
    let source = |(table, via)| {
        let column = facts.named(table, facts.name(facts.accounts, own.columns[0]))?;
        proposal
            .has_rule(table, via)
            .then(|| Source { via: Some(via), ..Source::new(table, column) })
    };
    tables.filter_map(source).collect()
}
