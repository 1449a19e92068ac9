//! The application's own transaction, which it lends for an erasure.

use oblivio_db::Link;

/// An open `sqlx` transaction on the policy's database: SQLite, Postgres or MySQL.
pub trait Transaction: sealed::Lend + Send {}

mod sealed {
    pub trait Lend {
        fn lend(&mut self) -> &mut dyn oblivio_db::Link;
    }
}

impl<D: sqlx::Database<Connection: Link>> Transaction for sqlx::Transaction<'_, D> {}

impl<D: sqlx::Database<Connection: Link>> sealed::Lend for sqlx::Transaction<'_, D> {
    fn lend(&mut self) -> &mut dyn Link {
        &mut **self
    }
}
