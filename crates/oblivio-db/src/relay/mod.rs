//! A [`Link`] to a transaction that belongs to another program's driver, which is handed each
//! statement to run.
//!
//! Drivers differ in their placeholders, in the types that they guess, and in whether a row is a list
//! or a map. So a statement has no parameters, and its columns have plain types and distinct names.

mod outline;

use futures_util::future::BoxFuture;
use oblivio_core::value::Value;

use self::outline::Outline;
use crate::dialect::mysql::cell_of_bytes;
use crate::error::Error;
use crate::link::{DatabaseKind, Link, LinkError, Request, Visit};
use crate::session::{RELEASE, SAVEPOINT};

/// One statement for the other program to run.
#[derive(Debug)]
#[non_exhaustive]
pub struct Relayed {
    /// It has no placeholders.
    pub sql: String,
    /// Whether it gives rows. If not, the number of rows that it changed is wanted.
    pub returns_rows: bool,
    /// Whether it sets the savepoint `oblivio`. The other program then releases that when the call
    /// has succeeded, or rolls back to it first, so that no failure of this one leaves half the work.
    pub joins: bool,
}

/// What a statement gave.
#[derive(Debug)]
pub enum RelayedResult {
    /// Its rows.
    Rows(Vec<Vec<Value>>),
    /// How many rows it changed.
    Changed(u64),
}

/// Runs statements in the other program's transaction.
pub trait Relay: Send + Sync {
    /// Runs one.
    fn run(&mut self, statement: Relayed) -> BoxFuture<'_, Result<RelayedResult, LinkError>>;
}

/// A transaction that is reached through a [`Relay`].
pub struct RelayLink {
    kind: DatabaseKind,
    relay: Box<dyn Relay>,
}

impl RelayLink {
    /// A link to a transaction on this kind of database.
    pub fn new(kind: DatabaseKind, relay: impl Relay + 'static) -> Self {
        Self { kind, relay: Box::new(relay) }
    }

    async fn succeeds(&mut self, sql: &str) -> Result<bool, LinkError> {
        let statement = Relayed { sql: sql.to_owned(), returns_rows: false, joins: false };
        match self.relay.run(statement).await {
            Err(LinkError::Database(_)) => Ok(false),
            result => result.map(|_| true),
        }
    }

    /// SQLite and MySQL take a savepoint outside a transaction too, and would then commit the work.
    async fn is_in_transaction(&mut self) -> Result<bool, LinkError> {
        Ok(match self.kind {
            DatabaseKind::Sqlite => {
                !(self.succeeds("BEGIN").await? && self.succeeds("ROLLBACK").await?)
            }
            DatabaseKind::MySql => {
                self.succeeds("SAVEPOINT oblivio_probe").await?
                    && self.succeeds("RELEASE SAVEPOINT oblivio_probe").await?
            }
            DatabaseKind::Postgres => true,
        })
    }

    async fn run_one(&mut self, text: &str, visit: Visit<'_>) -> Result<u64, LinkError> {
        let no_transaction = || {
            Error::input(
                "the connection has no transaction open; begin one, and pass its own connection \
                 and not a pool",
            )
        };
        let joins = text == SAVEPOINT;
        if joins && !self.is_in_transaction().await? {
            return Err(no_transaction().into());
        }
        let outline = Outline::of(text);
        let sql = outline.with_plain_columns(self.kind == DatabaseKind::Sqlite);
        let statement = Relayed { sql, returns_rows: outline.returns_rows, joins };
        let rows = match self.relay.run(statement).await {
            Ok(RelayedResult::Changed(count)) => return Ok(count),
            Ok(RelayedResult::Rows(rows)) => rows,
            Err(LinkError::Database(error)) if error.code == "25P01" => {
                return Err(no_transaction().into());
            }
            Err(error) => return Err(error),
        };
        let count = rows.len() as u64;
        for row in rows {
            let cell = |cell| match cell {
                Value::Blob(bytes) if self.kind == DatabaseKind::MySql => cell_of_bytes(&bytes),
                cell => cell,
            };
            visit(row.into_iter().map(cell).collect())?;
        }
        Ok(count)
    }
}

impl Link for RelayLink {
    fn kind(&self) -> DatabaseKind {
        self.kind
    }

    fn takes_parameters(&self) -> bool {
        false
    }

    fn run<'a>(
        &'a mut self,
        request: Request,
        visit: Visit<'a>,
    ) -> BoxFuture<'a, Result<u64, LinkError>> {
        Box::pin(async move {
            let mut changed = 0;
            for text in outline::statements(&request.text).filter(|text| *text != RELEASE) {
                changed += self.run_one(text, visit).await?;
            }
            Ok(changed)
        })
    }
}
