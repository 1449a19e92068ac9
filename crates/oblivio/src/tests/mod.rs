//! The library as an application uses it. These are inside the crate to reach its fault points.

mod cancel_token;
mod clean_up;
mod clocks;
mod custom;
mod elsewhere;
mod eraser;
mod faults;
mod fixture;
mod gate;
mod identity;
mod memory;
mod parts;
mod pool;
mod races;
mod stores;
mod within;
mod within_races;
