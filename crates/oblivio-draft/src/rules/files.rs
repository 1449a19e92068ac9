//! Columns of deleted rows that seem to name files. Only a person knows where those are.

use oblivio_core::schema::Kind;

use super::proposal::Proposal;
use crate::evidence::words::{ASSETS, FILE_KEYS};
use crate::questions::Question;
use crate::resolve::graph::Graph;

pub(crate) fn draft(graph: &Graph, proposal: &mut Proposal) {
    let facts = graph.facts;
    for table in Vec::from_iter(proposal.erasable.iter().copied()) {
        let is_object = facts.table(table).namespace.as_deref() == Some("storage")
            && facts.noun(table) == "object";
        let is_key = |name: &str| {
            (facts.is(table, ASSETS) && ["key", "path"].contains(&name))
                || (is_object && name == "name")
        };
        let has_key = facts.columns(table).any(|(_, name, _)| is_key(name));
        for (id, name, column) in facts.columns(table) {
            // Beside a key, a file's name is only what the person called it.
            if column.kind == Kind::Text && if has_key { is_key(name) } else { FILE_KEYS.end(name) }
            {
                proposal.files.push(format!("{{{}}}", facts.table(table).place(&[id])));
                proposal.ask(Question::Files, table, &[id], "");
            }
        }
    }
}
