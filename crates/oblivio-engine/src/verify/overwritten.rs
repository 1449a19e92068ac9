//! Cells that an erasure overwrote, and that have their old value again.

use std::collections::{BTreeMap, HashMap};

use oblivio_core::schema::{Column, Kind};
use oblivio_core::value::{Key, Value};

use super::{Class, Verifier};
use crate::error::Result;
use crate::host::Host;
use crate::notes::Topic;
use crate::read::Read;
use crate::session::Session;

/// The note on a cell that had `value`. A flag or a number may come back by chance, and gets none.
pub(crate) fn note(host: &dyn Host, (row, column): (&Key, &Column), value: &Value) -> Option<Key> {
    let is_telling = !matches!(column.kind, Kind::Boolean | Kind::Integer)
        && value.as_str().is_some_and(|text| !text.is_empty());
    let rest = || [column.name.as_str().into(), digest(host, value)];
    is_telling.then(|| Key::of(&[&row.values()[..], &rest()].concat()))
}

fn digest(host: &dyn Host, value: &Value) -> Value {
    Value::Blob(host.digest(Key::of([value]).as_bytes())[..8].to_vec())
}

impl Verifier<'_> {
    pub(super) async fn refilled_cells(&mut self, session: &mut Session<'_>) -> Result<()> {
        let (plan, group) = (self.group.plan, self.group);
        for (id, table) in plan.schema.tables.iter().enumerate() {
            let mut by_column = BTreeMap::<_, HashMap<_, _>>::new();
            for (key, owner) in group.notes.list(Topic::Overwritten(id)) {
                let [row @ .., name, old] = &key.values()[..] else { continue };
                if let Some(column) = plan.schema.column_named(id, &name.to_text())
                    && row.len() == table.identity.len()
                    && group.is_leaving(owner)
                {
                    by_column.entry(column).or_default().insert(Key::of(row), (old.clone(), owner));
                }
            }
            for (column, cells) in by_column {
                Read::columns(session, table, &[&table.identity[..], &[column]].concat())
                    .rows(session, &Vec::from_iter(cells.keys().cloned()), &mut |mut row| {
                        let now = digest(group.host, &row.pop().unwrap_or(Value::Null));
                        let row = Key::of(&row);
                        if let Some((_, owner)) = cells.get(&row).filter(|(old, _)| *old == now) {
                            self.report(*owner, Class::Residue, &(id, column, row));
                        }
                        Ok(())
                    })
                    .await?;
            }
        }
        Ok(())
    }
}
