//! The notebook's binary, used over HTTP and in a browser.

mod browser;
mod crash;
mod deletion;
mod device;
mod disk;
mod error_pages;
mod fixture;
mod issuer;
mod leaving;
mod members;
mod oidc;
mod residue;
mod serving;
mod signin;
mod standing;
mod starting;
mod syncing;
#[path = "../../src/sync/tables.rs"]
mod tables;
