//! The server, on SQLite and on Postgres.

mod case;
mod deletion;
mod hooks;
mod http;
mod memory;
mod mirrors;
mod pull;
mod push;
mod races;
mod setup;
mod spaces;
mod storage;
mod world;
