//! The server: plain functions, and a router that offers push and pull over HTTP.

mod apply;
mod cursor;
mod deletion;
mod error;
mod http;
mod notifier;
mod options;
mod pull;
mod sql;
pub mod storage;
mod write;

use std::sync::Arc;

pub use deletion::{Deletion, Record};
pub use error::{Error, Result};
pub use oblivio::{Connection, Timestamp};
pub use options::{Claim, Objection, Options, Touched};
pub use sql::{Mirror, Sql};
pub use storage::{Revision, Scope, Stored, Write};

use self::notifier::Notifier;
use self::storage::Storage;
use crate::schema::{Schema, check_id};

/// An application's synced rows. Clones are cheap, and any number of processes can have them open.
#[derive(Clone)]
pub struct Server(Arc<Inner>);

struct Inner {
    schema: Schema,
    storage: Box<dyn Storage>,
    options: Options,
    notifier: Notifier,
}

impl std::fmt::Debug for Server {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.debug_tuple("Server").field(&self.0.schema).finish()
    }
}

impl Server {
    /// Prepares the storage for the schema. [`Sql`] makes its tables.
    pub async fn open(schema: Schema, mut storage: impl Storage, options: Options) -> Result<Self> {
        storage.prepare(&schema).await?;
        let (storage, notifier) = (Box::new(storage), Notifier::default());
        Ok(Self(Arc::new(Inner { schema, storage, options, notifier })))
    }

    /// A row as it is now, whoever may read it, and even if it is deleted.
    pub async fn row(&self, table: &str, id: &str) -> Result<Option<Stored>> {
        self.check_row(table, id)?;
        self.0.storage.row(table, id).await
    }

    /// Up to 100 writes to a row, the latest first. For earlier ones, give the last one's version
    /// as `before`.
    pub async fn history(
        &self,
        table: &str,
        id: &str,
        before: Option<i64>,
    ) -> Result<Vec<Revision>> {
        self.check_row(table, id)?;
        self.0.storage.history(table, id, before.unwrap_or(i64::MAX)).await
    }

    /// The users in a space, such as `project:p1`.
    pub async fn members(&self, space: &str) -> Result<Vec<String>> {
        check_space(&self.0.schema, space)?;
        self.0.storage.members(space).await
    }

    /// The spaces that have no member and have not been [purged](Self::purge_space). It reads every space.
    pub async fn empty_spaces(&self) -> Result<Vec<String>> {
        self.0.storage.empty_spaces().await
    }

    /// Drops the history from before a time, and the last values of the rows deleted by then, in
    /// short transactions. A device that has not pulled since starts over. Returns how many entries went.
    pub async fn trim_history(&self, before: Timestamp) -> Result<u64> {
        self.0.storage.publish().await?;
        self.0.storage.trim(before).await
    }

    /// Makes every device start over. Call it once a backup is restored, before any device is
    /// served.
    pub async fn after_restore(&self) -> Result<()> {
        self.0.storage.renew_secret().await?;
        self.0.notifier.wake(None);
        Ok(())
    }

    /// Ends the pulls that wait, and closes the storage. For [`Sql`], that closes its pool.
    pub async fn close(&self) {
        self.stop_waiting();
        if let Err(error) = self.0.storage.close().await {
            self.log(&error);
        }
    }

    fn check_row(&self, table: &str, id: &str) -> Result<()> {
        self.0.schema.table(table).map_err(Error::Invalid)?;
        check_id(id).map_err(|flaw| Error::Invalid(format!("the row's id {flaw}")))
    }

    fn log(&self, error: &Error) {
        self.0.options.log.iter().for_each(|log| log(&error.to_string()));
    }
}

fn check_user(user: &str) -> Result<()> {
    check_id(user).map_err(|flaw| Error::Invalid(format!("the user's id {flaw}")))
}

fn check_space(schema: &Schema, space: &str) -> Result<()> {
    let (sort, key) = space.split_once(':').unwrap_or_default();
    if !schema.tables().any(|table| table.space.as_ref().is_some_and(|(known, _)| known == sort)) {
        return Err(Error::Invalid(
            "a space is named `SORT:ID`, as in `project:p1`, with a sort that the schema has"
                .into(),
        ));
    }
    check_id(key).map_err(|flaw| Error::Invalid(format!("the space's id {flaw}")))
}
