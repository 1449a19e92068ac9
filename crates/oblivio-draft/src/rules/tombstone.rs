//! What to write over the account's own row, if that has to stay.

use oblivio_core::schema::{ColumnId, Kind};

use super::proposal::Assignment;
use super::{blanks, subject};
use crate::evidence::facts::Facts;

/// The `set` and `clear` of a tombstone, which also stays suspended and loses its rights.
pub(crate) fn of_account(
    facts: &Facts,
    is_ruled: impl Fn(ColumnId) -> bool,
) -> (Vec<Assignment>, Vec<String>) {
    let (table, created) = (facts.accounts, subject::created(facts));
    let name = |id: ColumnId| facts.column(table, id).name.clone();
    let mut marks = subject::suspension(facts).0;
    marks.extend(subject::admin_flags(facts).map(|id| (name(id), "false".to_owned())));
    let flags = ["is_deleted", "deleted"].iter().filter_map(|name| facts.named(table, name));
    let flags =
        Vec::from_iter(flags.filter(|id| {
            facts.is_flag(table, *id) && marks.iter().all(|(it, _)| *it != name(*id))
        }));
    marks.extend(flags.into_iter().map(|id| (name(id), "true".to_owned())));
    let deleted_at =
        facts.named(table, "deleted_at").filter(|id| facts.column(table, *id).kind == Kind::Time);
    marks.extend(deleted_at.map(|id| (name(id), "{ sql = \"CURRENT_TIMESTAMP\" }".to_owned())));

    let is_open = |id: &ColumnId| {
        *id != facts.key
            && Some(*id) != created
            && !is_ruled(*id)
            && marks.iter().all(|(marked, _)| *marked != name(*id))
    };
    let (mut set, clear) =
        blanks::of_columns(facts, table, facts.columns(table).map(|(id, ..)| id).filter(is_open));
    set.extend(marks);
    (set, clear)
}

/// Whether there is anything to write, without which a policy cannot ask for a tombstone.
pub(crate) fn is_possible(facts: &Facts) -> bool {
    let (set, clear) = of_account(facts, |id| facts.name(facts.accounts, id).ends_with("_id"));
    !set.is_empty() || !clear.is_empty()
}
