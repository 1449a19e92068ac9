//! The commands, by what they act on.

pub mod cases;
mod confirm;
pub mod drill;
pub mod help;
pub mod init;
pub mod keys;
pub mod orphans;
pub mod policy;
pub mod receipts;
pub mod serve;
pub mod state;
pub mod subjects;
pub mod worker;
