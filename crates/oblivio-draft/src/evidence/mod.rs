//! What is known before anything is decided: the catalogue, the names, and a sample of the data.

pub(crate) mod accounts;
pub(crate) mod addresses;
pub(crate) mod facts;

pub(crate) mod rehearsal;
pub(crate) mod sample;

mod sql;
mod values;
pub(crate) mod words;
