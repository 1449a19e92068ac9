//! The part of Oblivio that does no I/O: the policy file, the model of a schema, the checks that
//! hold one against the other, and the plan that results.
//!
//! This crate is internal and its interface changes between releases. Applications use `oblivio`.

mod compile;
pub mod draft;
pub mod finding;
pub mod map;
pub mod matching;
pub mod naming;
pub mod network;
pub mod outlet;
pub mod plan;
pub mod policy;
pub mod refusal;
pub mod schema;
mod stages;
pub mod template;
pub mod time;
pub mod token;
pub mod value;

pub use compile::{Compiled, compile};
