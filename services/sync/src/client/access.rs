//! Reading and writing, none of which needs the server.

use serde_json::Value;

use super::Client;
use super::error::{Error, Result};
use super::store::{CheckedChange, Keys, Location};
use crate::Row;
use crate::protocol::{Change, Code};

/// A change that the server did not apply, and that was undone here.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Rejected {
    /// The change, with its table and id.
    pub change: Change,
    /// The cause, for a program.
    pub code: Code,
    /// The cause, for a person.
    pub reason: String,
}

impl Client {
    /// The row as the server last gave it, with this device's changes laid over it.
    pub async fn get(&self, table: &str, id: &str) -> Result<Option<Row>> {
        let location = self.location_of(table)?;
        self.store().await?.get(location, table, id).await
    }

    /// Every row of a table with its id, in the order of the ids' bytes.
    pub async fn list(&self, table: &str) -> Result<Vec<(String, Row)>> {
        self.list_after(table, "", usize::MAX).await
    }

    /// Up to `limit` rows whose ids come after `after`. The first page comes after `""`.
    pub async fn list_after(
        &self,
        table: &str,
        after: &str,
        limit: usize,
    ) -> Result<Vec<(String, Row)>> {
        let location = self.location_of(table)?;
        self.store().await?.list(location, table, after, limit).await
    }

    /// Sets the members of the JSON object `fields`, and makes the row if it is new.
    pub async fn set(&self, table: &str, id: &str, fields: Value) -> Result<()> {
        self.write([Change::set(table, id, fields)]).await
    }

    /// Deletes a row. In a synced table its id cannot be used again.
    pub async fn delete(&self, table: &str, id: &str) -> Result<()> {
        self.write([Change::delete(table, id)]).await
    }

    /// Makes all of these changes here, or none. The server judges each by itself.
    pub async fn write(&self, changes: impl IntoIterator<Item = Change>) -> Result<()> {
        let writes: Vec<_> =
            changes.into_iter().map(|change| self.check(change)).collect::<Result<_>>()?;
        let epoch = self.epoch();
        self.detached(|client| async move {
            let mut store = client.store_in(epoch).await?;
            let keys = store.write(writes).await?;
            client.announce(&mut store, keys).await
        })
        .await
    }

    /// The changes that the server rejected, oldest first. Each stays until it is dismissed.
    pub async fn rejected(&self) -> Result<Vec<Rejected>> {
        self.store().await?.reports().await
    }

    /// Forgets a report, once the user has seen it.
    pub async fn dismiss(&self, rejected: &Rejected) -> Result<()> {
        let (seq, epoch) = (rejected.change.seq, self.epoch());
        self.detached(|client| async move {
            let mut store = client.store_in(epoch).await?;
            store.dismiss(seq).await?;
            client.announce(&mut store, Keys::new()).await
        })
        .await
    }

    fn location_of(&self, table: &str) -> Result<Location> {
        match self.0.local.table(table) {
            Ok(_) => Ok(Location::Local),
            Err(_) => self.0.schema.table(table).map(|_| Location::Synced).map_err(Error::Invalid),
        }
    }

    fn check(&self, change: Change) -> Result<CheckedChange> {
        let location = self.location_of(&change.table)?;
        let schema = if location == Location::Local { &self.0.local } else { &self.0.schema };
        let table = schema.check(&change).map_err(Error::Invalid)?;
        let has = |field: &str| change.set.as_ref().is_some_and(|set| set.contains_key(field));
        let lacks_space =
            table.space.as_ref().is_some_and(|(_, by)| table.kind_of(by).is_some() && !has(by));
        Ok(CheckedChange { location, can_create: !lacks_space, change })
    }
}
