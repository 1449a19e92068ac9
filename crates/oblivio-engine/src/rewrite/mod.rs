//! Changes to rows that stay. SQL writes what is the same for all of them, and the process works
//! out the rest: tokens, members of JSON, and references inside a cell.

mod assign;
mod outstanding;
mod overwritten;
mod update;

use std::collections::HashSet;

use oblivio_core::matching::Matcher;
use oblivio_core::plan::Write;
use oblivio_core::policy::Expr;
use oblivio_core::schema::{Column, ColumnId, Table};
use oblivio_core::token;
use oblivio_core::value::{Key, Value};
use oblivio_db::dialect::Dialect;
use oblivio_db::{Error, Result, Sessions, Sql, sql};

pub(crate) use self::assign::{Assignments, set_only};
pub(crate) use self::outstanding::Outstanding;
pub(crate) use self::overwritten::{NotedCells, cell_note, overwritten_note, unchanged_cells};
use crate::host::Host;
use crate::select::Read;

pub(crate) const TRIGGER_UNDID: &str =
    "a trigger or a rule undid it; change that to let Oblivio through";

/// Takes values out of the JSON or text in a column.
pub(crate) struct Removal<'a> {
    pub column: ColumnId,
    pub matcher: Matcher<'a, ()>,
    pub replacement: Option<Value>,
}

pub(crate) struct Rewrite<'a> {
    table: &'a Table,
    /// Whole columns that SQL can write.
    shared: Vec<Write>,
    /// Tokens and members.
    computed: Vec<Write>,
    removals: Vec<Removal<'a>>,
}

/// A row after an update: its identity before, and the columns that were asked for.
pub(crate) type Updated = (Option<Key>, Vec<Value>);

impl<'a> Rewrite<'a> {
    /// Of two writes to a whole column the first wins, and either wins over a member's.
    pub fn new(table: &'a Table, writes: &[Write]) -> Self {
        let mut this =
            Self { table, shared: Vec::new(), computed: Vec::new(), removals: Vec::new() };
        let (whole, members): (Vec<_>, Vec<_>) =
            writes.iter().partition(|write| write.member.is_none());
        for write in whole.into_iter().chain(members) {
            match (&write.value, &write.member) {
                _ if this.overwrites(write.column) => {}
                (Expr::Unique(_), _) | (_, Some(_)) => this.computed.push(write.clone()),
                _ => this.shared.push(write.clone()),
            }
        }
        this
    }

    pub fn remove(&mut self, removal: Removal<'a>) {
        if !self.overwrites(removal.column) {
            self.removals.push(removal);
        }
    }

    pub fn is_empty(&self) -> bool {
        self.shared.is_empty() && self.computed.is_empty() && self.removals.is_empty()
    }

    fn overwrites(&self, column: ColumnId) -> bool {
        self.shared.iter().chain(&self.computed).any(|w| w.column == column && w.member.is_none())
    }

    fn computed_columns(&self) -> Vec<ColumnId> {
        let removed = self.removals.iter().map(|removal| removal.column);
        let mut columns: Vec<_> =
            self.computed.iter().map(|write| write.column).chain(removed).collect();
        columns.sort_unstable();
        columns.dedup();
        columns
    }

    fn writes_any(&self, columns: &[ColumnId]) -> bool {
        let shared = self.shared.iter().map(|write| write.column);
        shared.chain(self.computed_columns()).any(|column| columns.contains(&column))
    }

    /// Whether SQL computes the new value of one of these columns.
    pub fn computes_any(&self, columns: &[ColumnId]) -> bool {
        self.shared
            .iter()
            .any(|write| matches!(write.value, Expr::Sql(_)) && columns.contains(&write.column))
    }

    /// With such a key, a row always gets the same token, and so is seen to have it.
    fn has_lasting_key(&self) -> bool {
        !self.table.key.is_empty() && !self.writes_any(&self.table.key)
    }

    /// Whether looking at a row cannot tell if this value was written to it.
    fn is_opaque(&self, write: &Write) -> bool {
        matches!(write.value, Expr::Sql(_))
            || (matches!(write.value, Expr::Unique(_)) && !self.has_lasting_key())
    }

    /// Whether a note is needed to tell that the rewrite was made.
    pub fn needs_note(&self) -> bool {
        self.shared.iter().chain(&self.computed).any(|write| self.is_opaque(write))
    }

    /// Selects a row's identity, its key, the computed columns, and SQL values for members.
    fn inputs(&self, session: &Sessions) -> Read<'a> {
        let columns =
            [&self.table.identity[..], &self.table.key, &self.computed_columns()].concat();
        let values = self.computed.iter().map(|write| match &write.value {
            Expr::Sql(value) => session.dialect(self.table).json_of(value.into()),
            _ => sql!["NULL"],
        });
        Read::columns(session, self.table, &columns).and(values)
    }

    /// The new value of each computed column, or NULL where it stays as it is.
    fn compute(&self, host: &dyn Host, row: &[Value], with_opaque: bool) -> Result<Vec<Value>> {
        let columns = self.computed_columns();
        let (identity, rest) = row.split_at(self.table.identity.len());
        let (key, rest) = rest.split_at(self.table.key.len());
        let (cells, values) = rest.split_at(columns.len());
        let seed = |write: &Write| {
            let place = Value::Text(self.table.place(&[write.column]));
            let once = Value::Blob(uuid::Uuid::new_v4().as_bytes().to_vec());
            let row = if self.has_lasting_key() {
                key.iter().chain(None)
            } else {
                identity.iter().chain(Some(&once))
            };
            host.keyed_digest(Key::of(row.chain([&place])).as_bytes())
        };
        let compute = |(column, old): (&ColumnId, &Value)| {
            let mut cell = old.clone();
            for (write, value) in
                self.computed.iter().zip(values).filter(|(w, _)| w.column == *column)
            {
                if with_opaque || !self.is_opaque(write) {
                    cell = self.assign(write, cell, value, &seed(write))?;
                }
            }
            cell = self.take_out(*column, cell);
            Ok(if cell == *old { Value::Null } else { cell })
        };
        columns.iter().zip(cells).map(compute).collect()
    }

    fn assign(
        &self,
        write: &Write,
        cell: Value,
        computed: &Value,
        entropy: &[u8; 32],
    ) -> Result<Value> {
        let token =
            |template, column| token::fill(template, column, entropy).unwrap_or(Value::Null);
        let Some(path) = &write.member else {
            let Expr::Unique(template) = &write.value else { return Ok(cell) };
            let token = token(template, &self.table.columns[write.column]);
            // A trigger may keep the column in one letter case.
            let is_there =
                cell.as_str().zip(token.as_str()).is_some_and(|(a, b)| a.eq_ignore_ascii_case(b));
            return Ok(if is_there { cell } else { token });
        };
        let json = match &write.value {
            Expr::Literal(value) => value.to_json().to_string(),
            Expr::Boolean(truth) => truth.to_string(),
            Expr::Unique(template) => token(template, &Column::default()).to_json().to_string(),
            Expr::Sql(_) => computed.as_str().unwrap_or("null").to_owned(),
        };
        let new = path.assign(&cell, &json).map_err(|why| {
            Error::failed(format!("{}; fix that row by hand", why.reason()))
                .during("overwrite", &self.table.place(&[write.column]))
        })?;
        Ok(new.unwrap_or(cell))
    }

    fn take_out(&self, column: ColumnId, mut cell: Value) -> Value {
        for Removal { matcher, replacement, .. } in
            self.removals.iter().filter(|r| r.column == column)
        {
            cell = matcher.detach(&cell, replacement.as_ref()).unwrap_or(cell);
        }
        cell
    }

    /// What would be left of a cell's own text.
    pub fn predict(&self, column: ColumnId, mut cell: Value) -> Result<Value> {
        if self.overwrites(column) {
            return Ok(Value::Null);
        }
        for write in self.computed.iter().filter(|write| write.column == column) {
            cell = self.assign(write, cell, &Value::Null, &[0; 32])?;
        }
        Ok(self.take_out(column, cell))
    }

    /// Those of the rows that lack some value. `noted` tells if one was rewritten before.
    pub async fn unwritten(
        &self,
        session: &mut Sessions<'_>,
        host: &dyn Host,
        keys: &[Key],
        noted: &(dyn Fn(&Key) -> bool + Sync),
    ) -> Result<HashSet<Key>> {
        let dialect = session.dialect(self.table);
        let holds = |write: &Write| {
            let cell = dialect.column(self.table, write.column);
            let value =
                dialect.expr(&write.value, &self.table.columns[write.column]).unwrap_or_default();
            match write.value {
                // Such a value may differ each time. A NULL in its place is from a restore.
                Expr::Sql(_) => sql!["(", cell, " IS NOT NULL OR ", value, " IS NULL)"],
                _ => dialect.same(cell, value, &self.table.columns[write.column]),
            }
        };
        let all_hold = Sql::join(self.shared.iter().map(holds).chain([sql!["true"]]), " AND ");
        let (mut unwritten, needs_note) = (HashSet::new(), self.needs_note());
        let read = self.inputs(session).and([Sql::flag(all_hold)]);
        read.rows(session, keys, &mut |row| {
            let key = Key::of(&row[..self.table.identity.len()]);
            let differs = self.compute(host, &row, false)?.iter().any(|new| !new.is_null());
            if differs || !row.last().is_some_and(Value::is_true) || (needs_note && !noted(&key)) {
                unwritten.insert(key);
            }
            Ok(())
        })
        .await?;
        Ok(unwritten)
    }

    /// Whether the rows get another identity.
    pub fn moves(&self, dialect: &dyn Dialect) -> bool {
        dialect.moves_rows(self.table) || self.writes_any(&self.table.identity)
    }
}
