//! Stores and providers, through the binary: what goes outside the database, when, and what stays.

mod billing;
mod buckets;
mod by_address;
mod checks;
mod counts;
mod exports;
mod failures;
mod files;
#[expect(dead_code, reason = "the lifecycle tests use the rest")]
#[path = "../lifecycle/fixture.rs"]
mod fixture;
mod later;
mod manual;
mod orphans;
mod places;
mod servers;
mod sign_in;
mod urls;
mod vendors;
mod wrong_place;
