//! SQLite. Values travel as they are stored, and a write transaction has the file to itself.

mod control;
mod statements;

pub(crate) struct Sqlite;
