//! `oblivio serve`, as applications, people and staff use it.

mod access;
mod api;
mod bad_input;
mod browser;
mod console;
mod description;
#[path = "../lifecycle/fixture.rs"]
#[expect(dead_code, reason = "the tests of a case's life use the rest")]
mod fixture;
mod gate;
mod languages;
mod layer;
mod mail;
mod me;
mod overview;
mod page;
mod privacy;
mod process;
mod setbacks;
mod site;
mod stale;
mod tokens;
