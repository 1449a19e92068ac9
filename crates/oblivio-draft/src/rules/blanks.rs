//! What to write over a person's row that has to stay. Text goes unless it is known to be harmless.

use oblivio_core::matching::NO_NAME;
use oblivio_core::naming::is_address;
use oblivio_core::policy::quoted;
use oblivio_core::schema::{Column, ColumnId, Kind, TableId};
use oblivio_core::token;

use super::proposal::{Assignment, DraftRule};
use crate::evidence::facts::Facts;
use crate::evidence::words::{LOGINS, NAMES, PASSWORDS, PERSONAL, SETTINGS, Words};

/// Of the values that a `CHECK` allows, these say the least.
const VAGUE: Words = Words("unknown unspecified undisclosed none other x");

/// What becomes of one column.
pub(crate) enum Blank {
    Set(String),
    Clear,
}

/// Whether the column has room for the text, with its `{unique}` filled in.
pub(super) fn fits(column: &Column, text: &str) -> bool {
    match text.contains("{unique}") {
        true => token::fill(text, column, &[0; 32]).is_some(),
        false => column.max_length.is_none_or(|most| text.len() <= most),
    }
}

/// The first of these texts that fits the column.
fn fitting(facts: &Facts, table: TableId, id: ColumnId, texts: &[&str]) -> Option<Blank> {
    let column = facts.column(table, id);
    texts
        .iter()
        .find(|text| fits(column, text))
        .map(|text| Blank::Set(quoted(text)))
        .or(column.nullable.then_some(Blank::Clear))
}

/// `None` if the column may stay as it is, or must.
pub(crate) fn blank(facts: &Facts, table: TableId, id: ColumnId) -> Option<Blank> {
    let (name, column) = (facts.name(table, id), facts.column(table, id));
    if !facts.is_overwritable(table, id)
        || facts.table(table).is_in_foreign_key(id)
        || facts.table(table).key.contains(&id)
    {
        return None;
    }
    // A unique index on an expression is most often on `lower` of one of these.
    let may_be_unique = facts.table(table).has_computed_key
        && (name == "name" || LOGINS.end(name) || is_address(column));
    let is_unique = may_be_unique || facts.is_in_unique_index(table, id);
    // An application that writes '' for nothing may not be ready for NULL.
    let uses_empty = facts.sample.cells(table, id).any(|cell| cell.as_str() == Some(""));
    let first = |texts: &[&str]| fitting(facts, table, id, texts);
    let listed = Vec::from_iter(facts.listed_texts(table, id));
    match column.kind {
        Kind::Text | Kind::Untyped => match name {
            _ if is_address(column) && (is_unique || !column.nullable && !uses_empty) => {
                first(&["{unique}@erased.invalid", "{unique}"])
            }
            _ if SETTINGS.end(name) && !is_unique => None,
            _ if !column.nullable && !listed.is_empty() => {
                first(&[listed.iter().find(|it| VAGUE.has(&it.to_lowercase())).or(listed.last())?])
            }
            _ if (is_unique || LOGINS.has(name.trim_start_matches("user_")))
                && (!column.nullable || LOGINS.end(name) || NAMES.end(name)) =>
            {
                first(&["deleted-{unique}", "{unique}"])
            }
            _ if PASSWORDS.end(name) => first(&["!"]),
            _ if NAMES.has(name) => first(&[NO_NAME, ""]),
            _ if column.nullable && (!uses_empty || facts.table(table).is_unique(&[id])) => {
                Some(Blank::Clear)
            }
            _ if facts.sample.texts(table, id).next().is_some_and(|text| text.starts_with('{')) => {
                first(&["{}"])
            }
            _ => first(&[""]),
        },
        Kind::Json if !column.nullable => first(&["{}"]),
        Kind::Array if !column.nullable => Some(Blank::Set("{ sql = \"'{}'\" }".to_owned())),
        Kind::Json | Kind::Array | Kind::Markup | Kind::Binary => {
            column.nullable.then_some(Blank::Clear)
        }
        Kind::Number if !column.nullable && PERSONAL.end(name) => Some(Blank::Set("0".to_owned())),
        Kind::Time
            if !column.nullable && ["birth", "dob", "born"].iter().any(|it| name.contains(it)) =>
        {
            Some(Blank::Set(quoted("1970-01-02")))
        }
        _ => (column.nullable && PERSONAL.occur_in(name) && !facts.is_flag(table, id))
            .then_some(Blank::Clear),
    }
}

/// The `set` and `clear` for these columns of a row.
pub(crate) fn of_columns(
    facts: &Facts,
    table: TableId,
    columns: impl Iterator<Item = ColumnId>,
) -> (Vec<Assignment>, Vec<String>) {
    let (mut set, mut clear) = (Vec::new(), Vec::new());
    for id in columns {
        let name = facts.column(table, id).name.clone();
        match blank(facts, table, id) {
            Some(Blank::Set(value)) => set.push((name, value)),
            Some(Blank::Clear) => clear.push(name),
            None => {}
        }
    }
    (set, clear)
}

/// Makes a rule overwrite the column. Returns whether it did not do so before.
pub(crate) fn overwrite(
    facts: &Facts,
    table: TableId,
    column: ColumnId,
    rule: &mut DraftRule,
) -> bool {
    let name = facts.column(table, column).name.clone();
    match blank(facts, table, column).filter(|_| !rule.overwrites(&name)) {
        Some(Blank::Set(value)) => rule.set.push((name, value)),
        Some(Blank::Clear) => rule.clear.push(name),
        None => return false,
    }
    true
}
