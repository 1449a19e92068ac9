//! The library as an application uses it. These are inside the crate to reach its fault points.

mod clocks;
mod custom;
mod faults;
mod fixture;
mod identity;
mod races;
mod stores;
mod within;
