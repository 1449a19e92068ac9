//! The part of Oblivio that calls services outside the application's database: stores, providers
//! and webhooks. Each kind is a file and a feature.
//!
//! This crate is internal and its interface changes between releases. Applications use `oblivio`.

#[cfg(feature = "aws")]
mod aws;
mod error;
pub mod http;
mod plaintext;
pub mod providers;
mod settings;
pub mod stores;
mod urls;
mod webhook;

pub use error::{Error, Result};
pub use settings::{Kind, Settings};
pub use webhook::Webhook;
