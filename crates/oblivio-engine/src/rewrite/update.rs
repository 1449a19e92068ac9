//! The statements that carry out a rewrite.

use oblivio_core::policy::Expr;
use oblivio_core::schema::ColumnId;
use oblivio_core::value::{Key, Value};
use oblivio_db::dialect::{Among, Dialect, UpdateFrom, VALUES};
use oblivio_db::{Result, Sessions, Sql, sql};

use super::assign::{Assignments, follow};
use super::{Rewrite, Updated};
use crate::host::Host;
use crate::select::{LOOKUP, Read};

impl Rewrite<'_> {
    /// Writes to the rows, and reads `returning` of each afterwards. If it [moves](Self::moves)
    /// them, each comes with its former identity.
    pub async fn update(
        &self,
        session: &mut Sessions<'_>,
        host: &dyn Host,
        keys: &[Key],
        returning: &[ColumnId],
    ) -> Result<Vec<Updated>> {
        let (dialect, width) = (session.dialect(self.table), self.table.identity.len());
        let Some(update_from) = dialect.update_from() else {
            let updated = self.assign_all(session, host, keys, returning).await;
            return updated.map_err(|error| error.during("change", &self.table.label));
        };
        let (columns, moves) = (self.computed_columns(), self.moves(dialect));
        let paired = moves && update_from.returns_joined();
        let most = if moves && !paired {
            1
        } else {
            dialect.most_tuples(1 + width + columns.len()).min(LOOKUP)
        };
        let mut updated = Vec::new();
        for keys in keys.chunks(most) {
            let mut rows: Vec<_> = keys.iter().map(Key::values).collect();
            if !columns.is_empty() {
                rows.clear();
                self.inputs(session)
                    .rows(session, keys, &mut |row| {
                        rows.push([&row[..width], &self.compute(host, &row, true)?].concat());
                        Ok(())
                    })
                    .await?;
            }
            if rows.is_empty() {
                continue;
            }
            let statement = self.statement(dialect, update_from, rows, paired, returning);
            let returned = session
                .of(self.table)
                .rows(statement)
                .await
                .map_err(|e| e.during("change", &self.table.label))?;
            updated.extend(returned.into_iter().map(|mut row| {
                let before = paired.then(|| Key::of(&row.split_off(returning.len())));
                (before.or_else(|| moves.then(|| keys[0].clone())), row)
            }));
        }
        Ok(updated)
    }

    /// [`Self::update`], with every value worked out beforehand.
    async fn assign_all(
        &self,
        session: &mut Sessions<'_>,
        host: &dyn Host,
        keys: &[Key],
        returning: &[ColumnId],
    ) -> Result<Vec<Updated>> {
        let (dialect, table, computed) =
            (session.dialect(self.table), self.table, self.computed_columns());
        let (mut common, mut asked) = (Vec::new(), Vec::new());
        for write in &self.shared {
            let column = &table.columns[write.column];
            let value = dialect.expr(&write.value, column).unwrap_or_default();
            match write.value {
                Expr::Sql(_) => asked.push((write.column, dialect.readable(value, column))),
                _ => common.push((write.column, value)),
            }
        }
        let (asked, select): (Vec<_>, Vec<_>) = asked.into_iter().unzip();
        let mut assignments = Assignments::new(table, common);
        if asked.is_empty() && computed.is_empty() {
            keys.iter().for_each(|key| assignments.add(key.clone(), []));
        } else {
            let read = self.inputs(session).and(select);
            read.rows(session, keys, &mut |mut row| {
                let answers = row.split_off(row.len() - asked.len());
                let own = computed.iter().copied().zip(self.compute(host, &row, true)?);
                let own = own.filter(|(_, new)| !new.is_null());
                let key = Key::of(&row[..table.identity.len()]);
                assignments.add(key, asked.iter().copied().zip(answers).chain(own));
                Ok(())
            })
            .await?;
        }
        let moves = self.moves(dialect) && !returning.is_empty();
        let moved = assignments.write(session, moves).await?;
        if moves {
            return follow(session, table, moved, returning).await;
        }
        let keys = if returning.is_empty() { &[] } else { keys };
        let rows = Read::columns(session, table, returning).collect(session, keys).await?;
        Ok(rows.into_iter().map(|row| (None, row)).collect())
    }

    fn statement(
        &self,
        dialect: &dyn Dialect,
        update_from: &dyn UpdateFrom,
        rows: Vec<Vec<Value>>,
        paired: bool,
        returning: &[ColumnId],
    ) -> Sql {
        let (table, computed) = (self.table, self.computed_columns());
        let given = |at: usize| sql![format!("{VALUES}.oblivio_{at}")];
        let name = |column: ColumnId| dialect.quote(&table.columns[column].name);
        let shared = self.shared.iter().map(|write| {
            let value = dialect.expr(&write.value, &table.columns[write.column]);
            sql![name(write.column), " = ", value.unwrap_or_default()]
        });
        let own = computed.iter().zip(table.identity.len()..).map(|(column, at)| {
            let old = dialect.column(table, *column);
            let new = dialect.value_as(given(at), &table.columns[*column]);
            let value = sql!["CASE WHEN ", given(at), " IS NULL THEN ", old, " ELSE ", new, " END"];
            sql![name(*column), " = ", value]
        });
        let mut statement = sql![dialect.update(table), " SET ", Sql::list(shared.chain(own))];
        if computed.is_empty() && !paired {
            let wanted = Among::rows(table, &rows);
            statement.push(sql![" WHERE ", dialect.among(&wanted)]);
        } else {
            let types: Vec<_> =
                table.identity.iter().chain(&computed).map(|c| &table.columns[*c]).collect();
            let same = table.identity.iter().enumerate().map(|(at, column)| {
                sql![dialect.column(table, *column), " = ", dialect.value_as(given(at), types[at])]
            });
            let values = update_from.values(&types, rows);
            statement.push(sql![" FROM ", values, " WHERE ", Sql::join(same, " AND ")]);
        }
        if !returning.is_empty() {
            let before = (0..table.identity.len()).filter(|_| paired).map(given);
            let cells = dialect.select(table, returning).into_iter().chain(before);
            statement.push(sql![" RETURNING ", Sql::list(cells)]);
        }
        statement
    }
}
