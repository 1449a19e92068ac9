//! Drafts a policy from the catalogue, the names and a sample of the data.
//!
//! Each module is one signal, and gives its reason with what it finds. Where they are unsure, the
//! draft has the rule that loses nothing of anyone else's, and a question under `[review]`.

mod accounts;
mod addresses;
mod cascade;
mod copies;
mod counters;
mod danger;
mod doubts;
mod facts;
mod files;
mod graph;
mod inside;
mod links;
mod ownership;
mod people;
mod prefixes;
mod render;
mod sample;
mod sheet;
mod spaces;
mod spelling;
mod subject;
mod tombstone;
mod typed;
mod update;
mod words;

use std::collections::{BTreeSet, HashSet};

pub(crate) use render::{quoted, rule_key};
pub use sample::{Lookup, Row, Sample};
pub use update::update;

use self::doubts::Doubt;
use self::facts::Facts;
use self::graph::Graph;
use self::links::Finder;
use self::people::Judge;
use self::sheet::{Line, Sheet};
use crate::naming::Looks;
use crate::schema::{Schema, TableId};

/// A drafted policy.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Draft {
    /// The text of `oblivio.toml`. Of the data it has only the names of classes, roles and states.
    pub text: String,
    /// The table that was taken for the accounts.
    pub subject: String,
    /// How many columns it has rules for. After an update, how many of them are new.
    pub rules: usize,
    /// How many lines `[review]` has. After an update, how many of them are new.
    pub questions: usize,
    /// The tables that could not be read in full, and were judged by their names alone.
    pub unreadable: Vec<String>,
}

/// Fails as [`draft`] would if it is not clear what an account is, so that no data is read in vain.
pub fn ensure_accounts(schema: &Schema, subject: Option<&str>) -> Result<(), String> {
    accounts::find(schema, subject).map(drop)
}

/// Drafts a policy for `schema`, whose accounts are in `subject` if that is given. `url` is written
/// into it. The error says why it is not clear what an account is.
///
/// If [`Sample::take_lookups`] then has any, a draft with their answers is a better one.
pub fn draft(
    schema: &Schema,
    sample: &Sample,
    subject: Option<&str>,
    url: Option<&str>,
) -> Result<Draft, String> {
    let facts = Facts::new(schema, sample, accounts::find(schema, subject)?);
    let sheet = infer(
        &facts,
        Given { row: people::Row::AsNeeded, erasable: BTreeSet::new(), has_addresses: true },
    );
    Ok(Draft {
        text: sheet.render(schema, url),
        subject: facts.table(facts.accounts).label.clone(),
        rules: sheet.rules.len(),
        questions: sheet.render_review(schema).len(),
        unreadable: unreadable(&facts).map(|table| facts.table(table).label.clone()).collect(),
    })
}

/// What a policy that is being updated has settled.
struct Given {
    row: people::Row,
    erasable: BTreeSet<TableId>,
    /// Whether rules may point at `@email`.
    has_addresses: bool,
}

fn unreadable<'f>(facts: &'f Facts) -> impl Iterator<Item = TableId> + 'f {
    facts.tables().filter(|table| !facts.sample.has(*table))
}

fn infer(facts: &Facts, given: Given) -> Sheet {
    let mut sheet = Sheet { erasable: given.erasable.clone(), ..Sheet::default() };
    sheet.erasable.insert(facts.accounts);
    subject::draft(facts, &mut sheet);

    let finder = Finder::new(facts);
    let pairs = typed::find(facts, &finder);
    let typed = HashSet::<_>::from_iter(pairs.iter().map(|pair| (pair.table, pair.id)));
    let mut links = finder.find(&mut sheet, |table, id| typed.contains(&(table, id)));
    links.extend(pairs.iter().flat_map(|pair| pair.seen(facts)));
    let graph = Graph::new(facts, links);

    let spaces = spaces::find(&graph);
    let mut to_people = Vec::from_iter(
        facts
            .tables()
            .filter(|table| graph.is_people(*table))
            .flat_map(|table| graph.to(table))
            .cloned(),
    );
    // An emptied space goes, and any other passes to an heir, so its owner's column needs no rule.
    to_people.retain(|link| {
        let is_it =
            |owner: &links::Link| (owner.table, &owner.columns) == (link.table, &link.columns);
        !spaces.iter().any(|space| space.owner_column.is_some_and(is_it) && space.can_go(&graph))
    });
    let open = pairs
        .iter()
        .filter(|pair| pair.is_open(facts) || cascade::is_attachment(&graph, pair.table));
    // A rule that keeps rows which may never exist would only be noise.
    let has_effect = |link: &links::Link| {
        graph.role(link) != graph::Role::Topic
            || graph.verdict(link).fate != ownership::Fate::Stay
            || graph.sort(link.table) == graph::Sort::Log
    };
    to_people.extend(open.filter_map(|pair| pair.unseen(facts, facts.accounts)).filter(has_effect));
    let judge = Judge::new(&graph, to_people, given.row);
    judge.draft(&mut sheet);
    spaces.iter().for_each(|space| space.draft(&graph, &mut sheet));

    let has_addresses = addresses::identifiers(&graph, &mut sheet) && given.has_addresses;
    if has_addresses {
        addresses::draft(&graph, &mut sheet);
    }
    inside::draft(&graph, &mut sheet, has_addresses, judge.has_tombstone);
    let mut unguarded = given.erasable;
    unguarded.retain(|table| spaces.iter().all(|space| space.place.parent != *table));
    cascade::draft(&graph, &pairs, &unguarded, &mut sheet);
    counters::draft(&graph, &mut sheet);
    files::draft(&graph, &mut sheet);

    if judge.has_tombstone {
        let clear;
        (sheet.tombstone, clear) =
            tombstone::of_account(facts, |id| sheet.has_rule(facts.accounts, id));
        sheet.subject.extend(
            (!clear.is_empty()).then(|| Line::new(format!("clear = {}", render::list(&clear)), "")),
        );
        sheet.ask(Doubt::Tombstone, facts.accounts, &[facts.key]);
    }
    for table in unreadable(facts) {
        sheet.ask(
            Doubt::Unreadable,
            table,
            &Vec::from_iter(facts.columns(table).map(|(id, ..)| id).take(1)),
        );
    }
    let owner_columns = Vec::from_iter(
        spaces
            .iter()
            .filter_map(|space| space.owner_column)
            .map(|link| (link.table, link.column())),
    );
    settle_lookalikes(facts, &mut sheet, &owner_columns);
    sheet
}

/// Leaves `[ignore]` with just the columns that `check` would otherwise ask about.
fn settle_lookalikes(facts: &Facts, sheet: &mut Sheet, covered: &[(TableId, usize)]) {
    let mut reasons = std::mem::take(&mut sheet.ignored);
    for table in facts.tables() {
        for (id, ..) in facts.columns(table) {
            if sheet.has_rule(table, id)
                || sheet.sources.contains(&(table, id))
                || covered.contains(&(table, id))
            {
                continue;
            }
            let why = match facts.names.looks(table, id) {
                Some(Looks::Address) => "no account's address was found there",
                Some(Looks::TypedKey(_)) => "an id of things that no erasure deletes",
                Some(Looks::Key(parent) | Looks::Keys(parent))
                    if sheet.erasable.contains(&parent) =>
                {
                    "its type or its values say that it is something else"
                }
                _ => continue,
            };
            sheet
                .ignored
                .insert((table, id), reasons.remove(&(table, id)).unwrap_or(why.to_owned()));
        }
    }
}
