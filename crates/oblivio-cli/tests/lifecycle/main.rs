//! The life of a case, through the binary: from the request to the receipt, and after a restore.
//!
//! The binary has no way to move its clock. Where a test needs time to have passed, the library
//! takes the worker's turn with a later clock, and the binary is used on the result.
//!
//! To accept a change to the text in `snapshots/`, run with `INSTA_UPDATE=always` and read the diff.

mod brakes;
mod closing;
mod deadlines;
mod destinations;
mod export_owners;
mod exports;
mod failures;
mod fixture;
mod formats;
mod frozen;
mod guests;
mod holds;
mod ledger;
mod meanwhile;
mod pauses;
mod receipts;
mod replicas;
mod requests;
mod residue;
mod restores;
mod scans;
mod signals;
mod silence;
mod state_key;
mod traces;
mod unusable_state;
mod webhooks;
mod worker;
mod wrong_clocks;
