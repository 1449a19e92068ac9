//! Notes on cells, by which a scan sees that one still has its old value, or has it again.

use std::collections::HashMap;

use oblivio_core::schema::{Column, ColumnId, Kind, Table};
use oblivio_core::value::{Key, Value};

use oblivio_db::{Result, Sessions};

use crate::host::Host;
use crate::select::Read;
use crate::stored::SubjectIndex;

/// The note on a cell that had `value`. A flag or a number may come back by chance, and gets none.
pub(crate) fn overwritten_note(
    host: &dyn Host,
    row: &Key,
    column: &Column,
    value: &Value,
) -> Option<Key> {
    let is_telling = !matches!(column.kind, Kind::Boolean | Kind::Integer)
        && value.as_str().is_some_and(|text| !text.is_empty());
    is_telling.then(|| cell_note(host, row, column, value))
}

/// The row, the column's name, and a digest of the cell's value.
pub(crate) fn cell_note(host: &dyn Host, row: &Key, column: &Column, value: &Value) -> Key {
    let rest = [column.name.as_str().into(), overwritten_digest(host, value)];
    Key::of(row.values().iter().chain(&rest))
}

fn overwritten_digest(host: &dyn Host, value: &Value) -> Value {
    Value::Blob(host.keyed_digest(Key::of([value]).as_bytes())[..8].to_vec())
}

/// For each row of a column: the digest that was noted of its cell, and for whom.
pub(crate) type NotedCells = HashMap<Key, (Value, SubjectIndex)>;

/// The rows whose cell has the value that was noted.
pub(crate) async fn unchanged_cells(
    session: &mut Sessions<'_>,
    host: &dyn Host,
    table: &Table,
    column: ColumnId,
    noted: &NotedCells,
    lock: bool,
) -> Result<Vec<(Key, SubjectIndex)>> {
    let (read, mut unchanged) =
        (Read::identified(session, table, &[column]).locking(lock), Vec::new());
    read.rows(session, &Vec::from_iter(noted.keys().cloned()), &mut |mut row| {
        let now = overwritten_digest(host, &row.pop().unwrap_or(Value::Null));
        let row = Key::of(&row);
        let owner = noted.get(&row).filter(|(old, _)| *old == now).map(|(_, owner)| *owner);
        unchanged.extend(owner.map(|owner| (row, owner)));
        Ok(())
    })
    .await?;
    Ok(unchanged)
}
