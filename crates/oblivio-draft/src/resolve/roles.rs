//! What a column says of the person that it points at.

use super::edges::{Edge, Evidence};
use super::graph::Graph;
use crate::evidence::words::{
    ASSIGNEES, AUTHORS, EDITING, HOLDERS, MAKING, OFFICIALS, RECEIVERS, Words,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    /// The row is theirs: `user_id`, `owner_id`.
    Holder,
    Author,
    Receiver,
    /// They have a duty there now.
    Assignee,
    /// They once did something to the row.
    Actor,
    /// The row is about their account, as a log entry or an attachment can be.
    Topic,
}

/// Whether the column only says who made a row or did something to it.
pub(crate) fn is_stamp(edge: &Edge) -> bool {
    (edge.stem.ends_with("_by") && edge.stem != "owned_by")
        || MAKING.occur_in(&edge.stem)
        || is_edit_stamp(edge)
}

/// Whether the column says who last changed a row.
pub(crate) fn is_edit_stamp(edge: &Edge) -> bool {
    EDITING.occur_in(&edge.stem)
}

/// Whether what the person did there is about others, and stands when they leave.
pub(crate) fn is_official(edge: &Edge) -> bool {
    OFFICIALS.end(without_account_word(&edge.stem))
        || Words("banned_by approved_by decided_by reviewed_by").has(&edge.stem)
}

/// `admin` for `admin_user`.
fn without_account_word(stem: &str) -> &str {
    stem.rsplit_once('_').filter(|(_, last)| HOLDERS.has(last)).map_or(stem, |(role, _)| role)
}

impl Graph<'_> {
    pub fn role(&self, edge: &Edge) -> Role {
        let (facts, table) = (self.facts, edge.table);
        // In a table of rules, `rule_owner` is the owner.
        let stem = match edge.stem.split_once('_') {
            Some((first, rest))
                if first.len() > 2
                    && facts.noun(table).contains(first)
                    && Words("user owner").has(rest) =>
            {
                rest
            }
            _ => &edge.stem,
        };
        let is_owner = stem
            .strip_prefix("owner")
            .is_some_and(|rest| rest.is_empty() || rest.get(1..).is_some_and(|it| HOLDERS.has(it)))
            || stem == "owned_by";
        let is_plain = HOLDERS.has(stem)
            || without_account_word(stem) == "holder"
            || [facts.noun(edge.parent), facts.last_word(edge.parent)].contains(&stem)
            || facts.name(table, edge.column()) == facts.name(edge.parent, edge.key[0]);
        // A `voter` has made a vote, and a `reviewer` a review.
        let made = ["er", "r", "or"].iter().filter_map(|ending| stem.strip_suffix(ending));
        let has_made_it =
            made.filter(|it| it.len() > 3).any(|it| facts.last_word(table).ends_with(it));
        let is_key = facts.table(table).key == edge.columns;
        let is = |words: Words| words.end(stem) || words.end(without_account_word(stem));
        match stem {
            _ if edge.evidence == Evidence::Copy => Role::Topic,
            // Also where actors have a table of their own.
            "actor" if !is_key => Role::Actor,
            _ if is_plain || is_owner || is_key => Role::Holder,
            _ if has_made_it || stem == "from" => Role::Author,
            "to" => Role::Receiver,
            _ if is(ASSIGNEES) => Role::Assignee,
            _ if is(AUTHORS) || MAKING.occur_in(stem) => Role::Author,
            _ if RECEIVERS.end(stem) => Role::Receiver,
            _ if edge.evidence == Evidence::Type && !facts.is_person(stem) => Role::Topic,
            _ => Role::Actor,
        }
    }
}
