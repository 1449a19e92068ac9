//! A storage of the application's own.

use anyhow::Result;
use oblivio_sync::Schema;
use oblivio_sync::server::storage::{Answer, Page, Place, Storage, Transaction};
use oblivio_sync::server::{Error, Options, Revision, Scope, Server, Sql, Stored, Timestamp};
use oblivio_testkit::Backend;

use crate::world::*;

/// Has only the methods that a storage must have.
struct Bare(Sql);

impl Storage for Bare {
    fn prepare<'a>(&'a mut self, schema: &'a Schema) -> Answer<'a, ()> {
        self.0.prepare(schema)
    }

    fn begin(&self) -> Answer<'_, Box<dyn Transaction + '_>> {
        self.0.begin()
    }

    fn publish(&self) -> Answer<'_, ()> {
        self.0.publish()
    }

    fn page<'a>(
        &'a self,
        user: &'a str,
        place: Option<&'a Place>,
        most: usize,
    ) -> Answer<'a, Page> {
        self.0.page(user, place, most)
    }

    fn news(&self, seen: Option<i64>) -> Answer<'_, (i64, Option<Vec<Scope>>)> {
        self.0.news(seen)
    }

    fn row<'a>(&'a self, table: &'a str, id: &'a str) -> Answer<'a, Option<Stored>> {
        self.0.row(table, id)
    }

    fn history<'a>(
        &'a self,
        table: &'a str,
        id: &'a str,
        before: i64,
    ) -> Answer<'a, Vec<Revision>> {
        self.0.history(table, id, before)
    }

    fn members<'a>(&'a self, space: &'a str) -> Answer<'a, Vec<String>> {
        self.0.members(space)
    }

    fn empty_spaces(&self) -> Answer<'_, Vec<String>> {
        self.0.empty_spaces()
    }

    fn trim(&self, before: Timestamp) -> Answer<'_, u64> {
        self.0.trim(before)
    }

    fn renew_secret(&self) -> Answer<'_, ()> {
        self.0.renew_secret()
    }
}

#[test]
fn a_storage_without_deletion_syncs_and_refuses_to_delete() -> Result<()> {
    let world = World::on(Backend::Sqlite)?;
    let server =
        world.run(Server::open(schema(), Bare(Sql::new(world.pool())), Options::default()))?;
    world.push_to(&server, ADA, [note("n1", "x")])?;
    let (before, mut own) = (world.db.contents()?, world.begin()?);
    for error in [
        world.run(server.delete_user(ADA)).unwrap_err(),
        world.run(server.delete_user_within(own.connection(), ADA)).unwrap_err(),
        server.attach(world.oblivio(), async |_, _| Ok(())).unwrap_err(),
    ] {
        assert!(matches!(error, Error::Unsupported("the deletion of a user")), "{error}");
    }
    own.end(true)?;
    assert_eq!(world.device(ADA)?.ids(), ["n1"]);
    world.db.contents()?.ensure_same_as(&before)
}
