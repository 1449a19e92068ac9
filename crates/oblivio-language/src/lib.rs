//! The sentences that Oblivio says to a person: on the public pages, in mails and in a copy of their
//! data. They are [Fluent](https://projectfluent.org) messages, and ICU4X writes the dates.
//!
//! This crate is internal and its interface changes between releases. Applications use `oblivio`.

mod files;
mod language;
mod languages;

pub use fluent_bundle::FluentValue as Argument;
pub use language::Language;
pub use languages::Languages;
