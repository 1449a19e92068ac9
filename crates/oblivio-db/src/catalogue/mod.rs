//! Reads a database's tables, columns, keys and rights into a [`Schema`].

mod mysql;
mod postgres;
pub(crate) mod sqlite;

use futures_util::future::BoxFuture;
use oblivio_core::schema::{MAIN, Schema};

use crate::error::{Error, Result};
use crate::link::DatabaseKind;
use crate::session::Session;

impl Session<'_> {
    /// Reads the catalogue.
    pub fn catalogue(&mut self) -> BoxFuture<'_, Result<Schema>> {
        Box::pin(async move {
            let stamp = self.schema_stamp().await;
            let schema = match self.kind() {
                DatabaseKind::Sqlite => sqlite::catalogue(self).await,
                DatabaseKind::Postgres => postgres::catalogue(self).await,
                DatabaseKind::MySql => mysql::catalogue(self).await,
            };
            self.end_read().await?;
            let schema = stamp.and_then(|stamp| {
                let mut schema = schema?;
                schema.databases[MAIN].stamp = stamp;
                Ok(schema)
            });
            schema
                .map_err(|error| Error::new(error.kind, format!("cannot read the schema: {error}")))
        })
    }
}
