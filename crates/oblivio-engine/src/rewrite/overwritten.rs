//! Notes on overwritten cells, by which a scan sees that one has its old value again.

use oblivio_core::schema::{Column, Kind};
use oblivio_core::value::{Key, Value};

use crate::host::Host;

/// The note on a cell that had `value`. A flag or a number may come back by chance, and gets none.
pub(crate) fn overwritten_note(
    host: &dyn Host,
    row: &Key,
    column: &Column,
    value: &Value,
) -> Option<Key> {
    let is_telling = !matches!(column.kind, Kind::Boolean | Kind::Integer)
        && value.as_str().is_some_and(|text| !text.is_empty());
    let rest = || [column.name.as_str().into(), overwritten_digest(host, value)];
    is_telling.then(|| Key::of(&[&row.values()[..], &rest()].concat()))
}

pub(crate) fn overwritten_digest(host: &dyn Host, value: &Value) -> Value {
    Value::Blob(host.keyed_digest(Key::of([value]).as_bytes())[..8].to_vec())
}
