//! Cuts a table into ranges, so that reading all of it never takes one long statement.

use oblivio_core::schema::{ColumnId, Kind, Table};
use oblivio_core::value::Value;
use oblivio_db::{Result, Sessions, Sql, sql};

use crate::host::{Checkpoint, Host};

const RANGE_ROWS: i64 = 20_000;
const RANGE_BLOCKS: i64 = 512;
const ROWS_IN_A_BLOCK: i64 = RANGE_ROWS / RANGE_BLOCKS;
/// Where integer keys lie close together, this many ranges are cut by adding and not by asking.
const ADDED_RANGES: u8 = 16;

pub(crate) struct TableRanges<'a> {
    table: &'a Table,
    position: Position,
    /// How many of those are left.
    to_add: u8,
}

enum Position {
    Start,
    After(Vec<Value>),
    Block { next: i64, count: i64 },
    End,
}

impl<'a> TableRanges<'a> {
    pub fn new(table: &'a Table) -> Self {
        Self { table, position: Position::Start, to_add: 0 }
    }

    /// The same as [`Self::next`], but a `host` can stop the work here.
    pub async fn next_unless_stopped(
        &mut self,
        session: &mut Sessions<'_>,
        host: Option<&dyn Host>,
    ) -> Result<Option<Sql>> {
        let range = self.next(session).await.map_err(|it| it.during("read", &self.table.label))?;
        if let Some(host) = host.filter(|_| range.is_some()) {
            host.checkpoint(Checkpoint::BetweenBatches)?;
        }
        Ok(range)
    }

    /// The condition for the next range. The last one is open, and so takes in new rows.
    pub async fn next(&mut self, session: &mut Sessions<'_>) -> Result<Option<Sql>> {
        let (is_first, label) = (matches!(self.position, Position::Start), &self.table.label);
        if is_first && session.small_tables.as_ref().is_some_and(|it| it.contains(label)) {
            self.position = Position::End;
            return Ok(Some(sql!["true"]));
        }
        let range = self.cut(session).await?;
        if is_first && matches!(self.position, Position::End) {
            session.small_tables.iter_mut().for_each(|it| it.extend([label.clone()]));
        }
        Ok(range)
    }

    async fn cut(&mut self, session: &mut Sessions<'_>) -> Result<Option<Sql>> {
        let table = self.table;
        let dialect = session.dialect(table);
        if let (Position::Start, Some(query)) = (&self.position, dialect.block_count(table)) {
            let count = session.of(table).value(query).await?.as_int();
            let count = count.unwrap_or_default();
            let most = session.latest_rows_only.map_or(count, |rows| 1 + rows / ROWS_IN_A_BLOCK);
            self.position = Position::Block { next: (count - most).max(0), count };
        }
        let identity = Sql::list(dialect.select(table, &table.identity));
        if let (Position::Start, Some(rows), false) =
            (&self.position, session.latest_rows_only, table.identity.is_empty())
        {
            let order = table.identity.iter().map(|id| sql![dialect.column(table, *id), " DESC"]);
            let all = Sql::select(identity.clone(), dialect.table(table), sql!["true"]);
            let bound =
                sql![all, " ORDER BY ", Sql::list(order), format!(" LIMIT 1 OFFSET {rows}")];
            self.position =
                session.of(table).rows(bound).await?.pop().map_or(Position::Start, Position::After);
        }
        let beside = |operator: &str, bound: &[Value]| {
            let typed =
                |(column, value): (&ColumnId, &Value)| match (&table.columns[*column], value) {
                    // An added bound may be too large for the column's own type.
                    (column, Value::Int(_)) if column.kind == Kind::Integer => value.clone().into(),
                    (column, _) => dialect.typed(value, column),
                };
            let typed = table.identity.iter().zip(bound).map(typed);
            let columns = table.identity.iter().map(|column| dialect.column(table, *column));
            dialect.compare_to_bound(columns.collect(), operator, typed.collect())
        };
        let from = match &self.position {
            Position::After(last) => self.number(last),
            _ => None,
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
        let mut bound = Sql::select(identity, dialect.table(table), range.clone());
        bound.push(sql![" ORDER BY ", dialect.columns(table, &table.identity)]);
        bound.push(format!(" LIMIT 1 OFFSET {}", RANGE_ROWS - 1));
        let last = match from.and_then(|from| from.checked_add(RANGE_ROWS)) {
            Some(last) if self.to_add > 0 => {
                self.to_add -= 1;
                Some(vec![Value::Int(last)])
            }
            _ => {
                let last = session.of(table).rows(bound).await?.pop();
                let span = from.zip(last.as_ref().and_then(|last| self.number(last)));
                if span.is_some_and(|(from, to)| to.saturating_sub(from) <= 2 * RANGE_ROWS) {
                    self.to_add = ADDED_RANGES;
                }
                last
            }
        };
        if let Some(last) = last {
            range.push(sql![" AND ", beside("<=", &last)]);
            self.position = Position::After(last);
        }
        Ok(Some(range))
    }

    /// A key that is one integer. A range of those has no more rows than it is wide.
    fn number(&self, key: &[Value]) -> Option<i64> {
        match (&self.table.identity[..], key) {
            ([column], [key]) if self.table.columns[*column].kind == Kind::Integer => key.as_int(),
            _ => None,
        }
    }
}
