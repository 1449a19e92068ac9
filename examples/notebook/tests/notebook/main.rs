//! The notebook's binary, used over HTTP and in a browser.

mod browser;
mod crash;
mod deletion;
mod disk;
mod fixture;
mod issuer;
mod oidc;
mod residue;
mod serving;
mod signin;
mod starting;
