//! The commands, by what they act on.

pub mod policy;
pub mod state;
pub mod subjects;
