//! MySQL and MariaDB. Where they differ, a statement has a comment that only one of them runs:
//! `/*!80000 ... */` for MySQL and `/*M! ... */` for MariaDB.

mod control;
pub(crate) mod keyless;
mod literals;
mod statements;
pub(crate) mod types;

/// Put before a value that is bytes even where they spell text. UTF-8 never has it.
pub(crate) const BYTES: u8 = 0xff;

/// The name of the table that stands for those that the catalogue does not show to this user.
pub(crate) const UNLISTED_TABLES: &str = "*";

pub(crate) struct MySql;
