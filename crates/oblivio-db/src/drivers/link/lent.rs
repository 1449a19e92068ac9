//! A caller's sqlx connection, of whichever database.

use crate::link::Link;

/// A connection that has a transaction open. It is made from `&mut` a `sqlx` transaction.
#[derive(Debug)]
#[non_exhaustive]
pub enum LentConnection<'c> {
    /// To SQLite.
    Sqlite(&'c mut sqlx::SqliteConnection),
    /// To Postgres.
    Postgres(&'c mut sqlx::PgConnection),
    /// To MySQL or MariaDB.
    MySql(&'c mut sqlx::MySqlConnection),
}

impl<'c> From<&'c mut sqlx::Transaction<'_, sqlx::Sqlite>> for LentConnection<'c> {
    fn from(transaction: &'c mut sqlx::Transaction<'_, sqlx::Sqlite>) -> Self {
        Self::Sqlite(transaction)
    }
}

impl<'c> From<&'c mut sqlx::Transaction<'_, sqlx::Postgres>> for LentConnection<'c> {
    fn from(transaction: &'c mut sqlx::Transaction<'_, sqlx::Postgres>) -> Self {
        Self::Postgres(transaction)
    }
}

impl<'c> From<&'c mut sqlx::Transaction<'_, sqlx::MySql>> for LentConnection<'c> {
    fn from(transaction: &'c mut sqlx::Transaction<'_, sqlx::MySql>) -> Self {
        Self::MySql(transaction)
    }
}

impl<'c> LentConnection<'c> {
    #[doc(hidden)]
    pub fn into_link(self) -> &'c mut dyn Link {
        match self {
            Self::Sqlite(connection) => connection,
            Self::Postgres(connection) => connection,
            Self::MySql(connection) => connection,
        }
    }

    /// Lends it out for a while.
    pub fn reborrow(&mut self) -> LentConnection<'_> {
        match self {
            Self::Sqlite(connection) => LentConnection::Sqlite(connection),
            Self::Postgres(connection) => LentConnection::Postgres(connection),
            Self::MySql(connection) => LentConnection::MySql(connection),
        }
    }
}
