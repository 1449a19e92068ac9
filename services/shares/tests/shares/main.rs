//! The share library in a small application: on SQLite with a folder, and on Postgres with MinIO.

mod crashes;
mod erasure;
mod fonts;
mod input;
mod previews;
mod races;
mod repeats;
mod routes;
mod setup;
mod sweep;
mod traps;
mod world;
