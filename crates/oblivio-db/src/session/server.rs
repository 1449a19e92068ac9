//! Questions about how far the database has come: a transaction, a replica, a migration.

use std::time::Duration;

use oblivio_core::plan::Plan;
use oblivio_core::value::Value;

use crate::error::{ErrorKind, Result};
use crate::read::Read;
use crate::session::Session;
use crate::{Sql, sql};

/// What has become of a transaction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// It is still open.
    Open,
    /// Nothing of it counts.
    RolledBack,
    /// It has ended, and only the rows can tell what of it counts.
    Over,
}

impl Session<'_> {
    async fn scalar(&mut self, query: Sql) -> Result<Value> {
        Ok(self.rows(query).await?.into_iter().flatten().next().unwrap_or(Value::Null))
    }

    async fn text_of(&mut self, query: Option<&str>) -> Result<String> {
        match query {
            Some(query) => Ok(self.scalar(query.into()).await?.to_text()),
            None => Ok(String::new()),
        }
    }

    pub(crate) async fn stamp(&mut self) -> Result<String> {
        self.text_of(Some(self.dialect.stamp())).await
    }

    /// What the open transaction is known by, for [`Session::ending`].
    pub async fn transaction_id(&mut self) -> Result<String> {
        self.text_of(self.dialect.transaction_id()).await
    }

    /// What has become of another connection's write transaction, which locked the account that has `key`.
    pub async fn ending(&mut self, transaction: &str, plan: &Plan, key: &Value) -> Result<Ending> {
        let ending = async {
            self.begin(Duration::from_millis(200)).await?;
            if let Some(query) = self.dialect.transaction_status(transaction) {
                return Ok(match self.scalar(query).await?.as_str() {
                    Some("in progress") => Ending::Open,
                    Some("aborted") => Ending::RolledBack,
                    _ => Ending::Over,
                });
            }
            // Being let in to lock that row is the answer.
            let (table, column) = (plan.table(plan.subject.table), [plan.subject.key]);
            let read = Read::columns(self, table, &column).locking(true);
            read.having(self, &column, &[vec![key.clone()]], &mut |_| Ok(()))
                .await
                .map(|()| Ending::Over)
        };
        let ending = match ending.await {
            Err(error) if error.kind == ErrorKind::Busy => Ok(Ending::Open),
            answer => answer,
        };
        self.rollback().await;
        ending
    }

    /// How far the database has written, for [`Session::has_reached`]. `None` if it does not tell,
    /// as Aurora does not.
    pub async fn position(&mut self) -> Result<Option<String>> {
        let position = self.text_if_told(self.dialect.position().map(Into::into)).await?;
        self.rest().await.map(|()| position)
    }

    /// Whether this replica has caught up with `position`. `None` if it cannot tell.
    pub async fn has_reached(&mut self, position: Option<&str>) -> Result<Option<bool>> {
        let query = position.map(|position| self.dialect.has_reached(position));
        let reached = self.text_if_told(query).await?;
        self.rest().await.map(|()| reached.map(|flag| flag == "1"))
    }

    /// The rows of the accounts with the lowest keys, of which any replica has some.
    pub async fn first_accounts(&mut self, plan: &Plan) -> Result<Vec<Vec<Value>>> {
        let (table, dialect) = (plan.table(plan.subject.table), self.dialect);
        let cells = Sql::list(dialect.select(table, &Vec::from_iter(0..table.columns.len())));
        let key = dialect.column(table, plan.subject.key);
        let query =
            sql!["SELECT ", cells, " FROM ", dialect.table(table), " ORDER BY ", key, " LIMIT 20"];
        let rows = self.rows(query).await?;
        self.rest().await.map(|()| rows)
    }
}
