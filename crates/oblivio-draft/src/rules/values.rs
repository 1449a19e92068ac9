//! The rule for a column that holds one of the person's values, whole or inside other text.

use oblivio_core::matching::NO_NAME;
use oblivio_core::naming::Detail;
use oblivio_core::policy::Action;
use oblivio_core::schema::{ColumnId, TableId};

use super::blanks::fits;
use super::proposal::DraftRule;
use crate::resolve::graph::{Category, Graph};

pub(crate) const ANYWHERE: &str = "*{}*";

#[derive(Clone, Copy)]
pub(crate) struct Column {
    pub table: TableId,
    pub id: ColumnId,
    /// What it holds of the person.
    pub detail: Detail,
}

/// For a cell that is the value. `is_rows_own` if the value says whose the row is.
pub(crate) fn whole(
    graph: &Graph,
    column: Column,
    target: &str,
    is_rows_own: bool,
) -> Option<DraftRule> {
    let (facts, Column { table, id, detail }) = (graph.facts, column);
    let rule = |action, why| DraftRule::new(action, Some(target.to_owned()), why);
    let is_an_entry =
        matches!(graph.category(table), Category::Log | Category::Job | Category::Pending);
    let is_only_theirs =
        is_an_entry && graph.from(table).next().is_none() && graph.to(table).next().is_none();
    // A namesake's row must not go for a name.
    if is_rows_own && is_only_theirs && detail != Detail::FullName {
        return Some(rule(Action::Delete, "an entry about them"));
    }
    let (found, detach) =
        (facts.column(table, id), rule(Action::Detach, "the row may be someone else's"));
    let placeholder = match detail {
        Detail::Email => "{unique}@erased.invalid",
        Detail::FullName if !facts.is_in_unique_index(table, id) => NO_NAME,
        _ => "deleted-{unique}",
    };
    match () {
        () if !facts.is_overwritable(table, id) => None,
        () if facts.can_be_null(table, id) && !facts.table(table).key.contains(&id) => Some(detach),
        () => fits(found, placeholder).then(|| detach.with("replace_with", placeholder)),
    }
}

/// For a value inside a cell, which `option` finds: a `pattern` or a `path`.
pub(crate) fn inside(
    graph: &Graph,
    column: Column,
    target: &str,
    option: (&'static str, &str),
) -> Option<DraftRule> {
    let (facts, Column { table, id, detail }) = (graph.facts, column);
    let rule = |action, why: &str| {
        DraftRule::new(action, Some(target.to_owned()), why).with(option.0, option.1)
    };
    if graph.category(table) == Category::Job && matches!(detail, Detail::Email | Detail::Phone) {
        return Some(rule(Action::Delete, "a job about them"));
    }
    if graph.is_unowned_session(table) && detail != Detail::UserName {
        return Some(rule(Action::Delete, "a session of theirs").with("at", "revoke"));
    }
    let may_edit = facts.is_overwritable(table, id) && !facts.is_in_unique_index(table, id);
    may_edit
        .then(|| rule(Action::Detach, &format!("this text can contain their {}", detail.name())))
}
