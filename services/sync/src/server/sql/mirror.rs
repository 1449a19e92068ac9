//! The application's own tables, kept in step in the transaction that writes a row.

use std::collections::HashSet;

use oblivio_service_db::{DbTransaction, values};
use serde::{Deserialize, Serialize};

use super::rows::columns;
use super::tables;
use crate::protocol::{Code, Row};
use crate::schema::{Kind, Schema, check_name};
use crate::server::error::{Error, Result};
use crate::server::storage::{Stored, Write};

/// One of the application's tables that has a row for each row of a synced table.
///
/// A change that breaks one of its constraints is rejected. Give a mirror after those it points at.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Mirror {
    table: String,
    into: String,
    id: String,
    owner: Option<String>,
    flag: Option<String>,
    /// Each field, and its column.
    fields: Vec<(String, String)>,
    /// The columns of the fields that hold JSON, and of those that name a user.
    #[serde(skip)]
    kinds: Kinds,
}

#[derive(Clone, Debug, Default)]
struct Kinds {
    json: Vec<String>,
    users: Vec<String>,
}

/// They follow from the schema, and are no part of what is stored of a mirror.
impl PartialEq for Kinds {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Operation {
    /// Never over a row that is there: that would be the application's own, or have another spelling of the id.
    Insert,
    Overwrite,
    Delete,
}

impl Mirror {
    /// Keeps the synced `table` in the application's table `into`, whose unique column `id` gets the row's id.
    pub fn new(table: impl Into<String>, into: impl Into<String>) -> Self {
        let (owner, flag, fields, kinds) = Default::default();
        Self {
            table: table.into(),
            into: into.into(),
            id: "id".to_owned(),
            owner,
            flag,
            fields,
            kinds,
        }
    }

    /// Names another column for the row's id.
    #[must_use]
    pub fn id(self, column: impl Into<String>) -> Self {
        Self { id: column.into(), ..self }
    }

    /// Names the column for the user whose row it is. A private table's mirror needs one, with an index.
    #[must_use]
    pub fn owner(self, column: impl Into<String>) -> Self {
        Self { owner: Some(column.into()), ..self }
    }

    /// Keeps a field in the column of its name.
    #[must_use]
    pub fn field(self, field: &str) -> Self {
        self.field_as(field, field)
    }

    /// Keeps a field in a column. If it names a user, the column must take NULL and needs an index.
    #[must_use]
    pub fn field_as(mut self, field: impl Into<String>, column: impl Into<String>) -> Self {
        self.fields.push((field.into(), column.into()));
        self
    }

    /// Sets this boolean column instead of deleting a row. Deleting its owner or purging its space
    /// deletes it all the same.
    #[must_use]
    pub fn flag_deletes(self, column: impl Into<String>) -> Self {
        Self { flag: Some(column.into()), ..self }
    }

    pub(super) fn mirrors(&self, table: &str) -> bool {
        self.table == table
    }

    /// Whether the two would write the same rows, or for the same rows.
    pub(super) fn overlaps(&self, other: &Self) -> bool {
        self.table == other.table || self.into.eq_ignore_ascii_case(&other.into)
    }

    fn columns(&self) -> impl Iterator<Item = &String> {
        let fields = self.fields.iter().map(|(_, column)| column);
        [&self.id].into_iter().chain(&self.owner).chain(&self.flag).chain(fields)
    }

    fn setup_error(&self, flaw: impl std::fmt::Display) -> Error {
        Error::Setup(format!("in the mirror of `{}`: {flaw}", self.table))
    }

    /// Checks it against the schema and the database.
    pub(super) async fn prepare(
        &mut self,
        db: &mut DbTransaction<'_>,
        schema: &Schema,
    ) -> Result<()> {
        let table = schema.table(&self.table).map_err(|flaw| self.setup_error(flaw))?;
        self.into
            .splitn(2, '.')
            .try_for_each(|name| check_name("a table", name))
            .map_err(|flaw| self.setup_error(flaw))?;
        let mut seen = HashSet::new();
        for column in self.columns() {
            check_name("a column", column).map_err(|flaw| self.setup_error(flaw))?;
            if !seen.insert(column) {
                return Err(self.setup_error(format!("the column `{column}` is named twice")));
            }
        }
        match (&table.space, &self.owner) {
            (None, None) => {
                return Err(self.setup_error("its rows are private, so name their `owner` column"));
            }
            (Some(_), Some(_)) => {
                return Err(self.setup_error("its rows are shared, so they have no `owner`"));
            }
            _ => {}
        }
        let marked = tables::marked(db).await?.remove(&self.table).unwrap_or_default();
        for (field, column) in &self.fields {
            match table.kind_of(field) {
                None => return Err(self.setup_error(format!("the schema has no field `{field}`"))),
                Some(Kind::Json) => self.kinds.json.push(column.clone()),
                Some(Kind::User) => self.kinds.users.push(column.clone()),
                Some(_) if marked.contains(field) => self.kinds.users.push(column.clone()),
                Some(_) => {}
            }
        }
        let statement = self.statement(db, Operation::Overwrite);
        db.run(&statement, &values!["[]"]).await.map(drop).map_err(Error::from).map_err(|error| {
            self.setup_error(format!(
                "`{}` needs these columns, and a unique `{}`: {error}",
                self.into, self.id
            ))
        })
    }

    /// Its lines of the policy's `[rules]`.
    pub(super) fn rules(&self) -> String {
        let rule = |column, action| format!("\"{}\".{column} = \"{action} @subject\"\n", self.into);
        let owner = self.owner.iter().map(|column| rule(column, "delete"));
        owner.chain(self.kinds.users.iter().map(|column| rule(column, "detach"))).collect()
    }

    /// Its line of the policy's `[export]`.
    pub(super) fn export(&self) -> String {
        format!("\"{}\" = \"it is a copy of synced rows\"\n", self.into)
    }

    fn quoted(&self) -> String {
        format!("\"{}\"", self.into.replace('.', "\".\""))
    }

    /// Its one value is a JSON array of rows, which the database turns into the columns' own types.
    fn statement(&self, db: &DbTransaction<'_>, operation: Operation) -> String {
        let (into, id, is_postgres) = (self.quoted(), &self.id, db.is_postgres());
        let cell = |column: &String| match is_postgres {
            true => format!("\"{column}\""),
            false if self.kinds.json.contains(column) => {
                format!("nullif(value -> '$.{column}', 'null')")
            }
            false => format!("value ->> '$.{column}'"),
        };
        let given = match is_postgres {
            true => format!("jsonb_populate_recordset(NULL::{into}, ?::jsonb)"),
            false => "json_each(?)".to_owned(),
        };
        if operation == Operation::Delete {
            let those = format!("\"{id}\" IN (SELECT {} FROM {given})", cell(id));
            return match &self.flag {
                Some(flag) => format!("UPDATE {into} SET \"{flag}\" = true WHERE {those}"),
                None => format!("DELETE FROM {into} WHERE {those}"),
            };
        }
        let list =
            |item: &dyn Fn(&String) -> String| Vec::from_iter(self.columns().map(item)).join(", ");
        let (names, cells) = (list(&|column| format!("\"{column}\"")), list(&cell));
        let insert = format!("INSERT INTO {into} ({names}) SELECT {cells} FROM {given} WHERE true");
        let set = list(&|column| format!("\"{column}\" = excluded.\"{column}\""));
        match operation {
            Operation::Insert => insert,
            _ => format!("{insert} ON CONFLICT (\"{id}\") DO UPDATE SET {set}"),
        }
    }

    async fn apply(
        &self,
        db: &mut DbTransaction<'_>,
        operation: Operation,
        rows: &[&Stored],
    ) -> Result<()> {
        let cells = |row: &&Stored| {
            let mut cells = Row::from_iter([(self.id.clone(), row.id.as_str().into())]);
            if operation != Operation::Delete {
                let value = |field| row.fields.get(field).cloned().unwrap_or_default();
                cells.extend(
                    self.owner.clone().map(|column| (column, columns(&row.scope).0.into())),
                );
                cells.extend(self.flag.clone().map(|column| (column, false.into())));
                cells.extend(
                    self.fields.iter().map(|(field, column)| (column.clone(), value(field))),
                );
            }
            cells
        };
        let json = serde_json::to_string(&Vec::from_iter(rows.iter().map(cells)))?;
        match db.run(&self.statement(db, operation), &values![&json]).await {
            // The database's own words could show another user's row.
            Err(error) if is_data_error(&error, db.is_postgres()) => Err(Error::rejected(
                Code::Refused,
                format!("this breaks a constraint that the application has on `{}`", self.table),
            )),
            result => Ok(result.map(drop)?),
        }
    }

    /// Writes rows that were there before the mirror was.
    pub(super) async fn fill(&self, db: &mut DbTransaction<'_>, rows: &[&Stored]) -> Result<()> {
        self.apply(db, Operation::Overwrite, rows).await.map_err(|error| match error {
            Error::Rejected(_) => self.setup_error(format!(
                "a row that is already stored breaks a constraint of `{}`",
                self.into
            )),
            error => error,
        })
    }

    /// Deletes the rows of a space, flagged ones too.
    pub(super) async fn purge(&self, db: &mut DbTransaction<'_>, space: &str) -> Result<()> {
        // Without a flag a deleted row has left the mirror, and what is in its place is another's.
        let select = "SELECT item FROM oblivio_sync_rows
                      WHERE owner = '' AND space = ? AND deleted <= ? AND tbl || '' = ?";
        let is_flagged = i64::from(self.flag.is_some());
        let ids: Vec<(String,)> = db.all(select, &values![space, is_flagged, &self.table]).await?;
        let rows = Vec::from_iter(ids.into_iter().map(|(id,)| Stored { id, ..Stored::default() }));
        Self { flag: None, ..self.clone() }
            .apply(db, Operation::Delete, &Vec::from_iter(&rows))
            .await
    }
}

/// Repeats the writes in the mirrors, in their order, with one statement for each run of alike ones.
pub(super) async fn apply_all(
    db: &mut DbTransaction<'_>,
    mirrors: &[Mirror],
    writes: &[Write],
) -> Result<()> {
    let mut runs: Vec<(&Mirror, Operation, Vec<&Stored>)> = Vec::new();
    for Write { before, after, .. } in writes {
        let Some(mirror) = mirrors.iter().find(|mirror| mirror.mirrors(&after.table)) else {
            continue;
        };
        let operation = match before {
            _ if after.is_deleted => Operation::Delete,
            Some(_) => Operation::Overwrite,
            None => Operation::Insert,
        };
        match runs.last_mut() {
            // No statement may write a row twice.
            Some((last, alike, rows))
                if last.mirrors(&after.table)
                    && *alike == operation
                    && rows.iter().all(|row| row.id != after.id) =>
            {
                rows.push(after)
            }
            _ => runs.push((mirror, operation, vec![after])),
        }
    }
    for (mirror, operation, rows) in runs {
        mirror.apply(db, operation, &rows).await?;
    }
    Ok(())
}

/// Whether the same values would fail again: a constraint, a type, a size or a trigger's refusal.
fn is_data_error(error: &sqlx::Error, is_postgres: bool) -> bool {
    let code = error.as_database_error().and_then(|error| error.code()).unwrap_or_default();
    match is_postgres {
        true => ["22", "23", "54", "P0001"].iter().any(|class| code.starts_with(class)),
        // SQLITE_TOOBIG, SQLITE_CONSTRAINT and SQLITE_MISMATCH.
        false => code.parse::<u32>().is_ok_and(|code| (18..=20).contains(&(code & 0xff))),
    }
}
