//! PostgreSQL. Integers travel as `bigint` and nearly all else as text; the parameter is cast,
//! never the column, so that indexes serve.

mod control;
mod literals;
mod statements;

pub(crate) use self::control::search_path;

pub(crate) struct Postgres;
