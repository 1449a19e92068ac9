//! The application's own transaction, which it lends for an erasure.

use oblivio_db::{Link, RelayLink};

/// An open transaction on the policy's database: that of `sqlx`, or a
/// [`RelayLink`](crate::relay::RelayLink) to that of any other driver.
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

impl Transaction for RelayLink {}

impl sealed::Lend for RelayLink {
    fn lend(&mut self) -> &mut dyn Link {
        self
    }
}
