//! Writes values that were worked out beforehand, for a database without `UPDATE ... FROM`.
//!
//! There an `UPDATE` cannot return rows or query its own table, and each assignment sees the one
//! before it. So whatever SQL computes is read first, from rows that are locked.

use std::collections::{BTreeMap, HashMap};

use oblivio_core::schema::{ColumnId, Table};
use oblivio_core::value::{Key, Value};
use oblivio_db::dialect::{Among, Dialect};
use oblivio_db::{Error, Result, Sessions, Sql, sql};

use super::Updated;
use crate::select::Read;

/// Rows, gathered by the values that they get.
pub(crate) struct Assignments<'a> {
    table: &'a Table,
    /// What every row gets.
    common: Vec<(ColumnId, Sql)>,
    rows: BTreeMap<(Vec<ColumnId>, Key), Vec<Key>>,
}

impl<'a> Assignments<'a> {
    pub fn new(table: &'a Table, common: Vec<(ColumnId, Sql)>) -> Self {
        Self { table, common, rows: BTreeMap::new() }
    }

    pub fn add(&mut self, row: Key, own: impl IntoIterator<Item = (ColumnId, Value)>) {
        let (columns, values): (Vec<_>, Vec<_>) = own.into_iter().unzip();
        self.rows.entry((columns, Key::of(&values))).or_default().push(row);
    }

    /// Writes. If that `moves` the rows, returns the identities that they have now, each with its
    /// former ones.
    pub async fn write(
        self,
        session: &mut Sessions<'_>,
        moves: bool,
    ) -> Result<HashMap<Key, Vec<Key>>> {
        let table = self.table;
        let dialect = session.dialect(self.table);
        let (width, mut moved) = (table.identity.len(), HashMap::<_, Vec<_>>::new());
        for ((columns, values), keys) in self.rows {
            let own = columns.into_iter().zip(values.values());
            let own = own.map(|(id, value)| (id, dialect.typed(&value, &table.columns[id])));
            let writes: Vec<_> = self.common.iter().cloned().chain(own).collect();
            if writes.is_empty() {
                continue;
            }
            if moves {
                let read = Read::identified(session, table, &[]);
                let read = read.and(dialect.identity_after(table, &writes));
                read.rows(session, &keys, &mut |row| {
                    moved.entry(Key::of(&row[width..])).or_default().push(Key::of(&row[..width]));
                    Ok(())
                })
                .await?;
            }
            let set = set_only(dialect, table, writes);
            for keys in keys.chunks(dialect.most_tuples(width)) {
                let tuples = &Vec::from_iter(keys.iter().map(Key::values));
                let wanted = Among::rows(table, tuples);
                let rows = dialect.among(&wanted);
                session
                    .of(self.table)
                    .rows(sql![dialect.update(table), " SET ", set.clone(), " WHERE ", rows])
                    .await?;
            }
        }
        Ok(moved)
    }
}

/// What follows `SET`, to change these columns and no other. A time that moved on by itself could
/// be part of a row's identity, or the start of its retention.
pub(crate) fn set_only(dialect: &dyn Dialect, table: &Table, writes: Vec<(ColumnId, Sql)>) -> Sql {
    let automatic = table.visible_columns().filter(|(id, column)| {
        column.updates_itself && writes.iter().all(|(written, _)| written != id)
    });
    let held = Vec::from_iter(automatic.map(|(id, _)| (id, dialect.column(table, id))));
    let assign =
        |(id, value): (ColumnId, Sql)| sql![dialect.quote(&table.columns[id].name), " = ", value];
    Sql::list(writes.into_iter().chain(held).map(assign))
}

/// Reads `columns`, which begin with the identity, of the rows that [`Assignments::write`] moved.
pub(crate) async fn follow(
    session: &mut Sessions<'_>,
    table: &Table,
    mut moved: HashMap<Key, Vec<Key>>,
    columns: &[ColumnId],
) -> Result<Vec<Updated>> {
    let (keys, mut updated) = (Vec::from_iter(moved.keys().cloned()), Vec::new());
    Read::columns(session, table, columns)
        .rows(session, &keys, &mut |row| {
            let before = moved.remove(&Key::of(&row[..table.identity.len()]));
            updated.extend(before.into_iter().flatten().map(|before| (Some(before), row.clone())));
            Ok(())
        })
        .await?;
    match moved.is_empty() {
        true => Ok(updated),
        false => Err(Error::failed(
            "the rows were stored otherwise than they were written, and cannot be found again; \
             give the table a primary key that no rule changes",
        )),
    }
}
