//! The part of Oblivio that does no I/O: the policy file, the model of a schema, the checks of one
//! against the other, and the plan that results.
//!
//! Each layer uses only the layers above it:
//!
//! | Layer | Modules |
//! |---|---|
//! | Data | [`value`], [`schema`], [`time`], [`template`], [`token`], [`network`], [`finding`] |
//! | The formats of cells | [`cell`] |
//! | Comparing cells, and reading names | [`matching`], [`naming`] |
//! | The policy as it is written | [`policy`] |
//! | The policy bound to a schema | [`plan`] |
//! | The values by which the scan knows a person | [`trace`] |
//! | Making a plan, and drawing it | [`compile()`], [`map`] |
//! | Why an account may not be erased | [`refusal`] |
//!
//! This crate is internal and its interface changes between releases. Applications use `oblivio`.

pub mod cell;
mod compile;
pub mod date;
pub mod finding;
pub mod map;
pub mod matching;
pub mod naming;
pub mod network;
pub mod plan;
pub mod policy;
pub mod redact;
pub mod refusal;
pub mod schema;
pub mod template;
pub mod time;
pub mod token;
pub mod trace;
pub mod value;

pub use compile::{Compiled, compile, for_tenants, matches_pattern, pattern_of};
pub use plan::outlet;
