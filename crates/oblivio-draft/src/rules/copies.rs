//! What a row that stays repeats of the person that it points at.

use oblivio_core::matching::NO_NAME;
use oblivio_core::naming::Detail;
use oblivio_core::policy::quoted;
use oblivio_core::schema::Kind;

use super::proposal::DraftRule;

use crate::evidence::words::{CLIENT_DETAILS, LABELS};
use crate::resolve::edges::Edge;
use crate::resolve::graph::{Category, Graph};
use crate::resolve::repeats::repeats_name;
use crate::resolve::roles::Role;

/// Overwrites what the row repeats of its person, as in `author_name` beside `author_id`.
pub(crate) fn blank(graph: &Graph, edge: &Edge, rule: &mut DraftRule) {
    let (facts, table, role) = (graph.facts, edge.table, graph.role(edge));
    let is_actor = matches!(role, Role::Holder | Role::Author)
        || (graph.category(table) == Category::Log && graph.people_of(table).count() == 1);
    let is_only_person = graph.people_of(table).count() == 1
        && !matches!(role, Role::Topic | Role::Assignee)
        && !edge.stem.ends_with("_by");
    for (id, name, column) in facts.columns(table).filter(|(id, ..)| {
        facts.is_overwritable(table, *id) && !facts.is_in_unique_index(table, *id)
    }) {
        // In `comment_author_url` beside `user_id`, the author is that user.
        let name = name
            .strip_prefix(facts.last_word(table))
            .and_then(|it| it.strip_prefix('_'))
            .unwrap_or(name);
        let of_author = || name.strip_prefix("author").filter(|_| is_only_person);
        let copied = name
            .strip_prefix(&edge.stem)
            .or_else(of_author)
            .filter(|_| graph.category(table) != Category::LegalRecord)
            .unwrap_or_default();
        let is_name = ["_name", "_username", "_login", "name"].contains(&copied)
            || (is_actor && is_only_person && name == "uname")
            || (graph.category(table) != Category::LegalRecord && repeats_name(graph, edge, id))
            || (role == Role::Topic && LABELS.end(name));
        let is_personal = ["_ip", "_url", "_avatar", "_phone"].contains(&copied)
            || (is_actor && role != Role::Topic && (CLIENT_DETAILS.has(name) || name == "agent"))
            || (is_only_person && Detail::of_name(name) == Some(Detail::Ip));
        let fits =
            column.kind == Kind::Text && column.max_length.is_none_or(|most| most >= NO_NAME.len());
        match column.name.clone() {
            name if is_name && fits => rule.set.push((name, quoted(NO_NAME))),
            name if is_personal && column.nullable => rule.clear.push(name),
            name if is_personal && fits => rule.set.push((name, quoted(""))),
            // Clearing only its holder would leave the row locked against everyone.
            own if edge.stem == "locked_by" && name == "locked" && facts.is_flag(table, id) => {
                rule.set.push((own, "false".to_owned()))
            }
            own if edge.stem == "locked_by" && name == "locked_at" && column.nullable => {
                rule.clear.push(own)
            }
            _ => {}
        }
    }
}
