//! The stores, through their trait: one contract for all, and what is each kind's own.

mod contract;
mod drive;
#[cfg(all(unix, feature = "folder", feature = "s3"))]
mod files;
#[cfg(all(unix, feature = "folder"))]
mod folder;
#[cfg(feature = "meilisearch")]
mod meilisearch;
#[cfg(feature = "opensearch")]
mod opensearch;
#[cfg(feature = "redis")]
mod redis;
#[cfg(feature = "s3")]
mod s3;
#[cfg(feature = "s3")]
mod s3_fake;
#[cfg(feature = "s3")]
mod s3_others;
mod webhook;
