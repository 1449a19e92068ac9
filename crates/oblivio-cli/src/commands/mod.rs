//! The commands, by what they act on.

pub mod cases;
pub mod drill;
pub mod orphans;
pub mod policy;
pub mod receipts;
pub mod state;
pub mod subjects;
pub mod worker;
