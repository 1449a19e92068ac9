//! MySQL and MariaDB. Where they differ, a statement has a comment that only one of them runs:
//! `/*!80000 ... */` for MySQL and `/*M! ... */` for MariaDB.

mod control;
pub(crate) mod keyless;
mod literals;
mod statements;
pub(crate) mod types;

use oblivio_core::value::Value;

/// Put before a value that is bytes even where they spell text. UTF-8 never has it.
pub(crate) const BYTES: u8 = 0xff;

/// A cell that arrived as these bytes.
pub(crate) fn cell_of_bytes(bytes: &[u8]) -> Value {
    match bytes {
        [BYTES, bytes @ ..] => Value::Blob(bytes.to_vec()),
        _ => std::str::from_utf8(bytes).map_or_else(|_| Value::Blob(bytes.to_vec()), Value::from),
    }
}

/// The name of the table that stands for those that the catalogue does not show to this user.
pub(crate) const UNLISTED_TABLES: &str = "*";

pub(crate) struct MySql;
