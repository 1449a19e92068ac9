//! Reads which cells do not have what a rewrite would give them.

use oblivio_core::plan::Write;
use oblivio_core::policy::Expr;
use oblivio_core::schema::{ColumnId, Kind};
use oblivio_core::value::{Key, Value};
use oblivio_db::dialect::Dialect;
use oblivio_db::{Result, Sessions, Sql, sql};

use super::Rewrite;
use crate::host::Host;

/// A cell that a rewrite would change, as it is now.
pub(crate) struct Outstanding {
    pub row: Key,
    pub column: ColumnId,
    pub value: Value,
}

impl Rewrite<'_> {
    /// The cells of these rows that it would change. Values that may differ with each write count
    /// only `with_opaque`.
    pub async fn outstanding(
        &self,
        session: &mut Sessions<'_>,
        host: &dyn Host,
        keys: &[Key],
        with_opaque: bool,
    ) -> Result<Vec<Outstanding>> {
        let (table, dialect, computed) =
            (self.table, session.dialect(self.table), self.computed_columns());
        let shared = Vec::from_iter(
            self.shared.iter().filter(|write| with_opaque || !self.is_opaque(write)),
        );
        let columns = Vec::from_iter(shared.iter().map(|write| write.column));
        let flags =
            Vec::from_iter(shared.iter().map(|write| Sql::flag(self.is_written(dialect, write))));
        let (read, mut cells) =
            (self.inputs(session).and(dialect.select(table, &columns)).and(flags), Vec::new());
        read.rows(session, keys, &mut |mut row| {
            let flags = row.split_off(row.len() - columns.len());
            let values = row.split_off(row.len() - columns.len());
            let whole = columns
                .iter()
                .zip(values)
                .zip(flags)
                .filter(|(_, flag)| !flag.is_true())
                .map(|(cell, _)| cell);
            let olds = row[table.identity.len() + table.key.len()..].iter().cloned();
            let own = computed.iter().zip(olds).zip(self.compute(host, &row, with_opaque)?);
            let own = own.filter(|(_, new)| !new.is_null()).map(|(cell, _)| cell);
            let key = Key::of(&row[..table.identity.len()]);
            cells.extend(whole.chain(own).map(|(column, value)| Outstanding {
                row: key.clone(),
                column: *column,
                value,
            }));
            Ok(())
        })
        .await?;
        Ok(cells)
    }

    /// Holds where writing would leave the cell as it is.
    fn is_written(&self, dialect: &dyn Dialect, write: &Write) -> Sql {
        let (column, cell) =
            (&self.table.columns[write.column], dialect.column(self.table, write.column));
        let value = dialect.expr(&write.value, column).unwrap_or_default();
        match (&write.value, column.kind) {
            // The column may round the time to what it has already.
            (Expr::Sql(_), Kind::Time) => sql!["(", cell, " IS NOT NULL OR ", value, " IS NULL)"],
            (Expr::Sql(_), Kind::Number | Kind::Boolean | Kind::Other) => {
                dialect.same(cell, dialect.value_as(value, column), column)
            }

            _ => dialect.same(cell, value, column),
        }
    }
}
