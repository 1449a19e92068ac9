//! Drafts `[export]`, or what an existing one lacks. In doubt, a copy leaves a table or a column out.

mod claims;
mod columns;
mod related;
mod rows;
mod text;

use std::collections::BTreeSet;

use oblivio_core::plan::{Export, Plan};
use oblivio_core::policy::{bare_key, quoted};
use oblivio_core::schema::TableId;
use toml_edit::DocumentMut;

use self::rows::Choices;
use crate::document::{bind, insert, parse};
use crate::questions::Place;
use crate::resolve::graph::{Category, Graph};

const HEADER: &str = "
# What `oblivio export` puts in a person's copy of their data. `by` and `of` say which rows are
# theirs. A table with a reason in place of a section is left out.
[export]
";

/// What has changed in `[export]`.
#[derive(Default)]
pub(crate) struct Changes {
    /// Whether the policy had no such section.
    pub is_new: bool,
    /// The columns that are copied now, and were not before.
    pub copied: Vec<Place>,
}

/// Decides every table and column that the policy has not, and drops the names that the schema has lost.
pub(crate) fn decide(graph: &Graph, document: &mut DocumentMut) -> Result<Changes, String> {
    let (facts, is_new) = (graph.facts, !document.contains_key("export"));
    if is_new {
        *document = parse(&text::before_rules(&document.to_string(), HEADER))?;
    }
    insert(document, &["export"], "")?;
    text::drop_lost_names(facts.schema, document);
    let plan = bind(facts.schema, &document.to_string())?.plan;
    let known = plan.export.clone().unwrap_or_default();
    let choices = choose(graph, &plan, &known);

    let (mut copied, mut sections) = (Vec::new(), String::new());
    for exported in known.tables.iter().filter(|it| !it.undecided.is_empty()) {
        let (table, rows) = (exported.table, choices.get(&exported.table));
        for id in exported.undecided.iter().copied() {
            let is_copied = rows.is_some_and(|rows| columns::is_copied(graph, table, rows, id));
            text::add_column(document, facts.table(table), id, is_copied);
            copied.extend(is_copied.then(|| (table, vec![id])));
        }
    }
    let mut new = Vec::from_iter(choices.iter().filter(|(id, _)| known.table(**id).is_none()));
    new.sort_by_key(|(id, _)| (**id != facts.accounts, &facts.table(**id).label));
    for (table, rows) in new {
        let all = facts.columns(*table).map(|(id, ..)| id);
        let (include, omit): (Vec<_>, Vec<_>) =
            all.partition(|id| columns::is_copied(graph, *table, rows, *id));
        sections += &text::section(facts.table(*table), rows, &include, &omit);
        copied.push((*table, include));
    }
    *document = parse(&text::before_rules(&document.to_string(), &sections))?;

    let rest = bind(facts.schema, &document.to_string())?.plan.export.unwrap_or_default();
    let line = |id: &TableId| {
        format!("{} = {}\n", bare_key(&facts.table(*id).label), quoted(why_left_out(graph, *id)))
    };
    let lines = BTreeSet::from_iter(rest.undecided_tables.iter().map(line));
    insert(document, &["export"], &String::from_iter(lines))?;
    Ok(Changes { is_new, copied })
}

fn choose(graph: &Graph, plan: &Plan, known: &Export) -> Choices {
    let left_out = BTreeSet::from_iter(known.left_out.iter().map(|(id, _)| *id));
    let can_be_copied =
        |id: &TableId| !left_out.contains(id) && plan.table(*id).access.why_unreadable().is_none();
    let open = BTreeSet::from_iter(graph.facts.tables().filter(can_be_copied));
    let mut choices = rows::choose(graph, plan, &open);
    related::add_children(graph, plan, &open, &mut choices);
    related::add_parents(graph, plan, &open, &mut choices);
    choices
}

fn why_left_out(graph: &Graph, table: TableId) -> &'static str {
    match graph.category(table) {
        _ if graph.facts.table(table).access.why_unreadable().is_some() => "it cannot be read",
        Category::Credential => "it holds secrets",
        Category::Job => "it is work in a queue",
        Category::Log => "it records what happened to other things",
        _ if graph.people_of(table).next().is_some() => "the person only has a part in its rows",
        _ => "nothing says that its rows are the person's",
    }
}
