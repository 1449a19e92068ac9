//! Questions about how far the database has come: a transaction, a replica, a migration.

use std::time::Duration;

use oblivio_core::plan::Plan;
use oblivio_core::value::Value;

use crate::error::{ErrorKind, Result};
use crate::read::Read;
use crate::session::Session;
use crate::{Sql, sql};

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

    /// What the open transaction is known by, for [`Session::has_ended`].
    pub async fn transaction_id(&mut self) -> Result<String> {
        self.text_of(self.dialect.transaction_id()).await
    }

    /// Whether another connection's write transaction, which locked the account that has `key`, has
    /// committed or rolled back.
    pub async fn has_ended(&mut self, transaction: &str, plan: &Plan, key: &Value) -> Result<bool> {
        let is_open = async {
            self.begin(Duration::from_millis(200)).await?;
            if let Some(query) = self.dialect.is_open(transaction) {
                return Ok(self.scalar(query).await?.is_true());
            }
            // Being let in to lock that row is the answer.
            let (table, column) = (plan.table(plan.subject.table), [plan.subject.key]);
            let read = Read::columns(self, table, &column).locking(true);
            read.having(self, &column, &[vec![key.clone()]], &mut |_| Ok(())).await.map(|()| false)
        };
        let is_open = match is_open.await {
            Err(error) if error.kind == ErrorKind::Busy => Ok(true),
            answer => answer,
        };
        self.rollback().await;
        is_open.map(|is_open| !is_open)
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
