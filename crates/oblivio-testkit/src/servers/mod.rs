//! Real servers on loopback. Each starts when a test first needs it, and ends with the process.

mod browser;
mod firebase;
mod mailpit;
mod meilisearch;
mod miniflare;
mod minio;
mod moto;
mod mysql;
mod nginx;
mod opensearch;
mod pgbouncer;
mod postgres;
pub(crate) mod programs;
mod replica;
mod seaweedfs;
mod service;
mod supervisor;
mod template;
mod valkey;

pub use browser::Browser;
pub use firebase::FirebaseEmulator;
pub use mailpit::Mailpit;
pub use meilisearch::Meilisearch;
pub use miniflare::Miniflare;
pub use minio::Minio;
pub use moto::Moto;
pub use mysql::MySql;
pub use nginx::Nginx;
pub use opensearch::OpenSearch;
pub(crate) use pgbouncer::PgBouncer;
pub use postgres::Postgres;
pub use programs::find_program;
pub use replica::Replica;
pub use seaweedfs::SeaweedFs;
pub use service::is_installed;
pub use valkey::{Valkey, ValkeyCluster};
