//! Real servers on loopback. Each starts when a test first needs it, and ends with the process.

mod pgbouncer;
mod postgres;
mod programs;
mod replica;
mod supervisor;

pub(crate) use pgbouncer::PgBouncer;
pub use postgres::Postgres;
pub(crate) use programs::find_program;
pub use replica::Replica;
