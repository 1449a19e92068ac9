//! Statements about rows, for MySQL.

use oblivio_core::schema::{Column, ColumnId, Kind, Table};
use oblivio_core::value::Value;

use super::types::{bytes_of, in_collation};
use super::{MySql, UNLISTED_TABLES, keyless, types};
use crate::dialect::statements::{
    Among, Compare, Expressions, Filters, Names, TableColumn, Writes,
};
use crate::sql;
use crate::statement::Sql;

/// From 1,000 values on, MariaDB turns a list into a join, which may read and lock the whole table.
const MOST_VALUES: usize = 900;

impl Names for MySql {
    fn quote(&self, name: &str) -> String {
        format!("`{}`", name.replace('`', "``"))
    }

    fn name(&self, table: &Table) -> String {
        let database = table.namespace.as_ref().map(|name| self.quote(name) + ".");
        let name = if table.name == UNLISTED_TABLES {
            table.name.clone()
        } else {
            self.quote(&table.name)
        };
        database.unwrap_or_default() + &name
    }

    fn column(&self, table: &Table, id: ColumnId) -> Sql {
        match &table.columns[id] {
            column if column.hidden => keyless::column(table, column),
            column => format!("{}.{}", self.quote(&table.name), self.quote(&column.name)).into(),
        }
    }

    fn index_hint(&self, table: &Table, columns: &[ColumnId]) -> String {
        // Where the server thinks it cheaper to read the whole table, it would wait for the lock of
        // every row in it.
        let served = table.indexes.iter().filter_map(|index| {
            let leading = index.columns.iter().take_while(|id| columns.contains(id)).count();
            Some((leading, index.name.as_ref().filter(|_| leading > 0)?))
        });
        let best = served.rev().max_by_key(|(leading, _)| *leading);
        best.map(|(_, name)| format!(" FORCE INDEX ({})", self.quote(name))).unwrap_or_default()
    }
}

impl Expressions for MySql {
    fn readable(&self, expression: Sql, column: &Column) -> Sql {
        types::readable(expression, column)
    }

    fn typed(&self, value: &Value, column: &Column) -> Sql {
        types::typed(value, column)
    }

    fn boolean(&self, truth: bool, column: &Column) -> Sql {
        match column.kind {
            Kind::Text | Kind::Json | Kind::Other => Value::Text(truth.to_string()).into(),
            _ => Value::Int(truth.into()).into(),
        }
    }

    fn json_of(&self, expression: Sql) -> Sql {
        sql!["JSON_EXTRACT(JSON_ARRAY(", expression, "), '$[0]')"]
    }

    fn same(&self, a: Sql, b: Sql, column: &Column) -> Sql {
        match column.kind {
            Kind::Text | Kind::Json | Kind::Binary => {
                let stored = bytes_of(types::as_stored(b, column), column);
                sql![bytes_of(a, column), " <=> ", stored]
            }
            _ => sql![a, " <=> ", types::as_stored(b, column)],
        }
    }

    fn value_as(&self, cell: Sql, column: &Column) -> Sql {
        types::from_readable(cell, column)
    }

    fn select(&self, table: &Table, columns: &[ColumnId]) -> Vec<Sql> {
        columns
            .iter()
            .map(|id| types::select(self.column(table, *id), &table.columns[*id]))
            .collect()
    }
}

impl Filters for MySql {
    fn most_tuples(&self, width: usize) -> usize {
        (MOST_VALUES / width.max(1)).max(1)
    }

    fn among(&self, wanted: &Among) -> Sql {
        let Among { table, columns, tuples, compare } = *wanted;
        if columns == table.identity && self.moves_rows(table) {
            return keyless::among(table, tuples);
        }
        let side = |id: ColumnId, value: Option<&Value>| {
            let column = &table.columns[id];
            let own = || self.readable(self.column(table, id), column);
            let text = || value.map_or_else(own, |value| Value::Text(value.to_text()).into());
            match (compare, column.kind) {
                (Compare::Caseless, Kind::Text | Kind::Other) => {
                    Some(sql!["CAST(LOWER(CONVERT(", text(), " USING utf8mb4)) AS BINARY)"])
                }
                (Compare::AsText | Compare::Caseless, Kind::Time | Kind::Json | Kind::Other) => {
                    Some(bytes_of(text(), column))
                }
                _ => match value {
                    Some(value) => types::comparable(value, column),
                    None => Some(self.column(table, id)),
                },
            }
        };
        let own = |id: &ColumnId| side(*id, None).unwrap_or_default();
        let spell = |tuple: &Vec<Value>| -> Option<Vec<Sql>> {
            let parts = columns.iter().zip(tuple);
            parts.map(|(id, value)| side(*id, Some(value)).filter(|_| !value.is_null())).collect()
        };
        let tuples: Vec<_> = tuples.iter().filter_map(spell).collect();
        let mut condition = match columns {
            _ if tuples.is_empty() => sql!["false"],
            [column] => sql![own(column), " IN (", Sql::list(tuples.into_iter().flatten()), ")"],
            // A list of rows is not always answered from an index.
            _ => any_of(tuples.into_iter().map(|tuple| {
                columns.iter().zip(tuple).map(|(id, value)| sql![own(id), " = ", value]).collect()
            })),
        };
        // A query of nothing but the key may read, and so lock, the whole of a small table.
        let others = table.visible_columns().filter(|(id, column)| {
            columns == table.key
                && !columns.contains(id)
                && matches!(column.kind, Kind::Integer | Kind::Time | Kind::Text)
        });
        if let Some((id, _)) = others.min_by_key(|(_, column)| column.max_length) {
            condition.push(sql![" AND ", self.column(table, id), " <=> ", self.column(table, id)]);
        }
        condition
    }

    fn may_equal(&self, column: Sql, folded: Vec<String>) -> Sql {
        let text = sql!["CONVERT(", column, " USING utf8mb4) COLLATE utf8mb4_bin"];
        let folded = Sql::list(folded.into_iter().map(Value::Text).chain([Value::Null]));
        sql!["(LOWER(TRIM(", text.clone(), ")) IN (", folded, ") OR ", text, " REGEXP '[^ -~]')"]
    }

    fn compare_to_bound(&self, columns: Vec<Sql>, operator: &str, bound: Vec<Sql>) -> Sql {
        // A comparison of rows would read the index from its start.
        any_of((0..columns.len()).map(|last| {
            let part = |at: usize| {
                let operator = match at == last {
                    true if last + 1 == columns.len() => operator,
                    true => operator.trim_end_matches('='),
                    false => "=",
                };
                sql![columns[at].clone(), " ", operator, " ", bound[at].clone()]
            };
            (0..=last).map(part).collect()
        }))
    }

    fn join_condition(&self, child: TableColumn, parent: TableColumn) -> Sql {
        let [child, parent] = [child, parent]
            .map(|TableColumn { table, id }| (self.column(table, id), &table.columns[id]));
        let by = |(text, column): &(Sql, &Column), (other, its): &(Sql, &Column)| {
            sql![text.clone(), " = ", in_collation(self.readable(other.clone(), its), column)]
        };
        match (child.1.kind, parent.1.kind) {
            (Kind::Text, Kind::Text) if child.1.collation == parent.1.collation => {
                sql![child.0, " = ", parent.0]
            }
            // The parent's collation decides. The child's finds no fewer, and has the index.
            (Kind::Text, Kind::Text) if child.1.ignores_case || !parent.1.ignores_case => {
                sql![by(&child, &parent), " AND ", by(&parent, &child)]
            }
            (_, Kind::Text) => by(&parent, &child),
            (Kind::Text, _) => by(&child, &parent),
            _ => sql![child.0, " = ", parent.0],
        }
    }

    fn block_count(&self, table: &Table) -> Option<Sql> {
        // With no key there is no order to resume in, so the table is one block.
        self.moves_rows(table).then(|| sql!["SELECT 1"])
    }
}

impl Writes for MySql {
    fn update(&self, table: &Table) -> String {
        format!("UPDATE {}{}", self.name(table), self.index_hint(table, &table.identity))
    }

    fn moves_rows(&self, table: &Table) -> bool {
        self.copy_number(table).is_some()
    }

    fn copy_number(&self, table: &Table) -> Option<ColumnId> {
        table.identity.last().copied().filter(|id| table.columns[*id].hidden)
    }

    fn identity_after(&self, table: &Table, writes: &[(ColumnId, Sql)]) -> Vec<Sql> {
        let after = |id: ColumnId| match writes.iter().find(|(written, _)| *written == id) {
            Some((_, value)) => types::as_stored(value.clone(), &table.columns[id]),
            None => self.column(table, id),
        };
        let part = |id: &ColumnId| match table.columns[*id].name.as_str() {
            keyless::DIGEST => keyless::digest(table, &after),
            _ => types::select(after(*id), &table.columns[*id]),
        };
        table.identity.iter().map(part).collect()
    }

    fn delete(&self, rows: &Among, is_pointed_at: bool) -> Sql {
        // Foreign keys are checked row by row, so rows in a circle have no order that satisfies
        // them. Every row that points at these is locked, and goes too or was detached.
        let verb = match is_pointed_at {
            true => {
                "/*M! SET STATEMENT foreign_key_checks = 0 FOR */ \
                 DELETE /*+ SET_VAR(foreign_key_checks = OFF) */"
            }
            false => "DELETE",
        };
        // It takes no `FORCE INDEX`, but a limit has the same effect.
        let limit = (!self.moves_rows(rows.table)).then(|| format!(" LIMIT {}", rows.tuples.len()));
        let table = self.name(rows.table);
        sql![verb, " FROM ", table, " WHERE ", self.among(rows), limit.unwrap_or_default()]
    }

    fn delete_where(&self, table: &Table, by: &[ColumnId], condition: Sql) -> Sql {
        // Only this form of `DELETE` takes `FORCE INDEX`.
        let name = self.name(table);
        sql![
            "DELETE ",
            name.clone(),
            " FROM ",
            name,
            self.index_hint(table, by),
            " WHERE ",
            condition
        ]
    }

    fn update_can_read_own_table(&self) -> bool {
        false
    }

    fn delete_can_return_rows(&self) -> bool {
        false
    }
}

/// Holds where all the conditions of one of the lists do.
pub(super) fn any_of(lists: impl Iterator<Item = Vec<Sql>>) -> Sql {
    sql!["(", Sql::join(lists.map(|all| Sql::join(all, " AND ")), " OR "), ")"]
}
