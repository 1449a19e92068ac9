//! Which columns hold an email address.

use oblivio_core::naming::{is_address, looks_encrypted};
use oblivio_core::schema::{ColumnId, Kind, TableId};

use super::facts::Facts;
use super::sample::is_an_address;
use super::words::VERIFICATIONS;

/// Whether a column holds one address, by its values or else by its name.
pub(crate) fn holds_address(facts: &Facts, table: TableId, id: ColumnId) -> bool {
    let (column, texts) = (facts.column(table, id), Vec::from_iter(facts.sample.texts(table, id)));
    let is_in_address_table =
        facts.name(table, id) == "address" && facts.noun(table).contains("mail");
    let is_named = is_address(column) || is_in_address_table;
    let addresses = texts.iter().filter(|text| is_an_address(text)).count();
    // In a table of pending verifications, one column holds values of many kinds.
    let is_mixed = facts.is(table, VERIFICATIONS) && !is_named;
    matches!(column.kind, Kind::Text | Kind::Untyped)
        && !is_mixed
        && match texts.is_empty() {
            true => is_named,
            false if is_named => addresses > 0 || texts.iter().any(|text| looks_encrypted(text)),
            false => addresses * 2 > texts.len(),
        }
}
