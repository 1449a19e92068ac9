//! Connections to the state, and its transactions.

use std::sync::PoisonError;

use oblivio_core::value::Value;
use oblivio_db::{Connection, Sql, sql};

use super::store::PATIENCE;
use super::{State, broken};
use crate::case::Milestone;
use crate::environment::Notice;
use crate::error::Result;

/// The most rows in one statement, well within every database's limit on parameters.
pub(super) const ROWS_AT_ONCE: usize = 500;

pub(super) type Rows = Vec<Vec<Value>>;

/// A write transaction. If it is dropped, its connection goes with it, which rolls it back.
pub(crate) struct Transaction<'a> {
    pub(super) state: &'a State,
    connection: Connection,
    /// What gives the connection its usual settings back.
    reset: Option<&'static str>,
    /// What to log once it has committed.
    pub(super) notices: Vec<Notice>,
    /// What to count then.
    pub(super) milestones: Vec<Milestone>,
}

impl State {
    pub(super) async fn connection(&self) -> Result<Connection> {
        let idle = {
            let mut idle = self.idle.lock().unwrap_or_else(PoisonError::into_inner);
            idle.retain(|connection| !connection.is_suspect());
            idle.pop()
        };
        match idle {
            Some(connection) => Ok(connection),
            None => Connection::open(self.store.address()).await.map_err(broken),
        }
    }

    pub(super) fn give_back(&self, connection: Connection) {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner).push(connection);
    }

    pub async fn close(&self) {
        let idle = std::mem::take(&mut *self.idle.lock().unwrap_or_else(PoisonError::into_inner));
        for connection in idle {
            connection.close().await;
        }
    }

    /// Runs `work`, and then closes the connections whatever its result.
    pub async fn close_after<T>(&self, work: impl Future<Output = T>) -> T {
        let result = work.await;
        self.close().await;
        result
    }

    pub(super) async fn read(&self, query: Sql) -> Result<Rows> {
        let mut connection = self.connection().await?;
        let mut session = connection.session();
        let rows = session.rows(query).await.map_err(broken)?;
        session.end_read().await.map_err(broken)?;
        self.give_back(connection);
        Ok(rows)
    }

    /// How far the clock of the state's server is ahead of this machine's. `None` for a file.
    pub async fn clock_offset(&self) -> Result<Option<jiff::SignedDuration>> {
        let mut connection = self.connection().await?;
        let offset = connection.session().clock_offset().await.map_err(broken)?;
        self.give_back(connection);
        Ok(offset)
    }

    /// Runs a query over the table `asked`, which holds `digests`, in one round trip.
    pub(super) async fn read_by_digests(
        &self,
        query: &'static str,
        digests: &[[u8; 32]],
    ) -> Result<Rows> {
        let mut connection = self.connection().await?;
        let rows = connection.session().read_by_digests(query, digests).await.map_err(broken)?;
        self.give_back(connection);
        Ok(rows)
    }

    /// The rows of `head IN (values) tail`.
    pub(super) async fn read_among(
        &self,
        head: impl Into<Sql>,
        values: &[Value],
        tail: &str,
    ) -> Result<Rows> {
        let mut rows = Vec::new();
        for query in among(head, values, tail) {
            rows.extend(self.read(query).await?);
        }
        Ok(rows)
    }

    pub async fn begin(&self) -> Result<Transaction<'_>> {
        self.begin_on(self.connection().await?, None).await
    }

    /// The same, but a power cut may undo the commit until a later transaction has committed.
    pub async fn begin_unsynced(&self) -> Result<Transaction<'_>> {
        let mut connection = self.connection().await?;
        if let Some(statement) = self.store.set_synced(false) {
            connection.session().script(statement).await.map_err(broken)?;
        }
        self.begin_on(connection, self.store.set_synced(true)).await
    }

    async fn begin_on(
        &self,
        mut connection: Connection,
        reset: Option<&'static str>,
    ) -> Result<Transaction<'_>> {
        connection.session().begin(PATIENCE).await.map_err(broken)?;
        let (notices, milestones) = Default::default();
        Ok(Transaction { state: self, connection, reset, notices, milestones })
    }

    /// Runs the statements in one transaction, and returns all their rows.
    pub(super) async fn write(&self, statements: Vec<Sql>) -> Result<Rows> {
        if statements.is_empty() {
            return Ok(Vec::new());
        }
        let mut transaction = self.begin().await?;
        let rows = transaction.run(statements).await?;
        transaction.commit().await.map(|()| rows)
    }
}

impl Transaction<'_> {
    /// Runs the statements, and returns all their rows.
    pub(super) async fn run(&mut self, statements: Vec<Sql>) -> Result<Rows> {
        let mut rows = Vec::new();
        for statement in statements {
            rows.extend(self.connection.resume().rows(statement).await.map_err(broken)?);
        }
        Ok(rows)
    }

    pub(super) async fn script(&mut self, statements: &str) -> Result<()> {
        self.connection.resume().script(statements).await.map_err(broken)
    }

    pub async fn commit(mut self) -> Result<()> {
        let env = &self.state.settings.env;
        env.fault_point("before the state's commit")?;
        self.connection.resume().commit().await.map_err(broken)?;
        if let Some(statement) = self.reset {
            self.connection.session().script(statement).await.map_err(broken)?;
        }
        self.state.give_back(self.connection);
        for milestone in self.milestones {
            let mut counts = self.state.milestones.lock().unwrap_or_else(PoisonError::into_inner);
            *counts.entry(milestone).or_default() += 1;
        }
        self.notices.iter().for_each(|notice| (env.logger)(notice));
        env.fault_point("after the state's commit")
    }
}

/// `head IN (values) tail`, in as many statements as it takes.
pub(super) fn among(head: impl Into<Sql>, values: &[Value], tail: &str) -> Vec<Sql> {
    let head = head.into();
    let statement = |values: &[Value]| {
        sql![head.clone(), " IN (", Sql::list(values.iter().cloned()), ") ", tail]
    };
    values.chunks(ROWS_AT_ONCE).map(statement).collect()
}

/// `INSERT INTO table VALUES (...), ... tail`, in as many statements as it takes.
pub(super) fn inserts(table: &str, rows: Rows, tail: &str) -> Vec<Sql> {
    let row = |row: &Vec<Value>| sql!["(", Sql::list(row.iter().cloned()), ")"];
    let statement = |rows: &[Vec<Value>]| {
        sql!["INSERT INTO ", table, " VALUES ", Sql::list(rows.iter().map(row)), " ", tail]
    };
    rows.chunks(ROWS_AT_ONCE).map(statement).collect()
}
