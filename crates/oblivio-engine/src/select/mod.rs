//! The few shapes in which rows are read: by key, by what they point at, or all of them.

mod pointers;
mod probes;
mod ranges;
mod spellings;

use futures_util::future::BoxFuture;
use oblivio_core::matching::Inside;
use oblivio_core::plan::{Plan, Target};
use oblivio_core::schema::{ColumnId, Table};
use oblivio_core::value::{Key, Value};
use oblivio_db::dialect::Among;
use oblivio_db::{Result, Sessions, Sql, Visit, sql};

pub(crate) use self::pointers::{
    chosen, narrow_to, pick, rule_choice, rule_is, taken, walk_for, walk_latest_for,
};
pub(crate) use self::probes::{FEWEST_PROBED, MOST_PROBED_VALUES, Probe, may_find};
pub(crate) use self::ranges::TableRanges;
pub(crate) use self::spellings::pointing_condition;
use self::spellings::spelt;
use crate::host::Host;

/// The most values that one query looks for.
pub(crate) const LOOKUP: usize = 5_000;

/// A reference that is the whole cell.
pub(crate) static WHOLE: &Inside = &Inside::WHOLE;

/// A `SELECT` from one table.
#[derive(Clone)]
pub(crate) struct Read<'a> {
    table: &'a Table,
    /// The columns that `select` begins with.
    columns: Vec<ColumnId>,
    select: Vec<Sql>,
    filter: Sql,
    tail: Sql,
    lock: bool,
    /// Whether it sees past the snapshot of a caller's transaction, which takes a shared lock. By
    /// default it does where an index keeps that lock narrow.
    sees_latest: Option<bool>,
    deletes: bool,
    most: Option<usize>,
}

impl<'a> Read<'a> {
    pub fn columns(session: &Sessions, table: &'a Table, columns: &[ColumnId]) -> Self {
        let select = session.dialect(table).select(table, columns);
        Self {
            table,
            columns: columns.to_vec(),
            select,
            filter: Sql::default(),
            tail: Sql::default(),
            lock: false,
            sees_latest: None,
            deletes: false,
            most: None,
        }
    }

    /// Selects a row's identity, and then `columns`.
    pub fn identified(session: &Sessions, table: &'a Table, columns: &[ColumnId]) -> Self {
        Self::columns(session, table, &[&table.identity, columns].concat())
    }

    pub fn and(mut self, select: impl IntoIterator<Item = Sql>) -> Self {
        self.select.extend(select);
        self
    }

    pub fn only(mut self, condition: Option<impl Into<Sql>>) -> Self {
        if let Some(condition) = condition {
            self.filter.push(sql![" AND ", condition]);
        }
        self
    }

    /// Adds an `ORDER BY` or a `LIMIT`, which holds within each query.
    pub fn then(mut self, clause: Sql) -> Self {
        self.tail.push(sql![" ", clause]);
        self
    }

    /// Has each query read no more than this many rows. It does not bound a `DELETE`.
    pub fn at_most(self, most: Option<usize>) -> Self {
        Self { most, ..self }
    }

    pub fn locking(self, lock: bool) -> Self {
        Self { lock, ..self }
    }

    pub fn seeing_latest(self, sees_latest: bool) -> Self {
        Self { sees_latest: Some(sees_latest), ..self }
    }

    /// Makes it a `DELETE` that returns the same.
    pub fn deleting(self) -> Self {
        Self { deletes: true, ..self }
    }

    pub async fn matching(
        &self,
        session: &mut Sessions<'_>,
        condition: Sql,
        visit: Visit<'_>,
    ) -> Result<()> {
        self.run(session, None, condition, visit).await
    }

    /// With `by`, the condition is on those columns' values.
    fn run<'f>(
        &'f self,
        session: &'f mut Sessions<'_>,
        by: Option<&'f [ColumnId]>,
        condition: Sql,
        visit: Visit<'f>,
    ) -> BoxFuture<'f, Result<()>> {
        Box::pin(async move {
            let dialect = session.dialect(self.table);
            let select = Sql::list(self.select.iter().cloned());
            let table =
                dialect.table(self.table) + &dialect.index_hint(self.table, by.unwrap_or_default());
            let limit = self.most.map(|most| format!(" LIMIT {most}")).unwrap_or_default();
            let rows = sql![" FROM ", table, " WHERE ", condition, self.filter.clone()];
            let is_narrow = by.is_some_and(|columns| self.table.is_indexed(columns));
            let lock = match self.sees_latest.unwrap_or(is_narrow) {
                _ if self.lock => dialect.lock(),
                true => session.latest_rows_clause(self.table),
                false => "",
            };
            let (verb, statement) = match self.deletes {
                true => ("delete from", sql!["DELETE", rows, " RETURNING ", select]),
                false => ("read", sql!["SELECT ", select, rows, self.tail.clone(), limit, lock]),
            };
            if by.is_some_and(|columns| !self.table.is_indexed(columns)) {
                session.of(self.table).lift_time_limit().await?;
            }
            let result = session.of(self.table).each(statement, visit).await;
            result.map(drop).map_err(|error| error.during(verb, &self.table.label))
        })
    }

    pub async fn among(
        &self,
        session: &mut Sessions<'_>,
        wanted: Among<'_>,
        visit: Visit<'_>,
    ) -> Result<()> {
        let most = session.dialect(self.table).most_tuples(wanted.columns.len()).min(LOOKUP);
        for tuples in wanted.tuples.chunks(most) {
            let condition = session.dialect(self.table).among(&Among { tuples, ..wanted });
            self.run(session, Some(wanted.columns), condition, visit).await?;
        }
        Ok(())
    }

    /// The rows with these values, which were read from the same columns.
    pub async fn having(
        &self,
        session: &mut Sessions<'_>,
        columns: &[ColumnId],
        tuples: &[Vec<Value>],
        visit: Visit<'_>,
    ) -> Result<()> {
        self.among(session, Among::values(self.table, columns, tuples), visit).await
    }

    /// The rows with these identities.
    pub async fn rows(
        &self,
        session: &mut Sessions<'_>,
        keys: &[Key],
        visit: Visit<'_>,
    ) -> Result<()> {
        for keys in keys.chunks(LOOKUP) {
            let tuples: Vec<_> = keys.iter().map(Key::values).collect();
            self.having(session, &self.table.identity, &tuples, visit).await?;
        }
        Ok(())
    }

    /// Every row with one of these identities, collected.
    pub async fn collect(
        &self,
        session: &mut Sessions<'_>,
        keys: &[Key],
    ) -> Result<Vec<Vec<Value>>> {
        let mut rows = Vec::new();
        self.rows(session, keys, &mut |row| {
            rows.push(row);
            Ok(())
        })
        .await?;
        Ok(rows)
    }

    /// [`Self::having`], collected.
    pub async fn collect_having(
        &self,
        session: &mut Sessions<'_>,
        columns: &[ColumnId],
        tuples: &[Vec<Value>],
    ) -> Result<Vec<Vec<Value>>> {
        let mut rows = Vec::new();
        self.having(session, columns, tuples, &mut |row| {
            rows.push(row);
            Ok(())
        })
        .await?;
        Ok(rows)
    }

    /// At least the rows whose `columns` equal one of `values` of `target`. A [`Matcher`] decides.
    pub async fn pointing(
        &self,
        session: &mut Sessions<'_>,
        plan: &Plan,
        target: &Target,
        columns: &[ColumnId],
        values: &[Vec<Value>],
        visit: Visit<'_>,
    ) -> Result<()> {
        let table = self.table;
        for values in values.chunks(LOOKUP) {
            let (tuples, compare) = spelt(plan, table, target, columns, values);
            self.among(session, Among { table, columns, tuples: &tuples, compare }, visit).await?;
        }
        Ok(())
    }

    /// Every row, a range at a time. A `host` can stop it between two.
    pub async fn all(
        &self,
        session: &mut Sessions<'_>,
        host: Option<&dyn Host>,
        visit: Visit<'_>,
    ) -> Result<()> {
        let (mut ranges, read) = (TableRanges::new(self.table), self.for_ranges(session));
        while let Some(range) = ranges.next_unless_stopped(session, host).await? {
            read.matching(session, range, visit).await?;
        }
        Ok(())
    }

    /// The same read, for whole ranges of the table.
    pub fn for_ranges(&self, session: &Sessions) -> Self {
        let mut read = self.clone();
        // To number copies would sort the whole table. Whoever asks for the first gets them all.
        let copy = session.dialect(self.table).copy_number(self.table);
        if let Some(at) = self.columns.iter().position(|column| Some(*column) == copy) {
            read.select[at] = sql!["1"];
        }
        read
    }
}
