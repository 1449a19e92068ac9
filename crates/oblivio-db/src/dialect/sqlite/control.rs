//! Transactions, the server and errors, for SQLite.

use std::time::Duration;

use oblivio_core::policy::Fragment;
use oblivio_core::schema::{ColumnId, Table};
use oblivio_core::value::Value;

use super::Sqlite;
use crate::dialect::control::{Diagnostics, ServerQueries, Transactions};
use crate::dialect::statements::Names;
use crate::error::{Error, ErrorKind, LOCKED, READ_ONLY, TRIGGER_REFUSED};
use crate::link::DatabaseError;
use crate::statement::{Param, Sql};

fn literal(param: &Param) -> String {
    match param {
        Param::One(Value::Int(number)) => format!("({number})"),
        Param::One(Value::Real(number)) if number.is_infinite() => {
            format!("({}e999)", number.signum())
        }
        Param::One(Value::Real(number)) if !number.is_nan() => format!("({number:?})"),
        // SQLite stops reading a statement at a NUL.
        Param::One(Value::Text(text)) => {
            format!("('{}')", text.replace('\'', "''").replace('\0', "' || char(0) || '"))
        }
        Param::One(Value::Blob(bytes)) => format!("X'{}'", hex::encode(bytes)),
        _ => "NULL".to_owned(),
    }
}

impl Transactions for Sqlite {
    fn render(&self, sql: Sql) -> (String, Vec<Param>) {
        // Numbered placeholders are looked up in a list, which is quadratic in a batch.
        sql.render(|_, _| "?".to_owned())
    }

    fn with_literals(&self, sql: Sql) -> String {
        sql.render(|_, param| literal(param)).0
    }

    fn begin(&self, write: bool, lock_timeout: Duration, _: Option<&str>) -> String {
        let how = if write { " IMMEDIATE" } else { "" };
        format!("PRAGMA busy_timeout = {}; BEGIN{how}", lock_timeout.as_millis())
    }

    fn join(&self) -> &'static str {
        // The caller may enforce foreign keys, and rows in a circle satisfy them only together.
        "PRAGMA secure_delete = ON; SAVEPOINT oblivio; PRAGMA defer_foreign_keys = ON"
    }

    fn is_read_only(&self) -> &'static str {
        "PRAGMA user_version = 0"
    }

    fn lock(&self) -> &'static str {
        ""
    }

    fn has_one_writer(&self) -> bool {
        true
    }
}

impl ServerQueries for Sqlite {
    fn identity(&self) -> &'static str {
        "SELECT '', '', file FROM pragma_database_list WHERE name = 'main'"
    }

    fn others_commits(&self) -> Option<&'static str> {
        Some(
            "SELECT data_version FROM pragma_data_version, pragma_journal_mode WHERE journal_mode = 'wal'",
        )
    }

    fn schema_stamp(&self) -> &'static str {
        "PRAGMA schema_version"
    }

    fn catalogue_stamp(&self) -> Option<&'static str> {
        // After a rollback, one number of `schema_version` can stand for another schema.
        Some("SELECT group_concat(sql) FROM sqlite_master")
    }
}

impl Diagnostics for Sqlite {
    fn explain(&self, error: &DatabaseError) -> Error {
        const CONSTRAINT_TRIGGER: u32 = 1811;
        let code = error.code.parse::<u32>().unwrap_or_default();
        // Apart from a trigger's and a JSON function's, SQLite's messages hold only names.
        let words = error.message.as_str();
        match code & 0xff {
            _ if code == CONSTRAINT_TRIGGER => Error::new(ErrorKind::Trigger, TRIGGER_REFUSED),
            1 if words.contains("JSON") => {
                Error::new(ErrorKind::BadValue, "a condition met malformed JSON")
            }
            1 => Error::new(ErrorKind::Statement, words),
            5 | 6 => Error::new(ErrorKind::Busy, LOCKED),
            8 => Error::failed(READ_ONLY),
            14 => {
                Error::failed("the file or its folder may not be opened; check their permissions")
            }
            26 => Error::input("the file is not an SQLite database, or is encrypted"),
            _ => Error::failed(words),
        }
    }

    fn strictly(&self, fragment: &Fragment) -> String {
        // A name in double quotes that means nothing is silently taken for a string.
        match fragment.sql().contains("\"\"") || fragment.sql().contains('`') {
            true => fragment.sql().to_owned(),
            false => fragment.sql_quoted_with("`"),
        }
    }

    fn create_index(&self, table: &Table, columns: &[ColumnId]) -> String {
        let names: Vec<_> = columns.iter().map(|c| table.columns[*c].name.as_str()).collect();
        let index = self.quote(&format!("{}_by_{}", table.name, names.join("_")));
        let quoted: Vec<_> = names.iter().map(|name| self.quote(name)).collect();
        format!("CREATE INDEX {index} ON {} ({});", self.table(table), quoted.join(", "))
    }

    fn explains_triggers(&self) -> bool {
        true
    }
}
