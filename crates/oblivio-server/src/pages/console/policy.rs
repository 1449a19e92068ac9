//! The policy as a list of tables, and as a map.

use askama::Template;
use axum::extract::{Query, State};
use axum::response::Response;
use oblivio::server::{Line, Map, Node, Tone, fold};
use oblivio_http::Result;
use serde::Deserialize;

use super::Staff;
use crate::app::Shared;
use crate::pages::render;

/// With no more tables than this, each is unfolded.
const FEW: usize = 12;

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Choice {
    /// Part of a table's name, or of a rule.
    find: String,
    /// A word of the legend.
    action: String,
}

impl Choice {
    fn has_action(&self, line: &Line) -> bool {
        match line.tone {
            Tone::Outside => self.action == line.tone.name(),
            _ => line.action.split(' ').any(|word| word == self.action),
        }
    }

    /// Those that fit, in the order of their names, after any whose name fits best.
    fn among(&self, mut nodes: Vec<Node>) -> Vec<Node> {
        let sought = fold(self.find.trim());
        let has = |text: &String| fold(text).contains(&sought);
        let is_in = |line: &Line| has(&line.cause) || line.facts.iter().any(|(_, it)| has(it));
        nodes.retain(|node| {
            (has(&node.name) || node.lines.iter().any(is_in) || node.notes.iter().any(has))
                && (self.action.is_empty() || node.lines.iter().any(|line| self.has_action(line)))
        });
        nodes.sort_by_cached_key(|it| (fold(&it.name) != sought, !has(&it.name), fold(&it.name)));
        nodes
    }
}

#[derive(Template)]
#[template(path = "console/policy_tables.html")]
struct TablesPage {
    staff: Staff,
    misfit: Option<oblivio::Error>,
    choice: Choice,
    tables: Vec<Node>,
    untouched: Vec<Node>,
}

impl TablesPage {
    fn is_unfolded(&self, table: &Node) -> bool {
        self.tables.len() <= FEW || fold(&table.name) == fold(self.choice.find.trim())
    }

    /// Each of a table's actions once.
    fn actions<'a>(&self, table: &'a Node) -> Vec<(Tone, &'a str)> {
        let actions = table.lines.iter().map(|line| (line.tone, line.action.as_str()));
        Vec::from_iter(std::collections::BTreeSet::from_iter(actions))
    }
}

#[derive(Template)]
#[template(path = "console/policy_map.html")]
struct MapPage {
    staff: Staff,
    misfit: Option<oblivio::Error>,
    map: Map,
}

pub(super) async fn tables(
    State(app): State<Shared>,
    staff: Staff,
    Query(choice): Query<Choice>,
) -> Result<Response> {
    staff.require_list_or_read()?;
    let (map, misfit) = app.state.policy_map().await?;
    let (tables, untouched) = (choice.among(map.nodes), choice.among(map.untouched));
    render(&TablesPage { staff, misfit, choice, tables, untouched })
}

pub(super) async fn map(State(app): State<Shared>, staff: Staff) -> Result<Response> {
    staff.require_list_or_read()?;
    let (map, misfit) = app.state.policy_map().await?;
    render(&MapPage { staff, misfit, map })
}
