//! What the server needs of the place where rows are kept. [`Sql`](super::Sql) is one.
//!
//! The structs here start from `default()`.

use futures_util::future::{BoxFuture, err, ok};
use jiff::Timestamp;
use oblivio::{Connection, Part};
use serde::{Deserialize, Serialize};

use super::deletion::Deletion;
use super::error::{Error, Result};
use crate::protocol::{Rejection, Row, Update};
use crate::schema::Schema;

/// What a storage's methods return.
pub type Answer<'a, T> = BoxFuture<'a, Result<T>>;

/// Keeps rows, memberships, devices, and a log of which rows changed.
///
/// Each entry of the log is addressed to a [`Scope`], and gets a position once it has committed. No
/// entry may get a position at or below a head that has been shown.
pub trait Storage: Send + Sync + 'static {
    /// Is called once, before anything else.
    fn prepare<'a>(&'a mut self, schema: &'a Schema) -> Answer<'a, ()>;

    /// Begins a transaction. Dropping it rolls it back.
    fn begin(&self) -> Answer<'_, Box<dyn Transaction + '_>>;

    /// Works in the caller's transaction, which [`Transaction::commit`] then leaves open.
    fn join<'a>(&'a self, _transaction: Connection<'a>) -> Answer<'a, Box<dyn Transaction + 'a>> {
        Box::pin(err(Error::Unsupported("work in the caller's transaction")))
    }

    /// Gives a position to every committed entry that has none.
    fn publish(&self) -> Answer<'_, ()>;

    /// Reads, as of one moment, at most `most` of the rows that a user has not had since `place`.
    /// With no place, these are the user's live rows. The place is not yet known to be genuine.
    fn page<'a>(&'a self, user: &'a str, place: Option<&'a Place>, most: usize)
    -> Answer<'a, Page>;

    /// The head, and the scopes that have entries after the position `seen`: `None` for any.
    fn news(&self, seen: Option<i64>) -> Answer<'_, (i64, Option<Vec<Scope>>)>;

    /// A row, even if it is deleted.
    fn row<'a>(&'a self, table: &'a str, id: &'a str) -> Answer<'a, Option<Stored>>;

    /// At most 100 of the writes to a row that came before the version `before`, the latest first.
    fn history<'a>(&'a self, table: &'a str, id: &'a str, before: i64)
    -> Answer<'a, Vec<Revision>>;

    /// The users in a space, in a steady order.
    fn members<'a>(&'a self, space: &'a str) -> Answer<'a, Vec<String>>;

    /// The spaces that have no member and have not been purged.
    fn empty_spaces(&self) -> Answer<'_, Vec<String>>;

    /// Drops the entries from before a time, and the last values of rows deleted by then. Returns
    /// how many entries went.
    fn trim(&self, before: Timestamp) -> Answer<'_, u64>;

    /// Changes [`Page::secret`].
    fn renew_secret(&self) -> Answer<'_, ()>;

    /// Deletes a user, in `transaction` if one is given. All of it happens, or none.
    fn delete_user<'a>(
        &'a self,
        _transaction: Option<Connection<'a>>,
        _user: &'a str,
    ) -> Answer<'a, Deletion> {
        Box::pin(err(Error::Unsupported("the deletion of a user")))
    }

    /// Removes what it still has of deleted rows in places that no query reads.
    fn scrub(&self) -> Answer<'_, ()> {
        Box::pin(err(Error::Unsupported("scrubbing")))
    }

    /// The deletion of a user, as a part of an application's policy.
    fn part(&self) -> Result<Part> {
        Err(Error::Unsupported("the deletion of a user"))
    }

    /// Closes its connections.
    fn close(&self) -> Answer<'_, ()> {
        Box::pin(ok(()))
    }
}

/// One transaction of a [`Storage`]. What it has read stays true until it ends. After
/// [`Error::Conflict`] from any method, the server starts over.
pub trait Transaction: Send {
    /// A user's device, which is new if the storage has not seen it.
    fn device<'a>(&'a mut self, user: &'a str, device: &'a str) -> Answer<'a, Device>;

    /// Keeps what is now known of that device.
    fn save_device<'a>(
        &'a mut self,
        user: &'a str,
        device: &'a str,
        now: &'a Device,
    ) -> Answer<'a, ()>;

    /// The rows of `table` that have these ids, deleted ones too. After [`Error::TooLarge`], the
    /// server asks for them one at a time.
    fn rows<'a>(&'a mut self, table: &'a str, ids: &'a [&'a str]) -> Answer<'a, Vec<Stored>>;

    /// Keeps the writes, in order, with an entry for each scope that the row is in or has left.
    /// [`Error::Rejected`] says that one of them can never be kept.
    fn save<'a>(&'a mut self, writes: &'a [Write], at: Timestamp) -> Answer<'a, ()>;

    /// Whether the user is in the space.
    fn is_member<'a>(&'a mut self, space: &'a str, user: &'a str) -> Answer<'a, bool>;

    /// Whether the space has no member and no live row, and the user was never removed from it.
    /// This alone need not stay true.
    fn is_claimable<'a>(&'a mut self, space: &'a str, user: &'a str) -> Answer<'a, bool>;

    /// Purges a space that is still claimable, and makes the user its member.
    fn claim<'a>(&'a mut self, space: &'a str, user: &'a str) -> Answer<'a, ()>;

    /// Adds or removes a member, and addresses an entry to them for each row that this gives or
    /// takes. Returns false if it was so already.
    fn set_member<'a>(&'a mut self, space: &'a str, user: &'a str, is_in: bool)
    -> Answer<'a, bool>;

    /// Drops the rows and history of a space, unless it has a member. Returns whether it had none.
    /// If anyone was ever removed from it, or a row was moved into it, the rows' ids stay, as
    /// deleted and [`Scope::Nobody`]'s.
    fn purge<'a>(&'a mut self, space: &'a str) -> Answer<'a, bool>;

    /// Sets a savepoint. They nest.
    fn mark(&mut self) -> Answer<'_, ()>;

    /// Ends the latest savepoint, keeping or undoing what was done since.
    fn unmark(&mut self, keep: bool) -> Answer<'_, ()>;

    /// The connection, for `on_write`.
    fn connection(&mut self) -> Result<Connection<'_>> {
        Err(Error::Unsupported("`on_write`"))
    }

    /// Commits. Nothing is called after it.
    fn commit(&mut self) -> Answer<'_, ()>;
}

/// Who may read and write a row.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Scope {
    /// This user.
    User(String),
    /// The members of this space, such as `project:p1`.
    Space(String),
    /// Nobody: only the id is left of a row in a purged space.
    #[default]
    Nobody,
}

/// A row as the server has it.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Stored {
    /// Its table.
    pub table: String,
    /// Its id.
    pub id: String,
    /// Whose it is.
    pub scope: Scope,
    /// How many writes it has had.
    pub version: i64,
    /// Whether it is deleted.
    pub is_deleted: bool,
    /// Its fields. A deleted row has its last ones until its history is trimmed.
    pub fields: Row,
}

/// A change that its author may make, and what comes of it.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Write {
    /// The user, or `None` for the system.
    pub author: Option<String>,
    /// The fields that it sets, or `None` if it deletes the row.
    pub set: Option<Row>,
    /// The row before, unless it is new.
    pub before: Option<Stored>,
    /// The row after.
    pub after: Stored,
}

/// A write in a row's history.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Revision {
    /// The row's version after it.
    pub version: i64,
    /// When the server took it.
    pub at: Timestamp,
    /// `None` for the system, and for a user who is deleted.
    pub author: Option<String>,
    /// The fields that it set, or `None` if it deleted the row.
    pub set: Option<Row>,
}

/// What keeps a device's changes from being applied twice.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Device {
    /// The highest `seq` seen.
    pub acked: u64,
    /// What its latest push had rejected, in case the answer was lost.
    pub rejected: Vec<Rejection>,
}

/// How far a device has read.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Place {
    /// It has had every entry up to this position.
    pub position: i64,
    /// While it is still getting the live rows: where they go on, in the storage's own terms.
    pub resume: Option<[String; 3]>,
}

/// A storage's answer to a pull.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Page {
    /// The rows. One that is deleted, or not the user's to read, has no fields.
    pub updates: Vec<Update>,
    /// The place after them.
    pub next: Place,
    /// Whether there may be more.
    pub more: bool,
    /// What the user may read.
    pub scopes: Vec<Scope>,
    /// The highest position that was trimmed.
    pub floor: i64,
    /// The highest position that was given.
    pub head: i64,
    /// Random text that signs cursors.
    pub secret: String,
    /// A number that tells the user from an earlier one with this id. It is 0 only while nothing is
    /// stored of them.
    pub incarnation: i64,
}
