//! A source inside a transaction that the application began, and will end.

use std::collections::HashSet;

use oblivio_core::value::Value;
use oblivio_db::{Address, Link, Session, Sessions};
use oblivio_engine::accounts::{self, Account};

use super::sql::SqlSource;
use super::{AccountSource, PlanHost};
use crate::error::{OrDatabase, Result};

impl<'c> SqlSource<'c> {
    /// Works from a savepoint, beside the sessions on other databases. With `address`, it fails for a
    /// connection to another kind of database.
    pub async fn join(
        lent: &'c mut dyn Link,
        address: Option<&'c Address>,
        others: Vec<Session<'c>>,
    ) -> Result<Self> {
        let session = match address {
            Some(address) => Session::join(lent, address).await,
            None => Session::join_any(lent).await,
        };
        session.map(|main| Self(Sessions::new(main, others))).or_database()
    }

    /// Lets go of all that it has read or locked in the other databases.
    pub async fn release_others(&mut self) {
        self.0.rollback_others().await;
    }

    /// Gives the transaction back: with the work if that succeeded, or else as it was.
    pub async fn leave<T>(self, result: Result<T>) -> Result<T> {
        let left = self.0.into_main().leave(result.is_ok()).await.or_database();
        result.and_then(|done| left.map(|()| done))
    }

    /// Which instance of a server the transaction is on, or which file.
    pub async fn instance(&mut self) -> Result<String> {
        self.0.main().instance().await.or_database()
    }

    /// A text that changes when the catalogue does, if the database has one.
    pub async fn catalogue_stamp(&mut self) -> Result<Option<String>> {
        self.0.main().catalogue_stamp().await.or_database()
    }

    /// The tables that need no cutting into ranges. It adds those that it finds.
    pub fn small_tables(&mut self) -> &mut HashSet<String> {
        self.0.small_tables.get_or_insert_default()
    }

    /// Whether the transaction cannot see what others have committed since it began.
    pub async fn is_bound_to_snapshot(&mut self) -> Result<bool> {
        self.0.main().is_bound_to_snapshot().await.or_database()
    }

    /// What [`AccountSource::transaction_outcome`] knows the transaction by.
    pub async fn transaction_id(&mut self) -> Result<String> {
        self.0.main().transaction_id().await.or_database()
    }

    /// Finds the account's row, and locks it until the application ends the transaction.
    pub async fn lock_account(
        &mut self,
        host: &dyn PlanHost,
        id: &Value,
    ) -> Result<Option<Account>> {
        let row = AccountSource::find(self, host, std::slice::from_ref(id)).await?.remove(0);
        if let Some(row) = &row {
            accounts::lock_spaces(&mut self.0, host.plan(), row).await.or_database()?;
        }
        accounts::lock(&mut self.0, host.plan(), row.as_ref().as_slice()).await.or_database()?;
        Ok(row)
    }
}
