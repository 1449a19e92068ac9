//! The part of Oblivio that calls services outside the application's database.
//!
//! This crate is internal and its interface changes between releases. Applications use `oblivio`.

mod http;
mod webhook;

pub use webhook::Webhook;

/// A failure, in words that hold no id and no secret.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{0}")]
pub struct Error(String);

type Result<T> = std::result::Result<T, Error>;
