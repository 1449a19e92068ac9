//! Cuts a table into ranges, so that reading all of it never takes one long statement.

use oblivio_core::schema::Table;
use oblivio_core::value::Value;

use crate::error::Result;
use crate::session::Session;
use crate::{Sql, sql};

const RANGE_ROWS: usize = 20_000;
const RANGE_BLOCKS: i64 = 512;

pub(crate) struct Walk<'a> {
    table: &'a Table,
    position: Position,
}

enum Position {
    Start,
    After(Vec<Value>),
    Block { next: i64, count: i64 },
    End,
}

impl<'a> Walk<'a> {
    pub fn new(table: &'a Table) -> Self {
        Self { table, position: Position::Start }
    }

    /// The condition for the next range. The last one is open, and so takes in new rows.
    pub async fn next(&mut self, session: &mut Session<'_>) -> Result<Option<Sql>> {
        let (table, dialect) = (self.table, session.dialect);
        if let (Position::Start, Some(query)) = (&self.position, dialect.block_count(table)) {
            let count = session.rows(query).await?.iter().flatten().find_map(Value::as_int);
            self.position = Position::Block { next: 0, count: count.unwrap_or_default() };
        }
        let beside = |operator: &str, bound: &[Value]| {
            let typed =
                table.identity.iter().zip(bound).map(|(c, v)| dialect.typed(v, &table.columns[*c]));
            let columns = table.identity.iter().map(|column| dialect.column(table, *column));
            dialect.beside(columns.collect(), operator, typed.collect())
        };
        let mut range = match std::mem::replace(&mut self.position, Position::End) {
            Position::End => return Ok(None),
            Position::Block { next: from, count } => {
                let to = Some(from + RANGE_BLOCKS).filter(|to| *to < count);
                self.position = to.map_or(Position::End, |next| Position::Block { next, count });
                return Ok(Some(dialect.in_blocks(table, from, to)));
            }
            Position::Start if table.identity.is_empty() => return Ok(Some(sql!["true"])),
            Position::Start => sql!["true"],
            Position::After(last) => beside(">", &last),
        };
        let bound = sql![
            "SELECT ",
            Sql::list(dialect.select(table, &table.identity)),
            " FROM ",
            dialect.table(table),
            " WHERE ",
            range.clone(),
            " ORDER BY ",
            dialect.columns(table, &table.identity),
            format!(" LIMIT 1 OFFSET {}", RANGE_ROWS - 1)
        ];
        if let Some(last) = session.rows(bound).await?.pop() {
            range.push(sql![" AND ", beside("<=", &last)]);
            self.position = Position::After(last);
        }
        Ok(Some(range))
    }
}
