//! The client's file.

mod file;
mod outbox;
mod pages;
mod rows;

use std::collections::BTreeSet;

use sqlx::SqliteConnection;

pub(super) use self::outbox::Sequence;
pub(super) use self::pages::Position;
pub(super) use self::rows::{CheckedChange, Location};

/// Rows by table and id.
pub(super) type Keys = BTreeSet<(String, String)>;

pub(super) struct Store {
    connection: SqliteConnection,
    /// Whether a wipe has begun and not ended.
    is_wiping: bool,
}

fn new_device() -> String {
    uuid::Uuid::new_v4().simple().to_string()
}

/// SQLite has no unsigned numbers, and no `seq` made here comes near the difference.
fn signed(seq: u64) -> i64 {
    seq.try_into().unwrap_or(i64::MAX)
}
