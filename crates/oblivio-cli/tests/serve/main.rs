//! `oblivio serve`, as applications, people and staff use it.

mod access;
mod account_page;
mod api;
mod bad_input;
mod behind_nginx;
mod browser;
mod console;
mod description;
#[path = "../lifecycle/fixture.rs"]
#[expect(dead_code, reason = "the tests of a case's life use the rest")]
mod fixture;
mod gate;
mod history;
mod languages;
mod layer;
mod mail;
mod manual;
mod me;
mod overview;
mod own_page;
mod page;
mod policy;
mod privacy;
mod process;
mod repeats;
mod setbacks;
mod site;
mod stale;
mod standing;
mod tokens;
